"""In every numeric exercise, tolerance is for rounding only."""

import re
from functools import cache

import pytest

from helpers.practice.answers import Number
from helpers.practice.answers.number_rules import ROUNDING_FEEDBACK
from helpers.practice.catalog import list_exercises
from helpers.practice.lessons import LESSONS_AND_EXAMS, MOCK_KEYS
from tests.practice.learners import LEARNERS

# The tolerances, in units of the last decimal, that allow for a rounded intermediate step.
# test_answers_05_to_09.py works most of these with rounded steps.
WIDER_TOLERANCES = {
    "stepwise-aic-and-bic": 3.5,  # ln n to two decimals, times up to six coefficients
    "cv-mean-and-se": 2.5,
    "cv-weighted-folds": 2.5,
    "paired-standard-error": 1.5,
    "unfair-log-scale": 1.5,
    "log-link-percent-change": 1.5,
    "offset-or-weight-in-the-score": 2,
    "mock-1-6b": 1.5,  # the printed AIC column gives the same result, from two rounded entries
}
COUNT_NAMES = {"wins", "folds", "row", "df", "components", "terms set to zero"}
PERCENTAGE_REQUEST_PATTERN = re.compile(r"(?i)what percentage|as a percentage|in percent\b")

parametrize_lessons = pytest.mark.parametrize("lesson", [*LESSONS_AND_EXAMS, *MOCK_KEYS])


@cache
def generate_numeric_problems(lesson):
    problems = []
    for exercise in list_exercises(lesson):
        if exercise.kind in ("code", "write"):
            continue
        # By default these are the variants whose fits test_grading_script.py also needs.
        for attempt in range(max(2, len(LEARNERS) // 4)):
            problem = exercise.generate_problem("a17", attempt, None)
            if isinstance(problem.answer, Number):
                problems.append((exercise.id, problem))
    return problems


def is_exact(exercise_id, name):
    return name in COUNT_NAMES or (exercise_id in WIDER_TOLERANCES and name in ("AIC", "mean"))


def list_values(key):
    return list(key.expected) if key.names else [key.expected]


def diagnose_with_part(key, index, value):
    values = list_values(key)
    values[index] = value
    return key.diagnose(key.parse(values))


@parametrize_lessons
def test_number_outside_rounding_error_is_wrong(lesson):
    for exercise_id, problem in generate_numeric_problems(lesson):
        key = problem.answer
        for index, value in enumerate(list_values(key)):
            if key.decimals is None or (key.names and is_exact(exercise_id, key.names[index])):
                min_error = 1e-6 * max(abs(value), 1)
            elif (
                exercise_id not in WIDER_TOLERANCES
                and abs(value - round(value, key.decimals)) < 1e-11
            ):
                min_error = 0.51 * 10.0**-key.decimals
            else:
                min_error = 1.01 * WIDER_TOLERANCES.get(exercise_id, 1) * 10.0**-key.decimals
            for wrong_value in (value - min_error, value + min_error):
                assert diagnose_with_part(key, index, wrong_value), (exercise_id, wrong_value)


@parametrize_lessons
def test_rounding_slip_is_claimed_only_for_coarser_rounding(lesson):
    for exercise_id, problem in generate_numeric_problems(lesson):
        key = problem.answer
        displayed_numbers = {
            float(text) for text in re.findall(r"\d+\.\d+", " ".join(problem.prompt))
        }
        for index, value in enumerate(list_values(key)):
            decimals = key.decimals or 0
            near_values = {round(value + step * 10.0**-decimals, decimals) for step in range(-6, 7)}
            for near_value in near_values | displayed_numbers:
                wrong = diagnose_with_part(key, index, near_value)
                if wrong and wrong.feedback.startswith(ROUNDING_FEEDBACK):
                    assert near_value not in displayed_numbers, exercise_id
                    assert any(
                        near_value == round(near_value, coarser_decimals)
                        and abs(near_value - value) < 0.5001 * 10.0**-coarser_decimals
                        for coarser_decimals in range(-6, decimals)
                    ), (exercise_id, near_value)


@parametrize_lessons
def test_percentage_is_declared_where_question_asks_for_one(lesson):
    for exercise_id, problem in generate_numeric_problems(lesson):
        if PERCENTAGE_REQUEST_PATTERN.search(problem.prompt[-1]):
            assert any(problem.answer.is_percentage), exercise_id
