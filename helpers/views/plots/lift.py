"""Plots of the Lorenz curve, lift and double lift."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ...core.formatting import format_significant
from ...stats import DoubleLift, Lift, LorenzCurve
from ..axes import compute_limits
from ..labels import append_unit
from ..picture import Picture, create_picture
from ..style import BLUE, DARK_GREY, GREEN, GREY, ORANGE, canvas, styled
from .registry import PlotOptions, register_plot

MAX_CURVE_POINTS = 500
MAX_TICKS = 20
# The format string and the colour of each series of rates.
RATE_STYLES = {
    "predicted": ("Predicted", "s--", BLUE),
    "model": ("Model", "s--", BLUE),
    "plan": ("Current plan", "^:", GREEN),
}


@register_plot(LorenzCurve, "lorenz")
def plot_lorenz_curve(curve: LorenzCurve, options: PlotOptions) -> Picture:
    return plot_lorenz_curves({"Model": curve}, "Lorenz curve", options)


@styled
def plot_lorenz_curves(
    curves: Mapping[str, LorenzCurve], title: str, options: PlotOptions
) -> Picture:
    """Draw the model's curve and, if there is a second, the plan's."""
    figure, (ax,) = canvas(height=420)
    styles = zip(curves.items(), ((BLUE, "-"), (GREEN, "--")), strict=False)
    for (name, curve), (color, line_style) in styles:
        x, y = curve.exposure_share, curve.outcome_share
        if len(x) > MAX_CURVE_POINTS:
            x = np.linspace(0, 1, MAX_CURVE_POINTS)
            y = np.interp(x, curve.exposure_share, curve.outcome_share)
        ax.plot(x, y, line_style, color=color, label=f"{name} (Gini {curve.gini:z.3f})")
    ax.plot([0, 1], [0, 1], ":", color=GREY, lw=1.2, label="One flat rate")
    ax.set(xlim=(0, 1), ylim=(0, 1), aspect="equal", ylabel="Share of the actual total")
    ax.set(xlabel="Share of the exposure, lowest predicted rate first")
    gini_description = " ".join(
        f"{name}: Gini index {curve.gini:z.3f}." for name, curve in curves.items()
    )
    description = (
        f"The share of the actual total against the share of the exposure. {gini_description}"
    )
    return create_picture(figure, title, description, options.title, options.alt)


@register_plot(Lift, "lift", "unit")
def plot_lift(lift: Lift, options: PlotOptions) -> Picture:
    xlabel = "Band of about equal exposure, lowest predicted rate first"
    return _plot_band_rates(lift.table, xlabel, "Lift", lift.summary, options)


@register_plot(DoubleLift, "double_lift", "unit")
def plot_double_lift(double_lift: DoubleLift, options: PlotOptions) -> Picture:
    xlabel = "Band of about equal exposure, lowest ratio of model to plan first"
    return _plot_band_rates(double_lift.table, xlabel, "Double lift", double_lift.summary, options)


@styled
def _plot_band_rates(
    table: pd.DataFrame, xlabel: str, title: str, summary: str, options: PlotOptions
) -> Picture:
    figure, (ax,) = canvas()
    columns = [name for name in table if name in RATE_STYLES]
    for name in columns:
        label, style, color = RATE_STYLES[name]
        ax.plot(table.index, table[name], style, color=color, label=label)
    actual = table["actual"]
    ax.plot(table.index, actual, "o", color=ORANGE, mec=DARK_GREY, mew=0.6, ms=8, label="Actual")
    if len(table) <= MAX_TICKS:
        ax.set_xticks(table.index)
    ax.set(xlim=(0.4, len(table) + 0.6), ylim=compute_limits(table[["actual", *columns]]))
    ax.set(xlabel=xlabel, ylabel=append_unit("Rate", options.unit))
    description = (
        f"The actual rate is {format_significant(actual.iloc[0])} in the first band and "
        f"{format_significant(actual.iloc[-1])} in the last. {summary}"
    )
    return create_picture(figure, title, description, options.title, options.alt)
