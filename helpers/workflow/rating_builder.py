"""Construction of a model's rating table."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ..core.formatting import format_list, format_number
from ..core.typing import FloatArray
from ..data import MISSING_LABEL, format_label, parse_numbers
from ..design import FeatureTable, quote_name
from .experience import CellTotals, Experience, encode_combinations
from .model_state import ModelState
from .rating_axes import (
    AxisKind,
    RatingAxis,
    TableKey,
    create_axes,
    is_missing_indicator,
    list_interactions,
)
from .rating_effects import EffectCalculator
from .rating_table import LINK_WORDINGS, RatingTable

MAX_INTERACTION_CELLS = 200_000
MAX_CURVE_POINTS = 100_000
MAX_GRID_POINTS = 200
MAX_INTERACTION_GRID_POINTS = 20_000
EMPTY_CELL = CellTotals(0, 0, 0, 0, 0)


def build_rating_table(
    model: ModelState, experience: Experience, features: FeatureTable | None, source: str
) -> RatingTable:
    """Return the table with the totals of `experience`. Curves list the values of `features`.

    `source` is a sentence that says which rows the totals are of.
    """
    notes, definition = [source, model.record.balance_summary], model.definition
    if definition.cap is not None:
        notes.append(f"Each {definition.column} is capped at {format_number(definition.cap)}.")
    if model.row_filter is not None:
        notes.append(f"The model describes only the rows where “{model.row_filter}”.")
    for name, codes in model.missing_codes.items():
        notes.append(f"In {name}, missing is coded as {format_list(map(format_label, codes))}.")
    return RatingTableBuilder(model, experience, features).build(tuple(notes))


class RatingTableBuilder:
    """The state that the parts of one table share."""

    def __init__(
        self, model: ModelState, experience: Experience, features: FeatureTable | None
    ) -> None:
        self._model, self._experience, self._features = model, experience, features
        self._axes = create_axes(model.encoder, experience.bandings)
        self._calculator = EffectCalculator(model, self._axes)
        self._link_name = model.definition.family.link_name
        self._effect_name = LINK_WORDINGS[self._link_name].effect_name

    def build(self, notes: tuple[str, ...]) -> RatingTable:
        axes, slopes = self._axes, self._compute_slopes()
        keys = list_interactions(self._model.encoder.terms)
        variables = pd.DataFrame(
            {
                "kind": [axis.kind.value for axis in axes.values()],
                "base": pd.array([_get_base_label(axis) for axis in axes.values()], object),
                "slope": [slopes.get(name, np.nan) for name in axes],
            },
            pd.Index(list(axes), name="variable"),
        )
        curves = {
            name: self._tabulate_curve(axis, has_slope=name in slopes)
            for name, axis in axes.items()
            if axis.kind is AxisKind.CURVE
        }
        for key in keys:
            if any(axes[name].kind is AxisKind.CURVE for name in key):
                curves[_format_key(key)] = self._tabulate_interaction_curve(key)
        return RatingTable(
            base_rate=float(
                self._exponentiate_unless_identity(np.array(self._calculator.compute_base()))
            ),
            variables=variables,
            levels=self._tabulate_levels(),
            interactions={_format_key(key): self._tabulate_interaction(key) for key in keys},
            curves=curves,
            partial_tables=tuple(
                _format_key(key) for key in keys if not self._is_within_cell_limit(key)
            ),
            definition=self._model.definition,
            notes=notes,
        )

    def _exponentiate_unless_identity(self, effects: FloatArray) -> FloatArray:
        with np.errstate(over="ignore"):
            return effects if self._link_name == "identity" else np.exp(effects)

    def _compute_effects(self, values: Mapping[str, Sequence[object] | FloatArray]) -> FloatArray:
        points = {
            name: np.array(column, object if self._axes[name].kind is AxisKind.FACTOR else float)
            for name, column in values.items()
        }
        if not any(map(len, points.values())):
            return np.empty(0)
        return self._exponentiate_unless_identity(self._calculator.compute_effects(points))

    def _compute_slopes(self) -> dict[str, float]:
        """Return the slope of each curve whose column enters every term as it is."""
        terms = self._model.encoder.terms
        transformed_columns = {
            name
            for text, variable in terms.variables.items()
            for name in variable.input_columns
            if text != quote_name(name) and not is_missing_indicator(text, terms)
        }
        slopes = {}
        for name, axis in self._axes.items():
            if axis.kind is AxisKind.CURVE and name not in {
                *transformed_columns,
                *terms.level_orders,
            }:
                training_range = float(np.ptp(self._model.profiles[name].edges)) or 1.0
                point = {name: np.array([float(axis.base) + training_range])}
                slopes[name] = float(self._calculator.compute_effects(point)[0]) / training_range
        return slopes

    def _tabulate_totals(self, cells: Sequence[CellTotals]) -> dict[str, FloatArray]:
        totals = np.array(cells, float).reshape(-1, len(CellTotals._fields))
        if not self._experience.totals:
            totals[:] = np.nan
        rows, exposure, actual, fitted, plan = totals.T
        divisors = np.where(exposure > 0, exposure, np.nan)
        columns = {
            "rows": rows,
            "exposure": exposure,
            "observed_rate": actual / divisors,
            "fitted_rate": fitted / divisors,
        }
        if self._model.definition.plan_column is not None:
            columns["plan_rate"] = plan / divisors
        return columns

    def _tabulate_levels(self) -> pd.DataFrame:
        pairs = [(axis, cell) for axis in self._axes.values() for cell in axis.cells]
        effects = [
            self._compute_effects({name: [cell.value for cell in axis.cells]})
            for name, axis in self._axes.items()
        ]
        totals = [
            self._experience.totals.get((axis.column,), {}).get((cell.label,), EMPTY_CELL)
            for axis, cell in pairs
        ]
        closed_ends = [
            None if math.isnan(cell.lower) else "right" if axis.is_right_closed else "left"
            for axis, cell in pairs
        ]
        return pd.DataFrame(
            {
                "variable": [axis.column for axis, _ in pairs],
                "level": [cell.label for _, cell in pairs],
                "kind": [cell.kind for _, cell in pairs],
                self._effect_name: np.concatenate(effects),
                **self._tabulate_totals(totals),
                "rated_as": [cell.rated_as for _, cell in pairs],
                "lower": [cell.lower for _, cell in pairs],
                "upper": [cell.upper for _, cell in pairs],
                "closed": closed_ends,
                "value": [
                    cell.value if axis.kind is AxisKind.CURVE else np.nan for axis, cell in pairs
                ],
            }
        )

    def _is_within_cell_limit(self, key: TableKey) -> bool:
        sizes = (len(self._axes[name].interaction_values) for name in key)
        return math.prod(sizes) <= MAX_INTERACTION_CELLS

    def _tabulate_interaction(self, key: TableKey) -> pd.DataFrame:
        values = {name: self._axes[name].interaction_values for name in key}
        totals = self._experience.totals.get(key, {})
        if self._is_within_cell_limit(key):
            index = pd.MultiIndex.from_product([list(values[name]) for name in key], names=key)
        else:
            index = pd.MultiIndex.from_tuples(list(totals), names=key)
        effects = self._compute_effects(
            {name: [values[name][label] for label in index.get_level_values(name)] for name in key}
        )
        cells = [totals.get(labels, EMPTY_CELL) for labels in index]
        return pd.DataFrame({self._effect_name: effects, **self._tabulate_totals(cells)}, index)

    def _list_grid_values(self, axis: RatingAxis) -> FloatArray:
        """Return the base, the deciles, and round values over the training range."""
        name = axis.column
        edges, banding = self._model.profiles[name].edges, self._experience.bandings[name]
        known_values = [float(axis.base), *edges]
        if name in self._model.encoder.encoding_by_column:  # a column that is a factor too
            known_values += parse_numbers(
                self._model.encoder.encoding_by_column[name].known_levels
            ).tolist()
        if (width := edges[-1] - edges[0]) > 0:
            exponent = math.ceil(math.log10(width / MAX_GRID_POINTS))
            exponent = max(exponent, 0) if banding.is_whole else exponent
            step = 10.0**exponent
            multiples = range(math.ceil(edges[0] / step), math.floor(edges[-1] / step) + 1)
            known_values += [round(multiple * step, -exponent) for multiple in multiples]
        values = np.unique([*known_values, *banding.values])
        return values[~np.isnan(values)]

    def _tabulate_curve(self, axis: RatingAxis, has_slope: bool) -> pd.Series:
        banding = self._experience.bandings[axis.column]
        values = self._list_grid_values(axis)
        if has_slope and not banding.is_whole:  # the slope gives every value, so a few will do
            edges = self._model.profiles[axis.column].edges
            values = np.unique([edges[0], float(axis.base), *banding.values, edges[-1]])
        elif not has_slope and self._features is not None:
            numbers = self._features.get_numbers(axis.column)
            all_values = np.union1d(values, numbers[~np.isnan(numbers)])
            values = all_values if len(all_values) <= MAX_CURVE_POINTS else values
        effects = self._compute_effects({axis.column: values})
        index = pd.Index(values, name=axis.column)
        return pd.Series(effects, index, name=self._effect_name).dropna()

    def _choose_grids(self, key: TableKey) -> dict[str, FloatArray]:
        """Return a fine grid for an interaction's one curve, or the bands' values for several."""
        names = [name for name in key if self._axes[name].kind is AxisKind.CURVE]
        if len(names) == 1:
            return {names[0]: self._list_grid_values(self._axes[names[0]])}
        return {name: np.array(self._experience.bandings[name].values) for name in names}

    def _tabulate_interaction_curve(self, key: TableKey) -> pd.Series:
        """List a grid of values, and the combinations in the data."""
        grids = self._choose_grids(key)
        values, row_indices, grid_indices = {}, [], []
        for name in key:
            axis, features = self._axes[name], self._features
            if axis.kind is AxisKind.CURVE:
                grid = np.append(grids[name], np.nan)
                numbers = np.empty(0) if features is None else features.get_numbers(name)
                values[name] = np.union1d(grid, numbers)
                row_indices.append(np.searchsorted(values[name], numbers))
                grid_indices.append(np.searchsorted(values[name], grid))
            else:
                values[name] = np.array(list(axis.interaction_values.values()), object)
                empty_indices = np.empty(0, np.intp)
                row_indices.append(
                    empty_indices if features is None else axis.locate_interaction_rows(features)
                )
                grid_indices.append(np.arange(len(values[name])))
        indices = np.array(row_indices)[:, encode_combinations(row_indices)[1]]
        if indices.shape[1] > MAX_CURVE_POINTS:
            indices = indices[:, :0]
        if math.prod(map(len, grid_indices)) <= MAX_INTERACTION_GRID_POINTS:
            grid = np.reshape(np.meshgrid(*grid_indices), (len(key), -1))
            indices = np.hstack([indices, grid])
            indices = indices[:, encode_combinations(list(indices))[1]]
        positions = dict(zip(key, indices, strict=True))
        effects = self._compute_effects({name: values[name][positions[name]] for name in key})
        labels = [pd.Index(_list_labels(self._axes[name], values[name]), object) for name in key]
        index = pd.MultiIndex(labels, list(indices), names=key)
        return pd.Series(effects, index, name=self._effect_name).dropna()


def _list_labels(axis: RatingAxis, values: FloatArray) -> list[object]:
    if axis.kind is not AxisKind.CURVE:
        return list(axis.interaction_values)
    return [MISSING_LABEL if math.isnan(value) else value for value in values.tolist()]


def _get_base_label(axis: RatingAxis) -> str | float:
    if axis.kind is AxisKind.BANDS:
        return next(cell.label for cell in axis.cells if cell.kind == "reference")
    return axis.base


def _format_key(key: TableKey) -> str:
    return ":".join(key)
