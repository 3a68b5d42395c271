import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.linear_model import Lasso, LogisticRegression
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import helpers as h
from helpers.stats.families import FAMILIES

rng = np.random.default_rng(0)
X = pd.DataFrame(rng.normal(size=(150, 3)) * [1, 10, 0.1], columns=["a", "b", "c"])
SIGNAL = 0.6 * X.a - 0.03 * X.b
EXPOSURE = rng.uniform(0.2, 2, 150)
CLAIMS = rng.poisson(EXPOSURE * np.exp(SIGNAL))


@parametrize_with_checks([h.PenalizedGLM(family, alpha=0.5) for family in FAMILIES])
def test_estimator_passes_sklearn_checks(estimator, check):
    check(estimator)


def test_lasso_matches_sklearn():
    model = h.PenalizedGLM(lam=0.1).fit(X, CLAIMS)
    reference = make_pipeline(StandardScaler(), Lasso(alpha=0.1, tol=1e-12)).fit(X, CLAIMS)
    np.testing.assert_allclose(model.predict(X), reference.predict(X), atol=1e-5)


def test_binomial_classifier_matches_sklearn():
    y = np.where(CLAIMS > 0, "yes", "no")
    model = h.PenalizedGLM("binomial", alpha=0, lam=0.05).fit(X, y)
    ridge = LogisticRegression(alpha=0.05 * len(y), tol=1e-10)
    reference = make_pipeline(StandardScaler(), ridge).fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X), reference.predict_proba(X), atol=1e-5)
    assert (model.predict(X) == reference.predict(X)).all()
    deviance_explained = sklearn.metrics.d2_log_loss_score(y, reference.predict_proba(X))
    assert model.score(X, y) == pytest.approx(deviance_explained, abs=1e-6)


@pytest.mark.parametrize(("family", "power"), [("gaussian", 0), ("poisson", 1), ("tweedie", 1.5)])
def test_score_is_deviance_explained(family, power):
    model = h.PenalizedGLM(family).fit(X, CLAIMS)
    expected = sklearn.metrics.d2_tweedie_score(
        CLAIMS, model.predict(X), sample_weight=EXPOSURE, power=power
    )
    assert model.score(X, CLAIMS, EXPOSURE) == pytest.approx(expected)
    assert model.score(X, 0 * CLAIMS) == 0


def test_offset_and_weighted_rate_hand_calculation():
    design = [[-1, -1], [-1, 1], [1, -1], [1, 1]]
    counts, years = [1, 2, 3, 12], np.array([1, 2, 1, 4])
    model = h.PenalizedGLM("poisson", lam=0.1)
    assert model.fit(design, counts / years, years).coef_[0] == pytest.approx(0.475516, abs=1e-5)
    assert model.fit(design, counts, offset=np.log(years)).coef_[0] == pytest.approx(
        0.510325, abs=1e-5
    )
    assert model.predict(design, np.log(years)).sum() == pytest.approx(18, rel=1e-5)
    with pytest.raises(ValueError, match="offset"):
        model.predict(design)


def test_grid_search_routes_offset_to_folds():
    lams, folds, offset = [0.3, 0.1, 0.01], h.make_folds(150, 3), np.log(EXPOSURE)
    with sklearn.config_context(enable_metadata_routing=True):
        model = h.PenalizedGLM("poisson", alpha=0.5).set_fit_request(offset=True)
        pipeline = make_pipeline(StandardScaler(), model.set_score_request(offset=True))
        search = GridSearchCV(pipeline, {"penalizedglm__lam": lams}, cv=PredefinedSplit(folds))
        search.fit(X, CLAIMS, offset=offset)
    is_held_out = folds == 0
    path = h.fit_path(
        X[~is_held_out], CLAIMS[~is_held_out], "poisson", 0.5, lams, offset=offset[~is_held_out]
    )
    actual, years = CLAIMS[is_held_out], EXPOSURE[is_held_out]
    null_deviance = h.deviance(actual, years * actual.sum() / years.sum(), "poisson")
    preds = path.predict(X[is_held_out], offset=offset[is_held_out]).T
    expected = [1 - h.deviance(actual, pred, "poisson") / null_deviance for pred in preds]
    np.testing.assert_allclose(search.cv_results_["split0_test_score"], expected, atol=1e-5)


def test_fit_rejects_misaligned_indexes():
    with pytest.raises(ValueError, match="indexes"):
        h.PenalizedGLM().fit(X, SIGNAL.iloc[::-1])


def test_penalty_factor_accepts_column_names():
    model = h.PenalizedGLM(lam=100, penalty_factor={"b": 0}).fit(X, CLAIMS)
    assert model.coef_ == pytest.approx([0, np.polyfit(X.b, CLAIMS, 1)[0], 0], abs=1e-7)


def test_estimator_accepts_series_offset_with_any_index():
    motor = h.data.motor(600)
    X, y = motor.X.iloc[::-2], motor.y.iloc[::-2]
    offset = np.log(motor.frame["exposure"]).iloc[::-2]
    estimator = h.PenalizedGLM("poisson", lam=0.01)
    expected = estimator.fit(X, y, offset=offset.to_numpy()).predict(X, offset=offset.to_numpy())
    np.testing.assert_allclose(
        estimator.fit(X.to_numpy(), y, offset=offset).predict(X.to_numpy(), offset=offset), expected
    )
