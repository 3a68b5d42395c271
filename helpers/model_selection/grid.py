"""The result of `cv_grid`: every candidate's cross-validated score and its fit on all rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..core.display import Block, Printable
from ..core.formatting import format_list
from ..core.typing import FloatArray, IntArray
from ..core.validation import check_float, create_error
from ..glm import Path
from ..stats import Family, Metric
from .candidates import Candidate, find_best_candidate, find_min_and_1se_indices
from .folds import NEVER_HELD_OUT

ALPHA_TOLERANCE = 1e-12
MAX_ALPHAS_LISTED = 21


@dataclass(frozen=True, eq=False)
class Curve:
    """One alpha's path, its `scores` of shape (n_lambdas, n_folds), and their summary."""

    path: Path
    scores: FloatArray
    mean: FloatArray
    se: FloatArray


@dataclass(frozen=True, eq=False, repr=False)
class Grid(Printable):
    """Every (α, λ) candidate's score in every fold, and its fit on all rows. See `cv_grid`.

    Attributes
    ----------
    metric : Metric
        The metric of the scores.
    fold_ids : numpy.ndarray of int, shape (n,)
        The fold that holds out each row, from 0. It is -1 for a row that no fold holds out.
    fold_weights : numpy.ndarray of shape (n_folds,)
        The total weight of each fold's held-out rows.
    repeats : int
        The number of times that the folds were drawn, which only `Study` makes more than 1. Then
        `fold_ids` is the first repeat's, and `fold_weights` and `fold_losses` have every repeat's
        folds in turn. A candidate's `mean` and `se` are the means of the repeats' own: repeats
        reuse the same rows, so they don't make the standard error smaller.
    """

    curves: dict[float, Curve]
    metric: Metric
    fold_ids: IntArray
    fold_weights: FloatArray
    repeats: int = 1

    @property
    def fold_count(self) -> int:
        """The number of folds in one repeat."""
        return len(self.fold_weights) // self.repeats

    @property
    def family(self) -> Family:
        """The distribution of the response."""
        return self.metric.family

    @property
    def alphas(self) -> tuple[float, ...]:
        """The values of α, in the order given."""
        return tuple(self.curves)

    @property
    def paths(self) -> dict[float, Path]:
        """Each α's path, fitted on all rows."""
        return {alpha: curve.path for alpha, curve in self.curves.items()}

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each candidate: alpha, lam, mean, se and nonzero. λ descends within each α."""
        return pd.DataFrame(self._table_columns)

    @cached_property
    def fold_losses(self) -> pd.DataFrame:
        """The scores, with a row for each row of `table` and a column for each fold, from 1."""
        scores = np.vstack([curve.scores for curve in self.curves.values()])
        return pd.DataFrame(scores, columns=pd.RangeIndex(1, scores.shape[1] + 1, name="fold"))

    @cached_property
    def best(self) -> Candidate:
        """The candidate with the best mean. A tie goes to the lowest α, then the largest λ."""
        return find_best_candidate(self._table_columns, self.metric.higher_is_better)

    def curve(self, alpha: float | None = None) -> pd.DataFrame:
        """Return one α's cross-validation curve.

        Parameters
        ----------
        alpha : float, optional
            One of `alphas`. It may be omitted if there is only one.

        Returns
        -------
        pandas.DataFrame
            That α's rows of `table`.
        """
        return self.table[self.table["alpha"] == self.check_alpha(alpha)]

    def lambda_min(self, alpha: float | None = None) -> float:
        """Return R's `lambda.min` for one α.

        Parameters
        ----------
        alpha : float, optional
            One of `alphas`. It may be omitted if there is only one.

        Returns
        -------
        float
            The largest λ with that α's best mean. For AUC, the best is the highest.
        """
        curve = self.curves[self.check_alpha(alpha)]
        return float(curve.path.lambdas[self._find_min_and_1se_indices(curve)[0]])

    def lambda_1se(self, alpha: float | None = None) -> float:
        """Return R's `lambda.1se` for one α. `one_se` applies the rule across all α instead.

        Parameters
        ----------
        alpha : float, optional
            One of `alphas`. It may be omitted if there is only one.

        Returns
        -------
        float
            The largest λ whose mean is within one standard error of that α's best mean.
        """
        curve = self.curves[self.check_alpha(alpha)]
        return float(curve.path.lambdas[self._find_min_and_1se_indices(curve)[1]])

    def check_alpha(self, alpha: float | None) -> float:
        """Return the member of `alphas` that equals `alpha`, or raise `InputError`.

        Parameters
        ----------
        alpha : float or None
            Matched up to rounding. None is accepted if there is only one α.

        Returns
        -------
        float
            A key of `paths`.
        """
        if alpha is None and len(self.alphas) == 1:
            return self.alphas[0]
        if alpha is not None:
            for grid_alpha in self.alphas:
                if abs(check_float(alpha, "alpha") - grid_alpha) < ALPHA_TOLERANCE:
                    return grid_alpha
        alphas_text = format_list((f"{value:g}" for value in self.alphas), MAX_ALPHAS_LISTED)
        problem = f"must be one of this grid's ({alphas_text}), but found {alpha}."
        raise create_error("alpha", problem, value=alpha)

    @cached_property
    def _table_columns(self) -> dict[str, FloatArray]:
        """The columns of `table`. `best` uses them directly, because a DataFrame is slow."""
        curves = self.curves.values()
        return {
            "alpha": np.concatenate(
                [np.full(len(curve.mean), curve.path.alpha) for curve in curves]
            ),
            "lam": np.concatenate([curve.path.lambdas for curve in curves]),
            "mean": np.concatenate([curve.mean for curve in curves]),
            "se": np.concatenate([curve.se for curve in curves]),
            "nonzero": np.concatenate([curve.path.nonzero for curve in curves]),
        }

    def _find_min_and_1se_indices(self, curve: Curve) -> tuple[int, int]:
        return find_min_and_1se_indices(curve.mean, curve.se, self.metric.higher_is_better)

    def _render_blocks(self) -> list[Block]:
        rows = []
        for alpha, curve in self.curves.items():
            min_index, one_se_index = self._find_min_and_1se_indices(curve)
            lambdas, nonzero = curve.path.lambdas, curve.path.nonzero
            rows.append(
                {
                    "α": f"{alpha:g}",
                    "lambda.min": f"{lambdas[min_index]:.4g}",
                    "mean": curve.mean[min_index],
                    "se": curve.se[min_index],
                    "nonzero": nonzero[min_index],
                    "lambda.1se": f"{lambdas[one_se_index]:.4g}",
                    "mean at 1se": curve.mean[one_se_index],
                    "nonzero at 1se": nonzero[one_se_index],
                }
            )
        held_out_count = np.count_nonzero(self.fold_ids != NEVER_HELD_OUT)
        repeats_text = f", repeated {self.repeats} times" if self.repeats > 1 else ""
        heading = (
            f"{self.fold_count}-fold cross-validated {self.metric.label} on "
            f"{held_out_count:,} rows{repeats_text}. The best mean is at {self.best.label}."
        )
        return [heading, pd.DataFrame(rows).set_index("α")]
