"""The numeric answers of lessons 01 to 04, recomputed without `helpers`."""

from math import dist, exp, log, sqrt
from statistics import fmean, median, pstdev

import numpy as np
import pytest
from scipy.optimize import brentq, minimize_scalar
from sklearn import metrics
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Lasso
from sklearn.preprocessing import scale

import helpers as h
from helpers.practice.answers import Function, Number
from tests.practice.learners import LEARNERS

FIXED_ANSWERS = {
    "rmse-two-claims": 1.5811,
    "mse-and-rmse": (5.6667, 2.3805),
    "rmse-baseline-against-ridge": (1.5811, 0.8660),
    "log-loss-two-accounts": 0.1965,
    "log-loss-baseline-against-elastic-net": (0.4004, 0.2888),
    "rows-in-each-role": (800, 160, 640),
}


def compute_glm_prediction(data):
    odds_or_rate = exp(data.coefs[0]) * exp(data.coefs[1]) * exp(data.coefs[2]) ** data.age
    return odds_or_rate if data.link == "log" else odds_or_rate / (1 + odds_or_rate)


def find_minimum_error(data):
    errors = [b * b + v + data.noise for b, v in zip(data.bias, data.variance, strict=True)]
    return min(zip(errors, data.lambdas, strict=True))[::-1]


def count_lasso_slopes(data):
    X, y = load_diabetes(return_X_y=True)
    return np.count_nonzero(Lasso(alpha=data.lam, tol=1e-10).fit(scale(X), y).coef_)


def find_best_cutoff(data):
    best_index = min(
        range(4), key=lambda i: data.missed[i] * data.miss_cost + data.alarms[i] * data.alarm_cost
    )
    return data.cutoffs[best_index], data.test_costs[best_index]


REFERENCE_ANSWERS = {
    "rmse-by-hand": lambda data: metrics.root_mean_squared_error(data.actual, data.predicted),
    "rmse-in-dollars": lambda data: sqrt(data.mse * 1e6),
    "rmse-after-a-large-miss": lambda data: sqrt(
        fmean([data.rmse**2] * data.claims + [data.miss**2])
    ),
    "log-loss-one-account": lambda data: (log(1 / data.p), log(1 / (1 - data.p))),
    "log-loss-by-hand": lambda data: metrics.log_loss(data.outcomes, data.p),
    "log-loss-of-the-base-rate": lambda data: metrics.log_loss(
        [1, 0], [data.p, data.p], sample_weight=[data.defaults, data.accounts - data.defaults]
    ),
    "log-loss-from-deviance": lambda data: data.residual_deviance / 2 / data.accounts,
    "auc-by-hand": lambda data: metrics.roc_auc_score(data.outcomes, data.p),
    "glm-prediction": compute_glm_prediction,
    "penalty-by-hand": lambda data: sum(
        data.lam * data.alpha * abs(b) + data.lam * (1 - data.alpha) * b * b / 2
        for b in data.slopes
    ),
    "standardized-coefficients": lambda data: (
        data.coefs[0] * data.sds[0],
        data.coefs[1] * data.sds[1],
    ),
    "bias-against-variance": find_minimum_error,
    "lambda-between-libraries": lambda data: data.lam / (1 / (2 * data.rows)),
    "stepwise-aic-and-bic": lambda data: [
        k * (data.levels - 1) - data.fall for k in (2, log(data.rows))
    ],
    "count-what-the-lasso-keeps": count_lasso_slopes,
    "median-inside-the-fold": lambda data: median(
        data.income[data.folds != data.held_out].tolist()
    ),
    "pool-levels-inside-the-fold": lambda data: sum(
        held_out
        for total, held_out in zip(data.totals, data.in_fold, strict=True)
        if total - held_out < data.least
    ),
    "choose-a-cutoff": find_best_cutoff,
    "cutoff-for-two-contracts": lambda data: (
        brentq(lambda p: p * (data.saving - data.fee) - (1 - p) * data.fee, 0, 1),
        brentq(lambda p: p * data.saving - (1 - p) * data.fee, 0, 1),
    ),
}
REFERENCE_FUNCTIONS = {
    "rmse-function": lambda y, pred: dist(y, pred) / sqrt(len(y)),
    "log-loss-function": metrics.log_loss,
    "soft-threshold-function": lambda b, lam: (
        minimize_scalar(lambda c: (c - b) ** 2 / 2 + lam * abs(c)).x
    ),
    "scale-held-out-function": lambda a, b: [(x - fmean(a)) / pstdev(a.tolist()) for x in b],
}


@pytest.mark.parametrize("exercise_id", FIXED_ANSWERS)
def test_fixed_answer_matches_lesson(exercise_id):
    assert h.exercise(exercise_id).answer == pytest.approx(FIXED_ANSWERS[exercise_id], abs=5e-5)


@pytest.mark.parametrize("exercise_id", REFERENCE_ANSWERS)
def test_drawn_answer_matches_reference(exercise_id):
    for learner in LEARNERS:
        question = h.exercise(exercise_id, learner)
        assert question.answer == pytest.approx(
            REFERENCE_ANSWERS[exercise_id](question.data), rel=1e-9
        )


@pytest.mark.parametrize("exercise_id", REFERENCE_FUNCTIONS)
def test_reference_function_passes(exercise_id):
    assert all(
        h.exercise(exercise_id, learner).check(REFERENCE_FUNCTIONS[exercise_id]).correct
        for learner in LEARNERS
    )


def test_every_numeric_exercise_has_reference():
    ids = [exercise_id for lesson in (1, 2, 3, 4) for exercise_id in h.exercise_ids(lesson)]
    numeric_ids = {
        exercise_id
        for exercise_id in ids
        if isinstance(h.exercise(exercise_id).problem.answer, Number | Function)
    }
    assert numeric_ids == {*FIXED_ANSWERS, *REFERENCE_ANSWERS, *REFERENCE_FUNCTIONS}
