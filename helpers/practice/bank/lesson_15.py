"""Exercises on distributions, links, residuals and diagnostic plots."""

import math

import numpy as np
lazy import pandas as pd

from ...core.formatting import format_decimal
from ..answers import Choice, Number, Select, Written, Wrong
from ..catalog import Problem, exercise
from ..draws import Draw
from ..markdown import format_bullets, format_code, format_steps, format_table, format_values
from ..mistakes import distributions
lazy from ...glm import fit_glm
lazy from ...views import plot

TARGETS_BY_DISTRIBUTION = {
    "Gaussian": [
        "the change in a claim's reserve over a quarter, which is as often down as up",
        "a branch's profit or loss against its plan, which is roughly symmetric",
    ],
    "Binomial": [
        "whether a customer renews",
        "whether a claim goes to court",
    ],
    "Poisson": [
        "the number of times that a member calls the help desk in a year",
        "the number of breakdowns that a truck has in a year",
    ],
    "Gamma": [
        "the cost of a repair, which is always positive and is right-skewed",
        "the amount paid on a theft claim, which is above zero and has a long right tail",
    ],
    "Tweedie": [
        "a home's total claim cost in a year, which is zero for most homes",
        "a member's dental spending in a year, which is skewed and often exactly zero",
    ],
}
SUPPORT_BY_DISTRIBUTION = {
    "Gaussian": "any number, positive or negative, with a symmetric spread",
    "Binomial": "a yes or a no",
    "Poisson": "a count with no fixed upper limit",
    "Gamma": "a positive, right-skewed amount that is never zero",
    "Tweedie": "an amount that is either exactly zero or positive and skewed",
}


@exercise("dist-choose-the-distribution", "Choose a distribution", "choose", level=1)
def generate_dist_choose_the_distribution(draw: Draw) -> Problem:
    expected = draw.choice(list(TARGETS_BY_DISTRIBUTION))
    target = draw.choice(TARGETS_BY_DISTRIBUTION[expected])
    wrong_answers = [
        Wrong(distributions.UNSUITED_DISTRIBUTION, name, f"That distribution is for {values}.")
        for name, values in SUPPORT_BY_DISTRIBUTION.items()
        if name != expected
    ]
    return Problem(
        prompt=[f"The target variable is {target}. Which distribution is the best first choice?"],
        data={"target": target},
        answer=Choice(draw, expected, wrong_answers),
        takeaway="Start from the values that the target variable can take.",
        hints=["Is the target a category, a count or an amount?", "Can it be zero, or negative?"],
        solution=[f"**{expected}**: the target is {SUPPORT_BY_DISTRIBUTION[expected]}."],
    )


@exercise("dist-variance-function", "How the spread grows", "calculate", level=1)
def generate_dist_variance_function(draw: Draw) -> Problem:
    mean, sd = 100 * draw.integer(8, 30), 50 * draw.integer(6, 15)
    ratio = draw.choice([1.5, 2, 2.5, 3, 4, 5])
    gamma_sd, inverse_gaussian_sd = sd * ratio, sd * ratio**1.5
    wrong_answers = [
        Wrong(
            distributions.VARIANCE_FUNCTION,
            (sd * ratio**2, sd * ratio**3),
            "Those factors multiply the variance. The standard deviation is its square root.",
        ),
        Wrong(
            distributions.VARIANCE_FUNCTION,
            (sd * ratio**0.5, gamma_sd),
            "A variance proportional to the mean is the Poisson's. Both of these grow faster.",
        ),
        Wrong(
            distributions.VARIANCE_FUNCTION,
            (inverse_gaussian_sd, gamma_sd),
            "Of the two, it is the inverse Gaussian whose spread grows faster.",
        ),
    ]
    return Problem(
        prompt=[
            f"Claims in group A have a mean of {mean:,} and a standard deviation of {sd}. Those "
            f"in group B have a mean of {mean * ratio:,.0f}. Both groups share one dispersion. "
            "What standard deviation does a gamma GLM imply for group B, and what does an inverse "
            "Gaussian GLM imply?"
        ],
        data={"mean_a": mean, "sd_a": sd, "mean_b": mean * ratio},
        answer=Number(
            (gamma_sd, inverse_gaussian_sd), 0, wrong_answers, names=("gamma", "inverse Gaussian")
        ),
        takeaway="The gamma keeps the coefficient of variation constant as the mean grows.",
        hints=[
            "The variance functions are μ² and μ³.",
            "Find the ratio of the two variances, and take its square root.",
        ],
        solution=[
            format_steps(
                f"Group B's mean is {ratio:g} times group A's.",
                f"Gamma: {sd} × √({ratio:g}²) = **{gamma_sd:,.0f}**.",
                f"Inverse Gaussian: {sd} × √({ratio:g}³) = **{inverse_gaussian_sd:,.0f}**.",
            )
        ],
    )


@exercise("dist-cloglog", "One linear predictor, two links", "calculate", level=1)
def generate_dist_cloglog(draw: Draw) -> Problem:
    eta = draw.number(-1.5, 0.9, 0.05)
    logit_probability, cloglog_probability = 1 / (1 + math.exp(-eta)), 1 - math.exp(-math.exp(eta))
    wrong_answers = [
        Wrong(
            distributions.LINK_INVERTED,
            (logit_probability, 1 - cloglog_probability),
            "Your second number is the probability of no event.",
        ),
        Wrong(
            distributions.LINK_INVERTED,
            (math.exp(eta), cloglog_probability),
            "Your first number is the odds. Turn it into a probability.",
        ),
        Wrong(
            distributions.LINK_INVERTED,
            (1 - logit_probability, cloglog_probability),
            "Check the sign in the logit's exponent: a higher η must give a higher probability.",
        ),
    ]
    return Problem(
        prompt=[
            f"A policy's linear predictor in a binomial GLM is {format_decimal(eta)}. Find its "
            "probability of a claim if the link is the logit, ln(μ/(1 − μ)), and if it is the "
            "cloglog, ln(−ln(1 − μ))."
        ],
        data={"eta": eta},
        answer=Number(
            (logit_probability, cloglog_probability), 3, wrong_answers, names=("logit", "cloglog")
        ),
        takeaway="A coefficient means nothing until you know the link.",
        hints=["Set each link equal to η, and solve for μ.", "Both begin with exp(η)."],
        solution=[
            format_steps(
                f"exp(η) = {math.exp(eta):.4f}.",
                f"Logit: exp(η) / (1 + exp(η)) = **{logit_probability:.3f}**.",
                f"Cloglog: 1 − exp(−exp(η)) = **{cloglog_probability:.3f}**.",
            )
        ],
    )


@exercise("dist-log-link-or-logged", "A log link or a logged response", "calculate", level=2)
def generate_dist_log_link_or_logged(draw: Draw) -> Problem:
    sizes = 100 * np.array([draw.integer(1, 5), draw.integer(6, 20), draw.integer(40, 120)])
    frame = pd.DataFrame({"size": sizes})
    mean = fit_glm(frame, "size ~ 1", "gamma", link="log").predict().iloc[0]
    mean_log = fit_glm(frame, "log(size) ~ 1", "gaussian").predict().iloc[0]
    geometric_mean = math.exp(mean_log)
    wrong_answers = [
        Wrong(
            distributions.LOG_LINK_CONFUSED,
            (mean, mean),
            "Model B averages the logs, and that doesn't turn back into the average claim.",
        ),
        Wrong(
            distributions.LOG_LINK_CONFUSED,
            (geometric_mean, geometric_mean),
            "A log link takes the log of the mean. It never takes the log of a claim.",
        ),
        Wrong(
            distributions.LOG_LINK_CONFUSED,
            (geometric_mean, mean),
            "It is the other way round: the log link models the mean itself.",
        ),
    ]
    script = (
        f"size <- c({', '.join(map(str, sizes))})\n"
        'A <- glm(size ~ 1, family = Gamma(link = "log"))\n'
        "B <- lm(log(size) ~ 1)"
    )
    return Problem(
        prompt=[
            "Two models have an intercept and no predictor.",
            format_code(script, "r"),
            "What are `exp(coef(A))` and `exp(coef(B))`?",
        ],
        data={"sizes": sizes},
        answer=Number((mean, geometric_mean), 0, wrong_answers, names=("A", "B")),
        takeaway="A logged response, turned back, gives the geometric mean, which is too low.",
        hints=[
            "One model fits the log of the mean, and the other the mean of the logs.",
            "Keep at least five decimals in the logs.",
        ],
        solution=[
            format_steps(
                f"A fits the mean: {sizes.sum():,} / 3 = **{mean:,.0f}**.",
                f"The logs are {format_values(np.log(sizes), 5)}, with a mean of {mean_log:.5f}.",
                f"B gives exp({mean_log:.5f}) = **{geometric_mean:,.0f}**.",
            )
        ],
    )


@exercise("dist-retransform", "Correct the retransformation bias", "calculate", level=2)
def generate_dist_retransform(draw: Draw) -> Problem:
    eta, sigma = draw.number(6, 8, 0.1), draw.number(0.5, 1.4, 0.05)
    median, factor = math.exp(eta), math.exp(sigma**2 / 2)
    wrong_answers = [
        Wrong(distributions.RETRANSFORMATION, median, "That is the median. The mean is higher."),
        Wrong(
            distributions.RETRANSFORMATION,
            math.exp(eta + sigma / 2),
            "The correction uses the variance, so square the residual standard error.",
        ),
        Wrong(
            distributions.RETRANSFORMATION,
            math.exp(eta + sigma**2),
            "Add only half of the variance.",
        ),
    ]
    return Problem(
        prompt=[
            f"A linear regression of ln(cost) predicts {eta:g} for one claim. Its residual "
            f"standard error is {sigma:g}. Take the errors on the log scale to be normal with "
            "that standard deviation in every row. Estimate the claim's mean cost."
        ],
        data={"eta": eta, "sigma": sigma},
        answer=Number(median * factor, 0, wrong_answers),
        takeaway="This correction needs normal errors with one variance. A log link needs neither.",
        hints=["The cost is lognormal.", "Its mean is exp(η + σ²/2)."],
        solution=[
            f"The median is exp({eta:g}) = {median:,.1f}, and the correction is "
            f"exp({sigma:g}²/2) = {factor:.4f}. Their product is **{median * factor:,.0f}**."
        ],
    )


@exercise("dist-residuals-by-hand", "Two kinds of residual", "calculate", level=2)
def generate_dist_residuals_by_hand(draw: Draw) -> Problem:
    counts = draw.integers(1, 12, 4)
    count, mean = int(counts[0]), float(counts.mean())
    draw.require(abs(count - mean) >= 1.5)
    fit = fit_glm(pd.DataFrame({"count": counts}), "count ~ 1", "poisson")
    pearson_residual = fit.compute_residuals("pearson").iloc[0]
    deviance_residual = fit.compute_residuals("deviance").iloc[0]
    wrong_answers = [
        Wrong(
            distributions.RESIDUAL_FORMULA,
            ((count - mean) / mean, deviance_residual),
            "Divide by the square root of the variance, and not by the variance.",
        ),
        Wrong(
            distributions.RESIDUAL_FORMULA,
            (pearson_residual, deviance_residual**2),
            "That is the row's share of the deviance. Take its square root, and give it a sign.",
        ),
        Wrong(
            distributions.RESIDUAL_FORMULA,
            (pearson_residual, -deviance_residual),
            "A deviance residual has the sign of actual minus fitted.",
        ),
    ]
    return Problem(
        prompt=[
            f"In a Poisson GLM, a fleet with {count} as its claim count has a fitted mean of "
            f"{mean:g}. A row's share of the deviance is 2[y ln(y/μ) − (y − μ)]. Find the fleet's "
            "Pearson residual and its deviance residual, neither of them standardized."
        ],
        data={"count": count, "mean": mean},
        answer=Number(
            (pearson_residual, deviance_residual), 3, wrong_answers, names=("Pearson", "deviance")
        ),
        takeaway="The two residuals always share a sign, but differ in size.",
        hints=[
            "The Poisson's variance is μ.",
            "Squared deviance residuals add up to the deviance.",
        ],
        solution=[
            format_steps(
                f"Pearson: ({count} − {mean:g}) / √{mean:g} = "
                f"**{format_decimal(pearson_residual, 3)}**.",
                f"The row's share of the deviance is {deviance_residual**2:.4f}.",
                "Its square root, with the sign of y − μ, is "
                f"**{format_decimal(deviance_residual, 3)}**.",
            )
        ],
    )


# For each pattern: the option that it calls for, and how the plot looks.
RESIDUAL_PATTERNS = {
    "curve": ("Add a squared term, or change the link", "a bend in the average residual"),
    "funnel": ("Use a variance that grows with the mean", "a spread that widens to the right"),
    "outlier": ("Check one record for an error", "a single point far from all the others"),
    "none": ("Nothing: this plot shows no clear fault", "a level band with an even spread"),
}


@exercise("dist-read-the-residual-plot", "What does the plot call for?", "choose", level=2)
def generate_dist_read_the_residual_plot(draw: Draw) -> Problem:
    pattern = draw.choice(list(RESIDUAL_PATTERNS))
    x, errors = draw.numbers(1, 10, 0.01, 150), draw.normals(0, 1, 150)
    draw.require(np.abs(errors).max() < 2.8)
    if pattern == "curve":
        errors += draw.choice([-0.25, 0.25]) * (x - 5.5) ** 2
    elif pattern == "funnel":
        errors *= 0.4 * x
    elif pattern == "outlier":
        errors[draw.integer(0, len(x) - 1)] = draw.choice([-10, 10])
    columns = {"x": x, "y": np.round(10 + 5 * x + errors, 2)}
    expected, appearance = RESIDUAL_PATTERNS[pattern]
    wrong_answers = [
        Wrong(distributions.RESIDUAL_PATTERN, option, f"That is the response to {description}.")
        for option, description in RESIDUAL_PATTERNS.values()
        if option != expected
    ]
    return Problem(
        prompt=[
            "This plot is from a Gaussian GLM with the identity link. What does it call for most?"
        ],
        data=columns,
        figure=lambda: plot(
            fit_glm(pd.DataFrame(columns), "y ~ x", "gaussian"),
            "residuals",
            alt=f"Residuals against predicted values, showing {appearance}.",
        ),
        answer=Choice(draw, expected, wrong_answers),
        takeaway="Read the average first, then the spread, and then single points.",
        hints=[
            "Follow the red line, and then the width of the band around it.",
            "R labels three rows in every plot, whether or not they are unusual.",
        ],
        solution=[f"The plot shows {appearance}. **{expected}.**"],
    )


@exercise("dist-cooks-distance", "The most influential row", "calculate", level=2)
def generate_dist_cooks_distance(draw: Draw) -> Problem:
    coefficient_count = draw.integer(3, 6)
    outlier_point = (draw.number(3.2, 4.5, 0.1), draw.number(0.01, 0.03, 0.01))
    high_leverage_point = (draw.number(0.2, 0.5, 0.1), draw.number(0.45, 0.6, 0.01))
    influential_point = (-draw.number(1.8, 2.8, 0.1), draw.number(0.25, 0.4, 0.01))
    ordinary_point = (-draw.number(0.6, 1.5, 0.1), draw.number(0.04, 0.12, 0.01))
    rows = draw.shuffled([outlier_point, high_leverage_point, influential_point, ordinary_point])
    residuals, leverages = np.array(rows).T
    distances = residuals**2 / coefficient_count * leverages / (1 - leverages)
    index = rows.index(influential_point)
    wrong_answers = [
        Wrong(
            distributions.INFLUENCE,
            (rows.index(row) + 1, distances[rows.index(row)]),
            f"That row has the largest {quantity}, but influence needs both.",
        )
        for row, quantity in [(outlier_point, "residual"), (high_leverage_point, "leverage")]
    ]
    columns = {"Row": range(1, 5), "Std. Pearson residual": residuals, "Leverage": leverages}
    return Problem(
        prompt=[
            f"A GLM has p = {coefficient_count} coefficients. Here are four of its rows.",
            format_table(columns, {"Std. Pearson residual": 1, "Leverage": 2}),
            "Cook's distance is (r²/p) × h/(1 − h). Which of these rows is the most influential, "
            "and what is its Cook's distance?",
        ],
        data={"p": coefficient_count, "residuals": residuals, "leverages": leverages},
        answer=Number((index + 1, distances[index]), 2, wrong_answers, names=("row", "distance")),
        takeaway="Influence combines an unusual target with unusual predictors.",
        hints=["Here r is the residual and h is the leverage.", "Work it out for all four rows."],
        solution=[
            f"The four distances are {format_values(distances, 3)}. The largest is that of row "
            f"**{index + 1}**: **{distances[index]:.2f}**."
        ],
    )


DISCRETE_WARNING_SIGNS = {
    "Among young drivers, events far outnumber the sum of the fitted probabilities": (
        "A group's actual total should be near its expected one."
    ),
    "Grouped by mileage, the mean residual is clearly positive at both ends and negative between": (
        "Raw or Pearson residuals should average near zero, so this suggests a missing curve."
    ),
    "One row has a Cook's distance of 3, and no other is above 0.02": (
        "Influence can be read for any family, and this row moves the fit."
    ),
    "On held-out rows, the top tenth of predictions averages 0.40, but 0.15 of them are events": (
        "Among many rows, the event rate should be near the mean prediction."
    ),
}
DISCRETE_ARTIFACTS = {
    "Plotted against the linear predictor, the residuals lie on two separate curves": (
        "The events make one curve and the non-events another, in any such model."
    ),
    "The Q-Q plot of the deviance residuals has a jump, and is far from its straight line": (
        "Residuals of a yes-or-no outcome aren't normal, even under the true model."
    ),
    "Most of the residuals are slightly negative, and a minority are large and positive": (
        "That is what a rare event gives: every non-event has a negative residual."
    ),
    "The residual deviance is only about half of its degrees of freedom": (
        "With one yes or no in each row, that ratio tests nothing."
    ),
}


@exercise("dist-discrete-residuals", "Warnings for a yes-or-no outcome", "choose", level=2)
def generate_dist_discrete_residuals(draw: Draw) -> Problem:
    warning_signs = draw.sample(list(DISCRETE_WARNING_SIGNS.items()), draw.integer(2, 3))
    artifacts = draw.sample(list(DISCRETE_ARTIFACTS.items()), draw.integer(2, 3))
    return Problem(
        prompt=[
            "A logistic regression has one row for each of 20,000 policies, of which about 8% are "
            "events. Taken one at a time, which of these findings would be a reason to "
            "investigate the model or its data?"
        ],
        answer=Select(
            draw,
            [Wrong(distributions.DISCRETE_RESIDUALS, *item) for item in warning_signs],
            [Wrong(distributions.DISCRETE_RESIDUALS, *item) for item in artifacts],
        ),
        takeaway="For a yes-or-no outcome, judge groups and influence, not the residuals' shape.",
        hints=[
            "Which findings would you also see if the model were exactly right?",
            "A single residual can take only two values. An average of many says more.",
        ],
        solution=[
            "These are warnings:",
            format_bullets(f"{finding}. {reason}" for finding, reason in warning_signs),
            "These are not:",
            format_bullets(f"{finding}. {reason}" for finding, reason in artifacts),
        ],
    )


@exercise("dist-quasi-poisson", "Allow for overdispersion", "calculate", level=2)
def generate_dist_quasi_poisson(draw: Draw) -> Problem:
    row_count, coefficient_count = 10 * draw.integer(6, 15), draw.integer(6, 12)
    df_residual = row_count - coefficient_count
    pearson_sum = round(df_residual * draw.number(1.8, 5, 0.1))
    estimate, std_error = draw.number(0.15, 0.45, 0.01), draw.number(0.04, 0.09, 0.005)
    dispersion, z_value = pearson_sum / df_residual, estimate / std_error
    t_value = z_value / math.sqrt(dispersion)
    wrong_answers = [
        Wrong(
            distributions.OVERDISPERSION,
            (dispersion, z_value / dispersion),
            "The dispersion multiplies the variance. The standard error takes its square root.",
        ),
        Wrong(
            distributions.OVERDISPERSION,
            (dispersion, z_value),
            "The coefficient stays the same, but its standard error grows.",
        ),
        Wrong(
            distributions.OVERDISPERSION,
            (pearson_sum / row_count, z_value / math.sqrt(pearson_sum / row_count)),
            "Divide by the residual degrees of freedom: the rows less the coefficients.",
        ),
    ]
    return Problem(
        prompt=[
            f"A Poisson GLM has {row_count} rows and {coefficient_count} coefficients, counting "
            f"the intercept. Its squared Pearson residuals add up to {pearson_sum}. One "
            f"coefficient is {estimate:g}, with a standard error of {std_error:g}. The model is "
            "refitted as quasi-Poisson. Find the dispersion, and that coefficient's *t* value."
        ],
        data={
            "rows": row_count,
            "p": coefficient_count,
            "pearson_sum": pearson_sum,
            "estimate": estimate,
            "se": std_error,
        },
        answer=Number((dispersion, t_value), 2, wrong_answers, names=("dispersion", "t")),
        takeaway="Quasi-Poisson changes the standard errors, and leaves the predictions alone.",
        hints=[
            "The dispersion is the Pearson sum for each residual degree of freedom.",
            "The standard error is multiplied by the square root of the dispersion.",
        ],
        solution=[
            format_steps(
                f"The dispersion is {pearson_sum} / {df_residual} = **{dispersion:.2f}**.",
                f"The standard error becomes {std_error:g} × √{dispersion:.3f} = "
                f"{estimate / t_value:.4f}.",
                f"So t = {estimate:g} / {estimate / t_value:.4f} = **{t_value:.2f}**.",
            )
        ],
    )


@exercise("dist-recommend-a-model", "Recommend a distribution and a link", "write", level=3)
def generate_dist_recommend_a_model(draw: Draw) -> Problem:
    means = 100 * np.array([draw.integer(8, 12), draw.integer(25, 35), draw.integer(70, 90)])
    coefficient_of_variation = draw.number(0.6, 0.9, 0.05)
    sds = 10 * np.round(
        means * (coefficient_of_variation + draw.numbers(-0.02, 0.02, 0.01, 3)) / 10
    ).astype(int)
    columns = {"Boat": ["Dinghy", "Cruiser", "Yacht"], "Mean": means, "Standard deviation": sds}
    return Problem(
        prompt=[
            "A marine insurer wants to model the size of a claim, in dollars. Every claim is "
            "positive. The underwriters want each effect as a percentage.",
            format_table(columns),
            "Recommend and justify a distribution and a link, and say how you would check them.",
        ],
        data={"means": means, "sds": sds},
        answer=Written(
            [
                "Recommends the gamma, since the target is positive and continuous.",
                f"Uses the table: the standard deviation is about {coefficient_of_variation:g} of "
                "each mean.",
                "Recommends the log link, for positive predictions and effects that multiply.",
                "Names a check, and what it should show if the choice is sound.",
            ]
        ),
        hints=[
            "Divide each standard deviation by its mean.",
            "Give separate reasons for the distribution and for the link.",
        ],
        solution=[
            "I recommend a gamma GLM with a log link. Claim sizes are positive and continuous, and "
            f"in each group the standard deviation is about {coefficient_of_variation:g} of the "
            "mean. So the variance grows as the square of the mean, as the gamma's does. The log "
            "link keeps predictions positive, and each exponentiated coefficient multiplies the "
            "mean, which gives the underwriters their percentages. It must be requested, since "
            "R's default is the inverse. I would plot the standardized residuals against the "
            "predictions, and expect no curve and a level spread."
        ],
    )


@exercise("dist-critique-the-logged-model", "Critique a model of the logarithm", "write", level=3)
def generate_dist_critique_the_logged_model(draw: Draw) -> Problem:
    shortfall_percent = draw.integer(22, 38)
    logged_aic, gamma_aic = 10 * draw.integer(260, 290), 10 * draw.integer(1750, 1900)
    return Problem(
        prompt=[
            "Your assistant fitted two models to the same 1,000 claims, to set next year's budget, "
            "and writes:",
            f"> “The regression of log(cost) has an AIC of {logged_aic:,}, and the gamma GLM with "
            f"a log link has {gamma_aic:,}, so the regression is far better. I exponentiated its "
            f"predictions. They add up to {shortfall_percent}% less than the actual cost of these "
            "claims, but that will go away with more data.”",
            "Critique your assistant's work, and say what you would do.",
        ],
        data={"shortfall": shortfall_percent, "logged_aic": logged_aic, "gamma_aic": gamma_aic},
        answer=Written(
            [
                "Says that the AICs can't be compared, as the targets are on different scales.",
                "Explains the shortfall: the exponential of a mean log is below the mean.",
                "Says that more data won't remove it.",
                "Proposes the log link or a correction, and a held-out comparison in dollars.",
            ]
        ),
        hints=["What is the target of each model?", "What does exp(mean of the logs) estimate?"],
        solution=[
            "The AICs can't be compared, because one likelihood is for log(cost) and the other "
            f"for cost. The {shortfall_percent}% shortfall is retransformation bias. "
            "Exponentiating a predicted log estimates the geometric mean, which is below the "
            "mean, and more data would only estimate that lower figure more precisely. A budget "
            "needs the mean, so I would start from the gamma GLM, which models it directly. If we "
            "keep the regression, it needs a correction such as smearing. I would then compare "
            "the two in dollars, with one metric on the same held-out claims."
        ],
    )


@exercise("dist-explain-overdispersion", "Explain what the diagnostics show", "write", level=3)
def generate_dist_explain_overdispersion(draw: Draw) -> Problem:
    dispersion, z_value = draw.number(3, 5, 0.5), draw.number(2.2, 2.9, 0.1)
    t_value = z_value / math.sqrt(dispersion)
    return Problem(
        prompt=[
            "A Poisson GLM predicts each employee's number of absences in a year. Most employees "
            "have none or one. The residual plot shows curved stripes. The squared Pearson "
            f"residuals add up to {dispersion:g} times the residual degrees of freedom. The "
            f"coefficient for night shifts has a *z* value of {z_value:g}.",
            "Explain which of these findings is a concern, how it affects the conclusion about "
            "night shifts, and what you would do.",
        ],
        data={"dispersion": dispersion, "z": z_value},
        answer=Written(
            [
                "Says that stripes are expected of small counts, and are no fault.",
                "Identifies overdispersion: the variance is well above the Poisson's.",
                f"Says that the standard errors are too small, so {z_value:g} becomes about "
                f"{t_value:.1f}, which is not significant at 5%.",
                "Proposes quasi-Poisson or negative binomial, or a search for missing predictors.",
            ]
        ),
        hints=[
            "Which finding would a true Poisson model also give?",
            "By what factor do the standard errors change?",
        ],
        solution=[
            "The stripes are no concern: each is one value of the count, and a correct model has "
            f"them too. The ratio of {dispersion:g} is a concern, because the Poisson assumes 1. "
            "The counts are overdispersed, so the standard errors should be about "
            f"{math.sqrt(dispersion):.2f} times as large. The statistic for night shifts falls "
            f"from {z_value:g} to about {t_value:.1f}, which is not significant at 5%, although "
            "its estimate is unchanged. I would look for a missing predictor or exposure, and "
            "refit as quasi-Poisson or negative binomial before drawing conclusions."
        ],
    )
