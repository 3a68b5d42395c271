import numpy as np
import pytest
import statsmodels.api as sm

from helpers.stats import fit_intercept, get_family
from tests.solvers.problems import draw_problem

STATSMODELS_FAMILIES = {
    "gaussian": sm.families.Gaussian(),
    "binomial": sm.families.Binomial(),
    "poisson": sm.families.Poisson(),
    "gamma": sm.families.Gamma(sm.families.links.Log()),
    "tweedie": sm.families.Tweedie(var_power=1.5),
}


@pytest.mark.parametrize("offset_sd", [0, 1.5])
@pytest.mark.parametrize("family", STATSMODELS_FAMILIES)
def test_fit_intercept_matches_statsmodels(family, offset_sd):
    rng, y = np.random.default_rng(0), draw_problem(0, family)[1]
    weights, offset = rng.uniform(0.2, 3, len(y)), rng.normal(0, offset_sd, len(y))
    model = sm.GLM(y, np.ones(len(y)), STATSMODELS_FAMILIES[family], offset, var_weights=weights)
    expected = model.fit(tol=1e-12, tol_criterion="params").params[0]
    assert fit_intercept(get_family(family), y, weights, offset) == pytest.approx(expected)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("family", "outcome", "expected"),
    [
        ("binomial", 0, -np.inf),
        ("binomial", 1, np.inf),
        ("poisson", 0, -np.inf),
        ("tweedie", 0, -np.inf),
    ],
)
def test_fit_intercept_is_infinite_at_the_boundary(family, outcome, expected):
    for n in range(1, 30):
        y, offset = np.full(n, float(outcome)), np.linspace(0, 1, n)
        assert fit_intercept(get_family(family), y, np.ones(n), offset) == expected
