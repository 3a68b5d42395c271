"""The result of `fit_baseline`: an unpenalized GLM, or the reason that there is none."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..core.display import Block, Printable
from ..core.errors import InputError
from ..core.formatting import format_list
from ..core.typing import DesignLike, FloatArray, VectorLike
from ..stats import Family
from .failures import Failure, PredictionOverflow
from .layout import ColumnLayout


@dataclass(frozen=True, eq=False, repr=False)
class Baseline(Printable):
    """An unpenalized GLM. `fit_baseline` returns one.

    Attributes
    ----------
    family : Family
        The distribution of the response.
    intercept : float
        The intercept, or NaN after a failure.
    coefs : numpy.ndarray of shape (p,)
        The coefficients, or NaN after a failure.
    dropped : tuple of str
        The columns that are constant, or a linear combination of earlier columns to within 1e-7
        of their standard deviation. Their coefficient is 0, where R prints NA. On a large
        sparse design the tolerance is about 3e-6.
    failure : Failure or None
        Why there is no fit, if there is none.
    """

    family: Family
    layout: ColumnLayout
    intercept: float
    coefs: FloatArray
    dropped: tuple[str, ...] = ()
    failure: Failure | None = None

    @property
    def names(self) -> tuple[str, ...]:
        """The column names."""
        return self.layout.names

    def coef(self) -> pd.Series:
        """Return the named coefficients.

        Returns
        -------
        pandas.Series
            The coefficients by column name, with "(Intercept)" first.
        """
        return self.layout.label_coefficients(self.intercept, self.coefs)

    def predict(
        self, X: DesignLike, offset: VectorLike | None = None, link: bool = False
    ) -> FloatArray:
        """Predict new rows. A baseline that has a `failure` raises `InputError`.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The new rows. If the baseline was fitted to a DataFrame, columns are matched by name.
        offset : array-like of shape (n,), optional
            Required if the baseline was fitted with an offset, and otherwise not allowed.
        link : bool, default False
            Return the linear predictor instead of the mean.

        Returns
        -------
        numpy.ndarray of shape (n,)
            The predictions.
        """
        if self.failure:
            message = f"This baseline failed, so it can't predict. {self.failure.message}"
            raise InputError(message, hint=self.failure.advice)
        matrix, offsets = self.layout.check_new_rows(X, offset)
        eta = self.intercept + matrix @ self.coefs + offsets
        return eta if link else self.family.apply_inverse_link(eta)

    def failure_on(self, X: DesignLike, offset: VectorLike | None = None) -> Failure | None:
        """Return the reason that these rows cannot be scored, if there is one.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The new rows.
        offset : array-like of shape (n,), optional
            Their offsets, if the baseline was fitted with an offset.

        Returns
        -------
        Failure or None
            The fit's own failure, or "non-finite predictions" if a prediction overflows.
        """
        if self.failure:
            return self.failure
        with np.errstate(all="ignore"):
            eta = self.predict(X, offset, link=True)
            is_overflow = ~np.isfinite(eta) | ~np.isfinite(self.family.apply_inverse_link(eta))
            if not is_overflow.any():
                return None
            matrix = self.layout.check_new_rows(X, offset)[0]
            # Most sparse columns have the median 0.
            medians = np.median(matrix, axis=0) if isinstance(matrix, np.ndarray) else 0
            contributions = abs((matrix[is_overflow] - medians) * self.coefs)
        columns = tuple(self.names[j] for j in np.unique(contributions.argmax(axis=1)))
        return Failure.from_cause(
            PredictionOverflow(columns, int(is_overflow.sum()), len(is_overflow))
        )

    def _render_blocks(self) -> list[Block]:
        title = f"Unpenalized {self.family.name} GLM"
        if self.failure:
            return [f"{title}: no fit ({self.failure.kind}).", str(self.failure)]
        # Rounding errors are removed, so that a true zero prints as 0.
        intercept = self.intercept if self.family.is_quadratic else round(self.intercept, 8)
        coefs = self.layout.label_coefficients(intercept, self.coefs)
        coefs[coefs.abs() < 1e-14 * coefs.abs().max()] = 0.0
        blocks = [title, coefs.drop(list(self.dropped)).map("{:z.5g}".format).to_frame()]
        if self.dropped:
            dropped_names_text = format_list(self.dropped)
            blocks.append(
                f"Dropped, as constant or a combination of earlier columns: {dropped_names_text}."
            )
        return blocks
