"""Comparing a penalized model with its baseline: tuning on the scored folds, and pairing."""

from functools import partial

import numpy as np

from ..core.typing import FloatArray, IntArray
from ..core.validation import check_float, check_integer
from ..data import simulate
from ..model_selection import Grid, Split, cv_grid, make_folds, make_splits
from .experiment import (
    FOLD_COUNT,
    MAX_ROWS,
    POPULATION_ROWS,
    Experiment,
    compute_cv_mse,
    compute_true_error,
    format_mean_difference,
    format_rounded,
    predict_by_least_squares,
    run_repetitions,
    spawn_seeds,
)

MAX_PREDICTORS = 200

_tune_grid = partial(cv_grid, workers=1, progress=False)


def _check_dimensions(rows: int, predictors: int) -> tuple[int, int]:
    """Return `rows` and `predictors`, or raise unless every fold can fit the baseline."""
    rows = check_integer(rows, "rows", 20, MAX_ROWS)
    return rows, check_integer(predictors, "predictors", 1, min(rows // 2, MAX_PREDICTORS))


def _predict_with_best_candidate(grid: Grid, X: FloatArray) -> FloatArray:
    return grid.paths[grid.best.alpha].predict(X, lam=grid.best.lam)


def _compute_baseline_score(X: FloatArray, y: FloatArray, fold_ids: IntArray) -> float:
    return compute_cv_mse(partial(predict_by_least_squares, X, y), y, make_splits(fold_ids))


def _compute_nested_score(X: FloatArray, y: FloatArray, fold_ids: IntArray) -> float:
    """Return the cross-validated MSE of the whole procedure, which tunes again in each fold."""

    def tune_and_predict(split: Split) -> FloatArray:
        grid = _tune_grid(X[split.fitting_rows], y[split.fitting_rows], folds=FOLD_COUNT)
        return _predict_with_best_candidate(grid, X[split.held_out_rows])

    return compute_cv_mse(tune_and_predict, y, make_splits(fold_ids))


def unnested_tuning(
    repetitions: int = 40,
    *,
    rows: int = 100,
    predictors: int = 20,
    signal: float = 0.5,
    seed: int = 1,
) -> Experiment:
    """Measure the optimism of a grid's best mean, against nested cross-validation.

    The response is Gaussian, scores are MSEs, and cross-validation has five folds.

    Parameters
    ----------
    repetitions : int, default 40
        The number of simulated data sets, from 2 to 10,000.
    rows : int, default 100
        The rows in each data set, from 20 to 10,000.
    predictors : int, default 20
        The number of columns: at most 200, and at most half of `rows`.
    signal : float, default 0.5
        The standard deviation of the true mean. That of the noise is 1.
    seed : int, default 1
        The seed of all the simulated data.

    Returns
    -------
    Experiment
        With the columns "tuning score", "nested score", "baseline" and "true error". The true
        error is that of the model fitted on all rows, on 20,000 new rows.
    """
    rows, predictors = _check_dimensions(rows, predictors)
    population = simulate(POPULATION_ROWS, predictors, signal=signal, seed=seed)
    X_new, fold_ids = population.X.to_numpy(), make_folds(rows, FOLD_COUNT)

    def run_repetition(repetition_seed: int) -> dict[str, float]:
        X, y = map(np.asarray, simulate(rows, predictors, signal=signal, seed=repetition_seed))
        grid = _tune_grid(X, y, folds=fold_ids)
        return {
            "tuning score": grid.best.mean,
            "nested score": _compute_nested_score(X, y, fold_ids),
            "baseline": _compute_baseline_score(X, y, fold_ids),
            "true error": compute_true_error(population, _predict_with_best_candidate(grid, X_new)),
        }

    results = run_repetitions(run_repetition, repetitions, seed)
    about = (
        f"{repetitions:,} simulated data sets of {rows:,} rows and {predictors} predictors. The "
        f"tuning score is the best {FOLD_COUNT}-fold mean over α and λ. The nested score and the "
        "unpenalized baseline use the same folds. The true error is the final model's, on new rows."
    )
    tuning_scores, nested_scores, baseline_scores = (results[name] for name in results.columns[:3])
    finding = (
        f"On average the tuning score is {format_mean_difference(tuning_scores, nested_scores)}. "
        "The penalized model beats "
        f"the baseline in {(tuning_scores < baseline_scores).sum():,} of {repetitions:,} "
        f"repetitions by its tuning score, and in {(nested_scores < baseline_scores).sum():,} by "
        "its nested score."
    )
    return Experiment(about, results, finding)


def pairing(
    repetitions: int = 100,
    *,
    rows: int = 200,
    predictors: int = 20,
    signal: float = 0.5,
    lam: float = 0.05,
    seed: int = 1,
) -> Experiment:
    """Measure how much pairing reduces the variance of a comparison.

    Each result is a lasso's five-fold MSE minus the unpenalized baseline's.

    Parameters
    ----------
    repetitions : int, default 100
        The number of simulated data sets, from 2 to 10,000.
    rows : int, default 200
        The rows in each data set, from 20 to 10,000.
    predictors : int, default 20
        The number of columns: at most 200, and at most half of `rows`.
    signal : float, default 0.5
        The standard deviation of the true mean. That of the noise is 1.
    lam : float, default 0.05
        The lasso's penalty strength, at least 0.
    seed : int, default 1
        The seed of all the simulated data.

    Returns
    -------
    Experiment
        With a column for each way to score the baseline: "same rows, same folds",
        "same rows, other folds" and "other rows".
    """
    rows, predictors = _check_dimensions(rows, predictors)
    lam = check_float(lam, "lam", 0)

    def run_repetition(repetition_seed: int) -> dict[str, float]:
        main_seed, other_seed = spawn_seeds(repetition_seed, 2)
        X, y = map(np.asarray, simulate(rows, predictors, signal=signal, seed=main_seed))
        X_other, y_other = map(
            np.asarray, simulate(rows, predictors, signal=signal, seed=other_seed)
        )
        fold_ids = make_folds(rows, FOLD_COUNT, seed=main_seed)
        other_fold_ids = make_folds(rows, FOLD_COUNT, seed=other_seed)
        lasso_score = _tune_grid(X, y, alphas=[1], lambdas=[lam], folds=fold_ids).best.mean
        return {
            "same rows, same folds": lasso_score - _compute_baseline_score(X, y, fold_ids),
            "same rows, other folds": lasso_score - _compute_baseline_score(X, y, other_fold_ids),
            "other rows": lasso_score - _compute_baseline_score(X_other, y_other, fold_ids),
        }

    results = run_repetitions(run_repetition, repetitions, seed)
    about = (
        f"{repetitions:,} simulated data sets of {rows:,} rows and {predictors} predictors. Each "
        f"result is the {FOLD_COUNT}-fold MSE of a lasso, with λ fixed at {lam:g}, minus that "
        "of the unpenalized baseline. A negative result favors the lasso."
    )
    paired_sd, other_folds_sd, other_rows_sd = results.std()
    other_folds_ratio = format_rounded(other_folds_sd / paired_sd)
    other_rows_ratio = format_rounded(other_rows_sd / paired_sd)
    win_counts = (results < 0).sum().tolist()
    finding = (
        f"Against the paired difference, the standard deviation is {other_folds_ratio} "
        f"times as large on other folds and {other_rows_ratio} times on other rows. Of "
        f"{repetitions:,} repetitions, the lasso comes out ahead in {win_counts[0]:,} when paired, "
        f"in {win_counts[1]:,} on other folds and in {win_counts[2]:,} on other rows."
    )
    return Experiment(about, results, finding, "Lasso minus baseline (MSE)")
