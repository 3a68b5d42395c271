"""Exercises on the one-standard-error rule."""

from functools import cache

import numpy as np

from ...core.formatting import format_decimal, format_list
from ...core.typing import BoolArray, FloatArray
from ...stats import get_metric_by_name
from ..answers import Choice, Function, Number, Written, Wrong
from ..catalog import Problem, add_version, exercise
from ..draws import Draw
from ..markdown import format_code, format_output, format_steps, format_table, format_values
from ..mistakes import penalties, tuning
from .tuning_cases import (
    DrawnCurve,
    draw_curve,
    draw_example_seed,
    fit_example_grid,
    format_setup_code,
)
lazy from ...model_selection import OneSE, find_min_and_1se_indices, one_se
lazy from ...views import ScoreCurve, format_cv_table

WRONG_SE_FEEDBACK = "The threshold takes both its mean and its SE from the best candidate's row."
MINIMUM_FEEDBACK = (
    "That is the best-scoring candidate. The rule goes on to the simplest that is close to it."
)
SMALLEST_LAMBDA_FEEDBACK = (
    "You took the smallest eligible λ. A simpler model has a stronger penalty."
)
ROW_SE_FEEDBACK = (
    "That λ misses the threshold, which is set by the best row's SE and not by each row's own."
)
ALPHA_FOR_LAMBDA_FEEDBACK = "You mixed up α, the lasso share, and λ, the strength of the penalty."
HINTS = [
    "Find the lowest mean, and add that same candidate's standard error.",
    "Every candidate at or below that threshold is eligible. Which of them is simplest?",
]


@add_version(2)
@exercise("one-se-two-candidates", "Two candidates", "calculate", level=1)
def generate_one_se_two_candidates(draw: Draw) -> Problem:
    if draw.uses_worked_figures:
        best_mean, best_se, other_mean, other_se = 86, 5, 89, 4
    else:
        best_mean, best_se, other_se = draw.integer(60, 140), *draw.sample(range(3, 9), 2)
        other_mean = best_mean + draw.integer(1, best_se + 2)
        draw.require(other_mean != best_mean + best_se)
    means, ses = np.array([other_mean, best_mean], float), np.array([other_se, best_se], float)
    threshold = best_mean + best_se
    chosen_mean = means[find_min_and_1se_indices(means, ses)[1]]
    if chosen_mean == other_mean:
        wrong_choice = Wrong(tuning.MINIMUM_FOR_CHOICE, (threshold, best_mean), MINIMUM_FEEDBACK)
        takeaway = (
            "The rule gives up a little measured accuracy for a more heavily penalized model."
        )
        explanation = "Both models are eligible, so the rule picks the more heavily penalized one"
    else:
        wrong_choice = Wrong(
            tuning.ELIGIBILITY, (threshold, other_mean), "Compare that MSE with your threshold."
        )
        takeaway = "When no simpler model is within the threshold, the rule keeps the minimum."
        explanation = "The second model is above it, so the rule keeps the first"
    wrong_answers = [
        Wrong(tuning.WRONG_SE, (best_mean + other_se, chosen_mean), WRONG_SE_FEEDBACK),
        Wrong(tuning.WRONG_SE, (other_mean + other_se, other_mean), WRONG_SE_FEEDBACK),
        wrong_choice,
        Wrong(
            tuning.THRESHOLD_ON_WRONG_SIDE,
            (best_mean - best_se, best_mean),
            "The rule allows a worse MSE, which is a higher one.",
        ),
        Wrong(
            tuning.TWO_SES,
            (best_mean + 2 * best_se, other_mean),
            "The rule allows one standard error, and not two.",
        ),
    ]
    return Problem(
        prompt=[
            "Two lasso models are cross-validated on the same folds. The first has a mean MSE of "
            f"{best_mean}, with a standard error of {best_se}. The second is more heavily "
            f"penalized, and has a mean MSE of {other_mean}, with a standard error of {other_se}.",
            "Find the one-standard-error threshold, and the mean MSE of the model that it picks.",
        ],
        data={"means": means, "ses": ses},
        answer=Number((threshold, chosen_mean), None, wrong_answers, names=("threshold", "MSE")),
        takeaway=takeaway,
        hints=HINTS,
        solution=[
            f"The threshold is {best_mean} + {best_se} = **{threshold}**. {explanation}, whose MSE "
            f"is **{format_decimal(chosen_mean)}**."
        ],
    )


@add_version(2)
@exercise("one-se-three-alphas", "Three kinds of penalty", "calculate", level=1)
def generate_one_se_three_alphas(draw: Draw) -> Problem:
    means: list[float]
    ses: list[float]
    if draw.uses_worked_figures:
        means, ses = [118, 112, 115], [8, 8, 9]
    else:
        best_mean, best_se = draw.integer(80, 160), draw.integer(5, 9)
        means = [
            best_mean + draw.integer(1, best_se - 1),
            best_mean,
            best_mean + draw.integer(1, 13),
        ]
        ses = [draw.integer(5, 10), best_se, draw.integer(5, 10)]
        draw.require(means[2] != best_mean + best_se)
    columns: dict[str, list[float]] = {
        "alpha": [0, 0.5, 1],
        "lam": [0.18, 0.12, 0.08],
        "mean": means,
        "se": ses,
    }
    selection = one_se(columns, prefer="ridge")
    threshold, eligible_count = selection.threshold, len(selection.eligible)
    expected = (selection.minimum.alpha, threshold, eligible_count, selection.choice.alpha)
    wrong_threshold = means[1] + ses[2]
    wrong_answers = [
        Wrong(tuning.MINIMUM_FOR_CHOICE, (0.5, threshold, eligible_count, 0.5), MINIMUM_FEEDBACK),
        Wrong(
            penalties.RIDGE_FOR_LASSO,
            (0.5, threshold, eligible_count, 1),
            "Check which end of α's range is ridge.",
        ),
        Wrong(
            tuning.WRONG_SE,
            (0.5, wrong_threshold, sum(mean <= wrong_threshold for mean in means), 0),
            WRONG_SE_FEEDBACK,
        ),
        Wrong(
            tuning.ELIGIBILITY,
            (0.5, threshold, eligible_count - 1, 0),
            "The minimum itself is always eligible.",
        ),
        Wrong(
            penalties.ALPHA_FOR_LAMBDA,
            (0.12, threshold, eligible_count, 0.18),
            ALPHA_FOR_LAMBDA_FEEDBACK,
        ),
    ]
    eligible_means = format_list([format_decimal(mean) for mean in means if mean <= threshold])
    names = ("alpha at minimum", "threshold", "eligible", "alpha chosen")
    return Problem(
        prompt=[
            "Only these three candidates were tried, on the same folds. The predictors are highly "
            "correlated, so the team declared beforehand that it prefers the eligible candidate "
            "that is closest to ridge.",
            format_table(dict(zip(["α", "λ", "CV MSE", "SE"], columns.values(), strict=True))),
            "Find the α with the minimum MSE, the one-standard-error threshold, the number of "
            "eligible candidates, and the α that the team chooses.",
        ],
        data={"table": columns},
        answer=Number(expected, None, wrong_answers, names=names),
        takeaway="The scores decide who is eligible, and the declared preference picks among them.",
        hints=HINTS,
        solution=[
            format_steps(
                f"The minimum is {means[1]}, at α = **{format_decimal(expected[0])}**.",
                f"The threshold is {means[1]} + {ses[1]} = **{format_decimal(expected[1])}**.",
                f"{eligible_means} are below it, so **{expected[2]}** candidates are eligible.",
                f"Ridge is α = **{format_decimal(expected[3])}**, which is chosen though not the "
                "minimum.",
            )
        ],
    )


def format_curve_table(draw: Draw, curve: DrawnCurve, score_label: str, decimals: int) -> str:
    """Sort λ in a random direction, so that a row's position doesn't reveal the answer."""
    direction = draw.choice([1, -1])
    columns = {
        "λ": curve.lambdas[::direction],
        score_label: curve.means[::direction],
        "SE": curve.ses[::direction],
    }
    return format_table(columns, {score_label: decimals, "SE": decimals})


def format_one_se_steps(curve: DrawnCurve, sign: str) -> str:
    best_index = curve.best_index
    return format_steps(
        f"The best mean is {format_decimal(curve.means[best_index])}, at λ = "
        f"**{format_decimal(curve.lambdas[best_index])}**.",
        f"Threshold: {format_decimal(curve.means[best_index])} {sign} "
        f"{format_decimal(curve.ses[best_index])} = **{format_decimal(curve.threshold)}**.",
        "Eligible: λ = "
        f"{format_values(curve.lambdas[curve.choice_index : curve.last_eligible_index + 1])}.",
        f"The largest of those is **{format_decimal(curve.lambdas[curve.choice_index])}**.",
    )


@exercise("one-se-two-lambdas", "lambda.min and lambda.1se", "calculate", level=2)
def generate_one_se_two_lambdas(draw: Draw) -> Problem:
    curve = draw_curve(draw, draw.number(60, 140, 0.1), 0.1)
    lambdas = curve.lambdas
    lambda_min, lambda_1se = lambdas[curve.best_index], lambdas[curve.choice_index]
    wrong_answers = [
        Wrong(
            tuning.SMALLEST_LAMBDA,
            (lambda_min, lambdas[curve.last_eligible_index]),
            SMALLEST_LAMBDA_FEEDBACK,
        ),
        Wrong(tuning.WRONG_SE, (lambda_min, lambdas[curve.choice_index - 1]), ROW_SE_FEEDBACK),
        Wrong(tuning.MINIMUM_FOR_CHOICE, (lambda_min, lambda_min), MINIMUM_FEEDBACK),
        Wrong(
            tuning.MINIMUM_FOR_CHOICE,
            (lambda_1se, lambda_min),
            "Check which of the two has the lower MSE.",
        ),
    ]
    return Problem(
        prompt=[
            "A lasso for claim severity is cross-validated at eight values of λ.",
            format_curve_table(draw, curve, "CV MSE", 1),
            "Find `lambda.min` and `lambda.1se`.",
        ],
        data={"lambdas": lambdas, "means": curve.means, "ses": curve.ses},
        answer=Number(
            (lambda_min, lambda_1se), None, wrong_answers, names=("lambda.min", "lambda.1se")
        ),
        takeaway="lambda.1se is the strongest penalty within one SE of the best score.",
        hints=HINTS,
        solution=[format_one_se_steps(curve, "+")],
    )


@exercise("one-se-with-auc", "The rule with AUC", "calculate", level=3)
def generate_one_se_with_auc(draw: Draw) -> Problem:
    curve = draw_curve(draw, draw.number(0.68, 0.86, 0.0001), -0.0001)
    lambdas, means, ses, threshold = curve.lambdas, curve.means, curve.ses, curve.threshold
    wrong_side_threshold = means[curve.best_index] + ses[curve.best_index]
    wrong_side_feedback = (
        "You added the SE, but the rule allows a slightly worse score, and a worse AUC is lower."
    )
    wrong_answers = [
        Wrong(
            tuning.AUC_AS_LOSS,
            (means[0] + ses[0], lambdas[0]),
            "You started from the lowest AUC. Unlike a loss, a higher AUC is better.",
        ),
        Wrong(
            tuning.THRESHOLD_ON_WRONG_SIDE, (wrong_side_threshold, lambdas[0]), wrong_side_feedback
        ),
        Wrong(
            tuning.THRESHOLD_ON_WRONG_SIDE,
            (wrong_side_threshold, lambdas[curve.best_index]),
            wrong_side_feedback,
        ),
        Wrong(
            tuning.SMALLEST_LAMBDA,
            (threshold, lambdas[curve.last_eligible_index]),
            SMALLEST_LAMBDA_FEEDBACK,
        ),
        Wrong(tuning.WRONG_SE, (threshold, lambdas[curve.choice_index - 1]), ROW_SE_FEEDBACK),
        Wrong(tuning.MINIMUM_FOR_CHOICE, (threshold, lambdas[curve.best_index]), MINIMUM_FEEDBACK),
    ]
    draw.require(means.argmin() == 0)
    return Problem(
        prompt=[
            "A lasso for policy lapses is tuned by cross-validated AUC.",
            format_curve_table(draw, curve, "CV AUC", 4),
            "Find the one-standard-error threshold, and `lambda.1se`.",
        ],
        data={"lambdas": lambdas, "means": means, "ses": ses},
        answer=Number(
            (threshold, lambdas[curve.choice_index]),
            None,
            wrong_answers,
            names=("threshold", "lambda.1se"),
        ),
        takeaway="The threshold is on the worse side of the best score: for AUC, below it.",
        hints=["Is a high or a low AUC best?", "Allow a score that is one SE worse than the best."],
        solution=[format_one_se_steps(curve, "−")],
    )


@exercise("one-se-read-the-printout", "What R's two rows imply", "read", level=3)
def generate_one_se_read_the_printout(draw: Draw) -> Problem:
    curve = draw_curve(draw, draw.number(6, 14, 0.01), 0.01)
    lambdas, means, ses, best_index, choice_index = curve[:5]
    nonzero = np.cumsum(draw.integers(1, 3, len(lambdas)))
    lines = format_cv_table(
        ScoreCurve(lambdas, means, ses, nonzero, means, best_index, choice_index),
        get_metric_by_name("mse"),
    )
    threshold_text = f"{curve.threshold:.2f}"
    larger_lambdas_text = f"Every λ tried above {format_decimal(lambdas[choice_index])}"
    row_threshold_text = f"{means[choice_index] + ses[choice_index]:.2f}"
    smaller_lambdas_text = f"Every λ tried below {format_decimal(lambdas[best_index])}"
    smaller_lambdas_feedback = (
        "Smaller values of λ may be eligible too. The rule just doesn't want them."
    )
    wrong_answers = [
        Wrong(
            tuning.ELIGIBILITY,
            f"{smaller_lambdas_text} has a mean MSE above {threshold_text}.",
            smaller_lambdas_feedback,
        ),
        Wrong(
            tuning.WRONG_SE,
            f"{larger_lambdas_text} has a mean MSE above {row_threshold_text}.",
            WRONG_SE_FEEDBACK,
        ),
        Wrong(
            tuning.WRONG_SE,
            f"{smaller_lambdas_text} has a mean MSE above {row_threshold_text}.",
            f"{WRONG_SE_FEEDBACK} {smaller_lambdas_feedback}",
        ),
        Wrong(
            tuning.CLOSE_AS_EQUIVALENT,
            f"The models with {nonzero[choice_index]} and {nonzero[best_index]} slopes predict "
            "equally well.",
            "Being within one SE is a convention for choosing. It doesn't prove equal accuracy.",
        ),
    ]
    draw.require(means[choice_index] + ses[choice_index] > curve.threshold + 0.015)
    return Problem(
        prompt=[
            "R prints this for a lasso that was tuned by `cv.glmnet`. The rows are `lambda.min` "
            "and `lambda.1se`. `Measure` is the mean held-out MSE, `Index` is the λ's place on the "
            "path, and `Nonzero` counts the slopes.",
            format_output("\n".join(lines)),
            "Which statement must be true?",
        ],
        data={
            "lambda_1se": lambdas[choice_index],
            "minimum": means[best_index],
            "se": ses[best_index],
        },
        answer=Choice(
            draw, f"{larger_lambdas_text} has a mean MSE above {threshold_text}.", wrong_answers
        ),
        takeaway="lambda.1se is the largest eligible λ, so every larger one missed the threshold.",
        hints=["Work out the threshold from the `min` row.", "How was the `1se` row's λ picked?"],
        solution=[
            f"The threshold is {means[best_index]:.2f} + {ses[best_index]:.2f} = {threshold_text}. "
            f"If a λ above {format_decimal(lambdas[choice_index])} had met it, that λ would have "
            "been `lambda.1se`."
        ],
    )


@exercise("one-se-across-the-grid", "One threshold for the whole grid", "calculate", level=3)
def generate_one_se_across_the_grid(draw: Draw) -> Problem:
    alphas = np.repeat([0, 0.5, 1], 4)
    lambdas = np.array([8, 4, 2, 1.5, 1.2, 0.6, 0.3, 0.15, 0.8, 0.4, 0.2, 0.1])
    nonzero = draw.integer(14, 24) - np.array([0, 0, 0, 0, 10, 7, 3, 1, 11, 8, 5, 2])
    alpha_minimums = draw.integer(80, 130) + np.array(
        draw.shuffled([0, *draw.sample(range(1, 8), 2)])
    )
    increments = draw.integers(2, 6, 9).reshape(3, 3)
    means = (
        alpha_minimums[:, None] + increments @ [[1, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 1]]
    ).ravel()
    ses = draw.integer(6, 8) + draw.integers(-1, 1, 12)
    best_index, alpha_thresholds = means.argmin(), np.repeat((means + ses)[2::4], 4)
    draw.require(alpha_thresholds[best_index] not in means and (means != alpha_thresholds).all())
    eligible_indices = np.flatnonzero(means < alpha_thresholds[best_index])
    wrong_indices = [
        np.where(means < alpha_thresholds, nonzero, 99).argmin(),
        best_index,
        eligible_indices[lambdas[eligible_indices].argmax()],
    ]
    draw.require(len({*wrong_indices, eligible_indices[nonzero[eligible_indices].argmin()]}) == 4)
    columns = {"alpha": alphas, "lam": lambdas, "mean": means, "se": ses, "nonzero": nonzero}
    selection = one_se(columns, prefer="sparse")
    choice = selection.choice
    per_alpha_choice, minimum, largest_lambda_choice = np.column_stack([alphas, lambdas])[
        wrong_indices
    ]
    wrong_answers = [
        Wrong(
            tuning.THRESHOLD_PER_ALPHA,
            per_alpha_choice,
            "That row is within one SE of its own α's best, but not of the whole grid's.",
        ),
        Wrong(tuning.MINIMUM_FOR_CHOICE, minimum, MINIMUM_FEEDBACK),
        Wrong(
            tuning.LAMBDA_ACROSS_ALPHAS,
            largest_lambda_choice,
            "That is the largest eligible λ, but λ can't be compared across α. Count coefficients.",
        ),
        Wrong(penalties.ALPHA_FOR_LAMBDA, (choice.lam, choice.alpha), ALPHA_FOR_LAMBDA_FEEDBACK),
    ]
    finalists_text = "; ".join(
        f"{finalist.label}, which keeps {finalist.nonzero}" for finalist in selection.offers
    )
    return Problem(
        prompt=[
            "This whole grid was scored on the same folds. Before tuning, the team declared that "
            "simpler means fewer nonzero coefficients.",
            format_table(
                dict(zip(["α", "λ", "CV MSE", "SE", "Nonzero"], columns.values(), strict=True))
            ),
            "Apply the one-standard-error rule across the grid. Which candidate is chosen?",
        ],
        data={"table": columns},
        answer=Number((choice.alpha, choice.lam), None, wrong_answers, names=("alpha", "lambda")),
        takeaway="Across a grid there is one minimum and one threshold, which every α must meet.",
        hints=HINTS,
        solution=[
            format_steps(
                f"The minimum of the whole grid is {means[best_index]}, at "
                f"{selection.minimum.label}.",
                f"Threshold: {means[best_index]} + {ses[best_index]} = "
                f"{format_decimal(selection.threshold)}.",
                f"Each α with an eligible row offers its largest eligible λ: {finalists_text}.",
                f"The fewest coefficients are at **{choice.label}**.",
            )
        ],
    )


@exercise("one-se-from-a-summary", "Is a summary enough?", "choose", level=3)
def generate_one_se_from_a_summary(draw: Draw) -> Problem:
    means = draw.integer(80, 130) + np.array(draw.sample(range(5), 3))
    ses, nonzero = draw.integers(6, 9, 3), draw.integer(16, 30) - np.array([0, 4, 7])
    threshold = (means + ses)[means.argmin()]
    columns = {"α": [0, 0.5, 1], "lambda.min": [2.4, 0.3, 0.15], "CV MSE": means, "SE": ses}
    wrong_answers = [
        Wrong(
            tuning.SUMMARY_TABLE,
            f"The threshold is {threshold}, and the rule must pick the last row, which keeps the "
            "fewest coefficients.",
            "That is the sparsest of these three. What about the candidates that aren't shown?",
        ),
        Wrong(
            tuning.LAMBDA_ACROSS_ALPHAS,
            f"The threshold is {threshold}, and the rule must pick the first row, which has the "
            "largest eligible λ.",
            "A λ can't be compared across α, and ridge keeps every coefficient.",
        ),
        Wrong(
            tuning.SUMMARY_TABLE,
            "Not even the threshold is known, since a λ that isn't shown may have a lower CV MSE.",
            "Each row is the best of its own path, so the best of all must be among them.",
        ),
    ]
    expected = (
        f"The threshold is {threshold}, but the choice may be a larger λ that isn't in the table."
    )
    return Problem(
        prompt=[
            "Three α values were each tuned over 100 values of λ, on the same folds. The report "
            "shows only each α's best row.",
            format_table(columns | {"Nonzero": nonzero}),
            "You want the candidate with the fewest coefficients that is within one standard error "
            "of the whole grid's minimum. What can you conclude?",
        ],
        data={"means": means, "ses": ses},
        answer=Choice(draw, expected, wrong_answers),
        takeaway="A summary gives the threshold. To find who meets it, you need the whole grid.",
        hints=["Is the grid's minimum in the table?", "Is every eligible candidate in the table?"],
        solution=[
            f"The grid's minimum is the best of the three bests, so the threshold is {means.min()} "
            f"+ {ses[means.argmin()]} = {threshold}. Larger values of λ may also stay under it, "
            "with fewer coefficients, and the table shows none of them."
        ],
    )


@exercise("one-se-declare-a-preference", "What should simpler mean?", "choose", level=2)
def generate_one_se_declare_a_preference(draw: Draw) -> Problem:
    predictor_count, are_predictors_costly = draw.integer(12, 30), draw.choice([True, False])
    ridge_option = "The lowest α, since ridge shares an effect among correlated predictors."
    sparse_option = "The fewest nonzero coefficients, since each one dropped is a field not needed."
    if are_predictors_costly:
        business_aim = "Each is bought separately from a vendor, and the aim is to cut that bill."
        expected = sparse_option
        other_option = ridge_option
        feedback = "Ridge keeps every predictor, so it would save nothing."
    else:
        business_aim = (
            "All are free to collect and many are highly correlated. The aim is coefficients that "
            "change little when the model is refitted each year."
        )
        expected, other_option = ridge_option, sparse_option
        feedback = (
            "A sparse fit may keep one of two correlated predictors now and the other next year."
        )
    wrong_answers = [
        Wrong(tuning.WRONG_PREFERENCE, other_option, feedback),
        Wrong(
            tuning.LAMBDA_ACROSS_ALPHAS,
            "The largest λ at any α, since a larger λ always means a simpler model.",
            "That holds within one α. From one α to another, the same λ is a different penalty.",
        ),
        Wrong(
            tuning.LATE_PREFERENCE,
            "Leave it open, and take whichever meaning then does best on the test set.",
            "Then the test set makes the choice, and can no longer assess it.",
        ),
    ]
    return Problem(
        prompt=[
            f"You are about to tune α and λ for a pricing model with {predictor_count} numeric "
            "predictors. " + business_aim,
            "You will apply the one-standard-error rule across the grid. Which eligible candidate "
            "should count as simplest?",
        ],
        data={"predictors": predictor_count, "aim": business_aim},
        answer=Choice(draw, expected, wrong_answers),
        takeaway="Simpler has no single meaning across α. Take it from the aim, before tuning.",
        hints=["What does the business want?", "What do ridge and lasso each do to a coefficient?"],
        solution=[
            f"{feedback} Declare the preference now, so that the results can't influence it."
        ],
    )


# Each curve lists, with λ descending, the means' excess over the minimum and then the SEs. Between
# them they have a tie with the threshold, a gap among the eligible rows, and widely varying SEs.
EDGE_CASE_CURVES = [
    ([20, 14, 6, 9, 4, 0, 2, 5], [9, 8, 3, 4, 2, 6, 1, 1]),
    ([25, 8, 7, 2, 4, 0, 1, 5], [9, 12, 8, 7, 9, 5, 6, 8]),
    ([18, 11, 4, 3, 0, 7, 9, 12], [3, 2, 5, 6, 4, 7, 8, 12]),
]


def draw_edge_cases(draw: Draw) -> list[tuple[FloatArray, FloatArray, FloatArray]]:
    """Return `EDGE_CASE_CURVES` in whole numbers, so that a tie is exact. One has λ ascending."""
    cases = []
    for (excess, ses), direction in zip(EDGE_CASE_CURVES, (1, -1, 1), strict=True):
        lambdas = draw.integer(1, 5) * np.array([100, 60, 40, 25, 15, 10, 6, 4]) / 100
        means = draw.integer(60, 140) + np.array(excess, float)
        cases.append((lambdas[::direction], means[::direction], np.array(ses, float)[::direction]))
    return cases


def is_eligible(means: FloatArray, ses: FloatArray) -> BoolArray:
    return means <= (means + ses)[means.argmin()]


def find_lambda_before_first_gap(lambdas: FloatArray, means: FloatArray, ses: FloatArray) -> float:
    """Return the λ reached by moving up from the minimum until one row is ineligible."""
    is_gap = ~is_eligible(means, ses) & (lambdas > lambdas[means.argmin()])
    return float(lambdas[lambdas < lambdas[is_gap].min()].max())


@add_version(2)
@exercise("one-se-function", "Write the rule", "code", level=3)
def generate_one_se_function(draw: Draw) -> Problem:
    cases = [draw_curve(draw, draw.integer(60, 140), 0.1)[:3] for _ in range(3)]
    wrong_answers = [
        Wrong(
            tuning.MINIMUM_FOR_CHOICE, lambda lam, mean, se: lam[mean.argmin()], MINIMUM_FEEDBACK
        ),
        Wrong(
            tuning.SMALLEST_LAMBDA,
            lambda lam, mean, se: lam[is_eligible(mean, se)].min(),
            SMALLEST_LAMBDA_FEEDBACK,
        ),
        Wrong(
            tuning.WRONG_SE,
            lambda lam, mean, se: lam[mean <= mean.min() + se].max(),
            ROW_SE_FEEDBACK,
        ),
    ]
    if draw.version >= 2:
        cases += draw_edge_cases(draw)
        wrong_answers += [
            Wrong(
                tuning.WRONG_SE,
                lambda lam, mean, se: lam[mean <= mean.min() + se.min()].max(),
                WRONG_SE_FEEDBACK,
            ),
            Wrong(
                tuning.WRONG_SE,
                lambda lam, mean, se: lam[mean <= mean.min() + se.max()].max(),
                WRONG_SE_FEEDBACK,
            ),
            Wrong(
                tuning.WRONG_SE,
                lambda lam, mean, se: lam[mean <= mean.min() + se.mean()].max(),
                WRONG_SE_FEEDBACK,
            ),
            Wrong(
                tuning.WRONG_SE,
                lambda lam, mean, se: lam[mean <= (mean + se).min()].max(),
                WRONG_SE_FEEDBACK,
            ),
            Wrong(
                tuning.WRONG_SE,
                lambda lam, mean, se: lam[mean <= mean.min() + se[0]].max(),
                WRONG_SE_FEEDBACK,
            ),
            Wrong(
                tuning.WRONG_SE,
                lambda lam, mean, se: lam[mean <= mean.min() + se[-1]].max(),
                WRONG_SE_FEEDBACK,
            ),
            Wrong(
                tuning.ELIGIBILITY,
                find_lambda_before_first_gap,
                "You stopped at the first λ above the threshold. A larger one can be below it.",
            ),
            Wrong(
                tuning.TWO_SES,
                lambda lam, mean, se: lam[is_eligible(mean, 2 * se)].max(),
                "The rule allows one standard error, and not two.",
            ),
            Wrong(
                tuning.ELIGIBILITY,
                lambda lam, mean, se: lam[mean < (mean + se)[mean.argmin()]].max(),
                "A mean that is exactly at the threshold is eligible too.",
            ),
            Wrong(
                None,
                lambda lam, mean, se: lam[is_eligible(mean, se)][0],
                "You took the first eligible λ, but the values can come in either order.",
            ),
            Wrong(
                None,
                lambda lam, mean, se: lam[is_eligible(mean, se)][-1],
                "You took the last eligible λ, but the values can come in either order.",
            ),
            Wrong(
                None,
                lambda lam, mean, se: lam[np.where(is_eligible(mean, se), mean, 0).argmax()],
                "You took the eligible λ with the highest mean, which needn't be the largest λ.",
            ),
        ]
    return Problem(
        prompt=[
            "`lambdas`, `means` and `ses` are NumPy arrays: one α's λ values, their mean "
            "losses, and those losses' standard errors. Return `lambda.1se`. Don't rely on the "
            "order of the λ values, and count a mean exactly at the threshold as within it.",
            "`means.argmin()` is the position of the lowest mean, and `ses[3]` is the entry at "
            "position 3. `lambdas[means <= 90]` keeps the λ values whose mean is at most 90.",
        ],
        data={"cases": cases},
        answer=Function(
            "lambda_1se",
            lambda lambdas, means, ses: lambdas[is_eligible(means, ses)].max(),
            cases,
            wrong_answers,
        ),
        takeaway="Minimum, threshold, largest eligible λ: the whole rule is three lines.",
        hints=[HINTS[0], "Keep the λ values that meet it, and take their `.max()`."],
        solution=[
            format_code("""
                def lambda_1se(lambdas, means, ses):
                    best = means.argmin()
                    threshold = means[best] + ses[best]
                    return lambdas[means <= threshold].max()
            """)
        ],
    )


@cache
def select_from_example_grid(seed: int, prefer: str) -> OneSE:
    return one_se(fit_example_grid(seed), prefer)


@add_version(2, fixes_tolerance=True)
@exercise("one-se-run-the-rule", "Run the rule on a grid", "analyse", level=2)
def generate_one_se_run_the_rule(draw: Draw) -> Problem:
    seed = draw_example_seed(draw)
    prefer, other_preference = draw.shuffled(["ridge", "sparse"])
    selection = select_from_example_grid(seed, prefer)
    other_selection = select_from_example_grid(seed, other_preference)
    threshold, choice, best_candidate = selection.threshold, selection.choice, selection.minimum
    wrong_answers = [
        Wrong(
            tuning.MINIMUM_FOR_CHOICE,
            (threshold, best_candidate.alpha, best_candidate.lam),
            MINIMUM_FEEDBACK,
        ),
        Wrong(
            tuning.WRONG_PREFERENCE,
            (threshold, other_selection.choice.alpha, other_selection.choice.lam),
            "That choice follows another meaning of simpler. Set prefer to the declared one.",
        ),
        Wrong(
            penalties.ALPHA_FOR_LAMBDA,
            (threshold, choice.lam, choice.alpha),
            ALPHA_FOR_LAMBDA_FEEDBACK,
        ),
    ]
    preference_text = "the lowest α" if prefer == "ridge" else "the fewest nonzero coefficients"
    return Problem(
        prompt=[
            "Copy this code into a cell, to make a simulated data set and five folds.",
            format_setup_code(seed),
            "Cross-validate α = 0, 0.5 and 1 on those folds, along their default λ paths. Then "
            "use `h.one_se` to apply one threshold across the grid, preferring "
            f"{preference_text}. Give the threshold, and the α and λ that are chosen.",
        ],
        data={"seed": seed, "prefer": prefer},
        answer=Number(
            (threshold, choice.alpha, choice.lam),
            3,
            wrong_answers,
            exact=["alpha"],
            names=("threshold", "alpha", "lambda"),
        ),
        takeaway="Here the other preference picks another model, so it must be declared first.",
        hints=[
            '`h.one_se` takes a grid, and `prefer="ridge"` or `prefer="sparse"`.',
            "Its result has `.threshold` and `.choice`.",
        ],
        solution=[
            format_code(f"""
                grid = h.cv_grid(X, y, alphas=[0, 0.5, 1], folds=folds)
                h.one_se(grid, prefer="{prefer}")
            """),
            f"The minimum is {best_candidate.mean:.4f} with an SE of {best_candidate.se:.4f}, so "
            f"the threshold is **{threshold:.3f}**. The choice is **α = {choice.alpha:g}, λ = "
            f"{choice.lam:.3f}**.",
        ],
    )


@exercise("one-se-recommend", "Recommend a lambda", "write", level=3)
def generate_one_se_recommend(draw: Draw) -> Problem:
    min_mse, se = draw.integer(90, 140), draw.integer(6, 9)
    one_se_mse = min_mse + draw.integer(2, se - 1)
    lambda_min_nonzero = draw.integer(18, 26)
    one_se_nonzero = draw.integer(5, 9)
    columns = {
        "CV MSE": [min_mse, one_se_mse],
        "SE": [se, se + 1],
        "Predictors kept": [lambda_min_nonzero, one_se_nonzero],
    }
    return Problem(
        prompt=[
            "Underwriters want a severity model that they can explain to brokers. A lasso gives:",
            format_table({"Choice": ["lambda.min", "lambda.1se"]} | columns),
            "Your assistant writes: “The one-SE rule proves that the two models are equally "
            "accurate.” Critique that sentence, and recommend one of the two, with your reasons.",
        ],
        data={
            "means": [min_mse, one_se_mse],
            "se": se,
            "kept": [lambda_min_nonzero, one_se_nonzero],
        },
        answer=Written(
            [
                f"Shows that {one_se_mse} is within the threshold of {min_mse} + {se} = "
                f"{min_mse + se}.",
                "Says that the rule is a convention, and no test or proof of equal accuracy.",
                f"Recommends a model, weighing {one_se_nonzero} predictors against "
                f"{lambda_min_nonzero} for the underwriters' need to explain it.",
                "Admits that the simpler model's estimated error is higher.",
            ]
        ),
        hints=["What does the rule guarantee, and what not?", "What do the underwriters need?"],
        solution=[
            f"The sentence claims too much. The smaller model's MSE of {one_se_mse} is under the "
            f"threshold of {min_mse} + {se} = {min_mse + se}, but that threshold is a convention, "
            "not a test, and the model may really be less accurate: our estimate is "
            f"{one_se_mse - min_mse} higher. I still recommend `lambda.1se`. It uses "
            f"{one_se_nonzero} predictors in place of {lambda_min_nonzero}, which makes it much "
            "easier to explain to brokers, and its extra error is less than one standard error of "
            "the best score."
        ],
    )
