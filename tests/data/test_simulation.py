"""The simulated portfolios."""

import numpy as np
import pytest
import statsmodels.api as sm

import helpers as h

FAMILIES = {
    "gaussian": sm.families.Gaussian(),
    "binomial": sm.families.Binomial(),
    "poisson": sm.families.Poisson(),
    "gamma": sm.families.Gamma(sm.families.links.Log()),
    "tweedie": sm.families.Tweedie(var_power=1.5),
}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("policies", {}),
        *[("motor", {"response": response}) for response in ("claims", "cost", "severity")],
        *[("simulate", {"family": family, "predictors": 7}) for family in FAMILIES],
    ],
)
def test_portfolio_truth_is_recovered_by_statsmodels(name, options):
    portfolio = getattr(h.data, name)(20_000, **options)
    X, family = sm.add_constant(portfolio.X), FAMILIES[portfolio.family]
    fit = sm.GLM(
        portfolio.y, X, family, offset=portfolio.offset, var_weights=portfolio.weights
    ).fit()
    assert (np.abs(fit.params.to_numpy() - portfolio.truth) < 3.5 * fit.bse.to_numpy()).all()
    eta = X.to_numpy() @ portfolio.truth + (0 if portfolio.offset is None else portfolio.offset)
    np.testing.assert_allclose(portfolio.mean, family.link.inverse(eta), atol=1e-12)
    assert repr(portfolio).startswith("Simulated")


def test_simulate_has_requested_signal_and_correlation():
    portfolio = h.data.simulate(20_000, 6, correlation=0.8, signal=2)
    assert portfolio.mean.std() == pytest.approx(2, rel=0.03)
    assert portfolio.X.corr().loc["x2", "x4"] == pytest.approx(0.64, abs=0.02)
    assert not h.data.simulate(signal=0).truth.any()


def test_draws_match_first_release():
    """Stored lessons and learners' recorded answers depend on these."""
    totals = [
        h.data.policies().frame.sum().sum(),
        h.data.motor().frame["cost"].sum(),
        h.data.rand_sample().y.sum(),
        *(h.data.simulate(family=family).y.sum() for family in FAMILIES),
    ]
    expected = [195475.47, 2728163.0, 1028.8958, 32.6927, 100.0, 384.0, 369.1138, 431.1008]
    assert totals == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    "options",
    [{"rows": 0}, {"seed": -1}, {"correlation": 2}, {"signal": 50, "family": "poisson"}],
)
def test_simulate_rejects_invalid_options(options):
    with pytest.raises(h.InputError) as raised:
        h.data.simulate(**options)
    assert raised.value.parameter == next(iter(options))
