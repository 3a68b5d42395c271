"""The result of a practice exam."""

import pytest

import helpers as h


@pytest.mark.parametrize("name", ["exam_1", "exam_2"])
def test_score_exam_counts_first_checks_and_self_marks(course_directory, name):
    questions = [h.exercise(exercise_id, "a17") for exercise_id in h.exercise_ids(name)]
    correct_question, corrected_question, copied_question, *_ = (
        question for question in questions if not question.rubric
    )
    marked_question, unmarked_question, *_ = (question for question in questions if question.rubric)
    assert h.score_exam(name, "a17").points == 0
    mistake, wrong_answer = next(iter(corrected_question.mistakes.items()))
    corrected_question.check(wrong_answer)
    copied_question.solution()
    for question in (correct_question, corrected_question, copied_question):
        assert question.check(question.answer).correct
    marked_question.check("One."), unmarked_question.check("Two."), marked_question.mark(1)

    result = h.score_exam(name, "a17")
    assert result.points == correct_question.exercise.points + marked_question.rubric[0].points
    assert result.total_points == 40 and len(result.unmarked_parts) == 1
    assert [key.name for key in result.mistakes] == [mistake]
    assert f"{result.points:g} of 40 points" in result._repr_html_()
    assert h.score_exam(name, "b22").points == 0
