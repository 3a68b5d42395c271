"""The lessons' interactive figures. Each runs on example data if it is given no arguments."""

lazy from .class_overlap import separation
lazy from .comparison import paired
lazy from .correlated_predictors import stability
lazy from .decision_cutoff import cutoff
lazy from .fold_scores import cross_validation
lazy from .geometry import constraint
lazy from .holdout_selection import test_set
lazy from .information_criteria import stepwise
lazy from .plan_credibility import credibility
lazy from .predictions import log_loss, rmse
lazy from .r_output import r_plot
lazy from .rating import relativities
lazy from .residual_plots import diagnostics
lazy from .screening import leakage
lazy from .threshold import one_se
lazy from .tree_depth import challenger
lazy from .tuning import penalty
lazy from .variable_plots import exploration
lazy from .variance_inflation import collinearity

__all__ = [
    "challenger",
    "collinearity",
    "constraint",
    "credibility",
    "cross_validation",
    "cutoff",
    "diagnostics",
    "exploration",
    "leakage",
    "log_loss",
    "one_se",
    "paired",
    "penalty",
    "r_plot",
    "relativities",
    "rmse",
    "separation",
    "stability",
    "stepwise",
    "test_set",
]
