"""One variable of a formula, evaluated by R's rules: nothing is imputed or pooled."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from ..core.errors import InputError
from ..core.formatting import format_list
from ..core.typing import BoolArray, FloatArray, IntArray
from ..core.validation import ColumnName, check_rows, create_error, format_suggestion
from ..data import MISSING_LABEL
from .columns import ColumnType, Factor, check_columns_exist, get_column_type, read_numeric_column
from .evaluation import VariableEvaluator, VariableState
from .expressions import parse_variable
from .features import FeatureTable
from .nodes import (
    CONNECTIVES,
    LOGICAL_FUNCTIONS,
    AsFactor,
    ColumnValue,
    Cut,
    ElementwiseCall,
    IsLevel,
    IsMissing,
    Variable,
    iterate_nodes,
)
from .r_syntax import compute_collation_key, format_intervals, format_level
from .terms import ModelTerms
from .transforms import R_TRANSFORMS

# A factor's level index for each row, with -1 if missing; or numbers of shape (width, row_count).
type VariableValues = IntArray | FloatArray


@dataclass(frozen=True, eq=False)
class ModelVariable:
    """A variable with what was learned from the fitting table.

    Attributes
    ----------
    variable : Variable
        The expression.
    categorical_columns : tuple of str
        Its input columns that hold categories.
    levels : tuple or None
        A factor's values with the reference first, or None for a numeric variable.
    is_logical : bool
        Its levels are False and True, whether or not both occur.
    state : tuple
        The fitted state of its stateful calls.
    """

    variable: Variable
    categorical_columns: tuple[str, ...]
    levels: tuple[Hashable, ...] | None = None
    is_logical: bool = False
    state: VariableState = ()

    @classmethod
    def fit(cls, text: str, frame: pd.DataFrame, parameter: str = "formula") -> Self:
        """Learn the variable from every row that has its inputs, as R does before omitting rows."""
        variable = parse_variable(text)
        check_columns_exist(frame, variable.input_columns, f"{text} needs", parameter)
        categorical_columns = tuple(
            name for name in variable.input_columns if _is_categorical(frame[name])
        )
        unfitted_variable, root = cls(variable, categorical_columns), variable.root
        if not isinstance(root, ColumnValue):
            ModelTerms.create([(text,)], categorical_columns)  # checks the columns' types
        if isinstance(root, Cut):
            return replace(unfitted_variable, levels=format_intervals(_check_breaks(root, text)))
        if isinstance(root, AsFactor) or (isinstance(root, ColumnValue) and categorical_columns):
            return replace(unfitted_variable, levels=_sort_levels(frame[root.column]))
        _check_compared_levels(variable, frame)
        if _is_logical(variable, frame):
            unfitted_variable = replace(unfitted_variable, levels=(False, True), is_logical=True)
        if not variable.stateful_calls:
            return unfitted_variable
        evaluator, is_known = unfitted_variable._create_evaluator(frame)
        return (
            replace(unfitted_variable, state=evaluator.fit_state(variable))
            if is_known.any()
            else unfitted_variable
        )

    @property
    def labels(self) -> tuple[str, ...]:
        """A factor's levels as R spells them."""
        return tuple(map(format_level, self.levels or ()))

    def evaluate(self, frame: pd.DataFrame) -> VariableValues:
        """Return the values for `frame`, or raise at a level that the variable does not have."""
        root = self.variable.root
        if self.levels is None:
            return self._evaluate_numbers(frame)
        values: list[Hashable]
        if self.is_logical:
            [numbers] = self._evaluate_numbers(frame)
            codes, values = np.nan_to_num(numbers, nan=-1).astype(np.intp), [False, True]
        elif isinstance(root, Cut):
            codes = _assign_intervals(frame[root.column], root, self.variable.text)
            values = list(format_intervals(root.all_breaks))
        else:
            codes, uniques = pd.factorize(frame[self.variable.input_columns[0]])
            values = uniques.tolist()
        index_by_level = {level: index for index, level in enumerate(self.levels)}
        indices = np.array([*(index_by_level.get(value, -1) for value in values), -1])[codes]
        if (is_new := (indices < 0) & (codes >= 0)).any():
            position = int(np.argmax(is_new))
            value, row = values[codes[position]], frame.index[position]
            raise InputError(
                f"{self.variable.text} has the new level {value!r} at row {row}, for which the "
                "model has no coefficient.",
                parameter=self.variable.input_columns[0],
                value=value,
                row=row,
                hint=f"Its levels are {format_list(map(repr, self.levels))}.",
            )
        return indices

    def select_levels(self, codes: IntArray, reference: object = None) -> tuple[Self, IntArray]:
        """Return the factor without unused levels and with `reference` first, and the new codes."""
        levels = self.levels or ()
        is_used = np.bincount(codes, minlength=len(levels)) > 0
        order = [index for index in range(len(levels)) if is_used[index] or self.is_logical]
        if reference is not None:
            labels = self.labels
            matching_indices = [
                index for index in order if reference in (levels[index], labels[index])
            ]
            if not matching_indices:
                problem = f"names {reference!r}, which is not a level of {self.variable.text}."
                hint = format_suggestion(reference, [labels[index] for index in order])
                raise create_error("reference", problem, value=reference, hint=hint)
            order.remove(matching_indices[0])
            order.insert(0, matching_indices[0])
        new_codes = np.zeros(len(levels), np.intp)
        new_codes[order] = np.arange(len(order))
        return replace(self, levels=tuple(levels[index] for index in order)), new_codes[codes]

    def _evaluate_numbers(self, frame: pd.DataFrame) -> FloatArray:
        if isinstance(self.variable.root, ColumnValue):
            return read_numeric_column(frame[self.variable.root.column])[None]
        evaluator, is_known = self._create_evaluator(frame)
        values = np.full((self.variable.width, len(frame)), np.nan)
        if is_known.any():
            values[:, is_known] = evaluator.evaluate(self.variable, self.state)
        return values

    def _create_evaluator(self, frame: pd.DataFrame) -> tuple[VariableEvaluator, BoolArray]:
        """Return an evaluator of the rows for which the variable has a value, and their mask."""
        variable, is_known = self.variable, np.ones(len(frame), dtype=bool)
        for node in variable.column_nodes:
            if not isinstance(node, IsMissing):
                is_known &= frame[node.column].notna().to_numpy()
        calls = (node for node in iterate_nodes(variable.root) if isinstance(node, ElementwiseCall))
        if not is_known.all() and any(call.function in CONNECTIVES for call in calls):
            # In R, NA | TRUE is TRUE, so such a row would not be omitted.
            row = frame.index[np.argmin(is_known)]
            problem = f"can't use & or | on a missing value, as {variable.text} does at row {row}."
            hint = "Compute that variable as a new column."
            raise create_error("formula", problem, value=variable.text, row=row, hint=hint)
        names = [name for name in variable.input_columns if name not in self.categorical_columns]
        numbers = np.array([read_numeric_column(frame[name]) for name in names])
        features = FeatureTable(
            frame.index,
            numbers.reshape(len(names), len(frame)),
            {name: index for index, name in enumerate(names)},
            {name: self._read_factor(frame[name]) for name in self.categorical_columns},
        )
        if not is_known.all():
            features = features.take(np.flatnonzero(is_known))
        return VariableEvaluator(features, dict.fromkeys(names, 0.0), R_TRANSFORMS), is_known

    def _read_factor(self, column: pd.Series) -> Factor:
        """Read `column` with the compared levels among its labels, so that they match exactly."""
        codes, values = pd.factorize(column)
        compared_levels = [
            node.level for node in self.variable.column_nodes if isinstance(node, IsLevel)
        ]
        labels = (*map(format_level, values.tolist()), MISSING_LABEL, *compared_levels)
        return Factor(np.where(codes < 0, len(values), codes), labels)


def find_missing_rows(values: VariableValues) -> BoolArray:
    """Return a mask of the rows for which a variable has no value."""
    return values < 0 if values.ndim == 1 else np.isnan(values[0])


def _is_categorical(column: pd.Series) -> bool:
    if column.dtype.kind in "biuf":
        return False
    column_type = get_column_type(column)
    if column_type in (ColumnType.DATE, ColumnType.OTHER):
        problem = f"must hold numbers or categories, but its type is {column.dtype}."
        hint = "Compute a number from it, such as the year."
        raise create_error(ColumnName(column.name), problem, hint=hint)
    return column_type is ColumnType.FACTOR


def _is_logical(variable: Variable, frame: pd.DataFrame) -> bool:
    root = variable.root
    if isinstance(root, ElementwiseCall) and variable.text.startswith("I("):
        root = root.operands[0] if root.function is np.positive else root
    if isinstance(root, ColumnValue):
        return pd.api.types.infer_dtype(frame[root.column], skipna=True) == "boolean"
    if isinstance(root, ElementwiseCall):
        return root.function in LOGICAL_FUNCTIONS
    return isinstance(root, IsLevel | IsMissing)


def _sort_levels(column: pd.Series) -> tuple[Hashable, ...]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return tuple(column.dtype.categories.tolist())
    values = column.dropna().unique().tolist()
    if get_column_type(column) is ColumnType.NUMBER:
        return tuple(sorted(values))
    return tuple(sorted(values, key=lambda value: compute_collation_key(format_level(value))))


def _check_compared_levels(variable: Variable, frame: pd.DataFrame) -> None:
    for node in variable.column_nodes:
        if isinstance(node, IsLevel):
            labels = [format_level(level) for level in _sort_levels(frame[node.column])]
            if node.level not in labels:
                problem = f"compares {node.column!r} with {node.level!r}, which is not a level."
                hint = format_suggestion(node.level, labels)
                raise create_error("formula", problem, value=node.level, hint=hint)


def _check_breaks(cut: Cut, text: str) -> tuple[float, ...]:
    if len(cut.all_breaks) < 2:
        hint = f"For two bands, write c(-Inf, {cut.finite_breaks[0]:g}, Inf)."
        raise create_error("formula", f"needs two or more breaks in {text}.", value=text, hint=hint)
    return cut.all_breaks


def _assign_intervals(column: pd.Series, cut: Cut, text: str) -> IntArray:
    values, breaks = read_numeric_column(column), cut.all_breaks
    check_rows(
        ~((values <= breaks[0]) | (values > breaks[-1])),
        column,
        ColumnName(cut.column),
        f"be above the first break of {text} and not above the last",
        "R would omit such rows. Begin the breaks with -Inf and end them with Inf.",
    )
    return np.where(np.isnan(values), -1, np.searchsorted(breaks, values) - 1)
