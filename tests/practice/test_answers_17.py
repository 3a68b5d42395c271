"""The calculated answers of lesson 17, recomputed with scikit-learn, SciPy and arithmetic."""

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn import metrics

import helpers as h
from helpers.practice.answers import Number
from tests.practice.learners import LEARNERS


def compute_ratios(y, predicted, weights=None):
    return (
        metrics.recall_score(y, predicted, sample_weight=weights),
        metrics.recall_score(y, predicted, sample_weight=weights, pos_label=0),
        metrics.precision_score(y, predicted, sample_weight=weights),
    )


def find_highest_cutoff(data):
    false_positive_rate, sensitivity, cutoffs = metrics.roc_curve(
        data.y, data.probability, drop_intermediate=False
    )
    index = np.flatnonzero(sensitivity >= data.target)[0]
    return cutoffs[index], 1 - false_positive_rate[index]


def apply_bayes_rule(data):
    true_positive_share, false_positive_share = (
        data.rate * data.sensitivity,
        (1 - data.rate) * (1 - data.specificity),
    )
    return true_positive_share / (
        true_positive_share + false_positive_share
    ), 1 - false_positive_share - (data.rate - true_positive_share)


def compute_profit(data, true_positives, false_positives):
    gain = data.benefit - data.cost if data.every_audit_charged else data.benefit
    return gain * true_positives - data.cost * false_positives


REFERENCE_ANSWERS = {
    "classify-read-the-matrix": lambda data: compute_ratios(
        [1, 0, 1, 0], [1, 1, 0, 0], [data.tp, data.fp, data.fn, data.tn]
    ),
    "classify-apply-a-cutoff": lambda data: compute_ratios(data.y, data.probability >= data.cutoff),
    "classify-roc-point": lambda data: (data.x * data.non_events, (1 - data.y) * data.events),
    "classify-trace-the-curve": find_highest_cutoff,
    "classify-rare-events": apply_bayes_rule,
    "classify-break-even": lambda data: brentq(lambda p: compute_profit(data, p, 1 - p), 0, 1),
    "classify-best-profit": lambda data: max(compute_profit(data, data.tp, data.fp)),
    "classify-undo-rebalancing": lambda data: expit(logit(data.probability) - np.log(data.factor)),
}


@pytest.mark.parametrize("exercise_id", REFERENCE_ANSWERS)
def test_answer_matches_reference(exercise_id):
    for learner in LEARNERS:
        question = h.exercise(exercise_id, learner)
        assert question.problem.answer.expected == pytest.approx(
            REFERENCE_ANSWERS[exercise_id](question.data)
        )


def test_every_numeric_exercise_has_reference():
    ids = {x for x in h.exercise_ids("17") if isinstance(h.exercise(x).problem.answer, Number)}
    assert ids == set(REFERENCE_ANSWERS)


def test_matrix_prompt_labels_match_counts_in_every_layout():
    for learner in range(20):
        question = h.exercise("classify-read-the-matrix", learner)
        lines = question.problem.prompt[1].splitlines()
        header, _, *rows = ([cell.strip() for cell in x.split("|")[1:-1]] for x in lines)
        cells = {frozenset([row[0], header[j]]): int(row[j]) for row in rows for j in (1, 2)}
        assert cells[frozenset(["Predicted: lapse", "Actual: lapse"])] == question.data.tp
        assert cells[frozenset(["Predicted: lapse", "Actual: renew"])] == question.data.fp
        assert cells[frozenset(["Predicted: renew", "Actual: lapse"])] == question.data.fn


def test_other_cutoff_formula_is_diagnosed_in_both_directions():
    mistakes = set()
    for learner in range(12):
        question = h.exercise("classify-break-even", learner)
        cost, benefit = question.data.cost, question.data.benefit
        is_charged = question.data.every_audit_charged
        verdict = question.check(cost / (cost + benefit) if is_charged else cost / benefit)
        mistakes.add((is_charged, verdict.mistake))
    assert mistakes == {(True, "free-cutoff-when-charged"), (False, "charged-cutoff-when-free")}
