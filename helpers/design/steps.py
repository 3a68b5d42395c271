"""Step coding of an ordered column. Each coefficient is the difference between adjacent bands.

A coefficient of zero merges two bands, so the lasso on this basis fuses neighbours.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..core.typing import FloatArray
from ..data import format_label
from .columns import Factor
from .evaluation import VariableState
from .features import FeatureTable
from .pooling import PoolingRule

MAX_BANDS = 40
# Risk changes fastest at the extremes, as among the youngest drivers, so the tails get finer bands.
TAIL_SHARES = (0.002, 0.005, 0.01, 0.018)


@dataclass(frozen=True)
class StepEncoding:
    """The bands of one ordered column. The values of a factor are its levels' ranks, from 0.

    Attributes
    ----------
    base : float
        A value in the band where every column is zero. A missing value is given this one.
    thresholds : tuple of float
        The ascending, inclusive lower bounds of every band but the first.
    levels : tuple of str
        A factor's levels in order. It is empty for a number.
    """

    base: float
    thresholds: tuple[float, ...]
    levels: tuple[str, ...]

    @classmethod
    def from_state(cls, state: VariableState, levels: tuple[str, ...]) -> Self:
        (base,), thresholds = state
        return cls(base, thresholds, levels)

    @property
    def state(self) -> VariableState:
        return (self.base,), self.thresholds

    @property
    def labels(self) -> tuple[str, ...]:
        """The condition under which each column is 1, such as "<25" or ">=60"."""
        return tuple(
            f"{'>=' if threshold > self.base else '<'}{self.format_value(threshold)}"
            for threshold in self.thresholds
        )

    @property
    def is_valid(self) -> bool:
        is_ascending = bool((np.diff(self.thresholds) > 0).all())
        ranks = set(range(len(self.levels)))
        return is_ascending and (not ranks or ranks.issuperset([self.base, *self.thresholds]))

    def format_value(self, value: float) -> str:
        return self.levels[int(value)] if self.levels else format_label(value)

    def encode(self, values: FloatArray) -> FloatArray:
        """Return the columns, of shape (len(thresholds), row_count). NaN gives zeros."""
        columns = np.empty((len(self.thresholds), len(values)))
        for column, threshold in zip(columns, self.thresholds, strict=True):
            column[:] = values >= threshold if threshold > self.base else values < threshold
        return columns


def read_ordered_values(features: FeatureTable, name: str, levels: Sequence[str]) -> FloatArray:
    """Return a number's values or a factor's ranks, with NaN for a missing value or a new level."""
    if not levels:
        return features.get_numbers(name)
    factor, rank_by_level = (
        features.factors[name],
        {level: rank for rank, level in enumerate(levels)},
    )
    return np.array([rank_by_level.get(label, np.nan) for label in factor.labels], float)[
        factor.codes
    ]


def fit_thresholds(values: FloatArray, weights: FloatArray, rule: PoolingRule) -> tuple[float, ...]:
    """Return the thresholds of up to `MAX_BANDS` bands, each large enough for a coefficient."""
    is_known = ~np.isnan(values) & (weights > 0)
    thresholds = np.unique(values[is_known])[1:]
    if len(thresholds) >= MAX_BANDS:
        thresholds = compute_rounded_quantiles(
            values[is_known], weights[is_known], MAX_BANDS - 2 * len(TAIL_SHARES), TAIL_SHARES
        )
    band_count = len(thresholds) + 1
    codes = np.where(is_known, np.searchsorted(thresholds, values, side="right"), band_count)
    totals, minimums = rule.compute_level_sizes_and_minimums(
        Factor(codes, ("",) * (band_count + 1))
    )
    kept_thresholds, accumulated_totals, remaining_totals = (
        [],
        np.zeros(len(minimums)),
        totals[:band_count].sum(axis=0),
    )
    for threshold, band_totals in zip(thresholds.tolist(), totals, strict=False):
        accumulated_totals += band_totals
        remaining_totals -= band_totals
        if (np.minimum(accumulated_totals, remaining_totals) >= minimums).all():
            kept_thresholds.append(threshold)
            accumulated_totals[:] = 0
    return tuple(kept_thresholds)


def compute_rounded_quantiles(
    values: FloatArray, weights: FloatArray, band_count: int, tail_shares: Sequence[float] = ()
) -> FloatArray:
    """Return the lower bounds of bands of about equal weight, apart from the first band's.

    Each is rounded to a power of ten that is small beside its two bands, as in a rate manual.
    Each of `tail_shares` adds a bound at that share of the weight from either end.
    """
    order = np.argsort(values)
    sorted_values, cumulative_weights = values[order], np.cumsum(weights[order])
    shares = np.r_[np.arange(1, band_count) / band_count, tail_shares, np.subtract(1, tail_shares)]
    positions = np.searchsorted(cumulative_weights, cumulative_weights[-1] * shares)
    # A band ends with the ties of its quantile, so that a mass at one value is never divided.
    starts = np.unique(np.searchsorted(sorted_values, sorted_values[positions], side="right"))
    bounds = sorted_values[starts[starts < len(sorted_values)]]
    gaps = np.diff(bounds, prepend=sorted_values[0])
    widths = np.minimum(gaps, np.append(gaps[1:], np.inf))
    pairs = zip(bounds.tolist(), widths.tolist(), strict=True)
    return np.array([round(bound, -math.floor(math.log10(width / 2))) for bound, width in pairs])
