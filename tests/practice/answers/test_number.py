"""Parsing and diagnosis of numeric answers."""

from decimal import Decimal
from fractions import Fraction
from math import log

import numpy as np
import pandas as pd
import pytest

import helpers as h
from helpers.practice.answers import Number, UnreadableAnswerError, number_rules


@pytest.mark.parametrize(
    "answer",
    [
        1.5811,
        2.5**0.5,
        1.5812,
        "1.5811",
        " $1.5811\n",
        np.float32(1.5811),
        np.array([[1.5811]]),
        pd.Series([1.5811], index=["rmse"]),
        pd.DataFrame({"rmse": [1.5811]}),
        [1.5811],
        Decimal("1.5811"),
        Fraction(15811, 10000),
    ],
)
def test_number_accepts_every_numeric_type(answer):
    assert h.exercise("rmse-two-claims").check(answer).correct


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        (float("nan"), "not a finite number"),
        (np.inf, "not a finite number"),
        ((1, 5811), "point for decimals"),
        ("1,5811", "point for decimals"),
        ("1.58 thousand", "no unit"),
        (True, "True or False"),
        (np.True_, "True or False"),
        (1.5811 + 1j, "complex"),
        (h.rmse, "function"),
        (np.ones(3), "3 values"),
        ([], "0 values"),
        (pd.NA, "plain number"),
        pytest.param(10**5000, "plain number", id="huge"),
    ],
)
def test_number_rejects_non_numeric_answer(answer, expected_text):
    verdict = h.exercise("rmse-two-claims").check(answer)
    assert (verdict.status, verdict.correct) == ("unreadable", False)
    assert expected_text in verdict.feedback


def test_number_diagnoses_coarsely_rounded_answer():
    question = h.exercise("rmse-two-claims")
    assert not question.check(1.58).correct
    assert "close" in question.check(1.58).feedback
    assert question.check(1.12).mistake == "root-before-mean"
    assert question.check(7).mistake is None


def test_number_accepts_rounded_steps():
    for learner in range(50):
        question = h.exercise("log-loss-by-hand", learner)
        pairs = zip(question.data.outcomes, question.data.p, strict=True)
        costs = [round(-log(p if y else 1 - p), 4) for y, p in pairs]
        assert question.check(round(sum(costs) / len(costs), 4)).correct
        question = h.exercise("rmse-in-dollars", learner)
        assert question.check(f"${1000 * round(question.data.mse**0.5, 3):,.0f}").correct


@pytest.mark.parametrize(
    "convert_pair", [list, np.array, pd.Series, str, lambda pair: "{} {}".format(*pair)]
)
def test_number_accepts_every_sequence_type(convert_pair):
    assert h.exercise("mse-and-rmse").check(convert_pair((5.6667, 2.3805))).correct


CRITERIA = Number((-16.2, 21.5637), 2, names=("AIC", "BIC"))
CUTOFF_AND_COST = Number((0.1, 41500), None, names=("cutoff", "cost"))


@pytest.mark.parametrize(
    ("key", "answer", "expected"),
    [
        (Number(112.3, 1, percent=True), "112%", 112),
        (Number(112.3, 1, percent=True), "− 5.5 %", -5.5),
        (Number(0.35, 3), "35.1%", 0.351),
        (Number((1, 2), names=("a", "b"), percent=["b"]), "50%, 50%", [0.5, 50]),
        (Number(0.9375, 3), "15/16", 0.9375),
        (Number(0.9375, 3), "AUC = 7.5 / 8.", 0.9375),
        (Number(1803, 0), "-$1,802.78", -1802.78),
        (CUTOFF_AND_COST, "0.1, $41,500", [0.1, 41500]),
        (CUTOFF_AND_COST, "(0.1,41,500)", [0.1, 41500]),
        (CUTOFF_AND_COST, "10% and $41,500", [0.1, 41500]),
        (CUTOFF_AND_COST, "cost = $41,500,cutoff = .1", [0.1, 41500]),
        (CRITERIA, "AIC = -16.2, BIC = 21.56", [-16.2, 21.56]),
        (CRITERIA, "bic: 21.56 and aic: −16.2", [-16.2, 21.56]),
        (CRITERIA, {"BIC": 21.56, "AIC": -16.2}, [-16.2, 21.56]),
        (Number((1, 2), names=("α", "λ")), "lambda=0.2 alpha=1", [1, 0.2]),
        (Number((1, 2), names=("at 15", "at 30")), "at 30 = 4, at 15 = 3", [3, 4]),
        (Number((1, 2), names=("lambda.min", "lambda.1se")), "1se = 4; min = 3", [3, 4]),
        (Number((1, 2, 3), names=("a", "b", "c")), "800,160,640", [800, 160, 640]),
    ],
)
def test_number_reads_typed_text(key, answer, expected):
    assert key.parse(answer) == expected


@pytest.mark.parametrize(
    ("key", "answer", "expected_text"),
    [
        (CUTOFF_AND_COST, "1,200,300", "which commas"),
        (CUTOFF_AND_COST, "0,1 41500", "point for decimals"),
        (CRITERIA, "AIC = -16.2, 21.56", "Name every number"),
        (CRITERIA, "-16.2, BIC = 21.56", "which number"),
        (CRITERIA, "AIC = 1, AIC = 2", "twice"),
        (CRITERIA, "AIC = 1", "no number for “BIC”"),
        (CRITERIA, "AIC = 1, CIC = 2", "The names are"),
        (Number(1), "1/0", "divides by zero"),
        (Number(1), "1:3", "one number"),
        (Number(1), "1 1/2", "2 values"),
        (Number(1), "1e999", "too large"),
        (Number(1), "1" * 1000, "300 characters"),
    ],
)
def test_number_names_cause_of_unreadable_text(key, answer, expected_text):
    with pytest.raises(UnreadableAnswerError, match=expected_text):
        key.parse(answer)


@pytest.mark.parametrize(
    ("answer", "expected_feedback", "correct_part_names"),
    [
        ([16.2, 21.56], number_rules.SIGN_FEEDBACK, ["BIC"]),
        ([16.2, -21.56], number_rules.SIGN_FEEDBACK, []),
        ([-16.2, 2156], number_rules.SCALE_FEEDBACK[100], ["AIC"]),
        ([-0.162, 0.22], number_rules.SCALE_FEEDBACK[100], []),
        ([-16200, 21564], number_rules.SCALE_FEEDBACK[1000], []),
        ([21.56, -16.2], number_rules.ORDER_FEEDBACK.format("AIC", "BIC"), []),
        ([-16.2, 21.6], number_rules.ROUNDING_FEEDBACK, ["AIC"]),
        ([-16.2, 21.58], number_rules.UNDIAGNOSED_PARTS_FEEDBACK, ["AIC"]),
        ([-16.21, 21.56], number_rules.UNDIAGNOSED_PARTS_FEEDBACK, ["BIC"]),
    ],
)
def test_number_diagnoses_common_slip_and_names_right_parts(
    answer, expected_feedback, correct_part_names
):
    notes = [f"Your number for “{name}” is right." for name in correct_part_names]
    assert CRITERIA.diagnose(answer).feedback == " ".join([expected_feedback, *notes])


def test_number_shown_in_prompt_is_not_called_rounding():
    key = Number(0.504681, 4)
    assert key.diagnose(0.505).feedback == number_rules.ROUNDING_FEEDBACK
    key.set_context(["The deviance at lambda.1se is 0.505."], has_uniform_tolerance=False)
    assert key.diagnose(0.505).feedback == number_rules.UNDIAGNOSED_FEEDBACK


@pytest.mark.parametrize(
    ("exercise_id", "answer"),
    [("stability-ten-resamples", (0.79, 0.31)), ("assess-four-claims", 1805)],
)
def test_released_version_keeps_its_wider_tolerance(exercise_id, answer):
    assert h.exercise(exercise_id, version=1).check(answer).correct
    assert not h.exercise(exercise_id).check(answer).correct


def test_rounded_steps_pass_when_result_happens_to_need_no_rounding():
    question = h.exercise("paired-standard-error", "learner-89")
    assert question.answer[1] == pytest.approx(11.25)
    assert question.check("0.63, 11.26").correct
