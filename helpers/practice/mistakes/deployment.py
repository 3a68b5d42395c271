"""Mistakes in assessing a model and putting it to use: lessons 11 and 13."""

from . import Mistake

DECLARED_RULE = Mistake(
    "declared-rule-not-followed",
    "lost track of the rule that was declared",
    "11",
    "Tuning and choosing",
)
TEST_SET_REUSED = Mistake(
    "test-set-reused", "treated a used test set as fresh", "11", "Assessing once"
)
NULL_SCORE = Mistake(
    "null-score-for-model", "gave the score of the model without predictors", "11", "Assessing once"
)
AVERAGED_TEST_SCORES = Mistake(
    "test-scores-averaged",
    "reported the average of several models' test scores",
    "11",
    "Assessing once",
)
SELECTION_OPTIMISM = Mistake(
    "optimism-misjudged",
    "misjudged the luck in the best of several scores",
    "11",
    "The optimism of picking on the test set",
)
SQUARE_ROOT_LAW = Mistake(
    "rows-and-precision",
    "misjudged how precision grows with the rows",
    "11",
    "What a small test set can say",
)
ADDITIONAL_ROWS = Mistake(
    "additional-rows-for-total",
    "gave the extra rows needed and not the whole test set",
    "11",
    "What a small test set can say",
)
RECORD_MISREAD = Mistake(
    "record-misread", "misjudged what a deployment record covers", "11", "The deployment record"
)
INPUT_DRIFT = Mistake(
    "input-drift", "missed or imagined a shift in the inputs", "11", "Limits and monitoring"
)
OUTCOME_DRIFT = Mistake(
    "outcome-drift", "missed or imagined a shift in the outcomes", "11", "Limits and monitoring"
)
PENALTY_LIMITS = Mistake(
    "penalty-as-cure", "misjudged what a penalty can repair", "11", "Limits and monitoring"
)

ROW_OMITTED = Mistake(
    "file-misread", "left a row of the file out of a total", "13", "Reading your table"
)
COST_PER_ROW = Mistake(
    "cost-per-row", "gave the cost of a row for the cost of a year", "13", "Reading your table"
)
GROUPS_IGNORED = Mistake(
    "groups-ignored", "lost track of rows that belong together", "13", "Declaring the study"
)
TIME_ORDER = Mistake(
    "time-order", "misjudged when to test on the latest rows", "13", "Declaring the study"
)
CODE_AS_NUMBER = Mistake(
    "code-or-quantity", "mixed up a category's code and a quantity", "13", "Declaring the study"
)
COLUMN_ROLE = Mistake("column-role", "gave a column the wrong role", "13", "Declaring the study")
SOUND_SETTING = Mistake(
    "sound-setting-suspected",
    "suspected a setting of the study that is sound",
    "13",
    "Declaring the study",
)
EXTRA_SLOPE = Mistake(
    "extra-slope", "counted the intercept or the exposure as a slope", "13", "Declaring the study"
)
SPLIT_OVERLAP = Mistake(
    "split-overlap-miscalculated",
    "miscalculated how often a person falls on both sides of a split",
    "13",
    "Declaring the study",
)
GAIN_BENCHMARK = Mistake(
    "wrong-yardstick",
    "measured a gain against the wrong yardstick",
    "13",
    "Comparing with the baseline",
)
ACTUAL_AGAINST_EXPECTED = Mistake(
    "actual-against-expected",
    "misread actual against expected",
    "13",
    "Comparing with the baseline",
)
SAVED_ENCODING_IGNORED = Mistake(
    "saved-coding-ignored",
    "didn't code a new row as the saved model does",
    "13",
    "Saving and reporting",
)
