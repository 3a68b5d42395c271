"""Conversion of what a learner types or computes to numbers."""

import math
from typing import Any

import numpy as np

from .base import UnreadableAnswerError
from .reading import read_number


def parse_number(value: Any, is_percentage: bool = False) -> float:
    """Return `value` as a finite float, rounded to ten digits to be platform-independent."""
    if isinstance(value, str):
        value = read_number(value, is_percentage)
    try:
        if isinstance(value, complex | np.complexfloating):
            raise TypeError
        number = float(value)
    except TypeError, ValueError, OverflowError:
        raise UnreadableAnswerError(
            f"I expected a plain number, with no unit, but found a {type(value).__name__}."
        ) from None
    if not math.isfinite(number):
        raise UnreadableAnswerError(
            f"The result is {number}, which is not a finite number. Look for a division by zero, "
            "or for the root or logarithm of something that isn't positive."
        )
    return float(f"{number:.10g}")


def flatten_values(value: object) -> list[Any]:
    """Return the items of a nested list, tuple, array, Series or DataFrame, or else `[value]`."""
    if isinstance(value, list | tuple):
        return [item for element in value for item in flatten_values(element)]
    return np.asarray(value).ravel().tolist() if hasattr(value, "__array__") else [value]
