"""A paper as the JSON data that player.js displays. Its types are described there."""

from collections.abc import Callable, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

from ..markdown import format_bullets
from ..rendering import render_markdown
from ..rubrics import format_example_answers
from ..variants import Variant
from .paper import Paper
from .sitting import ExamPart
lazy from ...views import Picture

type JsonObject = dict[str, Any]
type FigureRenderer = Callable[[Picture], str]


def format_omitted_subjects(paper: Paper) -> str:
    subjects = format_bullets(paper.omitted_subjects)
    return f"This paper leaves out these subjects of the real exam:\n\n{subjects}"


def create_paper_view(
    paper: Paper, parts: Sequence[ExamPart], *, render_figure: FigureRenderer = attrgetter("html")
) -> JsonObject:
    """Return a `PaperView`, which reveals no answer. `render_figure` returns a figure's HTML."""
    tasks = [
        {"title": title, "parts": [_create_part_view(part, render_figure) for part in task_parts]}
        for title, task_parts in groupby(parts, key=lambda part: part.task)
    ]
    return {
        "title": paper.title,
        "durationMinutes": paper.duration_minutes,
        "omittedSubjectsHtml": render_markdown(format_omitted_subjects(paper)),
        "introductionHtml": render_markdown(paper.introduction),
        "tasks": tasks,
    }


def _create_part_view(part: ExamPart, render_figure: FigureRenderer) -> JsonObject:
    figure = part.variant.figure
    return {
        "label": part.label,
        "points": part.points,
        "isWritten": part.is_written,
        "promptHtml": render_markdown(part.prompt)
        + ("" if figure is None else render_figure(figure)),
    }


def create_marking_guide_view(variant: Variant) -> JsonObject:
    """Return a `MarkingGuideView`, which is shown only after answering."""
    solution = f"**Solution**\n\n{variant.solution_text}"
    return {
        "rubric": [
            {"html": render_markdown(line), "points": line.points} for line in variant.rubric
        ],
        "solutionHtml": render_markdown(
            format_example_answers(variant) if variant.exercise.is_written else solution
        ),
    }
