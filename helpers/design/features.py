"""A table's predictors as arrays, read once so that each fold can encode them quickly."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from ..core.errors import InputError
from ..core.typing import FloatArray, IntArray
from ..data import check_date_labels, parse_numbers
from .columns import Factor, read_numeric_column
from .terms import ModelTerms

THOUSANDS_PATTERN = re.compile(r"-?\d{1,3}\.\d{3}")


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """The input columns of a model, before imputation and encoding.

    Attributes
    ----------
    index : pandas.Index
        The rows' labels.
    numbers : ndarray of shape (numeric_column_count, row_count)
        Transposed, so that each column is contiguous. A missing value is NaN.
    number_indices : dict
        Each numeric column's index in `numbers`.
    factors : dict
        The categorical and the binned columns.
    """

    index: pd.Index
    numbers: FloatArray
    number_indices: dict[str, int]
    factors: dict[str, Factor]

    def __len__(self) -> int:
        return len(self.index)

    def get_numbers(self, name: str) -> FloatArray:
        """Return the numeric column `name`."""
        return self.numbers[self.number_indices[name]]

    def take(self, rows: IntArray) -> Self:
        """Return the table of these row positions."""
        return replace(
            self,
            index=self.index[rows],
            numbers=self.numbers.take(rows, axis=1),
            factors={name: factor.take(rows) for name, factor in self.factors.items()},
        )


def read_features(
    frame: pd.DataFrame, terms: ModelTerms, known_labels: Mapping[str, Sequence[str]] | None = None
) -> FeatureTable:
    """Read the columns that `terms` use. `known_labels` has each factor's training levels."""
    known_labels = known_labels or {}
    numbers = np.empty((len(terms.numeric_columns), len(frame)))
    for index, name in enumerate(terms.numeric_columns):
        numbers[index] = read_numeric_column(frame[name])
    factors = {}
    for name, breaks in terms.factor_breaks.items():
        if breaks:
            factors[name] = Factor.from_breaks(read_numeric_column(frame[name]), breaks)
        else:
            factors[name] = Factor.from_column(frame[name], known_labels.get(name, ()))
            _check_numbers_identify_levels(frame[name], known_labels.get(name, ()))
            check_date_labels(name, factors[name].labels, known_labels.get(name, ()))
    number_indices = {name: index for index, name in enumerate(terms.numeric_columns)}
    return FeatureTable(frame.index, numbers, number_indices, factors)


def _check_numbers_identify_levels(column: pd.Series, known_labels: Sequence[str]) -> None:
    """Raise if `column` was read as numbers, which has merged two levels such as 1.1 and 1.10."""
    if column.dtype.kind not in "iuf" or not known_labels:
        return
    # Beside decimal commas, 1.000 is a thousand, and the reader has told it from 1.
    labels = [label for label in known_labels if not THOUSANDS_PATTERN.fullmatch(label)]
    values = pd.Series(parse_numbers(labels), labels).dropna()
    indistinguishable_values = values[
        values.duplicated(keep=False) & values.isin(column)
    ].sort_values()
    if len(indistinguishable_values):
        raise InputError(
            f"{column.name!r} holds numbers, but the model's levels "
            f"{indistinguishable_values.index[0]!r} and {indistinguishable_values.index[1]!r} are "
            "the same number.",
            parameter=str(column.name),
            value=indistinguishable_values.iloc[0],
            hint="Read it as text, as in `read_table(path, text=model.factors)`.",
        )
