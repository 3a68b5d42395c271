"""Mistakes in working out and reading a score: lessons 01 and 02."""

from . import Mistake

NO_ROOT = Mistake("missing-square-root", "left out the square root", "01", "From residuals to RMSE")
SUM_FOR_MEAN = Mistake("sum-for-mean", "gave a sum for a mean", "01", "From residuals to RMSE")
ROOT_TOO_EARLY = Mistake(
    "root-before-mean", "took the root before dividing", "01", "From residuals to RMSE"
)
WRONG_DIVISOR = Mistake(
    "wrong-divisor", "divided by the wrong count", "01", "From residuals to RMSE"
)
SIGNS_CANCEL = Mistake(
    "residuals-cancel", "let residuals of opposite sign cancel", "01", "From residuals to RMSE"
)
AVERAGED_RMSES = Mistake(
    "averaged-rmses", "combined RMSEs and not their squares", "01", "From residuals to RMSE"
)
RMSE_FOR_MSE = Mistake(
    "rmse-for-mse", "gave the RMSE where the MSE was asked for", "01", "From residuals to RMSE"
)
WRONG_UNIT = Mistake("wrong-unit", "gave a score in the wrong unit", "01", "The units of RMSE")
MODELS_SWAPPED = Mistake(
    "swapped-order", "swapped two models' scores", "01", "Comparing two models"
)
HIGHER_FOR_LOWER = Mistake(
    "wrong-direction", "mistook which way a score is better", "01", "Comparing two models"
)
MAE_FOR_RMSE = Mistake(
    "mae-for-rmse", "mixed up RMSE and MAE", "01", "RMSE is not the mean absolute error"
)
TRAINING_FIT = Mistake(
    "training-fit-as-evidence",
    "took training fit for predictive skill",
    "01",
    "What is not evidence of prediction",
)
COEFFICIENT_SIZE = Mistake(
    "coefficient-size-as-evidence",
    "took the size of coefficients for predictive skill",
    "01",
    "What is not evidence of prediction",
)

P_FOR_NON_EVENT = Mistake(
    "p-for-non-event", "used p, not 1 − p, for a non-event", "02", "What one prediction costs"
)
FLIPPED_OUTCOMES = Mistake(
    "outcomes-flipped", "swapped events and non-events", "02", "What one prediction costs"
)
BASE_TEN = Mistake(
    "base-ten-logarithm", "used base-10 logarithms", "02", "What one prediction costs"
)
MINUS_SIGN_OMITTED = Mistake(
    "lost-minus-sign", "dropped a minus sign", "02", "What one prediction costs"
)
EVENTS_ONLY = Mistake("events-only", "scored only the events", "02", "From costs to log loss")
HALF_FOR_BASE_RATE = Mistake(
    "half-for-base-rate", "took 0.5 as the no-information forecast", "02", "From costs to log loss"
)
TOTAL_COST = Mistake(
    "total-cost-for-log-loss",
    "gave the total cost for the log loss",
    "02",
    "From costs to log loss",
)
NON_EVENTS_ONLY = Mistake(
    "non-events-only", "considered only the costs of the non-events", "02", "From costs to log loss"
)
FACTOR_OF_TWO = Mistake(
    "deviance-factor-of-two",
    "missed that deviance is twice the log loss",
    "02",
    "Log loss and deviance",
)
NULL_FOR_RESIDUAL = Mistake(
    "null-for-residual-deviance",
    "read the null deviance for the model's",
    "02",
    "Log loss and deviance",
)
DEGREES_OF_FREEDOM = Mistake(
    "degrees-of-freedom-for-rows",
    "averaged over the degrees of freedom and not the rows",
    "02",
    "Log loss and deviance",
)
UNSUITED_METRIC = Mistake(
    "unsuited-metric",
    "chose a metric that doesn't suit the response",
    "02",
    "A metric must suit the prediction",
)
ACCURACY_FOR_PROBABILITIES = Mistake(
    "accuracy-for-probabilities",
    "judged probabilities by accuracy at a cutoff",
    "02",
    "A metric must suit the prediction",
)
RANKING_OR_CALIBRATION = Mistake(
    "ranking-or-calibration",
    "mixed up ranking well and getting probabilities right",
    "02",
    "What AUC measures instead",
)
AUC_TIES = Mistake(
    "auc-ties", "didn't count a tied pair as half", "02", "What AUC measures instead"
)
AUC_REVERSED = Mistake(
    "auc-reversed",
    "counted the wrongly ordered pairs for the AUC",
    "02",
    "What AUC measures instead",
)
ACCURACY_FOR_AUC = Mistake(
    "accuracy-for-auc", "gave the accuracy for the AUC", "02", "What AUC measures instead"
)
