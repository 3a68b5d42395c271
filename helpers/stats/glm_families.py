"""The seven families of an ordinary GLM, with a choice of link and with R's likelihoods."""

import re
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field, replace

import numpy as np
lazy from scipy.special import gammaln, xlog1py, xlogy

from ..core.typing import FloatArray, VectorLike
from ..core.validation import check_choice, check_rows, check_vector, create_error
from .families import BINOMIAL, GAMMA, GAUSSIAN, POISSON, TWEEDIE, Family, get_family
from .links import LINKS, Link

# Maps (y, mean, weights, deviance) to the maximized log-likelihood.
type LogLikelihood = Callable[[FloatArray, FloatArray, FloatArray, float], float]


@dataclass(frozen=True)
class GLMFamily:
    """A distribution and a link for `fit_glm`. Get one from `get_glm_family`.

    Attributes
    ----------
    name : str
        The value of the `family` parameter.
    link : Link
        The link function. Its `name` is the value of the `link` parameter.
    power : float
        The exponent of the mean in the variance function, unless the family is binomial.
    label, r_name : str
        The name inside a sentence, and in R.
    link_names : tuple of str
        The links that the family allows, with the default first.
    penalized_family : Family or None
        The family of the penalized models that has the same deviance, if there is one.
    log_likelihood : callable or None
        None if R reports no AIC for the family.
    has_dispersion : bool
        The dispersion is estimated, and not fixed at 1.
    """

    name: str
    link: Link
    power: float
    _: KW_ONLY
    label: str = field(repr=False)
    r_name: str = field(repr=False)
    link_names: tuple[str, ...] = field(repr=False)
    penalized_family: Family | None = field(repr=False)
    log_likelihood: LogLikelihood | None = field(repr=False)
    has_dispersion: bool = field(repr=False)

    @property
    def is_probability(self) -> bool:
        """Whether the mean is a probability."""
        return self.penalized_family is not None and self.penalized_family.is_probability

    @property
    def is_gaussian(self) -> bool:
        """Whether the deviance is a sum of squares."""
        return self.penalized_family is not None and self.penalized_family.is_quadratic

    @property
    def has_free_power(self) -> bool:
        """Whether the user chooses `power`."""
        return self.penalized_family is not None and self.penalized_family.has_free_power

    @property
    def separation_family(self) -> Family | None:
        """The family whose test for separation applies, or None if no outcome can be separated."""
        if self.link.power is None:
            return BINOMIAL
        allows_zero = self.is_probability or (
            self.penalized_family is not None and self.penalized_family.is_nonnegative
        )
        return POISSON if allows_zero and self.link.power <= 0 else None

    def check_response(self, y: VectorLike, parameter: str = "y") -> FloatArray:
        """Return `y` as a vector, or raise at the first row outside the family's range."""
        if self.penalized_family is not None:
            return self.penalized_family.check_response(y, parameter)
        values = check_vector(y, parameter)
        hint = "Keep only the rows with a cost, or use the Tweedie family, which allows 0."
        check_rows(values > 0, y, parameter, f"be positive for the {self.label} family", hint)
        return values

    def compute_variance(self, mean: FloatArray) -> FloatArray:
        """Return the variance function at `mean`."""
        return (
            mean**self.power
            if self.penalized_family is None
            else self.penalized_family.compute_variance(mean)
        )

    def compute_unit_deviance(self, y: FloatArray, mean: FloatArray) -> FloatArray:
        """Return each row's deviance before weighting."""
        if self.penalized_family is None:
            return (y - mean) ** 2 / (y * mean**2)
        return self.penalized_family.compute_unit_deviance(y, mean)

    def compute_initial_mean(self, y: FloatArray, weights: FloatArray) -> FloatArray:
        """Return the means from which R starts: `y`, moved away from the ends of its range."""
        if self.is_probability:
            return (weights * y + 0.5) / (weights + 1)
        if self.penalized_family is not None and self.penalized_family.is_count:
            return y + 0.1
        return np.where(y == 0, 0.1, y) if self.has_free_power else y

    def is_valid_mean(self, mean: FloatArray) -> bool:
        """Return whether every mean is inside the family's range."""
        lower = -np.inf if self.is_gaussian else 0.0
        upper = 1.0 if self.is_probability else np.inf
        return bool(lower < mean.min() and mean.max() < upper)

    def count_parameters(self, rank: int) -> int:
        """Return the number of parameters that the AIC charges for."""
        return rank + 1 if self.has_dispersion else rank


def _compute_gaussian_log_likelihood(
    y: FloatArray, _mean: FloatArray, weights: FloatArray, deviance: float
) -> float:
    row_count = len(y)
    return (np.log(weights).sum() - row_count * (np.log(2 * np.pi * deviance / row_count) + 1)) / 2


def _compute_binomial_log_likelihood(
    y: FloatArray, mean: FloatArray, weights: FloatArray, _deviance: float
) -> float:
    trials, events = np.round(weights), np.round(weights * y)
    log_binomial_coefficients = (
        gammaln(trials + 1) - gammaln(events + 1) - gammaln(trials - events + 1)
    )
    return float(
        np.sum(log_binomial_coefficients + xlogy(events, mean) + xlog1py(trials - events, -mean))
    )


def _compute_poisson_log_likelihood(
    y: FloatArray, mean: FloatArray, weights: FloatArray, _deviance: float
) -> float:
    if (np.abs(y - np.round(y)) > 1e-9 * np.maximum(y, 1)).any():
        return -np.inf  # a fraction has probability 0
    return float(weights @ (xlogy(y, mean) - mean - gammaln(y + 1)))


def _compute_gamma_log_likelihood(
    y: FloatArray, mean: FloatArray, weights: FloatArray, deviance: float
) -> float:
    shape = weights.sum() / deviance
    scaled_response = shape * y / mean
    return float(
        weights @ (shape * np.log(scaled_response) - scaled_response - np.log(y) - gammaln(shape))
    )


def _compute_inverse_gaussian_log_likelihood(
    y: FloatArray, _mean: FloatArray, weights: FloatArray, deviance: float
) -> float:
    total_weight = weights.sum()
    return (
        -(
            total_weight * (np.log(2 * np.pi * deviance / total_weight) + 1)
            + 3 * weights @ np.log(y)
        )
        / 2
    )


def _define_family(
    name: str,
    penalized_family: Family | None,
    link_names: tuple[str, ...],
    log_likelihood: LogLikelihood | None,
    *,
    label: str | None = None,
    r_name: str | None = None,
    has_dispersion: bool = True,
) -> GLMFamily:
    return GLMFamily(
        name,
        LINKS[link_names[0]],
        3.0 if penalized_family is None else penalized_family.power,
        label=label or (name if penalized_family is None else penalized_family.label),
        r_name=r_name or name,
        link_names=link_names,
        penalized_family=penalized_family,
        log_likelihood=log_likelihood,
        has_dispersion=has_dispersion,
    )


_LINK_NAMES_WITH_LOG_DEFAULT = ("log", "identity", "inverse")
_FAMILIES = (
    _define_family(
        "gaussian", GAUSSIAN, ("identity", "log", "inverse"), _compute_gaussian_log_likelihood
    ),
    _define_family(
        "binomial",
        BINOMIAL,
        ("logit", "probit", "cloglog", "log", "identity"),
        _compute_binomial_log_likelihood,
        has_dispersion=False,
    ),
    _define_family(
        "poisson",
        POISSON,
        _LINK_NAMES_WITH_LOG_DEFAULT,
        _compute_poisson_log_likelihood,
        has_dispersion=False,
    ),
    _define_family(
        "quasipoisson", POISSON, _LINK_NAMES_WITH_LOG_DEFAULT, None, label="quasi-Poisson"
    ),
    _define_family(
        "gamma",
        GAMMA,
        ("inverse", "log", "identity"),
        _compute_gamma_log_likelihood,
        r_name="Gamma",
    ),
    _define_family(
        "inverse_gaussian",
        None,
        ("1/mu^2", *_LINK_NAMES_WITH_LOG_DEFAULT),
        _compute_inverse_gaussian_log_likelihood,
        label="inverse Gaussian",
        r_name="inverse.gaussian",
    ),
    _define_family("tweedie", TWEEDIE, _LINK_NAMES_WITH_LOG_DEFAULT, None, r_name="Tweedie"),
)
GLM_FAMILIES = {family.name: family for family in _FAMILIES}


def get_glm_family(
    family: str | Family | GLMFamily, link: str | None = None, power: float | None = None
) -> GLMFamily:
    """Return the family with `link`, by default R's. A `Family` keeps its own link and power."""
    if isinstance(family, GLMFamily):
        return family
    if isinstance(family, Family):
        glm_family = GLM_FAMILIES[family.name]
        return replace(
            glm_family,
            link=LINKS[link or family.link_name],
            power=family.power,
            penalized_family=family,
        )
    names_by_normalized_name = {name.replace("_", ""): name for name in GLM_FAMILIES}
    normalized_name = re.sub(r"[-_. ]", "", str(family)).lower()
    glm_family = GLM_FAMILIES[
        check_choice(names_by_normalized_name.get(normalized_name, family), GLM_FAMILIES, "family")
    ]
    if power is not None:
        if not glm_family.has_free_power:
            problem = f"belongs to the tweedie family, not the {glm_family.name}."
            raise create_error("power", problem, value=power, hint="Leave it out.")
        penalized_family = get_family(glm_family.name, power)
        glm_family = replace(
            glm_family, power=penalized_family.power, penalized_family=penalized_family
        )
    if link is None:
        return glm_family
    return replace(glm_family, link=LINKS[check_choice(link, glm_family.link_names, "link")])
