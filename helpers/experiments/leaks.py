"""Preprocessing that sees the held-out rows, against the same step taken inside each fold."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from ..core.typing import FloatArray, IntArray
from ..core.validation import check_float, check_integer
from ..data import create_random_state, policies
from ..model_selection import Split, make_splits
from .experiment import (
    FOLD_COUNT,
    MAX_ROWS,
    POPULATION_ROWS,
    Experiment,
    compute_cv_mse,
    compute_true_error,
    fit_least_squares,
    format_mean_difference,
    predict_by_least_squares,
    run_repetitions,
)

TRUE_PREDICTOR_COUNT = 5
MAX_PREDICTORS = 2_000


def _compute_leaky_and_honest_scores(
    preprocess: Callable[[IntArray], FloatArray], y: FloatArray
) -> dict[str, float]:
    """Return two cross-validated MSEs. `preprocess(rows)` learns from `rows` and transforms all."""
    all_rows = np.arange(len(y))
    # Simulated rows are already in random order, so the folds need no shuffle.
    splits = make_splits(all_rows % FOLD_COUNT)

    def predict_without_leak(split: Split) -> FloatArray:
        return predict_by_least_squares(preprocess(split.fitting_rows), y, split)

    predict_with_leak = partial(predict_by_least_squares, preprocess(all_rows), y)
    return {
        "leaky CV": compute_cv_mse(predict_with_leak, y, splits),
        "honest CV": compute_cv_mse(predict_without_leak, y, splits),
    }


def _format_finding(results: pd.DataFrame) -> str:
    leaky_scores, honest_scores = results["leaky CV"], results["honest CV"]
    return (
        f"On average the leaky CV is {format_mean_difference(leaky_scores, honest_scores)}. It is "
        f"the lower of the two in {(leaky_scores < honest_scores).sum():,} of {len(results):,} "
        "repetitions."
    )


def _select_most_correlated(X: FloatArray, y: FloatArray, selected_count: int) -> IntArray:
    """Return the indices of the `selected_count` columns with the largest |correlation| with y."""
    X_centered = X - X.mean(axis=0)
    correlation_scores = (y @ X_centered) ** 2 / np.einsum("ij,ij->j", X_centered, X_centered)
    return np.argpartition(-correlation_scores, selected_count - 1)[:selected_count]


def compute_screening_scores(
    X: FloatArray, noise: FloatArray, keep: int, signal: float
) -> dict[str, float]:
    """Screen and fit once, on independent standard normal columns of which five have an effect."""
    true_coefs = np.zeros(X.shape[1])
    true_coefs[:TRUE_PREDICTOR_COUNT] = signal / np.sqrt(TRUE_PREDICTOR_COUNT)
    y = X @ true_coefs + noise
    scores = _compute_leaky_and_honest_scores(
        lambda rows: X[:, _select_most_correlated(X[rows], y[rows], keep)], y
    )

    selected_columns, fitted_coefs = _select_most_correlated(X, y, keep), np.zeros(X.shape[1])
    intercept, fitted_coefs[selected_columns] = fit_least_squares(X[:, selected_columns], y)
    # For such columns, the true error is the noise variance plus the squared coefficient errors.
    return scores | {"true error": 1 + intercept**2 + np.sum((fitted_coefs - true_coefs) ** 2)}


def draw_noise_table(rows: int, predictors: int, seed: int) -> tuple[FloatArray, FloatArray]:
    """Return independent standard normal predictors, and one more column as the noise."""
    columns = create_random_state(seed).standard_normal((1 + predictors, rows))
    return columns[1:].T, columns[0]


def leaky_screening(
    repetitions: int = 100,
    *,
    rows: int = 100,
    predictors: int = 200,
    keep: int = 10,
    signal: float = 0.0,
    seed: int = 1,
) -> Experiment:
    """Measure the leak from screening predictors before the folds instead of inside each.

    Least squares is fitted to the columns that are most correlated with a Gaussian response.
    Scores are five-fold MSEs, and the true error is exact.

    Parameters
    ----------
    repetitions : int, default 100
        The number of simulated data sets, from 2 to 10,000.
    rows : int, default 100
        The rows in each data set, from 20 to 10,000.
    predictors : int, default 200
        The number of columns to screen, from 5 to 2,000.
    keep : int, default 10
        The number of columns kept: at most `predictors`, and at most half of `rows`.
    signal : float, default 0.0
        The standard deviation of the true mean. That of the noise is 1.
    seed : int, default 1
        The seed of all the simulated data.

    Returns
    -------
    Experiment
        With the columns "leaky CV", "honest CV" and "true error". The size of the leak is the
        difference between the first two, which share their rows and folds.
    """
    rows = check_integer(rows, "rows", 20, MAX_ROWS)
    predictors = check_integer(predictors, "predictors", TRUE_PREDICTOR_COUNT, MAX_PREDICTORS)
    keep = check_integer(keep, "keep", 1, min(predictors, rows // 2))
    signal = check_float(signal, "signal", 0)
    results = run_repetitions(
        lambda repetition_seed: compute_screening_scores(
            *draw_noise_table(rows, predictors, repetition_seed), keep, signal
        ),
        repetitions,
        seed,
    )
    effect_clause = (
        f"{TRUE_PREDICTOR_COUNT} have a real effect" if signal else "none has any real effect"
    )
    about = (
        f"{repetitions:,} simulated data sets of {rows:,} rows. Of {predictors:,} columns, "
        f"{effect_clause}. "
        f"Least squares is fitted to the {keep} most correlated with the response. No model can "
        "have a true MSE below 1."
    )
    return Experiment(about, results, _format_finding(results))


def early_median(
    repetitions: int = 100, *, rows: int = 480, missing: float = 0.2, seed: int = 1
) -> Experiment:
    """Measure the leak from imputing a median of all rows instead of each fold's fitting rows.

    Least squares is fitted to simulated policies. Scores are five-fold MSEs, and the true error
    comes from 20,000 new rows.

    Parameters
    ----------
    repetitions : int, default 100
        The number of simulated data sets, from 2 to 10,000.
    rows : int, default 480
        The rows in each data set, from 50 to 10,000.
    missing : float, default 0.2
        The share of rows whose vehicle value is missing, from 0 to 0.6.
    seed : int, default 1
        The seed of all the simulated data.

    Returns
    -------
    Experiment
        With the columns "leaky CV", "honest CV" and "true error". The size of the leak is the
        difference between the first two, which share their rows and folds.
    """
    rows = check_integer(rows, "rows", 50, MAX_ROWS)
    missing = check_float(missing, "missing", 0, 0.6)

    def mask_vehicle_values(X: pd.DataFrame) -> FloatArray:
        is_missing = np.arange(len(X)) < missing * len(X)
        return X.assign(vehicle_value=X["vehicle_value"].mask(is_missing)).to_numpy()

    def impute_median(X: FloatArray, source: FloatArray) -> FloatArray:
        """Return `X` with missing values replaced by the median vehicle value in `source`."""
        return np.where(np.isnan(X), np.nanmedian(source[:, column_index]), X)

    population = policies(POPULATION_ROWS, seed)
    X_new, column_index = (
        mask_vehicle_values(population.X),
        list(population.X).index("vehicle_value"),
    )

    def run_repetition(repetition_seed: int) -> dict[str, float]:
        portfolio = policies(rows, repetition_seed)
        X, y = mask_vehicle_values(portfolio.X), portfolio.y.to_numpy()
        intercept, slopes = fit_least_squares(impute_median(X, X), y)
        error = compute_true_error(population, intercept + impute_median(X_new, X) @ slopes)
        return _compute_leaky_and_honest_scores(
            lambda fitting_rows: impute_median(X, X[fitting_rows]), y
        ) | {"true error": error}

    results = run_repetitions(run_repetition, repetitions, seed)
    about = (
        f"{repetitions:,} simulated books of {rows:,} policies, fitted by least squares. The "
        f"strongest predictor, vehicle_value, is missing at random in {missing:.0%} of the rows."
    )
    return Experiment(about, results, _format_finding(results))
