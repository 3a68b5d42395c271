"""Inference of each column's type, and of the file's decimal mark."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from ..core.messages import Message, MessageLike, Parameter
from .dates import is_date, is_serial_date
from .labels import format_label
from .layout import SAMPLE_ROW_COUNT
from .numbers import BOOLEAN_VALUES, DECIMAL_MARKS, read_numbers
from .plain_numbers import parse_plain_numbers
from .raw_table import RawTable
from .text_columns import ColumnValues, TextColumn, downcast_to_integers

# A column with more distinct numbers than this is numeric, even if it also holds some words.
MAX_NUMERIC_LEVELS = 20
MAX_INVALID_CELL_RATIO = 0.01
# A column is not numeric if its first distinct texts have more words than this and than numbers.
MAX_WORDS_IN_SAMPLE = 50
NUMERIC_SAMPLE_SIZE = 1000
TEXT_SAMPLE_SIZE = 100
# In a column joined by newlines: a leading zero, or more digits than a float holds.
CODE_PATTERN = re.compile(r"\n(?:0\d+|\d{16,})\n")
NUMBER_WITH_UNIT_PATTERN = re.compile(r"-?\d[\d.,]* [^\d]{1,12}")
DECLARE_AS_TEXT_HINT = Message(t"or, for categories, name the column in {Parameter('text')}.")


class ColumnParser:
    """Converts the columns of `table`. `text_columns` give no evidence of the decimal mark."""

    def __init__(
        self,
        table: RawTable,
        decimal: str | None,
        day_first: bool | None,
        text_columns: Collection[str] = (),
    ) -> None:
        self._table, self._decimal, self._day_first = table, decimal, day_first
        self._text_columns = text_columns
        self._column_cache: dict[str, TextColumn] = {}
        self._plain_number_cache: dict[str, np.ndarray | None] = {}

    def infer_column(self, name: str) -> ColumnValues:
        """Return the column as numbers, booleans, dates or labels, whichever it holds."""
        if (numbers := self._get_plain_numbers(name)) is not None:
            return downcast_to_integers(numbers)
        column = self._get_column(name)
        if _is_boolean(column):
            return column.parse_booleans()
        if (months := column.parse_months()) is not None:
            return months
        if _is_numeric(column):
            return self.parse_numbers(name, t"Correct or empty that cell; {DECLARE_AS_TEXT_HINT}")
        if (dates := column.parse_dates(self._day_first)) is not None:
            return dates
        _check_no_serials_among_dates(column)
        _check_no_units(column)
        return column.parse_labels(merge_spellings=True)

    def parse_numbers(self, name: str, hint: MessageLike) -> ColumnValues:
        """Return the column as numbers or booleans, or raise with `hint`."""
        if (numbers := self._get_plain_numbers(name)) is not None:
            return downcast_to_integers(numbers)
        column = self._get_column(name)
        if _is_boolean(column):
            return column.parse_booleans()
        return column.parse_numbers(self._infer_column_decimal_mark(name), hint)

    def parse_text(self, name: str) -> ExtensionArray:
        """Return the column as text, whatever it looks like."""
        return self._get_column(name).parse_labels(merge_spellings=False)

    def parse_levels(self, name: str) -> ExtensionArray:
        """Return the column as categories for `match_labels`, which interprets markers like NA.

        That function reads 1.000 with a decimal point first, so such ambiguous texts are resolved
        here if the column has decimal commas.
        """
        column = self._get_column(name)
        labels = [text or None for text in column.texts]
        if _is_numeric(column) and self._infer_column_decimal_mark(name) == ",":
            for j in np.flatnonzero(column.readings.is_ambiguous):
                labels[j] = format_label(column.readings.values_by_decimal_mark[","][j])
        return pd.Categorical(pd.array(labels, dtype="str")).take(column.codes)

    @cached_property
    def decimal_mark(self) -> str | None:
        """The mark that was given, or that the file's numbers or its separator imply."""
        if self._decimal is not None:
            return self._decimal
        separator = self._table.separator
        if separator in (",", None) and self._has_plain_decimals():
            return "."
        comma_columns = self._find_numeric_columns(required_character=",")
        has_comma_evidence = any(
            column.readings.count_numbers_only_with_mark(",") for column in comma_columns
        )
        if has_comma_evidence and not self._has_decimal_point_evidence():
            return ","
        if separator in (",", None):
            return "."
        if not has_comma_evidence and self._has_decimal_point_evidence():
            return "."
        return None if comma_columns or separator == ";" else "."

    def _has_plain_decimals(self) -> bool:
        """Return whether the first rows show a column of decimals, which spares a full scan."""
        names = self._find_evidence_columns(required_character=".", row_count=SAMPLE_ROW_COUNT)
        return any(self._get_plain_numbers(name) is not None for name in names)

    def _has_decimal_point_evidence(self) -> bool:
        if self._has_plain_decimals():
            return True
        point_columns = self._find_numeric_columns(required_character=".")
        return any(column.readings.count_numbers_only_with_mark(".") for column in point_columns)

    def _find_evidence_columns(
        self, required_character: str, row_count: int | None = None
    ) -> Iterator[str]:
        excluded_names = {*self._text_columns, *self._table.decimal_point_columns}
        for name, cells in self._table.columns.items():
            if (
                name not in excluded_names
                and cells[:row_count].str.contains(required_character, literal=True).any()
            ):
                yield name

    def _find_numeric_columns(self, required_character: str) -> list[TextColumn]:
        columns = map(self._get_column, self._find_evidence_columns(required_character))
        return [
            column for column in columns if _is_numeric(column) and column.parse_months() is None
        ]

    def _infer_column_decimal_mark(self, name: str) -> str | None:
        """Return the column's decimal mark. Its own evidence takes precedence over the file's."""
        if name in self._table.decimal_point_columns:
            return "."
        if self._decimal is not None:
            return self._decimal
        readings = self._get_column(name).readings
        if any(map(readings.count_numbers_only_with_mark, DECIMAL_MARKS)):
            return max(DECIMAL_MARKS, key=readings.count_numbers_only_with_mark)
        return self.decimal_mark if readings.is_ambiguous.any() else "."

    def _get_column(self, name: str) -> TextColumn:
        if name not in self._column_cache:
            table = self._table
            self._column_cache[name] = TextColumn(name, table.columns[name], table.row_numbers)
        return self._column_cache[name]

    def _get_plain_numbers(self, name: str) -> np.ndarray | None:
        if name not in self._plain_number_cache:
            allow_decimal_point = self._decimal != "," or name in self._table.decimal_point_columns
            self._plain_number_cache[name] = parse_plain_numbers(
                self._table.columns[name], allow_decimal_point=allow_decimal_point
            )
        return self._plain_number_cache[name]


def _is_boolean(column: TextColumn) -> bool:
    if len(column.texts) >= TEXT_SAMPLE_SIZE or not column.present_texts:
        return False
    return all(text.lower() in BOOLEAN_VALUES for text in column.present_texts)


def _is_numeric(column: TextColumn) -> bool:
    """Return whether the column holds numbers, perhaps with invalid cells, and not codes."""
    sample = read_numbers(column.texts[:NUMERIC_SAMPLE_SIZE])
    sample_word_count = np.sum(~sample.is_numeric & ~sample.is_missing)
    if sample_word_count > max(int(sample.is_numeric.sum()), MAX_WORDS_IN_SAMPLE):
        return False
    joined_text = "\n".join(["", *column.texts, ""])
    if CODE_PATTERN.search(joined_text) and "." not in joined_text and "," not in joined_text:
        return False
    is_number = column.readings.is_numeric
    is_word = ~is_number & ~column.readings.is_missing
    if is_word.any() and not is_number.any():
        return False
    word_row_count, number_row_count = column.counts[is_word].sum(), column.counts[is_number].sum()
    has_single_word = word_row_count == 1 and number_row_count > 1
    if has_single_word or word_row_count <= MAX_INVALID_CELL_RATIO * number_row_count:
        return True
    return bool(is_number.sum() > MAX_NUMERIC_LEVELS >= is_word.sum())


def _check_no_serials_among_dates(column: TextColumn) -> None:
    """Excel leaves such a mix where it parsed only some dates, perhaps swapping day and month."""
    sample = column.present_texts[:TEXT_SAMPLE_SIZE]
    if not all(is_date(text) or is_serial_date(text) for text in sample):
        return
    is_serial = np.array([is_serial_date(text) for text in column.texts])
    if is_serial.any() and any(map(is_date, column.texts)):
        raise column.create_error(
            is_serial,
            "which looks like Excel's serial number for a date, among written dates",
            t"Write them all as dates; {DECLARE_AS_TEXT_HINT}",
        )


def _check_no_units(column: TextColumn) -> None:
    """Raise if the column holds many different numbers that all end in one unit, such as kg."""
    sample = {text.lower() for text in column.present_texts[:TEXT_SAMPLE_SIZE]}
    if (
        len(sample) > MAX_NUMERIC_LEVELS
        and all(map(NUMBER_WITH_UNIT_PATTERN.fullmatch, sample))
        and len({text.split(" ", 1)[1] for text in sample}) == 1
    ):
        hint = t"Move the unit to the header; {DECLARE_AS_TEXT_HINT}"
        raise column.create_error(~column.is_missing, "a number with a unit", hint)
