"""Actual against expected outcomes, by band or by level."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd

from ..core.formatting import format_number
from ..core.messages import Parameter
from ..core.typing import FloatArray, VectorLike
from ..core.validation import check_integer, convert_to_floats, create_error, format_suggestion
from ..core.years import is_year
from ..data import MISSING_LABEL, format_label, match_labels
from ..design import (
    ColumnType,
    Factor,
    ModelTerms,
    Response,
    check_columns_exist,
    get_column_type,
    read_numeric_column,
)
from ..stats import find_band_upper_bounds, merge_near_ties

MAX_LEVELS = 30
DEFAULT_BINS = 10

type Grouping = str | pd.Series
type Groupings = Grouping | Sequence[Grouping]
type Bins = int | VectorLike
type BinsByColumn = Bins | Mapping[str, Bins]


def bin_by_weight(values: FloatArray, weights: FloatArray, bin_count: int) -> Factor:
    """Return bins of about equal weight, each labelled by its range. Ties are never divided."""
    is_known = ~np.isnan(values)
    distinct_values = np.unique(values[is_known])
    upper_bounds = find_band_upper_bounds(values[is_known], weights[is_known], bin_count)
    first_indices = np.r_[0, np.searchsorted(distinct_values, upper_bounds[:-1], side="right")]
    lower_bounds = distinct_values[first_indices[: len(upper_bounds)]]
    format_bound = format_label if is_year(distinct_values).all() else format_number
    limits = list(zip(lower_bounds, upper_bounds, strict=True))
    labels = [_format_range(low, high, format_bound) for low, high in limits]
    if len(set(labels)) < len(labels):
        labels = [_format_range(low, high, format_label) for low, high in limits]
    codes = np.where(is_known, np.searchsorted(upper_bounds, values), len(upper_bounds))
    return Factor(codes, (*labels, MISSING_LABEL))


def _format_range(low: float, high: float, format_bound: Callable[[float], str]) -> str:
    return format_bound(low) if low == high else f"{format_bound(low)} to {format_bound(high)}"


def create_segments(
    frame: pd.DataFrame, by: Groupings, bins: BinsByColumn, weights: FloatArray, terms: ModelTerms
) -> list[Factor]:
    """Return the levels or the bands of each of the one or two groupings in `by`."""
    groupings = list(by) if isinstance(by, list | tuple) else [by]
    if not 1 <= len(groupings) <= 2:
        raise create_error("by", f"takes one or two columns, but found {len(groupings)}.")
    columns = [_read_grouping(frame, grouping) for grouping in groupings]
    names = [column.name for column in columns]
    is_numeric_by_column = [
        get_column_type(column) is ColumnType.NUMBER and terms.factor_breaks.get(column.name) != ()
        for column in columns
    ]
    if not isinstance(bins, Mapping):
        if np.ndim(bins) and sum(is_numeric_by_column) != 1:
            hint = t"Name the column, as in {Parameter('bins', {'age': [25, 60]})}."
            raise create_error("bins", "can list the bounds of one numeric column.", hint=hint)
        bins = {
            name: bins
            for name, is_numeric in zip(names, is_numeric_by_column, strict=True)
            if is_numeric
        }
    for name in bins:
        if name not in names:
            problem = t"names {name!r}, which is not in {Parameter('by')}."
            raise create_error("bins", problem, value=name, hint=format_suggestion(name, names))
    return [
        bin_numeric_values(
            read_numeric_column(column), weights, bins.get(column.name, DEFAULT_BINS)
        )
        if is_numeric or column.name in bins
        else _merge_lowest_weight_levels(_read_levels(column, terms), weights)
        for column, is_numeric in zip(columns, is_numeric_by_column, strict=True)
    ]


def bin_numeric_values(values: FloatArray, weights: FloatArray, bins: Bins) -> Factor:
    """Return `bins` bands of about equal weight, or the right-closed bands between its bounds."""
    if np.ndim(bins) == 0:
        return bin_by_weight(values, weights, check_integer(bins, "bins", 1))
    bounds = convert_to_floats(bins, "bins")
    is_valid = bounds.ndim == 1 and np.isfinite(bounds).any() and (bounds[1:] > bounds[:-1]).all()
    if not is_valid:
        problem = "must be a number of bands, or their bounds in ascending order, as in [25, 60]."
        raise create_error("bins", problem, value=bins)
    return Factor.from_breaks(values, bounds[np.isfinite(bounds)].tolist())


def _read_grouping(frame: pd.DataFrame, grouping: object) -> pd.Series:
    if isinstance(grouping, pd.Series):
        if not (grouping.index.is_unique and frame.index.isin(grouping.index).all()):
            raise create_error("by", "is a Series, so it needs the index of the study's table.")
        return grouping.loc[frame.index]
    if not isinstance(grouping, str):
        problem = f"takes columns by name, or a Series, but found a {type(grouping).__name__}."
        hint = t"Give the bounds of your own bands as {Parameter('bins')}."
        raise create_error("by", problem, hint=hint)
    check_columns_exist(frame, [grouping], t"{Parameter('by')} is", "by")
    return frame[grouping]


def _read_levels(column: pd.Series, terms: ModelTerms) -> Factor:
    """Return the factor of `column`, with its levels in their declared order if they have one."""
    factor, order = Factor.from_column(column), terms.level_orders.get(column.name, ())
    if not order and getattr(column.dtype, "ordered", False):
        order = tuple(map(format_label, column.dtype.categories))
    if not order:
        return factor
    rank_by_label = {label: rank for rank, label in enumerate(order)}
    ranks = [rank_by_label.get(label, len(order)) for label in match_labels(factor.labels, order)]
    codes_in_rank_order = np.argsort(ranks, kind="stable")
    return Factor(
        np.argsort(codes_in_rank_order)[factor.codes],
        tuple(factor.labels[code] for code in codes_in_rank_order),
    )


def _merge_lowest_weight_levels(factor: Factor, weights: FloatArray) -> Factor:
    if len(factor.labels) <= MAX_LEVELS:
        return factor
    kept_codes = np.sort(np.argsort(-factor.sum_by_level(weights), kind="stable")[: MAX_LEVELS - 1])
    new_codes = np.full(len(factor.labels), len(kept_codes))
    new_codes[kept_codes] = np.arange(len(kept_codes))
    return Factor(
        new_codes[factor.codes], (*(factor.labels[j] for j in kept_codes), "(all others)")
    )


def tabulate_actual_vs_expected(
    expected: FloatArray,
    response: Response,
    frame: pd.DataFrame,
    terms: ModelTerms,
    by: Groupings | None,
    bins: BinsByColumn,
) -> pd.DataFrame:
    """Return means per unit of weight and exposure, in the segments of `by` or of `expected`."""
    weights = response.exposure_weights
    if by is not None:
        segments = create_segments(frame, by, bins, weights, terms)
    elif isinstance(bins, Mapping):
        raise create_error("bins", t"names columns, so it needs {Parameter('by')}.", value=bins)
    else:
        segments = [
            bin_numeric_values(merge_near_ties(expected / response.exposure), weights, bins)
        ]
    shape = [len(segment.labels) for segment in segments]
    cells, codes = np.unique(
        np.ravel_multi_index([segment.codes for segment in segments], shape), return_inverse=True
    )
    indices = np.unravel_index(cells, shape)
    table = pd.DataFrame({"band": [segments[0].labels[index] for index in indices[0]]})
    if len(segments) == 2:
        # A categorical keeps the bands' order, which the rows don't show if a cell is empty.
        labels = [segments[1].labels[index] for index in indices[1]]
        table["band_2"] = pd.Categorical(labels, list(dict.fromkeys(segments[1].labels)))
    table["rows"], table["weight"] = np.bincount(codes), np.bincount(codes, weights)
    table["actual"] = np.bincount(codes, response.row_weights * response.observed) / table["weight"]
    table["expected"] = np.bincount(codes, response.row_weights * expected) / table["weight"]
    table["ratio"] = table["actual"] / table["expected"]
    return table[table["weight"] > 0].reset_index(drop=True)
