"""What the experiments share: their result, their repetitions and the true error of a model."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..core.display import Block, Printable
from ..core.typing import FloatArray
from ..core.validation import check_integer
from ..data import Portfolio, create_random_state
from ..model_selection import Split, cross_validate

FOLD_COUNT = 5
MAX_REPETITIONS = 10_000
MAX_ROWS = 10_000
POPULATION_ROWS = 20_000


@dataclass(frozen=True, eq=False, repr=False)
class Experiment(Printable):
    """The result of repeating a mistake, and the sound method, on many simulated data sets.

    Attributes
    ----------
    about : str
        The set-up, in sentences.
    results : pandas.DataFrame
        A row for each repetition.
    finding : str
        The outcome, in sentences.
    label : str
        What the numbers in `results` are, for an axis.
    """

    about: str
    results: pd.DataFrame
    finding: str
    label: str = "MSE"

    @property
    def table(self) -> pd.DataFrame:
        """Each column's mean and standard deviation over the repetitions."""
        return pd.DataFrame({"mean": self.results.mean(), "sd": self.results.std()})

    def _render_blocks(self) -> list[Block]:
        return [self.about, self.table.round(3), self.finding]


def spawn_seeds(seed: int, count: int) -> list[int]:
    """Return `count` unrelated seeds, so that runs with consecutive seeds share no data."""
    return create_random_state(seed).randint(2**31 - 1, size=count, dtype=np.int64).tolist()


def run_repetitions(
    run_repetition: Callable[[int], dict[str, float]], repetitions: int, seed: int
) -> pd.DataFrame:
    """Call `run_repetition` with a new seed each time, and return a row for each call."""
    repetitions = check_integer(repetitions, "repetitions", 2, MAX_REPETITIONS)
    runs = [run_repetition(repetition_seed) for repetition_seed in spawn_seeds(seed, repetitions)]
    return pd.DataFrame(runs, pd.RangeIndex(1, repetitions + 1, name="repetition"))


def format_difference(score: float, reference: float, name: str) -> str:
    """Describe how far `score` is from `reference`, which the text calls `name`."""
    distance, direction = abs(score - reference), "below" if score <= reference else "above"
    percentage = format_rounded(100 * distance / reference)
    return f"{format_rounded(distance)} ({percentage}%) {direction} {name}"


def format_mean_difference(scores: pd.Series, references: pd.Series) -> str:
    """Describe the difference of the means, with its standard error."""
    standard_error = format_rounded((scores - references).sem(), 1)
    description = format_difference(scores.mean(), references.mean(), f"the {references.name}")
    return f"{description}, with a standard error of {standard_error}"


def format_rounded(value: float, digits: int = 2) -> str:
    """Format `value` to `digits` significant digits, without separators or an exponent."""
    return np.format_float_positional(value, digits, fractional=False, trim="-")


def compute_true_error(population: Portfolio, predicted: FloatArray) -> float:
    """Return the expected MSE on new rows: the noise variance plus the mean squared bias."""
    assert population.noise_sd is not None
    return float(population.noise_sd**2 + np.mean((predicted - population.mean.to_numpy()) ** 2))


def fit_least_squares(X: FloatArray, y: FloatArray) -> tuple[float, FloatArray]:
    """Return the intercept and slopes. With no tuning, an experiment isolates one mistake."""
    means = X.mean(axis=0)
    X_centered = X - means
    slopes = np.linalg.solve(X_centered.T @ X_centered, X_centered.T @ y)
    return float(y.mean() - means @ slopes), slopes


def compute_cv_mse(
    predict_held_out: Callable[[Split], FloatArray], y: FloatArray, splits: list[Split]
) -> float:
    """Return the MSE over all rows of the predictions for each split's held-out rows."""
    predicted = np.empty(len(y))
    for split, predictions in zip(splits, cross_validate(predict_held_out, splits), strict=True):
        predicted[split.held_out_rows] = predictions
    return float(np.mean((y - predicted) ** 2))


def predict_by_least_squares(X: FloatArray, y: FloatArray, split: Split) -> FloatArray:
    """Fit least squares to the split's fitting rows, and predict its held-out rows."""
    intercept, slopes = fit_least_squares(X[split.fitting_rows], y[split.fitting_rows])
    return intercept + X[split.held_out_rows] @ slopes
