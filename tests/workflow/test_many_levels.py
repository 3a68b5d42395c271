"""A study whose factor has so many levels that its design is sparse."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.tree import DecisionTreeRegressor

import helpers as h
from helpers.core import matrices
from helpers.solvers import storage

OPTIONS = {"alphas": [0.5], "lambdas": [0.1, 0.03, 0.01], "folds": 3, "progress": False}


def draw_table(row_count, level_count):
    rng = np.random.default_rng(0)
    codes = rng.integers(0, level_count, row_count)
    codes[:12] = level_count + np.arange(12)  # levels that are new in some folds
    age = np.where(rng.random(row_count) < 0.05, np.nan, rng.uniform(18, 80, row_count))
    mean = np.exp(rng.normal(0, 0.4, level_count + 12)[codes])
    return pd.DataFrame(
        {
            "postcode": [f"P{code}" for code in codes],
            "use": rng.choice(["private", "business"], row_count),
            "age": age,
            "cost": rng.gamma(3, mean),
        }
    )


def run_steps(table, **options):
    study = h.Study(table, "cost", "gamma", **OPTIONS, **options)
    comparison = study.compare()
    return study, [
        study.tune().table["mean"],
        comparison.predictions[["candidate", "baseline"]],
        study.stability(resamples=2).predictions,
        study.learned(fold=1)["number"],
        study.fold_path(0, 0.5, [0.03]).coefs,
        study.finalize_model().predict(table),
    ]


@pytest.mark.parametrize(
    "options",
    [{"formula": "postcode + use * age"}, {"screen": 30, "penalty_factor": {"age": 0}}],
    ids=["interaction", "screening"],
)
def test_sparse_study_matches_the_dense_one(monkeypatch, options):
    table = draw_table(3_000, 60)
    _, expected_results = run_steps(table, **options)
    monkeypatch.setattr(matrices, "MIN_SPARSE_COLUMNS", 20)
    monkeypatch.setattr(matrices, "MAX_SPARSE_DENSITY", 0.3)
    monkeypatch.setattr(storage, "MIN_SPARSE_COLUMNS", 20)
    study, results = run_steps(table, **options)
    assert sparse.issparse(study.tune().paths[0.5].problem.get_standardized_design())
    for result, expected in zip(results, expected_results, strict=True):
        assert_allclose(result, expected, rtol=1e-4, atol=1e-6)


def test_study_past_the_dense_limits_is_tuned_without_a_dense_design():
    table = draw_table(60_000, 5_500)
    study = h.Study(table, "cost", "gamma", **OPTIONS | {"lambdas": 0.01}, min_level_rows=1)
    assert study.predictors == ("postcode", "use", "age")
    assert len(study.tune().paths[0.5].names) > 5_000
    assert np.isfinite(study.model.predict(table)).all()


def test_design_past_the_dense_limits_is_exported_with_sparse_columns(monkeypatch):
    table = draw_table(3_000, 60)
    expected = h.Study(table, "cost", "gamma").design().X
    monkeypatch.setattr(matrices, "MAX_DENSE_CELLS", 1_000)
    pd.testing.assert_frame_equal(
        h.Study(table, "cost", "gamma").design().X.sparse.to_dense(), expected
    )


def test_challenger_past_the_dense_limits_is_refused(monkeypatch):
    monkeypatch.setattr(matrices, "MAX_DENSE_CELLS", 1_000)
    study = h.Study(draw_table(3_000, 60), "cost", "gamma", **OPTIONS)
    with pytest.raises(h.InputError) as error:
        study.compare_challengers({"tree": DecisionTreeRegressor()})
    assert np.prod(error.value.__cause__.value) > 1_000


def test_design_past_the_sparse_limits_is_refused():
    table = draw_table(20_000, 400)
    table["broker"] = table["postcode"].to_numpy()[::-1]
    with pytest.raises(h.InputError) as error:
        h.Study(table, "cost", "gamma", formula="postcode:broker").tune()
    assert error.value.value > matrices.MAX_SPARSE_COLUMNS


@pytest.mark.parametrize("name", ["postcode", "post_code", "zipcode", "postal_code", "area_id"])
@pytest.mark.parametrize("is_numeric", [False, True])
def test_thousands_of_postcodes_are_a_factor_and_not_an_identifier(name, is_numeric):
    table = draw_table(10_000, 300 if name == "area_id" else 3_000).rename(
        columns={"postcode": name}
    )
    if is_numeric:
        table[name] = table[name].str[1:].astype(int) + 10_000
    study = h.Study(table, "cost", "gamma")
    assert study.spec.group_column is None
    assert study.audit.columns.loc[name, ["role", "type"]].tolist() == ["predictor", "factor"]
