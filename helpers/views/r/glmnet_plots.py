"""The plots that R draws for glmnet and cv.glmnet."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from ...core.formatting import format_significant
from ...stats import Metric
from ..axes import compute_limits
from ..marks import join_segments
from ..picture import Picture, create_picture
from ..score_curves import ScoreCurve, extract_score_curves, mask_zero_lambdas
from ..style import COLORS, DARK_GREY, canvas, styled
from .axes import AXIS_MARGIN, apply_base_style, set_round_ticks
from .names import get_measure_name
lazy from ...glm import Path
lazy from ...model_selection import Grid

LOG_LAMBDA_LABELS = {-1: "−Log(λ)", 1: "Log(λ)"}
# The number of digits of a tick label that fit across the whole figure.
FIGURE_WIDTH_IN_DIGITS = 70


class CvGlmnetPanel:
    """Scores with error bars, lines at lambda.min and lambda.1se, and nonzero counts on top."""

    def __init__(self, ax: Axes, curve: ScoreCurve, metric: Metric) -> None:
        self.ax = ax
        self.log_lambdas = x = np.log(mask_zero_lambdas(curve.lambdas))
        se = np.where(np.isfinite(curve.se), curve.se, np.nan)
        low, high = curve.mean - se, curve.mean + se
        apply_base_style(ax)
        ax.plot(*join_segments(x, low, x, high), "_-", color="#A9A9A9", lw=0.9, ms=5, mew=0.9)
        ax.plot(x, curve.mean, "o", color="#E00000", ms=3.5)
        for index in curve.rule_indices.values():
            ax.axvline(x[index], color=DARK_GREY, ls=":", lw=1.2)
        ax.set(ylim=compute_limits(low, high, margin=AXIS_MARGIN), ylabel=get_measure_name(metric))
        ax.set_xlim(compute_limits(x, margin=AXIS_MARGIN))
        set_round_ticks(ax)
        label_width = len(str(curve.nonzero.max())) + 1
        max_labels = FIGURE_WIDTH_IN_DIGITS * ax.get_position().width / label_width
        labelled_indices = np.flatnonzero(np.isfinite(x))[:: math.ceil(len(x) / max_labels)]
        top_axis = ax.secondary_xaxis("top")
        top_axis.set_xticks(
            x[labelled_indices], [str(count) for count in curve.nonzero[labelled_indices]]
        )
        top_axis.tick_params(length=0, pad=6)

    def set_sign(self, sign: int) -> None:
        """Label the x axis as `sign` times log lambda, which increases to the right."""
        limits = compute_limits(self.log_lambdas, margin=AXIS_MARGIN)
        self.ax.set(xlim=limits[::sign], xlabel=LOG_LAMBDA_LABELS[sign])
        self.ax.xaxis.set_major_formatter(
            lambda value, _: format_significant(round(sign * value, 9))
        )


@styled
def plot_cv_glmnet(
    grid: Grid, alpha: float, sign: int, title: str | None, alt: str | None
) -> Picture:
    curve = extract_score_curves(grid)[alpha]
    figure, (ax,) = canvas(height=360)
    panel = CvGlmnetPanel(ax, curve, grid.metric)
    panel.set_sign(sign)
    rule_positions_and_counts = sorted(
        (sign * panel.log_lambdas[index], curve.nonzero[index])
        for index in curve.rule_indices.values()
    )
    locations = [
        f"{format_significant(round(x, 2))} (top count {n})" for x, n in rule_positions_and_counts
    ]
    description = (
        f"R's plot for cv.glmnet: {get_measure_name(grid.metric)} against "
        f"{LOG_LAMBDA_LABELS[sign]}, with error bars. From left to right, the dotted lines stand "
        f"at {' and '.join(locations)}."
    )
    return create_picture(figure, "", description, title, alt)


@styled
def plot_glmnet(
    path: Path, xvar: str, sign: int, label: bool, title: str | None, alt: str | None
) -> Picture:
    if xvar == "lambda":
        x, xlabel = sign * np.log(mask_zero_lambdas(path.lambdas)), LOG_LAMBDA_LABELS[sign]
    elif xvar == "norm":
        x, xlabel = np.abs(path.coefs).sum(axis=1), "L1 Norm"
    else:
        x, xlabel = path.deviance_explained, "Fraction Deviance Explained"
    is_finite = np.isfinite(x)
    x, coefs, nonzero_counts = x[is_finite], path.coefs[is_finite], path.nonzero[is_finite]
    active_columns = np.flatnonzero(coefs.any(axis=0))
    figure, (ax,) = canvas(height=360)
    apply_base_style(ax)
    segments = [np.column_stack([x, coefs[:, column]]) for column in active_columns]
    ax.add_collection(LineCollection(segments, colors=[DARK_GREY, *COLORS], linewidths=1.3))
    low, high = compute_limits(x, margin=AXIS_MARGIN)
    ax.set(xlim=(low, high), ylim=compute_limits(0, coefs), xlabel=xlabel, ylabel="Coefficients")
    set_round_ticks(ax)
    direction = 1 if x[-1] >= x[0] else -1
    if label:
        alignment = "left" if direction > 0 else "right"
        for column in active_columns:
            text = f" {column + 1} "
            ax.text(x[-1], coefs[-1, column], text, size=7.5, va="center", ha=alignment)

    # At a tick between two fits, R shows the count of the one with the weaker penalty.
    ticks = np.array([tick for tick in ax.get_xticks() if low <= tick <= high])
    indices = np.searchsorted(direction * x, direction * ticks - 1e-12).clip(max=len(x) - 1)
    tick_labels = [str(count) for count in nonzero_counts[indices]]
    ax.secondary_xaxis("top").set_xticks(ticks, tick_labels)
    description = (
        f"R's plot for glmnet: {len(active_columns)} coefficients against {xlabel}. From left to "
        f"right, the counts along the top are {', '.join(tick_labels)}."
    )
    return create_picture(figure, "", description, title, alt)
