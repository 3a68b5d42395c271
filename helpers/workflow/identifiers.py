"""Recognition of identifier columns by their names and values, and the groups that they imply."""

from collections.abc import Collection, Iterable
from enum import Enum, auto

import numpy as np
import pandas as pd

from ..core.errors import InputError
from ..core.formatting import format_list
from ..core.messages import Parameter
from ..core.typing import FloatArray, IntArray
from ..data import MISSING_LABEL
from ..design import ColumnType, Factor, get_column_type, read_numeric_column
from .column_names import (
    CODE_SUFFIXES,
    IDENTIFIER_SUFFIXES,
    NUMBER_SUFFIXES,
    IdentifierName,
    NounKind,
    parse_identifier_name,
)

# With fewer different values than this, a column is more likely to hold categories.
MIN_DISTINCT_VALUES = 20
MIN_DISTINCT_ENTITY_IDS = 10
# With more rows to a value than this, a column such as mine_id is a factor like any other.
MAX_ROWS_PER_NON_ENTITY_VALUE = 20
# Up to this many rows to a value, it holds a few periods of each unit. In between, it is ambiguous.
MAX_ROWS_PER_VALUE_OF_UNRECOGNIZED_ID = 10
PLACEHOLDER_LABELS = ("0", "-1", "unknown", "none", "n/a", "na")
MIN_PLACEHOLDER_RATIO = 10  # to an ordinary group's size
# With more rows to a value than this, a bare `policy` may name the product.
MAX_ROWS_PER_ENTITY = 100
MAX_LOWEST_QUARTER_SHARE = 0.6
MIN_DISTINCT_TEXT_SHARE = 0.9
MAX_SEQUENTIAL_ID_SPAN_RATIO = 1.2  # times the table's row count


class IdentifierKind(Enum):
    """What a column's name and values together say that it is."""

    UNIQUE = auto()
    REPEATED = auto()
    AMBIGUOUS = auto()
    CATEGORY_CODE = auto()


def classify_identifier(column: pd.Series) -> IdentifierKind | None:
    """Classify a column whose name suggests an identifier or a code. Return None for any other."""
    parsed_name = parse_identifier_name(column.name)
    if parsed_name is None or parsed_name.noun_kind is NounKind.SEQUENCE:
        return None
    column_type = get_column_type(column)
    if column_type is ColumnType.NUMBER:
        values = read_numeric_column(column, allow_infinite=True)
        values = values[np.isfinite(values)]
        if parsed_name.requires_text or (values % 1).any():
            return None
        row_counts = np.unique(values, return_counts=True)[1]
        if parsed_name.suffix not in IDENTIFIER_SUFFIXES | CODE_SUFFIXES and _is_count_like(
            parsed_name, row_counts
        ):
            return None
    elif column_type is ColumnType.FACTOR:
        row_counts = column.value_counts(sort=False).to_numpy()
        row_counts = row_counts[row_counts > 0]
    else:
        return None
    return _classify_by_row_counts(parsed_name, row_counts)


def _is_count_like(parsed_name: IdentifierName, row_counts: IntArray) -> bool:
    """Counts, unlike identifiers, have most of their rows at their lowest values."""
    if parsed_name.noun_kind is NounKind.CATEGORY:
        return False
    if len(row_counts) > 1 and row_counts[0] > MIN_PLACEHOLDER_RATIO * row_counts[1]:
        row_counts = row_counts[1:]  # a placeholder such as 0
    return bool(
        row_counts[: len(row_counts) // 4].sum() > MAX_LOWEST_QUARTER_SHARE * row_counts.sum()
    )


def _classify_by_row_counts(
    parsed_name: IdentifierName, row_counts: IntArray
) -> IdentifierKind | None:
    is_entity, has_id_suffix = (
        parsed_name.noun_kind is NounKind.ENTITY,
        parsed_name.suffix in IDENTIFIER_SUFFIXES,
    )
    if parsed_name.noun_kind is NounKind.CATEGORY or (
        parsed_name.suffix in CODE_SUFFIXES and not is_entity
    ):
        return IdentifierKind.CATEGORY_CODE
    low_cardinality_kind = IdentifierKind.CATEGORY_CODE if has_id_suffix else None
    if len(row_counts) < (
        MIN_DISTINCT_ENTITY_IDS if is_entity and has_id_suffix else MIN_DISTINCT_VALUES
    ):
        return low_cardinality_kind
    rows_per_value = row_counts.mean()
    if rows_per_value == 1:
        return IdentifierKind.UNIQUE
    if is_entity or (has_id_suffix and parsed_name.noun_kind is not NounKind.UNKNOWN):
        is_named_as_entity_id = (
            is_entity and parsed_name.suffix in IDENTIFIER_SUFFIXES | NUMBER_SUFFIXES
        )
        is_unambiguous = is_named_as_entity_id or rows_per_value <= MAX_ROWS_PER_ENTITY
    elif rows_per_value > MAX_ROWS_PER_NON_ENTITY_VALUE:
        return low_cardinality_kind
    elif has_id_suffix:
        is_unambiguous = rows_per_value <= MAX_ROWS_PER_VALUE_OF_UNRECOGNIZED_ID
    else:
        is_unambiguous = parsed_name.noun_kind is NounKind.RECORD or rows_per_value < 2
    return IdentifierKind.REPEATED if is_unambiguous else IdentifierKind.AMBIGUOUS


def is_sequential_id(values: FloatArray, table_row_count: int) -> bool:
    """Return whether the non-missing `values` are distinct integers with few gaps."""
    if len(values) < MIN_DISTINCT_VALUES or not np.isfinite(values).all() or (values % 1).any():
        return False
    is_dense = np.ptp(values) < MAX_SEQUENTIAL_ID_SPAN_RATIO * table_row_count
    return bool(is_dense and len(np.unique(values)) == len(values))


def is_nearly_unique(factor: Factor) -> bool:
    """Return whether almost every row has a level of its own."""
    present_count = int((~factor.is_level(MISSING_LABEL)).sum())
    is_large = present_count >= MIN_DISTINCT_VALUES
    return is_large and len(factor.labels) > MIN_DISTINCT_TEXT_SHARE * present_count


def encode_groups(column: pd.Series, *, is_inferred: bool) -> IntArray:
    """Return a group code for each row. Each row with a missing value is a group of its own.

    In a column that the user did not declare, so is each row with a frequent placeholder.
    """
    factor = Factor.from_column(column)
    is_unknown = factor.is_level(MISSING_LABEL)
    if is_inferred:
        row_counts = factor.count_by_level()
        for code in np.flatnonzero(row_counts > MIN_PLACEHOLDER_RATIO * np.median(row_counts)):
            if factor.labels[code].casefold() in PLACEHOLDER_LABELS:
                is_unknown |= factor.codes == code
    return np.where(is_unknown, len(factor.labels) + np.arange(len(column)), factor.codes)


def infer_group_column(
    data: pd.DataFrame, candidates: Iterable[str], default_predictors: Collection[str]
) -> str | None:
    """Return the repeated identifier among `candidates` whose groups contain all the others'.

    Raises
    ------
    InputError
        If no such column exists among several, or one of `default_predictors` is ambiguous.
    """
    kind_by_column = {name: classify_identifier(data[name]) for name in candidates}
    for name, kind in kind_by_column.items():
        if kind is IdentifierKind.AMBIGUOUS and name in default_predictors:
            raise InputError(
                f"{name!r} may identify rows that belong together, or may be a predictor: its "
                f"{data[name].nunique():,} different values each repeat.",
                parameter="groups",
                value=name,
                hint=t"Give it as {Parameter('groups')} to keep those rows on one side of every "
                t"split, or name it in {Parameter('factors')}, {Parameter('predictors')} or "
                t"{Parameter('exclude')}.",
            )
    repeated_id_columns = [
        name for name, kind in kind_by_column.items() if kind is IdentifierKind.REPEATED
    ]
    if not repeated_id_columns:
        return None
    group_codes_by_column = {
        name: encode_groups(data[name], is_inferred=True) for name in repeated_id_columns
    }
    for name in repeated_id_columns:
        if all(
            _is_nested(group_codes_by_column[other], group_codes_by_column[name])
            for other in repeated_id_columns
            if other != name
        ):
            return name
    raise InputError(
        f"{format_list(map(repr, repeated_id_columns))} are identifiers that repeat, and their "
        "groups overlap without one containing the other.",
        parameter="groups",
        value=tuple(repeated_id_columns),
        hint=t"Give the one that will be new at prediction time as {Parameter('groups')}, or "
        t"{Parameter('groups', False)} to treat the rows as independent.",
    )


def _is_nested(inner_codes: IntArray, outer_codes: IntArray) -> bool:
    outer_by_inner = np.zeros(inner_codes.max() + 1, np.intp)
    outer_by_inner[inner_codes] = outer_codes
    return bool((outer_by_inner[inner_codes] == outer_codes).all())
