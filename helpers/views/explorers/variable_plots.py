"""The explorer of one predictor's distribution, and of its relation to the response."""

import numpy as np
import pandas as pd
from matplotlib.cbook import boxplot_stats

from ...core.formatting import format_count
from ...data import rand
from ..axes import set_row_labels
from ..marks import BarCollection, join_segments, line
from ..style import BLUE, DARK_GREY, ORANGE, SKY_BLUE, canvas, styled
from .parts import Choice, Explorer, Slider

# The first variable's row labels fix the layout, so they must be the widest.
VARIABLES = ["health", "age", "coinsurance", "site"]
HEALTH_LEVELS = ["excellent", "good", "fair", "poor"]
AGE_BAND_EDGES = [0, 10, 20, 30, 40, 50, np.inf]
AGE_BAND_LABELS = ["0–9", "10–19", "20–29", "30–39", "40–49", "50+"]
EXCLUDED_COUNTS = [0, 1, 2, 5, 10, 20]
BOX_HALF_HEIGHT = 0.28


@styled
def exploration() -> Explorer:
    """Plot one predictor alone and against spending, and leave out the largest spenders.

    The data is the first year of the RAND Health Insurance Experiment. The panels show each
    level's number of people, its mean spending with two standard errors on each side, and a box
    plot whose whiskers reach at most 1.5 interquartile ranges beyond the box.

    Returns
    -------
    Explorer
        It has the controls "variable", which is "health", "age", "coinsurance" or "site", and
        "excluded", the number of largest spenders to leave out, from 0 to 20.
    """
    view = ExplorationView(_load_first_year())
    return Explorer(
        "One variable, alone and against spending",
        view.figure,
        view.update,
        moving=view.animated_artists,
        controls={
            "variable": Choice("Variable", VARIABLES, initial_value="age"),
            "excluded": Slider("Largest left out", EXCLUDED_COUNTS),
        },
        scene="variable",
    )


def _load_first_year() -> pd.DataFrame:
    """Return the rows by descending spending, with each of `VARIABLES` as a categorical."""
    frame = rand().frame.query("year == 1").sort_values("spending", ascending=False)
    return frame.assign(
        health=pd.Categorical(frame["health"], HEALTH_LEVELS),
        age=pd.cut(frame["age"], AGE_BAND_EDGES, right=False, labels=AGE_BAND_LABELS),
        coinsurance=pd.Categorical(frame["coinsurance"]).rename_categories("{:.0f}%".format),
        site=pd.Categorical(frame["site"]),
    )


def _summarize_levels(frame: pd.DataFrame, variable: str) -> pd.DataFrame:
    """Return the size, mean, standard error and box plot statistics of each level's spending."""
    groups = frame.groupby(variable)["spending"]
    moments = groups.agg(["size", "mean", "sem"])
    boxes = boxplot_stats([spending.to_numpy() for _, spending in groups])
    return moments.join(
        pd.DataFrame(boxes, index=moments.index)[["whislo", "q1", "med", "q3", "whishi"]]
    )


class ExplorationView:
    """Counts, means and box plots by level. `frame` is sorted by descending spending."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.row_count = len(frame)
        self.summaries = {
            (variable, excluded): _summarize_levels(frame.iloc[excluded:], variable)
            for variable in VARIABLES
            for excluded in EXCLUDED_COUNTS
        }
        self.displayed_variable: str | None = None
        self.figure, self.axes = canvas(3, height=320, widths=(3, 4, 4))
        count_ax, mean_ax, box_ax = self.axes
        count_ax.set(xlabel="People", title="Alone: counts")
        mean_ax.set(xlabel="Spending in the year ($)", title="Against spending: means")
        box_ax.set(xlabel="Spending in the year ($)", title="Box plots, outliers not drawn")
        self.bars = BarCollection(count_ax, color=SKY_BLUE)
        self.error_bars = line(mean_ax, color=BLUE, lw=1.2, label="Two standard errors each way")
        self.mean_markers = line(mean_ax, "o", color=BLUE, label="Mean")
        self.box_outlines = line(box_ax, color=DARK_GREY, lw=1)
        self.median_markers = line(box_ax, "D", color=ORANGE, ms=5, label="Median")
        self.animated_artists = [
            self.bars,
            self.error_bars,
            self.mean_markers,
            self.box_outlines,
            self.median_markers,
        ]

    def update(self, variable: str, excluded: int) -> str:
        if variable != self.displayed_variable:
            self._configure_axes(variable)
        summary = self.summaries[variable, excluded]
        positions, means, margins = (
            np.arange(len(summary)),
            summary["mean"],
            2 * summary["sem"],
        )
        self.bars.set_values(summary["size"])
        self.mean_markers.set_data(means, positions)
        self.error_bars.set_data(
            *join_segments(means - margins, positions, means + margins, positions)
        )
        self.median_markers.set_data(summary["med"], positions)
        self._draw_boxes(summary)

        population_text = f"Among all {self.row_count:,} people"
        if excluded:
            population_text = f"With {format_count(excluded, 'top spender')} left out"
        highest_mean_level, highest_median_level = means.idxmax(), summary["med"].idxmax()
        return (
            f"{population_text}, the {variable} level with the highest mean is "
            f"“{highest_mean_level}”: ${means.max():,.0f} "
            f"(SE ${summary['sem'][highest_mean_level]:,.0f}), from "
            f"{summary['size'][highest_mean_level]:,} people. The level with the highest median is "
            f"“{highest_median_level}”: ${summary['med'].max():,.0f}."
        )

    def _configure_axes(self, variable: str) -> None:
        """Set the row labels, and limits that contain the marks for every excluded count."""
        summaries = [self.summaries[variable, excluded] for excluded in EXCLUDED_COUNTS]
        all_summaries = pd.concat(summaries)
        extents = (
            all_summaries["size"],
            all_summaries["mean"] + 2 * all_summaries["sem"],
            all_summaries["whishi"],
        )
        for ax, extent in zip(self.axes, extents, strict=True):
            set_row_labels(ax, list(summaries[0].index))
            ax.set_xlim(0, 1.1 * extent.max())
        self.displayed_variable = variable

    def _draw_boxes(self, summary: pd.DataFrame) -> None:
        centers = np.arange(len(summary))
        tops, bottoms = centers - BOX_HALF_HEIGHT, centers + BOX_HALF_HEIGHT
        lower, upper = summary["q1"], summary["q3"]
        segments = [
            join_segments(summary["whislo"], centers, lower, centers),
            join_segments(upper, centers, summary["whishi"], centers),
            join_segments(lower, tops, upper, tops),
            join_segments(lower, bottoms, upper, bottoms),
            join_segments(lower, tops, lower, bottoms),
            join_segments(upper, tops, upper, bottoms),
        ]
        self.box_outlines.set_data(*np.hstack(segments))
