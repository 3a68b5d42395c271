"""A condition on a table's rows, in the syntax of a formula's variables. No text is executed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..core.errors import InputError
from ..core.messages import MessageLike, Parameter
from ..core.typing import BoolArray, FloatArray
from ..core.validation import create_error, format_suggestion
from ..data import MISSING_LABEL, match_labels
from .columns import (
    ColumnType,
    Factor,
    check_columns_exist,
    get_column_type,
    is_present,
    read_numeric_column,
)
from .expressions import MAX_VARIABLE_LENGTH, ExpressionParser, UnsupportedExpressionError
from .nodes import (
    LOGICAL_FUNCTIONS,
    ColumnValue,
    Constant,
    ElementwiseCall,
    IsLevel,
    IsMissing,
    Node,
    Variable,
    iterate_nodes,
)

LOGICAL_CONSTANTS = {"TRUE": 1.0, "True": 1.0, "FALSE": 0.0, "False": 0.0}
# The operand that decides a connective even if the other one is missing.
SHORT_CIRCUIT_VALUE_BY_OPERATOR: dict[np.ufunc, bool] = {np.logical_or: True, np.logical_and: False}
SUPPORTED_NODES = (Constant, ColumnValue, IsMissing, IsLevel, ElementwiseCall)
SYNTAX_HINT = (
    "Write a condition such as claims > 0 & area != 'F', with ==, !=, <, <=, >, >=, &, |, ! and "
    "is.na(). Put backticks around a name with spaces, and quotes around a level."
)


@dataclass(frozen=True)
class RowFilter:
    """A parsed condition."""

    variable: Variable

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns that the condition reads."""
        return tuple(name for name in self.variable.input_columns if name not in LOGICAL_CONSTANTS)

    def check_table(self, frame: pd.DataFrame) -> None:
        """Raise if `frame` lacks a column, or a level that a column is compared with."""
        check_columns_exist(frame, self.columns, t"{Parameter('row_filter')} names", "row_filter")
        for node in self.variable.column_nodes:
            if isinstance(node, IsLevel):
                labels = Factor.from_column(frame[node.column]).labels
                if match_labels([node.level], labels)[0] not in labels:
                    problem = f"compares {node.column!r} with {node.level!r}, which no row has."
                    hint = format_suggestion(node.level, labels)
                    raise create_error("row_filter", problem, value=node.level, hint=hint)

    def select_rows(self, frame: pd.DataFrame) -> BoolArray:
        """Return where the condition is true. As in R's `subset`, an unknown result is not."""
        with np.errstate(all="ignore"):
            return self._evaluate_condition(self.variable.root, frame) == 1

    def _evaluate_condition(self, node: Node, frame: pd.DataFrame) -> FloatArray:
        values = self._evaluate(node, frame)
        if not (np.isnan(values) | (values == 0) | (values == 1)).all():
            raise _create_syntax_error(self.variable.text, "it is not true or false in every row")
        return values

    def _evaluate(self, node: Node, frame: pd.DataFrame) -> FloatArray:
        match node:
            case Constant(value):
                return np.full(len(frame), value)
            case ColumnValue(name) if name in LOGICAL_CONSTANTS:
                return np.full(len(frame), LOGICAL_CONSTANTS[name])
            case ColumnValue(name):
                if get_column_type(frame[name]) is ColumnType.DATE:
                    raise _create_syntax_error(self.variable.text, f"{name!r} holds dates")
                try:
                    return read_numeric_column(frame[name], allow_infinite=True)
                except InputError:
                    reason = f"{name!r} holds text, which can only be compared with a level"
                    raise _create_syntax_error(self.variable.text, reason) from None
            case IsMissing(name):
                return (~is_present(frame[name])).astype(float)
            case IsLevel(name, level):
                factor = Factor.from_column(frame[name])
                [label] = match_labels([level], factor.labels)
                is_unknown = factor.is_level(MISSING_LABEL) & (label != MISSING_LABEL)
                return np.where(is_unknown, np.nan, factor.is_level(label))
            case ElementwiseCall(function, operands):
                is_connective = function in SHORT_CIRCUIT_VALUE_BY_OPERATOR
                evaluate = self._evaluate_condition if is_connective else self._evaluate
                inputs = np.array([evaluate(operand, frame) for operand in operands])
                values = np.where(np.isnan(inputs).any(axis=0), np.nan, function(*inputs))
                if is_connective:
                    short_circuit_value = SHORT_CIRCUIT_VALUE_BY_OPERATOR[function]
                    values[(inputs == short_circuit_value).any(axis=0)] = short_circuit_value
                return values
        raise TypeError(f"{node!r} is not a node of a row filter.")


def parse_row_filter(text: object) -> RowFilter:
    """Parse and validate `text`, without executing any of it."""
    if not isinstance(text, str):
        problem = f"must be text, but found a {type(text).__name__}."
        raise create_error("row_filter", problem, hint=SYNTAX_HINT)
    if len(text) > MAX_VARIABLE_LENGTH:
        raise _create_syntax_error(text, f"it is longer than {MAX_VARIABLE_LENGTH} characters")
    try:
        root = ExpressionParser().parse(text)
    except UnsupportedExpressionError as error:
        raise _create_syntax_error(text, error.reason) from None
    except SyntaxError, RecursionError, OverflowError, ValueError:
        raise _create_syntax_error(text, "it can't be read") from None
    if not all(isinstance(node, SUPPORTED_NODES) for node in iterate_nodes(root)):
        raise _create_syntax_error(text, "it calls a function that only a formula may")
    if isinstance(root, ElementwiseCall) and root.function not in LOGICAL_FUNCTIONS:
        raise _create_syntax_error(text, "it compares nothing")
    row_filter = RowFilter(Variable(text, root))
    if not row_filter.columns:
        raise _create_syntax_error(text, "it names no column")
    return row_filter


def _create_syntax_error(text: str, reason: MessageLike) -> InputError:
    problem = t"can't be {text[:80]!r}: {reason}."
    return create_error("row_filter", problem, value=text, hint=SYNTAX_HINT)
