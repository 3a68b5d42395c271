"""Cross-validation results for exercises: cached example grids, and random curves."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ...core.typing import FloatArray
from ..draws import Draw
from ..markdown import format_code
lazy from ...data import simulate
lazy from ...model_selection import Grid, cv_grid, find_min_and_1se_indices, make_folds

EXAMPLE_SEEDS_V1 = (1, 2, 3, 4, 6, 7)
# In each, neither the minimum nor the one-SE choice is close to a tie.
EXAMPLE_SEEDS = (1, 2, 3, 4, 6, 7, 8, 9, 11, 12, 15, 16, 17, 18, 19, 20, 24, 25, 26, 28)


def draw_example_seed(draw: Draw) -> int:
    return draw.choice(EXAMPLE_SEEDS_V1) if draw.version == 1 else draw.choose_case(EXAMPLE_SEEDS)


def format_setup_code(seed: int) -> str:
    """Return the code that reproduces the data and folds of `fit_example_grid`."""
    return format_code(f"""
        X, y = h.data.simulate(rows=150, predictors=20, seed={seed})
        folds = h.make_folds(150, 5, seed={seed})
    """)


@cache
def fit_example_grid(seed: int, alphas: tuple[float, ...] = (0, 0.5, 1), **overrides: Any) -> Grid:
    X, y = simulate(rows=150, predictors=20, seed=seed)
    options: dict[str, Any] = {"folds": make_folds(150, 5, seed=seed)} | overrides
    return cv_grid(X, y, alphas, workers=1, progress=False, **options)


class DrawnCurve(NamedTuple):
    """One α's scores, with λ descending."""

    lambdas: FloatArray
    means: FloatArray
    ses: FloatArray
    best_index: int
    choice_index: int
    threshold: float
    last_eligible_index: int


def draw_curve(draw: Draw, best_score: float, step: float) -> DrawnCurve:
    """Draw eight scores, each `best_score` plus a multiple of `step` (negative for AUC).

    The row before the one-SE choice would be eligible under its own standard error.
    """
    best_index, se = draw.integer(4, 5), draw.integer(30, 60)
    eligible_excess = sorted(draw.sample(range(5, se - 3, 4), draw.integer(1, 2)), reverse=True)
    ineligible_count = best_index - len(eligible_excess)
    nearest_ineligible_excess = se + draw.integer(3, 9)
    ineligible_excess = (
        nearest_ineligible_excess + np.cumsum(draw.integers(15, 45, ineligible_count - 1))[::-1]
    )
    small_lambda_excess = np.cumsum(draw.integers(3, 25, 7 - best_index))
    draw.require(se not in small_lambda_excess)
    excess_steps = np.array(
        [*ineligible_excess, nearest_ineligible_excess, *eligible_excess, 0, *small_lambda_excess]
    )
    ses = se + draw.integers(-6, 3, 8)
    ses[:ineligible_count] = nearest_ineligible_excess + draw.integers(2, 8, ineligible_count)
    ses[best_index] = se
    draw.require(ses[ineligible_count] != se)

    lambdas = draw.choice([0.001, 0.002, 0.005, 0.01]) * np.array([100, 60, 40, 25, 15, 10, 6, 4])
    means, scaled_ses = np.round(best_score + step * excess_steps, 6), np.round(abs(step) * ses, 6)
    return DrawnCurve(
        lambdas.round(6),
        means,
        scaled_ses,
        *find_min_and_1se_indices(means, scaled_ses, higher_is_better=step < 0),
        threshold=round(best_score + step * se, 6),
        last_eligible_index=int(np.flatnonzero(excess_steps < se)[-1]),
    )
