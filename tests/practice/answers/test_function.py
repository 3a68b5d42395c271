"""Evaluation of function answers."""

import numpy as np
import pytest

import helpers as h
from helpers.practice.variants import grade_record


@pytest.mark.parametrize(
    ("function", "status", "expected_text"),
    [
        (lambda y, p: ..., "blank", "three dots"),
        (lambda y, p: None, "unreadable", "`return`"),
        (lambda y, p: 1 / 0, "unreadable", "ZeroDivisionError"),
        (lambda y: 1, "unreadable", "TypeError"),
        (lambda y, p: np.sqrt(-y.sum()), "unreadable", "not a finite number"),
        (lambda y, p: abs(y - p), "wrong", "Work that case by hand"),
        (lambda y, p: h.rmse(y[:2], p[:2]), "wrong", "Work that case by hand"),
        (1.58, "unreadable", "function itself"),
    ],
)
def test_function_reports_invalid_implementation(function, status, expected_text):
    verdict = h.exercise("rmse-function").check(function)
    assert verdict.status == status and expected_text in verdict.feedback


def test_function_is_isolated_from_mutation():
    def compute_rmse_in_place(actual, predicted):
        actual -= predicted
        return np.sqrt(np.mean(actual**2))

    question = h.exercise("rmse-function")
    question.data.cases[0][0][:] = 0
    assert (
        question.check(compute_rmse_in_place).correct
        and question.check(compute_rmse_in_place).correct
    )
    assert grade_record(question.create_record(compute_rmse_in_place))[1].correct


def create_lambda_selector(get_threshold):
    return lambda lambdas, means, ses: max(lambdas[means <= get_threshold(means, ses)])


@pytest.mark.parametrize(
    ("exercise_id", "function"),
    [
        ("one-se-function", create_lambda_selector(lambda means, ses: min(means) + min(ses))),
        ("one-se-function", create_lambda_selector(lambda means, ses: min(means) + np.median(ses))),
        ("one-se-function", create_lambda_selector(lambda means, ses: min(means + ses))),
        ("one-se-function", create_lambda_selector(lambda means, ses: min(means) + ses[4])),
        ("soft-threshold-function", lambda b, lam: b / abs(b) * max(abs(b) - lam, 0)),
        ("soft-threshold-function", lambda b, lam: 0 if abs(b) < 0.5 else b - np.sign(b) * lam),
        ("stability-group-function", lambda coefs: np.mean(coefs.sum(axis=1) != 0)),
        ("stability-group-function", lambda coefs: np.mean(coefs.round(2).any(axis=1))),
        ("paired-function", lambda old, new: (-abs(np.mean(new - old)), sum(new < old))),
        ("cv-summary-function", lambda losses: (losses.mean(), losses.std(ddof=1) / 5**0.5)),
        ("assess-function", lambda cv, test: test[np.argmin(cv + test)] ** 0.5),
    ],
)
def test_plausible_wrong_function_fails_for_every_learner(exercise_id, function):
    assert not any(
        h.exercise(exercise_id, learner).check(function).correct for learner in range(50)
    )


def test_function_inputs_separate_every_listed_mistake_for_every_learner():
    for exercise in h.practice.list_exercises():
        if exercise.kind == "code":
            for learner in range(10):
                key = exercise.generate_problem(str(learner), 0, None).answer
                assert len(key.wrong_answers) >= 8
                for wrong in key.wrong_answers:
                    assert key.diagnose(key.parse(wrong.value)) is wrong, exercise.id
