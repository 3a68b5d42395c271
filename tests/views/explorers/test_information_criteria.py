"""The stepwise explorer's errors, recomputed with scikit-learn on simulated new rows."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

import helpers as h
from tests.views.artists import get_bars_by_label, get_line_data

TRUE_COEFS = [0.8, 0.5, 0.3, 0.2, 0.15]


@pytest.mark.parametrize("button", ["AIC", "BIC"])
def test_stepwise_errors_match_refit(button):
    explorer = h.explorers.stepwise().press(button)
    bars = get_bars_by_label(explorer.figure.axes[0])
    kept_names = [name for name, coef in bars.items() if coef]
    training = h.data.simulate(100, 12, seed=1, coefs=TRUE_COEFS)
    new_data = h.data.simulate(200_000, 12, seed=99, coefs=TRUE_COEFS)
    model = LinearRegression().fit(training.X[kept_names], training.y)
    assert [bars[name] for name in kept_names] == pytest.approx(model.coef_)
    for label, data in [("Training rows", training), ("New rows", new_data)]:
        charges, errors = get_line_data(explorer.figure, label)
        expected = np.mean((data.y - model.predict(data.X[kept_names])) ** 2)
        assert errors[list(charges).index(explorer.state["k"])] == pytest.approx(expected, rel=0.01)


def test_stepwise_new_row_error_is_usually_lowest_at_moderate_charge():
    interior_count = 0
    for seed in range(1, 7):
        figure = h.explorers.stepwise(seed).figure
        assert np.all(np.diff(get_line_data(figure, "Training rows")[1]) >= -1e-12)
        errors = get_line_data(figure, "New rows")[1]
        interior_count += min(errors) < min(errors[0], errors[-1])
    assert interior_count >= 5
