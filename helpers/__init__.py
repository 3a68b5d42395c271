"""Shrinklab's library: `import helpers as h`."""

import sys

lazy from . import data, practice, views, workflow
lazy from .core.errors import InputError
lazy from .data import read_table
lazy from .glm import (
    ConvergenceError,
    PenalizedGLM,
    fit_baseline,
    fit_glm,
    fit_path,
    select_stepwise,
)
lazy from .model_selection import (
    Scored,
    compare_scored,
    cv_grid,
    cv_summary,
    make_folds,
    one_se,
    paired_folds,
    selection_stability,
    split,
)
lazy from .practice import (
    exercise,
    exercise_ids,
    export_cards,
    export_progress,
    import_progress,
    list_cards,
    list_exams,
    progress,
    score_exam,
    start_exam,
)
lazy from .practice.notebook.syntax_hints import register_syntax_hint_hook
lazy from .stats import (
    auc,
    compute_confusion_matrix,
    compute_double_lift,
    compute_gini,
    compute_lift,
    compute_lorenz_curve,
    compute_roc_curve,
    deviance,
    log_loss,
    mae,
    mse,
    rmse,
    working,
)
lazy from .views import explore, explorers, plot, r, report
lazy from .workflow import Study, load_model

# An exercise notebook's first cell can fail on the learner's id, before any function is called.
if "IPython" in sys.modules:
    register_syntax_hint_hook()

__all__ = [
    "ConvergenceError",
    "InputError",
    "PenalizedGLM",
    "Scored",
    "Study",
    "auc",
    "compare_scored",
    "compute_confusion_matrix",
    "compute_double_lift",
    "compute_gini",
    "compute_lift",
    "compute_lorenz_curve",
    "compute_roc_curve",
    "cv_grid",
    "cv_summary",
    "data",
    "deviance",
    "exercise",
    "exercise_ids",
    "explore",
    "explorers",
    "export_cards",
    "export_progress",
    "fit_baseline",
    "fit_glm",
    "fit_path",
    "import_progress",
    "list_cards",
    "list_exams",
    "load_model",
    "log_loss",
    "mae",
    "make_folds",
    "mse",
    "one_se",
    "paired_folds",
    "plot",
    "practice",
    "progress",
    "r",
    "read_table",
    "report",
    "rmse",
    "score_exam",
    "select_stepwise",
    "selection_stability",
    "split",
    "start_exam",
    "views",
    "workflow",
    "working",
]
