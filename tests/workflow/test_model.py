"""The deployed model: predicting, its file, and monitoring."""

import copy
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import helpers as h
from tests.workflow.tables import SMALL_GRID, get_options, make_policies

VERSION_1_PATH = Path(__file__).parents[1] / "formats" / "model_v1.json"
FORMULA = "~ poly(age, 2) + log(value) * area + bs(years, 4) + I(scale(age)^2 > 1)"


@pytest.fixture(scope="module")
def study():
    options = get_options("poisson") | {"predictors": None, "formula": FORMULA}
    return h.Study(make_policies(), **options, alphas=[0], folds=3, screen=12)


@pytest.mark.parametrize("family", ["gaussian", "binomial", "poisson", "gamma", "tweedie"])
def test_saved_model_predicts_as_the_fit_did(family, tmp_path):
    data = make_policies()
    study = h.Study(data, **get_options(family), **SMALL_GRID)
    study.model.save(tmp_path / "modèle.json")
    model, design = h.load_model(tmp_path / "modèle.json"), study.design()
    assert model.predict(data).equals(study.model.predict(data))
    assert model.to_json() == study.model.to_json()
    eta = design.X @ model.coef.iloc[1:] + model.intercept
    np.testing.assert_allclose(model.predict(data, rate=True, link=True)[study.train_rows], eta)
    # With a free intercept and a canonical link, the fitted total is the actual total.
    if family in ("gaussian", "binomial", "poisson"):
        training = data.loc[study.train_rows]
        assert model.predict(training).sum() == pytest.approx(training[family].sum(), rel=1e-5)
    if study.spec.exposure:
        rate = model.predict(data.drop(columns="years"), rate=True)
        np.testing.assert_allclose(model.predict(data), rate * data["years"])


def test_predict_single_reordered_row_equals_batch(study):
    data = make_policies(30, seed=5)
    batch = study.model.predict(data)
    for label in data.index:
        row = data.loc[[label], data.columns[::-1]]
        row["area"] = pd.Categorical(row["area"], ["south", "moor", "isle", "north", "east"])
        assert study.model.predict(row)[label] == pytest.approx(batch[label], rel=1e-12)
    assert study.model.predict(data.iloc[:0]).empty


def test_predict_error_names_row_or_column(study):
    data = make_policies(5)
    for frame, message in [
        (data.rename(columns={"age": "Age"}), "Did you mean 'Age'"),
        (data.drop(columns="years"), "'years'"),
        (data.assign(years=[1, 1, -1, 1, 1]), "row 1002"),
        (data.assign(age=["40", "50", "", "forty", "1"]), "row 1003 is forty"),
        (data.assign(value=0), "log.value. is not a finite number"),
        (data.iloc[0], "DataFrame"),
    ]:
        with pytest.raises(h.InputError, match=message):
            study.model.predict(frame)


def test_version_1_model_predicts_by_its_stored_values():
    model = h.load_model(VERSION_1_PATH)
    stored_model = json.loads(VERSION_1_PATH.read_text(encoding="utf-8"))
    coefs, (mean, sd) = stored_model["coefs"], stored_model["coding"]["states"]["scale(age)"][0]
    row = pd.DataFrame({"age": [30], "value": [None], "area": ["south"], "years": [0.5]})
    eta = stored_model["intercept"] + coefs["scale(age)"] * (30 - mean) / sd + coefs["area[south]"]
    eta += coefs["log(value)"] * np.log(stored_model["coding"]["medians"]["value"])
    assert model.predict(row)[0] == pytest.approx(0.5 * np.exp(eta))
    assert model.coefficients.loc["area[south]", "relativity"] == np.exp(coefs["area[south]"])
    assert model.monitor(make_policies()).score > 0


def test_version_2_model_keeps_predictions_and_fingerprint(tmp_path):
    # The expected values were computed by the code that wrote the file.
    expected = [1.3841317819912626, 0.6848925300228271, 1.3238167637073928, 0.2993832702536848]
    loaded_model = h.load_model(VERSION_1_PATH.with_name("model_v2.json"))
    loaded_model.save(tmp_path / "upgraded.json")
    for model in (loaded_model, h.load_model(tmp_path / "upgraded.json")):
        np.testing.assert_allclose(model.predict(make_policies()[:4]), expected, rtol=1e-12)
        assert model.fingerprint == "c01ff6709ae594ae"


def test_load_and_predict_import_no_solver():
    script = (
        "import sys, helpers as h, pandas as pd\n"
        "row = pd.DataFrame({'age': [30], 'value': [2], 'area': ['east'], 'years': [1]})\n"
        "h.load_model(sys.argv[1]).predict(row)\n"
        "print({'numba', 'statsmodels', 'sklearn', 'formulaic', 'scipy'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script, VERSION_1_PATH], text=True)
    assert output.strip() == "set()"


@pytest.mark.parametrize(
    ("old_text", "new_text", "message"),
    [
        ('"version": 1', '"version": 4', "newer"),
        ("shrinklab-model", "other", "not a Shrinklab model"),
        ('"record"', "", "not a Shrinklab model"),
        ('"log(value)"', '"print(value)"', "not an allowed transform"),
        ("+ log(value)", "+ print(value)", "not an allowed transform"),
        ('"intercept": ', '"intercept": NaN, "was": ', "intercept .*finite number"),
        ('"area[east]"', '"area[west]"', "coefficients"),
        ('"medians"', '"means"', "coding.medians"),
    ],
)
def test_load_model_error_names_the_corrupt_field(old_text, new_text, message, tmp_path):
    text = VERSION_1_PATH.read_text(encoding="utf-8")
    assert old_text in text
    (tmp_path / "m.json").write_text(text.replace(old_text, new_text), encoding="utf-8")
    with pytest.raises(h.InputError, match=message):
        h.load_model(tmp_path / "m.json")


def iterate_key_paths(value, path=()):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value))[:1]:
            yield (*path, key)
            yield from iterate_key_paths(value[key], (*path, key))


def test_load_model_rejects_or_survives_any_single_mutation(study, tmp_path):
    stored_model, data = json.loads(study.model.to_json()), make_policies(20)
    for *parents, key in iterate_key_paths(stored_model):
        for mutation in ("remove", [], -1):
            content = container = copy.deepcopy(stored_model)
            for parent in parents:
                container = container[parent]
            container[key] = mutation
            if mutation == "remove":
                del container[key]
            (tmp_path / "m.json").write_text(json.dumps(content), encoding="utf-8")
            try:
                predictions = h.load_model(tmp_path / "m.json").predict(data)
            except h.InputError:
                continue
            assert np.isfinite(predictions).all()


def test_monitor_detects_shift_new_levels_and_worse_score():
    data = make_policies(3000).assign(insured=np.arange(3000) % 20 > 0)
    options = get_options("poisson") | {"predictors": ["age", "value", "area", "insured"]}
    model = h.Study(data, **options, **SMALL_GRID).model
    new_rows = make_policies(2000, seed=9).assign(insured=np.arange(2000) % 20 > 0)
    for unshifted_rows in (new_rows, new_rows.iloc[:40]):
        assert set(model.monitor(unshifted_rows).shift["verdict"]) == {"stable"}
    assert model.monitor(new_rows.drop(columns="poisson")).score is None

    shifted_rows = new_rows.assign(
        age=new_rows["age"] + 20, poisson=2.0 * new_rows["poisson"], insured=False
    )
    shifted_rows.loc[shifted_rows.index[:300], ["area", "poisson"]] = ["west", np.nan]
    result, rows_with_response = model.monitor(shifted_rows), shifted_rows.iloc[300:]
    assert result.shift["verdict"].tolist() == ["shifted", "stable", "shifted", "shifted"]
    assert result.shift.loc["age", "outside_range"] == pytest.approx(2000 * 20 / 62, rel=0.1)
    assert result.new_levels == {"area": {"west": 300}}
    predictions = model.predict(rows_with_response)
    assert result.score == pytest.approx(
        h.deviance(rows_with_response["poisson"], predictions, "poisson")
    )
    assert result.actual_over_expected == pytest.approx(
        rows_with_response["poisson"].sum() / predictions.sum()
    )


def test_predict_notes_new_missing_and_extreme_inputs(study):
    data = make_policies(20).assign(value=2.0, area="north")
    assert study.model.predict(data).attrs["notes"] == ()
    for change in ({"area": "mars"}, {"value": np.nan}, {"age": 200.0}):
        [note] = study.model.predict(data.assign(**change)).attrs["notes"]
        assert repr(*change) in note


def test_save_and_load_expand_the_home_directory(study, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    study.model.save("~/model.json")
    assert (tmp_path / "model.json").exists()
    assert h.load_model("~/model.json").fingerprint == study.model.fingerprint
