"""What `fit_glm` does beyond the stored comparison with R: its inputs, errors and separation."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import helpers as h
from tests.glm.r_cases import TABLE


def fit_estimates(*arguments, **options):
    return h.fit_glm(*arguments, **options).coefficients["estimate"]


def test_fit_glm_matches_hand_calculation():
    table = pd.DataFrame({"area": list("AABB"), "claims": [1, 3, 4, 8], "years": [1, 1, 1, 1]})
    fit = h.fit_glm(table, "claims ~ area + offset(log(years))", "poisson")
    assert_allclose(fit.coefficients["estimate"], np.log([2, 3]))
    assert_allclose(fit.coefficients["std_error"], np.sqrt([1 / 4, 1 / 4 + 1 / 12]), rtol=1e-4)
    assert_allclose(fit.predict(table.assign(years=2)), [4, 4, 12, 12])
    assert_allclose(fit.predict(link=True), np.log([2, 2, 6, 6]))
    assert_allclose(np.diag(fit.covariance), fit.coefficients["std_error"] ** 2)


@pytest.mark.parametrize(
    ("spelling", "name", "link"),
    [
        ("Gamma", "gamma", "inverse"),
        ("inverse.gaussian", "inverse_gaussian", "1/mu^2"),
        ("quasi-Poisson", "quasipoisson", "log"),
        ("tweedie", "tweedie", "log"),
    ],
)
def test_fit_glm_accepts_family_spellings(spelling, name, link):
    family = h.fit_glm(TABLE, "cost ~ x", spelling).family
    assert (family.name, family.link.name) == (name, link)


def test_reference_is_first_in_categorical_order_or_as_requested():
    ordered_table = TABLE.assign(
        area=pd.Categorical(TABLE["area"], ["unused", "c", "b", "A"], True)
    )
    assert list(fit_estimates(ordered_table, "cost ~ area").index[1:]) == ["areab", "areaA"]
    estimates = fit_estimates(TABLE, "cost ~ area + factor(k)", reference={"area": "c", "k": 3})
    assert list(estimates.index[1:]) == ["areaA", "areab", "factor(k)1", "factor(k)2"]
    intercept = fit_estimates(TABLE, "cost ~ area", reference={"area": "c"}).iloc[0]
    assert intercept == pytest.approx(TABLE.query("area == 'c'")["cost"].mean())


def test_reference_of_response_changes_event():
    fit = h.fit_glm(TABLE, "lapse ~ x", "binomial", reference={"lapse": "yes"})
    assert fit.event == "no"
    assert_allclose(fit.coefficients["estimate"], -fit_estimates(TABLE, "binary ~ x", "binomial"))


def test_offset_and_weights_forms_are_equivalent():
    expected = h.fit_glm(TABLE, "count ~ x + offset(log(years))", "poisson", weights="w")
    offset = np.log(TABLE["years"])
    text_offset_fit = h.fit_glm(
        TABLE, "count ~ x", "poisson", weights=TABLE["w"], offset="log(years)"
    )
    array_offset_fit = h.fit_glm(
        TABLE, "count ~ x", "poisson", weights=list(TABLE["w"]), offset=offset
    )
    assert_allclose(text_offset_fit.predict(TABLE), expected.fitted_values)
    assert_allclose(array_offset_fit.predict(TABLE, offset=offset), expected.fitted_values)
    with pytest.raises(h.InputError) as error:
        array_offset_fit.predict(TABLE)
    assert error.value.parameter == "offset"


@pytest.mark.parametrize("dtype", [None, "nullable", object])
@pytest.mark.parametrize("column", ["count", "x", "area", "flag", "w", "years"])
def test_rows_with_missing_values_are_omitted(column, dtype):
    table = TABLE.set_axis([f"row {index}" for index in TABLE.index])
    values = table[column].astype(object).mask(table.index == "row 5", None)
    values_by_dtype = {
        None: values.infer_objects(),
        "nullable": values.convert_dtypes(),
        object: values,
    }
    table[column] = values_by_dtype[dtype]
    arguments = "count ~ x + area + flag + offset(log(years))", "poisson", None, "w"
    fit = h.fit_glm(table, *arguments)
    assert (fit.row_count, fit.omitted_row_count) == (59, 1)
    assert "row 5" not in fit.leverage.index
    pd.testing.assert_series_equal(
        fit.coefficients["estimate"], fit_estimates(TABLE.drop(5), *arguments)
    )
    assert np.isnan(fit.predict(table)["row 5"]) == (column not in ("count", "w"))


def test_predict_uses_fitted_transforms_and_levels():
    formula = "cost ~ poly(x, 2) + scale(z) + area + cut(years, c(0, 1, 2)) + I(band == 'ab')"
    fit = h.fit_glm(TABLE, formula, "gamma", "log")
    for row in range(6):
        assert_allclose(fit.predict(TABLE.iloc[[row]]), fit.fitted_values.iloc[row])
    assert fit.predict(TABLE.iloc[:0]).empty


def test_spline_is_extrapolated_as_a_cubic():
    table = TABLE.assign(y=TABLE["x"] ** 3)
    assert_allclose(h.fit_glm(table, "y ~ bs(x, df = 5)").predict(pd.DataFrame({"x": [7]})), 343)


def test_predict_rejects_level_that_was_not_fitted():
    table = TABLE.assign(area=TABLE["area"].astype("category"))
    fit = h.fit_glm(table.query("area != 'c'"), "cost ~ area")
    with pytest.raises(h.InputError) as error:
        fit.predict(table)
    first_row = table.index[table["area"] == "c"][0]
    assert (error.value.parameter, error.value.value, error.value.row) == ("area", "c", first_row)


def test_fit_is_independent_of_later_edits_and_can_be_pickled():
    table = TABLE.copy()
    fit = h.fit_glm(table, "cost ~ x + z", "gamma", weights="fractional_w")
    expected = fit.compute_drop1().table
    table.loc[:, ["cost", "x", "fractional_w"]] = 1.0
    fitted_values = fit.fitted_values
    fitted_values[:] = 0.0
    restored_fit = pickle.loads(pickle.dumps(fit))
    pd.testing.assert_frame_equal(restored_fit.compute_drop1().table, expected)
    assert_allclose(
        h.select_stepwise(restored_fit, k=0).fit.fitted_values, restored_fit.fitted_values
    )


@pytest.mark.parametrize(
    ("response", "family", "link"),
    [
        ("binary", "binomial", "logit"),
        ("binary", "binomial", "probit"),
        ("binary", "binomial", "cloglog"),
        ("count", "poisson", "log"),
        ("loss", "tweedie", "log"),
    ],
)
def test_level_without_events_diverges_alone(response, family, link):
    has_no_events = TABLE["area"] == "c"
    table = TABLE.assign(y=TABLE[response].mask(has_no_events, 0))
    fit = h.fit_glm(table, "y ~ x + area", family, link)
    assert (fit.diverged, fit.separated_row_count) == (("areac",), has_no_events.sum())
    assert fit.coefficients.loc["areac", "estimate"] == -np.inf
    assert fit.coefficients.loc["areac"].iloc[1:].isna().all()
    assert fit.compute_confidence_intervals().loc["areac", ["lower", "upper"]].isna().all()
    assert np.isfinite(fit.last_iteration).all(axis=None)
    expected = fit_estimates(table[~has_no_events], "y ~ x + area", family, link)
    assert_allclose(fit.coefficients["estimate"].drop("areac"), expected, rtol=1e-3)


def test_reference_without_events_makes_intercept_diverge():
    fit = h.fit_glm(TABLE, "rare ~ x + double_x + area", "binomial", reference={"area": "c"})
    assert fit.aliased == ("double_x",)
    assert fit.diverged == ("(Intercept)", "areaA", "areab")
    assert list(fit.coefficients.loc[list(fit.diverged), "estimate"]) == [-np.inf, np.inf, np.inf]


@pytest.mark.parametrize("response", ["I(x > 3)", "I(x + z > 3)", "I(x > 99)"])
def test_complete_separation_leaves_no_estimate(response):
    fit = h.fit_glm(TABLE, f"{response} ~ x + z", "binomial")
    assert fit.separated_row_count == len(TABLE)
    assert np.isinf(fit.coefficients["estimate"]).all()


def test_large_finite_coefficient_is_not_diverged():
    x = np.r_[np.linspace(-50, 50, 200), 0.1, -0.1]
    fit = h.fit_glm(pd.DataFrame({"x": x, "y": np.r_[x[:200] > 0, 0, 1]}), "y ~ x", "binomial")
    assert fit.fitted_values.min() < 1e-15
    assert fit.diverged == ()


def test_saturated_fit_has_no_dispersion():
    fit = h.fit_glm(TABLE.head(2), "cost ~ x")
    assert fit.df_residual == 0
    assert np.isnan(fit.dispersion)
    assert list(fit.leverage) == [1, 1]
    assert list(fit.compute_residuals()) == [0, 0]


@pytest.mark.parametrize(
    ("formula", "options", "parameter"),
    [
        ("cost ~ x", {"family": "normal"}, "family"),
        ("cost ~ x", {"link": "logit"}, "link"),
        ("cost ~ x", {"power": 1.5}, "power"),
        ("loss ~ x", {"family": "tweedie", "power": 2}, "power"),
        ("count ~ x", {"family": "poisson", "max_iter": 1}, "max_iter"),
        ("~ x", {}, "formula"),
        ("cost ~ x - 1", {}, "formula"),
        ("cost ~ x z", {}, "formula"),
        ("cost ~ cost + x", {}, "formula"),
        ("cost ~ absent", {}, "formula"),
        ("cost ~ log(z)", {}, "formula"),
        ("cost ~ x:offset(z)", {}, "formula"),
        ("cost ~ I(gappy > 1 | x > 2)", {}, "formula"),
        ("cost ~ I(area == 'B')", {}, "formula"),
        ("cost ~ cut(x, c(3))", {}, "formula"),
        ("cost ~ bs(pmax(x, 4), df = 6)", {}, "formula"),
        ("cost ~ __import__('os')", {}, "formula"),
        ("cbind(events, trials) ~ x", {"family": "binomial"}, "formula"),
        ("cost ~ cut(x, c(2, 3, 4))", {}, "x"),
        ("lapse ~ x", {}, "family"),
        ("area ~ x", {"family": "binomial"}, "area"),
        ("events ~ x", {"family": "binomial"}, "events"),
        ("loss ~ x", {"family": "inverse_gaussian"}, "loss"),
        ("loss ~ x", {"link": "log"}, "loss"),
        ("cost ~ x", {"weights": "z"}, "weights"),
        ("cost ~ x", {"weights": "area"}, "weights"),
        ("cost ~ x", {"weights": [1, 2]}, "weights"),
        ("cost ~ x", {"offset": TABLE["z"][::-1]}, "offset"),
        ("cost ~ area", {"reference": {"area": "d"}}, "reference"),
        ("cost ~ x", {"reference": {"x": 1}}, "reference"),
    ],
)
def test_fit_glm_rejects_invalid_input(formula, options, parameter):
    with pytest.raises(h.InputError) as error:
        h.fit_glm(TABLE, formula, **options)
    assert error.value.parameter == parameter


def test_fit_glm_imports_no_compiler():
    code = (
        "import sys, pandas, helpers as h\n"
        "fit = h.fit_glm(pandas.DataFrame({'x': [1, 2, 4], 'y': [1, 3, 2]}), 'y ~ x', 'poisson')\n"
        "h.r.format_summary(fit), h.r.print(h.select_stepwise(fit))\n"
        "assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
