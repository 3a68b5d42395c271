"""A projected Newton method for the subproblem of `active_set`, on a `BorderedHessian`.

Each iteration frees the nonzero coefficients and all that violate the optimality conditions,
solves the linear system for their signs, and sets to zero those that changed sign. Thousands can
therefore enter or leave at once. If that projection spoils the step, as it does for linearly
dependent columns, an exact line search takes its place.
"""

import math
from dataclasses import dataclass

import numpy as np

from ...core.parallel import StopFlag
from ...core.typing import BoolArray, FloatArray, IntArray
from .active_set import MAX_STALLS
from .bordered_hessian import DAMPING, MIN_DIAGONAL, BorderedHessian
from .compilation import compile_kernel

MAX_ITER = 2_000
MAX_CONJUGATE_GRADIENT_ITER = 500
# A projected step must achieve this fraction of the decrease that the full step predicts.
MIN_DECREASE_RATIO = 0.1
# Conjugate gradients stop once the projection would cost this fraction of their decrease.
MAX_PROJECTION_COST_RATIO = 0.25
MAX_ROUNDING_MULTIPLE = 1e3


@compile_kernel
def measure_kkt_violation(
    coefs: FloatArray,
    gradient: FloatArray,
    l1_penalties: FloatArray,
    l2_penalties: FloatArray,
    rounding_errors: FloatArray,
    tolerances: FloatArray,
    residual: FloatArray,
    signs: FloatArray,
    is_free: BoolArray,
) -> tuple[float, float]:
    """Fill the last three arrays. Return the largest residual, in tolerances and rounding errors.

    `signs` is 0 for a coefficient without an L1 penalty, which may change its sign.
    """
    violation, rounding_multiple, descent_sum = 0.0, 0.0, 0.0
    for j in range(len(coefs)):
        coef, l1_penalty = coefs[j], l1_penalties[j]
        descent = -gradient[j] - l2_penalties[j] * coef
        is_free[j] = (coef != 0) | (abs(descent) > l1_penalty + rounding_errors[j]) | (j == 0)
        signs[j] = math.copysign(1.0 if l1_penalty > 0 else 0.0, coef if coef != 0 else descent)
        residual[j] = descent - l1_penalty * signs[j] if is_free[j] else 0.0
        violation = max(violation, abs(residual[j]) / tolerances[j])
        rounding_multiple = max(rounding_multiple, abs(residual[j]) / rounding_errors[j])
        descent_sum += descent
    return violation if np.isfinite(descent_sum) else np.inf, rounding_multiple


@dataclass(eq=False)
class SparseSubproblem:
    """The quadratic model with its penalties. `coefs` and `gradient` are updated in place."""

    hessian: BorderedHessian
    coefs: FloatArray
    gradient: FloatArray
    l1_penalties: FloatArray
    l2_penalties: FloatArray
    gradient_tolerance: float  # the rounding error of a gradient
    coef_tolerance: float  # the step that any one coefficient may still need

    def solve(self, stop_flag: StopFlag) -> bool:
        """Move `coefs` to the minimum. Return whether the method converged."""
        rounding_errors = max(self.gradient_tolerance, MIN_DIAGONAL) + 1e-11 * self.l1_penalties
        tolerances = rounding_errors + self.coef_tolerance * (
            self.hessian.diagonal + self.l2_penalties
        )
        residual, signs = np.empty((2, len(self.coefs)))
        is_free = np.empty(len(self.coefs), dtype=bool)
        may_add_coefs, stall_count, best_violation = True, 0, np.inf
        for iteration in range(MAX_ITER):
            if stop_flag[0] or stall_count > MAX_STALLS:
                break
            violation, rounding_multiple = measure_kkt_violation(
                self.coefs,
                self.gradient,
                self.l1_penalties,
                self.l2_penalties,
                rounding_errors,
                tolerances,
                residual,
                signs,
                is_free,
            )
            if not np.isfinite(violation):
                break
            # A step for a residual that is only rounding error would move dependent columns.
            if violation <= 1 and (iteration > 0 or rounding_multiple <= 1):
                return True
            # Nearly collinear columns amplify rounding errors, so a small one may not decrease.
            if violation >= 0.9 * best_violation and rounding_multiple < MAX_ROUNDING_MULTIPLE:
                tolerances, stall_count = 2 * tolerances, stall_count + 1
            best_violation = min(best_violation, violation)
            if not may_add_coefs:
                is_free &= (self.coefs != 0) | (signs == 0)
                residual *= is_free
            may_add_coefs = self._take_step(residual, is_free, signs, tolerances)
        return False

    def _take_step(
        self, residual: FloatArray, is_free: BoolArray, signs: FloatArray, tolerances: FloatArray
    ) -> bool:
        """Decrease the objective. Return False if the step ended early where a coefficient is 0."""
        while True:
            step = self._solve_linear_system(residual, is_free, signs, tolerances)
            changes_sign = (self.coefs + step) * signs < 0
            projected_step = np.where(changes_sign, -self.coefs, step)
            gradient_change = self.hessian.multiply(projected_step)
            curvature = projected_step @ (gradient_change + self.l2_penalties * projected_step)
            decrease = residual @ projected_step - curvature / 2
            if not changes_sign.any() or decrease >= MIN_DECREASE_RATIO * (residual @ step) / 2:
                self.coefs += projected_step
                self.gradient += gradient_change
                return True
            is_blocked = changes_sign & (self.coefs == 0)
            if not is_blocked.any():
                return self._search_line(step, float(residual @ step), np.flatnonzero(changes_sign))
            is_free = is_free & ~is_blocked
            residual = residual * is_free

    def _search_line(self, step: FloatArray, slope: float, crossing_indices: IntArray) -> bool:
        """Move to the minimum along `step`, on which coefs[crossing_indices] pass zero."""
        gradient_change = self.hessian.multiply(step)
        curvature = max(step @ (gradient_change + self.l2_penalties * step), 0.0)
        crossing_indices = crossing_indices[
            np.argsort(-self.coefs[crossing_indices] / step[crossing_indices])
        ]
        breakpoints = np.append(-self.coefs[crossing_indices] / step[crossing_indices], 1.0)
        # The rate of decrease falls with the curvature, and by 2 l1 |step| at each kink.
        slope_decrements = 2 * self.l1_penalties[crossing_indices] * np.abs(step[crossing_indices])
        slopes = slope - np.append(0.0, np.cumsum(slope_decrements))
        slopes_after_breakpoints = np.append(slopes[1:] - curvature * breakpoints[:-1], 0.0)
        index = int(np.argmax(slopes_after_breakpoints <= 0))
        step_size = breakpoints[index]
        if slopes[index] < curvature * step_size:
            step_size = slopes[index] / curvature
        self.coefs += step_size * step
        self.gradient += step_size * gradient_change
        reaches_zero = np.abs(breakpoints[:-1] - step_size) <= 1e-12 * step_size
        self.coefs[crossing_indices[reaches_zero]] = 0.0
        return not reaches_zero.any()

    def _solve_linear_system(
        self, residual: FloatArray, is_free: BoolArray, signs: FloatArray, tolerances: FloatArray
    ) -> FloatArray:
        """Return the Newton step: directly, or by conjugate gradients if rows are coupled."""
        precondition = self.hessian.factorize(is_free, self.l2_penalties)
        direction = precondition(residual)
        if not self.hessian.is_coupled:
            return direction
        diagonal_additions = self.l2_penalties + DAMPING * self.hessian.diagonal
        step, decrease = np.zeros(len(residual)), 0.0
        squared_norm, diagonal = residual @ direction, self.hessian.diagonal + self.l2_penalties
        for _ in range(MAX_CONJUGATE_GRADIENT_ITER):
            if squared_norm <= 0:
                break
            product = (self.hessian.multiply(direction) + diagonal_additions * direction) * is_free
            step_size = squared_norm / (direction @ product)
            step += step_size * direction
            residual = residual - step_size * product
            decrease += float(step_size * squared_norm) / 2
            overshoots = np.minimum((self.coefs + step) * signs, 0.0)
            projection_cost = diagonal @ np.square(overshoots) / 2
            if (
                projection_cost > MAX_PROJECTION_COST_RATIO * decrease
                or (np.abs(residual) <= tolerances / 2).all()
            ):
                break
            preconditioned_residual = precondition(residual)
            previous_squared_norm, squared_norm = squared_norm, residual @ preconditioned_residual
            direction = preconditioned_residual + squared_norm / previous_squared_norm * direction
        return step
