"""The result of `fit_path`: one alpha's coefficients at each lambda."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..core.display import Block, Printable
from ..core.typing import DesignLike, FloatArray, IntArray, VectorLike
from ..core.validation import check_float
from ..stats import Family
from .layout import ColumnLayout
lazy from .problem import ValidatedProblem

MAX_DISPLAYED_LAMBDAS = 10

# As a field's annotation, the class itself would import the solver.
type LazyValidatedProblem = ValidatedProblem


@dataclass(frozen=True, eq=False, repr=False)
class Path(Printable):
    """A penalized GLM fitted at a sequence of λ. `fit_path` returns one.

    Attributes
    ----------
    alpha : float
        The lasso's share of the penalty.
    lambdas : numpy.ndarray of shape (n_lambdas,)
        The penalty strengths, in descending order.
    deviances : numpy.ndarray of shape (n_lambdas,)
        The mean training deviance at each λ.
    """

    alpha: float
    lambdas: FloatArray
    deviances: FloatArray
    layout: ColumnLayout
    # These two let a λ off the grid be solved exactly, starting from the nearest solution.
    problem: LazyValidatedProblem
    solver_coefs: FloatArray

    @cached_property
    def _unstandardized_coefs(self) -> tuple[FloatArray, FloatArray]:
        return self.problem.unstandardize(self.solver_coefs)

    @property
    def intercepts(self) -> FloatArray:
        """The intercept at each λ, of shape (n_lambdas,)."""
        return self._unstandardized_coefs[0]

    @property
    def coefs(self) -> FloatArray:
        """The coefficients on the columns' own scale, of shape (n_lambdas, p)."""
        return self._unstandardized_coefs[1]

    @property
    def family(self) -> Family:
        """The distribution of the response."""
        return self.problem.family

    @property
    def names(self) -> tuple[str, ...]:
        """The column names: a DataFrame's own, or else x1, x2 and so on."""
        return self.layout.names

    @property
    def scales(self) -> FloatArray:
        """Each column's weighted standard deviation (divisor n), of shape (p,)."""
        return self.problem.scales

    @property
    def standardized(self) -> FloatArray:
        """The coefficients per standard deviation, which are penalized; shape (n_lambdas, p)."""
        return self.coefs * self.scales

    @property
    def nonzero(self) -> IntArray:
        """The number of nonzero coefficients at each λ, without the intercept."""
        return np.count_nonzero(self.coefs, axis=1)

    @property
    def null_deviance(self) -> float:
        """The mean deviance of the model with only the intercept and the offset."""
        return self.problem.null_deviance

    @property
    def deviance_explained(self) -> FloatArray:
        """The share of the null deviance that is explained at each λ, from 0 to 1."""
        if self.null_deviance <= 0:
            return np.zeros_like(self.deviances)
        return np.clip(1 - self.deviances / self.null_deviance, 0, 1)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each λ, with the columns lam, nonzero and deviance_explained."""
        return pd.DataFrame(
            {
                "lam": self.lambdas,
                "nonzero": self.nonzero,
                "deviance_explained": self.deviance_explained,
            }
        )

    def at(self, lam: float) -> tuple[float, FloatArray]:
        """Return the intercept and the coefficients at penalty strength `lam`.

        Parameters
        ----------
        lam : float
            Non-negative. A value outside `lambdas` is solved exactly, not interpolated.

        Returns
        -------
        intercept : float
            The intercept.
        coefs : numpy.ndarray of shape (p,)
            The coefficients on the columns' own scale.
        """
        lam = check_float(lam, "lam", 0)
        index = max(int(np.count_nonzero(self.lambdas >= lam)) - 1, 0)
        if lam == self.lambdas[index]:
            return float(self.intercepts[index]), self.coefs[index].copy()
        solution = self.problem.solve(self.alpha, np.array([lam]), self.solver_coefs[index])
        intercepts, coefs = self.problem.unstandardize(solution.coefs)
        return float(intercepts[0]), coefs[0]

    def coef(self, lam: float) -> pd.Series:
        """Return the named coefficients at penalty strength `lam`.

        Parameters
        ----------
        lam : float
            Non-negative; 0 gives the unpenalized fit. A value outside `lambdas` is solved exactly.

        Returns
        -------
        pandas.Series
            Unstandardized coefficients by column name, with "(Intercept)" first.
        """
        return self.layout.label_coefficients(*self.at(lam))

    def predict(
        self,
        X_new: DesignLike,
        lam: float | None = None,
        offset: VectorLike | None = None,
        link: bool = False,
    ) -> FloatArray:
        """Predict new rows.

        Parameters
        ----------
        X_new : array-like or sparse matrix of shape (n, p)
            The new rows. If the path was fitted to a DataFrame, columns are matched by name.
        lam : float, optional
            The penalty strength. By default, every value in `lambdas` is used.
        offset : array-like of shape (n,), optional
            Required if the path was fitted with an offset, and otherwise not allowed.
        link : bool, default False
            Return the linear predictor instead of the mean.

        Returns
        -------
        numpy.ndarray
            Of shape (n,), or (n, n_lambdas) if `lam` is None.
        """
        X, offsets = self.layout.check_new_rows(X_new, offset)
        if lam is None:
            eta = X @ self.coefs.T + self.intercepts + offsets[:, None]
        else:
            intercept, coefs = self.at(lam)
            eta = X @ coefs + intercept + offsets
        return eta if link else self.family.apply_inverse_link(eta)

    def _render_blocks(self) -> list[Block]:
        lambda_count = len(self.lambdas)
        rows = np.unique(
            np.linspace(0, lambda_count - 1, MAX_DISPLAYED_LAMBDAS).round().astype(int)
        )
        suffix = f", of which {len(rows)} are shown" if len(rows) < lambda_count else ""
        heading = (
            f"{self.family.name.title()} path for α = {self.alpha:g}. "
            f"Rows: {self.problem.row_count:,}. Columns: {len(self.names):,}. "
            f"Values of λ: {lambda_count}{suffix}."
        )
        table = self.table.iloc[rows]
        return [heading, table.assign(lam=[f"{lam:.4g}" for lam in table["lam"]])]
