"""The explorer of complete separation in logistic regression."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_expit

from ...core.formatting import format_significant
from ...core.typing import FloatArray
from ...data import create_random_state
from ...glm import Baseline, Path, fit_baseline, fit_path
from ...model_selection import Split, cross_validate, make_folds, make_splits
from ...stats import fit_intercept, get_family
from ..axes import compute_limits
from ..marks import line
from ..style import BLUE, DARK_GREY, ORANGE, canvas, styled
from .parts import Explorer, Slider

ROWS_PER_CLASS, FOLD_COUNT = 20, 5
OVERLAPS = [-1, -0.5, -0.25, -0.1, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1, 1.5, 2, 2.5, 3]
SLOPE_TICKS = [0, 1, 2, 5, 10, 20, 50, 100]
LAMBDAS = [0.3, 0.1, 0.03, 0.01, 0.003, 0.001]


@styled
def separation(seed: int = 1) -> Explorer:
    """Reduce the overlap of two classes, until only the ridge penalty gives a finite slope.

    Parameters
    ----------
    seed : int, default 1
        The seed of the 40 simulated rows.

    Returns
    -------
    Explorer
        It has the controls "overlap" and "lam".
    """
    noise = create_random_state(seed).standard_normal((2, ROWS_PER_CLASS))
    y = np.repeat([0.0, 1.0], ROWS_PER_CLASS)
    fits_by_overlap = {overlap: _fit_models(overlap, noise, y) for overlap in OVERLAPS}
    # A large overlap can make the slope negative, but its axis starts at zero.
    fits_by_overlap = {
        overlap: fit for overlap, fit in fits_by_overlap.items() if not fit.baseline.coefs[0] < 0
    }
    view = SeparationView(fits_by_overlap, y)
    return Explorer(
        "Overlap between the classes",
        view.figure,
        view.update,
        moving=[
            view.outcome_markers,
            *view.fitted_lines,
            *view.objective_lines,
            view.minimum_markers,
        ],
        controls={
            "overlap": Slider("Overlap", list(fits_by_overlap), initial_value=1),
            "lam": Slider("λ (ridge)", LAMBDAS[::-1], initial_value=0.01),
        },
    )


@dataclass(frozen=True, eq=False)
class OverlapFit:
    """The predictor and both models at one overlap."""

    x: FloatArray
    baseline: Baseline
    ridge: Path
    failed_fold_count: int


class SeparationView:
    """The data and the fitted curves, beside each model's objective as a function of the slope."""

    def __init__(self, fits_by_overlap: dict[float, OverlapFit], y: FloatArray) -> None:
        self.fits, self.y = fits_by_overlap, y
        max_slope = np.nanmax([fit.baseline.coefs[0] for fit in fits_by_overlap.values()])
        # Cubing puts more points near zero, where the loss is most curved.
        self.slopes = 1.4 * max_slope * np.linspace(0, 1, 70) ** 3
        self.losses = {
            overlap: np.array([_compute_profile_loss(fit.x, y, slope) for slope in self.slopes])
            for overlap, fit in fits_by_overlap.items()
        }
        self.figure, (data_ax, loss_ax) = canvas(2, height=320)
        data_ax.set(
            xlim=compute_limits(*(fit.x for fit in fits_by_overlap.values())), ylim=(-0.08, 1.08)
        )
        data_ax.set(xlabel="Predictor", ylabel="Probability of the event")
        data_ax.set_title(f"{len(y)} simulated rows, and the fitted curves")
        loss_ax.set_xscale("asinh")
        loss_ax.set_xticks(SLOPE_TICKS, map(str, SLOPE_TICKS))
        loss_ax.minorticks_off()
        loss_ax.set(xlim=(0, self.slopes[-1]), ylim=(-0.03, 0.75))
        loss_ax.set(xlabel="Slope (compressed scale)", ylabel="Training log loss + penalty")
        loss_ax.set_title("What each model minimizes")
        self.x_values = np.linspace(*data_ax.get_xlim(), 300)
        self.outcome_markers = line(
            data_ax, "o", color=DARK_GREY, ms=5, mew=0, alpha=0.5, label="Outcomes"
        )
        self.fitted_lines = (
            line(data_ax, "--", color=ORANGE, label="Baseline (no penalty)"),
            line(data_ax, color=BLUE, label="Ridge"),
        )
        self.objective_lines = line(loss_ax, "--", color=ORANGE), line(loss_ax, color=BLUE)
        self.minimum_markers = line(
            loss_ax, "D", color="white", mec=DARK_GREY, mew=1.5, ms=7, label="Minimum"
        )

    def update(self, overlap: float, lam: float) -> str:
        fit, losses, x = self.fits[overlap], self.losses[overlap], self.x_values
        ridge_intercept, (ridge_slope,) = fit.ridge.at(lam)
        baseline_slope = fit.baseline.coefs[0]  # NaN after a failure, so it is not drawn
        penalty_weight = lam * fit.x.var() / 2  # the penalty applies to the standardized slope
        self.outcome_markers.set_data(fit.x, self.y)
        self.fitted_lines[0].set_data(x, expit(fit.baseline.intercept + baseline_slope * x))
        self.fitted_lines[1].set_data(x, expit(ridge_intercept + ridge_slope * x))
        self.objective_lines[0].set_data(self.slopes, losses)
        self.objective_lines[1].set_data(self.slopes, losses + penalty_weight * self.slopes**2)
        best_slopes = np.array([baseline_slope, ridge_slope])
        penalties = [0, penalty_weight * ridge_slope**2]
        self.minimum_markers.set_data(
            best_slopes, np.interp(best_slopes, self.slopes, losses) + penalties
        )
        return _describe_fit(fit, ridge_slope)


def _fit_models(overlap: float, noise: FloatArray, y: FloatArray) -> OverlapFit:
    """Shift the classes so that the highest non-event is `overlap` above the lowest event."""
    non_events, events = noise
    x = np.r_[non_events - non_events.max() + overlap / 2, events - events.min() - overlap / 2]

    def detect_failure(split: Split) -> bool:
        rows = split.fitting_rows
        return fit_baseline(x[rows], y[rows], "binomial").failure is not None

    splits = make_splits(make_folds(len(y), FOLD_COUNT, strata=y))
    return OverlapFit(
        x,
        fit_baseline(x, y, "binomial"),
        fit_path(x, y, "binomial", alpha=0, lambdas=LAMBDAS),
        sum(cross_validate(detect_failure, splits)),
    )


def _compute_profile_loss(x: FloatArray, y: FloatArray, slope: float) -> float:
    """Return the training log loss at `slope`, minimized over the intercept."""
    intercept = fit_intercept(get_family("binomial"), y, np.ones(len(y)), slope * x)
    return float(-log_expit((2 * y - 1) * (intercept + slope * x)).mean())


def _describe_fit(fit: OverlapFit, ridge_slope: float) -> str:
    ridge_sentence = f"Ridge's slope is {format_significant(ridge_slope)}."
    if fit.baseline.failure:
        return (
            "The classes are separated. The log loss keeps falling as the slope grows, so the "
            f"baseline has no estimate. {ridge_sentence} It is finite only because of the penalty."
        )
    fold_sentence = f"The baseline can be fitted in all {FOLD_COUNT} folds of a cross-validation."
    if fit.failed_fold_count:
        fold_sentence = (
            f"Yet the baseline fails in {fit.failed_fold_count} of {FOLD_COUNT} folds of a "
            "cross-validation: holding out a few rows removes the overlap."
        )
    return (
        "The classes overlap, and the baseline's slope is "
        f"{format_significant(fit.baseline.coefs[0])}. {ridge_sentence} {fold_sentence}"
    )
