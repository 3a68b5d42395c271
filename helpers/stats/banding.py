"""Bands of about equal weight, and the ties that they must not divide."""

import numpy as np

from ..core.typing import FloatArray

TIE_RTOL = 1e-11


def merge_near_ties(values: FloatArray) -> FloatArray:
    """Return `values` with those that differ only by rounding made equal.

    The rows of one rating cell have one rate, but dividing totals by exposures perturbs it.
    """
    distinct_values, distinct_indices = np.unique(values, return_inverse=True)
    is_run_start = np.r_[True, np.diff(distinct_values) > TIE_RTOL * np.abs(distinct_values[1:])]
    return distinct_values[is_run_start][np.cumsum(is_run_start) - 1][distinct_indices]


def find_band_upper_bounds(values: FloatArray, weights: FloatArray, band_count: int) -> FloatArray:
    """Return the largest value of each of up to `band_count` bands of about equal weight."""
    distinct_values = np.unique(values)
    if len(distinct_values) <= band_count:
        return distinct_values
    probabilities = np.arange(1, band_count) / band_count
    quantiles = np.quantile(values, probabilities, weights=weights, method="inverted_cdf")
    return np.unique([*quantiles, distinct_values[-1]])
