"""The arrays that figures and printouts read from paths and grids."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..core.errors import InputError
from ..core.typing import FloatArray, IntArray
lazy from ..glm import Path
lazy from ..model_selection import Grid, find_min_and_1se_indices

LAMBDA_RULES = ("lambda.min", "lambda.1se")


@dataclass(frozen=True, eq=False)
class ScoreCurve:
    """The cross-validated scores of one alpha. Each array has one row for each lambda."""

    lambdas: FloatArray
    mean: FloatArray
    se: FloatArray
    nonzero: IntArray
    fold_scores: FloatArray
    best_index: int
    one_se_index: int

    @property
    def rule_indices(self) -> dict[str, int]:
        """The indices of lambda.min and lambda.1se, by those names."""
        return dict(zip(LAMBDA_RULES, (self.best_index, self.one_se_index), strict=True))


def extract_score_curves(grid: Grid) -> dict[float, ScoreCurve]:
    """Return the curve of each alpha, in ascending order of alpha."""
    return {
        alpha: ScoreCurve(
            curve.path.lambdas,
            curve.mean,
            curve.se,
            curve.path.nonzero,
            curve.scores,
            *find_min_and_1se_indices(curve.mean, curve.se, grid.metric.higher_is_better),
        )
        for alpha, curve in sorted(grid.curves.items())
    }


def find_nearest_index(values: FloatArray, target: float) -> int:
    return int(np.abs(values - target).argmin())


def mask_zero_lambdas(lambdas: FloatArray) -> FloatArray:
    """Replace zeros by NaN, because a logarithmic axis can't show them."""
    if not lambdas.max() > 0:
        raise InputError(
            "This fit has no λ above 0, so there is no path to draw.",
            parameter="lambdas",
            value=lambdas,
            hint="Fit more lambdas.",
        )
    return np.where(lambdas > 0, lambdas, np.nan)


def rank_columns(paths: Mapping[float, Path]) -> IntArray:
    """Return column indices by descending mean share of the standardized coefficients' L1 norm."""
    magnitudes = np.abs(np.vstack([path.standardized for path in paths.values()]))
    norms = magnitudes.sum(axis=1, keepdims=True)
    shares = (magnitudes / np.where(norms, norms, 1)).sum(axis=0)
    return np.argsort(-shares.round(6), kind="stable")
