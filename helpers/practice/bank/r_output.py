"""Drawn values, formatted as R prints them."""

import math

import numpy as np

from ...core.typing import FloatArray
from ..markdown import format_output
lazy from ...views import format_coefficient_table

ROUNDED_SUMMARY_CALL = "round(coef(summary(fit)), 3)"
SUMMARY_HEADINGS = ("Estimate", "Std. Error", "z value", "Pr(>|z|)")


def format_r_coefficients(coefs: dict[str, float]) -> str:
    return format_output(
        "\n".join(
            format_coefficient_table(list(coefs), [("lambda.min", np.array([*coefs.values()]))])
        )
    )


def compute_separated_estimate(row_count: int, other_deviance: float) -> tuple[float, float]:
    """Return the log odds and variance at which R's glm stops, for a level with no events."""
    eta, previous_deviance = -math.log(3), math.inf
    while True:
        p = 1 / (1 + math.exp(-eta))
        eta -= 1 / (1 - p)
        deviance = other_deviance + 2 * row_count * math.log1p(math.exp(eta))
        if previous_deviance - deviance < 1e-8 * (deviance + 0.1):
            return eta, 1 / (row_count * p * (1 - p))
        previous_deviance = deviance


def compute_separated_summary(
    row_counts: list[int], event_counts: list[int], sign: int
) -> FloatArray:
    """Return R's estimate, SE, z and p for each term of a logistic model of one factor.

    The last level has no events, and no entry in `event_counts`. `sign` −1 flips the outcome.
    """
    trials, successes = np.array(row_counts[:-1]), np.array(event_counts)
    failures = trials - successes
    log_likelihood = successes @ np.log(successes / trials) + failures @ np.log(failures / trials)
    eta, variance = compute_separated_estimate(row_counts[-1], -2 * log_likelihood)
    estimates = sign * np.array([*np.log(successes / failures), eta])
    variances = np.array([*(1 / successes + 1 / failures), variance])
    estimates[1:] -= estimates[0]
    variances[1:] += variances[0]
    z_values = estimates / variances**0.5
    p_values = [math.erfc(abs(z_value) / 2**0.5) for z_value in z_values]
    return np.column_stack([estimates, variances**0.5, z_values, p_values])


def format_rounded_summary(term_names: list[str], summary: FloatArray) -> str:
    """Return what R prints for `ROUNDED_SUMMARY_CALL`."""
    names = ["", "(Intercept)", *term_names]
    lines = [name.ljust(max(map(len, names))) for name in names]
    for heading, values in zip(SUMMARY_HEADINGS, summary.round(3).T, strict=True):
        decimals = next(count for count in range(4) if (values.round(count) == values).all())
        cells = [heading, *(f"{value:z.{decimals}f}" for value in values)]
        width = max(map(len, cells))
        lines = [f"{line} {cell:>{width}}" for line, cell in zip(lines, cells, strict=True)]
    return "\n".join(lines)


def format_summary_v1(term_names: list[str], summary: FloatArray) -> str:
    """Return the table that answers to version 1 of "unfair-read-the-summary" have recorded."""
    lines = [f"{'':14}{'Estimate':>9}{'Std. Error':>11}{'z value':>8}{'Pr(>|z|)':>9}"]
    for name, (estimate, se, z_value, p_value) in zip(
        ["(Intercept)", *term_names], summary, strict=True
    ):
        p_value_text = f"{p_value:9.4f}" if p_value >= 1e-4 else f"{p_value:9.2e}"
        lines.append(f"{name:14}{estimate:z9.3f}{se:11.3f}{z_value:z8.2f}{p_value_text}")
    return "\n".join(lines)
