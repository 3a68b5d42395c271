"""Plots of a confusion matrix and a ROC curve."""

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ...core.formatting import format_number, format_significant
from ...stats import ConfusionMatrix, RocCurve
from ..picture import Picture, create_picture
from ..style import BLUE, GREY, ORANGE, canvas, styled
from .registry import PlotOptions, register_plot

# In the order of `ConfusionMatrix.table`, row by row.
CELL_LABELS_AND_COLORS = (
    ("True\npositives", BLUE),
    ("False\npositives", ORANGE),
    ("False\nnegatives", ORANGE),
    ("True\nnegatives", BLUE),
)


@register_plot(ConfusionMatrix, "matrix")
@styled
def plot_confusion_matrix(matrix: ConfusionMatrix, options: PlotOptions) -> Picture:
    figure, (ax,) = canvas(height=280)
    ConfusionPanel(ax).set_matrix(matrix)
    title = f"Confusion matrix at a cutoff of {format_significant(matrix.cutoff)}"
    return create_picture(figure, title, describe_matrix(matrix), options.title, options.alt)


@register_plot(RocCurve, "roc")
@styled
def plot_roc_curve(curve: RocCurve, options: PlotOptions) -> Picture:
    figure, (ax,) = canvas(height=400)
    draw_roc_curve(ax, curve)
    ax.set_aspect("equal")
    description = (
        "Sensitivity against one minus specificity, from (0, 0) to (1, 1). The area under the "
        f"curve is {format_significant(curve.auc)}; the diagonal's is 0.5."
    )
    return create_picture(figure, "ROC curve", description, options.title, options.alt)


def describe_matrix(matrix: ConfusionMatrix) -> str:
    """Return the four counts as a sentence."""
    return (
        f"True positives {format_number(matrix.true_positives)}, false positives "
        f"{format_number(matrix.false_positives)}, false negatives "
        f"{format_number(matrix.false_negatives)}, true negatives "
        f"{format_number(matrix.true_negatives)}."
    )


def draw_roc_curve(ax: Axes, curve: RocCurve) -> None:
    """Draw `curve` and the diagonal of a model that ranks at random."""
    label = f"Model (AUC {curve.auc:.3f})"
    ax.plot(curve.false_positive_rate, curve.sensitivity, color=BLUE, label=label)
    ax.plot([0, 1], [0, 1], ":", color=GREY, lw=1.2, label="Random ranking")
    ax.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), xlabel="1 − specificity", ylabel="Sensitivity")


class ConfusionPanel:
    """The four cells of a confusion matrix: blue if correct and orange if wrong."""

    def __init__(self, ax: Axes) -> None:
        self.count_labels = []
        for index, (name, color) in enumerate(CELL_LABELS_AND_COLORS):
            row, column = divmod(index, 2)
            corner = (column - 0.48, row - 0.48)
            ax.add_patch(Rectangle(corner, 0.96, 0.96, color=color, alpha=0.16, lw=0))
            ax.text(column, row - 0.2, name, ha="center", va="center", size=9)
            count_label = ax.text(column, row + 0.22, "", ha="center", va="center", size=13)
            self.count_labels.append(count_label)
        ax.set_xticks([0, 1], ["Event", "Non-event"])
        ax.set_yticks([0, 1], ["Event", "Non-event"], rotation=90, va="center")
        ax.set(xlim=(-0.5, 1.5), ylim=(1.5, -0.5), xlabel="Actual", ylabel="Predicted")
        ax.tick_params(length=0)
        ax.grid(False)
        ax.spines[:].set_visible(False)
        self.animated_artists: list[Artist] = list(self.count_labels)

    def set_matrix(self, matrix: ConfusionMatrix) -> None:
        """Show the counts of `matrix`."""
        for label, count in zip(self.count_labels, matrix.table.to_numpy().ravel(), strict=True):
            label.set_text(format_number(count))
