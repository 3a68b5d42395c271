import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from formulaic import model_matrix

import helpers as h
from tests.workflow.tables import append_test_rows, make_counts, make_policies

R_COLUMN_PRODUCTS = json.loads(Path(__file__).with_name("model_matrix.json").read_bytes())


def test_design_columns_equal_r_model_matrix_for_random_formulas():
    i = np.arange(1, 361)
    training = pd.DataFrame(
        {
            "a": np.array(["p", "q", "r"])[i % 3],
            "b": np.array(["no", "yes"])[i // 3 % 2],
            "c": np.array(["u", "v", "w"])[i // 6 % 3],
            "x": np.sin(i),
            "z": 2 + np.cos(2.3 * i),
            "y": np.cos(i),
        }
    )
    table, options = append_test_rows(training)
    mismatches = []
    for formula, expected in R_COLUMN_PRODUCTS.items():
        X = h.Study(table, formula=f"y ~ {formula}", **options).design().X
        if np.sort(np.sqrt(i) @ X).tolist() != pytest.approx(expected, abs=1e-5):
            mismatches.append(formula)
    assert len(R_COLUMN_PRODUCTS) > 150
    assert mismatches == []


@pytest.mark.parametrize(
    "terms",
    [
        "area * C(cars) * years",
        "log(age + 1) + exp(years):area + I(age**2 / 100)",
        "poly(age, 3) + scale(years) + center(gamma)",
        "bs(age, df=5):area",
    ],
)
def test_transform_columns_equal_formulaic(terms):
    data = make_policies().replace({"isle": "east", "moor": "east"}).assign(cars=np.arange(400) % 2)
    references = {name: level for name, level in [("area", "east"), ("cars", 0)] if name in terms}
    study = h.Study(data, formula=f"gaussian ~ {terms}", reference=references)
    actual = study.design().X.to_numpy()
    expected = model_matrix(terms, data.loc[study.train_rows]).to_numpy()[:, 1:]
    assert actual.shape == expected.shape
    for column in expected.T:
        assert np.abs(actual - column[:, None]).max(axis=0).min() < 1e-9


def test_formula_accepts_r_operators_and_quoted_names():
    data = make_policies().rename(columns={"age": "driver.age", "years": "class", "gamma": "a `b`"})
    study = h.Study(
        data,
        formula="gaussian ~ I(driver.age^2) + pmin(class, .5) + is.na(value) + log(`a ``b```)"
        " + I(driver.age < 30 & area != 'north' | !(class > 0.3))"
        " + cut(driver.age, c(30, 60, Inf))",
    )
    training = data.loc[study.train_rows]
    age, years = training["driver.age"], training["class"]
    expected = [
        age**2,
        years.clip(upper=0.5),
        training["value"].isna(),
        np.log(training["a `b`"]),
        (age < 30) & (training["area"] != "north") | (years <= 0.3),
        age <= 30,
        age > 60,
    ]
    np.testing.assert_allclose(study.design().X, np.column_stack(expected).astype(float))


def test_formula_dot_expands_to_usable_columns_and_log_offset_sets_exposure():
    data = make_policies()[["poisson", "age", "value", "area", "years"]].assign(id=np.arange(400))
    study = h.Study(data, formula="poisson ~ . - value + offset(log(years))", family="poisson")
    assert (study.predictors, study.spec.exposure) == (("age", "area"), "years")


def test_formula_does_not_read_subtracted_columns():
    data = make_counts(start=pd.date_range("2024-01-01", periods=400), notes=["?", *range(399)])
    study = h.Study(data, formula="poisson ~ . - (start + notes) - poisson")
    assert study.predictors == ("age", "area", "years")
    assert set(study.audit.left_out) == {"start", "notes"}


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ("__import__('os').getcwd()", "not an allowed transform"),
        ("I(open('written', 'w'))", "not an allowed transform"),
        ("np.log(age)", "not an allowed transform"),
        ("I((age).real)", "can't use"),
        ("I([age for _ in age])", "can't use"),
        ("I(age[0])", "can't use"),
        ("I(lambda: age)", "can't use"),
        ("{age + 1}", "can't use"),
        ("I(1 + 2)", "names no column"),
        ("log(age, 2)", "one argument"),
        ("log(poly(age, 2))", "several columns"),
        ("poly(age, 1000)", "1 to 20"),
        ("poly(binomial, 2)", "different values"),
        ("C(area, ref='east')", "`reference`"),
        ("log(area)", "holds categories"),
        ("I(age == 'old')", "holds numbers"),
        ("I(area == 'suoth')", "Did you mean 'south'"),
        ("log(poisson)", "not a finite number at row 1.*poisson is 0"),
        ("I(log(-age) > 0)", "not a finite number"),
        ("I(age^9^9^9)", "not a finite number"),
        ("log(age", "never closes"),
        ("age + + * value", "can't be read"),
        ("age value", "can't be read"),
        ("age - 1", "intercept"),
        ("2:age", "number for a term"),
        ("aeg", "Did you mean 'age'"),
        (".^9", "too many interactions"),
        ("age + offset(log(years))", "poisson family"),
    ],
)
def test_formula_error_names_cause(terms, cause):
    with pytest.raises(h.InputError, match=cause) as raised:
        h.Study(make_policies(), formula=f"gaussian ~ {terms}")
    assert raised.value.parameter == "formula"


@pytest.mark.parametrize(
    ("options", "parameter"),
    [
        ({"formula": "log(gamma) ~ age"}, "formula"),
        ({"response": "gaussian", "formula": "gamma ~ age"}, "response"),
        ({"formula": "gaussian ~ "}, "predictors"),
    ],
)
def test_formula_rejects_invalid_sides(options, parameter):
    with pytest.raises(h.InputError) as raised:
        h.Study(make_policies(), **options)
    assert raised.value.parameter == parameter
