"""Validation mistakes, measured over many simulated data sets."""

lazy from .comparisons import pairing, unnested_tuning
lazy from .experiment import POPULATION_ROWS, Experiment, spawn_seeds
lazy from .leaks import compute_screening_scores, draw_noise_table, early_median, leaky_screening
lazy from .picking import CandidatePool, picking_on_test

__all__ = [
    "POPULATION_ROWS",
    "CandidatePool",
    "Experiment",
    "compute_screening_scores",
    "draw_noise_table",
    "early_median",
    "leaky_screening",
    "pairing",
    "picking_on_test",
    "spawn_seeds",
    "unnested_tuning",
]
