"""The rules of a numeric answer: its tolerance, its known mistakes, and slips common to all."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from .base import Wrong
from .rules import Interval, NumberCondition, Rule, is_in_intervals

ROUNDING_FEEDBACK = "You are close, but rounded too far. Give the precision asked for."
SIGN_FEEDBACK = "The size is right, but a sign is wrong."
SCALE_FEEDBACK = {
    100: "You are out by a factor of 100. Check for a percentage against a proportion.",
    1000: "You are out by a factor of 1,000. Check the unit asked for.",
}
ORDER_FEEDBACK = "You swapped “{}” and “{}”."
UNDIAGNOSED_FEEDBACK = (
    "That isn't it, and it matches none of the usual mistakes. Go over each step again."
)
UNDIAGNOSED_PARTS_FEEDBACK = (
    "At least one number is wrong, in a way that matches none of the usual mistakes."
)

# The allowance for floating-point error.
ABSOLUTE_EPSILON = 1e-12
RELATIVE_EPSILON = 1e-9
# A value rounded to fewer significant digits than this may be a guess.
MIN_SIGNIFICANT_DIGITS = 2
# The bounds on the relative error with which a wrong sign or scale is still recognized.
MIN_SCALED_RELATIVE_TOLERANCE = 0.005
MAX_SCALED_RELATIVE_TOLERANCE = 0.1
# A diagnosis has no effect on marks, so its bounds are rounded outward to shorten the export.
EXTRA_BOUND_DECIMALS = 1
EXACT_BOUND_DECIMALS = 6


def is_rounded(value: float, decimals: int) -> bool:
    """Return whether `value` has at most `decimals` decimals, apart from floating-point error."""
    return math.isclose(value, round(value, decimals), rel_tol=1e-11, abs_tol=1e-11)


def _get_min_decimals(value: float) -> int:
    return MIN_SIGNIFICANT_DIGITS - 1 - math.floor(math.log10(abs(value)))


def _get_bounds(value: float, tolerance: float) -> tuple[float, float]:
    radius = tolerance + ABSOLUTE_EPSILON + RELATIVE_EPSILON * abs(value)
    return value - radius, value + radius


def _get_rounded_bounds(value: float, tolerance: float, decimals: int) -> tuple[float, float]:
    low, high = _get_bounds(value, tolerance)
    return math.floor(low * 10**decimals) / 10**decimals, math.ceil(
        high * 10**decimals
    ) / 10**decimals


@dataclass(frozen=True)
class NumberRules:
    """Generates a `Number`'s rules. `tolerances` has an entry for each number of `expected`."""

    expected: Sequence[float]
    tolerances: Sequence[float]
    names: Sequence[str]
    decimals: int | None
    wrong_answers: Sequence[Wrong]
    wrong_answer_tolerance: float
    prompt_numbers: Collection[float]

    def __iter__(self) -> Iterator[Rule[NumberCondition]]:
        indices = range(len(self.expected))
        yield Rule([[self.get_accepted_interval(index)] for index in indices])
        for mistake, values, feedback in self.wrong_answers:
            condition = [self._get_wrong_intervals(index, values[index]) for index in indices]
            yield Rule(condition, feedback, mistake)
        yield from self._generate_near_miss_rules(
            [self._get_coarse_roundings(value) for value in self.expected], ROUNDING_FEEDBACK
        )
        for first, second in combinations(indices, 2):
            yield from self._generate_swap_rules(first, second)
        yield from self._generate_near_miss_rules(
            [self._get_scaled_intervals(index, -1) for index in indices], SIGN_FEEDBACK
        )
        for factor, feedback in SCALE_FEEDBACK.items():
            intervals = [
                self._get_scaled_intervals(index, factor)
                + self._get_scaled_intervals(index, 1 / factor)
                for index in indices
            ]
            yield from self._generate_near_miss_rules(intervals, feedback)
        yield Rule([], UNDIAGNOSED_PARTS_FEEDBACK if len(indices) > 1 else UNDIAGNOSED_FEEDBACK)

    def get_accepted_interval(self, index: int) -> Interval:
        low, high = _get_bounds(self.expected[index], self.tolerances[index])
        return float(f"{low:.13g}"), float(f"{high:.13g}")

    def _get_exported_interval(self, value: float, tolerance: float) -> Interval:
        if not tolerance and value and is_rounded(value, EXACT_BOUND_DECIMALS):
            return round(value, EXACT_BOUND_DECIMALS)
        if self.decimals is None or not tolerance:
            return _get_rounded_bounds(value, tolerance, EXACT_BOUND_DECIMALS)
        return _get_rounded_bounds(value, tolerance, self.decimals + EXTRA_BOUND_DECIMALS)

    def _get_exported_accepted_interval(self, index: int) -> Interval:
        """Return the accepted interval, shortened for the export where that loses nothing."""
        value = self.expected[index]
        if value and not self.tolerances[index]:
            return self._get_exported_interval(value, 0)
        return self.get_accepted_interval(index)

    def _get_coarse_roundings(self, value: float) -> list[float]:
        """Return `value` at each lower precision, except where the prompt shows that number."""
        if self.decimals is None or abs(value) < ABSOLUTE_EPSILON:
            return []
        # A tie may be rounded either way.
        roundings = {
            round(bound, decimals)
            for decimals in range(_get_min_decimals(value), self.decimals)
            for bound in _get_bounds(value, 0)
            if not is_rounded(value, decimals)
        }
        return [number for number in sorted(roundings) if abs(number) not in self.prompt_numbers]

    def _get_wrong_intervals(self, index: int, value: float) -> list[Interval]:
        """Return the interval of a known wrong `value`, and the roundings that only it explains."""
        expected = self.expected[index]
        if math.isclose(value, expected):
            return [
                self._get_exported_accepted_interval(index),
                *self._get_coarse_roundings(expected),
            ]
        other_intervals = [
            self._get_exported_accepted_interval(index),
            *self._get_coarse_roundings(expected),
        ]
        other_intervals += [
            self._get_exported_interval(wrong.value[index], self.wrong_answer_tolerance)
            for wrong in self.wrong_answers
        ]
        roundings = [
            number
            for number in self._get_coarse_roundings(value)
            if not is_in_intervals(number, other_intervals)
        ]
        return [self._get_exported_interval(value, self.wrong_answer_tolerance), *roundings]

    def _get_scaled_intervals(self, index: int, factor: float) -> list[Interval]:
        value, tolerance = factor * self.expected[index], abs(factor) * self.tolerances[index]
        if abs(value) < ABSOLUTE_EPSILON:
            return []
        tolerance = max(tolerance, MIN_SCALED_RELATIVE_TOLERANCE * abs(value))
        tolerance = min(tolerance, MAX_SCALED_RELATIVE_TOLERANCE * abs(value))
        min_decimals = _get_min_decimals(value)
        intervals: list[Interval] = [
            _get_rounded_bounds(value, tolerance, max(min_decimals + 2, 0))
        ]
        # Rounding to the precision asked for can move a small value out of that interval.
        if self.decimals is not None and (factor == -1 or self.decimals >= min_decimals):
            rounded_value = round(value, self.decimals)
            if rounded_value and not is_in_intervals(rounded_value, intervals):
                intervals.append(rounded_value)
        return intervals

    def _generate_near_miss_rules(
        self, near_miss_intervals: NumberCondition, feedback: str
    ) -> Iterator[Rule[NumberCondition]]:
        """Yield a rule for an answer in which every wrong number shows the same slip."""
        if not any(near_miss_intervals):
            return
        if len(near_miss_intervals) > 1:
            near_miss_intervals = [
                [self._get_exported_accepted_interval(index), *intervals]
                for index, intervals in enumerate(near_miss_intervals)
            ]
        yield Rule(near_miss_intervals, feedback)

    def _generate_swap_rules(self, first: int, second: int) -> Iterator[Rule[NumberCondition]]:
        if is_in_intervals(self.expected[first], [self._get_exported_accepted_interval(second)]):
            return
        order = list(range(len(self.expected)))
        order[first], order[second] = second, first
        condition = [[self._get_exported_accepted_interval(index)] for index in order]
        yield Rule(condition, ORDER_FEEDBACK.format(self.names[first], self.names[second]))
