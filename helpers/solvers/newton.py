"""Newton's method with step halving, for the unpenalized GLM."""

import numpy as np

from ..core.typing import FloatArray
from ..stats import Family, compute_initial_intercept

BLOCK_ROW_COUNT = 2048
MAX_STEP_HALVINGS = 60
# The Hessian is reused until some row's second derivative has changed by this fraction.
HESSIAN_REUSE_TOLERANCE = 0.1
# See `has_overlap_certificate`. The proof needs a bound of 1; the rest is a safety margin.
MAX_CERTIFIED_ETA_STEP = 0.5


class NewtonSolver:
    """Minimizes the weighted mean loss over the `coefs` of `design`.

    Without `initial_coefs`, the first column of `design` must be the intercept.

    Attributes
    ----------
    coefs, eta : numpy.ndarray
        The current iterate and its linear predictor.
    step, eta_step : numpy.ndarray
        The next full Newton step, and the change in `eta` that it would cause.
    """

    def __init__(
        self,
        design: FloatArray,
        y: FloatArray,
        family: Family,
        weights: FloatArray,
        offset: FloatArray,
        initial_coefs: FloatArray | None = None,
    ) -> None:
        self._design, self._y, self._family, self._offset = design, y, family, offset
        self._weights = weights / weights.sum()
        self._hessian_weights = np.full(len(y), np.inf)
        if initial_coefs is None:
            initial_coefs = np.zeros(design.shape[1])
            initial_coefs[0] = compute_initial_intercept(family, y, self._weights, offset)
        self._set_coefs(initial_coefs)
        deviance = self._weights @ family.compute_deviance_from_eta(y, self.eta)
        rounding_error = 1e-28 * self._hessian_weights @ (1 + self.eta**2)
        self._tolerance = 1e-15 * deviance + rounding_error

    @property
    def is_converged(self) -> bool:
        """Whether the deviance that another step would remove is within the tolerance."""
        return bool(self._newton_decrement <= self._tolerance < np.inf)

    @property
    def has_overlap_certificate(self) -> bool:
        """Whether the next step proves that the outcomes are not separated.

        To first order, the residuals after the step are orthogonal to every column. If no linear
        predictor changes by as much as 1, each residual also keeps its sign. A separating
        direction would agree with all those signs, so it could not be orthogonal to them.
        """
        max_eta_step = np.abs(self.eta_step).max()
        return self._is_well_conditioned and bool(max_eta_step < MAX_CERTIFIED_ETA_STEP)

    def take_step(self) -> bool:
        """Take the step, halved until the loss does not increase. Return whether one was taken."""
        rounding_error = 1e-13 * (self._weights @ np.abs(self._losses)) + self._tolerance
        for step_size in 0.5 ** np.arange(MAX_STEP_HALVINGS):
            eta = self.eta + step_size * self.eta_step
            losses = self._family.compute_loss_derivatives(self._y, eta)[0]
            if self._weights @ (losses - self._losses) <= rounding_error:
                self._set_coefs(self.coefs + step_size * self.step)
                return True
        return False

    def certify_no_separation(self, max_iter: int = 10) -> bool:
        """Iterate until `has_overlap_certificate`, and return whether that was reached."""
        for _ in range(max_iter):
            if self.has_overlap_certificate or not self.take_step():
                break
        return self.has_overlap_certificate

    def solve(self, max_iter: int = 200) -> FloatArray | None:
        """Return the minimizing coefficients, or None if the iteration does not converge."""
        for _ in range(max_iter):
            if self.is_converged or not self.take_step():
                break
        if not self.is_converged:
            return None
        # The tolerance leaves an error of about 1e-8, which two full steps reduce further.
        self._set_coefs(self.coefs + self.step)
        return self.coefs + self.step if self.is_converged else None

    def _set_coefs(self, coefs: FloatArray) -> None:
        """Evaluate the loss at `coefs` and compute the next step."""
        self.coefs, self.eta = coefs, self._design @ coefs + self._offset
        self._losses, raw_gradient, raw_hessian = self._family.compute_loss_derivatives(
            self._y, self.eta
        )
        hessian_weights = self._weights * raw_hessian
        hessian_weight_changes = np.abs(self._hessian_weights - hessian_weights)
        if not (hessian_weight_changes <= HESSIAN_REUSE_TOLERANCE * hessian_weights).all():
            self._hessian_weights = hessian_weights
            hessian = compute_hessian(self._design, hessian_weights)
            self._inverse_hessian, self._is_well_conditioned = _invert_hessian(hessian)
        gradient = (self._weights * raw_gradient) @ self._design
        self.step = -self._inverse_hessian @ gradient
        self.eta_step = self._design @ self.step
        self._newton_decrement = float(-gradient @ self.step)


def compute_hessian(design: FloatArray, hessian_weights: FloatArray) -> FloatArray:
    """Return designᵀ diag(hessian_weights) design, summed over cache-sized blocks of rows."""
    hessian = np.zeros((design.shape[1],) * 2)
    root_weights = np.sqrt(hessian_weights)[:, None]
    for start in range(0, len(design), BLOCK_ROW_COUNT):
        rows = slice(start, start + BLOCK_ROW_COUNT)
        block = design[rows] * root_weights[rows]
        hessian += block.T @ block
    return hessian


def _invert_hessian(hessian: FloatArray) -> tuple[FloatArray, bool]:
    """Return the inverse, and whether the condition number is below 1e11."""
    if not (np.isfinite(hessian).all() and hessian.any()):
        return np.full_like(hessian, np.nan), False
    eigenvalues, eigenvectors = np.linalg.eigh(hessian)
    clipped_eigenvalues = np.maximum(eigenvalues, 1e-16 * eigenvalues[-1])
    inverse = (eigenvectors / clipped_eigenvalues) @ eigenvectors.T
    return inverse, bool(eigenvalues[0] > 1e-11 * eigenvalues[-1])
