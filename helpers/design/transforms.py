"""The functions that a formula may call."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
lazy from scipy.interpolate import BSpline

from ..core.typing import FloatArray
from ..core.validation import create_error

MAX_BASIS_COLUMNS = 20
FACTOR_FUNCTIONS = ("C", "factor", "as.factor")
ELEMENTWISE_FUNCTIONS: dict[str, np.ufunc] = {
    "I": np.positive,
    "abs": np.abs,
    "exp": np.exp,
    "log": np.log,
    "log10": np.log10,
    "log1p": np.log1p,
    "log2": np.log2,
    "pmax": np.maximum,
    "pmin": np.minimum,
    "sqrt": np.sqrt,
}


class StatefulTransform(NamedTuple):
    """A transform with a state that is fitted to the training rows.

    `fit(x, width)` returns the state, and `apply(x, state)` the transformed columns.
    `width_parameter` names the argument that sets the number of columns, if there is one.
    """

    fit: Callable[[FloatArray, int], FloatArray]
    apply: Callable[[FloatArray, FloatArray], FloatArray]
    width_parameter: str | None = None
    min_width: int = 1


def fit_orthogonal_polynomials(x: FloatArray, degree: int) -> FloatArray:
    """Return the three-term recurrence of polynomials that are orthonormal on `x`.

    The state is the constant polynomial's value, then a shift and a norm for each degree.
    """
    previous_polynomial, current_polynomial = np.zeros_like(x), np.full_like(x, len(x) ** -0.5)
    state, norm = [current_polynomial[0]], 0.0
    for _ in range(degree):
        shift = x @ current_polynomial**2
        unnormalized_polynomial = (x - shift) * current_polynomial - norm * previous_polynomial
        norm = float(np.linalg.norm(unnormalized_polynomial))
        previous_polynomial, current_polynomial = current_polynomial, unnormalized_polynomial / norm
        state += [shift, norm]
    return np.array(state)


def evaluate_orthogonal_polynomials(x: FloatArray, state: FloatArray) -> FloatArray:
    """Return a column for each degree from 1, as R's `poly` does."""
    basis, previous_norm = [np.zeros_like(x), np.full_like(x, state[0])], 0.0
    for shift, norm in state[1:].reshape(-1, 2):
        basis.append(((x - shift) * basis[-1] - previous_norm * basis[-2]) / norm)
        previous_norm = norm
    return np.column_stack(basis[2:])


def fit_spline_knots(x: FloatArray, df: int) -> FloatArray:
    """Return the extremes of `x` with knots at its quantiles between them, as R's `bs` does."""
    probabilities = np.linspace(0, 1, df - 1)
    knots = np.quantile(x, probabilities)
    return knots if np.diff(knots).all() else np.quantile(np.unique(x), probabilities)


def fit_distinct_knots(x: FloatArray, df: int) -> FloatArray:
    """Return the knots of R's `bs`, or raise if ties in `x` make two of them equal."""
    knots = np.quantile(x, np.linspace(0, 1, df - 1))
    if not np.diff(knots).all():
        problem = f"asks bs() for {df} columns, but tied values make two of its knots equal."
        raise create_error("formula", problem, value=df, hint="Lower its df, or use cut().")
    return knots


def extrapolate_cubic_splines(x: FloatArray, knots: FloatArray) -> FloatArray:
    """Return the B-spline basis without its first column, with the end cubics continued."""
    return BSpline(np.pad(knots, 3, mode="edge"), np.eye(len(knots) + 2), 3)(x)[:, 1:]


def evaluate_cubic_splines(x: FloatArray, knots: FloatArray) -> FloatArray:
    """Return the basis at `x` clipped to the boundary knots, because a cubic extrapolates badly."""
    return extrapolate_cubic_splines(np.clip(x, knots[0], knots[-1]), knots)


STATEFUL_TRANSFORMS = {
    "center": StatefulTransform(lambda x, _: np.array([x.mean()]), lambda x, state: x - state[0]),
    "scale": StatefulTransform(
        lambda x, _: np.array([x.mean(), x.std(ddof=1) or 1.0]),
        lambda x, state: (x - state[0]) / state[1],
    ),
    "poly": StatefulTransform(
        fit_orthogonal_polynomials, evaluate_orthogonal_polynomials, "degree"
    ),
    "bs": StatefulTransform(fit_spline_knots, evaluate_cubic_splines, "df", min_width=3),
}
R_TRANSFORMS = STATEFUL_TRANSFORMS | {
    "bs": StatefulTransform(fit_distinct_knots, extrapolate_cubic_splines, "df", min_width=3)
}
ALLOWED_FUNCTIONS = (
    *ELEMENTWISE_FUNCTIONS,
    *STATEFUL_TRANSFORMS,
    *FACTOR_FUNCTIONS,
    "cut",
    "is.na",
)
