import pytest

import helpers as h
from helpers.practice import LESSONS, LESSONS_AND_EXAMS
from tests.lessons.stored_notebooks import read_output_text, read_prose

NOTEBOOK_NAME = "00_start_here"


def test_route_table_links_every_lesson_exercise_and_exam():
    text = read_prose(NOTEBOOK_NAME)
    for key, lesson in LESSONS.items():
        assert f"[{int(key)}. {lesson.title}]({lesson.file_name})" in text
    for entry in LESSONS_AND_EXAMS.values():
        assert f"(../exercises/{entry.file_name})" in text


def test_stored_outputs_contain_diagnosis_hint_and_empty_progress():
    output_text = read_output_text(NOTEBOOK_NAME)
    for phrase in ("miss is 1.75", "which is the MSE", "Hint 1 of", "page doesn't count"):
        assert phrase in output_text


def test_example_exercise_accepts_described_answer():
    assert h.exercise("rmse-two-claims", "tour").check(round(2.5**0.5, 4)).correct


def test_rmse_explorer_reaches_equal_residuals():
    explorer = h.explorers.rmse([20, 16], [18, 15]).set(p2=14)
    assert explorer.state == pytest.approx({"p1": 18, "p2": 14})
    assert "RMSE is 2 " in explorer.sentence and "MAE is 2." in explorer.sentence


def test_prose_introduces_answer_syntax():
    text = read_prose(NOTEBOOK_NAME)
    for phrase in ("`def`", "`return`", "`answer = (0.5, 120)`", '`answer = "b"`', "add an empty"):
        assert phrase in text
