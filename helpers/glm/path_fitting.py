"""Fitting a penalized GLM at a sequence of lambdas, as R's `glmnet` does."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..core.errors import InputError
from ..core.messages import Parameter
from ..core.parallel import StopFlag
from ..core.typing import DesignLike, FloatArray, VectorLike
from ..core.validation import check_float
from ..solvers import GRID_TOLERANCE, PATH_TOLERANCE, create_path_runner
from ..stats import Family, get_family
from .inputs import check_fit_inputs, check_lambdas
from .layout import ColumnLayout
from .path import Path
from .problem import ValidatedProblem, create_convergence_error

DEFAULT_LAMBDA_COUNT = 100
MIN_PATH_LENGTH = 5
MAX_DEVIANCE_EXPLAINED = 0.999
# No finite lambda sets ridge coefficients to zero, so its grid starts where this alpha's would.
MIN_ALPHA_FOR_LAMBDA_MAX = 0.001


def fit_path(
    X: DesignLike,
    y: VectorLike,
    family: str | Family = "gaussian",
    alpha: float = 1.0,
    lambdas: VectorLike | None = None,
    weights: VectorLike | None = None,
    offset: VectorLike | None = None,
    penalty_factor: VectorLike | Mapping[str, float] | None = None,
    *,
    power: float | None = None,
    textbook: bool = False,
) -> Path:
    """Fit a ridge, lasso or elastic-net GLM at each λ, as R's `glmnet` does.

    Each column is standardized by its weighted mean and standard deviation. With weights v that
    sum to 1, unit deviance d and an unpenalized intercept, the coefficients b minimize::

        Σ v_i d(y_i, μ_i) / 2 + λ Σ f_j (α |b_j| + (1 - α) b_j² / (2c))

    where f are the penalty factors. c is the standard deviation of y - offset for the Gaussian
    family, and 1 for the others. A constant column gets the coefficient 0.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n, p)
        Numbers only, without missing values; for a table with factors, use `Study`. A DataFrame's
        column names are kept. If it is dense, n and p may not both exceed 5,000. A SciPy sparse
        matrix, or a DataFrame with sparse columns, may have 100,000 columns and 100 million nonzero
        entries.
    y : array-like of shape (n,)
        The response. A binomial one is 0 and 1, or proportions with their trials as `weights`.
    family : {"gaussian", "binomial", "poisson", "gamma", "tweedie"}, default "gaussian"
        The distribution of the response. The last three use the log link.
    alpha : float, default 1.0
        The lasso's share of the penalty, from 0 (ridge) to 1 (lasso).
    lambdas : float or array-like, optional
        Non-negative penalty strengths, in any order. The default is R's grid: 100 values evenly
        spaced in log λ, from where the first coefficient becomes nonzero down to 1e-4 of that (0.01
        if n < p). Only the default grid ends early, once the deviance explained stops growing.
    weights : array-like of shape (n,), optional
        Non-negative row weights. A row of weight 0 is left out.
    offset : array-like of shape (n,), optional
        Added to the linear predictor, such as the logarithm of an exposure. Outside the Gaussian
        family it must lie between -100 and 100.
    penalty_factor : array-like of shape (p,) or dict, optional
        A non-negative multiplier of each column's penalty, or ``{name: factor}`` with 1 for the
        other columns. The factors are rescaled to average 1, and 0 leaves a column unpenalized.
    power : float, optional
        The Tweedie variance power, strictly between 1 and 2. The default is 1.5.
    textbook : bool, default False
        Do not divide the Gaussian ridge term by the response's standard deviation, as R does.

    Returns
    -------
    Path
        The fit at each λ. Dense Gaussian fits are exact up to rounding. For the others the
        solver aims at an error of 1e-8 of the largest coefficient.

    Raises
    ------
    ConvergenceError
        If a fit has no finite minimum or does not converge.
    """
    family = get_family(family, power)
    data, layout = check_fit_inputs(X, y, family, weights, offset, penalty_factor, textbook)
    alpha = check_float(alpha, "alpha", 0, 1)
    lambda_values = None if lambdas is None else check_lambdas(lambdas)
    with create_path_runner(data, path_count=1, workers=1, progress=False) as runner:
        problem = ValidatedProblem(data, layout.names)
        [path] = runner.map(
            lambda alpha: solve_path(problem, layout, alpha, lambda_values, runner.stop_flag),
            [alpha],
        )
    return path


def solve_path(
    problem: ValidatedProblem,
    layout: ColumnLayout,
    alpha: float,
    lambdas: FloatArray | None,
    stop_flag: StopFlag,
    tolerance: float = PATH_TOLERANCE,
) -> Path:
    """Return the path at `lambdas` or, for None, on the default grid with early stopping."""
    if lambdas is not None:
        solution = problem.solve(alpha, lambdas, stop_flag=stop_flag, tolerance=tolerance)
        return Path(alpha, lambdas, solution.deviances, layout, problem, solution.coefs)
    lambdas = _compute_default_lambdas(problem, alpha)
    # A failure to converge is irrelevant if the path stops before it.
    solution = problem.solve_until_failure(alpha, lambdas, stop_flag=stop_flag, tolerance=tolerance)
    path = Path(alpha, lambdas, solution.deviances, layout, problem, solution.coefs)
    length = _find_path_length(path.deviance_explained, problem.family)
    if length > len(solution.coefs):
        raise create_convergence_error(alpha, lambdas[len(solution.coefs)])
    return truncate_path(path, length)


def extend_path(path: Path, lambdas: FloatArray, stop_flag: StopFlag) -> Path:
    """Return `path` continued to the smaller `lambdas`, at the tolerance of a grid."""
    initial_coefs = path.solver_coefs[-1]
    solution = path.problem.solve(path.alpha, lambdas, initial_coefs, stop_flag, GRID_TOLERANCE)
    return replace(
        path,
        lambdas=np.append(path.lambdas, lambdas),
        deviances=np.append(path.deviances, solution.deviances),
        solver_coefs=np.vstack([path.solver_coefs, solution.coefs]),
    )


def truncate_path(path: Path, length: int) -> Path:
    return replace(
        path,
        lambdas=path.lambdas[:length],
        deviances=path.deviances[:length],
        solver_coefs=path.solver_coefs[:length],
    )


def _compute_default_lambdas(problem: ValidatedProblem, alpha: float) -> FloatArray:
    if problem.lasso_lambda_max <= 10 * problem.objective.gradient_tolerance:
        raise InputError(
            t"There is no default grid, because no penalized column of {Parameter('X')} has any "
            t"relation to {Parameter('y')}.",
            parameter="lambdas",
            hint=t"Check that neither is constant, or give {Parameter('lambdas')}.",
        )
    min_ratio = 0.01 if problem.row_count < len(problem.scales) else 1e-4
    exponents = np.arange(DEFAULT_LAMBDA_COUNT) / (DEFAULT_LAMBDA_COUNT - 1)
    return problem.lasso_lambda_max / max(alpha, MIN_ALPHA_FOR_LAMBDA_MAX) * min_ratio**exponents


def _find_path_length(deviance_explained: FloatArray, family: Family) -> int:
    """Apply R's early stopping rule, which differs by family, to the default grid."""
    current_deviance_explained = deviance_explained[MIN_PATH_LENGTH - 1 :]
    if family.is_count:
        has_plateaued = (
            current_deviance_explained - deviance_explained[: 1 - MIN_PATH_LENGTH]
            < 1e-4 * current_deviance_explained
        )
    else:
        increments = current_deviance_explained - deviance_explained[MIN_PATH_LENGTH - 2 : -1]
        has_plateaued = increments < 1e-5 * (
            current_deviance_explained if family.is_quadratic else 1
        )
    stop_indices = np.flatnonzero(
        has_plateaued | (current_deviance_explained > MAX_DEVIANCE_EXPLAINED)
    )
    return int(stop_indices[0]) + MIN_PATH_LENGTH if len(stop_indices) else DEFAULT_LAMBDA_COUNT
