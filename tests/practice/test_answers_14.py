"""The exercises of lesson 14: their output is R's, and the printed digits give their answers."""

import re
from math import exp, log, sqrt

import numpy as np
import pytest
from scipy.special import expit, logit

import helpers as h
from helpers.practice.answers import Number
from tests.lessons.r_session import run_r_scripts
from tests.practice.learners import LEARNERS


def read_numbers(pattern, prompt):
    return [float(text) for text in re.search(pattern, prompt).groups()]


def read_row(name, prompt):
    """Return the printed estimate and standard error of a coefficient."""
    return read_numbers(rf"\n{name} +(\S+) +(\S+)", prompt)


def read_deviances(kind, prompt):
    return np.array(re.findall(rf"{kind} deviance: +(\S+) +on +(\d+)", prompt), dtype=float)


def compute_row_counts(prompt):
    fitted_row_count = read_deviances("Null", prompt)[0, 1] + 1
    return fitted_row_count, fitted_row_count + read_numbers(r"(\d+) observations deleted", prompt)[
        0
    ]


def compute_interval(prompt):
    estimate, std_error = read_row(
        "region" + re.search(r"claims in the (\w+) region", prompt)[1], prompt
    )
    return exp(estimate - 1.96 * std_error), exp(estimate + 1.96 * std_error)


def compute_likelihood_ratio(prompt):
    reduced_deviance_and_df, full_deviance_and_df = read_deviances("Residual", prompt)
    return reduced_deviance_and_df - full_deviance_and_df


def compute_bic(prompt):
    row_count = read_deviances("Null", prompt)[0, 1] + 1
    rank = row_count - read_deviances("Residual", prompt)[0, 1]
    return read_numbers(r"AIC: (\S+)", prompt)[0] + rank * (log(row_count) - 2)


def compute_quasi_poisson_row(prompt):
    estimate, std_error, dispersion = map(float, re.findall(r"\d+\.\d+", prompt))
    return sqrt(std_error**2 * dispersion), estimate / sqrt(std_error**2 * dispersion)


def compute_odds_ratio(prompt):
    points, probability = read_numbers(r"(\d+) points higher.* lapsing is ([\d.]+)", prompt)
    change = points * read_row("increase", prompt)[0]
    return exp(change), expit(logit(probability) + change)


def compute_inflation(prompt):
    std_error, correlation = map(float, re.findall(r"\d+\.\d+", prompt))
    inflation = np.linalg.inv([[1, correlation], [correlation, 1]])[0, 0]
    return inflation, std_error * sqrt(inflation)


def compute_refitted_slopes(prompt):
    slopes = {name: read_row(name, prompt)[0] for name in ("adults", "children")}
    kept_slope = slopes.pop(re.search(r"refitted as `claims ~ (\w+)", prompt)[1])
    (removed_slope,) = slopes.values()
    return kept_slope - removed_slope, removed_slope


REFERENCE_ANSWERS = {
    "glm-count-the-rows": compute_row_counts,
    "glm-relativity-interval": compute_interval,
    "glm-test-the-factor": compute_likelihood_ratio,
    "glm-bic-from-the-summary": compute_bic,
    "glm-allow-for-dispersion": compute_quasi_poisson_row,
    "glm-odds-ratio": compute_odds_ratio,
    "glm-variance-inflation": compute_inflation,
    "glm-na-coefficient": compute_refitted_slopes,
}


@pytest.mark.parametrize("exercise_id", REFERENCE_ANSWERS)
def test_answer_from_printed_digits_passes(exercise_id):
    for learner in LEARNERS:
        question = h.exercise(exercise_id, learner)
        answer = REFERENCE_ANSWERS[exercise_id](question.prompt)
        rounded_answer = np.round(answer, question.problem.answer.decimals or 0)
        assert question.check(rounded_answer).correct, learner


def test_every_numeric_exercise_has_reference():
    assert REFERENCE_ANSWERS.keys() == {
        exercise_id
        for exercise_id in h.exercise_ids(14)
        if isinstance(h.exercise(exercise_id).problem.answer, Number)
    }


def test_displayed_output_matches_r(tmp_path):
    scripts, displayed_blocks = [], []
    for exercise_id in h.exercise_ids(14):
        for learner in LEARNERS:
            question = h.exercise(exercise_id, learner)
            for block in re.findall(r"(?s)```text\n(.*?)\n```", question.prompt):
                displayed_blocks.append(block)
                if block.startswith("Single term deletions"):
                    scripts.append('drop1(fit, test = "Chisq")')
                    continue
                file_name = f"{len(scripts)}.csv"
                question.data.frame.to_csv(tmp_path / file_name)
                call = re.match(r"(?s)Call:\n(.*?)\n\n", block)[1]
                scripts.append(
                    f'options(width = 80); data <- read.csv("{file_name}")\n'
                    f"fit <- {call}\nsummary(fit)"
                )
    assert len(displayed_blocks) == 11 * len(LEARNERS)
    for actual, expected in zip(displayed_blocks, run_r_scripts(scripts, tmp_path), strict=True):
        assert actual == expected
