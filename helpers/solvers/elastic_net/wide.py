"""The objective for more columns than rows, solved through smaller equivalent problems."""

from dataclasses import dataclass

import numpy as np

from ...core.errors import InputError
from ...core.messages import Parameter
from ...core.typing import FloatArray
from ..fit_data import MAX_COEFFICIENTS
from .objectives import QuadraticObjective, ResponseData, TiledObjective
from .tiling import ColumnStatistics
from .workspace import PathSolution, PathTask

LAMBDAS_PER_WORKING_SET = 14
# A working set has this multiple of the nonzero coefficients, plus this many further columns.
WORKING_SET_GROWTH, WORKING_SET_MARGIN = 1.2, 100


@dataclass(frozen=True, eq=False)
class RowSpaceProblem:
    """A ridge problem in the coordinates of the row space, with the map from rows to those."""

    objective: QuadraticObjective | TiledObjective
    projection: FloatArray


@dataclass
class WideWorkspace:
    """Caches the ridge problem, so that a path can be extended without a new decomposition."""

    row_space_problem: RowSpaceProblem | None = None


class WideObjective:
    """Any family's loss. `columns` is the transposed standardized design, of shape (p, n)."""

    def __init__(self, columns: FloatArray, response: ResponseData) -> None:
        self._columns, self.response = columns, response
        self.gradient_tolerance, self.cell_count = response.gradient_tolerance, columns.size
        self.initial_coefs = np.append(response.initial_intercept, np.zeros(len(columns)))

    def get_standardized_design(self) -> FloatArray:
        return self._columns.T

    def create_workspace(self) -> WideWorkspace:
        return WideWorkspace()

    def minimize(self, task: PathTask, workspace: WideWorkspace | None = None) -> PathSolution:
        if task.l1_weights.any():
            return self._minimize_on_working_sets(task)
        return self._minimize_in_row_space(task, workspace or WideWorkspace())

    def _create_reduced_objective(self, columns: FloatArray) -> QuadraticObjective | TiledObjective:
        """Return the same loss on the centered `columns`, of shape (k, n)."""
        response = self.response
        if not response.family.is_quadratic:
            statistics = ColumnStatistics(columns.T, np.arange(len(response.y)), response.weights)
            centers, inverse_scales = np.zeros(len(columns)), np.ones(len(columns))
            return TiledObjective(statistics, centers, inverse_scales, response)
        augmented_columns = np.vstack(
            [columns, response.y - response.offset - response.initial_intercept]
        )
        augmented_columns *= np.sqrt(response.weights)
        return QuadraticObjective(
            augmented_columns @ augmented_columns.T, response.initial_intercept
        )

    def _compute_full_gradients(self, columns: FloatArray, coefs: FloatArray) -> FloatArray:
        """Return the gradient in all coefficients, for each row of `coefs` on these `columns`."""
        response = self.response
        eta = coefs[:, :1] + coefs[:, 1:] @ columns + response.offset
        row_gradients = (
            response.weights * response.family.compute_loss_derivatives(response.y, eta)[1]
        )
        return np.column_stack([row_gradients.sum(axis=1), row_gradients @ self._columns.T])

    def _minimize_on_working_sets(self, task: PathTask) -> PathSolution:
        """Solve on screened columns, and accept each solution that is optimal for all columns."""
        coefs, is_unpenalized = task.initial_coefs, task.l1_weights == 0
        inverse_l1_weights = 1 / np.where(is_unpenalized, np.inf, task.l1_weights)
        support = np.union1d(0, np.flatnonzero(coefs))
        support_columns = self._columns[support[1:] - 1]
        gradient = self._compute_full_gradients(support_columns, coefs[None, support])[0]
        screening_scores = np.abs(gradient) * inverse_l1_weights
        segments, solved_count = [], 0
        while solved_count < len(task.lambdas):
            is_required = (coefs != 0) | is_unpenalized
            screening_scores[is_required] = np.inf
            size = _choose_working_set_size(int(is_required.sum()), len(coefs))
            working_set = np.sort(np.argpartition(-screening_scores, size - 1)[:size])
            columns = self._columns[working_set[1:] - 1]
            lambdas = task.lambdas[solved_count:][:LAMBDAS_PER_WORKING_SET]
            reduced_task = task._replace(
                lambdas=lambdas,
                l1_weights=task.l1_weights[working_set],
                l2_weights=task.l2_weights[working_set],
                initial_coefs=coefs[working_set],
            )
            reduced_solution = self._create_reduced_objective(columns).minimize(reduced_task)
            converged_count = len(reduced_solution.coefs)
            full_coefs = np.zeros((converged_count, len(coefs)))
            full_coefs[:, working_set] = reduced_solution.coefs
            gradients = self._compute_full_gradients(columns, reduced_solution.coefs)

            # A solution is optimal if no excluded column's gradient exceeds its L1 penalty.
            excluded_scores = np.abs(gradients) * inverse_l1_weights
            excluded_scores[:, working_set] = 0.0
            thresholds = lambdas[:converged_count] * (1 + 1e-9) + 100 * self.gradient_tolerance
            is_violated = excluded_scores.max(axis=1) > thresholds
            optimal_count = int(np.argmax(np.append(is_violated, True)))
            segment = full_coefs, gradients, reduced_solution.deviances
            segments.append([values[:optimal_count] for values in segment])
            solved_count += optimal_count
            if optimal_count == converged_count < len(lambdas):
                break
            restart_index = min(optimal_count, converged_count - 1)
            coefs = full_coefs[restart_index]
            screening_scores = np.abs(gradients[restart_index:]).max(axis=0) * inverse_l1_weights
        return PathSolution(*map(np.concatenate, zip(*segments, strict=True)))

    def _minimize_in_row_space(self, task: PathTask, workspace: WideWorkspace) -> PathSolution:
        """Solve for at most n coordinates, since ridge coefficients lie in the row space."""
        unpenalized_indices = np.flatnonzero(task.l2_weights == 0)
        inverse_l2_weights = 1 / np.where(task.l2_weights == 0, np.inf, task.l2_weights)[1:]
        if workspace.row_space_problem is None:
            scaled_columns = self._columns * np.sqrt(inverse_l2_weights)[:, None]
            eigenvalues, eigenvectors = np.linalg.eigh(scaled_columns.T @ scaled_columns)
            is_nonzero = eigenvalues > 1e-13 * eigenvalues[-1]
            singular_values = np.sqrt(eigenvalues[is_nonzero])
            eigenvectors = eigenvectors[:, is_nonzero]
            components = (eigenvectors * singular_values).T
            columns = np.vstack([self._columns[unpenalized_indices[1:] - 1], components])
            workspace.row_space_problem = RowSpaceProblem(
                self._create_reduced_objective(columns), eigenvectors / singular_values
            )
        problem = workspace.row_space_problem

        penalized_coefs = np.where(inverse_l2_weights > 0, task.initial_coefs[1:], 0.0)
        coordinates = penalized_coefs @ self._columns @ problem.projection
        initial_coefs = np.append(task.initial_coefs[unpenalized_indices], coordinates)
        l2_weights = np.append(np.zeros(len(unpenalized_indices)), np.ones(len(coordinates)))
        reduced_task = task._replace(
            l1_weights=np.zeros_like(l2_weights), l2_weights=l2_weights, initial_coefs=initial_coefs
        )
        reduced_solution = problem.objective.minimize(reduced_task)

        dual_coefs = reduced_solution.coefs[:, len(unpenalized_indices) :] @ problem.projection.T
        coefs = np.empty((len(reduced_solution.coefs), len(task.initial_coefs)))
        coefs[:, 1:] = dual_coefs @ self._columns.T * inverse_l2_weights
        coefs[:, unpenalized_indices] = reduced_solution.coefs[:, : len(unpenalized_indices)]
        gradients = -task.lambdas[: len(coefs), None] * task.l2_weights * coefs
        return PathSolution(coefs, gradients, reduced_solution.deviances)


def _choose_working_set_size(required_count: int, coef_count: int) -> int:
    size = min(int(WORKING_SET_GROWTH * required_count) + WORKING_SET_MARGIN, coef_count)
    if size > WORKING_SET_GROWTH * MAX_COEFFICIENTS + WORKING_SET_MARGIN:
        raise InputError(
            t"The fit has more than {MAX_COEFFICIENTS:,} nonzero coefficients, the limit for "
            t"0 < {Parameter('alpha')} < 1.",
            parameter="alpha",
            hint=t"Use a larger {Parameter('alpha')}, 0 for ridge, or larger "
            t"{Parameter('lambdas')}.",
        )
    return size
