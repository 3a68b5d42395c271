"""A rating table as a workbook and as one CSV file. Names of columns and levels stay text."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import pandas as pd
lazy from xlsxwriter import Workbook

from ..data import escape_spreadsheet_formula, format_label, get_excel_encoding
from ..design import ResponseDefinition

MAX_SHEET_ROWS, MAX_SHEET_COLUMNS = 1_048_576, 16_384
MIN_COLUMN_WIDTH, MAX_COLUMN_WIDTH = 14, 45
MAX_ROWS_FOR_COLUMN_WIDTH = 500
CONTROL_CHARACTER_PATTERN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
NUMBER_FORMATS = {
    "rows": "#,##0",
    "exposure": "#,##0.0",
    "relativity": "0.0000",
    "odds_ratio": "0.0000",
}

type Row = list[object]


@dataclass(frozen=True, eq=False)
class RatingSheets:
    """The content of a `RatingTable`, with each interaction's two-way table in `pivot_tables`."""

    sentences: tuple[str, ...]
    effect_name: str
    base_rate: float
    definition: ResponseDefinition
    variables: pd.DataFrame
    levels: pd.DataFrame
    interactions: dict[str, pd.DataFrame]
    pivot_tables: dict[str, pd.DataFrame]
    curves: dict[str, pd.Series]

    @property
    def adjustments(self) -> dict[str, str]:
        """The columns that enter a prediction without a table, by role."""
        columns = {
            "exposure": self.definition.exposure_column,
            "current plan": self.definition.plan_column,
            "offset": self.definition.offset_column,
        }
        return {role: name for role, name in columns.items() if name is not None}


def serialize_csv(sheets: RatingSheets) -> bytes:
    """Return every figure in one table, whose `section` says what a row is."""
    effect_name = sheets.effect_name
    slopes = sheets.variables.dropna(subset="slope").reset_index()
    sections = [
        ("base", pd.DataFrame({effect_name: [sheets.base_rate]})),
        *((role, pd.DataFrame({"variable": [name]})) for role, name in sheets.adjustments.items()),
        ("level", sheets.levels),
        ("slope", slopes[["variable", "slope"]].assign(value=slopes["base"].astype(float))),
        *(("interaction", _expand_index(cells)) for cells in sheets.interactions.values()),
        *(("curve", _expand_index(curve.to_frame())) for curve in sheets.curves.values()),
    ]
    table = pd.concat([rows.assign(section=name) for name, rows in sections], ignore_index=True)
    key_columns = [name for name in table if name.startswith(("variable", "level"))]
    table = table[list(dict.fromkeys(["section", *key_columns, *sheets.levels, *table]))]
    buffer = io.StringIO(newline="")
    writer = csv.writer(buffer, quoting=csv.QUOTE_STRINGS)
    for row in _list_rows(table):
        writer.writerow(
            escape_spreadsheet_formula(cell) if isinstance(cell, str) else cell for cell in row
        )
    text = buffer.getvalue()
    return text.encode(get_excel_encoding(text))


def serialize_workbook(sheets: RatingSheets) -> bytes:
    """Return a workbook with the instructions, the levels, the curves and each interaction."""
    buffer = io.BytesIO()
    workbook = Workbook(buffer, {"in_memory": True, "nan_inf_to_errors": True})
    overview: list[Row] = [["Rating table"]]
    overview += [[sentence] for sentence in sheets.sentences]
    overview += [[], ["base", sheets.base_rate]]
    overview += [[f"{role} column", name] for role, name in sheets.adjustments.items()]
    overview += [[], *_list_rows(sheets.variables.reset_index())]
    _add_sheet(workbook, "Overview", overview, is_table=False)
    _add_sheet(workbook, "Levels", _list_rows(sheets.levels))
    curve_rows: list[Row] = [
        [name, value, effect]
        for name, curve in sheets.curves.items()
        if curve.index.nlevels == 1
        for value, effect in curve.items()
    ]
    if curve_rows:
        _add_sheet(workbook, "Curves", [["variable", "value", sheets.effect_name], *curve_rows])
    for number, (name, cells) in enumerate(sheets.interactions.items(), start=1):
        if (pivot_table := sheets.pivot_tables.get(name)) is not None:
            if pivot_table.index.nlevels + len(pivot_table.columns) > MAX_SHEET_COLUMNS:
                pivot_table = pivot_table.T
            title: Row = [
                f"{name}: {sheets.effect_name}, with {pivot_table.columns.names[-1]} across"
            ]
            rows = [title, *_list_indexed_rows(pivot_table)]
            _add_sheet(workbook, f"Interaction {number}", rows, is_table=False)
        _add_sheet(workbook, f"Interaction {number} cells", _list_indexed_rows(cells))
        if name in sheets.curves:
            rows = _list_indexed_rows(sheets.curves[name].to_frame())
            _add_sheet(workbook, f"Interaction {number} curve", rows)
    workbook.close()
    return buffer.getvalue()


def _expand_index(table: pd.DataFrame) -> pd.DataFrame:
    """Turn the index into the columns variable and level, variable_2 and level_2, and so on."""
    keys: dict[str, object] = {}
    for position, name in enumerate(table.index.names):
        suffix = f"_{position + 1}" if position else ""
        keys[f"variable{suffix}"] = name
        keys[f"level{suffix}"] = list(map(format_label, table.index.get_level_values(position)))
    return table.reset_index(drop=True).assign(**keys)


def _list_rows(table: pd.DataFrame) -> list[Row]:
    """Return the header and the rows. A value that is missing or infinite is None."""
    columns = (_replace_non_finite(values.tolist()) for _, values in table.items())
    return [list(map(str, table.columns)), *map(list, zip(*columns, strict=True))]


def _list_indexed_rows(table: pd.DataFrame) -> list[Row]:
    return _list_rows(table.reset_index(allow_duplicates=True))


def _replace_non_finite(values: Iterable[object]) -> Iterator[object]:
    for value in values:
        yield None if isinstance(value, float) and not math.isfinite(value) else value


def _add_sheet(workbook: Workbook, title: str, rows: list[Row], *, is_table: bool = True) -> None:
    """Add `rows` under their first, which is bold. Rows past Excel's limit go on another sheet."""
    sheet, bold_font = workbook.add_worksheet(title), workbook.add_format({"bold": True})
    width_by_column: dict[int, int] = {}
    for row in rows[:MAX_ROWS_FOR_COLUMN_WIDTH]:
        for index, value in enumerate(row):
            length = len(value) + 2 if isinstance(value, str) else 0
            width_by_column[index] = max(width_by_column.get(index, MIN_COLUMN_WIDTH), length)
    for index, width in width_by_column.items():
        sheet.set_column(index, index, min(width, MAX_COLUMN_WIDTH))
    number_formats = {}
    if is_table:
        sheet.freeze_panes(1, 0)
        number_formats = {
            index: workbook.add_format({"num_format": NUMBER_FORMATS[str(name)]})
            for index, name in enumerate(rows[0])
            if name in NUMBER_FORMATS
        }
    for row_index, row in enumerate(rows[:MAX_SHEET_ROWS]):
        for index, value in enumerate(row):
            if isinstance(value, str):  # `write` would store =1+1 as a formula.
                text = CONTROL_CHARACTER_PATTERN.sub("\ufffd", value)
                sheet.write_string(row_index, index, text, None if row_index else bold_font)
            elif value is not None:
                sheet.write(row_index, index, value, number_formats.get(index))
    if len(rows) > MAX_SHEET_ROWS:
        _add_sheet(workbook, f"{title}+", [rows[0], *rows[MAX_SHEET_ROWS:]])
