"""Exercises on comparing a penalized model with its baseline, fold by fold."""

import numpy as np

from ...core.formatting import format_decimal, format_list
from ...core.typing import FloatArray
from ..answers import Choice, Function, Number, Select, Written, Wrong
from ..catalog import Problem, add_version, exercise
from ..draws import Draw
from ..markdown import format_code, format_steps, format_table, format_values
from ..mistakes import comparing, leakage, scoring, tuning
from .tuning_cases import draw_example_seed, fit_example_grid, format_setup_code
lazy from ...model_selection import PairedFolds, cv_summary, paired_folds
lazy from ...views import Picture, curves

REVERSED_FEEDBACK = (
    "You subtracted the wrong way round. Take the penalized model minus the baseline."
)
FOLDS_SUMMED_FEEDBACK = "You added over the folds. Divide by their number to get a mean."
ABSOLUTE_DIFFERENCES_FEEDBACK = (
    "You averaged the sizes of the differences. Keep their signs, so that losses offset wins."
)
LOSSES_AS_WINS_FEEDBACK = (
    "You counted the folds where the penalized model's error is higher. Those are its losses."
)
HINTS = [
    "In each fold, subtract the baseline's score from the penalized model's.",
    "These scores are errors, so a negative difference is a win for the penalized model.",
]


def format_fold_table(
    comparison: PairedFolds, candidate_name: str, decimals: int | None = None
) -> str:
    fold_numbers = range(1, len(comparison.baseline) + 1)
    return format_table(
        {
            "Fold": fold_numbers,
            "Baseline": comparison.baseline,
            candidate_name: comparison.candidate,
        },
        decimals,
    )


def get_fold_scores(comparison: PairedFolds) -> dict[str, FloatArray]:
    return {"baseline": comparison.baseline, "candidate": comparison.candidate}


def draw_mixed_comparison(draw: Draw, fold_count: int) -> PairedFolds:
    """Draw untied RMSEs in which the candidate is ahead on average but loses a fold."""
    baseline = draw.numbers(0.25, 0.55, 0.01, fold_count)
    differences = draw.numbers(-0.09, 0.06, 0.01, fold_count)
    draw.require(differences.all() and differences.max() > 0 and differences.sum() < -0.005)
    return paired_folds(baseline, (baseline + differences).round(2))


@add_version(2, fixes_tolerance=True)
@exercise("paired-three-folds", "Two means and a count", "calculate", level=1)
def generate_paired_three_folds(draw: Draw) -> Problem:
    if draw.uses_worked_figures:
        comparison = paired_folds([0.30, 0.50, 0.40], [0.25, 0.55, 0.35])
    else:
        comparison = draw_mixed_comparison(draw, 3)
    baseline_mean = comparison.baseline.mean()
    candidate_mean = comparison.candidate_mean
    wins = comparison.wins
    wrong_answers = [
        Wrong(
            comparing.LOSSES_AS_WINS,
            (baseline_mean, candidate_mean, 3 - wins),
            LOSSES_AS_WINS_FEEDBACK,
        ),
        Wrong(
            comparing.MEAN_FOR_FOLD,
            (baseline_mean, candidate_mean, 3),
            "A lower mean doesn't make a model better in every fold. Compare each pair.",
        ),
        Wrong(
            tuning.FOLDS_SUMMED,
            (3 * baseline_mean, 3 * candidate_mean, wins),
            FOLDS_SUMMED_FEEDBACK,
        ),
        Wrong(
            scoring.MODELS_SWAPPED,
            (candidate_mean, baseline_mean, wins),
            "Give the baseline's mean first.",
        ),
    ]
    winning_fold_labels = [
        f"fold {index + 1}" for index in np.flatnonzero(comparison.differences < 0)
    ]
    return Problem(
        prompt=[
            "These are two models' held-out RMSEs on the same three folds of equal size.",
            format_fold_table(comparison, "Penalized", 2),
            "Find the plain mean of each model's fold RMSEs, and the number of folds in which the "
            "penalized model is better.",
        ],
        data=get_fold_scores(comparison),
        answer=Number(
            (baseline_mean, candidate_mean, wins),
            4,
            wrong_answers,
            names=("baseline", "penalized", "wins"),
        ),
        takeaway="The better model on average can still lose a fold, so report both.",
        hints=["Average each column.", "Then go along the rows: a lower RMSE wins the fold."],
        solution=[
            f"The means are {format_decimal(3 * baseline_mean)} / 3 = **{baseline_mean:.4f}** and "
            f"{format_decimal(3 * candidate_mean)} / 3 = **{candidate_mean:.4f}**. The penalized "
            f"model is better in {format_list(winning_fold_labels)}: **{wins}** of 3."
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("paired-four-folds", "The mean difference", "calculate", level=1)
def generate_paired_four_folds(draw: Draw) -> Problem:
    if draw.uses_worked_figures:
        comparison = paired_folds([0.42, 0.31, 0.38, 0.29], [0.35, 0.34, 0.30, 0.33])
    else:
        comparison = draw_mixed_comparison(draw, 4)
    mean, wins = comparison.differences.mean(), comparison.wins
    wrong_answers = [
        Wrong(comparing.REVERSED_DIFFERENCE, (-mean, wins), REVERSED_FEEDBACK),
        Wrong(tuning.FOLDS_SUMMED, (4 * mean, wins), FOLDS_SUMMED_FEEDBACK),
        Wrong(
            comparing.ABSOLUTE_DIFFERENCES,
            (np.abs(comparison.differences).mean(), wins),
            ABSOLUTE_DIFFERENCES_FEEDBACK,
        ),
        Wrong(
            comparing.MEAN_FOR_FOLD,
            (mean, 4),
            "A negative mean doesn't make every difference negative. Look at each one.",
        ),
    ]
    return Problem(
        prompt=[
            "A lasso and its baseline have these held-out RMSEs on the same four equal folds.",
            format_fold_table(comparison, "Lasso", 2),
            "Find the mean of the differences, lasso minus baseline, and the number of folds in "
            "which the lasso is better.",
        ],
        data=get_fold_scores(comparison),
        answer=Number((mean, wins), 4, wrong_answers, names=("mean difference", "wins")),
        takeaway=f"The lasso is ahead on average but in only {wins} of 4 folds: mixed evidence.",
        hints=HINTS,
        solution=[
            format_steps(
                f"Differences: {format_values(comparison.differences, 2)}.",
                f"Their mean is **{format_decimal(mean, 4)}**, which is also the difference of "
                f"the means, {comparison.candidate_mean:.4f} − {comparison.baseline_mean:.4f}.",
                f"The negative ones are the lasso's wins: **{wins}** of 4.",
            )
        ],
    )


@exercise("paired-matched-baseline", "Choose the baseline", "choose", level=1)
def generate_paired_matched_baseline(draw: Draw) -> Problem:
    family, response = draw.choice([("Poisson", "claim counts"), ("gamma", "claim severity")])
    term_count, nonzero_count = draw.integer(18, 40), draw.integer(6, 12)
    wrong_answers = [
        Wrong(
            comparing.WEAK_BASELINE,
            "A model with only an intercept, which predicts the overall mean for everyone.",
            "Beating that shows that the predictors help. It says nothing about the penalty.",
        ),
        Wrong(
            comparing.UNMATCHED_BASELINE,
            f"An unpenalized {family} GLM with a log link and the {nonzero_count} kept terms.",
            "The penalty chose those terms, so this baseline has already had its help.",
        ),
        Wrong(
            comparing.UNMATCHED_BASELINE,
            f"An unpenalized Gaussian GLM with an identity link and all {term_count} terms.",
            "That changes the family and the link too, so a gap could have three causes.",
        ),
        Wrong(
            comparing.UNMATCHED_BASELINE,
            f"An unpenalized Gaussian GLM with an identity link and the {nonzero_count} kept "
            "terms.",
            "That changes the family and the link, and uses terms that the penalty chose.",
        ),
    ]
    expected = f"An unpenalized {family} GLM with a log link and all {term_count} terms."
    return Problem(
        prompt=[
            f"A {family} lasso with a log link models {response}. It is offered {term_count} "
            f"terms and keeps {nonzero_count}. You want to know whether the penalty improves its "
            "predictions.",
            "Which model should it be compared with, on the same folds?",
        ],
        data={"family": family, "terms": term_count, "kept": nonzero_count},
        answer=Choice(draw, expected, wrong_answers),
        takeaway="A matched baseline differs by the penalty alone, so a gap has one explanation.",
        hints=["Change one thing at a time.", "What does the lasso become when λ = 0?"],
        solution=[
            "That is the same model at λ = 0. It is a fair rival and not the truth: it shares the "
            "lasso's assumptions about the family, the link and the terms, and they may be wrong."
        ],
    )


@exercise("paired-missing-fold", "The missing fold", "calculate", level=2)
def generate_paired_missing_fold(draw: Draw) -> Problem:
    differences, baseline_mean = draw.numbers(-9, 5, 1, 5), draw.number(70, 130, 0.2)
    mean, known_sum, last_difference = differences.mean(), differences[:4].sum(), differences[4]
    draw.require(mean and known_sum)
    wrong_answers = [
        Wrong(comparing.REVERSED_DIFFERENCE, -5 * mean - known_sum, REVERSED_FEEDBACK),
        Wrong(
            comparing.MEAN_FOR_FOLD,
            mean,
            "That is the mean of all five differences. Find the one that brings the mean about.",
        ),
        Wrong(
            comparing.DIFFERENCE_TOTAL,
            mean - known_sum,
            "The five differences average to the gap between the means. What do they sum to?",
        ),
        Wrong(
            comparing.DIFFERENCE_TOTAL,
            4 * mean - known_sum,
            "The means are over five folds, not four.",
        ),
    ]
    ridge_mean = round(baseline_mean + mean, 1)
    return Problem(
        prompt=[
            "Over the same five equal folds, the mean held-out MSE is exactly "
            f"{baseline_mean:.1f} for the baseline and {ridge_mean:.1f} for ridge. In the first "
            "four folds the differences, ridge minus baseline, are "
            f"{format_values(differences[:4])}.",
            "What is the difference in the fifth fold?",
        ],
        data={
            "baseline_mean": baseline_mean,
            "ridge_mean": ridge_mean,
            "differences": differences[:4],
        },
        answer=Number(last_difference, None, wrong_answers),
        takeaway="The mean of the differences is the difference of the means.",
        hints=["What must the five differences average?", "Turn that average into a total."],
        solution=[
            format_steps(
                f"The mean difference is {ridge_mean:.1f} − {baseline_mean:.1f} = "
                f"{format_decimal(mean)}.",
                f"So the five differences sum to {format_decimal(5 * mean)}.",
                f"The first four sum to {format_decimal(known_sum)}, which leaves "
                f"**{format_decimal(last_difference)}**.",
            )
        ],
    )


@exercise("paired-read-the-folds", "Who won each fold?", "read", level=2)
def generate_paired_read_the_folds(draw: Draw) -> Problem:
    metric, sign, base_score = draw.choice([("AUC", 1, 0.74), ("log loss", -1, 0.42)])
    baseline = base_score + draw.numbers(-0.03, 0.03, 0.005, 7)
    is_win = np.array(draw.shuffled(range(7))) < draw.integer(1, 6)
    improvements = draw.numbers(0.008, 0.016, 0.002, 7) * np.where(is_win, 1, -1)
    comparison = paired_folds(
        baseline.round(3), (baseline + sign * improvements).round(3), metric=metric
    )
    margins_over_baseline_mean = sign * (comparison.candidate - baseline.mean())
    draw.require(np.abs(margins_over_baseline_mean).min() > 0.002)
    wrong_answers = [
        Wrong(
            comparing.LOSSES_AS_WINS,
            7 - comparison.wins,
            f"You counted the other model's wins. Is a higher or a lower {metric} better?",
        ),
        Wrong(
            comparing.PAIRING_IGNORED,
            (margins_over_baseline_mean > 0).sum(),
            "Set each fold against the baseline in that same fold, not against its average.",
        ),
    ]

    def plot_fold_scores() -> Picture:

        columns = {
            "Fold": range(1, 8),
            "Baseline": comparison.baseline,
            "Elastic net": comparison.candidate,
        }
        alt = (
            f"Held-out {metric} in folds 1 to 7. Baseline: "
            f"{format_values(comparison.baseline, 3)}. Elastic net: "
            f"{format_values(comparison.candidate, 3)}."
        )
        return curves(columns, "Fold", ylabel=f"Held-out {metric}", alt=alt)

    winning_folds = np.flatnonzero(is_win) + 1
    return Problem(
        prompt=[
            f"The plot shows two lapse models' held-out {metric} on the same seven folds. In how "
            "many folds is the elastic net better than the baseline?"
        ],
        data={"metric": metric, **get_fold_scores(comparison)},
        answer=Number(comparison.wins, None, wrong_answers),
        figure=plot_fold_scores,
        takeaway="A fold that is hard for one model tends to be hard for both, so pair them.",
        hints=[f"Which way is {metric} better?", "Compare the two points above each fold number."],
        solution=[
            f"A {'higher' if sign > 0 else 'lower'} {metric} is better. The elastic net has it in "
            f"{'folds' if comparison.wins > 1 else 'fold'} {format_values(winning_folds)}: "
            f"**{comparison.wins}** of 7."
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("paired-standard-error", "What pairing buys", "calculate", level=3)
def generate_paired_standard_error(draw: Draw) -> Problem:
    baseline = draw.integer(70, 120) + draw.numbers(-20, 20, 1, 4)
    comparison = paired_folds(baseline, baseline + draw.numbers(-6, 2, 1, 4))
    _, baseline_se = cv_summary(comparison.baseline)
    _, candidate_se = cv_summary(comparison.candidate)
    mean, paired_se = cv_summary(comparison.differences)
    unpaired_se = np.hypot(baseline_se, candidate_se)
    draw.require(0.4 < paired_se < unpaired_se / 3)
    paired_se_feedback = (
        "The paired SE comes from the four differences, and not from the two models' SEs."
    )
    wrong_answers = [
        Wrong(comparing.PAIRING_IGNORED, (unpaired_se, unpaired_se), paired_se_feedback),
        Wrong(
            comparing.STANDARD_ERRORS_ADDED,
            (abs(baseline_se - candidate_se), unpaired_se),
            paired_se_feedback,
        ),
        Wrong(
            comparing.STANDARD_ERRORS_ADDED,
            (paired_se, baseline_se + candidate_se),
            "For independent estimates it is the variances that add, and not the standard errors.",
        ),
        Wrong(
            tuning.SD_FOR_SE,
            (2 * paired_se, unpaired_se),
            "Your first number is the differences' standard deviation. Allow for the four folds.",
        ),
        Wrong(
            tuning.SE_DIVISOR, (paired_se * 0.75**0.5, unpaired_se), "A sample variance uses K − 1."
        ),
        Wrong(
            tuning.VARIANCE_FOR_SE,
            (paired_se, unpaired_se**2),
            "Your second number is still squared.",
        ),
    ]
    sum_of_squares = ((comparison.differences - mean) ** 2).sum()
    return Problem(
        prompt=[
            "These are held-out MSEs on the same K = 4 equal folds. The standard error of the mean "
            f"MSE is {baseline_se:.3f} for the baseline and {candidate_se:.3f} for the lasso.",
            format_fold_table(comparison, "Lasso"),
            "Find the standard error of the gap between the two means in two ways: paired, from "
            "the fold-by-fold differences; and unpaired, as if the two means were independent.",
        ],
        data=get_fold_scores(comparison),
        answer=Number(
            (paired_se, unpaired_se),
            2,
            wrong_answers,
            tolerance=0.015,
            names=("paired", "unpaired"),
        ),
        takeaway="Pairing cancels how hard each fold is, which here is most of the noise.",
        hints=[
            "Paired: the differences' sample standard deviation, over √K.",
            "Unpaired: the variances of independent estimates add.",
        ],
        solution=[
            format_steps(
                f"Differences: {format_values(comparison.differences)}, with mean "
                f"{format_decimal(mean)}.",
                f"Their squared deviations sum to {format_decimal(sum_of_squares)}.",
                f"Paired: √({format_decimal(sum_of_squares)} / 3) / √4 = **{paired_se:.2f}**.",
                f"Unpaired: √({baseline_se:.3f}² + {candidate_se:.3f}²) = **{unpaired_se:.2f}**.",
            ),
            "The folds share their fitting rows, so even the paired figure is only a rough guide.",
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("paired-unequal-folds", "Pooling unequal folds", "calculate", level=3)
def generate_paired_unequal_folds(draw: Draw) -> Problem:
    sizes = np.array(draw.shuffled([50, draw.choice([100, 150]), draw.choice([200, 300])]))
    baseline = draw.numbers(2.5, 6.5, 0.1, 3)
    fold_rmses = np.array([baseline, baseline + draw.numbers(-0.6, 0.4, 0.1, 3)]).round(1)
    comparison = paired_folds(fold_rmses[0], fold_rmses[1], sizes, "rmse")
    pooled_rmses = np.array([comparison.baseline_pooled, comparison.candidate_pooled])
    unweighted_feedback = "You gave each fold an equal say, though some hold many more claims."
    wrong_answers = [
        Wrong(comparing.UNWEIGHTED_FOLDS, fold_rmses.mean(axis=1), unweighted_feedback),
        Wrong(comparing.UNWEIGHTED_FOLDS, (fold_rmses**2).mean(axis=1) ** 0.5, unweighted_feedback),
        Wrong(
            scoring.AVERAGED_RMSES,
            fold_rmses @ sizes / sizes.sum(),
            "You weighted the RMSEs themselves. It is their squares that can be averaged.",
        ),
        Wrong(scoring.NO_ROOT, pooled_rmses**2, "Those are the pooled MSEs. One step remains."),
    ]
    columns = {
        "Fold": range(1, 4),
        "Claims": sizes,
        "Baseline": fold_rmses[0],
        "Ridge": fold_rmses[1],
    }
    return Problem(
        prompt=[
            "Each region's claims form one fold. These are the held-out RMSEs.",
            format_table(columns, 1),
            f"Find each model's RMSE over all {sizes.sum()} held-out claims.",
        ],
        data={"sizes": sizes, **get_fold_scores(comparison)},
        answer=Number(pooled_rmses, 3, wrong_answers, names=("baseline", "ridge")),
        takeaway="RMSEs pool through their squares, with each fold weighted by its size.",
        hints=[
            "A fold's sum of squared errors is its size times its RMSE squared.",
            "Add those sums, divide by all the claims, and take the root.",
        ],
        solution=[
            f"{name}: size × RMSE² sums to {format_values(sizes * row**2, separator=' + ')} = "
            f"{format_decimal(sizes @ row**2)}. Divide by {sizes.sum()}, and the root is "
            f"**{score:.3f}**."
            for name, row, score in zip(
                ("Baseline", "Ridge"), fold_rmses, pooled_rmses, strict=True
            )
        ],
    )


@exercise("paired-tuned-on-the-same-folds", "A head start", "flaw", level=3)
def generate_paired_tuned_on_the_same_folds(draw: Draw) -> Problem:
    fold_count, candidate_count = draw.choice([5, 10]), 100 * draw.integer(3, 11)
    wrong_answers = [
        Wrong(
            comparing.PAIRING_IGNORED,
            "Step 3 reuses the folds. Give the baseline new random folds, so that the two scores "
            "are independent.",
            "Shared folds are what makes the differences comparable. New ones only add noise.",
        ),
        Wrong(
            leakage.CHOSE_ON_TEST,
            "Step 2 chooses by validation error. Choose the candidate on the test set, and keep "
            "the folds for comparing.",
            "That spends the test set on a choice, and leaves nothing to assess the final model.",
        ),
        Wrong(
            comparing.UNMATCHED_BASELINE,
            "Step 3 gives the baseline every term. Give it only the terms that the winning "
            "candidate kept.",
            "Those terms were chosen with every row's help, and the baseline would be unmatched.",
        ),
    ]
    expected = (
        "Step 4 scores the winner on the folds that chose it. Tune again inside each fold's "
        "fitting rows."
    )
    return Problem(
        prompt=[
            "An analyst asks whether a tuned elastic net predicts better than its baseline.",
            format_steps(
                f"Set a test set aside, and split the other rows into {fold_count} folds.",
                f"Cross-validate {candidate_count:,} (α, λ) pairs, and pick the lowest mean loss.",
                "Cross-validate the unpenalized GLM, with the same terms, on the same folds.",
                "Report the winner's fold losses from step 2 minus the baseline's from step 3.",
            ),
            "What tilts this comparison, and what is the repair?",
        ],
        data={"folds": fold_count, "candidates": candidate_count},
        answer=Choice(draw, expected, wrong_answers),
        takeaway="Tuning is part of fitting, so it must be repeated without the held-out rows.",
        hints=["How many tries did each side get?", "Had the scored rows any say in α and λ?"],
        solution=[
            f"The best of {candidate_count:,} scores owes something to luck on these rows, and the "
            "baseline had one try. So in each round, tune on the fitting rows alone, with folds of "
            "their own, and only then score the chosen model on the held-out fold."
        ],
    )


UNSUPPORTED_CLAIMS = [
    Wrong(
        comparing.WINS_AS_SIGNIFICANCE,
        "The folds are independent trials, so counting wins is a valid significance test.",
        "Any two folds' fits share most of their rows, so their results aren't independent.",
    ),
    Wrong(
        comparing.SCORE_AS_BUSINESS_VALUE,
        "These scores settle whether changing the model is worth what it would cost.",
        "The table says nothing of what a change would cost, or what a better score is worth.",
    ),
    Wrong(
        comparing.SCORE_AS_CAUSE,
        "The predictors that the lasso drops have no effect on claims.",
        "A score measures prediction. A predictor may be dropped because another stands in for it.",
    ),
    Wrong(
        comparing.SCORE_AS_GUARANTEE,
        "The lasso will do at least as well as the baseline on next year's claims.",
        "Every fold comes from the same past data, and promises nothing about another year.",
    ),
]


@exercise("paired-what-is-supported", "What may you claim?", "choose", level=2)
def generate_paired_what_is_supported(draw: Draw) -> Problem:
    baseline, is_consistent = draw.numbers(4, 6, 0.01, 6), draw.choice([True, False])
    differences = (
        draw.numbers(-0.3, -0.12, 0.01, 6)
        if is_consistent
        else draw.numbers(0.01, 0.04, 0.01, 6) * draw.shuffled([1, -1] * 3)
    )
    draw.require(np.ptp(baseline) > 0.8)
    comparison = paired_folds(baseline, (baseline + differences).round(2))
    sign_feedback = "Look again at the sign of the difference in each fold."
    consistent_option = Wrong(
        comparing.FOLD_CONSISTENCY, "On these data the lasso is consistently ahead.", sign_feedback
    )
    inconsistent_option = Wrong(
        comparing.FOLD_CONSISTENCY,
        "On these data neither model is consistently ahead.",
        sign_feedback,
    )
    fold_variation_option = Wrong(
        comparing.FOLD_VARIATION,
        "The scores vary more from fold to fold than from one model to the other.",
        "Compare the range down a column with the gaps along the rows.",
    )
    true_option, false_option = (
        (consistent_option, inconsistent_option)
        if is_consistent
        else (inconsistent_option, consistent_option)
    )
    return Problem(
        prompt=[
            "A lasso, tuned inside each fold, and its matched baseline have these held-out RMSEs.",
            format_fold_table(comparison, "Lasso", 2),
            "Which statements does this evidence support?",
        ],
        data=get_fold_scores(comparison),
        answer=Select(
            draw, [true_option, fold_variation_option], [false_option, *UNSUPPORTED_CLAIMS]
        ),
        takeaway="Paired folds describe prediction on these data, and claim no more than that.",
        hints=[HINTS[0], "Keep what describes the table. Doubt whatever goes beyond it."],
        solution=[
            f"The differences are {format_values(comparison.differences, 2)}, so the lasso is "
            f"better in {comparison.wins} of 6 folds, while the baseline's scores span "
            f"{np.ptp(baseline):.2f}. Significance, business value, causes and next year all need "
            "other evidence."
        ],
    )


def compute_mean_and_wins(baseline: FloatArray, candidate: FloatArray) -> tuple[float | None, int]:
    comparison = paired_folds(baseline, candidate)
    return comparison.mean_difference, comparison.wins


@add_version(2)
@exercise("paired-function", "Write your own comparison", "code", level=2)
def generate_paired_function(draw: Draw) -> Problem:
    baselines = [draw.numbers(40, 90, 1, fold_count) for fold_count in (3, 5, 8)]
    cases = [(baseline, baseline + draw.numbers(-4, 3, 1, len(baseline))) for baseline in baselines]
    wrong_answers = [
        Wrong(
            comparing.REVERSED_DIFFERENCE,
            lambda b, c: ((b - c).mean(), (c < b).sum()),
            REVERSED_FEEDBACK,
        ),
        Wrong(
            comparing.LOSSES_AS_WINS,
            lambda b, c: ((c - b).mean(), (c > b).sum()),
            LOSSES_AS_WINS_FEEDBACK,
        ),
        Wrong(
            comparing.TIE_AS_WIN,
            lambda b, c: ((c - b).mean(), (c <= b).sum()),
            "You counted a tied fold as a win. The candidate's loss must be strictly lower.",
        ),
        Wrong(
            comparing.ABSOLUTE_DIFFERENCES,
            lambda b, c: (abs(c - b).mean(), (c < b).sum()),
            ABSOLUTE_DIFFERENCES_FEEDBACK,
        ),
    ]
    if draw.version >= 2:
        wrong_answers += [
            Wrong(
                tuning.FOLDS_SUMMED,
                lambda b, c: ((c - b).sum(), (c < b).sum()),
                FOLDS_SUMMED_FEEDBACK,
            ),
            Wrong(
                comparing.REVERSED_DIFFERENCE,
                lambda b, c: ((b - c).mean(), (b < c).sum()),
                REVERSED_FEEDBACK,
            ),
            Wrong(
                comparing.ABSOLUTE_DIFFERENCES,
                lambda b, c: (abs((c - b).mean()), (c < b).sum()),
                "Keep the mean's sign, which says which model is ahead.",
            ),
            Wrong(
                None,
                lambda b, c: (-abs((c - b).mean()), (c < b).sum()),
                "The mean is positive when the candidate is behind.",
            ),
            Wrong(
                None,
                lambda b, c: (np.median(c - b), (c < b).sum()),
                "Return the mean difference, not the median.",
            ),
            Wrong(
                None,
                lambda b, c: ((c - b).mean(), (c < b).mean()),
                "Return the number of wins, not their share.",
            ),
            Wrong(
                None,
                lambda b, c: ((c - b).sum() / max((c != b).sum(), 1), (c < b).sum()),
                "A tied fold is no win, but its difference of zero still counts in the mean.",
            ),
        ]
    return Problem(
        prompt=[
            "`baseline` and `candidate` are NumPy arrays of two models' losses on the same folds. "
            "Return two numbers: the mean difference, candidate minus baseline, and the number of "
            "folds that the candidate wins. A tie is no win.",
            "`np.sum(values > 3)` counts the entries of an array that are above 3.",
        ],
        data={"cases": cases},
        answer=Function("compare", compute_mean_and_wins, cases, wrong_answers),
        takeaway="The mean gives the size of the gap, and the count shows how consistent it is.",
        hints=HINTS,
        solution=[
            format_code("""
                def compare(baseline, candidate):
                    differences = candidate - baseline
                    return np.mean(differences), np.sum(differences < 0)
            """)
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("paired-run-a-comparison", "Run a paired comparison", "analyse", level=3)
def generate_paired_run_a_comparison(draw: Draw) -> Problem:
    seed, lam = draw_example_seed(draw), draw.choice([0.05, 0.1, 0.2])
    lasso, baseline = fit_example_grid(seed, (1,), lambdas=(lam, 0)).fold_losses.to_numpy()
    comparison = paired_folds(baseline, lasso)
    mean = comparison.differences.mean()
    wins = comparison.wins
    rmse_difference = (lasso**0.5 - baseline**0.5).mean()
    draw.require(np.abs(comparison.differences).min() > 0.002)
    wrong_answers = [
        Wrong(comparing.REVERSED_DIFFERENCE, (-mean, wins), REVERSED_FEEDBACK),
        Wrong(
            comparing.REVERSED_DIFFERENCE,
            (-mean, 5 - wins),
            "You have the two models the wrong way round. The grid lists the larger λ first.",
        ),
        Wrong(tuning.FOLDS_SUMMED, (5 * mean, wins), FOLDS_SUMMED_FEEDBACK),
        Wrong(
            scoring.RMSE_FOR_MSE,
            (rmse_difference, wins),
            "That compares RMSEs. The question asks for MSEs.",
        ),
    ]
    return Problem(
        prompt=[
            "Copy this code into a cell, to make a simulated data set and five folds.",
            format_setup_code(seed),
            f"A lasso with λ = {lam}, fixed in advance, is compared with the unpenalized fit, "
            "λ = 0. `h.cv_grid` takes a list of λ values as `lambdas=`, and its result's "
            "`.fold_losses` has a row of MSEs for each.",
            "Give the mean difference on those folds, lasso minus baseline, and the number of "
            "folds that the lasso wins.",
        ],
        data={"seed": seed, "lam": lam},
        answer=Number((mean, wins), 3, wrong_answers, names=("mean difference", "wins")),
        takeaway="This λ was fixed in advance. Any tuning would have to be done inside each fold.",
        hints=[
            f"Pass `alphas=[1]`, `lambdas=[{lam}, 0]` and `folds=folds`.",
            "`grid.fold_losses` has a row for each λ, the larger first: `.iloc[0]` and `.iloc[1]`.",
            "Give those rows to `h.paired_folds`.",
        ],
        solution=[
            format_code(f"""
                losses = h.cv_grid(X, y, alphas=[1], lambdas=[{lam}, 0], folds=folds).fold_losses
                h.paired_folds(baseline=losses.iloc[1], candidate=losses.iloc[0])
            """),
            f"The differences are {format_values(comparison.differences, 3)}. Their mean is "
            f"**{format_decimal(mean, 3)}**, and the lasso wins **{wins}** of 5.",
        ],
    )


@exercise("paired-report", "Report a comparison", "write", level=3)
def generate_paired_report(draw: Draw) -> Problem:
    baseline_rmse = 50 * draw.integer(80, 130)
    gain = 10 * draw.integer(8, 20)
    wins = draw.integer(8, 9)
    return Problem(
        prompt=[
            "A ridge model, tuned inside each fold, was compared with its matched baseline on ten "
            f"equal folds of last year's claims. The mean RMSE was ${baseline_rmse - gain:,} for "
            f"ridge and ${baseline_rmse:,} for the baseline, and ridge was better in {wins} folds.",
            "A draft memo says: “Ridge is significantly better, and will save us "
            f"${gain} on every claim next year.” Rewrite it for the chief actuary.",
        ],
        data={"baseline": baseline_rmse, "ridge": baseline_rmse - gain, "wins": wins},
        answer=Written(
            [
                f"Gives the size of the gain: ${gain} of RMSE, about {gain / baseline_rmse:.0%}.",
                f"Gives its consistency: {wins} of the same 10 held-out folds.",
                "Withdraws the claim of significance, as the folds aren't independent trials.",
                "Says that a lower RMSE is neither money saved nor a promise about next year.",
            ]
        ),
        hints=["Say how large and how consistent.", "Which words claim more than was measured?"],
        solution=[
            "On last year's claims, ridge predicted held-out severities more closely than the "
            f"same model without a penalty. Its mean RMSE was ${gain} lower, about "
            f"{gain / baseline_rmse:.0%}, and it was ahead in {wins} of 10 folds. That is fairly "
            "consistent, but the folds share their training data, so it is no significance test. "
            f"The ${gain} is a smaller prediction error and not a saving, and next year's claims "
            "may differ. I suggest that we go ahead with ridge, assess it once on the test set, "
            "and monitor it in use."
        ],
    )
