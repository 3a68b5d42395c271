"""Conversion of a column whose numbers need none of the rules for formats, codes and months."""

import re

import numpy as np
lazy import polars as pl

from .layout import SAMPLE_ROW_COUNT
from .months import match_year_months
from .raw_table import Cells

# A number whose point cannot be a thousands separator, as that of 1.200 can.
DECIMAL_POINT_PATTERN = r"^-?(?:0\.[0-9]+|[0-9]+\.(?:[0-9][0-9]?|[0-9]{4,}))$"
# Applied to the first cells, joined by newlines, to rule out a column of words at once.
NUMERIC_TEXT_PATTERN = re.compile(r"[-+0-9.eE\n]+")
MAX_INTEGER_LENGTH = 15


def parse_plain_numbers(cells: Cells, *, allow_decimal_point: bool) -> np.ndarray | None:
    """Return the numbers, with NaN for a blank or NA, or None if any cell needs another rule."""
    filled_cells = cells.drop_nulls() if cells.has_nulls() else cells
    sample = [text for text in filled_cells.head(SAMPLE_ROW_COUNT).to_list() if text != "NA"]
    if not NUMERIC_TEXT_PATTERN.fullmatch("\n".join(sample)):
        return None
    if match_year_months(sample) is not None:  # As a float, 2021.10 is 2021.1.
        return None
    if "." not in "".join(sample):
        integers = cells.cast(pl.Int64, strict=False)
        if _are_all_failures_na(integers, cells):
            return None if _has_code_like_integers(cells) else integers.to_numpy(writable=True)
    if not allow_decimal_point or not _has_decimal_point(cells, sample):
        return None
    floats = cells.cast(pl.Float64, strict=False)
    values = floats.to_numpy(writable=True)
    has_nan_text = np.count_nonzero(np.isnan(values)) > floats.null_count()
    return values if _are_all_failures_na(floats, cells) and not has_nan_text else None


def _are_all_failures_na(values: pl.Series, cells: Cells) -> bool:
    """Return whether every cell that failed to convert is NA."""
    failure_count = values.null_count() - cells.null_count()
    return not failure_count or failure_count == (cells == "NA").sum()


def _has_code_like_integers(integer_cells: Cells) -> bool:
    """Return whether a cell has a leading zero, or more digits than a float holds."""
    lengths = integer_cells.str.len_bytes()
    if (lengths > MAX_INTEGER_LENGTH).any():
        return True
    return integer_cells.filter(lengths > 1).str.starts_with("0").any()


def _has_decimal_point(cells: Cells, sample: list[str]) -> bool:
    if any(re.match(DECIMAL_POINT_PATTERN, text) for text in sample):
        return True
    return cells.str.contains(DECIMAL_POINT_PATTERN).any()
