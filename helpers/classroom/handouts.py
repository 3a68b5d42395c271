"""Creation of an assignment: the learners' notebook and the instructor's assignment file."""

import json
import re
from pathlib import Path

from ..core.errors import InputError
from ..core.files import OutputWriter
from ..core.formatting import format_count
from ..core.validation import check_float
from ..course import CONTENT_DIRECTORY, KERNELSPEC
from ..practice import (
    EXAMS,
    MOCK_KEYS,
    Exercise,
    create_code_cell,
    create_exercise_cells,
    create_learner_cell,
    create_markdown_cell,
    format_omitted_subjects,
    get_exercise,
    get_paper,
    list_exercises,
)
from .assignments import MAX_POINTS, Assignment, AssignmentItem, serialize_assignment
from .file_names import sanitize_file_stem
from .spreadsheets import format_points

MAX_NAME_LENGTH = 80
LESSON_PATTERN = re.compile(r"\d|(practice_)?exam_|mock_")
INSTRUCTIONS = """\
1. Put your id between the quotes in the first code cell, and run it with Shift+Enter. \
Do this first: your numbers depend on it.
2. Run each question's cell. In the cell below it, put your answer in place of `...`, and run \
that too. **Running the cell records the answer**, and your latest one counts.
3. Save the notebook, and run the last cell to see what will be marked.
4. Hand in this `.ipynb` file, with its outputs."""


def write_assignment(
    name: str,
    items: list[str],
    output_directory: Path = Path(),
    *,
    hints: bool = True,
    solutions: bool = False,
    verdicts: bool = False,
) -> str:
    """Write a notebook to hand out and a JSON file to grade it with, both named after `name`.

    Parameters
    ----------
    name : str
        From 1 to 80 characters. With a learner's id, it determines that learner's numbers.
    items : list of str
        Lessons or exercise ids, each optionally followed by "=" and points from 0 to 1000. A later
        item overrides an earlier one, and 0 points removes an exercise.
    output_directory : Path
        Where to write the files. An existing file with different content is never replaced.
    hints, solutions : bool
        Whether learners can show hints, and worked solutions.
    verdicts : bool
        Whether a check says if the answer is right, rather than only that it was recorded.

    Returns
    -------
    str
        The points and the two paths, to show to the user.
    """
    name = name.strip()
    if not name or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise InputError(
            f"An assignment's name must be 1 to {MAX_NAME_LENGTH} characters, but found {name!r}.",
            parameter="name",
            value=name,
        )
    assignment = Assignment(name, _parse_items(items), hints, solutions, verdicts)
    notebook_path = output_directory / f"{sanitize_file_stem(name)}.ipynb"
    assignment_path = notebook_path.with_suffix(".json")
    files = {
        notebook_path: _create_notebook(assignment),
        assignment_path: serialize_assignment(assignment),
    }
    writer = OutputWriter()
    for path, content in files.items():
        if writer.read_for_update(path) not in (None, content):
            raise InputError(
                f"{path} exists already, and may have been handed out.",
                value=path,
                hint="Delete it, or choose another name or output directory.",
            )
    writer.write(files)
    total_points = assignment.automatic_points + assignment.written_points
    return (
        f"{name}: {format_count(len(assignment.items), 'exercise')} for "
        f"{format_points(total_points)} points, of which you mark "
        f"{format_points(assignment.written_points)} by hand.\n"
        f"Hand out:         {notebook_path}\nKeep for grading: {assignment_path}"
    )


def _parse_items(arguments: list[str]) -> tuple[AssignmentItem, ...]:
    items: dict[str, AssignmentItem] = {}
    for argument in arguments:
        name, separator, points_text = argument.partition("=")
        for exercise in _find_exercises(name):
            if separator or exercise.id not in items:
                points = _parse_points(points_text, argument) if separator else exercise.points
                items[exercise.id] = AssignmentItem(exercise.id, exercise.version, points)
    items_with_points = tuple(item for item in items.values() if item.points)
    if not items_with_points:
        hint = "`shrinklab exercises` lists them."
        raise InputError("An assignment needs an exercise.", parameter="items", hint=hint)
    return items_with_points


def _parse_points(text: str, argument: str) -> float:
    try:
        return check_float(float(text), "points", minimum=0, maximum=MAX_POINTS)
    except ValueError:
        message = f"Points in {argument!r} must be a number from 0 to {MAX_POINTS}."
        raise InputError(message, parameter="items", value=argument) from None


def _find_exercises(name: str) -> list[Exercise]:
    is_lesson = LESSON_PATTERN.match(name.strip().lower())
    return list_exercises(name) if is_lesson else [get_exercise(name)]


def _create_notebook(assignment: Assignment) -> bytes:
    cells = [
        create_markdown_cell(_format_introduction(assignment)),
        create_learner_cell(
            assignment.name, assignment.hints, assignment.solutions, assignment.verdicts
        ),
    ]
    introduced_exams = set()
    for number, item in enumerate(assignment.items, 1):
        lesson = item.exercise.lesson
        if lesson in (*EXAMS, *MOCK_KEYS) and lesson not in introduced_exams:
            introduced_exams.add(lesson)
            cells.append(create_markdown_cell(_read_business_problem(lesson)))
        cells += create_exercise_cells(number, item.exercise_id, item.points, assigned=True)
    version_lines = "".join(
        f'    "{item.exercise_id}": {item.version},\n' for item in assignment.items
    )
    cells += [
        create_markdown_cell("## Before you hand in\n\nSave (Ctrl+S), then run this cell."),
        create_code_cell(
            "from helpers.classroom.review import review\n\n"
            f'versions = {{\n{version_lines}}}\nreview(settings["assignment"], versions)'
        ),
    ]
    for index, cell in enumerate(cells):
        cell["id"] = f"cell-{index}"
    metadata = {"kernelspec": KERNELSPEC}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return (json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()


def _format_introduction(assignment: Assignment) -> str:
    # Character references keep punctuation in the name from being read as Markdown or HTML.
    title = re.sub(r"[^\w\s]|_", lambda match: f"&#{ord(match[0])};", assignment.name)
    paragraphs = [f"# {title}", INSTRUCTIONS]
    help_calls = []
    if assignment.hints:
        help_calls.append("`q1.hint()`")
    if assignment.solutions:
        help_calls.append("`q1.solution()`")
    if help_calls:
        paragraphs.append(f"Stuck on question 1? Run {' or '.join(help_calls)} in a new cell.")
    return "\n\n".join(paragraphs)


def _read_business_problem(exam: str) -> str:
    """Return the Markdown of the business problem that the tasks of `exam` refer to."""
    if exam in MOCK_KEYS:
        paper = get_paper(exam)
        markdown = f"{paper.introduction}\n\n{format_omitted_subjects(paper)}"
        return markdown.replace("$", "\\\\$")  # JupyterLab pairs dollar signs into a formula.
    cells = json.loads((CONTENT_DIRECTORY / "exercises" / EXAMS[exam].file_name).read_bytes())[
        "cells"
    ]
    markdown = "\n\n".join(
        "".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown"
    )
    return "## " + markdown.split("\n## ")[1].strip()
