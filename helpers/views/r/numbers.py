"""Numbers as R formats them, derived from R's documentation and output."""

from collections.abc import Iterable

import numpy as np

from ...core.typing import FloatArray


def format_column(values: Iterable[float], digits: int = 7) -> list[str]:
    """Format `values` with a common width and number of decimals, as R's `format` does.

    Each has at least `digits` significant digits, less trailing zeros. Scientific notation is used
    if it is narrower.
    """
    numbers = [float(value) + 0.0 for value in values]  # adding zero turns -0.0 into 0.0
    fixed_decimals = mantissa_decimals = 0
    for number in filter(np.isfinite, numbers):
        mantissa, exponent = f"{number:.{digits - 1}e}".split("e")
        decimals = len(mantissa.partition(".")[2].rstrip("0"))
        mantissa_decimals = max(mantissa_decimals, decimals)
        fixed_decimals = max(fixed_decimals, decimals - int(exponent))
    fixed_texts = [f"{number:.{fixed_decimals}f}" for number in numbers]
    scientific_texts = [f"{number:.{mantissa_decimals}e}" for number in numbers]
    texts = min(fixed_texts, scientific_texts, key=lambda notation: max(map(len, notation)))
    width = max(map(len, texts))
    return [text.replace("inf", "Inf").replace("nan", "NaN").rjust(width) for text in texts]


def format_rounded_column(values: FloatArray, digits: int) -> list[str]:
    """Round `values` to the last of about `digits` digits of the largest, and format them."""
    max_magnitude = np.abs(values).max()
    if not 0 < max_magnitude < np.inf:
        return format_column(values, digits)
    decimals = max(0, int(np.floor(digits + 0.5 - np.log10(max_magnitude))))
    return format_column([round_to_decimals(value, decimals) for value in values], digits)


def round_to_decimals(value: float, decimals: int) -> float:
    """Round as R does: to the neighbour that is nearer in floating point, or else the even one."""
    scale = 10**decimals
    lower = np.floor(value * scale)
    nearest_units = min(lower, lower + 1, key=lambda units: (abs(units / scale - value), units % 2))
    return nearest_units / scale
