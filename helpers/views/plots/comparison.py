"""The plot of two models' scores on the same folds."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from ...core.formatting import format_significant
from ...core.typing import FloatArray
from ...core.validation import create_error
from ...model_selection import PairedFolds
from ..axes import compute_limits
from ..labels import format_score_label
from ..marks import BarCollection, join_segments, line
from ..picture import Picture, create_picture
from ..style import BLUE, DARK_GREY, GREY, LIGHT_GREY, ORANGE, canvas, styled
from .registry import PlotOptions, register_plot

MAX_FOLD_TICKS = 15


@register_plot(PairedFolds, "compare", "names", "unit")
@styled
def plot_paired_folds(comparison: PairedFolds, options: PlotOptions) -> Picture:
    names = ("Baseline", "Candidate") if options.names is None else options.names
    if isinstance(names, str) or len(names) != 2 or not all(names):
        problem = f"must be the baseline's and the candidate's, but found {names!r}."
        raise create_error("names", problem, value=names)
    figure, axes = canvas(2, height=340, widths=(2, 3))
    panels = ComparisonPanels(axes, comparison, comparison.candidate, names, options.unit)
    panels.set_comparison(comparison)
    description = comparison.summary
    if comparison.mean_difference is not None:
        description = (
            f"{names[1]} is better in {comparison.wins} of {len(comparison.candidate)} folds. The "
            f"differences run from {format_significant(comparison.differences.min())} to "
            f"{format_significant(comparison.differences.max())}, with mean "
            f"{format_significant(comparison.mean_difference)}."
        )
    title = "Two models on the same folds"
    return create_picture(figure, title, description, options.title, options.alt)


class ComparisonPanels:
    """Each fold's two scores on the left, and their difference on the right.

    `candidate_scores` holds every score that the axes must contain, with one column for each fold.
    """

    def __init__(
        self,
        axes: Sequence[Axes],
        comparison: PairedFolds,
        candidate_scores: FloatArray,
        names: Sequence[str],
        unit: str | None,
    ) -> None:
        score_ax, difference_ax = axes
        baseline_name, candidate_name = names
        self.fold_count = len(comparison.baseline)
        style_by_winner = {
            "candidate": (BLUE, "-", f"{candidate_name} better"),
            "baseline": (ORANGE, "--", f"{baseline_name} better"),
            "tie": (GREY, ":", ""),
        }
        self.connectors = {
            winner: line(score_ax, line_style, color=color, lw=1.4, label=label)
            for winner, (color, line_style, label) in style_by_winner.items()
        }
        self.score_markers = line(score_ax, "o", color=DARK_GREY, ms=5)
        score_ax.set_xticks([0, 1], names)
        score_ax.set(
            xlim=(-0.3, 1.3),
            ylim=compute_limits(comparison.baseline, candidate_scores),
            ylabel=format_score_label(comparison.metric, unit, "Held-out ", two_lines=True),
            title="Each fold's score",
        )

        self.difference_bars = {
            "candidate": BarCollection(difference_ax, vertical=True, color=BLUE),
            "baseline": BarCollection(difference_ax, vertical=True, color=ORANGE),
        }
        self.unpaired_markers = line(difference_ax, "o", color=GREY, ms=3.5, mew=0)
        label = "" if comparison.failures else "Mean difference"
        self.mean_line = difference_ax.axhline(
            np.nan, color=DARK_GREY, ls="-.", lw=1.2, label=label
        )
        difference_ax.axhline(0, color=GREY, lw=1)
        ticks = range(0, self.fold_count, math.ceil(self.fold_count / MAX_FOLD_TICKS))
        difference_ax.set_xticks(ticks, [str(fold + 1) for fold in ticks])
        difference_ax.set(
            xlim=(-0.6, self.fold_count - 0.4),
            ylim=compute_limits(0, candidate_scores - comparison.baseline),
            xlabel="Fold",
            ylabel=format_score_label(comparison.metric, unit, "Difference in ", two_lines=True),
            title=f"{candidate_name} minus {baseline_name[0].lower()}{baseline_name[1:]}",
        )
        difference_ax.grid(False, axis="x")
        for failure in comparison.failures:
            x = failure.fold - 1
            span = difference_ax.axvspan(x - 0.35, x + 0.35, fill=False, hatch="//")
            span.set(edgecolor=LIGHT_GREY, label=f"{baseline_name} failed: no score")
        self.animated_artists: list[Artist] = [
            *self.connectors.values(),
            self.score_markers,
            *self.difference_bars.values(),
            self.unpaired_markers,
            self.mean_line,
        ]

    def set_comparison(self, comparison: PairedFolds, *, is_paired: bool = True) -> None:
        """Draw the scores. Unless `is_paired`, draw the differences between unrelated folds."""
        baseline, candidate = comparison.baseline, comparison.candidate
        winners = np.array(comparison.winners)
        self.score_markers.set_data(np.repeat([0, 1], self.fold_count), np.r_[baseline, candidate])
        for winner, connector in self.connectors.items():
            is_won_paired_fold = (winners == winner) & is_paired
            connector.set_data(
                *join_segments(0, baseline[is_won_paired_fold], 1, candidate[is_won_paired_fold])
            )
        for winner, bars in self.difference_bars.items():
            is_won_paired_fold = (winners == winner) & is_paired
            bars.set_values(np.where(is_won_paired_fold, comparison.differences, np.nan))
        if is_paired:
            self.unpaired_markers.set_data([], [])
        else:
            folds, other_folds = np.nonzero(~np.eye(self.fold_count, dtype=bool))
            self.unpaired_markers.set_data(folds, candidate[folds] - baseline[other_folds])
        mean = np.nan if comparison.failures else comparison.differences.mean()
        self.mean_line.set_ydata([mean, mean])
