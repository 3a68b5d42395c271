"""The answers of lesson 16, recomputed from explicit designs and from the printed tables."""

import re

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols
from statsmodels.tools.eval_measures import aic, bic

import helpers as h
from tests.practice.learners import LEARNERS


def count_coefficients(data):
    rows = np.arange(200)
    columns = {"region": rows % data.regions, "plan": rows // 20 % data.plans}
    frame = pd.DataFrame(columns).astype(str).assign(age=rows, cost=rows)
    return ols("cost ~ region + age * plan", frame).exog.shape[1]


def compute_slope_and_gap(data):
    def predict_cost(age, smoker):
        return data.slope * age + data.main * smoker + data.extra * age * smoker

    gap = predict_cost(data.age, 1) - predict_cost(data.age, 0)
    return predict_cost(1, 1) - predict_cost(0, 1), gap


REFERENCE_ANSWERS = {
    "feature-count-coefficients": count_coefficients,
    "feature-logged-predictor": lambda data: np.exp(data.coef * np.log(data.ratio)),
    "feature-turning-point": lambda data: np.roots([data.quadratic, data.linear, 0]).mean(),
    "feature-interaction-slope": compute_slope_and_gap,
    "step-aic-and-bic": lambda data: [
        criterion(data.gain, data.rows, data.levels) - criterion(0, data.rows, 1)
        for criterion in (aic, bic)
    ],
}


@pytest.mark.parametrize("exercise_id", REFERENCE_ANSWERS)
def test_drawn_answer_matches_reference(exercise_id):
    for learner in LEARNERS:
        question = h.exercise(exercise_id, learner)
        assert question.answer == pytest.approx(REFERENCE_ANSWERS[exercise_id](question.data))


@pytest.mark.parametrize(
    ("exercise_id", "k"), [("step-read-drop1", 2), ("step-drop1-by-bic", np.log(120))]
)
def test_next_step_follows_from_printed_deviances(exercise_id, k):
    for learner in LEARNERS:
        question = h.exercise(exercise_id, learner)
        rows = re.findall(r"(?m)^(\S+) +(\d)? +(\d+\.\d+) +\d+\.\d+$", question.prompt)
        criteria = {
            term: 120 * np.log(float(deviance)) - k * int(df or 0) for term, df, deviance in rows
        }
        best_term = min(criteria, key=criteria.get)
        assert len(rows) == 5
        assert question.answer == question.option("Stop" if best_term == "<none>" else best_term)
