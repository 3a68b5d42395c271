"""The values that the exploration explorer draws, recomputed from the RAND table."""

import numpy as np
import pytest
from scipy.stats import sem

import helpers as h
from tests.views.artists import get_bars_by_label, get_line_data


@pytest.fixture(scope="module")
def explorer():
    return h.explorers.exploration()


@pytest.mark.parametrize("excluded", [0, 5])
@pytest.mark.parametrize(
    ("variable", "label", "condition"),
    [
        ("health", "poor", "health == 'poor'"),
        ("age", "10–19", "10 <= age < 20"),
        ("age", "50+", "age >= 50"),
        ("coinsurance", "50%", "coinsurance == 50"),
        ("site", "site 3", "site == 'site 3'"),
    ],
)
def test_exploration_draws_level_statistics(explorer, variable, label, condition, excluded):
    frame = h.data.rand().frame.query("year == 1")
    spending = frame.nsmallest(len(frame) - excluded, "spending").query(condition)["spending"]
    figure = explorer.set(variable=variable, excluded=excluded).figure
    counts = get_bars_by_label(figure.axes[0])
    index = list(counts).index(label)
    assert (counts[label], sum(counts.values())) == (len(spending), len(frame) - excluded)
    assert get_line_data(figure, "Mean")[0][index] == pytest.approx(spending.mean())
    assert get_line_data(figure, "Median")[0][index] == pytest.approx(spending.median())
    ends, positions = get_line_data(figure, "Two standard errors each way")
    assert np.ptp(ends[positions == index]) == pytest.approx(4 * sem(spending))

    lower, upper = np.quantile(spending, [0.25, 0.75])
    whisker = spending[spending <= upper + 1.5 * (upper - lower)].max()
    ends, positions = figure.axes[2].lines[0].get_data()
    assert ends[positions == index] == pytest.approx([spending.min(), lower, upper, whisker])


def test_exploration_marks_stay_within_axis_limits(explorer):
    for state in explorer.iterate_states():
        for ax in explorer.set(**state).figure.axes[1:]:
            values = np.hstack([line.get_xdata() for line in ax.lines])
            assert np.nanmin(values) >= 0 and np.nanmax(values) < ax.get_xlim()[1], state
