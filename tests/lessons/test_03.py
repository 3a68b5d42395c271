import re

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import ElasticNet, Ridge

import helpers as h
from tests.lessons.stored_notebooks import read_output_text

NOTEBOOK_NAME = "03_lambda_and_alpha"


@pytest.mark.parametrize(
    "expected_text",
    [
        "(Intercept) 100.0 urban 2.0",
        "slope at α = 0 slope at α = 0.4 slope at α = 1",
        "3 0.7500 0.6429 0.0 2 1.0000 1.0000 1.0 1 1.5000 1.6250 2.0 0 3.0000 3.0000 3.0",
        "Coded ±0.25: [100. 100. 100. 100.]",
        "Coded ±0.25: [ 98. 98. 102. 102.]",
        "textbook=True 1.50 R's glmnet, and this course 2.25 scikit-learn's Ridge 2.40",
    ],
)
def test_stored_outputs_contain_expected_values(expected_text):
    assert expected_text in read_output_text(NOTEBOOK_NAME)


def test_sklearn_elastic_net_matches_tabulated_objective():
    fit = ElasticNet(alpha=1, l1_ratio=0.4).fit([[-1], [-1], [1], [1]], [97, 97, 103, 103])
    assert fit.coef_[0] == pytest.approx(1.625)


def test_constraint_explorer_matches_prose_for_correlated_predictors():
    explorer = h.explorers.constraint()

    def read_coefficients(**settings):
        sentence = explorer.set(correlation=0.9, **settings).sentence
        match = re.search(r"from 2 and 0.8 to ([\d.]+) and ([\d.]*\d)", sentence)
        return float(match[1]), float(match[2])

    larger_coef, smaller_coef = read_coefficients(alpha=0, lam=0.3)
    assert 0.8 < smaller_coef < larger_coef < 2
    larger_coef, smaller_coef = read_coefficients(alpha=1, lam=2)
    assert larger_coef > smaller_coef == 0


def compute_held_out_rmses(seed):
    X_all, y_all = h.data.rand_sample(people=3300, seed=seed)
    X, y, X_new = X_all[:300], y_all[:300], X_all[300:]
    grid = h.cv_grid(X, y, alphas=[0, 1])
    lam = grid.lambda_min(0)
    assert lam > 3 * grid.lambda_min(1)
    Z = (X_all - X.mean()) / X.std(ddof=0)
    predictions = {
        "none": grid.paths[1].predict(X_new, lam=0),
        "ridge": grid.paths[0].predict(X_new, lam=lam),
        "lasso": grid.paths[1].predict(X_new, lam=grid.lambda_min(1)),
        "intercept": grid.paths[1].predict(X_new, lam=100),
        "copied": Ridge(alpha=lam).fit(Z[:300], y).predict(Z[300:]),
        "converted": Ridge(alpha=lam * 300 / y.std(ddof=0)).fit(Z[:300], y).predict(Z[300:]),
    }
    return {name: h.rmse(y_all[300:], predicted) for name, predicted in predictions.items()}


def test_held_out_claims_hold_for_most_samples():
    rmse = pd.DataFrame([compute_held_out_rmses(seed) for seed in range(1, 21)])
    gain = rmse["none"] - rmse["ridge"]
    claims = {
        "both penalties beat both extremes": (
            rmse[["ridge", "lasso"]].max(axis=1) < rmse[["none", "intercept"]].min(axis=1)
        ),
        "no penalty loses much of the gain": gain > (rmse["intercept"] - rmse["ridge"]) / 3,
        "alpha matters little": (rmse["ridge"] - rmse["lasso"]).abs() < gain / 3,
        "copying lambda loses a good part": rmse["copied"] - rmse["ridge"] > gain / 3,
    }
    assert [
        claim for claim, is_true_by_sample in claims.items() if is_true_by_sample.mean() < 0.8
    ] == []
    np.testing.assert_allclose(rmse["converted"], rmse["ridge"], rtol=1e-5)
