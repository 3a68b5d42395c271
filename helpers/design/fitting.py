"""Fitting an encoder. It receives only fitting rows, so no held-out row can influence it."""

from collections.abc import Mapping

import numpy as np

from ..core.typing import FloatArray
from ..data import MISSING_LABEL
from ..stats import Family
from .categories import CategoryEncoding
from .encoder import DesignEncoder
from .evaluation import VariableEvaluator
from .features import FeatureTable
from .pooling import PoolingRule, PoolingThresholds
from .response import Response
from .steps import StepEncoding, fit_thresholds, read_ordered_values
from .terms import ModelTerms


def fit_encoder(
    terms: ModelTerms,
    features: FeatureTable,
    response: Response,
    family: Family,
    *,
    thresholds: PoolingThresholds,
    references: Mapping[str, str],
) -> DesignEncoder:
    """Learn the medians, missing-value indicators, factor encodings, steps and transform states."""
    medians = compute_medians(features.numbers, response.exposure_weights).tolist()
    medians_by_column = dict(zip(terms.numeric_columns, medians, strict=True))
    evaluator = VariableEvaluator(features, medians_by_column)
    states = {
        text: evaluator.fit_state(variable)
        for text, variable in terms.variables.items()
        if variable.stateful_calls
    }
    rule = PoolingRule(response, family, thresholds)
    encodings = {
        name: rule.fit_encoding(features.factors[name], references.get(name))
        for name in dict.fromkeys(terms.factor_columns.values())
    }
    for text, name in terms.step_columns.items():
        steps = _fit_steps(
            features, name, terms.level_orders[name], response, rule, references.get(name)
        )
        states[text] = steps.state
        if steps.levels:
            encodings[name] = _create_ordered_encoding(
                steps, MISSING_LABEL in features.factors[name].row_counts
            )
    terms = terms.add_missing_indicators(_choose_indicator_columns(terms, features, rule))
    return DesignEncoder(terms, medians_by_column, encodings, states)


def _fit_steps(
    features: FeatureTable,
    name: str,
    levels: tuple[str, ...],
    response: Response,
    rule: PoolingRule,
    reference: str | None,
) -> StepEncoding:
    """Learn the bands. The base is the `reference` level if there is one, and else the median."""
    values, weights = read_ordered_values(features, name, levels), response.exposure_weights
    base = float(compute_medians(values[None], weights)[0])
    if levels:
        base = float(levels.index(reference) if reference in levels else int(base))
    return StepEncoding(base, fit_thresholds(values, weights, rule), levels)


def _create_ordered_encoding(steps: StepEncoding, has_missing_rows: bool) -> CategoryEncoding:
    """Return an encoding that only recognizes and counts an ordered factor's levels."""
    reference = steps.format_value(steps.base)
    other_levels = [level for level in steps.levels if level != reference]
    if has_missing_rows:
        other_levels.append(MISSING_LABEL)
    return CategoryEncoding(reference, tuple(other_levels))


def compute_medians(numbers: FloatArray, weights: FloatArray) -> FloatArray:
    """Return the weighted median of each row of `numbers`, ignoring NaN, or 0 if it has no value.

    With whole-number weights it equals the ordinary median of the repeated values.
    """
    if np.ptp(weights) == 0:
        sorted_numbers = np.sort(numbers, axis=1)
        counts = np.count_nonzero(~np.isnan(sorted_numbers), axis=1)
        lower_indices, upper_indices = (counts - 1) // 2, counts // 2
    else:
        order = np.argsort(numbers, axis=1)
        sorted_numbers = np.take_along_axis(numbers, order, axis=1)
        cumulative_weights = np.cumsum(
            np.where(np.isnan(sorted_numbers), 0.0, weights[order]), axis=1
        )
        half_total_weights = cumulative_weights[:, -1:] / 2
        lower_indices = np.argmax(cumulative_weights >= half_total_weights * (1 - 1e-12), axis=1)
        upper_indices = np.argmax(cumulative_weights > half_total_weights * (1 + 1e-12), axis=1)
    middle_values = np.take_along_axis(
        sorted_numbers, np.column_stack([lower_indices, upper_indices]), axis=1
    )
    return np.nan_to_num(middle_values.mean(axis=1))


def _choose_indicator_columns(
    terms: ModelTerms, features: FeatureTable, rule: PoolingRule
) -> list[str]:
    """Return the numeric and ordered columns that are missing often enough for an indicator.

    Columns that are missing in exactly the same rows share the first one's indicator.
    """
    is_missing = np.isnan(features.numbers)
    missing_mask_by_column = {
        name: is_missing[index]
        for name, index in features.number_indices.items()
        if is_missing[index].any()
    }
    for name in terms.ordered_factors:
        if (missing_mask := features.factors[name].is_level(MISSING_LABEL)).any():
            missing_mask_by_column[name] = missing_mask
    used_patterns = {
        missing_mask_by_column[name].tobytes()
        for name in terms.columns_with_missing_indicator
        if name in missing_mask_by_column
    }
    columns = []
    for name, missing_mask in missing_mask_by_column.items():
        if missing_mask.tobytes() not in used_patterns and rule.is_indicator_large_or_significant(
            missing_mask
        ):
            used_patterns.add(missing_mask.tobytes())
            columns.append(name)
    return columns
