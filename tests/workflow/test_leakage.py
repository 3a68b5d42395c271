import numpy as np
import pandas as pd
import pytest

import helpers as h
from tests.workflow.tables import get_findings, make_counts, make_policies


@pytest.mark.parametrize(
    "derive",
    [
        lambda rows: rows["poisson"] > 0,
        lambda rows: rows["poisson"] == 0,
        lambda rows: rows["poisson"] / rows["years"],
        lambda rows: rows["age"].where(rows["poisson"] > 0),
        lambda rows: rows["age"].where(rows["poisson"] > 0, -np.inf),
        lambda rows: np.log(5 + rows["age"] * rows["poisson"]),
        lambda rows: rows["area"].where(rows["poisson"] > 0, "no claim"),
    ],
)
def test_column_that_reveals_events_is_left_out_unless_named(derive):
    options = {"response": "poisson", "family": "poisson", "exposure": "years"}
    data = make_counts(post_outcome=derive)
    study = h.Study(data, **options)
    assert study.predictors == ("age", "area")
    assert get_findings(study, serious_only=True) == {("near_copy", "post_outcome")}
    data = data.replace(-np.inf, 0)
    assert "post_outcome" in h.Study(data, predictors=["post_outcome"], **options).predictors
    assert "post_outcome" in h.Study(data, formula="~ . + post_outcome", **options).predictors


def test_rescaled_response_is_left_out_but_strong_predictors_stay():
    data = make_policies()[["age", "gamma"]]
    data["gamma"] += 100 * (data["age"] > 50)
    noise = np.random.RandomState(1).normal(0, 0.01, len(data))
    leaks = {"logged": np.log(data["gamma"]), "rounded": -data["gamma"].round(1)}
    predictors = {"last_year": data["gamma"] + noise, "is_old": data["age"] > 50}
    study = h.Study(data.assign(**leaks, **predictors), "gamma")
    assert study.predictors == ("age", *predictors)
    assert set(study.audit.left_out) == set(leaks)


@pytest.mark.parametrize(
    "transform",
    [
        np.log,
        np.sqrt,
        lambda total: -1 / total,
        lambda total: np.log(total).round(2),
        pd.Series.rank,
    ],
)
@pytest.mark.parametrize("total_column_state", ["present", "excluded", "absent"])
def test_monotonic_function_of_a_total_is_left_out(transform, total_column_state):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.normal(size=600), "count": rng.geometric(0.25, 600)})
    data["total"] = rng.lognormal(8, 1, 600).round(2) * data["count"] + 0.01
    data["average"], data["derived"] = (
        (data["total"] / data["count"]).round(2),
        transform(data["total"]),
    )
    if total_column_state == "absent":
        del data["total"]
    exclude = ["total"] if total_column_state == "excluded" else []
    assert h.Study(data, "average", "gamma", weights="count", exclude=exclude).predictors == ("x",)


@pytest.mark.parametrize("exclude", [[], ["cost"]])
def test_leak_detection_excludes_binned_leaking_column(exclude):
    cost = make_policies()["tweedie"]
    binned_leak_columns = {
        "is_large": cost > 150,
        "size": np.where(cost > 200, "large", "small or none"),
    }
    data = make_counts(cost=cost, **binned_leak_columns)
    study = h.Study(data, "poisson", "poisson", exposure="years", exclude=exclude)
    assert study.predictors == ("age", "area")


@pytest.mark.parametrize(
    ("roles", "leak"),
    [
        ({"response": "q", "family": "binomial", "weights": "lives"}, "deaths"),
        ({"response": "q", "family": "gamma", "weights": "lives"}, "deaths"),
        ({"response": "deaths", "family": "poisson", "exposure": "lives"}, "q"),
    ],
)
def test_leak_detection_links_rate_and_count_but_keeps_a_forecast(roles, leak):
    rng = np.random.default_rng(0)
    cells = pd.DataFrame({"lives": rng.integers(2_000, 50_000, 200)})
    cells["table_q"] = rng.uniform(0.01, 0.05, 200)
    cells["expected"] = cells["table_q"] * cells["lives"]
    cells["deaths"] = rng.binomial(cells["lives"], cells["table_q"])
    cells["q"] = (cells["deaths"] / cells["lives"]).round(3)
    study = h.Study(cells, **roles)
    assert study.predictors == ("table_q", "expected")
    assert ("near_copy", leak) in get_findings(study)


@pytest.mark.parametrize("source", ["average", "total"])
@pytest.mark.parametrize(
    "derive",
    [
        lambda values: values.mask(values.index % 100 == 0),
        lambda values: np.log(values).mask(values.index % 100 == 0),
        lambda values: np.maximum(values - values.quantile(0.8), 0),
        lambda values: pd.qcut(values, 3, labels=["low", "middle", "high"]).astype(str),
        lambda values: values > values.median(),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_leak_detection_tolerates_missing_values_and_finds_bands_and_caps(source, derive, seed):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"x": rng.normal(size=600), "count": rng.geometric(0.25, 600)})
    data["average"] = rng.lognormal(8, 1, 600)
    data["derived"] = derive(data["average"] * (data["count"] if source == "total" else 1))
    assert h.Study(data, "average", "gamma", weights="count").predictors == ("x",)
