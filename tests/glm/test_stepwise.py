"""What stepwise selection does beyond the stored comparison with R."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import helpers as h
from helpers.glm import select_stepwise_columns
from helpers.stats import get_family
from tests.glm.r_cases import TABLE

FORMULA = "cost ~ x * area + z + flag"


def test_forward_without_scope_starts_from_intercept():
    selection = h.select_stepwise(h.fit_glm(TABLE, FORMULA), "forward", k=0.5)
    expected = h.select_stepwise(h.fit_glm(TABLE, "cost ~ 1"), "forward", k=0.5, scope=FORMULA)
    assert selection.formulas == expected.formulas
    assert len(selection.formulas) > 2


@pytest.mark.parametrize("direction", ["forward", "backward", "both"])
@pytest.mark.parametrize("k", [0, 0.5, 2, 100])
def test_every_model_respects_marginality_and_lower(direction, k):
    fit = h.fit_glm(TABLE, "cost ~ x * area * flag + z")
    for formula in h.select_stepwise(fit, direction, k=k, lower="~ z").formulas:
        terms = {frozenset(term.split(":")) for term in h.fit_glm(TABLE, formula).terms}
        assert frozenset("z") in terms
        assert all(term - {name} in terms for term in terms if len(term) > 1 for name in term)


def test_selection_keeps_rows_of_first_model():
    selection = h.select_stepwise(h.fit_glm(TABLE, "cost ~ x + gappy"), k=5)
    assert selection.fit.terms == ("x",)
    expected = h.fit_glm(TABLE.dropna(), "cost ~ x")
    assert selection.fit.aic == pytest.approx(expected.aic)
    assert selection.fit.predict(TABLE[["x"]]).notna().all()


def test_additions_are_scored_as_fitted_when_a_margin_is_missing():
    selection = h.select_stepwise(h.fit_glm(TABLE, "cost ~ area:x"), "forward", scope="~ . + x + z")
    expected = h.fit_glm(TABLE, "cost ~ area:x + z").aic
    assert selection.candidates[0].loc["+ z", "aic"] == pytest.approx(expected)


@pytest.mark.parametrize("direction", ["forward", "backward", "both"])
def test_select_stepwise_columns_equals_select_stepwise(direction):
    fit = h.fit_glm(TABLE, FORMULA, "gamma", "log", "w", offset="small")
    expected = h.select_stepwise(fit, direction, k=1).fit
    X, y, weights, offset = fit.matrix.array, *TABLE[["cost", "w", "small"]].to_numpy().T
    selection = select_stepwise_columns(
        X,
        fit.matrix.term_columns,
        y,
        get_family("gamma"),
        weights,
        offset,
        direction=direction,
        k=1,
    )
    assert tuple(map(":".join, selection.terms)) == expected.terms
    assert list(selection.columns) == list(np.flatnonzero(selection.coefs))
    assert_allclose(selection.intercept + X @ selection.coefs + offset, expected.linear_predictor)


@pytest.mark.parametrize(
    ("family", "options", "parameter"),
    [
        ("quasipoisson", {}, "family"),
        ("tweedie", {}, "family"),
        ("poisson", {}, "family"),
        ("gaussian", {"direction": "up"}, "direction"),
        ("gaussian", {"criterion": "cp"}, "criterion"),
        ("gaussian", {"criterion": "bic", "k": 3}, "k"),
        ("gaussian", {"k": -1}, "k"),
        ("gaussian", {"scope": "~ z"}, "scope"),
        ("gaussian", {"scope": "~ . + gappy"}, "scope"),
        ("gaussian", {"scope": "~ . + absent"}, "scope"),
        ("gaussian", {"scope": "~ . + cost"}, "scope"),
        ("gaussian", {"lower": "~ z"}, "lower"),
    ],
)
def test_select_stepwise_rejects_invalid_input(family, options, parameter):
    fit = h.fit_glm(TABLE, "cost ~ x", family)
    with pytest.raises(h.InputError) as error:
        h.select_stepwise(fit, **options)
    assert error.value.parameter == parameter
