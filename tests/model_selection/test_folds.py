import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import TimeSeriesSplit

import helpers as h
from helpers.model_selection import make_splits
from tests.solvers.problems import FAMILIES, draw_problem

LAMBDAS = [0.3, 0.1, 0.01]


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("options", [{}, {"gap": 5}, {"max_train_size": 30}])
def test_explicit_splits_match_separate_fits(family, options):
    X, y = draw_problem(0, family)
    weights = np.random.default_rng(0).integers(0, 4, len(y))
    splitter = TimeSeriesSplit(3, **options)
    grid = h.cv_grid(X, y, [0.5], splitter.split(X), None, family, LAMBDAS, weights)
    for fold, (fitting, held_out) in enumerate(splitter.split(X)):
        path = h.fit_path(X[fitting], y[fitting], family, 0.5, LAMBDAS, weights[fitting])
        predictions = path.predict(X[held_out]).T
        expected = [
            h.deviance(y[held_out], pred, family, weights[held_out]) for pred in predictions
        ]
        assert_allclose(grid.fold_losses[fold + 1], expected, rtol=1e-4)
    assert_array_equal(grid.fold_ids, np.repeat([-1, 0, 1, 2], 30))
    assert_array_equal(grid.fold_weights, weights.reshape(4, 30).sum(axis=1)[1:])
    assert_allclose(grid.table["mean"], np.average(grid.fold_losses, 1, grid.fold_weights))
    full_path = h.fit_path(X, y, family, 0.5, LAMBDAS, weights)
    assert_allclose(grid.paths[0.5].coefs, full_path.coefs, atol=1e-4)


def test_complementary_splits_equal_fold_ids():
    X, y = draw_problem(1, "gaussian")
    fold_ids = h.make_folds(len(y), 4)
    expected = h.cv_grid(X, y, folds=fold_ids).table
    assert_array_equal(h.cv_grid(X, y, folds=make_splits(fold_ids)).table, expected)


def test_fold_design_receives_explicit_fitting_rows():
    X, y = draw_problem(1, "gaussian")
    splits, received_rows = list(TimeSeriesSplit(3).split(X)), []

    def record_fitting_rows(rows):
        received_rows.append(rows.tolist())
        return X

    grid = h.cv_grid(X, y, [1], splits, lambdas=LAMBDAS, fold_design=record_fitting_rows)
    assert received_rows == [list(range(30)), list(range(60)), list(range(90))]
    assert_allclose(grid.table, h.cv_grid(X, y, [1], splits, lambdas=LAMBDAS).table)


@pytest.mark.parametrize(
    ("second_split", "row"),
    [
        (([0, 1], [3, 4]), 3),
        (([0, 4], [4, 5]), 4),
        (([0, 1], []), None),
        (([0, 0], [4]), None),
        (([-1], [4]), None),
        (([0], [120]), None),
        (([0.0], [4.0]), None),
        (([0], [4], [5]), None),
    ],
)
def test_invalid_splits_are_rejected(second_split, row):
    with pytest.raises(h.InputError) as error:
        h.cv_grid(*draw_problem(0, "gaussian"), folds=[([0, 1], [2, 3]), second_split])
    assert (error.value.parameter, error.value.row) == ("folds", row)


def test_fold_labels_must_share_the_index():
    X, y = draw_problem(0, "gaussian")
    with pytest.raises(h.InputError, match="indexes"):
        h.cv_grid(X, pd.Series(y), folds=pd.Series(np.arange(120) % 3)[::-1])


@pytest.mark.parametrize("family", ["poisson", "tweedie"])
@pytest.mark.parametrize("seed", range(8))
def test_drawn_folds_stratify_rare_claims(family, seed):
    X, y = draw_problem(seed, "gaussian")[0], np.r_[np.full(4, 2.0), np.zeros(116)]
    grid = h.cv_grid(X, y, [1], 2, family=family, lambdas=LAMBDAS, seed=seed)
    assert np.bincount(grid.fold_ids[:4]).tolist() == [2, 2]
