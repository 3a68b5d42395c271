import numpy as np
import pytest

import helpers as h
from tests.lessons.stored_notebooks import read_output_text

NOTEBOOK_NAME = "01_rmse"


@pytest.mark.parametrize(
    "expected_text",
    [
        "MSE = 10 / 4 = 2.5 RMSE = √2.5 = 1.5811",
        "MSE = 3 / 4 = 0.75 RMSE = √0.75 = 0.8660",
        "RMSE in dollars: 1,581.14",
    ],
)
def test_stored_outputs_contain_expected_values(expected_text):
    assert expected_text in read_output_text(NOTEBOOK_NAME)


@pytest.mark.parametrize("expected_text", ["1.5811", "5.6667", "2.3805"])
def test_solution_outputs_contain_expected_values(expected_text):
    assert expected_text in read_output_text(NOTEBOOK_NAME, "solutions")


@pytest.mark.parametrize(
    ("predictions", "rmse", "mae"), [((12, 8, 15, 16), 3, 1.5), ((13, 9, 16, 11), 1, 1)]
)
def test_rmse_explorer_matches_prose(predictions, rmse, mae):
    settings = dict(zip(("p1", "p2", "p3", "p4"), predictions, strict=True))
    explorer = h.explorers.rmse([12, 8, 15, 10], [11, 9, 13, 12]).set(**settings)
    assert explorer.state == settings
    assert f"RMSE is {rmse} " in explorer.sentence and f"MAE is {mae}." in explorer.sentence


def test_training_fit_and_small_coefficients_mislead_for_most_seeds():
    noise_increases_error, shrinkage_increases_error = [], []
    for seed in range(1, 21):
        X, y = h.data.policies(rows=2060, seed=seed)
        X_wide = X.join(h.data.simulate(rows=2060, predictors=30, seed=seed + 1).X)
        baseline_predictions = h.fit_baseline(X[:60], y[:60]).predict(X)
        overfitted_predictions = h.fit_baseline(X_wide[:60], y[:60]).predict(X_wide)
        shrunk_predictions = h.fit_path(X[:60], y[:60], alpha=0).predict(X, lam=1000)
        assert h.rmse(y[:60], overfitted_predictions[:60]) < h.rmse(
            y[:60], baseline_predictions[:60]
        )
        baseline_held_out_rmse = h.rmse(y[60:], baseline_predictions[60:])
        noise_increases_error.append(
            h.rmse(y[60:], overfitted_predictions[60:]) > baseline_held_out_rmse
        )
        shrinkage_increases_error.append(
            h.rmse(y[60:], shrunk_predictions[60:]) > baseline_held_out_rmse
        )
    assert np.mean(noise_increases_error) >= 0.9
    assert np.mean(shrinkage_increases_error) >= 0.9
