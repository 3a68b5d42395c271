"""The explorer of the penalty as a constraint region for two coefficients."""

from functools import cache

import numpy as np

from ...core.formatting import format_significant
from ...core.typing import FloatArray
from ...glm import Path, fit_path
from ..marks import line
from ..plots.panels import set_lambda_axis
from ..score_curves import find_nearest_index
from ..style import BLUE, DARK_GREY, GREEN, GREY, LIGHT_GREY, ORANGE, canvas, styled
from .parts import Explorer, Slider
from .penalty_controls import create_penalty_sliders
from .sentences import describe_penalty

UNPENALIZED_COEFS = np.array([2.0, 0.8])
ALPHAS = (np.arange(11) / 10).tolist()
LAMBDAS = np.array([float(f"{lam:.2g}") for lam in np.logspace(1.5, -2, 71)])
# The number of steps is a multiple of four, so that the points include the lasso's corners.
ANGLES = np.linspace(0, 2 * np.pi, 161)
UNIT_VECTORS = np.array([np.cos(ANGLES), np.sin(ANGLES)])
SHAPE_BY_ALPHA = {0.0: "a circle", 1.0: "a diamond"}


@styled
def constraint() -> Explorer:
    """Move λ, α and the correlation of two predictors, and see the fit touch the constraint.

    It uses the textbook objective, as `textbook=True` does in `fit_path`.

    Returns
    -------
    Explorer
        It has the controls "lam", "alpha" and "correlation".
    """
    view = ConstraintView()
    controls = create_penalty_sliders(dict.fromkeys(ALPHAS, LAMBDAS), alpha=1.0, lam=0.7)
    controls["correlation"] = Slider("Correlation", np.arange(-9, 10) / 10, 0.3)
    return Explorer(
        "The constraint's shape",
        view.figure,
        view.update,
        moving=view.animated_artists,
        controls=controls,
    )


class ConstraintView:
    """The constraint and the loss contours in the plane of the coefficients, beside their paths."""

    def __init__(self) -> None:
        self.figure, (plane_ax, path_ax) = canvas(2, height=380, widths=(3, 2))
        plane_ax.set(xlim=(-2.9, 4.3), ylim=(-2.2, 2.6), aspect="equal")
        plane_ax.set(xlabel="β₁ (per SD of x₁)", ylabel="β₂ (per SD of x₂)")
        plane_ax.set_title("The two coefficients")
        plane_ax.axhline(0, color=GREY, lw=0.8)
        plane_ax.axvline(0, color=GREY, lw=0.8)
        (self.region,) = plane_ax.fill(
            [0], [0], facecolor=(GREEN, 0.2), edgecolor=GREEN, label="Constraint"
        )
        self.inner_contour = line(plane_ax, color=LIGHT_GREY, lw=1)
        self.contour = line(plane_ax, color=GREY, lw=1.4, label="Equal training error")
        (unpenalized_marker,) = plane_ax.plot(
            *UNPENALIZED_COEFS, "X", color=DARK_GREY, mfc="white", ms=8, label="Unpenalized"
        )
        self.fit_marker = line(plane_ax, "o", color=DARK_GREY, ms=7, label="Penalized")
        self.path_lines = [
            line(path_ax, color=BLUE, label="β₁"),
            line(path_ax, "--", color=ORANGE, label="β₂"),
        ]
        self.cursor = path_ax.axvline(np.nan, color=DARK_GREY, lw=1.2)
        set_lambda_axis(path_ax, [LAMBDAS])
        path_ax.set(ylim=(-0.35, 2.2), ylabel="Coefficient (per SD)", title="Their paths")
        self.animated_artists = [
            self.region,
            self.inner_contour,
            self.contour,
            unpenalized_marker,
            self.fit_marker,
            *self.path_lines,
            self.cursor,
        ]

    def update(self, lam: float, alpha: float, correlation: float) -> str:
        path = _fit_example_path(alpha, correlation)
        coefs = path.coefs[find_nearest_index(LAMBDAS, lam)]
        self.region.set_xy(_compute_penalty_contour(coefs, alpha).T)
        ellipse_offsets = _compute_loss_contour(coefs, correlation)
        self.contour.set_data(*(UNPENALIZED_COEFS[:, None] + ellipse_offsets))
        self.inner_contour.set_data(*(UNPENALIZED_COEFS[:, None] + ellipse_offsets / 2))
        self.fit_marker.set_data(coefs[:1], coefs[1:])
        for path_line, values in zip(self.path_lines, path.coefs.T, strict=True):
            path_line.set_data(LAMBDAS, values)
        self.cursor.set_xdata([lam, lam])
        return (
            f"{describe_penalty(alpha, lam)} takes the coefficients from 2 and 0.8 to "
            f"{format_significant(coefs[0])} and {format_significant(coefs[1])}. "
            f"{_describe_tangency(coefs, alpha)}"
        )


def _describe_tangency(coefs: FloatArray, alpha: float) -> str:
    if not coefs.any():
        return "The constraint has shrunk to a point, so both are exactly zero."
    shape = SHAPE_BY_ALPHA.get(alpha, "a diamond with bulging sides")
    if coefs.all():
        return f"The ellipse touches the constraint, {shape}, off the axes, so neither is zero."
    return f"The ellipse touches the constraint, {shape}, at a corner, so one is exactly zero."


@cache
def _fit_example_path(alpha: float, correlation: float) -> Path:
    """Fit four rows of two standardized predictors whose least-squares fit is UNPENALIZED_COEFS."""
    first_column, orthogonal_column = np.array([[-1.0, -1, 1, 1], [-1, 1, -1, 1]])
    X = np.column_stack(
        [first_column, correlation * first_column + np.sqrt(1 - correlation**2) * orthogonal_column]
    )
    return fit_path(X, X @ UNPENALIZED_COEFS, alpha=alpha, lambdas=LAMBDAS, textbook=True)


def _compute_penalty_contour(coefs: FloatArray, alpha: float) -> FloatArray:
    """Return the points whose penalty, alpha Σ|b| + (1 − alpha) Σb² / 2, equals that of `coefs`."""
    penalty = alpha * np.abs(coefs).sum() + (1 - alpha) * coefs @ coefs / 2
    l1_terms = alpha * np.abs(UNIT_VECTORS).sum(axis=0)
    return (
        UNIT_VECTORS * 2 * penalty / (l1_terms + np.sqrt(l1_terms**2 + 2 * (1 - alpha) * penalty))
    )


def _compute_loss_contour(coefs: FloatArray, correlation: float) -> FloatArray:
    """Return the points whose loss equals that of `coefs`, relative to the unpenalized fit."""
    gram = np.array([[1, correlation], [correlation, 1]])
    difference = coefs - UNPENALIZED_COEFS
    curvatures = (UNIT_VECTORS * (gram @ UNIT_VECTORS)).sum(axis=0)
    return UNIT_VECTORS * np.sqrt(difference @ gram @ difference / curvatures)
