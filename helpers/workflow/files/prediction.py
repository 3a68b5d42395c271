"""`predict_file`: a copy of a table file with a column of predictions."""

import codecs
import gzip
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
lazy import polars as pl

from ...core.errors import InputError
from ...core.files import OutputWriter
from ...core.messages import Parameter
from ...core.typing import FloatArray
from ...core.validation import create_error
from ...data import (
    ReadOptions,
    TableFile,
    escape_spreadsheet_formula,
    find_column,
)
from ..model import Model, load_model

OUTPUT_SUFFIX_PATTERN = re.compile(r"\.(?P<format>csv|tsv|txt)(?P<gzip>\.gz)?$", re.IGNORECASE)
GZIP_LEVEL = 3
SIGNIFICANT_DIGITS = 10
POWERS_OF_TEN = np.array([float(10**exponent) for exponent in range(16)])
NEGATIVE_NUMBER_PATTERN = r"^-[0-9.,]+$"
INVALID_NUMBER_HINT = (
    "Write it as a number, as in the training file. A predictor may be left empty."
)


@dataclass(frozen=True)
class PredictionRun:
    """The result of `predict_file`. `notes` are on missing, new and far-out-of-range values."""

    model: Model
    row_count: int
    column_name: str
    notes: tuple[str, ...]


def predict_file(
    model_path: Path,
    path: Path,
    output_path: Path,
    read_options: ReadOptions,
    *,
    rate: bool = False,
) -> PredictionRun:
    """Write the rows of the file at `path`, unchanged, with their predictions to `output_path`.

    With `rate`, the predictions are per unit of exposure.
    """
    writer = OutputWriter([model_path, path])
    writer.check_outputs([output_path])
    if not (suffix_match := OUTPUT_SUFFIX_PATTERN.search(output_path.name)):
        problem = f"must end in .csv, .tsv or .csv.gz, but found {output_path.name!r}."
        raise create_error("output_path", problem, value=output_path)
    model = load_model(model_path)
    table = TableFile(path, read_options)
    inputs = _parse_inputs(table, model, rate)
    predictions = model.predict(inputs, rate=rate)

    column_name = f"predicted_{model.response}_rate" if rate else f"predicted_{model.response}"
    while column_name in table.columns:
        column_name += "_new"
    separator, decimal_mark = _choose_output_format(
        table, is_tsv=suffix_match["format"].lower() == "tsv"
    )
    content = _serialize_csv(
        table.columns, predictions.rename(column_name), separator, decimal_mark
    )
    if suffix_match["gzip"]:
        content = gzip.compress(content, GZIP_LEVEL, mtime=0)
    writer.write({output_path: content})
    notes = predictions.attrs["notes"]
    return PredictionRun(model, len(predictions), column_name, notes)


def _parse_inputs(table: TableFile, model: Model, rate: bool) -> pd.DataFrame:
    """Return the model's input columns, each with the type that it had in training."""
    exposure = model.definition.exposure_column
    if exposure is not None and not rate:
        try:
            find_column(exposure, table.column_names)
        except InputError as error:
            hint = t"Or add {Parameter('rate', True)}, to predict per unit of exposure."
            raise error.with_context(hint=hint) from None
    columns = {}
    for name in model.inputs:
        if name in model.factors:
            columns[name] = table.parse_levels(name)
        elif not (rate and name == exposure):
            columns[name] = table.parse_numbers(name, INVALID_NUMBER_HINT)
    return pd.DataFrame(columns, table.row_numbers, copy=False)


def _choose_output_format(table: TableFile, *, is_tsv: bool) -> tuple[str, str]:
    """Return the separator and the predictions' decimal mark.

    The mark is that of the other cells, so that the output can be read back as the input was.
    """
    csv_separator = ";" if table.separator == ";" else ","
    separator = "\t" if is_tsv else csv_separator
    if table.separator is None:
        return separator, "."
    return separator, table.decimal_mark or ("," if separator == ";" else ".")


def _serialize_csv(
    columns: Mapping[str, pl.Series], predictions: pd.Series, separator: str, decimal_mark: str
) -> bytes:
    prediction_cells = _format_predictions(predictions.to_numpy(dtype=float))
    if decimal_mark != ".":
        prediction_cells = prediction_cells.str.replace(".", decimal_mark, literal=True)
    body_columns = [*map(_escape_formulas, columns.values()), prediction_cells]
    names = [escape_spreadsheet_formula(name) or None for name in [*columns, str(predictions.name)]]
    header = pl.DataFrame([names], orient="row")
    buffer = io.BytesIO()
    for rows in header, pl.DataFrame({str(j): cells for j, cells in enumerate(body_columns)}):
        rows.write_csv(buffer, include_header=False, separator=separator, line_terminator="\r\n")
    content = buffer.getvalue()
    # Excel needs the byte-order mark to recognize UTF-8.
    return content if content.isascii() else codecs.BOM_UTF8 + content


def _format_predictions(values: FloatArray) -> pl.Series:
    """Return each value as the format .10g writes it."""
    is_fixed_point = (np.abs(values) >= 1e-4) & (np.abs(values) < 1e9)
    fixed_values = np.where(is_fixed_point, values, 1.0)
    exponents = np.floor(np.log10(np.abs(fixed_values))).astype(int)
    scales = POWERS_OF_TEN[SIGNIFICANT_DIGITS - 1 - exponents]
    scaled_values = fixed_values * scales
    significands = np.round(scaled_values)
    texts = pl.Series(significands / scales).cast(pl.String).str.strip_suffix(".0")
    # Near a tie, the multiplication's own rounding error could change the last digit.
    exact_indices = np.flatnonzero(
        ~is_fixed_point | (np.abs(scaled_values - significands) > 0.4999)
    )
    exact_texts = [f"{value:.{SIGNIFICANT_DIGITS}g}" for value in values[exact_indices].tolist()]
    return texts.scatter(exact_indices, pl.Series(exact_texts, dtype=pl.String))


def _escape_formulas(cells: pl.Series) -> pl.Series:
    # Comparisons quickly rule out text that starts with an ASCII letter, a digit or a point.
    candidates = cells.filter((cells < ".") | ((cells >= "=") & (cells < "A")) | (cells > "~"))
    candidates = candidates.filter(~candidates.str.contains(NEGATIVE_NUMBER_PATTERN))
    escaped_by_cell = {text: escape_spreadsheet_formula(text) for text in candidates.unique()}
    return cells.replace(escaped_by_cell) if escaped_by_cell else cells
