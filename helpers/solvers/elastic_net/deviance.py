"""The deviance of many models on the same rows. In NumPy it would take a third of a grid's time."""

import numpy as np

from ...core.typing import FloatArray
from ..fit_data import FitData
from .compilation import compile_kernel
from .simd import maximum, round_up, sum_lanes
from .tiled_loss import (
    LOSS_CODES,
    OFFSET,
    RESPONSE,
    TILE_SIZE,
    WEIGHT,
    compute_loss_derivatives,
    load_tile,
)

BLOCK_ROW_COUNT = 8 * TILE_SIZE
# The SIMD `exp` clips its result at e^600, so a larger loss than this has overflowed.
OVERFLOW_THRESHOLD = 1e200


@compile_kernel
def accumulate_losses(
    linear_terms: FloatArray,
    intercepts: FloatArray,
    row_data: FloatArray,
    loss_code: int,
    power: float,
    max_abs_eta: float,
    loss_sums: FloatArray,
) -> None:
    """Add each model's weighted loss to `loss_sums`. `linear_terms` is ``coefs @ X.T``."""
    for model in range(len(linear_terms)):
        for start in range(0, linear_terms.shape[1], TILE_SIZE):
            eta = load_tile(linear_terms, (model, start)) + intercepts[model]
            eta = eta + load_tile(row_data, (OFFSET, start))
            eta = -maximum(-maximum(eta, -max_abs_eta), -max_abs_eta)
            y = load_tile(row_data, (RESPONSE, start))
            losses = compute_loss_derivatives(loss_code, y, eta, power)[0]
            loss_sums[model] += sum_lanes(losses * load_tile(row_data, (WEIGHT, start)))


def compute_mean_deviances(
    data: FitData, intercepts: FloatArray, coefs: FloatArray, max_abs_eta: float
) -> FloatArray:
    """Return each non-Gaussian model's mean deviance, with eta clipped to ±`max_abs_eta`."""
    n, family, weights = len(data.y), data.family, data.weights / data.weights.sum()
    # The last tile is padded with copies of the last row, which have weight 0.
    rows = np.minimum(np.arange(round_up(n, TILE_SIZE)), n - 1)
    row_data = np.zeros((3, len(rows)))
    row_data[RESPONSE], row_data[OFFSET] = data.y[rows], data.offset[rows]
    row_data[WEIGHT, :n] = weights
    loss_code, loss_sums = LOSS_CODES[family.loss_function], np.zeros(len(coefs))
    if data.is_sparse:
        coefs = np.asfortranarray(coefs)  # SciPy would otherwise copy it for each block
    for start in range(0, len(rows), BLOCK_ROW_COUNT):
        block = slice(start, start + BLOCK_ROW_COUNT)
        linear_terms = np.ascontiguousarray(coefs @ data.X[rows[block]].T)
        block_data = row_data[:, block].copy()
        accumulate_losses(
            linear_terms, intercepts, block_data, loss_code, family.power, max_abs_eta, loss_sums
        )
    loss_sums[loss_sums > OVERFLOW_THRESHOLD] = np.inf
    return np.maximum(2 * (loss_sums - weights @ family.compute_saturated_loss(data.y)), 0.0)
