import numpy as np
import pandas as pd
import pytest

import helpers as h


def test_paired_folds_hand_calculation():
    comparison = h.paired_folds(
        baseline=[0.42, 0.31, 0.38, 0.29], candidate=[0.35, 0.34, 0.30, 0.33]
    )
    assert comparison.differences == pytest.approx([-0.07, 0.03, -0.08, 0.04])
    means = comparison.baseline_mean, comparison.candidate_mean, comparison.mean_difference
    assert means == pytest.approx((0.35, 0.33, -0.02))
    assert (comparison.wins, comparison.failures, comparison.pooled_difference) == (2, (), None)
    comparison = h.paired_folds([0.30, 0.50, 0.40], [0.25, 0.55, 0.35])
    assert (comparison.baseline_mean, comparison.candidate_mean) == pytest.approx(
        (0.4, 0.3833), abs=5e-5
    )
    assert comparison.wins == 2


def test_paired_folds_pools_by_fold_size():
    comparison = h.paired_folds([1, 7], [5, 5], sizes=[10, 10], metric="rmse")
    assert (comparison.mean_difference, comparison.pooled_difference) == (1, 0)
    comparison = h.paired_folds([1, 4], [2, 2], sizes=[9, 1], metric="mse")
    assert (comparison.mean_difference, comparison.pooled_difference) == pytest.approx((-0.5, 0.7))


def test_paired_folds_renders_summary_and_working():
    comparison = h.paired_folds(
        baseline=[0.42, 0.31, 0.38, 0.29], candidate=[0.35, 0.34, 0.30, 0.33]
    )
    assert "0.0200 lower" in comparison.summary and "2 of 4" in comparison.summary
    assert comparison.working.steps[-1] == "mean difference = -0.08 / 4 = -0.02"
    comparison = h.paired_folds([1, 4], [2, 2], sizes=[9, 1], metric="mse")
    assert (
        comparison.summary.startswith("Over all records") and "0.7000 higher" in comparison.summary
    )
    assert "pooled baseline = 13 / 10 = 1.3" in comparison.working.steps


def test_paired_folds_auc_is_maximized_and_not_pooled():
    comparison = h.paired_folds([0.7, 0.7, 0.3], [0.8, 0.75, 0.1 + 0.2], [5, 6, 7], "auc")
    assert (comparison.wins, comparison.ties, comparison.candidate_pooled) == (2, 1, None)


def test_paired_folds_excludes_failed_baseline():
    failure = h.fit_baseline([1, 2, 3, 4], [0, 0, 1, 1], "binomial").failure
    comparison = h.paired_folds(
        [3, 9, None], [4, 1, 1], [5] * 3, "mse", failures=[None, failure, "Odd."]
    )
    assert (
        comparison.mean_difference
        is comparison.pooled_difference
        is comparison.baseline_mean
        is None
    )
    assert (comparison.wins, comparison.candidate_pooled) == (0, 2)
    assert [(failure.fold, failure.columns) for failure in comparison.failures] == [
        (2, ("x1",)),
        (3, ()),
    ]
    assert "failed in 2 of 3" in comparison.summary and "Leave out x1" in comparison._repr_html_()
    assert comparison.working.value is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"baseline": [1, None]}, "say why in `failures`"),
        ({"baseline": [1, 2, 3]}, "3 rows"),
        ({"candidate": [1, np.nan]}, "missing"),
        ({"sizes": [1, 0]}, "positive"),
        ({"metric": "auc"}, "from 0 to 1"),
        ({"metric": "mse", "candidate": [-1, -2]}, "0 or more"),
        ({"baseline": pd.Series([1, 2]), "candidate": pd.Series([1, 2], [1, 0])}, "indexes"),
    ],
)
def test_paired_folds_rejects_invalid_scores(arguments, message):
    with pytest.raises(ValueError, match=message):
        h.paired_folds(**{"baseline": [1, 2], "candidate": [2, 1]} | arguments)


def test_summary_shows_difference_of_equally_rounded_scores():
    summary = h.paired_folds([0.37262, 0.37262], [0.37260, 0.37260]).summary
    assert "rounds to 0.3726; the candidate's is 0.0000200 lower" in summary


def test_failure_notes_group_folds_by_cause():
    fits = [h.fit_baseline([0] * 4 + [1] * k, [0, 1] * 2 + [1] * k, "binomial") for k in (2, 3)]
    comparison = h.paired_folds([None, None], [1, 1], failures=[fit.failure for fit in fits])
    reason, _advice = comparison.format_failure_notes()
    assert reason == f"Folds 1 and 2 (the figures are fold 1's): {fits[0].failure.message}"
