"""Confusion matrices and ROC curves, against hand calculations and scikit-learn."""

import math

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import helpers as h


def draw_tied_case(seed, is_weighted):
    generator = np.random.default_rng(seed)
    probability = generator.integers(0, 11, 60) / 10
    y = (generator.random(60) < 0.2 + 0.6 * probability).astype(int)
    weights = generator.integers(0, 4, 60) * generator.random(60) if is_weighted else None
    return y, probability, weights


def test_confusion_matrix_matches_hand_calculation():
    matrix = h.compute_confusion_matrix([1, 1, 1, 0, 0, 0, 0], [0.9, 0.5, 0.2, 0.7, 0.6, 0.3, 0.1])
    assert matrix.table.to_numpy().tolist() == [[2, 2], [1, 2]]
    ratios = matrix.sensitivity, matrix.specificity, matrix.precision, matrix.accuracy
    assert ratios == pytest.approx((2 / 3, 1 / 2, 1 / 2, 4 / 7))
    assert matrix.working.sums.tolist() == [3, 4]


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_confusion_matrix_matches_scikit_learn(seed, is_weighted):
    y, probability, weights = draw_tied_case(seed, is_weighted)
    for cutoff in (0, 0.3, 0.5, 0.85):
        matrix = h.compute_confusion_matrix(y, probability, cutoff, weights)
        arguments = {"y_true": y, "y_pred": probability >= cutoff, "sample_weight": weights}
        expected = metrics.confusion_matrix(**arguments, labels=[1, 0]).T
        np.testing.assert_allclose(matrix.table, expected)
        assert matrix.sensitivity == pytest.approx(metrics.recall_score(**arguments))
        assert matrix.specificity == pytest.approx(metrics.recall_score(**arguments, pos_label=0))
        assert matrix.precision == pytest.approx(metrics.precision_score(**arguments))
        assert matrix.accuracy == pytest.approx(metrics.accuracy_score(**arguments))


@pytest.mark.parametrize(
    ("y", "cutoff", "undefined_ratio"),
    [([0, 0], 0.5, "sensitivity"), ([1, 1], 0.5, "specificity"), ([0, 1], 0.9, "precision")],
)
def test_confusion_matrix_ratio_with_zero_denominator_is_nan(y, cutoff, undefined_ratio):
    matrix = h.compute_confusion_matrix(y, [0.2, 0.8], cutoff)
    names = ("sensitivity", "specificity", "precision", "accuracy")
    assert [name for name in names if math.isnan(getattr(matrix, name))] == [undefined_ratio]
    assert repr(matrix).count("undefined") == 1


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_roc_curve_matches_scikit_learn(seed, is_weighted):
    y, probability, weights = draw_tied_case(seed, is_weighted)
    curve = h.compute_roc_curve(y, probability, weights)
    expected = metrics.roc_curve(y, probability, sample_weight=weights, drop_intermediate=False)
    actual = curve.false_positive_rate, curve.sensitivity, curve.cutoffs
    np.testing.assert_allclose(actual, expected, atol=1e-12)
    assert curve.auc == pytest.approx(metrics.roc_auc_score(y, probability, sample_weight=weights))
    assert curve.auc == pytest.approx(np.trapezoid(curve.sensitivity, curve.false_positive_rate))
    for point in curve.table.iloc[1:].itertuples():
        matrix = h.compute_confusion_matrix(y, probability, point.cutoff, weights)
        assert point.sensitivity == pytest.approx(matrix.sensitivity)
        assert point.specificity == pytest.approx(matrix.specificity)


@pytest.mark.parametrize("function", [h.compute_confusion_matrix, h.compute_roc_curve])
@pytest.mark.parametrize(
    ("y", "probability", "weights", "parameter"),
    [
        ([0.2, 0.8], [0, 1], None, "y"),
        ([0, 1], [20, 80], None, "probability"),
        ([0, 1], [0.2, np.nan], None, "probability"),
        ([0, 1, 1], [0.2, 0.8], None, "y"),
        ([0, 1], [0.2, 0.8], [1, -1], "weights"),
        (pd.Series([0, 1]), pd.Series([0.2, 0.8], [1, 0]), None, "y"),
    ],
)
def test_classification_rejects_invalid_input(function, y, probability, weights, parameter):
    with pytest.raises(h.InputError) as error:
        function(y, probability, weights=weights)
    assert error.value.parameter == parameter


def test_confusion_matrix_rejects_percentage_cutoff():
    with pytest.raises(h.InputError) as error:
        h.compute_confusion_matrix([0, 1], [0.2, 0.8], 50)
    assert error.value.parameter == "cutoff"


def test_roc_curve_rejects_one_class():
    with pytest.raises(h.InputError) as error:
        h.compute_roc_curve([0, 1], [0.2, 0.8], [1, 0])
    assert error.value.parameter == "y"
