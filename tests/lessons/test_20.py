"""Lesson 20: its worked figures, and its conclusions on other seeds."""

import re

import numpy as np
import pytest

import helpers as h
from tests.lessons.r_session import read_lesson_r_blocks, run_r_scripts
from tests.lessons.stored_notebooks import read_cells, read_output_text, read_prose

NOTEBOOK_NAME = "20_pricing_with_a_penalty"


def run_lesson(seed):
    """Return the lesson's variables for another simulated book, without drawing its figures."""
    source = "\n".join(cell.source for cell in read_cells(NOTEBOOK_NAME, "code"))
    source, replacement_count = re.subn(r"RandomState\(1\)", f"RandomState({seed})", source)
    assert replacement_count == 1
    variables = {}
    exec(re.sub(r"(?m)^h\.(plot|views|explorers)\b.*", "", source), variables)
    return variables


def evaluate_conclusions(seed):
    """Return whether each of the lesson's statements about its book holds for `seed`."""
    variables = run_lesson(seed)
    unadjusted_levels, adjusted_levels = (
        variables[name].get_levels("region") for name in ("table", "adjustments")
    )
    shrinkage = unadjusted_levels["fitted_rate"] - unadjusted_levels["observed_rate"]
    rates_by_age, evaluation = variables["by_age"], variables["evaluation"]
    step_rates, errors = (
        rates_by_age["Ordered steps"],
        rates_by_age.sub(rates_by_age["Truth"], axis=0).abs().mean(),
    )
    double_lift = evaluation.double_lift
    last_band = double_lift.table.iloc[-1]
    changes = variables["study"].compare_with_plan(by="age", bins=[24, 29, 69]).table["change"]
    return {
        "levels are shrunk": shrinkage["city"] < 0 < shrinkage["rural"],
        "adjustments are small": abs(np.log(adjusted_levels["relativity"].iloc[:3])).max() < 0.15,
        "city stays high": adjusted_levels["fitted_rate"]["city"]
        > 1.5 * adjusted_levels["fitted_rate"]["rural"],
        "young are high": step_rates.loc[:24].mean() > 1.4 * step_rates.loc[35:64].mean(),
        "middle is flat": step_rates.loc[35:64].std() < 0.1 * step_rates.loc[35:64].mean(),
        "steps beat a line": errors["Ordered steps"] < errors["Linear term"],
        "gini beats the plan": evaluation.plan_gini < evaluation.gini < 0.4,
        "double lift favors the model": double_lift.model_error < double_lift.plan_error,
        "plan is low in the last band": last_band["plan"] < 0.85 * last_band["actual"],
        "young subsidized": changes.iloc[0] > 0.25 and changes.iloc[2] < 0,
    }


@pytest.mark.parametrize("seed", range(1, 4))
def test_conclusions_hold(seed):
    assert [name for name, is_true in evaluate_conclusions(seed).items() if not is_true] == []


@pytest.mark.parametrize(
    "expected_text",
    [
        "poisson others 2.250 trucks 9.750 total 24.000",  # 2 + λ and 10 - λ
        "gamma others 2.667 trucks 8.000 total 21.333",  # 2 / (1 - λ) and 10 / (1 + λ)
        "λ = 0.004 A 800 B 118 C 82",  # the allowance is 10,000 years × λ × SD of 0.3
        "λ = 0.008 A 800 B 106 C 94",
        "λ = 0.012 A 800 B 100 C 100",
        "Gini index: 0.25 With every price halved: 0.25",
    ],
)
def test_stored_outputs_contain_expected_values(expected_text):
    assert expected_text in read_output_text(NOTEBOOK_NAME)


def test_printed_claims_equal_r_output(tmp_path):
    (r_output,) = run_r_scripts(read_lesson_r_blocks(NOTEBOOK_NAME), tmp_path)
    prose = re.sub(r"(?m)^> ?", "", read_prose(NOTEBOOK_NAME))
    assert re.findall(r"(?ms)^```text\n(.*?)\n```", prose) == [r_output]


def test_ridge_credibility_depends_on_exposure_only_without_standardization():
    # Each size of territory runs 10% above the plan once and 10% below once.
    years = np.array([90_000, 500, 500, 5000, 5000])
    ratios, dummies = np.array([1, 1.1, 0.9, 1.1, 0.9]), np.eye(5)[:, 1:]
    shares, offset = years[1:] / years.sum(), np.log(np.full(5, 0.1))

    def compute_credibilities(lam, penalty_factor):
        path = h.fit_path(dummies, 0.1 * ratios, "poisson", 0, [lam], years, offset, penalty_factor)
        return (np.exp(path.coefs[0]) - 1) / (ratios[1:] - 1)

    assert compute_credibilities(0.1, None) == pytest.approx(0.5, abs=0.03)
    # These factors undo the standardization. The solver rescales them to a mean of 1.
    factors, k = 1 / (shares * (1 - shares)), 150
    expected_claims = 0.1 * years[1:]
    assert compute_credibilities(k * factors.mean() / years.sum(), factors) == pytest.approx(
        expected_claims / (expected_claims + k), abs=0.02
    )
