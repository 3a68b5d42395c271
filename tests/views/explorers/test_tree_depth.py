"""The tree depth explorer, against scikit-learn's cross-validation."""

import numpy as np
import pytest
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.tree import DecisionTreeRegressor

import helpers as h


def read_errors(explorer, truth):
    glm_line, held_out_line, training_line, _ = explorer.set(truth=truth).figure.axes[1].lines
    return (
        glm_line.get_ydata()[0],
        np.array(held_out_line.get_ydata()),
        np.array(training_line.get_ydata()),
    )


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_tree_beats_glm_only_with_interaction(seed):
    explorer = h.explorers.challenger(seed)
    glm_rmse, held_out_rmses, training_rmses = read_errors(explorer, "straight lines")
    assert glm_rmse < held_out_rmses.min() < min(held_out_rmses[0], held_out_rmses[-1])
    assert (np.diff(training_rmses) < 0).all()

    X, y = h.data.policies(seed=seed)
    tree, folds = DecisionTreeRegressor(max_depth=3, random_state=0), h.make_folds(len(y), 5)
    predicted = cross_val_predict(tree, X, y, cv=PredefinedSplit(folds))
    assert held_out_rmses[2] == pytest.approx(root_mean_squared_error(y, predicted))

    glm_rmse, held_out_rmses, _ = read_errors(explorer, "with an interaction")
    assert held_out_rmses[2] < glm_rmse < held_out_rmses[-1]
