"""The explorers of RMSE and log loss, with a slider for each prediction."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ... import stats
from ...core.formatting import format_significant
from ...core.typing import FloatArray, VectorLike
from ...core.validation import (
    check_probabilities,
    check_rows,
    check_same_rows,
    check_vector,
    create_error,
)
from ..axes import compute_limits
from ..marks import BarCollection, join_segments, line
from ..style import BLUE, DARK_GREY, GREEN, GREY, ORANGE, SKY_BLUE, canvas, styled
from .controls import State
from .parts import Explorer, Slider

MAX_CASES = 8
PROBABILITIES = np.arange(1, 100) / 100


@styled
def rmse(
    actual: VectorLike = (12, 8, 15, 10),
    predicted: VectorLike = (11, 9, 13, 12),
    unit: str = "$000",
) -> Explorer:
    """Move each prediction, and see its residual, its square, the RMSE and the MAE.

    Parameters
    ----------
    actual : array-like of shape (n,), optional
        The outcomes of up to 8 cases.
    predicted : array-like of shape (n,), optional
        The initial predictions.
    unit : str, default "$000"
        The unit of both.

    Returns
    -------
    Explorer
        It has the controls "p1", "p2" and so on.
    """
    y, initial_predictions = check_vector(actual, "actual"), _check_predictions(predicted)
    check_same_rows(actual=actual, predicted=predicted)
    residual_limit = 3 * np.abs(y - initial_predictions).max() or np.abs(y).max() / 2 or 1.0
    residuals = np.asarray(
        MaxNLocator(30, steps=[1, 5, 10]).tick_values(-residual_limit, residual_limit)
    )
    # Rounding removes the floating-point error of the sums, which the sliders would show.
    slider_values = [
        np.array([float(f"{outcome + residual:.12g}") for residual in residuals]) for outcome in y
    ]
    view = RmseView(y, slider_values, np.abs(residuals).max(), unit)
    return Explorer(
        "From residuals to RMSE",
        view.figure,
        view.update,
        moving=view.animated_artists,
        controls=_create_sliders("Prediction", slider_values, initial_predictions),
    )


@styled
def log_loss(
    actual: VectorLike = (1, 0, 1, 0), predicted: VectorLike = (0.8, 0.3, 0.6, 0.4)
) -> Explorer:
    """Move each probability, and see its cost, the log loss and the AUC.

    Parameters
    ----------
    actual : array-like of shape (n,), optional
        The outcomes of up to 8 cases, each 0 or 1.
    predicted : array-like of shape (n,), optional
        The initial probabilities, strictly between 0 and 1.

    Returns
    -------
    Explorer
        It has the controls "p1", "p2" and so on.
    """
    y, initial_predictions = check_vector(actual, "actual"), _check_predictions(predicted)
    check_probabilities(predicted, "predicted")
    check_same_rows(actual=actual, predicted=predicted)
    check_rows((y == 0) | (y == 1), actual, "actual", "be 0 or 1")
    is_interior = (initial_predictions > 0) & (initial_predictions < 1)
    check_rows(is_interior, predicted, "predicted", "lie strictly between 0 and 1")
    view = LogLossView(
        y, min(PROBABILITIES[0], initial_predictions.min(), 1 - initial_predictions.max())
    )
    return Explorer(
        "The cost of each probability",
        view.figure,
        view.update,
        moving=view.animated_artists,
        controls=_create_sliders("Probability", [PROBABILITIES] * len(y), initial_predictions),
    )


class RmseView:
    """The residuals, their squares and the two scores."""

    def __init__(
        self, y: FloatArray, slider_values: Sequence[FloatArray], max_residual: float, unit: str
    ) -> None:
        self.y, self.unit, self.case_indices = y, unit, np.arange(len(y))
        self.figure, (value_ax, square_ax, score_ax) = canvas(3, height=290, widths=(3, 3, 2))
        value_ax.plot(self.case_indices, y, "o", color=DARK_GREY, label="Actual")
        self.residual_lines = line(value_ax, color=ORANGE, zorder=1, label="Residual")
        self.prediction_markers = line(
            value_ax, "D", color=BLUE, mfc="none", mew=2, ms=8, label="Predicted"
        )
        value_ax.set(ylim=compute_limits(*slider_values), ylabel=f"Value ({unit})")
        value_ax.set_title("Residuals")
        _set_case_axis(value_ax, len(y))
        self.square_bars = BarCollection(square_ax, vertical=True, color=SKY_BLUE)
        self.mse_line = square_ax.axhline(
            0, color=DARK_GREY, ls="--", lw=1.2, label="Mean square (MSE)"
        )
        square_ax.set(ylim=(0, max_residual**2 * 1.03), ylabel=f"Square ({unit})²", title="Squares")
        _set_case_axis(square_ax, len(y))
        self.score_bars = BarCollection(score_ax, vertical=True, color=GREEN)
        score_ax.set_xticks([0, 1], ["RMSE", "MAE"])
        score_ax.set(xlim=(-0.6, 1.6), ylim=(0, 1.03 * max_residual))
        score_ax.set(ylabel=f"Error ({unit})", title="Scores")
        score_ax.grid(False, axis="x")
        self.animated_artists = [
            self.residual_lines,
            self.prediction_markers,
            self.square_bars,
            self.mse_line,
            self.score_bars,
        ]

    def update(self, **state: float) -> str:
        y, predictions = self.y, _get_predictions(state)
        errors = np.abs(y - predictions)
        squares = errors**2
        mse, mae = stats.mse(y, predictions), stats.mae(y, predictions)
        root_mse = stats.rmse(y, predictions)
        self.prediction_markers.set_data(self.case_indices, predictions)
        self.residual_lines.set_data(
            *join_segments(self.case_indices, y, self.case_indices, predictions)
        )
        self.square_bars.set_values(squares)
        self.mse_line.set_ydata([mse, mse])
        self.score_bars.set_values([root_mse, mae])
        if not squares.any():
            return "Every prediction is exact, so the RMSE and the MAE are both 0."
        return (
            f"The squares sum to {format_significant(squares.sum(), 5)}, so the MSE is "
            f"{format_significant(mse, 5)} and the RMSE is {format_significant(root_mse, 5)} "
            f"({self.unit}). The MAE is {format_significant(mae, 5)}. The largest miss makes up "
            f"{squares.max() / squares.sum():.0%} of the squared error, and "
            f"{errors.max() / errors.sum():.0%} of the absolute error."
        )


class LogLossView:
    """The cost of each probability on the two cost curves, beside the costs and their mean."""

    def __init__(self, y: FloatArray, min_probability: float) -> None:
        self.y = y
        ylim = (0, -1.05 * np.log(min_probability))
        self.figure, (curve_ax, bar_ax) = canvas(2, height=300, widths=(3, 2))
        p = PROBABILITIES
        curve_ax.plot(p, -np.log(p), color=BLUE, label="An event costs −ln p")
        curve_ax.plot(p, -np.log(1 - p), "--", color=ORANGE, label="A non-event costs −ln(1 − p)")
        curve_ax.set(xlim=(0, 1), ylim=ylim, xlabel="Predicted probability of the event, p")
        curve_ax.set(ylabel="Cost (natural logarithms)", title="What a probability costs")
        self.stems = line(curve_ax, color=GREY, lw=1)
        self.event_markers = line(curve_ax, "o", color=BLUE, mec="white", ms=10, clip_on=False)
        self.non_event_markers = line(curve_ax, "s", color=ORANGE, mec="white", ms=9, clip_on=False)
        self.event_bars = BarCollection(bar_ax, vertical=True, color=BLUE)
        self.non_event_bars = BarCollection(bar_ax, vertical=True, color=ORANGE)
        self.mean_line = bar_ax.axhline(
            0, color=DARK_GREY, ls=":", lw=1.5, label="Mean cost: the log loss"
        )
        _set_case_axis(bar_ax, len(y))
        labels = [f"{number}\ny = {outcome:.0f}" for number, outcome in enumerate(y, 1)]
        bar_ax.set_xticks(range(len(y)), labels)
        bar_ax.set(ylim=ylim, title="Each case's cost")
        self.animated_artists = [
            self.stems,
            self.event_markers,
            self.non_event_markers,
            self.event_bars,
            self.non_event_bars,
            self.mean_line,
        ]

    def update(self, **state: float) -> str:
        p, is_event = _get_predictions(state), self.y == 1
        costs, loss = -np.log(np.where(is_event, p, 1 - p)), stats.log_loss(self.y, p)
        self.stems.set_data(*join_segments(p, 0, p, costs))
        self.event_markers.set_data(p[is_event], costs[is_event])
        self.non_event_markers.set_data(p[~is_event], costs[~is_event])
        self.event_bars.set_values(np.where(is_event, costs, 0))
        self.non_event_bars.set_values(np.where(is_event, 0, costs))
        self.mean_line.set_ydata([loss, loss])
        sentence = (
            f"The costs are {', '.join(f'{cost:.4f}' for cost in costs)}. They sum to "
            f"{costs.sum():.4f}, so the log loss is {loss:.4f}."
        )
        if is_event.any() and not is_event.all():
            auc = format_significant(stats.auc(self.y, p))
            sentence += f" The AUC, which looks only at the order, is {auc}."
        return sentence


def _check_predictions(predicted: VectorLike) -> FloatArray:
    values = check_vector(predicted, "predicted")
    if len(values) > MAX_CASES:
        problem = f"has {len(values)} values, but the maximum is {MAX_CASES} sliders."
        raise create_error("predicted", problem, value=predicted, hint="Pass fewer cases.")
    return values


def _create_sliders(
    label: str, slider_values: Sequence[FloatArray], initial_predictions: FloatArray
) -> dict[str, Slider]:
    """Return sliders named p1, p2, ... Each also includes its initial value."""
    format_value = partial(format_significant, digits=6)
    return {
        f"p{number}": Slider(f"{label} {number}", np.union1d(values, start), start, format_value)
        for number, (values, start) in enumerate(
            zip(slider_values, initial_predictions, strict=True), 1
        )
    }


def _get_predictions(state: State) -> FloatArray:
    return np.array([state[f"p{number}"] for number in range(1, len(state) + 1)])


def _set_case_axis(ax: Axes, case_count: int) -> None:
    ax.set_xticks(range(case_count), [str(index + 1) for index in range(case_count)])
    ax.set(xlim=(-0.6, case_count - 0.4), xlabel="Case")
    ax.grid(False, axis="x")
