"""Bar charts of coefficients and relativities."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ...core.formatting import format_significant
from ...core.typing import FloatArray
from ...core.validation import check_integer, create_error
from ..labels import format_coefficient_label
from ..picture import Picture
from .bar_chart import bars
from .registry import PlotOptions
from .tables import MAX_LABELLED_ROWS, TableLike, check_table

DEFAULT_TOP = 20
RELATIVITY_LABEL = "Relativity, exp(β) (log scale; 1 is no effect)"


def coefficients(
    values: TableLike,
    *,
    relativities: bool = False,
    top: int = DEFAULT_TOP,
    xlabel: str | None = None,
    title: str | None = None,
    alt: str | None = None,
) -> Picture:
    """Draw a bar for each coefficient, without the intercept.

    Parameters
    ----------
    values : Series, dict or DataFrame
        Coefficients by name. A table has one column for each fit.
    relativities : bool, default False
        Draw the exponential of each coefficient, on a logarithmic axis.
    top : int, default 20
        The maximum number of rows, from 1 to 100. The longest bars are kept: the coefficients that
        are largest in absolute value, whose relativities are farthest from 1 as ratios.
    xlabel : str, optional
        The label of the horizontal axis.
    title : str, optional
        The title above the figure.
    alt : str, optional
        Replaces the generated alt text.

    Returns
    -------
    Picture
        The figure, which displays itself in a notebook.
    """
    table = check_table(values, "values").drop(index="(Intercept)", errors="ignore").astype(float)
    return _plot_longest_bars(table, relativities, "", top, xlabel, title, alt)


def plot_effects(
    coefs: pd.Series,
    standardized: pd.Series,
    link_name: str,
    options: PlotOptions,
    *,
    relativities: bool,
    fit_label: str,
) -> Picture:
    """Draw one fit's standardized coefficients, or its relativities."""
    if not relativities:
        values, xlabel = standardized, format_coefficient_label(link_name, options.unit)
    elif link_name == "log":
        labels, increments = compute_relativity_labels_and_increments(
            coefs.index, (standardized / coefs).to_numpy()
        )
        values, xlabel = pd.Series(coefs.to_numpy() * increments, labels), RELATIVITY_LABEL
    else:
        raise create_error(
            "kind",
            f"can't be 'relativities', which need a log link, not the {link_name}.",
            value="relativities",
            hint="Plot 'coefficients'.",
        )
    top = DEFAULT_TOP if options.top is None else options.top
    return _plot_longest_bars(
        values.to_frame(), relativities, f" at {fit_label}", top, xlabel, options.title, options.alt
    )


def compute_relativity_labels_and_increments(
    names: Iterable[str], scales: FloatArray
) -> tuple[list[str], FloatArray]:
    """Return each column's label, and the increase in that column which its relativity is for.

    It is the largest power of ten within the column's standard deviation, and at least 1.
    Per unit, the relativity of a column such as income would be indistinguishable from 1.
    """
    increments = 10 ** np.floor(np.log10(np.fmax(scales, 1)))
    labels = [
        name if increment == 1 else f"{name} (+{format_significant(increment)})"
        for name, increment in zip(names, increments, strict=True)
    ]
    return labels, increments


def _plot_longest_bars(
    table: pd.DataFrame,
    relativities: bool,
    title_suffix: str,
    top: int,
    xlabel: str | None,
    title: str | None,
    alt: str | None,
) -> Picture:
    """Draw the `top` rows with the largest absolute values, in the order of `table`."""
    default_title = ("Relativities" if relativities else "Coefficients") + title_suffix
    if len(table) > check_integer(top, "top", 1, MAX_LABELLED_ROWS):
        magnitudes = np.nan_to_num(table.abs().max(axis=1).to_numpy())
        nonzero_count = int(np.count_nonzero(magnitudes))
        if nonzero_count == 0:
            default_title += f": none of the {len(table)} has any effect"
        elif nonzero_count <= top:
            default_title += f": the {nonzero_count} of {len(table)} that are kept"
            top = nonzero_count
        else:
            criterion = "farthest from 1" if relativities else "largest"
            default_title += f": the {top} {criterion} of {nonzero_count} kept"
        table = table.iloc[np.sort(np.argsort(-magnitudes, kind="stable")[:top])]
    return bars(
        np.exp(table) if relativities else table,
        ratios=relativities,
        xlabel=xlabel or (RELATIVITY_LABEL if relativities else "Coefficient"),
        title=default_title if title is None else title,
        alt=alt,
    )
