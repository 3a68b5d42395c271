"""Each family's loss, with its first and second derivative in the linear predictor `eta`.

A loss is one row's negative log-likelihood, without the terms that do not depend on `eta`.
These functions run on NumPy arrays, and the elastic-net solver compiles the same code for SIMD
vectors. They may therefore use only arithmetic, `>`, `abs`, `exp` and `log1p`, and no branches.
"""

from collections.abc import Callable

from numpy import exp, log1p

from ..core.typing import FloatArray

type LossDerivatives = tuple[FloatArray, FloatArray, FloatArray | float]
type LossFunction = Callable[[FloatArray, FloatArray, float], LossDerivatives]


def compute_gaussian_loss(y: FloatArray, eta: FloatArray, power: float) -> LossDerivatives:
    return (eta - y) * (eta - y) / 2, eta - y, 1.0


def compute_binomial_loss(y: FloatArray, eta: FloatArray, power: float) -> LossDerivatives:
    # The odds of the less likely class are at most 1, so `exp` cannot overflow.
    odds = exp(-abs(eta))
    min_probability = odds / (1 + odds)
    predicted_class = (eta > 0) * 1.0
    loss = log1p(odds) + (predicted_class - y) * eta
    gradient = (predicted_class - y) + (1 - 2 * predicted_class) * min_probability
    return loss, gradient, min_probability * (1 - min_probability)


def compute_poisson_loss(y: FloatArray, eta: FloatArray, power: float) -> LossDerivatives:
    mean = exp(eta)
    return mean - y * eta, mean - y, mean


def compute_gamma_loss(y: FloatArray, eta: FloatArray, power: float) -> LossDerivatives:
    ratio = y * exp(-eta)
    return ratio + eta, 1 - ratio, ratio


def compute_tweedie_loss(y: FloatArray, eta: FloatArray, power: float) -> LossDerivatives:
    mean_term = exp((2 - power) * eta)
    # Masking the exponent where y is 0 avoids 0 * inf.
    response_term = y * exp((1 - power) * eta * (y > 0))
    loss = mean_term * (1 / (2 - power)) + response_term * (1 / (power - 1))
    return loss, mean_term - response_term, (2 - power) * mean_term + (power - 1) * response_term
