"""The `folds` argument of `cv_grid`: a count, a label for each row, or explicit splits."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from ..core.errors import InputError
from ..core.messages import Parameter
from ..core.typing import FloatArray, IntArray, VectorLike
from ..core.validation import check_same_rows, create_error
from ..stats import Family
from .labels import encode_labels
from .splits import find_rare_event_strata, make_folds

NEVER_HELD_OUT = -1

type SplitLike = tuple[VectorLike, VectorLike]
type FoldsLike = int | VectorLike | Iterable[SplitLike]


@dataclass(frozen=True, eq=False)
class FoldAssignment:
    """Each row's fold id, from 0, and each fold's fitting rows unless they are all the others.

    Complements are computed on demand, because leave-one-out would store n² positions.
    """

    fold_ids: IntArray
    explicit_fitting_rows: Sequence[IntArray] | None = None

    @property
    def fold_count(self) -> int:
        return int(self.fold_ids.max()) + 1

    def get_fitting_rows(self, fold: int) -> IntArray:
        if self.explicit_fitting_rows is None:
            return np.flatnonzero(self.fold_ids != fold)
        return self.explicit_fitting_rows[fold]

    def sum_held_out_weights(self, weights: FloatArray) -> FloatArray:
        is_held_out = self.fold_ids != NEVER_HELD_OUT
        return np.bincount(self.fold_ids[is_held_out], weights[is_held_out]).astype(float)


def check_folds(
    folds: FoldsLike, family: Family, y: FloatArray, weights: FloatArray, seed: int
) -> FoldAssignment:
    """Return the folds, drawn with `seed` and stratified by event if `folds` is a count."""
    if isinstance(folds, Iterator):  # such as the result of a scikit-learn splitter's `split`
        folds = list(folds)
    if _is_list_of_splits(folds):
        assignment = _check_splits(cast(Sequence[SplitLike], folds), weights)
    elif np.ndim(cast(VectorLike, folds)) == 0:
        strata = y > 0.5 if family.is_probability else find_rare_event_strata(family, y)
        assignment = FoldAssignment(make_folds(len(y), cast(int, folds), strata=strata, seed=seed))
    else:
        assignment = FoldAssignment(_encode_fold_labels(cast(VectorLike, folds)))
        check_same_rows(y=y, folds=assignment.fold_ids)
    if assignment.fold_count < 2:
        hint = "Give at least two different ids."
        raise create_error("folds", "puts every row in one fold.", hint=hint)
    fold_weights = assignment.sum_held_out_weights(weights)
    if not fold_weights.all():
        raise InputError(
            f"Fold {fold_weights.argmin() + 1} has only rows of weight 0, so it can't be scored.",
            parameter="folds",
            hint=t"Remove those rows, or use other {Parameter('folds')}.",
        )
    return assignment


def _encode_fold_labels(labels: VectorLike) -> IntArray:
    """Return codes from 0: in ascending order for integers, else in order of first appearance."""
    array = np.asarray(labels)
    if array.dtype.kind in "iu" and array.ndim == 1:
        return np.unique(array, return_inverse=True)[1]
    return encode_labels(labels, "folds")


def _is_list_of_splits(folds: object) -> bool:
    if not isinstance(folds, list | tuple) or not folds:
        return False
    return isinstance(folds[0], list | tuple) and any(np.ndim(rows) for rows in folds[0])


def _check_splits(splits: Sequence[SplitLike], weights: FloatArray) -> FoldAssignment:
    if len(splits) < 2:
        raise create_error("folds", "has only one split.", hint="Give at least two.")
    fold_ids = np.full(len(weights), NEVER_HELD_OUT, dtype=np.intp)
    fitting_rows_by_fold = []
    for fold, pair in enumerate(splits):
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            problem = f"must hold (fitting rows, held-out rows) pairs, but fold {fold + 1} is not."
            raise create_error("folds", problem)
        fitting_rows, held_out_rows = (_check_positions(rows, len(weights), fold) for rows in pair)
        if len(repeated_rows := held_out_rows[fold_ids[held_out_rows] != NEVER_HELD_OUT]):
            row = int(repeated_rows[0])
            problem = f"holds out position {row} in both fold {fold_ids[row] + 1} and {fold + 1}."
            raise create_error("folds", problem, row=row, hint="Hold each row out at most once.")
        fold_ids[held_out_rows] = fold
        if len(overlapping_rows := fitting_rows[fold_ids[fitting_rows] == fold]):
            row = int(overlapping_rows[0])
            problem = f"both fits and holds out position {row} in fold {fold + 1}."
            raise create_error("folds", problem, row=row, hint="Remove it from one of the two.")
        if not weights[fitting_rows].any():
            raise create_error("folds", f"fits only rows of weight 0 in fold {fold + 1}.")
        fitting_rows_by_fold.append(fitting_rows)
    return FoldAssignment(fold_ids, fitting_rows_by_fold)


def _check_positions(rows: VectorLike, row_count: int, fold: int) -> IntArray:
    """Return `rows` sorted, or raise unless they are distinct positions below `row_count`."""
    positions = np.asarray(rows)
    if positions.ndim == 1 and positions.size and positions.dtype.kind in "iu":
        positions = np.sort(positions).astype(np.intp)
        if positions[0] >= 0 and positions[-1] < row_count and np.diff(positions).all():
            return positions
    raise create_error(
        "folds",
        f"has invalid row positions in fold {fold + 1}.",
        hint=f"Give two non-empty lists of distinct integers from 0 to {row_count - 1}.",
    )
