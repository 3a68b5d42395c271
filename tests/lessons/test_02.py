import numpy as np
import pytest

import helpers as h
from tests.lessons.stored_notebooks import read_output_text

NOTEBOOK_NAME = "02_log_loss"


@pytest.mark.parametrize(
    "expected_text",
    [
        "log loss = 1.6015 / 4 = 0.4004",
        "log loss = 1.1552 / 4 = 0.2888",
        "Mean deviance: 0.8007 Total deviance: 3.2029",
        "AUC 1.0000 1.0000 1.0000",
    ],
)
def test_stored_outputs_contain_expected_values(expected_text):
    assert expected_text in read_output_text(NOTEBOOK_NAME)


def test_solution_outputs_contain_two_account_case():
    assert "0.1965" in read_output_text(NOTEBOOK_NAME, "solutions")


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"p1": 0.99}, "log loss is 0.3471"),  # 0.0533 below the start
        ({"p3": 0.41}, "log loss is 0.4956"),  # 0.0952 above it
        ({"p1": 0.01}, "costs are 4.6052"),
    ],
)
def test_log_loss_explorer_matches_prose(settings, expected):
    assert (
        expected
        in h.explorers.log_loss([1, 0, 1, 0], [0.8, 0.3, 0.6, 0.4]).set(**settings).sentence
    )


def test_admission_claims_hold_for_most_splits():
    rand = h.data.rand()
    is_first_year = rand.frame["year"] == 1
    X, y = (
        rand.X[is_first_year].to_numpy(),
        (rand.frame["admissions"][is_first_year] > 0).to_numpy(),
    )
    beats_flat_rate = []
    for seed in range(1, 21):
        train, held_out = h.split(len(y), test_share=0.4, strata=y, seed=seed)
        unweighted_probabilities, balanced_probabilities = (
            h.fit_baseline(X[train], y[train], "binomial", weights).predict(X[held_out])
            for weights in (None, np.where(y[train], 9, 1))
        )
        actual = y[held_out]
        flat_rate = np.full(len(held_out), y[train].mean())
        beats_flat_rate.append(
            h.log_loss(actual, unweighted_probabilities) < h.log_loss(actual, flat_rate)
        )
        assert np.mean((unweighted_probabilities > 0.5) == actual) == pytest.approx(
            1 - actual.mean(), abs=0.003
        )
        assert h.auc(actual, balanced_probabilities) == pytest.approx(
            h.auc(actual, unweighted_probabilities), abs=0.02
        )
        assert balanced_probabilities.sum() > 4 * actual.sum()
        assert h.log_loss(actual, balanced_probabilities) > 1.5 * h.log_loss(
            actual, unweighted_probabilities
        )
    assert np.mean(beats_flat_rate) >= 0.8
