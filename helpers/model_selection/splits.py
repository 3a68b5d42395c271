"""Seeded folds and train/test splits: plain, stratified, grouped or by time."""

from typing import NamedTuple

import numpy as np

from ..core.messages import Parameter
from ..core.typing import BoolArray, FloatArray, IntArray, VectorLike
from ..core.validation import check_float, check_integer, check_rows, check_same_rows, create_error
from ..stats import Family
from .groups import assign_groups_to_folds, select_test_groups
from .labels import encode_labels, encode_times

# Separate random streams make one seed's folds independent of its split.
FOLD_STREAM, SPLIT_STREAM = 0, 1
# With fewer rows that have an event, unstratified folds differ too much in their event counts.
RARE_EVENT_THRESHOLD = 100


class Split(NamedTuple):
    """The row positions that one cross-validation fold fits, and those that it scores.

    Attributes
    ----------
    fitting_rows : numpy.ndarray of int
        The positions of the rows that the model is fitted to.
    held_out_rows : numpy.ndarray of int
        The positions of the rows that it predicts.
    """

    fitting_rows: IntArray
    held_out_rows: IntArray


def make_splits(fold_ids: IntArray) -> list[Split]:
    """Return a `Split` for each fold id in ascending order, fitted to all the other rows."""
    fold_ids = np.asarray(fold_ids)
    return [
        Split(np.flatnonzero(fold_ids != fold), np.flatnonzero(fold_ids == fold))
        for fold in np.unique(fold_ids)
    ]


def find_rare_event_strata(family: Family, y: FloatArray) -> BoolArray | None:
    """Return `y > 0` if a Poisson or Tweedie response has rare events, and otherwise None."""
    if not family.is_nonnegative:
        return None
    has_event = np.asarray(y) > 0
    is_rare = np.count_nonzero(has_event) < RARE_EVENT_THRESHOLD and not has_event.all()
    return has_event if is_rare else None


def draw_permutation(n: int, seed: int, stream: int = FOLD_STREAM) -> IntArray:
    """Return 0 to n - 1 in a random order that is the same on every platform and NumPy version."""
    # NumPy guarantees that PCG64's raw output is stable, but not that its shuffles are.
    keys = np.random.PCG64([check_integer(seed, "seed"), stream]).random_raw(n)
    # Storing each position in its key's low bits prevents ties and avoids a slower argsort.
    bit_count = int(n).bit_length()
    unique_keys = keys >> bit_count << bit_count | np.arange(n, dtype=np.uint64)
    return (np.sort(unique_keys) & (2**bit_count - 1)).astype(np.intp)


def make_folds(
    n: int,
    folds: int = 10,
    *,
    strata: VectorLike | None = None,
    groups: VectorLike | None = None,
    seed: int = 1,
) -> IntArray:
    """Assign each of `n` rows to a cross-validation fold at random.

    Parameters
    ----------
    n : int
        The number of rows.
    folds : int, default 10
        The number of folds, from 2 to the number of rows or groups.
    strata : array-like of shape (n,), optional
        A label for each row, such as whether it has an event. Each stratum is spread evenly over
        the folds: to within one row, if there are no `groups`.
    groups : array-like of shape (n,), optional
        A label for each row, such as its household. Each group stays whole in one fold, so the
        fold sizes are only nearly equal.
    seed : int, default 1
        A seed gives the same folds on every platform and NumPy version. They are not the folds
        that R or scikit-learn draw from that seed.

    Returns
    -------
    numpy.ndarray of int, shape (n,)
        Fold ids from 0 to `folds` - 1. To use them in R, pass ``fold_ids + 1`` as `foldid`.
    """
    n, folds = check_integer(n, "n", 1), check_integer(folds, "folds", 2)
    stratum_ids = None if strata is None else encode_labels(strata, "strata")
    group_ids = None if groups is None else encode_labels(groups, "groups")
    check_same_rows(strata=strata, groups=groups, n=range(n))
    unit_count, unit_name = (
        (n, "rows") if group_ids is None else (int(group_ids.max()) + 1, "groups")
    )
    if folds > unit_count:
        problem = f"is {folds}, but there are only {unit_count} {unit_name}."
        raise create_error("folds", problem, value=folds, hint="Use fewer folds.")
    permutation = draw_permutation(unit_count, seed, FOLD_STREAM)
    if group_ids is not None:
        return assign_groups_to_folds(permutation[group_ids], stratum_ids, folds)
    fold_ids = np.empty(n, dtype=np.intp)
    fold_ids[_sort_by_stratum(permutation, stratum_ids)] = np.arange(n) % folds
    return fold_ids


def split(
    n: int,
    test_share: float = 0.2,
    *,
    strata: VectorLike | None = None,
    groups: VectorLike | None = None,
    time: VectorLike | None = None,
    seed: int = 1,
) -> tuple[IntArray, IntArray]:
    """Split `n` rows into a training set and a test set.

    Parameters
    ----------
    n : int
        The number of rows, at least 2.
    test_share : float, default 0.2
        The share of the rows in the test set. It must leave rows in both sets.
    strata : array-like of shape (n,), optional
        A label for each row. Each stratum gives its share of test rows: to within one row, if
        there are no `groups`.
    groups : array-like of shape (n,), optional
        A label for each row. Each group stays whole on one side of the split.
    time : array-like of shape (n,), optional
        Numbers, dates, or text such as "2024-01-31". The latest rows are the test set, and rows
        with the same time stay together. `strata` and `seed` are then ignored, and a group that
        spans the cut-off is refused.
    seed : int, default 1
        A seed gives the same split on every platform and NumPy version.

    Returns
    -------
    train, test : numpy.ndarray of int
        The row positions of each set, in ascending order.
    """
    n, test_share = check_integer(n, "n", 2), check_float(test_share, "test_share", 0, 1)
    test_size = int(n * test_share + 0.5)
    if not 0 < test_size < n:
        raise create_error(
            "test_share",
            f"of {test_share:g} puts {test_size} of {n} rows in the test set.",
            value=test_share,
            hint="Choose a share that leaves rows for both training and testing.",
        )
    stratum_ids = None if strata is None else encode_labels(strata, "strata")
    group_ids = None if groups is None else encode_labels(groups, "groups")
    time_ranks = None if time is None else encode_times(time)
    check_same_rows(strata=strata, groups=groups, time=time, n=range(n))
    if time_ranks is not None:
        is_test = select_latest_rows(time_ranks, test_size)
        if group_ids is not None:
            is_valid = is_test | ~np.isin(group_ids, group_ids[is_test])
            hint = t"Leave {Parameter('groups')} out to test on later periods of the same groups."
            check_rows(is_valid, groups, "groups", "not span the cut in `time`", hint)
    elif group_ids is not None:
        permutation = draw_permutation(int(group_ids.max()) + 1, seed, SPLIT_STREAM)
        is_test = select_test_groups(permutation[group_ids], stratum_ids, test_share)
    else:
        # Systematic sampling along the sorted strata gives each stratum its share.
        cumulative_test_counts = (np.arange(n + 1, dtype=np.int64) * test_size + n // 2) // n
        order = _sort_by_stratum(draw_permutation(n, seed, SPLIT_STREAM), stratum_ids)
        is_test = np.empty(n, dtype=bool)
        is_test[order] = np.diff(cumulative_test_counts) > 0
    return np.flatnonzero(~is_test), np.flatnonzero(is_test)


def select_latest_rows(time_ranks: IntArray, row_count: int) -> BoolArray:
    """Return a mask of about `row_count` latest rows. Rows with the same time stay together."""
    later_row_counts = len(time_ranks) - np.cumsum(np.bincount(time_ranks))[:-1]
    if later_row_counts.size == 0:
        problem = "is the same in every row, so no rows are later."
        raise create_error("time", problem, hint="Leave it out.")
    return time_ranks > np.argmin(np.abs(later_row_counts - row_count))


def _sort_by_stratum(permutation: IntArray, stratum_ids: IntArray | None) -> IntArray:
    """Stably sort `permutation` by stratum, with the strata in order of first appearance."""
    if stratum_ids is None:
        return permutation
    _, first_positions = np.unique(stratum_ids[permutation], return_index=True)
    return permutation[np.argsort(first_positions[stratum_ids[permutation]], kind="stable")]
