"""Univariate screening of design columns."""

import numpy as np

from ..core.matrices import compute_column_ranges, compute_sparse_moments
from ..core.typing import IntArray, Matrix
from ..stats import Family
from .response import Response


def screen_columns(X: Matrix, response: Response, family: Family, count: int) -> IntArray:
    """Return, ascending, the `count` columns most correlated with the null model's residuals."""
    weights = response.weights / response.weights.sum()
    with np.errstate(invalid="ignore"):  # rows without any event have no finite intercept
        gradients = family.compute_loss_derivatives(response.y, response.compute_null_eta(family))[
            1
        ]
    if isinstance(X, np.ndarray):
        X_centered = X - X[np.argmax(weights)]  # makes a constant column exactly zero
        X_centered -= weights @ X_centered
        variances, covariances = weights @ X_centered**2, (weights * gradients) @ X_centered
    else:
        minima, maxima = compute_column_ranges(X)
        variances = np.where(minima < maxima, compute_sparse_moments(X, weights)[1], 0.0)
        covariances = (weights * (gradients - weights @ gradients)) @ X
    standard_deviations = np.sqrt(np.maximum(variances, 0.0))
    scores = np.abs(covariances) / np.where(standard_deviations > 0, standard_deviations, np.inf)
    return np.sort(np.argsort(-scores, kind="stable")[:count])
