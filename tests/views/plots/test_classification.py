"""The plots of a confusion matrix and a ROC curve."""

import numpy as np

import helpers as h


def test_confusion_matrix_plot_puts_each_count_in_its_cell():
    matrix = h.compute_confusion_matrix([1, 0, 1, 0], [0.9, 0.8, 0.2, 0.1], weights=[1, 2, 3, 4])
    cells = {}
    for text in h.plot(matrix).figure.axes[0].texts:
        cell = tuple(map(round, text.get_position()))
        cells.setdefault(cell, []).extend(text.get_text().split())
    assert cells == {
        (0, 0): ["True", "positives", "1"],
        (1, 0): ["False", "positives", "2"],
        (0, 1): ["False", "negatives", "3"],
        (1, 1): ["True", "negatives", "4"],
    }


def test_roc_plot_joins_tied_probabilities_with_a_slope():
    picture = h.plot(h.compute_roc_curve([1, 1, 0, 0], [0.9, 0.5, 0.5, 0.1]))
    points = picture.figure.axes[0].lines[0].get_xydata()
    np.testing.assert_allclose(points, [[0, 0], [0, 0.5], [0.5, 1], [1, 1]])
    assert "0.875" in picture.alt
