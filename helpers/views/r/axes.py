"""Axes in the style of R's base graphics."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MultipleLocator

from ...core.formatting import format_significant
from ..axes import ROUND_STEPS
from ..style import DARK_GREY

# R extends each axis by this share of the data's range at both ends.
AXIS_MARGIN = 0.04
# The tick spacings at which R changes from one of ROUND_STEPS to the next.
STEP_BOUNDARIES = (1.56, 3.11, 7.78)


def apply_base_style(ax: Axes) -> None:
    """Draw a full frame with no grid, and rotate the y tick labels."""
    ax.grid(False)
    ax.spines[:].set(visible=True, color=DARK_GREY)
    ax.tick_params(axis="y", labelrotation=90)
    ax.yaxis.set_major_formatter(
        lambda value, _: format_significant(round(value, 12), 8).replace(",", "")
    )


def set_round_ticks(ax: Axes) -> None:
    """Divide each axis into about five round intervals. Set the limits first."""
    for axis in (ax.xaxis, ax.yaxis):
        spacing = np.ptp(axis.get_view_interval()) / 5
        decade = 10 ** np.floor(np.log10(spacing))
        step = ROUND_STEPS[np.searchsorted(STEP_BOUNDARIES, spacing / decade)]
        axis.set_major_locator(MultipleLocator(step * decade))
    for label in ax.get_yticklabels():
        label.set_verticalalignment("center")
