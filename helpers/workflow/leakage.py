"""Detection of columns that were derived from the response, and so can't be known before it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..core.typing import BoolArray, FloatArray, IntArray
from ..design import (
    ColumnType,
    Factor,
    Response,
    get_column_type,
    read_numeric_column,
)
from .near_copies import (
    MIN_ROWS_PER_LEVEL,
    NEAR_COPY_CORRELATION,
    compute_absolute_correlation,
    compute_level_mean_per_row,
    rank_values,
)

# With fewer rows than these, an exact match can be chance.
MIN_ROWS = 30
MIN_ROWS_PER_CLASS = 5
RATE_ROUNDING_TOLERANCE = 0.1  # as a share of the rates' mean absolute deviation
MONOTONIC_RELATIVE_TOLERANCE = 1e-3
MIN_DISTINCT_FOR_BANDS = 20
GAP_WINDOW_SIZE, MAX_GAP_RATIO = 21, 15


@dataclass(frozen=True, eq=False)
class DerivedQuantity:
    """The response, or a total or rate that follows from it.

    `matches(values, rows)` tests whether a column equals it in those rows, rounding aside.
    """

    description: str
    values: FloatArray
    matches: Callable[[FloatArray, IntArray], bool] | None = None
    tolerance: float = MONOTONIC_RELATIVE_TOLERANCE

    @cached_property
    def ranks(self) -> FloatArray:
        return rank_values(self.values)


def detect_leaks(columns: Mapping[str, pd.Series], response: Response) -> dict[str, str]:
    """Return the evidence against each of `columns` that is an exact function of the response.

    A monotonic function of a leak is a leak too. A categorical dtype marks a factor.
    """
    if len(response.y) < MIN_ROWS:
        return {}
    has_event = response.observed != 0
    numbers_by_column = {
        name: read_numeric_column(column, allow_infinite=True)
        for name, column in columns.items()
        if get_column_type(column) is ColumnType.NUMBER
    }
    quantities = _list_derived_quantities(response)
    evidence_by_column = {}
    for name, column in columns.items():
        if is_event_indicator(column, has_event):
            evidence_by_column[name] = "it tells exactly which rows have an outcome"
        elif evidence := _find_functional_dependence(
            quantities, column, numbers_by_column.get(name)
        ):
            evidence_by_column[name] = evidence
    for source in [name for name in evidence_by_column if name in numbers_by_column]:
        is_known = ~np.isnan(numbers_by_column[source])
        if any(
            _is_monotonic(
                numbers_by_column[source][is_known],
                quantity.values[is_known],
                MONOTONIC_RELATIVE_TOLERANCE,
            )
            for quantity in quantities
        ):
            continue  # its functions were tested above, with the guard for separated populations
        source_ranks = rank_values(numbers_by_column[source])
        for name in columns.keys() - evidence_by_column.keys():
            values = (
                numbers_by_column[name]
                if name in numbers_by_column
                else _encode_levels_by_mean_rank(columns[name], source_ranks)
            )
            if _is_derived_from(values, numbers_by_column[source]):
                evidence_by_column[name] = (
                    f"it is a monotonic function of {source}, which is a leak"
                )
    return evidence_by_column


def is_event_indicator(column: pd.Series, has_event: BoolArray) -> bool:
    """Return whether `column` tells, in every row, whether that row has an event."""
    if min(has_event.sum(), (~has_event).sum()) < MIN_ROWS_PER_CLASS:
        return False
    if get_column_type(column) is not ColumnType.NUMBER:
        factor = Factor.from_column(column)
        event_counts, row_counts = (
            factor.sum_by_level(has_event.astype(float)),
            factor.count_by_level(),
        )
        levels_are_pure = ((event_counts == 0) | (event_counts == row_counts)).all()
        return bool(levels_are_pure and row_counts.mean() >= MIN_ROWS_PER_LEVEL)
    values = read_numeric_column(column, allow_infinite=True)
    for is_in_class in (has_event, ~has_event):
        # One class has a single value, such as 0, a gap or log(0), that the other never has.
        marker = values[np.argmax(is_in_class)]
        equals_marker = np.isnan(values) if np.isnan(marker) else values == marker
        if (equals_marker == is_in_class).all() or (
            (np.nan_to_num(values) == 0) == is_in_class
        ).all():
            return True
    return False


def _list_derived_quantities(response: Response) -> list[DerivedQuantity]:
    y, weights, exposure = response.observed, response.row_weights, response.exposure
    quantities = [DerivedQuantity("the response", y, tolerance=0.0)]
    if np.ptp(weights):
        quantities.append(
            DerivedQuantity(
                "the response times the weights",
                y * weights,
                lambda values, rows: _is_rate(y[rows], values, weights[rows]),
            )
        )
    if np.ptp(exposure):
        quantities.append(
            DerivedQuantity(
                "the response per unit of exposure",
                y / exposure,
                lambda values, rows: _is_rate(values, y[rows], exposure[rows]),
            )
        )
    return quantities


def _find_functional_dependence(
    quantities: list[DerivedQuantity], column: pd.Series, numbers: FloatArray | None
) -> str | None:
    """Return the evidence that `column` is one of `quantities`, or a monotonic function of one."""
    for quantity in quantities:
        values = _encode_levels_by_mean_rank(column, quantity.ranks) if numbers is None else numbers
        rows = np.flatnonzero(~np.isnan(values))
        if len(rows) < MIN_ROWS:
            continue
        values, argument = values[rows], quantity.values[rows]
        if (
            numbers is not None
            and quantity.matches
            and np.isfinite(values).all()
            and quantity.matches(values, rows)
        ):
            return f"it is {quantity.description}"
        if not _is_monotonic(values, argument, quantity.tolerance):
            continue
        if (
            compute_absolute_correlation(rank_values(values), rank_values(argument))
            >= NEAR_COPY_CORRELATION
        ):
            return f"it is {quantity.description} on another scale"
        if _has_steps_outside_wide_gaps(values, argument):
            return f"it is a band or a cap of {quantity.description}"
    return None


def _is_rate(rates: FloatArray, totals: FloatArray, sizes: FloatArray) -> bool:
    """Return whether `rates` is `totals / sizes`, up to rounding and a unit such as per 1,000."""
    has_size = sizes > 0
    if has_size.sum() < MIN_ROWS or not np.ptp(sizes):
        return False
    rates, exact_rates = rates[has_size], totals[has_size] / sizes[has_size]
    if not exact_rates.any():
        return False
    errors = rates - exact_rates * (rates @ exact_rates) / (exact_rates @ exact_rates)
    tolerance = RATE_ROUNDING_TOLERANCE * np.abs(rates - rates.mean()).mean()
    return bool(np.abs(errors).max() < tolerance)


def _is_monotonic(values: FloatArray, argument: FloatArray, tolerance: float = 0.0) -> bool:
    """Return whether `values` is a non-decreasing or non-increasing function of `argument`.

    A relative `tolerance` allows for rounding in `argument`, which may then also have ties.
    """

    def is_increasing(x: FloatArray, reference: FloatArray) -> bool:
        order = np.lexsort([reference, x])
        x, sorted_reference = x[order], reference[order]
        if not tolerance:
            return bool(((sorted_reference[1:] > sorted_reference[:-1]) | (x[1:] == x[:-1])).all())
        inversions = np.maximum.accumulate(sorted_reference) - sorted_reference
        return bool((inversions <= tolerance * np.abs(sorted_reference)).all())

    # The first rows that are not tied at zero rule out nearly every column, without a full sort.
    sample_rows = np.flatnonzero(argument)[:MIN_ROWS]
    return any(
        is_increasing(signed_values[sample_rows], argument[sample_rows])
        and is_increasing(signed_values, argument)
        for signed_values in (values, -values)
    )


def _has_steps_outside_wide_gaps(values: FloatArray, argument: FloatArray) -> bool:
    """Return whether the monotonic `values` change where `argument` has no unusual gap.

    A genuine predictor can separate two populations, but then a wide gap lies between them.
    """
    distinct_values, first_rows = np.unique(argument, return_index=True)
    is_small_count = (
        not (distinct_values % 1).any() and np.ptp(distinct_values) < MIN_DISTINCT_FOR_BANDS
    )
    if not _has_enough_non_modal_rows(values) or not (
        len(distinct_values) >= MIN_DISTINCT_FOR_BANDS or is_small_count
    ):
        return False
    gaps, is_step = np.diff(distinct_values), values[first_rows[1:]] != values[first_rows[:-1]]
    if len(gaps) < 2 or not is_step.any():
        return False
    nearby_gaps = pd.Series(gaps).rolling(GAP_WINDOW_SIZE, center=True, min_periods=1).median()
    return bool(np.median((gaps / nearby_gaps)[is_step]) <= MAX_GAP_RATIO)


def _has_enough_non_modal_rows(values: FloatArray) -> bool:
    modal_row_count = np.unique(values, return_counts=True)[1].max()
    return bool(len(values) - modal_row_count >= MIN_ROWS_PER_CLASS)


def _is_derived_from(values: FloatArray, source: FloatArray) -> bool:
    """Return whether the known `values` are monotonic in `source`, and vary enough to tell."""
    if len(np.unique(values[np.isnan(source)])) > 1:
        return False
    is_known = ~np.isnan(values) & ~np.isnan(source)
    values, source = values[is_known], source[is_known]
    return (
        len(values) >= MIN_ROWS
        and _is_monotonic(values, source)
        and _has_enough_non_modal_rows(values)
    )


def _encode_levels_by_mean_rank(column: pd.Series, ranks: FloatArray) -> FloatArray:
    """Return each row's level as the mean of its `ranks`, or NaN if the levels are tiny."""
    factor = Factor.from_column(column)
    if factor.count_by_level().mean() < MIN_ROWS_PER_LEVEL:
        return np.full(len(ranks), np.nan)
    return compute_level_mean_per_row(factor, ranks)
