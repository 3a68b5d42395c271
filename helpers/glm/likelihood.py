"""An ordinary GLM on arrays: its fit, with named errors, and the statistics that R reports."""

import numpy as np

from ..core.messages import Parameter
from ..core.typing import FloatArray
from ..solvers import ConvergenceError, GLMData, InvalidMeanError, IRLSSolution, solve_irls


def fit_glm_arrays(
    X: FloatArray, data: GLMData, initial_mean: FloatArray | None = None
) -> IRLSSolution:
    """Fit an intercept and the columns of `X`, or raise if the means leave their range."""
    family = data.family
    try:
        return solve_irls(X, data, initial_mean)
    except InvalidMeanError, np.linalg.LinAlgError, OverflowError:
        hint = "Look for extreme values in the response, the offset and the predictors."
        if family.link.power:
            safe_link = "logit" if family.is_probability else "log"
            hint = f"The {safe_link} link keeps every mean in range."
        raise ConvergenceError(
            t"The {family.label} model with {Parameter('link', family.link.name)} can't be "
            t"fitted: an iteration gave means that are impossible for the family.",
            parameter="link",
            value=family.link.name,
            hint=hint,
        ) from None


def count_residual_df(solution: IRLSSolution, data: GLMData) -> int:
    """Return the number of rows with positive weight, less the rank."""
    return int(np.count_nonzero(data.weights)) - solution.rank


def compute_working_residuals(solution: IRLSSolution, data: GLMData) -> FloatArray:
    """Return the residuals on the scale of the linear predictor."""
    with np.errstate(all="ignore"):
        return (data.y - solution.mean) / data.family.link.differentiate(
            solution.eta, solution.mean
        )


def estimate_dispersion(solution: IRLSSolution, data: GLMData) -> float:
    """Return 1, or else Pearson's statistic for each residual degree of freedom."""
    if not data.family.has_dispersion:
        return 1.0
    df_residual = count_residual_df(solution, data)
    if df_residual == 0:
        return np.nan
    squared_pearson_residuals = (
        solution.working_weights * compute_working_residuals(solution, data) ** 2
    )
    return float(squared_pearson_residuals[data.weights > 0].sum() / df_residual)


def compute_log_likelihood(solution: IRLSSolution, data: GLMData) -> float:
    """Return R's `logLik`, which is NaN for a family that has none."""
    if data.family.log_likelihood is None:
        return np.nan
    has_weight = data.weights > 0
    if data.family.is_gaussian and not has_weight.all():
        return -np.inf  # R gives a row of weight 0 an infinite variance
    arrays = data.y[has_weight], solution.mean[has_weight], data.weights[has_weight]
    with np.errstate(all="ignore"):
        return float(data.family.log_likelihood(*arrays, solution.deviance))


def compute_criterion(solution: IRLSSolution, data: GLMData, k: float = 2.0) -> float:
    """Return R's `extractAIC`, which charges `k` for each coefficient and 2 for a dispersion."""
    parameter_count = data.family.count_parameters(solution.rank)
    aic = 2 * parameter_count - 2 * compute_log_likelihood(solution, data)
    # R counts each row of weight 0 with the coefficients, which adds a constant.
    return aic + (k - 2) * (len(data.y) - count_residual_df(solution, data))
