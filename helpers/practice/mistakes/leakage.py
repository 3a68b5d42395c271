"""Mistakes about which rows and fields a model may learn from: lesson 04."""

from . import Mistake

KNOWN_FIELD_DROPPED = Mistake(
    "known-field-dropped",
    "dropped a field that is known in time",
    "04",
    "The task and the moment of prediction",
)
TEST_ROWS_IN_FOLDS = Mistake(
    "test-rows-in-folds",
    "let the test rows into the fitting or the tuning",
    "04",
    "Three roles for the data",
)
ROLES_SWAPPED = Mistake(
    "fitting-and-held-out-swapped",
    "swapped the fitting and held-out rows",
    "04",
    "Three roles for the data",
)
CHOSE_ON_TEST = Mistake(
    "chose-on-the-test-set", "let the test set make a choice", "04", "Three roles for the data"
)
SOUND_STEP_SUSPECTED = Mistake(
    "sound-step-suspected", "suspected a step that is sound", "04", "Three roles for the data"
)
TUNING_SCORE_REPORTED = Mistake(
    "tuning-score-as-assessment",
    "reported the score that made the choice",
    "04",
    "Three roles for the data",
)
IDENTIFIER_AS_PREDICTOR = Mistake(
    "identifier-as-predictor", "used an identifier as a predictor", "04", "Checking the data first"
)
MISSED_DUPLICATE = Mistake(
    "duplicate-missed", "missed a duplicate", "04", "Checking the data first"
)
MISSED_INVALID_VALUE = Mistake(
    "bad-value-missed",
    "missed an impossible value or a wrong unit",
    "04",
    "Checking the data first",
)
OUTLIER_AS_ERROR = Mistake(
    "unusual-taken-for-wrong", "took an unusual value for an error", "04", "Checking the data first"
)
POST_OUTCOME_FIELD = Mistake(
    "field-after-the-outcome",
    "used a field that is recorded after the outcome",
    "04",
    "Fields recorded after the outcome",
)
LEARNED_FROM_ALL = Mistake(
    "preprocessed-on-all-rows",
    "let held-out rows shape the preprocessing",
    "04",
    "Preprocessing inside each fold",
)
LEARNED_FROM_HELD_OUT = Mistake(
    "preprocessed-on-held-out-rows",
    "preprocessed held-out rows with their own statistics",
    "04",
    "Preprocessing inside each fold",
)
MISMATCHED_STATISTIC = Mistake(
    "other-statistic", "preprocessed with another statistic", "04", "Preprocessing inside each fold"
)
DESIGN_FROM_ALL = Mistake(
    "design-matrix-on-all-rows",
    "missed what a design matrix learns from held-out rows",
    "04",
    "Preprocessing inside each fold",
)
SCREENED_FIRST = Mistake(
    "screened-before-the-folds",
    "trusted a score after screening on all rows",
    "04",
    "How much a leak flatters the score",
)
DEFAULT_CUTOFF = Mistake(
    "cutoff-left-at-half", "took 0.5 as the only cutoff", "04", "A cutoff is a choice too"
)
CUTOFF_COST_CASE = Mistake(
    "cutoff-for-other-costs",
    "mixed up the cutoffs for paying only for false alarms and for paying for every action",
    "04",
    "A cutoff is a choice too",
)
CUTOFF_BENEFIT = Mistake(
    "cutoff-benefit-misjudged",
    "misjudged what acting on a true event gains",
    "04",
    "A cutoff is a choice too",
)
