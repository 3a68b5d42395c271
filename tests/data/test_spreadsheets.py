"""Formula escaping and error values."""

import pytest

from helpers.data import escape_spreadsheet_formula, is_missing_marker, unescape_spreadsheet_formula


@pytest.mark.parametrize("cell", ["=1+1", "@SUM(A1)", "+A1", "-2+3", " =A1", "\t=A1"])
def test_escape_spreadsheet_formula_adds_reversible_apostrophe(cell):
    assert escape_spreadsheet_formula(cell) == "'" + cell
    assert unescape_spreadsheet_formula("'" + cell) == cell


@pytest.mark.parametrize(
    "cell", ["-3.5", "-1e-05", "-$1,200", "-", "007", "a=b", "'s-Hertogenbosch"]
)
def test_escape_spreadsheet_formula_keeps_other_cells(cell):
    assert escape_spreadsheet_formula(cell) == unescape_spreadsheet_formula(cell) == cell


@pytest.mark.parametrize(
    "cell",
    ["#SPILL!", "#WERT!", "#NV", "#¡DIV/0!", "#¿NOMBRE?", "#N/D", "#ДЕЛ/0!", "#Н/Д", "Err:502"],
)
def test_is_missing_marker_accepts_localized_error_values(cell):
    assert is_missing_marker(cell)


@pytest.mark.parametrize("cell", ["#1", "#A12", "#FF0000", "#wow!", "#", "Error", "None"])
def test_is_missing_marker_rejects_ordinary_labels(cell):
    assert not is_missing_marker(cell)
