"""Exercises on the penalty: λ, α, standardizing, and the trade of bias against variance."""

from functools import cache
from math import log

import numpy as np

from ...core.formatting import format_decimal
from ...core.typing import FloatArray
from ...stats import get_family
from ..answers import Choice, Function, Number, Written, Wrong
from ..catalog import Problem, add_version, exercise
from ..draws import Draw
from ..markdown import format_code, format_steps, format_table, format_values
from ..mistakes import penalties
lazy from ...data import diabetes
lazy from ...glm import fit_path
lazy from ...views import Picture, curves

ALPHA_RANGE_FEEDBACK = (
    "α is the lasso's share of the penalty. Check which end of its range is which."
)


@add_version(2)
@exercise("name-the-penalty", "Name the penalty", "choose", level=1)
def generate_name_the_penalty(draw: Draw) -> Problem:
    if draw.uses_worked_figures:
        alphas = [0.4, 0, 1]
    else:
        alphas = draw.shuffled([draw.number(0.05, 0.95, 0.05), 0, 1])
        draw.require(0.5 not in alphas)

    def format_names(
        name_at_alpha_zero: str, name_at_intermediate_alpha: str, name_at_alpha_one: str
    ) -> str:
        names = {0.0: name_at_alpha_zero, 1.0: name_at_alpha_one}
        return ", ".join(
            names.get(alpha, name_at_intermediate_alpha) for alpha in alphas
        ).capitalize()

    nearest_pure_name = "ridge" if sorted(alphas)[1] < 0.5 else "lasso"
    wrong_answers = [
        Wrong(
            penalties.RIDGE_FOR_LASSO,
            format_names("lasso", "elastic net", "ridge"),
            ALPHA_RANGE_FEEDBACK,
        ),
        Wrong(
            penalties.MIXTURE_AS_PURE_PENALTY,
            format_names("ridge", nearest_pure_name, "lasso"),
            "Being nearer one end isn't being at it.",
        ),
        Wrong(
            penalties.ALPHA_FOR_LAMBDA,
            format_names("no penalty", "elastic net", "lasso"),
            "It is λ = 0 that removes the penalty. α only sets the mixture.",
        ),
    ]
    return Problem(
        prompt=[
            f"Three models have the same λ > 0, and α = {format_values(alphas[:2])} and "
            f"{alphas[2]}. In that order, what are they?"
        ],
        data={"alphas": alphas},
        answer=Choice(draw, format_names("ridge", "elastic net", "lasso"), wrong_answers),
        takeaway="α sets the kind of penalty, and λ its strength.",
        hints=["α is a share of the penalty.", "It is the share that goes on absolute values."],
        solution=[
            "α = 1 is all lasso, α = 0 is all ridge, and anything between is an elastic net."
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("glm-prediction", "From coefficients to a prediction", "calculate", level=1)
def generate_glm_prediction(draw: Draw) -> Problem:
    intercept, urban_coef = draw.number(-2.6, -1.5, 0.1), draw.number(0.2, 0.6, 0.05)
    slope, age = draw.number(0.02, 0.08, 0.01), draw.integer(3, 12)
    family, other_family = map(get_family, draw.shuffled(["binomial", "poisson"]))
    response_by_link = {
        "logit": "probability of a claim",
        "log": "number of claims in a year",
    }
    eta = intercept + urban_coef + slope * age
    inverse_link_formula = "1 / (1 + exp(−η))" if family.is_probability else "exp(η)"
    wrong_answers = [
        Wrong(penalties.NO_INVERSE_LINK, eta, "That is the linear predictor. Now undo the link."),
        Wrong(
            penalties.WRONG_LINK,
            other_family.apply_inverse_link(eta),
            f"You undid a {other_family.link_name} link.",
        ),
        Wrong(
            penalties.NO_INTERCEPT,
            family.apply_inverse_link(eta - intercept),
            "Every row gets the intercept too.",
        ),
    ]
    names = ["(Intercept)", "urban (1 or 0)", "vehicle age (years)"]
    coefs = [intercept, urban_coef, slope]
    return Problem(
        prompt=[
            f"A GLM with a {family.link_name} link predicts the "
            f"{response_by_link[family.link_name]}.",
            format_table({"Term": names, "Coefficient": coefs}, 2),
            f"What does it predict for an urban vehicle that is {age} years old?",
        ],
        data={"link": family.link_name, "coefs": coefs, "age": age},
        answer=Number(family.apply_inverse_link(eta), 4, wrong_answers),
        takeaway="A penalty changes how the coefficients are found, never how they are used.",
        hints=[
            "Add up the linear predictor, η.",
            "The link turns a mean into η. Go the other way.",
        ],
        solution=[
            f"η = {format_decimal(intercept)} + {urban_coef} + {slope} × {age} = "
            f"{format_decimal(eta)}, and the prediction is {inverse_link_formula} = "
            f"**{family.apply_inverse_link(eta):.4f}**."
        ],
    )


def compute_penalty(coefs: FloatArray, lam: float, alpha: float) -> float:
    return lam * (alpha * np.abs(coefs).sum() + (1 - alpha) * (coefs**2).sum() / 2)


@add_version(2, fixes_tolerance=True)
@exercise("penalty-by-hand", "The penalty by hand", "calculate", level=2)
def generate_penalty_by_hand(draw: Draw) -> Problem:
    coefs, intercept = draw.numbers(-1.5, 1.5, 0.1, 3), draw.number(-2.5, -1, 0.1)
    draw.require(coefs.min() < 0 < coefs.max() and coefs.all())
    lam, alpha = draw.choice([0.05, 0.1, 0.15, 0.3]), draw.choice([0.2, 0.25, 0.4, 0.6, 0.75, 0.8])
    absolute_sum = np.abs(coefs).sum()
    sum_of_squares = (coefs**2).sum()
    penalty_value = compute_penalty(coefs, lam, alpha)
    wrong_answers = [
        Wrong(
            penalties.PENALIZED_INTERCEPT,
            compute_penalty(np.append(coefs, intercept), lam, alpha),
            "You penalized the intercept. It is free, so that the overall level isn't pulled to 0.",
        ),
        Wrong(
            penalties.RIDGE_FOR_LASSO, compute_penalty(coefs, lam, 1 - alpha), ALPHA_RANGE_FEEDBACK
        ),
        Wrong(
            penalties.ALPHA_FOR_LAMBDA, compute_penalty(coefs, alpha, lam), "You swapped α and λ."
        ),
        Wrong(
            penalties.RIDGE_HALF_OMITTED,
            penalty_value + lam * (1 - alpha) * sum_of_squares / 2,
            "The squares are halved.",
        ),
        Wrong(
            penalties.SIGNED_PENALTY,
            penalty_value - lam * alpha * (absolute_sum - coefs.sum()),
            "You let a negative coefficient lower the penalty. Only its size counts.",
        ),
    ]
    return Problem(
        prompt=[
            f"A logistic elastic net has λ = {lam} and α = {alpha}. On standardized predictors its "
            f"intercept is {format_decimal(intercept)}, and its slopes are {format_values(coefs)}.",
            "Evaluate its penalty, λ [ α Σ|b| + (1 − α) Σb² / 2 ], over the coefficients b that "
            "are penalized.",
        ],
        data={"lam": lam, "alpha": alpha, "intercept": intercept, "slopes": coefs},
        answer=Number(penalty_value, 4, wrong_answers),
        takeaway="The fit pays this only because the slopes cut its lack of fit by more.",
        hints=["One of the four coefficients is never penalized.", "Find Σ|b| and Σb² first."],
        solution=[
            format_steps(
                f"Without the intercept, Σ|b| = {format_decimal(absolute_sum)} and Σb² = "
                f"{format_decimal(sum_of_squares)}.",
                f"{lam} × [{alpha} × {format_decimal(absolute_sum)} + {format_decimal(1 - alpha)} "
                f"× {format_decimal(sum_of_squares)} / 2] = **{penalty_value:.4f}**.",
            )
        ],
    )


@exercise("lambda-at-its-ends", "λ at its two ends", "choose", level=2)
def generate_lambda_limits(draw: Draw) -> Problem:
    mean, predictor_count = 50 * draw.integer(40, 160), draw.integer(8, 25)
    unpenalized_text, intercept_only_text = "the least-squares fit", f"${mean:,} for every claim"
    direction_feedback = "λ multiplies the penalty, so a larger λ shrinks more."
    wrong_answers = [
        Wrong(
            penalties.PENALIZED_INTERCEPT,
            f"At λ = 0, {unpenalized_text}; at a huge λ, $0 for every claim.",
            "Every slope goes to zero, but one coefficient isn't penalized.",
        ),
        Wrong(
            penalties.LAMBDA_BACKWARDS,
            f"At λ = 0, {intercept_only_text}; at a huge λ, {unpenalized_text}.",
            direction_feedback,
        ),
        Wrong(
            penalties.LAMBDA_BACKWARDS,
            f"At λ = 0, $0 for every claim; at a huge λ, {unpenalized_text}.",
            direction_feedback,
        ),
        Wrong(
            penalties.ALPHA_FOR_LAMBDA,
            "At λ = 0, slopes shrunk as by ridge; at a huge λ, slopes shrunk as by lasso.",
            "Ridge is α = 0. With λ = 0, neither kind of penalty counts.",
        ),
    ]
    return Problem(
        prompt=[
            f"A Gaussian lasso with {predictor_count} predictors is fitted to 2,000 claims, whose "
            f"mean is ${mean:,}. What does it predict at λ = 0, and what at a huge λ?"
        ],
        data={"mean": mean, "predictors": predictor_count},
        answer=Choice(
            draw,
            f"At λ = 0, {unpenalized_text}; at a huge λ, {intercept_only_text}.",
            wrong_answers,
        ),
        takeaway="A path runs from the model with only an intercept to the unpenalized one.",
        hints=["What is left of the objective at λ = 0?", "Which coefficient does λ never touch?"],
        solution=[
            "At λ = 0 only the squared error is left. A huge λ sets every slope to zero, and the "
            f"free intercept is then the mean, ${mean:,}."
        ],
    )


def apply_soft_threshold(b: float | FloatArray, lam: float | FloatArray) -> FloatArray:
    """Return the lasso coefficient for an orthonormal predictor with least-squares slope `b`."""
    return np.sign(b) * np.maximum(np.abs(b) - lam, 0)


@add_version(2)
@exercise("soft-threshold-function", "Shrink as the lasso does", "code", level=2)
def generate_soft_threshold_function(draw: Draw) -> Problem:
    ranges = [(1, 3), (-3, -1), (0.1, 0.4), (-0.4, -0.1), (4, 6)]
    cases = [(draw.number(*bounds, 0.1), draw.number(0.5, 0.9, 0.1)) for bounds in ranges]
    wrong_answers = [
        Wrong(
            penalties.SHRUNK_PAST_ZERO,
            lambda b, lam: b - np.sign(b) * lam,
            "A small coefficient comes out with the opposite sign. It should stop at zero.",
        ),
        Wrong(
            penalties.SHRINKAGE_SIGN,
            lambda b, lam: max(b - lam, 0),
            "That works for a positive b. A negative one should move up toward zero.",
        ),
        Wrong(
            penalties.SHRINKAGE_SIGN, lambda b, lam: max(abs(b) - lam, 0), "Give it its sign back."
        ),
        Wrong(
            penalties.RIDGE_FOR_LASSO,
            lambda b, lam: b / (1 + lam),
            "Ridge scales; lasso subtracts.",
        ),
    ]
    if draw.version >= 2:
        lam = draw.number(1.2, 2.4, 0.1)
        slope_just_above_lambda = round(lam + draw.number(0.1, 0.4, 0.1), 1)
        cases += [
            (-slope_just_above_lambda, lam),
            (lam, lam),
            (0.0, lam),
            (slope_just_above_lambda, 0.0),
        ]
        cases += [(round(lam - 0.2, 1), lam), (0.3, 0.1)]
        wrong_answers += [
            Wrong(
                None,
                lambda b, lam: b if abs(b) > lam else 0,
                "A coefficient that survives is shrunk too.",
            ),
            Wrong(
                penalties.SHRINKAGE_SIGN,
                lambda b, lam: b - lam if abs(b) > lam else 0,
                "A negative b should move up toward zero, and not down.",
            ),
            Wrong(
                None,
                lambda b, lam: b - np.sign(b) * lam if abs(b) > lam else b,
                "A small coefficient should end at zero, and not stay as it was.",
            ),
            Wrong(
                None,
                lambda b, lam: apply_soft_threshold(b, lam / 2),
                "The distance moved is the whole of lam.",
            ),
            Wrong(
                None,
                lambda b, lam: b - np.sign(b) * lam if abs(b) > 2 * lam else 0,
                "Compare the size of b with lam before you shrink it, and not after.",
            ),
        ]
    return Problem(
        prompt=[
            "With standardized, uncorrelated predictors, the Gaussian lasso moves each "
            "least-squares coefficient `b` a distance `lam` toward zero, and stops if it gets "
            "there. Given those two numbers, return the lasso's coefficient.",
            "`abs(x)` drops a number's sign, `np.sign(x)` is that sign as 1 or −1, and `max(x, y)` "
            "is the larger of two numbers.",
        ],
        data={"cases": cases},
        answer=Function("shrink", apply_soft_threshold, cases, wrong_answers),
        takeaway="Stopping at zero is how the lasso comes to select predictors.",
        hints=[
            "Shrink the size, `abs(b)`, first.",
            "Stop it at 0, and then give it its sign back.",
        ],
        solution=[
            format_code("""
                def shrink(b, lam):
                    return np.sign(b) * max(abs(b) - lam, 0)
            """)
        ],
    )


def plot_coefficient_paths(names: list[str], unpenalized_coefs: FloatArray, alpha: int) -> Picture:
    lambdas = np.geomspace(0.01, 10, 200)[:, None]
    coefs = (
        apply_soft_threshold(unpenalized_coefs, lambdas)
        if alpha
        else unpenalized_coefs / (1 + lambdas)
    )
    end_description = (
        "each reaches exactly zero at its own λ" if alpha else "all near zero, and none reaches it"
    )
    start_description = ", ".join(
        f"{name} at {format_decimal(b)}" for name, b in zip(names, unpenalized_coefs, strict=True)
    )
    return curves(
        {"λ": lambdas[:, 0], **dict(zip(names, coefs.T, strict=True))},
        x="λ",
        log_x=True,
        mark_y={"zero": 0},
        ylabel="Standardized coefficient",
        title="Coefficient paths",
        alt=(
            f"Three coefficient paths start near these values: {start_description}. As λ grows, "
            f"{end_description}."
        ),
    )


@exercise("read-the-paths", "Read a plot of paths", "read", level=2)
def generate_read_the_paths(draw: Draw) -> Problem:
    names = draw.sample(["age", "mileage", "tenure", "income", "deductible"], 3)
    unpenalized_coefs = np.array(
        [-draw.number(2.2, 3, 0.1), draw.number(1.2, 1.8, 0.1), draw.number(0.3, 0.7, 0.1)]
    )
    unpenalized_coefs *= draw.choice([1, -1])
    alpha, order = draw.integer(0, 1), np.argsort(names)
    penalty_name, other_penalty_name = ("lasso", "ridge") if alpha else ("ridge", "lasso")
    sorted_names = [names[index] for index in order]
    penalty_feedback = "Look at whether the paths land exactly on zero, or only come near it."
    strength_feedback = "An effect's strength is its distance from zero, whichever side it is on."
    wrong_answers = [
        Wrong(
            penalties.RIDGE_FOR_LASSO,
            f"It is {other_penalty_name}, and {names[0]} has the strongest effect.",
            penalty_feedback,
        ),
        Wrong(
            penalties.STRONGEST_EFFECT,
            f"It is {penalty_name}, and {names[1]} has the strongest effect.",
            strength_feedback,
        ),
        Wrong(
            None,
            f"It is {other_penalty_name}, and {names[1]} has the strongest effect.",
            f"{penalty_feedback} {strength_feedback}",
        ),
    ]
    return Problem(
        prompt=[
            "The plot below follows three standardized coefficients as λ grows. Is the penalty "
            "ridge or lasso, and which predictor has the strongest effect per standard deviation?"
        ],
        data={
            "names": sorted_names,
            "at_smallest_lambda": unpenalized_coefs[order],
            "reach_zero": bool(alpha),
        },
        figure=lambda: plot_coefficient_paths(sorted_names, unpenalized_coefs[order], alpha),
        answer=Choice(
            draw, f"It is {penalty_name}, and {names[0]} has the strongest effect.", wrong_answers
        ),
        takeaway="Lasso paths land on zero one by one. Ridge paths only approach it.",
        hints=["Look at the right-hand end for the penalty.", "Look at the left for the effects."],
        solution=[
            f"The paths {'land exactly on' if alpha else 'never quite reach'} zero, so it is "
            f"{penalty_name}. The one farthest from zero is {names[0]}, near "
            f"{format_decimal(unpenalized_coefs[0])}."
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("standardized-coefficients", "Put coefficients on one scale", "calculate", level=2)
def generate_standardized_coefficients(draw: Draw) -> Problem:
    coefs = np.array([draw.number(0.002, 0.009, 0.001), draw.number(20, 60, 5)])
    sds = np.array([draw.number(3000, 7000, 500), draw.number(0.2, 0.4, 0.05)])
    wrong_answers = [
        Wrong(
            penalties.UNSTANDARDIZED_COEFFICIENTS,
            coefs,
            "Those are per mile and per claim, so their sizes depend on the units chosen.",
        ),
        Wrong(
            penalties.SCALED_BACKWARDS, coefs / sds, "It is the column that is divided by its SD."
        ),
        Wrong(penalties.STANDARDIZED_SWAPPED, (coefs * sds)[::-1], "Check which number is which."),
    ]
    names = ["mileage (miles)", "prior claims (count)"]
    return Problem(
        prompt=[
            "A linear model of annual cost, in dollars, has these two predictors.",
            format_table({"Predictor": names, "Coefficient": coefs, "Standard deviation": sds}),
            "Before a penalty is applied, each predictor is divided by its standard deviation. "
            "Which coefficients give the same predictions on that scale?",
        ],
        data={"coefs": coefs, "sds": sds},
        answer=Number(coefs * sds, 2, wrong_answers, names=("mileage", "prior claims")),
        takeaway="Left in miles, mileage's tiny coefficient would all but escape the penalty.",
        hints=[
            "One unit of a standardized predictor is one SD.",
            "What does one SD add to the cost?",
        ],
        solution=[
            f"One SD more of {name} adds {format_decimal(b)} × {format_decimal(sd)} = "
            f"**{b * sd:.2f}** dollars."
            for name, b, sd in zip(["mileage", "prior claims"], coefs, sds, strict=True)
        ],
    )


@exercise("bias-against-variance", "Trade bias for variance", "calculate", level=3)
def generate_bias_against_variance(draw: Draw) -> Problem:
    lambdas, noise_variance = np.array([0, 0.1, 1, 10]), draw.integer(20, 40)
    bias = np.array([0, *np.cumsum(draw.numbers(0.5, 2, 0.5, 3))])
    variance = np.cumsum(draw.numbers(1, 5, 0.5, 4))[::-1]
    errors = bias**2 + variance + noise_variance
    best_index = errors.argmin()
    draw.require(best_index in (1, 2) and np.sort(errors)[1] > errors[best_index])
    unsquared_bias_errors = bias + variance + noise_variance
    wrong_answers = [
        Wrong(
            penalties.BIAS_NOT_SQUARED,
            (lambdas[unsquared_bias_errors.argmin()], unsquared_bias_errors.min()),
            "The error is in squared units, so the bias must be squared before it is added.",
        ),
        Wrong(
            penalties.NO_NOISE,
            (lambdas[best_index], errors[best_index] - noise_variance),
            "A new claim has noise of its own.",
        ),
        Wrong(
            penalties.BIAS_OR_VARIANCE_ONLY, (0, errors[0]), "No bias doesn't mean the least error."
        ),
        Wrong(
            penalties.BIAS_OR_VARIANCE_ONLY,
            (10, errors[3]),
            "The least variance comes at a price in bias.",
        ),
    ]
    return Problem(
        prompt=[
            "A simulation refits ridge to many training sets, and records the bias and the "
            "variance of its prediction for one risk. That risk's claims vary about their true "
            f"mean with a variance of {noise_variance}.",
            format_table({"λ": lambdas, "Bias": -bias + 0.0, "Variance": variance}),
            "Which λ has the lowest expected squared error on a new claim, and what is that error?",
        ],
        data={
            "lambdas": lambdas,
            "bias": -bias + 0.0,
            "variance": variance,
            "noise": noise_variance,
        },
        answer=Number(
            (lambdas[best_index], errors[best_index]), None, wrong_answers, names=("λ", "error")
        ),
        takeaway="A little bias is worth taking when it buys a larger fall in variance.",
        hints=[
            "The expected squared error has three parts.",
            "They are bias², variance and noise.",
        ],
        solution=[
            f"Bias² + variance + {noise_variance} gives {format_values(errors)}. The least is "
            f"**{format_decimal(errors[best_index])}**, at λ = "
            f"**{format_decimal(lambdas[best_index])}**."
        ],
    )


@exercise("lambda-between-libraries", "Carry λ to another library", "calculate", level=3)
def generate_lambda_between_libraries(draw: Draw) -> Problem:
    row_count, lam = 100 * draw.integer(3, 20), draw.number(0.02, 0.3, 0.02)
    wrong_answers = [
        Wrong(
            penalties.LAMBDA_CONVERSION,
            lam,
            "One objective averages the errors and the other sums them.",
        ),
        Wrong(
            penalties.LAMBDA_CONVERSION,
            row_count * lam,
            "You dealt with the n, but not with the 2.",
        ),
        Wrong(penalties.LAMBDA_CONVERSION, 2 * lam, "You dealt with the 2, but not with the n."),
    ]
    return Problem(
        prompt=[
            f"One library fits the lasso to n = {row_count:,} rows by minimizing RSS / (2n) + λ "
            f"Σ|b|, where RSS is the sum of squared residuals. Tuning there chose λ = {lam}.",
            "A textbook's code minimizes RSS + k Σ|b|, on the same standardized columns. Which k "
            "gives the same coefficients?",
        ],
        data={"rows": row_count, "lam": lam},
        answer=Number(2 * row_count * lam, None, wrong_answers),
        takeaway="A value of λ means nothing without the objective that it belongs to.",
        hints=[
            "Multiplying a whole objective by a positive number doesn't move its minimum.",
            "Multiply the first so that it starts with plain RSS.",
        ],
        solution=[
            "Multiplied by 2n, the first objective is RSS + 2nλ Σ|b|. So k = "
            f"2 × {row_count:,} × {lam} = **{format_decimal(2 * row_count * lam)}**."
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("stepwise-aic-and-bic", "One step of stepwise selection", "calculate", level=3)
def generate_stepwise_aic_and_bic(draw: Draw) -> Problem:
    row_count, level_count = 500 * draw.integer(2, 12), draw.integer(4, 7)
    deviance_decrease = round((level_count - 1) * draw.number(2.6, 6, 0.1), 1)
    penalties_per_coef = np.array([2, log(row_count)])
    criterion_changes = (level_count - 1) * penalties_per_coef - deviance_decrease
    dummy_count_feedback = (
        "Count the coefficients: a factor needs one for each level but the reference."
    )
    wrong_answers = [
        Wrong(
            penalties.FACTOR_COEFFICIENT_COUNT,
            penalties_per_coef - deviance_decrease,
            dummy_count_feedback,
        ),
        Wrong(
            penalties.FACTOR_COEFFICIENT_COUNT,
            level_count * penalties_per_coef - deviance_decrease,
            dummy_count_feedback,
        ),
        Wrong(
            penalties.AIC_FOR_BIC,
            criterion_changes[::-1],
            "It is BIC whose charge grows with the sample.",
        ),
        Wrong(
            penalties.CRITERION_CHANGE_REVERSED,
            -criterion_changes,
            "Give new minus old, so that a fall is negative.",
        ),
    ]
    return Problem(
        prompt=[
            f"A Poisson GLM is fitted to n = {row_count:,} policies. Adding region, a factor with "
            f"{level_count} levels, lowers its deviance by {deviance_decrease}. For each "
            "coefficient, AIC charges 2 and BIC charges ln n.",
            "By how much does each criterion change, new minus old?",
        ],
        data={"rows": row_count, "levels": level_count, "fall": deviance_decrease},
        answer=Number(
            criterion_changes,
            2,
            wrong_answers,
            tolerance=0.035,
            exact=["AIC"],
            names=("AIC", "BIC"),
        ),
        takeaway="Stepwise takes region unshrunk or not at all. A penalty can go halfway.",
        hints=[
            "How many coefficients does region add?",
            "Each change is the charge less the fall.",
        ],
        solution=[
            f"Region adds {level_count - 1} coefficients. AIC changes by 2 × {level_count - 1} − "
            f"{deviance_decrease} = **{format_decimal(criterion_changes[0], 2)}**, and BIC by "
            f"{log(row_count):.4f} × {level_count - 1} − {deviance_decrease} = "
            f"**{format_decimal(criterion_changes[1], 2)}**. Lower is better, so AIC adds region "
            "and BIC doesn't."
        ],
    )


# At each, the count is the same 2% to either side, and differs from every wrong answer.
LASSO_LAMBDAS = (1.2, 1.5, 2, 2.5, 4, 7, 8, 9, 10, 11, 12, 14, 16, 18, 20, 22, 25, 28, 32, 35)


@cache
def count_nonzero_slopes(alpha: float, lam: float) -> int:
    patients = diabetes()
    return int(fit_path(patients.X, patients.y, alpha=alpha, lambdas=[lam]).nonzero[0])


@add_version(2)
@exercise("count-what-the-lasso-keeps", "Fit a lasso yourself", "analyse", level=2)
def generate_count_what_the_lasso_keeps(draw: Draw) -> Problem:
    if draw.version == 1:
        lam = draw.choice([2.5, 5, 10, 12, 18, 25, 35])
    else:
        lam = draw.choose_case(LASSO_LAMBDAS)
    nonzero_count = count_nonzero_slopes(1, lam)
    wrong_answers = [
        Wrong(
            penalties.RIDGE_FOR_LASSO,
            count_nonzero_slopes(0, lam),
            f"A fit that keeps everything is ridge. {ALPHA_RANGE_FEEDBACK}",
        ),
        Wrong(
            penalties.INTERCEPT_AS_PREDICTOR,
            nonzero_count + 1,
            "The intercept is not one of the predictors.",
        ),
        Wrong(
            penalties.COUNTED_ZEROS,
            count_nonzero_slopes(0, lam) - nonzero_count,
            "That is how many were set to zero.",
        ),
    ]
    return Problem(
        prompt=[
            "`X, y = h.data.diabetes()` loads ten measurements of 442 patients, and how far each "
            "one's disease had progressed a year later.",
            "Fit a Gaussian lasso with `h.fit_path`. How many predictors does it keep at λ = "
            f"{lam}?",
        ],
        data={"lam": lam},
        answer=Number(nonzero_count, None, wrong_answers),
        takeaway="Try a larger λ, and then α = 0, and watch the count.",
        hints=["`path = h.fit_path(X, y, alpha=...)`", "`path.coef(lam)` lists the coefficients."],
        solution=[
            format_code(f"X, y = h.data.diabetes()\nh.fit_path(X, y, alpha=1).coef({lam})"),
            f"Apart from the intercept, **{nonzero_count}** of the ten coefficients are not zero.",
        ],
    )


@exercise("why-penalize-memo", "Why accept a worse fit?", "write", level=3)
def generate_why_penalize_memo(draw: Draw) -> Problem:
    predictor_count, claim_count = draw.integer(35, 60), 50 * draw.integer(6, 10)
    return Problem(
        prompt=[
            f"You propose an elastic net for {claim_count} claims with {predictor_count} "
            "correlated predictors. A colleague objects: “Its training deviance is worse than the "
            "ordinary GLM's, and its coefficients are biased. Why would we want that?”",
            "Reply. Include what λ and α do, and how you would choose them.",
        ],
        data={"claims": claim_count, "predictors": predictor_count},
        answer=Written(
            [
                "Agrees that the training fit is worse, and says that this is expected.",
                "Explains that a little bias can buy less variance, and so better predictions.",
                "Says that λ sets the penalty's strength, and α the mix of lasso and ridge.",
                "Chooses both by cross-validation, and compares with the GLM on held-out claims.",
            ]
        ),
        hints=["Can any penalty improve the training deviance?", "What varies between samples?"],
        solution=[
            "Both points are true, and both are by design: the ordinary GLM has the lowest "
            f"training deviance possible. But with {predictor_count} correlated predictors and "
            f"only {claim_count} claims, it fits noise, and its coefficients would swing from one "
            "sample to the next. The penalty accepts some bias to cut that variance, which can "
            "improve predictions for new claims. λ sets how hard the coefficients are shrunk, and "
            "α the mix of lasso, which drops predictors, and ridge, which keeps them all. I would "
            "choose both by cross-validation, and keep the ordinary GLM if it does as well on the "
            "same held-out claims."
        ],
    )
