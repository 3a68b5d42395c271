"""Exercises on R's summary of an ordinary GLM. Every summary is that of a real fit."""

from collections.abc import Sequence
from math import exp, log, log10, sqrt

import numpy as np
lazy import pandas as pd

from ...core.formatting import format_decimal
from ..answers import Choice, Number, Select, Written, Wrong
from ..catalog import Problem, exercise
from ..draws import Draw
from ..markdown import format_output, format_steps
from ..mistakes import exposure, glm_summary
lazy from ...data import create_random_state
lazy from ...glm import GLMFit, fit_glm
lazy from ...views import r

REGIONS = ["central", "east", "north", "south", "west"]
NORMAL_QUANTILE = 1.96
CLAIMS_INTRODUCTION = "This is a model of the number of claims in a year, on household policies."


def draw_policies(draw: Draw, region_effects: Sequence[float] | None = None) -> pd.DataFrame:
    """Simulate a year of household policies. `region_effects` are on the log scale of claims."""
    random_state = create_random_state(draw.integer(1, 1_000_000))
    if region_effects is None:
        region_effects = draw.numbers(-0.4, 0.4, 0.05, draw.integer(3, len(REGIONS))).tolist()
    row_count = draw.integer(400, 700)
    region_indices = random_state.randint(len(region_effects), size=row_count)
    adults, children = random_state.randint(1, 5, row_count), random_state.randint(0, 4, row_count)
    increase = random_state.randint(0, 16, row_count)
    log_means = -1.2 + np.take(region_effects, region_indices) + 0.15 * adults + 0.3 * children
    log_odds = -1.5 + draw.number(0.08, 0.16, 0.01) * increase - 0.2 * adults
    return pd.DataFrame(
        {
            "region": np.array(REGIONS)[region_indices],
            "adults": adults,
            "children": children,
            "increase": increase,
            "claims": random_state.poisson(np.exp(log_means)),
            "lapsed": (random_state.random(row_count) < 1 / (1 + np.exp(-log_odds))).astype(int),
        }
    )


def format_summary_block(fit: GLMFit) -> str:
    return format_output(r.format_summary(fit).strip("\n"))


def get_coefficient(fit: GLMFit, name: str) -> tuple[float, float, float]:
    """Return the estimate, the standard error and the p-value of the coefficient `name`."""
    estimate, std_error, _, p_value = fit.coefficients.loc[name].to_numpy().tolist()
    return estimate, std_error, p_value


@exercise("glm-count-the-rows", "How many rows?", "read", level=1)
def generate_glm_count_the_rows(draw: Draw) -> Problem:
    policies, missing_count = draw_policies(draw), draw.integer(12, 60)
    policies["adults"] = policies["adults"].mask(policies.index < missing_count)
    fit = fit_glm(policies, "claims ~ region + adults", "poisson")
    mistake = glm_summary.ROWS_FROM_DEGREES_OF_FREEDOM
    wrong_answers = [
        Wrong(
            mistake,
            (fit.df_null, fit.df_null + missing_count),
            "The null model spends one degree of freedom on its intercept.",
        ),
        Wrong(
            mistake,
            (fit.df_residual, fit.df_residual + missing_count),
            "The residual degrees of freedom are the rows less the coefficients.",
        ),
        Wrong(
            mistake,
            (fit.row_count - missing_count, fit.row_count),
            "The degrees of freedom already leave out the deleted rows.",
        ),
    ]
    return Problem(
        prompt=[
            CLAIMS_INTRODUCTION,
            format_summary_block(fit),
            "How many rows was the model fitted to, and how many rows does the table have?",
        ],
        data={"frame": policies, "df_null": fit.df_null, "deleted": missing_count},
        answer=Number(
            (fit.row_count, len(policies)), None, wrong_answers, names=("fitted", "in the table")
        ),
        takeaway="R leaves out any row with a missing value, and says so in only one line.",
        hints=[
            "Degrees of freedom are rows less coefficients. How many has the null model?",
            "Read the line in parentheses, below the deviances.",
        ],
        solution=[
            f"The null model has one coefficient, so {fit.df_null} + 1 = **{fit.row_count}** rows "
            f"were fitted. Another {missing_count} were deleted, which makes **{len(policies)}**."
        ],
    )


@exercise("glm-relativity-interval", "An interval for a relativity", "calculate", level=2)
def generate_glm_relativity_interval(draw: Draw) -> Problem:
    policies = draw_policies(draw)
    fit = fit_glm(policies, "claims ~ region + children", "poisson")
    level = draw.choice(REGIONS[1:3])
    estimate, std_error, _ = get_coefficient(fit, f"region{level}")
    margins = np.array([-1, 1]) * NORMAL_QUANTILE * std_error
    lower, upper = estimate + margins
    wrong_answers = [
        Wrong(
            exposure.LOG_SCALE_EFFECT,
            (lower, upper),
            "That is the interval for the coefficient, which is on the log scale.",
        ),
        Wrong(
            glm_summary.INTERVAL_CONSTRUCTION,
            exp(estimate) + margins,
            "The standard error is on the log scale, so find the two ends before you leave it.",
        ),
        Wrong(
            glm_summary.INTERVAL_CONSTRUCTION,
            np.exp(estimate + margins / NORMAL_QUANTILE),
            "That reaches only one standard error each way.",
        ),
    ]
    return Problem(
        prompt=[
            CLAIMS_INTRODUCTION,
            format_summary_block(fit),
            f"Find a 95% confidence interval for the ratio of expected claims in the {level} "
            "region to those in the reference region, for the same number of children. Use "
            f"{NORMAL_QUANTILE} standard errors.",
        ],
        data={"frame": policies, "level": level, "estimate": estimate, "se": std_error},
        answer=Number((exp(lower), exp(upper)), 2, wrong_answers, names=("lower", "upper")),
        takeaway="Build the interval on the link's scale, and then convert both ends.",
        hints=["First find an interval for the coefficient.", "The Poisson's link is the log."],
        solution=[
            format_steps(
                f"{format_decimal(estimate, 4)} ± {NORMAL_QUANTILE} × {std_error:.4f} runs from "
                f"{format_decimal(lower, 4)} to {format_decimal(upper, 4)}.",
                f"Take exp of each end: **{exp(lower):.2f}** to **{exp(upper):.2f}**.",
            )
        ],
    )


@exercise("glm-what-the-p-value-says", "What the p-value says", "choose", level=2)
def generate_glm_what_the_p_value_says(draw: Draw) -> Problem:
    policies = draw_policies(draw)
    fit = fit_glm(policies, "claims ~ region + children", "poisson")
    level = draw.choice(REGIONS[1:3])
    p_value = get_coefficient(fit, f"region{level}")[2]
    draw.require(0.02 < p_value < 0.6)
    p_value_text = f"about {p_value:.0%}"
    wrong_answers = [
        Wrong(
            glm_summary.P_VALUE_MEANING,
            f"Given these data, the chance that {level} is really the same as central is "
            f"{p_value_text}.",
            "A p-value assumes that there is no difference. It can't give the chance of that.",
        ),
        Wrong(
            glm_summary.LEVEL_TEST_FOR_FACTOR_TEST,
            f"If region had no effect, {p_value_text} of samples would show as large a fall in "
            "deviance from adding it.",
            "That describes a test of all the levels at once. This row tests one coefficient.",
        ),
        Wrong(
            glm_summary.P_VALUE_MEANING,
            f"If {level} were the same as the average region, {p_value_text} of samples would give "
            "a z this far from zero.",
            "A level's coefficient doesn't compare it with an average. Which level has no row?",
        ),
        Wrong(
            glm_summary.P_VALUE_MEANING,
            f"Expected claims in {level} and in central differ by {p_value_text}.",
            "The size of the difference comes from the estimate, and not from the p-value.",
        ),
    ]
    expected = (
        f"Were there no true gap between {level} and central, {p_value_text} of samples would give "
        "a z at least this extreme."
    )
    return Problem(
        prompt=[
            f"{CLAIMS_INTRODUCTION} One of the regions is called central.",
            format_summary_block(fit),
            f"What does the p-value in the row for the {level} region tell you?",
        ],
        data={"frame": policies, "level": level, "p_value": p_value},
        answer=Choice(draw, expected, wrong_answers),
        takeaway="A p-value starts by supposing that the coefficient is zero.",
        hints=["What would a zero in this row mean?", "Which is assumed: the data, or the zero?"],
        solution=[
            f"The coefficient compares {level} with the reference, central, for the same number "
            f"of children. If it were truly zero, {p_value_text} of samples would give a z at "
            "least this far from zero, in either direction."
        ],
    )


@exercise("glm-test-the-factor", "Test a whole factor", "calculate", level=3)
def generate_glm_test_the_factor(draw: Draw) -> Problem:
    policies = draw_policies(draw)
    full_fit = fit_glm(policies, "claims ~ children + region", "poisson")
    reduced_fit = fit_glm(policies, "claims ~ children", "poisson")
    statistic, df = (
        reduced_fit.deviance - full_fit.deviance,
        reduced_fit.df_residual - full_fit.df_residual,
    )
    draw.require(full_fit.null_deviance < 999)  # R then prints the deviances to two decimals
    wrong_answers = [
        Wrong(
            glm_summary.LIKELIHOOD_RATIO,
            (full_fit.null_deviance - full_fit.deviance, df + 1),
            "That tests both predictors together, against the intercept alone.",
        ),
        Wrong(
            glm_summary.LIKELIHOOD_RATIO,
            (statistic, df + 1),
            "The reference level has no coefficient, so it adds no degree of freedom.",
        ),
        Wrong(
            glm_summary.LIKELIHOOD_RATIO,
            (statistic, 1),
            "Region is one variable, but it has several coefficients.",
        ),
        Wrong(
            glm_summary.LIKELIHOOD_RATIO,
            (reduced_fit.aic - full_fit.aic, df),
            "That is the change in AIC, which includes a charge for the coefficients.",
        ),
    ]
    return Problem(
        prompt=[
            "These two models of claim counts were fitted to the same policies.",
            format_summary_block(reduced_fit),
            format_summary_block(full_fit),
            "Does region matter, given the number of children? Find the likelihood ratio "
            "statistic for that question, and its degrees of freedom.",
        ],
        data={
            "frame": policies,
            "deviances": [reduced_fit.deviance, full_fit.deviance],
            "df": [reduced_fit.df_residual, full_fit.df_residual],
        },
        answer=Number((statistic, df), 1, wrong_answers, names=("statistic", "df")),
        takeaway="This test is the same whichever level is the reference.",
        hints=[
            "Compare the two residual deviances.",
            "Count the coefficients that the larger model adds.",
        ],
        solution=[
            f"The statistic is {reduced_fit.deviance:.2f} − {full_fit.deviance:.2f}, or about "
            f"**{statistic:.1f}**, on {reduced_fit.df_residual} − {full_fit.df_residual} = "
            f"**{df}** degrees of freedom. Against the chi-squared distribution, its p-value is "
            f"{full_fit.compute_drop1('Chisq').table['p_value']['region']:.2g}."
        ],
    )


@exercise("glm-bic-from-the-summary", "From AIC to BIC", "calculate", level=3)
def generate_glm_bic_from_the_summary(draw: Draw) -> Problem:
    policies = draw_policies(draw)
    fit = fit_glm(policies, "claims ~ region + adults + children", "poisson")
    rank, bic_penalty_per_coef = fit.rank, log(fit.row_count)
    minus_twice_log_likelihood = fit.aic - 2 * rank
    wrong_answers = [
        Wrong(
            glm_summary.CRITERION_CHARGE,
            fit.aic + rank * bic_penalty_per_coef,
            "The AIC already includes a charge. Take that off before you add BIC's.",
        ),
        Wrong(
            glm_summary.CRITERION_CHARGE,
            fit.aic + (rank - 1) * (bic_penalty_per_coef - 2),
            "The intercept is a parameter too.",
        ),
        Wrong(
            glm_summary.CRITERION_CHARGE,
            minus_twice_log_likelihood + rank * log10(fit.row_count),
            "BIC uses the natural logarithm.",
        ),
    ]
    return Problem(
        prompt=[CLAIMS_INTRODUCTION, format_summary_block(fit), "What is the model's BIC?"],
        data={"frame": policies, "aic": fit.aic, "df_null": fit.df_null, "df": fit.df_residual},
        answer=Number(fit.bic, 0, wrong_answers),
        takeaway="AIC and BIC share the log-likelihood, and differ only in the charge.",
        hints=[
            "AIC charges 2 for each parameter, and BIC charges ln n.",
            "Get −2 × the log-likelihood from the AIC. It isn't the Poisson deviance.",
        ],
        solution=[
            format_steps(
                f"There are {rank} coefficients, and {fit.df_null} + 1 = {fit.row_count} rows.",
                f"−2 × the log-likelihood is {fit.aic:.1f} − 2 × {rank} = "
                f"{minus_twice_log_likelihood:.1f}.",
                f"BIC = {minus_twice_log_likelihood:.1f} + {rank} × ln {fit.row_count} = "
                f"**{fit.bic:.0f}**.",
            )
        ],
    )


Z_MODELS = [
    "A logistic model of whether a policy lapses, with 40 rows",
    "A Poisson model of claim counts, with 25 rows",
    "A binomial model of fraud with a probit link, with 90,000 rows",
    "A Poisson model of hospital visits, with 200,000 rows",
]
T_MODELS = [
    "A Gaussian model of log spending, with 500,000 rows",
    "A gamma model of claim size, with 60,000 rows",
    "A quasi-Poisson model of days absent, with 300 rows",
    "An inverse Gaussian model of repair cost, with 35 rows",
]


@exercise("glm-z-or-t", "A z or a t?", "choose", level=1)
def generate_glm_z_or_t(draw: Draw) -> Problem:
    models = {"z": draw.sample(Z_MODELS, 3), "t": draw.sample(T_MODELS, draw.integer(2, 3))}
    feedback_by_statistic = {
        "z": "A Poisson or binomial model fixes its dispersion at 1, however few rows it has.",
        "t": "A family that estimates its dispersion gets a t, however many rows it has.",
    }
    asked_statistic, other_statistic = draw.shuffled(list(models))
    options = {
        statistic_name: [
            Wrong(glm_summary.Z_OR_T, model, feedback_by_statistic[statistic_name])
            for model in models[statistic_name]
        ]
        for statistic_name in models
    }
    return Problem(
        prompt=[
            f"For which of these does R's summary have a column headed “{asked_statistic} value”?"
        ],
        data={"letter": asked_statistic},
        answer=Select(draw, options[asked_statistic], options[other_statistic]),
        takeaway="The family decides between z and t. The number of rows doesn't.",
        hints=[
            "Which families tie the variance exactly to the mean?",
            "A t allows for an estimate.",
        ],
        solution=[
            "The Poisson and binomial families fix the dispersion at 1, and get a z. The "
            "Gaussian, gamma, inverse Gaussian and quasi-Poisson families estimate it, and get a t."
        ],
    )


@exercise("glm-allow-for-dispersion", "Allow for the dispersion", "calculate", level=2)
def generate_glm_allow_for_dispersion(draw: Draw) -> Problem:
    estimate, std_error = draw.number(0.2, 0.5, 0.01), draw.number(0.06, 0.12, 0.005)
    dispersion = draw.number(1.8, 5, 0.1)
    scaled_std_error = std_error * sqrt(dispersion)
    wrong_answers = [
        Wrong(
            glm_summary.DISPERSION_SCALING, (wrong_std_error, estimate / wrong_std_error), feedback
        )
        for wrong_std_error, feedback in [
            (std_error * dispersion, "The dispersion multiplies the variance of the estimate."),
            (std_error / sqrt(dispersion), "Noisier data makes an estimate less certain."),
            (std_error, "The estimate stays the same, but its standard error doesn't."),
        ]
    ]
    return Problem(
        prompt=[
            f"In a Poisson GLM, a coefficient is {estimate} with a standard error of {std_error}. "
            "The model is refitted with `family = quasipoisson`, and R takes the dispersion "
            f"parameter to be {dispersion}. What standard error and t value does it print?"
        ],
        data={"estimate": estimate, "se": std_error, "dispersion": dispersion},
        answer=Number(
            (scaled_std_error, estimate / scaled_std_error),
            2,
            wrong_answers,
            names=("standard error", "t"),
        ),
        takeaway="A dispersion that is fixed too low makes every effect look surer than it is.",
        hints=["The estimate doesn't change.", "A standard error is the root of a variance."],
        solution=[
            f"The standard error is {std_error} × √{dispersion} = {scaled_std_error:.4f}, or "
            f"**{scaled_std_error:.2f}**. So t = {estimate} / {scaled_std_error:.4f} = "
            f"**{estimate / scaled_std_error:.2f}**."
        ],
    )


@exercise("glm-odds-ratio", "From an odds ratio to a probability", "calculate", level=3)
def generate_glm_odds_ratio(draw: Draw) -> Problem:
    policies = draw_policies(draw)
    fit = fit_glm(policies, "lapsed ~ increase + adults", "binomial")
    estimate = get_coefficient(fit, "increase")[0]
    draw.require(estimate > 0.06)
    increase_points, probability = draw.integer(4, 8), draw.number(0.2, 0.35, 0.01)
    odds, odds_ratio = probability / (1 - probability), exp(increase_points * estimate)

    def compute_answer(ratio: float) -> tuple[float, float]:
        return ratio, odds * ratio / (1 + odds * ratio)

    wrong_answers = [
        Wrong(
            glm_summary.ODDS_FOR_PROBABILITY,
            (odds_ratio, probability * odds_ratio),
            "An odds ratio multiplies the odds, and not the probability.",
        ),
        Wrong(
            glm_summary.ODDS_FOR_PROBABILITY,
            (odds_ratio, odds * odds_ratio),
            "Your second number is the new odds. Turn it back into a probability.",
        ),
        Wrong(
            glm_summary.ODDS_RATIO_UNITS,
            compute_answer(exp(estimate)),
            "That is the effect of one point.",
        ),
        Wrong(
            glm_summary.ODDS_RATIO_UNITS,
            compute_answer(increase_points * exp(estimate)),
            "Each point multiplies the odds again. Multiply the coefficient, and then take exp.",
        ),
    ]
    expected = compute_answer(odds_ratio)
    return Problem(
        prompt=[
            "This is a model of whether a policy lapses. `increase` is the rise in its premium, "
            "in percentage points.",
            format_summary_block(fit),
            f"Find the odds ratio for an increase that is {increase_points} points higher. If a "
            f"policy's probability of lapsing is {probability}, what does that change take it to?",
        ],
        data={"frame": policies, "estimate": estimate, "points": increase_points, "p": probability},
        answer=Number(expected, 2, wrong_answers, names=("odds ratio", "probability")),
        takeaway="An odds ratio is the same for every policy. The change in probability is not.",
        hints=["The coefficient adds to the log odds.", "Odds are p / (1 − p)."],
        solution=[
            format_steps(
                f"The odds ratio is exp({increase_points} × {estimate:.4f}) = "
                f"**{odds_ratio:.2f}**.",
                f"The odds go from {probability} / {1 - probability:.2f} = {odds:.4f} to "
                f"{odds * odds_ratio:.4f}.",
                f"The probability is odds / (1 + odds) = **{expected[1]:.2f}**.",
            )
        ],
    )


@exercise("glm-variance-inflation", "An inflated standard error", "calculate", level=2)
def generate_glm_variance_inflation(draw: Draw) -> Problem:
    correlation, std_error = draw.number(0.8, 0.98, 0.01), draw.number(1.5, 6, 0.1)
    inflation = 1 / (1 - correlation**2)
    unsquared_inflation = 1 / (1 - correlation)
    wrong_answers = [
        Wrong(
            glm_summary.VARIANCE_INFLATION,
            (inflation, std_error * inflation),
            "The factor multiplies the variance, and a standard error is its square root.",
        ),
        Wrong(
            glm_summary.VARIANCE_INFLATION,
            (unsquared_inflation, std_error * sqrt(unsquared_inflation)),
            "The formula takes the square of the correlation.",
        ),
    ]
    return Problem(
        prompt=[
            "A Gaussian GLM with the identity link has two predictors, floor area and number of "
            f"rooms. If they were uncorrelated, the standard error for area would be {std_error}. "
            f"In fact their correlation is {correlation}. Other things being equal, "
            "what are the variance inflation factor and the standard error?"
        ],
        data={"correlation": correlation, "se": std_error},
        answer=Number(
            (inflation, std_error * sqrt(inflation)),
            1,
            wrong_answers,
            names=("factor", "standard error"),
        ),
        takeaway="Only the part of a predictor that the others don't share can pin down its slope.",
        hints=[
            "With two predictors, R² is the squared correlation.",
            "The factor is 1 / (1 − R²).",
        ],
        solution=[
            f"The factor is 1 / (1 − {correlation}²) = **{inflation:.1f}**. The standard error is "
            f"{std_error} × √{inflation:.3f} = **{std_error * sqrt(inflation):.1f}**."
        ],
    )


@exercise("glm-na-coefficient", "The row of NAs", "calculate", level=3)
def generate_glm_na_coefficient(draw: Draw) -> Problem:
    policies = draw_policies(draw)
    policies["people"] = policies["adults"] + policies["children"]
    kept_name, removed_name = draw.shuffled(["adults", "children"])
    fit = fit_glm(policies, "claims ~ adults + children + people", "poisson")
    refit = fit_glm(policies, f"claims ~ {kept_name} + people", "poisson")
    kept_slope_before, removed_slope_before = (
        get_coefficient(fit, name)[0] for name in (kept_name, removed_name)
    )
    kept_slope_after, people_slope_after = (
        get_coefficient(refit, name)[0] for name in (kept_name, "people")
    )
    wrong_answers = [
        Wrong(
            glm_summary.ALIASED_COEFFICIENT,
            (kept_slope_before, 0),
            "NA doesn't mean no effect. In the new model, that column isn't redundant.",
        ),
        Wrong(
            glm_summary.ALIASED_COEFFICIENT,
            (kept_slope_before, removed_slope_before),
            f"One more of the {kept_name} also adds one to people, so that would count them twice.",
        ),
    ]
    return Problem(
        prompt=[
            f"{CLAIMS_INTRODUCTION} `people` is `adults` plus `children`.",
            format_summary_block(fit),
            f"The model is refitted as `claims ~ {kept_name} + people`. What are its two slopes?",
        ],
        data={"frame": policies, "kept": kept_slope_before, "removed": removed_slope_before},
        answer=Number(
            (kept_slope_after, people_slope_after), 3, wrong_answers, names=(kept_name, "people")
        ),
        takeaway="The predictions are the same. Only the way of writing them has changed.",
        hints=[
            "The new columns hold the same information, so the predictions can't change.",
            f"In the linear predictor, replace {removed_name} by people − {kept_name}.",
        ],
        solution=[
            format_steps(
                f"With {kept_name} fixed, one more person is one more of the {removed_name}. So "
                f"the slope of people is **{format_decimal(people_slope_after, 3)}**.",
                f"One more of the {kept_name} raises both columns, so the two slopes must add up "
                f"to {format_decimal(kept_slope_before, 4)}. That leaves "
                f"**{format_decimal(kept_slope_after, 3)}** for {kept_name}.",
            )
        ],
    )


@exercise("glm-explain-collinearity", "Explain the missing stars", "write", level=3)
def generate_glm_explain_collinearity(draw: Draw) -> Problem:
    row_count = draw.integer(120, 180)
    age = draw.integers(25, 70, row_count)
    years_licensed = age - draw.integers(17, 21, row_count)
    cost = np.round(3000 - 12 * age - 12 * years_licensed + draw.normals(0, 300, row_count))
    drivers = pd.DataFrame({"age": age, "years_licensed": years_licensed, "cost": cost})
    fit = fit_glm(drivers, "cost ~ age + years_licensed")
    draw.require(fit.coefficients["p_value"].iloc[1:].min() > 0.2)
    explained_percent_text = f"{1 - fit.deviance / fit.null_deviance:.0%}"
    return Problem(
        prompt=[
            "This is a model of drivers' claim costs. The correlation of its two predictors is "
            f"{np.corrcoef(age, years_licensed)[0, 1]:.3f}.",
            format_summary_block(fit),
            "Your assistant says that neither predictor is significant, so both should go. "
            "Explain what has happened, and recommend what to do.",
        ],
        data={"frame": drivers, "null_deviance": fit.null_deviance, "deviance": fit.deviance},
        answer=Written(
            [
                "Names collinearity, and says that it inflates the standard errors.",
                "Says that each p-value tests one predictor with the other still in the model.",
                f"Uses the fall in deviance, about {explained_percent_text}, to show that together "
                "they matter.",
                "Recommends keeping one, combining them or using ridge, with a reason.",
            ]
        ),
        hints=["Compare the null and residual deviances.", "What does each row's test hold fixed?"],
        solution=[
            "The two predictors are almost perfectly collinear, so the data can't say how to "
            "divide their joint effect, and both standard errors are inflated. Each p-value asks "
            "whether that predictor adds anything when the other is already in the model, and "
            "neither adds much. That doesn't make both useless: together they remove "
            f"{explained_percent_text} of the null deviance. I would keep age alone, which is easy "
            "to verify and carries nearly all the information in both, and expect its standard "
            "error to fall sharply. If both must stay, ridge would give steadier coefficients, at "
            "the price of some bias."
        ],
    )


@exercise("glm-recommend-on-a-factor", "Keep the factor?", "write", level=3)
def generate_glm_recommend_on_a_factor(draw: Draw) -> Problem:
    policies = draw_policies(draw, [0, *draw.shuffled([-0.2, -0.15, 0.15, 0.2])])
    fit = fit_glm(policies, "claims ~ region + children", "poisson")
    drop1 = fit.compute_drop1("Chisq")
    region_coefficients = fit.coefficients.filter(like="region", axis=0)
    p_value, aic_without_region = drop1.table["p_value"]["region"], drop1.table["aic"]["region"]
    draw.require(region_coefficients["p_value"].min() > 0.06 and p_value < 0.02)
    draw.require(
        region_coefficients["estimate"].min() < -0.1 and region_coefficients["estimate"].max() > 0.1
    )
    return Problem(
        prompt=[
            f"{CLAIMS_INTRODUCTION} One of the regions is called central.",
            format_summary_block(fit),
            'This is the output of `drop1(fit, test = "Chisq")`.',
            format_output(r.print(drop1)),
            "Your assistant wants to remove region, because none of its rows is significant at "
            "5%. Recommend whether to keep it, and justify your recommendation. Use the "
            "coefficients' signs to explain how the two outputs can disagree.",
        ],
        data={
            "frame": policies,
            "p_value": float(p_value),
            "aic_rise": aic_without_region - fit.aic,
        },
        answer=Written(
            [
                "Recommends keeping region.",
                "Says that each row compares one level with the reference, central, and no more.",
                "Notes that the other levels lie on both sides of it, so they differ more from "
                "each other.",
                "Cites the test of the whole factor, or the rise in AIC without it.",
            ]
        ),
        hints=["Look at the signs of the region estimates.", "Which output tests the factor?"],
        solution=[
            "I recommend keeping region. Each row of the summary only compares one region with "
            "central, the reference. Some estimates are positive and some negative, so central is "
            "in the middle, and the largest differences are between regions that no row compares. "
            "The likelihood ratio test covers all the levels at once, and doesn't depend on the "
            f"reference. Its p-value is {p_value:.2g}, and dropping region raises the AIC by about "
            f"{aic_without_region - fit.aic:.0f}. To simplify the model, I would consider "
            "combining similar regions, and check that by cross-validation."
        ],
    )


@exercise("glm-critique-selected-p-values", "Critique p-values after a lasso", "write", level=3)
def generate_glm_critique_selected_p_values(draw: Draw) -> Problem:
    candidate_count, kept_count = 20 * draw.integer(8, 15), draw.integer(5, 8)
    return Problem(
        prompt=[
            f"Your assistant ran a lasso on {candidate_count} candidate predictors, and it kept "
            f"{kept_count}. `glmnet` printed no p-values, so the assistant refitted those "
            f"{kept_count} with `glm`, on the same rows, and wrote: “All have p < 0.05, which "
            "independently confirms that the lasso found real effects.”",
            "Critique your assistant's work: say what a p-value assumes, and why the number of "
            "candidates matters. Propose a sound way to check the model.",
        ],
        data={"candidates": candidate_count, "kept": kept_count},
        answer=Written(
            [
                "Says that the p-values assume predictors that were chosen before seeing the data.",
                "Explains that the same rows selected and tested them, so the p-values tend to be "
                "too small.",
                f"Notes that among {candidate_count} candidates, some would pass by chance alone.",
                "Proposes rows that had no part in the selection, for the tests or for a score.",
            ]
        ),
        hints=[
            "What did the lasso look for, and what does the test look for?",
            "How many useless predictors in a hundred have p < 0.05?",
        ],
        solution=[
            "The check isn't independent. A p-value assumes that the predictor was chosen before "
            "the responses were seen, but the lasso kept these because they looked strong in the "
            f"very same rows. If all {candidate_count} were useless and each were tested, about "
            f"{candidate_count // 20} would have p < 0.05 by chance, and those are the ones that "
            "a lasso tends to keep. So the p-values tend to be too small, and the refitted "
            f"coefficients too large. I would fit the {kept_count} predictors to rows that had no "
            "part in the selection, and read the p-values there. If the aim is prediction, I "
            "would compare the lasso with a baseline on held-out rows."
        ],
    )
