"""The Hessian of a `SparseLayout`: products with it, and linear systems in a subset of columns."""

from collections.abc import Callable

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from ...core.typing import BoolArray, FloatArray
from .simd import allocate_aligned, round_up
from .sparse_layout import SparseLayout
from .sparse_loss import COUPLED_BOUND, UNCOUPLED, SparseDerivatives, SparseRows, accumulate_border
from .tiled_loss import TILE_SIZE

# This fraction of the diagonal is added, so that linearly dependent columns get a finite step.
DAMPING = 1e-11
DAMPING_GROWTH = 100.0
MIN_DIAGONAL = 1e-200
# The Schur complement is updated instead of recomputed if under this share of the tail changed.
MAX_UPDATED_SHARE = 0.3

type LinearSolver = Callable[[FloatArray], FloatArray]


class BorderedHessian:
    """The Hessian as ``[[W + Mᵀ D M, Mᵀ D], [D M, D]]``, from the `derivatives` of a pass.

    D is the tail's diagonal, M the border columns' means at each level, and W their covariance
    within levels. M and W cost the most to compute and change the least, so they are reused with
    a newer D, which keeps the matrix positive semidefinite. With coupled rows, D is a bound, and
    `multiply` applies their exact Gram matrix without forming it.
    """

    def __init__(self, layout: SparseLayout) -> None:
        row_count, coef_count = layout.matrix.shape
        self.border_size = size = layout.border_size
        self.derivatives = SparseDerivatives(
            tile=allocate_aligned(2, TILE_SIZE),
            hessian_weights=allocate_aligned(round_up(row_count, TILE_SIZE)),
            border=np.zeros((coef_count, size)),
            diagonals=np.zeros((2, coef_count)),
        )
        self._level_means = self.derivatives.border[size:]
        coupled_rows = slice(layout.uncoupled_row_count, row_count)
        self._coupled_matrix = layout.matrix[coupled_rows, size:]
        self._coupled_transpose = self._coupled_matrix.T
        self._coupled_weights = self.derivatives.hessian_weights[coupled_rows]
        self.is_coupled = len(self._coupled_weights) > 0
        self.diagonal = np.zeros(coef_count)
        self._tail_diagonal = self.diagonal[size:]
        self.within_covariance = np.zeros((size, size))
        # The last result of `_compute_mean_gram`, with its weights.
        self._gram, self._gram_weights = np.zeros((size, size)), np.zeros(coef_count - size)

    def update(self, rows: SparseRows, needs_border: bool) -> None:
        """Complete the matrix after a pass. With coupled rows, `needs_border` must be true."""
        size, (_, _, border, diagonals) = self.border_size, self.derivatives
        if needs_border:
            border.fill(0.0)
            accumulate_border(rows, self.derivatives)
        self._tail_diagonal[:] = diagonals[UNCOUPLED, size:] + diagonals[COUPLED_BOUND, size:]
        self._tail_diagonal += MIN_DIAGONAL
        if needs_border:
            self._level_means /= self._tail_diagonal[:, None]
            self._gram_weights = np.full(len(self._level_means), np.nan)
            border_block = border[:size] + np.tril(border[:size], -1).T
            self.diagonal[:size] = border_block.diagonal() + MIN_DIAGONAL
            self.within_covariance = border_block - self._compute_mean_gram(
                self._tail_diagonal.copy()
            )

    def multiply(self, vector: FloatArray) -> FloatArray:
        size = self.border_size
        border_part, tail_part = vector[:size], vector[size:]
        tail_product = self._tail_diagonal * (tail_part + self._level_means @ border_part)
        border_product = self.within_covariance @ border_part + tail_product @ self._level_means
        if self.is_coupled:
            row_values = self._coupled_weights * (self._coupled_matrix @ tail_part)
            tail_product -= self.derivatives.diagonals[COUPLED_BOUND, size:] * tail_part
            tail_product += self._coupled_transpose @ row_values
        return np.concatenate([border_product, tail_product])

    def factorize(self, is_free: BoolArray, l2_penalties: FloatArray) -> LinearSolver:
        """Return a solver of ``(H + diag(l2_penalties)) x = b`` in the free columns, 0 elsewhere.

        It eliminates the tail and factorizes the border's Schur complement. With coupled rows it
        uses their bound, and so is only a preconditioner.
        """
        size, means, diagonal = self.border_size, self._level_means, self._tail_diagonal
        curvatures = diagonal + l2_penalties[size:]
        # The share of a change in its mean that each level's own coefficient cancels.
        absorbed_shares = is_free[size:] * diagonal / curvatures
        inverse_curvatures = is_free[size:] / curvatures
        schur = self.within_covariance + self._compute_mean_gram(diagonal * (1 - absorbed_shares))
        free_border = np.flatnonzero(is_free[:size])
        schur, damping = schur[free_border][:, free_border], DAMPING
        while True:
            diagonal_additions = l2_penalties[free_border] + damping * self.diagonal[free_border]
            cholesky, error_code = dpotrf(schur + np.diag(diagonal_additions))
            if not error_code or damping > 1:
                break
            damping *= DAMPING_GROWTH  # rounding errors made a dependent column's pivot negative

        def solve(right_side: FloatArray) -> FloatArray:
            solution = np.zeros(len(right_side))
            reduced_right_side = right_side[:size] - (absorbed_shares * right_side[size:]) @ means
            solution[free_border] = dpotrs(cholesky, reduced_right_side[free_border])[0]
            mean_changes = means @ solution[:size]
            solution[size:] = (
                inverse_curvatures * right_side[size:] - absorbed_shares * mean_changes
            )
            return solution

        return solve

    def _compute_mean_gram(self, weights: FloatArray) -> FloatArray:
        """Return ``Mᵀ diag(weights) M``, by updating the last result if few weights changed."""
        is_changed, is_nonzero = weights != self._gram_weights, weights > 0
        if np.count_nonzero(is_changed) < MAX_UPDATED_SHARE * np.count_nonzero(is_nonzero):
            level_means, weight_changes = (
                self._level_means[is_changed],
                (weights - self._gram_weights)[is_changed],
            )
            self._gram = self._gram + level_means.T * weight_changes @ level_means
        else:
            level_means = self._level_means.compress(is_nonzero, axis=0)
            level_means *= np.sqrt(weights[is_nonzero])[:, None]
            self._gram = level_means.T @ level_means
        self._gram_weights = weights
        return self._gram
