"""Mistakes in reading and reproducing R's output: lesson 12."""

from . import Mistake

INTERCEPT_COUNT = Mistake(
    "intercept-in-the-count",
    "forgot that R's counts leave out the intercept",
    "12",
    "Reading a printed path",
)
PERCENT_DEV = Mistake(
    "percent-deviance",
    "misread or miscalculated the percentage of deviance explained",
    "12",
    "Reading a printed path",
)
WRONG_ROW = Mistake(
    "wrong-row-of-the-path", "read the wrong row of a path", "12", "Reading a printed path"
)
DEFAULT_LAMBDA = Mistake(
    "default-is-one-se",
    "forgot that R uses lambda.1se unless told otherwise",
    "12",
    "Reading coefficients",
)
DEFAULT_SCALE = Mistake(
    "default-is-link",
    "forgot that R predicts on the link scale unless told otherwise",
    "12",
    "Reading coefficients",
)
ENTRY_ORDER = Mistake(
    "order-of-entry", "misread the order in which paths reach zero", "12", "Reading the path plot"
)
PATH_AXIS = Mistake(
    "path-plot-axis", "misread which way λ runs on a path plot", "12", "Reading the path plot"
)
TUNING_PLOT_AXIS = Mistake(
    "lambda-axis", "misread the λ axis of a plot", "12", "Reading the tuning output"
)
TYPE_MEASURE = Mistake(
    "type-measure", "misread which measure R used", "12", "Reading the tuning output"
)
DEFAULT_FAMILY = Mistake(
    "default-family",
    "forgot that the default family is Gaussian",
    "12",
    "R calls and their Python twins",
)
SAME_FOLDS = Mistake(
    "same-foldid",
    "misjudged whether R and Python had the same folds",
    "12",
    "When R and Python agree",
)
SAME_LAMBDAS = Mistake(
    "same-lambdas",
    "misjudged whether R and Python had the same λ values",
    "12",
    "When R and Python agree",
)
REFERENCE_LEVEL = Mistake(
    "reference-level", "misjudged what a reference level changes", "12", "When R and Python agree"
)
DUMMY_CODING = Mistake(
    "dummy-coding", "misread which level a dummy stands for", "12", "When R and Python agree"
)
LEVEL_CONTRAST = Mistake(
    "level-contrast",
    "didn't take a coefficient as its level minus the reference",
    "12",
    "When R and Python agree",
)
