"""The compiled proximal Newton loop over a sequence of lambdas. For each lambda, it minimizes

    mean loss(b) + lambda Σ (l1_j |b_j| + l2_j b_j² / 2)

A step minimizes the penalty plus a quadratic model of the loss. The model's gradient is exact,
but its Hessian is a cached one from a nearby point, possibly on another alpha's path. Each lambda
starts from an extrapolation of the previous solutions, so most need one pass over the data.
"""

from typing import NamedTuple

import numpy as np

from ...core.parallel import StopFlag
from ...core.typing import FloatArray
from .active_set import (
    ACTIVE_COUNT,
    COEF_COUNT,
    COEFS,
    DELTA,
    FACTORIZED_COUNT,
    GRADIENT,
    L1_PENALTY,
    L2_PENALTY,
    SIGN,
    SUBPROBLEM_VECTOR_COUNT,
    Subproblem,
    solve_subproblem,
    update_gradient,
)
from .compilation import compile_internal, compile_kernel
from .tiled_loss import PassBuffers, TiledMatrix, compute_hessian, compute_loss_and_gradient

# Further rows of `Subproblem.vectors`. The weights are the penalties at lambda = 1. The accepted
# iterate is the last one at which the loss was evaluated and the objective did not increase.
VECTOR_COUNT = SUBPROBLEM_VECTOR_COUNT + 5
L1_WEIGHT, L2_WEIGHT, COLUMN_MAGNITUDE, ACCEPTED_COEFS, ACCEPTED_GRADIENT = range(
    SUBPROBLEM_VECTOR_COUNT, VECTOR_COUNT
)
MAX_ITER = 500
MAX_HESSIAN_ERROR = 0.7
# The Hessian is recomputed if a step is longer than this fraction of the previous one.
MAX_STEP_RATIO = 0.4
# Bounds the relative error of the loss, whose gradient is not zero at a penalized solution.
LOSS_TOLERANCE = 1.5e-6
EMPTY_SLOT = -1.0


class HessianCache(NamedTuple):
    """The Hessians computed so far, one in each slot. A quadratic loss has one, which is exact."""

    hessians: FloatArray
    evaluation_points: FloatArray  # COEFS and GRADIENT at which each was computed
    extra_pass_counts: FloatArray  # the repeated passes that each has caused, or EMPTY_SLOT


class SolverSettings(NamedTuple):
    """The defaults suit a quadratic loss, which is solved exactly in one step."""

    gradient_tolerance: float  # the rounding error of a gradient
    initial_loss: float = 0.0  # only used if the loss is quadratic
    saturated_loss: float = 0.0
    coef_tolerance: float = 0.0  # the error of a coefficient, relative to the largest
    prediction_tolerance: float = 0.0  # the error of the fitted values, relative to the residuals
    hessian_cost: float = 0.0  # in passes over the data
    curvature_sensitivity: float = 0.0  # relative change in curvature per unit change of the fit


@compile_internal
def estimate_hessian_error(
    evaluation_points: FloatArray,
    slot: int,
    vectors: FloatArray,
    coef_count: int,
    curvature_sensitivity: float,
) -> float:
    """Estimate the fraction of the error that remains after a step with the Hessian in `slot`.

    A row's relative change in curvature is about its change in eta. The estimate is therefore the
    change in eta since the Hessian was computed: over all rows, or the most due to one column.
    """
    squared_distance, max_eta_change = 0.0, 0.0
    for j in range(coef_count):
        delta = vectors[COEFS, j] - evaluation_points[slot, COEFS, j]
        squared_distance += delta * (vectors[GRADIENT, j] - evaluation_points[slot, GRADIENT, j])
        max_eta_change = max(max_eta_change, abs(delta) * vectors[COLUMN_MAGNITUDE, j])
    return max(max_eta_change, curvature_sensitivity * np.sqrt(abs(squared_distance)))


@compile_internal
def extrapolate_path(
    subproblem: Subproblem, history: FloatArray, gradient_tolerance: float, is_nonquadratic: bool
) -> None:
    """Extrapolate the two or three solutions in `history`, and activate entering coefficients.

    If `is_nonquadratic`, GRADIENT becomes the gradient predicted at the next solution, and DELTA
    the vector from that solution back to the current one.
    """
    _, vectors, active_indices, counts = subproblem
    last, middle, first = history[-1], history[-2], history[0]
    latest_step_factor, previous_step_factor = (2.0, 1.0) if len(history) == 3 else (1.0, 0.0)
    for j in range(counts[COEF_COUNT]):
        latest_gradient_change = latest_step_factor * (last[GRADIENT, j] - middle[GRADIENT, j])
        previous_gradient_change = previous_step_factor * (middle[GRADIENT, j] - first[GRADIENT, j])
        gradient = last[GRADIENT, j] + (latest_gradient_change - previous_gradient_change)
        if vectors[SIGN, j] == 0 and abs(gradient) > vectors[L1_PENALTY, j] + gradient_tolerance:
            vectors[SIGN, j] = -1.0 if gradient > 0 else 1.0
            active_indices[counts[ACTIVE_COUNT]] = j
            counts[ACTIVE_COUNT] += 1
        if is_nonquadratic:
            vectors[GRADIENT, j] = gradient
            latest_coef_change = latest_step_factor * (last[COEFS, j] - middle[COEFS, j])
            vectors[DELTA, j] = (
                previous_step_factor * (middle[COEFS, j] - first[COEFS, j]) - latest_coef_change
            )


@compile_internal
def compute_penalty_change(vectors: FloatArray, coef_count: int) -> float:
    """Return the penalty at COEFS minus the penalty at ACCEPTED_COEFS."""
    change = 0.0
    for j in range(coef_count):
        coef, accepted_coef = vectors[COEFS, j], vectors[ACCEPTED_COEFS, j]
        change += vectors[L1_PENALTY, j] * (abs(coef) - abs(accepted_coef))
        change += vectors[L2_PENALTY, j] * (coef - accepted_coef) * (coef + accepted_coef) / 2
    return change


@compile_internal
def evaluate_step(
    vectors: FloatArray,
    coef_count: int,
    intercept_index: int,
    loss: float,
    hessian_error: float,
    settings: SolverSettings,
) -> tuple[float, float, bool]:
    """For the step from ACCEPTED_COEFS, return the new loss, its max norm and if it converged."""
    step_norm, max_coef, squared_distance, linear_change = 0.0, 1e-4, 0.0, 0.0
    for j in range(coef_count):
        delta = vectors[COEFS, j] - vectors[ACCEPTED_COEFS, j]
        loss += delta * (vectors[GRADIENT, j] + vectors[ACCEPTED_GRADIENT, j]) / 2
        squared_distance += delta * (vectors[GRADIENT, j] - vectors[ACCEPTED_GRADIENT, j])
        linear_change += abs(delta * vectors[GRADIENT, j])
        step_norm = max(step_norm, abs(delta))
        if j != intercept_index:
            max_coef = max(max_coef, abs(vectors[COEFS, j]))
    error_fraction = min(hessian_error + 1e-3, 1.0)
    sensitivity, tolerance = settings.curvature_sensitivity, settings.prediction_tolerance
    # The second term lets a fit with zero deviance converge.
    deviance = 2 * (loss - settings.saturated_loss) + 1e-9 / (sensitivity * sensitivity)
    is_converged = (
        error_fraction * step_norm <= settings.coef_tolerance * max_coef
        and error_fraction * error_fraction * squared_distance <= tolerance * tolerance * deviance
        and error_fraction * linear_change <= LOSS_TOLERANCE * deviance
    )
    return loss, step_norm, is_converged


@compile_kernel
def run_proximal_newton(
    subproblem: Subproblem,
    cache: HessianCache,
    matrix: TiledMatrix,
    buffers: PassBuffers,
    settings: SolverSettings,
    lambdas: FloatArray,
    results: FloatArray,
    stop_flag: StopFlag,
) -> int:
    """Solve each lambda in turn, and return how many were solved before a failure or a stop.

    `results[k]` receives COEFS followed by the loss, and GRADIENT. An empty `matrix` means that
    the loss is quadratic.
    """
    _, vectors, _, counts = subproblem
    hessians, evaluation_points, extra_pass_counts = cache
    coef_count, intercept_index = counts[COEF_COUNT], matrix.dense.shape[1]
    gradient_tolerance, sensitivity = settings.gradient_tolerance, settings.curvature_sensitivity
    is_nonquadratic = len(matrix.dense) > 0
    loss, accepted_loss = settings.initial_loss, np.inf
    extrapolation_order, slot, hessian_error = 0, np.intp(0), np.inf

    for k in range(len(lambdas)):
        for j in range(coef_count):
            vectors[L1_PENALTY, j] = lambdas[k] * vectors[L1_WEIGHT, j]
            vectors[L2_PENALTY, j] = lambdas[k] * vectors[L2_WEIGHT, j]
            if vectors[L2_WEIGHT, j] > 0:
                counts[FACTORIZED_COUNT] = 0

        # Warm start. Extrapolation needs lambdas that are evenly spaced on the log scale.
        is_geometric = k > 1 and abs(lambdas[k] * lambdas[k - 2] / lambdas[k - 1] ** 2 - 1) < 1e-2
        extrapolation_order = min(extrapolation_order + 1, 2) if is_geometric else 0
        if extrapolation_order:
            history = results[k - 1 - extrapolation_order : k]
            extrapolate_path(subproblem, history, gradient_tolerance, is_nonquadratic)
            if is_nonquadratic:
                update_gradient(hessians[slot], vectors, coef_count)
        if (
            is_nonquadratic
            and k > 0
            and not solve_subproblem(hessians[slot], subproblem, gradient_tolerance, stop_flag)
        ):
            return k

        is_converged, is_hessian_exact, needs_hessian = False, False, False
        previous_step_norm = np.inf
        for iteration in range(MAX_ITER):
            if stop_flag[0]:
                return k
            if is_nonquadratic:
                may_change_hessian = iteration > 0 or hessian_error > MAX_HESSIAN_ERROR
                loss = compute_loss_and_gradient(
                    matrix, buffers, vectors, coef_count, may_change_hessian
                )
                rounding_error = 1e-12 * (abs(accepted_loss) + abs(settings.saturated_loss))
                objective_increase = (
                    loss - accepted_loss + compute_penalty_change(vectors, coef_count)
                )
                if not objective_increase <= rounding_error:  # also true for NaN
                    # Halve a step that used the exact Hessian, and revert any other.
                    for j in range(coef_count):
                        half_step = (vectors[COEFS, j] - vectors[ACCEPTED_COEFS, j]) / 2
                        step = half_step if is_hessian_exact else 0.0
                        vectors[COEFS, j] = vectors[ACCEPTED_COEFS, j] + step
                    needs_hessian = True
                    continue

                is_hessian_exact, previous_slot = False, slot
                if may_change_hessian:
                    # Select the cached Hessian with the smallest error.
                    hessian_error, next_slot = np.inf, np.intp(0)
                    while next_slot < len(hessians) and extra_pass_counts[next_slot] != EMPTY_SLOT:
                        slot_error = estimate_hessian_error(
                            evaluation_points, next_slot, vectors, coef_count, sensitivity
                        )
                        if slot_error < hessian_error:
                            hessian_error, slot = slot_error, next_slot
                        next_slot += 1
                    # Compute a new one if it is inaccurate or has cost more passes than that would.
                    extra_pass_counts[slot] += iteration > 0 and slot == previous_slot
                    is_hessian_exact = (
                        needs_hessian
                        or hessian_error > MAX_HESSIAN_ERROR
                        or extra_pass_counts[slot] > settings.hessian_cost
                    )
                    if is_hessian_exact:
                        extra_pass_counts[slot] = 0.0
                        slot = next_slot if next_slot < len(hessians) else slot
                        extra_pass_counts[slot] = 0.0
                        compute_hessian(matrix, buffers, hessians[slot], coef_count)
                        for j in range(coef_count):
                            evaluation_points[slot, COEFS, j] = vectors[COEFS, j]
                            evaluation_points[slot, GRADIENT, j] = vectors[GRADIENT, j]
                if is_hessian_exact or slot != previous_slot:
                    counts[FACTORIZED_COUNT] = 0

            accepted_loss = loss
            for j in range(coef_count):
                vectors[ACCEPTED_COEFS, j] = vectors[COEFS, j]
                vectors[ACCEPTED_GRADIENT, j] = vectors[GRADIENT, j]
            if not solve_subproblem(hessians[slot], subproblem, gradient_tolerance, stop_flag):
                return k
            hessian_error = (
                estimate_hessian_error(evaluation_points, slot, vectors, coef_count, sensitivity)
                if is_nonquadratic
                else 0.0
            )
            loss, step_norm, is_converged = evaluate_step(
                vectors, coef_count, intercept_index, loss, hessian_error, settings
            )
            if is_converged or not is_nonquadratic:
                break
            needs_hessian = step_norm > MAX_STEP_RATIO * previous_step_norm
            previous_step_norm = step_norm
        if is_nonquadratic and not is_converged:
            return k

        results[k, COEFS, coef_count] = loss
        for j in range(coef_count):
            results[k, COEFS, j], results[k, GRADIENT, j] = vectors[COEFS, j], vectors[GRADIENT, j]
    return len(lambdas)
