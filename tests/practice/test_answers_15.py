"""The answers of lesson 15, recomputed with SciPy and statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import helpers as h
from helpers.practice.answers import Number
from tests.practice.learners import LEARNERS


def compute_standard_deviations(data):
    families = sm.families.Gamma(), sm.families.InverseGaussian()
    variances = [family.variance(np.array([data.mean_a, data.mean_b])) for family in families]
    return [data.sd_a * np.sqrt(variance_b / variance_a) for variance_a, variance_b in variances]


def compute_poisson_residuals(data):
    family = sm.families.Poisson()
    deviance_residual = family.resid_dev(np.array([data.count]), np.array([data.mean]))[0]
    return (data.count - data.mean) / stats.poisson(data.mean).std(), deviance_residual


def find_most_influential_row(data):
    distances = [
        residual**2 * leverage / (data.p - data.p * leverage)
        for residual, leverage in zip(data.residuals, data.leverages, strict=True)
    ]
    return np.argmax(distances) + 1, max(distances)


def compute_quasi_poisson_test(data):
    dispersion = data.pearson_sum / (data.rows - data.p)
    return dispersion, data.estimate / np.sqrt(dispersion * data.se**2)


REFERENCE_ANSWERS = {
    "dist-variance-function": compute_standard_deviations,
    "dist-cloglog": lambda data: (stats.logistic.cdf(data.eta), stats.gumbel_l.cdf(data.eta)),
    "dist-log-link-or-logged": lambda data: (np.mean(data.sizes), stats.gmean(data.sizes)),
    "dist-retransform": lambda data: stats.lognorm(data.sigma, scale=np.exp(data.eta)).mean(),
    "dist-residuals-by-hand": compute_poisson_residuals,
    "dist-cooks-distance": find_most_influential_row,
    "dist-quasi-poisson": compute_quasi_poisson_test,
}


@pytest.mark.parametrize("exercise_id", REFERENCE_ANSWERS)
def test_drawn_answer_matches_reference(exercise_id):
    for learner in LEARNERS:
        question = h.exercise(exercise_id, learner)
        assert question.answer == pytest.approx(REFERENCE_ANSWERS[exercise_id](question.data))


def test_every_numeric_exercise_has_reference():
    assert REFERENCE_ANSWERS.keys() == {
        exercise_id
        for exercise_id in h.exercise_ids(15)
        if isinstance(h.exercise(exercise_id).problem.answer, Number)
    }


def test_residual_plot_has_only_expected_pattern():
    for learner in range(200):
        question = h.exercise("dist-read-the-residual-plot", learner)
        x, y = question.data.x, question.data.y
        residuals = sm.OLS(y, sm.add_constant(x)).fit().resid
        spread_ratio = stats.iqr(residuals[x > 7]) / stats.iqr(residuals[x < 4])
        if abs(stats.pearsonr(residuals, (x - x.mean()) ** 2).statistic) > 0.6:
            expected = "squared term"
        elif abs(residuals).max() > 5 * residuals.std():
            expected = "one record"
        elif residuals[x > 7].std() > 2 * residuals[x < 4].std():
            assert spread_ratio > 1.3
            expected = "variance that grows"
        else:
            expected = "Nothing"
        assert question.answer == question.option(expected), learner
