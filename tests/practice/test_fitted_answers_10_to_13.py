"""The analyses of lessons 10 to 13, refitted by scikit-learn and SciPy, or checked against R."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from sklearn.linear_model import Lasso
from sklearn.metrics import mean_poisson_deviance, root_mean_squared_error
from sklearn.preprocessing import StandardScaler, scale

import helpers as h
from tests.practice.learners import LEARNERS
from tests.practice.test_fitted_answers_05_to_09 import fit_slopes

# The 1se row of cv.glmnet in R (glmnet 5.0, tightly converged), by alpha and number of folds.
R_ROWS = {
    (1, 4): (5, 3139.567),
    (1, 5): (5, 3072.490),
    (1, 6): (5, 3125.485),
    (1, 8): (5, 3131.335),
    (1, 10): (5, 3096.383),
    (0.75, 4): (10, 3227.867),
    (0.75, 5): (10, 3173.891),
    (0.75, 6): (5, 3080.868),
    (0.75, 8): (10, 3221.656),
    (0.75, 10): (10, 3187.257),
    (0.5, 4): (10, 3163.147),
    (0.5, 5): (10, 3098.049),
    (0.5, 6): (5, 3042.634),
    (0.5, 8): (10, 3156.247),
    (0.5, 10): (10, 3119.668),
    (0.25, 4): (20, 3224.550),
    (0.25, 5): (20, 3158.447),
    (0.25, 6): (10, 3063.993),
    (0.25, 8): (20, 3213.384),
    (0.25, 10): (20, 3179.488),
}


@cache
def compute_selection_frequencies(rows, lam):
    samples = [h.data.policies(rows=rows, seed=seed) for seed in range(20)]
    fits = [Lasso(lam, tol=1e-10).fit(scale(sample.X), sample.y).coef_ for sample in samples]
    is_selected = pd.DataFrame(fits, columns=samples[0].X.columns)[["mileage", "utilization"]] != 0
    return *is_selected.mean(), is_selected.all(axis=1).mean()


def fit_and_predict(X, y, fitting_rows, scored_rows, alpha, lambdas):
    Z = StandardScaler().fit(X[fitting_rows]).transform(X)
    return y[fitting_rows].mean() + Z[scored_rows] @ fit_slopes(
        Z[fitting_rows], y[fitting_rows], alpha, lambdas
    )


@cache
def compute_project_rmse(seed):
    """Only the split, the folds and the lambdas to try are taken from the study."""
    policies = h.data.policies(seed=seed)
    study, X, y = h.Study(policies.frame, "severity"), policies.X.to_numpy(), policies.y.to_numpy()
    train, test, folds = study.train_rows, study.test_rows, study.fold_ids.to_numpy()
    candidates = []
    for alpha, path in study.tune().paths.items():
        sum_of_squares = 0
        for is_held_out in (folds == fold for fold in range(5)):
            predicted = fit_and_predict(
                X, y, train[~is_held_out], train[is_held_out], alpha, path.lambdas
            )
            sum_of_squares += ((predicted - y[train[is_held_out], None]) ** 2).sum(axis=0)
        candidates.append((sum_of_squares.min(), alpha, path.lambdas[[sum_of_squares.argmin()]]))
    return root_mean_squared_error(
        y[test], fit_and_predict(X, y, train, test, *min(candidates)[1:])
    )


def fit_poisson_lasso(Z, y, years, lam):
    """The intercept and slopes. Each slope is a positive part less a negative part."""
    design = np.column_stack([np.ones(len(y)), Z, -Z])
    penalty = np.r_[0, np.full(2 * Z.shape[1], lam)]

    def compute_objective(b):
        eta = design @ b + np.log(years)
        return (np.exp(eta) - y * eta).mean() + penalty @ b, design.T @ (np.exp(eta) - y) / len(
            y
        ) + penalty

    bounds = [(None, None)] + [(0, None)] * (len(penalty) - 1)
    b = minimize(compute_objective, 0 * penalty, jac=True, bounds=bounds, tol=1e-13).x
    return b[0], np.subtract(*np.split(b[1:], 2))


@cache
def compute_motor_deviance(seed, lambdas):
    """Only the split and the folds are taken from the study."""
    table = h.data.motor(rows=3000, seed=seed).frame
    study = h.Study(table, "claims", family="poisson", exposure="exposure", exclude=["cost"])
    train, folds = table.loc[study.train_rows], study.fold_ids.to_numpy()
    factors = ["driver", "vehicle", "region", "fuel"]
    X = pd.get_dummies(train[[*factors, "vehicle_age"]], dtype=float)
    X = X.drop(columns=[f"{name}_{train[name].mode()[0]}" for name in factors]).to_numpy()
    y, years = train["claims"].to_numpy(), train["exposure"].to_numpy()
    scores = []
    for lam in lambdas:
        predicted = np.empty(len(y))
        for is_held_out in (folds == fold for fold in range(5)):
            Z = StandardScaler().fit(X[~is_held_out]).transform(X)
            intercept, coefs = fit_poisson_lasso(
                Z[~is_held_out], y[~is_held_out], years[~is_held_out], lam
            )
            predicted[is_held_out] = years[is_held_out] * np.exp(intercept + Z[is_held_out] @ coefs)
        scores.append(mean_poisson_deviance(y, predicted))
    return min(scores)


REFERENCE_FITS = {
    "stability-run-new-samples": lambda data: compute_selection_frequencies(data.rows, data.lam),
    "assess-run-the-project": lambda data: compute_project_rmse(data.seed),
    "r-reproduce-the-call": lambda data: R_ROWS[data.alpha, data.folds],
    "own-declare-and-tune": lambda data: compute_motor_deviance(data.seed, tuple(data.lambdas)),
}


@pytest.mark.parametrize("exercise_id", REFERENCE_FITS)
def test_fitted_answer_matches_reference(exercise_id):
    for learner in LEARNERS:
        question = h.exercise(exercise_id, learner)
        assert question.answer == pytest.approx(
            REFERENCE_FITS[exercise_id](question.data), rel=2e-5
        )
