"""The calculated answers of lesson 20, recomputed with SciPy, scikit-learn and arithmetic."""

import numpy as np
import pytest
from scipy.optimize import brentq, minimize_scalar
from sklearn.metrics import roc_auc_score

import helpers as h
from helpers.practice.answers import Number
from tests.practice.learners import LEARNERS


def minimize_penalized_likelihoods(data):
    """Return each territory's fitted claims, from its own Poisson lasso objective."""

    def compute_objective(coef, planned_claims, actual):
        return planned_claims * np.exp(coef) - actual * coef + data.allowance * abs(coef)

    return [
        planned_claims * np.exp(minimize_scalar(compute_objective, args=(planned_claims, actual)).x)
        for planned_claims, actual in zip(data.planned, data.actual, strict=True)
    ]


def multiply_step_relativities(data):
    ages = np.array(data.ages)[:, None]
    design = np.hstack([ages < data.young_bounds, ages >= data.old_bounds])
    return (np.exp([*data.young_coefs, *data.old_coefs]) ** design).prod(axis=1)


def compute_outer_lifts(data):
    actual_in_prediction_order = [
        actual for _, actual in sorted(zip(data.predicted, data.actual, strict=True))
    ]
    return 3 * sum(actual_in_prediction_order[:2]) / sum(actual_in_prediction_order), 3 * sum(
        actual_in_prediction_order[4:]
    ) / sum(actual_in_prediction_order)


def compute_gini_from_auc(data):
    """The index is 2 AUC - 1, where claims are the events and years are the non-events."""
    weights = [*data.actual, *data.years]
    return 2 * roc_auc_score([1, 1, 1, 0, 0, 0], np.tile(data.rates, 2), sample_weight=weights) - 1


def compute_price_changes(data):
    plan, model = data.years * data.plan, data.years * data.model
    share_ratios = (model / model.sum()) / (plan / plan.sum())
    return 100 * (model - plan).sum() / plan.sum(), 100 * (share_ratios[data.segment] - 1)


REFERENCE_ANSWERS = {
    "price-from-coefficients": lambda data: np.exp(
        [data.intercept, data.intercept + sum(data.coefs) + np.log(data.months / 12)]
    ),
    "price-change-the-base": lambda data: (
        data.base_rate * data.new_base,
        data.base_rate * data.relativity / (data.base_rate * data.new_base),
    ),
    "price-restore-balance": lambda data: brentq(
        lambda rate: sum(rate * data.relativities * data.years) - data.actual, 1, 10_000
    ),
    "price-credibility-blend": lambda data: (
        1 / (1 + data.k / data.years),
        np.average([data.observed, data.plan], weights=[data.years, data.k]),
    ),
    "price-lasso-allowance": minimize_penalized_likelihoods,
    "price-read-the-adjustments": lambda data: np.exp(np.log(data.plan) + data.coefs),
    "price-read-the-steps": multiply_step_relativities,
    "price-lift": compute_outer_lifts,
    "price-gini": compute_gini_from_auc,
    "price-who-pays-more": compute_price_changes,
}


@pytest.mark.parametrize("exercise_id", REFERENCE_ANSWERS)
def test_answer_matches_reference(exercise_id):
    for learner in LEARNERS:
        question = h.exercise(exercise_id, learner)
        expected = REFERENCE_ANSWERS[exercise_id](question.data)
        assert np.ravel(question.answer) == pytest.approx(np.ravel(expected), rel=1e-6)


def test_every_numeric_exercise_has_reference():
    keys = {name: h.exercise(name).problem.answer for name in h.exercise_ids("20")}
    assert {name for name, key in keys.items() if isinstance(key, Number)} == set(REFERENCE_ANSWERS)


def test_double_lift_answer_matches_slope_of_actual_on_model_changes():
    readings = {0: "like noise", 0.5: "too far", 1: "about right", 2: "stop short"}
    slopes = set()
    for learner in range(24):
        question = h.exercise("price-read-a-double-lift", learner)
        plan, model, actual = question.data.plan, question.data.model, question.data.actual
        # The table is a valid double lift: sorted by the ratio, and at one total.
        assert (np.diff(model / plan) > 0).all() and plan.sum() == model.sum() == actual.sum()
        slope = round(2 * np.polyfit(model - plan, actual - plan, 1)[0]) / 2
        assert question.answer == question.option(readings[slope])
        slopes.add(slope)
    assert slopes == set(readings)
