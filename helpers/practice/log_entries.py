"""The events of the progress log, and their conversion to and from stored lines."""

import json
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Literal, Self

from .grading import VerdictStatus
from .variants import Variant, VariantId
lazy from .schemas import PROGRESS_LINE_ADAPTER, ProgressLineV1, ProgressLineV2

FORMAT_VERSION = 2

type EventKind = Literal["drawn", "check", "solution", "self_mark"]
# Version 1 didn't store where an event happened.
type EventSource = Literal["notebook", "drill", "website", "unknown"]


@dataclass(frozen=True)
class LogEntry:
    """One event of one variant.

    Attributes
    ----------
    event : {"drawn", "check", "solution", "self_mark"}
        The variant was served by `another` or a drill, an answer was checked, the solution was
        opened, or the learner marked their written answer.
    problem_digest : str or None
        `Variant.problem_digest`, or None in an entry of version 1.
    cell_id : str or None
        The notebook cell that caused the event, if the front end identified it.
    answer_json, status, mistake
        A check's recorded answer and its verdict.
    earned_lines, points, max_points
        A self-mark's rubric indexes, their points and those of the whole rubric.
    """

    event: EventKind
    source: EventSource
    learner: str
    assignment: str | None
    exercise: str
    version: int
    attempt: int
    problem_digest: str | None
    time: datetime = field(default_factory=lambda: datetime.now(UTC))
    cell_id: str | None = None
    answer_json: str | None = None
    status: VerdictStatus | None = None
    mistake: str | None = None
    earned_lines: tuple[int, ...] = ()
    points: float = 0
    max_points: float = 0

    @classmethod
    def from_variant(
        cls, variant: Variant, event: EventKind, source: EventSource, cell_id: str | None = None
    ) -> Self:
        return cls(
            event,
            source,
            variant.learner,
            variant.assignment,
            variant.exercise.id,
            variant.exercise.version,
            variant.attempt,
            variant.problem_digest,
            cell_id=cell_id,
        )

    @classmethod
    def from_schema(cls, stored_line: ProgressLineV2) -> Self:
        return cls(
            event=stored_line.event,
            source=stored_line.source,
            learner=stored_line.learner,
            assignment=stored_line.assignment,
            exercise=stored_line.exercise,
            version=stored_line.version,
            attempt=stored_line.attempt,
            problem_digest=stored_line.problem,
            time=stored_line.time,
            cell_id=stored_line.cell,
            answer_json=stored_line.answer,
            status=stored_line.status,
            mistake=stored_line.mistake,
            earned_lines=tuple(stored_line.earned_lines),
            points=stored_line.points,
            max_points=stored_line.max_points,
        )

    def to_line(self) -> str:
        """Return one line of JSON that follows `ProgressLineV2`."""
        line: dict[str, object] = {
            "format": FORMAT_VERSION,
            "time": self.time.isoformat(timespec="microseconds"),
            "event": self.event,
            "source": self.source,
            "learner": self.learner,
            "assignment": self.assignment,
            "exercise": self.exercise,
            "version": self.version,
            "attempt": self.attempt,
            "problem": self.problem_digest,
        }
        if self.cell_id is not None:
            line["cell"] = self.cell_id
        if self.event == "check":
            line |= {"answer": self.answer_json, "status": self.status, "mistake": self.mistake}
        if self.event == "self_mark":
            line |= {
                "earned_lines": self.earned_lines,
                "points": self.points,
                "max_points": self.max_points,
            }
        return json.dumps(line)

    @property
    def variant_id(self) -> VariantId:
        return self.learner, self.assignment, self.exercise, self.attempt

    @property
    def is_graded_check(self) -> bool:
        """Whether this is a check whose verdict the learner saw."""
        return self.event == "check" and self.status != "recorded"


def parse_line(line: bytes) -> list[LogEntry]:
    """Return the entries of a stored line of any version, or raise pydantic's `ValidationError`."""
    stored_line = PROGRESS_LINE_ADAPTER.validate_json(line)
    if isinstance(stored_line, ProgressLineV1):
        return _migrate_version_1(stored_line)
    return [LogEntry.from_schema(stored_line)]


def _migrate_version_1(stored_line: ProgressLineV1) -> list[LogEntry]:
    solution_entry = LogEntry(
        "solution",
        "unknown",
        stored_line.learner,
        stored_line.assignment,
        stored_line.exercise,
        version=1,
        attempt=stored_line.attempt,
        problem_digest=None,
        time=stored_line.time,
    )
    check_entry = replace(
        solution_entry,
        event="check",
        answer_json=stored_line.answer,
        status=stored_line.status,
        mistake=stored_line.mistake,
    )
    return [solution_entry, check_entry] if stored_line.saw_solution else [check_entry]
