from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

import helpers as h

rng = np.random.default_rng(0)
PREDICTIONS = pd.DataFrame(rng.gamma(2, 1, (30, 4)), columns=["y", "glm", "ridge", "weight"])
PREDICTIONS["fold"] = rng.integers(1, 4, 30)


def create_scored(column, frame=PREDICTIONS, **changes):
    arguments = {"held_out": True, "folds": frame.fold, "weights": frame.weight, "scale": "dollars"}
    return h.Scored(**{"y": frame.y, "pred": frame[column]} | arguments | changes)


@pytest.mark.parametrize(
    ("arguments", "reference"),
    [
        ({"metric": "rmse"}, sk.root_mean_squared_error),
        ({"metric": "deviance", "family": "gamma"}, sk.mean_gamma_deviance),
    ],
)
def test_compare_scored_invariant_to_row_order_and_fold_labels(arguments, reference):
    shuffled_predictions = PREDICTIONS.assign(
        fold=PREDICTIONS.fold.map({1: "z", 2: "y", 3: "x"})
    ).sample(frac=1, random_state=0)
    comparison = h.compare_scored(
        create_scored("glm", **arguments), create_scored("ridge", shuffled_predictions, **arguments)
    )
    expected = [
        reference(f.y, f.ridge, sample_weight=f.weight) for _, f in PREDICTIONS.groupby("fold")
    ]
    assert comparison.candidate == pytest.approx(expected)
    assert comparison.baseline_pooled == pytest.approx(
        reference(PREDICTIONS.y, PREDICTIONS.glm, sample_weight=PREDICTIONS.weight)
    )


def test_compare_scored_without_folds():
    baseline = h.Scored([12, 8, 15, 10], [11, 9, 13, 12], held_out=True)
    comparison = h.compare_scored(baseline, replace(baseline, pred=[12, 9, 14, 11]))
    assert comparison.mean_difference == pytest.approx(0.75**0.5 - 2.5**0.5)
    assert repr(baseline) == "RMSE 1.5811 on 4 held-out rows"


@pytest.mark.parametrize(
    ("changes", "reasons"),
    [
        ({"held_out": False}, {"training"}),
        ({"frame": PREDICTIONS.iloc[1:]}, {"rows"}),
        ({"rows": range(100, 130)}, {"rows"}),
        ({"folds": np.arange(30) % 3}, {"folds"}),
        ({"folds": None}, {"folds"}),
        ({"metric": "mse"}, {"metric"}),
        ({"weights": None}, {"weights"}),
        ({"offset": np.log(PREDICTIONS.weight)}, {"offsets"}),
        ({"y": np.log(PREDICTIONS.y)}, {"scale"}),
        ({"scale": "$000"}, {"scale"}),
        ({"held_out": False, "metric": "mae", "weights": None}, {"training", "metric", "weights"}),
    ],
)
def test_compare_scored_reports_every_mismatch(changes, reasons):
    with pytest.raises(ValueError, match="can't be compared") as error:
        h.compare_scored(create_scored("glm"), create_scored("ridge", **changes))
    assert set(error.value.reasons) == reasons


def test_compare_scored_rejects_different_deviances():
    tweedie = create_scored("glm", metric="deviance", family="tweedie")
    for other in (replace(tweedie, power=1.7), replace(tweedie, family="poisson")):
        with pytest.raises(ValueError, match="metrics differ"):
            h.compare_scored(tweedie, other)
    with pytest.raises(ValueError, match="`family`"):
        create_scored("glm", metric="deviance")
