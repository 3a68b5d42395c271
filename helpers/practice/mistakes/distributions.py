"""Mistakes about distributions, links and diagnostic plots: lesson 15."""

from . import Mistake

UNSUITED_DISTRIBUTION = Mistake(
    "unsuited-distribution",
    "chose a distribution that doesn't suit the target variable",
    "15",
    "Choosing a distribution",
)
VARIANCE_FUNCTION = Mistake(
    "variance-function",
    "misjudged how a distribution's spread grows with its mean",
    "15",
    "Choosing a distribution",
)
LINK_INVERTED = Mistake(
    "link-inverted-wrongly",
    "turned a linear predictor into a mean with the wrong function",
    "15",
    "Choosing a link",
)
LOG_LINK_CONFUSED = Mistake(
    "log-link-for-logged-response",
    "mixed up a log link and a logged response",
    "15",
    "A log link against a logged response",
)
RETRANSFORMATION = Mistake(
    "retransformation-correction",
    "left out or misapplied the correction for retransformation bias",
    "15",
    "A log link against a logged response",
)
RESIDUAL_FORMULA = Mistake(
    "glm-residual-formula",
    "miscalculated a Pearson or deviance residual",
    "15",
    "Deviance and Pearson residuals",
)
RESIDUAL_PATTERN = Mistake(
    "residual-pattern", "misread the pattern in a residual plot", "15", "Reading the residual plots"
)
INFLUENCE = Mistake(
    "influence-misjudged",
    "judged influence by the residual or the leverage alone",
    "15",
    "Leverage and influence",
)
DISCRETE_RESIDUALS = Mistake(
    "discrete-residuals",
    "misjudged what the residuals of a discrete outcome can show",
    "15",
    "Residual plots of discrete outcomes",
)
OVERDISPERSION = Mistake(
    "overdispersion-adjustment",
    "misestimated overdispersion or its effect on a standard error",
    "15",
    "Overdispersion",
)
