import numpy as np
import pytest
from numpy.testing import assert_allclose

import helpers as h
from tests.workflow.tables import make_policies


@pytest.fixture(scope="module")
def study():
    data = make_policies().assign(plan=np.resize([0.5, 0.7], 400))
    formula = "poisson ~ area + log(age) + offset(log(years))"
    options = {"current_plan": "plan", "alphas": [0], "lambdas": [0.01], "folds": 2}
    return h.Study(data, family="poisson", formula=formula, **options)


def get_lines(picture):
    return {line.get_label(): line.get_ydata() for ax in picture.figure.axes for line in ax.lines}


def test_lift_plots_draw_their_tables(study):
    evaluation = study.evaluate_pricing(4)
    assert_allclose(
        get_lines(h.plot(study, "lift", bins=4))["Actual"], evaluation.lift.table.actual
    )
    lines = get_lines(h.plot(evaluation.double_lift))
    assert_allclose(lines["Current plan"], evaluation.double_lift.table["plan"])
    lines = get_lines(h.plot(study, "lorenz"))
    plan_line = lines[f"Current plan (Gini {evaluation.plan_gini:.3f})"]
    assert_allclose(plan_line, evaluation.plan_lorenz_curve.outcome_share)


def test_rating_plots_draw_heaviest_levels_and_curve(study):
    table = study.get_rating_table()
    observed_rates = table.get_levels("area").loc[["north", "south"], "observed_rate"]
    assert_allclose(get_lines(h.plot(table, by="area", top=2))["Observed"], observed_rates)
    assert_allclose(get_lines(h.plot(table, "curve"))["Curve"], table.curves["age"])
    with pytest.raises(h.InputError) as error:
        h.plot(table, "curve", by="area")
    assert error.value.parameter == "by"


def test_two_way_plot_labels_each_cell_with_its_ratio(study):
    options = {"by": ["area", "age"], "bins": [30, 60]}
    [ax] = h.plot(study, "actual_expected", **options).figure.axes
    ratios = study.actual_vs_expected(**options)["ratio"]
    assert [text.get_text() for text in ax.texts] == [f"{ratio:.2f}" for ratio in ratios]
