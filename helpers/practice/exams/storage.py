"""The stored form of a sitting of a mock exam: one file, replaced atomically at every edit."""

import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Self

from pydantic import (
    AwareDatetime,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveInt,
    model_validator,
)

from ...core.errors import InputError
from ...core.files import lock_directory, write_files_atomically
from ...core.serialization import FileFormat, Schema
from ..answers.written import MAX_CHARACTERS
from ..learners import MAX_ATTEMPT
from ..progress_log import STATE_DIRECTORY_NAME

# Used outside a course directory, so that a sitting is saved wherever it is started.
STANDALONE_DIRECTORY_NAME = "shrinklab-sittings"
MAX_ELAPSED_SECONDS = 100 * 24 * 3600


class SittingPartV1(Schema):
    """`points` is None until the part is graded or self-marked."""

    version: PositiveInt
    answer: Annotated[str, Field(max_length=MAX_CHARACTERS)] = ""
    edited_at: AwareDatetime
    points: NonNegativeFloat | None = None
    mistake: str | None = None
    earned_lines: list[NonNegativeInt] = []


class SittingV1(Schema):
    id: Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]  # also the file's name
    exam: str
    learner: str
    attempt: Annotated[int, Field(ge=0, le=MAX_ATTEMPT)]
    started_at: AwareDatetime
    submitted_at: AwareDatetime | None = None
    elapsed_seconds: Annotated[float, Field(ge=0, le=MAX_ELAPSED_SECONDS)] = 0
    parts: dict[str, SittingPartV1]  # by exercise id

    @model_validator(mode="after")
    def _check_has_parts(self) -> Self:
        if not self.parts:
            raise ValueError("a sitting needs its parts")
        return self


SITTING_FORMAT = FileFormat("sitting", {1: SittingV1}, "Restore it from a backup, or delete it.")


class SittingStore:
    """The sittings of `course_directory` or, if that is None, of the working directory."""

    def __init__(self, course_directory: Path | None) -> None:
        self.directory = Path.cwd() / STANDALONE_DIRECTORY_NAME
        if course_directory is not None:
            self.directory = course_directory / STATE_DIRECTORY_NAME / "sittings"

    def get_path(self, sitting_id: str) -> Path:
        return self.directory / f"{sitting_id}.json"

    def read_all(self) -> list[SittingV1]:
        """Return the sittings, oldest first, with a warning for each file that can't be read."""
        sittings = []
        for path in self.directory.glob("*.json"):
            try:
                sittings.append(SITTING_FORMAT.load(path))
            except InputError as error:
                warnings.warn(str(error), stacklevel=2)
        return sorted(sittings, key=lambda sitting: sitting.started_at)

    def read_latest(self, sitting: SittingV1) -> SittingV1:
        """Return the stored state of `sitting`, which another kernel may have changed."""
        path = self.get_path(sitting.id)
        return SITTING_FORMAT.load(path) if path.exists() else sitting

    def update(self, sitting: SittingV1, change: Callable[[SittingV1], SittingV1]) -> SittingV1:
        """Apply `change` to the latest state of `sitting`, and store and return the result."""
        with lock_directory(self.directory):
            sitting = change(self.read_latest(sitting))
            write_files_atomically({self.get_path(sitting.id): SITTING_FORMAT.serialize(sitting)})
        return sitting


def merge_sittings(copies: Iterable[SittingV1]) -> SittingV1:
    """Merge copies of one sitting. Each part's latest edit wins, among submitted copies if any."""
    copies = list(copies)
    copies = [copy for copy in copies if copy.submitted_at is not None] or copies
    parts: dict[str, SittingPartV1] = {}
    for copy in copies:
        for exercise_id, part in copy.parts.items():
            if exercise_id not in parts or part.edited_at > parts[exercise_id].edited_at:
                parts[exercise_id] = part
    longest_copy = max(copies, key=lambda copy: copy.elapsed_seconds)
    return longest_copy.model_copy(update={"parts": parts})
