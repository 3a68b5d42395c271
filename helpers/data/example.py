"""The class of every example data set, and helpers for building one."""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd

from ..core.validation import check_integer


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Example:
    """A data set, both as a table and as a numeric matrix. ``X, y = example`` unpacks it.

    Attributes
    ----------
    about : str
        A sentence on the source.
    frame : pandas.DataFrame
        The table for a `Study`, with the response, and any factors and missing values.
    X : pandas.DataFrame of shape (n_rows, n_columns)
        Complete numeric columns, for `fit_path` and `cv_grid`.
    y : pandas.Series of shape (n_rows,)
        The response.
    family : str
        The family that the lessons use.
    unit : str
        The response's unit.
    """

    about: str
    frame: pd.DataFrame
    X: pd.DataFrame
    y: pd.Series
    family: str
    unit: str

    @property
    def response(self) -> str:
        """The name of the column of `frame` that is to be predicted."""
        return str(self.y.name)

    def __iter__(self) -> Iterator[pd.DataFrame | pd.Series]:
        return iter((self.X, self.y))

    def __repr__(self) -> str:
        return (
            f"{self.about} {len(self.X):,} rows; the response is {self.response} ({self.unit}), "
            f"and X has {self.X.shape[1]} columns."
        )

    def _repr_html_(self) -> str:
        return f"<p>{escape(repr(self))}</p>{self.frame.head().round(3).to_html(border=0)}"


def create_random_state(seed: int) -> np.random.RandomState:
    """Return a generator whose draws never change: NumPy freezes RandomState, not Generator."""
    return np.random.RandomState(check_integer(seed, "seed", 0, 2**32 - 1))


def create_dummies(column: pd.Series, levels: list[str]) -> dict[str, pd.Series]:
    """Return a 0/1 column named "column[level]" for each of `levels`."""
    return {f"{column.name}[{level}]": (column == level).astype(float) for level in levels}
