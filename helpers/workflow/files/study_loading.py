"""Construction of a `Study` from a table file."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from ...core.errors import InputError
from ...core.messages import Parameter
from ...core.typing import FilePath
from ...data import ReadOptions, TableFile, find_column, is_missing_marker
from ...design import parse_formula, parse_row_filter
from ..specification import COLUMN_LIST_OPTIONS, COLUMN_MAPPING_OPTIONS, ROLE_OPTIONS
from ..study import Study

type StudyOptions = Mapping[str, Any]


def load_study(
    path: FilePath, read_options: ReadOptions, study_options: StudyOptions
) -> tuple[Study, TableFile, pd.DataFrame]:
    """Return the study, the file that it was read from, and the table that it was given.

    `study_options` are keyword arguments of `Study`. A column's name there may differ from the
    file's in letter case, spaces and underscores, and a list's item may join names with commas.
    """
    if "response" not in study_options and "formula" not in study_options:
        message = t"Name the column to predict with {Parameter('response')}."
        raise InputError(message, parameter="response")
    table = TableFile(path, read_options)
    options = _resolve_column_names(study_options, table.column_names)
    frame = table.parse_all_columns(
        text=options.get("factors", ()), unused=_find_unused_columns(options, table.column_names)
    )
    response = options.get("response") or parse_formula(options["formula"]).response
    if response in frame and frame[response].dtype == "str":
        # In a predictor NA may be a level, but it is never an outcome.
        markers = list(filter(is_missing_marker, frame[response].dropna().unique()))
        frame[response] = frame[response].mask(frame[response].isin(markers))
    return Study(frame, **options), table, frame


def _resolve_column_names(options: StudyOptions, columns: list[str]) -> dict[str, Any]:
    resolved_options = dict(options)
    for name, value in options.items():
        if name in ROLE_OPTIONS and isinstance(value, str):
            resolved_options[name] = find_column(value, columns)
        elif name in COLUMN_LIST_OPTIONS:
            resolved_options[name] = _resolve_column_list(value, columns)
        elif name in COLUMN_MAPPING_OPTIONS:
            resolved_options[name] = {
                find_column(key, columns): item for key, item in value.items()
            }
        elif name == "penalty_factor":
            resolved_options[name] = {
                _resolve_term(key, columns): item for key, item in value.items()
            }
    return resolved_options


def _resolve_term(text: str, columns: list[str]) -> str:
    try:
        return find_column(text, columns)
    except InputError:
        return text  # a term such as log(age), which the study validates


def _resolve_column_list(items: Iterable[str], columns: list[str]) -> list[str]:
    names = [name for item in items for name in ([item] if item in columns else item.split(","))]
    return [find_column(name, columns) for name in names if name.strip()]


def _find_unused_columns(options: StudyOptions, columns: list[str]) -> set[str]:
    """Return the columns whose type is irrelevant to the model, so that no cell in them raises."""
    used_columns = set(options.get("predictors", columns))
    if "formula" in options:
        formula = parse_formula(options["formula"])
        used_columns = used_columns if formula.has_dot else set(formula.named_columns)
        used_columns -= formula.find_removed_columns(columns)
        used_columns |= {formula.response, formula.offset, formula.log_offset}
    used_columns -= {*options.get("exclude", ()), options.get("groups")}
    used_columns |= {options.get(name) for name in ROLE_OPTIONS if name != "groups"}
    if "row_filter" in options:
        used_columns |= set(parse_row_filter(options["row_filter"]).columns)
    return set(columns) - used_columns
