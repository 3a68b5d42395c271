"""Telling copies of one record from different records that happen to be identical.

Rows that coincide by chance in some columns (a key) usually differ in the others. If nearly all
rows that share a key are identical throughout, they are copies. Two keys are tried: every column
but the response, and the single column with the most different values.
"""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from ..core.typing import BoolArray, IntArray
from ..design import ColumnType, get_column_type, read_numeric_column
from .column_names import parse_identifier_name
from .identifiers import MIN_DISTINCT_TEXT_SHARE, is_sequential_id
from .leakage import is_event_indicator

# Copies are assumed if identical sets outnumber sets that share only the key by this factor.
MIN_IDENTICAL_RATIO = 4
# A table with fewer different rows is one of rating cells, whose rows repeat by design.
MIN_DISTINCT_ROWS = 30
# A column has high cardinality if it has this many different values for each row.
HIGH_CARDINALITY_SHARE, MIN_HIGH_CARDINALITY_COLUMNS = 0.05, 3


def find_duplicate_rows(frame: pd.DataFrame) -> BoolArray:
    """Return which rows equal an earlier row in every hashable column."""
    columns = [name for name in frame if get_column_type(frame[name]) is not ColumnType.OTHER]
    return frame[columns].duplicated().to_numpy()


def encode_copy_groups(
    data: pd.DataFrame, response: str, model_columns: Collection[str]
) -> IntArray | None:
    """Return a code for each row that only its copies share, or None if there are no copies.

    Copies may differ in a row number, in a column that is not among `model_columns`, or in a
    low-cardinality column such as their source file's name. So several sets of columns are tried.
    """
    codes_by_column = {}
    for name, column in data.items():
        if get_column_type(column) is not ColumnType.OTHER:
            column_codes, values = pd.factorize(column, use_na_sentinel=False)
            is_nearly_distinct = len(values) > MIN_DISTINCT_TEXT_SHARE * len(data)
            if name == response or not (is_nearly_distinct and _is_row_identifier(column)):
                codes_by_column[name] = column_codes
    if (response_codes := codes_by_column.pop(response, None)) is None:
        return None
    used_names = tuple(name for name in codes_by_column if name in model_columns)
    provenance_names = _find_provenance_columns(
        {name: codes_by_column[name] for name in used_names}
    )
    column_sets = [
        tuple(name for name in used_names if name not in provenance_names),
        used_names,
        tuple(codes_by_column),
    ]
    for names in filter(None, dict.fromkeys(column_sets)):
        copy_groups = _encode_copy_groups_in_columns(
            data, {name: codes_by_column[name] for name in names}, response_codes
        )
        if copy_groups is not None:
            return copy_groups
    return None


def _find_provenance_columns(codes: Mapping[str, IntArray]) -> list[str]:
    """Return the one column, if any, that differs among rows equal in all high-cardinality ones."""
    high_cardinality_codes = [
        column_codes
        for column_codes in codes.values()
        if column_codes.max() >= max(MIN_DISTINCT_ROWS, HIGH_CARDINALITY_SHARE * len(column_codes))
    ]
    if len(high_cardinality_codes) < MIN_HIGH_CARDINALITY_COLUMNS:
        return []
    key = _combine_codes(high_cardinality_codes)
    names = [
        name for name, column_codes in codes.items() if _find_mixed_keys(key, column_codes).any()
    ]
    return names if len(names) == 1 else []


def _find_mixed_keys(key: IntArray, codes: IntArray) -> BoolArray:
    """Return for each value of `key` whether its rows differ in `codes`."""
    representative_code_by_key = np.zeros(key.max() + 1, np.intp)
    representative_code_by_key[key] = codes
    return np.bincount(key, representative_code_by_key[key] != codes) > 0


def _encode_copy_groups_in_columns(
    data: pd.DataFrame, codes: Mapping[str, IntArray], response_codes: IntArray
) -> IntArray | None:
    if any(column_codes.max() + 1 == len(data) for column_codes in codes.values()):
        return None
    row_codes = _combine_codes([response_codes, *codes.values()])
    if not MIN_DISTINCT_ROWS <= row_codes.max() + 1 < len(data):
        return None

    # The commonest outcome, such as no claim, repeats by chance and is no evidence of copying.
    has_uncommon_response = response_codes != np.bincount(response_codes).argmax()
    feature_codes = [
        column_codes
        for name, column_codes in codes.items()
        if not is_event_indicator(data[name], has_uncommon_response)
    ]
    is_copy = np.zeros(len(data), bool)
    if feature_codes:
        is_copy |= _find_rows_of_identical_sets(
            _combine_codes(feature_codes), row_codes, has_uncommon_response
        )
    highest_cardinality_key = max([response_codes, *codes.values()], key=np.max)
    is_copy |= _find_rows_of_identical_sets(
        highest_cardinality_key, row_codes, np.ones(len(data), bool)
    )
    is_copy &= np.bincount(row_codes)[row_codes] <= max(len(data) / MIN_DISTINCT_ROWS, 2)
    if not is_copy.any():
        return None
    return np.where(is_copy, row_codes, len(data) + np.arange(len(data)))


def _is_row_identifier(column: pd.Series) -> bool:
    if parse_identifier_name(column.name) or get_column_type(column) is ColumnType.FACTOR:
        return True
    if get_column_type(column) is not ColumnType.NUMBER:
        return False
    values = read_numeric_column(column, allow_infinite=True)
    values = values[np.isfinite(values)]
    is_saved_index = not (values % 1).any() and bool((np.diff(values) > 0).all())
    return is_saved_index or is_sequential_id(values, len(column))


def _combine_codes(columns: list[IntArray]) -> IntArray:
    """Return consecutive codes that are equal exactly where all of `columns` are."""
    combined_codes = np.zeros(len(columns[0]), np.int64)
    for codes in columns:
        if combined_codes.max() > np.iinfo(np.int64).max // (len(codes) + 1):
            combined_codes = pd.factorize(combined_codes)[0]
        combined_codes = combined_codes * (codes.max() + 1) + codes
    return pd.factorize(combined_codes)[0]


def _find_rows_of_identical_sets(
    key: IntArray, row_codes: IntArray, has_uncommon_response: BoolArray
) -> BoolArray:
    """Return the rows that share `key` only with identical rows, if that is the rule for `key`."""
    is_mixed = _find_mixed_keys(key, row_codes)
    is_identical = (np.bincount(key) > 1) & ~is_mixed
    is_evidence_of_copying = is_identical & (np.bincount(key, has_uncommon_response) > 0)
    if (
        not is_evidence_of_copying.any()
        or is_evidence_of_copying.sum() < MIN_IDENTICAL_RATIO * is_mixed.sum()
    ):
        return np.zeros(len(key), bool)
    return is_identical[key]
