"""Column statistics, and the conversion of a dense matrix to a `TiledMatrix`."""

import numpy as np
from numpy.typing import NDArray

from ...core.typing import FloatArray, IntArray
from .compilation import compile_kernel
from .simd import allocate_aligned, round_up
from .tiled_loss import COEF_INDEX, ROW_MASK, TILE_SIZE

# Row indices of the array that `accumulate_column_statistics` fills.
MEAN_DEVIATION, MEAN_SQUARED_DEVIATION, MINIMUM, MAXIMUM, MIN_NONZERO, FRACTION_COUNT = range(6)
# Indicators are not centered, which would lose precision for one that is almost never zero.
MAX_INDICATOR_FREQUENCY = 0.99
# A dummy is a fraction in the few rows whose level gets the average effect, and stays sparse.
MAX_FRACTION_SHARE = 0.01
MAX_SORT_KEY_BITS = 500  # keeps the keys well within the range of a float


@compile_kernel
def accumulate_column_statistics(
    X: FloatArray, rows: IntArray, weights: FloatArray, origin: FloatArray, output: FloatArray
) -> None:
    for i in range(len(rows)):
        row, weight = X[rows[i]], weights[i]
        for j in range(len(row)):
            deviation = row[j] - origin[j]
            output[MEAN_DEVIATION, j] += weight * deviation
            output[MEAN_SQUARED_DEVIATION, j] += weight * deviation * deviation
            output[MINIMUM, j] = min(output[MINIMUM, j], row[j])
            output[MAXIMUM, j] = max(output[MAXIMUM, j], row[j])
            output[MIN_NONZERO, j] = min(output[MIN_NONZERO, j], row[j] if row[j] != 0 else np.inf)
            output[FRACTION_COUNT, j] += (row[j] > 0) & (row[j] < 1)


@compile_kernel
def fill_tiles(
    X: FloatArray,
    rows: IntArray,
    column_order: NDArray[np.uintp],
    centers: FloatArray,
    inverse_scales: FloatArray,
    dense: FloatArray,
    row_masks: NDArray[np.uint32],
    equals_one_masks: NDArray[np.uint32],
) -> None:
    """Standardize the first columns of `column_order` into `dense`; flag nonzeros and ones."""
    for i in range(len(rows)):
        row, tile, lane = X[rows[i]], i // TILE_SIZE, i % TILE_SIZE
        for position in range(dense.shape[1]):
            j = column_order[position]
            dense[tile, position, lane] = (row[j] - centers[j]) * inverse_scales[j]
        row_masks[tile, len(row)] |= 1 << lane  # the intercept
        for j in range(len(row)):
            row_masks[tile, j] |= (row[j] != 0) << lane
            equals_one_masks[tile, j] |= (row[j] == 1) << lane


class ColumnStatistics:
    """Each column's weighted mean, variance and range in ``X[rows]``. `weights` sum to 1.

    An indicator column has only two values: zero and a positive number. One that
    `has_fractions` is 0 or 1 in all but a few rows, where it lies between them.
    """

    def __init__(self, X: FloatArray, rows: IntArray, weights: FloatArray) -> None:
        # numba compiles again for each memory layout and writeable flag, so both are fixed.
        self.X, self.rows = np.ascontiguousarray(X).view(), rows
        self.X.flags.writeable = False
        origin = X[rows[weights.argmax()]].copy()  # see `compute_moments`
        output = np.zeros((6, X.shape[1]))
        output[MINIMUM], output[MAXIMUM], output[MIN_NONZERO] = origin, origin, np.inf
        accumulate_column_statistics(self.X, rows, weights, origin, output)
        self.means = origin + output[MEAN_DEVIATION]
        self.variances = output[MEAN_SQUARED_DEVIATION] - output[MEAN_DEVIATION] ** 2
        self.minima, self.maxima = output[MINIMUM], output[MAXIMUM]
        is_binary = (self.minima == 0) & (self.maxima > 0) & (output[MIN_NONZERO] == self.maxima)
        has_few_fractions = output[FRACTION_COUNT] <= MAX_FRACTION_SHARE * len(rows)
        is_nearly_binary = (self.minima == 0) & (self.maxima == 1) & has_few_fractions
        is_sparse = self.means < MAX_INDICATOR_FREQUENCY * self.maxima
        self.is_indicator = (is_binary | is_nearly_binary) & is_sparse
        self.has_fractions = self.is_indicator & ~is_binary


def sort_rows_by_indicator_pattern(statistics: ColumnStatistics) -> IntArray:
    """Return an order of the rows that leaves few distinct nonzero indicators in each tile.

    A row's indicators are the bits of its sort key. The rarest are the most significant, because
    a frequent one is nonzero in nearly every tile in any order.
    """
    columns = np.flatnonzero(statistics.is_indicator)
    if not len(columns):
        return np.arange(len(statistics.rows))
    frequencies = statistics.means[columns] / statistics.maxima[columns]
    columns = columns[np.argsort(-frequencies)][:MAX_SORT_KEY_BITS]
    bit_values = np.zeros(len(statistics.means))
    bit_values[columns] = 2.0 ** np.arange(len(columns)) / statistics.maxima[columns]
    return np.argsort((statistics.X @ bit_values)[statistics.rows])


def build_tiles(
    statistics: ColumnStatistics,
    row_order: IntArray,
    centers: FloatArray,
    inverse_scales: FloatArray,
) -> tuple[IntArray, FloatArray, NDArray[np.uint32], NDArray[np.uint32], FloatArray]:
    """Return the coefficient order, and the first four fields of a `TiledMatrix`.

    The order holds indices of a coefficient vector that starts with the intercept.
    """
    column_order = np.argsort(statistics.is_indicator, kind="stable")
    tile_count = round_up(len(row_order), TILE_SIZE) // TILE_SIZE
    dense_count = int((~statistics.is_indicator).sum())
    dense_columns, indicator_columns = column_order[:dense_count], column_order[dense_count:]
    dense = allocate_aligned(tile_count, dense_count, TILE_SIZE)
    row_masks = np.zeros((tile_count, len(column_order) + 1), np.uint32)
    rows, unsigned_order = statistics.rows[row_order], column_order.astype(np.uintp)
    equals_one_masks = np.zeros_like(row_masks)
    fill_tiles(
        statistics.X,
        rows,
        unsigned_order,
        centers,
        inverse_scales,
        dense,
        row_masks,
        equals_one_masks,
    )

    sparse_columns = np.append(-1, indicator_columns)  # the intercept comes first
    row_masks, equals_one_masks = row_masks[:, sparse_columns], equals_one_masks[:, sparse_columns]
    has_fractions = np.append(False, statistics.has_fractions[indicator_columns])
    fraction_masks = np.where(has_fractions, row_masks & ~equals_one_masks, 0)
    tile_indices, indicator_indices, masks, lanes = _list_entries(
        row_masks ^ fraction_masks, fraction_masks
    )
    indicators = np.empty((len(tile_indices), 2), np.uint32)
    indicators[:, COEF_INDEX], indicators[:, ROW_MASK] = dense_count + indicator_indices, masks
    entry_values, is_fraction = np.ones(len(masks)), lanes >= 0
    fraction_rows = rows[(tile_indices * TILE_SIZE + lanes)[is_fraction]]
    entry_values[is_fraction] = statistics.X[
        fraction_rows, sparse_columns[indicator_indices[is_fraction]]
    ]
    tile_starts = np.searchsorted(tile_indices, np.arange(tile_count + 1)).astype(np.uint32)
    coef_order = np.concatenate([dense_columns + 1, [0], indicator_columns + 1])
    return coef_order, dense, tile_starts, indicators, entry_values


def _list_entries(
    non_fraction_masks: NDArray[np.uint32], fraction_masks: NDArray[np.uint32]
) -> tuple[IntArray, IntArray, IntArray, IntArray]:
    """Return each entry's tile, indicator, mask and lane, ordered by tile and then by indicator.

    A shared mask is one entry, with the lane -1. Each bit of a fraction mask is an entry.
    """
    tile_indices, indicator_indices = np.nonzero(non_fraction_masks)
    entries = np.array(
        [
            tile_indices,
            indicator_indices,
            non_fraction_masks[tile_indices, indicator_indices],
            np.full(len(tile_indices), -1),
        ]
    )
    if fraction_masks.any():
        tile_indices, indicator_indices = np.nonzero(fraction_masks)
        bits = fraction_masks[tile_indices, indicator_indices, None] >> np.arange(TILE_SIZE) & 1
        positions, lanes = np.nonzero(bits)
        entries = np.hstack(
            [entries, [tile_indices[positions], indicator_indices[positions], 1 << lanes, lanes]]
        )
        entries = entries[:, np.lexsort(entries[1::-1])]
    return entries[0], entries[1], entries[2], entries[3]
