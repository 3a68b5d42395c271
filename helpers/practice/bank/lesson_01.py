"""Exercises on RMSE."""

import numpy as np

from ...core.formatting import format_decimal
from ...core.typing import FloatArray
from ...stats import mae, mse, rmse
from ..answers import Choice, Function, Number, Written, Wrong
from ..catalog import Problem, add_version, exercise
from ..draws import Draw
from ..markdown import TableColumns, format_code, format_steps, format_table, format_values
from ..mistakes import scoring

NO_ROOT_FEEDBACK = "You stopped at the mean of the squares, which is the MSE. One step remains."
SUM_FOR_MEAN_FEEDBACK = (
    "You added the squares but didn't average them, so more claims would score worse."
)
ROOT_TOO_EARLY_FEEDBACK = (
    "You took the root of the sum and then divided. The mean goes under the root."
)
SAMPLE_DIVISOR_FEEDBACK = (
    "You divided by n − 1, as for a sample variance. A score is a plain mean: divide by n."
)
MAE_FEEDBACK = "That is the mean absolute error. RMSE squares each residual before averaging."
SIGNS_CANCEL_FEEDBACK = (
    "You averaged the residuals first, so over- and under-predictions cancelled."
)
HINTS = [
    "Start with each claim's residual: actual minus predicted.",
    "Then read the name backward: square the errors, take their mean, take its root.",
]


def format_rmse_steps(actual: FloatArray, predicted: FloatArray) -> str:
    squares, mean = (actual - predicted) ** 2, mse(actual, predicted)
    return format_steps(
        f"Residuals: {format_values(actual - predicted)}.",
        f"Squares: {format_values(squares, separator=' + ')} = {format_decimal(squares.sum())}.",
        f"MSE: {format_decimal(squares.sum())} / {len(actual)} = {mean:.4f}.",
        f"RMSE: √{mean:.4f} = **{rmse(actual, predicted):.4f}** thousand dollars.",
    )


def format_claims_table(actual: FloatArray, **predictions: FloatArray) -> str:
    columns = {f"{name.title()} ($000)": values for name, values in predictions.items()}
    return format_table({"Claim": range(1, len(actual) + 1), "Actual ($000)": actual} | columns)


def build_rmse_problem(
    actual: FloatArray, predicted: FloatArray, *extra_wrong_answers: Wrong
) -> Problem:
    sum_of_squares = ((actual - predicted) ** 2).sum()
    wrong_answers = [
        Wrong(scoring.NO_ROOT, mse(actual, predicted), NO_ROOT_FEEDBACK),
        Wrong(scoring.SUM_FOR_MEAN, sum_of_squares**0.5, SUM_FOR_MEAN_FEEDBACK),
        Wrong(scoring.ROOT_TOO_EARLY, sum_of_squares**0.5 / len(actual), ROOT_TOO_EARLY_FEEDBACK),
        Wrong(scoring.MAE_FOR_RMSE, mae(actual, predicted), MAE_FEEDBACK),
    ]
    return Problem(
        prompt=[
            "A severity model is scored on claims that it wasn't fitted to.",
            format_claims_table(actual, predicted=predicted),
            "What is its RMSE, in thousands of dollars?",
        ],
        data={"actual": actual, "predicted": predicted},
        answer=Number(rmse(actual, predicted), 4, [*wrong_answers, *extra_wrong_answers]),
        takeaway="Square, average, root: the last step returns the score to the claims' own unit.",
        hints=HINTS,
        solution=[format_rmse_steps(actual, predicted)],
    )


def draw_predictions(draw: Draw, actual: FloatArray, max_error: int) -> FloatArray:
    residuals = draw.numbers(-max_error, max_error, 1, len(actual))
    draw.require(len(set(np.abs(residuals))) > 1)
    return actual - residuals


@add_version(2, fixes_tolerance=True)
@exercise("rmse-two-claims", "RMSE of two claims", "calculate", level=1)
def generate_rmse_two_claims(draw: Draw) -> Problem:
    if draw.uses_worked_figures:
        return build_rmse_problem(np.array([20.0, 16]), np.array([18.0, 15]))
    actual = draw.numbers(10, 30, 1, 2)
    return build_rmse_problem(actual, draw_predictions(draw, actual, 7))


@add_version(2, fixes_tolerance=True)
@exercise("mse-and-rmse", "MSE and RMSE together", "calculate", level=1)
def generate_mse_and_rmse(draw: Draw) -> Problem:
    if draw.uses_worked_figures:
        actual, predicted = np.array([10.0, 20, 22]), np.array([12.0, 18, 25])
    else:
        actual = draw.numbers(10, 30, 1, 3)
        predicted = draw_predictions(draw, actual, 6)
    mean_square, root_mean_square = mse(actual, predicted), rmse(actual, predicted)
    wrong_answers = [
        Wrong(
            scoring.SUM_FOR_MEAN, (3 * mean_square, (3 * mean_square) ** 0.5), SUM_FOR_MEAN_FEEDBACK
        ),
        Wrong(
            scoring.WRONG_DIVISOR,
            (1.5 * mean_square, (1.5 * mean_square) ** 0.5),
            SAMPLE_DIVISOR_FEEDBACK,
        ),
        Wrong(scoring.MAE_FOR_RMSE, (mean_square, mae(actual, predicted)), MAE_FEEDBACK),
        Wrong(
            scoring.RMSE_FOR_MSE,
            (root_mean_square, mean_square),
            "Check which score is the root of the other.",
        ),
    ]
    return Problem(
        prompt=[
            format_claims_table(actual, predicted=predicted),
            "Find the MSE and the RMSE, in these units.",
        ],
        data={"actual": actual, "predicted": predicted},
        answer=Number((mean_square, root_mean_square), 4, wrong_answers, names=("MSE", "RMSE")),
        takeaway="The MSE is in squared units. Only its root can be set beside a claim.",
        hints=HINTS,
        solution=[format_rmse_steps(actual, predicted)],
    )


@add_version(2, fixes_tolerance=True)
@exercise("rmse-by-hand", "RMSE by hand", "calculate", level=1)
def generate_rmse_by_hand(draw: Draw) -> Problem:
    actual = draw.numbers(8, 30, 1, draw.integer(4, 5))
    residuals = draw.numbers(-5, 5, 1, len(actual))
    draw.require(residuals.min() < 0 < residuals.max())
    return build_rmse_problem(
        actual,
        actual - residuals,
        Wrong(
            scoring.WRONG_DIVISOR,
            ((residuals**2).sum() / (len(actual) - 1)) ** 0.5,
            SAMPLE_DIVISOR_FEEDBACK,
        ),
        Wrong(scoring.SIGNS_CANCEL, abs(residuals.mean()), SIGNS_CANCEL_FEEDBACK),
    )


@add_version(2, fixes_tolerance=True)
@exercise("rmse-baseline-against-ridge", "Two models on the same claims", "calculate", level=2)
def generate_rmse_baseline_against_ridge(draw: Draw) -> Problem:
    if draw.uses_worked_figures:
        actual = np.array([12.0, 8, 15, 10])
        models = {"baseline": np.array([11.0, 9, 13, 12]), "ridge": np.array([12.0, 9, 14, 11])}
    else:
        actual = draw.numbers(8, 20, 1, 4)
        models = {name: draw_predictions(draw, actual, 4) for name in ("baseline", "ridge")}
    scores = np.array([rmse(actual, predicted) for predicted in models.values()])
    lower_rmse_model = "Ridge" if scores[1] < scores[0] else "The baseline"
    wrong_answers = [
        Wrong(scoring.NO_ROOT, scores**2, NO_ROOT_FEEDBACK),
        Wrong(scoring.SUM_FOR_MEAN, scores * len(actual) ** 0.5, SUM_FOR_MEAN_FEEDBACK),
        Wrong(
            scoring.MAE_FOR_RMSE,
            [mae(actual, predicted) for predicted in models.values()],
            MAE_FEEDBACK,
        ),
        Wrong(scoring.MODELS_SWAPPED, scores[::-1], "Check which score belongs to which model."),
    ]
    return Problem(
        prompt=[
            "An unpenalized baseline and a ridge model predict the same four held-out claims.",
            format_claims_table(actual, **models),
            "Find each model's RMSE, in thousands of dollars.",
        ],
        data={"actual": actual, **models},
        answer=Number(scores, 4, wrong_answers, names=list(models)),
        takeaway=f"{lower_rmse_model} is closer on these four claims, which are too few to settle "
        "the matter.",
        hints=["Score each model on its own, against the same actual claims.", *HINTS],
        solution=[
            f"**{name.title()}**\n\n{format_rmse_steps(actual, models[name])}" for name in models
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("rmse-in-dollars", "From an MSE to dollars", "calculate", level=2)
def generate_rmse_in_dollars(draw: Draw) -> Problem:
    mean_square = draw.number(2.1, 48.9, 0.1)
    root_mean_square = mean_square**0.5
    wrong_answers = [
        Wrong(
            scoring.NO_ROOT,
            1000 * mean_square,
            "An MSE is in squared units, so it isn't yet an amount.",
        ),
        Wrong(
            scoring.WRONG_UNIT,
            root_mean_square,
            "That is in thousands of dollars. Convert it to dollars.",
        ),
        Wrong(
            scoring.WRONG_UNIT,
            (1000 * mean_square) ** 0.5,
            "You multiplied the MSE by 1,000 before the root, but its unit is thousands squared.",
        ),
    ]
    return Problem(
        prompt=[
            "A model predicts claim severity, recorded in thousands of dollars. On the validation "
            f"claims its MSE is {format_decimal(mean_square)}. What is its RMSE in dollars?"
        ],
        data={"mse": mean_square},
        answer=Number(1000 * root_mean_square, 0, wrong_answers),
        takeaway="RMSE has the response's unit, so it converts just as a claim amount does.",
        hints=["What unit does the MSE have?", "Get back to thousands first, and then to dollars."],
        solution=[
            f"√{format_decimal(mean_square)} = {root_mean_square:.4f} thousand dollars, or "
            f"**${1000 * root_mean_square:,.0f}**."
        ],
    )


@exercise("rmse-against-mae", "When RMSE and MAE disagree", "choose", level=2)
def generate_rmse_against_mae(draw: Draw) -> Problem:
    uniform_residuals = draw.numbers(2, 4, 1, 5) * draw.shuffled([1, 1, -1, -1, 1])
    outlier_residuals = np.array(draw.shuffled([*draw.numbers(-1, 1, 1, 4), draw.number(8, 12, 1)]))
    zeros = np.zeros(5)
    draw.require(rmse(zeros, uniform_residuals) < rmse(zeros, outlier_residuals) - 0.2)
    draw.require(mae(zeros, outlier_residuals) < mae(zeros, uniform_residuals) - 0.1)
    uniform_model, outlier_model = draw.shuffled(["Model P", "Model Q"])
    residuals_by_model = dict(
        sorted({uniform_model: uniform_residuals, outlier_model: outlier_residuals}.items())
    )
    wrong_answers = [
        Wrong(
            scoring.MAE_FOR_RMSE,
            f"{outlier_model} has the lower RMSE, and {uniform_model} the lower MAE.",
            "Squaring makes one large miss count for more, not for less.",
        ),
        Wrong(
            scoring.MAE_FOR_RMSE,
            f"{outlier_model} has the lower RMSE and the lower MAE.",
            "RMSE isn't the average size of a miss, and needn't rank models as that does.",
        ),
        Wrong(
            scoring.MAE_FOR_RMSE,
            f"{uniform_model} has the lower RMSE and the lower MAE.",
            "The two scores needn't agree. Work out each model's mean absolute residual too.",
        ),
    ]
    scores: TableColumns = {
        "Model": list(residuals_by_model),
        "RMSE": [rmse(zeros, residuals) for residuals in residuals_by_model.values()],
        "MAE": [mae(zeros, residuals) for residuals in residuals_by_model.values()],
    }
    return Problem(
        prompt=[
            "These are two models' residuals on the same five claims, in thousands of dollars.",
            format_table({"Claim": range(1, 6), **residuals_by_model}),
            "Which statement is true? MAE is the mean absolute error.",
        ],
        data={"residuals": residuals_by_model},
        answer=Choice(
            draw,
            f"{uniform_model} has the lower RMSE, and {outlier_model} the lower MAE.",
            wrong_answers,
        ),
        takeaway="RMSE punishes one large miss more than several small ones; MAE doesn't.",
        hints=["Compare the sums of absolute residuals.", "Now compare the sums of squares."],
        solution=[
            format_table(scores, 4),
            f"{outlier_model}'s one large miss dominates its squares.",
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("rmse-after-a-large-miss", "One more claim", "calculate", level=3)
def generate_rmse_with_outlier(draw: Draw) -> Problem:
    claim_count, initial_rmse = draw.choice([9, 19, 24, 39, 49]), draw.number(1.5, 4.5, 0.1)
    residual = draw.integer(12, 35)
    sum_of_squares = claim_count * initial_rmse**2 + residual**2
    final_rmse = (sum_of_squares / (claim_count + 1)) ** 0.5
    wrong_answers = [
        Wrong(
            scoring.AVERAGED_RMSES,
            (claim_count * initial_rmse + residual) / (claim_count + 1),
            "You averaged the RMSE with the new miss. It is squared errors that can be averaged.",
        ),
        Wrong(scoring.NO_ROOT, final_rmse**2, NO_ROOT_FEEDBACK),
        Wrong(
            scoring.WRONG_DIVISOR,
            (sum_of_squares / claim_count) ** 0.5,
            "Count the new claim in the divisor too.",
        ),
        Wrong(scoring.SUM_FOR_MEAN, sum_of_squares**0.5, SUM_FOR_MEAN_FEEDBACK),
    ]
    return Problem(
        prompt=[
            f"On {claim_count} validation claims a model's RMSE is {format_decimal(initial_rmse)} "
            "thousand dollars. One more claim is then added, which the model underpredicts by "
            f"{residual} thousand dollars.",
            f"What is the RMSE on all {claim_count + 1} claims, in thousands of dollars?",
        ],
        data={"claims": claim_count, "rmse": initial_rmse, "miss": residual},
        answer=Number(final_rmse, 3, wrong_answers),
        takeaway="One large claim can move an RMSE a long way, so look at the residuals too.",
        hints=[
            "You don't need each residual, only the sum of their squares.",
            "Undo the RMSE: square it, and multiply by the number of claims.",
        ],
        solution=[
            format_steps(
                f"The squares so far sum to {claim_count} × {format_decimal(initial_rmse)}² = "
                f"{format_decimal(claim_count * initial_rmse**2)}.",
                f"Adding {residual}² gives {format_decimal(sum_of_squares)}.",
                f"RMSE: √({format_decimal(sum_of_squares)} / {claim_count + 1}) = "
                f"**{final_rmse:.3f}**.",
            )
        ],
    )


@exercise("rmse-what-counts-as-evidence", "Which model predicts best?", "read", level=2)
def generate_rmse_what_counts_as_evidence(draw: Draw) -> Problem:
    best_model, overfitted_model, most_shrunk_model, _ = names = draw.shuffled(
        ["Model P", "Model Q", "Model R", "Model S"]
    )
    base_score = draw.number(4, 7, 0.01)
    # Each range is relative to `base_score`, and they are in the order of `names`.
    deviation_ranges: dict[str, list[tuple[float, float]]] = {
        "Training RMSE": [(-0.3, -0.1), (-0.9, -0.6), (0.3, 0.4), (0.6, 0.7)],
        "Validation RMSE": [(0, 0.1), (0.3, 0.45), (0.5, 0.6), (0.8, 0.95)],
        "Sum of absolute standardized coefficients": [(1, 2), (5, 8), (-3, -2), (-1, 0.5)],
    }
    order = np.argsort(names)
    columns = {
        name: np.array(
            [draw.number(base_score + low, base_score + high, 0.01) for low, high in ranges]
        )[order]
        for name, ranges in deviation_ranges.items()
    }
    wrong_answers = [
        Wrong(
            scoring.TRAINING_FIT,
            overfitted_model,
            "That model fits its own training claims best, but fitting noise achieves that too.",
        ),
        Wrong(
            scoring.COEFFICIENT_SIZE,
            most_shrunk_model,
            "Its coefficients are smallest. That shows shrinkage, not that the shrinkage helped.",
        ),
        Wrong(scoring.HIGHER_FOR_LOWER, names[3], "RMSE measures error, so higher is worse."),
    ]
    return Problem(
        prompt=[
            "Four severity models were fitted to the same training claims, and scored on the same "
            "validation claims, which none was fitted to.",
            format_table({"Model": sorted(names), **columns}, 2),
            "For which is there the best evidence that it will predict new claims well?",
        ],
        data={"models": sorted(names), "validation_rmse": columns["Validation RMSE"]},
        answer=Choice(draw, best_model, wrong_answers),
        takeaway="Only a score on claims that a model hasn't seen is evidence of prediction.",
        hints=["Which column comes from claims that are new to the models?", "RMSE is an error."],
        solution=[
            f"{best_model} has the lowest validation RMSE, "
            f"{columns['Validation RMSE'].min():.2f}. The other two columns describe the fit, and "
            "neither tries it on a new claim."
        ],
    )


@add_version(2)
@exercise("rmse-function", "Write your own RMSE", "code", level=2)
def generate_rmse_function(draw: Draw) -> Problem:
    cases = [(draw.numbers(5, 30, 1, n), draw.numbers(5, 30, 1, n)) for n in (2, 3, 5, 8)]
    wrong_answers = [
        Wrong(scoring.NO_ROOT, mse, NO_ROOT_FEEDBACK),
        Wrong(scoring.MAE_FOR_RMSE, mae, MAE_FEEDBACK),
        Wrong(
            scoring.SUM_FOR_MEAN, lambda y, p: ((y - p) ** 2).sum() ** 0.5, SUM_FOR_MEAN_FEEDBACK
        ),
        Wrong(
            scoring.ROOT_TOO_EARLY, lambda y, p: rmse(y, p) / len(y) ** 0.5, ROOT_TOO_EARLY_FEEDBACK
        ),
        Wrong(scoring.SIGNS_CANCEL, lambda y, p: abs((y - p).mean()), SIGNS_CANCEL_FEEDBACK),
    ]
    if draw.version >= 2:
        wrong_answers += [
            Wrong(
                scoring.WRONG_DIVISOR,
                lambda y, p: (((y - p) ** 2).sum() / (len(y) - 1)) ** 0.5,
                SAMPLE_DIVISOR_FEEDBACK,
            ),
            Wrong(
                None,
                lambda y, p: (y - p).std(),
                "That is the residuals' standard deviation, which ignores any bias in the model.",
            ),
            Wrong(
                None,
                lambda y, p: np.median((y - p) ** 2) ** 0.5,
                "Take the mean of the squares, not their median.",
            ),
            Wrong(
                None,
                lambda y, p: abs((y**2 - p**2).mean()) ** 0.5,
                "Subtract first, and then square the difference.",
            ),
        ]
    return Problem(
        prompt=[
            "`actual` and `predicted` are NumPy arrays of equal length. Return their RMSE.",
            "Arithmetic on arrays works on every entry at once, `** 2` squares, and `np.mean` and "
            "`np.sqrt` do what they say.",
        ],
        data={"cases": cases},
        answer=Function(
            "rmse", lambda actual, predicted: rmse(actual, predicted), cases, wrong_answers
        ),
        takeaway="That is all there is to it. h.rmse adds only weights and checks on its inputs.",
        hints=["`actual - predicted` is the array of residuals.", HINTS[1]],
        solution=[
            format_code("""
                def rmse(actual, predicted):
                    return np.sqrt(np.mean((actual - predicted) ** 2))
            """)
        ],
    )


@exercise("rmse-for-a-manager", "Explain an RMSE", "write", level=3)
def generate_rmse_for_a_manager(draw: Draw) -> Problem:
    rmse_dollars, claim_count = 50 * draw.integer(50, 110), 50 * draw.integer(6, 16)
    mae_dollars = 50 * round(rmse_dollars * draw.number(0.6, 0.75, 0.01) / 50)
    return Problem(
        prompt=[
            f"On {claim_count} validation claims, a severity model has an RMSE of "
            f"${rmse_dollars:,} and a mean absolute error of ${mae_dollars:,}. The claims manager "
            f"writes: “So the model is off by ${rmse_dollars:,} on the average claim. Is that "
            "good?”",
            "Reply to the manager, who has no statistical training.",
        ],
        data={"rmse": rmse_dollars, "mae": mae_dollars, "claims": claim_count},
        answer=Written(
            [
                f"Corrects the reading: the average miss is ${mae_dollars:,}, not "
                f"${rmse_dollars:,}.",
                "Explains in plain words that RMSE gives extra weight to large misses.",
                "Says that good or bad needs a benchmark, scored on the same claims.",
            ]
        ),
        hints=["Which figure is the average miss?", "Good compared with what?"],
        solution=[
            f"Not quite: the average miss is ${mae_dollars:,}. The ${rmse_dollars:,} figure gives "
            "extra weight to large misses, and is higher because some claims are missed by much "
            "more than others. Neither number is good or bad alone. I would score our present "
            f"method on the same {claim_count} claims, which the model didn't learn from, and see "
            "which is closer."
        ],
    )
