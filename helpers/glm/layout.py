"""The columns and the offset that a fitted model requires of new rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..core.errors import InputError
from ..core.formatting import format_list
from ..core.messages import Parameter
from ..core.typing import DesignLike, FloatArray, Matrix, VectorLike
from ..core.validation import check_design_matrix, check_same_rows, check_vector, create_error


@dataclass(frozen=True)
class ColumnLayout:
    """The fitted columns. `match_by_name` is true if they came from a DataFrame."""

    names: tuple[str, ...]
    match_by_name: bool
    has_offset: bool

    def check_new_rows(self, X: DesignLike, offset: VectorLike | None) -> tuple[Matrix, FloatArray]:
        """Return the columns of `X` in the fitted order, and the offsets (zeros for None)."""
        if self.has_offset != (offset is not None):
            parameter = Parameter("offset")
            if self.has_offset:
                message = (
                    t"This model was fitted with an offset, so give {parameter} for these rows too."
                )
            else:
                message = t"This model was fitted without an offset, so leave {parameter} out."
            raise InputError(message, parameter="offset")
        if self.match_by_name and isinstance(X, pd.DataFrame):
            frame = X.rename(columns=str)
            if missing_names := [name for name in self.names if name not in frame]:
                hint = "Give every column that was fitted."
                raise create_error(
                    "X", f"lacks {format_list(missing_names)}.", value=missing_names, hint=hint
                )
            X = frame[list(self.names)]
        matrix = check_design_matrix(X)[0]
        if matrix.shape[1] != len(self.names):
            raise create_error(
                "X",
                f"has {matrix.shape[1]} columns, but the fit has {len(self.names)}.",
                hint="Give a table with the same columns, even for a single row.",
            )
        offsets = np.zeros(matrix.shape[0]) if offset is None else check_vector(offset, "offset")
        check_same_rows(X=X, offset=offset)
        return matrix, offsets

    def label_coefficients(self, intercept: float, coefs: FloatArray) -> pd.Series:
        index = ["(Intercept)", *self.names]
        return pd.Series([intercept, *coefs], index=index, name="coefficient")
