"""R's four diagnostic plots for an ordinary GLM."""

from functools import partial
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from ...core.formatting import format_list, format_significant
from ...core.typing import FloatArray, IntArray
from ...core.validation import create_error
from ...glm import DIAGNOSTIC_KINDS, DiagnosticPoints, GLMFit, compute_diagnostic_points
from ..axes import Limits, compute_limits
from ..labels import truncate_label
from ..picture import Picture, create_picture
from ..r.axes import AXIS_MARGIN, apply_base_style, set_round_ticks
from ..style import DARK_GREY, GREY, canvas, styled
from .registry import PlotOptions, register_plot

SMOOTHER_COLOR = "#DF536B"
COOK_LEVELS = (0.5, 1.0)
# Of the points in one cell of this many across and down, one is drawn. A cell is about a pixel.
THINNING_CELLS_PER_AXIS = 400
MAX_POINTS_AT_FULL_SIZE = 1000
LABEL_WIDTH, LABEL_HEIGHT = 0.14, 0.05


class PanelLabels(NamedTuple):
    title: str
    x: str
    y: str


PANEL_LABELS = {
    "residuals": PanelLabels("Residuals vs Fitted", "Predicted values", "Pearson Residuals"),
    "qq": PanelLabels("Q-Q Residuals", "Theoretical Quantiles", "|Std. Deviance resid.|"),
    "scale_location": PanelLabels("Scale-Location", "Predicted values", "√|Std. Pearson resid.|"),
    "leverage": PanelLabels("Residuals vs Leverage", "Leverage", "Std. Pearson resid."),
}


@styled
def plot_diagnostics(kinds: tuple[str, ...], fit: GLMFit, options: PlotOptions) -> Picture:
    """Draw one plot, or all four in two rows."""
    figure, axes = canvas(height=380) if len(kinds) == 1 else canvas("ab;cd", height=620)
    descriptions = [draw_panel(ax, fit, kind) for ax, kind in zip(axes, kinds, strict=True)]
    family = fit.family
    title = f"{truncate_label(fit.formula, 50)}: {family.label} family, {family.link.name} link"
    return create_picture(figure, title, " ".join(descriptions), options.title, options.alt)


def draw_panel(ax: Axes, fit: GLMFit, kind: str) -> str:
    """Draw the plot `kind` on `ax`, and return its description."""
    points, labels = compute_diagnostic_points(fit, kind), PANEL_LABELS[kind]
    if fit.df_residual == 0 or not len(points.x):
        problem = "passes through every row, so it has no residuals to plot."
        raise create_error("result", problem, hint="Use fewer terms or more rows.")
    x_limits = compute_limits(points.x, [0] if kind == "leverage" else [], margin=AXIS_MARGIN)
    y_limits = compute_limits(points.y, 0, margin=2 * AXIS_MARGIN)
    apply_base_style(ax)
    ax.set(xlim=x_limits, ylim=y_limits, xlabel=labels.x, ylabel=labels.y)
    ax.set_title(labels.title, loc="center")
    set_round_ticks(ax)
    visible_indices = _select_visible_indices(points.x, points.y, x_limits, y_limits)
    size = 4.5 if len(points.x) <= MAX_POINTS_AT_FULL_SIZE else 2.5
    ax.plot(
        points.x[visible_indices],
        points.y[visible_indices],
        "o",
        ms=size,
        mfc="none",
        mec=DARK_GREY,
        mew=0.6,
    )
    if kind == "qq":
        intercept, slope = points.fit_quartile_line()
        ax.axline((0, intercept), slope=slope, color=GREY, ls=":", lw=1.2)
    else:
        ax.plot(*points.smooth(), color=SMOOTHER_COLOR, lw=1.4)
    if kind in ("residuals", "leverage"):
        ax.axhline(0, color=GREY, ls=":", lw=1)
    if kind == "leverage":
        _draw_cook_contours(ax, fit.rank)
    row_labels = _label_extreme_points(ax, points)
    low, high = (format_significant(round(y, 6), 2) for y in (points.y.min(), points.y.max()))
    return (
        f"{labels.title}: {labels.y} from {low} to {high}, against {labels.x}. "
        f"The labelled rows are {format_list(row_labels)}."
    )


def _select_visible_indices(
    x: FloatArray, y: FloatArray, x_limits: Limits, y_limits: Limits
) -> IntArray:
    """Return the position of one point in each occupied cell, since the others lie beneath it."""
    columns, rows = (
        ((values - low) / (high - low) * THINNING_CELLS_PER_AXIS).astype(np.intp)
        for values, (low, high) in ((x, x_limits), (y, y_limits))
    )
    return np.unique(columns * THINNING_CELLS_PER_AXIS + rows, return_index=True)[1]


def _draw_cook_contours(ax: Axes, rank: int) -> None:
    """Draw where Cook's distance is 0.5 and 1, and label the contours that are in view."""
    right, (bottom, top) = min(ax.get_xlim()[1], 0.999), ax.get_ylim()
    leverage = np.linspace(0, right, 200)[1:]
    for level in COOK_LEVELS:
        for sign in (1, -1):
            residuals = sign * np.sqrt(level * rank * (1 - leverage) / leverage)
            ax.plot(leverage, residuals, color=GREY, ls="--", lw=0.9)
            if bottom < residuals[-1] < top:
                transform = ax.get_yaxis_transform()
                ax.text(
                    1.005, residuals[-1], f"{level:g}", transform=transform, size=8, va="center"
                )
    ax.text(0.02, 0.015, "--- Cook's distance", transform=ax.transAxes, color=GREY, size=8.5)


def _label_extreme_points(ax: Axes, points: DiagnosticPoints) -> list[str]:
    """Write each extreme row's index beside its point, or lower if another label is there."""
    extreme_indices = points.extreme_positions
    texts = [truncate_label(label, 14) for label in points.index[extreme_indices]]
    # Coordinates are fractions of the axes.
    anchors = ax.transLimits.transform(
        np.column_stack([points.x[extreme_indices], points.y[extreme_indices]])
    )
    label_positions: list[tuple[float, float]] = []
    for index in np.argsort(-anchors[:, 1], kind="stable"):
        x, y = anchors[index]
        nearby_label_y_values = [
            other_y for other_x, other_y in label_positions if abs(other_x - x) < LABEL_WIDTH
        ]
        y = min([y, *(other_y - LABEL_HEIGHT for other_y in nearby_label_y_values)])
        label_positions.append((x, y))
        shift, alignment = (0.015, "left") if x < 0.5 else (-0.015, "right")
        ax.text(
            x + shift, y, texts[index], transform=ax.transAxes, size=8, ha=alignment, va="center"
        )
    return texts


register_plot(GLMFit, "diagnostics")(partial(plot_diagnostics, DIAGNOSTIC_KINDS))
for _kind in DIAGNOSTIC_KINDS:
    register_plot(GLMFit, _kind)(partial(plot_diagnostics, (_kind,)))
