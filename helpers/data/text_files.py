"""Reading of delimited text files, optionally gzipped."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import compress, groupby, islice
from pathlib import Path

import numpy as np
lazy import polars as pl
lazy from charset_normalizer import from_bytes

from ..core.errors import InputError
from ..core.messages import Parameter
from .compression import decompress_bytes
from .layout import SAMPLE_ROW_COUNT, find_header_index, parse_header
from .raw_table import (
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_TEXT_BYTES,
    Cells,
    RawTable,
    assign_column_names,
    check_size,
    drop_empty_rows,
)

# In order of preference, since a comma is the most likely to be part of a value.
SEPARATORS = "\t;|,"
# Detection among all encodings is unreliable on short files.
DEFAULT_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
SAMPLE_BYTES = 4_000_000
BLOCK_BYTES = 1 << 18
EXCEL_SEPARATOR_PATTERN = re.compile(rb'"?sep=([\x01-\x7f])"?\r?\n')
LONE_CARRIAGE_RETURN_PATTERN = re.compile(rb"\r(?!\n)")


@dataclass(frozen=True)
class TextLayout:
    """The structure of a text file, as detected from its first rows."""

    separator: str
    header_index: int
    header_cell_count: int
    column_names: list[str]


def read_text_file(path: Path, encoding: str | None) -> RawTable:
    """Return the file's cells as text."""
    content = _convert_to_utf8(_read_bytes(path), encoding)
    try:
        layout = _detect_layout(content[:SAMPLE_BYTES])
        column_count = len(layout.column_names)
        check_size(column_count, MAX_COLUMNS, "columns")
        line_count = _count_byte(content, b"\n") or _count_byte(content, b"\r")
        check_size(column_count * line_count, MAX_CELLS, "cells")
        columns, row_numbers = drop_empty_rows(
            _parse_cells(content, layout), layout.header_index + 2
        )
        _check_row_lengths(content, layout, columns)
    except csv.Error as error:
        hint = "Check for an unclosed quotation mark."
        raise InputError(f"CSV parsing failed: {error}.", hint=hint) from None
    return RawTable(
        assign_column_names(columns, layout.column_names), row_numbers, layout.separator
    )


def _read_bytes(path: Path) -> bytes:
    check_size(path.stat().st_size, MAX_TEXT_BYTES, "bytes")
    content = path.read_bytes()
    return decompress_bytes(content, "gzip") if path.suffix.lower() == ".gz" else content


def _count_byte(content: bytes, byte: bytes) -> int:
    """Return `content.count(byte)`, several times faster."""
    values = np.frombuffer(content, np.uint8)
    blocks = (values[start : start + BLOCK_BYTES] for start in range(0, len(values), BLOCK_BYTES))
    return sum(int(np.count_nonzero(block == ord(byte))) for block in blocks)


def _convert_to_utf8(content: bytes, encoding: str | None) -> bytes:
    if not encoding and content.isascii() and b"\0" not in content:
        return content
    encodings = [encoding] if encoding else DEFAULT_ENCODINGS
    matches = from_bytes(content, cp_isolation=encodings, threshold=1e9, enable_fallback=False)
    # charset_normalizer ranks by language, and can put Windows-1252 above valid UTF-8.
    best_match = min(
        matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None
    )
    hint = t"Save it as CSV UTF-8 or as an Excel workbook, or give {Parameter('encoding')}."
    if best_match is None:
        message = f"It is not plain text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}."
        raise InputError(message, parameter="encoding", value=encoding, hint=hint)
    text = str(best_match)
    if (position := text.find("\0")) >= 0:
        line_number = text.count("\n", 0, position) + 1
        message = f"It is not plain text: line {line_number} has a NUL character."
        raise InputError(message, row=line_number, hint=hint)
    return text.encode()


def _iterate_lines(content: bytes) -> Iterator[str]:
    # A sample may end within a character.
    return io.TextIOWrapper(io.BytesIO(content), "utf-8", errors="ignore", newline="")


def _iterate_rows(content: bytes, separator: str) -> Iterator[list[str]]:
    return csv.reader(_iterate_lines(content), delimiter=separator, skipinitialspace=True)


def _detect_separator(sample: bytes) -> str:
    """Return the separator that gives the longest run of rows with equal cell counts."""

    def measure_longest_run(separator: str) -> int:
        cell_counts = []
        with suppress(csv.Error):  # Under the wrong separator, a quoted field may never end.
            for row in islice(_iterate_rows(sample, separator), SAMPLE_ROW_COUNT):
                if "".join(row).strip():
                    cell_counts.append(len(row))
        return max((len(list(run)) for count, run in groupby(cell_counts) if count > 1), default=0)

    separator = max(SEPARATORS, key=measure_longest_run)
    return separator if measure_longest_run(separator) else ","


def _detect_layout(sample: bytes) -> TextLayout:
    declaration = EXCEL_SEPARATOR_PATTERN.match(sample)
    separator = declaration[1].decode() if declaration else _detect_separator(sample)
    rows = list(islice(_iterate_rows(sample, separator), SAMPLE_ROW_COUNT))
    if declaration:
        rows[0] = []
    header_index = find_header_index(rows)
    header, data_rows = rows[header_index], rows[header_index + 1 :]
    if data_rows and all(len(row) == len(header) + 1 for row in data_rows) and b'\n"1"' in sample:
        header = ["", *header]  # R's write.table omits the cell above its row names.
    names = parse_header(header, max(map(len, rows[header_index:])))
    return TextLayout(separator, header_index, len(header), names)


def _parse_cells(content: bytes, layout: TextLayout) -> list[Cells]:
    """Return the columns below the header. A short row is padded with blanks."""
    # polars takes the number of columns from a header.
    names = (f"column_{j}" for j in range(len(layout.column_names)))
    header = f"{layout.separator.join(names)}\n".encode()
    source = header + memoryview(content)[_find_body_start(content, layout) :]
    is_standard = _is_standard_csv(source, layout.separator)
    if not is_standard:
        source = header + _standardize_rows(content, layout)
    try:
        frame = pl.read_csv(source, separator=layout.separator, infer_schema=False)
    except pl.exceptions.PolarsError:
        raise _diagnose_parser_error(content, layout) from None
    padded_column_names = []
    if is_standard and b" " in source:
        padded_column_names = _find_columns_with_any_match(frame, pl.all().str.starts_with(" "))
        frame = frame.with_columns(pl.col(padded_column_names).str.strip_chars_start(" "))
    if padded_column_names or b'"' in source:
        blank_columns = pl.col(_find_columns_with_any_match(frame, pl.all() == ""))
        frame = frame.with_columns(pl.when(blank_columns != "").then(blank_columns))
    return frame.get_columns()


def _find_columns_with_any_match(frame: pl.DataFrame, condition: pl.Expr) -> list[str]:
    """Return the names of the columns in which any cell meets `condition`."""
    return list(compress(frame.columns, frame.select(condition.any()).row(0)))


def _find_body_start(content: bytes, layout: TextLayout) -> int:
    """Return the index in `content` of the first byte below the header."""
    rows = csv.reader(_iterate_lines(content), delimiter=layout.separator, skipinitialspace=True)
    next(islice(rows, layout.header_index, None))
    return sum(len(line.encode()) for line in islice(_iterate_lines(content), rows.line_num))


def _is_standard_csv(source: bytes, separator: str) -> bool:
    """Return whether line ends and quoting follow RFC 4180, which polars requires.

    A quoted field that starts with a space is excluded too, since after parsing it can't be told
    from an unquoted one, whose leading spaces are padding.
    """
    if b"\r" in source and LONE_CARRIAGE_RETURN_PATTERN.search(source):
        return False
    if b'"' not in source:
        return True
    characters = np.frombuffer(source, np.uint8)
    quote_indices = np.flatnonzero(characters == ord('"'))
    opening_indices, closing_indices = quote_indices[::2], quote_indices[1::2]
    is_boundary = np.isin(np.arange(256), list(f'{separator}"\r\n'.encode()))
    return bool(
        len(opening_indices) == len(closing_indices)
        and is_boundary[characters[opening_indices - 1]].all()
        and is_boundary[characters.take(closing_indices + 1, mode="clip")].all()
        and (characters[opening_indices + 1] != ord(" ")).all()
    )


def _standardize_rows(content: bytes, layout: TextLayout) -> bytes:
    """Return the rows below the header as standard CSV. A quote within a field is text."""
    # The appended row is read as a row of its own unless a quoted field is still open.
    rows = islice(_iterate_rows(content + b"\n\0", layout.separator), layout.header_index + 1, None)
    buffer = io.StringIO(newline="")
    try:
        csv.writer(buffer, delimiter=layout.separator).writerows(rows)
    except csv.Error:
        raise _diagnose_parser_error(content, layout) from None
    body, end_marker, _ = f"\n{buffer.getvalue()}".rpartition("\n\0\r\n")
    if not end_marker:
        raise _diagnose_parser_error(content, layout)
    return f"{body}\n"[1:].encode()


def _diagnose_parser_error(content: bytes, layout: TextLayout) -> InputError:
    """Find why parsing failed: a row is too long, or else a quoted field never ends."""
    row_number = 0
    try:
        for row_number, row in enumerate(_iterate_rows(content, layout.separator), start=1):
            if row_number > layout.header_index + 1 and len(row) > len(layout.column_names):
                return _create_row_length_error(row_number, len(row), layout)
    except csv.Error:
        row_number += 1  # The field exceeded the csv module's size limit.
    message = f"A quotation mark in row {row_number} is never closed."
    return InputError(message, row=row_number, hint="Remove or close it.")


def _check_row_lengths(content: bytes, layout: TextLayout, columns: Sequence[Cells]) -> None:
    """Raise at a row that is shorter or longer than the header. Parsing pads a short one."""
    min_cell_count = max(j for j, name in enumerate(layout.column_names) if name) + 1
    max_cell_count = layout.header_cell_count
    if len(layout.column_names) <= max_cell_count and not columns[min_cell_count - 1].has_nulls():
        return
    for row_number, row in enumerate(_iterate_rows(content, layout.separator), start=1):
        if (
            not min_cell_count <= len(row) <= max_cell_count
            and row_number > layout.header_index + 1
        ):
            misplaced_cells = row[max_cell_count:] if len(row) > max_cell_count else row
            if "".join(misplaced_cells).strip():
                raise _create_row_length_error(row_number, len(row), layout)


def _create_row_length_error(row_number: int, cell_count: int, layout: TextLayout) -> InputError:
    if cell_count < layout.header_cell_count:
        hint = "Complete the row, or delete it if it is a note."
    else:
        hint = f"Put quotes around any value that holds {layout.separator!r}."
    return InputError(
        f"The header has {layout.header_cell_count} cells but row {row_number} has {cell_count}.",
        value=cell_count,
        row=row_number,
        hint=hint,
    )
