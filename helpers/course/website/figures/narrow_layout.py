"""Rearrangement of a figure for a phone: one panel under another, with text of the same size."""

from collections import defaultdict
from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec
from matplotlib.ticker import FixedLocator
from matplotlib.transforms import Bbox

from ....views.axes import add_legend

# In pixels. A panel's height excludes its title and labels.
NARROW_WIDTH = 380
HEIGHT_BY_PANEL_COUNT = {1: 210, 2: 160}
MIN_PANEL_HEIGHT, SQUARE_PANEL_HEIGHT, ROW_HEIGHT = 125, 250, 17
TRIAL_HEIGHT_PER_PANEL = 500
BAR_LABEL_MARGIN = 12
# In characters.
TITLE_LENGTH, X_LABEL_LENGTH, Y_LABEL_LENGTH, ROW_LABEL_LENGTH = 36, 42, 24, 20
X_LABEL_LENGTH_BESIDE_ROWS = 27
MAX_TOP_TICKS = 12


def apply_narrow_layout(figure: Figure, *, side_margin: float = 0) -> None:
    """Change `figure` in place to a column of panels that is `NARROW_WIDTH` pixels wide.

    `side_margin` is the fraction of the width to leave empty at each side.
    """
    panels = _group_axes_by_panel(figure)
    main_axes = [axes[0] for axes in panels]
    heights = np.array([_choose_height(ax, len(panels)) for ax in main_axes])
    grid = figure.add_gridspec(len(panels), 1)
    for index, axes in enumerate(panels):
        # A nested grid has margins of its own, so one panel's long labels don't narrow the rest.
        position = grid[index].subgridspec(1, 1)[0]
        for ax in axes:
            ax.set_subplotspec(position)
            _copy_missing_row_labels(main_axes[0], ax)
            _wrap_labels(ax, heights[index])
    for title in figure.texts:
        title.set(text=fill(title.get_text(), TITLE_LENGTH), wrap=False)
    trial_height = TRIAL_HEIGHT_PER_PANEL * len(panels)
    figure.set_size_inches(NARROW_WIDTH / figure.dpi, trial_height / figure.dpi)
    if figure.legends:
        figure.legends.clear()
        add_legend(figure)

    # Lay out equal rows, and then correct each by the error in its panel's height.
    figure.set_layout_engine("constrained", hspace=0, rect=(side_margin, 0, 1 - 2 * side_margin, 1))
    figure.draw_without_rendering()
    corrections = heights - [ax.get_position(True).height * trial_height for ax in main_axes]
    outer_height = sum(item.get_window_extent().height for item in [*figure.texts, *figure.legends])
    grid.set_height_ratios((trial_height - outer_height) / len(panels) + corrections)
    figure.set_figheight(round(trial_height + corrections.sum()) / figure.dpi)
    figure.draw_without_rendering()
    for ax in main_axes:
        _widen_limits_for_bar_labels(ax)


def _group_axes_by_panel(figure: Figure) -> list[list[Axes]]:
    """Twin axes, and those of an explorer's different scenes, share one panel."""
    panels: dict[SubplotSpec, list[Axes]] = defaultdict(list)
    for ax in figure.axes:
        if position := ax.get_subplotspec():
            panels[position].append(ax)
    return list(panels.values())


def _choose_height(ax: Axes, panel_count: int) -> float:
    if ax.get_aspect() != "auto":
        return SQUARE_PANEL_HEIGHT
    height = min(ax.bbox.height, HEIGHT_BY_PANEL_COUNT.get(panel_count, MIN_PANEL_HEIGHT))
    return max(height, ROW_HEIGHT * _count_rows(ax))


def _count_rows(ax: Axes) -> int:
    """Return the number of categories on the y axis, or 0 if it is numeric."""
    is_categorical = ax.yaxis_inverted() and isinstance(ax.yaxis.get_major_locator(), FixedLocator)
    return len(ax.get_yticks()) if is_categorical else 0


def _get_row_labels(ax: Axes) -> list[str]:
    return [label.get_text() for label in ax.get_yticklabels()]


def _copy_missing_row_labels(first_ax: Axes, ax: Axes) -> None:
    """Side by side, a panel can rely on the row labels of the first."""
    if _count_rows(ax) == _count_rows(first_ax) > 0 and not any(_get_row_labels(ax)):
        ax.set_yticks(first_ax.get_yticks(), _get_row_labels(first_ax))
        ax.tick_params(labelleft=True)


def _wrap_labels(ax: Axes, height: float) -> None:
    row_count = _count_rows(ax)
    x_label_length = X_LABEL_LENGTH_BESIDE_ROWS if row_count else X_LABEL_LENGTH
    ax.xaxis.label.set_text(fill(ax.get_xlabel(), x_label_length))
    ax.yaxis.label.set_text(fill(ax.get_ylabel(), Y_LABEL_LENGTH))
    if not row_count:
        ax.tick_params(axis="y", labelrotation=0)  # R's upright numbers would overlap
    elif 2 * ROW_HEIGHT * row_count <= height:
        ax.set_yticklabels([fill(label, ROW_LABEL_LENGTH) for label in _get_row_labels(ax)])
    for top_ax in ax.child_axes:
        labels = top_ax.get_xticklabels()
        if len(labels) > MAX_TOP_TICKS:
            top_ax.set_xticks(top_ax.get_xticks()[::2], [label.get_text() for label in labels[::2]])


def _widen_limits_for_bar_labels(ax: Axes) -> None:
    """Keep the numbers at the ends of bars from running into the row labels."""
    labels = [text for text in ax.texts if not text.get_animated()]
    if not (labels and _count_rows(ax)):
        return
    extent = Bbox.union([label.get_window_extent() for label in labels])
    if (overflow := ax.bbox.x0 - extent.x0) > 0:
        # Widening also moves the labels to the right, but by less than the limit moves.
        left_pixel = ax.bbox.x0 - 2 * overflow - BAR_LABEL_MARGIN
        ax.set_xlim(left=ax.transData.inverted().transform((left_pixel, 0))[0])
