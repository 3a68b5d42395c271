"""The record of what grading wrote, by which a later run detects the instructor's edits."""

import hashlib
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from ..core.files import OutputWriter
from ..core.serialization import FileFormat, Schema
from ..course import is_generated_page

LEDGER_FILE = ".shrinklab-grading.json"
MARKS_FILE = "marks.csv"  # the only output that is meant to be edited, and is read back
CLASS_PAGE = "class.html"
FEEDBACK_DIRECTORY = "feedback"
BACKUP_INFIX = "_edited_"


class ImportedCell(Schema):
    """A cell of marks.csv that came from the sheet whose path has the digest `source`."""

    key: str
    column: str
    value: str
    source: str


class LedgerV1(Schema):
    """`files` maps each output's relative path to the digest of the content that was written."""

    files: dict[str, str]


class LedgerV2(LedgerV1):
    imported_cells: list[ImportedCell]


LEDGER_FORMAT: FileFormat[LedgerV1] = FileFormat(
    "grading", {1: LedgerV1, 2: LedgerV2}, "Delete it and grade again."
)


@dataclass
class Ledger:
    """The state of one output directory."""

    directory: Path
    digests: dict[str, str] = field(default_factory=dict)
    imported_cells: list[ImportedCell] = field(default_factory=list)

    def write_outputs(self, outputs: dict[str, bytes], writer: OutputWriter) -> dict[str, str]:
        """Write the changed `outputs` and the ledger, and delete obsolete feedback pages.

        Returns the name of the backup of each file that the instructor had edited.
        """
        obsolete_pages = [
            name for name in self._list_generated_feedback_pages() if name not in outputs
        ]
        backup_names: dict[str, str] = {}
        backup_content_by_path: dict[Path, str | bytes] = {}
        changed_files: dict[Path, str | bytes] = {}
        for name in [*outputs, *obsolete_pages]:
            path, content = self.directory / name, outputs.get(name)
            if name == MARKS_FILE:  # `writer` already has a snapshot from when it was parsed
                existing_content = path.read_bytes() if path.is_file() else None
            else:
                existing_content = writer.read_for_update(path)
                if (
                    existing_content
                    and existing_content != content
                    and self._is_edited(name, existing_content)
                ):
                    stem_suffix = (
                        f"{BACKUP_INFIX}{date.today()}_{compute_digest(existing_content)[:6]}"
                    )
                    backup_path = path.with_stem(path.stem + stem_suffix)
                    backup_content_by_path[backup_path], backup_names[name] = (
                        existing_content,
                        backup_path.name,
                    )
            if content is None:
                self.digests.pop(name, None)
                continue
            self.digests[name] = compute_digest(content)
            if existing_content != content:
                changed_files[path] = content
        document = LedgerV2(files=self.digests, imported_cells=self.imported_cells)
        ledger_file = {self.directory / LEDGER_FILE: LEDGER_FORMAT.serialize(document)}
        writer.write(backup_content_by_path | changed_files | ledger_file)
        for name in obsolete_pages:
            (self.directory / name).unlink()
        return backup_names

    def _list_generated_feedback_pages(self) -> list[str]:
        """Return the generated pages in the feedback directory, excluding backups."""
        names = []
        for path in (self.directory / FEEDBACK_DIRECTORY).glob("*.html"):
            name = f"{FEEDBACK_DIRECTORY}/{path.name}"
            if name in self.digests or (BACKUP_INFIX not in name and is_generated_page(path)):
                names.append(name)
        return names

    def _is_edited(self, name: str, content: bytes) -> bool:
        if name in self.digests:
            return self.digests[name] != compute_digest(content)
        return not is_generated_page(self.directory / name)  # version 1 has no digests of pages


def load_ledger(directory: Path) -> Ledger:
    """Return the ledger of `directory`, which is empty if nothing has been graded there."""
    path = directory / LEDGER_FILE
    if not path.exists():
        return Ledger(directory)
    document = LEDGER_FORMAT.load(path)
    imported_cells = document.imported_cells if isinstance(document, LedgerV2) else []
    return Ledger(directory, dict(document.files), imported_cells)


def compute_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
