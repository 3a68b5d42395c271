"""The exposure and the outcomes in each cell of a rating table, which a model keeps with it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.typing import FloatArray, IntArray
from ..design import DesignEncoder, FeatureTable, Response, compute_rounded_quantiles
from .monitoring import InputProfile
from .rating_axes import (
    Banding,
    TableKey,
    create_axes,
    find_active_thresholds,
    find_curve_columns,
    list_interactions,
)

CURVE_BAND_COUNT = 10
MAX_VALUES_WITH_OWN_BAND = 15
BAND_VALUE_DIGITS = 6


class CellTotals(NamedTuple):
    """Sums over the rows of one cell. All but `rows` are weighted. Without a plan, `plan` is 0."""

    rows: float
    exposure: float
    actual: float
    fitted: float
    plan: float


@dataclass(frozen=True)
class Experience:
    """Each number's bands, and for each table the totals of every cell that has rows."""

    bandings: dict[str, Banding]
    totals: dict[TableKey, dict[tuple[str, ...], CellTotals]]


def compute_experience(
    encoder: DesignEncoder,
    coefs: Mapping[str, float],
    features: FeatureTable,
    response: Response,
    means: FloatArray,
    plan_rates: FloatArray | None,
) -> Experience:
    """Total the rows by cell. `means` are the model's predictions of `response.y`."""
    weights = response.exposure_weights
    thresholds = find_active_thresholds(encoder, coefs)
    curve_columns = find_curve_columns(encoder.terms)
    bandings = {
        name: _fit_banding(features.get_numbers(name), weights, encoder.median_by_column[name])
        if name in curve_columns
        else _create_step_banding(thresholds[name], features.get_numbers(name))
        for name in encoder.terms.numeric_columns
    }
    quantities = (
        np.ones(len(weights)),
        weights,
        response.weights * response.y,
        response.weights * means,
        np.zeros(len(weights)) if plan_rates is None else weights * plan_rates,
    )

    def sum_by_cell(codes: IntArray) -> list[CellTotals]:
        sums = (np.bincount(codes, values).tolist() for values in quantities)
        return list(map(CellTotals, *sums, strict=True))

    axes = create_axes(encoder, bandings)
    totals: dict[TableKey, dict[tuple[str, ...], CellTotals]] = {}
    for name, axis in axes.items():
        pairs = zip(axis.cells, sum_by_cell(axis.locate_rows(features)), strict=False)
        totals[name,] = {(cell.label,): sums for cell, sums in pairs if sums.rows}
    for key in list_interactions(encoder.terms):
        indices = [axes[name].locate_interaction_rows(features) for name in key]
        codes, first_rows = encode_combinations(indices)
        labels = (
            np.array(list(axes[name].interaction_values), object)[column[first_rows]]
            for name, column in zip(key, indices, strict=True)
        )
        totals[key] = dict(zip(zip(*labels, strict=True), sum_by_cell(codes), strict=True))
    return Experience(bandings, totals)


def create_empty_experience(
    encoder: DesignEncoder, coefs: Mapping[str, float], profiles: Mapping[str, InputProfile]
) -> Experience:
    """Return bands without totals, for a model whose file predates them."""
    thresholds = find_active_thresholds(encoder, coefs)
    curve_columns = find_curve_columns(encoder.terms)
    bandings = {}
    for name in encoder.terms.numeric_columns:
        edges = np.unique(profiles[name].edges)
        if name in curve_columns:
            values = tuple(edges.tolist())
            bandings[name] = Banding(values[1:], values, not (edges % 1).any())
        else:
            bandings[name] = _create_step_banding(thresholds[name], edges)
    return Experience(bandings, {})


def encode_combinations(columns: list[IntArray]) -> tuple[IntArray, IntArray]:
    """Return a code from 0 for each row's combination of `columns`, and each code's first row."""
    codes = np.zeros(len(columns[0]), np.intp)
    for column in columns:
        combined_codes = codes * (column.max(initial=0) + 1) + column
        _, first_rows, codes = np.unique(combined_codes, return_index=True, return_inverse=True)
    return codes, first_rows


def _fit_banding(values: FloatArray, weights: FloatArray, default_value: float) -> Banding:
    """Return bands of about equal weight, each with its mean, or a band for each of few values."""
    is_known = ~np.isnan(values) & (weights > 0)
    values, weights = values[is_known], weights[is_known]
    distinct_values = np.unique(values).tolist() or [default_value]
    is_whole = not (values % 1).any()
    if len(distinct_values) <= MAX_VALUES_WITH_OWN_BAND:
        return Banding(tuple(distinct_values[1:]), tuple(distinct_values), is_whole)
    bounds = compute_rounded_quantiles(values, weights, CURVE_BAND_COUNT)
    codes = np.searchsorted(bounds, values, side="right")
    band_weights = np.bincount(codes, weights)
    nonempty_band_indices = np.flatnonzero(band_weights)  # rounding can leave a band empty
    means = (
        np.bincount(codes, weights * values)[nonempty_band_indices]
        / band_weights[nonempty_band_indices]
    )
    rounded_means = tuple(float(f"{mean:.{BAND_VALUE_DIGITS}g}") for mean in means.tolist())
    return Banding(tuple(bounds[nonempty_band_indices[1:] - 1].tolist()), rounded_means, is_whole)


def _create_step_banding(thresholds: tuple[float, ...], values: FloatArray) -> Banding:
    below_first = float(np.nextafter(thresholds[0], -np.inf)) if thresholds else 0.0
    return Banding(thresholds, (below_first, *thresholds), not np.nan_to_num(values % 1).any())
