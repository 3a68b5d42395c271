"""Choosing between the dense solver and the sparse one, by the way in which X is stored."""

import numpy as np
lazy from scipy import sparse

from ..core.matrices import MIN_SPARSE_COLUMNS, is_low_density, is_sparse_storage_faster
from ..core.typing import Matrix, SparseMatrix
from .fit_data import MAX_COEFFICIENTS
lazy from .elastic_net.sparse_layout import has_diagonal_tail

# A sparse matrix of up to this many cells (40 MB) is expanded if the dense solver is faster.
MAX_EXPANDED_CELLS = 5_000_000
# Without a diagonal tail the sparse solver iterates, and the dense one is faster up to this size.
MAX_EXPANDED_COUPLED_COLUMNS, MAX_EXPANDED_COUPLED_CELLS = 2_000, 50_000_000


def choose_storage(X: Matrix) -> Matrix:
    """Return `X` as a CSR array or as a C-contiguous array, whichever suits its shape."""
    if isinstance(X, np.ndarray):
        is_candidate = min(X.shape) >= MIN_SPARSE_COLUMNS
        if is_candidate and is_sparse_storage_faster(X.shape, int(np.count_nonzero(X))):
            X_csr = sparse.csr_array(X)
            if not _is_dense_storage_faster(X_csr):
                return X_csr
        return np.ascontiguousarray(X)
    cell_count = X.shape[0] * X.shape[1]
    is_large_and_low_density = cell_count > MAX_EXPANDED_CELLS and is_low_density(X.shape, X.nnz)
    if not (
        is_large_and_low_density
        or is_sparse_storage_faster(X.shape, X.nnz)
        or min(X.shape) > MAX_COEFFICIENTS
    ):
        return X.toarray()
    return (
        X.toarray()
        if cell_count <= MAX_EXPANDED_COUPLED_CELLS and _is_dense_storage_faster(X)
        else X
    )


def _is_dense_storage_faster(X: SparseMatrix) -> bool:
    return X.shape[1] <= MAX_EXPANDED_COUPLED_COLUMNS and not has_diagonal_tail(X)
