"""The file that carries progress between course folders and the website."""

from pathlib import Path
from uuid import uuid4

from ..core.errors import InputError
from ..core.files import CHOOSE_OTHER_OUTPUT_HINT, lock_directory, write_files_atomically
from ..core.formatting import format_count
from ..core.serialization import FileFormat, Schema
from ..core.typing import FilePath
from .exams.storage import SITTING_FORMAT, SittingStore, SittingV1, merge_sittings
from .log_entries import LogEntry
from .progress_log import ProgressLog, open_log
from .schemas import ProgressLineV2


class ProgressFileV1(Schema):
    entries: list[ProgressLineV2]
    sittings: list[SittingV1]


PROGRESS_FORMAT = FileFormat(
    "progress", {1: ProgressFileV1}, "Export it again from the website or with h.export_progress."
)


def export_progress(
    file: FilePath = "shrinklab-progress.json", folder: FilePath | None = None
) -> str:
    """Write your progress and mock sittings to a file that the website can import.

    Parameters
    ----------
    file : str or path-like, default "shrinklab-progress.json"
        The file to write. If it is an earlier export, what it holds is kept too.
    folder : str or path-like, optional
        The course folder to read. By default, the one that contains the working directory.

    Returns
    -------
    str
        What was written, and where.
    """
    log, path = _open_course_log(folder), Path(file).expanduser()
    entries, sittings = log.read_entries(), SittingStore(log.course_directory).read_all()
    if path.exists():
        try:
            earlier_export = PROGRESS_FORMAT.load(path)
        except InputError:
            message = f"{path} is not a progress file, and would be lost."
            raise InputError(message, value=path, hint=CHOOSE_OTHER_OUTPUT_HINT) from None
        entries = list(
            dict.fromkeys([*map(LogEntry.from_schema, earlier_export.entries), *entries])
        )
        sittings += earlier_export.sittings
    document = ProgressFileV1(
        entries=[ProgressLineV2.model_validate_json(entry.to_line()) for entry in entries],
        sittings=_merge_by_id(sittings),
    )
    write_files_atomically({path: PROGRESS_FORMAT.serialize(document)})
    return f"Wrote {_format_counts(entries, len(document.sittings))} to {path.resolve()}."


def import_progress(file: FilePath, folder: FilePath | None = None) -> str:
    """Add the progress in a file from the website or from `export_progress` to your own.

    Nothing is removed, and importing a file again adds nothing. A damaged file changes nothing.

    Parameters
    ----------
    file : str or path-like
        The exported file, of at most 100 MB.
    folder : str or path-like, optional
        The course folder to add to. By default, the one that contains the working directory.

    Returns
    -------
    str
        What was added.
    """
    log, path = _open_course_log(folder), Path(file).expanduser()
    document, store = PROGRESS_FORMAT.load(path), SittingStore(log.course_directory)
    with lock_directory(store.directory):
        known_entries, known_sittings = set(log.read_entries()), store.read_all()
        entries = dict.fromkeys(map(LogEntry.from_schema, document.entries))
        new_entries = [entry for entry in entries if entry not in known_entries]
        files = {
            store.get_path(sitting.id): SITTING_FORMAT.serialize(sitting)
            for sitting in _merge_by_id([*known_sittings, *document.sittings])
            if sitting not in known_sittings
        }
        sitting_count = len(files)
        if new_entries and log.directory:
            lines = "\n".join(entry.to_line() for entry in new_entries)
            files[log.directory / f"{uuid4().hex}.jsonl"] = lines
        write_files_atomically(files)
    return f"Added {_format_counts(new_entries, sitting_count)}."


def _open_course_log(folder: FilePath | None) -> ProgressLog:
    log = open_log(folder)
    if log.course_directory is None:
        raise InputError(
            "Progress is kept in a course folder, and the working directory is not in one.",
            parameter="folder",
            hint="Run this in the JupyterLab that `shrinklab start` opens.",
        )
    return log


def _merge_by_id(sittings: list[SittingV1]) -> list[SittingV1]:
    copies_by_id: dict[str, list[SittingV1]] = {}
    for sitting in sittings:
        copies_by_id.setdefault(sitting.id, []).append(sitting)
    return [merge_sittings(copies) for copies in copies_by_id.values()]


def _format_counts(entries: list[LogEntry], sitting_count: int) -> str:
    check_count = sum(entry.event == "check" for entry in entries)
    return f"{format_count(check_count, 'check')} and {format_count(sitting_count, 'sitting')}"
