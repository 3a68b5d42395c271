"""Lesson 15: its worked figures, and its conclusions on other seeds."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import helpers as h
from tests.lessons import r_session
from tests.lessons.stored_notebooks import read_output_text

NOTEBOOK_NAME = "15_distributions_and_diagnostics"
SEEDS = range(2, 22)
MOTOR_FORMULA = "claims ~ driver * vehicle + region + vehicle_age + offset(log(exposure))"


def simulate_claims(seed):
    random_state = np.random.RandomState(seed)
    value = random_state.uniform(5, 60, 400).round(1)
    severity = np.ceil(random_state.gamma(4, 500 * np.exp(0.04 * value) / 4))
    return pd.DataFrame({"value": value, "severity": severity})


def fit_claims(claims, family="gamma", link="log"):
    return h.fit_glm(claims, "severity ~ value", family, link=link)


def split_into_thirds(values, claims):
    return values.groupby(pd.qcut(claims["value"], 3, labels=False))


@pytest.mark.parametrize(
    "expected_text",
    [
        "inverse intercept 0.0100, urban -0.0050 log intercept 4.6052, urban +0.6931",
        "Log link: 3,700 Logged response: 1,000",
        "3.0 2.121 1.778",
    ],
)
def test_stored_outputs_contain_expected_values(expected_text):
    assert expected_text in read_output_text(NOTEBOOK_NAME)


def test_r_snippets_print_expected_values(tmp_path):
    r_outputs = r_session.run_r_scripts(r_session.read_lesson_r_blocks(NOTEBOOK_NAME), tmp_path)
    link_coefs, means, residuals = (
        [float(number) for number in re.findall(r"-?\d+\.\d+|\d{4}", text)] for text in r_outputs
    )
    assert link_coefs == pytest.approx([0.01, -0.005, np.log(100), np.log(2)], rel=1e-4)
    assert means == pytest.approx([3700, 1000], rel=1e-4)
    assert residuals[2::3] == pytest.approx([2.121, 1.778], abs=5e-4)


@pytest.mark.parametrize("seed", SEEDS)
def test_logged_response_underpredicts_until_corrected(seed):
    claims = simulate_claims(seed)
    logged_response_fit = h.fit_glm(claims, "log(severity) ~ value", "gaussian")
    ratio = np.exp(logged_response_fit.predict()).sum() / claims["severity"].sum()
    assert ratio < 0.94
    assert ratio * np.exp(logged_response_fit.compute_residuals()).mean() == pytest.approx(
        1, abs=0.05
    )
    assert fit_claims(claims).predict().sum() == pytest.approx(claims["severity"].sum(), rel=0.05)


@pytest.mark.parametrize("seed", SEEDS)
def test_family_sets_spread_and_link_sets_curve(seed):
    claims = simulate_claims(seed)
    fits = [fit_claims(claims, family) for family in ("gaussian", "gamma", "inverse_gaussian")]
    spreads = [split_into_thirds(fit.compute_residuals("pearson"), claims).std() for fit in fits]
    gaussian_sd_ratio, gamma_sd_ratio, inverse_gaussian_sd_ratio = (
        spread[2] / spread[0] for spread in spreads
    )
    assert (
        gaussian_sd_ratio > 2.5 and 0.7 < gamma_sd_ratio < 1.4 and inverse_gaussian_sd_ratio < 0.7
    )
    identity_link_fit = fit_claims(claims, link="identity")
    low, middle, high = split_into_thirds(
        identity_link_fit.compute_residuals("pearson"), claims
    ).mean()
    assert middle < (low + high) / 2
    assert fits[1].aic < min(fits[0].aic, fits[2].aic, identity_link_fit.aic)


def test_mistyped_value_is_usually_influential():
    influential_count = 0
    for seed in SEEDS:
        claims = simulate_claims(seed)
        claims.loc[(claims["value"] - 28).abs().idxmin(), "value"] *= 10
        influential_count += fit_claims(claims).cooks_distance.max() > 0.5
    assert influential_count >= 18


def test_true_poisson_model_has_skewed_residuals_and_low_deviance():
    for seed in range(2, 8):
        fit = h.fit_glm(h.data.motor(3000, seed).frame, MOTOR_FORMULA, "poisson")
        pearson_ratio = (fit.compute_residuals("pearson") ** 2).sum() / fit.df_residual
        assert fit.deviance / fit.df_residual < 0.6 < 0.8 < pearson_ratio < 1.3
        assert stats.skew(fit.compute_residuals("deviance")) > 1


def test_grouped_residuals_reveal_omitted_factor():
    scaled_gaps = []
    for seed in SEEDS:
        frame = h.data.motor(3000, seed).frame
        fit = h.fit_glm(frame, "claims ~ vehicle + region + offset(log(exposure))", "poisson")
        is_young = frame["driver"] == "young"
        expected = fit.predict()[is_young].sum()
        scaled_gaps.append((frame["claims"][is_young].sum() - expected) / np.sqrt(expected))
    assert np.mean(np.array(scaled_gaps) > 2) >= 0.9


def test_penalty_tilts_training_residuals():
    for seed in SEEDS:
        claims = simulate_claims(seed)
        X, y = claims[["value"]], claims["severity"]
        predicted = pd.Series(h.fit_path(X, y, "gamma").predict(X, lam=0.3))
        ratios = split_into_thirds(y, claims).sum() / split_into_thirds(predicted, claims).sum()
        assert ratios[0] < 1 < ratios[2]
