"""Recorded answers: the data that each check adds to its cell's output."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

lazy from pydantic import ValidationError

from ..core.errors import InputError
from .answers.base import JsonValue
from .learners import normalize_learner_id
lazy from .schemas import FormatHeader, RecordedAnswerV1

ANSWER_MIME_TYPE = "application/vnd.shrinklab.answer+json"
FORMAT_VERSION = 1
UNKNOWN_TIME = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Record:
    """One answer to one variant. It holds no verdict, because marking grades the answer again.

    `drawn_values` is stored as "drawn". `earlier_id` is another learner id, with a different
    variant, under which the same answer was last submitted.
    """

    learner: str
    assignment: str | None
    exercise: str
    version: int
    attempt: int
    drawn_values: dict[str, JsonValue]
    answer: JsonValue
    time: datetime = field(default_factory=lambda: datetime.now(UTC))
    earlier_id: str | None = None

    @property
    def is_blank(self) -> bool:
        return self.answer is None

    def to_cell_output(self) -> dict[str, Any]:
        """Return an nbformat output whose data follows `RecordedAnswerV1`."""
        data: dict[str, JsonValue] = {
            "format": FORMAT_VERSION,
            "learner": self.learner,
            "assignment": self.assignment,
            "exercise": self.exercise,
            "version": self.version,
            "attempt": self.attempt,
            "drawn": self.drawn_values,
            "answer": self.answer,
        }
        if self.earlier_id:
            data["earlier_id"] = self.earlier_id
        return {
            "output_type": "display_data",
            "data": {ANSWER_MIME_TYPE: data},
            # Keeping the time out of the data makes a rerun's output compare equal.
            "metadata": {"shrinklab": {"time": self.time.isoformat()}},
        }


def read_records(notebook: object) -> tuple[list[Record], list[str]]:
    """Return the records in a notebook's JSON, in order, and a message for each invalid one."""
    records, error_messages = [], []
    for cell in _iterate_children(notebook, "cells"):
        for output in _iterate_children(cell, "outputs"):
            if isinstance(output.get("data"), dict) and ANSWER_MIME_TYPE in output["data"]:
                try:
                    records.append(_parse_record(output))
                except InputError as error:
                    error_messages.append(str(error))
    return records, error_messages


def _iterate_children(node: object, key: str) -> Iterator[dict[str, Any]]:
    """Yield the dictionaries in the list `node[key]`, ignoring any malformed structure."""
    children = node.get(key) if isinstance(node, dict) else None
    if isinstance(children, list):
        yield from (child for child in children if isinstance(child, dict))


def _parse_record(output: dict[str, Any]) -> Record:
    stored_record = _validate_stored_record(output["data"][ANSWER_MIME_TYPE])
    return Record(
        learner=normalize_learner_id(stored_record.learner),
        assignment=stored_record.assignment,
        exercise=stored_record.exercise,
        version=stored_record.version,
        attempt=stored_record.attempt,
        drawn_values=stored_record.drawn,
        answer=stored_record.answer,
        time=_parse_time(output),
        earlier_id=None
        if stored_record.earlier_id is None
        else normalize_learner_id(stored_record.earlier_id),
    )


def _validate_stored_record(data: object) -> RecordedAnswerV1:
    try:
        return RecordedAnswerV1.model_validate(data)
    except ValidationError as error:
        invalid_location = error.errors()[0]["loc"]
    try:
        header = FormatHeader.model_validate(data)
    except ValidationError:
        raise InputError("A recorded answer is damaged.") from None
    if header.format > FORMAT_VERSION:
        raise InputError("An answer was recorded by a later release.", hint="Upgrade Shrinklab.")
    raise InputError(f"A recorded answer is damaged: its {invalid_location[0]} can't be read.")


def _parse_time(output: dict[str, Any]) -> datetime:
    """Return the output's time. Some notebook editors drop metadata, so it is optional."""
    try:
        time = datetime.fromisoformat(output["metadata"]["shrinklab"]["time"])
    except KeyError, TypeError, ValueError:
        return UNKNOWN_TIME
    return time if time.tzinfo else time.replace(tzinfo=UTC)
