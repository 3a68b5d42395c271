"""Penalized paths, the baseline, the scikit-learn estimator, and ordinary GLMs as R fits them."""

lazy from ..solvers import ConvergenceError
lazy from .baseline import Baseline
lazy from .baseline_fitting import fit_baseline
lazy from .diagnostics import DIAGNOSTIC_KINDS, DiagnosticPoints, compute_diagnostic_points
lazy from .drop1 import Drop1
lazy from .estimator import PenalizedGLM
lazy from .failures import Failure
lazy from .inference import GLMFit, describe_separation
lazy from .inference_fitting import fit_glm
lazy from .inputs import check_fit_inputs, check_lambdas, check_penalty_factors
lazy from .layout import ColumnLayout
lazy from .path import Path
lazy from .path_fitting import extend_path, fit_path, solve_path, truncate_path
lazy from .problem import ValidatedProblem
lazy from .stepwise import StepwiseSelection, select_stepwise
lazy from .stepwise_arrays import ColumnSelection, select_stepwise_columns

__all__ = [
    "DIAGNOSTIC_KINDS",
    "Baseline",
    "ColumnLayout",
    "ColumnSelection",
    "ConvergenceError",
    "DiagnosticPoints",
    "Drop1",
    "Failure",
    "GLMFit",
    "Path",
    "PenalizedGLM",
    "StepwiseSelection",
    "ValidatedProblem",
    "check_fit_inputs",
    "check_lambdas",
    "check_penalty_factors",
    "compute_diagnostic_points",
    "describe_separation",
    "extend_path",
    "fit_baseline",
    "fit_glm",
    "fit_path",
    "select_stepwise",
    "select_stepwise_columns",
    "solve_path",
    "truncate_path",
]
