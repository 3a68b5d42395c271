"""Numbers such as -999 that stand for "unknown": finding them, and applying a declaration."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..core.errors import InputError
from ..core.formatting import format_count, format_list
from ..core.messages import Message, Parameter
from ..core.typing import BoolArray, FloatArray, IntArray
from ..data import format_label, parse_numbers
from ..design import Factor

# -1, -9, 99, -999, 9998, 999.9, -99.99 and so on.
CODE_PATTERN = re.compile(r"-[1-9]|-?9+[6-9]?(\.9+)?|-?(7{3,}|8{3,})")
# A value that is rarer than this may be the tail of a skewed column, unless it lies more than
# MIN_RARE_GAP_IN_RANGES times the other values' range away from them.
MIN_FREQUENT_ROWS, MIN_FREQUENT_SHARE = 3, 0.002
MIN_RARE_GAP_IN_RANGES = 10
# A negative code among non-negative values must be this many typical steps below them.
MIN_GAP_IN_STEPS = 3
MIN_SPIKE_MAGNITUDE, MIN_SPIKE_SHARE = 99, 0.01
MIN_SPIKE_RATIO = 5  # to the mean row count of the other values
MIN_DISTINCT_FOR_SPIKE = 20
MIN_OTHER_VALUES = 2
MAX_CODES_PER_END = 4


@dataclass(frozen=True)
class SuspectedCodes:
    """Values of `column` that may stand for "unknown", and the range of its other values."""

    column: str
    codes: tuple[float, ...]
    row_count: int
    other_range: tuple[float, float]

    @property
    def description(self) -> str:
        low, high = (f"{value:,.6g}" for value in self.other_range)
        return (
            f"{self.column!r} is {format_list(map(format_label, self.codes))} in "
            f"{format_count(self.row_count, 'training row')}, and otherwise between {low} and "
            f"{high}. That may be a code for unknown, which would distort its coefficient."
        )

    @property
    def hint(self) -> Message:
        codes = [int(code) if code.is_integer() else code for code in self.codes]
        return Message(
            t"If so, give {Parameter('missing_codes', {self.column: codes})}. If the values are "
            t"real, give {Parameter('missing_codes', {self.column: []})}."
        )


def create_undeclared_codes_error(suspects: Sequence[SuspectedCodes]) -> InputError:
    """Return the error that describes the first suspect, and names the other columns."""
    first, *other_suspects = suspects
    message = first.description
    if other_suspects:
        other_columns = format_list(repr(suspect.column) for suspect in other_suspects)
        message += f" The same holds for {other_columns}."
    codes = {suspect.column: suspect.codes for suspect in suspects}
    return InputError(message, parameter="missing_codes", value=codes, hint=first.hint)


def mask_missing_codes(frame: pd.DataFrame, codes: Mapping[str, Sequence[float]]) -> pd.DataFrame:
    """Return `frame` with each column's declared `codes` replaced by missing values."""
    masked_columns = {}
    for name, column_codes in codes.items():
        if name in frame and column_codes:
            column = frame[name]
            if column.dtype.kind in "iuf":
                # In a float32 column, -999.9 is not the float64 that was declared.
                is_float32 = column.dtype.kind == "f" and column.dtype.itemsize == 4
                is_code = column.isin(
                    np.array(column_codes, np.float32 if is_float32 else float)
                ).to_numpy()
            else:
                factor = Factor.from_column(column)
                is_code = np.isin(parse_numbers(factor.labels), column_codes)[factor.codes]
            masked_columns[name] = column.mask(is_code)
    return frame.assign(**masked_columns) if masked_columns else frame


def find_suspected_codes(name: str, values: FloatArray) -> SuspectedCodes | None:
    """Return the values that are spelled like codes and lie apart from the others."""
    values = values[~np.isnan(values)]
    distinct_values, row_counts = np.unique(values, return_counts=True)
    is_code = _find_isolated_extremes(distinct_values, row_counts) | _find_spikes(
        distinct_values, row_counts
    )
    if not is_code.any():
        return None
    codes, other_values = (
        tuple(map(_round_code, distinct_values[is_code])),
        distinct_values[~is_code],
    )
    return SuspectedCodes(
        name, codes, int(row_counts[is_code].sum()), (other_values[0], other_values[-1])
    )


def _find_spikes(distinct_values: FloatArray, row_counts: IntArray) -> BoolArray:
    """Find frequent long codes in a tail, which a skewed column or a typo may reach past."""
    is_spike = np.zeros(len(distinct_values), bool)
    is_frequent = row_counts >= max(MIN_FREQUENT_ROWS, MIN_SPIKE_SHARE * row_counts.sum())
    for index in np.flatnonzero(is_frequent & (np.abs(distinct_values) >= MIN_SPIKE_MAGNITUDE)):
        is_spike[index] = _is_code_like(distinct_values[index])
    other_values, other_counts = distinct_values[~is_spike], row_counts[~is_spike]
    if not is_spike.any() or len(other_values) < MIN_DISTINCT_FOR_SPIKE:
        return np.zeros(len(distinct_values), bool)
    low, high = np.quantile(other_values, [0.01, 0.99], weights=other_counts, method="inverted_cdf")
    gaps = np.maximum(low - distinct_values, distinct_values - high)
    exceeds_spike_ratio = row_counts > MIN_SPIKE_RATIO * other_counts.mean()
    return is_spike & ((gaps > high - low) | (exceeds_spike_ratio & (gaps > 0)))


def _find_isolated_extremes(distinct_values: FloatArray, row_counts: IntArray) -> BoolArray:
    """Find the most codes at the two ends that are all detached from the remaining values."""
    candidates = [
        (low_count, high_count)
        for low_count in range(_count_leading_code_like_values(distinct_values) + 1)
        for high_count in range(_count_leading_code_like_values(distinct_values[::-1]) + 1)
        if 0 < low_count + high_count <= len(distinct_values) - MIN_OTHER_VALUES
    ]
    for low_count, high_count in sorted(candidates, key=sum, reverse=True):
        is_code = np.ones(len(distinct_values), bool)
        is_code[low_count : len(distinct_values) - high_count] = False
        codes, other_values = distinct_values[is_code], distinct_values[~is_code]
        row_count = int(row_counts[is_code].sum())
        is_frequent = row_count >= max(MIN_FREQUENT_ROWS, MIN_FREQUENT_SHARE * row_counts.sum())
        if all(_is_far_from_other_values(code, other_values, is_frequent) for code in codes):
            return is_code
    return np.zeros(len(distinct_values), bool)


def _round_code(value: float) -> float:
    """Undo the error of a fraction that was stored as float32."""
    return float(f"{value:.7g}") if value % 1 else float(value)


def _is_code_like(value: float) -> bool:
    return value != 9 and CODE_PATTERN.fullmatch(format_label(_round_code(value))) is not None


def _count_leading_code_like_values(sorted_values: FloatArray) -> int:
    """Return how many of the first values are spelled like codes."""
    first_values = sorted_values[:MAX_CODES_PER_END]
    is_code_like = [_is_code_like(value) for value in first_values]
    return is_code_like.index(False) if False in is_code_like else len(first_values)


def _is_far_from_other_values(code: float, other_values: FloatArray, is_frequent: bool) -> bool:
    gap, other_span = (
        max(other_values[0] - code, code - other_values[-1]),
        other_values[-1] - other_values[0],
    )
    if not is_frequent:
        return bool(gap > MIN_RARE_GAP_IN_RANGES * other_span)
    if code < 0 <= other_values[0]:
        return bool(gap > MIN_GAP_IN_STEPS * np.median(np.diff(other_values)) or code <= -99)
    return bool(gap > other_span)
