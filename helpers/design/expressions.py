"""The parser of a formula's variables. It builds a tree of `nodes`, and never executes text."""

import ast
import math
import re
from functools import lru_cache

import numpy as np

from ..core.errors import InputError
from ..core.messages import Message, MessageLike, Parameter
from .nodes import (
    AsFactor,
    ColumnValue,
    Constant,
    Cut,
    ElementwiseCall,
    IsLevel,
    IsMissing,
    Node,
    StatefulCall,
    Variable,
)
from .transforms import (
    ALLOWED_FUNCTIONS,
    ELEMENTWISE_FUNCTIONS,
    FACTOR_FUNCTIONS,
    MAX_BASIS_COLUMNS,
    STATEFUL_TRANSFORMS,
)

MAX_VARIABLE_LENGTH = 500
NAME_PATTERN = r"`(?:[^`]|``)*`|(?:[^\W\d]|\.(?=[^\W\d]))[\w.]*"
STRING_PATTERN = r"""'[^']*'|"[^"]*\""""
TOKEN_PATTERN = re.compile(
    rf"{STRING_PATTERN}|\d+\.?\d*(?:[eE][-+]?\d+)?|(?P<name>{NAME_PATTERN})|&&?|\|\|?|\^|!(?!=)"
)
R_TO_PYTHON = {"^": "**", "&": " and ", "&&": " and ", "|": " or ", "||": " or ", "!": " not "}
OPERATORS: dict[type[ast.AST], np.ufunc] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
    ast.And: np.logical_and,
    ast.Or: np.logical_or,
    ast.Not: np.logical_not,
}


class UnsupportedExpressionError(Exception):
    """A variable is valid syntax but outside the supported subset, for `reason`."""

    def __init__(self, reason: MessageLike) -> None:
        self.reason = Message(reason)


def quote_name(column: str) -> str:
    """Return a column's name as a formula spells it: in backticks unless it is an identifier."""
    return column if column.isidentifier() else "`" + column.replace("`", "``") + "`"


def unquote_name(name: str) -> str:
    """Invert `quote_name`."""
    return name[1:-1].replace("``", "`") if name.startswith("`") else name


@lru_cache(maxsize=8192)
def parse_variable(text: str) -> Variable:
    """Parse one variable, or raise InputError with what is unsupported."""
    if re.fullmatch(NAME_PATTERN, text):
        return Variable(text, ColumnValue(unquote_name(text)))
    try:
        if len(text) > MAX_VARIABLE_LENGTH:
            raise UnsupportedExpressionError(f"it is longer than {MAX_VARIABLE_LENGTH} characters")
        variable = Variable(text, ExpressionParser().parse(text))
        if not variable.input_columns:
            raise UnsupportedExpressionError("it names no column")
        return variable
    except UnsupportedExpressionError as error:
        reason = error.reason
    except SyntaxError, RecursionError, OverflowError, ValueError:
        reason = Message("it can't be read")
    raise InputError(
        t"The formula can't use {text[:80]!r}: {reason}.",
        parameter="formula",
        value=text,
        hint="A term may use columns, numbers, arithmetic, comparisons and "
        f"{', '.join(ALLOWED_FUNCTIONS)}. Put backticks around a name with spaces, and compute "
        "anything else as a new column.",
    )


class ExpressionParser:
    """Translates R syntax to Python's, with a placeholder for each name, and converts the AST."""

    def __init__(self) -> None:
        self._names_by_placeholder: dict[str, str] = {}

    def parse(self, text: str) -> Node:
        """Return the root of the tree for `text`."""
        source = TOKEN_PATTERN.sub(self._translate_token, text).strip()
        return self._convert(ast.parse(source, mode="eval").body, is_root=True)

    def _translate_token(self, token: re.Match[str]) -> str:
        if token["name"] is None:
            return R_TO_PYTHON.get(token[0], token[0])
        placeholder = f"_{len(self._names_by_placeholder)}"
        self._names_by_placeholder[placeholder] = unquote_name(token[0])
        return f" {placeholder} "

    def _resolve_name(self, placeholder: str | None) -> str:
        if placeholder not in self._names_by_placeholder:
            raise SyntaxError
        return self._names_by_placeholder[placeholder]

    def _convert(self, expression: ast.expr, is_root: bool = False) -> Node:
        match expression:
            case ast.Name(placeholder):
                return ColumnValue(self._resolve_name(placeholder))
            case ast.Constant(int() | float() as value):
                return Constant(float(value))
            case ast.Compare(ast.Name(placeholder), [ast.Eq()], [ast.Constant(str() as level)]):
                return IsLevel(self._resolve_name(placeholder), level)
            case ast.Compare(left, [ast.NotEq()], [ast.Constant(str()) as right]):
                return self._convert_operator(ast.Not(), ast.Compare(left, [ast.Eq()], [right]))
            case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
                return self._convert_operator(operator, left, right)
            case ast.UnaryOp(unary_operator, operand):
                return self._convert_operator(unary_operator, operand)
            case ast.BoolOp(boolean_operator, [first, *rest]):
                second = ast.BoolOp(boolean_operator, rest) if len(rest) > 1 else rest[0]
                return self._convert_operator(boolean_operator, first, second)
            case ast.Call(ast.Name(placeholder)):
                return self._convert_call(self._resolve_name(placeholder), expression, is_root)
        raise UnsupportedExpressionError("it holds something other than those listed here")

    def _convert_operator(self, operator: ast.AST, *operands: ast.expr) -> Node:
        if type(operator) not in OPERATORS:
            raise UnsupportedExpressionError("that operator is not allowed")
        return ElementwiseCall(OPERATORS[type(operator)], tuple(map(self._convert, operands)))

    def _convert_call(self, function: str, call: ast.Call, is_root: bool) -> Node:
        arguments = self._check_arguments(function, call)
        if function in ELEMENTWISE_FUNCTIONS:
            operands = tuple(map(self._convert, arguments))
            return ElementwiseCall(ELEMENTWISE_FUNCTIONS[function], operands)
        if not is_root and (len(arguments) > 1 or function in FACTOR_FUNCTIONS):
            raise UnsupportedExpressionError(
                f"{function}() makes several columns, so it can't be an argument"
            )
        if function in STATEFUL_TRANSFORMS:
            width = self._convert_width(function, arguments[1]) if len(arguments) > 1 else 1
            return StatefulCall(function, width, self._convert(arguments[0]))
        if not isinstance(arguments[0], ast.Name):
            raise UnsupportedExpressionError(f"{function}() takes a column's name")
        column = self._resolve_name(arguments[0].id)
        if function == "cut":
            breaks = self._convert_breaks(arguments[1])
            return Cut(column, tuple(filter(math.isfinite, breaks)), breaks)
        return IsMissing(column) if function == "is.na" else AsFactor(column)

    def _check_arguments(self, function: str, call: ast.Call) -> list[ast.expr]:
        """Return the call's positional and keyword arguments, or raise if they don't suit it."""
        if function not in ALLOWED_FUNCTIONS:
            raise UnsupportedExpressionError(f"{function}() is not an allowed transform")
        second_parameter = "breaks" if function == "cut" else None
        if function in STATEFUL_TRANSFORMS:
            second_parameter = STATEFUL_TRANSFORMS[function].width_parameter
        for keyword in call.keywords:
            if (name := self._resolve_name(keyword.arg)) != second_parameter:
                hint = t" (use {Parameter('reference')})" if function in FACTOR_FUNCTIONS else ""
                raise UnsupportedExpressionError(t"{function}() has no argument {name!r}{hint}")
        arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
        expected_count = 2 if second_parameter else 1
        if function in ELEMENTWISE_FUNCTIONS:
            expected_count = ELEMENTWISE_FUNCTIONS[function].nin
        if len(arguments) != expected_count:
            expected = "one argument" if expected_count == 1 else "two arguments"
            raise UnsupportedExpressionError(f"{function}() takes {expected}")
        return arguments

    def _convert_width(self, function: str, argument: ast.expr) -> int:
        transform = STATEFUL_TRANSFORMS[function]
        width = argument.value if isinstance(argument, ast.Constant) else None
        if type(width) is not int or not transform.min_width <= width <= MAX_BASIS_COLUMNS:
            raise UnsupportedExpressionError(
                f"`{transform.width_parameter}` must be a whole number from "
                f"{transform.min_width} to {MAX_BASIS_COLUMNS}"
            )
        return width

    def _convert_breaks(self, argument: ast.expr) -> tuple[float, ...]:
        match argument:
            case ast.Call(ast.Name(function), items, []) if self._resolve_name(function) == "c":
                values = {self._convert_literal(item) for item in items}
                if any(map(math.isfinite, values)):
                    return tuple(sorted(value for value in values if not math.isnan(value)))
        raise UnsupportedExpressionError("cut() takes its breaks as in cut(age, c(25, 40, 60))")

    def _convert_literal(self, item: ast.expr) -> float:
        """Return a signed number, which may be R's `Inf`."""
        text = re.sub(r"_\d+", lambda match: self._resolve_name(match[0]), ast.unparse(item))
        return float(text)
