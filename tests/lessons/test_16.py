"""Lesson 16: its worked figures, and its conclusions on other seeds."""

import numpy as np
import pandas as pd

import helpers as h
from tests.lessons.stored_notebooks import read_output_text


def compare_with_lasso(coefs):
    searches = {name: h.workflow.Stepwise("forward", name) for name in ("aic", "bic")}
    scores = []
    for seed in range(9, 25):
        frame = h.data.simulate(150, 12, coefs=coefs, seed=seed).frame
        study = h.Study(frame, "y", alphas=[1], rule="min", folds=5, progress=False, workers=1)
        scores.append(study.compare_challengers(searches).scores)
    return pd.DataFrame(scores)


def test_interaction_coefficients_are_stored():
    expected = "(Intercept) 100.0 age 10.0 smokeryes -200.0 age:smokeryes 15.0"
    assert expected in read_output_text("16_features_and_stepwise")


def test_bic_usually_beats_lasso_with_few_strong_effects():
    scores = compare_with_lasso([1, 0, 0, 0, 1, 0, 0, 0, 1])
    differences = scores["bic"] - scores["Penalized GLM"]
    assert differences.mean() < 0 and (differences < 0).mean() > 0.5


def test_lasso_beats_stepwise_with_many_small_effects():
    scores = compare_with_lasso([0.15] * 12)
    for name in ("aic", "bic"):
        assert (scores["Penalized GLM"] < scores[name]).mean() > 0.8
        assert scores["Unpenalized GLM"].mean() < scores[name].mean()


def test_forward_selection_usually_misses_joint_effect():
    miss_count = 0
    for seed in range(2, 22):
        random_state = np.random.RandomState(seed)
        income = random_state.normal(100, 20, 200)
        expenses = income + random_state.normal(0, 0.5, 200)
        profit = income - expenses + random_state.normal(0, 0.5, 200)
        frame = pd.DataFrame({"income": income, "outgo": expenses, "profit": profit})
        fit = h.fit_glm(frame, "profit ~ income + outgo", "gaussian")
        assert len(h.select_stepwise(fit, "backward", "bic").fit.terms) == 2
        miss_count += not h.select_stepwise(fit, "forward", "bic").fit.terms
    assert miss_count >= 17
