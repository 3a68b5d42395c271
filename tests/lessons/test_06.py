import numpy as np
import pandas as pd
import pytest

import helpers as h
from tests.lessons.stored_notebooks import read_output_text

NOTEBOOK_NAME = "06_one_standard_error"


@pytest.mark.parametrize(
    "expected_text",
    [
        "threshold = 86 + 5 = 91 eligible: 2 of 2 candidates choice: α = 1, λ = 0.4",
        "minimum: 112, at α = 0.5, λ = 0.12 threshold = 112 + 8 = 120",
        "eligible: 3 of 3 candidates choice: α = 0, λ = 0.18",
    ],
)
def test_stored_outputs_contain_expected_values(expected_text):
    assert expected_text in read_output_text(NOTEBOOK_NAME)


@pytest.mark.parametrize(
    ("errors", "prefer", "alpha"),
    [(0.75, "ridge", 0), (0.7, "ridge", 0.5), (0, "lasso", 0.5), (1, "lasso", 1)],
)
def test_one_se_explorer_matches_prose(errors, prefer, alpha):
    explorer = h.explorers.one_se()
    explorer.set(errors=errors, prefer=prefer)
    assert f"α = {alpha}, λ" in explorer.sentence.rpartition("choice")[2]


def evaluate_claims(seed):
    grid = h.cv_grid(*h.data.rand_sample(seed=seed), seed=seed)
    nonzero_by_lambda = grid.curve(1).set_index("lam")["nonzero"]
    ridge_selection, sparse_selection = h.one_se(grid, "ridge"), h.one_se(grid, "sparse")
    summary_selection = h.one_se(
        grid.table.loc[grid.table.groupby("alpha")["mean"].idxmin()], "sparse"
    )
    return {
        "lambda.1se keeps fewer": nonzero_by_lambda[grid.lambda_1se(1)]
        < nonzero_by_lambda[grid.lambda_min(1)],
        "many candidates are eligible": len(sparse_selection.eligible) > 100,
        "the preferences differ": ridge_selection.choice.nonzero
        > 2 * sparse_selection.choice.nonzero,
        "a summary has the threshold": summary_selection.threshold == sparse_selection.threshold,
        "but not the choice": summary_selection.choice.nonzero > sparse_selection.choice.nonzero,
    }


def test_grid_claims_hold_for_most_samples():
    claim_results = pd.DataFrame([evaluate_claims(seed) for seed in range(1, 21)])
    assert claim_results.iloc[0].all(), "seed 1 is the lesson's own sample"
    assert claim_results.mean().min() >= 0.8, claim_results.mean()


def test_lambda_1se_has_slightly_higher_error_for_other_seeds():
    X_new, y_new = h.data.policies(rows=20_000, seed=100)
    relative_increases = []
    for seed in range(101, 131):
        grid = h.cv_grid(*h.data.policies(seed=seed), alphas=[1])
        lambda_min_rmse, lambda_1se_rmse = (
            h.rmse(y_new, grid.paths[1].predict(X_new, lam=lam))
            for lam in (grid.lambda_min(), grid.lambda_1se())
        )
        relative_increases.append(lambda_1se_rmse / lambda_min_rmse - 1)
    assert np.mean(np.array(relative_increases) > 0) >= 0.9 and np.mean(relative_increases) < 0.05


def test_lambda_1se_selects_null_model_on_rand_for_most_seeds():
    rand, nonzero_counts = h.data.rand(), []
    for seed in range(1, 11):
        folds = h.make_folds(len(rand.y), 10, groups=rand.frame["person"], seed=seed)
        grid = h.cv_grid(rand.X, rand.y, alphas=[1], folds=folds)
        nonzero_counts.append(np.count_nonzero(grid.paths[1].at(grid.lambda_1se())[1]))
    assert nonzero_counts[0] == 0 and nonzero_counts.count(0) >= 8
