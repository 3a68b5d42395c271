"""Plots of a pricing evaluation, of price changes and of a rating table."""

from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ...core.formatting import format_significant
from ...core.typing import FloatArray
from ...core.validation import check_choice, check_integer, create_error
from ...workflow import PriceChanges, PricingEvaluation, RatingTable
from ..axes import compute_limits
from ..labels import append_unit, truncate_label
from ..picture import Picture, create_picture
from ..style import BLUE, DARK_GREY, GREEN, GREY, ORANGE, canvas, styled
from .bar_chart import bars
from .calibration import draw_exposure_shares, set_band_labels
from .effects import DEFAULT_TOP
from .lift import plot_double_lift, plot_lift, plot_lorenz_curves
from .registry import PlotOptions, register_plot
from .tables import MAX_LABELLED_ROWS

MAX_LABEL_LENGTH = 24


@register_plot(PricingEvaluation, "lorenz")
def plot_pricing_lorenz(evaluation: PricingEvaluation, options: PlotOptions) -> Picture:
    curves = {"Model": evaluation.lorenz_curve}
    if evaluation.plan_lorenz_curve is not None:
        curves["Current plan"] = evaluation.plan_lorenz_curve
    return plot_lorenz_curves(curves, "Lorenz curve, out of fold", options)


@register_plot(PricingEvaluation, "lift", "unit")
def plot_pricing_lift(evaluation: PricingEvaluation, options: PlotOptions) -> Picture:
    return plot_lift(evaluation.lift, _apply_default_title(options, "Lift, out of fold"))


@register_plot(PricingEvaluation, "double_lift", "unit")
def plot_pricing_double_lift(evaluation: PricingEvaluation, options: PlotOptions) -> Picture:
    if evaluation.double_lift is None:
        problem = "can't be 'double_lift', because the study has no current plan."
        raise create_error("kind", problem, value="double_lift", hint="Plot 'lift'.")
    options = _apply_default_title(options, "Double lift, out of fold")
    return plot_double_lift(evaluation.double_lift, options)


@register_plot(PriceChanges, "changes")
def plot_price_changes(changes: PriceChanges, options: PlotOptions) -> Picture:
    column, xlabel = "share", "Share of the exposure (%)"
    if changes.by is not None:
        column, xlabel = "change", "Change in the mean rate (%)"
    scope = ", at the plan's total" if changes.is_rebased else ""
    options = _apply_default_title(options, f"Change from the current plan{scope}")
    return bars(
        100 * changes.table[column].rename(None),
        xlabel=xlabel,
        ylabel=changes.by or "Change in rate",
        title=options.title,
        alt=options.alt,
    )


@register_plot(RatingTable, "levels", "by", "top", "unit")
@styled
def plot_rating_levels(table: RatingTable, options: PlotOptions) -> Picture:
    variable = _choose_variable(options, rank_variables(table))
    top = DEFAULT_TOP if options.top is None else options.top
    is_factor = table.variables.loc[variable, "kind"] == "factor"
    all_levels = levels = table.get_levels(variable)
    has_rates = "observed_rate" in levels
    if has_rates:
        all_levels = levels = levels[levels["exposure"] > 0]
    title = f"Rating table for {variable}"
    if is_factor and len(levels) > check_integer(top, "top", 1, MAX_LABELLED_ROWS):
        levels = table.get_levels(variable, top)
        selection = "with most exposure" if has_rates else "that come first"
        title += f": the {top} of {len(all_levels):,} levels {selection}"
    labels = [truncate_label(label, MAX_LABEL_LENGTH) for label in levels.index]
    height = (440 if has_rates else 280) + 3 * max(map(len, labels))
    figure, axes = canvas("a;b" if has_rates else 1, height=height)
    effects, positions = levels[table.effect_name].to_numpy(), np.arange(len(levels))
    axes[0].plot(positions, effects, "D", color=DARK_GREY, ms=5)
    _configure_effect_axis(axes[0], table, effects)
    if has_rates:
        _draw_rates(axes[1], levels, all_levels["exposure"].sum(), options.unit)
        axes[0].set_xticks(positions, [""] * len(labels))
    set_band_labels(axes[-1], labels)
    for ax in axes:
        ax.set(xlim=(-0.6, len(levels) - 0.4))
    min_index, max_index = np.nanargmin(effects), np.nanargmax(effects)
    description = (
        f"The {_get_effect_label(table)} runs from {format_significant(effects[min_index])} at "
        f"{labels[min_index]} to {format_significant(effects[max_index])} at {labels[max_index]}."
    )
    return create_picture(figure, title, description, options.title, options.alt)


@register_plot(RatingTable, "curve", "by")
@styled
def plot_rating_curve(table: RatingTable, options: PlotOptions) -> Picture:
    variable_names = [name for name in rank_variables(table) if name in table.curves]
    if not variable_names:
        problem = "can't be 'curve', because this table rates every variable by level or by band."
        raise create_error("kind", problem, value="curve", hint="Plot 'levels'.")
    variable = _choose_variable(options, variable_names)
    curve, bands = table.curves[variable], table.get_levels(variable).dropna(subset="value")
    figure, (ax,) = canvas()
    ax.plot(curve.index, curve, color=BLUE, label="Curve")
    band_effects = bands[table.effect_name]
    ax.plot(bands["value"], band_effects, "D", color=DARK_GREY, ms=5, label="Bands, at their means")
    _configure_effect_axis(ax, table, curve.to_numpy())
    ax.set(xlabel=variable)
    first_text, last_text = (
        f"{format_significant(curve.iloc[end])} at {format_significant(curve.index[end])}"
        for end in (0, -1)
    )
    description = f"The {_get_effect_label(table)} goes from {first_text} to {last_text}."
    title = f"Rating curve for {variable}"
    return create_picture(figure, title, description, options.title, options.alt)


def rank_variables(table: RatingTable) -> list[str]:
    """Return the variables by the decreasing variance of their effect over the exposure."""
    levels = table.levels
    effects = levels[table.effect_name]
    if table.effect_name != "increment":
        effects = np.log(effects)
    weights, variables = levels["exposure"].fillna(1), levels["variable"]
    shares = weights / weights.groupby(variables).transform("sum")
    deviations = effects - (shares * effects).groupby(variables).transform("sum")
    variances = (shares * deviations**2).groupby(variables, sort=False).sum()
    return variances.sort_values(ascending=False, kind="stable").index.tolist()


def _choose_variable(options: PlotOptions, variable_names: list[str]) -> str:
    if options.by is None:
        return variable_names[0]
    if isinstance(options.by, str) and options.by in variable_names:
        return options.by
    return check_choice(options.by, variable_names, "by")


def _draw_rates(ax: Axes, levels: pd.DataFrame, total_exposure: float, unit: str | None) -> None:
    positions = np.arange(len(levels))
    draw_exposure_shares(ax, (levels["exposure"] / total_exposure).to_numpy())
    if "plan_rate" in levels:
        ax.plot(positions, levels["plan_rate"], "^", color=GREEN, label="Current plan")
    observed_rates = levels["observed_rate"]
    ax.plot(
        positions, observed_rates, "o", color=ORANGE, mec=DARK_GREY, mew=0.6, ms=8, label="Observed"
    )
    ax.plot(positions, levels["fitted_rate"], "s", color=BLUE, ms=5, label="Fitted")
    limits = compute_limits(levels.filter(like="_rate"), margin=0.12)
    ax.set(ylim=limits, ylabel=append_unit("Mean rate", unit))


def _configure_effect_axis(ax: Axes, table: RatingTable, effects: FloatArray) -> None:
    neutral_effect = 0 if table.effect_name == "increment" else 1
    ax.axhline(neutral_effect, color=GREY, lw=1)
    limits = compute_limits(effects, [neutral_effect], margin=0.12)
    ax.set(ylim=limits, ylabel=_get_effect_label(table).capitalize())


def _get_effect_label(table: RatingTable) -> str:
    return table.effect_name.replace("_", " ")


def _apply_default_title(options: PlotOptions, title: str) -> PlotOptions:
    return replace(options, title=title) if options.title is None else options
