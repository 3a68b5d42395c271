"""Design matrices in either storage, a NumPy array or a SciPy CSR array, and the choice of one."""

import sys
from dataclasses import dataclass

import numpy as np
lazy import pandas as pd
lazy from scipy import sparse

from .typing import BoolArray, FloatArray, Matrix, SparseMatrix

MAX_DENSE_COLUMNS = 5_000
MAX_DENSE_CELLS = 200_000_000
MAX_SPARSE_COLUMNS = 100_000
MAX_NONZEROS = 100_000_000
# With fewer columns, or a larger share of nonzero entries, the dense solver is as fast.
MIN_SPARSE_COLUMNS = 400
MAX_SPARSE_DENSITY = 0.1


@dataclass(frozen=True, eq=False)
class NamedMatrix:
    """A matrix with column names. A DataFrame of thousands of sparse columns is slow to build."""

    values: Matrix
    names: tuple[str, ...]

    def __len__(self) -> int:
        return self.values.shape[0]

    def to_frame(self, index: pd.Index) -> pd.DataFrame:
        """Return a view of a dense matrix, or a table of sparse columns."""
        if isinstance(self.values, np.ndarray):
            return pd.DataFrame(self.values, index, list(self.names), copy=False)
        frame = pd.DataFrame.sparse.from_spmatrix(self.values, index, list(self.names))
        return frame.fillna(0.0)  # pandas reads the omitted entries of a float matrix as NaN


def fits_dense_limits(shape: tuple[int, ...]) -> bool:
    return shape[1] <= MAX_DENSE_COLUMNS and shape[0] * shape[1] <= MAX_DENSE_CELLS


def is_sparse(values: object) -> bool:
    """Return whether `values` is a SciPy sparse matrix or array, without importing SciPy."""
    module = sys.modules.get("scipy.sparse")
    # Another thread may still be importing the module.
    return hasattr(module, "issparse") and sparse.issparse(values)


def is_low_density(shape: tuple[int, ...], nonzero_count: int) -> bool:
    return nonzero_count <= MAX_SPARSE_DENSITY * shape[0] * shape[1]


def is_sparse_storage_faster(shape: tuple[int, ...], nonzero_count: int) -> bool:
    """Return whether the sparse solver is faster even if the dense matrix fits in memory."""
    return shape[0] >= shape[1] >= MIN_SPARSE_COLUMNS and is_low_density(shape, nonzero_count)


def count_stored_cells(X: Matrix) -> int:
    """Return about how many floats `X` takes, with the indices of a sparse matrix."""
    return X.size if isinstance(X, np.ndarray) else 2 * X.nnz


def convert_to_dense(X: Matrix) -> FloatArray:
    return X if isinstance(X, np.ndarray) else X.toarray()


def compute_column_ranges(X: Matrix) -> tuple[FloatArray, FloatArray]:
    """Return each column's minimum and maximum. `X` must have a row."""
    if isinstance(X, np.ndarray):
        return X.min(axis=0), X.max(axis=0)
    has_zero: BoolArray = np.bincount(X.indices, minlength=X.shape[1]) < X.shape[0]
    minima, maxima = np.where(has_zero, 0.0, np.inf), np.where(has_zero, 0.0, -np.inf)
    np.minimum.at(minima, X.indices, X.data)
    np.maximum.at(maxima, X.indices, X.data)
    return minima, maxima


def compute_sparse_moments(X: SparseMatrix, weights: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return each column's mean and variance under `weights`, which sum to 1."""
    column_count, means = X.shape[1], weights @ X
    entry_weights = np.repeat(weights, np.diff(X.indptr))
    has_zero = np.bincount(X.indices, minlength=column_count) < X.shape[0]
    zero_weights = np.where(has_zero, 1 - np.bincount(X.indices, entry_weights, column_count), 0.0)
    deviations = X.data - means[X.indices]
    entry_weights *= deviations
    # Correcting for the rounding error of the mean leaves a constant column no variance.
    mean_errors = np.bincount(X.indices, entry_weights, column_count) - zero_weights * means
    sums_of_squares = np.bincount(X.indices, entry_weights * deviations, column_count)
    return means + mean_errors, sums_of_squares + zero_weights * means**2 - mean_errors**2


def has_sparse_columns(values: object) -> bool:
    """Return whether `values` is a DataFrame with a sparse column, without importing pandas."""
    if "pandas" not in sys.modules or not isinstance(values, pd.DataFrame):
        return False
    return any(isinstance(dtype, pd.SparseDtype) for dtype in values.dtypes)


def convert_frame_to_sparse(frame: pd.DataFrame) -> SparseMatrix:
    """Return a numeric table as a CSR array, without expanding a column that omits its zeros."""
    rows, values = [], []
    for _, column in frame.items():
        if isinstance(column.dtype, pd.SparseDtype) and column.dtype.fill_value == 0:
            rows.append(column.array.sp_index.to_int_index().indices)
            values.append(column.array.sp_values)
        else:
            dense_values = column.to_numpy(dtype=float, na_value=np.nan)
            rows.append(np.flatnonzero(dense_values).astype(np.int32))
            values.append(dense_values[rows[-1]])
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    entries = np.concatenate(values, dtype=float), np.concatenate(rows), starts
    return sparse.csc_array(entries, shape=frame.shape).tocsr()
