"""Mistakes about reading the summary of an ordinary GLM: lesson 14."""

from . import Mistake

ROWS_FROM_DEGREES_OF_FREEDOM = Mistake(
    "rows-from-degrees-of-freedom",
    "misread how many rows a summary was fitted to",
    "14",
    "The summary line by line",
)
INTERVAL_CONSTRUCTION = Mistake(
    "interval-construction",
    "built a confidence interval wrongly from a standard error",
    "14",
    "Standard errors and p-values",
)
P_VALUE_MEANING = Mistake(
    "p-value-meaning", "misread what a p-value measures", "14", "Standard errors and p-values"
)
LEVEL_TEST_FOR_FACTOR_TEST = Mistake(
    "level-test-for-factor-test",
    "took a level's test for a test of the whole factor",
    "14",
    "A level's test and a factor's test",
)
LIKELIHOOD_RATIO = Mistake(
    "likelihood-ratio-test",
    "took the wrong statistic or degrees of freedom for a factor's test",
    "14",
    "A level's test and a factor's test",
)
CRITERION_CHARGE = Mistake(
    "criterion-charge", "miscalculated the charge in AIC or BIC", "14", "Deviance and AIC"
)
Z_OR_T = Mistake(
    "z-or-t", "misjudged which families estimate the dispersion", "14", "Dispersion, z and t"
)
DISPERSION_SCALING = Mistake(
    "dispersion-scaling",
    "misjudged how the dispersion scales a standard error",
    "14",
    "Dispersion, z and t",
)
ODDS_FOR_PROBABILITY = Mistake(
    "odds-for-probability", "mixed up odds and a probability", "14", "Odds ratios"
)
ODDS_RATIO_UNITS = Mistake(
    "odds-ratio-over-units", "didn't compound an odds ratio over several units", "14", "Odds ratios"
)
VARIANCE_INFLATION = Mistake(
    "variance-inflation",
    "miscalculated how correlation inflates a standard error",
    "14",
    "Collinearity",
)
ALIASED_COEFFICIENT = Mistake(
    "aliased-coefficient",
    "misread the coefficients of a model with a redundant column",
    "14",
    "Coefficients that are NA",
)
