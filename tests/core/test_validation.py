"""The validators of public functions' arguments."""

import numpy as np
import pandas as pd
import pytest

from helpers.core import validation
from helpers.core.errors import InputError


def capture_error(function, *args, **kwargs):
    with pytest.raises(InputError) as raised:
        function(*args, **kwargs)
    return raised.value


@pytest.mark.parametrize("values", [[1, 2], [[1], [2]], pd.Series([1, 2], dtype="Int64")])
def test_check_vector_returns_floats(values):
    array = validation.check_vector(values, "y")
    assert (array.tolist(), array.dtype) == ([1, 2], float)


@pytest.mark.parametrize(
    ("values", "row"),
    [
        ([1, np.inf], 1),
        (pd.Series([1, None], index=["a", "b"], dtype="Int64"), "b"),
        (np.ma.array([1, 2], mask=[True, False]), 0),
        ([], None),
        (3, None),
        (["a"], None),
        ([[1, 2]], None),
        (pd.Series(pd.to_datetime(["2024-01-01"])), None),
    ],
)
def test_check_vector_reports_invalid_row(values, row):
    error = capture_error(validation.check_vector, values, "y")
    assert (error.parameter, error.row) == ("y", row)


def test_check_matrix_returns_column_names():
    assert validation.check_matrix([[1, 2]])[1] == ("x1", "x2")
    array, names = validation.check_matrix(pd.DataFrame({"a": [True], 7: [2]}))
    assert (array.tolist(), names) == ([[1, 2]], ("a", "7"))


def test_check_matrix_reports_invalid_cell_or_column():
    frame = pd.DataFrame({"a": [1, np.nan]}, index=[10, 20])
    assert capture_error(validation.check_matrix, frame).row == 20
    assert capture_error(validation.check_matrix, frame.assign(b="text")).value == "b"
    assert capture_error(validation.check_matrix, frame[["a", "a"]]).value == "a"


def test_check_same_rows_compares_lengths_and_indexes():
    y = pd.Series([1, 2])
    validation.check_same_rows(y=y, pred=[3, 4], weights=None)
    assert capture_error(validation.check_same_rows, y=y, pred=[3]).parameter == "y"
    assert capture_error(validation.check_same_rows, y=y, pred=y[::-1]).parameter == "y"


def test_check_weights_defaults_to_ones_and_rejects_invalid_weights():
    assert validation.check_weights(None, 2).tolist() == [1, 1]
    assert capture_error(validation.check_weights, [1, -1], 2).row == 1
    assert capture_error(validation.check_weights, [0, 0], 2).parameter == "weights"


def test_check_probabilities_accepts_only_unit_interval():
    assert validation.check_probabilities([0, 1], "pred").tolist() == [0, 1]
    assert capture_error(validation.check_probabilities, [0.5, 50], "pred").value == 50


@pytest.mark.parametrize(
    ("check", "valid_values", "invalid_values"),
    [
        (validation.check_float, [0, 0.5, np.float32(1)], [-0.1, 1.1, np.inf, "1", None]),
        (validation.check_integer, [0, np.int8(1)], [-1, 2, 1.0, True]),
    ],
)
def test_scalar_checks_enforce_type_and_inclusive_bounds(check, valid_values, invalid_values):
    assert [check(value, "x", 0, 1) for value in valid_values] == valid_values
    errors = [capture_error(check, value, "x", 0, 1) for value in invalid_values]
    assert [error.value for error in errors] == invalid_values


def test_check_boolean_rejects_truthy_values():
    assert validation.check_boolean(np.True_, "flag") is True
    assert capture_error(validation.check_boolean, "false", "flag").value == "false"


def test_check_choice_ignores_case_and_suggests_closest():
    choices = ["gamma", "poisson"]
    assert validation.check_choice("Poisson", choices, "family") == "poisson"
    error = capture_error(validation.check_choice, "gama", choices, "family")
    assert error.hint == "Did you mean 'gamma'?"
    assert validation.find_closest_match("xyz", choices) is None


def test_create_error_never_renders_column_name_as_parameter():
    for name, expected in [
        ("time", "FLAG is bad."),
        (validation.ColumnName("time"), "`time` is bad."),
    ]:
        assert validation.create_error(name, "is bad.").render(lambda _: "FLAG") == expected
