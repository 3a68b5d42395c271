"""Evaluation of a formula's numeric variables on a feature table."""

from collections.abc import Callable, Mapping

import numpy as np

from ..core.errors import InputError
from ..core.typing import FloatArray
from ..data import MISSING_LABEL, match_labels
from .features import FeatureTable
from .nodes import (
    ColumnValue,
    Constant,
    ElementwiseCall,
    IsLevel,
    IsMissing,
    Node,
    StatefulCall,
    Variable,
)
from .transforms import STATEFUL_TRANSFORMS, StatefulTransform

type TransformState = tuple[float, ...]
type VariableState = tuple[TransformState, ...]  # one for each stateful call, in post-order
type StateProvider = Callable[[StatefulCall, FloatArray], TransformState]


class VariableEvaluator:
    """Evaluates variables on `features`, with missing numbers imputed by `medians`."""

    def __init__(
        self,
        features: FeatureTable,
        medians: Mapping[str, float],
        transforms: Mapping[str, StatefulTransform] = STATEFUL_TRANSFORMS,
    ) -> None:
        self._features, self._transforms = features, transforms
        self._imputed_numbers = features.numbers
        is_missing = np.isnan(features.numbers)
        if is_missing.any():
            fill_values = np.array([medians[name] for name in features.number_indices])
            self._imputed_numbers = np.where(is_missing, fill_values[:, None], features.numbers)

    def fit_state(self, variable: Variable) -> VariableState:
        """Fit each stateful call of `variable` to the features."""
        states: list[TransformState] = []

        def fit_call(call: StatefulCall, x: FloatArray) -> TransformState:
            transform = self._transforms[call.transform_name]
            if transform.width_parameter and len(np.unique(x)) <= call.width:
                raise InputError(
                    f"{variable.text} needs more than {call.width} different values.",
                    parameter="formula",
                    value=variable.text,
                    hint=f"Lower its {transform.width_parameter}.",
                )
            states.append(tuple(transform.fit(x, call.width).tolist()))
            return states[-1]

        self._evaluate_root(variable, fit_call)
        return tuple(states)

    def evaluate(self, variable: Variable, state: VariableState) -> FloatArray:
        """Return the values of `variable`, of shape (variable.width, row_count)."""
        if isinstance(variable.root, ColumnValue):
            return self._get_imputed_column(variable.root.column)[None]
        states = iter(state)
        values = self._evaluate_root(variable, lambda _call, _x: next(states))
        return values.reshape(len(self._features), variable.width).T

    def _get_imputed_column(self, column: str) -> FloatArray:
        return self._imputed_numbers[self._features.number_indices[column]]

    def _evaluate_root(self, variable: Variable, get_state: StateProvider) -> FloatArray:
        with np.errstate(all="ignore"):
            values = self._evaluate_node(variable.root, variable, get_state)
        return self._check_finite(values, variable)

    def _evaluate_node(
        self, node: Node, variable: Variable, get_state: StateProvider
    ) -> FloatArray:
        features = self._features
        match node:
            case Constant(value):
                return np.full(len(features), value)
            case ColumnValue(column):
                return self._get_imputed_column(column)
            case IsMissing(column) if column in features.number_indices:
                return np.isnan(features.get_numbers(column)).astype(float)
            case IsMissing(column):
                return features.factors[column].is_level(MISSING_LABEL).astype(float)
            case IsLevel(column, level):
                factor = features.factors[column]
                return factor.is_level(match_labels([level], factor.labels)[0]).astype(float)
            case ElementwiseCall(function, operands):
                inputs = [self._evaluate_node(operand, variable, get_state) for operand in operands]
                # NaN is propagated, because a comparison would otherwise hide log(-1).
                return np.where(np.isnan(inputs).any(axis=0), np.nan, function(*inputs))
            case StatefulCall(transform_name, _, operand):
                x = self._check_finite(self._evaluate_node(operand, variable, get_state), variable)
                return self._transforms[transform_name].apply(x, np.array(get_state(node, x)))
        raise TypeError(f"{node!r} is not a numeric node.")

    def _check_finite(self, values: FloatArray, variable: Variable) -> FloatArray:
        if np.isfinite(values).all():
            return values
        position = np.argwhere(~np.isfinite(values))[0][0]
        row = self._features.index[position]
        inputs = " and ".join(
            f"{name} is {self._get_imputed_column(name)[position]:g}"
            for name in variable.input_columns
            if name in self._features.number_indices
        )
        raise InputError(
            f"{variable.text} is not a finite number at row {row}, where {inputs}.",
            parameter="formula",
            value=variable.text,
            row=row,
            hint="Correct that row or change the term: log1p allows zeros.",
        )
