"""Writing a build over an earlier one, without harm to any file that Shrinklab did not write."""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Annotated

from pydantic import StringConstraints

from ...core.errors import InputError
from ...core.files import CHOOSE_OTHER_OUTPUT_HINT, OutputWriter, write_files_atomically
from ...core.serialization import FileFormat, Schema
from ..pages import is_generated_page

MANIFEST_NAME = "shrinklab-website.json"

# No part starts with a dot or holds a drive or a backslash, so the path stays inside the site.
type SitePath = Annotated[str, StringConstraints(pattern=r"^([^./\\:][^/\\:]*/)*[^./\\:][^/\\:]*$")]


class ManifestV1(Schema):
    """The SHA-256 digests of each file that a build wrote. An unfinished build leaves several."""

    files: dict[SitePath, list[str]]


MANIFEST_FORMAT = FileFormat("website", {1: ManifestV1}, CHOOSE_OTHER_OUTPUT_HINT)


class SiteDirectory:
    """The output directory of a build.

    Parameters
    ----------
    directory : Path
        It need not exist.
    page_paths : collection of str
        The pages of a complete site. Release 0.1.0 wrote these with no manifest.
    """

    def __init__(self, directory: Path, page_paths: Collection[str]) -> None:
        self._directory, self._page_paths = directory, page_paths
        self._manifest_path = directory / MANIFEST_NAME
        self._digests_by_path: dict[str, list[str]] = {}
        if self._manifest_path.is_file():
            self._digests_by_path = MANIFEST_FORMAT.load(self._manifest_path).files

    def check_replaceable(self, paths: Iterable[str]) -> None:
        """Raise unless each of `paths`, and each file of the last build, is absent or generated."""
        for path in sorted({*paths, *self._digests_by_path}):
            file = self._directory / path
            OutputWriter().check_outputs([file])
            if not file.exists() or self._is_generated(path):
                continue
            if path in self._digests_by_path:
                message = f"{file} has changed since Shrinklab wrote it, and would be lost."
            else:
                message = f"{file} is not a Shrinklab page or file, and would be lost."
            raise InputError(message, value=file, hint="Move it, or choose another output path.")

    def write(self, files: Mapping[str, str]) -> None:
        """Write `files`, by their paths in the site, and delete the rest of the last build."""
        self.check_replaceable(files)
        old_digests = {
            path: [_compute_digest((self._directory / path).read_bytes())]
            for path in sorted({*self._digests_by_path, *self._page_paths})
            if self._is_generated(path)
        }
        new_digests = {path: [_compute_digest(text.encode())] for path, text in files.items()}
        # Until the end the manifest lists both builds, so that an interrupted one can be repeated.
        both_digests = {
            path: old_digests.get(path, []) + new_digests.get(path, [])
            for path in old_digests | new_digests
        }
        contents = {self._directory / path: text for path, text in files.items()}
        write_files_atomically(self._serialize_manifest(both_digests) | contents)
        for path in old_digests.keys() - files.keys():
            (self._directory / path).unlink()
        write_files_atomically(self._serialize_manifest(new_digests))

    def _is_generated(self, path: str) -> bool:
        file = self._directory / path
        if path in self._digests_by_path:
            return (
                file.is_file() and _compute_digest(file.read_bytes()) in self._digests_by_path[path]
            )
        return path in self._page_paths and is_generated_page(file)

    def _serialize_manifest(self, digests: dict[str, list[str]]) -> dict[Path, str]:
        return {self._manifest_path: MANIFEST_FORMAT.serialize(ManifestV1(files=digests))}


def _compute_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
