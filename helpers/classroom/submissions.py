"""Reading of submitted files from a directory or a zip, without extracting or executing them."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile, is_zipfile

from ..core.errors import InputError
from ..practice import Record, read_records
from . import statuses
from .source import find_exercise_ids, parse_learner_id
from .statuses import Status

MAX_FILE_BYTES = 200_000_000
MAX_ZIP_BYTES = 4_000_000_000
MAX_ZIP_FILES = 50_000
SYSTEM_FILE_PATTERN = re.compile(
    r"(^|/)(__MACOSX/|\.shrinklab/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$)"
)


@dataclass(frozen=True)
class CodeCell:
    """A code cell's source, and the answers recorded in its outputs."""

    source: str
    has_outputs: bool
    records: list[Record]


@dataclass
class Submission:
    """One submitted file, with every answer recorded in it and the problems of reading it."""

    file: str
    is_notebook: bool = False
    cells: list[CodeCell] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    statuses: list[Status] = field(default_factory=list)

    @property
    def typed_id(self) -> str | None:
        return next(filter(None, (parse_learner_id(cell.source) for cell in self.cells)), None)

    @property
    def exercise_ids(self) -> list[str]:
        ids_in_code = [name for cell in self.cells for name in find_exercise_ids(cell.source)]
        return ids_in_code + [record.exercise for record in self.records]


def read_submissions(source: Path, exclude: Iterable[Path] = ()) -> Iterator[Submission]:
    """Yield each file of a directory or zip, except those at or under a path in `exclude`."""
    if source.is_dir():
        excluded_paths = {path.resolve() for path in exclude} - set(source.resolve().parents)
        for path in sorted(source.resolve().rglob("*")):
            if path.is_file() and excluded_paths.isdisjoint([path, *path.parents]):
                name = path.relative_to(source.resolve()).as_posix()
                yield from _read_file(name, path.stat().st_size, partial(_open_binary, path))
    elif not source.exists():
        raise InputError(
            f"There is no directory or file {source}.", value=source, hint="Check the name."
        )
    elif source.suffix.lower() == ".zip" or is_zipfile(source):
        yield from _read_zip(source, str(source), MAX_ZIP_BYTES)
    else:
        yield from _read_file(source.name, source.stat().st_size, partial(_open_binary, source))


def _open_binary(path: Path) -> IO[bytes]:
    return path.open("rb")


def _read_zip(
    source: Path | IO[bytes], name: str, max_bytes: int, is_nested: bool = False
) -> Iterator[Submission]:
    try:
        archive = ZipFile(source)
    except BadZipFile, NotImplementedError, ValueError:
        raise InputError(
            f"{name} is not a complete zip.", value=name, hint="Download it again."
        ) from None
    with archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        size = sum(member.file_size for member in members)
        if size > max_bytes or len(members) > MAX_ZIP_FILES:
            raise InputError(
                f"{name} unpacks to {size / 1e6:,.0f} MB in {len(members):,} files. The limit is "
                f"{max_bytes / 1e6:,.0f} MB and {MAX_ZIP_FILES:,} files.",
                value=name,
                hint="If you trust it, unpack it yourself and grade the directory.",
            )
        for member in sorted(members, key=lambda member: member.filename):
            path = (f"{name}/" if is_nested else "") + member.filename.replace("\\", "/")
            yield from _read_file(path, member.file_size, partial(archive.open, member), is_nested)


def _read_file(
    name: str, size: int, open_file: Callable[[], IO[bytes]], is_nested: bool = False
) -> Iterator[Submission]:
    """Yield one submission, or one for each file in a learner's own zip."""
    if SYSTEM_FILE_PATTERN.search(name):
        return
    if size > MAX_FILE_BYTES:
        yield Submission(name, statuses=[statuses.TOO_LARGE.format(limit=MAX_FILE_BYTES // 10**6)])
        return
    try:
        with open_file() as stream:
            content = stream.read(size)
    except Exception as error:  # encryption, corruption and locking each raise a different type
        yield Submission(name, statuses=[statuses.UNREADABLE.format(error=error)])
        return
    if not is_nested and name.lower().endswith(".zip"):
        try:
            yield from _read_zip(BytesIO(content), name, MAX_FILE_BYTES, is_nested=True)
        except InputError as error:
            yield Submission(name, statuses=[statuses.UNREADABLE_ZIP.format(error=error)])
    else:
        yield _parse_notebook(name, content)


def _parse_notebook(name: str, content: bytes) -> Submission:
    """Parse `content` as a notebook, whatever the extension of `name`."""
    submission = Submission(name)
    try:
        notebook = json.loads(content)
    except ValueError, RecursionError:
        notebook = _recover_notebook_cells(content.decode(errors="replace"))
        submission.statuses.append(statuses.DAMAGED)
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        return Submission(name, statuses=[statuses.NOT_A_NOTEBOOK])
    submission.is_notebook = True
    record_errors = []
    for cell in notebook["cells"]:
        records, cell_errors = read_records({"cells": [cell]})
        submission.records += records
        record_errors += cell_errors
        with suppress(TypeError, KeyError):
            if cell["cell_type"] == "code":
                source = "".join(cell["source"])
                submission.cells.append(CodeCell(source, bool(cell.get("outputs")), records))
    if record_errors:
        submission.statuses.append(statuses.BAD_RECORD.format(error=record_errors[0]))
    return submission


def _recover_notebook_cells(text: str) -> dict[str, list[object]] | None:
    """Return a notebook of the complete cells in truncated JSON, or None if it is no notebook."""
    cells_start = re.match(r'\ufeff?\s*\{.{0,100000}?"cells"\s*:\s*\[', text, re.DOTALL)
    if cells_start is None:
        return None
    cells, offset = [], cells_start.end()
    with suppress(ValueError, RecursionError):
        while True:
            cell, offset = json.JSONDecoder().raw_decode(text, text.index("{", offset))
            cells.append(cell)
    return {"cells": cells}
