"""Lesson 8: its worked figures, and its conclusions on other seeds."""

import re

import numpy as np
import pandas as pd
import pytest

import helpers as h
from tests.lessons import r_session
from tests.lessons.stored_notebooks import read_output_text, read_prose


@pytest.mark.parametrize(
    "expected_text",
    [
        "Training RMSE: 2.1602 Held-out RMSE: 3.2404",
        "RMSE 0.8000 on 4 training rows",
        "RMSE 1.1000 on 4 held-out rows",
        "Score both on the same held-out rows",
        "slope 1: log loss 0.2201",
        "no fit (separation)",
        "which gets the average effect: 1 in region",
        "(Intercept) -1.386 -1.504 bank -0.811 -0.693",
        "The baseline failed in 5 of 5 folds",
        "The baseline failed in 1 of 5 folds",
    ],
)
def test_stored_outputs_contain_expected_values(expected_text):
    assert expected_text in read_output_text("08_unfair_comparisons")


def test_training_score_usually_reverses_ranking():
    reversal_count = 0
    for seed in range(10):
        study = h.Study(h.data.rand_sample(seed=seed).frame, "log_spending", alphas=[0])
        design, comparison = study.design(), study.compare()
        training_mse = h.mse(design.y, h.fit_baseline(design.X, design.y).predict(design.X))
        reversal_count += training_mse < comparison.candidate_pooled < comparison.baseline_pooled
    assert reversal_count >= 9


@pytest.mark.parametrize("seed", range(5))
def test_offset_alone_lowers_deviance(seed):
    motor = h.data.motor(seed=seed)
    deviance_with_offset, deviance_without_offset = (
        h.cv_grid(*motor, [0], 3, family="poisson", lambdas=[0], offset=offset).best.mean
        for offset in (motor.offset, None)
    )
    assert deviance_with_offset < 0.97 * deviance_without_offset


@pytest.mark.parametrize("seed", range(3))
def test_gain_over_reduced_baseline_comes_mostly_from_columns(seed):
    frame = h.data.breast_cancer().frame
    full_comparison, reduced_comparison = (
        h.Study(
            frame, "malignant", "binomial", predictors=list(frame)[:n], alphas=[0], seed=seed
        ).compare()
        for n in (30, 10)
    )
    assert len(full_comparison.failures) == 5 and not reduced_comparison.failures
    apparent_gain = reduced_comparison.baseline_pooled - full_comparison.candidate_pooled
    assert abs(reduced_comparison.pooled_difference) < apparent_gain / 2


@pytest.mark.parametrize("seed", [1, 2])
def test_separation_explorer_fails_in_folds_first_and_marks_minima(seed):
    explorer = h.explorers.separation(seed)
    *objectives, minima = explorer.figure.axes[1].lines
    slopes = []
    for overlap in (3, 1, 0.1):
        explorer.set(overlap=overlap)
        slopes.append(minima.get_xdata()[0])
        lowest_objectives = [curve.get_ydata().min() for curve in objectives]
        assert minima.get_ydata() == pytest.approx(lowest_objectives, abs=0.005)
    assert slopes == sorted(slopes)
    assert "baseline fails in" in explorer.sentence

    assert "has no estimate" in explorer.set(overlap=-0.1).sentence
    assert np.isfinite(minima.get_xdata()).tolist() == [False, True]
    assert (np.diff(objectives[0].get_ydata()) < 0).all()


@pytest.mark.parametrize("seed", range(10))
def test_pooling_on_observed_claims_gives_false_discount(seed):
    claims = np.random.RandomState(seed).poisson(5, size=200)
    assert claims[claims < 5].mean() < 0.7 * claims.mean()


def test_quasi_separation_output_matches_r(tmp_path):
    (block,) = [
        code for code in r_session.read_lesson_r_blocks("08_unfair_comparisons") if "staff" in code
    ]
    markdown = re.sub(r"(?m)^> ?", "", read_prose("08_unfair_comparisons"))
    (displayed_output,) = re.findall(r"(?s)```text\n(.*?)\n```", markdown)
    scripts = [
        block,
        "cat(fit$converged)",
        "cat(coef(update(fit, epsilon = 1e-12)))",
        'cat(coef(update(fit, subset = channel != "staff")))',
    ]
    summary, converged_output, tighter_tolerance_output, output_without_staff = (
        r_session.run_r_scripts(scripts, tmp_path)
    )
    assert (summary, converged_output) == (displayed_output, "TRUE")
    *other_coefs, staff_coef = map(float, tighter_tolerance_output.split())
    assert staff_coef < -20
    assert other_coefs == pytest.approx([float(word) for word in output_without_staff.split()])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("staff_count", "is_separated"), [(10, False), (200, True)])
def test_study_reports_separation_only_for_large_level(staff_count, is_separated, seed):
    table = pd.DataFrame(
        {
            "channel": np.repeat(["agent", "bank", "staff"], [200, 100, staff_count]),
            "lapsed": np.repeat([1, 0, 1, 0, 0], [40, 160, 20, 80, staff_count]),
        }
    )
    study = h.Study(table, "lapsed", "binomial", alphas=[0], seed=seed)
    assert bool(study.compare().failures) == is_separated
    assert study.model.predict(table).min() > 0


def test_baseline_reports_non_finite_prediction():
    mileage = np.array([5.0, 10, 15, 20])
    fit = h.fit_baseline(pd.DataFrame({"mileage": mileage}), np.exp(0.05 * mileage), "gamma")
    assert fit.failure_on(pd.DataFrame({"mileage": [22.1]})) is None
    assert fit.failure_on(pd.DataFrame({"mileage": [22_100]})).kind == "non-finite predictions"
