"""Validation of the tables that the general charts take."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...core.validation import create_error, format_suggestion

type TableLike = pd.DataFrame | pd.Series | Mapping[Any, ArrayLike] | ArrayLike

MAX_LABELLED_ROWS = 100


def check_table(values: TableLike, parameter: str) -> pd.DataFrame:
    """Return a non-empty DataFrame from a DataFrame, a Series, or a dict of numbers or columns."""
    if isinstance(values, Mapping) and all(np.ndim(value) == 0 for value in values.values()):
        values = pd.Series(values, dtype=object)
    if isinstance(values, pd.Series):
        values = values.to_frame("value" if values.name is None else values.name)
    table = pd.DataFrame(values)
    if table.empty:
        raise create_error(parameter, "is empty, so there is nothing to draw.")
    return table


def get_column(table: pd.DataFrame, name: str) -> pd.Series:
    if name not in table.columns:
        hint = format_suggestion(name, table.columns)
        raise create_error("table", f"has no column {name!r}.", value=name, hint=hint)
    return table[name]


def check_row_count(row_count: int, parameter: str) -> None:
    if row_count > MAX_LABELLED_ROWS:
        raise create_error(
            parameter,
            f"would need {row_count:,} labelled rows, but the maximum is {MAX_LABELLED_ROWS}.",
            value=row_count,
            hint="Pass those that matter most.",
        )
