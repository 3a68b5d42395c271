"""Installation and upgrade of the learner's own copy of the course."""

import hashlib
import json
import secrets
import subprocess
import sys
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from ..core.files import OutputWriter
from ..core.serialization import FileFormat, Schema
from ..practice import STATE_DIRECTORY_NAME, find_course_directory
from .paths import list_notebooks, select_notebook_directories
lazy from .jupyter import run_jupyterlab

MANIFEST_PATH = Path(STATE_DIRECTORY_NAME, "course.json")
BACKUP_DIRECTORY = "earlier"
# Builds the font cache and compiles the solver, so that the first slider waits for neither.
WARM_UP_CODE = """
import matplotlib.font_manager, helpers
helpers.cv_grid([0, 1, 2] * 3, [1, 1, 3] * 3, folds=2, family="poisson")
"""


class ManifestV1(Schema):
    """`files` maps each installed notebook's relative path to the digest of its original."""

    files: dict[str, str]


MANIFEST_FORMAT = FileFormat(
    "course", {1: ManifestV1}, "Delete it and start again; your notebooks will stay as they are."
)


@dataclass
class InstallationReport:
    """The notebooks that `install_course` changed or found outdated, as relative paths."""

    directory: Path
    includes_solutions: bool
    added: list[str] = field(default_factory=list)
    repaired: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)
    backup_directory: Path | None = None

    def __str__(self) -> str:
        lines = [f"Your course is in {self.directory}"]
        if self.added:
            lines.append(f"Notebooks added: {len(self.added)}.")
        if self.repaired:
            lines.append("These files were incomplete, and have been copied again:")
            lines += [f"  {name}" for name in self.repaired]
        if self.updated:
            lines += ["Updated:", *(f"  {name}" for name in self.updated)]
        if self.backup_directory:
            lines.append(f"Your earlier copies, with your work, are in {self.backup_directory}")
        if self.outdated:
            lines.append(self.format_update_notice())
        return "\n".join(lines)

    def format_update_notice(self) -> str:
        command = f'shrinklab start "{self.directory}" --update'
        if not self.includes_solutions:
            command += " --no-solutions"
        return "\n".join(
            [
                "These have newer versions. Your copies were left as they are:",
                *(f"  {name}" for name in self.outdated),
                f"To get them, and keep yours in the folder '{BACKUP_DIRECTORY}', add --update:",
                f"  {command}",
            ]
        )


def start_course(
    directory: Path | None = None,
    *,
    launch: bool = True,
    solutions: bool = True,
    update: bool = False,
) -> None:
    """Install the course, print what changed, and serve it in JupyterLab until the user quits.

    Parameters
    ----------
    directory : Path, optional
        The course directory. The default is the one that contains the working directory, if any,
        or else "shrinklab-course" in the home directory.
    launch : bool
        Whether to start JupyterLab.
    solutions : bool
        Whether to install the worked solutions.
    update : bool
        Whether to replace notebooks that have a newer version. The learner's copies are kept in a
        dated directory under "earlier".
    """
    directory = (directory or get_default_directory()).expanduser().resolve()
    report = install_course(directory, solutions=solutions, update=update)
    print(report, flush=True)
    if not launch:
        return

    print(
        "Opening JupyterLab. Leave this window open; press Ctrl+C twice here to stop.", flush=True
    )
    warm_up_process = subprocess.Popen(
        [sys.executable, "-P", "-c", WARM_UP_CODE],
        stdin=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        run_jupyterlab(directory)
    finally:
        warm_up_process.kill()
        warm_up_process.wait()
        if report.outdated:  # JupyterLab's log has scrolled the first notice off the screen.
            print(report.format_update_notice())


def get_default_directory() -> Path:
    return find_course_directory() or Path.home() / "shrinklab-course"


def install_course(
    directory: Path, *, solutions: bool = True, update: bool = False
) -> InstallationReport:
    """Copy the notebooks that `directory` lacks, and replace those that are truncated.

    Parameters
    ----------
    directory : Path
        The course directory, which is created if it is absent.
    solutions : bool
        Whether to install the worked solutions.
    update : bool
        Whether also to replace notebooks that have a newer version.

    Returns
    -------
    InstallationReport
        What changed, and the directory that has the learner's copy of each replaced notebook.
    """
    bundled_paths = list_notebooks(*select_notebook_directories(solutions=solutions))
    writer = OutputWriter(inputs=bundled_paths)
    manifest_path = directory / MANIFEST_PATH
    digests_by_name = {}
    if manifest_path.exists():
        digests_by_name = dict(MANIFEST_FORMAT.load(manifest_path).files)
    backup_name = f"{datetime.now():%Y-%m-%d_%H%M}_{secrets.token_hex(4)}"
    backup_directory = directory / BACKUP_DIRECTORY / backup_name

    report = InstallationReport(directory, solutions)
    files: dict[Path, str | bytes] = {}
    for bundled_path in bundled_paths:
        name = f"{bundled_path.parent.name}/{bundled_path.name}"
        target, bundled_content = directory / name, bundled_path.read_bytes()
        latest_digest = compute_source_digest(bundled_content)
        if not target.exists():
            report.added.append(name)
        elif is_truncated(target.read_bytes()):
            report.repaired.append(name)
        elif digests_by_name.setdefault(name, latest_digest) == latest_digest or target.samefile(
            bundled_path
        ):
            continue
        elif update:
            report.updated.append(name)
        else:
            report.outdated.append(name)
            continue
        learner_copy = writer.read_for_update(target)
        if learner_copy and not bundled_content.startswith(learner_copy):
            files[backup_directory / name] = learner_copy
            report.backup_directory = backup_directory
        files[target], digests_by_name[name] = bundled_content, latest_digest
    files[manifest_path] = MANIFEST_FORMAT.serialize(ManifestV1(files=digests_by_name))
    writer.write(files)
    return report


def compute_source_digest(notebook: bytes) -> str:
    """Hash the cells' text and code, ignoring outputs and the file's line endings."""
    sources = ["".join(cell["source"]) for cell in json.loads(notebook)["cells"]]
    return hashlib.sha256(json.dumps(sources).encode()).hexdigest()[:16]


def is_truncated(notebook: bytes) -> bool:
    """Return whether `notebook` is empty or is an unfinished JSON object."""
    # In Jupyter's layout only the last brace is unindented, so a whole file needs no parsing.
    if notebook[:1] not in (b"", b"{") or notebook.rstrip().endswith(b"\n}"):
        return False
    try:
        json.loads(notebook)
    except ValueError:
        return True
    return False
