"""Predictors that correlate so strongly with the response that they may be leaks."""

import numpy as np

from ..core.typing import FloatArray
from ..design import Factor, FeatureTable, Response

NEAR_COPY_CORRELATION = 0.95
MIN_ROWS_PER_LEVEL = 5


def find_near_copies(features: FeatureTable, response: Response) -> dict[str, float]:
    """Return each predictor's correlation with the response, where it is suspiciously high.

    It is the largest of those by value, by rank, by level and by being missing.
    """
    y, correlation_by_column = response.observed, {}
    y_ranks = rank_values(y)
    for name in features.number_indices:
        values = features.get_numbers(name)
        is_known = ~np.isnan(values)
        correlation_by_column[name] = compute_absolute_correlation(is_known.astype(float), y_ranks)
        if is_known.sum() > max(len(y) / 10, 2):
            rank_correlation = compute_absolute_correlation(
                rank_values(values[is_known]), y_ranks[is_known]
            )
            value_correlation = compute_absolute_correlation(values[is_known], y[is_known])
            correlation_by_column[name] = max(
                correlation_by_column[name], rank_correlation, value_correlation
            )
    for name, factor in features.factors.items():
        if len(factor.labels) <= len(y) / MIN_ROWS_PER_LEVEL:
            level_correlation = compute_absolute_correlation(
                compute_level_mean_per_row(factor, y_ranks), y_ranks
            )
            correlation_by_column[name] = max(correlation_by_column.get(name, 0), level_correlation)
    return {
        name: value
        for name, value in correlation_by_column.items()
        if value >= NEAR_COPY_CORRELATION
    }


def format_near_copy_warning(name: str, correlation: float) -> str:
    """Return the sentence that the audit and the deployment record give for a near-copy."""
    return (
        f"{name} is nearly a copy of the response (correlation {correlation:.3f}). If it isn't "
        "known at the moment of prediction, it leaks the outcome: exclude it."
    )


def compute_level_mean_per_row(factor: Factor, values: FloatArray) -> FloatArray:
    """Return, for each row, the mean of `values` at its level."""
    return (factor.sum_by_level(values) / np.maximum(factor.count_by_level(), 1))[factor.codes]


def compute_absolute_correlation(a: FloatArray, b: FloatArray) -> float:
    """Return the absolute correlation, or 0 if either vector is constant."""
    a, b = a - a.mean(), b - b.mean()
    denominator = np.sqrt((a @ a) * (b @ b))
    return float(abs(a @ b) / denominator) if denominator else 0.0


def rank_values(values: FloatArray) -> FloatArray:
    """Return mid-ranks, so that ties are equal."""
    _, inverse, tie_counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(tie_counts) - tie_counts / 2)[inverse]
