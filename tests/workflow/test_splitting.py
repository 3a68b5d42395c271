import numpy as np
import pandas as pd
import pytest

import helpers as h
from tests.workflow.tables import SMALL_GRID, get_findings, get_options, make_policies


def test_split_depends_only_on_the_seed():
    data = make_policies()
    first_study = h.Study(data, **get_options("gaussian"))
    other_study = h.Study(data, "gamma", "gamma", predictors="age", folds=3, metric="mae")
    assert first_study.test_rows.equals(other_study.test_rows)
    assert first_study.split_fingerprint == other_study.split_fingerprint
    reseeded_study = h.Study(data, **get_options("gaussian"), seed=2)
    assert reseeded_study.split_fingerprint != first_study.split_fingerprint


def test_rows_without_response_are_counted_and_move_no_other_row():
    data = make_policies()
    complete_study = h.Study(data, **get_options("poisson"))
    blanked_rows = data.index[::7]
    data.loc[blanked_rows, ["poisson", "years"]] = np.nan
    study = h.Study(data, **get_options("poisson"))
    assert study.audit.without_response == len(blanked_rows)
    assert study.test_rows.equals(complete_study.test_rows.difference(blanked_rows))


@pytest.mark.parametrize("family", ["poisson", "tweedie"])
def test_rows_with_zero_exposure_are_counted_left_out_and_predicted_as_zero(family):
    data = make_policies()
    complete_study = h.Study(data, **get_options(family))
    zero_rows = data.index[::9]
    data.loc[zero_rows, "years"] = 0
    study = h.Study(data, **get_options(family), **SMALL_GRID)
    assert study.audit.zero_exposure == len(zero_rows)
    assert study.train_rows.equals(complete_study.train_rows.difference(zero_rows))
    assert study.assess().rows == len(complete_study.test_rows.difference(zero_rows))
    assert ("zero_exposure", "years") in get_findings(study)
    assert (study.model.predict(data) == 0).equals(data["years"] == 0)
    assert (study.model.predict(data, rate=True) > 0).all()
    assert study.model.monitor(data).scored_rows == len(data) - len(zero_rows)


@pytest.mark.parametrize(
    ("labels", "event", "expected_event"),
    [
        ((False, True), None, "True"),
        (("No", "Yes"), None, "Yes"),
        ((1, 2), None, "2"),
        (("paid", "lapsed"), "Lapsed", "lapsed"),
    ],
)
def test_binary_response_is_stratified_for_any_labels(labels, event, expected_event):
    data = make_policies()
    study = h.Study(data, **get_options("binomial"), **SMALL_GRID)
    assert abs(data["binomial"][study.test_rows].sum() - data["binomial"].sum() / 5) <= 1
    labelled_data = data.assign(binomial=data["binomial"].map(dict(enumerate(labels))))
    model = h.Study(labelled_data, **get_options("binomial"), **SMALL_GRID, event=event).model
    assert model.event == expected_event
    assert model.coef.equals(study.model.coef)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("family", ["poisson", "tweedie"])
def test_split_stratifies_rare_claims(family, seed):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"x": rng.normal(size=300), "y": rng.permutation([1] * 4 + [0] * 296)})
    study = h.Study(data, "y", family, alphas=[0], seed=seed)
    assert data["y"][study.test_rows].sum() == 1
    assert data["y"].groupby(study.fold_ids).sum().max() == 1
    assert np.isfinite(study.compare().candidate_pooled)


def test_declared_groups_stay_whole_and_never_predict():
    data = make_policies().assign(home=np.arange(400) // 4)
    study = h.Study(data, "gaussian", predictors=["age", "home"], groups="home")
    assert set(data["home"][study.train_rows]).isdisjoint(data["home"][study.test_rows])
    assert study.fold_ids.groupby(data["home"]).nunique().max() == 1
    assert study.predictors == ("age",) and "home" in study.audit.left_out


@pytest.mark.parametrize("period_count", [3, 4, 6, 40, 400])
@pytest.mark.parametrize("groups", [None, "policy"])
def test_time_puts_test_rows_and_each_fold_after_their_fitting_rows(period_count, groups):
    period = np.arange(1200) * 37 % period_count
    data = make_policies(1200).assign(period=period, policy=np.arange(1200) // period_count % 300)
    data["clock"] = period * 1.0
    options = {"time": "period", "groups": groups or False, "alphas": [0]}
    study = h.Study(data, "gaussian", predictors=["age", "clock"], **options)
    assert data["period"][study.train_rows].max() < data["period"][study.test_rows].min()
    assert set(study.fold_ids) == {-1, 0, 1, 2, 3, 4}
    periods, means = data["period"][study.train_rows], study.learned_by_fold("mean").loc["clock"]
    for fold in range(5):
        earlier_periods = periods[periods < periods[study.fold_ids == fold].min()]
        assert means[f"fold {fold + 1}"] == pytest.approx(earlier_periods.mean())
    predictions = study.compare().predictions
    assert predictions["fold"].equals(study.fold_ids[study.fold_ids >= 0])
    assert study.actual_vs_expected("age")["rows"].sum() == len(predictions)


def test_later_outcomes_do_not_reach_an_earlier_fold():
    data = make_policies(600).assign(period=np.arange(600) // 20)
    options = get_options("gaussian") | SMALL_GRID | {"time": "period", "lambdas": [0.1, 0.01]}
    clean_study = h.Study(data, **options)
    data.loc[clean_study.train_rows[clean_study.fold_ids == 2], "gaussian"] += 1000
    corrupt_study = h.Study(data, **options)
    assert corrupt_study.tune().fold_losses[[1, 2]].equals(clean_study.tune().fold_losses[[1, 2]])
    assert (
        corrupt_study.compare().candidate[:2].tolist()
        == clean_study.compare().candidate[:2].tolist()
    )


def test_unrelated_random_walks_show_no_skill():
    ratios = []
    for seed in range(8):
        rng = np.random.default_rng(seed)
        month = np.sort(rng.integers(0, 40, 1500))
        data = pd.DataFrame(np.cumsum(rng.normal(size=(40, 16)), axis=0)[month]).assign(month=month)
        data[0] += rng.normal(size=1500)
        comparison = h.Study(data, 0, time="month", alphas=[0, 1]).compare()
        ratios.append(comparison.candidate_pooled / comparison.null_pooled)
    assert np.median(ratios) > 1 and min(ratios) > 0.7


@pytest.mark.parametrize(
    "format_month",
    [
        lambda year, month: f"{month:02}.{year}",
        lambda year, month: f"{year}.{month}",
        lambda year, month: 10_000 * month + year,
        lambda year, month: float(f"{month:02}.{year}"),
        lambda year, month: (pd.Timestamp(year, month, 1) - pd.Timestamp("1899-12-30")).days,
    ],
)
def test_time_in_any_month_format_tests_on_the_latest_rows(format_month):
    months = [format_month(2021 + index // 12, index % 12 + 1) for index in range(25)]
    data = make_policies(500).assign(month=np.repeat(months, 20))
    assert h.Study(data, **get_options("gaussian"), time="month").test_rows.equals(data.index[400:])


def test_time_as_day_month_year_digits_is_refused():
    data = make_policies().assign(start=[15012021, 3022021, 1012022, 28062022] * 100)
    with pytest.raises(h.InputError) as raised:
        h.Study(data, **get_options("gaussian"), time="start")
    assert raised.value.parameter == "start"
