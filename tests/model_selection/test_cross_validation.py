import numpy as np
import pytest
from scipy.stats import sem

import helpers as h
from helpers.model_selection import cross_validate, make_splits


def test_cv_summary_mean_and_standard_error():
    assert h.cv_summary([1, 2, 3], [1, 1, 2]) == pytest.approx((2.25, 0.586302), abs=1e-6)
    losses = np.random.default_rng(0).random((4, 7))
    np.testing.assert_allclose(h.cv_summary(losses), [losses.mean(axis=1), sem(losses, axis=1)])
    assert h.cv_summary([1, np.inf]) == (np.inf, np.inf)


@pytest.mark.parametrize("arguments", [([1],), ([1, np.nan],), ([1, 2], [1]), ([1, 2], [1, -1])])
def test_cv_summary_rejects_invalid_input(arguments):
    with pytest.raises(h.InputError):
        h.cv_summary(*arguments)


@pytest.mark.parametrize("workers", [1, 2])
def test_cross_validate_calls_task_on_each_split_in_order(workers):
    splits = make_splits(np.array([1, 0, 2, 0]))
    results = cross_validate(
        lambda split: [rows.tolist() for rows in split], splits, workers=workers
    )
    assert results == [[[0, 2], [1, 3]], [[1, 2, 3], [0]], [[0, 1, 3], [2]]]
