import _thread
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import helpers as h
from tests.solvers.problems import FAMILIES, draw_problem

parametrize_family = pytest.mark.parametrize("family", FAMILIES)
LAMBDAS = [0.3, 0.1, 0.03, 0.003]


@parametrize_family
@pytest.mark.parametrize("shape", [(120, 8), (40, 310)])
def test_cv_grid_fold_losses_match_separate_fits(family, shape):
    X, y = draw_problem(0, family, *shape)
    rng = np.random.default_rng(0)
    weights, offset = rng.integers(0, 4, len(y)), rng.normal(0, 0.2, len(y))
    X[:, 4] = np.arange(len(y)) == 5  # constant in one fold's fitting rows
    folds, lambdas = np.arange(len(y)) % 4, LAMBDAS[:3]
    grid = h.cv_grid(X, y, [0, 0.5], folds, None, family, lambdas, weights, offset)
    for fold in range(4):
        is_fitting_row, is_held_out = folds != fold, folds == fold
        expected = []
        for alpha in (0, 0.5):
            path = h.fit_path(
                X[is_fitting_row],
                y[is_fitting_row],
                family,
                alpha,
                lambdas,
                weights[is_fitting_row],
                offset[is_fitting_row],
            )
            predictions = path.predict(X[is_held_out], offset=offset[is_held_out]).T
            expected += [
                h.deviance(y[is_held_out], values, family, weights[is_held_out])
                for values in predictions
            ]
        assert_allclose(grid.fold_losses[fold + 1], expected, rtol=1e-4)
    assert list(grid.table) == ["alpha", "lam", "mean", "se", "nonzero"]
    assert_allclose(grid.table["mean"], np.average(grid.fold_losses, 1, grid.fold_weights))


@parametrize_family
def test_cv_grid_fold_fit_ignores_held_out_values(family):
    X, y = draw_problem(1, family)
    folds, weights = np.arange(len(y)) % 4, np.ones(len(y))
    weights[0] = 1e-200  # too small to affect the held-out score
    X_with_outlier = X.copy()
    X_with_outlier[0, [0, 1]] = 1e6 if family in ("gaussian", "binomial") else 50
    first, second = (
        h.cv_grid(values, y, [0.5], folds, None, family, LAMBDAS, weights)
        for values in (X, X_with_outlier)
    )
    assert_allclose(first.fold_losses[1], second.fold_losses[1], rtol=1e-13)


def test_cv_grid_gaussian_fit_exact_with_held_out_outlier():
    X, y = draw_problem(1, "gaussian")
    X[0, 0] = 1e6
    folds = np.arange(len(y)) % 4
    grid = h.cv_grid(X, y, [0.5], folds, lambdas=LAMBDAS)
    path = h.fit_path(X[folds > 0], y[folds > 0], alpha=0.5, lambdas=LAMBDAS)
    expected = [h.mse(y[folds == 0], values) for values in path.predict(X[folds == 0]).T]
    assert_allclose(grid.fold_losses[1], expected, rtol=1e-10)


@parametrize_family
def test_cv_grid_independent_of_worker_count(family):
    X, y = draw_problem(2, family, n=1500, p=40)
    one_worker_grid, three_worker_grid = (
        h.cv_grid(X, y, [0, 1], 4, family=family, workers=k) for k in (1, 3)
    )
    assert_array_equal(one_worker_grid.table, three_worker_grid.table)


def test_cv_grid_extends_ridge_grid_until_plateau():
    X, y = draw_problem(3, "gaussian", n=5000)
    grid, default_lambdas = h.cv_grid(X, y, [0]), h.fit_path(X, y, alpha=0).lambdas
    lambdas, mean = grid.table["lam"].to_numpy(), grid.table["mean"].to_numpy()
    assert mean[len(default_lambdas) - 1] < 0.999 * mean[len(default_lambdas) - 2]
    assert_allclose(lambdas[: len(default_lambdas)], default_lambdas)
    assert_allclose(lambdas[1:] / lambdas[:-1], default_lambdas[1] / default_lambdas[0])
    assert mean[-1] > (1 - 2e-4) * mean[-2]
    assert_allclose(h.cv_grid(X, y, [0], lambdas=lambdas).table, grid.table)


@pytest.mark.parametrize("metric", [None, "auc"])
def test_cv_grid_extended_path_matches_single_solve(metric):
    X, y = draw_problem(3, "binomial", n=20_000, p=4)
    grid = h.cv_grid(X, y, [0], 3, metric, "binomial")
    assert len(grid.table) > 100
    single_solve_grid = h.cv_grid(X, y, [0], 3, metric, "binomial", grid.table["lam"])
    assert_allclose(single_solve_grid.table["mean"], grid.table["mean"], rtol=1e-5)


def test_cv_grid_rmse_selects_same_lambdas_as_mse():
    X, y = draw_problem(4, "gaussian")
    mse_grid, rmse_grid = (h.cv_grid(X, y, [1], metric=metric) for metric in ("mse", "rmse"))
    assert_allclose(rmse_grid.table["mean"] ** 2, mse_grid.table["mean"])
    assert_allclose(rmse_grid.fold_losses**2, mse_grid.fold_losses)
    assert (rmse_grid.lambda_min(), rmse_grid.lambda_1se()) == (
        mse_grid.lambda_min(),
        mse_grid.lambda_1se(),
    )


def test_cv_grid_log_loss_and_auc():
    X, y = draw_problem(5, "binomial", n=300)
    deviance_grid, log_loss_grid, auc_grid = (
        h.cv_grid(X, y, [0.5], 5, metric, "binomial") for metric in (None, "log_loss", "auc")
    )
    assert_allclose(2 * log_loss_grid.table["mean"], deviance_grid.table["mean"])
    assert auc_grid.best.mean == auc_grid.table["mean"].max() > 0.5
    assert auc_grid.lambda_1se() >= auc_grid.lambda_min() == auc_grid.best.lam


def test_cv_grid_keeps_column_names_and_accepts_fold_labels():
    X, y = draw_problem(6, "gaussian", p=3)
    frame = pd.DataFrame(X, columns=["age", "urban", "miles"])
    grid = h.cv_grid(frame, y, 1, folds=["north", "south", "east"] * 40)
    assert list(grid.paths[1].coef(grid.lambda_min()).index[1:]) == ["age", "urban", "miles"]
    assert_array_equal(grid.table, h.cv_grid(X, y, 1, folds=[1, 2, 3] * 40).table)
    assert "lambda.1se" in repr(grid)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"folds": 1}, "at least 2"),
        ({"folds": 500}, "only 120 rows"),
        ({"folds": [1] * 120}, "one fold"),
        ({"folds": [1, 2]}, "120 rows but `folds` has 2"),
        ({"folds": [0, 1] * 60, "weights": [0, 1] * 60}, "Fold 1 has only rows of weight 0"),
        ({"alphas": [0, 50]}, "between 0 and 1"),
        ({"lambdas": {0: [1]}}, "no list for α = 0.25"),
        ({"metric": "auc"}, "yes-or-no"),
        ({"family": "binomial", "y": [1] + [0] * 119}, r"In fold \d+: `y` is 0 in every row"),
    ],
)
def test_cv_grid_rejects_invalid_input(arguments, message):
    X, y = draw_problem(0, "gaussian")
    with pytest.raises(h.InputError, match=message) as error:
        h.cv_grid(**{"X": X, "y": y, **arguments})
    assert error.value.parameter in {"y", *arguments}


def test_lambda_min_rejects_unknown_alpha():
    grid = h.cv_grid(*draw_problem(0, "gaussian"), alphas=[0, 1])
    for alpha in (None, 0.5):
        with pytest.raises(ValueError, match=r"one of this grid's \(0 and 1\)"):
            grid.lambda_min(alpha)


@pytest.mark.usefixtures("paused_garbage_collector")
@pytest.mark.parametrize("workers", [1, 2])
def test_cv_grid_interrupt_stops_threads(workers):
    X, y = draw_problem(0, "binomial", n=3000, p=30)
    started_folds, thread_count = [], threading.active_count()

    def interrupt_on_first_fold(rows):
        if not started_folds:
            _thread.interrupt_main()
        started_folds.append(rows)
        return X

    with pytest.raises(KeyboardInterrupt):
        h.cv_grid(
            X,
            y,
            folds=1000,
            family="binomial",
            fold_design=interrupt_on_first_fold,
            workers=workers,
        )
    assert len(started_folds) < 500
    assert threading.active_count() <= thread_count + 1  # tqdm's monitor may have started


@pytest.mark.parametrize("workers", [1, 2])
def test_cv_grid_shows_progress_bar_only_when_slow(monkeypatch, workers):
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    script = f"""
import sys, time, numpy as np, helpers as h
X = np.random.default_rng(0).normal(size=(4000, 20))
y = X[:, 0] > X[::-1, 0]
h.cv_grid(X[:30], y[:30], [1], 3)
print("long:", file=sys.stderr)
slow_fold_design = lambda rows: time.sleep(1.2) or X
h.cv_grid(X, y, [1], 3, None, "binomial", [0.1], workers={workers}, fold_design=slow_fold_design)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    short_run_output, long_run_output = run.stderr.split(b"long:")
    assert b"Fitting" not in short_run_output
    assert b"Fitting" in long_run_output


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("metric", [None, "rmse", "mae"])
def test_cv_grid_overflow_excludes_only_that_candidate(metric):
    X, y = draw_problem(0, "poisson")
    X[0, 0] = 1e5
    grid = h.cv_grid(X, y, [1], 4, metric, "poisson", [10, 1e-3], weights=np.full(len(y), 1e9))
    assert grid.table["mean"].tolist() == [grid.best.mean, np.inf]
    assert grid.lambda_1se() == 10
