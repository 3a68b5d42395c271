"""A file's table before type inference, and the limits on its size."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
lazy import polars as pl

from ..core.errors import InputError
from .layout import check_column_names

MAX_TEXT_BYTES = 1_000_000_000
MAX_WORKBOOK_BYTES = 200_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 100_000_000
# A first column without a name keeps this one, since it may hold row names.
UNNAMED_COLUMN = ""

# One column of text, with null for a blank. Its own name is arbitrary, since polars would
# interpret a user's name such as ^a$ as a pattern.
type Cells = pl.Series


@dataclass(frozen=True)
class RawTable:
    """The cells below a file's header.

    Attributes
    ----------
    columns : dict of str to polars.Series
        The text of each column, with null for a blank.
    row_numbers : pandas.Index
        The row numbers that a spreadsheet shows.
    separator : str or None
        The field separator, or None unless the file is text.
    decimal_point_columns : collection of str
        The columns that the file stores as fractional numbers. Their text has a decimal point,
        whichever mark the file's text cells use.
    """

    columns: dict[str, Cells]
    row_numbers: pd.Index
    separator: str | None
    decimal_point_columns: Collection[str] = ()


def check_size(size: int, limit: int, unit: str) -> None:
    """Raise if `size` exceeds `limit`."""
    if size > limit:
        message = f"It has more than {limit:,} {unit}."
        raise InputError(message, value=size, hint="Keep fewer rows or columns.")


def drop_empty_rows(
    columns: Sequence[Cells], first_row_number: int
) -> tuple[Sequence[Cells], pd.Index]:
    """Return the columns without the rows that are blank in all of them, and the row numbers."""
    row_numbers = pd.RangeIndex(first_row_number, first_row_number + len(columns[0]))
    is_filled = np.zeros(len(row_numbers), dtype=bool)
    for cells in columns:
        is_filled |= cells.is_not_null().to_numpy()
        if is_filled.all():
            break
    if not is_filled.any():
        raise InputError("It has column names but no rows below them.")
    if is_filled.all():
        return columns, row_numbers
    mask = pl.Series(is_filled)
    return [cells.filter(mask) for cells in columns], row_numbers[is_filled]


def assign_column_names(columns: Sequence[Cells], names: Sequence[str]) -> dict[str, Cells]:
    """Return `columns` by name. One without a name is dropped if it is empty."""
    kept_column_indices = [j for j, name in enumerate(names) if name or columns[j].count()]
    final_names = [names[j] or f"column {j + 1}" for j in kept_column_indices]
    final_names[0] = names[kept_column_indices[0]] or UNNAMED_COLUMN
    check_column_names(final_names)
    return {name: columns[j] for name, j in zip(final_names, kept_column_indices, strict=True)}
