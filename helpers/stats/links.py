"""The link functions of an ordinary GLM."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
lazy from scipy.special import ndtr, ndtri

from ..core.typing import FloatArray

# As in R, a mean and its derivative stay this far from the ends of their range.
EPSILON = float(np.finfo(float).eps)
MAX_LOGIT = 30.0

type Elementwise = Callable[[FloatArray], FloatArray]


@dataclass(frozen=True)
class Link:
    """A link function.

    Attributes
    ----------
    name : str
        R's name for it.
    apply, invert : callable
        Map the mean to the linear predictor, and back.
    differentiate : callable
        Maps the linear predictor and the mean to the mean's derivative in the linear predictor.
    power : float or None
        The exponent of a power link, which is 0 for the logarithm. None for a probability's link.
    ratio_name : str or None
        What an exponentiated coefficient is called, if it has a meaning.
    """

    name: str
    apply: Elementwise = field(repr=False)
    invert: Elementwise = field(repr=False)
    differentiate: Callable[[FloatArray, FloatArray], FloatArray] = field(repr=False)
    power: float | None = field(default=None, repr=False)
    ratio_name: str | None = field(default=None, repr=False)

    def __reduce__(self) -> tuple[Callable[[str], Link], tuple[str]]:
        return get_link, (self.name,)  # the fields are lambdas, which can't be pickled


def _clip_probability(mean: FloatArray) -> FloatArray:
    return np.clip(mean, EPSILON, 1 - EPSILON)


def _invert_logit(eta: FloatArray) -> FloatArray:
    odds = np.exp(eta)
    odds[eta < -MAX_LOGIT], odds[eta > MAX_LOGIT] = EPSILON, 1 / EPSILON
    return odds / (1 + odds)


def _differentiate_logit(eta: FloatArray, _mean: FloatArray) -> FloatArray:
    odds = np.exp(-np.abs(eta))
    return np.where(np.abs(eta) > MAX_LOGIT, EPSILON, odds / (1 + odds) ** 2)


IDENTITY = Link("identity", lambda mean: mean, lambda eta: eta, lambda eta, _: np.ones_like(eta), 1)
LOG = Link(
    "log", np.log, lambda eta: np.maximum(np.exp(eta), EPSILON), lambda _, mean: mean, 0, "ratio"
)
INVERSE = Link("inverse", np.reciprocal, np.reciprocal, lambda _, mean: -(mean**2), -1)
INVERSE_SQUARE = Link(
    "1/mu^2", lambda mean: mean**-2.0, lambda eta: eta**-0.5, lambda _, mean: -(mean**3) / 2, -2
)
LOGIT = Link(
    "logit",
    lambda mean: np.log(mean / (1 - mean)),
    _invert_logit,
    _differentiate_logit,
    ratio_name="odds ratio",
)
PROBIT = Link(
    "probit",
    lambda mean: ndtri(mean),
    lambda eta: _clip_probability(ndtr(eta)),
    lambda eta, _: np.maximum(np.exp(-(eta**2) / 2) / np.sqrt(2 * np.pi), EPSILON),
)
CLOGLOG = Link(
    "cloglog",
    lambda mean: np.log(-np.log1p(-mean)),
    lambda eta: _clip_probability(-np.expm1(-np.exp(eta))),
    lambda eta, _: np.maximum(np.exp(eta - np.exp(eta)), EPSILON),
    ratio_name="hazard ratio",
)
LINKS = {
    link.name: link for link in (IDENTITY, LOG, INVERSE, INVERSE_SQUARE, LOGIT, PROBIT, CLOGLOG)
}


def get_link(name: str) -> Link:
    """Return the link that R calls `name`."""
    return LINKS[name]
