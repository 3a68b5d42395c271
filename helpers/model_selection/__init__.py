"""Folds, the alpha × lambda grid, selection rules, paired comparison and stability."""

lazy from .candidates import SCORE_RTOL, Candidate, find_best_candidate, find_min_and_1se_indices
lazy from .comparison import PairedFolds, paired_folds
lazy from .cross_validation import cross_validate, cv_summary
lazy from .grid import Grid
lazy from .grid_search import cv_grid
lazy from .labels import encode_times
lazy from .rules import PREFERENCES, OneSE, one_se
lazy from .scored import Scored, compare_scored
lazy from .splits import (
    Split,
    draw_permutation,
    find_rare_event_strata,
    make_folds,
    make_splits,
    split,
)
lazy from .stability import SelectionStability, selection_stability
lazy from .time_splits import make_time_splits

__all__ = [
    "PREFERENCES",
    "SCORE_RTOL",
    "Candidate",
    "Grid",
    "OneSE",
    "PairedFolds",
    "Scored",
    "SelectionStability",
    "Split",
    "compare_scored",
    "cross_validate",
    "cv_grid",
    "cv_summary",
    "draw_permutation",
    "encode_times",
    "find_best_candidate",
    "find_min_and_1se_indices",
    "find_rare_event_strata",
    "make_folds",
    "make_splits",
    "make_time_splits",
    "one_se",
    "paired_folds",
    "selection_stability",
    "split",
]
