"""Parsing of a sheet of marks for written answers, such as marks.csv."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from ..core.errors import InputError
from .spreadsheets import format_points
lazy from ..data import (
    TableFile,
    find_column,
    find_percent_cells,
    normalize_column_name,
    parse_numbers,
    unescape_spreadsheet_formula,
)

REQUIRED_COLUMNS = ("learner", "exercise", "mark")
COLUMNS = (*REQUIRED_COLUMNS, "out_of", "comment", "answer", "key")
GRADED_COLUMNS = ("mark", "comment")
KEY_PREFIX = "v1-"
MARK_PATTERN = re.compile(r"(?P<number>[^/%]+)(?:/(?P<denominator>[^/%]+)|(?P<percent>%))?")


@dataclass
class MarkRow:
    """One row of a sheet. `cells` has standard columns under their names in `COLUMNS`."""

    cells: dict[str, str]
    path: Path
    row_number: int

    @property
    def location(self) -> str:
        return f"row {self.row_number} of {self.path}"

    def get_cell(self, column: str) -> str:
        return self.cells.get(column, "")


def read_mark_sheet(path: Path) -> list[MarkRow]:
    table = TableFile(path, drop_total=False)
    names = list(table.cells.columns)
    with table.add_error_context():
        for name in REQUIRED_COLUMNS:
            find_column(name, names)
    standard_name_by_normalized_name = {normalize_column_name(name): name for name in COLUMNS}
    standard_name_by_header = {
        name: standard_name_by_normalized_name.get(normalize_column_name(name), name)
        for name in names
    }

    percent_cells = find_percent_cells(table.path)
    rows = []
    for row_number, text_row in table.cells.to_dict("index").items():
        cells = {
            standard_name_by_header[name]: unescape_spreadsheet_formula(cell.strip())
            for name, cell in text_row.items()
        }
        cells["key"] = cells.get("key", "").lower()
        for column in GRADED_COLUMNS:
            if cells.get(column) == "NA":  # how R writes an empty cell
                cells[column] = ""
        if percent_cells:
            [mark] = parse_numbers([cells["mark"]]).tolist()
            if (row_number, round(mark, 12)) in percent_cells:
                cells["mark"] = f"{100 * mark:.10g}%"
        row = MarkRow(cells, path, row_number)
        if cells["key"] and not cells["key"].startswith(KEY_PREFIX):
            message = f"The key in {row.location} was edited, or is from a newer Shrinklab."
            raise InputError(message, parameter="key", value=cells["key"], row=row_number)
        rows.append(row)
    return rows


def parse_mark(row: MarkRow, max_points: float) -> float:
    """Return the points for a mark such as 2.5, 2,5, 50%, or 2/3 if `max_points` is 3."""
    text = row.get_cell("mark")
    points = math.nan
    if match := MARK_PATTERN.fullmatch(text.replace(",", ".")):
        number, denominator = parse_numbers([match["number"], match["denominator"] or ""])
        if match["percent"]:
            points = max_points * (number / 100)
        elif match["denominator"] is None or denominator == max_points:
            points = number
    if not 0 <= points <= max_points:
        raise InputError(
            f"The mark in {row.location} is {text!r}, but {row.get_cell('exercise')} is out of "
            f"{format_points(max_points)}.",
            parameter="mark",
            value=text,
            row=row.row_number,
            hint=f"Enter a number from 0 to {format_points(max_points)}, and grade again.",
        )
    return float(points)
