"""Reading the values that a figure's artists hold."""

import numpy as np
from matplotlib.collections import PolyCollection


def get_line_data(figure, label):
    """Return the x and y of the first line with this label."""
    line = next(line for ax in figure.axes for line in ax.lines if line.get_label() == label)
    return np.asarray(line.get_xdata(), float), np.asarray(line.get_ydata(), float)


def get_bar_ends(ax, index=0, vertical=False):
    """Return the end of each bar in one collection, from its drawn vertices."""
    bars = [artist for artist in ax.collections if isinstance(artist, PolyCollection)][index]
    return np.array([path.vertices[1, int(vertical)] for path in bars.get_paths()])


def get_bars_by_label(ax):
    labels = [label.get_text() for label in ax.get_yticklabels()]
    return dict(zip(labels, get_bar_ends(ax), strict=True))
