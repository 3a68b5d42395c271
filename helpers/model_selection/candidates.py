"""Candidates of a grid, and finding the best one with a tolerance for rounding."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..core.typing import BoolArray, FloatArray, VectorLike

# Scores within this relative distance are equal: 0.7 + 0.1 must reach a threshold of 0.8.
SCORE_RTOL = 1e-12

# Columns alpha, lam, mean, se and optionally nonzero.
type CandidateTable = pd.DataFrame | Mapping[str, FloatArray]


@dataclass(frozen=True, repr=False)
class Candidate:
    """One (α, λ) pair with its cross-validated score.

    Attributes
    ----------
    alpha : float
        The lasso's share of the penalty.
    lam : float
        The penalty's strength.
    mean : float
        The mean score over the folds.
    se : float
        The standard error of `mean`.
    nonzero : int or None
        The number of nonzero coefficients in the fit on all rows, if it is known.
    """

    alpha: float
    lam: float
    mean: float
    se: float
    nonzero: int | None = None

    def __repr__(self) -> str:
        suffix = "" if self.nonzero is None else f", nonzero={self.nonzero}"
        return (
            f"Candidate(alpha={self.alpha:g}, lam={self.lam:.4g}, "
            f"mean={self.mean:.6g}, se={self.se:.4g}{suffix})"
        )

    @property
    def label(self) -> str:
        """The pair as text, such as "α = 0.5, λ = 0.12"."""
        return f"α = {self.alpha:g}, λ = {self.lam:.4g}"


def is_within_threshold(losses: FloatArray, threshold: float) -> BoolArray:
    return losses <= threshold + SCORE_RTOL * abs(threshold)


def find_min_and_1se_indices(
    mean: VectorLike, se: VectorLike, higher_is_better: bool = False
) -> tuple[int, int]:
    """Return the indices of lambda.min and lambda.1se on a curve whose lambdas descend."""
    losses = -np.asarray(mean) if higher_is_better else np.asarray(mean)
    min_index = int(is_within_threshold(losses, losses.min()).argmax())
    threshold = losses[min_index] + np.asarray(se)[min_index]
    return min_index, int(is_within_threshold(losses, threshold).argmax())


def get_candidate(table: CandidateTable, index: int) -> Candidate:
    alpha, lam, mean, se = (
        float(np.asarray(table[column])[index]) for column in ("alpha", "lam", "mean", "se")
    )
    nonzero = int(np.asarray(table["nonzero"])[index]) if "nonzero" in table else None
    return Candidate(alpha, lam, mean, se, nonzero)


def find_best_candidate(table: CandidateTable, higher_is_better: bool = False) -> Candidate:
    """Return the best mean's candidate. A tie goes to the lowest alpha, then the largest lambda."""
    losses = -np.asarray(table["mean"]) if higher_is_better else np.asarray(table["mean"])
    tied_rows = np.flatnonzero(is_within_threshold(losses, losses.min()))
    alphas, lambdas = np.asarray(table["alpha"])[tied_rows], np.asarray(table["lam"])[tied_rows]
    return get_candidate(table, int(tied_rows[np.lexsort((-lambdas, alphas))[0]]))
