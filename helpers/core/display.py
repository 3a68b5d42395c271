"""Results that print as paragraphs and tables, both as text and as HTML in Jupyter."""

from dataclasses import dataclass
from html import escape
from textwrap import fill

import numpy as np
lazy import pandas as pd

from .formatting import format_numbers
from .typing import DataFrame

MAX_DISPLAYED_ROWS = 30
LINE_WIDTH = 96

type Block = str | pd.DataFrame


def format_table(table: pd.DataFrame) -> pd.DataFrame:
    """Return `table` with its numbers as text, and without its middle rows if it is long."""
    half_row_count = MAX_DISPLAYED_ROWS // 2
    is_truncated = len(table) > MAX_DISPLAYED_ROWS
    displayed_table = (
        table.iloc[np.r_[: half_row_count + 1, -half_row_count:0]] if is_truncated else table
    )
    text_table = displayed_table.astype(object)
    for j, dtype in enumerate(displayed_table.dtypes):
        column = displayed_table.iloc[:, j]
        if dtype.kind == "b":
            text_table.iloc[:, j] = ["yes" if value else "no" for value in column]
        elif dtype.kind in "iuf":
            text_table.iloc[:, j] = format_numbers(column)
    labels = [str(label) for label in displayed_table.index]
    if is_truncated:
        text_table.iloc[half_row_count], labels[half_row_count] = "...", "..."
    return text_table.set_axis(labels).rename_axis(columns=table.index.name)


class Printable:
    """Base class of results. A dataclass that inherits from it needs `repr=False`."""

    def _render_blocks(self) -> list[Block]:
        """Return the paragraphs and tables to display, in order."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n\n".join(
            "\n".join(fill(line, LINE_WIDTH) for line in block.splitlines())
            if isinstance(block, str)
            else format_table(block).to_string()
            for block in self._render_blocks()
        )

    def _repr_html_(self) -> str:
        elements = [
            "<p>" + escape(block).replace("\n", "<br>") + "</p>"
            if isinstance(block, str)
            else format_table(block).to_html(border=0)
            for block in self._render_blocks()
        ]
        # The classes keep MathJax from reading two dollar signs as a formula.
        return '<div class="tex2jax_ignore mathjax_ignore">' + "\n".join(elements) + "</div>"


@dataclass(frozen=True, eq=False, repr=False)
class WorkedCalculation(Printable):
    """A calculation as it is written by hand: a table, its sums and the final steps.

    Attributes
    ----------
    table : pandas.DataFrame
        One row for each record or fold.
    summed : tuple of str
        The columns of `table` that are totalled.
    steps : tuple of str
        The arithmetic that follows the totals.
    value : float or None
        The result, if it is one number.
    """

    table: DataFrame
    summed: tuple[str, ...]
    steps: tuple[str, ...]
    value: float | None = None

    @property
    def sums(self) -> pd.Series:
        """The totals of the `summed` columns."""
        return self.table[list(self.summed)].sum(skipna=False)

    def _render_blocks(self) -> list[Block]:
        table = self.table
        if self.summed:
            table = pd.concat([table, self.sums.to_frame("sum").T]).rename_axis(table.index.name)
            text_columns = [name for name, dtype in self.table.dtypes.items() if dtype.kind == "O"]
            table = table.fillna(dict.fromkeys(text_columns, ""))
        return [table, "\n".join(self.steps)]
