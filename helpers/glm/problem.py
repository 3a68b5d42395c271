"""The elastic-net problem, with an error for each case in which it has no solution."""

import numpy as np

from ..core.formatting import format_list
from ..core.messages import Parameter
from ..core.parallel import StopFlag
from ..core.typing import BoolArray, FloatArray, IntArray
from ..core.validation import create_error
from ..solvers import (
    PATH_TOLERANCE,
    ConvergenceError,
    ElasticNetProblem,
    FitData,
    Moments,
    ObjectiveWorkspace,
    PathSolution,
)


class ValidatedProblem(ElasticNetProblem):
    """The problem on `rows`, by default all those with positive weight. Errors name the columns."""

    def __init__(
        self,
        data: FitData,
        column_names: tuple[str, ...],
        rows: IntArray | None = None,
        moments: Moments | None = None,
    ) -> None:
        rows = np.flatnonzero(data.weights) if rows is None else rows
        first_y = data.y[rows[0]]
        if np.isinf(data.family.apply_link(first_y)) and (data.y[rows] == first_y).all():
            raise create_error(
                "y",
                f"is {first_y:g} in every row being fitted, so the {data.family.name} family has "
                "no finite fit.",
                value=first_y,
                hint="It needs other outcomes too, in every fold's fitting rows.",
            )
        super().__init__(data, rows, moments)
        self._column_names = column_names
        if data.penalty_factor is not None and not data.penalty_factor.all():
            self._check_no_separation(
                data.penalty_factor == 0, "with a penalty factor of 0", "penalty_factor"
            )

    def solve(
        self,
        alpha: float,
        lambdas: FloatArray,
        initial_coefs: FloatArray | None = None,
        stop_flag: StopFlag | None = None,
        tolerance: float = PATH_TOLERANCE,
        workspace: ObjectiveWorkspace = None,
    ) -> PathSolution:
        """Return the solution at each of the descending `lambdas`, or raise `ConvergenceError`."""
        if lambdas[-1] == 0:
            if self.row_count <= np.count_nonzero(self.scales):
                raise ConvergenceError(
                    f"At λ = 0 there are more coefficients than the {self.row_count} rows can "
                    "determine.",
                    parameter="lambdas",
                    value=0.0,
                    hint="Use a positive λ.",
                )
            self._check_no_separation(self.scales > 0, "at λ = 0", "lambdas")
        solution = self.solve_until_failure(
            alpha, lambdas, initial_coefs, stop_flag, tolerance, workspace
        )
        if len(solution.coefs) < len(lambdas):
            raise create_convergence_error(alpha, lambdas[len(solution.coefs)])
        return solution

    def _check_no_separation(
        self, is_unpenalized: BoolArray, condition: str, parameter: str
    ) -> None:
        names = tuple(self._column_names[j] for j in self.find_separating_columns(is_unpenalized))
        if names:
            raise ConvergenceError(
                f"There is no finite fit {condition}: the outcomes are separated by "
                f"{format_list(names)}.",
                parameter=parameter,
                value=names,
                hint="Penalize such columns or leave them out.",
            )


def create_convergence_error(alpha: float, lam: float) -> ConvergenceError:
    return ConvergenceError(
        f"The fit at α = {alpha:g}, λ = {lam:.4g} did not converge.",
        parameter="lambdas",
        value=lam,
        hint=t"Use larger {Parameter('lambdas')}, and look for extreme values or nearly identical "
        t"columns in {Parameter('X')}.",
    )
