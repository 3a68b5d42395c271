"""A model's linear predictor as a base, one effect for each column and one for each interaction.

Each effect is zero where any of its columns is at its base, and they sum to the linear predictor.
The effect of a set of columns is found by inclusion and exclusion: the terms are evaluated with
each subset of those columns at its given values and the others at their bases.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..core.errors import InputError
from ..core.typing import FloatArray
from ..design import DesignEncoder, Term
from .model_state import ModelState
from .rating_axes import (
    RatingAxis,
    TableKey,
    group_terms_by_columns,
    list_subsets,
    list_tables_of_group,
)

type Points = Mapping[str, NDArray[np.generic]]  # equally many input values for each column


class EffectCalculator:
    """Computes the effects of one model, on the scale of its link."""

    def __init__(self, model: ModelState, axes: Mapping[str, RatingAxis]) -> None:
        self._model, self._axes = model, axes
        terms = model.encoder.terms
        contrasts = dict(zip(terms.products, terms.contrasts, strict=True))
        self._group_by_key: dict[TableKey, TermGroup] = {}
        self._group_keys_by_table: dict[TableKey, list[TableKey]] = {}
        for group_key, products in group_terms_by_columns(terms).items():
            group = TermGroup(model, {term: contrasts[term] for term in products}, group_key)
            if group.coefs.any():
                self._group_by_key[group_key] = group
                for key in list_tables_of_group(group_key):
                    self._group_keys_by_table.setdefault(key, []).append(group_key)
        self._base_effect_by_group: dict[TableKey, FloatArray] = {}

    def compute_base(self) -> float:
        """Return the linear predictor with every column at its base, and without any offset."""
        group_keys = self._group_keys_by_table.get((), [])
        return self._model.intercept + sum(float(self._evaluate(key, {})[0]) for key in group_keys)

    def compute_effects(self, points: Points) -> FloatArray:
        """Return the effect of the columns of `points`, or NaN where the model is undefined."""
        key = tuple(points)
        effects = np.zeros(len(points[key[0]]))
        for group_key in self._group_keys_by_table.get(key, []):
            is_decomposed = () in list_tables_of_group(group_key)
            for subset in list_subsets(key) if is_decomposed else [key]:
                sign = (-1) ** (len(key) - len(subset))
                effects += sign * self._evaluate(group_key, {name: points[name] for name in subset})
        return effects

    def _evaluate(self, group_key: TableKey, points: Points) -> FloatArray:
        if not points and group_key in self._base_effect_by_group:
            return self._base_effect_by_group[group_key]
        columns = {name: points.get(name, self._axes[name].base) for name in group_key}
        row_count = max(map(len, points.values()), default=1)
        values = self._group_by_key[group_key].evaluate(pd.DataFrame(columns, range(row_count)))
        if len(points) < len(group_key):
            # A term such as log(a - b) may be undefined at a base. Any fixed value cancels there.
            values = np.nan_to_num(values)
        if not points:
            self._base_effect_by_group[group_key] = values
        return values


class TermGroup:
    """The terms that read exactly the same columns, with their coefficients."""

    def __init__(
        self, model: ModelState, contrasts: Mapping[Term, tuple[bool, ...]], columns: TableKey
    ) -> None:
        encoder = model.encoder
        terms = replace(encoder.terms, products=tuple(contrasts), contrasts=(*contrasts.values(),))
        encodings = {
            name: encoder.encoding_by_column[name]
            for name in columns
            if name in encoder.encoding_by_column and name in terms.factor_breaks
        }
        self._encoder = DesignEncoder(
            terms, encoder.median_by_column, encodings, encoder.state_by_variable
        )
        self.coefs = np.array([model.coefs.get(name, 0.0) for name in self._encoder.column_names])

    def evaluate(self, frame: pd.DataFrame) -> FloatArray:
        """Return the sum of the terms in each row, or NaN where one of them is not finite."""
        try:
            return self._encoder.transform(self._encoder.read_features(frame)) @ self.coefs
        except InputError as error:
            if error.parameter != "formula":
                raise
        if len(frame) == 1:
            return np.array([np.nan])
        middle = len(frame) // 2
        return np.r_[self.evaluate(frame.iloc[:middle]), self.evaluate(frame.iloc[middle:])]
