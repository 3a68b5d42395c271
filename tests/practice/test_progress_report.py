"""Mastery and mistake counts."""

import shutil
from pathlib import Path

import pytest

import helpers as h
from helpers.practice.progress_log import ProgressLog

LESSON_01_LABEL = "01 Root mean squared error"


def get_lesson_01_counts():
    return h.progress().table.loc[LESSON_01_LABEL, ["tried", "solved", "mastered"]].tolist()


def test_mastery_requires_first_check_before_solution(course_directory):
    question = h.exercise("rmse-by-hand", "a17")
    question.check(...)
    assert "Your progress starts with" in repr(h.progress())
    question.check(question.mistakes["missing-square-root"])
    assert get_lesson_01_counts() == [1, 0, 0]
    question.check(question.answer)
    assert get_lesson_01_counts() == [1, 1, 0]
    question = question.another()
    question.solution()
    question.check(question.answer)
    assert get_lesson_01_counts() == [1, 1, 0]
    question = question.another()
    question.check("a typo")
    question.check(question.answer)
    assert get_lesson_01_counts() == [1, 1, 1]
    assert not h.progress("b22").table["tried"].any()


def test_mistake_counts_ignore_repeated_checks(course_directory):
    for exercise_id in ["rmse-by-hand", "rmse-in-dollars", "rmse-in-dollars"]:
        question = h.exercise(exercise_id)
        question.check(question.mistakes["missing-square-root"])
    question.check(question.mistakes["wrong-unit"])
    assert h.progress().mistakes["times"].to_dict() == {"missing-square-root": 2, "wrong-unit": 1}
    assert "left out the square root" in h.progress()._repr_html_()


def test_progress_excludes_solutions_and_withheld_verdicts(course_directory, monkeypatch):
    h.exercise("rmse-two-claims", assignment="quiz", verdicts=False).check(2.5)
    monkeypatch.chdir(course_directory / "solutions")
    h.exercise("rmse-two-claims").check(1.5811)
    assert [
        (entry.status, entry.mistake) for entry in ProgressLog(course_directory).read_entries()
    ] == [("recorded", None)]
    assert "Your progress starts with" in repr(h.progress())


def test_progress_is_not_stored_outside_course_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    h.exercise("rmse-two-claims").check(1.5811)
    assert not list(tmp_path.iterdir()) and get_lesson_01_counts() == [0, 0, 0]
    with pytest.raises(ValueError, match="shrinklab start"):
        h.progress(folder=tmp_path)


def test_progress_reads_version_1_log(course_directory):
    (course_directory / ".shrinklab" / "progress").mkdir()
    released_log = Path(__file__).parents[1] / "formats" / "progress_1.jsonl"
    shutil.copy(released_log, course_directory / ".shrinklab" / "progress")
    assert get_lesson_01_counts() == [2, 2, 1]
    assert list(h.progress(folder=course_directory).mistakes.index) == ["missing-square-root"]


def test_progress_excludes_demonstration(course_directory):
    h.exercise("rmse-two-claims", "tour").check(2.5)
    assert h.progress().mistakes.empty
