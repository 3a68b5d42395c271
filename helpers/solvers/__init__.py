"""Numerical solvers: arrays in, arrays out."""

lazy from .divergence import find_diverging_coefficients, find_separated_rows
lazy from .elastic_net.deviance import compute_mean_deviances
lazy from .elastic_net.moments import Moments, compute_moments, merge_moments
lazy from .elastic_net.problem import ElasticNetProblem, ObjectiveWorkspace
lazy from .elastic_net.workspace import FOLD_TOLERANCE, GRID_TOLERANCE, PATH_TOLERANCE, PathSolution
lazy from .errors import ConvergenceError
lazy from .fit_data import MAX_COEFFICIENTS, FitData
lazy from .irls import GLMData, InvalidMeanError, IRLSSolution, solve_irls
lazy from .newton import NewtonSolver
lazy from .rank import find_basis, find_varying_columns
lazy from .scheduling import create_path_runner
lazy from .separation import Separation, compute_boundary_signs, find_separation
lazy from .sparse_rank import find_independent_columns
lazy from .storage import choose_storage

__all__ = [
    "FOLD_TOLERANCE",
    "GRID_TOLERANCE",
    "MAX_COEFFICIENTS",
    "PATH_TOLERANCE",
    "ConvergenceError",
    "ElasticNetProblem",
    "FitData",
    "GLMData",
    "IRLSSolution",
    "InvalidMeanError",
    "Moments",
    "NewtonSolver",
    "ObjectiveWorkspace",
    "PathSolution",
    "Separation",
    "choose_storage",
    "compute_boundary_signs",
    "compute_mean_deviances",
    "compute_moments",
    "create_path_runner",
    "find_basis",
    "find_diverging_coefficients",
    "find_independent_columns",
    "find_separated_rows",
    "find_separation",
    "find_varying_columns",
    "merge_moments",
    "solve_irls",
]
