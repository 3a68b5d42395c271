"""The area under the ROC curve, from the ranks of the predictions."""

from typing import NamedTuple

import numpy as np

from ..core.errors import InputError
from ..core.messages import Parameter
from ..core.typing import FloatArray


class ConcordanceTable(NamedTuple):
    """Weighted counts at each distinct prediction, in ascending order. A tied pair counts half."""

    predictions: FloatArray
    event_counts: FloatArray
    non_event_counts: FloatArray
    concordant_pair_counts: FloatArray


def count_concordant_pairs(
    y: FloatArray, pred: FloatArray, weights: FloatArray
) -> ConcordanceTable:
    order = np.argsort(pred)
    pred = pred[order]
    starts = np.flatnonzero(np.concatenate(([True], pred[1:] != pred[:-1])))
    event_counts = np.add.reduceat((weights * y)[order], starts)
    non_event_counts = np.add.reduceat((weights * (1 - y))[order], starts)
    if not (event_counts.any() and non_event_counts.any()):
        raise InputError(
            t"AUC needs both events and non-events, but {Parameter('y')} has only one kind in "
            t"the rows scored.",
            parameter="y",
            hint="Score more rows (in cross-validation, use fewer or stratified folds) or use "
            "log loss.",
        )
    pair_counts = event_counts * (np.cumsum(non_event_counts) - non_event_counts / 2)
    return ConcordanceTable(pred[starts], event_counts, non_event_counts, pair_counts)


def compute_auc(y: FloatArray, pred: FloatArray, weights: FloatArray) -> float:
    table = count_concordant_pairs(y, pred, weights)
    pair_count = table.event_counts.sum() * table.non_event_counts.sum()
    return min(float(table.concordant_pair_counts.sum() / pair_count), 1.0)
