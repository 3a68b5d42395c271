"""A horizontal bar chart of named values."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ...core.formatting import format_compact, format_significant
from ...core.typing import FloatArray
from ...core.validation import convert_to_floats, create_error
from ..axes import compute_limits, compute_log_limits, set_log_scale, set_row_labels
from ..marks import BarCollection, ReferenceValues, draw_reference_lines
from ..picture import Picture, create_picture
from ..style import GREY, canvas, compute_figure_height, get_color, styled
from .tables import TableLike, check_row_count, check_table

# With more rows than this, grouped bars are thinner and have no value labels.
MAX_ANNOTATED_GROUPS = 8
MAX_DESCRIBED_ROWS = 10


@styled
def bars(
    values: TableLike,
    *,
    mark: ReferenceValues = None,
    ratios: bool = False,
    xlabel: str = "",
    ylabel: str = "",
    title: str | None = None,
    alt: str | None = None,
) -> Picture:
    """Draw a labelled bar for each value.

    Parameters
    ----------
    values : dict, Series or DataFrame
        Up to 100 named values. A table gives a group of bars for each row.
    mark : dict of str to float, optional
        Vertical reference lines, by label.
    ratios : bool, default False
        Start the bars at 1 on a logarithmic axis, so that 2 and ½ have the same length.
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
    table = check_table(values, "values")
    check_row_count(len(table), "values")
    numbers = convert_to_floats(table, "values")
    row_count, column_count = numbers.shape
    if ratios and (numbers < 0).any():
        min_value = np.nanmin(numbers)
        problem = f"holds {min_value}, but ratios can't be negative."
        raise create_error("values", problem, value=min_value)
    base = 1.0 if ratios else 0.0
    is_annotated = column_count == 1 or row_count <= MAX_ANNOTATED_GROUPS
    lines_per_row = column_count if is_annotated else math.ceil(column_count / 2)

    figure, (ax,) = canvas(height=compute_figure_height(row_count * lines_per_row))
    for index, name in enumerate(table.columns):
        offset = (index - (column_count - 1) / 2) * 0.8 / column_count
        color, label = (get_color(index), str(name)) if column_count > 1 else (None, "")
        BarCollection(
            ax, base=base, thickness=0.72 / column_count, offset=offset, color=color, label=label
        ).set_values(numbers[:, index])
        if is_annotated:
            _annotate_bars(ax, numbers[:, index], base, offset)
    ax.axvline(base, color=GREY, lw=1)
    set_row_labels(ax, list(table.index))
    reference_description = draw_reference_lines(ax, mark)
    x_values = np.r_[numbers.ravel(), base, list((mark or {}).values())]
    if ratios:
        ax.set_xlim(compute_log_limits(x_values, margin=0.16))
        set_log_scale(ax)
    else:
        low, high = compute_limits(x_values, margin=0.16)
        ax.set_xlim(low if (x_values < 0).any() else 0, high)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    description = _describe_bars(table, numbers, xlabel) + reference_description
    return create_picture(figure, "", description, title, alt)


def _annotate_bars(ax: Axes, values: FloatArray, base: float, offset: float) -> None:
    for row, value in enumerate(values):
        is_below_base = value < base
        ax.annotate(
            format_compact(value),
            (value if np.isfinite(value) else base, row + offset),
            (-3 if is_below_base else 3, 0),
            textcoords="offset points",
            ha="right" if is_below_base else "left",
            va="center",
            size=8.5,
        )


def _describe_bars(table: pd.DataFrame, numbers: FloatArray, xlabel: str) -> str:
    row_descriptions = [
        f"{name} {' and '.join(map(format_significant, row))}"
        for name, row in zip(table.index[:MAX_DESCRIBED_ROWS], numbers, strict=False)
    ]
    if len(table) > MAX_DESCRIBED_ROWS:
        row_descriptions.append(f"and {len(table) - MAX_DESCRIBED_ROWS} more")
    subject = xlabel or "values"
    if len(table.columns) > 1:
        subject += f" ({' and '.join(map(str, table.columns))})"
    return f"Bars of {subject}: {'; '.join(row_descriptions)}."
