import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn import metrics as sk

import helpers as h
from helpers.stats import get_metric

METRICS = [h.mse, h.rmse, h.mae, h.log_loss, h.auc, h.deviance]


@pytest.mark.parametrize(
    ("metric", "y", "pred", "total", "value"),
    [
        ("mse", (12, 8, 15, 10), (11, 9, 13, 12), 10, 2.5),
        ("mse", (12, 8, 15, 10), (12, 9, 14, 11), 3, 0.75),
        ("rmse", (12, 8, 15, 10), (11, 9, 13, 12), 10, 1.5811),
        ("rmse", (12, 8, 15, 10), (12, 9, 14, 11), 3, 0.8660),
        ("rmse", (20, 16), (18, 15), 5, 1.5811),
        ("mse", (10, 20, 22), (12, 18, 25), 17, 5.6667),
        ("rmse", (10, 20, 22), (12, 18, 25), 17, 2.3805),
        ("log_loss", (1, 0, 1, 0), (0.8, 0.3, 0.6, 0.4), 1.6015, 0.4004),
        ("log_loss", (1, 0, 1, 0), (0.75, 0.2, 0.7, 0.25), 1.1552, 0.2888),
        ("log_loss", (1, 0), (0.9, 0.25), 0.3930, 0.1965),
        ("rmse", (20, 30, 40, 50), (22, 29, 42, 48), 13, 1.8028),
        ("rmse", (20, 30, 40, 50), (21, 31, 38, 52), 10, 1.5811),
        ("rmse", (20, 30, 40, 50), (19, 34, 35, 55), 67, 4.0927),
    ],
)
def test_metrics_match_hand_calculations(metric, y, pred, total, value):
    assert round(getattr(h, metric)(y, pred), 4) == value
    calculation = h.working(metric, y, pred)
    assert round(calculation.sums.iloc[-1], 4) == total
    assert round(calculation.value, 4) == value


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize(
    ("name", "reference"),
    [
        ("mse", sk.mean_squared_error),
        ("rmse", sk.root_mean_squared_error),
        ("mae", sk.mean_absolute_error),
        ("log_loss", sk.log_loss),
        ("auc", sk.roc_auc_score),
    ],
)
def test_metrics_match_sklearn(name, reference, is_weighted):
    rng = np.random.default_rng(0)
    y, preds = 1.0 * (rng.random(200) < 0.3), rng.integers(1, 20, (3, 200)) / 20
    weights = 1.0 * rng.integers(0, 4, 200) if is_weighted else None
    expected = [reference(y, pred, sample_weight=weights) for pred in preds]
    assert [getattr(h, name)(y, pred, weights) for pred in preds] == pytest.approx(expected)
    assert h.working(name, y, preds[0], weights).value == pytest.approx(expected[0])
    scores = get_metric(name, "binomial").score_linear_predictor(
        y, np.log(preds / (1 - preds)), weights
    )
    assert scores == pytest.approx(expected)


@pytest.mark.parametrize(
    ("family", "power", "reference", "y"),
    [
        ("gaussian", None, sm.families.Gaussian(), [-1, 0, 2.5, 9]),
        ("binomial", None, sm.families.Binomial(), [0, 1, 0.25, 1]),
        ("poisson", None, sm.families.Poisson(), [0, 1, 0, 7]),
        ("gamma", None, sm.families.Gamma(), [0.1, 1, 30, 2]),
        ("tweedie", None, sm.families.Tweedie(var_power=1.5), [0, 1, 30, 2]),
        ("tweedie", 1.2, sm.families.Tweedie(var_power=1.2), [0, 1, 30, 2]),
    ],
)
def test_deviance_matches_statsmodels(family, power, reference, y):
    pred, weights = np.array([0.2, 0.9, 0.4, 0.7]), np.array([1, 2, 0.5, 3])
    expected = reference.deviance(np.array(y, dtype=float), pred, weights) / weights.sum()
    assert h.deviance(y, pred, family, weights, power) == pytest.approx(expected)
    sums = h.working("deviance", y, pred, weights, family, power).sums
    assert sums.iloc[1] / sums.iloc[0] == pytest.approx(expected)


def test_probabilities_are_clipped_only_in_cross_validation():
    assert h.log_loss([1, 0], [1, 0]) == 0
    assert h.log_loss([1, 0], [0, 0]) == np.inf
    assert h.log_loss([1, 0], [0, 0.5], weights=[0, 1]) == pytest.approx(np.log(2))
    losses = get_metric(None, "binomial").compute_losses(
        np.array([1.0, 0]), np.array([-900.0, -900])
    )
    assert losses == pytest.approx([-2 * np.log(1e-5), -2 * np.log(1 - 1e-5)])


@pytest.mark.parametrize("metric", METRICS)
def test_metrics_accept_column_vectors(metric):
    y, pred = [1, 0, 1], [0.7, 0.4, 0.2]
    assert metric(pd.DataFrame(y), pd.Series(pred)) == metric(y, pred)
    assert metric(np.array(y, dtype=bool), np.array(pred)[:, None]) == metric(y, pred)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(
    ("y", "pred", "weights", "message"),
    [
        ([1, 0], [0.5], None, "2 rows"),
        ([1, 0], 0.5, None, "single value"),
        ([1, 0], [0.5, 0.5], [1], "weights"),
        (pd.Series([1, 0]), pd.Series([0.5, 0.2], [1, 0]), None, "indexes"),
        ([1, None], [0.5, 0.5], None, "missing"),
        ([1, 0], pd.Series([0.5, None], dtype="Float64"), None, "missing"),
        ([1, 0], [0.5, 0.5], [1, -1], "negative"),
        ([1, 0], [0.5, 0.5], [0, 0], "all zero"),
        ([], [], None, "empty"),
        (["yes", "no"], [0.5, 0.5], None, "numbers"),
        ([1, 0], [[0.3, 0.7], [0.6, 0.4]], None, "shape"),
    ],
)
def test_metrics_reject_invalid_input(metric, y, pred, weights, message):
    with pytest.raises(ValueError, match=message):
        metric(y, pred, weights=weights)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: h.log_loss([1, 0], [90, 25]), "percentages"),
        (lambda: h.log_loss([0.9, 0.25], [1, 0]), "Outcomes come first"),
        (lambda: h.auc([1, 2], [0.9, 0.25]), "0 or 1"),
        (lambda: h.auc([1, 1], [0.9, 0.25]), "both events"),
        (lambda: h.deviance([1, 0], [1, -2], "poisson"), "linear predictors"),
        (lambda: h.deviance([1, 0], [1, 2], "gamma"), "positive"),
        (lambda: h.working("rsme", [1], [1]), "Did you mean"),
        (lambda: get_metric("auc", "poisson"), "yes-or-no"),
    ],
)
def test_metrics_reject_values_outside_domain(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_working_displays_sums_and_escapes_labels():
    y = pd.Series([20, 16], index=["<b>Ann</b>", "$5 or $6"])
    calculation = h.working("RMSE", y, [18, 15])
    assert repr(calculation).splitlines()[3].split() == ["sum", "5"]
    assert "&lt;b&gt;Ann" in calculation._repr_html_() and "<b>" not in calculation._repr_html_()
    long_text = repr(h.working("mae", np.arange(5000), np.zeros(5000)))
    assert len(long_text.splitlines()) < 40 and "12,497,500" in long_text


def test_metrics_import_no_heavy_library():
    code = "import sys, helpers; helpers.rmse([1], [2]); print(*sys.modules)"
    loaded_modules = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, check=True
    ).stdout
    assert b"numpy" in loaded_modules.split()
    assert not {b"numba", b"statsmodels", b"matplotlib", b"pandas"} & set(loaded_modules.split())
