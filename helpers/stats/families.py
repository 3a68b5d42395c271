"""The five GLM families, each defined once for the solvers and the metrics."""

from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Literal

import numpy as np

from ..core.typing import FloatArray, VectorLike
from ..core.validation import (
    check_choice,
    check_float,
    check_probabilities,
    check_rows,
    check_vector,
    create_error,
)
from . import losses
from .losses import LossDerivatives, LossFunction

# A float or an array of floats. A function that takes one returns the same shape.
type FloatOrArray = Any


@dataclass(frozen=True)
class Family:
    """A distribution for the response, with its link. Get one from `get_family`.

    Attributes
    ----------
    name : str
        The value of the `family` parameter.
    power : float
        The exponent of the mean in the variance function.
    label : str
        The name as it is written inside a sentence.
    deviance_label : str
        The name of the family's deviance as a metric.
    link_name : {"identity", "logit", "log"}
        The link function.
    loss_function : callable
        Maps (y, eta, power) to each row's loss and its first two derivatives in eta.
    is_quadratic : bool
        The loss is quadratic in the linear predictor, so a fit is a least-squares problem.
    is_probability : bool
        The mean is a probability, and the response an outcome or a proportion.
    is_count : bool
        The response counts events.
    is_positive : bool
        The response must be greater than zero.
    is_nonnegative : bool
        The response is zero or positive, with no upper bound.
    has_free_power : bool
        The user chooses `power`.
    exposure_mode : {"offset", "weight"} or None
        An exposure enters as a log offset, as the weight of a rate, or is not allowed.
    """

    name: str
    power: float
    _: KW_ONLY
    label: str = field(repr=False)
    deviance_label: str = field(repr=False)
    link_name: Literal["identity", "logit", "log"] = field(repr=False)
    loss_function: LossFunction = field(repr=False)
    is_quadratic: bool = field(default=False, repr=False)
    is_probability: bool = field(default=False, repr=False)
    is_count: bool = field(default=False, repr=False)
    is_positive: bool = field(default=False, repr=False)
    is_nonnegative: bool = field(default=False, repr=False)
    has_free_power: bool = field(default=False, repr=False)
    exposure_mode: Literal["offset", "weight"] | None = field(default=None, repr=False)

    def compute_loss_derivatives(self, y: FloatArray, eta: FloatArray) -> LossDerivatives:
        """Return each row's loss, and its first and second derivative in `eta`."""
        return self.loss_function(y, eta, self.power)

    def apply_link(self, mean: FloatOrArray) -> FloatOrArray:
        """Return the linear predictor for `mean`. It is infinite at the boundary of the range."""
        with np.errstate(divide="ignore"):
            if self.link_name == "logit":
                return np.log(mean) - np.log1p(-mean)
            return np.log(mean) if self.link_name == "log" else mean

    def apply_inverse_link(self, eta: FloatOrArray) -> FloatOrArray:
        """Return the mean for the linear predictor `eta`."""
        with np.errstate(over="ignore"):
            if self.link_name == "logit":
                return 1 / (1 + np.exp(-eta))
            return np.exp(eta) if self.link_name == "log" else eta

    def compute_variance(self, mean: FloatOrArray) -> FloatOrArray:
        """Return the variance function at `mean`: the variance divided by the dispersion."""
        return mean * (1 - mean) if self.is_probability else mean**self.power

    def compute_saturated_loss(self, y: FloatArray) -> FloatArray:
        """Return each row's loss when its mean equals `y`. At the boundary of the range it is 0."""
        eta = self.apply_link(y)
        is_interior = np.isfinite(eta)
        row_losses = self.compute_loss_derivatives(y, np.where(is_interior, eta, 0.0))[0]
        return np.where(is_interior, row_losses, 0.0)

    def compute_deviance_from_eta(self, y: FloatArray, eta: FloatArray) -> FloatArray:
        """Return each row's unit deviance at the finite linear predictor `eta`."""
        with np.errstate(over="ignore", invalid="ignore"):
            excess_loss = self.compute_loss_derivatives(y, eta)[0] - self.compute_saturated_loss(y)
            deviances = np.maximum(2 * excess_loss, 0.0)
        return np.where(np.isnan(deviances), np.inf, deviances)

    def compute_unit_deviance(self, y: FloatArray, mean: FloatArray) -> FloatArray:
        """Return each row's unit deviance, which is infinite for a wrong `mean` at the boundary."""
        eta = self.apply_link(mean)
        is_interior = np.isfinite(eta)
        if is_interior.all():
            return self.compute_deviance_from_eta(y, eta)
        interior_deviances = self.compute_deviance_from_eta(y, np.where(is_interior, eta, 0.0))
        return np.where(is_interior, interior_deviances, np.where(y == mean, 0.0, np.inf))

    def check_response(self, y: VectorLike, parameter: str = "y") -> FloatArray:
        """Return `y` as a vector, or raise at the first row outside this family's range."""
        if self.is_probability:
            return check_probabilities(y, parameter)
        values = check_vector(y, parameter)
        if self.is_positive:
            hint = "Keep only the rows with a cost, or use the Tweedie family, which allows 0."
            check_rows(values > 0, y, parameter, f"be positive for the {self.name} family", hint)
        elif self.is_nonnegative:
            requirement = f"not be negative for the {self.name} family"
            hint = "Correct that row, or choose another family."
            check_rows(values >= 0, y, parameter, requirement, hint)
        return values


GAUSSIAN = Family(
    "gaussian",
    0.0,
    label="Gaussian",
    deviance_label="deviance",
    link_name="identity",
    loss_function=losses.compute_gaussian_loss,
    is_quadratic=True,
)
BINOMIAL = Family(
    "binomial",
    1.0,
    label="binomial",
    deviance_label="binomial deviance",
    link_name="logit",
    loss_function=losses.compute_binomial_loss,
    is_probability=True,
)
POISSON = Family(
    "poisson",
    1.0,
    label="Poisson",
    deviance_label="Poisson deviance",
    link_name="log",
    loss_function=losses.compute_poisson_loss,
    is_count=True,
    is_nonnegative=True,
    exposure_mode="offset",
)
GAMMA = Family(
    "gamma",
    2.0,
    label="gamma",
    deviance_label="Gamma deviance",
    link_name="log",
    loss_function=losses.compute_gamma_loss,
    is_positive=True,
)
TWEEDIE = Family(
    "tweedie",
    1.5,
    label="Tweedie",
    deviance_label="Tweedie deviance",
    link_name="log",
    loss_function=losses.compute_tweedie_loss,
    is_nonnegative=True,
    has_free_power=True,
    exposure_mode="weight",
)
FAMILIES = {family.name: family for family in (GAUSSIAN, BINOMIAL, POISSON, GAMMA, TWEEDIE)}


def get_family(family: str | Family, power: float | None = None) -> Family:
    """Return the family named `family`. `power` is the Tweedie variance power, by default 1.5."""
    if isinstance(family, Family):
        return family
    name = check_choice(family, FAMILIES, "family")
    if power is None:
        return FAMILIES[name]
    if not FAMILIES[name].has_free_power:
        problem = f"belongs to the tweedie family, not the {name}."
        raise create_error("power", problem, value=power, hint="Leave it out.")
    if not 1 < check_float(power, "power") < 2:
        raise create_error(
            "power",
            f"must lie strictly between 1 and 2, but found {power}.",
            value=power,
            hint="For 1 use the poisson family, and for 2 the gamma.",
        )
    return replace(FAMILIES[name], power=float(power))
