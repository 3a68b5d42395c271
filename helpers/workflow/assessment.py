"""The single use of the test set, and the descriptive scores that may follow it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..core.display import Block, Printable
from ..core.errors import InputError
from ..core.formatting import format_list, format_number, format_numbers
from ..core.typing import FloatArray, IntArray
from ..core.validation import check_float, check_matrix, create_error
from ..design import Response
from ..model_selection import Grid, find_best_candidate
from ..stats import Metric
from .comparison import describe_new_levels
from .model import Model
from .model_state import compute_linear_predictor
from .preparation import TestData
from .training import TrainingData

BOOTSTRAP_COUNT = 1_000


@dataclass(frozen=True, eq=False, repr=False)
class Assessment(Printable):
    """The chosen model's score on the test set.

    Attributes
    ----------
    score : float
        The study's metric on the test rows.
    interval : tuple of float
        The middle 95% of 1,000 bootstrap draws of the test rows, by group if there are groups.
        It covers the sampling of the test rows, and not that of the training rows.
    metric : Metric
        The study's metric.
    null_score : float
        The score of a model without predictors, as in `Comparison.null_pooled`.
    unit : str
        The response's unit, or an empty string.
    predictions : pandas.DataFrame
        Each test row's `actual` and `predicted` value, with its `weights` and `exposure` if any.
    new_levels : dict
        For each factor, the number of test rows with a level that training never saw.
    has_current_plan : bool
        Whether the model without predictors is the current plan, with its overall level refitted.
    """

    score: float
    interval: tuple[float, float]
    metric: Metric
    null_score: float
    unit: str
    predictions: pd.DataFrame
    new_levels: dict[str, int]
    has_current_plan: bool = False

    @property
    def rows(self) -> int:
        """The number of test rows."""
        return len(self.predictions)

    @property
    def rmse(self) -> float | None:
        """The score as an RMSE, or None unless the metric is a squared error."""
        return self._convert_to_rmse(self.score) if self.metric.is_squared_error else None

    @property
    def rmse_interval(self) -> tuple[float, float] | None:
        """The interval of `rmse`."""
        low, high = map(self._convert_to_rmse, self.interval)
        return (low, high) if self.metric.is_squared_error else None

    @property
    def summary(self) -> str:
        """The score, its interval and the null score, in words."""
        score = _format_estimate(self.score, self.interval, self.metric.format_unit(self.unit))
        sentences = [f"On {self.rows:,} test rows, the {self.metric.label} is {score}."]
        if self.rmse is not None and self.rmse_interval and not self.metric.is_root:
            rmse = _format_estimate(self.rmse, self.rmse_interval, self.unit)
            sentences.append(f"That is an RMSE of {rmse}.")
        null_model = (
            "The current plan, rebased," if self.has_current_plan else "A model without predictors"
        )
        sentences.append(
            f"{null_model} has {self.metric.label} "
            f"{format_number(self.null_score, trim=False)}. The score speaks only for data like "
            "the test set."
        )
        return " ".join(sentences)

    def _convert_to_rmse(self, score: float) -> float:
        return score if self.metric.is_root else score**0.5

    def _render_blocks(self) -> list[Block]:
        return [self.summary, *describe_new_levels(self.new_levels)]


def _format_estimate(score: float, interval: tuple[float, float], unit: str) -> str:
    text, low, high = format_numbers([score, *interval], trim=False)
    if unit:
        text += f" ({unit})"
    if not np.isnan(interval[0]):
        text += f", with a 95% bootstrap interval of {low} to {high}"
    return text


@dataclass(frozen=True, eq=False, repr=False)
class DescriptiveScores(Printable):
    """Other candidates' test scores. It holds no model, because none of them can be chosen.

    Attributes
    ----------
    table : pandas.DataFrame
        Each candidate's `alpha`, `lam`, `score` and `role`: "chosen" or "descriptive".
    metric : Metric
        The study's metric.
    """

    table: pd.DataFrame
    metric: Metric

    @property
    def summary(self) -> str:
        """Why these scores can't be used to choose."""
        return (
            f"Each score is a test {self.metric.label}. The others only describe: picking one "
            "for its score here would turn the test set into a tuning set, and that score would "
            "flatter it. The chosen model stays the study's model."
        )

    def _render_blocks(self) -> list[Block]:
        return [self.table, self.summary]


def assess_model(model: Model, test: TestData, training: TrainingData) -> Assessment:
    """Score `model` on the test rows, exactly as it will be deployed."""
    spec = training.spec
    features, response = model.encoder.read_features(test.frame), model.definition.read(test.frame)
    eta = compute_linear_predictor(model, features, response.offset)
    null_scores = [
        spec.metric.score_linear_predictor(
            response.y, intercept + response.offset, response.weights
        )
        for intercept in training.fit_null_intercepts()
    ]
    prediction_columns = {
        "actual": response.observed,
        "predicted": spec.family.apply_inverse_link(eta) * response.scale,
    }
    if spec.weights is not None:
        prediction_columns["weights"] = response.row_weights
    if spec.exposure is not None:
        prediction_columns["exposure"] = response.exposure
    return Assessment(
        score=float(spec.metric.score_linear_predictor(response.y, eta, response.weights)),
        interval=_compute_bootstrap_interval(spec.metric, response, eta, test.groups, spec.seed),
        metric=spec.metric,
        null_score=float(max(null_scores) if spec.metric.higher_is_better else min(null_scores)),
        unit=spec.unit,
        predictions=pd.DataFrame(prediction_columns, test.frame.index),
        new_levels=model.encoder.count_new_level_rows(features),
        has_current_plan=spec.current_plan is not None,
    )


def score_candidates(
    model: Model, test: TestData, grid: Grid, candidates: Iterable[tuple[float, float]] | None
) -> DescriptiveScores:
    """Score `model` and `candidates`, by default each alpha's best, on the test rows."""
    if candidates is None:
        best_candidates = (
            find_best_candidate(grid.curve(alpha), grid.metric.higher_is_better)
            for alpha in grid.alphas
        )
        candidates = [(candidate.alpha, candidate.lam) for candidate in best_candidates]
    pairs = check_matrix(list(candidates), "candidates")[0]
    if pairs.shape[1] != 2:
        raise create_error(
            "candidates", "must be a list of (alpha, lam) pairs, as in [(0.5, 0.1)]."
        )
    design = model.encoder.transform(model.encoder.read_features(test.frame))
    response, chosen_pair = model.definition.read(test.frame), (model.alpha, model.lam)
    rows = []
    for alpha, lam in dict.fromkeys([chosen_pair, *map(tuple, pairs.tolist())]):
        if alpha not in grid.paths:
            message = f"α = {alpha:g} is not among the study's, {format_list(grid.alphas)}."
            raise InputError(message, parameter="candidates", value=alpha)
        intercept, coefs = grid.paths[alpha].at(check_float(lam, "lam", 0))
        eta = intercept + design @ coefs + response.offset
        score = float(grid.metric.score_linear_predictor(response.y, eta, response.weights))
        rows.append((alpha, lam, score, "chosen" if (alpha, lam) == chosen_pair else "descriptive"))
    table = pd.DataFrame(rows, columns=["alpha", "lam", "score", "role"])
    return DescriptiveScores(table, grid.metric)


def _compute_bootstrap_interval(
    metric: Metric, response: Response, eta: FloatArray, groups: IntArray | None, seed: int
) -> tuple[float, float]:
    """Return the middle 95% of the score when rows, or groups, are drawn with replacement."""
    clusters = np.arange(len(eta)) if groups is None else np.unique(groups, return_inverse=True)[1]
    cluster_count, y, weights = int(clusters.max()) + 1, response.y, response.weights
    if cluster_count < 2:
        return np.nan, np.nan
    if metric.is_poolable:
        losses = np.where(weights > 0, metric.compute_losses(y, eta), 0.0)
        totals = np.array([np.bincount(clusters, weights * losses), np.bincount(clusters, weights)])
    else:
        order = np.argsort(eta)  # rows that are already sorted are quick to rank in each draw
        clusters, y, eta, weights = clusters[order], y[order], eta[order], weights[order]

    generator = np.random.PCG64(seed)  # NumPy guarantees that its raw output is stable
    scores = []
    for _ in range(BOOTSTRAP_COUNT):
        drawn_clusters = (generator.random_raw(cluster_count) % cluster_count).astype(np.intp)
        multiplicities = np.bincount(drawn_clusters, minlength=cluster_count)
        if metric.is_poolable:
            total_loss, total_weight = totals @ multiplicities
            if total_weight:
                scores.append(metric.convert_mean_loss(total_loss / total_weight))
        else:
            with suppress(InputError):  # a draw with one class has no AUC
                drawn_weights = weights * multiplicities[clusters]
                scores.append(metric.score_linear_predictor(y, eta, drawn_weights))
    low, high = np.quantile(scores, [0.025, 0.975])
    return float(low), float(high)
