"""Actual against expected means, in bands."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from ...core.formatting import format_significant
from ...core.typing import FloatArray, VectorLike
from ...core.validation import (
    check_integer,
    check_rows,
    check_same_rows,
    check_vector,
    check_weights,
)
from ..axes import compute_limits
from ..labels import append_unit, truncate_label
from ..marks import BarCollection
from ..picture import Picture, create_picture
from ..style import BLUE, DARK_GREY, GREY, ORANGE, SKY_BLUE, canvas, styled
lazy from ...workflow import bin_by_weight

DEFAULT_BINS = 10
# Band labels are rotated if they need more characters than this along the axis.
MAX_AXIS_CHARACTERS = 70
# A two-way table's colours are strongest at this ratio and at its reciprocal.
MAX_COLORED_RATIO = 1.5
MAX_ANNOTATED_COLUMNS = 14


def actual_expected(
    actual: VectorLike,
    expected: VectorLike,
    weights: VectorLike | None = None,
    exposure: VectorLike | None = None,
    bins: int = DEFAULT_BINS,
    *,
    unit: str | None = None,
    title: str | None = None,
    alt: str | None = None,
) -> Picture:
    """Draw the mean outcome and the mean prediction, in equally weighted bands of the prediction.

    Parameters
    ----------
    actual : array-like of shape (n,)
        The outcomes.
    expected : array-like of shape (n,)
        The predictions.
    weights : array-like of shape (n,), optional
        Non-negative row weights.
    exposure : array-like of shape (n,), optional
        Positive exposures. `actual` and `expected` are then totals, and the bands show rates.
    bins : int, default 10
        The number of bands, from 1 to 50.
    unit : str, optional
        The unit of the response.
    title : str, optional
        The title above the figure.
    alt : str, optional
        Replaces the generated alt text.

    Returns
    -------
    Picture
        The figure, which displays itself in a notebook.
    """
    y, predictions = check_vector(actual, "actual"), check_vector(expected, "expected")
    row_weights = check_weights(weights, len(y))
    exposures = check_weights(exposure, len(y), "exposure")
    check_same_rows(actual=actual, expected=expected, weights=weights, exposure=exposure)
    check_rows(exposures > 0, exposure, "exposure", "be positive")
    bin_count = check_integer(bins, "bins", 1, 50)
    rows = pd.DataFrame({"actual": y, "expected": predictions, "weight": exposures})
    row_bands = bin_by_weight(predictions / exposures, row_weights * exposures, bin_count)
    totals = rows.mul(row_weights, axis=0).groupby(row_bands.codes).sum().query("weight > 0")
    table = totals.div(totals["weight"], axis=0).assign(weight=totals["weight"])
    return plot_calibration_table(
        table, is_rate=exposure is not None, unit=unit, title=title, alt=alt
    )


@styled
def plot_calibration_table(
    table: pd.DataFrame,
    *,
    by: str | None = None,
    response: str = "response",
    is_rate: bool,
    unit: str | None,
    title: str | None,
    alt: str | None,
) -> Picture:
    """Draw the columns weight, actual and expected. With `by`, the column band labels the rows."""
    actual, expected = table["actual"].to_numpy(), table["expected"].to_numpy()
    shares = (table["weight"] / table["weight"].sum()).to_numpy()
    positions = np.arange(len(table))
    labels = [truncate_label(band, 30) for band in (positions + 1 if by is None else table["band"])]
    label_length = max(map(len, labels))

    figure, (ax,) = canvas(height=350 + 3 * label_length)
    draw_exposure_shares(ax, shares)
    is_ordered = all(label[:1].isdigit() or label[:1] in "-(" for label in labels)
    ax.plot(positions, expected, "s--" if is_ordered else "s", color=BLUE, label="Expected")
    ax.plot(positions, actual, "o", color=ORANGE, mec=DARK_GREY, mew=0.6, ms=8, label="Actual")
    set_band_labels(ax, labels)
    ax.set(xlim=(-0.6, len(table) - 0.4), ylim=compute_limits(actual, expected, margin=0.12))
    ylabel = append_unit(f"Mean {truncate_label(response)}", unit)
    if is_rate:
        ylabel += "\nper unit of exposure"
    ax.set(xlabel="Band of the prediction, lowest first" if by is None else by, ylabel=ylabel)
    description = (
        f"In {len(table)} bands the expected mean runs from {format_significant(expected.min())} "
        f"to {format_significant(expected.max())}, and actual from "
        f"{format_significant(actual.min())} to {format_significant(actual.max())}. "
        f"Overall, expected is {format_significant(shares @ expected)} and actual "
        f"{format_significant(shares @ actual)}."
    )
    return create_picture(figure, "Actual against expected", description, title, alt)


@styled
def plot_two_way_calibration(
    table: pd.DataFrame, names: list[str], *, title: str | None, alt: str | None
) -> Picture:
    """Draw the ratio in each cell of `band` and `band_2`, paler where the cell has less weight."""
    row_bands = table["band"].unique().tolist()
    column_bands = table["band_2"].cat.remove_unused_categories().cat.categories.tolist()
    cells = table.pivot(index="band", columns="band_2")
    ratios, weights = (
        cells[name].reindex(index=row_bands, columns=column_bands).to_numpy()
        for name in ("ratio", "weight")
    )
    labels = [truncate_label(label, 30) for label in column_bands]
    figure, (ax,) = canvas(height=130 + 24 * len(row_bands) + 3 * max(map(len, labels)))
    shades = np.log(np.clip(ratios, 1 / MAX_COLORED_RATIO, MAX_COLORED_RATIO))
    shades *= np.sqrt(np.minimum(weights / np.nanmean(weights), 1)) / np.log(MAX_COLORED_RATIO)
    colormap = LinearSegmentedColormap.from_list("ratio", [SKY_BLUE, "white", ORANGE])
    ax.imshow(shades, cmap=colormap, vmin=-1, vmax=1, aspect="auto")
    font_size = 9 if len(column_bands) <= MAX_ANNOTATED_COLUMNS else 5.5
    for (row, column), ratio in np.ndenumerate(ratios):
        if np.isfinite(ratio):
            ax.text(column, row, f"{ratio:.2f}", ha="center", va="center", size=font_size)
    set_band_labels(ax, labels)
    ax.set_yticks(range(len(row_bands)), [truncate_label(label, 30) for label in row_bands])
    ax.set(ylabel=names[0], xlabel=names[1])
    ax.set_title("Actual over expected. Orange is above 1, and cells with little data are paler.")
    ax.grid(False)
    description = (
        f"In {len(table)} cells of {names[0]} and {names[1]}, actual over expected runs from "
        f"{format_significant(table['ratio'].min())} to {format_significant(table['ratio'].max())}."
    )
    return create_picture(figure, "Actual against expected", description, title, alt)


def draw_exposure_shares(ax: Axes, shares: FloatArray) -> None:
    """Draw low grey bars behind `ax`, on an axis of their own."""
    share_ax = ax.twinx()
    share_bars = BarCollection(share_ax, vertical=True, color="#E4E4E4", label="Share of the data")
    share_bars.set_values(100 * shares)
    share_ax.set(ylim=(0, 400 * shares.max()), yticks=[100 * shares.max()])
    share_ax.yaxis.set_major_formatter("{x:.0f}%" if shares.max() >= 0.01 else "{x:.2f}%")
    share_ax.tick_params(colors=GREY)
    share_ax.grid(False)
    ax.set(zorder=1, facecolor="none")


def set_band_labels(ax: Axes, labels: list[str]) -> None:
    """Label the positions 0, 1, ... of the x axis, at a slant if the labels would overlap."""
    if (max(map(len, labels)) + 2) * len(labels) > MAX_AXIS_CHARACTERS:
        ax.set_xticks(range(len(labels)), labels, rotation=35, ha="right")
    else:
        ax.set_xticks(range(len(labels)), labels)
