"""One set of rows, standardized and ready to be solved at any alpha and lambda. The objective is

    Σ v_i d(y_i, mu_i) / 2 + lambda Σ f_j (alpha |b_j| + (1 - alpha) b_j² / (2c))

with weights v that sum to 1, unit deviance d, penalty factors f, and coefficients b of the
standardized columns. As in R, c is the response's SD for the Gaussian family, and 1 otherwise.
"""

from functools import cached_property

import numpy as np

from ...core.matrices import compute_sparse_moments
from ...core.messages import Parameter
from ...core.parallel import StopFlag
from ...core.typing import BoolArray, FloatArray, IntArray, Matrix, SparseMatrix
from ..errors import ConvergenceError
from ..fit_data import FitData
from ..rank import CONSTANT_TOLERANCE
from ..separation import find_separation
from .moments import Moments, compute_moments
from .objectives import Objective, QuadraticObjective, ResponseData, TiledObjective
from .tiling import ColumnStatistics
from .wide import WideObjective, WideWorkspace
from .workspace import PATH_TOLERANCE, PROHIBITIVE_LAMBDA, PathSolution, PathTask, Workspace
lazy from .sparse_objective import SparseObjective

NULL_FIT_TOLERANCE = 1e-11
# A sparse column is centered, and so becomes dense, if its mean is this many times its SD.
MAX_UNCENTERED_MEAN_TO_SD_RATIO = 10
UNSET_STOP_FLAG: StopFlag = np.zeros(1, np.uint8)

type ObjectiveWorkspace = Workspace | WideWorkspace | None


class ElasticNetProblem:
    """The penalized objective on `rows` of `data`, all of which must have positive weight.

    If ``data.uses_moments``, precomputed `moments` of those rows save a pass over them.
    """

    def __init__(self, data: FitData, rows: IntArray, moments: Moments | None = None) -> None:
        self.family, self.row_count = data.family, len(rows)
        penalty_factors = (
            np.ones(data.X.shape[1]) if data.penalty_factor is None else data.penalty_factor
        )
        self._penalty_factors = np.append(0.0, penalty_factors)
        self.objective: QuadraticObjective | TiledObjective | WideObjective | SparseObjective
        if data.uses_moments:
            response_variance = self._initialize_from_moments(
                moments or compute_moments(data, rows)
            )
        else:
            response_variance = self._initialize_from_rows(data, rows)
        is_ridge_scaled = self.family.is_quadratic and not data.textbook and response_variance > 0
        self._ridge_scale = response_variance**0.5 if is_ridge_scaled else 1.0

    def solve_until_failure(
        self,
        alpha: float,
        lambdas: FloatArray,
        initial_coefs: FloatArray | None = None,
        stop_flag: StopFlag | None = None,
        tolerance: float = PATH_TOLERANCE,
        workspace: ObjectiveWorkspace = None,
    ) -> PathSolution:
        """Return the solution at each lambda before the first that does not converge."""
        task = PathTask(
            lambdas,
            l1_weights=alpha * self._penalty_factors,
            l2_weights=(1 - alpha) / self._ridge_scale * self._penalty_factors,
            initial_coefs=self.objective.initial_coefs if initial_coefs is None else initial_coefs,
            stop_flag=UNSET_STOP_FLAG if stop_flag is None else stop_flag,
            tolerance=tolerance,
        )
        objective: Objective = self.objective
        return objective.minimize(task, workspace)

    @cached_property
    def null_deviance(self) -> float:
        """The mean deviance of the fit with only the intercept and the offset."""
        return float(self._null_fit.deviances[0])

    @cached_property
    def lasso_lambda_max(self) -> float:
        """The smallest lambda at which the lasso sets every penalized coefficient to zero."""
        is_penalized = self._penalty_factors > 0
        fit = self._null_fit if is_penalized[1:].all() else self._fit_unpenalized(is_penalized)
        gradient = fit.gradients[0, is_penalized]
        return float(np.max(np.abs(gradient) / self._penalty_factors[is_penalized]))

    def unstandardize(self, standardized_coefs: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the intercepts and the coefficients on the columns' original scale."""
        coefs = standardized_coefs[:, 1:] * self._inverse_scales
        return standardized_coefs[:, 0] - coefs @ self._centers, coefs

    def get_standardized_design(self) -> Matrix:
        """Return the standardized columns. A problem that `uses_moments` does not keep them."""
        assert not isinstance(self.objective, QuadraticObjective)
        return self.objective.get_standardized_design()

    def find_separating_columns(self, is_candidate: BoolArray) -> IntArray:
        """Return the indices of the candidate columns whose removal ends a separation, if any."""
        objective, separation = self.objective, None
        if not isinstance(objective, QuadraticObjective) and not self.family.is_quadratic:
            design = self.get_standardized_design()[:, is_candidate]
            separation = find_separation(design, objective.response.y, self.family)
        if separation is None:
            return np.zeros(0, np.intp)
        columns = np.append(separation.single_columns, separation.joint_columns)
        return np.flatnonzero(is_candidate)[columns]

    def _set_standardization(self, means: FloatArray, variances: FloatArray) -> None:
        scales = np.sqrt(np.maximum(variances, 0.0))
        # A constant column is multiplied by 0, so that its coefficient is 0.
        self.scales = np.where(scales > CONSTANT_TOLERANCE * np.abs(means), scales, 0.0)
        self._inverse_scales = 1 / np.where(self.scales > 0, self.scales, np.inf)
        self._centers = means

    def _initialize_from_moments(self, moments: Moments) -> float:
        """Set the standardization and the objective, and return the response's variance."""
        self._set_standardization(moments.means[:-1], moments.covariance.diagonal()[:-1])
        multipliers = np.append(self._inverse_scales, 1.0)
        covariance = moments.covariance * multipliers * multipliers[:, None]
        self.objective = QuadraticObjective(covariance, moments.means[-1])
        return float(covariance[-1, -1])

    def _initialize_from_rows(self, data: FitData, rows: IntArray) -> float:
        """Set the standardization and the objective, and return the response's variance."""
        y, weights, offset = data.y[rows], data.weights[rows], data.offset[rows]
        weights = weights / weights.sum()
        response = ResponseData(y, weights, offset, self.family)
        if isinstance(data.X, np.ndarray):
            self._initialize_dense_objective(data.X, rows, response, data.is_wide)
        else:
            self._initialize_sparse_objective(data.X[rows], response)
        return float(weights @ np.square(y - offset - response.initial_intercept))

    def _initialize_dense_objective(
        self, X: FloatArray, rows: IntArray, response: ResponseData, is_wide: bool
    ) -> None:
        statistics = ColumnStatistics(X, rows, response.weights)
        self._set_standardization(statistics.means, statistics.variances)
        if is_wide:
            design = (X[rows] - self._centers) * self._inverse_scales
            self.objective = WideObjective(design.T.copy(), response)
        else:
            # Uncentered indicators stay sparse, and the unpenalized intercept absorbs their means.
            self._centers = np.where(statistics.is_indicator, 0.0, self._centers)
            self.objective = TiledObjective(
                statistics, self._centers, self._inverse_scales, response
            )

    def _initialize_sparse_objective(self, X: SparseMatrix, response: ResponseData) -> None:
        self._set_standardization(*compute_sparse_moments(X, response.weights))
        is_centered = np.abs(self._centers) * self._inverse_scales > MAX_UNCENTERED_MEAN_TO_SD_RATIO
        self._centers = np.where(is_centered, self._centers, 0.0)
        self.objective = SparseObjective(X, self._centers, self._inverse_scales, response)

    @cached_property
    def _null_fit(self) -> PathSolution:
        return self._fit_unpenalized(is_excluded=np.arange(len(self._penalty_factors)) > 0)

    def _fit_unpenalized(self, is_excluded: BoolArray) -> PathSolution:
        """Return the unpenalized fit with the excluded coefficients fixed at zero."""
        task = PathTask(
            np.array([PROHIBITIVE_LAMBDA]),
            l1_weights=is_excluded.astype(float),
            l2_weights=np.zeros(len(is_excluded)),
            initial_coefs=self.objective.initial_coefs,
            stop_flag=UNSET_STOP_FLAG,
            tolerance=NULL_FIT_TOLERANCE,
        )
        solution = self.objective.minimize(task)
        if not len(solution.coefs):
            raise ConvergenceError(
                "The fit with no penalized column did not converge.",
                hint=t"Check {Parameter('offset')}, and any column with a penalty factor of 0.",
            )
        return solution
