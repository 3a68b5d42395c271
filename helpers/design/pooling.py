"""The rule that decides which levels of a factor have enough information for a coefficient.

A level is judged by its weight and by the events *expected* of it under the intercept-only
model. Judging it by its observed events would pool the lowest-risk levels, and give the pool a
discount that comes only from that selection. The totals do not change when rows are summarized.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.typing import BoolArray, FloatArray
from ..stats import Family
from .categories import CategoryEncoding
from .columns import Factor
from .response import Response

# The default minimum size is a twentieth of the table, within these bounds.
DEFAULT_MIN_SIZE_BOUNDS = (2, 10)
# A chi-square of 16 is four standard errors. It is raised for the number of levels tested.
CRITICAL_CHI_SQUARE = 16.0
MIN_ROWS_FOR_VARIANCE = 3
COUNT_ROUNDING_TOLERANCE = 0.05
PSEUDO_EVENTS = 0.5


@dataclass(frozen=True)
class PoolingThresholds:
    """What a level needs for a coefficient. `min_rows` is None for the default rule."""

    min_rows: int | None
    min_events: int


class PoolingRule:
    """Measures the information in the levels of any factor of one set of fitting rows."""

    def __init__(self, response: Response, family: Family, thresholds: PoolingThresholds) -> None:
        self._response, self._family, self._thresholds = response, family, thresholds

    def fit_encoding(self, factor: Factor, reference: str | None) -> CategoryEncoding:
        """Pool the thin levels. The default reference is the heaviest level that is not thin."""
        labels = np.array(factor.labels, dtype=object)
        level_weights = factor.sum_by_level(self._response.exposure_weights)
        has_rows = factor.count_by_level() > 0
        has_enough_information = has_rows & self.is_large_or_significant(factor)
        if reference is None:
            is_candidate = has_enough_information if has_enough_information.any() else has_rows
            reference = factor.labels[np.argmax(np.where(is_candidate, level_weights, -1))]
        is_reference = labels == reference
        is_standalone = has_enough_information & ~is_reference
        is_thin = has_rows & ~has_enough_information & ~is_reference

        # If every level is thin, a pool would contrast one arbitrary level with all the others.
        has_pool = is_thin.any() and has_enough_information.any()
        has_pool = (
            has_pool and self._is_large_enough(_create_binary_factor(is_thin[factor.codes]))[1]
        )
        thin_levels = tuple(labels[is_thin])
        encoding = CategoryEncoding(
            reference,
            standalone_levels=tuple(labels[is_standalone]),
            pooled_levels=thin_levels if has_pool else (),
            averaged_levels=() if has_pool else thin_levels,
        )
        category_by_level = np.full(len(labels), len(encoding.categories))
        category_by_level[is_reference] = 0
        category_by_level[is_standalone] = 1 + np.arange(len(encoding.standalone_levels))
        if has_pool:
            category_by_level[is_thin] = len(encoding.categories) - 1
        categories = Factor(category_by_level[factor.codes], (*encoding.categories, ""))
        weights = self._compute_averaging_weights(categories)[:-1]
        if not weights.any():
            weights[0] = 1.0
        return replace(encoding, category_shares=tuple((weights / weights.sum()).tolist()))

    def is_indicator_large_or_significant(self, indicator_values: BoolArray) -> bool:
        """Return whether the flagged rows and the others could each be a level."""
        return bool(self.is_large_or_significant(_create_binary_factor(indicator_values)).all())

    def is_large_or_significant(self, factor: Factor) -> BoolArray:
        """Return for each level whether it is large enough, or differs beyond doubt."""
        is_large_or_significant = self._is_large_enough(factor)
        if not is_large_or_significant.all():
            is_large_or_significant |= self._is_significant(factor)
        if self._thresholds.min_rows is not None:
            is_large_or_significant &= (
                factor.sum_by_level(self._row_frequencies) >= self._thresholds.min_rows
            )
        return is_large_or_significant

    def compute_level_sizes_and_minimums(self, factor: Factor) -> tuple[FloatArray, FloatArray]:
        """Return each level's sizes, of shape (level_count, measure_count), and their minimums."""
        requirements = [
            *self._size_requirements,
            (self._row_frequencies, self._thresholds.min_rows or 1),
        ]
        totals = [factor.sum_by_level(contributions) for contributions, _ in requirements]
        minimums = np.array([minimum for _, minimum in requirements]) * (1 - 1e-9)
        return np.column_stack(totals), minimums

    def _compute_averaging_weights(self, factor: Factor) -> FloatArray:
        """Return weights for averaging the levels' effects, such that their means are averaged.

        Weighting log effects by exposure alone gives a geometric mean, which is a discount. So each
        weight is multiplied by the slope of the inverse link between the level's observed mean and
        the overall mean. A pseudocount keeps that slope positive for a level without events.
        """
        family, y = self._family, self._response.y
        exposures = factor.sum_by_level(self._response.exposure_weights)
        if family.is_quadratic:
            return exposures
        if not family.is_probability and self._null_means.any():
            # Under a log link an offset acts as an exposure too.
            exposures = factor.sum_by_level(self._response.weights * self._null_means)
        weights, pseudocount = self._event_weights, PSEUDO_EVENTS
        if weights is None:
            weights = self._response.weights
            pseudocount *= float(weights @ y) / max(int(np.count_nonzero(weights * y)), 1)
        observed_totals = factor.sum_by_level(weights * y) + pseudocount
        expected_totals = factor.sum_by_level(weights * self._null_means) + pseudocount
        overall_mean = np.average(y, weights=weights)
        with np.errstate(divide="ignore", invalid="ignore"):
            level_means = overall_mean * observed_totals / expected_totals
            # The nudge gives a level at the overall mean the tangent's slope.
            level_means[np.isclose(level_means, overall_mean, atol=0)] = overall_mean * (1 - 1e-5)
            link_differences = family.apply_link(level_means) - family.apply_link(overall_mean)
            averaging_weights = exposures * (level_means - overall_mean) / link_differences
        return averaging_weights if np.isfinite(averaging_weights).all() else exposures

    def _is_large_enough(self, factor: Factor) -> BoolArray:
        is_large = factor.sum_by_level(self._response.weights) > 0
        for contributions, minimum in self._size_requirements:
            is_large &= factor.sum_by_level(contributions) >= minimum * (1 - 1e-9)
        return is_large

    def _is_significant(self, factor: Factor) -> BoolArray:
        """Test each level against the intercept-only model, with a Bonferroni-type correction."""
        with np.errstate(divide="ignore", invalid="ignore"):
            if self._event_weights is None:
                statistics = self._compute_score_statistics(factor)
            else:
                statistics = self._compute_likelihood_ratios(factor, self._event_weights)
        level_count = np.count_nonzero(factor.count_by_level())
        return statistics > CRITICAL_CHI_SQUARE + 2 * np.log(level_count)

    def _compute_likelihood_ratios(self, factor: Factor, weights: FloatArray) -> FloatArray:
        """Return the deviance of each level's total events from their expected total."""
        total_weights = factor.sum_by_level(weights)
        divisors = np.where(total_weights > 0, total_weights, 1.0)
        observed_means = factor.sum_by_level(weights * self._response.y) / divisors
        expected_means = factor.sum_by_level(weights * self._null_means) / divisors
        return total_weights * self._family.compute_unit_deviance(observed_means, expected_means)

    def _compute_score_statistics(self, factor: Factor) -> FloatArray:
        """Return each level's squared t statistic, for a family with unknown dispersion.

        The variance is the larger of the pooled one and the level's own, so that neither one
        outlier nor a few equal values can make a level significant.
        """
        weights = self._response.weights
        gradients = self._family.compute_loss_derivatives(self._response.y, self._null_eta)[1]
        row_counts = factor.sum_by_level((weights > 0).astype(float))
        total_weights = factor.sum_by_level(weights)
        scores = factor.sum_by_level(weights * gradients)
        deviations = gradients - np.nan_to_num(scores / total_weights)[factor.codes]
        dispersion = weights @ deviations**2 / (row_counts.sum() - np.count_nonzero(row_counts))
        within_level_variances = factor.sum_by_level((weights * deviations) ** 2)
        within_level_variances *= row_counts / (row_counts - 1)
        statistics = scores**2 / np.maximum(dispersion * total_weights, within_level_variances)
        return np.where(row_counts >= MIN_ROWS_FOR_VARIANCE, statistics, 0.0)

    @cached_property
    def _null_eta(self) -> FloatArray:
        return self._response.compute_null_eta(self._family)

    @cached_property
    def _null_means(self) -> FloatArray:
        return self._family.apply_inverse_link(self._null_eta)

    @cached_property
    def _row_frequencies(self) -> FloatArray:
        """The number of rows that each row stands for."""
        return _scale_to_frequencies(self._response.exposure_weights)

    @cached_property
    def _event_weights(self) -> FloatArray | None:
        """The weights that turn `y` into event counts, or None if it does not count events."""
        y, weights = self._response.y, self._response.weights
        if self._family.is_probability or (self._family.is_count and not (y % 1).any()):
            return _scale_to_frequencies(weights)
        counts = weights * y
        is_rate = np.allclose(counts, counts.round(), rtol=1e-3, atol=COUNT_ROUNDING_TOLERANCE)
        return weights if self._family.is_count and is_rate else None

    @cached_property
    def _size_requirements(self) -> list[tuple[FloatArray, float]]:
        """Each row's contribution to a total, with the minimum of that total for a level."""
        min_events = self._thresholds.min_events
        if (weights := self._event_weights) is not None:
            null_means = self._null_means
            requirements: list[tuple[FloatArray, float]] = [(weights * null_means, min_events)]
            if self._family.is_probability:
                requirements.append((weights * (1 - null_means), min_events))
            return requirements
        min_size = self._thresholds.min_rows
        if min_size is None:
            min_size = int(
                np.clip(round(self._row_frequencies.sum()) // 20, *DEFAULT_MIN_SIZE_BOUNDS)
            )
        requirements = [(self._row_frequencies, min_size)]
        is_zero = self._response.y == 0
        if self._family.is_nonnegative and self._row_frequencies[is_zero].any():
            requirements.append(
                (
                    self._row_frequencies * _estimate_event_rate(self._row_frequencies, is_zero),
                    min_events,
                )
            )
        return requirements


def _create_binary_factor(indicator_values: BoolArray) -> Factor:
    return Factor(indicator_values.astype(np.intp), ("0", "1"))


def _scale_to_frequencies(weights: FloatArray) -> FloatArray:
    """Read weights as row counts, after scaling them up to a mean of 1 if theirs is smaller."""
    return weights / min(weights[weights > 0].mean(), 1.0)


def _estimate_event_rate(sizes: FloatArray, is_zero: BoolArray) -> float:
    """Return the Poisson rate at which the expected size of the rows without a cost is as observed.

    Counting the rows with a cost would undercount in a summarized table, where one row holds
    many claims. The equation is convex and decreasing, so Newton's method from 0 converges.
    """
    rate, zero_size = 0.0, sizes[is_zero].sum()
    for _ in range(100):
        expected_zero_sizes = sizes * np.exp(-rate * sizes)
        step = float((expected_zero_sizes.sum() - zero_size) / (expected_zero_sizes @ sizes))
        rate += step
        if step <= 1e-6 * rate:
            break
    return rate
