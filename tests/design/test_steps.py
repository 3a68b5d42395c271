import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import helpers as h
from tests.workflow.tables import SMALL_GRID, make_policies

SIZES = ["small", "medium", "large", "huge"]


def make_sized_rows():
    rng = np.random.RandomState(0)
    size = rng.choice([*SIZES, None], 400)
    means = pd.Series(size).map(dict(zip(SIZES, [0, 0, 3, 3], strict=True))).fillna(7)
    return pd.DataFrame({"size": size, "y": means + rng.normal(0, 0.3, 400)})


def test_ordered_number_is_lasso_on_step_columns():
    rng = np.random.RandomState(0)
    data = pd.DataFrame({"band": rng.choice([1, 2, 3, 4, 5], 300)})
    data["y"] = 2.0 * (data["band"] >= 4) + rng.normal(size=300)
    study = h.Study(data, "y", ordered=["band"], alphas=[1], lambdas=[0.2])
    training = data.loc[study.train_rows]
    X = np.column_stack([training["band"] >= bound for bound in (2, 3, 4, 5)]).astype(float)
    path = h.fit_path(X, training["y"].to_numpy(), alpha=1, lambdas=[0.2])
    assert_allclose(study.model.predict(training), path.intercepts[0] + X @ path.coefs[0], 1e-6)
    assert [name for name, coef in study.model.coefs.items() if coef] == ["band[>=4]"]


def test_ordered_bands_ignore_held_out_rows():
    data = make_policies()[["age", "gaussian"]]
    clean_study = h.Study(data, "gaussian", ordered="age", **SMALL_GRID)
    data.loc[clean_study.train_rows[clean_study.fold_ids == 1], "age"] += 100
    clean_steps = clean_study.learned_by_fold("steps").loc["age"]
    changed_steps = h.Study(data, "gaussian", ordered="age", **SMALL_GRID).learned_by_fold("steps")
    assert (changed_steps.loc["age"] == clean_steps).tolist() == [False, False, True, False]


def test_ordered_bands_each_expect_enough_events():
    data = make_policies()[["age", "years", "poisson"]]
    study = h.Study(
        data, "poisson", "poisson", exposure="years", ordered="age", min_level_events=20
    )
    training = data.loc[study.train_rows]
    bounds = [float(text) for text in study.learned_by_fold("steps").iloc[0, 0].split(",")]
    exposures = training.groupby(np.digitize(training["age"], bounds))["years"].sum()
    assert len(bounds) >= 3
    assert (exposures * training["poisson"].sum() / training["years"].sum()).min() >= 20


@pytest.mark.parametrize("has_ordered_dtype", [False, True])
def test_ordered_factor_follows_declared_order_and_survives_saving(has_ordered_dtype, tmp_path):
    data, ordered = make_sized_rows(), {"size": SIZES}
    if has_ordered_dtype:
        data["size"], ordered = pd.Categorical(data["size"], SIZES, ordered=True), ["size"]
    study = h.Study(
        data, "y", ordered=ordered, reference={"size": "small"}, alphas=[1], lambdas=[0.05]
    )
    study.model.save(tmp_path / "model.json")
    model = h.load_model(tmp_path / "model.json")
    predictions = model.predict(pd.DataFrame({"size": [*SIZES, None, "LARGE", "tiny"]}))
    assert_allclose(predictions, [0, 0, 3, 3, 7, 3, 0], atol=0.35)
    assert predictions[0] == predictions[1] == predictions[6]
    assert predictions.attrs["new_levels"] == {"size": 1}
    assert model.fingerprint == study.model.fingerprint


@pytest.mark.parametrize(
    ("options", "parameter"),
    [
        ({"ordered": ["size"]}, "ordered"),
        ({"ordered": {"size": SIZES[:3]}}, "ordered"),
        ({"ordered": {"size": [*SIZES, "Small"]}}, "ordered"),
        ({"ordered": {"size": "small"}}, "ordered"),
        ({"ordered": ["height"]}, "ordered"),
        ({"ordered": ["x"], "predictors": ["size"]}, "ordered"),
        ({"ordered": ["x"], "formula": "y ~ log(x)"}, "formula"),
    ],
)
def test_ordered_rejects_column_without_usable_order(options, parameter):
    data = make_sized_rows().assign(x=np.linspace(1, 2, 400) ** 2)
    with pytest.raises(h.InputError) as error:
        h.Study(data, "y", **options)
    assert error.value.parameter == parameter


def test_load_model_rejects_steps_beyond_levels(tmp_path):
    model = h.Study(make_sized_rows(), "y", ordered={"size": SIZES}, **SMALL_GRID).model
    document = json.loads(model.to_json())
    document["coding"]["states"]["size"][1][-1] = 9.0
    (tmp_path / "model.json").write_text(json.dumps(document))
    with pytest.raises(h.InputError):
        h.load_model(tmp_path / "model.json")


def test_ordered_bands_are_finer_in_tails():
    ages = np.r_[np.repeat([18, 19, 20], 25), np.resize(np.arange(21, 90), 4925)]
    data = pd.DataFrame({"age": ages, "y": np.random.RandomState(0).normal(size=5000)})
    steps = h.Study(data, "y", ordered="age").learned_by_fold("steps").iloc[0, 0]
    assert steps.startswith("19, 20")
