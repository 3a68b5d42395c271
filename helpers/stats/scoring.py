"""Metrics as objects: each one's traits, its row losses and how its scores pool."""

from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

import numpy as np

from ..core.errors import InputError
from ..core.typing import FloatArray, VectorLike
from ..core.validation import (
    check_choice,
    check_probabilities,
    check_rows,
    check_same_rows,
    check_vector,
    check_weights,
    create_error,
)
from .families import BINOMIAL, GAUSSIAN, Family, get_family
from .ranking import compute_auc

# As in R, cross-validation clips probabilities to [1e-5, 1 - 1e-5].
MAX_LOG_ODDS = float(np.log((1 - 1e-5) / 1e-5))

# A float for one model, or an array with an entry for each model.
type Scores = Any


@dataclass(frozen=True)
class Metric:
    """A way to score one family's predictions. `get_metric` returns one.

    Attributes
    ----------
    name : str
        The value of the `metric` parameter.
    family : Family
        The family whose predictions it scores.
    label : str
        The name as it is written inside a sentence.
    higher_is_better : bool
        The best score is the highest.
    is_deviance : bool
        The score is the mean deviance, so its formula depends on `family`.
    is_poolable : bool
        Each row has a loss, so the folds' scores determine the score over all their rows.
    is_root : bool
        The score is the square root of the mean loss.
    requires_binary_response : bool
        Every outcome must be 0 or 1.
    residual_power : int or None
        A row's loss is its absolute residual to this power, if it is not None.
    max_score : float
        The upper bound of the score. The lower bound is 0.
    is_requested_as_deviance : bool
        This is the MSE, requested as the Gaussian "deviance". R labels that request differently.
    """

    name: str
    family: Family
    _: KW_ONLY
    label: str = field(repr=False)
    higher_is_better: bool = field(default=False, repr=False)
    is_deviance: bool = field(default=False, repr=False)
    is_poolable: bool = field(default=True, repr=False)
    is_root: bool = field(default=False, repr=False)
    requires_binary_response: bool = field(default=False, repr=False)
    residual_power: int | None = field(default=None, repr=False)
    max_score: float = field(default=np.inf, repr=False)
    is_requested_as_deviance: bool = field(default=False, repr=False, compare=False)

    @property
    def is_squared_error(self) -> bool:
        """Whether this is the MSE or its root."""
        return self.residual_power == 2

    @property
    def is_likelihood_based(self) -> bool:
        """Whether this is the deviance or the log loss."""
        return self.is_poolable and self.residual_power is None

    @property
    def deviance_multiple(self) -> float | None:
        """A row's loss divided by its deviance, or None if the two are not proportional."""
        if self.is_deviance or (self.is_squared_error and self.family.is_quadratic):
            return 1.0
        return 0.5 if self.is_likelihood_based else None

    def format_unit(self, response_unit: str | None = None) -> str:
        """Return the score's unit for a response in `response_unit`, or "" if it has none."""
        if not response_unit or self.residual_power is None:
            return ""
        is_squared = self.is_squared_error and not self.is_root
        return f"{response_unit}, squared" if is_squared else response_unit

    def convert_mean_loss(self, mean_loss: Scores) -> Scores:
        """Return the score that corresponds to `mean_loss`."""
        return np.sqrt(mean_loss) if self.is_root else mean_loss

    def pool_scores(self, scores: VectorLike, sizes: VectorLike) -> Scores:
        """Return the score over all rows, from the folds' `scores` (last axis) and weights."""
        if not self.is_poolable:
            raise InputError(
                "Fold AUCs don't pool: AUC compares pairs of rows, across folds too.",
                parameter="metric",
                value=self.name,
            )
        losses = np.square(scores) if self.is_root else np.asarray(scores)
        return self._score_losses(losses, np.asarray(sizes, dtype=float))

    def compute_losses(self, y: FloatArray, eta: FloatArray) -> FloatArray:
        """Return each row's loss, with probabilities clipped. `eta` has shape (..., n)."""
        if not self.is_poolable:
            raise InputError(
                "AUC compares pairs of rows, so one row has no loss.",
                parameter="metric",
                value=self.name,
            )
        if not self.is_likelihood_based:
            return self.compute_losses_from_means(y, self.family.apply_inverse_link(eta))
        if self.family.is_probability:
            eta = np.clip(eta, -MAX_LOG_ODDS, MAX_LOG_ODDS)
        if self.is_deviance:
            return self.family.compute_deviance_from_eta(y, eta)
        return self.family.compute_loss_derivatives(y, eta)[0]

    def compute_losses_from_means(self, y: FloatArray, pred: FloatArray) -> FloatArray:
        """Return each row's loss, without validation or clipping."""
        if self.is_likelihood_based:
            deviances = self.family.compute_unit_deviance(y, pred)
            return deviances if self.is_deviance else deviances / 2
        with np.errstate(over="ignore"):
            return np.square(y - pred) if self.is_squared_error else np.abs(y - pred)

    def score_linear_predictor(
        self, y: FloatArray, eta: FloatArray, weights: FloatArray | None = None
    ) -> Scores:
        """Return the score over the last axis of `eta`, without validation."""
        weights = np.ones(len(y)) if weights is None else weights
        if self.is_poolable:
            return self._score_losses(self.compute_losses(y, eta), weights)
        scores = [compute_auc(y, model_eta, weights) for model_eta in eta.reshape(-1, len(y))]
        return np.reshape(scores, eta.shape[:-1])[()]

    def score_predictions(
        self, y: VectorLike, pred: VectorLike, weights: VectorLike | None = None
    ) -> float:
        """Validate the arguments and return the score of the predicted means `pred`."""
        y, pred, weights = self.check_inputs(y, pred, weights)
        if not self.is_poolable:
            return compute_auc(y, pred, weights)
        return float(self._score_losses(self.compute_losses_from_means(y, pred), weights))

    def check_inputs(
        self, y: VectorLike, pred: VectorLike, weights: VectorLike | None
    ) -> tuple[FloatArray, FloatArray, FloatArray]:
        """Return the arguments as vectors, or raise unless they are in this metric's domain."""
        actual, predicted = check_vector(y, "y"), check_vector(pred, "pred")
        if self.requires_binary_response:
            hint = "Outcomes come first, then predictions; code an event as 1."
            check_rows((actual == 0) | (actual == 1), y, "y", "be 0 or 1", hint)
        if self.is_likelihood_based:
            self.family.check_response(y)
            hint = "Give predicted means, not linear predictors."
            if self.family.is_probability:
                check_probabilities(pred, "pred")
            elif self.family.is_positive:
                requirement = f"be positive for the {self.family.name} family"
                check_rows(predicted > 0, pred, "pred", requirement, hint)
            elif self.family.is_nonnegative:
                check_rows(predicted >= 0, pred, "pred", "not be negative for this family", hint)
        row_weights = check_weights(weights, len(actual))
        check_same_rows(y=y, pred=pred, weights=weights)
        return actual, predicted, row_weights

    def _score_losses(self, losses: FloatArray, weights: FloatArray) -> Scores:
        if not weights.all():  # an infinite loss times a weight of 0 would be NaN
            losses, weights = losses[..., weights > 0], weights[weights > 0]
        return self.convert_mean_loss(losses @ weights / weights.sum())


DEVIANCE = Metric("deviance", GAUSSIAN, label=GAUSSIAN.deviance_label, is_deviance=True)
MSE = Metric("mse", GAUSSIAN, label="MSE", residual_power=2)
METRICS = {
    metric.name: metric
    for metric in (
        DEVIANCE,
        MSE,
        Metric("rmse", GAUSSIAN, label="RMSE", residual_power=2, is_root=True),
        Metric("mae", GAUSSIAN, label="MAE", residual_power=1),
        Metric("log_loss", BINOMIAL, label="log loss", requires_binary_response=True),
        Metric(
            "auc",
            BINOMIAL,
            label="AUC",
            higher_is_better=True,
            is_poolable=False,
            requires_binary_response=True,
            max_score=1.0,
        ),
    )
}


def get_metric_by_name(metric: str | Metric) -> Metric:
    """Return the metric with its default family. "log loss" and "log-loss" mean "log_loss"."""
    if isinstance(metric, Metric):
        return metric
    name = metric.replace(" ", "_").replace("-", "_") if isinstance(metric, str) else metric
    return METRICS[check_choice(name, METRICS, "metric")]


def get_deviance_metric(family: Family) -> Metric:
    return replace(DEVIANCE, family=family, label=family.deviance_label)


def get_metric(metric: str | Metric | None, family: str | Family) -> Metric:
    """Return the metric for a model of `family`. None is the deviance: if Gaussian, the MSE."""
    family = get_family(family)
    is_requested = metric is not None
    metric = DEVIANCE if metric is None else get_metric_by_name(metric)
    if metric.requires_binary_response and not family.is_probability:
        raise create_error(
            "metric",
            f"can't be {metric.name!r} for the {family.name} family: it scores yes-or-no outcomes.",
            value=metric.name,
            hint="Choose 'deviance', 'mse', 'rmse' or 'mae'.",
        )
    if metric.is_deviance and family.is_quadratic:
        return replace(MSE, is_requested_as_deviance=is_requested)
    if metric.is_deviance:
        return get_deviance_metric(family)
    return replace(metric, family=family)
