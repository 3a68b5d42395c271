"""The colours, sizes and matplotlib settings that all figures share."""

from collections.abc import Callable, Sequence
from functools import wraps
from string import ascii_lowercase
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import MaxNLocator

from .axes import ROUND_STEPS, CompactFormatter

# The Okabe-Ito palette, which is distinguishable with each common colour vision deficiency.
BLUE, ORANGE, GREEN, PINK, AMBER, SKY_BLUE = COLORS = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
)
DARK_GREY, GREY, LIGHT_GREY = "#222222", "#777777", "#C8C8C8"
LINE_STYLES = ("-", "--", "-.", ":")

# In pixels: the width of a notebook's output on a 1366-pixel screen with the file browser open.
FULL_WIDTH = 840
SINGLE_PANEL_WIDTH = 700
DPI = 100

# The background stays opaque white, so that a stored image is legible in light and dark themes.
RC_PARAMS: dict[Any, Any] = {
    "font.size": 9.5,
    "text.color": DARK_GREY,
    "text.parse_math": False,  # a column name may contain dollar signs
    "figure.constrained_layout.h_pad": 0.06,
    "figure.constrained_layout.w_pad": 0.07,
    "figure.titlesize": 11,
    "figure.titleweight": "bold",
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.prop_cycle": cycler(color=COLORS),
    "grid.color": "#ECECEC",
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "legend.fontsize": 9,
    "legend.frameon": False,
    "legend.columnspacing": 1.4,
    "legend.handletextpad": 0.5,
    "lines.linewidth": 1.8,
    "lines.markersize": 6,
}


def styled[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Decorate a drawing function so that it runs with the course's matplotlib settings.

    The caller's own settings are neither used nor changed.

    Parameters
    ----------
    function : callable
        A function that creates or draws a figure.

    Returns
    -------
    callable
        A function with the same signature.
    """

    @wraps(function)
    def call_with_style(*args: P.args, **kwargs: P.kwargs) -> R:
        with matplotlib.rc_context():
            matplotlib.rcdefaults()
            matplotlib.rcParams.update(RC_PARAMS)
            return function(*args, **kwargs)

    return call_with_style


def canvas(
    panels: int | str = 1, height: int = 330, widths: Sequence[float] | None = None
) -> tuple[Figure, list[Axes]]:
    """Create a figure and its axes, without pyplot.

    Parameters
    ----------
    panels : int or str, default 1
        The number of axes side by side, or a matplotlib mosaic: "ab;ac" is one tall panel beside
        two short ones. The figure is 700 pixels wide for one panel, and otherwise 840.
    height : int, default 330
        The height in pixels.
    widths : sequence of float, optional
        The relative width of each column of panels.

    Returns
    -------
    figure : matplotlib.figure.Figure
        The empty figure.
    axes : list of matplotlib.axes.Axes
        One for each panel.
    """
    width = SINGLE_PANEL_WIDTH if panels == 1 else FULL_WIDTH
    figure = Figure((width / DPI, height / DPI), dpi=DPI, layout="constrained")
    FigureCanvasAgg(figure)
    mosaic = panels if isinstance(panels, str) else ascii_lowercase[:panels]
    axes = list(figure.subplot_mosaic(mosaic, width_ratios=widths).values())
    for ax in axes:
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_locator(MaxNLocator("auto", steps=ROUND_STEPS))
            axis.set_major_formatter(CompactFormatter())
    return figure, axes


def compute_figure_height(row_count: int) -> int:
    """Return the height in pixels of a figure with `row_count` labelled rows."""
    return max(200, 110 + 19 * row_count)


def get_color(index: int) -> str:
    return COLORS[index % len(COLORS)]


def get_line_style(index: int) -> str:
    return LINE_STYLES[index % len(LINE_STYLES)]
