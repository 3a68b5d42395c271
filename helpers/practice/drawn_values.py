"""The JSON form of a problem's data, which ties a recorded answer to its variant."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..core.validation import is_pandas
from .answers.base import JsonValue

# A longer sequence is a data set, and is not recorded.
MAX_RECORDED_LENGTH = 200
# The last digits of a fitted value vary between platforms.
RELATIVE_TOLERANCE = 1e-4
ABSOLUTE_TOLERANCE = 1e-9


def serialize_drawn_values(value: Any) -> JsonValue:
    """Return `value` as JSON data, with None for data sets, models and non-finite floats."""
    if isinstance(value, str | bool):
        return value
    if isinstance(value, float):
        return float(f"{value:.6g}") if math.isfinite(value) else None
    if isinstance(value, int):
        return value
    if isinstance(value, Mapping):
        return {str(key): serialize_drawn_values(item) for key, item in value.items()}
    if isinstance(value, list | tuple) and len(value) <= MAX_RECORDED_LENGTH:
        return [serialize_drawn_values(item) for item in value]
    is_array = isinstance(value, np.ndarray | np.generic) or is_pandas(value)
    if is_array and value.size <= MAX_RECORDED_LENGTH:
        return serialize_drawn_values(np.asarray(value).tolist())
    return None


def are_same_drawn_values(actual: JsonValue, expected: JsonValue) -> bool:
    """Return whether two results of `serialize_drawn_values` are equal within the tolerances."""
    if actual == expected:
        return True
    if isinstance(actual, dict) and isinstance(expected, dict):
        return actual.keys() == expected.keys() and all(
            are_same_drawn_values(actual[key], expected[key]) for key in actual
        )
    if isinstance(actual, list) and isinstance(expected, list):
        return len(actual) == len(expected) and all(
            map(are_same_drawn_values, actual, expected, strict=True)
        )
    if isinstance(actual, int | float) and isinstance(expected, int | float):
        # Subtracting `actual` would overflow if an edited record held a huge integer.
        tolerance = RELATIVE_TOLERANCE * abs(expected) + ABSOLUTE_TOLERANCE
        return expected - tolerance <= actual <= expected + tolerance
    return False
