import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from helpers.core.errors import InputError
from helpers.course import CONTENT_DIRECTORY, IGNORE_OUTPUT_TAG, refresh_notebooks

SOLUTION_SOURCES = [
    'import helpers as h\n\nlearner = "example"',
    'q1 = h.exercise("rmse-two-claims", learner)\nq1',
    "answer = 1.5811\nq1.check(answer)",
    "import ipywidgets\n\nipywidgets.IntSlider()",
    "round(h.rmse([20, 16], [18, 15]), 3)",
]


def write_notebook(path, sources):
    path.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in sources]), path)
    return path


@pytest.fixture(scope="module")
def solution(tmp_path_factory):
    path = write_notebook(
        tmp_path_factory.mktemp("course") / "solutions" / "01_rmse.ipynb", SOLUTION_SOURCES
    )
    refresh_notebooks([path])
    return path


def test_refresh_is_idempotent(solution):
    original_content = solution.read_bytes()
    refresh_notebooks([solution])
    assert solution.read_bytes() == original_content


def test_refresh_removes_widgets_and_tags_only_their_cells(solution):
    cells = nbformat.read(solution, as_version=4).cells
    assert [cell.metadata for cell in cells] == [{}, {}, {}, {"tags": [IGNORE_OUTPUT_TAG]}, {}]
    assert b"vnd.jupyter.widget" not in solution.read_bytes()


def test_refresh_generates_exercise_without_answer(solution):
    exercise = (solution.parents[1] / "exercises" / solution.name).read_text(encoding="utf-8")
    assert "rmse-two-claims" in exercise and "1.5811" not in exercise


def test_nbval_fails_on_changed_stored_output(solution, tmp_path):
    changed_path = tmp_path / solution.name
    changed_path.write_bytes(solution.read_bytes().replace(b'"1.581"', b'"1.582"'))
    options = [
        "-c",
        CONTENT_DIRECTORY / "pyproject.toml",
        "-p",
        "no:cacheprovider",
        "--rootdir",
        tmp_path,
    ]
    process = subprocess.run(
        [sys.executable, "-m", "pytest", changed_path, *options], capture_output=True, text=True
    )
    assert "1 failed, 4 passed" in process.stdout and "1.582" in process.stdout


@pytest.mark.parametrize(
    "source, message",
    [("1 / 0", "ZeroDivisionError"), ("import warnings; warnings.warn('odd')", "warning")],
)
def test_refresh_leaves_failing_or_warning_notebook_unchanged(tmp_path, source, message):
    path = write_notebook(tmp_path / "notebooks" / "lesson.ipynb", [source])
    original_content = path.read_bytes()
    with pytest.raises(InputError, match=message):
        refresh_notebooks([path])
    assert path.read_bytes() == original_content


def test_refresh_keeps_edit_saved_during_execution(tmp_path):
    path = tmp_path / "solutions" / "lesson.ipynb"
    write_notebook(path, [f"import pathlib; pathlib.Path({str(path)!r}).write_text('edited')"])
    with pytest.raises(InputError) as error:
        refresh_notebooks([path])
    assert error.value.value == path
    assert path.read_bytes() == b"edited"
    assert not (tmp_path / "exercises" / path.name).exists()
