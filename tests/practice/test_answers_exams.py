"""The practice exams' numeric answers, recomputed without `helpers`."""

from math import exp, prod
from statistics import fmean

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit

import helpers as h
from helpers.practice.answers import Number
from helpers.practice.catalog import list_exercises
from tests.practice.learners import LEARNERS

SPORTS_TERMS = ["vehicle[sports]", "driver[young]:vehicle[sports]"]


def compute_expected_claims(data):
    factors = [
        exp(data.coefs[term])
        for term in ["(Intercept)", "driver[young]", "region[city]", *SPORTS_TERMS]
    ]
    return prod(factors) * exp(data.coefs["vehicle_age"]) ** data.vehicle_age * data.months / 12


def compute_paired_summary(data):
    wins = sum(lasso < glm for lasso, glm in zip(data.lasso, data.baseline, strict=True))
    return 1000 * (fmean(data.lasso) - fmean(data.baseline)), wins


def find_sparsest_eligible(data):
    rows = list(
        zip(*(data.grid[name] for name in ("mean", "se", "nonzero", "alpha", "lam")), strict=True)
    )
    threshold = sum(min(rows)[:2])
    return min(row[2:] for row in rows if row[0] <= threshold)[1:]


def count_lapses(data):
    lapses_per_fold = data.lapses * (1 - data.test_percent / 100) / data.folds
    return lapses_per_fold, lapses_per_fold * (data.folds - 1)


REFERENCE_ANSWERS = {
    "exam-1-tuning-output": lambda data: (data.measure[0] + data.se[0], 12 - data.nonzero[1]),
    "exam-1-expected-claims": compute_expected_claims,
    "exam-1-interaction": lambda data: (
        100 * prod(exp(data.coefs[term]) for term in SPORTS_TERMS) - 100
    ),
    "exam-1-paired-folds": compute_paired_summary,
    "exam-2-stratified-folds": count_lapses,
    "exam-2-choose-the-model": find_sparsest_eligible,
    "exam-2-common-metric": lambda data: (data.deviance - 2 * data.cross_validated) / 2,
    "exam-2-lapse-probability": lambda data: expit(
        data.coefs[0] + data.coefs[1] * data.rise + data.coefs[2] * data.years + data.coefs[3]
    ),
    "exam-2-cutoff": lambda data: 100 * data.cost / data.percent_kept / data.worth,
}


@pytest.mark.parametrize("exercise_id", REFERENCE_ANSWERS)
def test_drawn_answer_matches_reference(exercise_id):
    for learner in LEARNERS:
        question = h.exercise(exercise_id, learner)
        assert question.answer == pytest.approx(
            REFERENCE_ANSWERS[exercise_id](question.data), rel=1e-9
        )


@pytest.mark.parametrize("exam", ["exam_1", "exam_2"])
def test_exam_has_40_points_and_references(exam):
    assert sum(exercise.points for exercise in list_exercises(exam)) == 40
    for exercise in list_exercises(exam):
        assert isinstance(h.exercise(exercise.id).problem.answer, Number) == (
            exercise.id in REFERENCE_ANSWERS
        )


def test_exam_1_tasks_share_case_that_supports_text():
    for learner in range(12):
        coefs = h.exercise("exam-1-expected-claims", learner).data.coefs
        assert h.exercise("exam-1-interaction", learner).data.coefs == coefs
        assert min(coefs[term] for term in ["driver[young]", "region[city]", SPORTS_TERMS[1]]) > 0.2
        factor = h.exercise("exam-1-dropped-level", learner).data.factor
        assert any(value for term, value in coefs.items() if term.startswith(f"{factor}["))
        folds = h.exercise("exam-1-paired-folds", learner).data
        assert fmean(folds.lasso) == pytest.approx(fmean(folds.baseline), rel=0.005)
        assert all(folds.lasso != folds.baseline)


def test_only_correct_specification_reproduces_offset_fit():
    portfolio = h.data.motor(2000, seed=1)
    X, log_exposure = sm.add_constant(portfolio.X), np.asarray(portfolio.offset)
    claims, years = portfolio.y, np.exp(log_exposure)

    def fit_coefs(y, design=X, **options):
        return sm.GLM(y, design, sm.families.Poisson(), **options).fit().params[X.columns]

    fits = {
        "`claims`, with `exposure`": fit_coefs(claims, var_weights=years),
        "`claims`, with `log(exposure)`": fit_coefs(claims, X.assign(logged=log_exposure)),
        "`claims / exposure`, with the same": fit_coefs(claims / years),
        "`claims / exposure`, with `exposure`": fit_coefs(claims / years, var_weights=years),
    }
    question, expected = h.exercise("exam-1-specification"), fit_coefs(claims, offset=log_exposure)
    for option, actual in fits.items():
        verdict = question.check(question.option(f"Model {option}"))
        assert verdict.correct == np.allclose(actual, expected, atol=1e-6), option


def test_tuning_output_rejects_one_se_deviance_as_threshold():
    for learner in range(12):
        question = h.exercise("exam-1-tuning-output", learner)
        verdict = question.check((question.data.measure[1], question.answer[1]))
        assert verdict.mistake == "choice-score-for-threshold"
        question = h.exercise("exam-1-tuning-output", learner, version=1)
        verdict = question.check((question.data.measure[1], question.answer[1]))
        assert not verdict.correct and "round" not in verdict.feedback


def test_model_choice_varies_between_learners():
    answers = [h.exercise("exam-2-choose-the-model", learner).answer for learner in range(60)]
    assert max(map(answers.count, answers)) <= 36


def test_tuning_output_diagnoses_wrong_standard_error():
    for learner in range(12):
        question = h.exercise("exam-1-tuning-output", learner)
        threshold = round(question.data.measure[0] + question.data.se[1], 4)
        assert question.check((threshold, question.answer[1])).mistake == "wrong-candidates-se"


def test_cutoff_diagnoses_formula_for_free_true_positives():
    for learner in range(30):
        question = h.exercise("exam-2-cutoff", learner)
        cost, saving = question.data.cost, question.data.percent_kept * question.data.worth / 100
        assert question.check(round(cost / (cost + saving), 3)).mistake == "cutoff-for-other-costs"


def test_code_review_requires_design_matrix_option():
    question = h.exercise("exam-2-review-the-code")
    answer = [question.option("The median is learned"), question.option("different random folds")]
    assert question.check(answer).mistake == "design-matrix-on-all-rows"
    assert question.check([*answer, question.option("The design matrix")]).correct
