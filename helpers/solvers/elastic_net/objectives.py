"""The loss on standardized columns, in the two forms that the compiled solver accepts."""

from typing import Protocol

import numpy as np

from ...core.typing import FloatArray, IntArray
from ...stats import Family, compute_initial_intercept
from .active_set import GRADIENT
from .proximal_newton import COLUMN_MAGNITUDE, EMPTY_SLOT, HessianCache, SolverSettings
from .simd import ACCUMULATOR_WIDTH, allocate_aligned, round_up
from .tiled_loss import (
    COEF_INDEX,
    LOSS_CODES,
    OFFSET,
    RESPONSE,
    ROW_MASK,
    TILE_SIZE,
    TILES_PER_HESSIAN_BLOCK,
    WEIGHT,
    PassBuffers,
    TiledMatrix,
)
from .tiling import ColumnStatistics, build_tiles, sort_rows_by_indicator_pattern
from .workspace import PathSolution, PathTask, Workspace, allocate_square_matrices

MAX_HESSIAN_CACHE_CELLS = 2_000_000
MAX_HESSIAN_CACHE_SLOTS = 32
# A gradient below this fraction of the residuals' size is a rounding error.
RELATIVE_GRADIENT_TOLERANCE = 1e-13


class Objective[WorkspaceType](Protocol):
    """A loss that can be minimized with an elastic-net penalty."""

    initial_coefs: FloatArray
    gradient_tolerance: float
    cell_count: int  # the approximate number of floats that it and one workspace hold

    def create_workspace(self) -> WorkspaceType:
        """Return the state that consecutive `minimize` calls in one thread may share."""

    def minimize(self, task: PathTask, workspace: WorkspaceType | None = None) -> PathSolution: ...


class ResponseData:
    """The response, weights and offset, with the constants derived from them. Weights sum to 1."""

    def __init__(
        self, y: FloatArray, weights: FloatArray, offset: FloatArray, family: Family
    ) -> None:
        self.y, self.weights, self.offset, self.family = y, weights, offset, family
        self.saturated_loss = float(weights @ family.compute_saturated_loss(y))
        self.initial_intercept = compute_initial_intercept(family, y, weights, offset)
        _, gradient, hessian = family.compute_loss_derivatives(y, self.initial_intercept + offset)
        # The curvature changes faster with eta under the log link than under the logit.
        link_factor = 0.5 if family.link_name == "logit" else 2.0
        self.curvature_sensitivity = link_factor / np.sum(weights * hessian) ** 0.5
        residual_magnitudes = gradient if family.is_quadratic else np.abs(gradient) + hessian
        residual_scale = float(weights @ np.square(residual_magnitudes)) ** 0.5
        self.gradient_tolerance = RELATIVE_GRADIENT_TOLERANCE * residual_scale


class QuadraticObjective:
    """The Gaussian loss, from the `covariance` of the standardized columns and the response."""

    def __init__(self, covariance: FloatArray, response_mean: float) -> None:
        coef_count = len(covariance)
        self.response_variance = float(covariance[-1, -1])
        self.gradient_tolerance = RELATIVE_GRADIENT_TOLERANCE * self.response_variance**0.5
        self.cell_count = 2 * coef_count**2
        hessians = allocate_square_matrices(coef_count)
        self._hessian_cache = HessianCache(hessians, np.zeros((0, 0, 0)), np.zeros(0))
        self._hessian = hessians[0, :coef_count, :coef_count]
        self._hessian[0, 0], self._hessian[1:, 1:] = 1.0, covariance[:-1, :-1]
        self.initial_coefs, self._initial_gradient = np.zeros((2, coef_count))
        self.initial_coefs[0], self._initial_gradient[1:] = response_mean, -covariance[-1, :-1]

    def create_workspace(self) -> Workspace:
        return Workspace(len(self.initial_coefs), self._hessian_cache)

    def minimize(self, task: PathTask, workspace: Workspace | None = None) -> PathSolution:
        gradient, loss = self._initial_gradient, self.response_variance / 2
        if task.initial_coefs is not self.initial_coefs:
            delta = task.initial_coefs - self.initial_coefs
            gradient = gradient + self._hessian @ delta
            loss += float(delta @ (gradient + self._initial_gradient)) / 2
        workspace = workspace or self.create_workspace()
        workspace.vectors[GRADIENT, : len(gradient)] = gradient
        settings = SolverSettings(self.gradient_tolerance, initial_loss=loss)
        return workspace.run_solver(task, settings)


class TiledObjective:
    """The loss of any other family, on the columns ``(X - centers) * inverse_scales``."""

    def __init__(
        self,
        statistics: ColumnStatistics,
        centers: FloatArray,
        inverse_scales: FloatArray,
        response: ResponseData,
    ) -> None:
        self.response, self.gradient_tolerance = response, response.gradient_tolerance
        self.initial_coefs = np.append(response.initial_intercept, np.zeros(len(centers)))
        self._row_order = sort_rows_by_indicator_pattern(statistics)
        self._coef_order, dense, tile_starts, indicators, entry_values = build_tiles(
            statistics, self._row_order, centers, inverse_scales
        )
        self._inverse_coef_order = np.argsort(self._coef_order)

        is_indicator = statistics.is_indicator
        max_deviations = np.maximum(statistics.maxima - centers, centers - statistics.minima)
        max_standardized_deviations = max_deviations * inverse_scales
        multipliers = np.append(1.0, np.where(is_indicator, max_standardized_deviations, 1.0))[
            self._coef_order
        ]
        # Few rows are near a dense column's extreme, so it is discounted unless it is an outlier.
        magnitudes = np.where(
            is_indicator,
            max_standardized_deviations,
            np.maximum(0.4 * max_standardized_deviations, max_standardized_deviations - 4),
        )
        self._column_magnitudes = np.append(1.0, magnitudes)[self._coef_order]

        row_data = tile_row_data(response, self._row_order)
        loss_code, power = LOSS_CODES[response.family.loss_function], response.family.power
        self.matrix = TiledMatrix(
            dense, tile_starts, indicators, entry_values, row_data, multipliers, loss_code, power
        )
        cache_cells = min(MAX_HESSIAN_CACHE_SLOTS * len(multipliers) ** 2, MAX_HESSIAN_CACHE_CELLS)
        self.cell_count = dense.size + len(indicators) + 3 * row_data.size + cache_cells

    def create_workspace(self) -> Workspace:
        coef_count = len(self._coef_order)
        tile_count, dense_count, _ = self.matrix.dense.shape
        slot_count = min(max(MAX_HESSIAN_CACHE_CELLS // coef_count**2, 1), MAX_HESSIAN_CACHE_SLOTS)
        hessian_cache = HessianCache(
            hessians=allocate_square_matrices(coef_count, slot_count),
            evaluation_points=np.zeros((slot_count, 2, coef_count)),
            extra_pass_counts=np.full(slot_count, EMPTY_SLOT),
        )
        block_row_count = TILE_SIZE * TILES_PER_HESSIAN_BLOCK
        buffers = PassBuffers(
            gradient_sums=allocate_aligned(coef_count, ACCUMULATOR_WIDTH),
            hessian_weights=allocate_aligned(tile_count, TILE_SIZE),
            row_block=allocate_aligned(block_row_count, round_up(dense_count) + 8),
        )
        workspace = Workspace(coef_count, hessian_cache, self.matrix, buffers)
        workspace.vectors[COLUMN_MAGNITUDE, :coef_count] = self._column_magnitudes
        return workspace

    def minimize(self, task: PathTask, workspace: Workspace | None = None) -> PathSolution:
        order, inverse_order = self._coef_order, self._inverse_coef_order
        task = task._replace(
            l1_weights=task.l1_weights[order],
            l2_weights=task.l2_weights[order],
            initial_coefs=task.initial_coefs[order],
        )
        tile_count, dense_count, _ = self.matrix.dense.shape
        columns_per_tile = dense_count + len(self.matrix.indicators) / tile_count
        prediction_tolerance = compute_prediction_tolerance(len(self._row_order), len(order))
        settings = SolverSettings(
            self.gradient_tolerance,
            saturated_loss=self.response.saturated_loss,
            coef_tolerance=task.tolerance,
            prediction_tolerance=min(task.tolerance, prediction_tolerance),
            hessian_cost=4.0 + columns_per_tile / 8,
            curvature_sensitivity=self.response.curvature_sensitivity,
        )
        workspace = workspace or self.create_workspace()
        coefs, gradients, deviances = workspace.run_solver(task, settings)
        return PathSolution(coefs[:, inverse_order], gradients[:, inverse_order], deviances)

    def get_standardized_design(self) -> FloatArray:
        """Return the standardized columns as a dense matrix, in their original order."""
        dense, tile_starts, indicators, entry_values, _, multipliers, _, _ = self.matrix
        tiles = np.zeros((len(dense), len(multipliers), TILE_SIZE))
        tiles[:, : dense.shape[1]] = dense
        tile_indices = np.repeat(np.arange(len(dense)), np.diff(tile_starts))
        row_bits = indicators[:, ROW_MASK, None] >> np.arange(TILE_SIZE) & 1
        np.add.at(
            tiles, (tile_indices, indicators[:, COEF_INDEX]), row_bits * entry_values[:, None]
        )
        design = tiles.swapaxes(1, 2).reshape(-1, len(multipliers)) * multipliers
        return design[np.ix_(np.argsort(self._row_order), self._inverse_coef_order[1:])]


def tile_row_data(response: ResponseData, row_order: IntArray) -> FloatArray:
    """Return `TiledMatrix.row_data`. The padding rows have weight 0."""
    row_count = len(row_order)
    values = np.zeros((3, round_up(row_count, TILE_SIZE)))
    values[RESPONSE, :row_count] = response.y[row_order]
    values[WEIGHT, :row_count] = response.weights[row_order]
    values[OFFSET, :row_count] = response.offset[row_order]
    row_data = allocate_aligned(values.shape[1] // TILE_SIZE, 3, TILE_SIZE)
    row_data[:] = values.reshape(3, -1, TILE_SIZE).swapaxes(0, 1)
    return row_data


def compute_prediction_tolerance(row_count: int, coef_count: int) -> float:
    """Return the error allowed in the fitted values, relative to the residuals.

    It is at most 0.002 standard errors. It is smaller with few rows, where held-out losses are
    more sensitive to it, and on a small matrix, where another pass is cheap.
    """
    return min(
        2e-3 / row_count**0.5, 2e-7 * row_count / coef_count**0.5, 6e-10 * row_count * coef_count
    )
