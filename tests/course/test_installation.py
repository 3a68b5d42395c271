import errno
import json
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from helpers.core.errors import InputError
from helpers.course import NOTEBOOK_DIRECTORIES, install_course, installation, paths, start_course
from tests.browser import run_server

COMMAND = [sys.executable, "-c", "from helpers.cli import main; main()"]
LESSON = "notebooks/01_rmse.ipynb"


@pytest.fixture
def publish_notebook(tmp_path, monkeypatch):
    """Distribute a small course, and return a function that adds or changes a notebook."""
    monkeypatch.setattr(paths, "CONTENT_DIRECTORY", tmp_path / "content")

    def write_notebook(name, code, **cell):
        (paths.CONTENT_DIRECTORY / name).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(
            new_notebook(cells=[new_code_cell(code, **cell)]), paths.CONTENT_DIRECTORY / name
        )

    for directory in NOTEBOOK_DIRECTORIES:
        write_notebook(f"{directory}/01_rmse.ipynb", "1")
    return write_notebook


@pytest.fixture
def course_directory(tmp_path):
    return tmp_path / "mes études" / "course"


def list_installed_notebooks(course_directory):
    return sorted(
        path.relative_to(course_directory).as_posix() for path in course_directory.rglob("*.ipynb")
    )


def test_start_installs_with_or_without_solutions(publish_notebook, course_directory):
    start_course(course_directory, launch=False, solutions=False)
    assert list_installed_notebooks(course_directory) == ["exercises/01_rmse.ipynb", LESSON]
    assert (course_directory / ".shrinklab").is_dir()
    start_course(course_directory, launch=False)
    assert "solutions/01_rmse.ipynb" in list_installed_notebooks(course_directory)


def test_start_keeps_work_and_lists_outdated_notebooks(publish_notebook, course_directory, capsys):
    start_course(course_directory, launch=False)
    (course_directory / LESSON).write_text("my work", encoding="utf-8")
    start_course(course_directory, launch=False)
    assert "newer" not in capsys.readouterr().out

    publish_notebook(LESSON, "2")
    publish_notebook("notebooks/02_log_loss.ipynb", "1")
    publish_notebook("solutions/01_rmse.ipynb", "1", execution_count=7)  # the same text, run again
    for _ in range(2):
        start_course(course_directory, launch=False)
        output = capsys.readouterr().out
        assert LESSON in output and "--update" in output and "solutions/" not in output
    start_course(course_directory, launch=False, solutions=False)
    assert "--update --no-solutions" in capsys.readouterr().out
    assert (course_directory / LESSON).read_text(encoding="utf-8") == "my work"
    assert (course_directory / "notebooks/02_log_loss.ipynb").exists()


def test_update_backs_up_every_replaced_notebook(publish_notebook, course_directory):
    install_course(course_directory)
    for version in "23":
        (course_directory / LESSON).write_text(f"before {version}", encoding="utf-8")
        publish_notebook(LESSON, version)
        assert install_course(course_directory, update=True).updated == [LESSON]
        assert (course_directory / LESSON).read_bytes() == (
            paths.CONTENT_DIRECTORY / LESSON
        ).read_bytes()
    backups = {
        path.read_text(encoding="utf-8") for path in course_directory.glob(f"earlier/*/{LESSON}")
    }
    assert backups == {"before 2", "before 3"}
    assert install_course(course_directory).outdated == []


def test_failed_copy_leaves_no_truncated_notebook(publish_notebook, course_directory, monkeypatch):
    write_bytes = Path.write_bytes

    def write_until_disk_is_full(path, content):
        write_bytes(path, content[:20])
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "write_bytes", write_until_disk_is_full)
        install_course(course_directory)
    assert not [path for path in course_directory.rglob("*") if path.is_file()]
    assert len(install_course(course_directory).added) == 3


@pytest.mark.parametrize("has_manifest", [True, False])
def test_install_repairs_notebook_truncated_at_any_byte(
    publish_notebook, course_directory, has_manifest
):
    install_course(course_directory)
    original_content = (course_directory / LESSON).read_bytes()
    for length in range(len(original_content.rstrip())):
        if not has_manifest:
            (course_directory / installation.MANIFEST_PATH).unlink()
        (course_directory / LESSON).write_bytes(original_content[:length])
        assert install_course(course_directory).repaired == [LESSON]
        assert (course_directory / LESSON).read_bytes() == original_content
    assert not (course_directory / "earlier").exists()


def test_install_backs_up_truncated_notebook_that_may_hold_work(publish_notebook, course_directory):
    install_course(course_directory)
    truncated_content = b'{\n "cells": [{"source": "my work'
    (course_directory / LESSON).write_bytes(truncated_content)
    report = install_course(course_directory)
    assert (report.backup_directory / LESSON).read_bytes() == truncated_content
    assert nbformat.read(course_directory / LESSON, as_version=4).cells[0].source == "1"


def test_install_keeps_notebook_saved_without_indentation(publish_notebook, course_directory):
    install_course(course_directory)
    (course_directory / LESSON).write_bytes(b'{"cells": []}')
    assert install_course(course_directory).repaired == []
    assert (course_directory / LESSON).read_bytes() == b'{"cells": []}'


def test_default_directory_is_enclosing_course_or_in_home(
    publish_notebook, course_directory, monkeypatch
):
    install_course(course_directory)
    monkeypatch.chdir(course_directory.parent)
    assert installation.get_default_directory() == Path.home() / "shrinklab-course"
    monkeypatch.chdir(course_directory / "exercises")
    assert installation.get_default_directory() == course_directory


def test_manifest_version_1_loads(publish_notebook, course_directory):
    install_course(course_directory)
    shutil.copy(
        Path(__file__).parents[1] / "formats/course_v1.json",
        course_directory / installation.MANIFEST_PATH,
    )
    assert install_course(course_directory).outdated == [LESSON]


@pytest.mark.parametrize(
    "content, message",
    [
        ("{", "Delete it"),
        ('{"format": "shrinklab-course", "version": 2}', "newer Shrinklab"),
        ('{"format": "shrinklab-course", "version": 1}', "damaged: files"),
        ('{"format": "shrinklab-course", "version": 1, "files": []}', "damaged: files"),
    ],
)
def test_invalid_manifest_raises(publish_notebook, course_directory, content, message):
    install_course(course_directory)
    (course_directory / installation.MANIFEST_PATH).write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        install_course(course_directory)


def test_start_serves_on_loopback_with_token_and_native_kernel(tmp_path, course_directory):
    other_kernel_path = tmp_path / "elsewhere/kernels/python3/kernel.json"
    other_kernel_path.parent.mkdir(parents=True)
    spec = {"argv": ["another-python"], "display_name": "Other", "language": "python"}
    other_kernel_path.write_text(json.dumps(spec), encoding="utf-8")
    open_url = build_opener(ProxyHandler({})).open
    command, jupyter_directory = [*COMMAND, "start", course_directory], tmp_path / "jupyter"
    with run_server(command, jupyter_directory, JUPYTER_PATH=str(tmp_path / "elsewhere")) as server:
        url, token = server["url"], server["token"]
        assert url.startswith("http://127.0.0.1:") and len(token) >= 32
        assert Path(server["root_dir"]) == course_directory
        with pytest.raises(HTTPError, match="403"):
            open_url(f"{url}api/contents")
        kernel_specs = json.load(open_url(f"{url}api/kernelspecs?token={token}"))["kernelspecs"]
        assert kernel_specs["python3"]["spec"]["argv"][0] in (sys.executable, "python")
        redirect_page = next(jupyter_directory.glob("jpserver-*-open.html")).read_text(
            encoding="utf-8"
        )
        assert "lab/tree/notebooks/00_start_here.ipynb" in redirect_page


def test_start_warms_up_solver_and_font_cache(tmp_path, monkeypatch):
    for variable in ["NUMBA_CACHE_DIR", "MPLCONFIGDIR"]:
        monkeypatch.setenv(variable, str(tmp_path / variable))
    test_process = psutil.Process()
    existing_children = set(test_process.children())

    def wait_for_warm_up(course_directory):
        (warm_up_process,) = set(test_process.children()) - existing_children
        assert warm_up_process.wait(300) == 0

    monkeypatch.setattr("helpers.course.installation.run_jupyterlab", wait_for_warm_up)
    start_course(tmp_path / "course")
    assert list(tmp_path.glob("MPLCONFIGDIR/fontlist*"))
    lesson_code = """import helpers as h
for family in ["gaussian", "binomial", "poisson"]:
    X, y = [[row, row % 3] for row in range(40)], [row % 2 for row in range(40)]
    h.cv_grid(X, y, family=family, folds=3).paths[1].at(0.0123)"""
    monkeypatch.setenv("NUMBA_DEBUG_CACHE", "1")
    output = subprocess.check_output([sys.executable, "-c", lesson_code], text=True)
    assert "data loaded" in output and "data saved" not in output


def test_command_prints_input_error_on_one_line(tmp_path):
    (tmp_path / "file").touch()
    for arguments in [["start", "file", "--no-launch"], ["grade", "nowhere", "--out", "marks"]]:
        process = subprocess.run(
            [*COMMAND, *arguments], cwd=tmp_path, capture_output=True, text=True
        )
        assert process.returncode == 1
        assert process.stderr.startswith("Error: ") and process.stderr.count("\n") == 1


def test_cli_import_loads_no_heavy_library():
    code = "import sys, helpers.cli; print({'numpy', 'nbformat', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
