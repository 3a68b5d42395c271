"""Parsing of formatted numbers: 1,200.50, 1.200,50, $1,200, 12% and (300)."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ..core.typing import BoolArray, FloatArray
from .spreadsheets import is_error_value

DECIMAL_MARKS = (".", ",")
MISSING_MARKERS = frozenset({"", "na", "n/a", "#n/a", "#na", "nan", "<na>", "null", "?", "."})
BOOLEAN_VALUES = {"true": True, "false": False}
MAX_NUMBER_LENGTH = 400

CURRENCY_PATTERN = "[$€£¥₹]"
FORMATTED_NUMBER_PATTERN = re.compile(
    rf"(?P<prefix>[-+(]? ?{CURRENCY_PATTERN}? ?[-+(]?) ?(?P<digits>[\d.,](?:[\d.,' ]*[\d.,])?)"
    rf"(?P<exponent>e[-+]?\d{{1,3}})? ?(?P<suffix>%? ?{CURRENCY_PATTERN}? ?[-)]?)",
    re.ASCII,
)
ACCOUNTING_ZERO_PATTERN = re.compile(f"{CURRENCY_PATTERN} ?-|- ?{CURRENCY_PATTERN}")
INFINITY_PATTERN = re.compile("[-+]?inf(?:inity)?")
SIGN_BY_NOTATION = {"": "", "+": "", "-": "-", "()": "-"}
# Digit groups have three digits, or two before the last group (Indian numbering).
DIGITS_PATTERN_BY_MARK = {
    mark: re.compile(
        rf"(?=.*\d)(?:\d*|[1-9]\d{{0,2}}(?:[{separator}' ]\d{{3}})+"
        rf"|[1-9]\d?(?:[{separator}]\d\d)+[{separator}]\d{{3}})(?:[{mark}]\d*)?"
    )
    for mark, separator in {".": ",", ",": "."}.items()
}
# These two are searched for in a whole column, joined by newlines.
FORMATTING_CHARACTER_PATTERN = re.compile(r"[^0-9.eE+\-\n]")
UNAMBIGUOUS_POINT_PATTERN = re.compile(r"(?m)\.(?!\d{3}$)|^-?0?\.|\d{4}\.")


@dataclass(frozen=True)
class NumberReadings:
    """The values of some texts under each decimal mark, with NaN where a text is no number."""

    values_by_decimal_mark: dict[str, FloatArray]
    is_missing: BoolArray

    @property
    def is_numeric(self) -> BoolArray:
        """Whether each text is a number under at least one mark."""
        return ~(
            np.isnan(self.values_by_decimal_mark["."]) & np.isnan(self.values_by_decimal_mark[","])
        )

    @property
    def is_ambiguous(self) -> BoolArray:
        """Whether each text is a different number under each mark, as 1,200 is."""
        with_point, with_comma = self.values_by_decimal_mark["."], self.values_by_decimal_mark[","]
        return (with_point != with_comma) & ~np.isnan(with_point) & ~np.isnan(with_comma)

    def count_numbers_only_with_mark(self, mark: str) -> int:
        """Return how many texts are numbers under `mark` and not under the other mark."""
        other_values = self.values_by_decimal_mark["," if mark == "." else "."]
        return int(np.sum(np.isnan(other_values) & ~np.isnan(self.values_by_decimal_mark[mark])))


def is_missing_marker(text: str) -> bool:
    """Return whether `text` is blank, a marker such as NA, or a spreadsheet's error value."""
    return text.lower() in MISSING_MARKERS or is_error_value(text)


def find_missing_markers(texts: Sequence[str]) -> BoolArray:
    """Return `is_missing_marker` of each text."""
    # Most texts in a long column are ruled out by their length and first character.
    is_marker = [(len(text) < 5 or text[0] in "#E") and is_missing_marker(text) for text in texts]
    return np.array(is_marker, dtype=bool)


def parse_number(text: str) -> float:
    """Return `text` as `float` reads it, 1 or 0 for TRUE or FALSE, and otherwise NaN."""
    try:
        return float(BOOLEAN_VALUES.get(text.strip().casefold(), text))
    except ValueError:
        return np.nan


def parse_numbers(texts: Iterable[str]) -> FloatArray:
    """Return each text as a float, with NaN where it is not a plain number.

    TRUE and FALSE, in any case, are 1 and 0. Use `read_numbers` for formatted numbers.
    """
    # `float` also accepts 1_000 and the digits of other scripts, which in a table are codes.
    values = [
        parse_number(text) if text.isascii() and "_" not in text else np.nan for text in texts
    ]
    return np.array(values, dtype=float)


def read_numbers(texts: Sequence[str]) -> NumberReadings:
    """Parse each text as a formatted number, under both decimal marks."""
    is_missing = find_missing_markers(texts)
    present_texts = list(compress(texts, (~is_missing).tolist()))
    present_values = _parse_unformatted_column(present_texts)
    if present_values is None:
        present_values = np.array([_parse_formatted_number(text) for text in present_texts]).T
    values = np.full((2, len(texts)), np.nan)
    values[:, ~is_missing] = present_values
    return NumberReadings({".": values[0], ",": values[1]}, is_missing)


def _parse_unformatted_column(texts: list[str]) -> FloatArray | None:
    """Return shape (2, n) quickly, or None if a text has formatting or the mark is ambiguous."""
    joined_text = "\n".join(texts)
    has_comma = "," in joined_text
    if has_comma and "." in joined_text:
        return None
    joined_text = joined_text.replace(",", ".")
    has_mark = "." in joined_text
    if FORMATTING_CHARACTER_PATTERN.search(joined_text):
        return None
    if has_mark and not UNAMBIGUOUS_POINT_PATTERN.search(joined_text):
        return None
    try:
        values = np.array(joined_text.split("\n") if texts else [], dtype=float)
    except ValueError:
        return None
    other_values = np.full(len(values), np.nan) if has_mark else values
    return np.array([other_values, values] if has_comma else [values, other_values])


def _parse_formatted_number(text: str) -> tuple[float, float]:
    """Return the value under a decimal point and under a decimal comma."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'")
    text = text.lower()
    if INFINITY_PATTERN.fullmatch(text):
        return float(text), float(text)
    if ACCOUNTING_ZERO_PATTERN.fullmatch(text):
        return 0.0, 0.0
    if len(text) > MAX_NUMBER_LENGTH or not (parts := FORMATTED_NUMBER_PATTERN.fullmatch(text)):
        return np.nan, np.nan
    sign = SIGN_BY_NOTATION.get(re.sub(r"[^-+()]", "", parts["prefix"] + parts["suffix"]))
    if sign is None or (parts["suffix"].endswith("-") and parts["exponent"]):
        return np.nan, np.nan
    exponent = int(parts["exponent"][1:]) if parts["exponent"] else 0
    if "%" in text:
        exponent -= 2

    def parse_with_mark(mark: str) -> float:
        if not DIGITS_PATTERN_BY_MARK[mark].fullmatch(parts["digits"]):
            return np.nan
        integer_part, _, fraction = parts["digits"].partition(mark)
        return float(f"{sign}{re.sub('[^0-9]', '', integer_part)}.{fraction}e{exponent}")

    has_dollar_prefix = "$" in text[:2]  # Locales that write $ first use a decimal point.
    return parse_with_mark("."), np.nan if has_dollar_prefix else parse_with_mark(",")
