import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import helpers as h
from tests.workflow.tables import FAMILY_NAMES, SMALL_GRID, get_options, make_policies


@pytest.mark.parametrize("family", FAMILY_NAMES)
def test_final_model_is_in_balance_and_keeps_test_score(family, tmp_path):
    data = make_policies().assign(count=np.resize([1, 2, 5], 400), plan=np.resize([0.3, 0.5], 400))
    options = {"weights": "count", "current_plan": "plan"}
    study = h.Study(data, **get_options(family), **options, **SMALL_GRID)
    study.finalize_model().save(tmp_path / "model.json")
    model = h.load_model(tmp_path / "model.json")
    tolerance = 1e-12 if model.family.link_name == "log" else 1e-5
    actual_total = data["count"] @ data[family]
    assert data["count"] @ model.predict(data) == pytest.approx(actual_total, rel=tolerance)
    assert model.record.balance == pytest.approx(1, rel=tolerance)
    assert model.record.test_score == study.assessment.score
    assert (model.record.is_final, model.record.fitted_rows) == (True, 400)
    assert not study.model.record.is_final


def test_final_model_is_rebased_fit_to_all_rows():
    data = make_policies()[["age", "gamma"]]
    study = h.Study(data, "gamma", "gamma", lambdas=[0], alphas=[1])
    family = sm.families.Gamma(sm.families.links.Log())
    expected = sm.GLM(data["gamma"], sm.add_constant(data["age"]), family).fit()
    factor = data["gamma"].sum() / expected.fittedvalues.sum()
    model = study.finalize_model()
    assert_allclose(model.predict(data), factor * expected.fittedvalues, rtol=1e-5)
    assert model.record.rebasing_factor == pytest.approx(factor, rel=1e-5)
    training = data.loc[study.train_rows]
    balance = study.model.predict(training).sum() / training["gamma"].sum()
    assert study.record.balance == pytest.approx(balance)


def test_final_model_balances_to_capped_total_of_filtered_rows():
    data = make_policies()[["age", "tweedie"]]
    study = h.Study(data, "tweedie", "gamma", row_filter="tweedie > 0", cap=150, **SMALL_GRID)
    claims = data[data["tweedie"] > 0]
    total = study.finalize_model().predict(claims).sum()
    assert total == pytest.approx(claims["tweedie"].clip(upper=150).sum(), rel=1e-12)
