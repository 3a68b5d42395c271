import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import helpers as h
from tests.workflow.tables import FAMILY_NAMES, SMALL_GRID, get_options, make_policies


def make_planned_policies():
    return make_policies().assign(plan=lambda table: 0.2 + table["age"] / 200)


@pytest.mark.parametrize("family", FAMILY_NAMES)
def test_current_plan_is_limit_of_large_penalty(family, tmp_path):
    data = make_planned_policies()
    study = h.Study(data, **get_options(family), current_plan="plan", alphas=[1], lambdas=[1e6])
    study.model.save(tmp_path / "model.json")
    model = h.load_model(tmp_path / "model.json")
    plan = data["plan"]
    plan_eta = {"gaussian": plan, "binomial": np.log(plan / (1 - plan))}.get(family, np.log(plan))
    assert_allclose(model.predict(data, rate=True, link=True) - plan_eta, model.intercept)
    assert "plan" in model.inputs


def test_current_plan_enters_beside_exposure_as_in_statsmodels():
    data = make_planned_policies()
    formula = "poisson ~ age + offset(log(plan))"
    study = h.Study(data, None, "poisson", formula=formula, exposure="years", lambdas=[0])
    rows = data.loc[study.train_rows]
    expected = sm.GLM(
        rows["poisson"],
        sm.add_constant(rows["age"]),
        sm.families.Poisson(),
        offset=np.log(rows["plan"] * rows["years"]),
    ).fit()
    assert study.spec.current_plan == "plan"
    assert_allclose(study.model.coef, expected.params, rtol=1e-4)


@pytest.mark.parametrize("rate", [0, -1, np.nan])
def test_current_plan_rejects_rate_without_logarithm(rate):
    data = make_planned_policies()
    data.loc[1007, "plan"] = rate
    with pytest.raises(h.InputError) as error:
        h.Study(data, **get_options("poisson"), current_plan="plan")
    assert (error.value.parameter, error.value.row) == ("plan", 1007)


@pytest.mark.parametrize(
    ("penalty_factor", "expected"),
    [
        ({"value": 0}, {"value", "log(value)", "is.na(value)"}),
        ({"value": 0, "log( value )": 1}, {"value", "is.na(value)"}),
        ({"value:age": 0}, {"age:value"}),
    ],
)
def test_penalty_factor_exempts_named_terms(penalty_factor, expected):
    study = h.Study(
        make_policies(),
        formula="gaussian ~ age * value + log(value) + area",
        penalty_factor=penalty_factor,
        alphas=[1],
        lambdas=[1e3],
    )
    assert {name for name, coef in study.model.coefs.items() if coef} == expected
    assert set(study.stability(2).frequency.loc[lambda share: share > 0].index) == expected


@pytest.mark.parametrize("metric", ["mse", "rmse"])
def test_penalty_factor_is_scored_with_each_folds_own_design(metric):
    data = make_policies()[["age", "value", "gaussian"]]
    options = {"alphas": [1], "lambdas": [1e3], "folds": 3, "metric": metric}
    study = h.Study(data, "gaussian", penalty_factor={"value": 0}, **options)
    training, errors = data.loc[study.train_rows], []
    for fold in range(3):
        is_fitting_row = study.fold_ids != fold
        value = training["value"]
        X = np.column_stack([value**0, value.fillna(value[is_fitting_row].median()), value.isna()])
        fit = sm.OLS(training["gaussian"][is_fitting_row], X[is_fitting_row]).fit()
        errors += list(training["gaussian"][~is_fitting_row] - fit.predict(X[~is_fitting_row]))
    mse = np.mean(np.square(errors))
    assert study.choice.mean == pytest.approx(mse if metric == "mse" else mse**0.5, rel=1e-6)


def test_screening_keeps_unpenalized_terms():
    data = make_policies()[["age", "area", "years", "gaussian"]]
    study = h.Study(data, "gaussian", screen=1, penalty_factor={"years": 0}, **SMALL_GRID)
    assert list(study.model.coefs) == ["age", "years"]


def test_repeats_average_means_and_standard_errors():
    single_grid, repeated_grid = (
        h.Study(make_policies(), **get_options("poisson"), **SMALL_GRID, repeats=count).tune()
        for count in (1, 4)
    )
    losses = repeated_grid.fold_losses.to_numpy().reshape(-1, 4, 3)
    shares = repeated_grid.fold_weights.reshape(4, 3) / single_grid.fold_weights.sum()
    means = (losses * shares).sum(axis=2)
    standard_errors = np.sqrt(((losses - means[..., None]) ** 2 * shares).sum(axis=2) / 2)
    assert_allclose(losses[:, 0], single_grid.fold_losses)
    assert len(np.unique(losses[0])) == 12
    assert_allclose(repeated_grid.table["mean"], means.mean(axis=1))
    assert_allclose(repeated_grid.table["se"], standard_errors.mean(axis=1))


@pytest.mark.parametrize("labels", [["b", "a"], [10, 2, 3, 1]])
def test_fold_ids_set_folds_of_tuning_and_comparison(labels):
    data = make_policies()[["age", "gaussian"]].assign(fold=np.resize(labels, 400))
    study = h.Study(data, "gaussian", fold_ids="fold", alphas=[1])
    expected = data.loc[study.train_rows, "fold"].map(sorted(labels).index)
    assert (study.predictors, study.spec.folds) == (("age",), len(labels))
    assert study.tune().fold_ids.tolist() == expected.tolist()
    assert study.compare().predictions["fold"].tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("options", "parameter"),
    [
        ({"fold_ids": "age"}, "fold_ids"),
        ({"fold_ids": "value"}, "value"),
        ({"fold_ids": "area", "groups": "home"}, "fold_ids"),
        ({"fold_ids": "area", "time": "age"}, "fold_ids"),
        ({"fold_ids": "area", "repeats": 2}, "repeats"),
        ({"time": "age", "repeats": 2}, "repeats"),
        ({"repeats": 0}, "repeats"),
        ({"penalty_factor": {"agee": 0}}, "penalty_factor"),
        ({"penalty_factor": {"age": -1}}, "penalty_factor"),
        ({"penalty_factor": dict.fromkeys(["age", "value", "area"], 0)}, "penalty_factor"),
        ({"current_plan": "years"}, "current_plan"),
        ({"cap": 0}, "cap"),
        ({"row_filter": "age > 200"}, "row_filter"),
    ],
)
def test_study_rejects_invalid_pricing_option(options, parameter):
    data = make_policies()
    data["home"] = pd.Series(np.arange(400) // 4, data.index)
    with pytest.raises(h.InputError) as error:
        h.Study(data, **get_options("poisson"), **options)
    assert error.value.parameter == parameter
