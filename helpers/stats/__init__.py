"""Distribution families and metrics, in NumPy only."""

lazy from .banding import find_band_upper_bounds, merge_near_ties
lazy from .classification import (
    ConfusionMatrix,
    RocCurve,
    compute_confusion_matrix,
    compute_roc_curve,
)
lazy from .families import Family, get_family
lazy from .glm_families import GLMFamily, get_glm_family
lazy from .intercept import compute_initial_intercept, fit_intercept
lazy from .lift import (
    DoubleLift,
    Lift,
    LorenzCurve,
    compute_double_lift,
    compute_gini,
    compute_lift,
    compute_lorenz_curve,
)
lazy from .metrics import auc, deviance, log_loss, mae, mse, rmse
lazy from .scoring import MAX_LOG_ODDS, Metric, Scores, get_metric, get_metric_by_name
lazy from .worked_metrics import working

__all__ = [
    "MAX_LOG_ODDS",
    "ConfusionMatrix",
    "DoubleLift",
    "Family",
    "GLMFamily",
    "Lift",
    "LorenzCurve",
    "Metric",
    "RocCurve",
    "Scores",
    "auc",
    "compute_confusion_matrix",
    "compute_double_lift",
    "compute_gini",
    "compute_initial_intercept",
    "compute_lift",
    "compute_lorenz_curve",
    "compute_roc_curve",
    "deviance",
    "find_band_upper_bounds",
    "fit_intercept",
    "get_family",
    "get_glm_family",
    "get_metric",
    "get_metric_by_name",
    "log_loss",
    "mae",
    "merge_near_ties",
    "mse",
    "rmse",
    "working",
]
