"""Reading of Excel and OpenDocument workbooks."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

lazy import polars as pl
lazy from openpyxl import load_workbook
lazy from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ..core.errors import InputError
from ..core.messages import Parameter
from ..core.validation import format_suggestion
from .layout import SAMPLE_ROW_COUNT, find_header_index, parse_header
from .raw_table import (
    MAX_CELLS,
    MAX_WORKBOOK_BYTES,
    RawTable,
    assign_column_names,
    check_size,
    drop_empty_rows,
)

WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"})


def read_workbook(path: Path, sheet_name: str | None) -> RawTable:
    """Return the cells of one sheet as text. An error value is an empty cell."""
    values = _read_values(path, sheet_name)
    # Excel displays 15 significant digits, and writes as many to a CSV file.
    rows = [
        [f"{cell:.15g}" if type(cell) is float and abs(cell) < 1e15 else str(cell) for cell in row]
        for row in values
    ]
    header_index = find_header_index(rows[:SAMPLE_ROW_COUNT])
    names = parse_header(rows[header_index], len(rows[header_index]))
    data_rows = rows[header_index + 1 :]
    columns, row_numbers = drop_empty_rows(
        [
            pl.Series([row[j] or None for row in data_rows], dtype=pl.String)
            for j in range(len(names))
        ],
        header_index + 2,
    )
    decimal_point_columns = {
        name
        for j, name in enumerate(names)
        if any(type(cell := row[j]) is float and cell % 1 for row in values)
    }
    return RawTable(assign_column_names(columns, names), row_numbers, None, decimal_point_columns)


def find_percent_cells(path: Path) -> set[tuple[int, float]]:
    """Return the row number and value of each cell that an .xlsx file displays as a percentage.

    A workbook stores 50% as 0.5, and `read_workbook` does not see number formats.
    """
    if path.suffix.lower() not in (".xlsx", ".xlsm"):
        return set()
    with closing(load_workbook(path, read_only=True, data_only=True)) as workbook:
        cells = (cell for sheet in workbook for row in sheet.iter_rows() for cell in row)
        return {
            (cell.row, round(cell.value, 12))
            for cell in cells
            if isinstance(cell.value, int | float) and "%" in cell.number_format
        }


def _read_values(path: Path, sheet_name: str | None) -> Sequence[Sequence[object]]:
    check_size(path.stat().st_size, MAX_WORKBOOK_BYTES, "bytes")
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            sheet = _select_sheet(workbook, sheet_name)
            check_size(sheet.width * sheet.height, MAX_CELLS, "cells")
            return sheet.to_python(skip_empty_area=False)
    except CalamineError as error:
        message = f"It can't be opened as a workbook ({error})."
        raise InputError(message, hint="Save it again.") from None


def _select_sheet(workbook: CalamineWorkbook, sheet_name: str | None) -> CalamineSheet:
    """Return the named sheet, or else the only visible one that holds a table."""
    if sheet_name is not None:
        if sheet_name not in workbook.sheet_names:
            raise InputError(
                f"It has no sheet {sheet_name!r}.",
                parameter="sheet",
                value=sheet_name,
                hint=format_suggestion(sheet_name, workbook.sheet_names),
            )
        return workbook.get_sheet_by_name(sheet_name, load_merged_cells=False)
    visible_sheets = [
        workbook.get_sheet_by_name(metadata.name, load_merged_cells=False)
        for metadata in workbook.sheets_metadata
        if metadata.visible == SheetVisibleEnum.Visible and metadata.typ == SheetTypeEnum.WorkSheet
    ]
    if not visible_sheets:
        hint = t"Unhide one, or give {Parameter('sheet')}."
        raise InputError("It has no visible worksheet.", parameter="sheet", hint=hint)
    table_sheets = [sheet for sheet in visible_sheets if sheet.width > 1 and sheet.height > 1]
    if len(table_sheets) > 1:
        choices_text = ", ".join(repr(sheet.name) for sheet in table_sheets)
        hint = t"Choose a {Parameter('sheet')} from {choices_text}."
        raise InputError("It has several tables.", parameter="sheet", hint=hint)
    return max(table_sheets or visible_sheets, key=lambda sheet: sheet.height)
