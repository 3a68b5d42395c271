"""Numbers and lists as text."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

MAGNITUDE_SUFFIXES = ((1e12, "tn"), (1e9, "bn"), (1e6, "M"), (1e3, "k"))


def format_numbers(values: ArrayLike, *, trim: bool = True) -> list[str]:
    """Format `values` with a common number of decimals: four, or what their magnitude needs.

    With `trim`, decimals that are zero in every value are omitted. NaN gives an empty string.
    """
    array = np.asarray(values, dtype=float)
    finite_values = array[np.isfinite(array)]
    max_magnitude = float(np.abs(finite_values).max(initial=0))
    if max_magnitude >= 1e15 or 0 < max_magnitude < 1e-7:
        return ["" if np.isnan(value) else f"{value:.3g}" for value in array]
    decimals = 4 if max_magnitude < 1e3 else 2 if max_magnitude < 1e5 else 0
    if 0 < max_magnitude < 0.01:
        decimals = 2 - int(np.floor(np.log10(max_magnitude)))
    while (
        trim
        and decimals
        and np.abs(finite_values - finite_values.round(decimals - 1)).sum() <= 1e-9 * max_magnitude
    ):
        decimals -= 1
    return ["" if np.isnan(value) else f"{value:z,.{decimals}f}" for value in array]


def format_number(value: float, *, trim: bool = True) -> str:
    """Format one value by the rule of `format_numbers`."""
    return format_numbers([value], trim=trim)[0]


def format_decimal(value: float, decimals: int | None = None) -> str:
    """Format `value` with a typographic minus sign, to `decimals` places or else in full."""
    text = f"{round(value, 10):z,.10g}" if decimals is None else f"{value:z,.{decimals}f}"
    return text.replace("-", "−")


def format_significant(value: float, digits: int = 3, *, sign: bool = False) -> str:
    """Format `value` to `digits` significant digits. With `sign`, a positive one has a plus."""
    if np.isnan(value):
        return "undefined"
    rounded_value = float(f"{value:.{digits}g}") + 0.0
    plus_sign = "+" if sign and rounded_value else ""
    if rounded_value and not 1e-5 <= abs(rounded_value) < 1e12:
        text = f"{rounded_value:{plus_sign}.{digits}g}"
    elif abs(rounded_value) >= 1000:
        text = f"{rounded_value:{plus_sign},.0f}"
    else:
        text = np.format_float_positional(rounded_value, trim="-", sign=bool(plus_sign))
    return text.replace("-", "−")


def format_compact(value: float, digits: int = 3, threshold: float = 1e5) -> str:
    """Like `format_significant`, but from `threshold` up with a suffix: 250k, 1.5M, 6bn."""
    for magnitude, suffix in MAGNITUDE_SUFFIXES:
        if abs(value) >= max(magnitude, threshold):
            return format_significant(value / magnitude, digits) + suffix
    if 0 < abs(value) < 1e-4:
        text = np.format_float_scientific(value, digits - 1, trim="-", exp_digits=1)
        return text.replace("-", "−")
    return format_significant(value, digits)


def format_list(items: Iterable[object], max_items: int = 8) -> str:
    """Join `items` as "a, b and c". Those beyond `max_items` are only counted."""
    texts = [str(item) for item in items]
    if len(texts) > max_items:
        texts = [*texts[:max_items], f"{len(texts) - max_items} more"]
    return " and ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def format_count(count: int, noun: str) -> str:
    """Return "1 row" or "1,200 rows", for a `noun` whose plural adds an s."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
