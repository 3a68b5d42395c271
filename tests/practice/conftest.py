"""Fixtures for a course directory and for an IPython shell."""

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output


@pytest.fixture
def course_directory(tmp_path, monkeypatch):
    for name in (".shrinklab", "exercises", "solutions"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "exercises")
    return tmp_path


@pytest.fixture
def run_cell():
    """A function that runs a cell in an IPython shell and returns its display outputs."""
    shell = InteractiveShell.instance()

    def run(source, cell_id=None):
        shell.parent_header = {"metadata": {"cellId": cell_id}}  # as ipykernel's shell has it
        with capture_output() as captured:
            shell.run_cell(source, store_history=True).raise_error()
        return [output for output in captured.outputs if output.data]

    yield run
    InteractiveShell.clear_instance()
