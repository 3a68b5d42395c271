"""An exact test for separation, which also finds the columns whose removal ends it.

A boundary row has an outcome at an end of the family's range: 0, or 1 for the binomial. The data
are separated if some direction in coefficient space moves the mean of at least one boundary row
toward its outcome, moves none away from it, and leaves the other rows unchanged. The likelihood
increases without limit along that direction, so no finite estimate exists.

Finding the direction is a linear program. It is first reduced in size: a separating direction
cannot change any set of rows that is known to overlap, and that set is usually nearly all rows.
"""

from dataclasses import dataclass

import numpy as np
lazy from scipy.optimize import linprog

from ..core.matrices import compute_column_ranges, convert_to_dense
from ..core.typing import BoolArray, FloatArray, IntArray, Matrix
from ..stats import Family, get_family
from .newton import MAX_CERTIFIED_ETA_STEP, NewtonSolver
from .rank import ALIAS_TOLERANCE, CONSTANT_TOLERANCE, find_basis, find_varying_columns

# For rows of norm 1: the largest margin that counts as zero, and the least that separates.
ZERO_TOLERANCE, MIN_SEPARATING_MARGIN = 1e-9, 1e-6
# With more directions the linear program is slow, so a logistic fit is tried first.
MAX_DIRECTIONS_FOR_LINPROG = 50
# Up to this many removed directions are always tested for being redundant.
MAX_DIRECTIONS_RETESTED = 12
MAX_OVERLAP_FITS = 4
MAX_OVERLAP_LOG_ODDS = 15
MAX_LOGISTIC_ITER = 25
INTERCEPT_PIVOT = -1
# A sparse matrix is expanded for the full test if it has at most this many columns and cells.
MAX_EXPANDED_COLUMNS, MAX_EXPANDED_CELLS = 400, 50_000_000


@dataclass(frozen=True)
class Separation:
    """Column indices. Removing `single_columns` and `joint_columns` ends the separation.

    Attributes
    ----------
    single_columns : numpy.ndarray of int
        Columns that each separate the outcomes on their own.
    joint_columns : numpy.ndarray of int
        Columns that separate the outcomes in combination with others.
    contributing_columns : numpy.ndarray of int
        The other columns in those combinations, which need not be removed.
    is_separated_row : numpy.ndarray of bool
        The rows that were found to be predicted perfectly. There may be more.
    """

    single_columns: IntArray
    joint_columns: IntArray
    contributing_columns: IntArray
    is_separated_row: BoolArray


def compute_boundary_signs(y: FloatArray, family: Family) -> FloatArray:
    """Return -1 for an outcome at the family's lower bound, 1 at its upper bound, and else 0."""
    eta = family.apply_link(y)
    return np.where(np.isinf(eta), np.sign(eta), 0.0)


def find_separation(X: Matrix, y: FloatArray, family: Family) -> Separation | None:
    """Return the separation, or None. The outcomes must not all be at the same bound.

    A large sparse `X` is only tested column by column, and the sparse solver fails on the rest.
    """
    signs = compute_boundary_signs(y, family)
    is_interior = signs == 0
    if is_interior.all():
        return None
    if not isinstance(X, np.ndarray):
        if X.shape[1] > MAX_EXPANDED_COLUMNS or X.shape[0] * X.shape[1] > MAX_EXPANDED_CELLS:
            is_single_separator, is_separated_row = _find_single_separators(X, signs)
            columns = np.flatnonzero(is_single_separator)
            separation = Separation(columns, columns[:0], columns[:0], is_separated_row)
            return separation if len(columns) else None
        X = X.toarray()
    if is_interior.any() and find_basis(X[is_interior]).is_independent.all():
        return None
    is_single_separator, is_separated_row = _find_single_separators(X, signs)
    remaining_columns = np.flatnonzero(~is_single_separator)
    X = X[:, remaining_columns] if is_single_separator.any() else X
    is_fixed = _find_overlapping_rows(X, y, family) if family.is_probability else is_interior
    is_in_support, pivot_columns, margins = _find_free_directions(X, is_fixed)
    margins *= signs[~is_fixed, None]
    is_removed, is_used, is_jointly_separated = _remove_separating_directions(
        margins, is_removable=pivot_columns != INTERCEPT_PIVOT
    )
    is_separated_row[~is_fixed] |= is_jointly_separated
    if not (is_single_separator.any() or is_removed.any()):
        return None
    joint_columns = remaining_columns[pivot_columns[is_removed]]
    used_columns = remaining_columns[is_in_support[:, is_used].any(axis=1)]
    return Separation(
        single_columns=np.flatnonzero(is_single_separator),
        joint_columns=joint_columns,
        contributing_columns=np.setdiff1d(used_columns, joint_columns),
        is_separated_row=is_separated_row,
    )


def _find_single_separators(X: Matrix, signs: FloatArray) -> tuple[BoolArray, BoolArray]:
    """Return masks of the columns in which a threshold separates, and of the rows separated."""
    lower_minima, lower_maxima = compute_column_ranges(X[signs <= 0])
    upper_minima, upper_maxima = compute_column_ranges(X[signs >= 0])
    increasing_gaps, decreasing_gaps = upper_minima - lower_maxima, lower_minima - upper_maxima
    is_separator = ((increasing_gaps >= 0) | (decreasing_gaps >= 0)) & find_varying_columns(X)
    if (np.maximum(increasing_gaps, decreasing_gaps)[is_separator] > 0).any():
        return is_separator, np.ones(len(signs), dtype=bool)
    thresholds = np.where(increasing_gaps >= 0, upper_minima, upper_maxima)
    # The usual threshold, 0 for a level without events, needs no dense column.
    is_separated_row = (X[:, is_separator & (thresholds == 0)] != 0).sum(axis=1) > 0
    for j in np.flatnonzero(is_separator & (thresholds != 0)):
        is_separated_row |= convert_to_dense(X[:, [j]])[:, 0] != thresholds[j]
    return is_separator, is_separated_row


def _find_overlapping_rows(X: FloatArray, y: FloatArray, family: Family) -> BoolArray:
    """Return a mask of rows that provably overlap, by refitting without the diverging rows."""
    is_interior = compute_boundary_signs(y, family) == 0
    is_included = np.ones(len(y), dtype=bool)
    for _ in range(MAX_OVERLAP_FITS):
        if not (is_included.any() and 0 < y[is_included].mean() < 1):
            break
        design, n = find_basis(X[is_included]).design, is_included.sum()
        solver = NewtonSolver(design, y[is_included], family, np.ones(n), np.zeros(n))
        if solver.certify_no_separation():
            return is_included
        is_eta_step_small = np.abs(solver.eta_step) < MAX_CERTIFIED_ETA_STEP
        is_included[is_included] = is_eta_step_small & (np.abs(solver.eta) < MAX_OVERLAP_LOG_ODDS)
        is_included |= is_interior
    return is_interior


def _find_free_directions(
    X: FloatArray, is_fixed: BoolArray
) -> tuple[BoolArray, IntArray, FloatArray]:
    """Return a basis of the k directions that leave the fixed rows' linear predictors unchanged.

    Returns
    -------
    supports : numpy.ndarray of bool, shape (p, k)
        The columns that each direction involves.
    pivot_columns : numpy.ndarray of int, shape (k,)
        For each direction, a column that no other involves, or `INTERCEPT_PIVOT`.
    eta_changes : numpy.ndarray of shape (number of other rows, k)
        The change in the linear predictor of each row that is not fixed.
    """
    p = X.shape[1]
    if not is_fixed.any():
        X_centered = (X - np.median(X, axis=0)) * find_varying_columns(X)
        eta_changes = np.column_stack([X_centered, np.ones(len(X))])
        return np.eye(p, p + 1, dtype=bool), np.r_[np.arange(p), INTERCEPT_PIVOT], eta_changes
    basis = find_basis(X[is_fixed])
    pivot_columns = np.flatnonzero(~basis.is_independent)
    is_in_support = np.abs(basis.null_space) * basis.scales[:, None] > 10 * ALIAS_TOLERANCE
    is_in_support[pivot_columns, np.arange(len(pivot_columns))] = True
    is_involved = basis.null_space.any(axis=1)
    X_centered = X[np.ix_(~is_fixed, is_involved)] - basis.centers[is_involved]
    null_space = basis.null_space[is_involved]
    eta_changes = X_centered @ null_space
    centering_errors = CONSTANT_TOLERANCE * np.abs(basis.centers[is_involved]) @ np.abs(null_space)
    alias_errors = np.where(basis.scales[pivot_columns] > 0, 10 * ALIAS_TOLERANCE, 0.0)
    product_errors = ZERO_TOLERANCE * (np.abs(X_centered) @ np.abs(null_space))
    eta_changes[np.abs(eta_changes) <= alias_errors + centering_errors + product_errors] = 0.0
    return is_in_support, pivot_columns, eta_changes


def _remove_separating_directions(
    margins: FloatArray, is_removable: BoolArray
) -> tuple[BoolArray, BoolArray, BoolArray]:
    """Remove directions, the most influential first, until no combination of the rest separates.

    `margins[i, k]` is how far direction k moves row i toward its outcome. Return masks of the
    removed directions, of those used by any separating combination, and of the separated rows.
    """
    is_active = np.count_nonzero(margins, axis=0) > 0
    is_removed, is_used = np.zeros_like(is_active), np.zeros_like(is_active)
    is_separated_row = np.zeros(len(margins), dtype=bool)
    for k in np.flatnonzero(is_active):
        # Scaling by the maximum would let one outlier push the other rows below the tolerance.
        margins[:, k] /= np.median(np.abs(margins[margins[:, k] != 0, k]))
    while (is_active & is_removable).any():
        influences, is_newly_separated = _compute_direction_influences(margins, is_active)
        if not is_newly_separated.any():
            break
        is_separated_row |= is_newly_separated
        is_used |= influences > ZERO_TOLERANCE
        influences[~is_removable] = 0.0
        # Growing batches bound the work when there are nearly as many directions as rows.
        has_many_directions = is_active.sum() > MAX_DIRECTIONS_FOR_LINPROG
        batch_size = max(1, int(is_removed.sum()) // 2) if has_many_directions else 1
        batch_size = min(batch_size, int(np.count_nonzero(influences)))
        if batch_size == 0:
            raise ArithmeticError("the test for separation found no column responsible")
        batch = np.argsort(-influences, kind="stable")[:batch_size]
        is_removed[batch], is_active[batch] = True, False
    removed_count, has_many_directions = (
        is_removed.sum(),
        is_active.sum() > MAX_DIRECTIONS_FOR_LINPROG,
    )
    if removed_count > 1 and (removed_count <= MAX_DIRECTIONS_RETESTED or not has_many_directions):
        # A later removal can make an earlier one redundant.
        for k in np.flatnonzero(is_removed):
            is_active[k] = True
            is_removed[k] = _compute_direction_influences(margins, is_active)[1].any()
            is_active[k] = not is_removed[k]
    return is_removed, is_used, is_separated_row


def _compute_direction_influences(
    margins: FloatArray, is_active: BoolArray
) -> tuple[FloatArray, BoolArray]:
    """Return each direction's influence in a separating combination, and the rows separated."""
    constraints = margins[:, is_active]
    norms = np.linalg.norm(constraints, axis=1)
    constraints = constraints[norms > 0] / norms[norms > 0, None]
    combination = None
    if constraints.shape[1] > MAX_DIRECTIONS_FOR_LINPROG:
        combination = _separate_by_logistic_fit(constraints)
    if combination is None:
        combination = _separate_by_linear_program(constraints)
    influences, is_separated_row = np.zeros(len(is_active)), np.zeros(len(margins), dtype=bool)
    influences[is_active] = np.abs(combination) * np.abs(constraints).sum(axis=0)
    is_separated_row[norms > 0] = constraints @ combination > MIN_SEPARATING_MARGIN
    return influences, is_separated_row


def _separate_by_logistic_fit(margins: FloatArray) -> FloatArray | None:
    """Return a completely separating combination, zeros if none separates, or None if undecided."""
    n, k = margins.shape
    family, ones = get_family("binomial"), np.ones(n)
    solver = NewtonSolver(margins, ones, family, ones, np.zeros(n), initial_coefs=np.zeros(k))
    for _ in range(MAX_LOGISTIC_ITER):
        if solver.has_overlap_certificate:
            return np.zeros(k)
        if not solver.take_step():
            break
        norm = np.abs(solver.coefs).sum()
        is_positive = solver.eta.min() > ZERO_TOLERANCE * norm
        if is_positive and solver.eta.max() > MIN_SEPARATING_MARGIN * norm:
            return solver.coefs / norm
    return None


def _separate_by_linear_program(margins: FloatArray) -> FloatArray:
    """Return the c that maximizes sum(margins @ c), subject to margins @ c >= 0 and sum|c| <= 1.

    Few constraints bind, so it starts from a sample of rows and adds those that are violated.
    """
    n, k = margins.shape
    batch_size = max(200, 4 * k)
    active_rows = np.arange(0, n, max(1, n // batch_size))
    mean_margins = margins.mean(axis=0)
    # The variables are the positive parts of c, followed by the negative parts.
    costs = np.r_[-mean_margins, mean_margins] / max(np.abs(mean_margins).max(), ZERO_TOLERANCE)
    while True:
        row_constraints = np.hstack([-margins[active_rows], margins[active_rows]])
        result = linprog(
            costs,
            A_ub=np.vstack([row_constraints, np.ones(2 * k)]),
            b_ub=np.r_[np.zeros(len(active_rows)), 1.0],
            options={"presolve": False, "primal_feasibility_tolerance": ZERO_TOLERANCE},
        )
        if not result.success:
            raise ArithmeticError(f"the test for separation could not finish: {result.message}")
        combination = result.x[:k] - result.x[k:]
        row_margins = margins @ combination
        row_margins[active_rows] = 0.0
        violated_rows = np.flatnonzero(row_margins < -ZERO_TOLERANCE)
        if violated_rows.size == 0:
            return combination
        most_violated = violated_rows[np.argsort(row_margins[violated_rows])[:batch_size]]
        active_rows = np.r_[active_rows, most_violated]
