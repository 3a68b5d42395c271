"""The simulations against scikit-learn and theory, and their findings across seeds."""

import numpy as np
import pytest
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso, LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import helpers as h
from helpers import experiments
from helpers.experiments.experiment import spawn_seeds
from helpers.experiments.leaks import draw_noise_table

FAST_ARGUMENTS = {
    "leaky_screening": {},
    "early_median": {},
    "pairing": {},
    "unnested_tuning": {"rows": 40, "predictors": 3},
    "picking_on_test": {},
}


def compute_cv_mse(model, X, y, folds):
    return np.mean((y - cross_val_predict(model, X, y, cv=PredefinedSplit(folds))) ** 2)


def assert_matches_scikit_learn(row, step, X, y):
    folds = np.arange(len(y)) % 5
    honest_mse = compute_cv_mse(make_pipeline(step, LinearRegression()), X, y, folds)
    assert row["honest CV"] == pytest.approx(honest_mse)
    leaky_mse = compute_cv_mse(LinearRegression(), step.fit_transform(X, y), y, folds)
    assert row["leaky CV"] == pytest.approx(leaky_mse)


def test_leaky_screening_matches_sklearn():
    row = experiments.leaky_screening(2, predictors=30, keep=4, signal=1).results.loc[1]
    true_coefs = np.r_[np.full(5, 5**-0.5), np.zeros(25)]
    X, noise = draw_noise_table(100, 30, spawn_seeds(1, 2)[0])
    y, step = X @ true_coefs + noise, SelectKBest(f_regression, k=4)
    assert_matches_scikit_learn(row, step, X, y)

    X_new, new_noise = draw_noise_table(100_000, 30, 0)
    predicted = make_pipeline(step, LinearRegression()).fit(X, y).predict(X_new)
    error = np.mean((X_new @ true_coefs + new_noise - predicted) ** 2)
    assert row["true error"] == pytest.approx(error, rel=0.02)


def test_early_median_matches_sklearn():
    row = experiments.early_median(2, rows=100, missing=0.3).results.loc[1]
    X, y = h.data.policies(100, spawn_seeds(1, 2)[0])
    X.loc[:29, "vehicle_value"] = np.nan
    assert_matches_scikit_learn(row, SimpleImputer(strategy="median"), X, y)
    assert row["leaky CV"] != row["honest CV"]


def test_pairing_matches_sklearn():
    row = experiments.pairing(2).results.loc[1]
    seed = spawn_seeds(spawn_seeds(1, 2)[0], 2)[0]
    X, y = h.data.simulate(200, 20, signal=0.5, seed=seed)
    folds = h.make_folds(200, 5, seed=seed)
    lasso_mse = compute_cv_mse(make_pipeline(StandardScaler(), Lasso(0.05, tol=1e-10)), X, y, folds)
    expected = lasso_mse - compute_cv_mse(LinearRegression(), X, y, folds)
    assert row["same rows, same folds"] == pytest.approx(expected, abs=1e-4)


def test_unnested_tuning_is_optimistic_on_noise():
    results = experiments.unnested_tuning(20, rows=50, predictors=10, signal=0).results
    assert (results["tuning score"] < results["nested score"]).sum() >= 17
    assert results["true error"].min() >= 1
    # Least squares on n rows and p normal columns has MSE (1 + 1/n)(n - 2) / (n - p - 2).
    assert results["baseline"].mean() == pytest.approx(41 / 40 * 38 / 28, rel=0.15)


@pytest.mark.parametrize("seed", range(3))
def test_pairing_reduces_variance(seed):
    paired_sd, other_folds_sd, other_rows_sd = experiments.pairing(40, seed=seed).results.std()
    assert paired_sd < other_folds_sd < other_rows_sd


def test_picking_on_test_unbiased_with_one_candidate():
    means = experiments.picking_on_test(candidates=1).results.mean()
    assert means.to_numpy() == pytest.approx(means["first: true error"])
    assert means["first: true error"] == pytest.approx(6**2, rel=0.04)


@pytest.mark.parametrize("name", FAST_ARGUMENTS)
def test_experiments_are_reproducible(name):
    first_result, same_seed_result, other_seed_result = (
        getattr(experiments, name)(3, seed=s, **FAST_ARGUMENTS[name]) for s in (1, 1, 2)
    )
    assert len(first_result.results) == 3
    assert first_result.results.equals(
        same_seed_result.results
    ) and not first_result.results.equals(other_seed_result.results)
    assert first_result.finding in " ".join(repr(first_result).split())


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("leaky_screening", {"keep": 90}),
        ("leaky_screening", {"repetitions": 1}),
        ("early_median", {"missing": 20}),
        ("pairing", {"predictors": 190}),
        ("pairing", {"lam": -1}),
        ("unnested_tuning", {"rows": 10**7}),
        ("picking_on_test", {"candidates": 0}),
        ("picking_on_test", {"seed": -1}),
    ],
)
def test_experiments_reject_invalid_arguments(name, arguments):
    with pytest.raises(h.InputError, match=next(iter(arguments))):
        getattr(experiments, name)(**arguments)
