"""Lesson 11: its worked figures, and its conclusions on other seeds."""

import numpy as np
import pytest

import helpers as h
from tests.lessons.stored_notebooks import read_output_text


@pytest.mark.parametrize(
    "expected_text",
    [
        "800 for training, in 5 folds; 200 for testing (sealed)",
        "In dollars: $1,802.78",
        "ridge: squares sum to 13, RMSE 1.8028",
        "elastic net: squares sum to 10, RMSE 1.5811",
        "lasso: squares sum to 67, RMSE 4.0927",
        "Candidates: 8",
        "α = 0, 0.25, 0.5, 0.75 and 1",
        "When should one stop trusting it?",
        "Shifted (index of 0.25 or more): mileage.",
        "Every input's stability index is under 0.1",
    ],
)
def test_stored_outputs_contain_expected_values(expected_text):
    assert expected_text in read_output_text("11_end_to_end_workshop")


def test_case_is_near_tie_and_interval_usually_covers_true_error():
    new_rows, covered_count = h.data.policies(20_000, seed=0).frame, 0
    for seed in range(1, 11):
        study = h.Study(h.data.policies(seed=seed).frame, "severity")
        best_means = study.tune().table.groupby("alpha")["mean"].min()
        assert np.ptp(best_means) < 0.01 * study.choice.mean
        assert abs(study.compare().pooled_difference) < 0.015 * study.choice.mean
        assessment = study.assess()
        assert assessment.null_score / 2 < assessment.score < assessment.null_score
        true_error = h.mse(new_rows["severity"], study.model.predict(new_rows))
        covered_count += assessment.interval[0] < true_error < assessment.interval[1]
    assert covered_count >= 8


def test_selected_alpha_varies_with_fold_seed():
    X, y = h.data.policies()
    rows = h.Study(h.data.policies().frame, "severity").train_rows
    grids = [h.cv_grid(X.loc[rows], y.loc[rows], folds=5, seed=seed) for seed in range(1, 6)]
    assert len({grid.best.alpha for grid in grids}) > 1


def test_mileage_unit_change_usually_leaves_score_inside_interval():
    next_year, inside_count = h.data.policies(2000, seed=0).frame, 0
    for seed in range(1, 11):
        study = h.Study(h.data.policies(seed=seed).frame, "severity")
        low, high = study.assess().interval
        monitoring = study.model.monitor(next_year.assign(mileage=next_year["mileage"] * 1.609))
        assert monitoring.shift["verdict"]["mileage"] == "shifted"
        inside_count += low < monitoring.score < high
    assert inside_count >= 7


@pytest.mark.parametrize("seed", range(10))
def test_best_of_eight_has_lower_test_score_and_higher_true_error(seed):
    means = h.workflow.experiments.picking_on_test(seed=seed).results.mean()
    assert means["winner: test score"] < means["first: test score"] < means["winner: true error"]


def test_test_set_explorer_optimism_depends_on_candidates_and_rows():
    explorer, optimism = h.explorers.test_set(seed=2), []
    for rows in (4, 200, 1000):
        left_ax, right_ax = explorer.set(test_rows=rows, candidates=64).figure.axes
        reported_scores, true_errors = (line.get_ydata() for line in right_ax.lines[:2])
        assert reported_scores[0] == pytest.approx(true_errors[0])
        assert (np.diff(reported_scores) < 0).all() and true_errors[-1] > true_errors[0]
        assert left_ax.lines[3].get_ydata()[0] == min(left_ax.lines[1].get_ydata())
        optimism.append(true_errors[-1] - reported_scores[-1])
    assert optimism == sorted(optimism, reverse=True)


def test_misaligned_predictor_is_usually_dropped_without_input_drift():
    sparse_options, dropped_count = {"alphas": [1], "rule": "one_se", "prefer": "sparse"}, 0
    for seed in range(1, 11):
        study = h.Study(h.data.policies(seed=seed).frame, "severity", **sparse_options)
        next_year = h.data.policies(seed=seed + 100).frame
        next_year["vehicle_value"] = next_year["vehicle_value"].to_numpy()[::-1]
        assert study.stability(20).frequency["vehicle_value"] == 1
        assert study.model.monitor(next_year).shift["psi"]["vehicle_value"] < 0.1
        frequencies = h.Study(next_year, "severity", **sparse_options).stability(20).frequency
        dropped_count += frequencies["vehicle_value"] < 0.5
    assert dropped_count >= 8
