from pathlib import Path

import pytest

from helpers.core.errors import InputError
from tests.classroom.factories import FORMATS_DIRECTORY


@pytest.mark.parametrize("sheet", ["grades", "canvas"])
def test_edited_sheet_is_backed_up(classroom, sheet):
    classroom.write_submission("a17.ipynb", classroom.create_notebook("a17"))
    classroom.grade(canvas=True)
    edited_content = classroom.read_output(f"{sheet}.csv").replace(",7", ",6.5").encode()
    (classroom.output_directory / f"{sheet}.csv").write_bytes(edited_content)
    classroom.grade()
    assert list(classroom.summary.backup_names) == [f"{sheet}.csv"]
    classroom.write_submission("b22.ipynb", classroom.create_notebook("b22"))
    classroom.grade()
    assert [path.read_bytes() for path in classroom.output_directory.glob("*edited*")] == [
        edited_content
    ]


def test_ledger_version_1_loads(classroom):
    classroom.output_directory.mkdir()
    (classroom.output_directory / "grades.csv").write_bytes(
        b"abc"
    )  # whose SHA-256 is a published test value
    ledger = FORMATS_DIRECTORY / "grading_v1.json"
    (classroom.output_directory / ".shrinklab-grading.json").write_bytes(ledger.read_bytes())
    classroom.grade_notebook(classroom.create_notebook("a17"))
    assert not list(classroom.output_directory.glob("*edited*"))


def test_locked_sheet_error_names_file(classroom, monkeypatch):
    def deny_replace(source, target):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(Path, "replace", deny_replace)
    with pytest.raises(PermissionError, match="close it.*grades.csv"):
        classroom.grade_notebook(classroom.create_notebook("a17"))


def test_obsolete_pages_are_deleted_but_foreign_pages_kept(graded_classroom):
    (graded_classroom.output_directory / "feedback" / "mine.html").write_text(
        "notes", encoding="utf-8"
    )
    (graded_classroom.submissions_directory / "b22.ipynb").unlink()
    graded_classroom.grade()
    assert {path.name for path in graded_classroom.output_directory.glob("feedback/*")} == {
        "a17.html",
        "mine.html",
    }


@pytest.mark.parametrize("page", ["class.html", "feedback/a17.html", "feedback/b22.html"])
def test_edited_page_is_backed_up(graded_classroom, page):
    edited_content = (graded_classroom.output_directory / page).read_bytes() + b"<p>See me.</p>"
    (graded_classroom.output_directory / page).write_bytes(edited_content)
    (graded_classroom.submissions_directory / "b22.ipynb").unlink()
    for _ in range(2):
        graded_classroom.grade()
        assert [
            path.read_bytes() for path in graded_classroom.output_directory.rglob("*_edited_*")
        ] == [edited_content]


def test_foreign_page_is_backed_up(classroom):
    classroom.output_directory.mkdir()
    (classroom.output_directory / "class.html").write_bytes(b"notes")
    classroom.grade_notebook(classroom.create_notebook("a17"))
    assert (
        classroom.output_directory / classroom.summary.backup_names["class.html"]
    ).read_bytes() == b"notes"


def test_ledger_without_files_raises(graded_classroom):
    (graded_classroom.output_directory / ".shrinklab-grading.json").write_bytes(
        b'{"format": "shrinklab-grading", "version": 1}'
    )
    with pytest.raises(InputError, match="damaged: files"):
        graded_classroom.grade()
