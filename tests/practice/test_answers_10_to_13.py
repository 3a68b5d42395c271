"""The calculated answers of lessons 10 to 13, recomputed without `helpers`.

Each reference passes its intermediate values through `round_step`, as a learner might round them.
"""

from itertools import product
from math import exp, sqrt
from statistics import fmean, stdev

import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score

import helpers as h
from helpers.practice.answers import Function, Number
from tests.practice.learners import LEARNERS
from tests.practice.test_fitted_answers_10_to_13 import REFERENCE_FITS

FIXED_ANSWERS = {
    "stability-ten-resamples": (0.8, 0.3),
    "assess-four-claims": 1802.78,
    "assess-three-models": (1.5811, 4.0927, 1.8028),
}


def zip_rows(*columns):
    return list(zip(*columns, strict=True))


def compute_rmse(actual, predicted, round_step):
    return round_step(sqrt(round_step(fmean((a - p) ** 2 for a, p in zip_rows(actual, predicted)))))


def compute_mean_and_sd(data, round_step):
    mean = round_step(fmean(data.coefs))
    return mean, sqrt(round_step(sum(round_step((coef - mean) ** 2) for coef in data.coefs) / 4))


def compute_expected_minimum(data, round_step):
    outcomes = [min(scores) for scores in product([data.low, data.high], repeat=data.candidates)]
    all_high_probability = round_step(outcomes.count(data.high) / len(outcomes))
    return all_high_probability * data.high + (1 - all_high_probability) * data.low, fmean(
        [data.low, data.high]
    )


def find_best_row(data, round_step):
    rows = enumerate(zip_rows(data.df, data.percent_dev), 1)
    percent_explained, row = max((percent, row) for row, (df, percent) in rows if df <= data.limit)
    return row, data.null_mse * round_step(1 - percent_explained / 100)


def compute_predictions(data, round_step):
    log_odds = sum(round_step(b * x) for b, x in zip_rows(data.lambda_1se, data.row))
    odds = round_step(exp(log_odds))
    return log_odds, odds / (1 + odds)


def refit_with_south_reference(data, round_step):
    means = [data.intercept, data.intercept + data.north, data.intercept + data.south]
    fit = LinearRegression().fit([[1, 0], [0, 1], [0, 0]], means)
    return fit.intercept_, *fit.coef_


def compute_overlap_probability(data, round_step):
    probabilities = {"test": data.test_share, "train": 1 - data.test_share}
    expected_overlap = 0
    for sides in product(probabilities, repeat=data.years):
        if "train" in sides:
            likelihood = probabilities["test"] ** sides.count("test") * probabilities[
                "train"
            ] ** sides.count("train")
            expected_overlap += data.repeat * sides.count("test") * likelihood
    return round_step(expected_overlap / (data.test_share * (data.once + data.repeat * data.years)))


REFERENCE_ANSWERS = {
    "stability-ten-resamples": lambda data, round_step: (
        1
        - (data.resamples - data.both - (data.a - data.both) - (data.b - data.both))
        / data.resamples,
        data.a * data.b / data.resamples**2,
    ),
    "stability-tally": lambda data, round_step: (
        fmean(map(bool, data.first)),
        fmean(map(all, zip_rows(data.first, data.second))),
    ),
    "stability-spread": compute_mean_and_sd,
    "stability-two-lists": lambda data, round_step: tuple(
        round_step(data.slopes[0] * x[0]) - round_step(data.slopes[1] * x[1])
        for x in (data.p, data.q)
    ),
    "assess-four-claims": lambda data, round_step: (
        1000 * compute_rmse(data.actual, data.predicted, round_step)
    ),
    "assess-three-models": lambda data, round_step: tuple(
        compute_rmse(data.actual, data.predicted[name], round_step)
        for name in ("Elastic net", "Lasso", "Ridge")
    ),
    "assess-optimism-by-hand": compute_expected_minimum,
    "assess-how-many-rows": lambda data, round_step: (
        round_step(data.sd / sqrt(data.rows)),
        next(n for n in range(1, 9999) if data.sd / sqrt(n) <= data.target),
    ),
    "r-read-the-path": find_best_row,
    "r-count-the-dots": lambda data, round_step: (
        1 + data.nonzero["1se"],
        data.columns - data.nonzero["1se"],
    ),
    "r-what-predict-returns": compute_predictions,
    "r-change-the-reference": refit_with_south_reference,
    "own-check-a-total": lambda data, round_step: (
        sum(data.costs) / sum(round_step(month_count / 12) for month_count in data.months)
    ),
    "own-count-the-slopes": lambda data, round_step: (
        sum(levels - 1 for levels in (data.territories, data.uses)) + 2
    ),
    "own-people-on-both-sides": compute_overlap_probability,
    "own-size-up-the-gain": lambda data, round_step: (
        100 * round_step((data.baseline - data.penalized) / (data.null - data.baseline))
    ),
    "own-score-a-new-row": lambda data, round_step: (
        data.years
        * round_step(
            exp(data.intercept + round_step(data.age * data.median) + data.missing + data.average)
        )
    ),
}
REFERENCE_FUNCTIONS = {
    "stability-group-function": lambda coefs: fmean(any(row) for row in coefs),
    "assess-function": lambda cv, test: sqrt(min(zip_rows(cv, test))[1]),
    "r-percent-dev-function": lambda y, fitted: 100 * r2_score(y, fitted),
}


@pytest.mark.parametrize("exercise_id", REFERENCE_ANSWERS)
def test_drawn_answer_matches_reference_with_and_without_rounding(exercise_id):
    for learner in LEARNERS:
        question = h.exercise(exercise_id, learner)
        assert question.answer == pytest.approx(
            REFERENCE_ANSWERS[exercise_id](question.data, float)
        )
        assert question.check(
            REFERENCE_ANSWERS[exercise_id](question.data, lambda step: round(step, 4))
        ).correct


@pytest.mark.parametrize("exercise_id", REFERENCE_FUNCTIONS)
def test_reference_function_passes(exercise_id):
    assert all(
        h.exercise(exercise_id, learner).check(REFERENCE_FUNCTIONS[exercise_id]).correct
        for learner in LEARNERS
    )


@pytest.mark.parametrize("exercise_id", FIXED_ANSWERS)
def test_fixed_answer_matches_lesson(exercise_id):
    for learner in LEARNERS[:3]:
        assert h.exercise(exercise_id, learner).answer == pytest.approx(
            FIXED_ANSWERS[exercise_id], rel=5e-5
        )


def test_every_numeric_exercise_has_reference():
    ids = [exercise_id for lesson in (10, 11, 12, 13) for exercise_id in h.exercise_ids(lesson)]
    numeric_ids = {
        exercise_id
        for exercise_id in ids
        if isinstance(h.exercise(exercise_id).problem.answer, Number | Function)
    }
    assert numeric_ids == {*REFERENCE_ANSWERS, *REFERENCE_FUNCTIONS, *REFERENCE_FITS}


def test_ridge_memo_lasso_sd_is_attainable():
    for learner in range(100):
        data = h.exercise("stability-ridge-memo", learner).data
        # For a given mean, the SD is smallest when all nonzero coefficients are equal.
        minimum_variance_coefs = [100 * data.mean / data.kept] * data.kept + [0] * (100 - data.kept)
        assert data.sds[0] > stdev(minimum_variance_coefs)


def test_new_row_version_1_keeps_its_answer():
    for learner in LEARNERS:
        question = h.exercise("own-score-a-new-row", learner, version=1)
        data = question.data
        expected = data.years * exp(data.intercept + data.age * data.median + data.other)
        assert question.answer == pytest.approx(expected)
