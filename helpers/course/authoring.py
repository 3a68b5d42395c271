"""Regeneration of the notebooks' stored outputs, and of the exercises from their solutions."""

import os
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from ..core.errors import InputError
from ..core.files import OutputWriter
from ..practice import create_blank_notebook
from .jupyter import KERNELSPEC, WIDGET_PLACEHOLDER, create_kernel_manager, remove_widget_outputs
from .paths import list_notebooks

IGNORE_OUTPUT_TAG = "nbval-ignore-output"
TRANSIENT_CELL_METADATA = ("execution", "collapsed", "scrolled", "lines_to_next_cell")


def refresh_notebooks(paths: list[Path]) -> None:
    """Execute notebooks, store their outputs and regenerate the exercises of each solution.

    A notebook that raises, warns or is edited during its execution is left unchanged.

    Parameters
    ----------
    paths : list of Path
        Lessons or solutions. An empty list selects all of them.
    """
    for path in paths or list_notebooks("notebooks", "solutions"):
        refresh_notebook(path)


def refresh_notebook(path: Path) -> None:
    directory = path.resolve().parent
    if path.suffix != ".ipynb" or directory.name == "exercises":
        message = f"{path} is not a lesson or a solution."
        raise InputError(message, value=path, hint="Exercises are generated from solutions.")
    writer = OutputWriter()
    content = writer.read_for_update(path)
    if content is None:
        raise InputError(f"There is no file {path}.", value=path)
    notebook = nbformat.reads(content.decode(), as_version=4)
    execute_notebook(notebook)
    check_no_errors_or_warnings(notebook, path)
    normalize_notebook(notebook)

    notebooks_by_path = {path: notebook}
    if directory.name == "solutions":
        notebooks_by_path[directory.parent / "exercises" / path.name] = create_blank_notebook(
            notebook
        )
    changed_files = {}
    for target, node in notebooks_by_path.items():
        serialized_notebook = (nbformat.writes(node) + "\n").encode()
        if not target.exists() or target.read_bytes() != serialized_notebook:
            changed_files[target] = serialized_notebook
    writer.write(changed_files)
    for target in notebooks_by_path:
        outcome = "written" if target in changed_files else "unchanged"
        print(f"{target.parent.name}/{target.name}: {outcome}", flush=True)


def execute_notebook(notebook: NotebookNode) -> None:
    """Execute `notebook` in place, in an empty directory, up to its first error."""
    client = NotebookClient(
        notebook,
        create_kernel_manager(),
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
    )
    environment = os.environ | {"TQDM_DISABLE": "1"}
    with TemporaryDirectory(ignore_cleanup_errors=True) as temporary_directory:
        working_directory = Path(temporary_directory, "notebooks")
        working_directory.mkdir()
        with suppress(CellExecutionError):  # the cell's outputs record the error
            client.execute(cwd=working_directory, env=environment, stderr=DEVNULL, cleanup_kc=True)


def check_no_errors_or_warnings(notebook: NotebookNode, path: Path) -> None:
    for cell in notebook.cells:
        is_error_expected = "raises-exception" in cell.metadata.get("tags", [])
        for output in cell.get("outputs", []):
            if output.output_type == "error" and not is_error_expected:
                problem = f"raised {output.ename}: {output.evalue}"
            elif output.get("name") == "stderr":
                problem = f"printed a warning: {output.text.strip()}"
            else:
                continue
            raise InputError(
                f"{path} was not changed, because this cell\n{cell.source}\n{problem}", value=path
            )


def normalize_notebook(notebook: NotebookNode) -> None:
    """Remove empty cells, widgets, and all metadata that differs between runs or machines."""
    metadata = {"kernelspec": KERNELSPEC, "language_info": {"name": "python"}}
    if "shrinklab" in notebook.metadata:
        metadata["shrinklab"] = notebook.metadata["shrinklab"]
    notebook.metadata = nbformat.from_dict(metadata)
    notebook.cells = [cell for cell in notebook.cells if cell.source.strip()]
    for cell in notebook.cells:
        for key in TRANSIENT_CELL_METADATA:
            cell.metadata.pop(key, None)
        remove_widget_outputs(cell)
        for output in cell.get("outputs", []):
            output.get("metadata", {}).pop("shrinklab", None)  # a recorded answer's timestamp
            if output.get("data") == WIDGET_PLACEHOLDER:
                cell.metadata.tags = sorted({*cell.metadata.get("tags", []), IGNORE_OUTPUT_TAG})
