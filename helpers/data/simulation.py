"""Simulated portfolios whose true coefficients are known.

The coefficients do not depend on the seed, so another seed gives new rows of the same population.
Values are rounded, so that floating-point differences between platforms do not change them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import RandomState

from ..core.typing import FloatArray
from ..core.validation import check_choice, check_float, check_integer, check_vector, create_error
from ..stats import get_family
from .example import Example, create_dummies, create_random_state

MAX_CELLS = 100_000_000
MAX_ROWS = 5_000_000
INTERCEPT = "(Intercept)"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Portfolio(Example):
    """An `Example` that was simulated, with the model that produced it.

    Attributes
    ----------
    truth : pandas.Series
        The true coefficients on the link's scale: "(Intercept)", then the columns of `X`.
    mean : pandas.Series of shape (n_rows,)
        Each row's true expected response.
    noise_sd : float or None
        The standard deviation of a Gaussian response about `mean`.
    offset : pandas.Series or None
        The natural logarithm of the exposure, if the response depends on it.
    weights : pandas.Series or None
        The claim counts, if the response is an average claim.
    """

    truth: pd.Series
    mean: pd.Series
    noise_sd: float | None = None
    offset: pd.Series | None = None
    weights: pd.Series | None = None


def _compute_linear_predictor(X: pd.DataFrame, truth: pd.Series) -> pd.Series:
    return truth[INTERCEPT] + X @ truth.drop(INTERCEPT)


def _draw_correlated_normal(
    random_state: RandomState, base: FloatArray, correlation: float
) -> FloatArray:
    """Draw a standard normal column with `correlation` to the standard normal `base`."""
    return correlation * base + np.sqrt(1 - correlation**2) * random_state.standard_normal(
        len(base)
    )


def _draw_total_cost(
    random_state: RandomState, claims: FloatArray, severity: FloatArray
) -> FloatArray:
    """Draw sums of exponential claims. With Poisson `claims`, they are Tweedie of power 1.5."""
    return random_state.gamma(claims, severity)


def policies(rows: int = 1000, seed: int = 1) -> Portfolio:
    """Simulate claim severity from three correlated pairs of numeric predictors.

    Parameters
    ----------
    rows : int, optional
        The number of rows, from 1 to 5 million.
    seed : int, optional
        From 0 to 2**32 - 1. The same seed gives the same rows on every platform.

    Returns
    -------
    Portfolio
        The response is `severity`, in $000, with Gaussian noise. `years_licensed` and
        `vehicle_age` have no effect of their own.
    """
    random_state = create_random_state(seed)
    age_score, usage_score, value_score = random_state.standard_normal(
        (3, check_integer(rows, "rows", 1, MAX_ROWS))
    )
    driver_age = np.round(18 + 25 * np.exp(0.3 * np.minimum(age_score, 3.3)))
    years_licensed = np.round(
        20 * np.exp(0.35 * _draw_correlated_normal(random_state, age_score, 0.85))
    )
    X = pd.DataFrame(
        {
            "driver_age": driver_age,
            "years_licensed": np.minimum(years_licensed, driver_age - 17),
            "mileage": np.round(12 * np.exp(0.3 * usage_score), 1),
            "utilization": np.round(
                100 / (1 + np.exp(-0.6 * _draw_correlated_normal(random_state, usage_score, 0.95)))
            ),
            "vehicle_value": np.round(25 * np.exp(0.35 * value_score), 1),
            "vehicle_age": np.round(
                6 * np.exp(0.4 * _draw_correlated_normal(random_state, value_score, -0.6))
            ),
        }
    )
    truth = pd.Series([26.0, -0.12, 0.0, 0.15, 0.04, 0.35, 0.0], [INTERCEPT, *X], name="truth")
    mean, noise_sd = _compute_linear_predictor(X, truth), 6.0
    severity = mean + noise_sd * random_state.standard_normal(rows)
    y = severity.clip(lower=0.1).round(2).rename("severity")
    return Portfolio(
        about="Simulated data: motor policies with one claim each.",
        frame=X.join(y),
        X=X,
        y=y,
        family="gaussian",
        unit="$000",
        truth=truth,
        mean=mean,
        noise_sd=noise_sd,
    )


# Each factor's levels and their shares of the portfolio. The first level is the reference.
MOTOR_LEVEL_SHARES = {
    "driver": {"adult": 0.62, "young": 0.2, "senior": 0.18},
    "vehicle": {"sedan": 0.45, "suv": 0.25, "sports": 0.18, "van": 0.12},
    "region": {"suburb": 0.35, "city": 0.25, "town": 0.2, "rural": 0.15, "coast": 0.05},
    "fuel": {"petrol": 0.6, "diesel": 0.4},
}
# Each term's true relativity for claim frequency and for severity.
MOTOR_RELATIVITIES = {
    INTERCEPT: (0.15, 2000),
    "driver[young]": (1.6, 1.1),
    "driver[senior]": (1, 1),
    "vehicle[suv]": (1, 1.25),
    "vehicle[sports]": (1.25, 1.5),
    "vehicle[van]": (1, 1),
    "region[city]": (1.4, 1),
    "region[town]": (1, 1),
    "region[rural]": (0.7, 1.2),
    "region[coast]": (1, 1),
    "fuel[diesel]": (1, 1),
    "vehicle_age": (0.97, 0.98),
    "driver[young]:vehicle[sports]": (1.8, 1),
}


def _draw_motor_policies(random_state: RandomState, rows: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the policies without their claims, and their design matrix."""
    frame = pd.DataFrame({"policy_id": np.arange(1, rows + 1)})
    terms: dict[str, pd.Series] = {}
    for factor, shares in MOTOR_LEVEL_SHARES.items():
        frame[factor] = random_state.choice(list(shares), rows, p=list(shares.values()))
        terms |= create_dummies(frame[factor], list(shares)[1:])
    frame["vehicle_age"] = np.round(random_state.gamma(3, 2, rows)).astype(np.int64)
    terms["vehicle_age"] = frame["vehicle_age"].astype(float)
    terms["driver[young]:vehicle[sports]"] = terms["driver[young]"] * terms["vehicle[sports]"]
    # Half the policies run the whole year, and the shortest last one day.
    days = np.minimum(np.floor(730 * random_state.random_sample(rows)) + 1, 365)
    frame["exposure"] = np.round(days / 365, 4)
    return frame, pd.DataFrame(terms)


def motor(rows: int = 10_000, seed: int = 1, response: str = "claims") -> Portfolio:
    """Simulate motor policies with four factors, exposure in years, claim counts and costs.

    Young drivers of sports cars claim more often than the two main effects imply.

    Parameters
    ----------
    rows : int, optional
        The number of rows, from 1 to 5 million.
    seed : int, optional
        From 0 to 2**32 - 1. The same seed gives the same rows on every platform.
    response : {"claims", "cost", "severity"}, optional
        What `y` and `truth` describe: the Poisson count, the Tweedie total cost, or the gamma
        average claim. For "severity" only the policies with a claim are returned.

    Returns
    -------
    Portfolio
        With ln(exposure) as `offset`, or for "severity" the claim counts as `weights`.
    """
    response = check_choice(response, ["claims", "cost", "severity"], "response")
    random_state = create_random_state(seed)
    frame, X = _draw_motor_policies(random_state, check_integer(rows, "rows", 1, MAX_ROWS))
    log_relativities = np.log(pd.DataFrame(MOTOR_RELATIVITIES, index=["claims", "severity"]).T)
    log_relativities["cost"] = log_relativities["claims"] + log_relativities["severity"]
    means = {
        name: np.exp(_compute_linear_predictor(X, log_relativities[name]))
        for name in log_relativities
    }
    means["claims"] *= frame["exposure"]
    means["cost"] *= frame["exposure"]
    frame["claims"] = random_state.poisson(means["claims"]).astype(np.int64)
    cost = _draw_total_cost(random_state, frame["claims"].to_numpy(), means["severity"].to_numpy())
    frame["cost"] = np.ceil(cost)
    if response == "severity":
        frame = frame[frame["claims"] > 0]
        frame = frame.assign(severity=(frame["cost"] / frame["claims"]).round(2))
    return Portfolio(
        about="Simulated data: a year of motor policies and their claims.",
        frame=frame,
        X=X.loc[frame.index],
        y=frame[response],
        family={"claims": "poisson", "cost": "tweedie", "severity": "gamma"}[response],
        unit="claims" if response == "claims" else "$",
        truth=log_relativities[response].rename("truth"),
        mean=means[response].loc[frame.index],
        offset=None if response == "severity" else np.log(frame["exposure"]),
        weights=frame["claims"] if response == "severity" else None,
    )


def _draw_gaussian(random_state: RandomState, mean: FloatArray) -> FloatArray:
    return np.round(mean + random_state.standard_normal(len(mean)), 4)


def _draw_binomial(random_state: RandomState, mean: FloatArray) -> FloatArray:
    return (random_state.random_sample(len(mean)) < mean).astype(float)


def _draw_poisson(random_state: RandomState, mean: FloatArray) -> FloatArray:
    return random_state.poisson(mean).astype(float)


def _draw_gamma(random_state: RandomState, mean: FloatArray) -> FloatArray:
    return _round_up(random_state.gamma(2, mean / 2))


def _draw_tweedie(random_state: RandomState, mean: FloatArray) -> FloatArray:
    claims = _draw_poisson(random_state, np.sqrt(mean))
    return _round_up(_draw_total_cost(random_state, claims, np.sqrt(mean)))


def _round_up(amounts: FloatArray) -> FloatArray:
    """Round up to six decimals, so that a positive amount never becomes zero."""
    return np.ceil(amounts * 1e6) / 1e6


@dataclass(frozen=True)
class ResponseModel:
    """How `simulate` draws and describes the response of one family."""

    draw: Callable[[RandomState, FloatArray], FloatArray]
    unit: str = "units"
    noise_sd: float | None = None


RESPONSE_MODELS = {
    "gaussian": ResponseModel(_draw_gaussian, noise_sd=1.0),
    "binomial": ResponseModel(_draw_binomial, unit="1 or 0"),
    "poisson": ResponseModel(_draw_poisson),
    "gamma": ResponseModel(_draw_gamma),
    "tweedie": ResponseModel(_draw_tweedie),
}


def simulate(
    rows: int = 200,
    predictors: int = 20,
    correlation: float = 0.5,
    signal: float = 1.0,
    family: str = "gaussian",
    seed: int = 1,
    *,
    active: int = 5,
    coefs: Sequence[float] | None = None,
) -> Portfolio:
    """Simulate standard normal predictors x1, x2, ... and a response `y` of any family.

    Parameters
    ----------
    rows : int, optional
        The number of rows, from 1 to 5 million.
    predictors : int, optional
        The number of columns. `rows` times `predictors` is at most 100 million.
    correlation : float, optional
        From -0.999 to 1. Columns that are k apart have correlation ``correlation ** k``.
    signal : float, optional
        The standard deviation of the linear predictor. 0 gives pure noise.
    family : {"gaussian", "binomial", "poisson", "gamma", "tweedie"}, optional
        The response's distribution. Gaussian noise has standard deviation 1.
    seed : int, optional
        From 0 to 2**32 - 1. The same seed gives the same rows on every platform.
    active : int, optional
        How many leading columns share the one non-zero coefficient.
    coefs : sequence of float, optional
        The leading coefficients, instead of `signal` and `active`.

    Returns
    -------
    Portfolio
        Its true intercept is 0.
    """
    check_integer(rows, "rows", 1, MAX_ROWS)
    check_integer(predictors, "predictors", 1, MAX_CELLS // rows)
    correlation = check_float(correlation, "correlation", -0.999, 1)
    response_family, random_state = get_family(family), create_random_state(seed)
    if coefs is None:
        active = min(check_integer(active, "active", 1), predictors)
        lags = np.arange(1, active)
        variance = active + 2 * np.sum((active - lags) * correlation**lags)
        leading_coefs = np.full(active, check_float(signal, "signal", 0) / np.sqrt(variance))
    elif len(leading_coefs := check_vector(coefs, "coefs")) > predictors:
        raise create_error("coefs", f"has {len(leading_coefs)} values for {predictors} predictors.")
    columns = [random_state.standard_normal(rows)]
    for _ in range(predictors - 1):
        columns.append(_draw_correlated_normal(random_state, columns[-1], correlation))
    values = np.round(np.column_stack(columns), 4)
    mean = response_family.apply_inverse_link(values[:, : len(leading_coefs)] @ leading_coefs)
    if response_family.link_name == "log" and not 1e-12 < mean.min() <= mean.max() < 1e9:
        raise create_error(
            "signal" if coefs is None else "coefs",
            f"is too large for the {response_family.name} family.",
            hint="Reduce it.",
        )
    X = pd.DataFrame(values, columns=[f"x{j + 1}" for j in range(predictors)])
    y = pd.Series(RESPONSE_MODELS[response_family.name].draw(random_state, mean), name="y")
    truth = np.r_[0.0, leading_coefs, np.zeros(predictors - len(leading_coefs))]
    return Portfolio(
        about="Simulated data: normal predictors with a known effect.",
        frame=X.assign(y=y),
        X=X,
        y=y,
        family=response_family.name,
        unit=RESPONSE_MODELS[response_family.name].unit,
        truth=pd.Series(truth, [INTERCEPT, *X], name="truth"),
        mean=pd.Series(mean),
        noise_sd=RESPONSE_MODELS[response_family.name].noise_sd,
    )
