"""Axis limits, ticks and legends."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import Formatter, LogLocator, MaxNLocator, NullLocator
from numpy.typing import ArrayLike

from ..core.formatting import format_compact, format_significant
from .labels import truncate_label

type Limits = tuple[float, float]

ROUND_STEPS = (1, 2, 5, 10)
MAX_LOG_TICKS = 6
# Approximate widths in pixels, for laying out a legend before it is drawn.
CHARACTER_WIDTH, LEGEND_HANDLE_WIDTH = 7, 48


class CompactFormatter(Formatter):
    """Tick labels as ordinary numbers, with no offset and no power of ten."""

    axis: Axis

    def __call__(self, x: float, pos: int | None = None) -> str:
        magnitude = np.abs(self.axis.get_view_interval()).max()
        if self.axis.get_scale() == "linear":
            if abs(x) < 1e-9 * magnitude:
                return "0"
            if 1e-4 <= magnitude < 1e5:
                return format_significant(x, 8)  # the same notation for every tick
        return format_compact(x, 8, 1e3 if magnitude >= 1e5 else np.inf)


def set_log_scale(ax: Axes, axis_name: Literal["x", "y"] = "x") -> None:
    """Make an axis logarithmic. The ticks depend on its limits, so set those first."""
    ax.set(**{f"{axis_name}scale": "log"})
    axis = ax.xaxis if axis_name == "x" else ax.yaxis
    low, high = sorted(axis.get_view_interval())
    if high < 8 * low:
        axis.set_major_locator(MaxNLocator(MAX_LOG_TICKS, steps=ROUND_STEPS))
    elif high < 100 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    else:
        axis.set_major_locator(LogLocator(numticks=MAX_LOG_TICKS))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(CompactFormatter())


def set_row_labels(ax: Axes, labels: Sequence[object]) -> None:
    """Give the y axis one row for each label, with the first at the top."""
    ax.set_yticks(range(len(labels)), [truncate_label(label) for label in labels])
    ax.set_ylim(max(len(labels), 1) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    ax.grid(False, axis="y")


def compute_limits(*arrays: ArrayLike, margin: float = 0.06) -> Limits:
    """Return limits that contain every finite value, padded by `margin` times their range."""
    values = np.concatenate([np.ravel(np.asarray(array, dtype=float)) for array in arrays])
    finite_values = values[np.isfinite(values)]
    low, high = (
        (float(finite_values.min()), float(finite_values.max()))
        if finite_values.size
        else (0.0, 1.0)
    )
    padding = margin * (high - low) if high > low else (0.1 * abs(high) or 1.0)
    return low - padding, high + padding


def compute_log_limits(*arrays: ArrayLike, margin: float = 0.04) -> Limits:
    """Return limits for a logarithmic axis. Zeros are ignored."""
    with np.errstate(divide="ignore"):
        low, high = compute_limits(*(np.log(array) for array in arrays), margin=margin)
    return float(np.exp(low)), float(np.exp(high))


def add_legend(figure: Figure) -> None:
    """Add one legend below the axes for all labelled artists, in as many columns as fit."""
    # Matplotlib's own collection would skip a user's column whose name starts with "_".
    artists_by_label = {
        truncate_label(label, 40): artist
        for ax in figure.axes
        for artist in [*ax.lines, *ax.collections, *ax.patches]
        if (label := str(artist.get_label())) and not label.startswith("_child")
    }
    if not artists_by_label:
        return
    widths = np.array(
        [CHARACTER_WIDTH * len(label) + LEGEND_HANDLE_WIDTH for label in artists_by_label]
    )
    feasible_column_counts = [
        count
        for count in range(1, len(widths) + 1)
        if sum(column.max() for column in np.array_split(widths, count)) < figure.bbox.width
    ]
    column_count = max(feasible_column_counts, default=1)
    figure.legend(
        artists_by_label.values(), artists_by_label, loc="outside lower center", ncols=column_count
    )
