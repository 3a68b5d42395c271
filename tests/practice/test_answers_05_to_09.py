"""The calculated answers of lessons 05 to 09, recomputed without `helpers`.

Each reference passes its intermediate values through `round_step`, as a learner might round them.
"""

from math import exp, log, sqrt
from statistics import fmean, stdev, variance

import numpy as np
import pytest

import helpers as h
from helpers.practice.answers import Function, Number
from helpers.practice.bank.r_output import compute_separated_summary
from tests.practice.learners import LEARNERS
from tests.practice.test_fitted_answers_05_to_09 import REFERENCE_FITS

FIXED_ANSWERS = {
    "one-se-two-candidates": (91, 89),
    "one-se-three-alphas": (0.5, 120, 3, 0),
    "paired-three-folds": (0.4000, 0.3833, 2),
    "paired-four-folds": (-0.0200, 2),
}


def zip_rows(*columns):
    return list(zip(*columns, strict=True))


def compute_standard_error(values, round_step):
    mean, count = round_step(fmean(values)), len(values)
    squares = sum(round_step((value - mean) ** 2) for value in values)
    return round_step(sqrt(round_step(squares / (count - 1)))) / round_step(sqrt(count))


def cross_validate_intercept(data, round_step):
    rows = zip_rows(data.claims, data.folds)
    return fmean(
        round_step((claim - round_step(fmean(y for y, other in rows if other != fold))) ** 2)
        for claim, fold in rows
    )


def compute_weighted_summary(data, round_step):
    rows = [
        (round_step(size / sum(data.sizes)), loss)
        for size, loss in zip_rows(data.sizes, data.losses)
    ]
    mean = round_step(sum(share * loss for share, loss in rows))
    return mean, sqrt(
        sum(round_step(share * round_step((loss - mean) ** 2)) for share, loss in rows) / 2
    )


def apply_one_se_rule(lambdas, losses, ses):
    """Return lambda.min, the threshold and lambda.1se."""
    lowest_loss, se, lambda_min = min(zip_rows(losses, ses, lambdas))
    return (
        lambda_min,
        lowest_loss + se,
        max(lam for lam, loss in zip_rows(lambdas, losses) if loss <= lowest_loss + se),
    )


def apply_one_se_rule_to_auc(data, round_step):
    _, threshold, choice = apply_one_se_rule(data.lambdas, -data.means, data.ses)
    return -threshold, choice


def find_sparsest_eligible(data, round_step):
    rows = zip_rows(*(data.table[name] for name in ("mean", "se", "nonzero", "alpha", "lam")))
    threshold = sum(min(rows)[:2])
    return min(row[2:] for row in rows if row[0] <= threshold)[1:]


def compute_both_standard_errors(data, round_step):
    model_ses = [
        round_step(sqrt(variance(scores.tolist()) / 4))
        for scores in (data.baseline, data.candidate)
    ]
    return compute_standard_error(data.candidate - data.baseline, round_step), sqrt(
        sum(round_step(se**2) for se in model_ses)
    )


def compute_pooled_rmses(data, round_step):
    return [
        sqrt(round_step(fmean([round_step(score**2) for score in scores], data.sizes.tolist())))
        for scores in (data.baseline, data.candidate)
    ]


def find_unseen_level(data, round_step):
    ((fold, policy_count),) = [
        (fold, count)
        for level in data.counts
        for fold, count in enumerate(level, 1)
        if count == sum(level)
    ]
    return fold, policy_count


def compute_interaction_ratio(data, round_step):
    def predict_frequency(young, sports):
        terms = (1, young, sports, young * sports)
        return exp(sum(term * coef for term, coef in zip_rows(terms, data.coefs.values())))

    return predict_frequency(1, 1) / (
        predict_frequency(1, 0) if "sedan" in data.comparison else predict_frequency(0, 1)
    )


def compute_both_deviances(data, round_step):
    def compute_unit_deviance(y, mean):
        return round_step(2 * (y * round_step(log(y / mean)) - y + mean)) if y else 2 * mean

    rows = zip_rows(data.claims, data.exposure, data.rates)
    rate_deviances = [compute_unit_deviance(y / years, rate) for y, years, rate in rows]
    return fmean(compute_unit_deviance(y, years * rate) for y, years, rate in rows), fmean(
        rate_deviances, list(data.exposure)
    )


def compute_tweedie_premiums(data, round_step):
    # An offset is a weight of exposure ** (2 - power) on the rate.
    rates = [round_step(cost / years) for cost, years in zip_rows(data.costs, data.exposure)]
    return fmean(rates, list(data.exposure)), fmean(
        rates, [round_step(sqrt(t)) for t in data.exposure]
    )


REFERENCE_ANSWERS = {
    "cv-count-the-work": lambda data, round_step: (
        data.alphas * data.lambdas * data.folds,
        data.folds - 1,
        1,
    ),
    "cv-by-hand": cross_validate_intercept,
    "cv-mean-and-se": lambda data, round_step: (
        fmean(data.losses),
        compute_standard_error(data.losses, round_step),
    ),
    "cv-weighted-folds": compute_weighted_summary,
    "cv-read-the-fold-losses": lambda data, round_step: min(
        zip_rows(map(fmean, data.losses), data.alphas, data.lambdas)
    )[1:],
    "cv-where-a-path-starts": lambda data, round_step: (
        round_step(data.start * data.known_alpha) / data.wanted_alpha
    ),
    "one-se-two-lambdas": lambda data, round_step: apply_one_se_rule(
        data.lambdas, data.means, data.ses
    )[::2],
    "one-se-with-auc": apply_one_se_rule_to_auc,
    "one-se-across-the-grid": find_sparsest_eligible,
    "paired-missing-fold": lambda data, round_step: (
        round_step(5 * data.ridge_mean) - round_step(5 * data.baseline_mean) - sum(data.differences)
    ),
    "paired-read-the-folds": lambda data, round_step: sum(
        (candidate > baseline) == (data.metric == "AUC")
        for baseline, candidate in zip_rows(data.baseline, data.candidate)
    ),
    "paired-standard-error": compute_both_standard_errors,
    "paired-unequal-folds": compute_pooled_rmses,
    "unfair-other-rows": lambda data, round_step: sqrt(
        round_step(fmean([data.rmse**2, data.incomplete_rmse**2], [data.claims, -data.incomplete]))
    ),
    "unfair-log-scale": lambda data, round_step: sqrt(
        round_step(
            fmean(
                round_step((y - round_step(exp(z))) ** 2)
                for y, z in zip_rows(data.actual, data.log_predictions)
            )
        )
    ),
    "unfair-other-weights": lambda data, round_step: sum(
        round_step(years / (data.exposure @ data.policies)) * error
        for years, error in zip_rows(data.exposure * data.policies, data.mse)
    ),
    "unfair-absent-level": find_unseen_level,
    "offset-expected-claims": lambda data, round_step: exp(
        data.intercept + data.city + data.slope * data.age + round_step(log(data.months / 12))
    ),
    "log-link-percent-change": lambda data, round_step: (
        100 * round_step(round_step(exp(data.coefficient)) ** data.years) - 100
    ),
    "log-link-interaction": compute_interaction_ratio,
    "exposure-tiny": lambda data, round_step: (
        1 / min(data.years),
        sum(data.claims) / round_step(sum(data.years)),
    ),
    "offset-or-weight-in-the-score": compute_both_deviances,
    "offset-or-weight-in-the-penalty": lambda data, round_step: (
        data.lam * round_step(data.policies / data.years)
    ),
    "offset-or-weight-for-tweedie": compute_tweedie_premiums,
}
# Exercises whose values are large enough for steps to be rounded to fewer than four decimals.
STEP_DECIMALS = {
    "cv-by-hand": 2,
    "cv-mean-and-se": 2,
    "cv-weighted-folds": 2,
    "paired-standard-error": 2,
    "paired-unequal-folds": 3,
    "unfair-other-rows": 3,
    "unfair-log-scale": 2,
    "offset-or-weight-in-the-score": 3,
    "offset-or-weight-for-tweedie": 2,
}
REFERENCE_FUNCTIONS = {
    "cv-summary-function": lambda x: (fmean(x), stdev(x.tolist()) / sqrt(len(x))),
    "one-se-function": lambda *curve: apply_one_se_rule(*curve)[2],
    "paired-function": lambda b, c: (fmean(c) - fmean(b), sum(y < x for x, y in zip_rows(b, c))),
    "offset-function": lambda y, eta, t: sum(y) / sum(exp(a + log(b)) for a, b in zip_rows(eta, t)),
}


@pytest.mark.parametrize("exercise_id", FIXED_ANSWERS)
def test_fixed_answer_matches_lesson(exercise_id):
    assert h.exercise(exercise_id).answer == pytest.approx(FIXED_ANSWERS[exercise_id], abs=5e-5)


@pytest.mark.parametrize("exercise_id", REFERENCE_ANSWERS)
def test_drawn_answer_matches_reference(exercise_id):
    for learner in LEARNERS:
        question = h.exercise(exercise_id, learner)
        assert question.answer == pytest.approx(
            REFERENCE_ANSWERS[exercise_id](question.data, float), abs=1e-9
        )


@pytest.mark.parametrize("exercise_id", REFERENCE_ANSWERS)
def test_answer_from_rounded_steps_passes(exercise_id):
    for learner in LEARNERS:
        question = h.exercise(exercise_id, learner)
        answer = REFERENCE_ANSWERS[exercise_id](
            question.data, lambda step: round(step, STEP_DECIMALS.get(exercise_id, 4))
        )
        decimals = question.problem.answer.decimals
        values = answer if question.problem.answer.names else [answer]
        answer_texts = [f"{value:.{4 if decimals is None else decimals}f}" for value in values]
        assert question.check(answer_texts).correct, (learner, answer_texts, question.answer)


@pytest.mark.parametrize("exercise_id", REFERENCE_FUNCTIONS)
def test_reference_function_passes(exercise_id):
    assert all(
        h.exercise(exercise_id, learner).check(REFERENCE_FUNCTIONS[exercise_id]).correct
        for learner in LEARNERS
    )


def test_compute_separated_summary_matches_r():
    # From R's glm on 70, 85 and 9 policies with 25, 18 and 0 lapses.
    expected_rows = [
        [-0.5878, 0.2494, -2.3564, 0.0185],
        [-0.7265, 0.3643, -1.9944, 0.0461],
        [-16.9783, 1318.7268, -0.0129, 0.9897],
    ]
    actual = compute_separated_summary([70, 85, 9], [25, 18], 1)
    np.testing.assert_allclose(actual, expected_rows, atol=1e-4)


def test_every_numeric_exercise_has_reference():
    ids = [exercise_id for lesson in range(5, 10) for exercise_id in h.exercise_ids(lesson)]
    numeric_ids = {
        exercise_id
        for exercise_id in ids
        if isinstance(h.exercise(exercise_id).problem.answer, Number | Function)
    }
    assert numeric_ids == {
        *FIXED_ANSWERS,
        *REFERENCE_ANSWERS,
        *REFERENCE_FUNCTIONS,
        *REFERENCE_FITS,
    }


def test_thin_levels_are_those_with_few_expected_claims():
    for learner in range(30):
        question = h.exercise("unfair-thin-levels", learner)
        data = question.data

        def select(is_thin, question=question):
            return [question.option(name) for name in np.array(question.data.types)[is_thin]]

        assert question.check(select(data.years < 5 / data.frequency)).correct
        assert question.check(select(data.claims < 5)).mistake == "thin-by-observed-events"
        assert not question.check(select(data.policies < 5 / data.frequency)).correct
