"""The model fitting that the mock exams' cases share."""

from collections.abc import Sequence

import numpy as np
lazy import pandas as pd

from ...core.typing import FloatArray, IntArray

FOLD_COUNT = 5


def create_design_matrix(frame: pd.DataFrame, predictors: Sequence[str]) -> pd.DataFrame:
    """Return the dummy columns with R's names and R's alphabetical reference levels."""
    return pd.get_dummies(frame[list(predictors)], prefix_sep="", drop_first=True, dtype=float)


def assign_folds(row_count: int) -> IntArray:
    """Return cyclic fold numbers. Simulated rows are already in a random order."""
    return np.arange(row_count) % FOLD_COUNT


def assign_quantile_groups(values: FloatArray, group_count: int) -> IntArray:
    """Return equal-sized groups in ascending order of `values`, with ties in row order."""
    # Rounding keeps floating-point noise from ordering tied values differently across platforms.
    order = np.argsort(np.round(values, 8), kind="stable")
    return np.argsort(order) * group_count // len(values)
