"""Mistakes in measuring and reading selection stability: lesson 10."""

from . import Mistake

COUNT_FOR_FREQUENCY = Mistake(
    "count-for-frequency", "gave a count for a frequency", "10", "Selection frequencies"
)
POSITIVE_ONLY = Mistake(
    "negative-as-dropped",
    "took a negative coefficient for a dropped one",
    "10",
    "Selection frequencies",
)
DROPPED_FOR_SELECTED = Mistake(
    "dropped-for-selected",
    "counted the resamples that dropped a predictor, not those that kept it",
    "10",
    "Selection frequencies",
)
PRODUCT_FOR_JOINT = Mistake(
    "joint-or-product",
    "mixed up joint selection and what independence would give",
    "10",
    "Joint selection",
)
EITHER_FOR_BOTH = Mistake(
    "either-or-both", "mixed up keeping both and keeping at least one", "10", "Joint selection"
)
OVERLAP_MISCOUNTED = Mistake(
    "overlap-miscounted", "miscounted the resamples that keep both", "10", "Joint selection"
)
SUBSTITUTION_MISJUDGED = Mistake(
    "taking-turns", "misjudged whether two predictors take turns", "10", "Joint selection"
)
SINGLE_FIT = Mistake(
    "single-fit-trusted",
    "trusted one fit's choice among correlated predictors",
    "10",
    "Joint selection",
)
ZEROS_LEFT_OUT = Mistake(
    "zeros-left-out",
    "left the zeros out of a coefficient's spread",
    "10",
    "The spread of a coefficient",
)
SPREAD_MISREAD = Mistake(
    "spread-misread",
    "misread or miscalculated a coefficient's spread",
    "10",
    "The spread of a coefficient",
)
SELECTION_FOR_PREDICTION = Mistake(
    "selection-for-prediction",
    "judged the predictions by the list of predictors",
    "10",
    "Unstable selections and stable predictions",
)
PROXY_TRUSTED = Mistake(
    "stand-in-trusted",
    "expected one predictor always to stand in for another",
    "10",
    "Unstable selections and stable predictions",
)
PREDICTION_GAP_SIGN = Mistake(
    "prediction-gap-sign",
    "got a sign wrong in comparing two fits' predictions",
    "10",
    "Unstable selections and stable predictions",
)
FREQUENCY_AS_IMPORTANCE = Mistake(
    "frequency-as-importance",
    "took a selection frequency for importance",
    "10",
    "A frequency is not importance",
)
SELECTION_AS_CAUSE = Mistake(
    "selection-as-cause", "read a cause off a selection", "10", "A frequency is not importance"
)
GROUP_FREQUENCY = Mistake(
    "group-frequency",
    "mixed up a group's selection frequency and its members' own",
    "10",
    "A frequency is not importance",
)
LAMBDA_DEPENDENCE = Mistake(
    "frequency-depends-on-lambda",
    "missed that a selection frequency depends on λ",
    "10",
    "A frequency is not importance",
)
RIDGE_FREQUENCY = Mistake(
    "ridge-frequency",
    "took ridge's keeping a predictor for evidence",
    "10",
    "Ridge keeps everything",
)
