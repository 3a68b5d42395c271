"""Panels against lambda, shared by the static figures and the explorers.

Each sets axis limits that contain every state, and lists the artists that change between states.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from ...core.typing import FloatArray, IntArray
from ..axes import Limits, compute_limits, compute_log_limits, set_log_scale, set_row_labels
from ..marks import BarCollection, line
from ..score_curves import LAMBDA_RULES, ScoreCurve, mask_zero_lambdas, rank_columns
from ..style import BLUE, DARK_GREY, GREEN, GREY, LIGHT_GREY, ORANGE, get_color, get_line_style
lazy from ...glm import Path

# A curve with no more lambdas than this has a marker at each.
MAX_MARKED_LAMBDAS = 7
COLOR_BY_SIGN = {0: LIGHT_GREY, 1: BLUE, -1: ORANGE}


def set_lambda_axis(ax: Axes, lambda_arrays: Sequence[FloatArray]) -> None:
    lambdas = mask_zero_lambdas(np.concatenate(lambda_arrays))
    ax.set_xlim(compute_log_limits(lambdas, margin=0.02))
    ax.set_xlabel("λ (log scale; stronger penalty →)")
    set_log_scale(ax)


def draw_alpha_curves(
    ax: Axes, curves: Mapping[float, tuple[FloatArray, FloatArray]], line_width: float | None = None
) -> None:
    """Draw a labelled line of (lambdas, scores) for each alpha."""
    for index, (alpha, (lambdas, scores)) in enumerate(curves.items()):
        ax.plot(
            mask_zero_lambdas(lambdas),
            scores,
            color=get_color(index),
            ls=get_line_style(index),
            lw=line_width,
            marker="." if len(lambdas) <= MAX_MARKED_LAMBDAS else None,
            label=f"α = {alpha:g}",
        )
    set_lambda_axis(ax, [lambdas for lambdas, _ in curves.values()])


def compute_score_limits(curves: Sequence[ScoreCurve], se_multiple: float = 1) -> Limits:
    """Return limits for the mean scores, plus and minus `se_multiple` standard errors."""
    with np.errstate(invalid="ignore"):  # an infinite score gives NaN, which is ignored
        bounds = [
            curve.mean[:, None] + np.outer(curve.se, [-se_multiple, se_multiple])
            for curve in curves
        ]
    return _compute_clipped_limits(curves, bounds, margin=0.06)


def _compute_clipped_limits(
    curves: Sequence[ScoreCurve], scores: Sequence[FloatArray], margin: float
) -> Limits:
    """Return limits that exclude divergence at lambdas below each curve's lambda.min."""
    low, high = compute_limits(*scores, margin=margin)
    scores_up_to_best = [
        values[: curve.best_index + 1] for curve, values in zip(curves, scores, strict=True)
    ]
    up_to_best_low, up_to_best_high = compute_limits(*scores_up_to_best, margin=margin)
    padding = 2 * (up_to_best_high - up_to_best_low)
    return max(low, up_to_best_low - padding), min(high, up_to_best_high + padding)


def _stack_segments(lambdas: FloatArray, values: FloatArray) -> Any:
    """Return one LineCollection segment for each column of `values`."""
    x_values = np.broadcast_to(mask_zero_lambdas(lambdas), values.T.shape)
    return np.dstack((x_values, values.T))


class PathPanel:
    """The standardized coefficients of the `max_lines` highest-ranked columns, against lambda."""

    def __init__(self, ax: Axes, paths: Mapping[float, Path], max_lines: int | None = None) -> None:
        self.ax, self.paths = ax, paths
        self.column_indices = rank_columns(paths)[:max_lines]
        # In reverse, so that the largest are drawn on top.
        self.values = {
            alpha: path.standardized[:, self.column_indices[::-1]] for alpha, path in paths.items()
        }
        self.lines = LineCollection([], linewidths=1.3, colors=LIGHT_GREY)
        ax.add_collection(self.lines, autolim=False)
        ax.axhline(0, color=GREY, lw=0.8)
        self.cursor = ax.axvline(np.nan, color=DARK_GREY, lw=1.2, zorder=3)
        set_lambda_axis(ax, [path.lambdas for path in paths.values()])
        ax.set_ylim(compute_limits(0, *self.values.values()))
        self.animated_artists: list[Artist] = [self.lines, self.cursor]

    def set_alpha(self, alpha: float) -> None:
        self.lines.set_segments(_stack_segments(self.paths[alpha].lambdas, self.values[alpha]))

    def set_candidate(self, alpha: float, index: int) -> None:
        """Put the cursor at the lambda of this index, and colour each line by its sign there."""
        self.set_alpha(alpha)
        self.cursor.set_xdata([self.paths[alpha].lambdas[index]] * 2)
        signs = np.sign(self.values[alpha][index]).astype(int)
        self.lines.set_color([COLOR_BY_SIGN[sign] for sign in signs])

    def highlight_columns(self, alpha: float, count: int) -> list[str]:
        """Draw labelled lines for the `count` highest-ranked columns, and return their names."""
        path = self.paths[alpha]
        for rank, column in enumerate(self.column_indices[:count]):
            self.ax.plot(
                mask_zero_lambdas(path.lambdas),
                path.standardized[:, column],
                color=get_color(rank),
                ls=get_line_style(rank // 3),
                marker="o" if len(path.lambdas) <= MAX_MARKED_LAMBDAS else None,
                label=path.names[column],
            )
        return [path.names[column] for column in self.column_indices[:count]]


class CoefficientPanel:
    """A bar for each of `columns`. `values` maps alpha to an array with one row for each lambda."""

    def __init__(
        self,
        ax: Axes,
        names: Sequence[str],
        values: Mapping[float, FloatArray],
        columns: IntArray,
        *,
        ratios: bool = False,
    ) -> None:
        self.values = {alpha: rows[:, columns] for alpha, rows in values.items()}
        base = 1.0 if ratios else 0.0
        self.bars = BarCollection(ax, base=base)
        ax.axvline(base, color=GREY, lw=1)
        set_row_labels(ax, [names[column] for column in columns])
        if ratios:
            ax.set_xlim(compute_log_limits(base, *self.values.values()))
            set_log_scale(ax)
        else:
            ax.set_xlim(compute_limits(base, *self.values.values()))
        self.animated_artists: list[Artist] = [self.bars]

    def set_candidate(self, alpha: float, index: int) -> None:
        self.bars.set_values(self.values[alpha][index])


class ScorePanel:
    """The cross-validated score against lambda, with its band, lambda.min and lambda.1se."""

    def __init__(
        self,
        ax: Axes,
        curves: Sequence[ScoreCurve],
        *,
        show_folds: bool = False,
        training_scores: Sequence[FloatArray] = (),
    ) -> None:
        self.band = PolyCollection([], facecolors=BLUE, alpha=0.16, linewidths=0, label="± 1 SE")
        self.fold_lines = LineCollection([], linewidths=0.8, colors="#A0A0A0", zorder=1.5)
        self.fold_lines.set(visible=show_folds, label="One fold" if show_folds else "")
        self.mean_line = line(ax, color=BLUE, lw=2.2, label="CV mean")
        training_label = "Training" if training_scores else ""
        self.training_line = line(ax, "-.", color=ORANGE, label=training_label)
        self.rule_lines = {
            rule: ax.axvline(np.nan, color=GREEN, lw=1.5, ls=line_style, label=rule)
            for rule, line_style in zip(LAMBDA_RULES, ("--", ":"), strict=True)
        }
        self.cursor = ax.axvline(np.nan, color=DARK_GREY, lw=1.2, zorder=3)
        self.marker = line(ax, "o", color=DARK_GREY, zorder=3)
        ax.add_collection(self.band, autolim=False)
        ax.add_collection(self.fold_lines, autolim=False)
        set_lambda_axis(ax, [curve.lambdas for curve in curves])
        limits = [compute_score_limits(curves)]
        if show_folds:
            fold_scores = [curve.fold_scores for curve in curves]
            limits.append(_compute_clipped_limits(curves, fold_scores, margin=0.01))
        ax.set_ylim(compute_limits(*limits, *training_scores, margin=0.02))
        self.animated_artists: list[Artist] = [
            self.band,
            self.fold_lines,
            self.mean_line,
            self.training_line,
            *self.rule_lines.values(),
            self.cursor,
            self.marker,
        ]

    def set_curve(self, curve: ScoreCurve, training_scores: FloatArray | None = None) -> None:
        lambdas = mask_zero_lambdas(curve.lambdas)
        is_finite = np.isfinite(lambdas + curve.mean + curve.se)
        x, mean, se = lambdas[is_finite], curve.mean[is_finite], curve.se[is_finite]
        lower_edge, upper_edge = np.column_stack([x, mean - se]), np.column_stack([x, mean + se])
        self.band.set_verts([np.vstack([lower_edge, upper_edge[::-1]])])
        marker = "o" if len(lambdas) <= MAX_MARKED_LAMBDAS else ""
        self.mean_line.set(data=(lambdas, curve.mean), marker=marker)
        if self.fold_lines.get_visible():
            self.fold_lines.set_segments(_stack_segments(curve.lambdas, curve.fold_scores))
        if training_scores is not None:
            self.training_line.set_data(lambdas, training_scores)
        for rule, index in curve.rule_indices.items():
            self.rule_lines[rule].set_xdata([lambdas[index]] * 2)

    def set_candidate(
        self, curve: ScoreCurve, index: int, training_scores: FloatArray | None = None
    ) -> None:
        self.set_curve(curve, training_scores)
        self.cursor.set_xdata([curve.lambdas[index]] * 2)
        self.marker.set_data([curve.lambdas[index]], [curve.mean[index]])
