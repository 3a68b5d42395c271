"""Trying several models on the test set, and reporting the best score."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..core.typing import FloatArray
from ..core.validation import check_integer
from ..data import create_random_state, policies
from ..glm import fit_path
from ..model_selection import cv_grid
from .experiment import (
    FOLD_COUNT,
    MAX_REPETITIONS,
    POPULATION_ROWS,
    Experiment,
    format_difference,
    spawn_seeds,
)

TRAINING_ROWS = 800
MAX_CANDIDATES = 64
MAX_TEST_ROWS = 2_000
NOISE_COLUMN_COUNT, NOISE_COLUMNS_PER_CANDIDATE = 100, 10


@dataclass(frozen=True, eq=False)
class CandidatePool:
    """Fitted candidates' squared errors on a population, of shape (n_rows, n_candidates)."""

    squared_errors: FloatArray
    seed: int

    @classmethod
    def simulate(cls, candidates: int, seed: int) -> CandidatePool:
        """Tune the first candidate by cross-validation. Each other one adds ten noise columns."""
        rng = create_random_state(spawn_seeds(seed, 1)[0])
        X, y = map(np.asarray, policies(TRAINING_ROWS + POPULATION_ROWS, seed))
        noise_columns = rng.standard_normal((NOISE_COLUMN_COUNT, len(y)))
        training_rows, population_rows = slice(TRAINING_ROWS), slice(TRAINING_ROWS, None)
        best_candidate = cv_grid(
            X[training_rows], y[training_rows], folds=FOLD_COUNT, progress=False
        ).best
        squared_errors = np.empty((POPULATION_ROWS, candidates))
        for candidate_index in range(candidates):
            added_count = NOISE_COLUMNS_PER_CANDIDATE if candidate_index else 0
            added_columns = noise_columns[rng.permutation(NOISE_COLUMN_COUNT)[:added_count]]
            design = np.vstack([X.T, added_columns]).T
            path = fit_path(
                design[training_rows],
                y[training_rows],
                alpha=best_candidate.alpha,
                lambdas=[best_candidate.lam],
            )
            squared_errors[:, candidate_index] = (
                y[population_rows] - path.predict(design[population_rows], lam=best_candidate.lam)
            ) ** 2
        return cls(squared_errors, seed)

    @property
    def true_errors(self) -> FloatArray:
        return self.squared_errors.mean(axis=0)

    def draw_test_scores(self, test_rows: int, repetitions: int) -> FloatArray:
        """Return each candidate's MSE on each test set, of shape (repetitions, n_candidates).

        Each shuffle of the population is partitioned into test sets. Every row is therefore used
        about equally often, which reduces the variance of an average over the test sets.
        """
        rng, sets_per_shuffle = create_random_state(self.seed), POPULATION_ROWS // test_rows
        scores = []
        for _ in range(math.ceil(repetitions / sets_per_shuffle)):
            rows = rng.permutation(POPULATION_ROWS)[: sets_per_shuffle * test_rows]
            scores.append(
                self.squared_errors[rows.reshape(sets_per_shuffle, test_rows)].mean(axis=1)
            )
        return np.vstack(scores)[:repetitions]

    def tabulate_results(self, scores: FloatArray) -> pd.DataFrame:
        """Return, for each test set, the scores of the first candidate and of the best one."""
        errors = self.true_errors
        columns = {
            "first: test score": scores[:, 0],
            "first: true error": errors[0],
            "winner: test score": scores.min(axis=1),
            "winner: true error": errors[scores.argmin(axis=1)],
        }
        return pd.DataFrame(columns, pd.RangeIndex(1, len(scores) + 1, name="repetition"))


def picking_on_test(
    repetitions: int = 1_000, *, candidates: int = 8, test_rows: int = 200, seed: int = 1
) -> Experiment:
    """Measure the optimism of choosing among models by their test scores.

    The candidates are fitted once, and only the test set is redrawn. The first is tuned by
    cross-validation, and each other one adds ten columns of pure noise to it.

    Parameters
    ----------
    repetitions : int, default 1000
        The number of test sets, from 2 to 10,000.
    candidates : int, default 8
        The number of models tried, from 1 to 64.
    test_rows : int, default 200
        The rows in each test set, from 1 to 2,000.
    seed : int, default 1
        The seed of all the simulated data.

    Returns
    -------
    Experiment
        With the columns "first: test score", "first: true error", "winner: test score" and
        "winner: true error". A true error is the MSE on a population of 20,000 rows.
    """
    repetitions = check_integer(repetitions, "repetitions", 2, MAX_REPETITIONS)
    test_rows = check_integer(test_rows, "test_rows", 1, MAX_TEST_ROWS)
    candidates = check_integer(candidates, "candidates", 1, MAX_CANDIDATES)
    pool = CandidatePool.simulate(candidates, seed)
    scores = pool.draw_test_scores(test_rows, repetitions)
    results = pool.tabulate_results(scores)
    about = (
        f"{repetitions:,} test sets of {test_rows:,} policies, from a simulated population of "
        f"{POPULATION_ROWS:,}. A true error is the MSE over that population. Candidates: "
        f"{candidates}, fitted once to {TRAINING_ROWS} other policies. The first is tuned by "
        f"cross-validation, and each of the rest adds a different {NOISE_COLUMNS_PER_CANDIDATE} "
        "useless fields."
    )
    mean_test_score, mean_true_error = results[["winner: test score", "winner: true error"]].mean()
    optimism_phrase = format_difference(mean_test_score, mean_true_error, "its true error")
    finding = (
        f"On average the winner's test score is {optimism_phrase}. The first candidate loses on "
        f"{np.mean(scores.argmin(axis=1) > 0):.0%} of the test sets."
    )
    return Experiment(about, results, finding)
