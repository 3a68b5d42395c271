"""Another attempt brings other numbers, after the worked figures if an exercise has them."""

import pytest

import helpers as h
from helpers.practice.drawn_values import serialize_drawn_values
from helpers.practice.lessons import LESSONS_AND_EXAMS

# No number bears on the answer, so only the order of the options changes.
CONCEPTUAL_IDS = {
    "assess-best-of-eight",
    "exam-1-specification",
    "exam-1-evidence",
    "exam-2-review-the-code",
}
WORKED_FIGURE_IDS = [
    "rmse-two-claims",
    "mse-and-rmse",
    "rmse-baseline-against-ridge",
    "log-loss-two-accounts",
    "log-loss-baseline-against-elastic-net",
    "name-the-penalty",
    "rows-in-each-role",
    "median-before-the-folds",
    "one-se-two-candidates",
    "one-se-three-alphas",
    "paired-three-folds",
    "paired-four-folds",
    "unfair-training-against-cv",
    "stability-ten-resamples",
    "stability-twenty-resamples",
    "assess-four-claims",
    "assess-three-models",
]


def describe_content(question):
    return repr([serialize_drawn_values(question.problem.data), sorted(question.options.values())])


@pytest.mark.parametrize("lesson", LESSONS_AND_EXAMS)
def test_only_conceptual_exercise_repeats_one_problem(lesson):
    for exercise_id in h.exercise_ids(lesson):
        questions = (h.exercise(exercise_id, "a17", attempt) for attempt in range(12))
        first_question = next(questions)
        is_fixed = all(
            (question.problem.prompt, describe_content(question))
            == (first_question.problem.prompt, describe_content(first_question))
            for question in questions
        )
        assert is_fixed == (exercise_id in CONCEPTUAL_IDS), exercise_id


@pytest.mark.parametrize("exercise_id", WORKED_FIGURE_IDS)
def test_worked_figures_come_first_and_fresh_numbers_after(exercise_id):
    released_question, first_question = (
        h.exercise(exercise_id, "a17", 5, version=1),
        h.exercise(exercise_id, "a17"),
    )
    assert first_question.problem.prompt == released_question.problem.prompt
    assert first_question.answer == h.exercise(exercise_id, "a17", version=1).answer
    later_questions = [h.exercise(exercise_id, "a17", attempt) for attempt in range(1, 21)]
    assert len({describe_content(question) for question in later_questions}) >= 12
    for question in later_questions:
        assert question.data.keys() == first_question.data.keys()
        assert question.check(question.answer).correct
        for name, answer in question.mistakes.items():
            assert question.check(answer).mistake == name
