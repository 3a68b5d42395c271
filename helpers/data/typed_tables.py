"""Reading of Parquet, and conversion of typed columns to the text that a CSV file would hold."""

from collections.abc import Sequence
from pathlib import Path

lazy import polars as pl

from ..core.errors import InputError
from .layout import parse_header
from .raw_table import (
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_TEXT_BYTES,
    UNNAMED_COLUMN,
    Cells,
    RawTable,
    assign_column_names,
    check_size,
    drop_empty_rows,
)

PARQUET_SUFFIXES = frozenset({".parquet", ".pq"})
# The column in which pandas stores an index without a name.
PANDAS_INDEX_COLUMN = "__index_level_0__"
FIRST_ROW_NUMBER = 2  # The header counts as row 1, as in a spreadsheet.


def read_parquet_file(path: Path) -> RawTable:
    """Return the file's cells as text."""
    check_size(path.stat().st_size, MAX_TEXT_BYTES, "bytes")
    try:
        query = pl.scan_parquet(path.read_bytes())
        # Both counts come from the file's metadata.
        check_shape(query.select(pl.len()).collect().item(), len(query.collect_schema()))
        frame = query.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        message = f"It can't be opened as a Parquet file ({str(error).splitlines()[0]})."
        raise InputError(message, hint="Save it again.") from None
    columns = sorted(frame.get_columns(), key=lambda column: column.name != PANDAS_INDEX_COLUMN)
    names = [
        UNNAMED_COLUMN if column.name == PANDAS_INDEX_COLUMN else column.name for column in columns
    ]
    return create_raw_table(names, columns)


def check_shape(row_count: int, column_count: int) -> None:
    """Raise if a table has no column, or exceeds the limits on columns or cells."""
    if not column_count:
        raise InputError("It is empty.")
    check_size(column_count, MAX_COLUMNS, "columns")
    check_size(row_count * column_count, MAX_CELLS, "cells")


def create_raw_table(header: list[str], columns: Sequence[pl.Series]) -> RawTable:
    """Return `columns` as text, so that one set of rules infers the types in every format."""
    names = parse_header(header, len(header))
    pairs = list(zip(names, columns, strict=True))
    cells, row_numbers = drop_empty_rows(
        [_format_cells(name, values.alias("")) for name, values in pairs], FIRST_ROW_NUMBER
    )
    numeric_names = {name for name, values in pairs if values.dtype.is_numeric()}
    return RawTable(assign_column_names(cells, names), row_numbers, None, numeric_names)


def create_column_type_error(name: str) -> InputError:
    """Return the error for a column of lists, matrices or other compound values."""
    message = f"Column {name!r} does not hold one number, text, date or logical value per row."
    return InputError(message, parameter=name, hint="Remove it, or split it into plain columns.")


def _format_cells(name: str, values: pl.Series) -> Cells:
    dtype = values.dtype
    if dtype.is_nested() or dtype in (pl.Binary, pl.Object):
        raise create_column_type_error(name)
    if dtype == pl.Duration:
        values = values.dt.total_days(fractional=True)
    if values.dtype.is_float():
        return values.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if dtype == pl.Boolean:
        return values.cast(pl.String).str.to_uppercase()
    if dtype == pl.Datetime:
        utc_values = values.dt.convert_time_zone("UTC")
        return utc_values.dt.to_string("%Y-%m-%d %H:%M:%S%.f").str.strip_suffix(" 00:00:00")
    return values.cast(pl.String).replace("", None)
