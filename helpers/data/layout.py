"""Detection of the header row below any title or notes."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ..core.errors import InputError
from .spreadsheets import unescape_spreadsheet_formula
from .text import normalize_whitespace

SAMPLE_ROW_COUNT = 200
NUMBER_PATTERN = re.compile(r"[-+$€£(]*\d[\d.,]*(?:[eE][-+]?\d+)?[%)]?")
YEAR_PATTERN = re.compile(r"(?:19|20)\d\d")


def find_header_index(rows: Sequence[list[str]]) -> int:
    """Return the position in `rows` of the column names."""
    filled_columns_by_row = {
        index: columns
        for index, row in enumerate(rows)
        if (columns := {j for j, cell in enumerate(row) if cell.strip()})
    }
    if not filled_columns_by_row:
        raise InputError("It is empty.")
    table_columns = _find_table_columns(list(filled_columns_by_row.values()))
    # The header names every column of the table, except perhaps a first one of row names.
    required_columns, min_cell_count = set(table_columns[1:]), min(2, len(table_columns))
    header_candidate_indices = (
        index
        for index, columns in filled_columns_by_row.items()
        if required_columns <= columns and len(columns) >= min_cell_count
    )
    header_index = next(header_candidate_indices, min(filled_columns_by_row))
    numeric_cells = _get_numeric_cells(rows[header_index])
    if not numeric_cells:
        return header_index

    # That row holds data if a header with some names missing lies above it.
    text_row_indices_above = [
        index
        for index in filled_columns_by_row
        if index < header_index and not _get_numeric_cells(rows[index])
    ]
    if text_row_indices_above and 2 * len(filled_columns_by_row[text_row_indices_above[-1]]) >= len(
        table_columns
    ):
        return text_row_indices_above[-1]
    are_years = len(numeric_cells) > 1 and all(map(YEAR_PATTERN.fullmatch, numeric_cells))
    if 2 * len(numeric_cells) >= len(filled_columns_by_row[header_index]) and not are_years:
        row = header_index + 1
        message = f"Row {row} holds numbers where column names belong."
        raise InputError(message, row=row, hint="Add a header.")
    return header_index


def parse_header(header: list[str], column_count: int) -> list[str]:
    """Return `column_count` names, with an empty string for a column that has none."""
    names = [unescape_spreadsheet_formula(normalize_whitespace(cell)) for cell in header]
    check_column_names(names)
    return names + [""] * (column_count - len(header))


def check_column_names(names: Iterable[str]) -> None:
    """Raise if a non-empty name occurs more than once."""
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            message = f"{count} columns are named {name!r}."
            raise InputError(message, value=name, hint="Give each a different name.")


def _find_table_columns(filled_columns: list[set[int]]) -> list[int]:
    """Return the columns that at least half of the data rows fill."""
    rows = [columns for columns in filled_columns if len(columns) > 1] or filled_columns
    data_rows = rows[len(rows) // 2 :]  # The first half may include titles.
    counts = Counter(j for columns in data_rows for j in columns)
    return sorted(j for j, count in counts.items() if 2 * count >= len(data_rows)) or [0]


def _get_numeric_cells(row: list[str]) -> list[str]:
    return [cell for cell in map(str.strip, row) if NUMBER_PATTERN.fullmatch(cell)]
