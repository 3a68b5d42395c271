"""Lesson 10: its worked figures, and its conclusions on other seeds."""

import re

import numpy as np
import pandas as pd
import pytest

import helpers as h
from tests.lessons.stored_notebooks import read_output_text

SPARSE_OPTIONS = {"alphas": [1], "rule": "one_se", "prefer": "sparse"}
SEEDS = range(1, 11)


@pytest.mark.parametrize(
    "expected_text",
    [
        "frequency of A = 6 / 10 = 0.6 frequency of B = 5 / 10 = 0.5",
        "Both selected: 0.30 Expected, if independent: 0.30",
        "Utilization 0.40, mileage 0.50 Both selected: 0.20 Expected, if independent: 0.20",
        "A 6 0.6 0.21 0.2283",
    ],
)
def test_stored_outputs_contain_expected_values(expected_text):
    assert expected_text in read_output_text("10_selection_stability")


@pytest.mark.parametrize("seed", range(5))
def test_diabetes_selections_vary_while_predictions_are_stable(seed):
    stability = h.Study(
        h.data.diabetes().frame, "progression", seed=seed, **SPARSE_OPTIONS
    ).stability(40)
    assert stability.frequency[["bmi", "log_triglycerides"]].min() > 0.95
    assert len(stability.selected.drop_duplicates()) >= 5
    assert stability.prediction_sd < stability.between_rows_sd / 4


def test_frequencies_usually_keep_null_predictor_and_drop_real_one():
    null_selected_count = real_dropped_count = 0
    for seed in SEEDS:
        portfolio = h.data.policies(seed=seed)
        is_real_predictor = portfolio.truth.drop("(Intercept)") != 0
        frequencies_at_min = (
            h.Study(portfolio.frame, "severity", alphas=[1]).stability(30).frequency
        )
        frequencies_at_1se = (
            h.Study(portfolio.frame, "severity", **SPARSE_OPTIONS).stability(30).frequency
        )
        null_selected_count += frequencies_at_min[~is_real_predictor].max() > 0.5
        real_dropped_count += frequencies_at_1se[is_real_predictor].min() < 0.5
    assert null_selected_count >= 7 and real_dropped_count >= 7


def test_correlated_valuations_fall_below_threshold_and_ridge_is_stable():
    below_threshold_count = 0
    for seed in range(1, 21):
        other_columns = h.data.policies(seed=seed).frame
        errors = np.random.RandomState(seed).normal(0, 0.01, size=(1000, 12))
        valuation_factors = pd.DataFrame(1 + errors).add_prefix("value_")
        frame_with_valuations = other_columns.join(
            valuation_factors.mul(other_columns.pop("vehicle_value"), axis="rows")
        )
        study, valuation_columns = (
            h.Study(frame_with_valuations, "severity", **SPARSE_OPTIONS),
            list(valuation_factors),
        )
        lasso = study.stability()
        ridge = h.Study(
            frame_with_valuations, "severity", alphas=[0], rule="one_se", prefer="ridge"
        ).stability(10)
        below_threshold_count += lasso.frequency[valuation_columns].max() < 0.8
        assert (
            lasso.frequency[valuation_columns].max() > 3 * lasso.frequency[valuation_columns].min()
        )
        assert lasso.selected[valuation_columns].any(axis="columns").all()
        assert (
            h.Study(other_columns, "severity", **SPARSE_OPTIONS).choice.mean
            > 1.1 * study.choice.mean
        )
        assert ridge.frequency.min() == 1
        assert ridge.spread[valuation_columns].max() < lasso.spread[valuation_columns].max() / 5
    assert below_threshold_count >= 19


def test_stored_valuation_frequencies_are_below_threshold():
    frequencies = re.findall(r"value_\d+ (\d\.\d\d) ", read_output_text("10_selection_stability"))
    assert len(frequencies) == 12 and max(map(float, frequencies)) < 0.8


@pytest.mark.parametrize("seed", [1, 2])
def test_stability_explorer_correlation_affects_coefficients_not_predictions(seed):
    explorer = h.explorers.stability(seed)

    def measure_frame(**state):
        _, middle_ax, right_ax = explorer.set(**state).figure.axes
        coefs = np.array(middle_ax.lines[2].get_data())
        predictions = np.reshape(right_ax.lines[0].get_ydata(), (-1, 5))
        return coefs.all(axis=0).mean(), coefs[0].std(), predictions.std(axis=0).mean()

    weakly_correlated, highly_correlated, ridge = (
        measure_frame(correlation=0.5),
        measure_frame(correlation=0.99),
        measure_frame(alpha=0),
    )
    assert highly_correlated[0] < 0.6 < 0.9 < weakly_correlated[0] and ridge[0] == 1
    assert highly_correlated[1] > 2 * max(weakly_correlated[1], ridge[1])
    assert highly_correlated[2] == pytest.approx(weakly_correlated[2], rel=0.2)
