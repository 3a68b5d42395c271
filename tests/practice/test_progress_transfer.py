"""Carrying progress between course folders."""

import json
import shutil
from pathlib import Path

import pytest

import helpers as h

FORMATS = Path(__file__).parents[1] / "formats"


@pytest.fixture
def other_course(tmp_path_factory):
    directory = tmp_path_factory.mktemp("other")
    (directory / ".shrinklab").mkdir()
    return directory


@pytest.fixture
def exported_path(course_directory):
    (course_directory / ".shrinklab" / "progress").mkdir()
    shutil.copy(FORMATS / "progress_1.jsonl", course_directory / ".shrinklab" / "progress")
    question = h.exercise("rmse-for-a-manager")
    question.check("Mine."), question.mark(1)
    exam = h.start_exam("mock_1")
    exam.save({exam.parts[0].label: "First."}, 600)
    h.export_progress("progress.json")
    return Path("progress.json").resolve()


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def test_import_reproduces_progress_and_is_idempotent(exported_path, other_course):
    h.import_progress(exported_path, other_course)
    assert repr(h.progress(folder=other_course)) == repr(h.progress())
    files = read_files(other_course)
    h.import_progress(exported_path, other_course)
    assert read_files(other_course) == files


def test_import_merges_edits_of_one_sitting(exported_path, other_course, monkeypatch):
    local_exam = h.start_exam("mock_1")
    first, second, third = (part.label for part in local_exam.parts[:3])
    h.import_progress(exported_path, other_course)
    local_exam.save({second: "Here."}, 700)
    with monkeypatch.context() as patch:
        patch.chdir(other_course)
        h.start_exam("mock_1").save({third: "There."}, 900)
        h.export_progress(exported_path)
    h.import_progress(exported_path)
    assert [local_exam.answers[label] for label in (first, second, third)] == [
        "First.",
        "Here.",
        "There.",
    ]
    assert local_exam.elapsed_seconds == 900


@pytest.mark.parametrize(
    ("old_text", "new_text"),
    [
        ('"version": 1,', '"version": 9,'),
        ('"attempt": 0', '"attempt": "0"'),
        ('"id": "', '"id": "../'),
        ('"sittings"', '"other"'),
        ("{", "["),
    ],
)
def test_import_refuses_corrupt_file(exported_path, other_course, old_text, new_text):
    text = exported_path.read_text(encoding="utf-8")
    exported_path.write_text(text.replace(old_text, new_text, 1), encoding="utf-8")
    with pytest.raises(h.InputError, match="progress.json"):
        h.import_progress(exported_path, other_course)
    assert not read_files(other_course)


def test_export_never_replaces_another_file(course_directory):
    Path("notes.json").write_text(json.dumps({"mine": 1}), encoding="utf-8")
    with pytest.raises(h.InputError, match="would be lost"):
        h.export_progress("notes.json")


def test_import_reads_version_1_sample(course_directory):
    h.import_progress(FORMATS / "exported_progress_v1.json")
    progress = h.progress()
    assert progress.table.sum()[["tried", "solved", "mastered", "own points"]].tolist() == [
        2,
        2,
        1,
        2,
    ]
    assert progress.sittings[["points", "minutes"]].to_numpy().tolist() == [[0.5, 10]]
