"""The stored formats of recorded answers and progress. A released version is never changed.

Import this module lazily, and only to read: pydantic takes longer to import than an exercise takes
to draw and check. Tests validate what the writers produce against these schemas.
"""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AwareDatetime,
    ConfigDict,
    Field,
    JsonValue,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveInt,
    TypeAdapter,
    model_validator,
)

from ..core.serialization import Schema
from .learners import MAX_ATTEMPT

JSON_ADAPTER: TypeAdapter[JsonValue] = TypeAdapter(JsonValue, config=ConfigDict(defer_build=True))


class FormatHeader(Schema):
    """The key that every version of a recorded answer has."""

    format: PositiveInt


class RecordedAnswerV1(Schema):
    """The data of a check's cell output. Its time is in the output's metadata."""

    format: Literal[1]
    learner: str
    assignment: str | None
    exercise: str
    version: int
    attempt: int
    drawn: dict[str, Any]
    answer: Any  # validated by the exercise's answer key
    earlier_id: str | None = None


class ProgressLineV1(Schema):
    """One check, as a line of a file in .shrinklab/progress/."""

    format: Literal[1]
    time: AwareDatetime
    learner: str
    assignment: str | None
    exercise: str
    attempt: NonNegativeInt
    answer: str  # the recorded answer, encoded as JSON
    status: Literal["correct", "wrong", "written", "recorded"]
    mistake: str | None
    saw_solution: bool


class ProgressLineV2(Schema):
    """One event, as a line of a file in .shrinklab/progress/ or an entry of an exported file."""

    format: Literal[2]
    time: AwareDatetime
    event: Literal["drawn", "check", "solution", "self_mark"]
    source: Literal["notebook", "drill", "website", "unknown"]
    learner: str
    assignment: str | None
    exercise: str
    version: PositiveInt
    attempt: Annotated[int, Field(ge=0, le=MAX_ATTEMPT)]
    problem: str | None
    cell: str | None = None
    answer: str | None = None  # the recorded answer, encoded as JSON
    status: Literal["correct", "wrong", "written", "recorded"] | None = None
    mistake: str | None = None
    earned_lines: list[NonNegativeInt] = []
    points: NonNegativeFloat = 0
    max_points: NonNegativeFloat = 0

    @model_validator(mode="after")
    def _check_event_fields(self) -> Self:
        if self.event == "check" and (self.answer is None or self.status is None):
            raise ValueError("a check needs an answer and a status")
        if self.answer is not None:
            JSON_ADAPTER.validate_json(self.answer)
        if self.points > self.max_points:
            raise ValueError("points exceeds max_points")
        return self


PROGRESS_LINE_ADAPTER: TypeAdapter[ProgressLineV1 | ProgressLineV2] = TypeAdapter(
    Annotated[ProgressLineV1 | ProgressLineV2, Field(discriminator="format")],
    config=ConfigDict(defer_build=True),
)
