"""Mistakes with rating tables, credibility and the measures of a price: lesson 20."""

from . import Mistake

BASE_LEVEL_CHANGE = Mistake(
    "base-level-change",
    "changed the prices while changing the base level",
    "20",
    "From coefficients to a rating table",
)
RATE_FOR_TOTAL = Mistake(
    "annual-rate-for-total",
    "left the exposure out of a policy's expected cost",
    "20",
    "From coefficients to a rating table",
)
REBASING = Mistake(
    "rebasing-factor", "miscalculated the factor that restores balance", "20", "Balance"
)
CREDIBILITY_REVERSED = Mistake(
    "credibility-reversed",
    "swapped the weights of the data and the complement",
    "20",
    "The penalty as credibility",
)
WRONG_COMPLEMENT = Mistake(
    "wrong-complement",
    "shrank a relativity toward 1 and not toward the plan",
    "20",
    "The penalty as credibility",
)
ALLOWANCE_MISAPPLIED = Mistake(
    "lasso-allowance",
    "misjudged how far the lasso moves a level from the plan",
    "20",
    "The penalty as credibility",
)
ADJUSTMENT_FOR_RELATIVITY = Mistake(
    "adjustment-for-relativity",
    "took an adjustment to the plan for the whole relativity",
    "20",
    "Adjusting the current plan",
)
STEPS_NOT_ACCUMULATED = Mistake(
    "steps-not-accumulated",
    "read the steps of an ordered factor as if they were dummies",
    "20",
    "Ordered factors",
)
RANKED_BY_OUTCOME = Mistake(
    "ranked-by-outcome",
    "ranked the risks by their outcomes and not their predictions",
    "20",
    "Lift and Gini",
)
PREDICTED_LIFT = Mistake(
    "lift-from-predictions",
    "measured lift with predicted claims and not actual ones",
    "20",
    "Lift and Gini",
)
LORENZ_AREA = Mistake(
    "lorenz-area", "mismeasured the area that gives the Gini index", "20", "Lift and Gini"
)
DOUBLE_LIFT_MISREAD = Mistake(
    "double-lift-misread", "misread what a double lift shows", "20", "Double lift"
)
LEVEL_IN_REDISTRIBUTION = Mistake(
    "overall-change-left-in",
    "didn't separate the overall rate change from the redistribution",
    "20",
    "Who pays more",
)
