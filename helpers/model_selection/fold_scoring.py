"""Fitting each fold along the paths of a grid, and scoring its held-out rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..core.errors import InputError
from ..core.matrices import has_sparse_columns, is_sparse
from ..core.messages import Parameter
from ..core.parallel import TaskRunner
from ..core.typing import DesignLike, FloatArray, IntArray, VectorLike
from ..core.validation import check_design_matrix, check_same_rows, create_error
from ..glm import Path, ValidatedProblem, check_penalty_factors
from ..solvers import (
    FOLD_TOLERANCE,
    FitData,
    Moments,
    ObjectiveWorkspace,
    choose_storage,
    compute_mean_deviances,
    compute_moments,
    merge_moments,
)
from ..stats import MAX_LOG_ODDS, Metric, get_metric
from .cross_validation import cv_summary
from .folds import NEVER_HELD_OUT, FoldAssignment
from .grid import Curve

type FoldDesign = Callable[[IntArray], DesignLike | tuple[DesignLike, VectorLike]]

# As in R, with fewer held-out rows a fold, the standard error is computed over rows.
MIN_ROWS_PER_FOLD = 3
# The folds' problems are cached for a grid's extension if they hold fewer floats than this.
MAX_CACHED_CELLS = 40_000_000
# Merging moments takes time quadratic in the number of folds.
MAX_FOLDS_FOR_MOMENTS = 50
BLOCK_CELL_COUNT = 16_000
MIN_BLOCK_ROW_COUNT = 32
MIN_SPARSE_BLOCK_ROW_COUNT = 256


class CrossValidationPlan:
    """The data that all folds share.

    Losses are computed for each *unit* that the standard error runs over: a fold or, if
    `is_scored_by_row`, a row.
    """

    def __init__(
        self,
        data: FitData,
        column_names: tuple[str, ...],
        folds: FoldAssignment,
        metric: Metric,
        fold_design: FoldDesign | None,
        runner: TaskRunner,
    ) -> None:
        self.data, self.column_names, self.folds = data, column_names, folds
        self.metric, self.fold_design, self.runner = metric, fold_design, runner
        # AUC is a step function of lambda, so the deviance also decides whether to extend a grid.
        self.metrics = [metric] if metric.is_poolable else [metric, get_metric(None, data.family)]
        has_weight = data.weights > 0
        self.held_out_rows = [
            np.flatnonzero((folds.fold_ids == fold) & has_weight)
            for fold in range(folds.fold_count)
        ]

        row_weights_by_fold = [data.weights[rows] for rows in self.held_out_rows]
        has_small_folds = sum(map(len, row_weights_by_fold)) < MIN_ROWS_PER_FOLD * folds.fold_count
        self.is_scored_by_row = metric.is_poolable and has_small_folds
        unit_weights_by_fold = (
            row_weights_by_fold
            if self.is_scored_by_row
            else [weights.sum(keepdims=True) for weights in row_weights_by_fold]
        )
        total_weight = data.weights[folds.fold_ids != NEVER_HELD_OUT].sum()
        self.unit_weights = np.concatenate(unit_weights_by_fold) / total_weight
        self._fold_starts = np.cumsum([0, *map(len, unit_weights_by_fold[:-1])])

        # A block is a fold's held-out rows or, last, the rows that no fold holds out.
        self._rows_by_block = list(self.held_out_rows)
        if len(
            never_held_out_rows := np.flatnonzero((folds.fold_ids == NEVER_HELD_OUT) & has_weight)
        ):
            self._rows_by_block.append(never_held_out_rows)
        self.block_moments: list[Moments] = []
        fits_in_memory = folds.fold_count * data.X.shape[1] ** 2 < 2 * MAX_CACHED_CELLS
        are_moments_within_limits = folds.fold_count <= MAX_FOLDS_FOR_MOMENTS and fits_in_memory
        if data.uses_moments and fold_design is None and are_moments_within_limits:
            self.block_moments = runner.map(
                lambda rows: compute_moments(data, rows), self._rows_by_block
            )
        self.is_scored_by_moments = (
            bool(self.block_moments) and metric.is_squared_error and not self.is_scored_by_row
        )

    def create_full_problem(self) -> ValidatedProblem:
        moments = merge_moments(self.block_moments) if self.block_moments else None
        return ValidatedProblem(self.data, self.column_names, moments=moments)

    def merge_fitting_moments(self, fold: int, fitting_rows: IntArray) -> Moments | None:
        """Return the moments of `fitting_rows` if they consist of whole blocks, and else None."""
        if not self.block_moments:
            return None
        block_indices = [block for block in range(len(self._rows_by_block)) if block != fold]
        if self.folds.explicit_fitting_rows is not None:
            is_fitting_row = np.zeros(len(self.data.y), dtype=bool)
            is_fitting_row[fitting_rows] = True
            block_indices = [
                block for block in block_indices if is_fitting_row[self._rows_by_block[block]].all()
            ]
            if sum(len(self._rows_by_block[block]) for block in block_indices) < len(fitting_rows):
                return None
        return merge_moments([self.block_moments[block] for block in block_indices])

    def build_curve(self, path: Path, losses: FloatArray) -> Curve:
        """Summarize `losses`, of shape (n_lambdas, n_units)."""
        mean, se = cv_summary(losses, self.unit_weights)
        if self.is_scored_by_row:
            weighted_loss_sums = np.add.reduceat(
                losses * self.unit_weights, self._fold_starts, axis=1
            )
            losses = weighted_loss_sums / np.add.reduceat(self.unit_weights, self._fold_starts)
        if self.metric.is_root:
            # Taking the roots of mean and mean + se makes the RMSE choose the MSE's lambdas.
            root_mean = np.sqrt(mean)
            mean, se = (
                root_mean,
                np.sqrt(mean + se) - np.where(np.isfinite(root_mean), root_mean, 0.0),
            )
        return Curve(path, self.metric.convert_mean_loss(losses), mean, se)


def _apply_fold_design(
    data: FitData, design: DesignLike | tuple[DesignLike, VectorLike]
) -> tuple[FitData, tuple[str, ...]]:
    """Return `data` with a fold's own matrix and penalty factors, and the column names."""
    matrix: DesignLike = design
    penalty_factors = None
    if data.penalty_factor is not None:
        if not (isinstance(design, tuple) and len(design) == 2):
            problem = t"can't go with a {Parameter('fold_design')} that returns only a matrix."
            hint = "Its columns may differ, so return a pair: the matrix and its penalty factors."
            raise create_error("penalty_factor", problem, hint=hint)
        matrix, penalty_factors = design
    if not (is_sparse(matrix) or has_sparse_columns(matrix)):
        matrix = np.asarray(matrix)
    if 0 in np.shape(matrix):
        # With no columns, a constant one stands in and only the intercept is fitted.
        matrix, penalty_factors = np.zeros(np.shape(matrix)[0]), None
    X, column_names = check_design_matrix(matrix, "fold_design")
    check_same_rows(y=data.y, fold_design=X)
    penalty_factor = (
        None if penalty_factors is None else check_penalty_factors(penalty_factors, column_names)
    )
    return replace(data, X=choose_storage(X), penalty_factor=penalty_factor), column_names


@dataclass(frozen=True, eq=False)
class PreparedFold:
    problem: ValidatedProblem
    workspace: ObjectiveWorkspace
    held_out: FitData | None  # None if the fold is scored from its moments


class FoldScorer:
    """Fits and scores one fold. Each call continues every path from its last solution."""

    def __init__(self, fold: int, plan: CrossValidationPlan) -> None:
        self._fold, self._plan = fold, plan
        self._cached_fold: PreparedFold | None = None
        self._warm_start_by_alpha: dict[float, FloatArray] = {}

    def score_candidates(self, lambdas_by_alpha: dict[float, FloatArray]) -> FloatArray:
        """Return the losses, of shape (n_metrics, n_candidates, the fold's number of units)."""
        try:
            # An extreme held-out value may give an infinite loss, which only excludes a candidate.
            with np.errstate(over="ignore"):
                prepared_fold = self._cached_fold or self._prepare_fold()
                intercepts, coefs = self._fit_candidates(prepared_fold, lambdas_by_alpha)
                return np.array(
                    [
                        self._compute_losses(metric, prepared_fold.held_out, intercepts, coefs)
                        for metric in self._plan.metrics
                    ]
                )
        except InputError as error:
            raise error.with_context(f"In fold {self._fold + 1}:") from None

    def _prepare_fold(self) -> PreparedFold:
        plan, data, column_names = self._plan, self._plan.data, self._plan.column_names
        fitting_rows, held_out_rows = (
            plan.folds.get_fitting_rows(self._fold),
            plan.held_out_rows[self._fold],
        )
        if plan.fold_design is not None:
            data, column_names = _apply_fold_design(data, plan.fold_design(fitting_rows))
        fitting_rows = fitting_rows[data.weights[fitting_rows] > 0]
        moments = plan.merge_fitting_moments(self._fold, fitting_rows)
        problem = ValidatedProblem(data, column_names, fitting_rows, moments)
        held_out = None if plan.is_scored_by_moments else data.select_rows(held_out_rows)
        prepared_fold = PreparedFold(problem, problem.objective.create_workspace(), held_out)
        cell_count = problem.objective.cell_count + data.X.size * len(held_out_rows) // len(data.y)
        if len(plan.held_out_rows) * cell_count < MAX_CACHED_CELLS:
            self._cached_fold = prepared_fold
        return prepared_fold

    def _fit_candidates(
        self, prepared_fold: PreparedFold, lambdas_by_alpha: dict[float, FloatArray]
    ) -> tuple[FloatArray, FloatArray]:
        runner, path_coefs = self._plan.runner, []
        for alpha, lambdas in lambdas_by_alpha.items():
            warm_start = self._warm_start_by_alpha.get(alpha)
            solution = prepared_fold.problem.solve(
                alpha,
                lambdas,
                warm_start,
                runner.stop_flag,
                FOLD_TOLERANCE,
                prepared_fold.workspace,
            )
            self._warm_start_by_alpha[alpha] = solution.coefs[-1].copy()
            path_coefs.append(solution.coefs)
            runner.complete_step()
        return prepared_fold.problem.unstandardize(np.concatenate(path_coefs))

    def _compute_losses(
        self, metric: Metric, held_out: FitData | None, intercepts: FloatArray, coefs: FloatArray
    ) -> FloatArray:
        if held_out is None:
            return self._plan.block_moments[self._fold].compute_mse(intercepts, coefs)[:, None]
        X, y, weights, offset = held_out.X, held_out.y, held_out.weights, held_out.offset

        def compute_row_losses(rows: slice) -> FloatArray:
            eta = coefs @ X[rows].T + intercepts[:, None] + offset[rows]
            return metric.compute_losses(y[rows], eta)

        if not metric.is_poolable:
            scores = [
                metric.score_linear_predictor(y, X @ model_coefs + intercept + offset, weights)
                for intercept, model_coefs in zip(intercepts, coefs, strict=True)
            ]
            return np.array(scores)[:, None]
        if self._plan.is_scored_by_row:
            return compute_row_losses(slice(None))
        if metric.is_deviance:
            max_abs_eta = MAX_LOG_ODDS if metric.family.is_probability else np.inf
            return compute_mean_deviances(held_out, intercepts, coefs, max_abs_eta)[:, None]
        block_size = max(BLOCK_CELL_COUNT // len(coefs), MIN_BLOCK_ROW_COUNT)
        if held_out.is_sparse:
            # SciPy copies row-major coefficients for each block, and is slow to slice rows.
            coefs, block_size = (
                np.asfortranarray(coefs),
                max(block_size, MIN_SPARSE_BLOCK_ROW_COUNT),
            )
        weighted_loss_sums = np.zeros(len(coefs))
        for start in range(0, len(y), block_size):
            rows = slice(start, start + block_size)
            weighted_loss_sums += compute_row_losses(rows) @ weights[rows]
        return (weighted_loss_sums / weights.sum())[:, None]
