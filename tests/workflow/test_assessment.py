import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import helpers as h
from tests.workflow.tables import SMALL_GRID, get_options, make_policies


@pytest.mark.parametrize(
    ("family", "metric", "score"),
    [
        ("gaussian", None, metrics.mean_squared_error),
        ("gaussian", "rmse", metrics.root_mean_squared_error),
        ("binomial", "log_loss", metrics.log_loss),
        ("binomial", "auc", metrics.roc_auc_score),
        ("poisson", None, metrics.mean_poisson_deviance),
        ("gamma", None, metrics.mean_gamma_deviance),
    ],
)
def test_score_equals_scikit_learn_on_test_rows(family, metric, score):
    data = make_policies().assign(weight=np.tile([1.0, 2.0, 0.0, 1.0], 100))
    study = h.Study(data, **get_options(family), **SMALL_GRID, metric=metric, weights="weight")
    test, result = data.loc[study.test_rows], study.assess()
    expected = score(test[family], study.model.predict(test), sample_weight=test["weight"])
    assert result.score == pytest.approx(expected)
    assert result.interval[0] < result.score < result.interval[1]
    assert study.assess() is result is study.assessment
    assert (result.rmse is None) == (family != "gaussian")


def test_interval_is_near_normal_interval_and_resamples_groups():
    data = make_policies(2000).assign(person=np.arange(2000))
    result = h.Study(data, **get_options("gaussian"), **SMALL_GRID, unit="$").assess()
    squared_errors = (result.predictions["actual"] - result.predictions["predicted"]) ** 2
    width = 2 * 1.96 * squared_errors.sem()
    assert np.ptp(result.interval) == pytest.approx(width, rel=0.1)
    assert result.rmse == pytest.approx(squared_errors.mean() ** 0.5)
    copies = pd.concat([data] * 4, ignore_index=True)
    grouped_result = h.Study(
        copies, **get_options("gaussian"), **SMALL_GRID, groups="person"
    ).assess()
    assert np.ptp(grouped_result.interval) == pytest.approx(width, rel=0.25)


def test_describe_on_test_requires_assessment_and_keeps_model():
    study = h.Study(make_policies(), **get_options("gaussian"), **SMALL_GRID)
    original_model = study.model
    with pytest.raises(h.InputError, match="sealed"):
        study.describe_on_test()
    assert original_model.record.test_score is None and "sealed" in repr(study.record)
    result = study.assess()
    table = study.describe_on_test([(1, 100.0)]).table
    assert table["role"].tolist() == ["chosen", "descriptive"]
    assert table["score"].tolist() == pytest.approx([result.score, result.null_score])
    assert study.model.fingerprint == original_model.fingerprint
    assert study.record.test_score == result.score
    for name in ("model", "choice", "spec", "test_rows"):
        with pytest.raises(AttributeError):
            setattr(study, name, None)
