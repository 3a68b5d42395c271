"""The division of a table's rows into training rows, test rows and rows that can't be used."""

import hashlib
from dataclasses import dataclass

import numpy as np
import pandas as pd
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import connected_components

from ..core.errors import InputError
from ..core.messages import Parameter
from ..core.typing import BoolArray, FloatArray, IntArray
from ..core.validation import ColumnName, check_rows, create_error
from ..data import parse_year_months, reorder_month_first_numbers
from ..design import Factor, ResponseDefinition, is_present
from ..model_selection import encode_times, find_rare_event_strata, split
from .duplicates import encode_copy_groups, find_duplicate_rows
from .identifiers import encode_groups
from .predictors import PredictorRequest
from .specification import Specification

MAX_FOLD_IDS = 100


@dataclass(frozen=True)
class RowCounts:
    """The rows that were left out, by cause, and the copies that were kept together.

    `zero_exposure_response_total` is the response's total over the rows without exposure, on the
    training side of the split.
    """

    without_response: int
    zero_exposure: int
    zero_exposure_response_total: float
    duplicates_dropped: int
    copy_count: int


@dataclass(frozen=True, eq=False)
class TrainTestSplit:
    """Row positions in the table, with each row's group and rank in time, if it has them.

    `unfiltered_test_rows` is the test side of the split before any unusable row was removed.
    """

    training_rows: IntArray
    test_rows: IntArray
    unfiltered_test_rows: IntArray
    groups: IntArray | None
    times: IntArray | None
    counts: RowCounts

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.unfiltered_test_rows.astype("<i8").tobytes()).hexdigest()[:16]


def split_rows(
    data: pd.DataFrame,
    spec: Specification,
    definition: ResponseDefinition,
    request: PredictorRequest,
    *,
    has_inferred_groups: bool,
) -> TrainTestSplit:
    """Split first and remove unusable rows afterwards, so that removing a row moves no other."""
    has_response = is_present(data[spec.response])
    y, is_usable = np.zeros(len(data)), has_response.copy()
    y[has_response] = definition.read_observed(data[has_response])
    is_usable[has_response] = definition.read_exposure(data[has_response]) > 0

    model_columns = {*request.explicit_columns, *request.default_columns, *spec.roles} - {
        spec.groups,
        spec.fold_ids,
    }
    copy_groups = (
        None if spec.groups is False else encode_copy_groups(data, spec.response, model_columns)
    )
    groups = (
        None
        if spec.group_column is None
        else encode_groups(data[spec.group_column], is_inferred=has_inferred_groups)
    )
    groups = _merge_groups(groups, copy_groups)
    times = None
    if spec.time is None:
        strata = _find_strata(data[spec.response], y, definition)
        train_test_rows = split(
            len(data), spec.test_share, strata=strata, groups=groups, seed=spec.seed
        )
    else:
        # The latest rows may not have their outcome yet. A renewed policy is on both sides, as it
        # will be when the model prices next year's renewals.
        rows, times = np.flatnonzero(has_response), np.zeros(len(data), np.intp)
        times[rows] = _read_times(data[spec.time].iloc[rows])
        earlier_positions, later_positions = split(len(rows), spec.test_share, time=times[rows])
        train_test_rows = rows[earlier_positions], rows[later_positions]

    training_rows, test_rows = (rows[is_usable[rows]] for rows in train_test_rows)
    if spec.drop_duplicates:
        # Training rows come first, so a row that is on both sides is dropped from the test set.
        is_first_occurrence = ~find_duplicate_rows(
            data.iloc[np.concatenate([training_rows, test_rows])]
        )
        is_first_training, is_first_test = np.split(is_first_occurrence, [len(training_rows)])
        training_rows, test_rows = training_rows[is_first_training], test_rows[is_first_test]
    if not (len(training_rows) and len(test_rows)):
        raise InputError("Too few rows are left for both training and testing.", hint="Add rows.")

    lacks_exposure = has_response & ~is_usable
    counts = RowCounts(
        without_response=int((~has_response).sum()),
        zero_exposure=int(lacks_exposure.sum()),
        zero_exposure_response_total=float(
            y[train_test_rows[0]] @ lacks_exposure[train_test_rows[0]]
        ),
        duplicates_dropped=int(is_usable.sum()) - len(training_rows) - len(test_rows),
        copy_count=0
        if copy_groups is None
        else int(pd.Index(copy_groups[training_rows]).duplicated().sum()),
    )
    return TrainTestSplit(training_rows, test_rows, train_test_rows[1], groups, times, counts)


def check_splittable(data: pd.DataFrame, spec: Specification) -> None:
    """Raise if the index repeats, the response is nearly empty or a declared group is missing."""
    if not data.index.is_unique:
        label = data.index[data.index.duplicated()][0]
        raise InputError(
            f"The table's index repeats the label {label}, so it can't identify the test rows.",
            parameter="data",
            row=label,
            hint="Use `data.reset_index(drop=True)`.",
        )
    has_response = is_present(data[spec.response])
    if has_response.sum() < 2:
        message = f"The response {spec.response!r} has fewer than two values."
        raise InputError(message, parameter="response", value=spec.response, hint="Add rows.")
    if (name := spec.group_column) is not None:
        is_valid = is_present(data[name]) | ~has_response
        hint = "Give such a row a group of its own."
        check_rows(is_valid, data[name], ColumnName(name), "name every row's group", hint)


def read_fold_ids(frame: pd.DataFrame, spec: Specification) -> IntArray | None:
    """Return the user's fold of each training row, from 0 in the order of the column's labels."""
    if spec.fold_ids is None:
        return None
    column = frame[spec.fold_ids]
    hint = "Give that row a fold."
    check_rows(is_present(column), column, ColumnName(spec.fold_ids), "name every row's fold", hint)
    factor = Factor.from_column(column)
    if not 2 <= len(factor.labels) <= MAX_FOLD_IDS:
        problem = (
            f"must name a column with 2 to {MAX_FOLD_IDS} different values, but "
            f"{spec.fold_ids!r} has {len(factor.labels):,} in the training rows."
        )
        raise create_error("fold_ids", problem, value=spec.fold_ids)
    if spec.group_column is not None:
        groups = frame[spec.group_column]
        is_grouped = is_present(groups)
        fold_counts = (
            pd.Series(factor.codes[is_grouped]).groupby(groups[is_grouped].to_numpy()).nunique()
        )
        if len(divided_groups := fold_counts.index[fold_counts > 1]):
            raise create_error(
                "fold_ids",
                f"puts the rows whose {spec.group_column} is {divided_groups[0]} in different "
                "folds.",
                value=spec.fold_ids,
                hint=t"Keep each group in one fold, or give {Parameter('groups', False)}.",
            )
    return factor.codes


def _find_strata(
    column: pd.Series, y: FloatArray, definition: ResponseDefinition
) -> IntArray | BoolArray | None:
    if definition.event is not None:
        return Factor.from_column(column).codes
    return find_rare_event_strata(definition.family, y)


def _read_times(column: pd.Series) -> IntArray:
    column = reorder_month_first_numbers(column)
    months = parse_year_months(column)
    return encode_times(column if months is None else months)


def _merge_groups(first: IntArray | None, second: IntArray | None) -> IntArray | None:
    """Return the finest grouping that divides no group of either."""
    if first is None or second is None:
        return second if first is None else first
    second = second + first.max() + 1
    node_count = int(second.max()) + 1
    graph = coo_array((np.ones(len(first)), (first, second)), shape=(node_count, node_count))
    return connected_components(graph, directed=False)[1][first].astype(np.intp)
