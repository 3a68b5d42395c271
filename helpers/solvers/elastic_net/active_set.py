"""An exact active-set method for a quadratic plus the elastic-net penalty. It minimizes, over d,

    gradient·d + d·hessian·d / 2 + Σ l1_j |b_j + d_j| + Σ l2_j (b_j + d_j)² / 2

Given the nonzero coefficients and their signs, this is a linear system. The method solves that
system, removes a coefficient that reaches zero, adds those that violate the optimality
conditions, and repeats. Unlike coordinate descent, it is not slowed by correlated columns.
"""

from typing import Any, NamedTuple

import numpy as np

from ...core.parallel import StopFlag
from ...core.typing import FloatArray, IntArray
from .compilation import compile_internal
from .simd import VECTOR_WIDTH, load, store, sum_lanes

# A column is linearly dependent if its pivot is below this fraction of its diagonal entry.
PIVOT_TOLERANCE = 1e-13
# The relative pivot that it gets instead, so that its long step removes another coefficient.
SUBSTITUTE_PIVOT = 1e-9
MAX_STALLS = 24

# Row indices of `Subproblem.vectors`. These rows have an entry for each coefficient:
COEFS, GRADIENT, L1_PENALTY, L2_PENALTY, SIGN, DELTA = range(6)
# These have an entry for each position in the active set. POSITION holds 0, 1, 2, ...
STEP, INVERSE_DIAGONAL, POSITION = range(6, 9)
SUBPROBLEM_VECTOR_COUNT = 9
# Indices of `Subproblem.counts`.
COEF_COUNT, ACTIVE_COUNT, FACTORIZED_COUNT = range(3)


class Subproblem(NamedTuple):
    """The method's state, padded with zeros to a multiple of `VECTOR_WIDTH`.

    The vectors share one array because each array argument adds to numba's compile time.
    """

    cholesky: FloatArray  # upper triangular; its diagonal is stored in INVERSE_DIAGONAL
    vectors: FloatArray
    active_indices: IntArray
    counts: IntArray


@compile_internal
def subtract_gram_rows(
    target: FloatArray,
    first_row: int,
    first_column: int,
    end_column: int,
    source: FloatArray,
    source_row_count: int,
) -> None:
    """Subtract sourceᵀ source from the four rows of `target` that start at `first_row`."""
    i = first_row
    for column in range(first_column, end_column, VECTOR_WIDTH):
        row0, row1 = load(target, (i, column)), load(target, (i + 1, column))
        row2, row3 = load(target, (i + 2, column)), load(target, (i + 3, column))
        for k in range(source_row_count):
            values = load(source, (k, column))
            row0, row1 = row0 - source[k, i] * values, row1 - source[k, i + 1] * values
            row2, row3 = row2 - source[k, i + 2] * values, row3 - source[k, i + 3] * values
        store(target, (i, column), row0)
        store(target, (i + 1, column), row1)
        store(target, (i + 2, column), row2)
        store(target, (i + 3, column), row3)


@compile_internal
def update_gradient(hessian: FloatArray, vectors: FloatArray, coef_count: int) -> None:
    """Add hessian · DELTA to GRADIENT."""
    for i in range(0, coef_count, 4):
        delta0, delta1 = vectors[DELTA, i], vectors[DELTA, i + 1]
        delta2, delta3 = vectors[DELTA, i + 2], vectors[DELTA, i + 3]
        if delta0 == 0 and delta1 == 0 and delta2 == 0 and delta3 == 0:
            continue
        for j in range(0, coef_count, VECTOR_WIDTH):
            first_pair_change = delta0 * load(hessian, (i, j)) + delta1 * load(hessian, (i + 1, j))
            second_pair_change = delta2 * load(hessian, (i + 2, j)) + delta3 * load(
                hessian, (i + 3, j)
            )
            store(
                vectors,
                (GRADIENT, j),
                load(vectors, (GRADIENT, j)) + (first_pair_change + second_pair_change),
            )


@compile_internal
def solve_active_system(
    hessian: FloatArray,
    cholesky: FloatArray,
    vectors: FloatArray,
    active_indices: IntArray,
    active_count: int,
    factorized_count: int,
    movable_count: int,
) -> None:
    """Solve the active set's linear system in place: STEP holds the right-hand side on entry.

    The first `factorized_count` columns of `cholesky` are reused. A linearly dependent column
    gets a step of zero unless it is among the first `movable_count`. DELTA is overwritten.
    """
    # Extend the factorization, in blocks of four rows.
    first_new_row = factorized_count - factorized_count % VECTOR_WIDTH
    for block_first_row in range(0, active_count if factorized_count < active_count else 0, 4):
        first_column = max(first_new_row, block_first_row - block_first_row % VECTOR_WIDTH)
        block_end = min(block_first_row + 4, active_count)
        for i in range(block_first_row, block_end):
            source, target = hessian[active_indices[i]], cholesky[i]
            # Unsigned indices avoid numba's check for negative ones.
            for position in range(
                np.uintp(max(first_column, block_first_row)), np.uintp(active_count)
            ):
                target[position] = source[np.uintp(active_indices[position])]
        subtract_gram_rows(
            cholesky, block_first_row, first_column, active_count, cholesky, block_first_row
        )
        for i in range(block_first_row, block_end):
            inverse_diagonal = vectors[INVERSE_DIAGONAL, i]
            if i >= first_new_row:
                j = np.uintp(active_indices[i])
                pivot = cholesky[i, i] + vectors[L2_PENALTY, j]
                if pivot <= PIVOT_TOLERANCE * hessian[j, j]:
                    pivot = SUBSTITUTE_PIVOT * hessian[j, j] if i < movable_count else np.inf
                inverse_diagonal = vectors[INVERSE_DIAGONAL, i] = 1 / np.sqrt(pivot)
            for column in range(first_column, active_count, VECTOR_WIDTH):
                positions = load(vectors, (POSITION, column))
                upper_mask = (positions > i) * (active_count > positions)
                row = load(cholesky, (i, column)) * upper_mask * inverse_diagonal
                store(cholesky, (i, column), row)
                for later_row in range(i + 1, block_end):
                    updated_values = (
                        load(cholesky, (later_row, column)) - cholesky[i, later_row] * row
                    )
                    store(cholesky, (later_row, column), updated_values)

    # Forward substitution, into DELTA.
    for i in range(active_count):
        solution = vectors[DELTA, i] = vectors[STEP, i] * vectors[INVERSE_DIAGONAL, i]
        for column in range(i - i % VECTOR_WIDTH, active_count, VECTOR_WIDTH):
            updated_values = load(vectors, (STEP, column)) - solution * load(cholesky, (i, column))
            store(vectors, (STEP, column), updated_values)

    # Back substitution, into STEP. Four rows at a time hide the latency of `sum_lanes`.
    for column in range(0, active_count, VECTOR_WIDTH):
        store(vectors, (STEP, column), load(vectors, (POSITION, column)) * 0.0)
    for block_first_row in range(active_count - 1 - (active_count - 1) % 4, -1, -4):
        sum0 = sum1 = sum2 = sum3 = load(vectors, (POSITION, 0)) * 0.0
        for column in range(
            block_first_row - block_first_row % VECTOR_WIDTH, active_count, VECTOR_WIDTH
        ):
            steps = load(vectors, (STEP, column))
            sum0 = sum0 + load(cholesky, (block_first_row, column)) * steps
            sum1 = sum1 + load(cholesky, (block_first_row + 1, column)) * steps
            sum2 = sum2 + load(cholesky, (block_first_row + 2, column)) * steps
            sum3 = sum3 + load(cholesky, (block_first_row + 3, column)) * steps
        sums = sum_lanes(sum0), sum_lanes(sum1), sum_lanes(sum2), sum_lanes(sum3)
        block_start = np.uintp(block_first_row)
        for offset in range(3, -1, -1):
            index = block_start + np.uintp(offset)
            residual = vectors[DELTA, index] - sums[offset]
            for later_offset in range(3, offset, -1):
                k = block_start + np.uintp(later_offset)
                residual -= cholesky[index, k] * vectors[STEP, k]
            is_active = block_first_row + offset < active_count
            vectors[STEP, index] = residual * vectors[INVERSE_DIAGONAL, index] if is_active else 0.0


@compile_internal
def compute_zero_crossing(vectors: FloatArray, j: int, step: float) -> float:
    """Return the fraction of `step` at which L1-penalized coefficient j reaches 0, or infinity."""
    coef, sign = vectors[COEFS, j], vectors[SIGN, j]
    if (coef + step) * sign <= 0 and step * sign < 0 and vectors[L1_PENALTY, j] > 0:
        return abs(coef / step)
    return np.inf


@compile_internal
def solve_subproblem(
    hessian: FloatArray, subproblem: Subproblem, gradient_tolerance: float, stop_flag: StopFlag
) -> bool:
    """Move COEFS to the minimum and update GRADIENT. Return whether the method converged."""
    cholesky, vectors, active_indices, counts = subproblem
    coef_count, active_count = counts[COEF_COUNT], counts[ACTIVE_COUNT]
    factorized_count = counts[FACTORIZED_COUNT]
    j: Any  # unsigned where it is read from `active_indices`
    for j in range(coef_count):
        if vectors[COEFS, j] != 0:
            if vectors[SIGN, j] == 0:
                active_indices[active_count] = j
                active_count += 1
            vectors[SIGN, j] = 1.0 if vectors[COEFS, j] > 0 else -1.0

    movable_count, stall_count, best_violation = active_count, 0, np.inf
    while movable_count and vectors[COEFS, active_indices[movable_count - 1]] == 0:
        movable_count -= 1
    for _ in range(200 + 20 * coef_count):
        if stop_flag[0] or stall_count > MAX_STALLS:
            break
        for i in range(active_count):
            j = np.uintp(active_indices[i])
            l2_gradient = vectors[L2_PENALTY, j] * vectors[COEFS, j]
            penalty_gradient = l2_gradient + vectors[L1_PENALTY, j] * vectors[SIGN, j]
            vectors[STEP, i] = -vectors[GRADIENT, j] - penalty_gradient
        solve_active_system(
            hessian,
            cholesky,
            vectors,
            active_indices,
            active_count,
            factorized_count,
            movable_count,
        )

        # Step as far as the first sign change, and remove the coefficients that reach zero.
        step_size = 1.0
        for i in range(active_count):
            j = np.uintp(active_indices[i])
            step_size = min(step_size, compute_zero_crossing(vectors, j, vectors[STEP, i]))
        remaining_count, factorized_count = 0, active_count
        for j in range(coef_count):
            vectors[DELTA, j] = 0.0
        for i in range(active_count):
            j, step = np.uintp(active_indices[i]), vectors[STEP, i]
            coef = vectors[COEFS, j]
            reaches_zero = compute_zero_crossing(vectors, j, step) <= step_size
            is_removed = reaches_zero or vectors[INVERSE_DIAGONAL, i] == 0
            vectors[DELTA, j] = -coef if is_removed else step_size * step
            vectors[COEFS, j] = coef + vectors[DELTA, j]
            if is_removed:
                vectors[SIGN, j] = 0.0
                factorized_count = min(factorized_count, i)
            else:
                active_indices[remaining_count] = j
                remaining_count += 1
        active_count = remaining_count
        if step_size > 0:
            update_gradient(hessian, vectors, coef_count)
            movable_count = active_count
        if step_size < 1:
            continue

        # Store each coefficient's violation of the optimality (KKT) conditions in DELTA.
        violation_count = 0
        for j in range(coef_count):
            gradient = vectors[GRADIENT, j] + vectors[L2_PENALTY, j] * vectors[COEFS, j]
            l1_penalty, sign = vectors[L1_PENALTY, j], vectors[SIGN, j]
            violation = abs(gradient + l1_penalty * sign) - (l1_penalty if sign == 0 else 0.0)
            vectors[DELTA, j] = violation - 1e-11 * l1_penalty - gradient_tolerance
            violation_count += vectors[DELTA, j] > 0
        if not violation_count:
            counts[ACTIVE_COUNT], counts[FACTORIZED_COUNT] = active_count, factorized_count
            return True
        max_violation, max_violation_index = 0.0, 0
        for j in range(coef_count):
            if vectors[DELTA, j] > max_violation * (1 + 1e-6):
                max_violation, max_violation_index = vectors[DELTA, j], j
        # Nearly collinear columns amplify rounding errors, so a small violation may not decrease.
        if max_violation >= 0.9 * best_violation and max_violation < 1e6 * gradient_tolerance:
            gradient_tolerance, stall_count = 2 * gradient_tolerance, stall_count + 1
        best_violation = min(best_violation, max_violation)

        # Add the largest violator first (i = -1), and then the other large ones.
        movable_count = active_count + 1
        for i in range(-1, coef_count):
            j = max_violation_index if i < 0 else i
            threshold = 0.3 * max_violation if vectors[L1_PENALTY, j] > 0 else 0.0
            if vectors[SIGN, j] == 0 and vectors[DELTA, j] > threshold:
                vectors[SIGN, j] = -1.0 if vectors[GRADIENT, j] > 0 else 1.0
                active_indices[active_count] = j
                active_count += 1
    return False
