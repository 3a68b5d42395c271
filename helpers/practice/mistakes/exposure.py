"""Mistakes with exposure, weights, offsets and the log link: lesson 09."""

from . import Mistake

UNSUITED_FAMILY = Mistake(
    "unsuited-family",
    "chose a family that doesn't suit the response",
    "09",
    "Families for counts and costs",
)
NO_OFFSET = Mistake(
    "offset-left-out", "lost track of the offset", "09", "An offset has a coefficient of one"
)
OFFSET_NOT_LOGGED = Mistake(
    "offset-not-logged",
    "mixed up exposure and its logarithm",
    "09",
    "An offset has a coefficient of one",
)
EXPOSURE_UNIT = Mistake(
    "exposure-unit",
    "measured exposure in the wrong unit",
    "09",
    "An offset has a coefficient of one",
)
OFFSET_AS_PREDICTOR = Mistake(
    "offset-as-predictor",
    "took a predictor for the same thing as an offset",
    "09",
    "An offset has a coefficient of one",
)
WEIGHT_OR_OFFSET = Mistake(
    "weight-or-offset", "mixed up a weight and an offset", "09", "Offset against weight"
)
COUNTED_TWICE = Mistake(
    "exposure-counted-twice",
    "lost track of how often exposure counts",
    "09",
    "Offset against weight",
)
PENALTY_SCALE = Mistake(
    "weights-rescale-penalty",
    "missed how weights rescale the penalty",
    "09",
    "Offset against weight",
)
POISSON_FACTOR_OF_TWO = Mistake(
    "poisson-deviance-factor-of-two",
    "left the factor of 2 out of a Poisson deviance",
    "09",
    "Offset against weight",
)
ADDED_EFFECTS = Mistake(
    "relativities-added",
    "added effects that multiply",
    "09",
    "Reading coefficients under a log link",
)
RATIO_FOR_CHANGE = Mistake(
    "relativity-for-change",
    "gave a relativity for a percentage change",
    "09",
    "Reading coefficients under a log link",
)
ONE_UNIT_ONLY = Mistake(
    "one-unit-only",
    "didn't multiply a coefficient by its variable",
    "09",
    "Reading coefficients under a log link",
)
LOG_SCALE_EFFECT = Mistake(
    "effect-on-the-log-scale",
    "left an effect on the log scale",
    "09",
    "Reading coefficients under a log link",
)
NO_INTERACTION = Mistake(
    "interaction-left-out", "left out an interaction", "09", "Reading interactions"
)
INTERACTION_ALONE = Mistake(
    "interaction-alone", "read an interaction without its main effect", "09", "Reading interactions"
)
WRONG_CONTRAST = Mistake(
    "wrong-contrast", "compared the wrong two groups", "09", "Reading interactions"
)
LEVEL_FOR_FACTOR = Mistake(
    "level-for-factor",
    "mixed up dropping a level and dropping a factor",
    "09",
    "Lasso picks levels and not factors",
)
DROPPED_LEVEL = Mistake(
    "dropped-level-misread",
    "misread what a level's zero coefficient means",
    "09",
    "Lasso picks levels and not factors",
)
PENALIZED_REFERENCE = Mistake(
    "reference-under-a-penalty",
    "missed that the reference level matters under a penalty",
    "09",
    "Lasso picks levels and not factors",
)
UNWEIGHTED_RATES = Mistake(
    "unweighted-rates", "gave short and long exposures an equal say", "09", "Tiny exposures"
)
SHORT_EXPOSURE_DROPPED = Mistake(
    "tiny-exposure-dropped",
    "threw away a claim because its exposure was tiny",
    "09",
    "Tiny exposures",
)
