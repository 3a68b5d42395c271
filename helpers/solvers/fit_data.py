"""The arrays that define a GLM fit."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..core.typing import FloatArray, IntArray, Matrix
from ..stats import Family

# Each step factorizes a square matrix with a row for each nonzero coefficient.
MAX_COEFFICIENTS = 5_000
MIN_WIDE_COLUMNS = 300


@dataclass(frozen=True, eq=False)
class FitData:
    """Validated inputs. `X` has shape (n, p), and `penalty_factor` sums to p."""

    X: Matrix
    y: FloatArray
    weights: FloatArray
    offset: FloatArray
    family: Family
    penalty_factor: FloatArray | None = None
    textbook: bool = False

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.X, np.ndarray)

    @property
    def is_wide(self) -> bool:
        """Whether there are too many columns, relative to the rows, to form a p × p matrix."""
        return self.X.shape[1] > max(len(self.y), MIN_WIDE_COLUMNS)

    @property
    def uses_moments(self) -> bool:
        """Whether the fit is computed from the means and the covariance matrix alone."""
        return self.family.is_quadratic and not (self.is_wide or self.is_sparse)

    def select_rows(self, rows: IntArray) -> Self:
        return replace(
            self,
            X=self.X[rows],
            y=self.y[rows],
            weights=self.weights[rows],
            offset=self.offset[rows],
        )
