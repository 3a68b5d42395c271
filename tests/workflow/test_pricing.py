import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import helpers as h
from tests.workflow.tables import SMALL_GRID, get_options, make_policies

POLICIES = make_policies().assign(plan=lambda table: np.where(table["area"] == "south", 0.9, 0.6))


@pytest.fixture(scope="module")
def study():
    return h.Study(POLICIES, **get_options("poisson"), current_plan="plan", **SMALL_GRID)


@pytest.fixture(scope="module")
def rows(study):
    return POLICIES.loc[study.train_rows].assign(expected=study.compare().predictions["candidate"])


def test_evaluate_pricing_uses_out_of_fold_rates_and_exposure(study, rows):
    def compute_gini_by_pairs(rates):
        signs = np.sign(np.subtract.outer(rates.to_numpy(), rates.to_numpy()))
        return rows["poisson"] @ signs @ rows["years"] / rows["poisson"].sum() / rows["years"].sum()

    result = study.evaluate_pricing(bins=4)
    assert result.gini == pytest.approx(compute_gini_by_pairs(rows["expected"] / rows["years"]))
    assert result.plan_gini == pytest.approx(compute_gini_by_pairs(rows["plan"]))
    assert result.double_lift.model_error < result.double_lift.plan_error
    assert_allclose(result.lift.table["exposure"], rows["years"].sum() / 4, atol=1)


def test_compare_with_plan_matches_groupby(study, rows):
    totals = pd.DataFrame(
        {"model": study.model.predict(rows), "plan": rows["plan"] * rows["years"]}
    )
    overall_ratio = totals["model"].sum() / totals["plan"].sum()
    ratio_by_area = totals.groupby(rows["area"]).sum().eval("model / plan")
    changes = study.compare_with_plan("area")
    assert changes.overall_change == pytest.approx(overall_ratio - 1)
    assert_allclose(changes.table["change"], ratio_by_area / overall_ratio - 1)
    assert_allclose(
        study.compare_with_plan("area", rebase=False).table["change"], ratio_by_area - 1
    )
    ratios = totals["model"] / totals["plan"] / overall_ratio
    shares = rows["years"] / rows["years"].sum()
    assert changes.large_increase_share == pytest.approx(shares[ratios > 1.1].sum())
    band_share = study.compare_with_plan().table.loc["-20% to -10%", "share"]
    assert band_share == pytest.approx(shares[ratios.between(0.8, 0.9)].sum())


def test_pricing_results_reject_missing_plan_and_negative_response():
    study = h.Study(POLICIES, **get_options("gaussian"), **SMALL_GRID)
    for call, parameter in [
        (study.compare_with_plan, "current_plan"),
        (study.evaluate_pricing, "response"),
    ]:
        with pytest.raises(h.InputError) as error:
            call()
        assert error.value.parameter == parameter


@pytest.mark.parametrize(
    "arguments",
    [
        {"by": ["age", "area"], "bins": [25, 100]},
        {"by": ("age", "area"), "bins": {"age": [-np.inf, 25, np.inf]}},
        {"by": [pd.cut(POLICIES["age"], [5, 25, 100]), "area"]},
    ],
)
def test_actual_vs_expected_by_own_bands_and_second_column(study, rows, arguments):
    sums = rows.groupby([rows["age"] > 25, "area"])[["years", "poisson", "expected"]].sum()
    table = study.actual_vs_expected(**arguments)
    assert table["band_2"].tolist() == sums.index.get_level_values("area").tolist()
    assert_allclose(table["weight"], sums["years"])
    assert_allclose(table["ratio"], sums["poisson"] / sums["expected"])


@pytest.mark.parametrize(
    ("arguments", "parameter"),
    [
        ({"by": ["age", "area", "value"]}, "by"),
        ({"by": [25, 60]}, "by"),
        ({"by": POLICIES["age"].reset_index(drop=True)}, "by"),
        ({"by": "age", "bins": [60, 25]}, "bins"),
        ({"by": "age", "bins": []}, "bins"),
        ({"by": "area", "bins": [25]}, "bins"),
        ({"by": ["age", "value"], "bins": [25]}, "bins"),
        ({"by": "age", "bins": {"value": 3}}, "bins"),
        ({"bins": {"age": 3}}, "bins"),
    ],
)
def test_actual_vs_expected_rejects_invalid_grouping(study, arguments, parameter):
    with pytest.raises(h.InputError) as error:
        study.actual_vs_expected(**arguments)
    assert error.value.parameter == parameter
