"""Constructors and formatters that the mock exams share."""

from collections.abc import Mapping, Sequence

from ..answers import Number, RubricLine, WeakAnswer, Written
from ..catalog import Exercise, FigureFactory, Problem
from ..exams.paper import Outcome, PartDefinition
from ..lessons import Section
from ..markdown import format_output

OMITTED_SUBJECTS = (
    "Structured and unstructured data",
    "K-means and hierarchical clustering",
    "The technology needed to implement a model",
)
INSTRUCTIONS = (
    "Answer from the output shown, with a calculator or a spreadsheet. Calculate from the figures "
    "as they are printed. Write for a fellow actuary unless a part names another reader."
)


def create_written_problem(
    prompt: Sequence[str],
    rubric: Mapping[str, float],
    model_answer: Sequence[str],
    weak_answer: str,
    critique: str,
    data: Mapping[str, object],
    figure: FigureFactory | None = None,
) -> Problem:
    """Return a written part. `rubric` maps each line's text to its points."""
    lines = [RubricLine(text, points) for text, points in rubric.items()]
    key = Written(lines, WeakAnswer(weak_answer, critique))
    return Problem(prompt, key, hints=(), solution=model_answer, data=data, figure=figure)


def create_number_problem(
    prompt: Sequence[str], answer: Number, solution: Sequence[str], data: Mapping[str, object]
) -> Problem:
    return Problem(prompt, answer, hints=(), solution=solution, data=data)


def define_part(exercise: Exercise, outcome: Outcome, *sections: str) -> PartDefinition:
    """Return a part whose `sections` are each a lesson number, a space and a heading."""
    return PartDefinition(exercise, outcome, [Section(*text.split(" ", 1)) for text in sections])


def format_r_session(command: str, output: str) -> str:
    return format_output(f"> {command}\n{output}")


def read_printed_row(output: str, label: str, count: int) -> list[float]:
    """Return the first `count` numbers after `label` in R's `output`, rounded as printed."""
    line = next(line for line in output.splitlines() if line.startswith(f"{label} "))
    return [float(cell) for cell in line.removeprefix(label).split()[:count]]


def format_data_dictionary(descriptions: Mapping[str, str]) -> str:
    rows = [f"| `{name}` | {description} |" for name, description in descriptions.items()]
    return "\n".join(["| Variable | Description |", "|---|---|", *rows])


def format_dollars(amount: float, digits: int = 0) -> str:
    """Format `amount` after `round(amount, digits)`. A dollar sign would start LaTeX."""
    return f"{round(amount, digits):,.0f} dollars"
