"""The compiled passes over the data: the loss with its gradient, and the Hessian."""

from types import FunctionType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.typing import FloatArray
from ...stats import losses
from . import simd_math
from .active_set import COEFS, DELTA, GRADIENT, subtract_gram_rows
from .compilation import CompiledFunction, compile_inline, compile_internal
from .simd import (
    ACCUMULATOR_WIDTH,
    VECTOR_WIDTH,
    Vector,
    accumulate_masked,
    add_masked,
    apply_mask,
    create_load_function,
    store,
    sum_lanes,
)

TILE_SIZE = 32
FULL_TILE_MASK = 2**TILE_SIZE - 1
TILES_PER_HESSIAN_BLOCK = 2

# Indices on the second axis of `TiledMatrix.row_data`.
RESPONSE, WEIGHT, OFFSET = range(3)
# Indices on the second axis of `TiledMatrix.indicators`.
COEF_INDEX, ROW_MASK = range(2)
# Compiled code selects a loss by an integer, so that one compilation serves every family.
BINOMIAL, POISSON, GAMMA, TWEEDIE = range(4)
LOSS_CODES: dict[losses.LossFunction, int] = {
    losses.compute_binomial_loss: BINOMIAL,
    losses.compute_poisson_loss: POISSON,
    losses.compute_gamma_loss: GAMMA,
    losses.compute_tweedie_loss: TWEEDIE,
}

load_tile = create_load_function(TILE_SIZE)
load_accumulator = create_load_function(ACCUMULATOR_WIDTH)


class TiledMatrix(NamedTuple):
    """The data in tiles of `TILE_SIZE` rows, so that a pass reads memory once, sequentially.

    Coefficients are ordered as dense columns, the intercept, and then indicator columns. The
    intercept is stored as an indicator. Indicators use a compressed sparse layout: a tile has an
    entry for each one that is nonzero in any of its rows, with a bit for each row. A row where an
    indicator is a fraction has an entry of its own.
    """

    dense: FloatArray  # shape (tiles, dense columns, TILE_SIZE)
    tile_starts: NDArray[np.uint32]  # each tile's first entry in `indicators`, and then the end
    indicators: NDArray[np.uint32]  # shape (entries, 2)
    entry_values: FloatArray  # 1, or the fraction
    row_data: FloatArray  # shape (tiles, 3, TILE_SIZE)
    column_multipliers: FloatArray  # an indicator's nonzero value, or 1 for a dense column
    loss_code: int
    power: float


class PassBuffers(NamedTuple):
    gradient_sums: FloatArray  # shape (coefficients, ACCUMULATOR_WIDTH)
    hessian_weights: FloatArray  # each row's second derivative times its weight
    row_block: FloatArray  # the dense columns of a few tiles, in row-major order


def compile_for_simd(loss_function: losses.LossFunction) -> CompiledFunction:
    """Compile a family's loss, with `exp`, `log1p` and `abs` bound to their SIMD versions."""
    namespace = {
        "exp": simd_math.exp,
        "log1p": simd_math.log1p,
        "abs": simd_math.absolute,
        "__name__": __name__,
    }
    return compile_inline(FunctionType(loss_function.__code__, namespace))


compute_binomial_loss = compile_for_simd(losses.compute_binomial_loss)
compute_poisson_loss = compile_for_simd(losses.compute_poisson_loss)
compute_gamma_loss = compile_for_simd(losses.compute_gamma_loss)
compute_tweedie_loss = compile_for_simd(losses.compute_tweedie_loss)


@compile_inline
def compute_loss_derivatives(
    loss_code: int, y: Vector, eta: Vector, power: float
) -> tuple[Vector, Vector, Vector]:
    if loss_code == BINOMIAL:
        return compute_binomial_loss(y, eta, power)
    if loss_code == POISSON:
        return compute_poisson_loss(y, eta, power)
    if loss_code == GAMMA:
        return compute_gamma_loss(y, eta, power)
    return compute_tweedie_loss(y, eta, power)


@compile_internal
def compute_loss_and_gradient(
    matrix: TiledMatrix,
    buffers: PassBuffers,
    vectors: FloatArray,
    coef_count: int,
    store_hessian_weights: bool,
) -> float:
    """Return the loss at COEFS and write its gradient to GRADIENT. DELTA is overwritten."""
    dense, tile_starts, indicators, entry_values, row_data, column_multipliers = matrix[:6]
    loss_code, power = matrix.loss_code, matrix.power
    gradient_sums, hessian_weights, _ = buffers
    for j in range(coef_count):
        vectors[DELTA, j] = vectors[COEFS, j] * column_multipliers[j]
        for lane in range(ACCUMULATOR_WIDTH):
            gradient_sums[j, lane] = 0.0

    # The loop is pipelined: it computes one tile's eta while it sums the previous tile's gradient.
    loss_sums = gradient = load_tile(row_data, (0, OFFSET, 0)) * 0.0
    for iteration in range(len(dense) + 1):
        tile, previous_tile = min(iteration, len(dense) - 1), max(iteration - 1, 0)
        eta = load_tile(row_data, (tile, OFFSET, 0))
        for entry in range(tile_starts[tile], tile_starts[tile + 1]):
            coef = vectors[DELTA, indicators[entry, COEF_INDEX]] * entry_values[entry]
            eta = add_masked(indicators[entry, ROW_MASK], eta, coef)
        for j in range(dense.shape[1]):
            eta = eta + vectors[DELTA, j] * load_tile(dense, (tile, j, 0))
            products = gradient * load_tile(dense, (previous_tile, j, 0))
            accumulate_masked(gradient_sums, (j, 0), FULL_TILE_MASK, products)
        for entry in range(tile_starts[previous_tile], tile_starts[previous_tile + 1]):
            coef_index = np.intp(indicators[entry, COEF_INDEX])
            mask, value = indicators[entry, ROW_MASK], entry_values[entry]
            if value == 1:  # a predictable branch is cheaper than a vector multiplication
                accumulate_masked(gradient_sums, (coef_index, 0), mask, gradient)
            else:
                accumulate_masked(gradient_sums, (coef_index, 0), mask, gradient * value)
        if iteration == len(dense):
            break

        y, weight = load_tile(row_data, (tile, RESPONSE, 0)), load_tile(row_data, (tile, WEIGHT, 0))
        loss, gradient, raw_hessian = compute_loss_derivatives(loss_code, y, eta, power)
        loss_sums, gradient = loss_sums + weight * loss, weight * gradient
        if store_hessian_weights:
            store(hessian_weights, (tile, 0), weight * raw_hessian)

    for j in range(coef_count):
        gradient_sum = sum_lanes(load_accumulator(gradient_sums, (j, 0)))
        vectors[GRADIENT, j] = gradient_sum * column_multipliers[j]
    return sum_lanes(loss_sums)


@compile_internal
def compute_hessian(
    matrix: TiledMatrix, buffers: PassBuffers, hessian: FloatArray, coef_count: int
) -> None:
    """Write Xᵀ diag(hessian_weights) X to `hessian`, with the weights that were last stored."""
    dense, tile_starts, indicators, entry_values, _, column_multipliers, _, _ = matrix
    _, hessian_weights, row_block = buffers
    dense_count = dense.shape[1]
    for j in range(coef_count):
        for k in range(coef_count):
            hessian[j, k] = 0.0

    # The sums are negated, so that `subtract_gram_rows` can be reused. Products of two dense
    # columns are stored above the diagonal, and products with an indicator below it.
    block_row_count: Any = np.intp(0)  # a literal 0 would make numba compile the callee twice
    for tile in range(len(dense)):
        for entry in range(tile_starts[tile], tile_starts[tile + 1]):
            j = indicators[entry, COEF_INDEX]
            weights = apply_mask(indicators[entry, ROW_MASK], load_tile(hessian_weights, (tile, 0)))
            weights = weights * entry_values[entry]
            for k in range(dense_count):
                hessian[j, k] -= sum_lanes(weights * load_tile(dense, (tile, k, 0)))
            for other_entry in range(tile_starts[tile], entry + 1):
                shared_weights = apply_mask(indicators[other_entry, ROW_MASK], weights)
                product = sum_lanes(shared_weights) * entry_values[other_entry]
                hessian[j, indicators[other_entry, COEF_INDEX]] -= product
        for i in range(TILE_SIZE):
            root_weight = np.sqrt(hessian_weights[tile, i])
            for k in range(dense_count):
                row_block[block_row_count, k] = root_weight * dense[tile, k, i]
            block_row_count += 1
        if block_row_count == len(row_block) or tile == len(dense) - 1:
            for first_row in range(0, dense_count, 4):
                first_column = first_row - first_row % VECTOR_WIDTH
                subtract_gram_rows(
                    hessian, first_row, first_column, dense_count, row_block, block_row_count
                )
            block_row_count = 0

    for j in range(coef_count):
        for k in range(j + 1):
            negated_sum = hessian[k, j] if j < dense_count else hessian[j, k]
            value = -negated_sum * column_multipliers[j] * column_multipliers[k]
            hessian[j, k] = hessian[k, j] = value
