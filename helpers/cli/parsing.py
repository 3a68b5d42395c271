"""Conversion of option texts to the values that `Study` takes."""

import csv
import math
from collections.abc import Mapping
from typing import Any

from ..core.messages import Parameter
lazy from ..core.validation import create_error
lazy from ..data import parse_numbers


def parse_study_options(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Return keyword arguments for the options that were given, so that other defaults apply."""
    options = {
        name: value
        for name, value in arguments.items()
        if value is not None and value is not False and value not in ((), [])
    }
    if options.pop("no_groups", False):
        if "groups" in options:
            problem = t"can't be combined with {Parameter('groups', False)}."
            raise create_error("groups", problem, value=options["groups"])
        options["groups"] = False
    for name in options.keys() & {"alphas", "lambdas"}:
        options[name] = _parse_number_list(options[name], name)
    if "reference" in options:
        options["reference"] = _parse_references(options["reference"])
    if "missing_codes" in options:
        options["missing_codes"] = _parse_missing_codes(options["missing_codes"])
    if "ordered" in options:
        options["ordered"] = _parse_ordered_columns(options["ordered"])
    if "penalty_factor" in options:
        options["penalty_factor"] = _parse_penalty_factors(options["penalty_factor"])
    return options


def parse_bins(texts: list[str]) -> dict[str, list[float]]:
    """Return each column's bounds from texts such as `age=25,40,60`."""
    bounds_by_column = {}
    for text in texts:
        column, _, bounds = text.rpartition("=")
        values = parse_numbers(bounds.split(",")).tolist()
        if not column or not all(map(math.isfinite, values)) or values != sorted(set(values)):
            problem = "takes a column and its bounds in ascending order, as in age=25,40,60."
            raise create_error("bins", problem, value=text)
        bounds_by_column[column] = values
    return bounds_by_column


def _parse_number_list(text: str, parameter: str) -> list[float]:
    try:
        return [float(item) for item in text.split(",")]
    except ValueError:
        problem = "takes numbers between commas, as in 0,0.5,1."
        raise create_error(parameter, problem, value=text) from None


def _parse_references(texts: list[str]) -> dict[str, str]:
    reference_by_column = {}
    for text in texts:
        column, _, level = text.partition("=")
        if not level:
            raise create_error(
                "reference", "takes a column and its level, as in area=C.", value=text
            )
        reference_by_column[column] = level
    return reference_by_column


def _parse_missing_codes(texts: list[str]) -> dict[str, list[float]]:
    codes_by_column: dict[str, list[float]] = {}
    for text in texts:
        column, _, code = text.rpartition("=")
        values = parse_numbers([code] if code.strip() else []).tolist()
        if not column or not all(map(math.isfinite, values)):
            problem = "takes a column and one number, as in age=-999, or age= for no code."
            raise create_error("missing_codes", problem, value=text)
        codes_by_column.setdefault(column, []).extend(values)
    return codes_by_column


def _parse_ordered_columns(texts: list[str]) -> dict[str, list[str]]:
    """Read `age,power` as two columns, and `size=small,large` as one with its levels.

    A level with a comma is written in double quotes. Repeating a column continues its levels.
    """
    levels_by_column: dict[str, list[str]] = {}
    for text in texts:
        column, separator, levels = text.partition("=")
        if separator:
            [row] = csv.reader([levels], skipinitialspace=True)
            levels_by_column.setdefault(column, []).extend(row)
        else:
            for name in filter(str.strip, text.split(",")):
                levels_by_column.setdefault(name, [])
    return levels_by_column


def _parse_penalty_factors(texts: list[str]) -> dict[str, float]:
    factor_by_term = {}
    for text in texts:
        term, _, number = text.rpartition("=")
        [factor] = parse_numbers([number]).tolist()
        if not term or not math.isfinite(factor):
            problem = "takes a term and one number, as in year=0."
            raise create_error("penalty_factor", problem, value=text)
        factor_by_term[term.strip()] = factor
    return factor_by_term
