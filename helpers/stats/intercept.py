"""The null model: an intercept and an offset, with no predictors."""

import numpy as np

from ..core.typing import FloatArray
from .families import Family

MAX_ITER = 500
STEP_TOLERANCE = 1e-12


def fit_intercept(family: Family, y: FloatArray, weights: FloatArray, offset: FloatArray) -> float:
    """Return the maximum-likelihood intercept of the model that has no predictors.

    The arguments are not validated. The result is infinite if there is no finite estimate, as
    when `y` has no event.
    """
    weights = weights / weights.sum()
    if family.link_name == "log":
        return _solve_log_link_intercept(y, weights, offset, family.power)
    intercept = compute_initial_intercept(family, y, weights, offset)
    if family.is_quadratic or not offset.any() or not np.isfinite(intercept):
        return intercept
    for _ in range(MAX_ITER):
        _, gradient, hessian = family.compute_loss_derivatives(y, intercept + offset)
        # A Newton step longer than 1 can overshoot under the logit link.
        step = float(np.clip(weights @ gradient / np.sum(weights * hessian), -1, 1))
        intercept -= step
        if abs(step) < STEP_TOLERANCE:
            break
    return intercept


def compute_initial_intercept(
    family: Family, y: FloatArray, weights: FloatArray, offset: FloatArray
) -> float:
    """Return a closed-form starting value for the intercept, for `weights` that sum to 1.

    It equals `fit_intercept` for the Gaussian and Poisson families, or if `offset` is constant.
    """
    if family.link_name == "log":
        return _solve_log_link_intercept(y, weights, offset, power=1.0)
    if family.is_probability and weights @ (1 - y) == 0:
        return np.inf  # `weights @ y` may differ from 1 by rounding
    return float(family.apply_link(weights @ y) - weights @ offset)


def _solve_log_link_intercept(
    y: FloatArray, weights: FloatArray, offset: FloatArray, power: float
) -> float:
    """Solve the score equation Σ w (y - μ) μ^(1 - power) = 0, where μ = exp(intercept + offset)."""
    max_offset = offset.max()
    relative_exposure = np.exp(offset - max_offset)  # shifted to prevent overflow
    observed_total = weights @ (y * relative_exposure ** (1 - power))
    expected_total = weights @ relative_exposure ** (2 - power)
    with np.errstate(divide="ignore"):
        return float(np.log(observed_total) - np.log(expected_total) - max_offset)
