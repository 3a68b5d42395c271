"""The answer key for one number, or for several in a stated order."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from numbers import Integral
from typing import Any

from numpy.typing import ArrayLike

from ...core.formatting import format_count
from .base import AnswerKey, JsonValue, UnreadableAnswerError, Wrong
from .number_rules import ABSOLUTE_EPSILON, RELATIVE_EPSILON, NumberRules, is_rounded
from .parsing import flatten_values, parse_number
from .reading import DECIMAL_POINT_HINT, format_count_error, order_by_name, split_numbers
from .rules import export_rules, is_in_intervals, matches_numbers

CORRECT_PART_NOTE = "Your number for “{}” is right."
# The expected and the anticipated answers must differ by more than this many tolerances.
MIN_SEPARATION_FACTOR = 3
# In units of the last decimal: the values within this distance round to the same number.
SAME_ROUNDING_TOLERANCE = 0.499
PROMPT_NUMBER_PATTERN = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")


class Number(AnswerKey[float | list[float]]):
    """The answer key for one number, or for several in a stated order.

    Tolerance is for rounding only, so each number has its own. A count, which is a number given
    as an integer, has none. A value that needs no rounding at `decimals` accepts only what rounds
    to it, unless `tolerance` is wider than the default.

    Parameters
    ----------
    expected : float or array-like of shape (len(names),)
        The correct answer, unrounded.
    decimals : int or None, default 4
        The number of decimals that the prompt asks for. None asks for the exact value.
    wrong_answers : sequence of Wrong, optional
        Each `value` has the shape of `expected`.
    tolerance : float, optional
        The largest absolute error that passes in a number that needs rounding. The default is one
        unit of the last decimal, which allows for rounded intermediate steps, or 0 if `decimals`
        is None.
    names : sequence of str, optional
        The name of each number, required if there are several.
    exact : collection of str, optional
        The `names` of floats that have no tolerance, such as a share of ten or a value from a grid.
    percent : bool or collection of str, default False
        Whether the prompt asks for a percentage, or the `names` of the numbers for which it does.
        "12%" is read as 12 there, and as 0.12 elsewhere.
    """

    def __init__(
        self,
        expected: ArrayLike,
        decimals: int | None = 4,
        wrong_answers: Sequence[Wrong] = (),
        *,
        tolerance: float | None = None,
        names: Sequence[str] = (),
        exact: Collection[str] = (),
        percent: bool | Collection[str] = False,
    ) -> None:
        self.decimals, self.names = decimals, names
        self.tolerance = tolerance or (0.0 if decimals is None else 10.0**-decimals)
        self.expected = self._convert_to_floats(expected)
        self.wrong_answers = [
            Wrong(mistake, self._convert_to_floats(value), feedback)
            for mistake, value, feedback in wrong_answers
        ]
        part_names = names or [""]
        self.is_percentage = [
            percent if isinstance(percent, bool) else name in percent for name in part_names
        ]
        self.tolerances = [
            0.0 if name in exact else self._get_tolerance(value)
            for name, value in zip(part_names, flatten_values(expected), strict=True)
        ]
        self._prompt: Sequence[str] = ()
        if names:
            self.placeholder_source = f"answer = ...  # ({', '.join(names)})"

    def _convert_to_floats(self, value: Any) -> float | tuple[float, ...]:
        return tuple(map(float, value)) if self.names else float(value)

    def _get_tolerance(self, value: float) -> float:
        if self.decimals is None:
            return self.tolerance
        if isinstance(value, Integral):
            return 0.0
        unit = 10.0**-self.decimals
        # A wider tolerance is for rounded steps, which a result that ends early by chance has too.
        if self.tolerance <= unit and is_rounded(value, self.decimals):
            return min(self.tolerance, SAME_ROUNDING_TOLERANCE * unit)
        return self.tolerance

    def set_context(self, prompt: Sequence[str], has_uniform_tolerance: bool) -> None:
        self._prompt = prompt
        if has_uniform_tolerance:
            self.tolerances = [self.tolerance] * len(self.tolerances)

    @property
    def instruction(self) -> str:
        if self.names:
            subject = f"{len(self.names)} numbers, `({', '.join(self.names)})`,"
        else:
            subject = "your answer"
        if self.decimals is None:
            return f"Give {subject} exactly." if self.names else "Give the exact number."
        if self.decimals == 0:
            return f"Give {subject} to the nearest whole number."
        return f"Give {subject} to {format_count(self.decimals, 'decimal place')}."

    def parse(self, answer: object) -> float | list[float] | None:
        items: list[Any]
        if isinstance(answer, str):
            items = split_numbers(answer, self.names)
        elif self.names and isinstance(answer, Mapping):
            items = order_by_name([(str(name), answer[name]) for name in answer], self.names)
        else:
            items = flatten_values(answer)
        if items and all(item is ... for item in items):
            return None
        if len(items) != len(self.tolerances):
            message = format_count_error(len(items), self.names)
            if isinstance(answer, tuple):  # Python evaluates 1,5 as a tuple.
                message += f" {DECIMAL_POINT_HINT}"
            raise UnreadableAnswerError(message)
        if any(isinstance(item, bool) for item in items):
            raise UnreadableAnswerError("I expected a number, but found True or False.")
        numbers = list(map(parse_number, items, self.is_percentage, strict=True))
        return numbers if self.names else numbers[0]

    def _create_rules(self) -> NumberRules:
        prompt_number_texts = PROMPT_NUMBER_PATTERN.findall(" ".join(self._prompt))
        return NumberRules(
            expected=flatten_values(self.expected),
            tolerances=self.tolerances,
            names=self.names,
            decimals=self.decimals,
            wrong_answers=[
                wrong._replace(value=flatten_values(wrong.value)) for wrong in self.wrong_answers
            ],
            wrong_answer_tolerance=self.tolerance,
            prompt_numbers={float(text.replace(",", "")) for text in prompt_number_texts},
        )

    def _format_correct_part_notes(self) -> list[str]:
        return [CORRECT_PART_NOTE.format(name) for name in self.names]

    def diagnose(self, answer: float | list[float]) -> Wrong | None:
        numbers, rules = flatten_values(answer), self._create_rules()
        rule = next(rule for rule in rules if matches_numbers(rule.condition, numbers))
        if rule.feedback is None:
            return None
        notes = [
            note
            for index, note in enumerate(self._format_correct_part_notes())
            if is_in_intervals(numbers[index], [rules.get_accepted_interval(index)])
        ]
        return Wrong(rule.mistake, answer, " ".join([rule.feedback, *notes]))

    def export(self, takeaway: str) -> dict[str, JsonValue]:
        return {
            "type": "number",
            "names": list(self.names),
            "percent": self.is_percentage,
            "notes": self._format_correct_part_notes(),
            "rules": export_rules(iter(self._create_rules()), takeaway),
        }

    def is_ambiguous(self) -> bool:
        # This decides which draws are kept, so it must not depend on `tolerances`.
        answers = [self.expected, *(wrong.value for wrong in self.wrong_answers)]
        if not all(map(math.isfinite, flatten_values(answers))):
            return True
        min_separation = MIN_SEPARATION_FACTOR * self.tolerance + ABSOLUTE_EPSILON
        return any(
            all(
                abs(a - b) <= min_separation + RELATIVE_EPSILON * abs(b)
                for a, b in zip(first, second, strict=True)
            )
            for first, second in combinations(map(flatten_values, answers), 2)
        )
