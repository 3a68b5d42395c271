"""The explorer of a classification cutoff: its confusion matrix, ROC point and profit."""

import numpy as np

from ...core.formatting import format_significant
from ...core.typing import FloatArray, VectorLike
from ...core.validation import check_float, create_error
from ...data import create_random_state
from ...stats import ConfusionMatrix, compute_confusion_matrix, compute_roc_curve, get_family
from ..axes import compute_limits
from ..marks import line
from ..plots.classification import ConfusionPanel, draw_roc_curve
from ..style import DARK_GREY, GREEN, GREY, ORANGE, canvas, styled
from .parts import Choice, Explorer, Slider

CUTOFFS = (np.arange(101) / 100).tolist()
CHARGE_EVERY_ACTION, CHARGE_FALSE_POSITIVES_ONLY = CHARGING_RULES = (
    "every action",
    "false positives only",
)
EXAMPLE_ROW_COUNT = 4_000
# At low cutoffs the loss can be many times the best profit, which would flatten the peak.
MAX_LOSS_TO_PROFIT_RATIO = 0.6


@styled
def cutoff(
    y: VectorLike | None = None,
    probability: VectorLike | None = None,
    cost: float = 300,
    benefit: float = 1000,
) -> Explorer:
    """Move the cutoff, and see the confusion matrix, the point on the ROC curve and the profit.

    Parameters
    ----------
    y : array-like of shape (n,), optional
        The outcomes, as 0 and 1. The default is a simulated example.
    probability : array-like of shape (n,), optional
        The predicted probabilities of an event. It is required with `y`.
    cost : float, default 300
        The cost of one action. It must be positive and less than `benefit`.
    benefit : float, default 1000
        The gain from acting on a true event, before any cost.

    Returns
    -------
    Explorer
        It has the controls "cutoff", from 0 to 1, and "charged", which is "every action" or
        "false positives only".
    """
    if y is None and probability is None:
        y, probability = _simulate_example()
    if y is None or probability is None:
        missing_parameter = "y" if y is None else "probability"
        raise create_error(
            missing_parameter, "is missing.", hint="Give both outcomes and probabilities."
        )
    cost, benefit = check_float(cost, "cost"), check_float(benefit, "benefit")
    if not 0 < cost < benefit:
        problem = f"must lie strictly between 0 and the benefit, {benefit:g}, but found {cost:g}."
        raise create_error("cost", problem, value=cost)
    view = CutoffView(y, probability, cost, benefit)
    return Explorer(
        "The cutoff",
        view.figure,
        view.update,
        moving=view.animated_artists,
        controls={
            "cutoff": Slider("Cutoff", CUTOFFS, initial_value=0.5),
            "charged": Choice("Pay for", CHARGING_RULES),
        },
        buttons={"Break-even": lambda state: {"cutoff": view.break_even_cutoffs[state["charged"]]}},
    )


def _simulate_example() -> tuple[FloatArray, FloatArray]:
    random_state = create_random_state(1)
    log_odds = random_state.normal(-2.2, 1.3, EXAMPLE_ROW_COUNT)
    probability = get_family("binomial").apply_inverse_link(log_odds)
    return random_state.random_sample(EXAMPLE_ROW_COUNT) < probability, probability


class CutoffView:
    """The confusion matrix, the ROC curve and the profit curve, side by side."""

    def __init__(self, y: VectorLike, probability: VectorLike, cost: float, benefit: float) -> None:
        self.matrices = [compute_confusion_matrix(y, probability, cutoff) for cutoff in CUTOFFS]
        true_positives = np.array([matrix.true_positives for matrix in self.matrices])
        false_positives = np.array([matrix.false_positives for matrix in self.matrices])
        self.profits = {
            CHARGE_EVERY_ACTION: (benefit - cost) * true_positives - cost * false_positives,
            CHARGE_FALSE_POSITIVES_ONLY: benefit * true_positives - cost * false_positives,
        }
        self.break_even_cutoffs = {
            CHARGE_EVERY_ACTION: cost / benefit,
            CHARGE_FALSE_POSITIVES_ONLY: cost / (cost + benefit),
        }

        self.figure, (matrix_ax, roc_ax, profit_ax) = canvas(3, height=320, widths=(4, 5, 6))
        self.matrix_panel = ConfusionPanel(matrix_ax)
        matrix_ax.set_title("Confusion matrix")
        draw_roc_curve(roc_ax, compute_roc_curve(y, probability))
        roc_ax.set_title("ROC curve")
        low, high = compute_limits(0, *self.profits.values(), margin=0)
        if high > 0:
            low = max(low, -MAX_LOSS_TO_PROFIT_RATIO * high)
        profit_ax.axhline(0, color=GREY, lw=1)
        profit_ax.set(xlim=(-0.03, 1.03), ylim=compute_limits(low, high), xlabel="Cutoff")
        profit_ax.set_title("Profit, against never acting")
        self.profit_line = line(profit_ax, color=GREEN)
        self.break_even_line = profit_ax.axvline(
            np.nan, color=DARK_GREY, ls="--", lw=1.2, label="Break-even"
        )
        self.cutoff_line = profit_ax.axvline(np.nan, color=ORANGE, lw=1)
        self.roc_marker = line(roc_ax, "o", color=ORANGE, ms=8, label="Your cutoff")
        self.profit_marker = line(profit_ax, "o", color=ORANGE, ms=8)
        self.animated_artists = [
            *self.matrix_panel.animated_artists,
            self.profit_line,
            self.break_even_line,
            self.cutoff_line,
            self.roc_marker,
            self.profit_marker,
        ]

    def update(self, cutoff: float, charged: str) -> str:
        index = CUTOFFS.index(cutoff)
        matrix, profits = self.matrices[index], self.profits[charged]
        self.matrix_panel.set_matrix(matrix)
        self.roc_marker.set_data([1 - matrix.specificity], [matrix.sensitivity])
        self.profit_line.set_data(CUTOFFS, profits)
        self.profit_marker.set_data([cutoff], [profits[index]])
        self.cutoff_line.set_xdata([cutoff, cutoff])
        self.break_even_line.set_xdata([self.break_even_cutoffs[charged]] * 2)
        return (
            f"At a cutoff of {cutoff:g}, {_describe_ratios(matrix)}. Paying for {charged}, the "
            f"profit is {format_significant(profits[index], 6)}, and the break-even probability "
            f"is {format_significant(self.break_even_cutoffs[charged])}."
        )


def _describe_ratios(matrix: ConfusionMatrix) -> str:
    precision_text = f"precision is {matrix.precision:.1%}"
    if np.isnan(matrix.precision):
        precision_text = "there is no precision, since nothing is flagged"
    return (
        f"sensitivity is {matrix.sensitivity:.1%}, specificity {matrix.specificity:.1%} and "
        f"accuracy {matrix.accuracy:.1%}; {precision_text}"
    )
