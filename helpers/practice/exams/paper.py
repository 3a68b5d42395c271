"""The structure of an exam. Each exam's bank module defines a `Paper` named PAPER."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from importlib import import_module
from string import ascii_lowercase

from ..catalog import Exercise
from ..lessons import EXAMS, MOCK_KEYS, Section


class Outcome(StrEnum):
    """The syllabus outcomes by which a result is broken down."""

    PROBLEM_DEFINITION = "Define the problem"
    EXPLORATION = "Explore the data"
    FEATURES = "Create and transform features"
    GLM_SELECTION = "Choose and validate a GLM"
    OFFSETS_AND_WEIGHTS = "Use offsets and weights"
    COEFFICIENTS = "Interpret coefficients"
    REGULARIZATION = "Choose a penalty's hyperparameters"
    TREES = "Compare with tree-based models"
    COMMUNICATION = "Communicate the result"


@dataclass(frozen=True)
class PartDefinition:
    """One lettered part: its exercise, the outcome it tests and the sections that teach it."""

    exercise: Exercise
    outcome: Outcome
    sections: Sequence[Section]


@dataclass(frozen=True)
class Task:
    """Parts that are displayed together. A part may refer to the output of an earlier one."""

    title: str
    parts: Sequence[PartDefinition]


@dataclass(frozen=True)
class Paper:
    """An exam's tasks, in order.

    `introduction` is the Markdown of the business problem and its data dictionary, and
    `omitted_subjects` names the real exam's subjects that the paper leaves out. A practice exam
    has its introduction in its notebook, and is not timed.
    """

    title: str
    tasks: Sequence[Task]
    introduction: str = ""
    omitted_subjects: Sequence[str] = ()
    duration_minutes: int | None = None

    def iterate_parts(self) -> Iterator[tuple[str, Task, PartDefinition]]:
        """Yield each part with its task and its label, such as "3(b)", or "3" if it is alone."""
        for number, task in enumerate(self.tasks, 1):
            for letter, part in zip(ascii_lowercase, task.parts, strict=False):
                yield f"{number}({letter})" if len(task.parts) > 1 else str(number), task, part

    @property
    def total_points(self) -> int:
        return sum(part.exercise.points for _, _, part in self.iterate_parts())


EXAM_KEYS = (*EXAMS, *MOCK_KEYS)


def get_paper(exam_key: str) -> Paper:
    """Return the paper of one of `EXAM_KEYS`."""
    return import_module(f"..bank.{exam_key}", __package__).PAPER
