"""Validators for the arguments of public functions. Each raises `InputError` or returns a value."""

import math
import sys
from collections.abc import Hashable, Iterable
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any

import numpy as np
lazy from scipy import sparse

from .errors import InputError
from .matrices import (
    MAX_NONZEROS,
    MAX_SPARSE_COLUMNS,
    NamedMatrix,
    convert_frame_to_sparse,
    has_sparse_columns,
    is_sparse,
)
from .messages import Message, MessageLike, Parameter
from .typing import BoolArray, DesignLike, FloatArray, Matrix, MatrixLike, VectorLike

MAX_CHOICES_LISTED = 12


class ColumnName(str):
    """A `parameter` argument that names a column of the user's table, and is never a flag."""


def create_error(
    parameter: str,
    problem: MessageLike,
    *,
    value: object = None,
    row: Hashable | None = None,
    hint: MessageLike = "",
) -> InputError:
    """Return an error whose message is the name `parameter` followed by `problem`."""
    subject = f"`{parameter}`" if isinstance(parameter, ColumnName) else Parameter(parameter)
    message = Message(t"{subject} {problem}")
    return InputError(message, parameter=str(parameter), value=value, row=row, hint=hint)


def is_pandas(values: object) -> bool:
    """Return whether `values` is a Series or a DataFrame, without importing pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(values, pandas.Series | pandas.DataFrame)


def _locate_row(values: Any, position: int) -> tuple[Hashable, str]:
    """Return the row's index label (its position if `values` has no index) and a description."""
    if is_pandas(values):
        return values.index[position], f"row {values.index[position]}"
    return position, f"position {position}"


def check_rows(
    is_valid: BoolArray, values: object, parameter: str, requirement: str, hint: MessageLike = ""
) -> None:
    """Raise at the first row of `values` where `is_valid` is false.

    `requirement` completes the sentence "`parameter` must ...".
    """
    if is_valid.all():
        return
    position = int(np.argmin(is_valid))
    value = np.asarray(values, dtype=object).reshape(-1)[position]
    row, location = _locate_row(values, position)
    problem = f"must {requirement}, but {location} is {value}."
    raise create_error(parameter, problem, value=value, row=row, hint=hint)


def convert_to_floats(values: Any, parameter: str) -> FloatArray:
    """Return `values` as a float array of any shape, with missing values as NaN."""
    try:
        if is_pandas(values):
            dtypes = values.dtypes if values.ndim == 2 else [values.dtype]
            dtype_kinds = {dtype.kind for dtype in dtypes}
        else:
            values = (
                np.ma.filled(values * 1.0, np.nan) if np.ma.isMA(values) else np.asarray(values)
            )
            dtype_kinds = {values.dtype.kind}
        if dtype_kinds & set("cmM"):
            raise TypeError("it holds dates, durations or complex numbers")
        if is_pandas(values) and not all(isinstance(dtype, np.dtype) for dtype in dtypes):
            return values.to_numpy(dtype=float, na_value=np.nan)
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        problem = f"must hold only numbers ({error})."
        raise create_error(parameter, problem, hint="Convert it first.") from None


def check_vector(values: VectorLike, parameter: str) -> FloatArray:
    """Return `values` as a non-empty, finite array of shape (n,). Shape (n, 1) is accepted."""
    array = convert_to_floats(values, parameter)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        actual = "a single value" if array.ndim == 0 else f"shape {array.shape}"
        raise create_error(parameter, f"must be one list or column of numbers, but found {actual}.")
    if array.size == 0:
        raise create_error(parameter, "is empty.", hint="Give it at least one value.")
    hint = "Fill in or remove such rows first."
    check_rows(np.isfinite(array), values, parameter, "have no missing or infinite values", hint)
    return array


def check_matrix(values: MatrixLike, parameter: str = "X") -> tuple[FloatArray, tuple[str, ...]]:
    """Return `values` as a finite 2-D array, and its column names (by default x1, x2, ...)."""
    names: tuple[str, ...] = ()
    if is_pandas(values):
        values, names = _check_numeric_frame(values, parameter)
    array = convert_to_floats(values, parameter)
    if array.ndim == 1:
        array = array[:, None]
    _check_matrix_shape(array.shape, parameter)
    names = names or _create_column_names(array.shape[1])
    if not np.isfinite(array).all():
        position, column = np.argwhere(~np.isfinite(array))[0]
        value = array[position, column]
        raise _create_non_finite_error(values, parameter, int(position), names[column], value)
    return array, names


def check_design_matrix(values: DesignLike, parameter: str = "X") -> tuple[Matrix, tuple[str, ...]]:
    """Return what `check_matrix` does, but sparse `values` as a CSR array with sorted indices."""
    if isinstance(values, NamedMatrix):
        return check_design_matrix(values.values, parameter)[0], values.names
    source: Any = values
    names: tuple[str, ...] = ()
    if has_sparse_columns(source):
        names = _check_numeric_frame(source, parameter)[1]
        source = convert_frame_to_sparse(source)
    if not is_sparse(source):
        return check_matrix(source, parameter)
    if source.ndim == 1:
        source = source.reshape(-1, 1)
    _check_matrix_shape(source.shape, parameter)
    if source.shape[1] > MAX_SPARSE_COLUMNS or source.nnz > MAX_NONZEROS:
        raise create_error(
            parameter,
            f"has {source.shape[1]:,} columns and {source.nnz:,} nonzero entries, but the limit "
            f"for a sparse matrix is {MAX_SPARSE_COLUMNS:,} columns and {MAX_NONZEROS:,} entries.",
            value=source.shape,
            hint="Pool rare levels, leave columns out or take a sample of the rows.",
        )
    matrix = sparse.csr_array(source)
    entries = convert_to_floats(matrix.data, parameter), matrix.indices, matrix.indptr
    matrix = sparse.csr_array(entries, shape=matrix.shape)
    if not (matrix.has_canonical_format and matrix.data.all()):
        matrix = matrix.copy()  # it shares its arrays with `values`
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
    names = names or _create_column_names(matrix.shape[1])
    if not np.isfinite(matrix.data).all():
        entry = np.argmin(np.isfinite(matrix.data))
        position = int(np.searchsorted(matrix.indptr, entry, side="right")) - 1
        name = names[matrix.indices[entry]]
        raise _create_non_finite_error(values, parameter, position, name, matrix.data[entry])
    return matrix, names


def _check_matrix_shape(shape: tuple[int, ...], parameter: str) -> None:
    if len(shape) != 2 or 0 in shape:
        raise create_error(parameter, f"must have rows and columns, but its shape is {shape}.")


def _create_column_names(column_count: int) -> tuple[str, ...]:
    return tuple(f"x{j + 1}" for j in range(column_count))


def _create_non_finite_error(
    values: object, parameter: str, position: int, column_name: str, value: float
) -> InputError:
    row, location = _locate_row(values, position)
    return create_error(
        parameter,
        f"must have no missing or infinite values, but column {column_name!r} is {value} at "
        f"{location}.",
        value=value,
        row=row,
        hint="Fill it in, or use `Study`.",
    )


def _check_numeric_frame(values: Any, parameter: str) -> tuple[Any, tuple[str, ...]]:
    frame = values.to_frame(values.name or "x1") if values.ndim == 1 else values
    names = tuple(str(column) for column in frame.columns)
    if len(set(names)) < len(names):
        duplicate_name = next(name for name in names if names.count(name) > 1)
        problem = f"has two columns named {duplicate_name!r}."
        raise create_error(parameter, problem, value=duplicate_name, hint="Rename or drop one.")
    for name, dtype in zip(names, frame.dtypes, strict=True):
        if dtype.kind not in "biuf":
            raise InputError(
                t"Column {name!r} of {Parameter(parameter)} is not numeric (its type is {dtype}).",
                parameter=parameter,
                value=name,
                hint="Code it as dummies first, or use `Study`, which does so for you.",
            )
    return frame, names


def _count_rows(values: Any) -> int:
    return values.shape[0] if is_sparse(values) else len(values)


def check_same_rows(**arguments: Any) -> None:
    """Raise if the arguments that are not None differ in length or in pandas index."""
    given_arguments = [(name, values) for name, values in arguments.items() if values is not None]
    for name, values in given_arguments[1:]:
        first_name, first_values = given_arguments[0]
        if _count_rows(values) != _count_rows(first_values):
            raise create_error(
                first_name,
                t"has {_count_rows(first_values)} rows but {Parameter(name)} has "
                t"{_count_rows(values)}.",
                hint="Give both for the same rows.",
            )
    indexes = [(name, values.index) for name, values in given_arguments if is_pandas(values)]
    for name, index in indexes[1:]:
        first_name, first_index = indexes[0]
        if not index.equals(first_index):
            raise create_error(
                first_name,
                t"and {Parameter(name)} have different indexes, so their rows may not match.",
                hint="Align them, or pass `.to_numpy()` if they are already in the same order.",
            )


def check_weights(
    weights: VectorLike | None, row_count: int, parameter: str = "weights"
) -> FloatArray:
    """Return non-negative weights with a positive sum, or `row_count` ones for None."""
    if weights is None:
        return np.ones(row_count)
    array = check_vector(weights, parameter)
    check_rows(array >= 0, weights, parameter, "not be negative", "Correct or remove that row.")
    if not array.any():
        raise create_error(parameter, "are all zero.", hint="At least one must be positive.")
    return array


def check_probabilities(values: VectorLike, parameter: str) -> FloatArray:
    """Return `values` as a vector, or raise unless each lies in [0, 1]."""
    array = check_vector(values, parameter)
    hint = "If these are percentages, divide them by 100." if array.max() > 1 else ""
    check_rows((array >= 0) & (array <= 1), values, parameter, "lie between 0 and 1", hint)
    return array


def check_float(
    value: object, parameter: str, minimum: float = -math.inf, maximum: float = math.inf
) -> float:
    """Return `value` as a finite float, or raise unless minimum <= value <= maximum."""
    if not isinstance(value, Real) or not math.isfinite(value):
        problem = f"must be one finite number, but found {value!r}."
        raise create_error(parameter, problem, value=value)
    if not minimum <= float(value) <= maximum:
        bounds_text = f"between {minimum:g} and {maximum:g}"
        if maximum == math.inf:
            bounds_text = f"at least {minimum:g}"
        raise create_error(parameter, f"must be {bounds_text}, but found {value}.", value=value)
    return float(value)


def check_integer(
    value: object, parameter: str, minimum: int = 0, maximum: float = math.inf
) -> int:
    """Return `value` as an int, or raise unless minimum <= value <= maximum."""
    if not isinstance(value, Integral) or isinstance(value, bool):
        raise create_error(parameter, f"must be a whole number, but found {value!r}.", value=value)
    check_float(value, parameter, minimum, maximum)
    return int(value)


def check_boolean(value: object, parameter: str) -> bool:
    """Return `value` as a bool, or raise unless it is True or False."""
    if not isinstance(value, bool | np.bool_):
        raise create_error(parameter, f"must be True or False, but found {value!r}.", value=value)
    return bool(value)


def check_choice(value: object, choices: Iterable[str], parameter: str) -> str:
    """Return the member of `choices` that equals `value`, ignoring letter case."""
    choices = list(choices)
    for choice in choices:
        if isinstance(value, str) and value.lower() == choice.lower():
            return choice
    hint = format_suggestion(value, choices)
    raise create_error(parameter, f"can't be {value!r}.", value=value, hint=hint)


def find_closest_match(value: object, choices: Iterable[object]) -> str | None:
    """Return the choice that is spelled most like `value`, or None if none is similar."""
    choice_by_lower_case = {str(choice).lower(): str(choice) for choice in choices}
    matches = get_close_matches(str(value).lower(), choice_by_lower_case, n=1)
    return choice_by_lower_case[matches[0]] if matches else None


def format_suggestion(value: object, choices: Iterable[object]) -> str:
    """Return a hint that names the closest of `choices`, or lists them if none is close."""
    names = list(dict.fromkeys(map(str, choices)))
    if (match := find_closest_match(value, names)) is not None:
        return f"Did you mean {match!r}?"
    ending = ", ..." if len(names) > MAX_CHOICES_LISTED else "."
    return f"Choose from {', '.join(map(repr, names[:MAX_CHOICES_LISTED]))}{ending}"
