"""The one way in which files are written: atomically, and never over an input or a newer edit."""

import errno
import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

lazy from filelock import FileLock

from .errors import InputError

CHOOSE_OTHER_OUTPUT_HINT = "Choose another output path."


class OutputWriter:
    """Writes the output files of one operation.

    Parameters
    ----------
    inputs : iterable of Path
        Files that the operation reads, which it must not overwrite under any of their names.
    """

    def __init__(self, inputs: Iterable[Path] = ()) -> None:
        self._inputs = [path for path in inputs if path.exists()]
        self._snapshot_by_path: dict[Path, bytes | None] = {}

    def check_outputs(self, paths: Iterable[Path]) -> None:
        """Raise if a path is an input, is a directory or lies inside a file.

        `write` checks this too. Call it earlier to fail before a long computation.
        """
        for path in paths:
            target = path.resolve()  # missing/../file does not exist, but is written as file.
            if target.exists() and any(map(target.samefile, self._inputs)):
                problem = f"{path} is an input, and would be lost."
            elif target.is_dir():
                problem = f"{path} is a directory, where a file must go."
            elif parent_file := next(filter(Path.is_file, path.parents), None):
                problem = f"{parent_file} is a file, not a directory."
            else:
                continue
            raise InputError(problem, value=path, hint=CHOOSE_OTHER_OUTPUT_HINT)

    def read_for_update(self, path: Path) -> bytes | None:
        """Return the content of `path`, or None if it is absent. `write` fails if it changes."""
        self._snapshot_by_path[path] = _read_if_present(path)
        return self._snapshot_by_path[path]

    def write(self, files: Mapping[Path, str | bytes]) -> None:
        """Write `files`, text as UTF-8. They are replaced in order, once all are on the disk."""
        self.check_outputs(files)
        # Resolving keeps a symbolic link, and replaces the file that it points to.
        temporary_paths = {path: path.resolve().with_name(f".{uuid4().hex}.part") for path in files}
        try:
            for path, content in files.items():
                temporary_path = temporary_paths[path]
                temporary_path.parent.mkdir(parents=True, exist_ok=True)
                temporary_path.write_bytes(
                    content.encode() if isinstance(content, str) else content
                )
                if (target := path.resolve()).exists():
                    if not os.access(target, os.W_OK):
                        raise PermissionError(errno.EACCES, "it is read-only")
                    shutil.copymode(target, temporary_path)
            self._check_snapshots()
            for path, temporary_path in temporary_paths.items():
                temporary_path.replace(path.resolve())
                self._snapshot_by_path.pop(path, None)
        except OSError as error:
            reason = error.strerror
            if isinstance(error, PermissionError):  # all that Windows reports of an open workbook
                reason = f"{reason}; if another program has it open, close it there"
            raise type(error)(error.errno, reason, os.fspath(path)) from None
        finally:
            for temporary_path in filter(Path.exists, temporary_paths.values()):
                temporary_path.unlink()

    def _check_snapshots(self) -> None:
        for path, snapshot in self._snapshot_by_path.items():
            if _read_if_present(path) != snapshot:
                raise InputError(
                    f"{path} changed while this command was running, so nothing was written.",
                    value=path,
                    hint="Run the command again.",
                )


def write_files_atomically(
    files: Mapping[Path, str | bytes], *, inputs: Iterable[Path] = ()
) -> None:
    """Write `files` through an `OutputWriter` that protects `inputs`."""
    OutputWriter(inputs).write(files)


@contextmanager
def lock_directory(directory: Path) -> Iterator[None]:
    """Wait until no other process of this user holds `directory`, and hold it meanwhile.

    Use it around a read-modify-write of the files there. The lock file is kept in the temporary
    directory, so that the user's own contains only results.
    """
    key = os.path.normcase(f"{Path.home()}\n{directory.resolve()}")
    digest = hashlib.sha256(os.fsencode(key)).hexdigest()[:16]
    with FileLock(Path(tempfile.gettempdir(), f"shrinklab-{digest}.lock")):
        yield


def _read_if_present(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
