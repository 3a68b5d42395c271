"""`TableFile`, through which every table is read, and its public form `read_table`."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from ..core.errors import InputError
from ..core.messages import MessageLike, Parameter
from ..core.typing import FilePath
from ..core.validation import check_boolean, check_choice, create_error, find_closest_match
from .numbers import DECIMAL_MARKS
from .r_files import R_SUFFIXES, read_r_file
from .raw_table import UNNAMED_COLUMN, Cells, RawTable
from .text import find_column, normalize_whitespace
from .text_columns import ColumnValues, TextColumn
from .text_files import read_text_file
from .type_inference import ColumnParser
from .typed_tables import PARQUET_SUFFIXES, read_parquet_file
from .workbooks import WORKBOOK_SUFFIXES, read_workbook

TOTAL_LABEL_PATTERN = re.compile(r"(grand |sub)?(totals?|sum):?", re.IGNORECASE)
TOTAL_RELATIVE_TOLERANCE = 1e-3
# With fewer rows, the columns' threads mostly wait for the global interpreter lock.
MIN_ROWS_FOR_THREADS = 100_000


@dataclass(frozen=True)
class ReadOptions:
    """The options of `read_table` that apply to a whole file."""

    sheet: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    day_first: bool | None = None

    def __post_init__(self) -> None:
        if self.decimal is not None:
            check_choice(self.decimal, DECIMAL_MARKS, "decimal")
        if self.day_first is not None:
            check_boolean(self.day_first, "day_first")


DEFAULT_OPTIONS = ReadOptions()


def read_table(
    path: FilePath,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    text: str | Iterable[str] = (),
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel, R or Parquet file, and infer the type of each column.

    The separator and the header are detected. Titles, empty rows and a last row of totals are
    skipped. An option is needed only where the file is ambiguous, and the error then names it.

    Parameters
    ----------
    path : str or path-like
        A text file of up to 1 GB, optionally gzipped (.gz), a workbook (.xlsx, .xlsm, .xlsb, .xls
        or .ods) of up to 200 MB, or an R (.rda, .RData or .rds) or Parquet (.parquet or .pq) file
        of up to 1 GB. At most 20,000 columns and 100 million cells. Types are inferred as for the
        same table in CSV, so a factor is text, or numbers if all its levels are.
    sheet : str, optional
        The sheet to read, if a workbook has more than one visible table, or the data frame, if an
        R workspace has more than one.
    encoding : str, optional
        The encoding of a text file that is not in UTF-8, UTF-16 or Windows-1252, or of an R file's
        text that is not in UTF-8.
    decimal : {".", ","}, optional
        The decimal mark, if nothing in the file shows whether 1.200 is 1.2 or 1200.
    day_first : bool, optional
        True if 01/02/2024 is in February and False if it is in January, if no other date in its
        column shows which.
    text : str or iterable of str, optional
        Columns of categories to keep as text, although they look like numbers or dates. A name
        may differ from the file's in letter case, spaces and underscores.

    Returns
    -------
    pandas.DataFrame
        Columns of numbers, booleans, datetimes or text. Months such as 01.2021 are datetimes,
        and codes such as 020 are text. Blanks and spreadsheet error values are missing, and so
        is a marker such as NA unless it is among words. A first column without a name becomes
        the index if it names the rows, and is dropped if it numbers them.

    Raises
    ------
    InputError
        If the file is malformed or ambiguous. Its `row` is numbered as in a spreadsheet.
    """
    text_columns = [text] if isinstance(text, str) else list(text)
    options = ReadOptions(sheet, encoding, decimal, day_first)
    table = TableFile(path, options)
    frame = table.parse_all_columns(text=text_columns)
    row_names = table.row_names
    if row_names is None or row_names.str.isdigit().all():
        return frame.reset_index(drop=True)
    return frame.set_axis(row_names)


class TableFile:
    """A table that has been read from a file. Errors name the file.

    Every frame that it returns is indexed by the row numbers that a spreadsheet shows.

    Parameters
    ----------
    path : str or path-like
        A file in a format of `read_table`.
    options : ReadOptions, optional
        How to resolve what is ambiguous in the file.
    drop_total : bool, optional
        Whether to drop a last row that is labelled as a total.
    """

    def __init__(
        self,
        path: FilePath,
        options: ReadOptions = DEFAULT_OPTIONS,
        *,
        drop_total: bool = True,
    ) -> None:
        self.path, self._options = check_input_file(path), options
        with self.add_error_context():
            table = read_raw_table(self.path, options)
            self._table = _drop_total_row(table) if drop_total else table

    @cached_property
    def cells(self) -> pd.DataFrame:
        """The cells as they were written, with an empty string for a blank."""
        return pd.DataFrame({name: self.get_cells(name) for name in self.columns})

    @property
    def columns(self) -> Mapping[str, Cells]:
        """The cells as they were written, as polars columns with null for a blank."""
        return self._table.columns

    @property
    def row_numbers(self) -> pd.Index:
        """The row numbers that a spreadsheet shows."""
        return self._table.row_numbers

    @property
    def column_names(self) -> list[str]:
        """The names of the columns that have one."""
        return [name for name in self.columns if name != UNNAMED_COLUMN]

    @property
    def separator(self) -> str | None:
        """The field separator, or None unless the file is text."""
        return self._table.separator

    @property
    def decimal_mark(self) -> str | None:
        """The file's decimal mark, or None if it is unknown."""
        return self._parser.decimal_mark

    @cached_property
    def row_names(self) -> pd.Index | None:
        """A first column without a name, as R and pandas write, if it identifies the rows."""
        if UNNAMED_COLUMN not in self.columns:
            return None
        names = pd.Index(self._parser.parse_text(UNNAMED_COLUMN))
        return names if names.is_unique and not names.hasnans else None

    @contextmanager
    def add_error_context(self) -> Iterator[None]:
        """Add the file's name to an `InputError` that is raised in the block."""
        try:
            yield
        except InputError as error:
            raise error.with_context(f"Can't read {self.path.name}.") from None

    def get_cells(self, name: str) -> pd.Series:
        """Return one column of `cells`."""
        texts = self.columns[name].fill_null("").to_numpy()
        return pd.Series(texts, self.row_numbers, dtype=object, name=name)

    def parse_all_columns(
        self, *, text: Iterable[str] = (), unused: Collection[str] = ()
    ) -> pd.DataFrame:
        """Return every column but the row names, with its inferred type.

        Columns in `text` stay text. One in `unused` stays text if it would otherwise raise.
        """

        def parse_column(name: str) -> ColumnValues:
            if name not in text_columns:
                try:
                    return parser.infer_column(name)
                except InputError:
                    if name not in unused:
                        raise
            return parser.parse_text(name)

        with self.add_error_context():
            text_columns = {UNNAMED_COLUMN, *(find_column(name, self.columns) for name in text)}
            parser = self._create_parser(text_columns)
            names = list(self.columns) if self.row_names is None else self.column_names
            is_large = len(self.row_numbers) >= MIN_ROWS_FOR_THREADS
            with ThreadPoolExecutor(os.process_cpu_count() if is_large else 1) as executor:
                values = list(executor.map(parse_column, names))
        columns = {name or "column 1": column for name, column in zip(names, values, strict=True)}
        return pd.DataFrame(columns, self.row_numbers, copy=False)

    def parse_numbers(self, name: str, hint: MessageLike = "Write it as a number.") -> pd.Series:
        """Return a column that must hold numbers. `hint` is the remedy for a cell that doesn't."""
        with self.add_error_context():
            values = self._parser.parse_numbers(find_column(name, self.columns), hint)
        return pd.Series(values, self.row_numbers, name=name, copy=False)

    def parse_levels(self, name: str) -> pd.Series:
        """Return a column of categories as text for `match_labels`. Only a blank is missing."""
        with self.add_error_context():
            values = self._parser.parse_levels(find_column(name, self.columns))
        return pd.Series(values, self.row_numbers, name=name, copy=False)

    @cached_property
    def _parser(self) -> ColumnParser:
        return self._create_parser([UNNAMED_COLUMN])

    def _create_parser(self, text_columns: Collection[str]) -> ColumnParser:
        options = self._options
        return ColumnParser(self._table, options.decimal, options.day_first, text_columns)


def check_input_file(path: FilePath) -> Path:
    """Return `path` with ~ expanded, or raise unless it is an existing file."""
    if not isinstance(path, str | os.PathLike):
        problem = f"must be a file's name, but found a {type(path).__name__}."
        raise create_error("path", problem, value=path)
    file = Path(path).expanduser()
    if not file.is_file():
        match = find_closest_match(file.name, (sibling.name for sibling in file.parent.glob("*")))
        hint = "Check its name and its directory." if match is None else f"Did you mean {match!r}?"
        message = f"There is no file {os.fspath(path)!r}."
        raise InputError(message, parameter="path", value=path, hint=hint)
    return file


def read_raw_table(path: Path, options: ReadOptions) -> RawTable:
    suffix = path.suffix.lower()
    if suffix in WORKBOOK_SUFFIXES:
        return read_workbook(path, options.sheet)
    if suffix in R_SUFFIXES:
        return read_r_file(path, options.sheet, options.encoding)
    if options.sheet is not None:
        raise InputError(
            "It is not a workbook, so it has no sheets.",
            parameter="sheet",
            value=options.sheet,
            hint=t"Leave {Parameter('sheet')} out.",
        )
    if suffix in PARQUET_SUFFIXES:
        return read_parquet_file(path)
    return read_text_file(path, options.encoding)


def _drop_total_row(table: RawTable) -> RawTable:
    """Drop a last row that is labelled as a total, or raise if it holds no column's sum."""
    for cells in table.columns.values():
        label = cells[-1] or ""
        if TOTAL_LABEL_PATTERN.fullmatch(normalize_whitespace(label)):
            is_repeated_label = (cells == label).sum() > 1
            if is_repeated_label:
                return table
            if any(_ends_with_sum(table, name) for name in table.columns):
                columns = {name: column[:-1] for name, column in table.columns.items()}
                return replace(table, columns=columns, row_numbers=table.row_numbers[:-1])
            row_number = int(table.row_numbers[-1])
            raise InputError(
                f"Row {row_number} is labelled {label!r}, but none of its values is its "
                "column's sum.",
                value=label,
                row=row_number,
                hint="Delete the row if it is a summary, or else relabel it.",
            )
    return table


def _ends_with_sum(table: RawTable, name: str) -> bool:
    column = TextColumn(name, table.columns[name], table.row_numbers)
    values_for_each_mark = [
        values[column.codes] for values in column.readings.values_by_decimal_mark.values()
    ]
    return any(
        values[-1] and np.isclose(values[-1], np.nansum(values[:-1]), TOTAL_RELATIVE_TOLERANCE)
        for values in values_for_each_mark
    )
