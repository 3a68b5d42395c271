"""Mock exam 2: the cost of water damage claims at a home insurer."""

from math import exp, sqrt

import numpy as np

from ...core.formatting import format_decimal
from ..answers import Number, Wrong
from ..catalog import Problem, exercise
from ..draws import Draw
from ..exams.paper import Outcome, Paper, Task
from ..markdown import format_table, format_values
from ..mistakes import classification, exposure, features, framing, scoring, trees_and_pca, tuning
from .mock_2_case import RESAMPLE_COUNT, TEST_COUNT, TRAINING_COUNT, draw_case
from .mock_parts import (
    INSTRUCTIONS,
    OMITTED_SUBJECTS,
    create_number_problem,
    create_written_problem,
    define_part,
    format_data_dictionary,
    format_dollars,
    format_r_session,
    read_printed_row,
)

INTRODUCTION = "\n\n".join(
    [
        "You are an actuary at a home insurer. The insurer and its data are **simulated**.",
        "When a water damage claim is reported, the insurer sets money aside for it, called its "
        "initial reserve. Today every claim gets the same amount, the average cost of past "
        "claims. The head of claims wants a **prediction of each claim's final cost, made on the "
        "day that it is reported**. The reserves must be adequate in total, and claim handlers "
        "must be able to see why one claim's reserve is higher than another's.",
        f"Task 1 concerns how to gather the data. The later tasks use "
        f"{TRAINING_COUNT + TEST_COUNT:,} settled claims, one to a row, from different homes and "
        f"at today's prices. A random {TEST_COUNT} were set aside as a test set. Output comes "
        f"from the {TRAINING_COUNT} training claims unless a task says otherwise. Every variable "
        "but `cost` is known on the day of the report.",
        format_data_dictionary(
            {
                "cost": "The claim's final cost in dollars, always above zero",
                "cause": "Where the water came from: `appliance`, `pipe`, `roof` or `sewer`",
                "floor_area": "The home's floor area, in hundreds of square feet",
                "rebuild_value": "The cost of rebuilding, in tens of thousands of dollars",
                "sum_insured": "The policy's limit, in tens of thousands of dollars",
                "home_age": "The home's age in years",
                "delay": "Days from the start of the leak to the report, from 0 to 14",
                "basement": "Whether the home has a basement: `no` or `yes`",
            }
        ),
        INSTRUCTIONS,
    ]
)


@exercise("mock-2-1a", "A second request", "write", level=3, points=2)
def generate_vague_request(draw: Draw) -> Problem:
    increase = draw.integer(8, 19)
    return create_written_problem(
        prompt=[
            f'The head of claims adds: "Fire claims are up {increase}% too. See what the data can '
            'do about those."',
            "**State** two questions that you would ask him before building any model of fire "
            "claims, and **explain** how the answer to each would shape your work.",
        ],
        rubric={
            "Asks about the decision to be made, its timing, the constraints, the present "
            "practice, the measure of success, the target variable or the available data.": 0.5,
            "Says how that answer would shape the work.": 0.5,
            "Asks about a second of those matters.": 0.5,
            "Says how the second answer would shape the work.": 0.5,
        },
        model_answer=[
            'First: "What decision would you make differently?" That fixes the target variable '
            "and what a row stands for. Choosing homes to inspect needs the chance of a fire for "
            "each policy, while reserving needs the cost of each claim. If no decision would "
            "change, no model is needed.",
            'Second: "When is that decision made?" That fixes the moment of prediction, and so '
            "which variables I may use. An adjuster's report is available a month after a fire, "
            "but not when a policy is renewed.",
        ],
        weak_answer="I would ask whether he prefers a GLM or a random forest, and how many folds "
        "I should use.",
        critique="This earns nothing. Those are the analyst's choices, and they can't be made "
        "until the business has said what decision the model is to support.",
        data={"increase_percent": increase},
    )


@exercise("mock-2-1b", "Which claims to use", "write", level=3, points=3)
def generate_time_frame(draw: Draw) -> Problem:
    years = draw.integer(14, 22)
    return create_written_problem(
        prompt=[
            f"For the water damage model, your assistant proposes to use every claim from the "
            f"last {years} years that had been settled by last Friday, at the amount that was "
            "paid. Simple claims settle in weeks, and complicated ones can take two years.",
            "**Explain** one problem with the oldest claims and one with the newest, including "
            "the likely direction of each error. **Recommend** a remedy for each.",
        ],
        rubric={
            "Says that old claims reflect lower prices, so they understate today's costs, or "
            "names another change over time and its direction.": 1,
            "Recommends adjusting for inflation, or using fewer years.": 0.5,
            "Says that the recent claims that have settled are mostly the simple, cheap ones, so "
            "they understate costs.": 1,
            "Recommends using only periods old enough for nearly all claims to have settled, or "
            "otherwise allowing for the open claims.": 0.5,
        },
        model_answer=[
            f"Claims paid up to {years} years ago reflect the repair prices of their time, so they "
            "would make the predictions too low. I would bring every amount to today's prices, "
            "and drop years in which the coverage was materially different.",
            "Among recent claims, only the quick and simple ones have settled. The complicated "
            "ones, which tend to cost more, are missing, so this also makes the predictions too "
            "low. I would use only claims reported at least two years ago.",
        ],
        weak_answer="More data is always better, but old claims may be less relevant and new ones "
        "may contain errors. I would use the last twelve months.",
        critique="Using fewer years earns half a point. Neither problem is identified, and the "
        "last twelve months are just the period whose settled claims are least typical.",
        data={"years": years},
    )


@exercise("mock-2-1c", "A sample of claim files", "calculate", level=3, points=2)
def generate_stratified_mean(draw: Draw) -> Problem:
    house_count, apartment_count = draw.number(7000, 9000, 500), draw.number(1000, 2000, 250)
    house_mean, apartment_mean = draw.number(7200, 8800, 100), draw.number(3500, 5000, 100)
    total_count = house_count + apartment_count
    mean = (house_count * house_mean + apartment_count * apartment_mean) / total_count
    wrong_answers = [
        Wrong(
            framing.SAMPLING_WEIGHTS,
            (150 * house_mean + 100 * apartment_mean) / 250,
            "That is the sample's own mean, but the two groups were sampled at different rates.",
        ),
        Wrong(
            framing.SAMPLING_WEIGHTS,
            (house_mean + apartment_mean) / 2,
            "The two groups don't have equal shares of the archive.",
        ),
    ]
    return create_number_problem(
        prompt=[
            "For a first look, your assistant drew a random sample of files from each of the two "
            "groups in an archive.",
            format_table(
                {
                    "Home": ["House", "Apartment"],
                    "Claims in the archive": [house_count, apartment_count],
                    "Claims sampled": [150, 100],
                    "Sample's mean cost": [house_mean, apartment_mean],
                }
            ),
            "**Estimate** the mean cost, in dollars, of all the claims in the archive.",
        ],
        answer=Number(mean, 0, wrong_answers),
        solution=[
            f"Weight each mean by its group's size in the archive: ({house_count:,.0f} × "
            f"{house_mean:,.0f} + {apartment_count:,.0f} × {apartment_mean:,.0f}) / "
            f"{total_count:,.0f} = {mean:,.0f}."
        ],
        data={"counts": [house_count, apartment_count], "means": [house_mean, apartment_mean]},
    )


@exercise("mock-2-2a", "The distribution of cost", "write", level=3, points=3)
def generate_cost_distribution(draw: Draw) -> Problem:
    case = draw_case(draw)
    mean, median = format_dollars(case.mean_cost), format_dollars(case.median_cost)
    return create_written_problem(
        prompt=[
            f"The mean cost is {mean} and the median is {median}. Your assistant wants to choose "
            "among models by mean absolute error (MAE), because it is less sensitive to large "
            "claims than RMSE is.",
            "**Describe** the distribution of `cost`, citing the evidence. **Explain** what "
            "choosing by MAE would do to the total of the reserves.",
        ],
        rubric={
            "Says that cost is right-skewed.": 0.5,
            "Cites the long upper tail, or the mean's being above the median.": 0.5,
            "Says that MAE favors predictions of the median.": 1,
            "Concludes that the reserves would be too low in total.": 1,
        },
        model_answer=[
            "Cost is positive and right-skewed. Most claims are small, a long upper tail reaches "
            f"{format_dollars(case.cost.max())}, and the mean is well above the median.",
            "Absolute error is minimized by the median and squared error by the mean, so MAE "
            "favors a model that predicts medians. Reserves must cover the mean. Holding "
            f"{median} for every claim would cover only {case.median_cost / case.mean_cost:.0%} "
            "of the total. A model of each claim's own median would also fall short, if by less.",
        ],
        weak_answer="The data is skewed to the left, where most claims are. MAE is more robust to "
        "outliers, so the reserves would be more accurate.",
        critique="This earns nothing. Skew is named for the long tail, which is on the right. "
        "Being insensitive to large claims is a fault here, since the insurer must pay them.",
        data={"mean": case.mean_cost, "median": case.median_cost},
        figure=case.plot_costs,
    )


@exercise("mock-2-2b", "The largest claims", "write", level=3, points=2)
def generate_largest_claims(draw: Draw) -> Problem:
    case = draw_case(draw)
    count, share = len(case.largest_costs), case.largest_costs.sum() / case.cost.sum()
    return create_written_problem(
        prompt=[
            f"The {count} largest claims make up {share:.0%} of the total cost. A box plot draws "
            "them as outliers, so your assistant wants to delete them.",
            "**Critique** this, and **recommend** what to do with them.",
        ],
        rubric={
            "Says that real large claims must be paid, so deleting them would make the "
            "predictions too low.": 1,
            "Recommends checking them for errors, and keeping those that are real.": 1,
        },
        model_answer=[
            "A box plot marks many valid values of a skewed variable as outliers, so that is no "
            "evidence of error. The insurer has to pay claims like these. Deleting them would "
            f"remove {share:.0%} of the cost with only {count / TRAINING_COUNT:.0%} of the "
            "claims, and the reserves would be too low.",
            "I would check these records against their files, correct any mistakes, and keep the "
            "rest. I might refit without them only to see which conclusions rest on them.",
        ],
        weak_answer="Outliers distort a model, so removing them is reasonable. There are only "
        f"{count}, so little data is lost, and the RMSE will improve.",
        critique="This earns nothing. Few rows are lost, but much of the cost is. The RMSE would "
        "fall only because the hardest claims were no longer being scored.",
        data={"share": round(float(share), 2)},
    )


@exercise("mock-2-2c", "Filling in gaps", "write", level=3, points=2)
def generate_imputation(draw: Draw) -> Problem:
    missing_percent = draw.integer(6, 14)
    return create_written_problem(
        prompt=[
            f"Suppose that `home_age` were missing for {missing_percent}% of claims. Your "
            f"assistant would fill the gaps with the median of all {TRAINING_COUNT + TEST_COUNT:,} "
            "claims, and then split and cross-validate.",
            "**Explain** the flaw, and **describe** the correct procedure. **Describe** how the "
            "model could allow for claims with a gap being different from the rest.",
        ],
        rubric={
            "Says that the median would use test or validation rows, which is leakage.": 0.5,
            "Takes the median from each fold's fitting rows only, and applies it to the held-out "
            "rows.": 1,
            "Adds an indicator for the value's being missing.": 0.5,
        },
        model_answer=[
            "The median is learned from the data, so it is part of the model, and here the test "
            "and validation claims would help to set it. That is leakage, though probably a small "
            "one. I would split first. In each fold I would take the median of the fitting rows, "
            "and use it for gaps in both the fitting and the held-out rows. The final model would "
            "use the training set's median.",
            "I would also add a variable that is 1 where the age was missing and 0 elsewhere, so "
            "that those claims get a coefficient of their own.",
        ],
        weak_answer="The mean would be better than the median. It would be safer still to delete "
        "the rows with gaps.",
        critique="This earns nothing. The flaw is in which rows supply the value. New claims with "
        "a gap will still need a reserve, so deleting such rows solves nothing.",
        data={"missing_percent": missing_percent},
    )


@exercise("mock-2-3a", "Residuals of a linear regression", "write", level=3, points=3)
def generate_linear_residuals(draw: Draw) -> Problem:
    case = draw_case(draw)
    return create_written_problem(
        prompt=[
            "Your assistant starts with an ordinary linear regression of `cost`. "
            "**Describe** the spread in its residual plot, and two other features that count "
            "against the model. **State** for each of the three which assumption or "
            "requirement it violates."
        ],
        rubric={
            "Says that the spread grows with the prediction, against the assumption of constant "
            "variance.": 1,
            "Gives one of these: residuals skewed upward, against normality; a curved average, "
            "against the linear form of the mean; negative predictions of a positive cost.": 1,
            "Gives a second of those.": 1,
        },
        model_answer=[
            "The residuals fan out as the prediction rises, but linear regression assumes a "
            "constant variance. They reach much further above zero than below, so they are "
            "right-skewed, where the model assumes normal errors. And the lowest predictions are "
            "negative, which the identity link allows but no claim can be."
        ],
        weak_answer="The residuals aren't random, there are some outliers, and many points are far "
        "from zero. So the assumptions of linear regression are violated.",
        critique="This earns nothing. It could be written without seeing the plot. Name each "
        "pattern, and tie it to one assumption.",
        data={"mean": case.mean_cost},
        figure=case.plot_linear_residuals,
    )


@exercise("mock-2-3b", "How the spread grows", "write", level=3, points=2)
def generate_variance_function(draw: Draw) -> Problem:
    spread = draw_case(draw).spread_by_third
    means, sds = spread["mean"].to_numpy(), spread["std"].to_numpy()
    mean_ratio = means[2] / means[0]
    return create_written_problem(
        prompt=[
            "You sort the claims into three equal groups by a preliminary prediction.",
            format_table(
                {
                    "Group": ["Low", "Middle", "High"],
                    "Mean cost": spread["mean"],
                    "Standard deviation": spread["std"],
                }
            ),
            "**Explain**, with figures, why this table supports the gamma distribution rather "
            "than the inverse Gaussian.",
        ],
        rubric={
            "Shows with figures that the standard deviation is about proportional to the mean.": 1,
            "Says that this is what the gamma assumes (a variance proportional to μ²).": 0.5,
            "Says that the inverse Gaussian expects faster growth (a variance proportional to "
            "μ³).": 0.5,
        },
        model_answer=[
            f"The standard deviations divided by the means are {format_values(sds / means, 2)}, "
            "which are about level. That is what the gamma assumes, since its variance is "
            "proportional to the square of the mean.",
            "The inverse Gaussian's variance is proportional to the cube of the mean. With a mean "
            f"{mean_ratio:.1f} times the low group's, it would expect a standard deviation about "
            f"{mean_ratio**1.5:.1f} times as large in the high group. We see "
            f"{sds[2] / sds[0]:.1f} times.",
        ],
        weak_answer="Costs are positive and right-skewed, and the standard deviation increases "
        "with the mean, so the gamma is appropriate.",
        critique="This earns nothing, because every word is true of the inverse Gaussian too. The "
        "two differ in how fast the spread grows, which takes a calculation.",
        data={"means": means, "sds": sds},
    )


@exercise("mock-2-3c", "A model of the logarithm", "write", level=3, points=3)
def generate_logged_response(draw: Draw) -> Problem:
    case = draw_case(draw)
    shortfall = 1 - case.retransformed_mean / case.mean_cost
    return create_written_problem(
        prompt=[
            "Your assistant fits a linear regression of `log(cost)`, exponentiates its "
            'predictions, and writes: "This is the same as a GLM with a log link. My predictions '
            f"average {format_dollars(case.retransformed_mean)} against an actual "
            f'{format_dollars(case.mean_cost)}, but more data will close the gap."',
            "**Critique** both sentences, and **describe** a correction to these predictions "
            "that would close most of the gap.",
        ],
        rubric={
            "Says that a log link models the log of the mean, and this model the mean of the "
            "log.": 1,
            "Says that the gap is a bias that more data won't remove, because exponentiating "
            "gives a geometric mean (the median, if the errors are symmetric), which is below the "
            "mean.": 1,
            "Multiplies the predictions by a factor: the smearing factor, exp(σ²/2), or the ratio "
            "of the actual total to the predicted one.": 1,
        },
        model_answer=[
            "The two are different. A log link models the logarithm of the mean cost. This "
            "regression models the mean of the logarithm, so exponentiating it estimates the "
            "geometric mean, which is below the mean whenever costs vary.",
            f"The shortfall of {shortfall:.0%} is therefore retransformation bias, and more data "
            "would only estimate the wrong quantity more precisely. I would multiply the "
            "predictions by the smearing factor, which is the average of the exponentiated "
            "residuals. That assumes that the errors on the log scale have the same distribution "
            "for every claim.",
        ],
        weak_answer="The two models are the same, but the assistant's is underfitting. Adding "
        "predictors and interactions would close the gap.",
        critique="This earns nothing. The models estimate different things, and the shortfall "
        "would remain with the right predictors, since claims still vary around their mean.",
        data={"predicted": case.retransformed_mean, "actual": case.mean_cost},
    )


@exercise("mock-2-3d", "Averages from another insurer", "write", level=3, points=2)
def generate_severity_weights(draw: Draw) -> Problem:
    min_claim_count, max_claim_count = draw.integer(2, 4), draw.number(120, 240, 20)
    return create_written_problem(
        prompt=[
            "A sister company has only grouped data. Each row gives the **average** cost of a "
            f"group of similar claims, and their number, which runs from {min_claim_count} to "
            f"{max_claim_count:.0f}. **Recommend** whether a GLM of that average should take the "
            "number of claims as a weight or, logged, as an offset. **Explain** why your choice "
            "is right and the other is wrong."
        ],
        rubric={
            "Recommends the number of claims as a weight.": 0.5,
            "Explains that an average of more claims has a smaller variance, so it should count "
            "for more.": 1,
            "Explains that an offset would make the expected average grow with the number of "
            "claims.": 0.5,
        },
        model_answer=[
            f"It should be a weight. An average of {max_claim_count:.0f} claims has a much smaller "
            f"variance than an average of {min_claim_count}, so it deserves more say in the fit. "
            "An offset would make the prediction proportional to the number of claims. That suits "
            "a total, but a group's average cost doesn't double because it has twice the claims."
        ],
        weak_answer="Use an offset, because the number of claims is the exposure, and exposure "
        "always goes in as an offset.",
        critique="This earns nothing. The target decides. An offset suits a total, whose mean "
        "grows with the number of claims. An average's mean doesn't, and only its variance falls.",
        data={"claim_counts": [min_claim_count, max_claim_count]},
    )


@exercise("mock-2-4a", "The cost of a delay", "calculate", level=3, points=2)
def generate_delay_effect(draw: Draw) -> Problem:
    summary = draw_case(draw).summary
    slope, extra_slope = (
        read_printed_row(summary, row, 1)[0] for row in ("delay", "delay:basementyes")
    )
    days = draw.integer(4, 8)
    ratio = exp(days * (slope + extra_slope))
    wrong_answers = [
        Wrong(exposure.NO_INTERACTION, exp(days * slope), "That is for a home with no basement."),
        Wrong(
            features.INTERACTION_SLOPE,
            exp(days * extra_slope),
            "The interaction's coefficient is only the extra slope.",
        ),
        Wrong(exposure.ONE_UNIT_ONLY, exp(slope + extra_slope), "That is for a single day."),
        Wrong(
            exposure.LOG_SCALE_EFFECT,
            days * (slope + extra_slope),
            "That is the change in the linear predictor. Undo the log link.",
        ),
    ]
    return create_number_problem(
        prompt=[
            "You fit this GLM.",
            format_r_session("summary(fit)", summary),
            "Two claims are alike, and both homes have a basement, but the first claim has a "
            f"`delay` that is {days} days longer. **Calculate** the ratio of the first claim's "
            "expected cost to the second's.",
        ],
        answer=Number(ratio, 3, wrong_answers),
        solution=[
            f"With a basement, the slope of `delay` is {slope} + {extra_slope} = "
            f"{slope + extra_slope:.6f}. The other terms cancel, so the ratio is exp({days} × "
            f"{slope + extra_slope:.6f}) = {ratio:.3f}."
        ],
        data={"slope": slope, "extra_slope": extra_slope, "days": days},
    )


@exercise("mock-2-4b", "Sewer claims in plain words", "write", level=3, points=2)
def generate_sewer_interpretation(draw: Draw) -> Problem:
    (estimate,) = read_printed_row(draw_case(draw).summary, "causesewer", 1)
    ratio = exp(estimate)
    return create_written_problem(
        prompt=[
            "**Interpret** the estimate for `causesewer` for a claim handler with no statistical "
            "training. Give the size of the effect, and say what is compared with what."
        ],
        rubric={
            f"Gives about {ratio:.1f} times the cost, or about {ratio - 1:.0%} more.": 1,
            "Names appliance leaks as the comparison.": 0.5,
            "Says in plain words that the claims are otherwise alike.": 0.5,
        },
        model_answer=[
            f"On average, we expect a sewer claim to cost about {ratio:.1f} times as much as a "
            "leak from an appliance, in the same kind of home and reported just as quickly. So "
            "where we would set aside 5,000 dollars for the appliance leak, we would set aside "
            f"about {format_dollars(5000 * round(ratio, 1))} for the sewer claim."
        ],
        weak_answer=f"Sewer claims increase the log of the cost by {estimate:.2f}, so they cost "
        f"{estimate:.0%} more than other claims.",
        critique="This earns nothing. The coefficient must be exponentiated, the comparison is "
        "with otherwise similar appliance leaks, and a handler has no use for a logarithm.",
        data={"estimate": estimate},
    )


@exercise("mock-2-4c", "A main effect without stars", "write", level=3, points=2)
def generate_hierarchy(draw: Draw) -> Problem:
    p_value = read_printed_row(draw_case(draw).summary, "basementyes", 4)[3]
    return create_written_problem(
        prompt=[
            f'Your assistant writes: "`basementyes` has a p-value of {p_value:.2f}, so a basement '
            'makes no difference to the cost. I will drop that row and keep the others."',
            "**Explain** what that coefficient measures in this model, and **critique** the "
            "conclusion and the proposal.",
        ],
        rubric={
            "Says that it measures the effect of a basement only when `delay` is zero.": 1,
            "Says that the interaction with `delay` shows that a basement does matter.": 0.5,
            "Says that a main effect should stay while its interaction does.": 0.5,
        },
        model_answer=[
            "Because the model has an interaction, `basementyes` compares homes with and without "
            "a basement only at a delay of zero days. The interaction is positive and highly "
            "significant, so the cost grows faster with delay where there is a basement, and at "
            "long delays those claims cost clearly more.",
            "By the hierarchy principle I would keep the main effect. Dropping it would force the "
            "two kinds of home to have the same expected cost at zero days.",
        ],
        weak_answer="The p-value is above 0.05, so the assistant is right that basements don't "
        "matter. Removing the row will make the model simpler.",
        critique="This earns nothing. It reads a main effect as if there were no interaction, and "
        "overlooks the significant row just beneath it.",
        data={"p_value": p_value},
    )


@exercise("mock-2-4d", "Three measures of size", "write", level=3, points=3)
def generate_collinearity(draw: Draw) -> Problem:
    case = draw_case(draw)
    _, std_error = read_printed_row(case.summary, "floor_area", 2)
    return create_written_problem(
        prompt=[
            "Handlers are sure that larger homes have costlier claims. Yet none of `floor_area`, "
            "`rebuild_value` and `sum_insured` is significant at 5%, so your assistant would drop "
            "all three. Each pair of them has a correlation above 0.98.",
            "**Explain** why none is significant, **critique** the proposal, and **recommend** an "
            "alternative.",
        ],
        rubric={
            "Explains that collinearity inflates the standard errors, since the data can't "
            "separate the three effects.": 1,
            "Says that each was tested with the other two present, so together they may matter a "
            "great deal.": 1,
            "Recommends keeping one, combining them, or using ridge or an elastic net.": 1,
        },
        model_answer=[
            "The three are collinear. Each coefficient is the effect of one measure with the "
            "other two held fixed, and the data has almost no homes in which they differ like "
            "that. So the standard errors are inflated, and the p-values are large.",
            "Each test asks only whether that measure adds something to the other two. None "
            "tests whether size matters, so dropping all three could discard a strong effect. I "
            "would keep one, such as `floor_area`, and refit, or keep all three and use ridge, "
            "which shares the effect among them.",
        ],
        weak_answer="The variables are collinear, which biases the model. Since none is "
        "significant, dropping them removes the collinearity at no cost.",
        critique="This earns nothing. It names collinearity but not what it does: it raises the "
        "coefficients' variance, and doesn't bias them. Dropping all three would lose size "
        "altogether.",
        data={"floor_area_se": std_error},
    )


@exercise("mock-2-5a", "The two hyperparameters", "write", level=3, points=3)
def generate_hyperparameters(draw: Draw) -> Problem:
    column_count = draw_case(draw).X.shape[1]
    return create_written_problem(
        prompt=[
            f"You turn to an elastic net, with the same {column_count} columns of predictors. "
            "**Describe** what it minimizes. **Explain** what raising λ does to bias and "
            "variance, and how the fits at α = 0 and α = 1 differ."
        ],
        rubric={
            "Says that it minimizes the deviance, or negative log-likelihood, plus a penalty on "
            "the size of the coefficients.": 1,
            "Says that a larger λ raises bias and lowers variance.": 1,
            "Says that α = 0 is ridge, which shrinks but keeps every coefficient.": 0.5,
            "Says that α = 1 is the lasso, which can set coefficients exactly to zero.": 0.5,
        },
        model_answer=[
            "It minimizes the negative log-likelihood plus λ times a penalty on the size of the "
            "coefficients, other than the intercept. At λ = 0 it is the ordinary GLM. Raising λ "
            "shrinks the coefficients toward zero, so the fit depends less on the particular "
            "sample, which is lower variance, and understates real effects, which is higher bias.",
            "α mixes two penalties. At α = 0, ridge, it is on the squared coefficients, and all "
            f"{column_count} stay in the model. At α = 1, the lasso, it is on their absolute "
            "values, and some can become exactly zero.",
        ],
        weak_answer="It minimizes the error. A larger λ reduces overfitting and so lowers both "
        "bias and variance. α = 0 is ridge and α = 1 is the lasso.",
        critique="This earns nothing. The penalty is missing from the objective, shrinkage raises "
        "bias, and the two names aren't an account of how the fits differ.",
        data={"column_count": column_count},
    )


@exercise("mock-2-5b", "Why the units don't matter", "write", level=3, points=2)
def generate_standardization(draw: Draw) -> Problem:
    sd = round(float(draw_case(draw).training["sum_insured"].std()), 1)
    return create_written_problem(
        prompt=[
            f"`sum_insured` has a standard deviation of {sd}, in tens of thousands of dollars. "
            "Suppose that it were recorded in dollars instead. **Explain** how that would change "
            "the penalty on it if the predictors weren't standardized, and how standardizing "
            "prevents the change."
        ],
        rubric={
            "Says that its coefficient would be far smaller, so it would be penalized much "
            "less.": 1,
            "Says that dividing each predictor by its standard deviation puts the coefficients on "
            "one scale, whatever the units.": 1,
        },
        model_answer=[
            "In dollars its values would be 10,000 times as large, so the same effect would need "
            "a coefficient only 1/10,000 as large. The penalty sees only a coefficient's size, so "
            "this variable would all but escape it, and be favored over the other measures.",
            "Standardizing centers each predictor and divides it by its standard deviation. That "
            "gives the same column in either unit, and every penalized coefficient is an effect "
            "per standard deviation.",
        ],
        weak_answer="In dollars the values are larger, so the variable would be penalized more. "
        "Standardizing makes the predictors normally distributed.",
        critique="This earns nothing. The penalty is on the coefficient, which gets smaller as the "
        "values get larger. Standardizing changes a variable's scale, and not its shape.",
        data={"sd": sd},
    )


@exercise("mock-2-5c", "A plot of the coefficients", "write", level=3, points=2)
def generate_path_reading(draw: Draw) -> Problem:
    case = draw_case(draw)
    return create_written_problem(
        prompt=[
            "Your assistant sends this plot of a `glmnet` fit without its call, and writes: "
            '"This is ridge regression. The highest line must be the most important predictor."',
            "**Critique** both sentences.",
        ],
        rubric={
            "Says that it isn't ridge, because coefficients are exactly zero and enter one at a "
            "time, or because the counts along the top change.": 1,
            "Says that the heights are in each predictor's own unit, so they don't rank "
            "importance.": 1,
        },
        model_answer=[
            "It isn't ridge. The lines leave zero at different values of λ, and the counts along "
            "the top change, whereas ridge keeps every coefficient throughout. It is a lasso or "
            "an elastic net.",
            "R plots the coefficients in their original units. A dummy's coefficient is the whole "
            "effect of a level, while that of `delay` is for just one day, so their heights can't "
            "be compared. Coefficients per standard deviation would be a better guide, though "
            "the three measures of size would have to be judged together.",
        ],
        weak_answer="The coefficients shrink as λ grows, so this could be ridge. The highest line "
        "has the largest coefficient, so it has the most effect on the cost.",
        critique="This earns nothing. Every penalty shrinks, but ridge makes no exact zeros. A "
        "coefficient's size depends on the unit of its predictor.",
        data={"mean": case.mean_cost},
        figure=case.plot_path,
    )


@exercise("mock-2-6a", "One threshold for the grid", "calculate", level=3, points=1)
def generate_grid_threshold(draw: Draw) -> Problem:
    table = draw_case(draw).candidates
    name = table["mean"].idxmin()
    mean, std_error = float(table["mean"][name]), float(table["se"][name])
    wrong_answers = [
        Wrong(tuning.THRESHOLD_ON_WRONG_SIDE, mean - std_error, "A higher deviance is worse."),
        Wrong(tuning.TWO_SES, mean + 2 * std_error, "The rule allows one standard error."),
    ]
    columns = {
        "Candidate": table.index,
        "α": table["alpha"],
        "λ": table["lam"],
        "CV deviance": table["mean"],
        "SE": table["se"],
        "Nonzero": table["nonzero"],
    }
    return create_number_problem(
        prompt=[
            "You cross-validate penalized gamma GLMs on five common folds. Here are six "
            "candidates from a larger grid, including the best at each α.",
            format_table(columns, 4),
            "**Calculate** the one-standard-error threshold for the grid as a whole.",
        ],
        answer=Number(mean + std_error, 4, wrong_answers, tolerance=0.00005),
        solution=[
            f"Candidate {name} has the lowest deviance. Add its own standard error: {mean:.4f} + "
            f"{std_error:.4f} = {mean + std_error:.4f}."
        ],
        data={"means": table["mean"].tolist(), "ses": table["se"].tolist()},
    )


@exercise("mock-2-6b", "Applying the rule", "write", level=3, points=3)
def generate_one_se_choice(draw: Draw) -> Problem:
    means = draw_case(draw).candidates["mean"]
    return create_written_problem(
        prompt=[
            "Before tuning, the team agreed to use the one-standard-error rule, and to prefer the "
            "lowest α and then the strongest penalty.",
            "**Identify** the eligible candidates and the one that the rule chooses among these "
            "six. **Explain** why that preference for α suits these data, and why the full grid "
            "might give a different choice.",
        ],
        rubric={
            "Finds A, B, D and E eligible.": 0.5,
            "Chooses B.": 0.5,
            "Explains that ridge shares an effect among the correlated measures of size, which "
            "keeps the coefficients steady.": 1,
            "Says that the grid may hold an eligible ridge with a larger λ than B's, which the "
            "table leaves out.": 1,
        },
        model_answer=[
            "A, B, D and E are under the threshold, and C and F are above it. The lowest eligible "
            "α is 0, and the larger eligible λ there is B's, so the rule chooses B, with a "
            f"deviance of {means['B']:.4f}.",
            "Three predictors measure nearly the same thing. Ridge shares the effect of size "
            "among them, so its coefficients should change little from one refit to the next.",
            "The table shows only some values of λ. A ridge between B and C could also be under "
            "the threshold, and the rule would then prefer it.",
        ],
        weak_answer="A, B, D and E are eligible. I choose E, because it has the fewest "
        "coefficients of those, and the rule always takes the simplest model.",
        critique='The list earns half a point. "Simplest" was defined beforehand as the lowest α, '
        "and can't be redefined once the scores are in. Neither explanation is attempted.",
        data={"means": means.tolist()},
    )


@exercise("mock-2-6c", "What the lasso selects", "write", level=3, points=3)
def generate_selection_stability(draw: Draw) -> Problem:
    case = draw_case(draw)
    counts = case.selections.sum()
    most_selected_name, least_selected_name = counts.idxmax(), counts.idxmin()
    return create_written_problem(
        prompt=[
            f"Your assistant refits a lasso, at one λ, to {RESAMPLE_COUNT} random halves of the "
            f'training claims, and writes: "The probability that `{most_selected_name}` '
            "drives the cost is "
            f"{counts[most_selected_name] / RESAMPLE_COUNT:.0%}, and `{least_selected_name}` "
            "probably doesn't. Since the selection keeps changing, the lasso's predictions must "
            'be unreliable."',
            "**Critique** both sentences, and **state** what the graph does show about the size "
            "of a home.",
        ],
        rubric={
            "Says that a selection frequency isn't the probability that a variable matters or "
            "causes anything.": 1,
            "Says that the predictions can be stable, because the correlated measures stand in "
            "for each other.": 1,
            "Says that at least one measure of size is selected every time.": 1,
        },
        model_answer=[
            f"Keeping `{most_selected_name}` in {counts[most_selected_name]} of {RESAMPLE_COUNT} "
            "resamples describes this procedure, at this λ, on this sample. It is not a "
            "probability that the variable matters, and it says nothing about cause. The "
            f"{counts[least_selected_name]} for `{least_selected_name}` may only mean that it is "
            "replaceable.",
            "An unstable list needn't mean unstable predictions. The three carry almost the same "
            "information, so swapping one for another changes little. I would check that by "
            "comparing the refitted models' predictions.",
            f"All {RESAMPLE_COUNT} fits keep at least one measure. So the lasso consistently uses "
            "size, but these data can't say which measure deserves the credit.",
        ],
        weak_answer=f"`{most_selected_name}` is the most important, but none of the three is "
        "always selected, so "
        "size is a weak predictor. More resamples would settle which one matters.",
        critique="This earns nothing. It takes frequency for importance, and overlooks the last "
        "bar. More resamples would make the frequencies more precise, but they reuse the same "
        "claims, so they can't settle which measure matters.",
        data={"counts": counts.tolist()},
        figure=case.plot_selections,
    )


@exercise("mock-2-7a", "Variance in two components", "calculate", level=3, points=1)
def generate_component_share(draw: Draw) -> Problem:
    sds = np.array(draw_case(draw).component_sds)
    variances = sds**2
    share = variances[:2].sum() / 5
    wrong_answers = [
        Wrong(
            trees_and_pca.COMPONENT_SD_FOR_VARIANCE,
            sds[:2].sum() / sds.sum(),
            "Square the standard deviations first.",
        ),
        Wrong(
            trees_and_pca.COMPONENT_SHARE_NOT_CUMULATIVE,
            variances[1] / 5,
            "That is the second component's share alone.",
        ),
    ]
    return create_number_problem(
        prompt=[
            "Your assistant runs a principal components analysis on the five standardized numeric "
            "predictors: the three measures of size, `home_age` and `delay`.",
            format_table({"Component": range(1, 6), "Standard deviation": sds}, 3),
            "**Calculate** the proportion of the total variance that the first two components "
            "hold together.",
        ],
        answer=Number(share, 3, wrong_answers),
        solution=[
            "Five standardized predictors have a total variance of 5. The first two components "
            f"hold ({sds[0]:.3f}² + {sds[1]:.3f}²) / 5 = {share:.3f}."
        ],
        data={"sds": sds},
    )


@exercise("mock-2-7b", "Regression on one component", "write", level=3, points=3)
def generate_component_regression(draw: Draw) -> Problem:
    sds = draw_case(draw).component_sds
    return create_written_problem(
        prompt=[
            "The first component has large and nearly equal loadings on the three measures of "
            'size, and small ones on the other two. Your assistant writes: "It has the most '
            "variance, so it holds what matters for predicting cost. Let's replace all five "
            'predictors by it. Then we will have fewer fields to collect, too."',
            "**Interpret** the component, and **critique** both of the assistant's arguments.",
        ],
        rubric={
            "Interprets the component as the overall size of the home.": 1,
            "Says that the components ignore the target, so one that is dropped may predict "
            "cost.": 1,
            "Says that a component is calculated from the original variables, so they must still "
            "be collected.": 1,
        },
        model_answer=[
            "The component adds up the three standardized measures with about equal weight, so it "
            "represents the overall size of the home.",
            "Principal components are found without looking at `cost`. This one has the most "
            "variance because three predictors repeat each other, which says nothing about what "
            "predicts. Keeping it alone would discard nearly all the information in `delay` and "
            "`home_age`, however useful that is.",
            "Nor does it select variables. The component is a weighted sum of all five, so all "
            "five are needed to calculate it. Replacing only the three measures of size by one "
            "component would be more sensible.",
        ],
        weak_answer=f"The component explains {sds[0] ** 2 / 5:.0%} of the variance in cost, which "
        "is not enough. I would keep components until they explain 90%.",
        critique="This earns nothing. That share is of the predictors' variance, and has nothing "
        "to do with cost. The component isn't interpreted, and the second argument is ignored.",
        data={"first_sd": sds[0]},
    )


@exercise("mock-2-8a", "Pruning a tree", "calculate", level=3, points=2)
def generate_pruned_leaf_count(draw: Draw) -> Problem:
    table = draw_case(draw).complexity_table
    best_row = table.loc[table["xerror"].idxmin()]
    threshold = best_row["xerror"] + best_row["xstd"]
    split_count = int(table["nsplit"][table["xerror"] <= threshold].min())
    wrong_answers = [
        Wrong(trees_and_pca.SPLITS_FOR_LEAVES, split_count, "That is the number of splits."),
        Wrong(
            trees_and_pca.PRUNING_RULES_CONFUSED,
            best_row["nsplit"] + 1,
            "That tree has the lowest cross-validated error, but a smaller one is eligible.",
        ),
    ]
    return create_number_problem(
        prompt=[
            "Your assistant grows a regression tree for `cost`. Here are the first rows of its "
            "complexity table, with the column names that R's `rpart` uses.",
            format_table(table.to_dict("list"), 4),
            "Among these trees, **determine** the number of leaves in the one that the "
            "one-standard-error rule chooses.",
        ],
        answer=Number(split_count + 1, None, wrong_answers),
        solution=[
            f"The lowest `xerror` is {best_row['xerror']:.4f}, so the threshold is "
            f"{best_row['xerror']:.4f} + {best_row['xstd']:.4f} = {threshold:.4f}. The smallest "
            f"tree under it has {split_count} splits, and so {split_count + 1} leaves."
        ],
        data={column: table[column].tolist() for column in ("nsplit", "xerror", "xstd")},
    )


@exercise("mock-2-8b", "The tree against the GLM", "write", level=3, points=3)
def generate_tree_critique(draw: Draw) -> Problem:
    relative_errors = draw_case(draw).complexity_table["rel error"]
    return create_written_problem(
        prompt=[
            "Your assistant prefers the tree in the last row, because its `rel error` of "
            f"{relative_errors.iloc[-1]:.4f} is the lowest. **Critique** that reason. Then give "
            "one advantage and one disadvantage of a pruned tree, compared with a GLM, for setting "
            "these reserves."
        ],
        rubric={
            "Says that `rel error` is training error, which falls with every split, so it can't "
            "choose a size.": 1,
            "Gives an advantage, such as rules that handlers can follow, or finding interactions "
            "and curves without being told.": 1,
            "Gives a disadvantage, such as coarse steps for smooth effects, or instability.": 1,
        },
        model_answer=[
            "`rel error` is measured on the claims that the tree was fitted to. Every split "
            "lowers it, even one that fits noise, so it always favors the largest tree. The size "
            "should be chosen by `xerror`, which is cross-validated.",
            "A small tree is a few questions that a handler can follow by hand, and it can find "
            "an interaction such as delay with a basement by itself. But it gives only as many "
            "different reserves as it has leaves, so it follows the smooth effects of size and "
            "delay poorly, and a small change in the data can alter its splits.",
        ],
        weak_answer="The last tree is too complex and will overfit. Trees are easy for handlers to "
        "follow, but they are always less accurate than GLMs.",
        critique="The advantage earns 1 point. The answer never says what `rel error` measures. "
        "A tree can beat a GLM that lacks an important interaction, so name a real weakness.",
        data={"rel_error": relative_errors.iloc[-1]},
    )


@exercise("mock-2-9a", "RMSE on four claims", "calculate", level=3, points=2)
def generate_rmse(draw: Draw) -> Problem:
    claims = draw_case(draw).scored_test[:4]
    actual, predicted = (
        np.round(claims[name].to_numpy() / 1000, 1) for name in ("cost", "predicted")
    )
    residuals = actual - predicted
    mse = float(np.mean(residuals**2))
    wrong_answers = [
        Wrong(scoring.WRONG_UNIT, sqrt(mse), "That is in thousands of dollars."),
        Wrong(scoring.NO_ROOT, 1e6 * mse, "That is the mean squared error."),
        Wrong(scoring.MAE_FOR_RMSE, 1000 * np.abs(residuals).mean(), "That is the MAE."),
        Wrong(scoring.WRONG_DIVISOR, 1000 * sqrt(mse * 4 / 3), "Divide by the number of claims."),
    ]
    return create_number_problem(
        prompt=[
            "A penalized GLM has been chosen by cross-validation, and the test set is opened. "
            "Here are four of its claims, in thousands of dollars.",
            format_table({"Claim": range(1, 5), "Actual": actual, "Predicted": predicted}, 1),
            "**Calculate** the RMSE of these four predictions, **in dollars**.",
        ],
        answer=Number(1000 * sqrt(mse), 0, wrong_answers),
        solution=[
            f"The residuals are {format_values(residuals, 1)}. Their mean square is "
            f"{format_decimal(mse)}, whose root is {sqrt(mse):.3f} thousand dollars, or "
            f"{format_dollars(1000 * sqrt(mse))}."
        ],
        data={"actual": actual, "predicted": predicted},
    )


@exercise("mock-2-9b", "A better test score", "write", level=3, points=2)
def generate_test_set_choice(draw: Draw) -> Problem:
    rmse, _ = draw_case(draw).test_rmses
    count, other_rmse = draw.integer(9, 15), rmse - draw.number(60, 120, 10)
    return create_written_problem(
        prompt=[
            f"On all {TEST_COUNT} test claims, the chosen model's RMSE is {format_dollars(rmse)}. "
            f"Suppose that your assistant then tries {count} other models on the test set, finds "
            f"that the best has an RMSE of {format_dollars(other_rmse)}, and wants to report that "
            "model and that figure.",
            "**Critique** this, and **recommend** what to report.",
        ],
        rubric={
            "Says that choosing on the test set makes the winner's score optimistic.": 1,
            "Recommends reporting the original model and its score, or assessing the new one on "
            "fresh data first.": 1,
        },
        model_answer=[
            f"Each test score is a model's true error plus luck, and taking the best of {count} "
            "favors good luck. The test set would have become a validation set, so "
            f"{format_dollars(other_rmse)} would tend to be optimistic, and the new model "
            "might be no better.",
            f"I would report the model chosen beforehand, with its {format_dollars(rmse)}. "
            "A challenger should be compared by cross-validation on the training claims, and then "
            "assessed on claims that had no part in the choice.",
        ],
        weak_answer="None of the models was fitted to the test set, so the comparison is fair. I "
        "would report the one with the lower RMSE.",
        critique="This earns nothing. Choosing among models is also a way of learning from the "
        "test set, even though no coefficient was fitted to it.",
        data={"rmse": rmse, "other_rmse": other_rmse},
    )


@exercise("mock-2-9c", "When to send a drying crew", "calculate", level=3, points=2)
def generate_crew_cutoff(draw: Draw) -> Problem:
    cost, saving = draw.number(450, 900, 50), draw.number(2500, 4000, 250)
    cutoff = cost / (cost + saving)
    wrong_answers = [
        Wrong(
            classification.CHARGED_CUTOFF_WHEN_FREE,
            cost / saving,
            "The insurer bears the fee only when the crew wasn't needed.",
        ),
        Wrong(
            classification.CUTOFF_COMPLEMENT,
            1 - cutoff,
            "A needless visit is the cheaper error, so the cutoff is below one half.",
        ),
    ]
    return create_number_problem(
        prompt=[
            "A separate model gives a calibrated probability that a damaged home will develop "
            f"mold. Sending a drying crew at once saves {format_dollars(saving)} if it would "
            f"have, and nothing otherwise. The crew's fee is {format_dollars(cost)}. A reinsurer "
            "refunds the whole fee when the crew finds that mold would have developed.",
            "**Calculate** the probability above which sending the crew has a positive expected "
            "gain for the insurer.",
        ],
        answer=Number(cutoff, 3, wrong_answers),
        solution=[
            f"With probability p the insurer gains {saving:,.0f}, and otherwise it pays "
            f"{cost:,.0f}. Sending the crew pays when {saving:,.0f}p > {cost:,.0f}(1 − p), that "
            f"is, when p > {cost:,.0f} / {cost + saving:,.0f} = {cutoff:.3f}."
        ],
        data={"cost": cost, "saving": saving},
    )


@exercise("mock-2-10a", "The executive summary", "write", level=3, points=8)
def generate_executive_summary(draw: Draw) -> Problem:
    case = draw_case(draw)
    rmse, null_rmse = case.test_rmses
    lowest_mean, highest_mean = case.test_means["Actual"].iloc[[0, -1]]
    total_ratio = round(case.scored_test["predicted"].sum() / case.scored_test["cost"].sum(), 2)
    return create_written_problem(
        prompt=[
            "The final model is a penalized gamma GLM with a log link. Its coefficients are "
            "positive for sewer and pipe claims against appliance leaks, for the measures of "
            f"size, and for `delay`. On the {TEST_COUNT} test claims its RMSE is "
            f"{format_dollars(rmse)}, against {format_dollars(null_rmse)} for the present flat "
            f"reserve of {format_dollars(case.mean_cost, -2)}. Its predictions add up to "
            f"{total_ratio:.0%} of the actual total. The graph gives more detail.",
            "**Write** an executive summary of about 200 words for the head of claims, who "
            "has no statistical training. Lead with your recommendation. Cover his problem "
            "and the data, how the model was checked, the evidence in figures on accuracy "
            "and on adequacy, the main drivers, the limits and a next step.",
        ],
        rubric={
            "Opens with a clear recommendation on using the model for initial reserves.": 1,
            "Restates his problem: one reserve for claims of very different cost.": 0.5,
            "Says what data the model was built from.": 0.5,
            "Says that the model was checked on claims that it wasn't built from.": 0.5,
            "Gives evidence of accuracy in dollars, beside the present flat reserve.": 1,
            f"Says that the reserves came to about {total_ratio:.0%} of the actual total.": 0.5,
            "Gives the direction of at least two drivers in plain words.": 1,
            "States a real limit, such as large errors on single claims, a small test, or changes "
            "in repair prices.": 1,
            "Proposes a specific next step that he can approve.": 1,
            "Uses no unexplained technical term (such as gamma, penalty or RMSE), and claims no "
            "cause or saving that wasn't measured.": 1,
        },
        model_answer=[
            "I recommend setting each water claim's initial reserve with our new formula, in "
            "place of the flat amount, after a six-month trial.",
            f"Today every claim gets about {format_dollars(case.mean_cost, -2)}, however serious "
            f"it is. We built the formula from {TRAINING_COUNT} settled claims, and checked it on "
            f"{TEST_COUNT} others. The quarter that it expected to be cheapest cost "
            f"{format_dollars(lowest_mean)} on average, and the quarter that it expected to be "
            f"dearest cost {format_dollars(highest_mean)}. On a measure that stresses large "
            f"misses, its error was about {format_dollars(rmse, -2)} a claim, against "
            f"{format_dollars(null_rmse, -2)} for the flat amount. Its reserves added up to "
            f"{total_ratio:.0%} of what was paid.",
            "Reserves are higher for sewer and pipe claims than for appliance leaks, for larger "
            "homes, and for leaks that are reported late.",
            "Single claims will still often cost much more or less than their reserve, so "
            "handlers must update it as they learn more. The formula won't follow a rise in "
            "repair prices by itself, and we haven't shown that faster reporting would cut costs.",
            "I propose that we run it beside the flat amount for six months, and compare both "
            "with the handlers' latest estimates each month, before switching.",
        ],
        weak_answer="We rejected OLS because of heteroscedasticity, and fitted a gamma GLM with a "
        "log link. Collinearity was handled by regularization under the one-SE rule. The test "
        f"RMSE was {rmse:,.0f}, which is good. Delay causes higher costs, so the model will save "
        "money. More data could improve it.",
        critique="This earns half a point at most, for mentioning the test. It has no "
        "recommendation, it is written for an actuary, and its error has no unit or yardstick. "
        "It claims a cause and a saving, though a reserve doesn't change what a claim costs.",
        data={"rmse": rmse, "flat_rmse": null_rmse, "total_ratio": total_ratio},
        figure=case.plot_test_means,
    )


PAPER = Paper(
    "Mock exam 2: The cost of water damage claims",
    [
        Task(
            "The problem and the data",
            [
                define_part(
                    generate_vague_request,
                    Outcome.PROBLEM_DEFINITION,
                    "19 Sharpening a vague request",
                ),
                define_part(
                    generate_time_frame, Outcome.PROBLEM_DEFINITION, "19 Granularity and time frame"
                ),
                define_part(generate_stratified_mean, Outcome.EXPLORATION, "19 Sampling"),
            ],
        ),
        Task(
            "Exploring and preparing the data",
            [
                define_part(
                    generate_cost_distribution,
                    Outcome.EXPLORATION,
                    "19 One variable at a time",
                    "01 RMSE is not the mean absolute error",
                ),
                define_part(
                    generate_largest_claims,
                    Outcome.EXPLORATION,
                    "04 Checking the data first",
                    "19 Two variables at a time",
                    "15 Leverage and influence",
                ),
                define_part(
                    generate_imputation, Outcome.FEATURES, "04 Preprocessing inside each fold"
                ),
            ],
        ),
        Task(
            "Choosing a kind of model",
            [
                define_part(
                    generate_linear_residuals,
                    Outcome.GLM_SELECTION,
                    "15 Reading the residual plots",
                    "15 Choosing a link",
                ),
                define_part(
                    generate_variance_function, Outcome.GLM_SELECTION, "15 Choosing a distribution"
                ),
                define_part(
                    generate_logged_response,
                    Outcome.GLM_SELECTION,
                    "15 A log link against a logged response",
                ),
                define_part(
                    generate_severity_weights,
                    Outcome.OFFSETS_AND_WEIGHTS,
                    "09 Offset against weight",
                ),
            ],
        ),
        Task(
            "Reading the summary",
            [
                define_part(
                    generate_delay_effect,
                    Outcome.COEFFICIENTS,
                    "16 An interaction of a number and a factor",
                    "09 Reading coefficients under a log link",
                ),
                define_part(
                    generate_sewer_interpretation,
                    Outcome.COEFFICIENTS,
                    "09 Reading coefficients under a log link",
                    "14 The summary line by line",
                ),
                define_part(
                    generate_hierarchy,
                    Outcome.COEFFICIENTS,
                    "16 An interaction of a number and a factor",
                    "16 The hierarchy principle",
                ),
                define_part(generate_collinearity, Outcome.GLM_SELECTION, "14 Collinearity"),
            ],
        ),
        Task(
            "Adding a penalty",
            [
                define_part(
                    generate_hyperparameters,
                    Outcome.REGULARIZATION,
                    "03 The penalized objective",
                    "03 From ridge to lasso",
                    "03 Bias and variance",
                ),
                define_part(
                    generate_standardization, Outcome.REGULARIZATION, "03 Why we standardize"
                ),
                define_part(
                    generate_path_reading, Outcome.REGULARIZATION, "12 Reading the path plot"
                ),
            ],
        ),
        Task(
            "Tuning and stability",
            [
                define_part(
                    generate_grid_threshold,
                    Outcome.REGULARIZATION,
                    "06 One threshold across the grid",
                ),
                define_part(
                    generate_one_se_choice,
                    Outcome.REGULARIZATION,
                    "06 Declare what simpler means",
                    "06 A summary table is too little",
                ),
                define_part(
                    generate_selection_stability,
                    Outcome.REGULARIZATION,
                    "10 A frequency is not importance",
                    "10 Unstable selections and stable predictions",
                ),
            ],
        ),
        Task(
            "Principal components",
            [
                define_part(
                    generate_component_share, Outcome.FEATURES, "18 Principal components regression"
                ),
                define_part(
                    generate_component_regression,
                    Outcome.FEATURES,
                    "18 Principal components regression",
                ),
            ],
        ),
        Task(
            "A regression tree",
            [
                define_part(
                    generate_pruned_leaf_count, Outcome.TREES, "18 Pruning and the complexity table"
                ),
                define_part(
                    generate_tree_critique,
                    Outcome.TREES,
                    "18 Pruning and the complexity table",
                    "18 Which model, and for whom",
                ),
            ],
        ),
        Task(
            "Assessing and acting",
            [
                define_part(
                    generate_rmse,
                    Outcome.GLM_SELECTION,
                    "01 From residuals to RMSE",
                    "01 The units of RMSE",
                ),
                define_part(
                    generate_test_set_choice,
                    Outcome.GLM_SELECTION,
                    "11 The optimism of picking on the test set",
                ),
                define_part(generate_crew_cutoff, Outcome.GLM_SELECTION, "17 A cutoff from costs"),
            ],
        ),
        Task(
            "Reporting to the head of claims",
            [
                define_part(
                    generate_executive_summary,
                    Outcome.COMMUNICATION,
                    "19 The executive summary",
                    "12 Writing a recommendation",
                ),
            ],
        ),
    ],
    INTRODUCTION,
    (*OMITTED_SUBJECTS, "Classification trees", "Random forests and boosting"),
    duration_minutes=210,
)
