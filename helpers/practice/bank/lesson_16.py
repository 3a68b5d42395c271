"""Exercises on features, information criteria and stepwise selection."""

import math

import numpy as np
lazy import pandas as pd

from ...core.formatting import format_decimal
from ..answers import Choice, Number, Select, Written, Wrong
from ..catalog import Problem, exercise
from ..draws import Draw
from ..markdown import TableColumns, format_output, format_steps, format_table
from ..mistakes import features
lazy from ...glm import Drop1, fit_glm
lazy from ...views import r

LEVEL_COUNTS = {"region": 5, "trade": 4, "roof": 3}
ROW_COUNT = 120


@exercise("feature-count-coefficients", "Count the coefficients", "calculate", level=1)
def generate_feature_count_coefficients(draw: Draw) -> Problem:
    region_count, plan_count = draw.integer(4, 12), draw.integer(3, 6)
    expected = 2 + (region_count - 1) + 2 * (plan_count - 1)
    wrong_answers = [
        Wrong(features.DUMMY_COUNT, expected + 3, "A reference level gets no column."),
        Wrong(
            features.INTERACTION_SLOPE,
            expected - (plan_count - 1),
            "Each plan but the reference has both its own intercept and its own extra slope.",
        ),
    ]
    return Problem(
        prompt=[
            f"`age` is a number, `region` is a factor with {region_count} levels, and `plan` is a "
            f"factor with {plan_count}. How many coefficients does `cost ~ region + age * plan` "
            "have, counting the intercept?"
        ],
        data={"regions": region_count, "plans": plan_count},
        answer=Number(expected, None, wrong_answers),
        takeaway="One short term in a formula can cost many coefficients.",
        hints=["`age * plan` is `age + plan + age:plan`.", "A factor has a reference level."],
        solution=[
            f"The intercept and `age` have one each, `region` has {region_count - 1}, and `plan` "
            f"and `age:plan` have {plan_count - 1} each: **{expected}**."
        ],
    )


@exercise("feature-logged-predictor", "Read a logged predictor", "calculate", level=2)
def generate_feature_logged_predictor(draw: Draw) -> Problem:
    coef, ratio = draw.number(0.2, 0.8, 0.01), draw.choice([1.5, 2, 3, 4])
    wrong_answers = [
        Wrong(
            features.CURVE_MISREAD,
            math.exp(coef),
            "That is for a rise of one unit in the logarithm of the payroll.",
        ),
        Wrong(features.CURVE_MISREAD, coef * math.log(ratio), "That is on the link's scale."),
    ]
    return Problem(
        prompt=[
            f"In a GLM with a log link, `log(payroll)` has the coefficient {coef:g}. One firm has "
            f"{ratio:g} times the payroll of another, and is otherwise the same. Its predicted "
            "cost is how many times the other's?"
        ],
        data={"coef": coef, "ratio": ratio},
        answer=Number(ratio**coef, 3, wrong_answers),
        takeaway="With a log link and a logged predictor, the mean follows a power of it.",
        hints=["How much does log(payroll) change?", "Multiply by β, and then exponentiate."],
        solution=[f"exp({coef:g} × ln {ratio:g}) = **{ratio**coef:.3f}**."],
    )


@exercise("feature-turning-point", "Where a quadratic turns", "calculate", level=1)
def generate_feature_turning_point(draw: Draw) -> Problem:
    linear_coef, quadratic_coef = (
        -draw.number(0.07, 0.11, 0.001),
        draw.number(0.0008, 0.0012, 0.0001),
    )
    age = -linear_coef / (2 * quadratic_coef)
    wrong_answers = [
        Wrong(features.CURVE_MISREAD, 2 * age, "There the two terms cancel. It turns earlier."),
        Wrong(features.CURVE_MISREAD, -age, "Check the sign: the turning point is −β₁/(2β₂)."),
    ]
    return Problem(
        prompt=[
            f"A Poisson GLM with a log link has {format_decimal(linear_coef)} for `age` and "
            f"{quadratic_coef:g} for `I(age^2)`. At what age is the predicted frequency lowest, "
            "with everything else fixed?"
        ],
        data={"linear": linear_coef, "quadratic": quadratic_coef},
        answer=Number(age, 1, wrong_answers),
        takeaway="The coefficients of a polynomial can only be read together.",
        hints=["The mean is lowest where the linear predictor is.", "Set its slope to zero."],
        solution=[
            f"The slope is zero at {-linear_coef:g} / (2 × {quadratic_coef:g}) = **{age:.1f}**."
        ],
    )


@exercise("feature-interaction-slope", "A slope for each level", "calculate", level=2)
def generate_feature_interaction_slope(draw: Draw) -> Problem:
    slope, extra_slope = draw.integer(8, 20), draw.integer(9, 25)
    main_effect, age = -10 * draw.integer(5, 15), draw.integer(30, 60)
    smoker_slope, gap = slope + extra_slope, main_effect + extra_slope * age
    wrong_answers = [
        Wrong(
            features.INTERACTION_SLOPE,
            (extra_slope, gap),
            "The interaction is the extra slope. Add the reference level's.",
        ),
        Wrong(
            features.INTERACTION_SLOPE,
            (smoker_slope, main_effect),
            "The main effect is the gap at age 0 only.",
        ),
    ]
    columns: TableColumns = {
        "Term": ["(Intercept)", "age", "smokeryes", "age:smokeryes"],
        "Estimate": [200, slope, main_effect, extra_slope],
    }
    return Problem(
        prompt=[
            "A GLM of cost has the identity link and these coefficients.",
            format_table(columns),
            "By how much does a smoker's predicted cost rise with each year of age? And by how "
            f"much does it exceed a non-smoker's at age {age}?",
        ],
        data={"slope": slope, "extra": extra_slope, "main": main_effect, "age": age},
        answer=Number((smoker_slope, gap), None, wrong_answers, names=("slope", "gap")),
        takeaway="With an interaction, the gap between two levels depends on the number.",
        hints=["Write out the line for each level.", "Subtract one line from the other."],
        solution=[
            format_steps(
                f"The slope is {slope} + {extra_slope} = **{smoker_slope}**.",
                f"The gap is {format_decimal(main_effect)} + {extra_slope} × {age} = **{gap:,}**.",
            )
        ],
    )


@exercise("step-droppable-terms", "Which terms may go?", "choose", level=2)
def generate_step_droppable_terms(draw: Draw) -> Problem:
    variables = draw.sample(["age", "region", "plan", "income", "tenure", "channel"], 5)
    pairs = draw.sample([(0, 1), (0, 2), (1, 2), (2, 3)], draw.integer(1, 2))
    interactions = [f"{variables[first]}:{variables[second]}" for first, second in pairs]
    protected_terms = [
        variables[index] for index in sorted({index for pair in pairs for index in pair})
    ]
    droppable_terms = [term for term in variables + interactions if term not in protected_terms]
    formula = f"y ~ {' + '.join(sorted(variables) + interactions)}"
    return Problem(
        prompt=[f"Backward selection starts from `{formula}`. Which terms may R drop first?"],
        data={"formula": formula},
        answer=Select(
            draw,
            [
                Wrong(features.HIERARCHY, term, f"No other term contains {term}.")
                for term in droppable_terms
            ],
            [
                Wrong(features.HIERARCHY, term, f"An interaction contains {term}.")
                for term in protected_terms
            ],
        ),
        takeaway="A main effect can leave only after every interaction that contains it.",
        hints=["Recall the hierarchy principle.", "An interaction is a term too."],
        solution=[
            f"It may drop any term that no other contains: **{', '.join(droppable_terms)}**."
        ],
    )


@exercise("step-aic-and-bic", "What a factor costs", "calculate", level=2)
def generate_step_aic_and_bic(draw: Draw) -> Problem:
    level_count, row_count = draw.integer(3, 7), 100 * draw.integer(5, 60)
    gain = draw.number(3, 25, 0.1)

    def compute_changes(df: int, log_likelihood_gain: float) -> tuple[float, float]:
        return 2 * df - 2 * log_likelihood_gain, df * math.log(row_count) - 2 * log_likelihood_gain

    aic_change, bic_change = compute_changes(level_count - 1, gain)
    wrong_answers = [
        Wrong(features.CRITERION_CHARGE, compute_changes(df, log_likelihood_gain), feedback)
        for df, log_likelihood_gain, feedback in [
            (1, gain, "The charge is for each coefficient, and this factor has several."),
            (level_count, gain, "The reference level has no coefficient to charge for."),
            (level_count - 1, gain / 2, "Both criteria count the log-likelihood twice."),
        ]
    ]
    return Problem(
        prompt=[
            f"Adding a factor with {level_count} levels to a GLM of {row_count:,} rows raises its "
            f"log-likelihood by {gain:g}. Find the changes in AIC and in BIC, as new minus old."
        ],
        data={"levels": level_count, "rows": row_count, "gain": gain},
        answer=Number((aic_change, bic_change), 1, wrong_answers, names=("AIC", "BIC")),
        takeaway="A negative change favours the factor. BIC is the harder test.",
        hints=["How many coefficients are added?", "Each costs 2 under AIC, and ln n under BIC."],
        solution=[
            format_steps(
                f"AIC: {level_count - 1} × 2 − 2 × {gain:g} = **{format_decimal(aic_change, 1)}**.",
                f"BIC: {level_count - 1} × ln {row_count:,} − 2 × {gain:g} = "
                f"**{format_decimal(bic_change, 1)}**.",
            )
        ],
    )


def draw_drop1(draw: Draw) -> Drop1:
    """Fit a Gaussian GLM to drawn rows, in which each term has a small effect or none."""
    columns: dict[str, object] = {}
    cost = draw.normals(50, 5, ROW_COUNT)
    for name, level_count in LEVEL_COUNTS.items():
        codes = np.array(draw.shuffled(range(ROW_COUNT))) % level_count
        columns[name] = [f"level{code}" for code in codes]
        cost += draw.choice([0, 2, 3, 4]) * (codes % 2)
    columns["size"] = size = draw.normals(10, 2, ROW_COUNT)
    columns["cost"] = cost + draw.choice([0, 0.4, 0.7]) * size
    frame = pd.DataFrame(columns)
    return fit_glm(frame, "cost ~ region + trade + roof + size", "gaussian").compute_drop1()


def generate_drop1_problem(draw: Draw, criterion: str) -> Problem:
    """Ask for backward selection's next move by `criterion`, from a table of AICs."""
    drop1 = draw_drop1(draw)
    table = drop1.table.fillna({"df": 0})
    penalty_per_coef = 2 if criterion == "AIC" else math.log(ROW_COUNT)
    changes = table["aic"] - table["aic"].iloc[0] - (penalty_per_coef - 2) * table["df"]
    lowest_change, second_lowest_change = sorted(changes)[:2]
    draw.require(second_lowest_change - lowest_change > 0.3)
    if criterion == "BIC":
        draw.require(changes.idxmin() != table["aic"].idxmin())
    options = {term: "Stop here" if term == "<none>" else f"Drop {term}" for term in table.index}
    expected = options.pop(changes.idxmin())
    mistake = features.DROP1_MISREAD if criterion == "AIC" else features.CRITERION_CHARGE
    feedback = f"Another choice leaves a model with a lower {criterion}."
    printout = str(r.print(drop1))
    return Problem(
        prompt=[
            f"This is `drop1(fit)`, with its default charge of 2, for a GLM of {ROW_COUNT} rows.",
            format_output(printout),
            f"What does backward selection by **{criterion}** do next?",
        ],
        data={
            "terms": list(table.index),
            "df": table["df"].to_numpy(int),
            "aic": table["aic"].round(2).to_numpy(),
        },
        answer=Choice(
            draw, expected, [Wrong(mistake, text, feedback) for text in options.values()]
        ),
        takeaway="Each row is the model without that term, and the lowest criterion wins.",
        hints=[
            "Compare each row with `<none>`, which is the present model.",
            "Each coefficient that is removed saves 2 under AIC, and ln n under BIC.",
        ],
        solution=[
            f"Each row's change in {criterion} is its AIC, less that of `<none>`"
            + (f", less Df × (ln {ROW_COUNT} − 2)." if criterion == "BIC" else "."),
            format_table({"Dropped": table.index[1:], "Change": changes.iloc[1:]}, 1),
            f"Take the most negative change, or stop if there is none. **{expected}.**",
        ],
    )


@exercise("step-read-drop1", "The next step", "choose", level=1)
def generate_step_read_drop1(draw: Draw) -> Problem:
    return generate_drop1_problem(draw, "AIC")


@exercise("step-drop1-by-bic", "The next step by BIC", "choose", level=3)
def generate_step_drop1_by_bic(draw: Draw) -> Problem:
    return generate_drop1_problem(draw, "BIC")


@exercise("feature-recommend-a-shape", "Recommend a form for age", "write", level=3)
def generate_feature_recommend_a_shape(draw: Draw) -> Problem:
    min_frequency_age, oldest_age = draw.integer(42, 55), draw.integer(72, 80)
    return Problem(
        prompt=[
            "Claim frequency falls smoothly with the driver's age until about "
            f"{min_frequency_age}, and then rises. The oldest driver in the data is {oldest_age}, "
            "but the insurer will quote up to 95. Your assistant found `age` insignificant in a "
            "Poisson GLM, and wants to drop it. Respond, compare two better forms, and recommend "
            "one."
        ],
        data={"lowest": min_frequency_age, "oldest": oldest_age},
        answer=Written(
            [
                "Explains that one slope can't show a fall and a rise, so age may still matter.",
                "Gives an advantage and a drawback of one form, such as a polynomial.",
                "Gives an advantage and a drawback of another, such as bands.",
                f"Recommends one, and deals with the ages above {oldest_age}.",
            ]
        ),
        hints=["What slope best fits a U?", "What does each form predict at 95?"],
        solution=[
            "Age should stay. The fall and the rise cancel in a single slope, so its p-value says "
            "little about whether age matters. Adding age squared gives a smooth U for one more "
            "coefficient, but is harder to explain and can climb wildly beyond the data. Bands are "
            "easy to read, but need more coefficients and make prices jump at their edges. As the "
            "pattern is smooth, I recommend age and age squared. I would cap age at "
            f"{oldest_age} in the formula, and refer older drivers to an underwriter."
        ],
    )


@exercise("step-critique-the-comparison", "Critique a win for stepwise", "write", level=3)
def generate_step_critique_the_comparison(draw: Draw) -> Problem:
    candidate_count, kept_count = draw.integer(50, 80), draw.integer(11, 16)
    return Problem(
        prompt=[
            "Your assistant writes:",
            f"> “I ran backward selection by AIC on all 300 training rows. It kept {kept_count} "
            f"of {candidate_count} predictors. Most have p-values below 0.05, so they are real. I "
            "then cross-validated that formula on those rows. It beat the lasso on the same folds, "
            "so stepwise predicts better.”",
            "Critique your assistant's work, and describe a fair comparison.",
        ],
        data={"candidates": candidate_count, "kept": kept_count},
        answer=Written(
            [
                "Says that the held-out rows helped to select, so the score is optimistic.",
                "Says that p-values after selection overstate the evidence.",
                "Repeats the selection, and the lasso's tuning, inside each of the same folds.",
            ]
        ),
        hints=["Which rows chose the formula?", "How often does AIC keep a useless column?"],
        solution=[
            "Using the same folds is right, but the formula was chosen with every row, including "
            "those later held out, so its score is optimistic. The p-values ignore the search too: "
            f"among {candidate_count} candidates some look good by chance, and those are the ones "
            "kept. I would run the whole selection afresh on each fold's fitting rows, tune the "
            "lasso on those same rows, and compare the two fold by fold with one metric."
        ],
    )


@exercise("step-explain-binarization", "Explain why the two searches differ", "write", level=3)
def generate_step_explain_binarization(draw: Draw) -> Problem:
    level_count = draw.integer(9, 16)
    return Problem(
        prompt=[
            f"`occupation` has {level_count} levels, and backward selection by BIC drops it. Your "
            "assistant binarizes it and runs the search again. This time the dummy for roofers "
            "stays, and no other does. Explain why the results differ, what the second model says "
            "about the other occupations, and one drawback of binarizing first."
        ],
        data={"levels": level_count},
        answer=Written(
            [
                f"Says that the whole factor had to pay for {level_count - 1} coefficients, and "
                "the dummy for one.",
                "Says that the dropped levels are merged with the reference.",
                "Gives a drawback, such as dependence on the reference or more chance findings.",
            ]
        ),
        hints=["What is one term in each search?", "What is predicted when every dummy is zero?"],
        solution=[
            f"As a factor, occupation stays or goes whole, and BIC charges for {level_count - 1} "
            "coefficients. One distinctive level didn't improve the fit by that much. As a dummy, "
            "roofers had to pay for only one. Every other occupation is now merged with the "
            "reference and gets the same prediction, other things equal, which doesn't prove that "
            "they are alike. The result depends on the choice of reference, and testing each "
            "level gives more chances to keep one by luck."
        ],
    )
