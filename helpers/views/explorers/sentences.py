"""Sentences that several explorers share."""

from ...core.formatting import format_significant
from ..labels import format_penalty_name
from ..score_curves import ScoreCurve
lazy from ...glm import Path


def describe_penalty(alpha: float, lam: float) -> str:
    return f"{format_penalty_name(alpha)} at λ = {format_significant(lam)}"


def describe_sparsity(path: Path, index: int) -> str:
    return (
        f"{describe_penalty(path.alpha, path.lambdas[index])} keeps {path.nonzero[index]} of "
        f"{len(path.names)} coefficients."
    )


def describe_score(curve: ScoreCurve, index: int, metric_label: str) -> str:
    """Give the score at one lambda, and compare it with the curve's best."""
    return (
        f"The CV {metric_label} is {format_significant(curve.mean[index], 4)} "
        f"(SE {format_significant(curve.se[index], 2)}). {_compare_with_best(curve, index)}"
    )


def _compare_with_best(curve: ScoreCurve, index: int) -> str:
    rules = [rule for rule, rule_index in curve.rule_indices.items() if rule_index == index]
    if rules:
        caveat = ", but no larger λ was tried" if index == 0 and curve.nonzero[index] else ""
        return f"This λ is {' and '.join(rules)}{caveat}."
    best_index = curve.best_index
    best_lambda = format_significant(curve.lambdas[best_index])
    best_score = format_significant(curve.mean[best_index], 4)
    if format_significant(curve.mean[index], 4) == best_score:
        return f"That is about the same as at lambda.min = {best_lambda}."
    # As in the one-standard-error rule, a difference within the best score's SE counts as a tie.
    if abs(curve.mean[index] - curve.mean[best_index]) <= curve.se[best_index]:
        return f"That is within one SE of the best: {best_score}, at lambda.min = {best_lambda}."
    direction = "stronger" if index > best_index else "weaker"
    return f"A {direction} penalty does better: at lambda.min = {best_lambda} it is {best_score}."
