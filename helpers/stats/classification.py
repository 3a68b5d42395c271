"""The confusion matrix at one cutoff, and the ROC curve over all cutoffs."""

import math
from dataclasses import dataclass

import numpy as np
lazy import pandas as pd

from ..core.display import Block, Printable, WorkedCalculation
from ..core.formatting import format_number
from ..core.typing import FloatArray, VectorLike
from ..core.validation import (
    check_float,
    check_probabilities,
    check_rows,
    check_same_rows,
    check_vector,
    check_weights,
)
from .ranking import compute_auc, count_concordant_pairs


@dataclass(frozen=True, repr=False)
class ConfusionMatrix(Printable):
    """Predicted against actual classes at one cutoff. `compute_confusion_matrix` returns one.

    Each count is a total weight if the rows have weights. A ratio whose denominator is 0 is NaN.

    Attributes
    ----------
    true_positives : float
        Events that are predicted to be events.
    false_positives : float
        Non-events that are predicted to be events.
    false_negatives : float
        Events that are predicted to be non-events.
    true_negatives : float
        Non-events that are predicted to be non-events.
    cutoff : float
        A row is predicted to be an event if its probability is at least this.
    """

    true_positives: float
    false_positives: float
    false_negatives: float
    true_negatives: float
    cutoff: float

    @property
    def total(self) -> float:
        """The number of rows, or their total weight."""
        predicted_positive_count = self.true_positives + self.false_positives
        return predicted_positive_count + self.false_negatives + self.true_negatives

    @property
    def sensitivity(self) -> float:
        """TP / (TP + FN): the share of events that are predicted. NaN without events."""
        return _divide_or_nan(self.true_positives, self.true_positives + self.false_negatives)

    @property
    def specificity(self) -> float:
        """TN / (TN + FP): the share of non-events that are predicted. NaN without non-events."""
        return _divide_or_nan(self.true_negatives, self.true_negatives + self.false_positives)

    @property
    def precision(self) -> float:
        """TP / (TP + FP): the share of predicted events that occur. NaN if none is predicted."""
        return _divide_or_nan(self.true_positives, self.true_positives + self.false_positives)

    @property
    def accuracy(self) -> float:
        """(TP + TN) / total: the share of rows that are classified correctly."""
        return _divide_or_nan(self.true_positives + self.true_negatives, self.total)

    @property
    def table(self) -> pd.DataFrame:
        """The four counts, with a row for each predicted class and a column for each actual one."""
        return pd.DataFrame(
            {
                "actual event": [self.true_positives, self.false_negatives],
                "actual non-event": [self.false_positives, self.true_negatives],
            },
            index=["predicted event", "predicted non-event"],
        )

    @property
    def working(self) -> WorkedCalculation:
        """The table with its column totals, and each ratio worked by hand."""
        tp, fp, fn, tn = map(format_number, self.table.to_numpy().ravel())
        ratios = [
            ("sensitivity", f"{tp} / ({tp} + {fn})", self.sensitivity, "there is no event"),
            ("specificity", f"{tn} / ({tn} + {fp})", self.specificity, "there is no non-event"),
            ("precision", f"{tp} / ({tp} + {fp})", self.precision, "no event is predicted"),
            ("accuracy", f"({tp} + {tn}) / {format_number(self.total)}", self.accuracy, "no rows"),
        ]
        steps = tuple(
            f"{name} = {fraction} is undefined: {reason}"
            if math.isnan(value)
            else f"{name} = {fraction} = {format_number(value)}"
            for name, fraction, value, reason in ratios
        )
        return WorkedCalculation(self.table, tuple(self.table.columns), steps)

    def _render_blocks(self) -> list[Block]:
        rule = f"An event is predicted when the probability is at least {self.cutoff:.4g}."
        return [rule, self.table, "\n".join(self.working.steps)]


@dataclass(frozen=True, eq=False, repr=False)
class RocCurve(Printable):
    """Sensitivity and specificity at every cutoff. `compute_roc_curve` returns one.

    Attributes
    ----------
    cutoffs : numpy.ndarray of shape (n_points,)
        Infinity, at which no event is predicted, then each distinct probability, descending.
    sensitivity, specificity : numpy.ndarray of shape (n_points,)
        The ratios when an event is predicted for each probability of at least the cutoff.
    auc : float
        The area under the straight lines that join the points. It equals `auc`'s result.
    """

    cutoffs: FloatArray
    sensitivity: FloatArray
    specificity: FloatArray
    auc: float

    @property
    def false_positive_rate(self) -> FloatArray:
        """One minus `specificity`: the curve's horizontal axis."""
        return 1 - self.specificity

    @property
    def table(self) -> pd.DataFrame:
        """A row for each point, with its `cutoff`, `sensitivity` and `specificity`."""
        columns = {
            "cutoff": self.cutoffs,
            "sensitivity": self.sensitivity,
            "specificity": self.specificity,
        }
        return pd.DataFrame(columns, pd.RangeIndex(1, len(self.cutoffs) + 1, name="point"))

    def _render_blocks(self) -> list[Block]:
        return [self.table, f"The area under the curve (AUC) is {format_number(self.auc)}."]


def compute_confusion_matrix(
    y: VectorLike, probability: VectorLike, cutoff: float = 0.5, weights: VectorLike | None = None
) -> ConfusionMatrix:
    """Classify each row at `cutoff`, and count the four outcomes.

    Parameters
    ----------
    y : array-like of shape (n,)
        The outcomes, as 0 and 1 or as booleans.
    probability : array-like of shape (n,)
        The predicted probabilities of an event, from 0 to 1.
    cutoff : float, default 0.5
        From 0 to 1. An event is predicted when the probability is at least this, so a tie with
        the cutoff is a predicted event. R code often writes `>`, which differs only in a tie.
    weights : array-like of shape (n,), optional
        Non-negative row weights.

    Returns
    -------
    ConfusionMatrix
        The counts, with `sensitivity`, `specificity`, `precision` and `accuracy`. A ratio whose
        denominator is 0 is NaN.
    """
    actual, predicted, row_weights = _check_inputs(y, probability, weights)
    cutoff = check_float(cutoff, "cutoff", 0, 1)
    cell_indices = 2 * (predicted < cutoff) + (actual == 0)
    tp, fp, fn, tn = np.bincount(cell_indices, row_weights, minlength=4).tolist()
    return ConfusionMatrix(tp, fp, fn, tn, cutoff)


def compute_roc_curve(
    y: VectorLike, probability: VectorLike, weights: VectorLike | None = None
) -> RocCurve:
    """Return the ROC curve: sensitivity and specificity at every distinct cutoff.

    Parameters
    ----------
    y : array-like of shape (n,)
        The outcomes, as 0 and 1 or as booleans. Both classes must occur.
    probability : array-like of shape (n,)
        The predicted probabilities of an event, from 0 to 1. Tied rows share one point.
    weights : array-like of shape (n,), optional
        Non-negative row weights. A row of weight 0 adds no point.

    Returns
    -------
    RocCurve
        The points from (0, 0) to (1, 1), and the area under them.
    """
    actual, predicted, row_weights = _check_inputs(y, probability, weights)
    has_weight = row_weights > 0
    arrays = actual[has_weight], predicted[has_weight], row_weights[has_weight]
    table = count_concordant_pairs(*arrays)
    true_positives = np.r_[0.0, np.cumsum(table.event_counts[::-1])]
    false_positives = np.r_[0.0, np.cumsum(table.non_event_counts[::-1])]
    return RocCurve(
        cutoffs=np.r_[np.inf, table.predictions[::-1]],
        sensitivity=true_positives / true_positives[-1],
        specificity=1 - false_positives / false_positives[-1],
        auc=compute_auc(*arrays),
    )


def _check_inputs(
    y: VectorLike, probability: VectorLike, weights: VectorLike | None
) -> tuple[FloatArray, FloatArray, FloatArray]:
    actual = check_vector(y, "y")
    hint = "Outcomes come first, then probabilities; code an event as 1."
    check_rows((actual == 0) | (actual == 1), y, "y", "be 0 or 1", hint)
    predicted = check_probabilities(probability, "probability")
    row_weights = check_weights(weights, len(actual))
    check_same_rows(y=y, probability=probability, weights=weights)
    return actual, predicted, row_weights


def _divide_or_nan(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else math.nan
