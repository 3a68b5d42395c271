"""R's tables of estimates and tests, derived from R's documentation and output."""

from collections.abc import Callable, Sequence

import numpy as np

from ...core.typing import FloatArray
from .layout import CONSOLE_WIDTH, Column, format_matrix
from .numbers import format_column

# R shows a smaller p-value only as a bound.
MIN_P_VALUE = float(np.finfo(float).eps)
SIGNIFICANCE_CODES = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))
SIGNIFICANCE_LEGEND = "Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"


def format_non_missing(
    values: FloatArray, format_values: Callable[[FloatArray], list[str]], missing_text: str
) -> list[str]:
    """Format the values that are not NaN together, and show `missing_text` for the others."""
    is_known = ~np.isnan(values)
    texts = iter(format_values(values[is_known]) if is_known.any() else ())
    return [next(texts) if is_value_known else missing_text for is_value_known in is_known]


def format_p_values(values: FloatArray, digits: int) -> list[str]:
    """Format p-values as R's `format.pval` does: those below 0.0001 apart from the others."""
    texts = np.full(len(values), "", dtype=object)
    is_negligible, is_large = values < MIN_P_VALUE, values >= 1e-4
    for is_in_group in (is_large, ~is_large & ~is_negligible):
        if is_in_group.any():
            texts[is_in_group] = format_column(values[is_in_group], digits)
    bound_digits, width = max(1, digits - 2), max(map(len, texts))
    if width and bound_digits + 6 > width:
        bound_digits = max(1, width - 7)
    separator = "" if bound_digits == 1 and width <= 6 else " "
    texts[is_negligible] = f"<{separator}{MIN_P_VALUE:.{bound_digits - 1}e}"
    return texts.tolist()


def format_test_table(
    row_names: Sequence[str], columns: Sequence[Column], p_values: FloatArray
) -> list[str]:
    """Return the table, with significance stars and their legend if a p-value is below 0.1."""
    if not (p_values < 0.1).any():
        return format_matrix(row_names, columns)
    stars = [next((text for limit, text in SIGNIFICANCE_CODES if p <= limit), "") for p in p_values]
    width = max(map(len, stars))
    star_column = ("", [text.ljust(width) for text in stars])
    return [*format_matrix(row_names, [*columns, star_column]), "---", SIGNIFICANCE_LEGEND]


def format_named_vector(names: Sequence[str], cells: Sequence[str]) -> list[str]:
    """Return alternating lines of names and values, with a gap of two spaces."""
    width = max(map(len, [*names, *cells]))
    cells_per_line = max(1, CONSOLE_WIDTH // (width + 2))
    return [
        "".join(f"{text:>{width}}  " for text in texts[start : start + cells_per_line])
        for start in range(0, len(names), cells_per_line)
        for texts in (names, cells)
    ]
