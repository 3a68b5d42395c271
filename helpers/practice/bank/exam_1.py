"""Practice exam 1: claim frequency for a motor insurer. The output comes from a real fit."""

from dataclasses import dataclass
from functools import cache
from math import exp, log
from typing import Any

import numpy as np

from ...core.formatting import format_decimal
from ...core.typing import FloatArray
from ..answers import Choice, Number, Select, Written, Wrong
from ..catalog import Problem, add_version, exercise
from ..draws import Draw
from ..exams.paper import Outcome, Paper, PartDefinition, Task
from ..lessons import Section
from ..markdown import TableColumns, format_output, format_steps, format_table, format_values
from ..mistakes import comparing, exposure, leakage, penalties, tuning
lazy from ...data import motor
lazy from ...model_selection import Grid, cv_grid, paired_folds
lazy from ...views import Picture, format_coefficient_table, format_r_column_name, r

# The alias keeps @dataclass from resolving the lazy import.
type FittedGrid = Grid

SEEDS_V1 = (1, 3, 4)
# test_fitted_cases.py checks, for each seed, what the tasks say about its fit.
SEEDS = (1, 29, 32, 42, 58, 75, 82, 86, 92, 98, 101, 104, 115, 122, 136, 154, 177, 178, 189, 197)
# R prints a long call on one line, with a gap where `deparse` broke it.
R_CALL = (
    'cv.glmnet(x = X, y = claims, offset = log(exposure), foldid = foldid,      family = "poisson")'
)
YOUNG_TERM, SPORTS_TERM, INTERACTION_TERM = (
    "driver[young]",
    "vehicle[sports]",
    "driver[young]:vehicle[sports]",
)
REFERENCE_LEVELS = {"driver": "adult", "vehicle": "sedan", "region": "suburb", "fuel": "petrol"}


@dataclass(frozen=True)
class FittedCase:
    """The lasso fitted to one simulated portfolio, rounded as the tasks display it.

    `mean_deviances`, `ses` and `nonzero_counts` hold the values at lambda.min and at lambda.1se.
    """

    grid: FittedGrid
    summary: str
    coefficient_output: str
    coefs: dict[str, float]
    mean_deviances: FloatArray
    ses: FloatArray
    nonzero_counts: list[int]
    baseline_fold_deviances: FloatArray
    lasso_fold_deviances: FloatArray


@cache
def fit_case(seed: int) -> FittedCase:
    portfolio = motor(6000, seed)
    options: dict[str, Any] = {
        "alphas": [1],
        "folds": 5,
        "family": "poisson",
        "offset": portfolio.offset,
        "progress": False,
    }
    grid = cv_grid(portfolio.X, portfolio.y, **options)
    comparison_grid = cv_grid(portfolio.X, portfolio.y, lambdas=[grid.lambda_min(), 0], **options)
    selected_rows = grid.table.set_index("lam").loc[[grid.lambda_min(), grid.lambda_1se()]]
    coefs = grid.paths[1].coef(grid.lambda_min()).round(4)
    lasso, baseline = comparison_grid.fold_losses.to_numpy().round(4)
    return FittedCase(
        grid,
        summary=format_output(f"> cv\n{r.print(grid, call=R_CALL)}"),
        coefficient_output=format_output(
            '> round(coef(cv, s = "lambda.min"), 4)\n'
            + "\n".join(format_coefficient_table(coefs.index, [("lambda.min", coefs.to_numpy())]))
        ),
        coefs=coefs.to_dict(),
        mean_deviances=selected_rows["mean"].to_numpy().round(4),
        ses=selected_rows["se"].to_numpy().round(6),
        nonzero_counts=selected_rows["nonzero"].tolist(),
        baseline_fold_deviances=baseline,
        lasso_fold_deviances=lasso,
    )


def draw_case(draw: Draw) -> FittedCase:
    if draw.version == 1:
        return fit_case(SEEDS_V1[draw.shared_integer % len(SEEDS_V1)])
    return fit_case(draw.choose_case(SEEDS))


def format_fold_table(case: FittedCase) -> str:
    return format_table(
        {
            "Fold": range(1, 6),
            "Unpenalized GLM": case.baseline_fold_deviances,
            "Lasso": case.lasso_fold_deviances,
        },
        4,
    )


@exercise("exam-1-specification", "Specify the model", "choose", level=3, points=3)
def generate_exam_1_specification(draw: Draw) -> Problem:
    wrong_answers = [
        Wrong(
            exposure.WEIGHT_OR_OFFSET,
            "Model `claims`, with `exposure` as the weight.",
            "A weight changes how much a row matters, but not how many claims it is expected to "
            "have.",
        ),
        Wrong(
            exposure.OFFSET_AS_PREDICTOR,
            "Model `claims`, with `log(exposure)` as one more predictor.",
            "A predictor's coefficient is estimated, where an offset's is fixed at 1.",
        ),
        Wrong(
            exposure.UNWEIGHTED_RATES,
            "Model `claims / exposure`, with the same weight for every policy.",
            "A rate seen over one day would then count as much as a rate seen over a year.",
        ),
        Wrong(
            exposure.OFFSET_NOT_LOGGED,
            "Model `claims / exposure`, with `log(exposure)` as the weight.",
            "The logarithm belongs to an offset. For less than a year it is negative, which no "
            "weight can be.",
        ),
    ]
    return Problem(
        prompt=[
            "Your assistant's baseline is an unpenalized Poisson GLM for `claims`, with a log link "
            "and `log(exposure)` as the offset. An auditor wants to reproduce its coefficients, in "
            "software that has the same family and link but takes no offset. What should they do?"
        ],
        answer=Choice(
            draw, "Model `claims / exposure`, with `exposure` as the weight.", wrong_answers
        ),
        takeaway="For the Poisson, counts with an offset and rates with weights are the same "
        "unpenalized fit.",
        hints=[
            "Without an offset, which response has a mean that doesn't grow with exposure?",
            "How much should a year's experience count, against a month's?",
        ],
        solution=[
            "The Poisson deviance of a count is its exposure times the deviance of its rate. Rates "
            "weighted by exposure therefore have the same total deviance as counts with the "
            "offset, and the same coefficients minimize it."
        ],
    )


@exercise("exam-1-predictors", "Review the assistant's predictors", "flaw", level=3, points=3)
def generate_exam_1_predictors(draw: Draw) -> Problem:
    known_field_feedback = "is known when the policy is quoted, and describes the risk."
    omission_mistakes = [
        Wrong(
            leakage.POST_OUTCOME_FIELD,
            "`cost`, the amount paid",
            "One field that you kept is known only after the claims.",
        ),
        Wrong(
            leakage.IDENTIFIER_AS_PREDICTOR,
            "`policy_id`, a serial number",
            "One field that you kept is merely a label.",
        ),
    ]
    valid_fields = {
        "driver": "an age group",
        "region": "the kind of area",
        "fuel": "petrol or diesel",
        "vehicle_age": "in years",
    }
    selection_mistakes = [
        Wrong(
            leakage.KNOWN_FIELD_DROPPED,
            f"`{name}`, {valid_fields[name]}",
            f"{name} {known_field_feedback}",
        )
        for name in draw.sample(list(valid_fields), 3)
    ]
    return Problem(
        prompt=[
            "Your assistant offers every column as a predictor of `claims`, saying that the lasso "
            "will drop whatever doesn't belong. The model is for quoting. Which of these must you "
            "remove before fitting?"
        ],
        answer=Select(draw, omission_mistakes, selection_mistakes),
        takeaway="A penalty drops weak predictors. A leak looks like the strongest one of all.",
        hints=["Does each column describe the risk?", "What is known on the day of the quote?"],
        solution=[
            "`cost` is zero exactly when there is no claim, so the lasso would keep it, and it is "
            "unknown at the quote. `policy_id` describes no risk."
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("exam-1-tuning-output", "Read the tuning output", "read", level=3, points=4)
def generate_exam_1_tuning_output(draw: Draw) -> Problem:
    case = draw_case(draw)
    (min_deviance, one_se_deviance), se, zero_count = (
        case.mean_deviances,
        case.ses[0],
        12 - case.nonzero_counts[1],
    )
    wrong_answers = [
        Wrong(
            tuning.WRONG_SE,
            (one_se_deviance + case.ses[1], zero_count),
            "The threshold is built from the row with the lowest deviance.",
        ),
        Wrong(
            tuning.WRONG_SE,
            (min_deviance + case.ses[1], zero_count),
            "The standard error comes from the same row as the lowest deviance.",
        ),
        Wrong(
            tuning.THRESHOLD_ON_WRONG_SIDE,
            (min_deviance - se, zero_count),
            "The rule allows a somewhat higher deviance.",
        ),
        Wrong(
            penalties.COUNTED_ZEROS,
            (min_deviance + se, case.nonzero_counts[1]),
            "Nonzero counts the terms kept.",
        ),
        Wrong(
            tuning.MINIMUM_FOR_CHOICE,
            (min_deviance + se, 12 - case.nonzero_counts[0]),
            "You counted the terms at lambda.min.",
        ),
    ]
    if draw.version >= 2:
        wrong_answers.append(
            Wrong(
                tuning.THRESHOLD_AS_CHOICE_SCORE,
                (one_se_deviance, zero_count),
                "That is the deviance of the model that the rule chooses. The threshold isn't "
                "printed, so work it out.",
            )
        )
    return Problem(
        prompt=[
            "The sound predictors are coded into a matrix of 12 terms, and a lasso is "
            "tuned by five-fold cross-validation.",
            case.summary,
            "What is the highest deviance that the one-standard-error rule accepts, and how many "
            "of the 12 terms does its choice set to zero?",
        ],
        data={"measure": case.mean_deviances, "se": case.ses, "nonzero": case.nonzero_counts},
        answer=Number(
            (min_deviance + se, zero_count),
            4,
            wrong_answers,
            tolerance=5e-5,
            names=("threshold", "terms set to zero"),
        ),
        takeaway="lambda.1se is the largest λ whose deviance is within that threshold.",
        hints=["The threshold uses only the min row.", "The rule's choice is the 1se row."],
        solution=[
            f"The threshold is {min_deviance:.4f} + {se:.6f} = **{min_deviance + se:.4f}**. The "
            f"1se row keeps {case.nonzero_counts[1]} terms, and so sets **{zero_count}** to zero."
        ],
    )


def plot_tuning_curve(case: FittedCase, sign: int) -> Picture:
    axis_label = "log λ" if sign == 1 else "minus log λ"
    alt = f"Cross-validated deviance against {axis_label}, with two dotted vertical lines."
    return r.plot(case.grid, sign_lambda=sign, alt=alt)


@add_version(2)
@exercise("exam-1-tuning-plot", "Read the tuning plot", "read", level=3, points=3)
def generate_exam_1_tuning_plot(draw: Draw) -> Problem:
    case, sign = draw_case(draw), draw.choice([1, -1])
    side, other_side = ("right", "left") if sign == 1 else ("left", "right")
    more_bias_text, less_bias_text = "more bias and less variance", "less bias and more variance"
    axis_feedback = "Check the axis label and the counts along the top to see which way λ grows."
    trade_off_feedback = "A stronger penalty holds the coefficients back, and so steadies them."
    wrong_answers = [
        Wrong(
            tuning.MINIMUM_FOR_CHOICE, f"The {other_side} line; {more_bias_text}.", axis_feedback
        ),
        Wrong(
            penalties.TRADE_OFF_REVERSED, f"The {side} line; {less_bias_text}.", trade_off_feedback
        ),
        Wrong(
            None,
            f"The {other_side} line; {less_bias_text}.",
            f"{axis_feedback} {trade_off_feedback}",
        ),
    ]
    return Problem(
        prompt=[
            "Below is `plot(cv)`. Which dotted line marks `lambda.1se`, and what does that model "
            "have, compared with the one at `lambda.min`?"
        ],
        data={"axis": "Log(λ)" if sign == 1 else "-Log(λ)"},
        figure=lambda: plot_tuning_curve(case, sign),
        answer=Choice(draw, f"The {side} line; {more_bias_text}.", wrong_answers),
        takeaway="Versions of glmnet draw this axis in opposite directions, so read its label.",
        hints=["lambda.1se is the larger of the two.", "At which line are fewer terms left?"],
        solution=[
            f"Here λ grows toward the {side}, where the counts along the top fall. "
            f"{trade_off_feedback}"
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("exam-1-expected-claims", "Price a policy", "read", level=3, points=5)
def generate_exam_1_expected_claims(draw: Draw) -> Problem:
    case, age, months = draw_case(draw), draw.integer(3, 12), draw.choice([3, 4, 6, 9])
    coefs, years = case.coefs, months / 12
    eta_contributions = [
        coefs["(Intercept)"],
        coefs[YOUNG_TERM],
        coefs[SPORTS_TERM],
        coefs[INTERACTION_TERM],
        coefs["region[city]"],
        age * coefs["vehicle_age"],
    ]
    eta = sum(eta_contributions)
    expected_claims = years * exp(eta)
    wrong_answers = [
        Wrong(exposure.NO_OFFSET, exp(eta), "That is for a whole year."),
        Wrong(exposure.EXPOSURE_UNIT, months * exp(eta), "The model measures exposure in years."),
        Wrong(
            exposure.NO_INTERACTION,
            expected_claims / exp(coefs[INTERACTION_TERM]),
            "One more term applies to this policy.",
        ),
        Wrong(penalties.NO_INVERSE_LINK, eta + log(years), "That is still on the log scale."),
        Wrong(
            exposure.ONE_UNIT_ONLY,
            expected_claims / exp((age - 1) * coefs["vehicle_age"]),
            "The coefficient of vehicle_age is for each year of age.",
        ),
    ]
    return Problem(
        prompt=[
            "The pricing committee prefers the model at `lambda.min`. It has a log link, and its "
            "offset is the logarithm of the exposure in years.",
            case.coefficient_output,
            f"How many claims does it expect from a {months}-month policy for a young driver in "
            f"the city, with a petrol sports car that is {age} years old?",
        ],
        data={"coefs": coefs, "vehicle_age": age, "months": months},
        answer=Number(expected_claims, 3, wrong_answers),
        takeaway="The offset isn't in the printout, but it is in every prediction.",
        hints=["Add every term that applies, then undo the link.", "That gives claims per year."],
        solution=[
            format_steps(
                f"The terms that apply are {format_values(eta_contributions, 4)}, which sum to "
                f"{format_decimal(eta, 4)}.",
                f"A year gives exp({format_decimal(eta, 4)}) = {exp(eta):.4f} claims.",
                f"{months} months give {months}/12 of that, **{expected_claims:.3f}**.",
            )
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("exam-1-interaction", "Interpret the interaction", "read", level=3, points=4)
def generate_exam_1_interaction(draw: Draw) -> Problem:
    case = draw_case(draw)
    coefs = case.coefs
    ratio = exp(coefs[SPORTS_TERM] + coefs[INTERACTION_TERM])
    wrong_answers = [
        Wrong(exposure.RATIO_FOR_CHANGE, 100 * ratio, "That is the level, and not the increase."),
        Wrong(
            exposure.NO_INTERACTION, 100 * (exp(coefs[SPORTS_TERM]) - 1), "That holds for an adult."
        ),
        Wrong(
            exposure.WRONG_CONTRAST,
            100 * (ratio * exp(coefs[YOUNG_TERM]) - 1),
            "Both drivers are young, so that term is the same for both.",
        ),
        Wrong(exposure.LOG_SCALE_EFFECT, 100 * log(ratio), "That is the change on the log scale."),
    ]
    return Problem(
        prompt=[
            "This frequency model has a log link, and sedan is the reference level of `vehicle`.",
            case.coefficient_output,
            "For a young driver, by what percentage is the expected frequency higher in a sports "
            "car than in a sedan, all else being equal? Write 25 for 25%.",
        ],
        data={"coefs": coefs},
        answer=Number(100 * (ratio - 1), 1, wrong_answers, percent=True),
        takeaway="With an interaction, a main effect alone speaks only for the reference level.",
        hints=["Which terms differ between the two policies?", "Turn their sum into a ratio."],
        solution=[
            f"Two terms differ. exp({coefs[SPORTS_TERM]:.4f} + {coefs[INTERACTION_TERM]:.4f}) = "
            f"{ratio:.4f}, an increase of **{100 * (ratio - 1):.1f}%**."
        ],
    )


@add_version(2)
@exercise("exam-1-dropped-level", "Explain a dot", "write", level=3, points=3)
def generate_exam_1_dropped_level(draw: Draw) -> Problem:
    case = draw_case(draw)
    term = next(name for name, value in case.coefs.items() if value == 0 and "[" in name)
    factor, level = term.rstrip("]").split("[")
    reference = REFERENCE_LEVELS[factor]
    return Problem(
        prompt=[
            case.coefficient_output,
            f"An underwriter sees the dot beside `{format_r_column_name(term)}` and says: “So "
            f"{factor} has been proved not to matter, and those policies get no price.” Correct "
            "this.",
        ],
        data={"factor": factor, "level": level, "reference": reference},
        answer=Written(
            [
                f"Says that the dot is a zero, so {level} is priced like the reference, "
                f"{reference}.",
                f"Says that the lasso decides level by level, and that {factor} is still in use.",
                "Says that a zero proves nothing: another sample or λ might keep the term.",
            ]
        ),
        hints=["What is each level compared with?", "Look at the factor's other levels."],
        solution=[
            f"The dot is a coefficient of zero, so {level} gets the same rate as {reference}, the "
            "level that it is compared with. The lasso decides level by level, and not every level "
            f"is zero, so {factor} is still in the model. Nor is a dot proof: the difference was "
            "too small to earn its place in this sample at this penalty, and with more data it "
            "might be kept."
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("exam-1-paired-folds", "Compare with the baseline", "calculate", level=3, points=5)
def generate_exam_1_paired_folds(draw: Draw) -> Problem:
    case = draw_case(draw)
    comparison = paired_folds(case.baseline_fold_deviances, case.lasso_fold_deviances)
    mean_difference_per_thousand, wins = (
        1000 * float(np.mean(comparison.differences)),
        comparison.wins,
    )
    wrong_answers = [
        Wrong(
            comparing.REVERSED_DIFFERENCE,
            (-mean_difference_per_thousand, wins),
            "Take the lasso minus the unpenalized GLM.",
        ),
        Wrong(
            comparing.LOSSES_AS_WINS,
            (mean_difference_per_thousand, 5 - wins),
            "The lower deviance wins a fold.",
        ),
        Wrong(
            tuning.FOLDS_SUMMED,
            (5 * mean_difference_per_thousand, wins),
            "That is the sum of the differences.",
        ),
    ]
    return Problem(
        prompt=[
            "The lasso at `lambda.min` and an unpenalized GLM with the same terms and offset are "
            "scored on the same five equal folds. These are their mean held-out deviances.",
            format_fold_table(case),
            "What is the mean difference, lasso minus GLM, multiplied by 1,000? In how many folds "
            "is the lasso better?",
        ],
        data={"baseline": case.baseline_fold_deviances, "lasso": case.lasso_fold_deviances},
        answer=Number(
            (mean_difference_per_thousand, wins),
            2,
            wrong_answers,
            names=("difference × 1,000", "folds"),
        ),
        takeaway="The folds differ from each other far more than the two models do.",
        hints=["Subtract within each fold, and keep the signs.", "A negative difference is a win."],
        solution=[
            "Multiplied by 1,000, the differences are "
            f"{format_values(1000 * comparison.differences, 1)}. Their mean is "
            f"**{format_decimal(mean_difference_per_thousand, 2)}**, and **{wins}** are negative."
        ],
    )


@exercise("exam-1-evidence", "Say what that shows", "choose", level=3, points=4)
def generate_exam_1_evidence(draw: Draw) -> Problem:
    wrong_answers = [
        Wrong(
            comparing.WINS_AS_SIGNIFICANCE,
            "The model that wins more of the five folds is significantly better.",
            "The folds share their fitting rows, and a count of wins is no significance test.",
        ),
        Wrong(
            tuning.CLOSE_AS_EQUIVALENT,
            "The scores are so close that the two models are proved equally accurate.",
            "Failing to see a difference doesn't prove that there is none.",
        ),
        Wrong(
            comparing.TUNING_NOT_NESTED,
            "They score alike, and if anything the comparison flatters the GLM.",
            "Ask which of the two had a setting chosen by these very folds.",
        ),
    ]
    expected = "They score alike, and if anything the comparison flatters the lasso."
    return Problem(
        prompt=[
            "The lasso's mean deviance differs from the unpenalized GLM's by well under 1%. Its λ "
            "was chosen on the same five folds that gave those scores. What may you conclude?"
        ],
        answer=Choice(draw, expected, wrong_answers),
        takeaway="To remove that small edge, repeat the tuning inside each fold.",
        hints=["Were the held-out folds used for anything else?", "What can five folds prove?"],
        solution=["λ was picked for doing well on these folds, and the GLM had no such help."],
    )


@add_version(2)
@exercise("exam-1-recommendation", "Write the recommendation", "write", level=3, points=6)
def generate_exam_1_recommendation(draw: Draw) -> Problem:
    case = draw_case(draw)
    scores: TableColumns = {
        "Model": ["Unpenalized GLM", "Lasso at lambda.min"],
        "Terms": [12, case.nonzero_counts[0]],
        "Cross-validated deviance": [
            case.baseline_fold_deviances.mean(),
            case.lasso_fold_deviances.mean(),
        ],
    }
    return Problem(
        prompt=[
            format_table(scores, 3),
            case.coefficient_output,
            "The test policies have not been opened. Write a paragraph for the head of pricing, "
            "who is not a statistician and wants a rating table that is easy to maintain. "
            "Recommend a model, say what drives claims, and say what should happen next.",
        ],
        data={"terms": case.nonzero_counts[0]},
        answer=Written(
            [
                "Makes one clear recommendation.",
                "Says that the two predict about equally well, and claims no proven gain.",
                "Justifies the choice by the business need for a simple table.",
                "Names the main drivers, as associations and not as causes.",
                "Calls for one assessment on the test policies, and for monitoring afterwards.",
                "Uses no unexplained jargon.",
            ]
        ),
        hints=[
            "Lead with the decision.",
            "When accuracy is level, what else does the reader value?",
        ],
        solution=[
            f"I recommend the simpler model, with {case.nonzero_counts[0]} rating terms in place "
            "of 12. On policies held back from fitting, the two predicted claims about equally "
            "well, so the gain is a shorter table and not better accuracy. Claims are more "
            "frequent for young drivers, above all in sports cars, and in the city; these are "
            "patterns in our book, and need not be causes. Before we use it, I will check it once "
            "on policies that played no part in the choice. After that we should compare actual "
            "with expected claims each quarter, and refit if the mix of business changes."
        ],
    )


PARTS = [
    PartDefinition(
        generate_exam_1_specification,
        Outcome.OFFSETS_AND_WEIGHTS,
        [Section("09", "Offset against weight")],
    ),
    PartDefinition(
        generate_exam_1_predictors,
        Outcome.PROBLEM_DEFINITION,
        [
            Section("04", "Fields recorded after the outcome"),
            Section("04", "Checking the data first"),
        ],
    ),
    PartDefinition(
        generate_exam_1_tuning_output,
        Outcome.REGULARIZATION,
        [
            Section("06", "The minimum and the threshold"),
            Section("12", "Reading the tuning output"),
        ],
    ),
    PartDefinition(
        generate_exam_1_tuning_plot,
        Outcome.REGULARIZATION,
        [Section("12", "Reading the tuning output"), Section("03", "Bias and variance")],
    ),
    PartDefinition(
        generate_exam_1_expected_claims,
        Outcome.OFFSETS_AND_WEIGHTS,
        [
            Section("09", "An offset has a coefficient of one"),
            Section("09", "Reading coefficients under a log link"),
        ],
    ),
    PartDefinition(
        generate_exam_1_interaction, Outcome.COEFFICIENTS, [Section("09", "Reading interactions")]
    ),
    PartDefinition(
        generate_exam_1_dropped_level,
        Outcome.COEFFICIENTS,
        [
            Section("09", "Lasso picks levels and not factors"),
            Section("12", "Reading coefficients"),
        ],
    ),
    PartDefinition(
        generate_exam_1_paired_folds,
        Outcome.GLM_SELECTION,
        [Section("07", "Differences fold by fold")],
    ),
    PartDefinition(
        generate_exam_1_evidence,
        Outcome.GLM_SELECTION,
        [Section("07", "Tuning inside the resampling")],
    ),
    PartDefinition(
        generate_exam_1_recommendation,
        Outcome.COMMUNICATION,
        [Section("12", "Writing a recommendation")],
    ),
]
PAPER = Paper("Practice exam 1", [Task(part.exercise.title, [part]) for part in PARTS])
