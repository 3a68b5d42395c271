"""Assigning whole groups of rows to folds or to the test set, balanced by stratum."""

import heapq

import numpy as np

from ..core.messages import Parameter
from ..core.typing import BoolArray, IntArray
from ..core.validation import create_error


def assign_groups_to_folds(
    group_ids: IntArray, stratum_ids: IntArray | None, fold_count: int
) -> IntArray:
    """Return each row's fold id.

    Strata are processed from the rarest. Each group goes to the fold that has the fewest rows of
    the group's rarest stratum so far.
    """
    stratum_ranks, group_strata = _rank_strata(group_ids, stratum_ids)
    group_sizes = np.bincount(group_ids)
    rows_in_group_stratum = np.bincount(group_ids[stratum_ranks == group_strata[group_ids]])
    # Large groups are assigned first, so that the small ones can balance the fold sizes.
    sort_keys = np.where(group_sizes > len(group_ids) / (4 * fold_count), -group_sizes, 0)
    group_folds, fold_sizes = np.full(len(group_sizes), -1), [0] * fold_count
    boundaries = np.cumsum(np.bincount(stratum_ranks))[:-1]
    for stratum, rows in enumerate(np.split(np.argsort(stratum_ranks), boundaries)):
        row_groups = group_ids[rows]
        groups = np.unique(row_groups[group_strata[row_groups] == stratum])
        groups = groups[np.argsort(sort_keys[groups], kind="stable")]
        row_folds = group_folds[row_groups]
        stratum_rows_by_fold = np.bincount(row_folds[row_folds >= 0], minlength=fold_count).tolist()
        heap = sorted(zip(stratum_rows_by_fold, fold_sizes, range(fold_count), strict=True))
        assigned_folds = []
        for added_row_count, group_size in zip(
            rows_in_group_stratum[groups].tolist(), group_sizes[groups].tolist(), strict=True
        ):
            stratum_row_count, _, fold = heap[0]
            fold_sizes[fold] += group_size
            heapq.heapreplace(heap, (stratum_row_count + added_row_count, fold_sizes[fold], fold))
            assigned_folds.append(fold)
        group_folds[groups] = assigned_folds
    return group_folds[group_ids]


def select_test_groups(
    group_ids: IntArray, stratum_ids: IntArray | None, test_share: float
) -> BoolArray:
    """Return a mask of test rows: each stratum's first groups, up to `test_share` of its rows."""
    group_sizes = np.bincount(group_ids)
    if len(group_sizes) < 2:
        hint = t"Leave {Parameter('groups')} out."
        raise create_error("groups", "has only one group, which can't be split.", hint=hint)
    _, group_strata = _rank_strata(group_ids, stratum_ids)
    # Strata that are too small to contribute one group are merged.
    is_too_small = np.bincount(group_strata)[group_strata] * test_share < 0.5
    group_strata = np.where(is_too_small, -1, group_strata)
    is_test = np.zeros(len(group_sizes), dtype=bool)
    for stratum in np.unique(group_strata):
        sizes = group_sizes[group_strata == stratum]
        is_test[group_strata == stratum] = np.cumsum(sizes) - sizes / 2 < test_share * sizes.sum()
    if is_test.all() or not is_test.any():
        smallest_group = np.argmin(group_sizes)
        is_test[smallest_group] = not is_test[smallest_group]
    return is_test[group_ids]


def _rank_strata(group_ids: IntArray, stratum_ids: IntArray | None) -> tuple[IntArray, IntArray]:
    """Return each row's stratum, renumbered from the rarest, and each group's rarest stratum."""
    if stratum_ids is None:
        stratum_ids = np.zeros_like(group_ids)
    stratum_ranks = np.argsort(np.argsort(np.bincount(stratum_ids), kind="stable"))[stratum_ids]
    group_strata = np.full(group_ids.max() + 1, stratum_ranks.max())
    np.minimum.at(group_strata, group_ids, stratum_ranks)
    return stratum_ranks, group_strata
