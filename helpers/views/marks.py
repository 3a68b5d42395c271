"""Artists that hold many values each, so that updating and redrawing them is fast."""

from collections.abc import Callable, Mapping
from typing import Any, Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from ..core.formatting import format_significant
from ..core.typing import FloatArray
from .style import BLUE, DARK_GREY, LINE_STYLES, ORANGE

type ReferenceValues = Mapping[str, float] | None


class BarCollection(PolyCollection):
    """Bars at `offset`, `offset` + 1, ... Without `color`, those below `base` are orange."""

    def __init__(
        self,
        ax: Axes,
        *,
        vertical: bool = False,
        base: float = 0.0,
        thickness: float = 0.7,
        offset: float = 0.0,
        color: str | None = None,
        label: str = "",
    ) -> None:
        super().__init__([], facecolors=color or BLUE, linewidths=0, label=label)
        self._vertical, self._base, self._color_by_sign = vertical, base, color is None
        self._corner_offsets = offset + thickness * np.array([-0.5, -0.5, 0.5, 0.5])
        ax.add_collection(self, autolim=False)

    def set_values(self, values: ArrayLike) -> Self:
        """Set the end of each bar. NaN gives a bar of zero length."""
        ends = np.asarray(values, dtype=float)
        corner_values = np.full((len(ends), 4), self._base)
        corner_values[:, 1:3] = np.where(np.isnan(ends), self._base, ends)[:, None]
        positions = np.arange(len(ends))[:, None] + self._corner_offsets
        corners: Any = np.dstack(
            (positions, corner_values) if self._vertical else (corner_values, positions)
        )
        self.set_verts(corners)
        if self._color_by_sign:
            self.set_facecolor([ORANGE if end < self._base else BLUE for end in ends])
        return self


def line(ax: Axes, style: str = "-", **properties: Any) -> Line2D:
    """Add a line or a set of markers with no data, for an explorer to update.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        The axes to draw on.
    style : str, default "-"
        A matplotlib format string, such as "o" or "s--".
    **properties
        Properties of `matplotlib.lines.Line2D`, such as `color` and `label`.

    Returns
    -------
    matplotlib.lines.Line2D
        The artist. Give it values with `set_data`.
    """
    return ax.plot([], [], style, **properties)[0]


def join_segments(
    x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike
) -> tuple[FloatArray, FloatArray]:
    """Return the x and y of one line with NaN between its segments from (x0, y0) to (x1, y1)."""
    x0, y0, x1, y1, gaps = np.broadcast_arrays(*np.atleast_1d(x0, y0, x1, y1, np.nan))
    return np.column_stack([x0, x1, gaps]).ravel(), np.column_stack([y0, y1, gaps]).ravel()


def draw_reference_lines(
    ax: Axes, x_values: ReferenceValues, y_values: ReferenceValues = None
) -> str:
    """Draw a labelled line at each value, and return sentences to append to the alt text."""
    references: list[tuple[Callable[..., Line2D], str, float]] = []
    references += [(ax.axvline, *item) for item in (x_values or {}).items()]
    references += [(ax.axhline, *item) for item in (y_values or {}).items()]
    description = ""
    for index, (draw_line, label, value) in enumerate(references):
        draw_line(value, color=DARK_GREY, lw=1.2, ls=LINE_STYLES[1 + index % 3], label=label)
        description += f" A line marks {label} at {format_significant(value)}."
    return description
