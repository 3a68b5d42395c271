import re

import numpy as np
import pandas as pd
import pytest

import helpers as h
from tests.lessons.stored_notebooks import read_output_text

NOTEBOOK_NAME = "07_paired_folds"


@pytest.mark.parametrize(
    "expected_text",
    [
        "1 0.42 0.35 -0.07 candidate 2 0.31 0.34 0.03 baseline",
        "3 0.38 0.30 -0.08 candidate 4 0.29 0.33 0.04 baseline",
        "RMSE is 0.3300 and the baseline's 0.3500: 0.0200 lower",
        "better in 2 of 4 folds",
        "baseline 0.4000, penalized 0.3833 The penalized model wins 2 of 3 folds",
        "Gap -2.00. Standard error: unpaired 7.77, paired 0.58",
        "√(2,050 / 300) = 2.6141",
        "√(2,450 / 300) = 2.8577",
    ],
)
def test_stored_outputs_contain_expected_values(expected_text):
    assert expected_text in read_output_text(NOTEBOOK_NAME)


def test_pairing_barely_reduces_variance_in_four_fold_example():
    baseline, lasso = np.array([0.42, 0.31, 0.38, 0.29]), np.array([0.35, 0.34, 0.30, 0.33])
    assert np.var(lasso - baseline) == pytest.approx(np.var(lasso) + np.var(baseline), rel=0.05)


def evaluate_claims(seed):
    people, policies = h.data.rand_sample(seed=seed).frame, h.data.policies(seed=seed).frame
    wide_comparison = h.Study(people, "log_spending", metric="rmse", seed=seed).compare()
    narrow_comparison = h.Study(policies, "severity", metric="rmse", seed=seed).compare()
    return {
        "the penalty clearly helps": wide_comparison.wins >= 4
        and wide_comparison.mean_difference < -0.05,
        "the folds choose differently": wide_comparison.choices["lam"].nunique() > 1,
        "a near-tie": abs(narrow_comparison.mean_difference)
        < 0.005 * narrow_comparison.baseline_mean,
    }


def test_study_claims_hold_for_most_samples():
    claim_results = pd.DataFrame([evaluate_claims(seed) for seed in range(1, 11)])
    assert claim_results.iloc[0].all(), "seed 1 is the lesson's own sample"
    assert claim_results.mean().min() >= 0.8, claim_results.mean()


def test_shared_rows_reduce_variance_more_than_shared_folds():
    paired_sd, other_folds_sd, other_rows_sd = h.workflow.experiments.pairing(seed=2).results.std()
    assert other_rows_sd - other_folds_sd > other_folds_sd - paired_sd > 0


def test_unnested_optimism_is_smaller_than_penalty_gain():
    means = h.workflow.experiments.unnested_tuning(15, seed=2).results.mean()
    optimism = means["nested score"] - means["tuning score"]
    assert 0.01 < optimism / means["nested score"] < 0.08
    assert means["baseline"] - means["nested score"] > 2 * optimism


def test_unnested_tuning_usually_wins_where_nested_does_not():
    experiment = h.workflow.experiments.unnested_tuning(rows=200, predictors=2, signal=1, seed=2)
    win_shares = experiment.results.lt(experiment.results["baseline"], axis="rows").mean()
    assert win_shares["tuning score"] > 0.6 > win_shares["nested score"]


def test_paired_explorer_matches_prose():
    explorer = h.explorers.paired()

    def read_difference_sd(**settings):
        explorer.set(**settings)
        return float(re.search(r"an SD of ([\d.]+\d)", explorer.sentence)[1])

    paired_sd, unpaired_sd = read_difference_sd(view="paired"), read_difference_sd(view="unpaired")
    assert unpaired_sd > paired_sd
    # The slider's lowest stop is a small penalty, and not zero.
    assert read_difference_sd(view="paired", lam=1e-9) < paired_sd / 5
    assert read_difference_sd(view="unpaired") > unpaired_sd / 2
