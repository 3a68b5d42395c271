"""The marking of a written answer against its rubric."""

from collections.abc import Iterable, Sequence

from ..core.validation import check_integer
from .answers import RubricLine, WeakAnswer, Written
from .markdown import format_steps
from .variants import Variant

MODEL_WRITTEN_NOTE = "The example answers here were written by an AI model."


def format_points(points: float) -> str:
    return "1 point" if points == 1 else f"{points:g} points"


def sum_points(rubric: Sequence[RubricLine], line_indexes: Iterable[int] | None = None) -> float:
    """Return the points of the lines at `line_indexes`, by default of all lines."""
    lines = rubric if line_indexes is None else [rubric[index] for index in line_indexes]
    return float(sum(line.points for line in lines))


def check_line_numbers(numbers: Iterable[object], rubric: Sequence[RubricLine]) -> tuple[int, ...]:
    """Convert a learner's line numbers, which start at 1, to distinct ascending indexes."""
    indexes = {
        check_integer(number, "lines", minimum=1, maximum=len(rubric)) - 1 for number in numbers
    }
    return tuple(sorted(indexes))


def get_weak_answer(variant: Variant) -> WeakAnswer | None:
    key = variant.problem.answer
    return key.weak_answer if isinstance(key, Written) else None


def format_example_answers(variant: Variant) -> str:
    """Return the Markdown of a written problem's model answer, and of its weak answer if any."""
    paragraphs = ["**A model answer**", variant.solution_text]
    if weak_answer := get_weak_answer(variant):
        paragraphs += ["**A weak answer**", weak_answer.text]
        paragraphs += ["**Why it loses marks**", weak_answer.critique, f"*{MODEL_WRITTEN_NOTE}*"]
    return "\n\n".join(paragraphs)


def format_marking_guide(variant: Variant) -> str:
    """Return the Markdown of the numbered rubric and the example answers."""
    lines = (f"{line} ({format_points(line.points)})" for line in variant.rubric)
    return "\n\n".join(
        [
            "**Give yourself the points for each thing that your answer does**",
            format_steps(*lines),
            format_example_answers(variant),
        ]
    )
