"""The interface to the compiled solver: its input, its output and the memory that it writes to.

In this package, `coefs` is the intercept followed by the standardized columns' coefficients.
"""

from typing import NamedTuple

import numpy as np

from ...core.parallel import StopFlag
from ...core.typing import FloatArray
from .active_set import COEFS, GRADIENT, POSITION, SIGN, Subproblem
from .proximal_newton import (
    ACCEPTED_COEFS,
    L1_WEIGHT,
    L2_WEIGHT,
    VECTOR_COUNT,
    HessianCache,
    SolverSettings,
    run_proximal_newton,
)
from .simd import allocate_aligned, round_up
from .tiled_loss import PassBuffers, TiledMatrix

# The error allowed in a coefficient, relative to the largest one.
PATH_TOLERANCE = 1e-8
GRID_TOLERANCE = 1.5e-5  # for a grid's fits on all rows
FOLD_TOLERANCE = 2.5e-4  # for a fold's fits, of which only the predictions are used
# An L1 penalty that no gradient can exceed, which fixes a coefficient at zero.
PROHIBITIVE_LAMBDA = 1e100

# A quadratic loss makes no pass over the data. These have the types that the kernel expects.
EMPTY_MATRIX = TiledMatrix(
    dense=np.zeros((0, 0, 0)),
    tile_starts=np.zeros(0, np.uint32),
    indicators=np.zeros((0, 0), np.uint32),
    entry_values=np.zeros(0),
    row_data=np.zeros((0, 0, 0)),
    column_multipliers=np.zeros(0),
    loss_code=0,
    power=0.0,
)
EMPTY_BUFFERS = PassBuffers(*np.zeros((3, 0, 0)))


class PathTask(NamedTuple):
    """The lambdas to solve in order. The weights are each coefficient's penalty at lambda = 1."""

    lambdas: FloatArray
    l1_weights: FloatArray
    l2_weights: FloatArray
    initial_coefs: FloatArray
    stop_flag: StopFlag
    tolerance: float


class PathSolution(NamedTuple):
    """A row for each lambda before the first that did not converge."""

    coefs: FloatArray
    gradients: FloatArray
    deviances: FloatArray


def allocate_square_matrices(size: int, count: int = 1) -> FloatArray:
    """Return `count` zero matrices with at least `size` rows and columns, padded for SIMD."""
    padded_size = round_up(size + 1)
    # Rows whose length is a power of two would map to the same cache sets.
    return allocate_aligned(count, padded_size, padded_size + 8)


class Workspace:
    """The arrays that the compiled solver writes to. Only one thread may use it at a time."""

    def __init__(
        self,
        coef_count: int,
        hessian_cache: HessianCache,
        matrix: TiledMatrix = EMPTY_MATRIX,
        buffers: PassBuffers = EMPTY_BUFFERS,
    ) -> None:
        self._coef_count, self._hessian_cache = coef_count, hessian_cache
        self._matrix, self._buffers = matrix, buffers
        self._cholesky = allocate_square_matrices(coef_count)[0]
        padded_size = len(self._cholesky)
        self._active_indices = np.zeros(padded_size, np.intp)
        self.vectors = allocate_aligned(VECTOR_COUNT, padded_size)
        self.vectors[POSITION] = np.arange(padded_size)

    def run_solver(self, task: PathTask, settings: SolverSettings) -> PathSolution:
        coef_count = self._coef_count
        vectors = self.vectors[:, :coef_count]
        vectors[COEFS] = vectors[ACCEPTED_COEFS] = task.initial_coefs
        vectors[L1_WEIGHT], vectors[L2_WEIGHT] = task.l1_weights, task.l2_weights
        vectors[SIGN] = 0.0
        counts = np.array([coef_count, 0, 0], np.intp)
        results = np.empty((len(task.lambdas), 2, coef_count + 1))
        solved_count = run_proximal_newton(
            Subproblem(self._cholesky, self.vectors, self._active_indices, counts),
            self._hessian_cache,
            self._matrix,
            self._buffers,
            settings,
            task.lambdas,
            results,
            task.stop_flag,
        )
        results = results[:solved_count]
        deviances = 2 * (results[:, COEFS, -1] - settings.saturated_loss)
        return PathSolution(results[:, COEFS, :-1], results[:, GRADIENT, :-1], deviances)
