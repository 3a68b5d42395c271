"""The compiled passes over a sparse matrix: the loss with its gradient, and the Hessian."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.typing import FloatArray
from ...stats import losses
from .compilation import compile_kernel
from .proximal_newton import SolverSettings, estimate_hessian_error, evaluate_step
from .simd import store, sum_lanes
from .tiled_loss import (
    OFFSET,
    RESPONSE,
    TILE_SIZE,
    WEIGHT,
    compile_for_simd,
    compute_loss_derivatives,
    load_tile,
)

GAUSSIAN = -1  # the loss code of the family that `tiled_loss` does not serve
# Indices on the first axis of `SparseDerivatives.tile`.
ETA, ROW_GRADIENT = range(2)
# Indices on the first axis of `SparseDerivatives.diagonals`.
UNCOUPLED, COUPLED_BOUND = range(2)
# Indices on the first axis of `hessian_points`.
TAIL, BORDER = range(2)

compute_gaussian_loss = compile_for_simd(losses.compute_gaussian_loss)


class SparseRows(NamedTuple):
    """A `SparseLayout`'s matrix, or its `PatternMatrix.encoded_matrix`.

    Unsigned indices avoid numba's check for negative ones."""

    row_starts: NDArray[np.uint32]
    columns: NDArray[np.uint32]
    values: FloatArray
    row_data: FloatArray  # as in `TiledMatrix`
    uncoupled_row_count: int
    loss_code: int
    power: float


class SparseDerivatives(NamedTuple):
    """The arrays that a pass writes to."""

    tile: FloatArray  # shape (2, TILE_SIZE)
    hessian_weights: FloatArray  # each row's second derivative times its weight
    # Shape (coefficients, border size). Its square top is filled up to the diagonal.
    border: FloatArray
    # The tail's diagonal from the uncoupled rows, and a diagonal that dominates the coupled rows'
    # block: by Cauchy-Schwarz, x xᵀ is at most diag(|x|) Σ|x|.
    diagonals: FloatArray


@compile_kernel
def accumulate_derivatives(
    rows: SparseRows,
    coefs: FloatArray,
    gradient: FloatArray,
    derivatives: SparseDerivatives,
) -> float:
    """Return the loss at `coefs`, and add its gradient and the uncoupled rows' diagonal."""
    row_starts, columns, values, row_data, uncoupled_row_count, loss_code, power = rows
    tile, hessian_weights, _, diagonals = derivatives
    row_count, coef_count, one = len(row_starts) - 1, np.uintp(diagonals.shape[1]), np.uintp(1)
    # The loops over a row skip its first entry, which is the intercept's 1.
    loss_sums = gradient_sums = load_tile(row_data, (0, OFFSET, 0)) * 0.0
    for tile_index in range(len(row_data)):
        first_row = tile_index * TILE_SIZE
        lane_count = min(TILE_SIZE, row_count - first_row)
        store(tile, (ETA, 0), load_tile(row_data, (0, OFFSET, 0)) * 0.0)  # for the padding rows
        for lane in range(lane_count):
            row, product = np.uintp(first_row + lane), coefs[0]
            for entry in range(row_starts[row] + one, np.uintp(row_starts[row + one])):
                product += values[entry] * coefs[columns[entry]]
            tile[ETA, lane] = product

        eta = load_tile(tile, (ETA, 0)) + load_tile(row_data, (tile_index, OFFSET, 0))
        y = load_tile(row_data, (tile_index, RESPONSE, 0))
        weight = load_tile(row_data, (tile_index, WEIGHT, 0))
        if loss_code == GAUSSIAN:
            loss, raw_gradient, _ = compute_gaussian_loss(y, eta, power)
            hessian_weight = weight
        else:
            loss, raw_gradient, raw_hessian = compute_loss_derivatives(loss_code, y, eta, power)
            hessian_weight = weight * raw_hessian
        loss_sums, gradient_sums = loss_sums + weight * loss, gradient_sums + weight * raw_gradient
        store(tile, (ROW_GRADIENT, 0), weight * raw_gradient)
        store(hessian_weights, (first_row,), hessian_weight)

        for lane in range(lane_count):
            row, row_gradient = np.uintp(first_row + lane), tile[ROW_GRADIENT, lane]
            start, end = np.uintp(row_starts[row]), np.uintp(row_starts[row + one])
            for entry in range(start + one, end):
                gradient[columns[entry]] += row_gradient * values[entry]
            # Only its last entry can be in an uncoupled row's tail.
            column, value = columns[end - one], values[end - one]
            if first_row + lane < uncoupled_row_count and column < coef_count:
                diagonals[UNCOUPLED, column] += hessian_weights[row] * value * value
    gradient[0] += sum_lanes(gradient_sums)
    return sum_lanes(loss_sums)


@compile_kernel
def accumulate_border(rows: SparseRows, derivatives: SparseDerivatives) -> None:
    """Add the Hessian's border and the coupled rows' bound, with the weights of the last pass."""
    row_starts, columns, values = rows[:3]
    _, hessian_weights, border, diagonals = derivatives
    border_size, one = np.uintp(border.shape[1]), np.uintp(1)
    for row in range(len(row_starts) - 1):
        start, end = np.uintp(row_starts[row]), np.uintp(row_starts[row + 1])
        row_weight, border_end, tail_norm = hessian_weights[row], start, 0.0
        for entry in range(start, end):
            if columns[entry] < border_size:
                border_end = entry + one
            else:
                tail_norm += abs(values[entry])
            border_row, weighted_value = border[columns[entry]], row_weight * values[entry]
            for other_entry in range(start, border_end):
                border_row[columns[other_entry]] += weighted_value * values[other_entry]
        if row >= rows.uncoupled_row_count:
            for entry in range(border_end, end):
                bound = row_weight * tail_norm * abs(values[entry])
                diagonals[COUPLED_BOUND, columns[entry]] += bound


@compile_kernel
def evaluate_sparse_step(
    vectors: FloatArray,
    hessian_points: FloatArray,
    border_share: float,
    loss: float,
    settings: SolverSettings,
) -> tuple[float, float, bool]:
    """Apply the dense solver's test to a step. Return the loss, the border's error and the result.

    `hessian_points` are where the tail and the border were computed. The border's error affects
    only `border_share` of the step.
    """
    coef_count, sensitivity = vectors.shape[1], settings.curvature_sensitivity
    tail_error = estimate_hessian_error(
        hessian_points, np.intp(TAIL), vectors, coef_count, sensitivity
    )
    border_error = estimate_hessian_error(
        hessian_points, np.intp(BORDER), vectors, coef_count, sensitivity
    )
    error = max(tail_error, border_share * border_error)
    loss, _, is_converged = evaluate_step(vectors, coef_count, np.intp(0), loss, error, settings)
    return loss, border_error, is_converged
