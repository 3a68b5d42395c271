"""The plot of the one-standard-error rule."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from ...core.formatting import format_count, format_significant
from ...model_selection import Candidate, OneSE
from ..axes import compute_limits
from ..labels import format_hyperparameters, format_score_label
from ..marks import join_segments, line
from ..picture import Picture, create_picture
from ..style import BLUE, DARK_GREY, GREEN, GREY, ORANGE, canvas, styled
from .panels import draw_alpha_curves
from .registry import PlotOptions, register_plot

# Up to this many candidates are drawn side by side. More are drawn as curves against lambda.
MAX_CATEGORICAL_CANDIDATES = 8


@register_plot(OneSE, "rule", "unit")
@styled
def plot_rule(rule: OneSE, options: PlotOptions) -> Picture:
    figure, (ax,) = canvas(height=370)
    RulePanel(ax, rule, options.unit, rule.threshold).set_rule(rule)
    title = "The one-standard-error rule"
    return create_picture(figure, title, describe_rule(rule), options.title, options.alt)


def describe_rule(rule: OneSE) -> str:
    best_candidate, choice = rule.minimum, rule.choice
    outcome = f"a score of {format_significant(choice.mean, 4)}"
    if choice.nonzero is not None:
        outcome += f" and {format_count(choice.nonzero, 'coefficient')}"
    return (
        f"The {_get_optimum_name(rule)} is {format_significant(best_candidate.mean, 4)}, at "
        f"{format_hyperparameters(best_candidate.alpha, best_candidate.lam)}. The threshold is "
        f"{format_significant(rule.threshold, 4)}, which admits {len(rule.eligible)} of "
        f"{len(rule.table)} candidates. The choice is "
        f"{format_hyperparameters(choice.alpha, choice.lam)}, with {outcome}."
    )


def _get_optimum_name(rule: OneSE) -> str:
    return "maximum" if rule.metric is not None and rule.metric.higher_is_better else "minimum"


class RulePanel:
    """The candidates and a threshold, on axes that include every threshold to `threshold_limit`."""

    def __init__(self, ax: Axes, rule: OneSE, unit: str | None, threshold_limit: float) -> None:
        table, best_candidate = rule.table, rule.minimum
        self.means = table["mean"].to_numpy()
        self.candidate_keys = list(zip(table["alpha"], table["lam"], strict=True))
        self.has_categorical_axis = len(table) <= MAX_CATEGORICAL_CANDIDATES
        if self.has_categorical_axis:
            self.x_values = np.arange(len(table), dtype=float)
            self._draw_error_bars(ax, rule, threshold_limit)
            self.eligible_markers = line(ax, "o", color=BLUE, ms=8, label="Eligible")
        else:
            self.x_values = table["lam"].to_numpy()
            self._draw_curves(ax, rule, threshold_limit)
            label = "Largest eligible λ of an α"
            self.eligible_markers = line(ax, "o", color=DARK_GREY, mfc="white", label=label)
        label = _get_optimum_name(rule).capitalize()
        ax.plot(
            self._get_x(best_candidate),
            best_candidate.mean,
            "s",
            color=DARK_GREY,
            mfc="none",
            ms=13,
            label=label,
        )
        self.threshold_line = ax.axhline(
            np.nan, color=DARK_GREY, ls="--", lw=1.2, label="Threshold"
        )
        self.eligible_span = ax.axhspan(
            best_candidate.mean, best_candidate.mean, color=GREEN, alpha=0.1, lw=0
        )
        self.choice_marker = line(
            ax, "*", color=ORANGE, mec=DARK_GREY, mew=0.6, ms=17, zorder=4, label="Choice"
        )
        ax.set_ylabel(format_score_label(rule.metric, unit, "CV "))
        self.animated_artists: list[Artist] = [
            self.eligible_span,
            self.threshold_line,
            self.eligible_markers,
            self.choice_marker,
        ]

    def set_rule(self, rule: OneSE) -> None:
        """Draw the threshold and the choice of `rule`, which must have the same candidates."""
        self.threshold_line.set_ydata([rule.threshold, rule.threshold])
        self.eligible_span.set_height(rule.threshold - rule.minimum.mean)
        if self.has_categorical_axis:
            is_eligible = rule.table.index.isin(rule.eligible.index)
            self.eligible_markers.set_data(self.x_values[is_eligible], self.means[is_eligible])
        else:
            self.eligible_markers.set_data(
                [candidate.lam for candidate in rule.offers],
                [candidate.mean for candidate in rule.offers],
            )
        self.choice_marker.set_data([self._get_x(rule.choice)], [rule.choice.mean])

    def _draw_error_bars(self, ax: Axes, rule: OneSE, threshold_limit: float) -> None:
        x, se = self.x_values, rule.table["se"].to_numpy()
        low, high = self.means - se, self.means + se
        ax.plot(*join_segments(x, low, x, high), "_-", color=GREY, lw=1.2, label="± 1 SE")
        ax.plot(x, self.means, "o", color=GREY, mfc="white", ms=8)
        labels = [
            f"α = {alpha:g}\nλ = {format_significant(lam)}" for alpha, lam in self.candidate_keys
        ]
        ax.set_xticks(x, labels)
        ax.set(xlim=(-0.6, len(x) - 0.4), ylim=compute_limits(low, high, threshold_limit))

    def _draw_curves(self, ax: Axes, rule: OneSE, threshold_limit: float) -> None:
        curves = {
            alpha: (rows["lam"].to_numpy(), rows["mean"].to_numpy())
            for alpha, rows in rule.table.sort_values("lam").groupby("alpha")
        }
        draw_alpha_curves(ax, curves, line_width=1.4)
        # The rule is decided near the best score, so scores far beyond the threshold are cut off.
        best_mean = rule.minimum.mean
        max_distance = 3 * abs(threshold_limit - best_mean) or np.inf
        clipped_means = np.clip(self.means, best_mean - max_distance, best_mean + max_distance)
        ax.set_ylim(compute_limits(clipped_means, threshold_limit, margin=0.08))

    def _get_x(self, candidate: Candidate) -> float:
        return self.x_values[self.candidate_keys.index((candidate.alpha, candidate.lam))]
