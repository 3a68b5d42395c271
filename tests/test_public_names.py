"""Names that release 0.1.0 documented, or that its assignment notebooks import."""

import pkgutil

import pytest

RELEASED_NAMES = {
    "helpers": """ConvergenceError InputError PenalizedGLM Scored Study auc compare_scored cv_grid
        cv_summary deviance exercise exercise_ids explore fit_baseline fit_path load_model log_loss
        mae make_folds mse one_se paired_folds plot progress read_table report rmse
        selection_stability split working r.coef r.plot r.print""",
    "helpers:data": """Example Portfolio breast_cancer diabetes motor policies rand rand_sample
        read_table simulate""",
    "helpers:views": """Explorer Picture actual_expected bars coefficients curves distributions
        explorers histogram r scatter""",
    "helpers:workflow": """Assessment Audit Comparison DeploymentRecord DescriptiveScores Model
        Monitoring Specification Study StudyStability load_model""",
    "helpers:workflow.experiments": """Experiment early_median leaky_screening pairing
        picking_on_test unnested_tuning""",
    "helpers:practice": "Question Verdict all_mistakes drill exercise exercise_ids",
    "helpers:explorers": """constraint cross_validation leakage log_loss one_se paired penalty
        r_plot relativities rmse separation stability test_set""",
    "helpers.classroom.review": "review",
    "helpers.practice.answers": "Choice Function Number Select Written Wrong",
    "helpers.practice.catalog": "Problem exercise",
    "helpers.practice.mistakes": "Mistake",
    "helpers.views.explorers.parts": "Explorer Slider",
    "helpers.views.marks": "line",
    "helpers.views.style": "canvas styled",
}


@pytest.mark.parametrize("owner", RELEASED_NAMES)
def test_released_names_resolve(owner):
    separator = "." if ":" in owner else ":"
    for name in RELEASED_NAMES[owner].split():
        assert pkgutil.resolve_name(owner + separator + name) is not None
