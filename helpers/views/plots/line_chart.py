"""A line chart of the columns of a table."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from ...core.formatting import format_significant
from ...core.typing import FloatArray
from ...core.validation import ColumnName, check_rows, convert_to_floats
from ..axes import ROUND_STEPS, set_log_scale
from ..marks import ReferenceValues, draw_reference_lines
from ..picture import Picture, create_picture
from ..style import canvas, get_color, get_line_style, styled
from .tables import TableLike, check_table, get_column

MAX_MARKED_POINTS = 15
MAX_DESCRIBED_LINES = 8


@styled
def curves(
    table: TableLike,
    x: str | None = None,
    y: str | Sequence[str] | None = None,
    by: str | None = None,
    *,
    log_x: bool = False,
    log_y: bool = False,
    mark_x: ReferenceValues = None,
    mark_y: ReferenceValues = None,
    xlabel: str | None = None,
    ylabel: str | None = None,
    title: str | None = None,
    alt: str | None = None,
) -> Picture:
    """Draw a line for each column of a table, or for each group of its rows.

    Parameters
    ----------
    table : DataFrame, Series or dict
        The values.
    x : str, optional
        The column for the horizontal axis. The default is the index.
    y : str or sequence of str, optional
        The columns to draw. The default is all the others.
    by : str, optional
        In a long table, the column that says which line a row belongs to.
    log_x : bool, default False
        Whether the horizontal axis is logarithmic. Its values must then be positive.
    log_y : bool, default False
        The same for the vertical axis.
    mark_x : dict of str to float, optional
        Vertical reference lines, by label.
    mark_y : dict of str to float, optional
        Horizontal reference lines, by label.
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
    frame = check_table(table, "table").copy()
    if x is None:
        x = str(frame.index.name or "")
        frame[x] = frame.index
    frame = frame.reset_index(drop=True)
    if y is None:
        columns = [column for column in frame.columns if column not in (x, by)]
    else:
        columns = [y] if isinstance(y, str) else list(y)
    xlabel = x if xlabel is None else xlabel
    ylabel = ylabel or (str(columns[0]) if len(columns) == 1 else "")
    x_kind = get_column(frame, x).dtype.kind
    groups = [("", frame)] if by is None else frame.groupby(get_column(frame, by), sort=False)

    figure, (ax,) = canvas()
    descriptions: list[str] = []
    for group, rows in groups:
        if x_kind in "iuf":
            rows = rows.sort_values(x)
            x_values = rows[x].to_numpy()
        else:
            x_values = rows[x].astype(str).to_numpy()
        for column in columns:
            y_values = convert_to_floats(get_column(rows, column), ColumnName(column))
            label = str(column) if by is None else f"{by} = {group}"
            if by is not None and len(columns) > 1:
                label = f"{column}, {label}"
            ax.plot(
                x_values,
                y_values,
                color=get_color(len(descriptions)),
                ls=get_line_style(len(descriptions)),
                marker="o" if len(rows) <= MAX_MARKED_POINTS else None,
                label=label if by is not None or len(columns) > 1 else "",
            )
            descriptions.append(f"{label} {_describe_line(x_values, y_values)}")
    if x_kind in "iu":
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=ROUND_STEPS))
    reference_description = draw_reference_lines(ax, mark_x, mark_y)
    if log_x:
        _check_positive(frame, [x])
        set_log_scale(ax, "x")
    if log_y:
        _check_positive(frame, columns)
        set_log_scale(ax, "y")
    ax.set(xlabel=xlabel, ylabel=ylabel)
    description = (
        f"Lines of {ylabel or 'values'} against {xlabel or 'the row'}: "
        f"{'; '.join(descriptions[:MAX_DESCRIBED_LINES])}.{reference_description}"
    )
    return create_picture(figure, "", description, title, alt)


def _check_positive(frame: pd.DataFrame, columns: Iterable[str]) -> None:
    for column in columns:
        name = ColumnName(column or "the index")
        is_valid = ~(convert_to_floats(frame[column], name) <= 0)  # NaN is a gap in the line
        check_rows(is_valid, frame[column], name, "be positive on a log axis")


def _describe_line(x_values: NDArray, y_values: FloatArray) -> str:
    """Describe the two ends of a line, and any extreme between them."""
    is_finite = np.isfinite(y_values)
    if not is_finite.any():
        return "has no values"
    x_values, y_values = x_values[is_finite], y_values[is_finite]
    first_text, last_text = format_significant(y_values[0]), format_significant(y_values[-1])
    description = f"goes from {first_text} to {last_text}"
    for name, index in (("low", y_values.argmin()), ("high", y_values.argmax())):
        extreme_text, x = format_significant(y_values[index]), x_values[index]
        if extreme_text not in (first_text, last_text):
            location = x if isinstance(x, str) else format_significant(x)
            description += f", with a {name} of {extreme_text} at {location}"
    return description
