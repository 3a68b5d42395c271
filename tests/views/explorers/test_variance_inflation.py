"""The values that the collinearity explorer draws, against theory and statsmodels."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import nct, t

import helpers as h
from helpers.views.explorers.variance_inflation import CORRELATIONS, _fit_samples
from tests.views.artists import get_line_data


@pytest.fixture(scope="module")
def explorer():
    return h.explorers.collinearity()


def test_standard_error_follows_variance_inflation_factor(explorer):
    figure = explorer.set(correlation=0.99).figure
    correlations, standard_errors = get_line_data(figure, "GLM: mean Std. Error")
    assert list(correlations) == CORRELATIONS
    assert standard_errors == pytest.approx(1 / np.sqrt(100 * (1 - correlations**2)), rel=0.02)


def test_fit_samples_matches_statsmodels():
    X, y = h.data.simulate(100, 2, correlation=0.9, active=2)
    X = ((X - X.mean()) / X.std()).to_numpy()
    expected, actual = sm.OLS(y, sm.add_constant(X)).fit(), _fit_samples(X, y.to_numpy()[None])
    assert actual.glm_coefs[0] == pytest.approx(expected.params.iloc[1:].to_numpy())
    assert actual.standard_errors[0] == pytest.approx(expected.bse.iloc[1])


@pytest.mark.parametrize("correlation", [0, 0.9, 0.99])
def test_sentence_matches_markers_and_theoretical_power(explorer, correlation):
    explorer.set(correlation=correlation, lam=0.3)
    ridge_coefs, _ = get_line_data(explorer.figure, "Ridge")
    assert f"SD of {ridge_coefs.std(ddof=1):.2f}" in explorer.sentence
    assert f"estimates average {ridge_coefs.mean():.2f}" in explorer.sentence
    statistic_distribution, critical_value = (
        nct(97, 5 * np.sqrt(1 - correlation**2)),
        t.ppf(0.975, 97),
    )
    power = statistic_distribution.sf(critical_value) + statistic_distribution.cdf(-critical_value)
    significant_count = int(re.search(r"in (\d+) of", explorer.sentence)[1])
    assert significant_count == pytest.approx(100 * power, abs=10)
