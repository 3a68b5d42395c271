"""Means and covariances: the sufficient statistics of a Gaussian fit and of its squared error."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...core.typing import FloatArray, IntArray
from ..fit_data import FitData

BLOCK_CELL_COUNT = 60_000
MIN_BLOCK_ROW_COUNT = 256


@dataclass(frozen=True, eq=False)
class Moments:
    """The weighted moments of the columns of X, followed by y - offset."""

    total_weight: float
    means: FloatArray
    covariance: FloatArray

    def compute_mse(self, intercepts: FloatArray, coefs: FloatArray) -> FloatArray:
        """Return each model's weighted MSE: its residuals' variance plus their squared mean."""
        residual_coefs = np.column_stack([-coefs, np.ones(len(coefs))])
        variances = np.einsum("ij,ij->i", residual_coefs @ self.covariance, residual_coefs)
        return np.maximum(variances, 0.0) + np.square(residual_coefs @ self.means - intercepts)


def compute_moments(data: FitData, rows: IntArray) -> Moments:
    """Return the moments of `rows`, computed in one pass over cache-sized blocks."""
    p = data.X.shape[1]
    weights, response = data.weights[rows], data.y[rows] - data.offset[rows]
    # Subtracting the row with the largest weight prevents cancellation in a column with a large
    # mean, and gives a constant column a variance of exactly zero.
    origin_index = weights.argmax()
    origin = np.append(data.X[rows[origin_index]], response[origin_index])
    is_weighted = weights.min() < weights[origin_index]
    block_size = max(BLOCK_CELL_COUNT // (p + 2), MIN_BLOCK_ROW_COUNT)
    buffer = np.empty((min(block_size, len(rows)), p + 2))
    cross_products = np.zeros((p + 2, p + 2))
    for start in range(0, len(rows), block_size):
        span = slice(start, start + block_size)
        block = buffer[: len(rows[span])]
        np.subtract(data.X[rows[span]], origin[:p], out=block[:, :p])
        block[:, p], block[:, p + 1] = response[span] - origin[p], 1.0
        if is_weighted:
            block *= np.sqrt(weights[span])[:, None]
        cross_products += block.T @ block
    cross_products /= cross_products[-1, -1]
    mean_deviations = cross_products[-1, :-1]
    covariance = cross_products[:-1, :-1] - np.outer(mean_deviations, mean_deviations)
    return Moments(weights.sum(), origin + mean_deviations, covariance)


def merge_moments(parts: Sequence[Moments]) -> Moments:
    """Return the moments of the union of disjoint sets of rows.

    Subtracting a fold from the total would be faster, but a held-out outlier would then affect
    the fit through rounding errors.
    """
    total_weights = np.array([part.total_weight for part in parts])
    proportions = total_weights / total_weights.sum()
    shifted_means = np.array([part.means for part in parts]) - parts[0].means
    shifted_grand_mean = proportions @ shifted_means
    deviations = shifted_means - shifted_grand_mean
    covariance = deviations.T * proportions @ deviations
    for proportion, part in zip(proportions, parts, strict=True):
        covariance += proportion * part.covariance
    return Moments(total_weights.sum(), parts[0].means + shifted_grand_mean, covariance)
