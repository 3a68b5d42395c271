"""Conversion of one column of text to numbers, dates, booleans or labels."""

import re
from collections import Counter
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray
lazy import polars as pl

from ..core.errors import InputError
from ..core.messages import MessageLike, Parameter
from ..core.typing import BoolArray
from .dates import DATE_PATTERN, is_date
from .months import match_year_months
from .numbers import BOOLEAN_VALUES, NumberReadings, find_missing_markers, read_numbers
from .raw_table import Cells
from .spreadsheets import is_error_value
from .text import normalize_for_matching, normalize_whitespace

MAX_QUOTED_LENGTH = 60
INTEGER_SAMPLE_SIZE = 1000
# Without this hint, pandas allocates a hash table with a slot for every row.
HASH_TABLE_SIZE_HINT = 256
# A code such as "a" is a misspelling of "A" only if it is at most this fraction as frequent.
MAX_MISSPELLING_RATIO = 0.1

type ColumnValues = np.ndarray | ExtensionArray | pd.DatetimeIndex


class TextColumn:
    """A factorized column of text, so that each distinct text is parsed only once.

    Attributes
    ----------
    texts : list of str
        The distinct cells, with normalized whitespace. Boolean masks refer to this list.
    codes : numpy.ndarray
        Each row's position in `texts`.
    """

    def __init__(self, name: str, cells: Cells, row_numbers: pd.Index) -> None:
        self._name, self._row_numbers = name, row_numbers
        self.codes, self.texts = factorize_cells(cells)
        joined_text = "".join(self.texts)
        if " " in joined_text or not (joined_text.isascii() and joined_text.isprintable()):
            self.texts = [normalize_whitespace(text) for text in self.texts]

    @cached_property
    def counts(self) -> np.ndarray:
        """The number of rows with each text."""
        return np.bincount(self.codes)

    @cached_property
    def readings(self) -> NumberReadings:
        return read_numbers(self.texts)

    @cached_property
    def is_missing(self) -> BoolArray:
        return find_missing_markers(self.texts)

    @cached_property
    def present_texts(self) -> list[str]:
        return list(compress(self.texts, (~self.is_missing).tolist()))

    def create_error(self, is_invalid: BoolArray, problem: str, hint: MessageLike) -> InputError:
        """Return an error about the first row whose text is marked in `is_invalid`."""
        position = int(np.argmax(is_invalid[self.codes]))
        name, row = self._name, int(self._row_numbers[position])
        text = self.texts[self.codes[position]]
        message = f"Row {row} of column {name!r} is {text[:MAX_QUOTED_LENGTH]!r}, {problem}."
        return InputError(message, parameter=name, value=text, row=row, hint=hint)

    def parse_numbers(self, decimal_mark: str | None, hint: MessageLike) -> np.ndarray:
        """Return the numbers. `hint` is the remedy for a cell that is not one."""
        readings = self.readings
        if decimal_mark is None and readings.is_ambiguous.any():
            raise self.create_error(
                readings.is_ambiguous,
                "which could hold a decimal mark or a thousands separator",
                t"Give {Parameter('decimal')} as '.' or ','.",
            )
        values = readings.values_by_decimal_mark[decimal_mark or "."]
        if (is_invalid := np.isnan(values) & ~readings.is_missing).any():
            problem = "but the column holds numbers"
            if readings.is_numeric[is_invalid].any():
                problem += f" with {decimal_mark!r} as decimal mark"
            raise self.create_error(is_invalid, problem, hint)
        if "%" in "".join(self.texts):
            lacks_percent = np.array(["%" not in text for text in self.texts]) & (abs(values) > 0)
            if lacks_percent.any():
                hint = "Write them all in one format."
                raise self.create_error(lacks_percent, "but others have a % sign", hint)
        return downcast_to_integers(values)[self.codes]

    def parse_booleans(self) -> np.ndarray | ExtensionArray:
        """Return the booleans, in pandas' nullable type if any is missing."""
        values = [BOOLEAN_VALUES.get(text.lower()) for text in self.texts]
        booleans = pd.array(values, dtype="boolean").take(self.codes)
        return booleans if None in values else booleans.to_numpy(dtype=bool)

    def parse_months(self) -> pd.DatetimeIndex | None:
        """Return the first day of each month, or None unless the text shows that it is months."""
        year_months = match_year_months(self.present_texts)
        if year_months is None or not year_months.is_unambiguously_year_month():
            return None
        dates = np.full(len(self.texts), np.datetime64("NaT", "us"))
        dates[~self.is_missing] = year_months.to_dates()
        return pd.DatetimeIndex(dates[self.codes])

    def parse_dates(self, day_first: bool | None) -> pd.DatetimeIndex | None:
        """Return the dates, or None if the column holds anything else."""
        if not self.present_texts or not all(map(DATE_PATTERN.fullmatch, self.present_texts)):
            return None
        matches = [match for text in self.present_texts if (match := DATE_PATTERN.fullmatch(text))]
        day_month_pairs = np.array(
            [(int(match["first"]), int(match["second"])) for match in matches if match["first"]]
        )
        is_day_first = False
        if len(day_month_pairs):
            is_day_first = (
                self._infer_day_first(day_month_pairs) if day_first is None else day_first
            )
            if day_month_pairs[:, 1 if is_day_first else 0].max() > 12:
                return None
        dates = pd.to_datetime(
            pd.Index(self.texts, dtype=object).where(~self.is_missing),
            format="ISO8601" if all(match["iso"] for match in matches) else "mixed",
            dayfirst=is_day_first,
            utc=True,
            errors="coerce",
        )
        if (dates.isna() & ~self.is_missing).any():
            return None
        return dates.tz_localize(None).as_unit("us")[self.codes]

    def parse_labels(self, *, merge_spellings: bool) -> ExtensionArray:
        """Return the text. Blanks and error values are missing.

        A marker such as NA is missing among numeric codes, booleans or dates. Among words it
        is a level, since it may mean North America.
        """
        texts = self._merge_spellings() if merge_spellings else self.texts
        labels = np.array(texts, dtype=object)
        marker_positions = np.flatnonzero(self.is_missing)
        if len(marker_positions) and not self._has_no_words():
            is_level = [texts[j] != "" and not is_error_value(texts[j]) for j in marker_positions]
            marker_positions = marker_positions[~np.array(is_level)]
        labels[marker_positions] = None
        return pd.array(labels, dtype="str").take(self.codes)

    def _has_no_words(self) -> bool:
        def is_non_word(text: str) -> bool:
            if text.isdigit() or text.lower() in BOOLEAN_VALUES or is_date(text):
                return True
            return bool(read_numbers([text]).is_numeric[0])

        return bool(self.present_texts) and all(map(is_non_word, self.present_texts))

    def _infer_day_first(self, day_month_pairs: np.ndarray) -> bool:
        first_components, second_components = day_month_pairs.T
        if day_month_pairs.max() <= 12 and (first_components != second_components).any():
            hint = t"Give {Parameter('day_first')}, or write dates as 2024-01-31."
            raise self.create_error(~self.is_missing, "and either part could be the day", hint)
        return bool(first_components.max() > 12)

    def _merge_spellings(self) -> list[str]:
        """Replace Male and MALE by the more frequent one. Codes such as a and A stay distinct."""
        if len(set(map(normalize_for_matching, self.texts))) == len(self.texts):
            return self.texts
        row_counts: Counter[str] = Counter()
        for text, count in zip(self.texts, self.counts.tolist(), strict=True):
            row_counts[text] += count
        commonest_spelling_by_key = {
            normalize_for_matching(text): text for text, _ in reversed(row_counts.most_common())
        }

        def choose_spelling(text: str) -> str:
            commonest_spelling = commonest_spelling_by_key[normalize_for_matching(text)]
            is_word = len(text) > 2 and not re.search(r"\d", text)
            is_rare = row_counts[text] <= MAX_MISSPELLING_RATIO * row_counts[commonest_spelling]
            return commonest_spelling if is_word or is_rare else text

        return [choose_spelling(text) for text in self.texts]


def factorize_cells(cells: Cells) -> tuple[np.ndarray, list[str]]:
    """Return each cell's code, and the distinct texts in order of appearance. A blank is ""."""
    texts = cells.fill_null("") if cells.has_nulls() else cells
    categorical = texts.cast(pl.Categorical(pl.Categories.random()))
    # polars numbers the categories in an order that depends on its threads.
    codes, category_ids = pd.factorize(
        categorical.to_physical().to_numpy(), size_hint=HASH_TABLE_SIZE_HINT
    )
    return codes, pl.Series(category_ids).cat.to(categorical.dtype).to_list()


def downcast_to_integers(values: np.ndarray) -> np.ndarray:
    """Return `values` as int64 if that is exact, and otherwise unchanged."""
    if values.dtype == np.int64:
        return values
    for part in values[:INTEGER_SAMPLE_SIZE], values:
        if not ((np.abs(part) < 2**53).all() and (part == np.round(part)).all()):
            return values
    return values.astype(np.int64)
