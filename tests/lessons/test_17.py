"""Lesson 17: its worked figures, and its conclusions on other seeds."""

import re

import numpy as np
import pytest
from scipy.special import expit, logit

import helpers as h
from tests.lessons.r_session import read_lesson_r_blocks, run_r_scripts
from tests.lessons.stored_notebooks import read_output_text, read_prose

NOTEBOOK_NAME = "17_classification"


def simulate_claims(seed, rows=4000):
    X, severity = h.data.policies(rows, seed)
    return X, (severity > 42).to_numpy()


@pytest.mark.parametrize(
    "expected_text", ["3 / (3 + 1) = 0.75", "4 / (4 + 2) = 0.6667", "3 / (3 + 2) = 0.6", "is 0.833"]
)
def test_stored_outputs_contain_expected_values(expected_text):
    assert expected_text in read_output_text(NOTEBOOK_NAME)


def test_printed_table_equals_r_output(tmp_path):
    (r_output,) = run_r_scripts(read_lesson_r_blocks(NOTEBOOK_NAME), tmp_path)
    (lesson_output,) = re.findall(
        r"(?ms)^```text\n(.*?)\n```", re.sub(r"(?m)^> ?", "", read_prose(NOTEBOOK_NAME))
    )
    assert lesson_output == r_output


@pytest.mark.parametrize("seed", range(2, 7))
def test_cutoff_penalty_and_oversampling_conclusions_hold(seed):
    (X, y), (X_new, y_new) = simulate_claims(seed), simulate_claims(100 + seed, 10_000)
    ridge = h.fit_path(X, y, "binomial", alpha=0, lambdas=[1, 0.001])
    low_penalty_predictions, high_penalty_predictions = (
        ridge.predict(X_new, 0.001),
        ridge.predict(X_new, 1),
    )

    half_cutoff_matrix, break_even_matrix = (
        h.compute_confusion_matrix(y_new, low_penalty_predictions, x) for x in (0.5, 0.3)
    )
    assert (
        half_cutoff_matrix.sensitivity < 0.3
        and half_cutoff_matrix.accuracy - (1 - y_new.mean()) < 0.02
    )
    assert break_even_matrix.accuracy < half_cutoff_matrix.accuracy
    cutoffs = np.arange(1, 100) / 100
    profits = [(low_penalty_predictions >= cutoff) @ (1000 * y_new - 300) for cutoff in cutoffs]
    assert cutoffs[np.argmax(profits)] == pytest.approx(0.3, abs=0.08)

    assert h.auc(y_new, high_penalty_predictions) == pytest.approx(
        h.auc(y_new, low_penalty_predictions), abs=0.02
    )
    assert (high_penalty_predictions >= 0.3).mean() < 0.005 and h.log_loss(
        y_new, high_penalty_predictions
    ) > h.log_loss(y_new, low_penalty_predictions)

    rows = X.index.repeat(np.where(y, 6, 1))
    oversampled_path = h.fit_path(X.loc[rows], y[rows], "binomial", alpha=0, lambdas=[0.001])
    inflated_probabilities = oversampled_path.predict(X_new, 0.001)
    assert h.auc(y_new, inflated_probabilities) == pytest.approx(
        h.auc(y_new, low_penalty_predictions), abs=0.003
    )
    assert inflated_probabilities.mean() > 2.5 * y_new.mean()
    assert expit(logit(inflated_probabilities) - np.log(6)).mean() == pytest.approx(
        low_penalty_predictions.mean(), abs=0.005
    )


def test_oversampling_before_splitting_inflates_auc_of_weak_penalties():
    leaky_aucs, honest_aucs = [], []
    for seed in range(2, 10):
        noise, score = h.data.simulate(300, 40, correlation=0, signal=0, seed=seed)
        is_event = score > 1.2
        oversampled_rows = is_event.index.repeat(np.where(is_event, 6, 1))
        for scores, folds in (
            (leaky_aucs, h.make_folds(len(oversampled_rows), 5, strata=is_event[oversampled_rows])),
            (honest_aucs, h.make_folds(len(is_event), 5, strata=is_event)[oversampled_rows]),
        ):
            X, y = noise.loc[oversampled_rows], is_event[oversampled_rows]
            grid = h.cv_grid(X, y, [1], folds, "auc", "binomial", lambdas=[0.1, 0.005])
            scores.append(grid.table["mean"].to_numpy())
    leaky_aucs, honest_aucs = np.array(leaky_aucs), np.array(honest_aucs)
    assert (leaky_aucs[:, 1] > np.maximum(leaky_aucs[:, 0], 0.65)).all()
    assert honest_aucs[:, 1].mean() == pytest.approx(0.5, abs=0.06)
