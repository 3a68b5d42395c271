"""Studies and predictions from file to file: the work of `shrinklab tune` and `predict`."""

lazy from .assessment_status import AssessmentStatus
lazy from .prediction import PredictionRun, predict_file
lazy from .summary import find_pricing_evaluation
lazy from .tuning import DEFAULT_RESAMPLES, TuningRun, tune_file

__all__ = [
    "DEFAULT_RESAMPLES",
    "AssessmentStatus",
    "PredictionRun",
    "TuningRun",
    "find_pricing_evaluation",
    "predict_file",
    "tune_file",
]
