"""The calculated answers of lesson 19, recomputed from one row for each policy or person."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.cbook import boxplot_stats
from sklearn.linear_model import LinearRegression

import helpers as h
from helpers.practice.answers import Number
from tests.practice.learners import LEARNERS


def compute_mean_costs(data):
    claims = pd.Series(data.cost, index=data.policy)
    cost_by_policy = (
        claims.groupby(level=0).sum().reindex(range(1, data.policies + 1), fill_value=0)
    )
    return claims.mean(), cost_by_policy.mean()


def compute_lapse_percentage(data):
    targets = []
    for months, sold_count, lapsed_count in zip(data.months, data.sold, data.lapsed, strict=True):
        if months >= data.window:
            targets.extend(np.arange(sold_count) < lapsed_count)
    return 100 * np.mean(targets)


def compute_stratified_mean(data):
    row_weights = np.repeat(data.population / data.sampled, data.sampled)
    return np.average(np.repeat(data.means, data.sampled), weights=row_weights)


def compute_whisker(data):
    (box,) = boxplot_stats(np.r_[np.repeat([data.q1, data.q3], [16, 17]), data.largest])
    assert (box["q1"], box["q3"]) == (data.q1, data.q3)
    return box["whishi"], len(box["fliers"])


def compute_alarm_ratios(data):
    costs = np.repeat(data.means, data.policies)
    has_alarm = np.repeat([True, True, False, False], data.policies)
    return costs[has_alarm].mean() / costs[~has_alarm].mean(), data.means[1] / data.means[3]


def compute_proxy_gap(data):
    counts = [*data.a, *data.b]
    is_north = np.repeat([1, 0, 1, 0], counts)[:, None]
    is_group_a = np.repeat([True, True, False, False], counts)
    model = LinearRegression().fit(is_north, np.where(is_group_a, data.cost_a, data.cost_b))
    prices = model.predict(is_north)
    return prices[is_group_a].mean() - prices[~is_group_a].mean()


REFERENCE_ANSWERS = {
    "frame-granularity": compute_mean_costs,
    "frame-time-frame": compute_lapse_percentage,
    "frame-stratified-sample": compute_stratified_mean,
    "explore-box-plot-whisker": compute_whisker,
    "explore-one-way-mix": compute_alarm_ratios,
    "frame-proxy-gap": compute_proxy_gap,
}


@pytest.mark.parametrize("exercise_id", REFERENCE_ANSWERS)
def test_drawn_answer_matches_reference(exercise_id):
    for learner in LEARNERS:
        question = h.exercise(exercise_id, learner)
        assert question.answer == pytest.approx(REFERENCE_ANSWERS[exercise_id](question.data))


def test_one_way_average_reverses_alarm_effect():
    for learner in range(200):
        one_way, within_area = h.exercise("explore-one-way-mix", learner).answer
        assert within_area < 1 < one_way


def test_every_numeric_exercise_has_reference():
    assert REFERENCE_ANSWERS.keys() == {
        exercise_id
        for exercise_id in h.exercise_ids(19)
        if isinstance(h.exercise(exercise_id).problem.answer, Number)
    }
