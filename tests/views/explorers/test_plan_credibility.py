"""The credibility explorer's drawn values, recomputed from the lasso's optimality conditions."""

import numpy as np
import pytest
from scipy.optimize import brentq

import helpers as h
from helpers.views.explorers.plan_credibility import BASE_RATE, TERRITORIES, CredibilityView
from tests.views.artists import get_line_data

EXPOSURE, PLAN, TRUTH = np.array(list(TERRITORIES.values())).T


def solve_lasso_rates(claims, lam):
    """Return the rates at which each level is within its allowance and the total balances."""
    shares = EXPOSURE / EXPOSURE.sum()
    allowances = lam * EXPOSURE.sum() * np.sqrt(shares * (1 - shares))
    allowances[0] = np.inf  # the base level has no dummy

    def compute_fitted_claims(base_rate):
        return np.clip(base_rate * PLAN * EXPOSURE, claims - allowances, claims + allowances)

    base_rate = brentq(lambda rate: compute_fitted_claims(rate).sum() - claims.sum(), 0.01, 1)
    return compute_fitted_claims(base_rate) / EXPOSURE


def test_credibility_matches_allowance_rule_in_every_state():
    explorer = h.explorers.credibility()
    claims = np.random.RandomState(1).poisson(BASE_RATE * TRUTH * EXPOSURE)
    for state in list(explorer.iterate_states()):
        rates = solve_lasso_rates(claims, state["lam"])
        relativities = rates / rates[0]
        explorer.set(**state)
        assert get_line_data(explorer.figure, "Lasso")[0] == pytest.approx(relativities, rel=1e-4)
        error = 1000 * np.sqrt(np.average((rates - BASE_RATE * TRUTH) ** 2, weights=EXPOSURE))
        assert explorer.figure.axes[1].lines[-1].get_ydata() == pytest.approx([error], rel=1e-3)
        assert f"moves {(~np.isclose(relativities, PLAN)).sum()} of" in explorer.sentence


@pytest.mark.parametrize(("button", "label"), [("The data", "Data"), ("The plan", "Plan")])
def test_credibility_button_moves_relativities_to_its_markers(button, label):
    figure = h.explorers.credibility().press(button).figure
    expected = get_line_data(figure, label)[0]
    assert get_line_data(figure, "Lasso")[0] == pytest.approx(expected, abs=0.02)


def test_credibility_conclusions_hold_for_most_seeds():
    conclusions = []
    for seed in range(1, 11):
        view = CredibilityView(seed)
        adjusted_counts = view.is_adjusted.sum(axis=0)  # for B to L
        absolute_errors = np.abs(get_line_data(view.figure, "Data")[0] - TRUTH)
        conclusions.append(
            [
                view.rmses.min() < 0.9 * min(view.rmses[0], view.rmses[-1]),
                adjusted_counts[[0, 2]].min() > np.delete(adjusted_counts, [0, 2]).max(),
                EXPOSURE[absolute_errors.argmax()] <= 500,
            ]
        )
    assert np.mean(conclusions, axis=0).min() >= 0.8
