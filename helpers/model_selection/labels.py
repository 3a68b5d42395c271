"""Integer codes for the labels that define strata, groups, folds and times."""

import numpy as np
lazy import pandas as pd

from ..core.typing import IntArray, VectorLike
from ..core.validation import check_rows, create_error


def encode_labels(labels: VectorLike, parameter: str) -> IntArray:
    """Return codes from 0, in order of first appearance."""
    return pd.factorize(check_labels(labels, parameter))[0]


def encode_times(times: VectorLike, parameter: str = "time") -> IntArray:
    """Return codes from 0, in chronological order."""
    column = check_labels(times, parameter)
    if column.dtype.kind == "O" and not getattr(column.dtype, "ordered", False):
        column = column.astype(object).infer_objects()
        if column.dtype.kind == "O" and not isinstance(column.dtype, pd.PeriodDtype):
            column = pd.to_datetime(column, format="ISO8601", errors="coerce", utc=True)
            requirement = "hold numbers or dates such as 2024-01-31"
            hint = "Write every date that way, or in Python convert them with `pd.to_datetime`."
            check_rows(column.notna().to_numpy(), times, parameter, requirement, hint)
    return pd.factorize(column, sort=True)[0]


def check_labels(labels: VectorLike, parameter: str) -> pd.Series:
    """Return `labels` as a Series, or raise unless it is one column without missing values."""
    shape = np.shape(labels)
    if not shape or shape[1:] not in ((), (1,)):
        actual = f"shape {shape}" if shape else repr(labels)
        raise create_error(parameter, f"must be one column with a value a row, but found {actual}.")
    column = pd.DataFrame(labels).iloc[:, 0] if shape[1:] else pd.Series(labels)
    hint = "Fill in or remove such rows first."
    check_rows(column.notna().to_numpy(), labels, parameter, "have no missing values", hint)
    return column
