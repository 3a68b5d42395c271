"""Elementary functions on SIMD vectors."""

import math

from .compilation import compile_inline
from .simd import Vector, evaluate_polynomial, maximum, shift_into_exponent

# Clipping the argument of `exp` keeps sums of its results finite.
MAX_EXP_ARGUMENT = 600.0
# Adding this rounds to an integer k, and leaves the biased exponent of 2^k in the lowest bits.
ROUNDING_CONSTANT = 1.5 * 2**52 + 1023
LOG_2 = math.log(2)
EXP_SERIES = tuple(1 / math.factorial(k) for k in range(13))
ATANH_SERIES = tuple(2 / (2 * k + 1) for k in range(14))


@compile_inline
def exp(x: Vector) -> Vector:
    """Return e^x as 2^k e^r with a small r, after clipping x to ±`MAX_EXP_ARGUMENT`."""
    x = -maximum(-maximum(x, -MAX_EXP_ARGUMENT), -MAX_EXP_ARGUMENT)
    rounded = x * (1 / LOG_2) + ROUNDING_CONSTANT
    remainder = x - (rounded - ROUNDING_CONSTANT) * LOG_2
    return evaluate_polynomial(remainder, EXP_SERIES) * shift_into_exponent(rounded)


@compile_inline
def log1p(x: Vector) -> Vector:
    """Return ln(1 + x) as 2 atanh(x / (2 + x)). It is accurate only for 0 <= x <= 1."""
    ratio = x / (2.0 + x)
    return ratio * evaluate_polynomial(ratio * ratio, ATANH_SERIES)


@compile_inline
def absolute(x: Vector) -> Vector:
    return maximum(x, -x)
