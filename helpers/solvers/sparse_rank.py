"""The largest factor of a sparse matrix, and the linearly dependent columns beside it."""

import numpy as np
from scipy import sparse

from ..core.typing import BoolArray, FloatArray, SparseMatrix

# A row this much longer than the median, such as an average over levels, does not divide a factor.
MAX_ROW_LENGTH_RATIO = 4
# The columns outside the largest factor need an eigendecomposition.
MAX_COLUMNS_OUTSIDE_FACTOR = 2_000
# A combination of standardized columns is zero if its mean square is below this.
NULL_EIGENVALUE_TOLERANCE = 1e-11
NULL_ENTRY_TOLERANCE = 1e-6


def find_largest_factor(X: SparseMatrix) -> BoolArray:
    """Return a mask of the longest run of adjacent columns of which no two share a row."""
    row_lengths = np.diff(X.indptr)
    is_typical_row = row_lengths <= MAX_ROW_LENGTH_RATIO * (np.median(row_lengths) + 1)
    has_predecessor = np.repeat(is_typical_row, row_lengths)
    has_predecessor[X.indptr[:-1][row_lengths > 0]] = False
    # For each column, the nearest earlier one that is nonzero in one of its rows.
    last_conflicting_columns = np.full(X.shape[1], -1, X.indices.dtype)
    np.maximum.at(
        last_conflicting_columns, X.indices[1:], np.where(has_predecessor[1:], X.indices[:-1], -1)
    )
    columns, run_starts = np.arange(X.shape[1]), np.maximum.accumulate(last_conflicting_columns) + 1
    last_column = np.argmax(columns - run_starts)
    return (columns >= run_starts[last_column]) & (columns <= last_column)


def find_independent_columns(Z: SparseMatrix) -> BoolArray | None:
    """Return which columns are independent of the intercept and of the earlier ones.

    `Z` has standardized columns, in which a constant is 0. The result is None if there are more
    than `MAX_COLUMNS_OUTSIDE_FACTOR` columns outside the largest factor.
    """
    is_independent = np.bincount(Z.indices, minlength=Z.shape[1]) > 0
    is_level = find_largest_factor(Z) & is_independent
    is_coupled_row = np.diff(Z[:, is_level].indptr) > 1
    is_level &= np.bincount(Z[~is_coupled_row].indices, minlength=Z.shape[1]) > 0
    is_outside_factor = is_independent & ~is_level
    if is_outside_factor.sum() > MAX_COLUMNS_OUTSIDE_FACTOR:
        return None
    other_columns = sparse.hstack([np.ones((Z.shape[0], 1)), Z[:, is_outside_factor]], format="csr")
    other_parts, level_parts = _find_null_space(other_columns, Z[:, is_level], is_coupled_row)
    null_vectors = np.zeros((other_parts.shape[1], Z.shape[1]))
    null_vectors[:, is_outside_factor], null_vectors[:, is_level] = other_parts[1:].T, level_parts.T
    # In echelon form, each null vector ends at a column that depends on earlier ones.
    while len(null_vectors):
        magnitudes = np.abs(null_vectors).max(axis=0)
        column = np.flatnonzero(magnitudes > NULL_ENTRY_TOLERANCE * magnitudes.max())[-1]
        is_independent[column] = False
        pivot_index = np.argmax(np.abs(null_vectors[:, column]))
        pivot_vector = null_vectors[pivot_index] / null_vectors[pivot_index, column]
        null_vectors = np.delete(null_vectors, pivot_index, axis=0)
        null_vectors -= np.outer(null_vectors[:, column], pivot_vector)
    return is_independent


def _find_null_space(
    other_columns: SparseMatrix, levels: SparseMatrix, is_coupled_row: BoolArray
) -> tuple[FloatArray, FloatArray]:
    """Return the matrices U and V of a basis for which ``others @ U + levels @ V`` is zero."""
    # On the uncoupled rows, each level is regressed out separately.
    uncoupled_others, uncoupled_levels = other_columns[~is_coupled_row], levels[~is_coupled_row]
    cross_products = uncoupled_levels.T @ uncoupled_others
    slopes = sparse.diags_array(1 / uncoupled_levels.power(2).sum(axis=0)) @ cross_products
    residuals = other_columns[is_coupled_row] - levels[is_coupled_row] @ slopes
    gram = (
        uncoupled_others.T @ uncoupled_others - cross_products.T @ slopes + residuals.T @ residuals
    )
    eigenvalues, eigenvectors = np.linalg.eigh(gram.toarray() / other_columns.shape[0])
    basis = eigenvectors[:, eigenvalues < NULL_EIGENVALUE_TOLERANCE]
    return basis, -(slopes @ basis)
