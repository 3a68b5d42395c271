"""The rows that a rating table has for one input column: its levels or its bands."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from ..core.typing import FloatArray, IntArray
from ..data import MISSING_LABEL, compute_label_key, format_label, match_labels
from ..design import POOL_LABEL, DesignEncoder, Factor, FeatureTable, ModelTerms, Term, quote_name

UNLISTED_LABEL = "(unlisted)"
AVERAGE_LABEL = "(average)"
# A term that reads more columns is not divided into main effects and smaller interactions.
MAX_DECOMPOSED_COLUMNS = 3

type TableKey = tuple[str, ...]  # the columns of one table, in the order of the model's inputs


class AxisKind(StrEnum):
    """How an effect depends on a column: by level, by band, or by exact value."""

    FACTOR = "factor"
    BANDS = "bands"
    CURVE = "curve"


class Banding(NamedTuple):
    """A number's bands: their inner `bounds`, a typical value in each, and if all are whole."""

    bounds: tuple[float, ...]
    values: tuple[float, ...]
    is_whole: bool


class Cell(NamedTuple):
    """One level or band. `value` is an input that it rates, and `rated_as` its interaction key."""

    label: str
    kind: str
    value: str | float
    rated_as: str
    lower: float = math.nan
    upper: float = math.nan


@dataclass(frozen=True, eq=False)
class RatingAxis:
    """The cells of one column. A number's bands ascend, and its last cell is the missing one."""

    column: str
    kind: AxisKind
    cells: tuple[Cell, ...]
    base: str | float
    is_right_closed: bool = False

    @cached_property
    def interaction_values(self) -> dict[str, str | float]:
        """A value for each distinct `rated_as`, in order."""
        return {cell.rated_as: cell.value for cell in self.cells}

    def locate_rows(self, features: FeatureTable) -> IntArray:
        """Return each row's index into `cells`."""
        if self.is_right_closed:
            return features.factors[self.column].codes
        if self.kind is AxisKind.FACTOR:
            factor = features.factors[self.column]
            index_by_label = {cell.label: index for index, cell in enumerate(self.cells)}
            labels = match_labels(factor.labels, index_by_label)
            unlisted_index = len(self.cells) - 1
            return np.array(
                [index_by_label.get(label, unlisted_index) for label in labels], np.intp
            )[factor.codes]
        values, bounds = (
            features.get_numbers(self.column),
            [cell.lower for cell in self.cells[1:-1]],
        )
        band_indices = np.searchsorted(bounds, values, side="right")
        return np.where(np.isnan(values), len(self.cells) - 1, band_indices)

    def locate_interaction_rows(self, features: FeatureTable) -> IntArray:
        """Return each row's index into `interaction_values`."""
        index_by_label = {label: index for index, label in enumerate(self.interaction_values)}
        indices = np.array([index_by_label[cell.rated_as] for cell in self.cells], np.intp)
        return indices[self.locate_rows(features)]


def group_terms_by_columns(terms: ModelTerms) -> dict[TableKey, list[Term]]:
    """Return the terms by the set of columns that they read."""
    position_by_column = {name: position for position, name in enumerate(terms.input_columns)}
    terms_by_table_key: dict[TableKey, list[Term]] = {}
    for term in terms.products:
        names = {name for text in term for name in terms.variables[text].input_columns}
        terms_by_table_key.setdefault(
            tuple(sorted(names, key=position_by_column.__getitem__)), []
        ).append(term)
    return terms_by_table_key


def list_subsets(key: TableKey) -> list[TableKey]:
    """Return every subset of `key`, from the empty one to `key` itself."""
    return [subset for size in range(len(key) + 1) for subset in combinations(key, size)]


def list_tables_of_group(key: TableKey) -> list[TableKey]:
    """Return the tables over which the terms that read `key` are spread. () is the base rate."""
    return list_subsets(key) if len(key) <= MAX_DECOMPOSED_COLUMNS else [key]


def list_interactions(terms: ModelTerms) -> list[TableKey]:
    """Return the tables of two or more columns, the smallest first."""
    keys = (key for group in group_terms_by_columns(terms) for key in list_tables_of_group(group))
    return sorted(dict.fromkeys(key for key in keys if len(key) > 1), key=len)


def find_curve_columns(terms: ModelTerms) -> set[str]:
    """Return the numbers whose effect is not constant within each band of a `cut` or of steps."""
    continuously_used_columns = {
        name
        for text, variable in terms.variables.items()
        if text not in terms.step_columns and not is_missing_indicator(text, terms)
        for name in variable.input_columns
    }
    return {
        name
        for name in terms.numeric_columns
        if name in continuously_used_columns or name not in terms.level_orders
    }


def is_missing_indicator(text: str, terms: ModelTerms) -> bool:
    """Return whether the variable `text` is `is.na` of one column."""
    return text == f"is.na({quote_name(terms.variables[text].input_columns[0])})"


def find_active_thresholds(
    encoder: DesignEncoder, coefs: Mapping[str, float]
) -> dict[str, tuple[float, ...]]:
    """Return each ordered column's thresholds at which some coefficient is not zero."""
    step_columns = encoder.terms.step_columns
    if not step_columns:
        return {}
    active_steps = {
        (step_columns[text], label)
        for column in encoder.columns
        if coefs[column.name]
        for text, label in zip(column.term, column.labels, strict=True)
        if text in step_columns
    }
    return {
        name: tuple(
            threshold
            for threshold, label in zip(steps.thresholds, steps.labels, strict=True)
            if (name, label) in active_steps
        )
        for name, steps in encoder.steps.items()
    }


def create_axes(encoder: DesignEncoder, bandings: Mapping[str, Banding]) -> dict[str, RatingAxis]:
    """Return the axis of each input. `bandings` has every column that is read as a number."""
    terms, curve_columns = encoder.terms, find_curve_columns(encoder.terms)
    axes = {}
    for name in terms.input_columns:
        if name in curve_columns:
            cells = _list_bands(bandings[name], None)
            axes[name] = RatingAxis(name, AxisKind.CURVE, cells, encoder.median_by_column[name])
        elif name in bandings:
            base = encoder.steps[name].base
            axes[name] = RatingAxis(name, AxisKind.BANDS, _list_bands(bandings[name], base), base)
        elif breaks := terms.factor_breaks[name]:
            axes[name] = _create_cut_axis(name, breaks, encoder)
        else:
            axes[name] = _create_factor_axis(name, encoder)
    return axes


def _list_bands(banding: Banding, base: float | None) -> tuple[Cell, ...]:
    cells = []
    limits = pairwise([-math.inf, *banding.bounds, math.inf])
    for (lower, upper), value in zip(limits, banding.values, strict=True):
        label = _format_band(lower, upper, banding.is_whole)
        kind = "reference" if base is not None and lower <= base < upper else "band"
        cells.append(Cell(label, kind, value, label, lower, upper))
    return (*cells, Cell(MISSING_LABEL, "missing", math.nan, MISSING_LABEL))


def _format_band(lower: float, upper: float, is_whole: bool) -> str:
    if upper == math.inf:
        return "all" if lower == -math.inf else f"{format_label(lower)} and over"
    if lower == -math.inf:
        return f"under {format_label(upper)}"
    if not is_whole or lower % 1 or upper % 1:
        return f"{format_label(lower)} to under {format_label(upper)}"
    if upper - lower == 1:
        return format_label(lower)
    return f"{format_label(lower)} to {format_label(upper - 1)}"


def _get_kind_by_level(name: str, encoder: DesignEncoder) -> dict[str, str]:
    """Return the kind of each level that training saw."""
    if (encoding := encoder.encoding_by_column.get(name)) is None:
        return {}
    return (
        {encoding.reference: "reference"}
        | dict.fromkeys(encoding.standalone_levels, "level")
        | dict.fromkeys(encoding.pooled_levels, "pooled")
        | dict.fromkeys(encoding.averaged_levels, "averaged")
        | dict.fromkeys(encoding.merged_with_reference, "joined to reference")
    )


def _create_cut_axis(name: str, breaks: tuple[float, ...], encoder: DesignEncoder) -> RatingAxis:
    values: FloatArray = np.array([*breaks, np.nextafter(breaks[-1], np.inf), np.nan])
    labels, kinds = Factor.from_breaks(values, breaks).labels, _get_kind_by_level(name, encoder)
    limits = [*pairwise([-math.inf, *breaks, math.inf]), (math.nan, math.nan)]
    cells = []
    for label, value, (lower, upper) in zip(labels, values.tolist(), limits, strict=True):
        kind = kinds.get(label, "new")
        if kind == "level":
            kind = "missing" if label == MISSING_LABEL else "band"
        cells.append(Cell(label, kind, value, label, lower, upper))
    base = cells[labels.index(encoder.encoding_by_column[name].reference)].value
    return RatingAxis(name, AxisKind.BANDS, tuple(cells), base, is_right_closed=True)


def _create_factor_axis(name: str, encoder: DesignEncoder) -> RatingAxis:
    """List the levels in order, then the missing level, then the one for any other."""
    terms, kinds = encoder.terms, _get_kind_by_level(name, encoder)
    compared_levels = [node.level for node in terms.level_comparisons if node.column == name]
    # A formula can single out these levels, so they never share an interaction's row.
    distinguished_levels = {*match_labels(compared_levels, kinds), MISSING_LABEL}
    labels = terms.level_orders.get(name) or sorted(
        sorted({*kinds, *distinguished_levels} - {MISSING_LABEL}), key=compute_label_key
    )
    shared_labels = {"pooled": POOL_LABEL, "averaged": AVERAGE_LABEL}
    cells = []
    for label in (*labels, MISSING_LABEL):
        kind = kinds.get(label, "level")
        if label == MISSING_LABEL and kind == "level":
            kind = "missing"
        rated_as = label if label in distinguished_levels else shared_labels.get(kind, label)
        cells.append(Cell(label, kind, label, rated_as))
    cells.append(Cell(UNLISTED_LABEL, "new", UNLISTED_LABEL, UNLISTED_LABEL))
    base = (
        encoder.encoding_by_column[name].reference
        if name in encoder.encoding_by_column
        else UNLISTED_LABEL
    )
    return RatingAxis(name, AxisKind.FACTOR, tuple(cells), base)
