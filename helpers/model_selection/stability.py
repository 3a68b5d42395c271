"""How often each predictor is selected across resamples, and how much its coefficient moves."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from ..core.display import Block, Printable, WorkedCalculation
from ..core.errors import InputError
from ..core.formatting import format_number
from ..core.typing import MatrixLike, VectorLike
from ..core.validation import check_matrix, create_error, format_suggestion


@dataclass(frozen=True, eq=False, repr=False)
class SelectionStability(Printable):
    """How often each predictor is selected across resamples. See `selection_stability`.

    Attributes
    ----------
    coefs : pandas.DataFrame
        The coefficients, with a row for each resample and a column for each predictor.
    """

    coefs: pd.DataFrame

    @property
    def resamples(self) -> int:
        """The number of resamples."""
        return len(self.coefs)

    @property
    def selected(self) -> pd.DataFrame:
        """Whether each entry of `coefs` is not exactly zero."""
        return self.coefs != 0

    @property
    def counts(self) -> pd.Series:
        """The number of resamples that selected each predictor."""
        return self.selected.sum().rename("selected")

    @property
    def frequency(self) -> pd.Series:
        """The share of resamples that selected each predictor."""
        return (self.counts / self.resamples).rename("frequency")

    @property
    def spread(self) -> pd.Series:
        """Each coefficient's standard deviation over the resamples, zeros included."""
        return self.coefs.std().rename("sd")

    @property
    def joint(self) -> pd.DataFrame:
        """For every two predictors, the share of resamples that selected both."""
        selection_indicators = self.selected.astype(float)
        return selection_indicators.T @ selection_indicators / self.resamples

    def together(self, *names: str) -> float:
        """Return how often these predictors were selected together.

        Parameters
        ----------
        *names : str
            One or more predictors.

        Returns
        -------
        float
            The share of resamples that selected all of them.
        """
        return float(self.selected[self._check_names(names)].all(axis=1).mean())

    def together_if_independent(self, *names: str) -> float:
        """Return what `together` would be if the selections were independent.

        Parameters
        ----------
        *names : str
            One or more predictors.

        Returns
        -------
        float
            The product of their selection frequencies.
        """
        return float(self.frequency[self._check_names(names)].prod())

    def _check_names(self, names: tuple[str, ...]) -> list[str]:
        if not names:
            raise InputError(
                "Name the predictors to look at, as in `together('a', 'b')`.", parameter="names"
            )
        for name in names:
            if str(name) not in self.coefs:
                raise InputError(
                    f"No predictor is named {name!r}.",
                    parameter="names",
                    value=name,
                    hint=format_suggestion(name, self.coefs),
                )
        return list(dict.fromkeys(map(str, names)))

    @property
    def table(self) -> pd.DataFrame:
        """A row for each predictor: its count and frequency, and its mean, sd, min and max."""
        coefs = self.coefs
        columns = [self.counts, self.frequency, coefs.mean().rename("mean"), self.spread]
        return pd.concat([*columns, coefs.min().rename("min"), coefs.max().rename("max")], axis=1)

    @property
    def working(self) -> WorkedCalculation:
        """The frequencies step by step, from a table with 1 where a predictor was selected."""
        indicators = self.selected.astype(int)
        indicators.index = pd.RangeIndex(1, self.resamples + 1, name="resample")
        steps = tuple(
            f"frequency of {name} = {count} / {self.resamples} = "
            f"{format_number(count / self.resamples)}"
            for name, count in self.counts.items()
        )
        return WorkedCalculation(indicators, tuple(indicators.columns), steps)

    def _render_blocks(self) -> list[Block]:
        note = (
            "Every predictor was kept every time, as ridge always does, so read the spread (sd)."
            if self.selected.all(axis=None)
            else "A frequency describes this procedure on this data. "
            "It is not the probability that a predictor matters."
        )
        table = self.table.sort_values("frequency", ascending=False, kind="stable")
        return [table, f"{self.resamples} resamples. {note}"]


def selection_stability(coefs: MatrixLike | Mapping[str, VectorLike]) -> SelectionStability:
    """Summarize the coefficients of repeated fits.

    Parameters
    ----------
    coefs : array-like of shape (n_resamples, p), or dict of columns
        At least two rows. A coefficient that is not exactly zero is selected, so booleans work too.
        A column named "(Intercept)" is left out.

    Returns
    -------
    SelectionStability
        The selection frequencies and the spread of each coefficient.
    """
    has_named_rows = isinstance(coefs, list | tuple) and any(hasattr(row, "keys") for row in coefs)
    if isinstance(coefs, Mapping) or has_named_rows:
        try:
            coefs = pd.DataFrame(coefs)
        except (TypeError, ValueError) as error:
            raise create_error(
                "coefs", f"must be a table with a row a resample ({error})."
            ) from None
    values, names = check_matrix(coefs, "coefs")
    if len(values) < 2:
        raise create_error("coefs", "has one row, but stability needs at least two resamples.")
    frame = pd.DataFrame(values, columns=list(names), copy=True)
    return SelectionStability(frame.drop(columns="(Intercept)", errors="ignore"))
