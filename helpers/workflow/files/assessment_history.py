"""assessments.json: the models that have been scored on a test set in one output directory."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import Field

from ...core.messages import Message, Parameter
from ...core.serialization import FileFormat, Schema


class DataFingerprint(Schema):
    """Hexadecimal checksums that identify a table in any row order.

    Attributes
    ----------
    key : tuple of str
        The columns that the row checksums cover.
    rows : str
        The smallest row checksums, 8 digits each. Most survive adding, removing and correcting
        rows.
    response : str
        The checksum of the response.
    columns : tuple of str
        The checksum of each other column. Most survive removing, renaming and recoding columns.
    """

    key: Annotated[tuple[str, ...], Field(min_length=1)]
    rows: Annotated[str, Field(pattern=r"^(?:[0-9a-f]{8})+$")]
    response: str
    columns: tuple[str, ...]


class AssessmentEntry(Schema):
    """One assessment. `model` is the model's fingerprint, and `file` the name of its copy."""

    model: str
    metric: str
    score: float | None
    descriptive: bool
    file: str
    data: DataFingerprint


class AssessmentHistoryV1(Schema):
    assessments: tuple[AssessmentEntry, ...]


HISTORY_FORMAT = FileFormat(
    "assessments",
    {1: AssessmentHistoryV1},
    hint=Message(
        t"It records whether the test set has been opened. Restore it, or choose another "
        t"{Parameter('output_directory')}."
    ),
)


def load_history(path: Path) -> tuple[AssessmentEntry, ...]:
    """Return the assessments, the earliest first."""
    return HISTORY_FORMAT.load(path).assessments if path.exists() else ()


def serialize_history(entries: Sequence[AssessmentEntry]) -> str:
    return HISTORY_FORMAT.serialize(AssessmentHistoryV1(assessments=tuple(entries)))
