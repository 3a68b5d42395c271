"""The cells of an exercise notebook, and the conversion of a solution notebook to a blank one."""

import re
from copy import deepcopy
from typing import Any

lazy from nbformat import NotebookNode

from .catalog import Exercise, get_exercise
from .exams.paper import get_paper
from .learners import DEFAULT_LEARNER
from .lessons import MOCK_KEYS
from .rubrics import format_points

# Cells are plain JSON, because nbformat takes a second to import.
type Cell = dict[str, Any]

LEARNER_PATTERN = re.compile(r'^learner = ".*"', re.MULTILINE)
# Group 1 is the question's variable, and group 2 the exercise's id.
QUESTION_PATTERN = re.compile(r'^(\w+) = h\.exercise\(\s*"([^"]+)"', re.MULTILINE)
# Group 1 is the question's variable.
CHECK_PATTERN = re.compile(r"^(\w+)\.check\(", re.MULTILINE)


def create_markdown_cell(source: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": source.splitlines(keepends=True)}


def create_code_cell(source: str) -> Cell:
    code_fields: Cell = {"cell_type": "code", "execution_count": None, "outputs": []}
    return create_markdown_cell(source) | code_fields


def create_learner_cell(
    assignment: str | None = None, hints: bool = True, solutions: bool = True, verdicts: bool = True
) -> Cell:
    """Return the first code cell, which holds the learner's id and an assignment's settings."""
    lines = ["import helpers as h", "", f'learner = "{DEFAULT_LEARNER}"  # put your own id here']
    if assignment is not None:
        lines.append(f"settings = dict({assignment=}, {hints=}, {solutions=}, {verdicts=})")
    return create_code_cell("\n".join(lines))


def create_exercise_cells(
    number: int, exercise_id: str, points: float | None = None, assigned: bool = False
) -> list[Cell]:
    """Return an exercise's heading, question and blank answer cells.

    With `assigned`, the question pins the exercise's version and uses the assignment's settings.
    """
    exercise, variable = get_exercise(exercise_id), f"q{number}"
    heading = f"## {number}. {exercise.title}"
    if exercise.lesson in MOCK_KEYS:  # Its parts refer to one another by their labels.
        parts = get_paper(exercise.lesson).iterate_parts()
        label, task = next(
            (label, task) for label, task, part in parts if part.exercise.id == exercise.id
        )
        heading = f"## {number}. Task {label}: {task.title}"
    if points is not None:
        heading += f" ({format_points(points)})"
    arguments = f'"{exercise.id}", learner'
    if assigned:
        arguments += f", version={exercise.version}, **settings"
    return [
        create_markdown_cell(heading),
        create_code_cell(f"{variable} = h.exercise({arguments})\n{variable}"),
        create_code_cell(_format_blank_answer(variable, exercise)),
    ]


def create_blank_notebook(solution: NotebookNode) -> NotebookNode:
    """Return a copy of `solution` without its answers, outputs, learner id and "solution" cells."""
    notebook = deepcopy(solution)
    notebook.cells = [
        cell for cell in notebook.cells if "solution" not in cell.metadata.get("tags", [])
    ]
    id_by_variable: dict[str, str] = {}
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        cell.update(outputs=[], execution_count=None, metadata={})
        id_by_variable.update(QUESTION_PATTERN.findall(cell.source))
        if match := CHECK_PATTERN.search(cell.source):
            # Replacing the whole source guarantees that no part of the solution remains.
            variable = match[1]
            cell.source = _format_blank_answer(variable, get_exercise(id_by_variable[variable]))
        cell.source = LEARNER_PATTERN.sub(f'learner = "{DEFAULT_LEARNER}"', cell.source)
    return notebook


def _format_blank_answer(question_variable: str, exercise: Exercise) -> str:
    key = exercise.generate_problem(DEFAULT_LEARNER, 0, None).answer
    imports = "import numpy as np\n\n\n" if exercise.kind == "code" else ""
    return f"{imports}{key.placeholder_source}\n{question_variable}.check({key.variable_name})"
