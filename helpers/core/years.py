"""The range of whole numbers that are taken to be calendar years."""

from .typing import BoolArray, FloatArray

MIN_YEAR, MAX_YEAR = 1900, 2099
YEAR_PATTERN = "|".join(
    rf"{century}\d\d" for century in range(MIN_YEAR // 100, MAX_YEAR // 100 + 1)
)


def is_year(values: FloatArray) -> BoolArray:
    """Return which `values` are whole numbers from `MIN_YEAR` to `MAX_YEAR`."""
    return (values % 1 == 0) & (values >= MIN_YEAR) & (values <= MAX_YEAR)
