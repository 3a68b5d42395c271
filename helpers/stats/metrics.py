"""The metrics as functions of outcomes and predictions."""

from ..core.typing import VectorLike
from .families import Family, get_family
from .scoring import get_deviance_metric, get_metric_by_name


def mse(y: VectorLike, pred: VectorLike, weights: VectorLike | None = None) -> float:
    """Return the mean squared error. Lower is better.

    Parameters
    ----------
    y : array-like of shape (n,)
        The actual values.
    pred : array-like of shape (n,)
        The predicted means.
    weights : array-like of shape (n,), optional
        Non-negative row weights.

    Returns
    -------
    float
        The weighted mean of (y - pred)², in the square of the response's unit.
    """
    return get_metric_by_name("mse").score_predictions(y, pred, weights)


def rmse(y: VectorLike, pred: VectorLike, weights: VectorLike | None = None) -> float:
    """Return the root mean squared error. Lower is better.

    Parameters
    ----------
    y : array-like of shape (n,)
        The actual values.
    pred : array-like of shape (n,)
        The predicted means.
    weights : array-like of shape (n,), optional
        Non-negative row weights.

    Returns
    -------
    float
        The square root of `mse`, in the response's unit.
    """
    return get_metric_by_name("rmse").score_predictions(y, pred, weights)


def mae(y: VectorLike, pred: VectorLike, weights: VectorLike | None = None) -> float:
    """Return the mean absolute error. Lower is better.

    Parameters
    ----------
    y : array-like of shape (n,)
        The actual values.
    pred : array-like of shape (n,)
        The predicted means.
    weights : array-like of shape (n,), optional
        Non-negative row weights.

    Returns
    -------
    float
        The weighted mean of the absolute residuals, in the response's unit.
    """
    return get_metric_by_name("mae").score_predictions(y, pred, weights)


def log_loss(y: VectorLike, pred: VectorLike, weights: VectorLike | None = None) -> float:
    """Return the log loss of predicted probabilities. Lower is better.

    Parameters
    ----------
    y : array-like of shape (n,)
        The outcomes, as 0 and 1 or as booleans.
    pred : array-like of shape (n,)
        The predicted probabilities of an event, from 0 to 1.
    weights : array-like of shape (n,), optional
        Non-negative row weights.

    Returns
    -------
    float
        The weighted mean of -ln p for events and -ln(1 - p) for non-events. Probabilities are not
        clipped, so the loss is infinite if a prediction of 0 or 1 is wrong.
    """
    return get_metric_by_name("log_loss").score_predictions(y, pred, weights)


def auc(y: VectorLike, pred: VectorLike, weights: VectorLike | None = None) -> float:
    """Return the area under the ROC curve. Higher is better.

    Parameters
    ----------
    y : array-like of shape (n,)
        The outcomes, as 0 and 1 or as booleans. Both classes must occur.
    pred : array-like of shape (n,)
        Any score that ranks the rows, such as a probability or a linear predictor.
    weights : array-like of shape (n,), optional
        Non-negative row weights.

    Returns
    -------
    float
        The share of (event, non-event) pairs in which the event has the higher prediction,
        from 0 to 1. A tie counts half.
    """
    return get_metric_by_name("auc").score_predictions(y, pred, weights)


def deviance(
    y: VectorLike,
    pred: VectorLike,
    family: str | Family = "gaussian",
    weights: VectorLike | None = None,
    power: float | None = None,
) -> float:
    """Return the mean deviance of a row. Lower is better.

    Parameters
    ----------
    y : array-like of shape (n,)
        The actual values, within the family's range. The binomial family accepts proportions.
    pred : array-like of shape (n,)
        The predicted means, not the linear predictors.
    family : {"gaussian", "binomial", "poisson", "gamma", "tweedie"}, default "gaussian"
        The distribution of the response.
    weights : array-like of shape (n,), optional
        Non-negative row weights.
    power : float, optional
        The Tweedie variance power, strictly between 1 and 2. The default is 1.5.

    Returns
    -------
    float
        The weighted mean of the unit deviances. R's residual deviance is this times the total
        weight. It equals the MSE for the Gaussian family, and twice the log loss for 0/1 outcomes.
    """
    return get_deviance_metric(get_family(family, power)).score_predictions(y, pred, weights)
