"""A full-rank, standardized basis for the columns of a design matrix."""

from dataclasses import dataclass

import numpy as np

from ..core.matrices import compute_column_ranges
from ..core.typing import BoolArray, FloatArray, Matrix

# As in R, a column is aliased if its residual on the earlier ones is below this fraction of its SD.
ALIAS_TOLERANCE = 1e-7
# The Gram matrix loses half the digits, so a residual SD below this is recomputed from the rows.
GRAM_TOLERANCE = 1e-3
# A column is constant if its spread is below this fraction of its magnitude.
CONSTANT_TOLERANCE = 1e-14
CONSTANT_CHECK_SAMPLE_SIZE = 2000


@dataclass(frozen=True)
class Basis:
    """A full-rank design that spans the intercept and the columns of X.

    Attributes
    ----------
    design : numpy.ndarray of shape (n, 1 + rank)
        A column of ones, followed by linearly independent columns with standard deviation 1.
    centers, scales : numpy.ndarray of shape (p,)
        The mean and the standard deviation of each column of X.
    is_independent : numpy.ndarray of bool, shape (p,)
        Whether each column of X is linearly independent of the intercept and the earlier columns.
    transform : numpy.ndarray of shape (p, rank)
        ``(X - centers) @ transform`` equals ``design[:, 1:]``.
    null_space : numpy.ndarray of shape (p, p - rank)
        For each dependent column, a vector v such that ``(X - centers) @ v`` is zero.
    """

    design: FloatArray
    centers: FloatArray
    scales: FloatArray
    is_independent: BoolArray
    transform: FloatArray
    null_space: FloatArray

    def unstandardize(self, design_coefs: FloatArray) -> tuple[float, FloatArray]:
        """Return the intercept and coefficients of X that predict ``design @ design_coefs``."""
        coefs = self.transform @ design_coefs[1:]
        return float(design_coefs[0] - self.centers @ coefs), coefs


def find_varying_columns(X: Matrix) -> BoolArray:
    """Return a mask of the columns that are not constant."""
    if not isinstance(X, np.ndarray):
        minima, maxima = compute_column_ranges(X)
        return maxima - minima > CONSTANT_TOLERANCE * np.abs(maxima)
    tolerances = CONSTANT_TOLERANCE * np.abs(X[0])
    # A sample of the rows decides most columns, and only the others are scanned in full.
    is_varying = np.ptp(X[:: len(X) // CONSTANT_CHECK_SAMPLE_SIZE + 1], axis=0) > tolerances
    is_varying[~is_varying] = np.ptp(X[:, ~is_varying], axis=0) > tolerances[~is_varying]
    return is_varying


def find_basis(X: FloatArray) -> Basis:
    """Select columns from left to right by Gram-Schmidt, skipping the linearly dependent ones."""
    n, p = X.shape
    is_independent = find_varying_columns(X)
    centers = np.where(is_independent, X.mean(axis=0), X[0])
    design = np.ones((n, p + 1))
    Z = np.subtract(X, centers, out=design[:, 1:])
    gram = Z.T @ Z / n
    if not np.isfinite(gram).all():
        raise OverflowError("a column's squares overflow")
    # Centering leaves a rounding error, which matters for a column with mean 1e9 and SD 1.
    residual_means = design[:, 0] @ Z / n
    gram -= np.outer(residual_means, residual_means)
    scales = np.sqrt(np.where(is_independent, gram.diagonal(), 0.0))
    inverse_scales = 1 / np.where(is_independent, scales, 1.0)
    Z *= inverse_scales
    gram *= np.outer(inverse_scales, inverse_scales)

    transform = np.diag(inverse_scales)
    whitener = np.zeros((p, p))  # Z @ whitener is orthonormal in the columns selected so far
    for j in np.flatnonzero(is_independent):
        previous_whitener = whitener[:j, :j]
        projection = gram[j, :j] @ previous_whitener
        combination = np.zeros(p)  # Z @ combination is column j's residual
        combination[:j], combination[j] = -previous_whitener @ projection, 1.0
        residual_sd = np.sqrt(max(gram[j, j] - projection @ projection, 0.0))
        if residual_sd > GRAM_TOLERANCE:
            whitener[:, j] = combination / residual_sd
            continue
        residual = Z @ combination
        correction = (residual - residual.mean()) @ Z[:, :j] @ previous_whitener
        combination[:j] -= previous_whitener @ correction / n
        residual = Z @ combination
        residual_sd = residual.std()
        transform[:, j] = transform @ combination
        if residual_sd < ALIAS_TOLERANCE:
            is_independent[j] = False
        else:
            # Replacing a nearly collinear column by its residual keeps Z well conditioned.
            Z[:, j], whitener[j, j] = residual / residual_sd, 1.0
            transform[:, j] /= residual_sd
            gram[j] = gram[:, j] = (Z[:, j] - Z[:, j].mean()) @ Z / n
    if not is_independent.all():
        design = np.compress(np.r_[True, is_independent], design, axis=1)
    null_space = transform[:, ~is_independent]
    return Basis(design, centers, scales, is_independent, transform[:, is_independent], null_space)
