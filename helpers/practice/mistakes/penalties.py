"""Mistakes about GLMs and their penalties: lesson 03."""

from . import Mistake

NO_INVERSE_LINK = Mistake(
    "linear-predictor-for-mean",
    "gave the linear predictor for the prediction",
    "03",
    "A GLM in brief",
)
WRONG_LINK = Mistake("wrong-link", "undid the wrong link", "03", "A GLM in brief")
NO_INTERCEPT = Mistake("intercept-left-out", "left out the intercept", "03", "A GLM in brief")
PREDICTION_SCALE = Mistake(
    "prediction-scale", "misjudged which scale a prediction is on", "03", "A GLM in brief"
)
PREDICTOR_VALUES_OMITTED = Mistake(
    "predictor-values-left-out",
    "added up the coefficients without the predictors' values",
    "03",
    "A GLM in brief",
)
MISMATCHED_OUTCOME = Mistake(
    "other-outcome", "gave the probability of the other outcome", "03", "A GLM in brief"
)
ALPHA_FOR_LAMBDA = Mistake(
    "alpha-and-lambda-swapped", "swapped α and λ", "03", "The penalized objective"
)
PENALIZED_INTERCEPT = Mistake(
    "intercept-penalized", "penalized the intercept", "03", "The penalized objective"
)
RIDGE_HALF_OMITTED = Mistake(
    "ridge-half-dropped", "dropped the half in the ridge term", "03", "The penalized objective"
)
SIGNED_PENALTY = Mistake(
    "signs-in-the-penalty",
    "kept a coefficient's sign in its penalty",
    "03",
    "The penalized objective",
)
LAMBDA_BACKWARDS = Mistake(
    "lambda-backwards", "took a smaller λ for a stronger penalty", "03", "The penalized objective"
)
INTERCEPT_AS_PREDICTOR = Mistake(
    "intercept-as-predictor",
    "counted the intercept as a predictor",
    "03",
    "The penalized objective",
)
SHRINKAGE_DIRECTION = Mistake(
    "shrinkage-direction",
    "expected a stronger penalty to make a slope steeper",
    "03",
    "The penalized objective",
)
RIDGE_FOR_LASSO = Mistake(
    "ridge-and-lasso-swapped", "swapped ridge and lasso", "03", "From ridge to lasso"
)
MIXTURE_AS_PURE_PENALTY = Mistake(
    "mixture-as-pure-penalty", "took a mixture for pure ridge or lasso", "03", "From ridge to lasso"
)
SHRUNK_PAST_ZERO = Mistake(
    "shrunk-past-zero", "shrank a coefficient past zero", "03", "From ridge to lasso"
)
COUNTED_ZEROS = Mistake(
    "dropped-for-kept",
    "counted the predictors dropped, not those kept",
    "03",
    "From ridge to lasso",
)
SHRINKAGE_SIGN = Mistake(
    "negative-coefficient-shrunk-wrongly",
    "shrank a negative coefficient wrongly",
    "03",
    "From ridge to lasso",
)
UNSTANDARDIZED_COEFFICIENTS = Mistake(
    "unstandardized-coefficients",
    "took coefficients in their own units for standardized ones",
    "03",
    "Why we standardize",
)
SCALED_BACKWARDS = Mistake(
    "standardized-backwards",
    "divided by a standard deviation, not multiplied",
    "03",
    "Why we standardize",
)
STRONGEST_EFFECT = Mistake(
    "strongest-effect-misread",
    "misread which standardized coefficient is largest in size",
    "03",
    "Why we standardize",
)
STANDARDIZED_SWAPPED = Mistake(
    "standardized-coefficients-swapped",
    "swapped two predictors' standardized coefficients",
    "03",
    "Why we standardize",
)
NOT_CENTERED = Mistake(
    "mean-not-subtracted", "standardized without subtracting the mean", "03", "Why we standardize"
)
DEFAULT_STANDARDIZATION = Mistake(
    "default-standardization",
    "forgot that glmnet standardizes the columns itself",
    "03",
    "Why we standardize",
)
BIAS_NOT_SQUARED = Mistake("bias-not-squared", "didn't square the bias", "03", "Bias and variance")
BIAS_OR_VARIANCE_ONLY = Mistake(
    "one-side-of-the-trade", "looked at only one of bias and variance", "03", "Bias and variance"
)
NO_NOISE = Mistake(
    "noise-left-out", "left out the noise that no model removes", "03", "Bias and variance"
)
TRADE_OFF_REVERSED = Mistake(
    "bias-and-variance-reversed",
    "reversed a penalty's effects on bias and variance",
    "03",
    "Bias and variance",
)
LAMBDA_CONVERSION = Mistake(
    "lambda-carried-over",
    "misjudged how λ converts between differently scaled objectives",
    "03",
    "Lambda does not carry between libraries",
)
AIC_FOR_BIC = Mistake(
    "aic-and-bic-swapped", "swapped AIC and BIC", "03", "How this differs from stepwise selection"
)
FACTOR_COEFFICIENT_COUNT = Mistake(
    "factor-as-one-parameter",
    "counted a factor's coefficients wrongly",
    "03",
    "How this differs from stepwise selection",
)
CRITERION_CHANGE_REVERSED = Mistake(
    "criterion-change-reversed",
    "reversed the sign of a change in AIC and BIC",
    "03",
    "How this differs from stepwise selection",
)
