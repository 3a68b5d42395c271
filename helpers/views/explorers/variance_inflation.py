"""The explorer of how collinearity inflates standard errors, beside ridge's estimates."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from ...core.formatting import format_significant
from ...core.typing import FloatArray
from ...data import create_random_state
from ...glm import fit_path
from ..axes import compute_limits
from ..marks import line
from ..style import BLUE, DARK_GREY, ORANGE, canvas, styled
from .parts import Explorer, Slider

SAMPLE_COUNT, ROW_COUNT = 100, 100
TRUE_COEFS = np.array([0.5, 0.2])
RESIDUAL_DF = ROW_COUNT - 1 - len(TRUE_COEFS)
CORRELATIONS = [0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99]
LAMBDAS = [3, 1, 0.3, 0.1, 0.03, 0.01]


@dataclass(frozen=True)
class SampleFits:
    """The fits to every sample at one correlation."""

    glm_coefs: FloatArray  # (samples, 2)
    standard_errors: FloatArray  # (samples,), the same for both coefficients
    ridge_coefs: FloatArray  # (lambdas, samples, 2)


@styled
def collinearity(seed: int = 1) -> Explorer:
    """Correlate two predictors, and compare a GLM's standard error with ridge's variability.

    The predictors are standardized, with exactly the chosen correlation, and their true
    coefficients are 0.5 and 0.2. Each sample draws new Gaussian noise with standard deviation 1.

    Parameters
    ----------
    seed : int, default 1
        The seed of the 100 simulated samples, each of 100 rows.

    Returns
    -------
    Explorer
        It has the controls "correlation" and "lam".
    """
    random_state = create_random_state(seed)
    noise = random_state.standard_normal((SAMPLE_COUNT, ROW_COUNT))
    columns = random_state.standard_normal((ROW_COUNT, len(TRUE_COEFS)))
    first_column, second_column = (
        np.sqrt(ROW_COUNT) * np.linalg.qr(columns - columns.mean(axis=0)).Q.T
    )
    fits_by_correlation = {}
    for correlation in CORRELATIONS:
        X = np.column_stack(
            [first_column, correlation * first_column + np.sqrt(1 - correlation**2) * second_column]
        )
        fits_by_correlation[correlation] = _fit_samples(X, X @ TRUE_COEFS + noise)
    view = CollinearityView(fits_by_correlation)
    return Explorer(
        "Collinearity, with and without ridge",
        view.figure,
        view.update,
        moving=view.animated_artists,
        controls={
            "correlation": Slider("Correlation", CORRELATIONS, initial_value=0.5),
            "lam": Slider("Ridge's λ", LAMBDAS[::-1], initial_value=0.1),
        },
    )


def _fit_samples(X: FloatArray, responses: FloatArray) -> SampleFits:
    """Fit least squares and ridge to each row of `responses`. The columns of `X` are centred."""
    centered_responses = responses - responses.mean(axis=1, keepdims=True)
    coefs, residual_sums_of_squares, *_ = np.linalg.lstsq(X, centered_responses.T)
    standard_errors = np.sqrt(residual_sums_of_squares / RESIDUAL_DF * np.linalg.inv(X.T @ X)[0, 0])
    ridge_coefs = [fit_path(X, y, alpha=0, lambdas=LAMBDAS).coefs for y in responses]
    return SampleFits(coefs.T, standard_errors, np.stack(ridge_coefs, axis=1))


class CollinearityView:
    """The first coefficient's spread against the correlation, beside each sample's estimates."""

    def __init__(self, fits_by_correlation: dict[float, SampleFits]) -> None:
        self.fits = fits_by_correlation
        self.mean_standard_errors = np.array(
            [fit.standard_errors.mean() for fit in fits_by_correlation.values()]
        )
        # Shape (correlations, lambdas).
        self.ridge_sds = np.array(
            [fit.ridge_coefs[:, :, 0].std(axis=1, ddof=1) for fit in fits_by_correlation.values()]
        )
        self.figure, (spread_ax, coef_ax) = canvas(2, height=350)
        spread_ax.set(xlim=(-0.03, 1.03), ylim=(0, 1.08 * self.mean_standard_errors.max()))
        spread_ax.set(xlabel="Correlation of x1 and x2", title="The spread of x1's coefficient")
        self.standard_error_line = line(
            spread_ax, "s--", color=ORANGE, ms=4, label="GLM: mean Std. Error"
        )
        self.ridge_line = line(spread_ax, "o-", color=BLUE, ms=4, label="Ridge: SD over samples")

        limits = compute_limits(
            *(fit.glm_coefs for fit in fits_by_correlation.values()), margin=0.03
        )
        coef_ax.set(xlim=limits, ylim=limits, xlabel="Coefficient of x1")
        coef_ax.set(ylabel="Coefficient of x2", title=f"Estimates from {SAMPLE_COUNT} samples")
        coef_ax.axhline(0, color=DARK_GREY, lw=0.8)
        coef_ax.axvline(0, color=DARK_GREY, lw=0.8)
        self.glm_markers = line(coef_ax, "s", color=ORANGE, ms=3.5, mew=0, alpha=0.6, label="GLM")
        self.ridge_markers = line(coef_ax, "o", color=BLUE, ms=3.5, mew=0, alpha=0.6, label="Ridge")
        truth_marker = line(coef_ax, "X", color=DARK_GREY, ms=8, mec="white", label="Truth")
        truth_marker.set_data(TRUE_COEFS[:1], TRUE_COEFS[1:])
        self.animated_artists = [
            self.standard_error_line,
            self.ridge_line,
            self.glm_markers,
            self.ridge_markers,
            truth_marker,
        ]

    def update(self, correlation: float, lam: float) -> str:
        correlation_index, lambda_index = CORRELATIONS.index(correlation), LAMBDAS.index(lam)
        fit = self.fits[correlation]
        ridge_coefs = fit.ridge_coefs[lambda_index]
        # The curves end at the slider, so that the learner can predict their continuation.
        end = correlation_index + 1
        self.standard_error_line.set_data(CORRELATIONS[:end], self.mean_standard_errors[:end])
        self.ridge_line.set_data(CORRELATIONS[:end], self.ridge_sds[:end, lambda_index])
        self.glm_markers.set_data(*fit.glm_coefs.T)
        self.ridge_markers.set_data(*ridge_coefs.T)
        critical_value = stdtrit(RESIDUAL_DF, 0.975)
        is_significant = np.abs(fit.glm_coefs[:, 0]) > critical_value * fit.standard_errors
        return (
            f"At correlation {correlation:g}, the GLM's standard error for x1 averages "
            f"{self.mean_standard_errors[correlation_index]:.2f}, and its p-value is below 0.05 in "
            f"{is_significant.sum()} of {SAMPLE_COUNT} samples. Ridge at λ = "
            f"{format_significant(lam)} has an SD of "
            f"{self.ridge_sds[correlation_index, lambda_index]:.2f}, and its estimates average "
            f"{ridge_coefs[:, 0].mean():.2f}. The true coefficient is {TRUE_COEFS[0]:g}."
        )
