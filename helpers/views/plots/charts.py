"""Charts of samples: strip plots, histograms and scatter plots."""

from collections.abc import Mapping

import numpy as np

from ...core.formatting import format_significant
from ...core.typing import VectorLike
from ...core.validation import check_integer, check_same_rows, check_vector, create_error
from ..axes import compute_limits, set_row_labels
from ..marks import ReferenceValues, draw_reference_lines
from ..picture import Picture, create_picture
from ..style import BLUE, DARK_GREY, canvas, compute_figure_height, get_color, styled
from .tables import TableLike, check_row_count, check_table

MAX_POINTS_PER_ROW = 300
MAX_DESCRIBED_SAMPLES = 8


@styled
def distributions(
    samples: TableLike,
    *,
    mark: ReferenceValues = None,
    xlabel: str = "",
    ylabel: str = "",
    title: str | None = None,
    alt: str | None = None,
) -> Picture:
    """Draw a row of points for each sample, with its mean and its interquartile range.

    Parameters
    ----------
    samples : dict or DataFrame
        Up to 100 named lists of numbers. One with more than 300 values is drawn as 300 quantiles.
    mark : dict of str to float, optional
        Vertical reference lines, by label.
    xlabel : str, optional
        The label of the horizontal axis.
    ylabel : str, optional
        The label of the vertical axis.
    title : str, optional
        The title above the figure.
    alt : str, optional
        Replaces the generated alt text.

    Returns
    -------
    Picture
        The figure, which displays itself in a notebook.
    """
    columns = samples if isinstance(samples, Mapping) else check_table(samples, "samples")
    vectors = {str(name): check_vector(values, str(name)) for name, values in columns.items()}
    if not vectors:
        raise create_error("samples", "is empty, so there is nothing to draw.")
    check_row_count(len(vectors), "samples")
    figure, (ax,) = canvas(height=compute_figure_height(2 * len(vectors) + 1))
    descriptions = []
    for row, (name, values) in enumerate(vectors.items()):
        points = values
        if len(values) > MAX_POINTS_PER_ROW:
            points = np.quantile(values, np.linspace(0, 1, MAX_POINTS_PER_ROW), method="nearest")
        jitter = np.random.default_rng(row).uniform(-0.27, 0.27, len(points))
        ax.plot(points, row + jitter, "o", color=get_color(row), ms=3.5, mew=0, alpha=0.5)
        low, high = np.quantile(values, [0.25, 0.75])
        ax.plot([low, high], [row, row], "|-", color=DARK_GREY, ms=9, label="Middle half")
        ax.plot(values.mean(), row, "D", color="white", mec=DARK_GREY, mew=1.5, ms=7, label="Mean")
        descriptions.append(
            f"{name} has mean {format_significant(values.mean())}, and its middle half "
            f"lies from {format_significant(low)} to {format_significant(high)}"
        )
    set_row_labels(ax, list(vectors))
    reference_description = draw_reference_lines(ax, mark)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    description = (
        f"Rows of dots for {xlabel or 'the results'}: "
        f"{'; '.join(descriptions[:MAX_DESCRIBED_SAMPLES])}.{reference_description}"
    )
    return create_picture(figure, "", description, title, alt)


@styled
def histogram(
    values: VectorLike,
    *,
    bins: int = 30,
    mark: ReferenceValues = None,
    xlabel: str | None = None,
    ylabel: str = "Count",
    title: str | None = None,
    alt: str | None = None,
) -> Picture:
    """Draw the number of values in each of several ranges of equal width.

    Parameters
    ----------
    values : array-like of shape (n,)
        Finite numbers.
    bins : int, default 30
        The number of ranges, from 1 to 1,000.
    mark : dict of str to float, optional
        Vertical reference lines, by label.
    xlabel : str, optional
        The label of the horizontal axis.
    ylabel : str, optional
        The label of the vertical axis.
    title : str, optional
        The title above the figure.
    alt : str, optional
        Replaces the generated alt text.

    Returns
    -------
    Picture
        The figure, which displays itself in a notebook.
    """
    numbers = check_vector(values, "values")
    counts, edges = np.histogram(numbers, check_integer(bins, "bins", 1, 1000))
    xlabel = _get_series_name(values) if xlabel is None else xlabel
    figure, (ax,) = canvas(height=280)
    ax.stairs(counts, edges, fill=True, color=BLUE, label="")
    reference_description = draw_reference_lines(ax, mark)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    description = (
        f"Histogram of {xlabel or 'the values'}: {len(numbers):,} values from "
        f"{format_significant(numbers.min())} to {format_significant(numbers.max())}, "
        f"with median {format_significant(np.median(numbers))} "
        f"and mean {format_significant(numbers.mean())}.{reference_description}"
    )
    return create_picture(figure, "", description, title, alt)


@styled
def scatter(
    x: VectorLike,
    y: VectorLike,
    *,
    diagonal: bool = False,
    xlabel: str | None = None,
    ylabel: str | None = None,
    title: str | None = None,
    alt: str | None = None,
) -> Picture:
    """Draw a point for each pair of values.

    Parameters
    ----------
    x : array-like of shape (n,)
        The horizontal coordinates.
    y : array-like of shape (n,)
        The vertical coordinates.
    diagonal : bool, default False
        Add the line on which the two are equal.
    xlabel : str, optional
        The label of the horizontal axis.
    ylabel : str, optional
        The label of the vertical axis.
    title : str, optional
        The title above the figure.
    alt : str, optional
        Replaces the generated alt text.

    Returns
    -------
    Picture
        The figure, which displays itself in a notebook.
    """
    x_values, y_values = check_vector(x, "x"), check_vector(y, "y")
    check_same_rows(x=x, y=y)
    xlabel = _get_series_name(x) if xlabel is None else xlabel
    ylabel = _get_series_name(y) if ylabel is None else ylabel
    figure, (ax,) = canvas()
    ax.plot(x_values, y_values, "o", ms=6 if len(y_values) < 50 else 3.5, mew=0, alpha=0.6)
    if diagonal:
        limits = compute_limits(x_values, y_values, margin=0.0)
        ax.plot(limits, limits, "--", color=DARK_GREY, lw=1.2, label="Equal")
    ax.set(xlabel=xlabel, ylabel=ylabel)
    description = (
        f"Scatter plot of {ylabel or 'y'} against {xlabel or 'x'}, {len(y_values):,} points"
    )
    if np.ptp(x_values) and np.ptp(y_values):
        correlation = round(np.corrcoef(x_values, y_values)[0, 1], 2)
        description += f", with correlation {format_significant(correlation)}"
    return create_picture(figure, "", description + ".", title, alt)


def _get_series_name(values: object) -> str:
    return str(getattr(values, "name", None) or "")
