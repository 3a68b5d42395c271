"""Fitting an ordinary GLM from a formula, as R's `glm` does."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..core.messages import Parameter
from ..core.parallel import limit_blas_threads
from ..core.typing import BoolArray, FloatArray, VectorLike
from ..core.validation import check_integer
from ..design import ModelFormula, check_table, parse_model_formula
from ..solvers import (
    ConvergenceError,
    GLMData,
    IRLSSolution,
    find_diverging_coefficients,
    find_separated_rows,
)
from ..stats import get_glm_family
from .inference import GLMFit
from .likelihood import fit_glm_arrays
from .model_inputs import ModelInputs, read_model_inputs


def fit_glm(
    frame: pd.DataFrame,
    formula: str,
    family: str = "gaussian",
    link: str | None = None,
    weights: str | VectorLike | None = None,
    reference: Mapping[str, object] | None = None,
    *,
    offset: str | VectorLike | None = None,
    power: float | None = None,
    max_iter: int = 25,
) -> GLMFit:
    """Fit an ordinary GLM by maximum likelihood, with the defaults and the results of R's `glm`.

    Rows with a missing value are omitted and counted. Nothing is imputed and no level is pooled.
    A text, logical or Categorical column is a factor. Its first level is the reference: first in a
    Categorical's order, and otherwise alphabetically. An ordered Categorical gets the same dummies,
    where R would use polynomial contrasts.

    If the outcomes are separated, R prints the values at which its iteration stopped. Here the
    result's `diverged` names the coefficients that have no finite estimate, and `coefficients`
    shows them as infinite, with no standard error. The other coefficients equal R's.

    Parameters
    ----------
    frame : pandas.DataFrame
        The rows to fit.
    formula : str
        Such as "claims ~ age * area + offset(log(years))". The left side may be an expression, such
        as log(y) or events / trials. A binomial response is 0 and 1, a proportion, a logical, or a
        factor whose second level is the event. Terms are joined by + - * : / and ^, and a dot is
        every other column. They may use I(), log(), sqrt(), exp(), abs(), pmin(), pmax(), poly(),
        bs(), scale(), factor(), cut() and is.na(). The model always has an intercept.
    family : str, default "gaussian"
        "gaussian", "binomial", "poisson", "quasipoisson", "gamma", "inverse_gaussian" or "tweedie".
    link : str, optional
        "logit", "probit" or "cloglog" for the binomial; "inverse" for the others; "identity" or
        "log" for any. The default is R's: identity for the Gaussian, logit for the binomial, log
        for counts, inverse for the gamma, and "1/mu^2" for the inverse Gaussian. The Tweedie's is
        log, which is R's `link.power = 0`.
    weights : str or array-like of shape (n,), optional
        A column's name, an expression or the numbers, which must not be negative. For a binomial
        proportion they are the trials. A row of weight 0 gets a fitted value but has no influence.
    reference : dict, optional
        The reference level of a factor, as in ``{"area": "C"}``. This is R's `relevel`.
    offset : str or array-like of shape (n,), optional
        A column's name, an expression such as "log(years)", or the numbers. It is added to the
        linear predictor, together with any offset() in the formula.
    power : float, optional
        The Tweedie variance power, strictly between 1 and 2. The default is 1.5.
    max_iter : int, default 25
        The maximum number of iterations. They stop, as R's do, when the deviance changes by less
        than 1e-8 of itself.

    Returns
    -------
    GLMFit
        The coefficients with their tests, the deviances, predictions and diagnostics.

    Raises
    ------
    InputError
        For invalid input. That includes a value outside the breaks of cut() or the domain of
        log(), for which R would omit the row.
    ConvergenceError
        If the iteration does not converge, or gives means that are impossible for the family.
    """
    table = check_table(frame, "frame")
    model_formula = parse_model_formula(formula, table.columns.tolist())
    glm_family = get_glm_family(family, link, power)
    max_iter = check_integer(max_iter, "max_iter", 1)
    inputs = read_model_inputs(
        table, model_formula, glm_family, weights, offset, reference, max_iter
    )
    with limit_blas_threads():
        return fit_formula(model_formula, inputs)


def fit_formula(formula: ModelFormula, inputs: ModelInputs) -> GLMFit:
    """Fit `formula`, whose variables are among those of `inputs`."""
    data, matrix = inputs.data, inputs.frame.build_matrix(formula.terms)
    solution = fit_glm_arrays(matrix.array, data)
    is_diverged, separated_row_count = _detect_divergence(matrix.array, data, solution)
    if not (solution.is_converged or is_diverged.any()):
        raise ConvergenceError(
            f"The fit of {formula.text} did not converge in {data.max_iter} iterations.",
            parameter="max_iter",
            value=data.max_iter,
            hint=t"Raise {Parameter('max_iter')}, or choose another family or link.",
        )
    null_deviance = _compute_null_deviance(data, solution)
    return GLMFit(
        formula, inputs, matrix, solution, null_deviance, is_diverged, separated_row_count
    )


def _compute_null_deviance(data: GLMData, solution: IRLSSolution) -> float:
    if data.offset.any():
        return fit_glm_arrays(np.empty((len(data.y), 0)), data, solution.mean).deviance
    mean = np.full(len(data.y), np.average(data.y, weights=data.weights))
    has_weight = data.weights > 0
    return float(
        data.weights[has_weight]
        @ data.family.compute_unit_deviance(data.y[has_weight], mean[has_weight])
    )


def _detect_divergence(
    X: FloatArray, data: GLMData, solution: IRLSSolution
) -> tuple[BoolArray, int]:
    """Return a mask of the coefficients with no finite estimate, and the separated rows' count."""
    is_diverged, family = np.zeros_like(solution.is_aliased), data.family.separation_family
    if family is None or not solution.may_be_separated:
        return is_diverged, 0
    has_weight = data.weights > 0
    X = X[np.ix_(has_weight, ~solution.is_aliased[1:])]
    with np.errstate(all="ignore"):
        is_separated_row = find_separated_rows(X, data.y[has_weight], family)
    if is_separated_row.any():
        is_diverged[~solution.is_aliased] = find_diverging_coefficients(X, is_separated_row)
    return is_diverged, int(is_separated_row.sum())
