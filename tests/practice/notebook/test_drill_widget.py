"""The drill."""

import pytest

import helpers as h
from helpers.practice.lessons import LESSONS


def submit_answer(drill, answer):
    has_several_parts = isinstance(answer, tuple)
    drill.answer_box.value = ", ".join(map(str, answer)) if has_several_parts else str(answer)
    drill.buttons["Check"].click()


@pytest.mark.parametrize("lesson", LESSONS)
def test_drill_accepts_typed_answers(course_directory, lesson):
    drill = h.practice.drill(lesson)
    for _ in range(4):
        assert drill.question.exercise.lesson == lesson
        submit_answer(drill, drill.question.answer)
        assert "Correct" in drill.feedback_panel.value
        drill.buttons["Next"].click()
    assert h.progress().table["mastered"].sum() >= 3


def test_drill_shows_help_and_never_repeats_variant(course_directory):
    drill = h.practice.drill()
    for name, expected_text in [("Hint", "Hint 1"), ("Solution", "Solution")]:
        drill.buttons[name].click()
        assert expected_text in drill.help_panel.value
    for _ in range(30):
        drill.buttons["Next"].click()
    assert len({question.problem_digest for question in drill.served_questions}) == 31
    assert not drill.help_panel.value


def test_drill_targets_recent_mistakes(course_directory):
    def measure_targeted_share():
        drill = h.practice.drill(2, "a17")
        for _ in range(100):
            drill.buttons["Next"].click()
        return (
            sum(
                "ranking-or-calibration" in question.mistakes for question in drill.served_questions
            )
            / 101
        )

    initial_share = measure_targeted_share()
    question = h.exercise("metric-for-the-job", "a17")
    question.check(question.mistakes["ranking-or-calibration"])
    assert measure_targeted_share() > initial_share + 0.2
