import numpy as np
import pandas as pd
import pytest

import helpers as h
from tests.workflow.tables import append_test_rows, get_options, make_policies


def test_fold_median_and_scale_come_from_its_fitting_rows():
    data = make_policies()
    study = h.Study(data, **get_options("gaussian"))
    medians = study.learned_by_fold("median")
    for fold in range(5):
        value = data["value"][study.train_rows[study.fold_ids != fold]]
        assert medians.loc["value", f"fold {fold + 1}"] == value.median()
    standard_deviation = study.learned_by_fold("sd").loc["value", "fold 5"]
    assert standard_deviation == pytest.approx(value.fillna(value.median()).std(ddof=0))


@pytest.mark.parametrize("seed", range(10))
def test_median_and_reference_equal_those_of_repeated_rows(seed):
    rng = np.random.default_rng(seed)
    training = pd.DataFrame({"x": rng.integers(0, 30, 40) * 1.0, "y": rng.normal(size=40)})
    training["area"], training["w"] = rng.choice(["a", "b"], 40), rng.choice([1, 1, 2, 9], 40)
    training.loc[:2, "x"] = np.nan
    table, options = append_test_rows(training)
    preprocessing_table = (
        h.Study(table, "y", weights="w", **options).learned().set_index(["column", "step"])
    )
    repeated_rows = training.loc[training.index.repeat(training["w"])]
    assert preprocessing_table.loc[("x", "median"), "number"] == repeated_rows["x"].median()
    assert (
        preprocessing_table.loc[("area", "reference"), "value"] == repeated_rows["area"].mode()[0]
    )


@pytest.mark.parametrize("seed", range(3))
def test_missing_indicator_separates_the_rates_of_missing_and_known_rows(seed):
    rng = np.random.default_rng(seed)
    is_missing = rng.random(6000) < 0.3
    frame = pd.DataFrame({"credit": np.where(is_missing, np.nan, rng.normal(650, 50, 6000))})
    frame["y"] = rng.poisson(np.where(is_missing, 0.3, 0.1))
    predictions = h.Study(frame, "y", "poisson", alphas=[1]).model.predict(frame)
    assert predictions.groupby(is_missing).mean().tolist() == pytest.approx([0.1, 0.3], abs=0.04)


def test_missing_indicator_is_learned_in_each_fold_and_needs_enough_rows():
    training = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 4)), columns=list("abcy"))
    training.loc[:9, ["a", "b"]] = np.nan
    training.loc[10:18, "c"] = np.nan
    table, options = append_test_rows(training)
    study = h.Study(table, "y", **options)
    assert list(study.design().X) == ["a", "b", "c", "is.na(a)"]  # b shares the indicator of a
    has_all_missing_rows = [fold not in set(study.fold_ids[:10]) for fold in range(5)]
    has_indicator = study.learned_by_fold("indicator").loc["a"] != ""
    assert has_indicator.tolist() == [True, *has_all_missing_rows]


def test_text_none_is_a_level_and_nullable_integer_stays_numeric():
    data = make_policies()[["gaussian"]].assign(
        cover=np.tile(["None", "Gold", "None", "None"], 100),
        cars=pd.array(np.tile([1, 2, None, 3, 2], 80), dtype="Int64"),
        garage=np.tile(np.array(["yes", "yes", "yes", None, " "], dtype=object), 80),
    )
    study = h.Study(data, "gaussian")
    assert list(study.design().X) == ["cover[Gold]", "cars", "garage[(missing)]", "is.na(cars)"]
    assert study.audit.columns.loc["cover", ["missing", "distinct"]].tolist() == [0, 2]
    assert set(study.design().X["cars"]) == {1, 2, 3}


def test_design_past_the_limit_is_refused_before_it_is_built():
    data = pd.DataFrame(np.random.RandomState(0).randint(200, size=(6000, 4)), columns=list("abcy"))
    with pytest.raises(h.InputError, match="a:b:c") as raised:
        h.Study(data, formula="y ~ a * b * c", factors=list("abc"))
    assert raised.value.value > 5000
