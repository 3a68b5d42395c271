"""Proximal Newton steps along a path of lambdas, for a `SparseObjective`.

The warm starts and the convergence test are those of `proximal_newton`. Each pass also computes
the tail's diagonal, so most lambdas need one pass.
"""

from typing import Protocol

import numpy as np

from ...core.typing import FloatArray
from ..separation import compute_boundary_signs
from .active_set import COEFS, GRADIENT
from .bordered_hessian import BorderedHessian
from .objectives import ResponseData, compute_prediction_tolerance
from .projected_newton import SparseSubproblem
from .proximal_newton import (
    ACCEPTED_COEFS,
    ACCEPTED_GRADIENT,
    COLUMN_MAGNITUDE,
    VECTOR_COUNT,
    SolverSettings,
)
from .sparse_layout import SparseLayout
from .sparse_loss import (
    BORDER,
    TAIL,
    SparseDerivatives,
    SparseRows,
    evaluate_sparse_step,
)
from .workspace import PROHIBITIVE_LAMBDA, PathTask

MAX_ITER = 100
EXTRAPOLATION_WEIGHTS = {2: (-1.0, 2.0), 3: (1.0, -3.0, 3.0)}  # by the number of solutions
MAX_STEP_HALVINGS = 60
# The border's largest estimated error in a lambda's first two passes, and in later ones.
MAX_EARLY_BORDER_ERROR, MAX_LATE_BORDER_ERROR = 0.25, 0.02
# A level's curvature is exact where a step starts, so its error is half its change in eta. Among
# many levels, the largest change is also a few times the typical one.
TAIL_MAGNITUDE_DISCOUNT = 0.2
# The subproblem's tolerance, as a fraction of the solution's.
SUBPROBLEM_TOLERANCE_RATIO = 1e-3
# With an L1 penalty, a larger fall in lambda is divided, so that few coefficients change at a time.
MIN_LAMBDA_RATIO = 0.5
MAX_INSERTED_LAMBDAS = 30
# On separated outcomes, every unpenalized Newton step changes a linear predictor by at least 1,
# until the gradient underflows. A fit with more steps of about that size has failed.
MAX_DIVERGING_STEPS = 14
MIN_DIVERGING_ETA_STEP = 0.5


class SparseLoss(Protocol):
    """What the path needs of `SparseObjective`, in the layout's order of the coefficients."""

    response: ResponseData
    layout: SparseLayout
    rows: SparseRows
    column_magnitudes: FloatArray

    def evaluate(
        self, coefs: FloatArray, derivatives: SparseDerivatives
    ) -> tuple[float, FloatArray]: ...


class SparsePathSolver:
    """The state of one path, in the layout's order of the coefficients.

    The accepted iterate is the last one at which the loss was evaluated and the objective did not
    increase. `_loss` and GRADIENT are the quadratic model's values at COEFS.
    """

    def __init__(self, objective: SparseLoss, task: PathTask) -> None:
        self._objective, self._task = objective, task
        response, shape = objective.response, objective.layout.matrix.shape
        self._is_quadratic = response.family.is_quadratic
        self._settings = SolverSettings(
            response.gradient_tolerance,
            saturated_loss=response.saturated_loss,
            # This bounds the largest error, to which the discount does not apply.
            coef_tolerance=task.tolerance * TAIL_MAGNITUDE_DISCOUNT,
            prediction_tolerance=min(task.tolerance, compute_prediction_tolerance(*shape)),
            curvature_sensitivity=response.curvature_sensitivity,
        )
        self._vectors = np.zeros((VECTOR_COUNT, shape[1]))
        self._vectors[COLUMN_MAGNITUDE] = objective.column_magnitudes
        self._vectors[COLUMN_MAGNITUDE, objective.layout.border_size :] *= TAIL_MAGNITUDE_DISCOUNT
        self._coefs, self._gradient = self._vectors[COEFS], self._vectors[GRADIENT]
        self._coefs[:] = task.initial_coefs
        self._hessian = BorderedHessian(objective.layout)
        self._hessian_points, self._border_error = np.zeros((2, 2, shape[1])), 0.0
        self._l1_penalties = self._l2_penalties = np.zeros(shape[1])
        self._loss = self._accepted_loss = self._evaluate_and_update_derivatives(needs_border=True)
        self._vectors[ACCEPTED_COEFS] = self._coefs

    def solve_path(self, is_cold_start: bool) -> tuple[FloatArray, FloatArray, FloatArray]:
        """Return the coefficients, gradients and losses of the lambdas before the first failure."""
        lambdas = self._task.lambdas
        results, losses = np.empty((len(lambdas), 2, len(self._coefs))), []
        # A failure of the unpenalized columns' fit, which comes first, means that they separate.
        has_unpenalized = ((self._task.l1_weights == 0) & (self._task.l2_weights == 0))[1:].any()
        is_solved = not (is_cold_start and has_unpenalized) or self._solve_at_lambda(
            PROHIBITIVE_LAMBDA
        )
        extrapolation_order = 0
        for k, lam in enumerate(lambdas):
            is_geometric = k > 1 and abs(lam * lambdas[k - 2] / lambdas[k - 1] ** 2 - 1) < 1e-2
            is_geometric = is_geometric and lam > MIN_LAMBDA_RATIO * lambdas[k - 1]
            extrapolation_order = min(extrapolation_order + 1, 2) if is_geometric else 0
            history = results[k - 1 - extrapolation_order : k] if extrapolation_order else None
            if history is None:
                is_solved = is_solved and all(
                    map(self._solve_at_lambda, self._list_inserted_lambdas(lam))
                )
            if not (is_solved and self._solve_at_lambda(lam, history)):
                break
            results[k] = self._vectors[: GRADIENT + 1]
            losses.append(self._loss)
        return results[: len(losses), COEFS], results[: len(losses), GRADIENT], np.array(losses)

    def _list_inserted_lambdas(self, lam: float) -> FloatArray:
        """Return the lambdas that lead to `lam` from the one at which COEFS is about optimal."""
        l1_weights = self._task.l1_weights
        is_candidate = (l1_weights > 0) & (self._coefs == 0)
        if lam == 0 or not is_candidate.any():
            return np.zeros(0)
        entry_lambda = np.max(np.abs(self._gradient[is_candidate]) / l1_weights[is_candidate])
        lambdas = entry_lambda * MIN_LAMBDA_RATIO ** np.arange(1, MAX_INSERTED_LAMBDAS)
        return lambdas[lambdas > lam]

    def _extrapolate(self, history: FloatArray) -> bool:
        """Center the quadratic model on the next solution, as predicted from the last 2 or 3.

        Return whether COEFS was also moved to about the model's minimum. While the border's signs
        stay the same, that only needs each level's own minimum.
        """
        coefs, gradient = np.einsum("k,kij->ij", EXTRAPOLATION_WEIGHTS[len(history)], history)
        border_size, diagonal = self._hessian.border_size, self._hessian.diagonal
        unthresholded_values = diagonal * coefs - gradient
        coordinate_minimizers = unthresholded_values - np.clip(
            unthresholded_values, -self._l1_penalties, self._l1_penalties
        )
        coordinate_minimizers /= diagonal + self._l2_penalties
        keeps_signs = (
            np.sign(history[:, COEFS, :border_size]) == np.sign(coordinate_minimizers[:border_size])
        ).all()
        if keeps_signs and not self._hessian.is_coupled:
            self._coefs[:border_size], self._coefs[border_size:] = (
                coefs[:border_size],
                coordinate_minimizers[border_size:],
            )
            return True
        self._gradient[:] = gradient + self._hessian.multiply(self._coefs - coefs)
        return False

    def _solve_at_lambda(self, lam: float, history: FloatArray | None = None) -> bool:
        """Move COEFS to the solution at `lam`, and return whether that converged."""
        self._l1_penalties = lam * self._task.l1_weights
        self._l2_penalties = lam * self._task.l2_weights
        if self._is_quadratic:
            start_coefs, start_gradient = self._coefs.copy(), self._gradient.copy()
            is_solved = self._solve_subproblem()
            self._loss += (self._coefs - start_coefs) @ (self._gradient + start_gradient) / 2
            return is_solved
        is_solved_by_extrapolation = history is not None and self._extrapolate(history)
        if not (is_solved_by_extrapolation or self._solve_subproblem()):
            return False
        diverging_step_count = 0
        for iteration in range(MAX_ITER):
            max_error = MAX_EARLY_BORDER_ERROR if iteration < 2 else MAX_LATE_BORDER_ERROR
            # With coupled rows, a reused border could make the Hessian indefinite.
            needs_border = self._border_error > max_error or self._hessian.is_coupled
            if not (self._backtrack_and_accept_step(needs_border) and self._solve_subproblem()):
                return False
            self._loss, self._border_error, is_converged = evaluate_sparse_step(
                self._vectors,
                self._hessian_points,
                self._compute_border_share(),
                self._accepted_loss,
                self._settings,
            )
            if lam in (0, PROHIBITIVE_LAMBDA) and self._is_diverging():
                is_converged, diverging_step_count = False, diverging_step_count + 1
            if is_converged or diverging_step_count > MAX_DIVERGING_STEPS:
                return is_converged
        return False

    def _compute_border_share(self) -> float:
        """Return the share of the step's length, in the Hessian's norm, that the border decides."""
        step = self._coefs - self._vectors[ACCEPTED_COEFS]
        border_step = step[: self._hessian.border_size]
        gradient_change = self._gradient - self._vectors[ACCEPTED_GRADIENT]
        squared_step_length = step @ gradient_change
        squared_border_length = abs(border_step @ self._hessian.within_covariance @ border_step)
        squared_border_length += (
            gradient_change[0] ** 2 / self._hessian.diagonal[0]
        )  # the mean change in eta
        return (
            float(squared_border_length / squared_step_length) ** 0.5
            if squared_border_length < squared_step_length
            else 1.0
        )

    def _is_diverging(self) -> bool:
        """Return whether the step moves a row with an outcome on the boundary far toward it."""
        layout, response = self._objective.layout, self._objective.response
        eta_steps = layout.matrix @ (self._coefs - self._vectors[ACCEPTED_COEFS])
        signs = compute_boundary_signs(response.y[layout.row_order], response.family)
        return bool((eta_steps * signs).max() > MIN_DIVERGING_ETA_STEP)

    def _backtrack_and_accept_step(self, needs_border: bool) -> bool:
        """Evaluate COEFS, halving the step until the objective does not increase."""
        coefs, accepted_coefs = self._coefs, self._vectors[ACCEPTED_COEFS]
        rounding_error = 1e-12 * (abs(self._accepted_loss) + abs(self._settings.saturated_loss))
        for halving_count in range(MAX_STEP_HALVINGS + 1):
            loss = self._evaluate_and_update_derivatives(needs_border or halving_count > 0)
            penalty_change = self._l1_penalties @ (np.abs(coefs) - np.abs(accepted_coefs))
            penalty_change += (
                self._l2_penalties @ ((coefs - accepted_coefs) * (coefs + accepted_coefs)) / 2
            )
            if loss - self._accepted_loss + penalty_change <= rounding_error:
                self._accepted_loss = loss
                accepted_coefs[:], self._vectors[ACCEPTED_GRADIENT] = coefs, self._gradient
                return True
            coefs[:] = (coefs + accepted_coefs) / 2
        return False

    def _evaluate_and_update_derivatives(self, needs_border: bool) -> float:
        """Return the loss at COEFS, and compute GRADIENT and the Hessian."""
        loss, self._gradient[:] = self._objective.evaluate(self._coefs, self._hessian.derivatives)
        self._hessian.update(self._objective.rows, needs_border)
        self._hessian_points[[TAIL, BORDER] if needs_border else TAIL] = self._vectors[
            : GRADIENT + 1
        ]
        return loss

    def _solve_subproblem(self) -> bool:
        max_coef = np.abs(self._coefs[1:]).max()
        subproblem = SparseSubproblem(
            self._hessian,
            self._coefs,
            self._gradient,
            self._l1_penalties,
            self._l2_penalties,
            self._settings.gradient_tolerance,
            coef_tolerance=SUBPROBLEM_TOLERANCE_RATIO * self._task.tolerance * max_coef,
        )
        return subproblem.solve(self._task.stop_flag)
