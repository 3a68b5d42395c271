"""What every challenger returns for one fold, and how its predicted means are scored."""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from ..core.typing import FloatArray
from ..design import Response
from ..stats import Family, Metric
from .training import TrainingData


@dataclass(frozen=True, eq=False)
class FoldPrediction:
    """A challenger's held-out means, on the scale of `Response.y`, or why it has none."""

    means: FloatArray
    choices: dict[str, object] = field(default_factory=dict)
    failure: str | None = None
    unscorable_setting_count: int = 0


class Challenger(Protocol):
    """A whole modelling procedure, which is repeated in each outer fold."""

    def predict_fold(self, fitting: TrainingData, held_out: TrainingData) -> FoldPrediction:
        """Learn everything from `fitting`, and predict `held_out` without reading its outcomes."""


def count_impossible_predictions(family: Family, response: Response, means: FloatArray) -> int:
    """Count the weighted rows whose mean is outside the family's range or rules out the outcome."""
    with np.errstate(invalid="ignore"):
        is_possible = np.isfinite(family.apply_link(means)) | (means == response.y)
    return int(np.count_nonzero(~is_possible & (response.weights > 0)))


def score_means(metric: Metric, response: Response, means: FloatArray) -> float:
    """Return the score of `means`, or NaN unless it is finite. Probabilities are clipped."""
    rows = np.flatnonzero(response.weights > 0)
    response, means, family = response.take(rows), means[rows], metric.family
    if not np.isfinite(means).all():
        return np.nan
    if metric.is_likelihood_based and family.is_probability:
        if ((means < 0) | (means > 1)).any():
            return np.nan
        # Scoring the log odds clips them exactly as it does for the penalized GLM.
        eta = family.apply_link(means)
        return float(metric.score_linear_predictor(response.y, eta, response.weights))
    if metric.is_likelihood_based and count_impossible_predictions(family, response, means):
        return np.nan
    score = metric.score_predictions(response.y, means, response.weights)
    return score if np.isfinite(score) else np.nan
