"""The order of a sparse matrix's columns and rows in which its Hessian is nearly diagonal.

The dummies of one factor are never nonzero in the same row, so their block of the Hessian is
diagonal. The columns are therefore split into a *border*, whose rows of the Hessian are stored in
full, and a *tail*, which holds the largest factor and whatever else the border has no room for.
A row with more than one nonzero entry in the tail is *coupled*.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...core.typing import BoolArray, FloatArray, IntArray, SparseMatrix
from ..sparse_rank import find_largest_factor

# Eliminating the tail takes p k² operations for a border of k columns. They are limited to this
# many for each nonzero entry, which also keeps the border's memory proportional to the entries.
OPERATIONS_PER_NONZERO = 400
BORDER_SIZE_BOUNDS = (32, 500)
# A border that cannot make the tail diagonal is only a preconditioner, so it is kept smaller.
PARTIAL_BORDER_SHARE = 0.25


class SparseLayout(NamedTuple):
    """The standardized matrix with an intercept column, the border first and coupled rows last."""

    matrix: SparseMatrix
    border_size: int
    uncoupled_row_count: int
    row_order: IntArray
    coef_order: IntArray  # indices of a coefficient vector that starts with the intercept


def build_layout(X: SparseMatrix, centers: FloatArray, inverse_scales: FloatArray) -> SparseLayout:
    """Return the layout of ``(X - centers) * inverse_scales``. Few `centers` may be nonzero."""
    is_centered = centers != 0
    is_border = select_border(X) | is_centered
    centered_columns = np.flatnonzero(is_centered)
    border_columns = np.flatnonzero(is_border & ~is_centered)
    sparse_columns = np.append(border_columns, np.flatnonzero(~is_border))

    dense_part = np.ones((X.shape[0], 1 + len(centered_columns)))
    dense_part[:, 1:] = X[:, centered_columns].toarray() - centers[centered_columns]
    matrix = sparse.hstack([sparse.csr_array(dense_part), X[:, sparse_columns]], format="csr")
    coef_order = np.concatenate([[0], centered_columns + 1, sparse_columns + 1])
    matrix.data *= np.append(1.0, inverse_scales)[coef_order][matrix.indices]
    matrix.eliminate_zeros()
    matrix.sort_indices()

    # Rows of equal length make the kernel's loops predictable, and rows of one level share memory.
    border_size = 1 + int(is_border.sum())
    tail_entry_counts = np.add.reduceat(
        matrix.indices >= border_size, matrix.indptr[:-1], dtype=np.intp
    )
    is_coupled, last_columns = tail_entry_counts > 1, matrix.indices[matrix.indptr[1:] - 1]
    length_keys = is_coupled * matrix.shape[1] + np.diff(matrix.indptr)
    row_order = np.argsort(length_keys * matrix.shape[1] + last_columns, kind="stable")
    uncoupled_row_count = int(np.count_nonzero(~is_coupled))
    return SparseLayout(matrix[row_order], border_size, uncoupled_row_count, row_order, coef_order)


def select_border(X: SparseMatrix) -> BoolArray:
    """Return a mask of the columns outside the largest factor, or of the fullest of those."""
    nonzero_counts = np.bincount(X.indices, minlength=X.shape[1])
    is_border = (nonzero_counts > 0) & ~find_largest_factor(X)
    max_size = _get_max_border_size(X)
    if is_border.sum() > max_size:
        columns_by_frequency = np.argsort(-nonzero_counts * is_border, kind="stable")
        is_border[columns_by_frequency[int(PARTIAL_BORDER_SHARE * max_size) :]] = False
    return is_border


def has_diagonal_tail(X: SparseMatrix) -> bool:
    """Return whether the border has room for every column outside the largest factor."""
    return bool(np.count_nonzero(~find_largest_factor(X)) <= _get_max_border_size(X))


def _get_max_border_size(X: SparseMatrix) -> int:
    return int(np.clip((OPERATIONS_PER_NONZERO * X.nnz / X.shape[1]) ** 0.5, *BORDER_SIZE_BOUNDS))
