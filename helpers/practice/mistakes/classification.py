"""Mistakes in classifying with a cutoff: lesson 17."""

from . import Mistake

MATRIX_TRANSPOSED = Mistake(
    "matrix-transposed",
    "read a confusion matrix's predictions as its outcomes",
    "17",
    "The confusion matrix",
)
POSITIVE_CLASS_SWAPPED = Mistake(
    "positive-class-swapped",
    "treated the non-event as the positive class",
    "17",
    "The confusion matrix",
)
RATIO_OVER_ALL_CASES = Mistake(
    "ratio-over-all-cases",
    "divided a cell of the confusion matrix by all the cases",
    "17",
    "The confusion matrix",
)
FALSE_POSITIVE_RATE_FOR_SPECIFICITY = Mistake(
    "false-positive-rate-for-specificity",
    "confused specificity with the false positive rate",
    "17",
    "The confusion matrix",
)
STATED_CUTOFF_IGNORED = Mistake(
    "stated-cutoff-ignored",
    "classified at 0.5 instead of the stated cutoff",
    "17",
    "The confusion matrix",
)
CUTOFF_EFFECT_MISJUDGED = Mistake(
    "cutoff-effect-misjudged", "misjudged what moving the cutoff changes", "17", "The ROC curve"
)
ROC_POINT_MISREAD = Mistake(
    "roc-point-misread", "misread a point on the ROC curve", "17", "The ROC curve"
)
PRECISION_WITHOUT_EVENT_RATE = Mistake(
    "precision-without-event-rate",
    "found precision or accuracy without allowing for how rare events are",
    "17",
    "Imbalanced classes",
)
FREE_CUTOFF_WHEN_CHARGED = Mistake(
    "free-cutoff-when-charged",
    "used the rule for a free true positive when every action is charged",
    "17",
    "A cutoff from costs",
)
CHARGED_CUTOFF_WHEN_FREE = Mistake(
    "charged-cutoff-when-free",
    "charged for every action when a true positive is free",
    "17",
    "A cutoff from costs",
)
CUTOFF_COMPLEMENT = Mistake(
    "cutoff-complement", "gave one minus the break-even probability", "17", "A cutoff from costs"
)
FALSE_POSITIVES_UNCHARGED = Mistake(
    "false-positives-uncharged",
    "left the cost of false positives out of the profit",
    "17",
    "A cutoff from costs",
)
REBALANCED_PROBABILITY_DIVIDED = Mistake(
    "rebalanced-probability-divided",
    "corrected the probability for rebalancing, not the odds",
    "17",
    "Oversampling and undersampling",
)
REBALANCING_CORRECTION_REVERSED = Mistake(
    "rebalancing-correction-reversed",
    "corrected for rebalancing in the wrong direction",
    "17",
    "Oversampling and undersampling",
)
REBALANCING_UNCORRECTED = Mistake(
    "rebalancing-uncorrected",
    "took a rebalanced probability for a real one",
    "17",
    "Oversampling and undersampling",
)
REBALANCED_BEFORE_SPLITTING = Mistake(
    "rebalanced-before-splitting",
    "rebalanced the classes before dealing the folds",
    "17",
    "Resample inside the folds",
)
HELD_OUT_ROWS_REBALANCED = Mistake(
    "held-out-rows-rebalanced",
    "rebalanced the rows that are scored",
    "17",
    "Resample inside the folds",
)
