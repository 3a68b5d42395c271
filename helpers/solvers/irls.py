"""Iteratively reweighted least squares (Fisher scoring), with R's start and stopping rule.

R's standard errors come from the working weights of its last iteration, and not from those at the
maximum. Equal output therefore needs the same iterates, which `NewtonSolver` does not give.
"""

from dataclasses import dataclass

import numpy as np

from ..core.typing import BoolArray, FloatArray
from ..stats import GLMFamily
from .newton import MAX_CERTIFIED_ETA_STEP, compute_hessian
from .rank import find_basis
from .separation import compute_boundary_signs

# The defaults of R's `glm.control`.
DEVIANCE_TOLERANCE = 1e-8
DEFAULT_MAX_ITER = 25
# Cross-products lose twice the digits of a QR decomposition, which is used beyond this condition.
MAX_CROSS_PRODUCT_CONDITION = 1e8


class InvalidMeanError(ArithmeticError):
    """An iterate has means outside the family's range, and no shorter step is available."""


@dataclass(frozen=True, eq=False)
class GLMData:
    """The arguments of a fit other than its columns. Each array has shape (n,)."""

    y: FloatArray
    weights: FloatArray
    offset: FloatArray
    family: GLMFamily
    max_iter: int = DEFAULT_MAX_ITER


@dataclass(frozen=True, eq=False)
class IRLSSolution:
    """The last iterate of a fit to p columns and an intercept.

    Attributes
    ----------
    coefs : numpy.ndarray of shape (1 + p,)
        The intercept comes first. An aliased column has 0.
    is_aliased : numpy.ndarray of bool, shape (1 + p,)
        Whether each column is a linear combination of the earlier ones.
    covariance_root : numpy.ndarray of shape (1 + p, rank)
        Its product with its transpose is the covariance of `coefs` at dispersion 1.
    eta, mean, working_weights : numpy.ndarray of shape (n,)
        The linear predictor with the offset, the mean, and the weights of the last iteration.
    deviance : float
        The weighted sum of the unit deviances.
    iteration_count : int
        The number of least-squares problems that were solved.
    is_converged : bool
        Whether the deviance met the stopping rule.
    may_be_separated : bool
        False if the last iteration proves that the outcomes are not separated.
    """

    coefs: FloatArray
    is_aliased: BoolArray
    covariance_root: FloatArray
    eta: FloatArray
    mean: FloatArray
    working_weights: FloatArray
    deviance: float
    iteration_count: int
    is_converged: bool
    may_be_separated: bool

    @property
    def rank(self) -> int:
        """The number of coefficients that are not aliased."""
        return self.covariance_root.shape[1]


@np.errstate(all="ignore")
def solve_irls(
    X: FloatArray, data: GLMData, initial_mean: FloatArray | None = None
) -> IRLSSolution:
    """Fit an intercept and the columns of `X`. Rows of weight 0 only receive a fitted value."""
    family, link = data.family, data.family.link
    rows = slice(None) if data.weights.all() else np.flatnonzero(data.weights)
    y, weights, offset = data.y[rows], data.weights[rows], data.offset[rows]
    basis = find_basis(X[rows])
    design = basis.design

    def evaluate(eta: FloatArray) -> tuple[FloatArray, float]:
        mean = link.invert(eta)
        if not (family.is_valid_mean(mean) and np.isfinite(eta).all()):
            return mean, np.inf
        return mean, float(weights @ family.compute_unit_deviance(y, mean))

    start_mean = (
        family.compute_initial_mean(y, weights) if initial_mean is None else initial_mean[rows]
    )
    eta = link.apply(start_mean)
    mean, deviance = evaluate(eta)
    if not np.isfinite(deviance):
        raise InvalidMeanError
    coefs = np.zeros(design.shape[1])
    for iteration_count in range(1, data.max_iter + 1):
        mean_derivative = link.differentiate(eta, mean)
        working_weights = weights * mean_derivative**2 / family.compute_variance(mean)
        working_residuals = (y - mean) / mean_derivative
        # Solving for the change in the coefficients corrects the last iteration's rounding error.
        target = working_residuals + (eta - offset) if iteration_count == 1 else working_residuals
        step, inverse_root = _solve_least_squares(design, working_weights, target)
        previous_eta, previous_deviance = eta, deviance
        for halving_count in range(data.max_iter + 1):
            eta = design @ (coefs + step / 2**halving_count) + offset
            mean, deviance = evaluate(eta)
            if np.isfinite(deviance) or iteration_count == 1:
                break
        if not np.isfinite(deviance):
            raise InvalidMeanError
        coefs += step / 2**halving_count
        is_converged = abs(deviance - previous_deviance) < DEVIANCE_TOLERANCE * (deviance + 0.1)
        if is_converged:
            break

    may_be_separated = False
    if family.separation_family is not None:
        # The proof is that of `NewtonSolver.has_overlap_certificate`, for any link.
        is_boundary = compute_boundary_signs(y, family.separation_family) != 0
        relative_steps = (
            np.abs((eta - previous_eta) / working_residuals)[is_boundary] * 2**halving_count
        )
        may_be_separated = not (relative_steps < MAX_CERTIFIED_ETA_STEP).all()

    unstandardizing_matrix = np.zeros((1 + X.shape[1], design.shape[1]))
    unstandardizing_matrix[0] = np.r_[1.0, -basis.centers @ basis.transform]
    unstandardizing_matrix[1:, 1:] = basis.transform
    coefs = unstandardizing_matrix @ coefs
    if not isinstance(rows, slice):
        eta = X @ coefs[1:] + coefs[0] + data.offset
        mean = link.invert(eta)
        fitted_row_working_weights, working_weights = working_weights, np.zeros(len(X))
        working_weights[rows] = fitted_row_working_weights
    return IRLSSolution(
        coefs=coefs,
        is_aliased=np.r_[False, ~basis.is_independent],
        covariance_root=unstandardizing_matrix @ inverse_root,
        eta=eta,
        mean=mean,
        working_weights=working_weights,
        deviance=deviance,
        iteration_count=iteration_count,
        is_converged=is_converged,
        may_be_separated=may_be_separated,
    )


def _solve_least_squares(
    design: FloatArray, weights: FloatArray, target: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Return the least-squares coefficients, and a square root of inv(designᵀ W design)."""
    if not np.isfinite(weights @ target):
        raise InvalidMeanError
    eigenvalues, eigenvectors = np.linalg.eigh(compute_hessian(design, weights))
    if eigenvalues[0] * MAX_CROSS_PRODUCT_CONDITION > eigenvalues[-1]:
        inverse_root = eigenvectors / np.sqrt(eigenvalues)
        return inverse_root @ ((weights * target) @ design @ inverse_root), inverse_root
    width = design.shape[1]
    triangle = np.linalg.qr(np.column_stack([design, target]) * np.sqrt(weights)[:, None], "r")
    inverse_root = np.linalg.inv(triangle[:width, :width])
    return inverse_root @ triangle[:width, width], inverse_root
