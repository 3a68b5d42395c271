"""A shorter form of a sparse matrix, in which the dummies of several small factors are one entry.

Three factors of ten levels have a thousand combinations. A pass that computes each combination's
effect once then reads one entry for each row instead of three.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...core.typing import IntArray, SparseMatrix

# A group's patterns must fit in the processor's cache, and be far fewer than the rows.
MAX_PATTERNS_PER_GROUP = 2_000
MIN_ROWS_PER_PATTERN = 20
# A group must replace at least this many entries in an average row.
MIN_GROUP_NONZEROS_PER_ROW = 1.25


class PatternMatrix(NamedTuple):
    """The matrix ``encoded_matrix @ vstack([identity, patterns])``.

    A row of `encoded_matrix` starts with the intercept, and ends with its part of the tail.
    """

    encoded_matrix: SparseMatrix
    patterns: SparseMatrix


def merge_patterns(matrix: SparseMatrix, border_size: int) -> PatternMatrix:
    """Replace groups of the border's two-valued columns by each row's pattern in them."""
    row_count, coef_count = matrix.shape
    border = matrix[:, :border_size].tocsc()
    is_kept, pattern_blocks, pattern_columns = np.ones(coef_count, dtype=bool), [], []
    column_count = coef_count
    for columns, pattern_codes in _group_columns(border):
        if np.diff(border.indptr)[columns].sum() < MIN_GROUP_NONZEROS_PER_ROW * row_count:
            continue
        example_rows = np.zeros(pattern_codes.max() + 1, np.intp)
        example_rows[pattern_codes] = np.arange(row_count)
        is_in_group = np.isin(np.arange(coef_count), columns)
        pattern_blocks.append(sparse.csr_array(matrix[example_rows] * is_in_group))
        pattern_columns.append(column_count + pattern_codes)
        column_count += len(example_rows)
        is_kept[columns] = False
    if not pattern_blocks:
        return PatternMatrix(matrix, sparse.csr_array((0, coef_count)))

    is_kept_entry = is_kept[matrix.indices]
    kept_counts = np.add.reduceat(is_kept_entry, matrix.indptr[:-1], dtype=np.intp)
    row_starts = np.append(0, np.cumsum(kept_counts + len(pattern_blocks)))
    is_pattern_entry = np.zeros(row_starts[-1], dtype=bool)
    is_pattern_entry[row_starts[:-1, None] + 1 + np.arange(len(pattern_blocks))] = True
    values, indices = np.ones(row_starts[-1]), np.empty(row_starts[-1], np.int32)
    indices[is_pattern_entry] = np.column_stack(pattern_columns).ravel()
    indices[~is_pattern_entry] = matrix.indices[is_kept_entry]
    values[~is_pattern_entry] = matrix.data[is_kept_entry]
    encoded_matrix = sparse.csr_array(
        (values, indices, row_starts.astype(np.int32)), (row_count, column_count)
    )
    patterns = sparse.vstack(pattern_blocks, format="csr")
    patterns.eliminate_zeros()
    return PatternMatrix(encoded_matrix, patterns)


def _group_columns(border: sparse.csc_array) -> list[tuple[list[int], IntArray]]:
    """Return runs of two-valued columns with few patterns, and each row's pattern from 0."""
    row_count = border.shape[0]
    max_pattern_count = min(MAX_PATTERNS_PER_GROUP, row_count // MIN_ROWS_PER_PATTERN)
    groups: list[tuple[list[int], IntArray]] = []
    pattern_row_counts = np.zeros(0, np.intp)
    for column in range(1, border.shape[1]):
        span = slice(*border.indptr[column : column + 2])
        rows, values = border.indices[span], border.data[span]
        if not len(rows) or np.ptp(values):
            continue
        if (
            not groups
            or len(pattern_row_counts) + len(np.unique(groups[-1][1][rows])) > max_pattern_count
        ):
            groups.append(([], np.zeros(row_count, np.intp)))
            pattern_row_counts = np.array([row_count])
        columns, pattern_codes = groups[-1]
        # The column divides each pattern in which some rows have it and some do not.
        moved_row_counts = np.bincount(pattern_codes[rows], minlength=len(pattern_row_counts))
        is_pattern_split = (moved_row_counts > 0) & (moved_row_counts < pattern_row_counts)
        new_codes = len(pattern_row_counts) - 1 + np.cumsum(is_pattern_split)
        pattern_codes[rows] = np.where(
            is_pattern_split, new_codes, np.arange(len(pattern_row_counts))
        )[pattern_codes[rows]]
        pattern_row_counts = np.append(
            pattern_row_counts - is_pattern_split * moved_row_counts,
            moved_row_counts[is_pattern_split],
        )
        columns.append(column)
    return groups
