"""Reading one column of a user's table as numbers or as a factor."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd

from ..core.errors import InputError
from ..core.messages import MessageLike
from ..core.typing import BoolArray, FloatArray, IntArray
from ..core.validation import ColumnName, check_rows, create_error, format_suggestion
from ..data import MISSING_LABEL, compute_label_key, format_label, match_labels, parse_numbers

# Sorting by numeric value only helps a reader, and is slow for a column of identifiers.
MAX_LABELS_SORTED_BY_VALUE = 5_000
NUMERIC_DTYPES = ("integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty")
DATE_DTYPES = ("datetime64", "datetime", "date", "timedelta64", "timedelta", "time", "period")


class ColumnType(StrEnum):
    """What a column's values are."""

    NUMBER = "number"
    FACTOR = "factor"
    DATE = "date"
    OTHER = "other"


def check_table(data: object, parameter: str = "data") -> pd.DataFrame:
    """Return `data` with its column names as strings, or raise unless they are unique."""
    if not isinstance(data, pd.DataFrame):
        raise create_error(
            parameter,
            f"must be a pandas DataFrame, but found {type(data).__name__}.",
            hint="Read a file with `read_table`; for one row, use `frame.iloc[[0]]`.",
        )
    names = pd.Index([str(column) for column in data.columns])
    if not names.is_unique:
        duplicate_name = names[names.duplicated()][0]
        problem = f"has two columns named {duplicate_name!r}."
        raise create_error(parameter, problem, value=duplicate_name, hint="Rename or drop one.")
    return data.set_axis(names, axis=1)


def check_columns_exist(
    frame: pd.DataFrame, names: Iterable[str], subject: MessageLike, parameter: str = "frame"
) -> None:
    """Raise if `frame` lacks one of `names`. `subject` begins the message: "The model needs"."""
    for name in names:
        if name not in frame.columns:
            raise InputError(
                t"{subject} {name!r}, but the table has no such column.",
                parameter=parameter,
                value=name,
                hint=format_suggestion(name, frame.columns),
            )


def get_column_type(column: pd.Series) -> ColumnType:
    """Classify `column` by its values. Booleans count as numbers."""
    inferred_dtype = pd.api.types.infer_dtype(column, skipna=True)
    if inferred_dtype in NUMERIC_DTYPES:
        return ColumnType.NUMBER
    if inferred_dtype in DATE_DTYPES:
        return ColumnType.DATE
    has_unhashable_values = (
        column.dtype == object and not column.map(pd.api.types.is_hashable).all()
    )
    return (
        ColumnType.OTHER
        if has_unhashable_values or inferred_dtype == "complex"
        else ColumnType.FACTOR
    )


def read_numeric_column(column: pd.Series, *, allow_infinite: bool = False) -> FloatArray:
    """Return `column` as floats with NaN for missing values, or raise at the first non-number."""
    name = ColumnName(column.name)
    hint = "Correct that cell. A predictor may be left empty if unknown."
    if column.dtype.kind in "biuf":
        values = column.to_numpy(dtype=float, na_value=np.nan)
    else:
        factor = Factor.from_column(column)
        values = parse_numbers(factor.labels)[factor.codes]
        is_valid = ~np.isnan(values) | factor.is_level(MISSING_LABEL)
        check_rows(is_valid, column, name, "hold numbers", hint)
    if not allow_infinite:
        check_rows(~np.isinf(values), column, name, "be finite", hint)
    return values


def is_present(column: pd.Series) -> BoolArray:
    """Return which rows have a value. Blank text counts as missing."""
    if column.dtype.kind in "biuf":
        return column.notna().to_numpy()
    return ~Factor.from_column(column).is_level(MISSING_LABEL)


@dataclass(frozen=True, eq=False)
class Factor:
    """A categorical column. Each of `codes` is one row's index into `labels`."""

    codes: IntArray
    labels: tuple[str, ...]

    @classmethod
    def from_column(cls, column: pd.Series, known_labels: Sequence[str] = ()) -> Self:
        """Read `column`, spelling each level as in `known_labels` where one matches."""
        codes, values = pd.factorize(column)
        code_labels = [format_label(value) for value in values.tolist()]
        if (codes < 0).any():
            code_labels.append(MISSING_LABEL)  # the code -1 indexes the last label
        if known_labels:
            code_labels = match_labels(code_labels, known_labels)
        labels = sorted(set(code_labels))
        if len(labels) <= MAX_LABELS_SORTED_BY_VALUE:
            labels.sort(key=compute_label_key)
        index_by_label = {label: index for index, label in enumerate(labels)}
        return cls(
            np.array([index_by_label[label] for label in code_labels], np.intp)[codes],
            tuple(labels),
        )

    @classmethod
    def from_breaks(cls, values: FloatArray, breaks: Sequence[float]) -> Self:
        """Bin `values` into right-closed intervals, of which the first and last are unbounded."""
        bounds = [format_label(bound) for bound in breaks]
        inner_labels = [f"over {low} to {high}" for low, high in pairwise(bounds)]
        labels = (f"up to {bounds[0]}", *inner_labels, f"over {bounds[-1]}", MISSING_LABEL)
        codes = np.where(np.isnan(values), len(labels) - 1, np.searchsorted(breaks, values))
        return cls(codes, labels)

    def take(self, rows: IntArray) -> Self:
        """Return the factor of these row positions, with the same labels."""
        return type(self)(self.codes[rows], self.labels)

    def is_level(self, label: str) -> BoolArray:
        """Return which rows have the level `label`."""
        return self.codes == (self.labels.index(label) if label in self.labels else -1)

    def sum_by_level(self, values: FloatArray) -> FloatArray:
        """Return the sum of `values` for each of `labels`."""
        return np.bincount(self.codes, values, len(self.labels)).astype(float, copy=False)

    def count_by_level(self) -> IntArray:
        """Return the number of rows for each of `labels`."""
        return np.bincount(self.codes, minlength=len(self.labels))

    @property
    def row_counts(self) -> dict[str, int]:
        """The number of rows at each level that occurs."""
        counts = zip(self.labels, self.count_by_level().tolist(), strict=True)
        return {label: count for label, count in counts if count}
