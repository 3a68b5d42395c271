"""The diagnostics explorer's figures, recomputed with statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm

import helpers as h
from tests.lessons.test_15 import simulate_claims


@pytest.fixture(scope="module")
def explorer():
    return h.explorers.diagnostics()


@pytest.mark.parametrize(
    ("family", "reference_family"),
    [
        ("gaussian", sm.families.Gaussian),
        ("gamma", sm.families.Gamma),
        ("inverse_gaussian", sm.families.InverseGaussian),
    ],
)
def test_diagnostics_spread_ratio_matches_statsmodels(explorer, family, reference_family):
    claims = simulate_claims(1)
    X, log_family = sm.add_constant(claims["value"]), reference_family(sm.families.links.Log())
    fit = sm.GLM(claims["severity"], X, log_family).fit()
    low, high = np.quantile(fit.mu, [1 / 3, 2 / 3])
    ratio = fit.resid_pearson[fit.mu > high].std() / fit.resid_pearson[fit.mu <= low].std()
    assert f" {ratio:.2f} " in explorer.set(family=family, link="log").sentence


def test_diagnostics_draws_distinct_image_for_each_model(explorer):
    images = {explorer.render_frame(state).image.tobytes() for state in explorer.iterate_states()}
    assert len(images) == 9
