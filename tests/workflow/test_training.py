"""No held-out or test row influences a fit."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import helpers as h
from tests.workflow.tables import SMALL_GRID, get_options, make_policies

FORMULA = "~ poly(age, 2) + scale(value) * area + bs(value, df=4)"


def collect_results_before_assess(study):
    return [
        repr(study),
        repr(study.audit),
        study.fold_ids.to_json(),
        study.tune().fold_losses.to_csv(),
        study.compare().predictions.to_csv(),
        study.stability(3).coefs.to_csv(),
        study.actual_vs_expected("area").to_csv(),
        study.model.to_json(),
    ]


@pytest.mark.parametrize("family", ["gaussian", "binomial", "poisson", "tweedie"])
@pytest.mark.parametrize(("seed", "time"), [(0, None), (1, None), (2, "period")])
def test_corrupting_test_rows_changes_nothing_before_assess(family, seed, time):
    data = make_policies(seed=seed).assign(period=np.arange(400) // 80, person=np.arange(400) // 2)
    data = data if seed else data.drop(columns="person")
    options = (
        get_options(family)
        | SMALL_GRID
        | {"predictors": None, "formula": FORMULA, "screen": 6, "time": time}
    )
    clean_study = h.Study(data, **options)
    rows = clean_study.test_rows
    data.loc[rows, ["age", "value", "area", "years"]] = [-999.0, np.nan, "mars", 7.0]
    if family != "binomial":  # whose classes are the split's strata
        data.loc[rows, family] = 1000
    corrupt_study = h.Study(data, **options)
    assert collect_results_before_assess(corrupt_study) == collect_results_before_assess(
        clean_study
    )
    assert corrupt_study.assessment is None
    assert corrupt_study.assess().score != clean_study.assess().score


def test_test_rows_decide_no_column_role_or_type():
    data = make_policies().assign(constant=1.0, serial=np.arange(400))[
        ["gaussian", "age", "constant", "serial"]
    ]
    clean_study = h.Study(data, "gaussian")
    data = data.astype({"age": object})
    data.loc[clean_study.test_rows, ["age", "constant", "serial"]] = ["unknown", 2.0, 7]
    corrupt_study = h.Study(data, "gaussian")
    assert corrupt_study.model.to_json() == clean_study.model.to_json()
    assert set(corrupt_study.audit.left_out) == {"constant", "serial"}
    with pytest.raises(h.InputError, match="`age` must hold numbers.*unknown"):
        corrupt_study.assess()


@pytest.mark.parametrize("screen", [None, 5])
@pytest.mark.parametrize("family", ["gaussian", "poisson"])
def test_corrupting_held_out_rows_keeps_the_fold_fit(family, screen):
    data = make_policies()
    options = get_options(family) | SMALL_GRID | {"predictors": None, "formula": FORMULA}
    options |= {"screen": screen, "reference": {"area": "north"}}
    clean_study = h.Study(data, **options)
    held_out = clean_study.train_rows[clean_study.fold_ids == 1]
    data.loc[held_out, ["age", "value", "area", family]] = [1e6, 1e6, "isle", 50]
    corrupt_study = h.Study(data, **options)
    assert_frame_equal(corrupt_study.learned(1), clean_study.learned(1))
    actual, expected = (study.fold_path(1, 0.5, [0.05]) for study in (corrupt_study, clean_study))
    assert actual.coef(0.05).equals(expected.coef(0.05))
    assert not corrupt_study.learned(0).equals(clean_study.learned(0))


@pytest.mark.parametrize("has_missing_values", [True, False])
def test_fold_score_comes_from_a_fit_without_that_fold(has_missing_values):
    """With and without anything to learn: the engine takes a shortcut when there is nothing."""
    data = make_policies()[["gaussian", "age", "value"]]
    data = data if has_missing_values else data.dropna()
    held_out = h.Study(data, "gaussian").fold_ids.loc[lambda ids: ids == 0].index
    data.loc[held_out[0], "value"] = 1e6
    study = h.Study(data, "gaussian", alphas=[0.5], lambdas=[0.05])
    fitting = data.loc[study.train_rows.difference(held_out)]
    imputed_data = data.fillna(fitting.median())
    X, y = (
        imputed_data[["age", "value"]].assign(missing=data["value"].isna() * 1.0),
        imputed_data["gaussian"],
    )
    path = h.fit_path(X.loc[fitting.index], y.loc[fitting.index], alpha=0.5, lambdas=[0.05])
    expected = h.mse(y[held_out], path.predict(X.loc[held_out], lam=0.05))
    assert study.tune().fold_losses.iloc[0, 0] == pytest.approx(expected, rel=1e-6)


def test_outer_fold_outcomes_do_not_reach_its_choice_or_predictions():
    data = make_policies()
    clean_study = h.Study(data, **get_options("gaussian"), **SMALL_GRID)
    held_out = clean_study.train_rows[clean_study.fold_ids == 2]
    data.loc[held_out, "gaussian"] *= -1000
    actual, expected = (
        h.Study(data, **get_options("gaussian"), **SMALL_GRID).compare(),
        clean_study.compare(),
    )
    assert actual.choices.loc[3].equals(expected.choices.loc[3])
    models = ["candidate", "baseline"]
    assert_frame_equal(
        *(comparison.predictions.loc[held_out, models] for comparison in (actual, expected))
    )


def test_screen_option_finds_no_skill_in_noise():
    nested_ratios, prescreened_ratios = [], []
    for seed in range(3):
        rng = np.random.RandomState(seed)
        data = pd.DataFrame(rng.normal(size=(100, 300))).assign(y=rng.normal(size=100))
        study = h.Study(data, "y", screen=10, **SMALL_GRID)
        nested_ratios.append(study.compare().candidate_pooled / study.compare().null_pooled)
        most_correlated_columns = data.corrwith(data["y"]).abs().nlargest(11).index
        comparison = h.Study(data[most_correlated_columns], "y", **SMALL_GRID).compare()
        prescreened_ratios.append(comparison.candidate_pooled / comparison.null_pooled)
    assert np.mean(nested_ratios) > 0.97
    assert np.mean(prescreened_ratios) < 0.85


def test_editing_the_table_afterwards_does_not_change_the_study():
    data = make_policies()
    study, reference_study = (
        h.Study(data.copy() if k else data, **get_options("gaussian")) for k in range(2)
    )
    data.loc[:, ["age", "gaussian"]] = 0.0
    assert study.assess().score == reference_study.assess().score
