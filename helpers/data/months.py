"""Months that look like numbers: 01.2021, 12021, or 2021.1 to 2021.12."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..core.errors import InputError
from ..core.validation import ColumnName, create_error
from ..core.years import YEAR_PATTERN, is_year
from .numbers import is_missing_marker

YEAR_GROUP = rf"(?P<year>{YEAR_PATTERN})"
MONTH_GROUP = r"(?P<month>0?[1-9]|1[0-2])"
YEAR_FIRST_PATTERN = re.compile(rf"{YEAR_GROUP}(?P<separator>[-/.,]){MONTH_GROUP}")
MONTH_FIRST_PATTERN = re.compile(rf"{MONTH_GROUP}(?P<separator>[-/.,]){YEAR_GROUP}")
# With this many different months, decimals are unlikely to fit a pattern by chance.
MIN_DISTINCT_MONTHS = 3
# Fewer than 12 values, such as 1999.10 and 2050.05, must also lie within this many years.
MAX_YEAR_SPAN_FOR_FEW_VALUES = 3


@dataclass(frozen=True)
class YearMonths:
    """Texts that all fit one pattern of a year and a month. `months` keeps their digits."""

    years: list[int]
    months: list[str]
    is_year_first: bool
    has_decimal_mark: bool

    @property
    def is_padded(self) -> bool:
        return any(month.startswith("0") for month in self.months)

    @property
    def has_mixed_padding(self) -> bool:
        """Whether the texts include both 2021.05 and 2021.5, as only decimal numbers do."""
        has_tenths = any(len(month) == 1 and month != "1" for month in self.months)
        return self.is_year_first and self.has_decimal_mark and self.is_padded and has_tenths

    @property
    def could_be_tenths(self) -> bool:
        """Whether every text is like 2021.5, which may be a decimal year or a quarter."""
        is_one_digit = all(len(month) == 1 for month in self.months)
        return self.is_year_first and self.has_decimal_mark and is_one_digit

    @property
    def may_lack_trailing_zeros(self) -> bool:
        """Whether a program may have saved October, 2021.10, as the number 2021.1."""
        return self.is_year_first and self.has_decimal_mark and "10" not in self.months

    def find_ambiguous_year(self) -> int | None:
        """Return a year whose month 1 could be either January or October."""
        if self.is_padded or not self.may_lack_trailing_zeros:
            return None
        if self.could_be_tenths and len(set(self.years)) > 1:
            return None  # Months that span years would include November or December.
        pairs = set(zip(self.years, map(int, self.months), strict=True))
        return min(
            (year for year, month in pairs if month >= 9 and (year, 1) in pairs), default=None
        )

    def is_unambiguously_year_month(self) -> bool:
        """Return whether the texts alone show that they are months and not decimal numbers."""
        if not self.has_decimal_mark or self.could_be_tenths or self.find_ambiguous_year():
            return False
        if self.is_padded and not self.is_year_first:
            return True  # No decimal number is written as 01.2021.
        is_widely_scattered = (
            len(self.years) < 12 and np.ptp(self.years) > MAX_YEAR_SPAN_FOR_FEW_VALUES
        )
        return len(set(self.months)) >= MIN_DISTINCT_MONTHS and not is_widely_scattered

    def to_dates(self) -> pd.DatetimeIndex:
        """Return the first day of each month."""
        months = np.array(self.months, dtype=int)
        if self.is_padded and self.may_lack_trailing_zeros:  # January would be 2021.01.
            months[np.array(self.months) == "1"] = 10
        months_since_epoch = 12 * (np.array(self.years) - 1970) + months - 1
        return pd.DatetimeIndex(months_since_epoch.astype("datetime64[M]").astype("datetime64[us]"))


def match_year_months(texts: Sequence[str]) -> YearMonths | None:
    """Return the parts of `texts` if all of them fit the same pattern, and otherwise None."""
    for pattern in (YEAR_FIRST_PATTERN, MONTH_FIRST_PATTERN):
        if texts and all(map(pattern.fullmatch, texts)):
            matches = [match for text in texts if (match := pattern.fullmatch(text))]
            year_months = YearMonths(
                years=[int(match["year"]) for match in matches],
                months=[match["month"] for match in matches],
                is_year_first=pattern is YEAR_FIRST_PATTERN,
                has_decimal_mark=all(match["separator"] in ".," for match in matches),
            )
            return None if year_months.has_mixed_padding else year_months
    return None


def parse_year_months(column: pd.Series) -> pd.Series | None:
    """Convert a column of times that holds months, as floats or text, to datetimes.

    Parameters
    ----------
    column : pandas.Series
        Values such as 01.2021, 1/2021, 2021.1 or 2021-01. Missing values stay missing.

    Returns
    -------
    pandas.Series or None
        The first day of each month, or None if the column holds anything else. That includes
        decimal years and quarters (2021.25, or 2021.1 to 2021.4), which sort as numbers do.

    Raises
    ------
    InputError
        If a value such as 2021.1 could be January or October.
    """
    if column.dtype.kind not in "fO":
        return None
    codes, values = pd.factorize(column)
    if pd.api.types.infer_dtype(values) == "floating":
        texts = _format_floats(values.tolist())
    else:
        texts = [str(value).strip() for value in values]
    present_texts = [text for text in texts if not is_missing_marker(text)]
    year_months = match_year_months(present_texts)
    if year_months is None:
        return None
    if year := year_months.find_ambiguous_year():
        raise InputError(
            f"Column {column.name!r} seems to hold months, but {year}.1 could be January or "
            f"October: as a number, {year}.10 is the same.",
            parameter=str(column.name),
            value=float(f"{year}.1"),
            hint=f"Write the months as {year}-01 and {year}-10.",
        )
    if year_months.could_be_tenths:
        return None
    date_by_text = dict(zip(present_texts, year_months.to_dates(), strict=True))
    dates = pd.DatetimeIndex([date_by_text.get(text) for text in texts]).as_unit("us")
    return pd.Series(dates.array.take(codes, allow_fill=True), column.index, name=column.name)


def reorder_month_first_numbers(column: pd.Series) -> pd.Series:
    """Return MMYYYY numbers as YYYYMM, which sort by date, and any other column unchanged."""
    if column.dtype.kind not in "iuf":
        return column
    leading_digits, years = np.divmod(column.to_numpy(dtype=float, na_value=np.nan), 10_000)
    if not ((is_year(years) & (leading_digits >= 1)).all() and np.ptp(leading_digits)):
        return column
    if leading_digits.max() > 12:
        raise create_error(
            ColumnName(column.name),
            f"holds numbers that end in a year, such as {column.iloc[0]:.0f}, "
            "and don't sort by date.",
            value=column.iloc[0],
            hint="Write each date as in 2024-01-31.",
        )
    return pd.Series(100 * years + leading_digits, column.index)


def _format_floats(values: list[float]) -> list[str]:
    """Return the shortest text of each value, with the zero that 1.2020 loses restored."""
    texts = [f"{value:.12g}" for value in values]
    if any(re.fullmatch(r"\d\d?\.\d{3,4}", text) for text in texts):
        return [text.ljust(text.find(".") + 5, "0") for text in texts]
    return texts
