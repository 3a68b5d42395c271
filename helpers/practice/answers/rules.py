"""Grading rules as data. Python and grading.js both apply the first rule that matches."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..mistakes import Mistake
from .base import JsonValue

# A single value, or the inclusive bounds of an interval.
type Interval = float | tuple[float, float]
# For each number of an answer, the intervals of which one must contain it.
# An empty condition matches every answer.
type NumberCondition = Sequence[Sequence[Interval]]
# The letters that an answer must include, and those that it must omit.
type LetterCondition = tuple[str, str]


class Rule[Condition](NamedTuple):
    """A condition on a parsed answer, and its diagnosis. `feedback` is None if it is correct."""

    condition: Condition
    feedback: str | None = None
    mistake: Mistake | None = None


def is_in_intervals(number: float, intervals: Sequence[Interval]) -> bool:
    return any(
        interval[0] <= number <= interval[1] if isinstance(interval, tuple) else number == interval
        for interval in intervals
    )


def matches_numbers(condition: NumberCondition, numbers: Sequence[float]) -> bool:
    return all(map(is_in_intervals, numbers, condition, strict=False))


def matches_letters(condition: LetterCondition, letters: Sequence[str]) -> bool:
    included_letters, omitted_letters = condition
    return set(included_letters) <= set(letters) and set(omitted_letters).isdisjoint(letters)


def export_rules(
    rules: Iterator[Rule[NumberCondition]] | Iterator[Rule[LetterCondition]], takeaway: str
) -> list[JsonValue]:
    """Return each rule as [condition, status, feedback, mistake name]."""
    return [
        [
            _convert_to_json(rule.condition),
            "correct" if rule.feedback is None else "wrong",
            takeaway if rule.feedback is None else rule.feedback,
            rule.mistake.name if rule.mistake else None,
        ]
        for rule in rules
    ]


def _convert_to_json(value: JsonValue) -> JsonValue:
    if isinstance(value, list | tuple):
        return [_convert_to_json(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
