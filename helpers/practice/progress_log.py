"""The log of a learner's events, stored in their course directory.

Each process appends lines to a file of its own. Two kernels therefore never write to one file, and
a kernel that is killed can corrupt only its own last line.
"""

import os
import uuid
import warnings
from collections import defaultdict
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path

lazy from pydantic import ValidationError

from ..core.typing import FilePath
from ..core.validation import create_error
from .log_entries import LogEntry, parse_line

STATE_DIRECTORY_NAME = ".shrinklab"
# The learner id and the exercise with which lesson 00 demonstrates a wrong answer.
DEMONSTRATION_LEARNER_AND_EXERCISE = ("tour", "rmse-two-claims")

type EntriesByExercise = dict[str, list[LogEntry]]


class ProgressLog:
    """The log of `course_directory`. If that is None, nothing is stored."""

    def __init__(self, course_directory: Path | None) -> None:
        self.course_directory = course_directory
        self.directory = None
        if course_directory is not None:
            self.directory = course_directory / STATE_DIRECTORY_NAME / "progress"
        self._size_and_entries_by_path: dict[Path, tuple[int, EntriesByExercise]] = {}
        self._process_entries: EntriesByExercise = defaultdict(list)

    def read_entries(self, exercise_id: str | None = None) -> list[LogEntry]:
        """Return the stored entries, oldest first. Damaged lines and later formats are skipped."""
        entries: list[LogEntry] = []
        for path in sorted(self.directory.glob("*.jsonl")) if self.directory else []:
            try:
                entries += _select_entries(self._read_file(path), exercise_id)
            except OSError as error:
                warnings.warn(f"Part of your progress can't be read: {error}", stacklevel=2)
        return sorted(entries, key=lambda entry: entry.time)

    def get_process_entries(self, exercise_id: str | None = None) -> list[LogEntry]:
        """Return the entries that this process has appended, whether or not they were stored."""
        entries = _select_entries(self._process_entries, exercise_id)
        return sorted(entries, key=lambda entry: entry.time)

    def read_history(self, exercise_id: str | None = None) -> list[LogEntry]:
        """Return the stored entries or, without a course directory, those of this process."""
        if self.directory is None:
            return self.get_process_entries(exercise_id)
        return self.read_entries(exercise_id)

    def _read_file(self, path: Path) -> EntriesByExercise:
        # A file is only ever appended to, so its size identifies its content.
        size = path.stat().st_size
        if (
            path not in self._size_and_entries_by_path
            or self._size_and_entries_by_path[path][0] != size
        ):
            entries: EntriesByExercise = defaultdict(list)
            for line in filter(None, path.read_bytes().splitlines()):
                with suppress(ValidationError):
                    for entry in parse_line(line):
                        entries[entry.exercise].append(entry)
            self._size_and_entries_by_path[path] = size, entries
        return self._size_and_entries_by_path[path][1]

    def append(self, entry: LogEntry) -> None:
        self._process_entries[entry.exercise].append(entry)
        if self.directory is None:
            return
        try:
            self.directory.mkdir(exist_ok=True)
            path = self.directory / _get_log_file_name(os.getpid())
            with path.open("a", encoding="utf-8") as file:
                # The newline comes first, so that a truncated line can't corrupt the next one.
                file.write("\n" + entry.to_line())
        except OSError as error:
            warnings.warn(f"This can't be added to your progress: {error}", stacklevel=4)


def _select_entries(entries: EntriesByExercise, exercise_id: str | None) -> list[LogEntry]:
    if exercise_id is None:
        return list(chain.from_iterable(entries.values()))
    return entries.get(exercise_id, [])


def find_course_directory() -> Path | None:
    """Return the directory made by `shrinklab start` that contains the working directory."""
    working_directory = Path.cwd()
    for directory in (working_directory, *working_directory.parents):
        if (directory / STATE_DIRECTORY_NAME).is_dir():
            return directory
    return None


def get_current_log() -> ProgressLog:
    """Return this process's log for the working directory."""
    try:
        return _get_log(find_course_directory())
    except OSError as error:  # The working directory was deleted.
        warnings.warn(f"Your progress can't be located: {error}", stacklevel=2)
        return _get_log(None)


def get_question_log(learner: str, exercise_id: str) -> ProgressLog:
    """Return the current log, or an unstored one for the course's solutions and demonstration."""
    log = get_current_log()
    is_in_solutions_directory = (
        log.course_directory and Path.cwd() == log.course_directory / "solutions"
    )
    return (
        _get_log(None)
        if is_in_solutions_directory or (learner, exercise_id) == DEMONSTRATION_LEARNER_AND_EXERCISE
        else log
    )


def open_log(folder: FilePath | None) -> ProgressLog:
    """Return the log of the course directory that a user's `folder` argument names."""
    if folder is None:
        return get_current_log()
    if not Path(folder, STATE_DIRECTORY_NAME).is_dir():
        problem = f"{str(folder)!r} is not one that `shrinklab start` made."
        raise create_error("folder", problem, value=folder)
    return ProgressLog(Path(folder))


@cache
def _get_log(course_directory: Path | None) -> ProgressLog:
    return ProgressLog(course_directory)


@cache
def _get_log_file_name(process_id: int) -> str:
    """Return a unique name. Caching by `process_id` gives a forked process its own."""
    return f"{uuid.uuid4().hex}.jsonl"
