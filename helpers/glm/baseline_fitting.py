"""Fitting the matched baseline: the same GLM without a penalty."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
lazy from scipy import sparse

from ..core.matrices import fits_dense_limits
from ..core.typing import DesignLike, FloatArray, VectorLike
from ..core.validation import create_error
from ..solvers import (
    FitData,
    NewtonSolver,
    compute_boundary_signs,
    find_basis,
    find_separation,
    find_varying_columns,
)
from ..stats import Family, get_family
from .baseline import Baseline
from .failures import (
    ConstantOutcome,
    DesignTooLarge,
    Failure,
    FailureCause,
    NoConvergence,
    SeparatedOutcomes,
    TooManyCoefficients,
)
from .inputs import check_fit_inputs
from .layout import ColumnLayout
lazy from ..solvers import ElasticNetProblem, find_independent_columns


def fit_baseline(
    X: DesignLike,
    y: VectorLike,
    family: str | Family = "gaussian",
    weights: VectorLike | None = None,
    offset: VectorLike | None = None,
    *,
    power: float | None = None,
    names: Sequence[str] | None = None,
) -> Baseline:
    """Fit a GLM with an intercept and no penalty, by maximum likelihood.

    A fit is accepted only if its gradient is zero. Separation, complete or quasi-complete, is
    decided by linear programming and never by the size of a coefficient. On a large sparse design,
    the columns that separate on their own are named, and others may separate in combination.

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
    weights : array-like of shape (n,), optional
        Non-negative row weights. A row of weight 0 is left out.
    offset : array-like of shape (n,), optional
        Added to the linear predictor, such as the logarithm of an exposure. Outside the Gaussian
        family it must lie between -100 and 100.
    power : float, optional
        The Tweedie variance power, strictly between 1 and 2. The default is 1.5.
    names : sequence of str, optional
        The column names, for an `X` that has none.

    Returns
    -------
    Baseline
        The fit. If there is none, its `failure` says why and its coefficients are NaN.
    """
    family = get_family(family, power)
    data, layout = check_fit_inputs(X, y, family, weights, offset)
    if names is not None:
        layout = replace(layout, names=tuple(map(str, names)))
        if len(layout.names) != data.X.shape[1]:
            problem = f"has {len(layout.names)} entries for {data.X.shape[1]} columns."
            raise create_error("names", problem, value=layout.names)
    if not data.weights.all():
        data = data.select_rows(np.flatnonzero(data.weights))

    try:
        with np.errstate(all="ignore"):
            result = _maximize_likelihood(data, layout)
    except (ArithmeticError, np.linalg.LinAlgError) as error:
        result = NoConvergence(str(error))
    if isinstance(result, Baseline):
        return result
    coefs = np.full(len(layout.names), np.nan)
    return Baseline(family, layout, np.nan, coefs, failure=Failure.from_cause(result))


def _maximize_likelihood(data: FitData, layout: ColumnLayout) -> Baseline | FailureCause:
    X, y, family = data.X, data.y, data.family
    if X.shape[1] >= len(y):
        coefficient_count = 1 + int(find_varying_columns(X).sum())
        if coefficient_count > len(y):
            return TooManyCoefficients(coefficient_count, len(y))
    if abs(compute_boundary_signs(y, family).mean()) == 1:
        return ConstantOutcome(float(y[0]))
    if isinstance(X, np.ndarray):
        return _fit_dense(X, data, layout)
    result = _detect_separation(data, layout.names) or _fit_sparse(data, layout)
    if isinstance(result, DesignTooLarge) and fits_dense_limits(X.shape):
        X = X.toarray()
        return _fit_dense(X, replace(data, X=X), layout)
    return result


def _fit_sparse(data: FitData, layout: ColumnLayout) -> Baseline | DesignTooLarge:
    row_count, column_count = data.X.shape
    rows = np.arange(row_count)
    problem = ElasticNetProblem(data, rows)
    is_independent = find_independent_columns(problem.get_standardized_design())
    if is_independent is None:
        return DesignTooLarge(column_count + 1, row_count, is_diverging=False)
    if not is_independent.all():
        X = sparse.csr_array(data.X * is_independent)
        problem = ElasticNetProblem(replace(data, X=X), rows)
    solution = problem.solve_until_failure(alpha=0.0, lambdas=np.zeros(1))
    if not len(solution.coefs):
        return DesignTooLarge(column_count + 1, row_count, is_diverging=True)
    intercepts, coefs = problem.unstandardize(solution.coefs)
    dropped_names = tuple(layout.names[j] for j in np.flatnonzero(~is_independent))
    return Baseline(data.family, layout, float(intercepts[0]), coefs[0], dropped_names)


def _fit_dense(X: FloatArray, data: FitData, layout: ColumnLayout) -> Baseline | FailureCause:
    y, family = data.y, data.family
    # For counts, the separation test costs less than one Newton step. For the binomial it costs
    # more than the whole fit, whose iterations usually prove that there is no separation.
    if not family.is_probability and (cause := _detect_separation(data, layout.names)):
        return cause
    basis = find_basis(X)
    solver = NewtonSolver(basis.design, y, family, data.weights, data.offset)
    may_be_separated = family.is_probability and not solver.certify_no_separation()
    if may_be_separated and (cause := _detect_separation(data, layout.names)):
        return cause

    design_coefs = solver.solve()
    if design_coefs is None:
        return NoConvergence("the likelihood's gradient did not reach zero")
    dropped_names = tuple(layout.names[j] for j in np.flatnonzero(~basis.is_independent))
    return Baseline(family, layout, *basis.unstandardize(design_coefs), dropped_names)


def _detect_separation(data: FitData, names: tuple[str, ...]) -> SeparatedOutcomes | None:
    separation = find_separation(data.X, data.y, data.family)
    if separation is None:
        return None
    return SeparatedOutcomes(
        single_columns=tuple(names[j] for j in separation.single_columns),
        joint_columns=tuple(names[j] for j in separation.joint_columns),
        contributing_columns=tuple(names[j] for j in separation.contributing_columns),
        separated_row_count=int(separation.is_separated_row.sum()),
        row_count=len(data.y),
        is_binomial=data.family.is_probability,
    )
