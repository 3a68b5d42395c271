"""Lesson 4: its worked figures, and its conclusions on other seeds."""

import numpy as np
import pandas as pd
import pytest

import helpers as h
from tests.lessons.stored_notebooks import read_output_text

KNOWN_COLUMNS = ["age", "female", "coinsurance", "health", "chronic_diseases", "physical_limit"]


@pytest.mark.parametrize(
    "expected_text",
    [
        "800 for training, in 5 folds; 200 for testing",
        "1 160 640 2 160 640 3 160 640 4 160 640 5 160 640",
        "Median of all rows: 18.0 Median of the fitting rows: 14.0",
        "480 training rows and 120 test rows",
        "Left out: policy_number",
        "Training rows that are copies of another",
        "Until then, nothing is fitted",
        "Values far beyond the rest",
    ],
)
def test_stored_outputs_contain_expected_values(expected_text):
    assert expected_text in read_output_text("04_data_roles_and_leakage")


@pytest.mark.parametrize("seed", range(5))
def test_late_fields_lower_cv_error_and_fail_at_prediction_time(seed):
    rand = h.data.rand().frame
    valid_study, leaky_study = (
        h.Study(rand, "spending", predictors=columns, groups="person", alphas=[1], seed=seed)
        for columns in (KNOWN_COLUMNS, [*KNOWN_COLUMNS, "visits", "admissions"])
    )
    first_day_rows = rand.loc[valid_study.train_rows].assign(visits=0, admissions=0)
    assert leaky_study.choice.mean < 0.8 * valid_study.choice.mean
    assert valid_study.model.predict(first_day_rows).mean() == pytest.approx(
        first_day_rows["spending"].mean()
    )
    assert (
        leaky_study.model.predict(first_day_rows).mean() < 0.5 * first_day_rows["spending"].mean()
    )


def test_screening_before_split_biases_cv_and_test_scores():
    leaky_cv_ratios, nested_cv_ratios, test_ratios = [], [], []
    for seed in range(8):
        X, y = h.data.simulate(125, 1000, correlation=0, signal=0, seed=seed)
        selected_columns = list(X.corrwith(y).abs().nlargest(10).index)
        leaky_study = h.Study(X[selected_columns].assign(y=y), "y")
        intercept_only_study = h.Study(
            X[selected_columns].assign(y=y), "y", alphas=[1], lambdas=[100]
        )
        assert intercept_only_study.choice.nonzero == 0
        leaky_cv_ratios.append(leaky_study.choice.mean / intercept_only_study.choice.mean)
        test_ratios.append(leaky_study.assess().score / intercept_only_study.assess().score)
        nested_cv_ratios.append(
            h.Study(X.assign(y=y), "y", screen=10).choice.mean / intercept_only_study.choice.mean
        )
    assert max(leaky_cv_ratios) < 0.85
    assert nested_cv_ratios == pytest.approx([1] * 8, abs=0.05)
    assert np.median(test_ratios) < 0.85


@pytest.mark.parametrize("seed", range(5))
def test_early_median_has_negligible_bias(seed):
    means = h.workflow.experiments.early_median(20, seed=seed).results.mean()
    assert means["leaky CV"] == pytest.approx(means["honest CV"], rel=0.001)


def test_leakage_explorer_shows_bias_growing_for_every_signal():
    explorer = h.explorers.leakage(seed=2)
    for signal in ("none", "weak", "strong"):
        explorer.set(signal=signal, columns=1000)
        leaky_errors, honest_errors, true_errors = (
            line.get_ydata() for line in explorer.figure.axes[0].lines[:3]
        )
        assert leaky_errors[0] == pytest.approx(honest_errors[0])
        assert leaky_errors[-1] < 1 < true_errors[0] < true_errors[-1]
        assert (honest_errors > 0.95 * true_errors).all() and honest_errors[-1] - true_errors[
            -1
        ] < true_errors[-1] - leaky_errors[-1]


@pytest.mark.parametrize("seed", range(3))
def test_minimum_cost_cutoff_is_near_one_tenth(seed):
    members = h.data.rand().frame.query("year == 1").eval("admitted = admissions > 0")
    risk_study = h.Study(
        members, "admitted", "binomial", predictors=KNOWN_COLUMNS, alphas=[0], seed=seed
    )
    actual, p = risk_study.compare().predictions[["actual", "candidate"]].to_numpy().T
    cutoffs = np.arange(1, 26) / 50
    costs = [np.where(p > cutoff, 1 - actual, 9 * actual).mean() for cutoff in cutoffs]
    assert 0.07 < cutoffs[np.argmin(costs)] < 0.15
    assert (p > 0.5).mean() < 0.01


@pytest.mark.parametrize("seed", range(3))
def test_study_keeps_copies_together_and_refuses_undeclared_code(seed):
    table = h.data.policies(seed=seed).frame.assign(policy_number=np.arange(50001, 51001))
    table.loc[10:19, "driver_age"] = 999
    table = pd.concat([table, table.tail(30)], ignore_index=True)
    study = h.Study(table, "severity", alphas=[1], seed=seed)
    policy_numbers = table["policy_number"]
    assert set(policy_numbers[study.train_rows]).isdisjoint(policy_numbers[study.test_rows])
    with pytest.raises(h.InputError) as error:
        study.tune()
    assert error.value.parameter == "missing_codes"
    declared_code_study = h.Study(table, "severity", missing_codes={"driver_age": [999]}, seed=seed)
    assert declared_code_study.design().X["driver_age"].max() < 110


@pytest.mark.parametrize("seed", range(3))
def test_missing_indicator_estimates_effect_of_missingness(seed):
    table = h.data.policies(rows=600, seed=seed).frame
    table.loc[:119, "vehicle_value"] = np.nan
    table.loc[:119, "severity"] += 10
    design = h.Study(table, "severity", seed=seed).design()
    coefs = h.fit_baseline(design.X, design.y).coef()
    assert coefs["is.na(vehicle_value)"] == pytest.approx(10, abs=3)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("is_always_charged", "expected"), [(False, 0.4), (True, 0.67)])
def test_cutoff_formulas_maximize_simulated_profit(is_always_charged, expected, seed):
    rng = np.random.default_rng(seed)
    p = rng.uniform(size=100_000)
    is_event = rng.uniform(size=len(p)) < p
    profits = 9 * is_event - 6 * (is_always_charged | ~is_event)
    best_cutoff = max(np.arange(1, 100) / 100, key=lambda cutoff: profits[p > cutoff].sum())
    assert best_cutoff == pytest.approx(expected, abs=0.04)
