"""Plots of selection frequencies and of coefficients over resamples."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ...core.formatting import format_significant
from ...core.validation import check_integer
from ...model_selection import SelectionStability
from ..axes import set_row_labels
from ..marks import BarCollection, join_segments
from ..picture import Picture, create_picture
from ..style import BLUE, DARK_GREY, GREY, LIGHT_GREY, canvas, compute_figure_height, styled
from .effects import DEFAULT_TOP
from .registry import PlotOptions, register_plot
from .tables import MAX_LABELLED_ROWS

MAX_DESCRIBED_COLUMNS = 8
# Coefficients are rescaled if their magnitudes differ by more than this factor.
MAX_MAGNITUDE_RATIO = 100


@register_plot(SelectionStability, "frequency", "top")
@styled
def plot_selection_frequency(stability: SelectionStability, options: PlotOptions) -> Picture:
    coefs, frequencies, title_suffix = _select_columns(stability, options.top)
    has_magnitudes = not coefs.isin([0, 1]).all(axis=None)
    panel_count = 2 if has_magnitudes else 1
    figure, axes = canvas(panel_count, height=compute_figure_height(len(frequencies) + 2))
    set_row_labels(axes[0], list(frequencies.index))
    BarCollection(axes[0]).set_values(100 * frequencies)
    axes[0].set(xlim=(0, 100), xlabel="Resamples that selected it (%)")
    if has_magnitudes:
        set_row_labels(axes[1], [""] * len(frequencies))
        _draw_quantiles(axes[1], coefs, frequencies)
    described_frequencies = frequencies.iloc[:MAX_DESCRIBED_COLUMNS]
    items = [f"{name} in {frequency:.0%}" for name, frequency in described_frequencies.items()]
    title = f"Selection over {stability.resamples} resamples{title_suffix}"
    description = f"Selected: {', '.join(items)}."
    return create_picture(figure, title, description, options.title, options.alt)


@register_plot(SelectionStability, "spread", "top")
@styled
def plot_coefficient_spread(stability: SelectionStability, options: PlotOptions) -> Picture:
    coefs, frequencies, title_suffix = _select_columns(stability, options.top)
    figure, (ax,) = canvas(height=compute_figure_height(len(frequencies) + 2))
    set_row_labels(ax, list(frequencies.index))
    _draw_quantiles(ax, coefs, frequencies)
    described_sds = coefs.std().iloc[:MAX_DESCRIBED_COLUMNS]
    items = [f"{name} {format_significant(sd)}" for name, sd in described_sds.items()]
    title = f"Coefficients over {stability.resamples} resamples{title_suffix}"
    description = f"Standard deviations of the coefficients: {', '.join(items)}."
    return create_picture(figure, title, description, options.title, options.alt)


def _select_columns(
    stability: SelectionStability, top: int | None
) -> tuple[pd.DataFrame, pd.Series, str]:
    """Return the coefficients and frequencies to draw, and how they were selected if not all."""
    top = check_integer(DEFAULT_TOP if top is None else top, "top", 2, MAX_LABELLED_ROWS)
    coefs, frequencies = stability.coefs, stability.frequency
    # Ties in frequency are broken by |mean| / root mean square, which is independent of units.
    consistency = (coefs.mean().abs() / np.sqrt((coefs**2).mean())).fillna(0).round(9)
    order = np.lexsort((-consistency.to_numpy(), -frequencies.to_numpy()))
    title_suffix = ""
    if len(order) > top:
        # The highest ranks alone would make any fit look stable, so the others are sampled evenly.
        half_count = top // 2
        criterion = "most selected" if frequencies.nunique() > 1 else "steadiest"
        title_suffix = (
            f": the {half_count} {criterion} of {len(order)} columns, and a spread of the rest"
        )
        sampled_ranks = (
            np.linspace(half_count, len(order) - 1, top - half_count).round().astype(int)
        )
        order = order[np.r_[:half_count, sampled_ranks]]
    return coefs.iloc[:, order], frequencies.iloc[order], title_suffix


def _draw_quantiles(ax: Axes, coefs: pd.DataFrame, frequencies: pd.Series) -> None:
    values, xlabel = coefs.to_numpy(), "Coefficient"
    magnitudes = np.abs(values).max(axis=0)
    min_selected_magnitude = magnitudes[frequencies.to_numpy() >= 0.5].min(initial=np.inf)
    if magnitudes.max() > MAX_MAGNITUDE_RATIO * min_selected_magnitude:
        values = values / np.where(magnitudes, magnitudes, 1)
        xlabel = "Coefficient ÷ its own largest size"
    rows = np.arange(len(frequencies))
    q05, q25, median, q75, q95 = np.quantile(values, [0.05, 0.25, 0.5, 0.75, 0.95], axis=0)
    ax.plot(*join_segments(q05, rows, q95, rows), color=LIGHT_GREY, lw=3, label="Middle 90%")
    quartile_segments = join_segments(q25, rows, q75, rows)
    ax.plot(*quartile_segments, color=BLUE, lw=6, label="Middle half", solid_capstyle="butt")
    ax.plot(median, rows, "o", color=DARK_GREY, mfc="white", ms=5, label="Median")
    ax.axvline(0, color=GREY, lw=1, zorder=1)
    ax.set_xlabel(xlabel)
