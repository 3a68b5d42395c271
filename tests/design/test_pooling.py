import numpy as np
import pandas as pd
import pytest

import helpers as h
from tests.workflow.tables import SMALL_GRID, append_test_rows

UNPENALIZED_OPTIONS = {"alphas": [0], "lambdas": [1e-10], "folds": 2}


def make_study(family, levels, **options):
    """Return a study whose training rows have each level's (row_count, event_count)."""
    area = [name for name, (row_count, _) in levels.items() for _ in range(row_count)]
    y = [int(row < events) for row_count, events in levels.values() for row in range(row_count)]
    training = pd.DataFrame({"area": area, "y": y, "x": np.sin(range(len(y)))})
    table, split_options = append_test_rows(training)
    return h.Study(table, "y", family, **SMALL_GRID | split_options | options)


def get_encoding(study):
    return study.learned().query("column == 'area'").set_index("step")["value"].to_dict()


def predict_rates(model, levels):
    return model.predict(pd.DataFrame({"area": levels, "x": 0.0}), rate=True).to_numpy()


@pytest.mark.parametrize(
    ("family", "options", "thin_levels"),
    [
        # The overall rate is 100 / 500, so five events are expected of 25 rows.
        ("poisson", {}, ("c", "d", "e")),
        ("binomial", {}, ("c", "d", "e")),
        ("poisson", {"min_level_events": 4}, ("d", "e")),
        ("poisson", {"min_level_events": 0, "min_level_rows": 16}, ("d", "e")),
        ("gaussian", {}, ("e",)),
    ],
)
def test_thin_levels_depend_on_expected_not_observed_events(family, options, thin_levels):
    levels = {"a": (428, 87), "b": (25, 0), "c": (24, 8), "d": (15, 3), "e": (8, 2)}
    assert make_study(family, levels, **options).audit.thin_levels == {"area": thin_levels}


@pytest.mark.parametrize("seed", range(5))
def test_large_level_with_few_events_is_priced_by_its_own_experience(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"area": np.repeat(["A", "B", "C"], [3000, 1800, 1200]), "years": 1.0})
    frame["claims"] = rng.poisson(frame["area"].map({"A": 0.2, "B": 0.3, "C": 0.0}))
    frame.loc[[5000, 5300, 5600], "claims"] = 1
    model = h.Study(frame, "claims", "poisson", exposure="years").model
    assert predict_rates(model, ["A", "B", "C"]) == pytest.approx([0.2, 0.3, 0.0025], abs=0.035)
    assert predict_rates(model, ["C"]) < 0.02


def test_large_level_without_events_separates_baseline_and_is_priced():
    study = make_study("poisson", {"a": (600, 120), "b": (300, 90), "c": (300, 0)})
    assert study.compare().blocking == ("area",)
    assert 0 < predict_rates(study.model, ["c"]) < 0.02


@pytest.mark.parametrize("family", ["poisson", "tweedie"])
def test_summarized_table_keeps_every_class(family):
    rng = np.random.default_rng(0)
    true_rates = np.geomspace(0.01, 0.2, 30)
    frame = pd.DataFrame({"area": np.repeat([f"c{i}" for i in range(30)], 7), "years": 10_000.0})
    frame["y"] = rng.poisson(np.repeat(true_rates, 7) * frame["years"])
    model = h.Study(frame, "y", family, exposure="years", alphas=[0], seed=3).model
    actual = predict_rates(model, frame["area"].unique())
    assert np.median(np.abs(actual / true_rates - 1)) < 0.05


@pytest.mark.parametrize("family", ["poisson", "binomial", "gaussian"])
def test_small_level_with_overwhelming_evidence_stands_alone(family):
    study = make_study(family, {"a": (900, 18), "b": (600, 12), "c": (8, 8), "d": (8, 1)})
    assert get_encoding(study) == {"reference": "a", "own levels": "b, c", "averaged": "d"}


def test_single_outlier_does_not_make_a_level_stand_alone():
    training = pd.DataFrame(
        {"area": ["a"] * 150 + ["b"] * 150 + ["c"] * 4, "y": np.sin(range(304))}
    )
    training.loc[303, "y"] = 100
    table, options = append_test_rows(training)
    assert h.Study(table, "y", **options).audit.thin_levels == {"area": ("c",)}


@pytest.mark.parametrize("seed", range(4))
def test_pool_and_new_level_of_noise_factor_get_no_discount(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"area": rng.integers(0, 100, 10_000), "x": rng.uniform(-1, 1, 10_000)})
    frame["claims"] = rng.poisson(0.05 * np.exp(frame["x"]))
    study = h.Study(frame, "claims", "poisson", factors="area", alphas=[0])
    total = study.model.predict(frame).sum()
    assert study.model.predict(frame.assign(area=-5)).sum() / total == pytest.approx(1, abs=0.04)
    pooled_level = study.audit.thin_levels["area"][0]
    pooled_total = study.model.predict(frame.assign(area=pooled_level)).sum()
    assert pooled_total / total == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("family", ["gaussian", "binomial", "poisson"])
@pytest.mark.parametrize("reference", ["a", "b"])
def test_new_and_thin_levels_get_the_average_under_any_reference(family, reference):
    levels = {"a": (2000, 100), "b": (1000, 250), "thin": (5, 1)}
    options = {"reference": {"area": reference}, "predictors": "area", **UNPENALIZED_OPTIONS}
    model = make_study(family, levels, **options).model
    assert predict_rates(model, ["thin", "new", None]) == pytest.approx([350 / 3000] * 3, rel=0.01)
    new_rows = pd.DataFrame({"area": ["a", "thin", "new", None]})
    assert model.new_levels(new_rows) == model.predict(new_rows).attrs["new_levels"] == {"area": 2}


def test_averaged_level_in_interaction_is_encoded_as_it_is_predicted():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(size=500), "y": rng.normal(size=500)})
    frame["a"] = rng.choice(["p", "q", "r", "rare"], 500, p=[0.4, 0.3, 0.29, 0.01])
    frame["b"] = rng.choice(["u", "v", "odd"], 500, p=[0.5, 0.49, 0.01])
    study = h.Study(frame, formula="y ~ a * b + a:poly(x, 2) + b:x", **UNPENALIZED_OPTIONS)
    assert study.audit.thin_levels == {"a": ("rare",), "b": ("odd",)}
    expected = study.design().X @ study.model.coef.iloc[1:] + study.model.intercept
    np.testing.assert_allclose(study.model.predict(frame)[study.train_rows], expected, atol=1e-9)


def test_thin_levels_are_named_in_audit_record_and_report(tmp_path):
    study = make_study("poisson", {"a": (400, 80), "islet": (15, 3), "skerry": (15, 3)})
    page = h.report(study, tmp_path / "report.html", resamples=2).read_text(encoding="utf-8")
    for text in (repr(study.audit), repr(study.record), page):
        assert "islet" in text and "skerry" in text


def test_small_table_of_rating_cells_keeps_its_levels():
    levels = [list("abcd"), list("efgh"), list("ijk")]
    cells = pd.MultiIndex.from_product(levels).to_frame(index=False)
    cells["claims"] = np.random.RandomState(0).poisson(np.where(cells[0] == "a", 200, 100))
    study = h.Study(cells, "claims", "poisson")
    assert study.design().X.shape[1] == 8
    assert study.compare().candidate_pooled < study.compare().null_pooled / 5


def test_reference_is_shared_by_folds_and_can_be_named():
    levels = {"a": (50, 9), "b": (51, 30)}
    assert set(make_study("gaussian", levels).learned_by_fold("reference").loc["area"]) == {"b"}
    named_reference_study = make_study("gaussian", levels, reference={"area": "a"})
    assert list(named_reference_study.design().X) == ["area[b]", "x"]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("family", ["poisson", "binomial"])
def test_table_and_its_summary_give_the_same_unpenalized_fit(family, seed):
    rng = np.random.default_rng(seed)
    shares = rng.dirichlet(np.geomspace(8, 0.1, 8))
    rows = pd.DataFrame({"area": rng.choice(list("abcdefgh"), 2000, p=shares)})
    rows["x"] = rng.choice([0, 1, 2, 7, np.nan], 2000, p=[0.4, 0.15, 0.15, 0.2, 0.1])
    mean = 0.2 + 0.1 * (rows["area"] == "b") + 0.02 * rows["x"].fillna(5)
    if family == "poisson":
        rows["size"] = rng.choice([0.25, 0.5, 1.0], 2000)
        rows["y"], role = rng.poisson(mean * rows["size"]), "exposure"
    else:
        rows["size"], rows["y"], role = 1, rng.binomial(1, mean), "weights"
    summary = rows.groupby(["area", "x"], dropna=False, as_index=False).sum()
    if family == "binomial":
        summary["y"] /= summary["size"]
    models = []
    for training in (rows, summary):
        table, options = append_test_rows(training, 5)
        models.append(
            h.Study(table, "y", family, **{role: "size"}, **options, **UNPENALIZED_OPTIONS).model
        )
    pd.testing.assert_series_equal(models[0].coef, models[1].coef, atol=1e-5)
    assert models[0].preprocessing.equals(models[1].preprocessing)


def test_learned_by_fold_accepts_the_released_name_of_the_averaged_step():
    study = make_study("gaussian", {"a": (200, 9), "b": (200, 30), "c": (3, 0)})
    assert study.learned_by_fold("joined reference").loc["area", "all rows"] == "c"


def test_average_effect_is_the_same_for_an_offset_and_an_exposure():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"area": np.repeat(["a", "b"], 500), "years": np.repeat([10.0, 0.5], 500)})
    frame["y"] = rng.poisson(frame["years"] * np.repeat([0.05, 0.6], 500))
    frame["log_years"], new_rows = np.log(frame["years"]), frame.assign(area="new")
    new_rows["log_years"] = frame["log_years"]
    for role in ({"exposure": "years"}, {"offset": "log_years"}):
        study = h.Study(frame, "y", "poisson", predictors="area", **role, **UNPENALIZED_OPTIONS)
        total = study.model.predict(new_rows)[study.train_rows].sum()
        assert total == pytest.approx(frame["y"][study.train_rows].sum(), rel=0.01)
