"""Which coefficients have no finite estimate when the outcomes are separated."""

import numpy as np

from ..core.typing import BoolArray, FloatArray
from ..stats import Family
from .rank import ALIAS_TOLERANCE, find_basis
from .separation import compute_boundary_signs, find_separation


def find_separated_rows(X: FloatArray, y: FloatArray, family: Family) -> BoolArray:
    """Return a mask of every row whose mean tends to its outcome as the likelihood increases."""
    is_separated = np.zeros(len(y), dtype=bool)
    while len(rows := np.flatnonzero(~is_separated)):
        if abs(compute_boundary_signs(y[rows], family).mean()) == 1:
            return np.ones(len(y), dtype=bool)
        separation = find_separation(X[rows], y[rows], family) if X.shape[1] else None
        if separation is None or not separation.is_separated_row.any():
            break
        is_separated[rows] = separation.is_separated_row
    return is_separated


def find_diverging_coefficients(X: FloatArray, is_separated_row: BoolArray) -> BoolArray:
    """Return a mask of the intercept and the columns that the other rows leave undetermined.

    `X` and the intercept must have full rank.
    """
    if is_separated_row.all():
        return np.ones(1 + X.shape[1], dtype=bool)
    basis = find_basis(X[~is_separated_row])
    # Each column of `changes` is one free direction's effect on the linear predictor, by column.
    eta_changes = np.abs(
        np.vstack([basis.centers @ basis.null_space, basis.null_space * X.std(axis=0)[:, None]])
    )
    return (eta_changes > 10 * ALIAS_TOLERANCE * eta_changes[1:].max(axis=0, initial=0)).any(axis=1)
