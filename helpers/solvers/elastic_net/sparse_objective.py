"""Any family's loss on the standardized columns of a sparse matrix."""

import numpy as np

from ...core.matrices import compute_column_ranges
from ...core.typing import FloatArray, SparseMatrix
from .objectives import ResponseData, tile_row_data
from .sparse_layout import build_layout
from .sparse_loss import (
    GAUSSIAN,
    SparseDerivatives,
    SparseRows,
    accumulate_derivatives,
)
from .sparse_path import SparsePathSolver
from .sparse_patterns import merge_patterns
from .tiled_loss import LOSS_CODES, OFFSET, RESPONSE
from .workspace import PathSolution, PathTask


class SparseObjective:
    """The loss on the columns ``(X - centers) * inverse_scales``, where few `centers` are not 0."""

    def __init__(
        self,
        X: SparseMatrix,
        centers: FloatArray,
        inverse_scales: FloatArray,
        response: ResponseData,
    ) -> None:
        self.response, self.gradient_tolerance = response, response.gradient_tolerance
        self.initial_coefs = np.append(response.initial_intercept, np.zeros(len(centers)))
        self.layout = build_layout(X, centers, inverse_scales)
        self._inverse_coef_order = np.argsort(self.layout.coef_order)
        matrix, family = self.layout.matrix, response.family
        minima, maxima = compute_column_ranges(matrix)
        self.column_magnitudes = np.maximum(maxima, -minima)

        row_data = tile_row_data(response, self.layout.row_order)
        # Centering a Gaussian response keeps a large mean from cancelling in the residuals.
        self._coef_shifts = np.zeros(len(self.initial_coefs))
        if family.is_quadratic:
            self._coef_shifts[0] = response.initial_intercept
            row_data[:, RESPONSE] -= row_data[:, OFFSET] + response.initial_intercept
            row_data[:, OFFSET] = 0.0
        loss_code = GAUSSIAN if family.is_quadratic else LOSS_CODES[family.loss_function]

        def create_rows(source_matrix: SparseMatrix) -> SparseRows:
            row_starts = source_matrix.indptr.astype(np.int32, copy=False).view(np.uint32)
            columns = source_matrix.indices.astype(np.int32, copy=False).view(np.uint32)
            uncoupled_count, power = self.layout.uncoupled_row_count, float(family.power)
            return SparseRows(
                row_starts, columns, source_matrix.data, row_data, uncoupled_count, loss_code, power
            )

        merged_matrix, self._patterns = merge_patterns(matrix, self.layout.border_size)
        self.rows, self._merged_rows = create_rows(matrix), create_rows(merged_matrix)
        self._patterns_transposed = self._patterns.T
        self.cell_count = 2 * (matrix.nnz + merged_matrix.nnz) + 3 * row_data.size

    def evaluate(
        self, coefs: FloatArray, derivatives: SparseDerivatives
    ) -> tuple[float, FloatArray]:
        """Return the loss and its gradient, and write the rows' curvatures to `derivatives`."""
        merged_coefs = np.concatenate([coefs, self._patterns @ coefs])
        gradient = np.zeros(len(merged_coefs))
        derivatives.diagonals.fill(0.0)
        loss = accumulate_derivatives(self._merged_rows, merged_coefs, gradient, derivatives)
        return loss, gradient[: len(coefs)] + self._patterns_transposed @ gradient[len(coefs) :]

    def get_standardized_design(self) -> SparseMatrix:
        """Return the standardized columns, with the rows and columns in their original order."""
        return self.layout.matrix[np.argsort(self.layout.row_order)][
            :, self._inverse_coef_order[1:]
        ]

    def create_workspace(self) -> None:
        """Return nothing, since a path's buffers cost less to allocate than one pass."""

    def minimize(self, task: PathTask, workspace: None = None) -> PathSolution:
        order, inverse_order = self.layout.coef_order, self._inverse_coef_order
        solver = SparsePathSolver(
            self,
            task._replace(
                l1_weights=task.l1_weights[order],
                l2_weights=task.l2_weights[order],
                initial_coefs=(task.initial_coefs - self._coef_shifts)[order],
            ),
        )
        coefs, gradients, losses = solver.solve_path(task.initial_coefs is self.initial_coefs)
        deviances = 2 * (losses - self.response.saturated_loss)
        coefs = coefs.take(inverse_order, axis=1) + self._coef_shifts
        return PathSolution(coefs, gradients.take(inverse_order, axis=1), deviances)
