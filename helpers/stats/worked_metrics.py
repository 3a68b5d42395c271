"""Metrics laid out step by step, as they are calculated by hand."""

import numpy as np
lazy import pandas as pd

from ..core.display import WorkedCalculation
from ..core.formatting import format_number
from ..core.typing import FloatArray, VectorLike
from ..core.validation import is_pandas
from .families import Family, get_family
from .ranking import count_concordant_pairs
from .scoring import Metric, get_deviance_metric, get_metric_by_name


def working(
    metric: str | Metric,
    y: VectorLike,
    pred: VectorLike,
    weights: VectorLike | None = None,
    family: str | Family = "gaussian",
    power: float | None = None,
) -> WorkedCalculation:
    """Lay out the calculation of a metric as it is done by hand.

    Parameters
    ----------
    metric : {"mse", "rmse", "mae", "log_loss", "auc", "deviance"}
        The metric to calculate.
    y : array-like of shape (n,)
        The actual values.
    pred : array-like of shape (n,)
        The predicted means or probabilities.
    weights : array-like of shape (n,), optional
        Non-negative row weights.
    family : {"gaussian", "binomial", "poisson", "gamma", "tweedie"}, default "gaussian"
        The distribution of the response. Only the deviance uses it.
    power : float, optional
        The Tweedie variance power, strictly between 1 and 2. The default is 1.5.

    Returns
    -------
    WorkedCalculation
        The `table` of rows, its `sums`, the final `steps` and the `value`.
    """
    if not isinstance(metric, Metric):
        metric = get_metric_by_name(metric)
        if metric.is_deviance:
            metric = get_deviance_metric(get_family(family, power))
    actual, predicted, row_weights = metric.check_inputs(y, pred, weights)
    value = metric.score_predictions(actual, predicted, row_weights)
    if not metric.is_poolable:
        return _build_auc_calculation(actual, predicted, row_weights, value)

    columns = {"actual": actual, "predicted": predicted}
    if metric.is_deviance:
        loss_column, mean_label = "deviance", f"mean {metric.label}"
    elif metric.requires_binary_response:
        loss_column, mean_label = "loss", metric.label
        columns["probability of what happened"] = np.where(actual == 1, predicted, 1 - predicted)
    else:
        loss_column = "squared residual" if metric.is_squared_error else "absolute residual"
        mean_label = "MSE" if metric.is_squared_error else metric.label
        columns["residual"] = actual - predicted
    losses = columns[loss_column] = metric.compute_losses_from_means(actual, predicted)
    summed_columns: tuple[str, ...] = (loss_column,)
    if weights is not None:
        summed_columns = ("weight", f"weight × {loss_column}")
        columns["weight"] = row_weights
        columns[summed_columns[-1]] = row_weights * np.where(row_weights > 0, losses, 0.0)

    total_loss, total_weight = columns[summed_columns[-1]].sum(), row_weights.sum()
    mean_loss_text = format_number(total_loss / total_weight)
    ratio_text = f"{format_number(total_loss)} / {format_number(total_weight)}"
    steps = [f"{mean_label} = {ratio_text} = {mean_loss_text}"]
    if metric.is_root:
        steps.append(f"{metric.label} = √{mean_loss_text} = {format_number(value)}")
    index = pd.DataFrame(y).index if is_pandas(y) else pd.RangeIndex(1, len(actual) + 1)
    table = pd.DataFrame(columns, index=index)
    return WorkedCalculation(table, summed_columns, tuple(steps), value)


def _build_auc_calculation(
    y: FloatArray, pred: FloatArray, weights: FloatArray, value: float
) -> WorkedCalculation:
    headings = ("predicted", "events", "non-events", "pairs won")
    table = pd.DataFrame(dict(zip(headings, count_concordant_pairs(y, pred, weights), strict=True)))
    table.index += 1
    event_count, non_event_count, concordant_count = table[list(headings[1:])].sum()
    pair_count_text = format_number(event_count * non_event_count)
    steps = (
        "An event wins a pair from each non-event with a lower prediction, and half from a tie.",
        f"pairs = {format_number(event_count)} × {format_number(non_event_count)} = "
        f"{pair_count_text}",
        f"AUC = {format_number(concordant_count)} / {pair_count_text} = {format_number(value)}",
    )
    return WorkedCalculation(table, headings[1:], steps, value)
