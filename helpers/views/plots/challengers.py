"""The plot of several models' scores on the same folds."""

import numpy as np

from ...core.formatting import format_significant
from ...workflow import ChallengerComparison
from ..axes import compute_limits, set_row_labels
from ..labels import format_score_label
from ..picture import Picture, create_picture
from ..style import BLUE, DARK_GREY, GREY, canvas, compute_figure_height, styled
from .registry import PlotOptions, register_plot


@register_plot(ChallengerComparison, "compare", "unit")
@styled
def plot_challengers(comparison: ChallengerComparison, options: PlotOptions) -> Picture:
    fold_scores, scores, metric = comparison.fold_scores, comparison.scores, comparison.metric
    fold_differences = fold_scores.iloc[:, 1:].sub(fold_scores.iloc[:, 0], axis=0)
    differences = comparison.table["difference"].iloc[1:]
    positions = np.arange(len(differences))

    figure, (ax,) = canvas(height=compute_figure_height(2 * len(positions) + 2))
    ax.axvline(0, color=DARK_GREY, lw=1.2, label=str(scores.index[0]))
    fold_positions = np.tile(positions, len(fold_differences))
    fold_values = fold_differences.to_numpy().ravel()
    ax.plot(fold_values, fold_positions, "o", color=GREY, mfc="none", label="One fold")
    ax.plot(differences.to_numpy(), positions, "D", color=BLUE, ms=7, label="All folds")
    labels = [
        f"{name} (failed)" if name in comparison.failures else name for name in differences.index
    ]
    set_row_labels(ax, labels)
    score_label = format_score_label(metric, options.unit, "Difference in held-out ")
    better_side = "right" if metric.higher_is_better else "left"
    ax.set(xlim=compute_limits(0, fold_values), xlabel=f"{score_label}: {better_side} is better")

    entries = [f"{name} {format_significant(score, 4)}" for name, score in scores.items()]
    description = f"Held-out {metric.label}: {'; '.join(entries)}."
    title = "Each model against the penalized GLM, on the same folds"
    return create_picture(figure, title, description, options.title, options.alt)
