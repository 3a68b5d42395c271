"""The answer key for a function, which is graded by its results on seeded arguments."""

import inspect
import math
from collections.abc import Callable, Sequence
from copy import deepcopy
from itertools import combinations
from typing import Any

import numpy as np

from .base import AnswerKey, JsonValue, UnreadableAnswerError, Wrong
from .parsing import flatten_values, parse_number

type Arguments = tuple[Any, ...]
type CaseResults = list[list[float]]

# A result that was rounded to four decimals passes.
TOLERANCE = 1e-4
# The expected and the anticipated functions must differ by more than this in some case.
MIN_SEPARATION = 1e-3
MAX_RECORDED_VALUES = 1000
MAX_DISPLAYED_VALUES = 12
MAX_ERROR_CHARACTERS = 200


def is_same_result(first: list[float], second: list[float], tolerance: float = TOLERANCE) -> bool:
    return len(first) == len(second) and all(
        math.isclose(a, b, rel_tol=1e-6, abs_tol=tolerance)
        for a, b in zip(first, second, strict=True)
    )


class Function(AnswerKey[dict[str, Any]]):
    """The answer key for a function that returns one number or several.

    The learner's function passes if its results are within 0.0001 of the expected ones.

    Parameters
    ----------
    name : str
        The name that the learner's function must have.
    expected : callable
        A correct implementation. The prompt shows the names of its parameters.
    cases : sequence of tuple
        The positional arguments of each trial call.
    wrong_answers : sequence of Wrong, optional
        Each `value` is a wrong implementation.
    """

    def __init__(
        self,
        name: str,
        expected: Callable[..., object],
        cases: Sequence[Arguments],
        wrong_answers: Sequence[Wrong] = (),
    ) -> None:
        self.variable_name, self.expected = name, expected
        self.cases, self.wrong_answers = cases, wrong_answers
        self._signature = f"{name}({', '.join(inspect.signature(expected).parameters)})"
        self.placeholder_source = f"def {self._signature}:\n    return ...\n\n"
        self._expected_results = self._evaluate_reference(expected)
        self._wrong_results = [self._evaluate_reference(wrong.value) for wrong in wrong_answers]

    def _evaluate_reference(self, function: Callable[..., object]) -> CaseResults:
        return [list(map(float, flatten_values(function(*case)))) for case in self.cases]

    @property
    def instruction(self) -> str:
        return (
            f"Write `{self._signature}`, and don't round what it returns. "
            f"It will be tried on {len(self.cases)} sets of inputs."
        )

    def _format_call(self, case: Arguments) -> str:
        arguments = [value.tolist() if hasattr(value, "tolist") else value for value in case]
        return f"{self.variable_name}({', '.join(map(repr, arguments))})"

    def _evaluate_answer(self, function: Callable[..., object], case: Arguments) -> list[float]:
        """Return the result of the learner's `function`, which is empty for the placeholder."""
        try:
            with np.errstate(all="ignore"):
                result = function(*deepcopy(case))
        except (Exception, SystemExit) as error:
            raise UnreadableAnswerError(
                f"{self._format_call(case)} stopped with {type(error).__name__}: "
                f"{str(error)[:MAX_ERROR_CHARACTERS]}"
            ) from None
        if result is ...:
            return []
        if result is None:
            raise UnreadableAnswerError(
                f"{self._format_call(case)} returned nothing. End it with a `return` line."
            )
        try:
            return [parse_number(item) for item in flatten_values(result)[:MAX_RECORDED_VALUES]]
        except UnreadableAnswerError as error:
            raise UnreadableAnswerError(f"I tried {self._format_call(case)}. {error}") from None

    def parse(self, answer: object) -> dict[str, JsonValue] | None:
        if not callable(answer):
            raise UnreadableAnswerError(
                f"I expected the function itself, as in check({self.variable_name}), "
                "with no brackets after its name."
            )
        results = [self._evaluate_answer(answer, case) for case in self.cases]
        return {"results": results} if any(results) else None

    def parse_recorded(self, recorded: object) -> dict[str, CaseResults]:
        results = recorded.get("results") if isinstance(recorded, dict) else None
        if not isinstance(results, list) or len(results) != len(self.cases):
            raise UnreadableAnswerError("The record doesn't hold the function's results.")
        return {"results": [list(map(parse_number, flatten_values(result))) for result in results]}

    def diagnose(self, answer: dict[str, CaseResults]) -> Wrong | None:
        results = answer["results"]
        is_case_correct = list(map(is_same_result, results, self._expected_results, strict=True))
        if all(is_case_correct):
            return None
        for wrong, wrong_results in zip(self.wrong_answers, self._wrong_results, strict=True):
            if all(map(is_same_result, results, wrong_results, strict=True)):
                return wrong
        index = is_case_correct.index(False)
        result_text = ", ".join(f"{value:.6g}" for value in results[index][:MAX_DISPLAYED_VALUES])
        feedback = (
            f"{self._format_call(self.cases[index])} gave {result_text or 'nothing'}, which isn't "
            "right. Work that case by hand."
        )
        return Wrong(None, answer, feedback)

    def is_ambiguous(self) -> bool:
        all_results = [self._expected_results, *self._wrong_results]
        if not all(map(math.isfinite, flatten_values(all_results))):
            return True
        return any(
            all(is_same_result(a, b, MIN_SEPARATION) for a, b in zip(first, second, strict=True))
            for first, second in combinations(all_results, 2)
        )
