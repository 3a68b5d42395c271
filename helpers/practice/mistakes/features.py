"""Mistakes about features and stepwise selection: lesson 16."""

from . import Mistake

DUMMY_COUNT = Mistake(
    "formula-coefficient-count", "miscounted the columns that a factor needs", "16", "Binarization"
)
CURVE_MISREAD = Mistake(
    "transformed-term-misread",
    "misread the coefficient of a transformed predictor",
    "16",
    "Transforms, bands and polynomials",
)
INTERACTION_SLOPE = Mistake(
    "interaction-slope",
    "misread an interaction of a number and a factor",
    "16",
    "An interaction of a number and a factor",
)
HIERARCHY = Mistake(
    "hierarchy-principle",
    "misjudged which terms the hierarchy principle protects",
    "16",
    "The hierarchy principle",
)
CRITERION_CHARGE = Mistake(
    "term-charge", "miscalculated what AIC or BIC charges for a term", "16", "AIC against BIC"
)
DROP1_MISREAD = Mistake(
    "drop1-misread", "misread which move a drop1 table favours", "16", "Reading drop1"
)
