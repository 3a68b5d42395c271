"""The explorer of leakage from screening columns before the folds are made."""

import numpy as np

from ...core.formatting import format_significant
from ...core.typing import FloatArray
from ...experiments import compute_screening_scores, draw_noise_table, spawn_seeds
from ..axes import compute_limits, set_log_scale, set_row_labels
from ..marks import line
from ..style import BLUE, DARK_GREY, GREEN, ORANGE, canvas, styled
from .parts import Choice, Explorer, Slider

DATASET_COUNT, ROW_COUNT, SELECTED_COUNT = 40, 100, 10
COLUMN_COUNTS = [10, 20, 50, 100, 200, 500, 1000]
SIGNAL_STRENGTHS = {"none": 0.0, "weak": 0.5, "strong": 1.0}
# The label, colour, marker and line style of each score, in the order of the scores' last axis.
SCORE_STYLES = [
    ("Leaky CV", ORANGE, "s", "--"),
    ("Honest CV", BLUE, "o", "-"),
    ("True error", GREEN, "^", ":"),
]


@styled
def leakage(seed: int = 1) -> Explorer:
    """Screen more columns, and see the leaky cross-validated score depart from the true error.

    Parameters
    ----------
    seed : int, default 1
        The seed of the 40 simulated data sets, each of 100 rows.

    Returns
    -------
    Explorer
        It has the controls "columns" and "signal", which is "none", "weak" or "strong".
    """
    view = LeakageView(_simulate_scores(seed))
    return Explorer(
        "Leaky against honest scores",
        view.figure,
        view.update,
        moving=[*view.mean_lines, *view.dataset_markers],
        controls={
            "columns": Slider("Columns", COLUMN_COUNTS, initial_value=50),
            "signal": Choice("Real signal", list(SIGNAL_STRENGTHS)),
        },
    )


def _simulate_scores(seed: int) -> dict[str, FloatArray]:
    """Return, for each signal, an array of shape (column counts, data sets, 3 scores)."""
    shape = len(COLUMN_COUNTS), DATASET_COUNT, len(SCORE_STYLES)
    scores = {signal: np.empty(shape) for signal in SIGNAL_STRENGTHS}
    for dataset_index, dataset_seed in enumerate(spawn_seeds(seed, DATASET_COUNT)):
        X, noise = draw_noise_table(ROW_COUNT, max(COLUMN_COUNTS), dataset_seed)
        for signal, strength in SIGNAL_STRENGTHS.items():
            scores[signal][:, dataset_index] = [
                list(
                    compute_screening_scores(X[:, :count], noise, SELECTED_COUNT, strength).values()
                )
                for count in COLUMN_COUNTS
            ]
    return scores


class LeakageView:
    """The mean scores against the number of columns, beside each data set's scores."""

    def __init__(self, scores: dict[str, FloatArray]) -> None:
        self.scores = scores
        self.figure, (mean_ax, dataset_ax) = canvas(2, height=320)
        self.mean_lines = [
            line(mean_ax, marker + line_style, color=color, label=label)
            for label, color, marker, line_style in SCORE_STYLES
        ]
        mean_ax.axhline(1, color=DARK_GREY, lw=1.2, ls="-.", label="Best possible")
        means = [values.mean(axis=1) for values in scores.values()]
        mean_ax.set(xlim=(8, 1250), ylim=compute_limits(*means))
        mean_ax.set(xlabel="Columns to screen from", ylabel="MSE")
        mean_ax.set_title(f"Mean of {DATASET_COUNT} simulated data sets")
        set_log_scale(mean_ax)
        self.dataset_markers = [
            line(dataset_ax, marker, color=color, ms=4, alpha=0.6)
            for _, color, marker, _ in SCORE_STYLES
        ]
        dataset_ax.axvline(1, color=DARK_GREY, lw=1.2, ls="-.")
        set_row_labels(dataset_ax, [label for label, *_ in SCORE_STYLES])
        dataset_ax.set(xlim=compute_limits(*scores.values()), xlabel="MSE", title="Each data set")

    def update(self, columns: int, signal: str) -> str:
        # The curves end at the slider, so that the learner can predict their continuation.
        end = COLUMN_COUNTS.index(columns) + 1
        scores = self.scores[signal][:end]
        means = scores.mean(axis=1)
        jitter = np.linspace(-0.25, 0.25, DATASET_COUNT)
        for index in range(len(SCORE_STYLES)):
            self.mean_lines[index].set_data(COLUMN_COUNTS[:end], means[:, index])
            self.dataset_markers[index].set_data(scores[-1, :, index], index + jitter)
        leaky_mean, honest_mean, true_error_mean = means[-1]
        if columns == SELECTED_COUNT:
            conclusion = "Every column is kept, so nothing is chosen and nothing leaks."
        elif round(leaky_mean, 3) < 1:
            conclusion = "The leaky score is below 1, which no model can truly reach."
        else:
            conclusion = f"The leak takes {1 - leaky_mean / honest_mean:.0%} off the honest score."
        return (
            f"Keeping the best {SELECTED_COUNT} of {columns:,} columns on {ROW_COUNT} rows, the "
            f"mean MSE is {format_significant(leaky_mean)} by leaky CV and "
            f"{format_significant(honest_mean)} by honest CV. The true error is "
            f"{format_significant(true_error_mean)}. {conclusion}"
        )
