"""The analyses of lessons 05 to 09, refitted by scikit-learn and SciPy."""

from functools import cache

import numpy as np
import pytest
from scipy.optimize import linprog, minimize
from sklearn.linear_model import enet_path
from sklearn.preprocessing import StandardScaler, scale

import helpers as h
from helpers.practice.bank.tuning_cases import EXAMPLE_SEEDS
from tests.practice.learners import LEARNERS


@cache
def load_example(seed):
    X, y = h.data.simulate(rows=150, predictors=20, seed=seed)
    return X.to_numpy(), y.to_numpy(), h.make_folds(150, 5, seed=seed)


def fit_slopes(Z, y, alpha, lambdas):
    """A column for each lambda. R's objective is the textbook one for a standardized response."""
    response_sd, n = y.std(), len(y)
    if alpha == 0:
        ridge_matrices = [Z.T @ Z / n + lam / response_sd * np.eye(Z.shape[1]) for lam in lambdas]
        return np.column_stack([np.linalg.solve(ridge, Z.T @ y / n) for ridge in ridge_matrices])
    return (
        response_sd
        * enet_path(Z, scale(y), l1_ratio=alpha, alphas=lambdas / response_sd, tol=1e-10)[1]
    )


def compute_fold_losses(seed, alpha, lambdas):
    X, y, folds = load_example(seed)
    losses = []
    for is_held_out in (folds == fold for fold in range(5)):
        Z = StandardScaler().fit(X[~is_held_out]).transform(X)
        predicted = y[~is_held_out].mean() + Z[is_held_out] @ fit_slopes(
            Z[~is_held_out], y[~is_held_out], alpha, lambdas
        )
        losses.append(((predicted - y[is_held_out, None]) ** 2).mean(axis=0))
    return np.array(losses).T


@cache
def score_candidates(seed):
    """(mean, se, alpha, lambda, nonzero) along each default path."""
    X, y, _ = load_example(seed)
    rows = []
    for alpha in (0, 0.5, 1):
        max_lambda = np.abs(scale(X).T @ y).max() / len(y) / max(alpha, 0.001)
        lambdas = max_lambda * 1e-4 ** (np.arange(120 if alpha == 0 else 60) / 99)
        nonzero_counts = np.count_nonzero(fit_slopes(scale(X), y, alpha, lambdas), axis=0)
        for lam, nonzero, losses in zip(
            lambdas, nonzero_counts, compute_fold_losses(seed, alpha, lambdas), strict=True
        ):
            rows.append((losses.mean(), losses.std(ddof=1) / 5**0.5, alpha, lam, nonzero))
    return sorted(rows)


def find_best_candidate(data):
    mean, se, alpha, *_ = score_candidates(data.seed)[0]
    return alpha, mean, se


def apply_one_se_rule(data):
    threshold = sum(score_candidates(data.seed)[0][:2])
    eligible_rows = [row for row in score_candidates(data.seed) if row[0] <= threshold]
    finalists = {row[2]: row for row in sorted(eligible_rows, key=lambda row: row[3])}.values()
    choice = min(finalists, key=lambda row: (row[2 if data.prefer == "ridge" else 4], row[0]))
    return threshold, choice[2], choice[3]


def compare_with_least_squares(data):
    differences = compute_fold_losses(data.seed, 1, np.array([data.lam])) - compute_fold_losses(
        data.seed, 0, [0]
    )
    return differences.mean(), (differences < 0).sum()


def is_separable(X, y):
    signed_design = np.column_stack([np.ones(len(y)), X]) * (2 * y - 1)[:, None]
    return linprog(
        0 * signed_design[0], -signed_design, -np.ones(len(y)), bounds=(None, None)
    ).success


def count_separated_folds(data):
    example = h.data.simulate(60, 10, signal=2.5, family="binomial", seed=data.seed)
    X, y, folds = example.X.to_numpy(), example.y.to_numpy(), h.make_folds(60, 5, seed=data.seed)
    assert not is_separable(X, y), "the prompt says that the fit to all the rows succeeds"
    assert all(is_separable(X[folds == fold], y[folds == fold]) for fold in range(5))
    return sum(is_separable(X[folds != fold], y[folds != fold]) for fold in range(5))


@cache
def fit_poisson_lasso(seed):
    portfolio = h.data.motor(rows=3000, seed=seed)
    X, y, years = (
        portfolio.X.to_numpy(),
        portfolio.y.to_numpy(),
        portfolio.frame["exposure"].to_numpy(),
    )
    # Each slope is a positive part minus a negative part, which makes the penalty smooth.
    design = np.column_stack([np.ones(len(y)), scale(X), -scale(X)])
    penalty = np.r_[0, np.full(2 * X.shape[1], 0.002)]

    def compute_objective(b):
        eta = design @ b
        means = years * np.exp(eta)
        return (means - y * eta).mean() + penalty @ b, (means - y) @ design / len(y) + penalty

    bounds = [(None, None)] + [(0, None)] * (2 * X.shape[1])
    b = minimize(compute_objective, 0 * penalty, jac=True, bounds=bounds, tol=1e-14).x
    coefs = np.subtract(*np.split(b[1:], 2)) / X.std(axis=0)
    young_coef = coefs[portfolio.X.columns.get_loc("driver[young]")]
    return np.exp([b[0] - coefs @ X.mean(axis=0), young_coef])


REFERENCE_FITS = {
    "cv-tune-a-grid": find_best_candidate,
    "one-se-run-the-rule": apply_one_se_rule,
    "paired-run-a-comparison": compare_with_least_squares,
    "unfair-count-the-failures": count_separated_folds,
    "offset-fit-a-lasso": lambda data: fit_poisson_lasso(data.seed),
}


@pytest.mark.parametrize("exercise_id", REFERENCE_FITS)
def test_fitted_answer_matches_reference(exercise_id):
    for learner in LEARNERS:
        question = h.exercise(exercise_id, learner)
        assert question.answer == pytest.approx(
            REFERENCE_FITS[exercise_id](question.data), abs=1e-4
        )


@pytest.mark.parametrize("seed", EXAMPLE_SEEDS)
def test_selection_is_robust_to_solver_tolerance(seed):
    (best_mean, se, *_), *other_candidates = score_candidates(seed)
    assert other_candidates[0][0] - best_mean > 2e-5
    assert min(abs(row[0] - best_mean - se) for row in other_candidates) > 1e-4
