"""Every case in a pool of fits makes a valid problem, of which the exercise's text is true.

A default run checks every fifth case. Set SHRINKLAB_LEARNERS to check them all.
"""

from statistics import fmean

import numpy as np
import pytest

import helpers as h
from helpers.practice.bank import (
    exam_1,
    lesson_03,
    lesson_08,
    lesson_09,
    lesson_10,
    lesson_11,
    lesson_12,
    lesson_13,
    tuning_cases,
)
from helpers.practice.catalog import get_exercise
from helpers.practice.draws import Draw, DrawRejected
from tests.practice.learners import IS_FULL_RUN

DRAW_COUNT = 12


class FixedCaseDraw(Draw):
    def __init__(self, case, index):
        super().__init__(index, version=2)
        self.fixed_case = case

    def choose_case(self, pool):
        return self.fixed_case


def check_problems_are_valid(case, *exercise_ids, min_valid_count=DRAW_COUNT):
    """An exercise that draws more than its case may reject some of those draws."""
    for exercise_id in exercise_ids:
        valid_count = 0
        for index in range(DRAW_COUNT):
            try:
                problem = get_exercise(exercise_id).generator(FixedCaseDraw(case, index))
            except DrawRejected:
                continue
            valid_count += not problem.answer.is_ambiguous()
        assert valid_count >= min_valid_count, exercise_id


def check_lasso_lambda(lam):
    check_problems_are_valid(lam, "count-what-the-lasso-keeps")
    assert len({lesson_03.count_nonzero_slopes(1, lam * factor) for factor in (0.98, 1.02)}) == 1


def check_example_seed(seed):
    table = tuning_cases.fit_example_grid(seed).table.sort_values("mean")
    best_row, second_best_row = table.iloc[0], table.iloc[1]
    assert second_best_row["mean"] - best_row["mean"] > 2e-5
    assert (table["mean"] - best_row["mean"] - best_row["se"]).abs().min() > 1e-4
    check_problems_are_valid(seed, "cv-tune-a-grid", "one-se-run-the-rule")
    check_problems_are_valid(
        seed, "paired-run-a-comparison", "r-lambda-from-the-plot", min_valid_count=3
    )


def check_partial_failure_seed(seed):
    check_problems_are_valid(seed, "unfair-count-the-failures")
    X, y = h.data.simulate(60, 10, signal=2.5, family="binomial", seed=seed)
    assert h.fit_baseline(X, y, "binomial").failure is None


def check_offset_seed(seed):
    check_problems_are_valid(seed, "offset-fit-a-lasso")
    portfolio = h.data.motor(rows=3000, seed=seed)
    coefs = h.fit_path(
        portfolio.X, portfolio.y, "poisson", lambdas=[0.002], offset=portfolio.offset
    ).coef(0.002)
    assert min(coefs[exam_1.YOUNG_TERM], coefs[exam_1.INTERACTION_TERM]) > 0.05


def check_stability_case(case):
    check_problems_are_valid(case, "stability-run-new-samples")
    assert lesson_10.compute_selection_frequencies(*case)[2] <= 0.6


def check_project_seed(seed):
    check_problems_are_valid(seed, "assess-run-the-project")
    test_mse, _, null_mse, min_test_mse = lesson_11.compute_project_mses(seed)
    assert min_test_mse < test_mse < null_mse


def check_r_call_case(case):
    check_problems_are_valid(case, "r-reproduce-the-call")


def check_study_seed(seed):
    check_problems_are_valid(seed, "own-declare-and-tune")
    assert lesson_13.compute_motor_deviance(seed, "cost") < lesson_13.compute_motor_deviance(seed)


def check_exam_seed(seed):
    case = exam_1.fit_case(seed)
    coefs, summary = case.coefs, case.summary
    strong_coefs = [
        coefs[term] for term in (exam_1.YOUNG_TERM, "region[city]", exam_1.INTERACTION_TERM)
    ]
    assert min(strong_coefs) > 0.2 and coefs[exam_1.SPORTS_TERM] > 0
    assert min(strong_coefs) == sorted(coefs.values())[-3], "the recommendation names the top three"
    assert case.nonzero_counts[1] < case.nonzero_counts[0] < 12
    assert sum(map(bool, coefs.values())) == case.nonzero_counts[0] + 1
    dropped_levels = [name for name, value in coefs.items() if value == 0 and "[" in name]
    assert dropped_levels
    factor = dropped_levels[0].partition("[")[0]
    assert any(coefs[term] for term in coefs if term.startswith(factor + "[") and ":" not in term)
    assert all(f"{value:.4f}" in summary for value in case.mean_deviances)
    assert all(f"{value:.6f}" in summary for value in case.ses)
    lasso, baseline = case.lasso_fold_deviances, case.baseline_fold_deviances
    assert fmean(lasso) == pytest.approx(fmean(baseline), rel=0.005)
    assert np.all(lasso != baseline)
    check_problems_are_valid(
        seed, "exam-1-tuning-output", "exam-1-interaction", "exam-1-paired-folds"
    )
    check_problems_are_valid(seed, "exam-1-expected-claims", min_valid_count=6)


POOLS = {
    check_lasso_lambda: lesson_03.LASSO_LAMBDAS,
    check_example_seed: tuning_cases.EXAMPLE_SEEDS,
    check_partial_failure_seed: lesson_08.PARTIAL_FAILURE_SEEDS,
    check_offset_seed: lesson_09.MOTOR_SEEDS,
    check_stability_case: lesson_10.ROW_COUNTS_AND_LAMBDAS,
    check_project_seed: lesson_11.PROJECT_SEEDS,
    check_r_call_case: lesson_12.ALPHAS_AND_FOLD_COUNTS,
    check_study_seed: lesson_13.MOTOR_SEEDS,
    check_exam_seed: exam_1.SEEDS,
}


@pytest.mark.parametrize("check_case", POOLS)
def test_case_supports_its_exercises(check_case):
    pool = POOLS[check_case]
    assert len(set(pool)) == len(pool) >= 20
    for case in pool if IS_FULL_RUN else pool[::5]:
        check_case(case)


def test_case_does_not_repeat_until_pool_is_exhausted():
    for learner in range(5):
        seeds = [h.exercise("cv-tune-a-grid", learner, attempt).data.seed for attempt in range(20)]
        assert sorted(seeds) == sorted(tuning_cases.EXAMPLE_SEEDS)
