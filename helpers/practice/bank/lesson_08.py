"""Exercises on comparisons that aren't fair, and on baselines that fail."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from ...core.formatting import format_decimal
from ...core.typing import FloatArray
from ...stats import rmse
from ..answers import Choice, Number, Select, Written, Wrong
from ..catalog import Problem, add_version, exercise
from ..draws import Draw
from ..markdown import format_code, format_output, format_steps, format_table, format_values
from ..mistakes import comparing, leakage, scoring
from .r_output import (
    ROUNDED_SUMMARY_CALL,
    compute_separated_summary,
    format_rounded_summary,
    format_summary_v1,
)
lazy from ...data import simulate
lazy from ...glm import fit_baseline
lazy from ...model_selection import make_folds, make_splits

NO_ROOT_FEEDBACK = "You stopped at the MSE. One step remains."


@add_version(2)
@exercise("unfair-training-against-cv", "Two RMSEs side by side", "choose", level=1)
def generate_unfair_training_against_cv(draw: Draw) -> Problem:
    if draw.uses_worked_figures:
        training_rmse, cv_rmse = 0.8, 1.1
    else:
        training_rmse, cv_rmse = draw.number(0.6, 0.95, 0.01), draw.number(1.05, 1.4, 0.01)
    wrong_answers = [
        Wrong(
            comparing.TRAINING_AGAINST_HELD_OUT,
            "The baseline predicts better, since the formula and the metric are the same.",
            "One formula isn't enough. Which model had seen the rows that it was scored on?",
        ),
        Wrong(
            comparing.TRAINING_AGAINST_HELD_OUT,
            "Ridge predicts better, since the baseline's low RMSE shows that it overfits.",
            "A low training error shows overfitting only beside the same model's held-out error.",
        ),
        Wrong(
            scoring.TRAINING_FIT,
            "Nothing yet: compute ridge's training RMSE too, and take the lower one.",
            "Least squares has the lowest training RMSE by construction, so ridge could never win.",
        ),
    ]
    return Problem(
        prompt=[
            f"An unpenalized linear model has an RMSE of {training_rmse:.2f} on its training rows. "
            f"A ridge model with the same formula has a cross-validated RMSE of {cv_rmse:.2f}. "
            "What follows?"
        ],
        data={"baseline_training_rmse": training_rmse, "ridge_cv_rmse": cv_rmse},
        answer=Choice(
            draw, "Nothing yet: score both models on the same held-out rows.", wrong_answers
        ),
        takeaway="A training score and a held-out score measure different things.",
        hints=["On which rows was each RMSE measured?", "Had the model been fitted to those rows?"],
        solution=[
            f"The {training_rmse:.2f} measures fit to rows that the baseline has seen, which tends "
            f"to flatter it. Its held-out RMSE could lie on either side of {cv_rmse:.2f}."
        ],
    )


# For each setting: the baseline's value, a different value, and the mistake of overlooking that.
COMPARISON_SETTINGS = {
    "Policies scored": ("all", "those with no missing field", comparing.MISMATCHED_ROWS),
    "Folds": ("five, by household", "ten, at random", comparing.MISMATCHED_FOLDS),
    "Offset": ("ln(exposure)", "none", comparing.MISMATCHED_OFFSET),
    "Weights in the score": ("equal", "premium", comparing.MISMATCHED_WEIGHTS),
    "Metric": ("Poisson deviance", "mean squared error", comparing.MISMATCHED_METRIC),
}


@exercise("unfair-audit-the-setup", "Audit a comparison", "flaw", level=1)
def generate_unfair_audit_the_setup(draw: Draw) -> Problem:
    changed_settings = draw.sample(list(COMPARISON_SETTINGS), draw.integer(2, 3))
    mistake_by_setting = {name: mistake for name, (*_, mistake) in COMPARISON_SETTINGS.items()}
    term_count = draw.integer(20, 40)
    values_by_setting = {
        name: (baseline_value, other_value if name in changed_settings else baseline_value)
        for name, (baseline_value, other_value, _) in COMPARISON_SETTINGS.items()
    }
    values_by_setting["Penalty"] = ("none", "lasso, tuned inside each fold")
    values_by_setting["Nonzero coefficients"] = (str(term_count), str(draw.integer(6, 15)))
    values_by_setting = dict(draw.shuffled(list(values_by_setting.items())))
    omission_mistakes = [
        Wrong(
            mistake_by_setting[name],
            name,
            "You missed a setting that differs, and that could move a score whatever the penalty.",
        )
        for name in changed_settings
    ]
    selection_mistakes = [
        Wrong(
            comparing.SHARED_SETTING,
            name,
            "One of the settings that you picked is the same for both models.",
        )
        for name in COMPARISON_SETTINGS
        if name not in changed_settings
    ]
    selection_mistakes += [
        Wrong(
            comparing.HARMLESS_DIFFERENCE,
            "Penalty",
            "The penalty is the very thing that is being compared.",
        ),
        Wrong(
            comparing.HARMLESS_DIFFERENCE,
            "Nonzero coefficients",
            "Dropping terms is what the penalty does.",
        ),
    ]
    baseline, lasso = zip(*values_by_setting.values(), strict=True)
    return Problem(
        prompt=[
            f"Two Poisson models of claim counts were offered the same {term_count} terms, and "
            "cross-validated to see whether the penalty helps.",
            format_table({"Setting": values_by_setting, "Baseline": baseline, "Lasso": lasso}),
            "Which settings make the comparison unfair?",
        ],
        data={"settings": values_by_setting},
        answer=Select(draw, omission_mistakes, selection_mistakes),
        takeaway="Only the penalty, and what follows from it, may differ between the two models.",
        hints=["Find the rows that differ.", "Which of those differences come from the penalty?"],
        solution=["Any of these could move the score by itself. Make them alike, and score again."],
    )


@add_version(2, fixes_tolerance=True)
@exercise("unfair-other-rows", "Back to the same rows", "calculate", level=3)
def generate_unfair_other_rows(draw: Draw) -> Problem:
    claim_count, incomplete_count = 100 * draw.integer(4, 10), 10 * draw.integer(4, 9)
    overall_rmse, incomplete_rmse = draw.number(4, 6, 0.1), draw.number(7, 9.5, 0.1)
    complete_count = claim_count - incomplete_count
    sum_of_squares = claim_count * overall_rmse**2 - incomplete_count * incomplete_rmse**2
    expected = (max(sum_of_squares, 0) / complete_count) ** 0.5
    draw.require(0.75 * overall_rmse < expected < overall_rmse - 0.2)
    baseline_rmse = round((expected + overall_rmse) / 2, 1)
    wrong_answers = [
        Wrong(
            comparing.MISMATCHED_ROWS,
            overall_rmse,
            "That still includes claims that the baseline skipped.",
        ),
        Wrong(
            scoring.AVERAGED_RMSES,
            (claim_count * overall_rmse - incomplete_count * incomplete_rmse) / complete_count,
            "You subtracted RMSEs. It is sums of squared errors that can be taken apart.",
        ),
        Wrong(
            scoring.WRONG_DIVISOR,
            (sum_of_squares / claim_count) ** 0.5,
            "Divide by the claims that remain.",
        ),
        Wrong(scoring.NO_ROOT, expected**2, NO_ROOT_FEEDBACK),
    ]
    return Problem(
        prompt=[
            f"A validation set has {claim_count:,} claims, {incomplete_count} of them with a "
            "missing field. The baseline's software skipped those, and reports an RMSE of "
            f"{baseline_rmse:.1f}. The lasso was scored on every claim, and looks worse at "
            f"{overall_rmse:.1f}. On the {incomplete_count} incomplete claims alone, the lasso's "
            f"RMSE is {incomplete_rmse:.1f}.",
            "What is the lasso's RMSE on the claims that the baseline was scored on?",
        ],
        data={
            "claims": claim_count,
            "incomplete": incomplete_count,
            "rmse": overall_rmse,
            "incomplete_rmse": incomplete_rmse,
        },
        answer=Number(expected, 3, wrong_answers),
        takeaway="On the same claims the order reverses. The baseline had skipped the hard ones.",
        hints=[
            "Turn each of the lasso's RMSEs into a sum of squared errors.",
            "Take away the incomplete claims' share, and average over those that remain.",
        ],
        solution=[
            format_steps(
                f"Squares: {claim_count:,} × {overall_rmse:.1f}² − {incomplete_count} × "
                f"{incomplete_rmse:.1f}² = {format_decimal(sum_of_squares)}.",
                f"RMSE: √({format_decimal(sum_of_squares)} / {complete_count}) = "
                f"**{expected:.3f}**, below {baseline_rmse:.1f}.",
            ),
            "Better still, fill the gaps alike for both models, and score both on all "
            f"{claim_count:,}.",
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("unfair-log-scale", "Back to the same scale", "calculate", level=2)
def generate_unfair_log_scale(draw: Draw) -> Problem:
    actual = np.array(draw.sample(range(4, 21), 3), dtype=float)
    log_predictions = (np.log(actual) + draw.numbers(-0.4, 0.4, 0.1, 3)).round(1)
    predicted, log_scale_rmse = np.exp(log_predictions), rmse(np.log(actual), log_predictions)
    expected = rmse(actual, predicted)
    draw.require(expected > 1.5)
    wrong_answers = [
        Wrong(
            comparing.MISMATCHED_SCALE,
            log_scale_rmse,
            "That is the RMSE on the log scale, which can't be set beside one in dollars.",
        ),
        Wrong(
            comparing.MISMATCHED_SCALE,
            math.exp(log_scale_rmse),
            "You exponentiated the score. Convert each prediction first, and then score.",
        ),
        Wrong(
            comparing.MISMATCHED_SCALE,
            rmse(actual, log_predictions),
            "You took logarithms away from amounts.",
        ),
        Wrong(
            comparing.POWER_OF_TEN,
            rmse(actual, 10**log_predictions),
            "A natural logarithm is undone by exp.",
        ),
        Wrong(scoring.NO_ROOT, expected**2, NO_ROOT_FEEDBACK),
    ]
    return Problem(
        prompt=[
            "A baseline's RMSE is in thousands of dollars. A ridge model was fitted to the "
            "natural log of the same amounts, and its author boasts of an RMSE of only "
            f"{log_scale_rmse:.2f}.",
            format_table(
                {
                    "Actual ($000)": map(int, actual),
                    "Ridge's prediction of ln(actual)": log_predictions,
                },
                1,
            ),
            "Undo the logarithm, with no correction for bias. What is ridge's RMSE on these "
            "held-out claims, in thousands of dollars?",
        ],
        data={"actual": actual, "log_predictions": log_predictions},
        answer=Number(expected, 2, wrong_answers, tolerance=0.015),
        takeaway="The small score came from the scale. Convert the predictions, never the score.",
        hints=["Apply exp to each prediction.", "Then find the RMSE against the actual amounts."],
        solution=[
            format_steps(
                f"Predictions in $000: {format_values(predicted, 3)}.",
                f"Residuals: {format_values(actual - predicted, 3)}.",
                f"RMSE: √({3 * expected**2:.3f} / 3) = **{expected:.2f}**.",
            ),
            "In practice, exp of a predicted log tends to fall short of the mean, so a bias "
            "correction or a log-link GLM is the better route.",
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("unfair-other-weights", "Back to the same weights", "calculate", level=2)
def generate_unfair_other_weights(draw: Draw) -> Problem:
    exposures, policy_counts = np.array([0.25, 0.5, 1]), 100 * draw.integers(1, 8, 3)
    group_mses = (draw.numbers(0.1, 0.2, 0.01, 3) / exposures).round(2)
    years = policy_counts * exposures
    expected = np.average(group_mses, weights=years)
    per_policy_mse = np.average(group_mses, weights=policy_counts)
    wrong_answers = [
        Wrong(
            comparing.MISMATCHED_WEIGHTS,
            per_policy_mse,
            "That counts each policy equally, as the lasso's report already does.",
        ),
        Wrong(
            comparing.MISMATCHED_WEIGHTS,
            np.average(group_mses, weights=exposures),
            "You weighted by one policy's exposure. A group's weight is that of all its policies.",
        ),
        Wrong(
            comparing.MISMATCHED_WEIGHTS, group_mses.mean(), "The groups have unequal exposures."
        ),
        Wrong(
            comparing.MISMATCHED_WEIGHTS,
            years @ group_mses / policy_counts.sum(),
            "Divide by the total weight.",
        ),
    ]
    columns = {
        "Exposure of each (years)": exposures,
        "Policies": policy_counts,
        "Lasso's MSE": group_mses,
    }
    return Problem(
        prompt=[
            "Two models predict annual claim rates for the same held-out policies. The baseline's "
            "MSE weights each policy by its exposure. The lasso's report counts each policy "
            f"equally, and gives {per_policy_mse:.3f}, from these three groups.",
            format_table(columns, 2),
            "Find the lasso's MSE with the baseline's weights.",
        ],
        data={"exposure": exposures, "policies": policy_counts, "mse": group_mses},
        answer=Number(expected, 3, wrong_answers),
        takeaway="The predictions didn't change, yet the score did. Weight both models alike.",
        hints=[
            "How many years of exposure has each group?",
            "Average the MSEs with those weights.",
        ],
        solution=[
            format_steps(
                f"The groups' exposures are {format_values(years)} years, or "
                f"{format_decimal(years.sum())} in all.",
                f"Years × MSE: {format_values(years * group_mses, separator=' + ')} = "
                f"{format_decimal(years @ group_mses)}.",
                f"{format_decimal(years @ group_mses)} / {format_decimal(years.sum())} = "
                f"**{expected:.3f}**.",
            )
        ],
    )


@exercise("unfair-absent-level", "A level that the fit never saw", "read", level=2)
def generate_unfair_absent_level(draw: Draw) -> Problem:
    single_fold, absent_fold, *_ = draw.shuffled(range(4))
    names = draw.sample(["camper", "hearse", "limousine", "taxi", "tractor"], 2)
    single_fold_counts = draw.integer(2, 6) * (np.arange(4) == single_fold)
    multi_fold_counts = draw.integers(1, 4, 4)
    multi_fold_counts[absent_fold] = 0
    counts = {"sedan": draw.integers(110, 140, 4), "van": draw.integers(30, 50, 4)}
    counts |= dict(sorted(zip(names, (single_fold_counts, multi_fold_counts), strict=True)))
    count_matrix = np.array(list(counts.values()))
    absent_from_fold_feedback = (
        "That level is missing from the held-out fold, which is harmless: the fit saw it."
    )
    wrong_answers = [
        Wrong(
            leakage.ROLES_SWAPPED,
            (absent_fold + 1, multi_fold_counts.sum()),
            absent_from_fold_feedback,
        ),
        Wrong(leakage.ROLES_SWAPPED, (absent_fold + 1, 0), absent_from_fold_feedback),
        Wrong(
            comparing.ABSENT_LEVEL,
            (single_fold + 1, count_matrix[:, single_fold].sum()),
            "Most of that fold can be predicted as usual. Count only the unseen level.",
        ),
        Wrong(
            comparing.ABSENT_LEVEL,
            (single_fold + 1, count_matrix[2:, single_fold].sum()),
            "One of those two rare levels also appears in other folds, so the fit has seen it.",
        ),
    ]
    return Problem(
        prompt=[
            "The table counts policies by vehicle type in four folds. No levels were pooled.",
            format_table(
                {"Vehicle": counts} | {f"Fold {k + 1}": count_matrix[:, k] for k in range(4)}
            ),
            "In one round, the baseline must predict a level for which it could estimate no "
            "coefficient. Which fold is held out then, and how many policies have that level?",
        ],
        data={"counts": count_matrix},
        answer=Number(
            (single_fold + 1, single_fold_counts.sum()),
            None,
            wrong_answers,
            names=("fold", "policies"),
        ),
        takeaway="Decide beforehand how both models treat an unseen level, and score every row.",
        hints=["A round fits to the other three folds.", "Is any level found in just one fold?"],
        solution=[
            f"Every {names[0]} is in fold **{single_fold + 1}**, so the fit without that fold has "
            f"seen none, and must still predict all **{single_fold_counts.sum()}**. Use one "
            "rule for both models, such as giving an unseen level the factor's average effect in "
            "the fitting rows. Don't drop the policies from one score."
        ],
    )


@exercise("unfair-which-separates", "Which predictor separates?", "choose", level=2)
def generate_unfair_which_separates(draw: Draw) -> Problem:
    values = [np.sort(draw.sample(range(20, 70), 6)) for _ in range(3)]
    # Ranks, with the three lapses last: separated, one overlapping pair, and lapses at both ends.
    rank_patterns = [[0, 1, 2, 3, 4, 5], [0, 1, 3, 2, 4, 5], [1, 2, 3, 0, 4, 5]]
    names = draw.shuffled(["x1", "x2", "x3"])
    columns = {
        name: sorted_values[:: draw.choice([1, -1])][ranks]
        for name, sorted_values, ranks in zip(names, values, rank_patterns, strict=True)
    }
    order = draw.shuffled(range(6))
    lapse_flags = np.repeat([0, 1], 3)[order]
    columns = {name: columns[name][order] for name in sorted(names)}
    wrong_answers = [
        Wrong(
            comparing.SEPARATION_MISREAD,
            f"The model with {names[1]}",
            "It nearly sorts the outcomes, but one pair crosses, which keeps the slope finite.",
        ),
        Wrong(
            comparing.SEPARATION_MISREAD,
            f"The model with {names[2]}",
            "Its lapses lie on both sides of the others, so no single cut divides them.",
        ),
        Wrong(
            comparing.CONVERGENCE_TRUSTED,
            "None: six rows suffice",
            "Having more rows than coefficients doesn't guarantee a finite estimate.",
        ),
    ]
    renewed_values, lapsed_values = (
        np.sort(columns[names[0]][lapse_flags == outcome]) for outcome in (0, 1)
    )
    return Problem(
        prompt=[
            "Three unpenalized logistic regressions are fitted to these six policies. Each has an "
            "intercept and just one of the predictors.",
            format_table({"Lapsed": lapse_flags} | columns),
            "Which has no finite maximum likelihood estimate?",
        ],
        data={"lapsed": lapse_flags, "predictors": columns},
        answer=Choice(draw, f"The model with {names[0]}", wrong_answers),
        takeaway="When one cut sorts the outcomes perfectly, a steeper slope always fits better.",
        hints=["Sort the policies by each predictor in turn.", "Can one cut divide 0s from 1s?"],
        solution=[
            f"The lapses have {names[0]} = {format_values(lapsed_values)}, and the others "
            f"{format_values(renewed_values)}. The ranges don't overlap, so the likelihood keeps "
            "rising as the slope gets steeper."
        ],
    )


@exercise("unfair-read-the-summary", "A fit that says it converged", "read", level=3)
def generate_unfair_read_the_summary_v1(draw: Draw) -> Problem:
    return generate_summary_problem(draw, format_summary_v1)


@exercise("unfair-read-the-summary", "A fit that says it converged", "read", level=3, version=2)
def generate_unfair_read_the_summary(draw: Draw) -> Problem:
    return generate_summary_problem(draw, format_rounded_summary)


def generate_summary_problem(
    draw: Draw, format_summary: Callable[[list[str], FloatArray], str]
) -> Problem:
    row_counts = [draw.integer(60, 90), draw.integer(60, 90), draw.integer(6, 14)]
    event_counts, sign = [draw.integer(24, 29), draw.integer(15, 23)], draw.choice([1, -1])
    rare_level = draw.choice(["Kiosk", "Mail", "Phone"])
    summary = format_summary(
        ["channelOnline", f"channel{rare_level}"],
        compute_separated_summary(row_counts, event_counts, sign),
    )
    true_quantifier, false_quantifier = ("No", "Every") if sign > 0 else ("Every", "No")
    conclusion = "policy lapsed, so that coefficient has no finite estimate."
    wrong_answers = [
        Wrong(
            comparing.SEPARATION_MISREAD,
            f"{false_quantifier} {rare_level} policy lapsed, so that coefficient has no finite "
            "estimate.",
            "Check the estimate's sign. Which way does it push the probability of a lapse?",
        ),
        Wrong(
            comparing.SEPARATION_MISREAD,
            f"{rare_level} policies lapse at about the Agent rate, as the p-value is near 1.",
            "That p-value comes from a standard error that has blown up. Look at the estimate too.",
        ),
        Wrong(
            comparing.CONVERGENCE_TRUSTED,
            f"The {rare_level} estimate is sound but imprecise, as R reported convergence.",
            "R stops when the deviance barely changes, even if a coefficient is running away.",
        ),
    ]
    return Problem(
        prompt=[
            "An unpenalized logistic regression predicts lapses from the sales channel, with Agent "
            "as the reference. R's `glm` reports that it converged, and "
            f"`{ROUNDED_SUMMARY_CALL}` prints:",
            format_output(summary),
            "What does this output point to?",
        ],
        data={"summary": summary, "level": rare_level},
        answer=Choice(draw, f"{true_quantifier} {rare_level} {conclusion}", wrong_answers),
        takeaway="A huge estimate with a far larger SE signals separation, converged or not.",
        hints=["What probability does that estimate imply?", "What data would drive a fit there?"],
        solution=[
            f"The {rare_level} estimate puts the lapse probability at almost {int(sign < 0)}, and "
            "its standard error dwarfs it. The likelihood improves for as long as the coefficient "
            "grows in size, so the number shown is only where R stopped. Confirm it by counting "
            "the lapses in each channel. The other two rows are sound: they are what you would get "
            f"without the {rare_level} policies."
        ],
    )


@exercise("unfair-failed-fold", "One fold has no baseline", "choose", level=2)
def generate_unfair_failed_fold(draw: Draw) -> Problem:
    ridge, failed_index = draw.numbers(0.3, 0.45, 0.01, 5), draw.integer(0, 4)
    baseline = ridge + draw.numbers(0.01, 0.05, 0.01, 5) * draw.shuffled([1, 1, 1, -1, -1])
    is_fitted = np.arange(5) != failed_index
    wins, baseline_sum = (ridge < baseline)[is_fitted].sum(), baseline[is_fitted].sum()
    baseline_cells = [
        f"{loss:.2f}" if has_score else "failed"
        for loss, has_score in zip(baseline, is_fitted, strict=True)
    ]
    wrong_answers = [
        Wrong(
            comparing.FAILURE_AS_ZERO,
            f"The baseline averages {baseline_sum / 5:.3f} over five folds, and ridge "
            f"{ridge.mean():.3f}.",
            "That scores the failed fold as zero, which is the log loss of perfect predictions.",
        ),
        Wrong(
            comparing.FAILURE_HIDDEN,
            f"The baseline averages {baseline_sum / 4:.3f} where it fitted, against ridge's "
            f"{ridge.mean():.3f} overall.",
            "Those means cover different rows, and leave out the fold that troubled the baseline.",
        ),
        Wrong(
            comparing.FAILURE_AS_WIN,
            f"Ridge predicted better than the baseline in {wins + 1} of the five folds.",
            "In the failed fold there is no baseline score, so there is nothing to have beaten.",
        ),
        Wrong(
            comparing.FAILURE_HIDDEN,
            "The five-fold means, after trimming only the baseline's predictors until it fits.",
            "A trimmed baseline differs by more than the penalty, and hides the failure.",
        ),
    ]
    expected = (
        f"The baseline failed in fold {failed_index + 1}, and why; there is no five-fold "
        "comparison."
    )
    return Problem(
        prompt=[
            "These are two lapse models' held-out log losses. In one round the baseline's fitting "
            "rows were separated.",
            format_table({"Fold": range(1, 6), "Baseline": baseline_cells, "Ridge": ridge}, 2),
            "What should you report?",
        ],
        data={"baseline": baseline_cells, "ridge": ridge},
        answer=Choice(draw, expected, wrong_answers),
        takeaway="A failed baseline is a finding to report. It is neither a zero nor a win.",
        hints=["What does each option assume about that fold?", "Is the failure itself news?"],
        solution=[
            "Ridge has a score in every fold, and the baseline has none in fold "
            f"{failed_index + 1}. Say so, and name the predictors that separate. If you then pool "
            "or drop any, do it openly and for both models, and run the whole comparison again."
        ],
    )


# With these seeds the baseline fits on all the rows, and fails in some folds but not in all.
# With each seed, the fit to all the rows succeeds, and one to four of the folds fail.
PARTIAL_FAILURE_SEEDS_V1 = (1, 2, 4, 9, 20, 22)
PARTIAL_FAILURE_SEEDS = (
    *PARTIAL_FAILURE_SEEDS_V1,
    13,
    14,
    18,
    19,
    23,
    24,
    25,
    29,
    30,
    31,
    33,
    35,
    39,
    42,
)


@cache
def find_failed_folds(seed: int) -> list[int]:
    X, y = simulate(rows=60, predictors=10, signal=2.5, family="binomial", seed=seed)
    splits = make_splits(make_folds(60, 5, seed=seed))
    fits = (
        fit_baseline(X.iloc[split.fitting_rows], y.iloc[split.fitting_rows], "binomial")
        for split in splits
    )
    return [fold for fold, fit in enumerate(fits) if fit.failure]


@add_version(2)
@exercise("unfair-count-the-failures", "Does the baseline fit in every fold?", "analyse", level=3)
def generate_unfair_count_the_failures(draw: Draw) -> Problem:
    if draw.version == 1:
        seed = draw.choice(PARTIAL_FAILURE_SEEDS_V1)
    else:
        seed = draw.choose_case(PARTIAL_FAILURE_SEEDS)
    failed_fold_ids = find_failed_folds(seed)
    wrong_answers = [
        Wrong(
            comparing.CONVERGENCE_TRUSTED,
            0,
            "It fits on all the rows, but leaving some out can remove the overlap between classes.",
        ),
        Wrong(
            leakage.ROLES_SWAPPED,
            5,
            "You may have fitted to the held-out fold. Each round fits to the other four.",
        ),
        Wrong(
            comparing.SUCCESSES_FOR_FAILURES,
            5 - len(failed_fold_ids),
            "That counts the rounds in which it succeeds.",
        ),
    ]
    return Problem(
        prompt=[
            "Copy this code into a cell, to make a simulated data set and folds numbered 0 to 4.",
            format_code(f"""
                X, y = h.data.simulate(60, 10, signal=2.5, family="binomial", seed={seed})
                folds = h.make_folds(60, 5, seed={seed})
            """),
            '`h.fit_baseline(X, y, "binomial")` succeeds on all 60 rows. In how many of the five '
            "rounds of cross-validation does it fail? `X[folds != 0]` is the rows outside fold 0.",
        ],
        data={"seed": seed},
        answer=Number(len(failed_fold_ids), None, wrong_answers),
        takeaway="A baseline that fits on all the rows can still fail in a fold, so check each.",
        hints=[
            'The first round is `h.fit_baseline(X[folds != 0], y[folds != 0], "binomial")`.',
            "A fit's `.failure` is `None` if it succeeded. Try folds 1 to 4 in the same way.",
        ],
        solution=[
            format_code("""
                for fold in range(5):
                    fit = h.fit_baseline(X[folds != fold], y[folds != fold], "binomial")
                    print(fold, fit.failure)
            """),
            "The fitting rows are separated when the held-out fold is "
            f"{format_values(failed_fold_ids, separator=' or ')}: **{len(failed_fold_ids)}** of 5.",
        ],
    )


@exercise("unfair-report-a-failure", "Report a failed baseline", "write", level=3)
def generate_unfair_report_a_failure(draw: Draw) -> Problem:
    failure_count, loss = draw.integer(2, 4), draw.number(0.21, 0.38, 0.001)
    return Problem(
        prompt=[
            f"A ridge model for fraud has a ten-fold cross-validated log loss of {loss:.3f}. Its "
            f"unpenalized baseline failed in {failure_count} folds: in their fitting rows, some "
            "rare occupations had no fraud at all. Your assistant proposes to drop occupation "
            "from the baseline only, rerun it, and report the two scores without comment.",
            "Explain the failure, critique the proposal, and say what you would do.",
        ],
        data={"failures": failure_count, "log_loss": loss},
        answer=Written(
            [
                "Explains separation: a level with no fraud has no finite coefficient.",
                "Says that the trimmed baseline would differ from ridge by more than the penalty.",
                f"Reports the {failure_count} failures openly, as neither zeros nor wins for "
                "ridge.",
                "Proposes one repair for both models, such as pooling rare levels, and a rerun.",
            ]
        ),
        hints=["What would a gap between those two scores mean?", "What must the reader be told?"],
        solution=[
            "When an occupation has no fraud in the fitting rows, the likelihood improves as its "
            "coefficient falls, so it has no finite estimate. Ridge's penalty keeps its "
            "own coefficients finite. Dropping occupation from one model would mix the effect of "
            "that predictor with the effect of the penalty, and silence would hide a real "
            f"weakness. I would report that the baseline failed in {failure_count} of 10 folds, "
            f"so that ridge's {loss:.3f} has nothing to be compared with yet. Then I would pool "
            "rare occupations by one rule for both models, inside each fold, and compare them "
            "again. The rule would look at each one's size, and not at its fraud count."
        ],
    )


@exercise("unfair-thin-levels", "Which levels are thin?", "choose", level=2)
def generate_unfair_thin_levels(draw: Draw) -> Problem:
    frequency, min_expected_claims = draw.choice([0.05, 0.08, 0.1, 0.125]), 5
    names = draw.sample(["camper", "coupe", "hearse", "limousine", "pickup", "taxi", "tractor"], 5)
    # For each level: the ranges of its expected and observed claims, and of a policy's years.
    profiles = [
        ((3.4, 4.4), (6, 8), (0.7, 0.9)),
        ((2.0, 4.0), (1, 4), (0.1, 0.2)),
        ((6.5, 9.0), (2, 4), (0.7, 0.9)),
        ((6.0, 8.0), (6, 10), (0.9, 1.0)),
        draw.choice([((1.0, 2.5), (0, 3), (0.5, 0.9)), ((7.0, 9.0), (3, 4), (0.4, 0.6))]),
    ]
    totals_by_type = {}
    omission_mistakes: list[Wrong] = []
    selection_mistakes: list[Wrong] = []
    for name, (expected_claims_range, claim_range, mean_exposure_range) in zip(
        names, profiles, strict=True
    ):
        years = round(draw.number(*expected_claims_range, 0.1) / frequency)
        claim_count = draw.integer(*claim_range)
        totals_by_type[name] = (
            round(years / draw.number(*mean_exposure_range, 0.01)),
            years,
            claim_count,
        )
        is_thin = years * frequency < min_expected_claims
        if is_thin != (claim_count < min_expected_claims):
            wrong = Wrong(
                comparing.THIN_BY_OBSERVED,
                name,
                "A level's own claims don't decide. Pooling the levels that happened to have few "
                "would give the pool a false discount.",
            )
        else:
            wrong = Wrong(
                comparing.THIN_BY_ROWS,
                name,
                "The number of policies doesn't decide. Multiply each type's years of exposure by "
                "the overall frequency.",
            )
        (omission_mistakes if is_thin else selection_mistakes).append(wrong)
    vehicle_types = sorted(totals_by_type)
    policy_counts, exposures, claim_counts = np.array(
        [totals_by_type[name] for name in vehicle_types]
    ).T
    return Problem(
        prompt=[
            f"In one fold's fitting rows, the overall frequency is {frequency} claims a year. A "
            "level is thin unless it is large enough that, at the overall frequency, it would "
            f"produce {min_expected_claims} claims on average. These are the least common vehicle "
            "types.",
            format_table(
                {
                    "Type": vehicle_types,
                    "Policies": policy_counts,
                    "Exposure (years)": exposures,
                    "Claims": claim_counts,
                }
            ),
            "Which types are thin?",
        ],
        data={"types": vehicle_types, "years": exposures, "claims": claim_counts}
        | {"policies": policy_counts, "frequency": frequency, "least": min_expected_claims},
        answer=Select(draw, omission_mistakes, selection_mistakes),
        takeaway="Judge a level by the claims expected of it, which its own luck can't change.",
        hints=[
            "Which column measures how much experience a type has?",
            "Expected claims are exposure times the overall frequency.",
        ],
        solution=[
            f"Multiply each exposure by {frequency}. In the table's order, the expected claims are "
            f"{format_values(exposures * frequency)}. Those below {min_expected_claims} are thin, "
            "whatever claims they had."
        ],
    )
