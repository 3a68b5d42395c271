import numpy as np
import pandas as pd
import pytest

import helpers as h
from tests.lessons.stored_notebooks import read_output_text

NOTEBOOK_NAME = "05_cross_validation"


@pytest.mark.parametrize(
    "expected_text",
    [
        "[13.0, 4.0, 13.0]",
        "Cross-validated MSE: 10.0000 Training MSE: 6.6667",
        "Mean 10.0000, standard error 3.0000",
    ],
)
def test_stored_outputs_contain_expected_values(expected_text):
    assert expected_text in read_output_text(NOTEBOOK_NAME)


def test_halving_alpha_doubles_maximum_lambda():
    X, y = h.data.rand_sample()
    half_alpha_path, lasso_path = (h.fit_path(X, y, alpha=alpha) for alpha in (0.5, 1))
    assert half_alpha_path.lambdas[0] == pytest.approx(2 * lasso_path.lambdas[0])
    assert (
        half_alpha_path.nonzero[0]
        == lasso_path.nonzero[0]
        == 0
        < min(half_alpha_path.nonzero[1], lasso_path.nonzero[1])
    )


def evaluate_claims(seed):
    X, y = h.data.rand_sample(seed=seed)
    grid = h.cv_grid(X, y, alphas=[0, 0.5, 1], seed=seed)
    best_indices = grid.table.groupby("alpha")["mean"].idxmin()
    means = grid.table["mean"][best_indices]
    ridge, _, lasso = grid.fold_losses.loc[best_indices].to_numpy()
    two_fold_grid, twenty_fold_grid = (
        h.cv_grid(X, y, [1], folds, lambdas=[0.001], seed=seed) for folds in (2, 20)
    )
    return {
        "lambda matters more than alpha": np.ptp(grid.curve(1)["mean"]) > 3 * np.ptp(means),
        "the SE exceeds the gaps": grid.table["se"][best_indices].min() > np.ptp(means),
        "the models move together": np.std(lasso - ridge) < np.std(ridge) / 2,
        "two folds are pessimistic": two_fold_grid.best.mean > twenty_fold_grid.best.mean,
        "twenty folds scatter more": np.ptp(twenty_fold_grid.fold_losses.iloc[0])
        > np.ptp(two_fold_grid.fold_losses.iloc[0]),
    }


def test_grid_claims_hold_for_most_samples():
    claim_results = pd.DataFrame([evaluate_claims(seed) for seed in range(1, 21)])
    assert claim_results.iloc[0].all(), "seed 1 is the lesson's own sample"
    assert claim_results.mean().min() >= 0.8, claim_results.mean()


def test_standard_error_is_insensitive_to_fold_count():
    X, y = h.data.rand_sample()
    five_fold_se, twenty_fold_se = (
        np.mean([h.cv_grid(X, y, [1], folds, lambdas=[0.1], seed=s).best.se for s in range(20)])
        for folds in (5, 20)
    )
    assert twenty_fold_se == pytest.approx(five_fold_se, rel=0.25)


def test_separate_folds_increase_variance_for_most_samples():
    has_larger_variance = []
    for sample_seed in range(1, 11):
        X, y = h.data.rand_sample(seed=sample_seed)
        # Only the lambdas near each minimum, for speed.
        lambdas = {0: np.geomspace(10, 0.1, 12), 1: np.geomspace(0.3, 0.01, 12)}
        grids = [h.cv_grid(X, y, [0, 1], lambdas=lambdas, seed=seed) for seed in range(12)]
        ridge, lasso = np.transpose([grid.table.groupby("alpha")["mean"].min() for grid in grids])
        has_larger_variance.append(np.std(np.roll(lasso, 1) - ridge) > np.std(lasso - ridge))
    assert np.mean(has_larger_variance) >= 0.8


def test_time_folds_hold_out_each_later_year_in_turn():
    table = h.data.policies(rows=1000).frame.assign(year=np.repeat(range(2020, 2025), 200))
    study = h.Study(table, "severity", time="year", folds=3)
    assert study.fold_ids.groupby(table["year"]).unique().map(list).to_dict() == {
        2020: [-1],
        2021: [0],
        2022: [1],
        2023: [2],
    }
