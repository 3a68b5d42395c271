"""`fit_glm`, `compute_drop1` and `select_stepwise` against R's stored answers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import helpers as h
from helpers.glm import DIAGNOSTIC_KINDS, compute_diagnostic_points
from tests.glm.r_cases import CASES, STORED_ROW_COUNT, TABLE, fit_case, load_reference

REFERENCE = load_reference()
FITTED_NAMES = [name for name in CASES if "has_failed" not in REFERENCE[name]]


def convert_r_numbers(values):
    array = np.array(values, dtype=object)
    return np.where(array == "NA", np.nan, array).astype(float)


def assert_equals_r(actual, expected):
    assert_allclose(actual, convert_r_numbers(expected), rtol=1e-6, atol=1e-12)


def check_fit(fit, table, expected):
    assert list(fit.coefficients.index) == expected["names"]
    assert_equals_r(fit.last_iteration.drop(list(fit.aliased)), expected["coefficients"])
    deviances = [fit.deviance, fit.null_deviance, fit.df_residual, fit.df_null]
    statistics = [*deviances, fit.dispersion, fit.aic, fit.bic, fit.iteration_count]
    assert_equals_r(statistics, expected["statistics"])
    row_statistics = [
        *map(fit.compute_residuals, ["deviance", "pearson", "working", "response"]),
        *(fit.compute_residuals(kind, standardized=True) for kind in ["deviance", "pearson"]),
        fit.leverage,
        fit.cooks_distance,
        fit.predict(table).loc[fit.response.index],
    ]
    actual = np.array(row_statistics)[:, :STORED_ROW_COUNT]
    # R has no influence measures for a row of weight 0.
    actual[4:8, fit.inputs.data.weights[:STORED_ROW_COUNT] == 0] = np.nan
    assert_equals_r(actual, expected["rows"])
    drop1 = fit.compute_drop1("Chisq").table
    assert_equals_r(drop1[["df", "deviance", "p_value"]], expected["drop1"])


def check_selection(selection, expected):
    assert list(selection.fit.terms) == expected["terms"]
    # R takes a last step that raises the AIC, but leaves it out of its table.
    steps = selection.steps[~(selection.steps["aic"].diff() > 1e-7)]
    assert list(steps["change"]) == expected["steps"]
    assert_equals_r(steps["aic"], expected["criteria"])


@pytest.mark.parametrize("name", FITTED_NAMES)
def test_fit_glm_equals_r(name):
    check_fit(fit_case(CASES[name]), TABLE, REFERENCE[name])


@pytest.mark.parametrize("name", [name for name in CASES if name not in FITTED_NAMES])
def test_fit_glm_fails_where_r_fails(name):
    with pytest.raises(h.ConvergenceError):
        fit_case(CASES[name])


@pytest.mark.parametrize("name", [name for name in CASES if "steps" in REFERENCE[name]])
def test_select_stepwise_takes_r_steps(name):
    selection = h.select_stepwise(fit_case(CASES[name]), **CASES[name]["step"])
    check_selection(selection, REFERENCE[name])


def test_confidence_intervals_equal_r():
    fit, expected = fit_case(CASES["zero weights"]), REFERENCE["zero weights"]["intervals"]
    assert_equals_r(fit.compute_confidence_intervals(0.9)[["lower", "upper"]], expected)
    ratios = fit.compute_confidence_intervals(0.9, exponentiate=True)
    assert_equals_r(ratios[["lower", "upper"]], np.exp(expected))


@pytest.mark.parametrize("kind", DIAGNOSTIC_KINDS)
def test_diagnostic_points_equal_r(kind):
    points = compute_diagnostic_points(fit_case(CASES["zero weights"]), kind)
    expected = REFERENCE["zero weights"]["plots"][kind]
    order, r_order = np.argsort(points.y), np.argsort(expected["points"]["y"])
    assert_equals_r(points.x[order], np.array(expected["points"]["x"])[r_order])
    assert_equals_r(points.y[order], np.array(expected["points"]["y"])[r_order])
    row_numbers = points.index[points.extreme_positions] + 1  # R counts from 1
    assert set(map(str, row_numbers)) == set(expected["labels"]) - {"Cook's distance"}
    if kind == "qq":
        assert_equals_r(points.fit_quartile_line(), expected["line"])
    else:
        assert_equals_r(points.smooth(), [expected["smooth"]["x"], expected["smooth"]["y"]])
