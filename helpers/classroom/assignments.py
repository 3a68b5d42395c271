"""An assignment's exercises, points and settings, and the file that stores them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated

from pydantic import Field

from ..core.serialization import FileFormat, Schema
from ..practice import LESSONS_AND_EXAMS, Exercise, get_exercise, list_exercises

MAX_POINTS = 1000


@dataclass(frozen=True)
class AssignmentItem:
    """One exercise, pinned to a version so that a later release grades the same question."""

    exercise_id: str
    version: int
    points: float

    @cached_property
    def exercise(self) -> Exercise:
        return get_exercise(self.exercise_id, self.version)

    @property
    def is_written(self) -> bool:
        return self.exercise.is_written


@dataclass(frozen=True)
class Assignment:
    """A set of exercises. `is_practice` marks a lesson's own, where any variant counts."""

    name: str
    items: tuple[AssignmentItem, ...]
    hints: bool = True
    solutions: bool = True
    verdicts: bool = True
    is_practice: bool = False

    @property
    def automatic_points(self) -> float:
        return sum(item.points for item in self.items if not item.is_written)

    @property
    def written_points(self) -> float:
        return sum(item.points for item in self.items if item.is_written)


class AssignmentItemV1(Schema):
    exercise: str
    version: int
    points: Annotated[int | float, Field(ge=0, le=MAX_POINTS)]


class AssignmentV1(Schema):
    name: Annotated[str, Field(min_length=1)]
    items: Annotated[list[AssignmentItemV1], Field(min_length=1)]
    hints: bool
    solutions: bool
    verdicts: bool


ASSIGNMENT_FORMAT = FileFormat(
    "assignment", {1: AssignmentV1}, "Give the .json file that `shrinklab assign` wrote."
)


def serialize_assignment(assignment: Assignment) -> bytes:
    items = [
        AssignmentItemV1(exercise=item.exercise_id, version=item.version, points=item.points)
        for item in assignment.items
    ]
    document = AssignmentV1(
        name=assignment.name,
        items=items,
        hints=assignment.hints,
        solutions=assignment.solutions,
        verdicts=assignment.verdicts,
    )
    return ASSIGNMENT_FORMAT.serialize(document).encode()


def load_assignment(path: Path) -> Assignment:
    document = ASSIGNMENT_FORMAT.load(path)
    items: dict[str, AssignmentItem] = {}
    for item_document in document.items:
        exercise = get_exercise(item_document.exercise, item_document.version)
        if exercise.id in items:
            raise ASSIGNMENT_FORMAT.create_corrupt_file_error(path, f"it lists {exercise.id} twice")
        items[exercise.id] = AssignmentItem(exercise.id, exercise.version, item_document.points)
    return Assignment(
        document.name, tuple(items.values()), document.hints, document.solutions, document.verdicts
    )


def create_practice_assignment(lesson: str) -> Assignment:
    """Return all the exercises of `lesson`, with their default points."""
    items = tuple(
        AssignmentItem(exercise.id, exercise.version, exercise.points)
        for exercise in list_exercises(lesson)
    )
    return Assignment(LESSONS_AND_EXAMS[lesson].name, items, is_practice=True)
