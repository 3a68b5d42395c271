"""Lesson 14: its worked figures, its R output, and its conclusions on other seeds."""

import numpy as np
import pytest

import helpers as h
from tests.lessons.r_session import run_r_scripts
from tests.lessons.stored_notebooks import read_output_text
from tests.views.artists import get_line_data

NOTEBOOK_NAME = "14_reading_a_glm_summary"
FORMULA = "claims ~ region + fuel + vehicle_age + offset(log(exposure))"


@pytest.mark.parametrize(
    "expected_text", ["areaB 0.2231 0.1342 1.6632 0.0963", "areaB 1.25 0.96 1.63", "raised 4.00"]
)
def test_stored_outputs_contain_expected_values(expected_text):
    assert expected_text in read_output_text(NOTEBOOK_NAME)


def test_stored_summaries_match_r(tmp_path):
    h.data.motor(4000).frame.to_csv(tmp_path / "motor.csv")
    scripts = [
        'options(width = 80); data <- transform(read.csv("motor.csv"), months = 12 * vehicle_age)\n'
        f"fit <- glm({FORMULA}, family = poisson, data = data); summary(fit)",
        'drop1(fit, test = "Chisq")',
        "summary(glm(claims ~ vehicle_age + months + offset(log(exposure)), poisson, data))",
    ]
    for expected in run_r_scripts(scripts, tmp_path):
        assert " ".join(expected.split()) in read_output_text(NOTEBOOK_NAME)


def test_motor_sample_matches_prose():
    motor = h.data.motor(4000)
    fit = h.fit_glm(motor.frame, FORMULA, "poisson")
    town_reference_fit = h.fit_glm(motor.frame, FORMULA, "poisson", reference={"region": "town"})
    levels = ["regionrural", "regionsuburb"]
    assert (fit.coefficients["p_value"].filter(like="region") < 0.05).sum() == 3
    assert fit.coefficients["p_value"][levels].max() < 0.05
    assert town_reference_fit.coefficients["p_value"][levels].min() > 0.05
    table = fit.compute_drop1("Chisq").table
    assert table["aic"]["fuel"] < fit.aic < table["aic"]["region"]
    assert table["p_value"]["region"] < 0.01 < 0.1 < table["p_value"]["vehicle_age"]
    assert np.exp(motor.truth["vehicle_age"]) == pytest.approx(0.97)


def test_cholesterol_doubles_error_and_reverses_sign_of_ldl():
    marginal_ldl, adjusted_ldl = (
        h.fit_glm(h.data.diabetes().frame, f"progression ~ {terms}").coefficients.loc["ldl"]
        for terms in ("ldl", "ldl + cholesterol")
    )
    assert adjusted_ldl["std_error"] > 2 * marginal_ldl["std_error"]
    assert adjusted_ldl["estimate"] < 0 < marginal_ldl["estimate"]


@pytest.mark.parametrize("seed", [2, 3])
def test_ridge_trades_variance_for_bias(seed):
    explorer = h.explorers.collinearity(seed).set(correlation=0.99)
    first_coefs, second_coefs = get_line_data(explorer.figure, "GLM")
    ridge_coefs, _ = get_line_data(explorer.figure, "Ridge")
    assert max((first_coefs + second_coefs).std(), ridge_coefs.std()) < first_coefs.std() / 4
    high_penalty_coefs, _ = get_line_data(explorer.set(lam=1).figure, "Ridge")
    assert high_penalty_coefs.mean() < ridge_coefs.mean() < 0.5
    assert np.mean(np.abs(high_penalty_coefs - 0.5) < 2 * high_penalty_coefs.std()) < 0.5


def test_selection_invalidates_p_values_only_on_same_rows():
    in_sample_p_values, held_out_p_values = [], []
    for seed in range(100, 160):
        noise = h.data.simulate(200, 50, correlation=0, signal=0, seed=seed)
        slopes = h.fit_path(noise.X[:100], noise.y[:100], lambdas=[0.15]).coef(0.15)[1:]
        formula = "y ~ " + " + ".join(["1", *slopes.index[slopes != 0]])
        in_sample_p_values.extend(h.fit_glm(noise.frame[:100], formula).coefficients["p_value"][1:])
        held_out_p_values.extend(h.fit_glm(noise.frame[100:], formula).coefficients["p_value"][1:])
    assert np.mean(np.array(in_sample_p_values) < 0.05) > 0.25
    assert np.mean(np.array(held_out_p_values) < 0.05) == pytest.approx(0.05, abs=0.03)
