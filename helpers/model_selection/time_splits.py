"""Cross-validation folds that look forward in time."""

import numpy as np

from ..core.typing import IntArray
from .splits import Split, make_folds


def make_time_splits(
    times: IntArray, folds: int, *, groups: IntArray | None = None, seed: int = 1
) -> list[Split]:
    """Return `folds` splits, each fitted to rows that are strictly earlier than those it holds out.

    The rows are cut into `folds` + 1 consecutive blocks of similar size without dividing a time,
    and the first block is never held out. If there are too few different times, the rows of one
    time are divided at random among several folds.

    Parameters
    ----------
    times : ndarray of int
        Each row's rank in time. There must be at least two different ranks.
    folds : int
        The number of splits.
    groups : ndarray of int, optional
        Rows of one group and one time are held out together.
    seed : int
        Used only where the rows of one time are divided.
    """
    _, times, row_counts = np.unique(times, return_inverse=True, return_counts=True)
    block_count = min(folds + 1, len(row_counts))
    block_ids = _assign_blocks(row_counts, block_count)[times]
    part_counts = _allocate_parts(np.bincount(block_ids)[1:], folds)
    splits = []
    for block, part_count in enumerate(part_counts, start=1):
        earlier_rows, rows = np.flatnonzero(block_ids < block), np.flatnonzero(block_ids == block)
        part_ids = np.zeros(len(rows), np.intp)
        if part_count > 1:
            block_groups = None if groups is None else groups[rows]
            part_ids = make_folds(len(rows), part_count, groups=block_groups, seed=seed)
        splits += [Split(earlier_rows, rows[part_ids == part]) for part in range(part_count)]
    return splits


def _assign_blocks(row_counts: IntArray, block_count: int) -> IntArray:
    """Return a block for each time, so that the blocks are consecutive, non-empty and similar."""
    cumulative_counts = np.cumsum(row_counts)
    starts = [0]
    for remaining_block_count in range(block_count, 1, -1):
        assigned_row_count = cumulative_counts[starts[-1]] - row_counts[starts[-1]]
        target_row_count = (
            assigned_row_count
            + (cumulative_counts[-1] - assigned_row_count) / remaining_block_count
        )
        candidate_ends = cumulative_counts[starts[-1] : len(row_counts) - remaining_block_count + 1]
        starts.append(starts[-1] + 1 + int(np.argmin(np.abs(candidate_ends - target_row_count))))
    return np.searchsorted(starts, np.arange(len(row_counts)), side="right") - 1


def _allocate_parts(block_sizes: IntArray, folds: int) -> list[int]:
    """Give each block one fold, and each further fold to the block whose folds are largest."""
    part_counts = np.ones(len(block_sizes), np.intp)
    for _ in range(folds - len(block_sizes)):
        part_counts[np.argmax(block_sizes / part_counts)] += 1
    return part_counts.tolist()
