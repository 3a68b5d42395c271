"""Mock exam 1: claim frequency for an insurer of dogs."""

from math import exp, log, sqrt

from ...core.formatting import format_decimal
from ..answers import Number, Wrong
from ..catalog import Problem, exercise
from ..draws import Draw
from ..exams.paper import Outcome, Paper, Task
from ..markdown import format_bullets, format_output, format_steps, format_table, format_values
from ..mistakes import (
    classification,
    comparing,
    distributions,
    exposure,
    features,
    glm_summary,
    tuning,
)
from .mock_1_case import (
    BOOSTING_TREE_COUNT,
    FLAG_FREQUENCY,
    TEST_COUNT,
    TRAINING_COUNT,
    draw_case,
)
from .mock_parts import (
    INSTRUCTIONS,
    OMITTED_SUBJECTS,
    create_number_problem,
    create_written_problem,
    define_part,
    format_data_dictionary,
    format_r_session,
    read_printed_row,
)

INTRODUCTION = "\n\n".join(
    [
        "You are an actuary at an insurer of dogs. The insurer and its data are **simulated**.",
        "Every dog on a given plan now pays the same premium, and the product director suspects "
        "that owners of low-risk dogs are leaving for competitors. She asks for a model of "
        "**claim frequency**, the number of claims per year of coverage, to use when a policy is "
        "quoted. Rating factors must be filed with a regulator, and agents must be able to "
        "explain them. A colleague will study the size of claims later.",
        f"You have one row for each of {TRAINING_COUNT + TEST_COUNT:,} policies from last year, "
        f"each for a different dog. A random {TEST_COUNT:,} were set aside as a test set. Output "
        f"comes from the {TRAINING_COUNT:,} training policies unless a task says otherwise.",
        format_data_dictionary(
            {
                "claims": "Number of claims during the policy",
                "exposure": "Years for which the policy was in force, from 0.1 to 1",
                "age": "The dog's age at the quote, in whole years from 0 to 11",
                "stage": "`puppy` (age 0 or 1), `adult` (2 to 7) or `senior` (8 to 11)",
                "size": "The breed's size: `large`, `medium` or `small`",
                "plan": "`basic` or `premium`, which covers more conditions",
                "area": "`city`, `coast`, `rural`, `suburb` or `town`",
                "channel": "Where the policy was sold: `broker`, `online`, `phone` or `shelter`",
                "vet_visits": "Number of visits to a veterinarian during the policy",
            }
        ),
        INSTRUCTIONS,
    ]
)


@exercise("mock-1-1a", "Three questions from the director", "write", level=3, points=3)
def generate_question_kinds(draw: Draw) -> Problem:
    claim_count = draw_case(draw).claim_count
    return create_written_problem(
        prompt=[
            "The director's note asks three questions.",
            format_steps(
                "Should we pay for annual check-ups, in order to bring claims down?",
                f"How were the {claim_count:,} claims in the training data spread over the areas?",
                "How many claims will a dog that we quote tomorrow have in its first year?",
            ),
            "**Classify** each as descriptive, predictive or prescriptive. **Explain** why an "
            "accurate model of claim frequency can't settle the first, and what evidence could.",
        ],
        rubric={
            "Classifies question 1 as prescriptive.": 0.5,
            "Classifies question 2 as descriptive and question 3 as predictive.": 0.5,
            "Says that the model predicts who will claim, but not what a check-up would change.": 1,
            "Names evidence of the action's effect, such as a randomized trial of check-ups.": 1,
        },
        model_answer=[
            "Question 1 is prescriptive, since it asks what to do. Question 2 is descriptive, "
            "since it asks what happened. Question 3 is predictive.",
            "A frequency model says which dogs are likely to have claims. It doesn't say how many "
            "of those claims a check-up would prevent, and the dogs with the most claims need not "
            "be the ones that benefit most. I would offer check-ups to a random group of "
            "policies, compare their claims with the others', and set any saving against the cost.",
        ],
        weak_answer="1 is prescriptive, 2 is descriptive and 3 is predictive. The model can't "
        "settle question 1 because no model is perfectly accurate. We would need more data.",
        critique="The labels earn 1 point. Accuracy is not the obstacle: even a perfect predictor "
        "doesn't measure what a check-up causes. More rows of the same kind wouldn't either.",
        data={"claim_count": claim_count},
    )


@exercise("mock-1-1b", "A promising predictor", "write", level=3, points=3)
def generate_leaking_predictor(draw: Draw) -> Problem:
    correlation = draw_case(draw).visit_correlation
    return create_written_problem(
        prompt=[
            f'Your assistant writes: "`vet_visits` has a correlation of {correlation:.2f} with '
            "`claims`, so it should be our main predictor. If anything is wrong with it, "
            'cross-validation will tell us."',
            "**Critique** both sentences, and **suggest** a related variable that could be used.",
        ],
        rubric={
            "Says that `vet_visits` isn't known at the quote, so using it is target leakage.": 1,
            "Explains that cross-validation won't expose this, because the held-out rows contain "
            "the variable too.": 1,
            "Suggests a version known at the quote, such as visits in the previous year.": 1,
        },
        model_answer=[
            "`vet_visits` is counted during the policy, over the same period as the claims, so it "
            f"isn't known at the quote. Its correlation of {correlation:.2f} is to be expected, "
            "since a claim comes with a visit. This is target leakage, and it must be left out.",
            "Cross-validation would reward the leak. The held-out rows contain the same late "
            "information, so the model would validate well and then fail in use. The number of "
            "visits in the year before the quote could be used, if we can obtain it reliably.",
        ],
        weak_answer="Correlation is not causation, and such a high correlation could cause "
        "overfitting. I would keep the variable but use a lasso, or take its logarithm.",
        critique="This earns nothing. A predictor needn't be a cause, but it must be known in "
        "time. A lasso would keep the leak, and its logarithm is just as unavailable at the quote.",
        data={"correlation": correlation},
    )


@exercise("mock-1-2a", "A graph of the areas", "write", level=3, points=3)
def generate_area_graph(draw: Draw) -> Problem:
    case = draw_case(draw)
    city_claims, coast_claims = case.experience_by_area["claims"][["city", "coast"]]
    return create_written_problem(
        prompt=[
            "Your assistant numbered the five areas in alphabetical order, plotted the number of "
            'claims in each, and wrote the caption "Risk plunges from the city to the coast."',
            "**Describe** three faults of the graph as evidence about risk by area: one in "
            "the quantity plotted, one in the type of graph, and one other. Give a repair "
            "for each.",
        ],
        rubric={
            "Says that claim counts reflect how much business an area has, and asks for claims "
            "per year of exposure.": 1,
            "Says that a line implies an order that the areas lack, and asks for bars or separate "
            "points.": 1,
            "Gives one more fault with its repair: uninformative labels, an axis that exaggerates "
            "the gaps, or no sign of the amount of data or the uncertainty.": 1,
        },
        model_answer=[
            format_bullets(
                [
                    f"It shows counts. The coast's {coast_claims:,} claims against the city's "
                    f"{city_claims:,} may only mean that we insure fewer dogs there. Plot claims "
                    "per year insured.",
                    "The areas have no order, so the line draws a trend that renumbering them "
                    "would change. Use a bar for each area, starting from zero.",
                    'It can\'t be read alone, since the axes say "x" and "value", and the areas '
                    "are codes. Name the areas, the statistic and its unit.",
                ]
            )
        ],
        weak_answer="The axes need proper labels, the title is vague, and the areas should be "
        "named. Once that is fixed, it shows that the city is the riskiest area.",
        critique="These are three versions of one fault, and earn 1 point. The answer leaves the "
        "line in place, and accepts a count of claims as a measure of risk.",
        data={"claims": case.experience_by_area["claims"].tolist()},
        figure=case.plot_area_draft,
    )


@exercise("mock-1-2b", "An area's frequency", "calculate", level=3, points=1)
def generate_area_frequency(draw: Draw) -> Problem:
    totals = draw_case(draw).experience_by_area
    policies, years, claims = map(int, totals.loc["rural", ["policies", "exposure", "claims"]])
    wrong_answers = [
        Wrong(
            exposure.NO_OFFSET,
            claims / policies,
            "That is claims per policy, but many policies ran for less than a year.",
        )
    ]
    return create_number_problem(
        prompt=[
            format_table(
                {
                    "Area": totals.index,
                    "Policies": totals["policies"],
                    "Exposure": totals["exposure"],
                    "Claims": totals["claims"],
                }
            ),
            "**Calculate** the claim frequency of the rural area.",
        ],
        answer=Number(claims / years, 3, wrong_answers),
        solution=[f"Divide the claims by the exposure: {claims} / {years} = {claims / years:.3f}."],
        data={"policies": policies, "exposure": years, "claims": claims},
    )


@exercise("mock-1-2c", "The shape of the age effect", "write", level=3, points=3)
def generate_age_shape(draw: Draw) -> Problem:
    case = draw_case(draw)
    frequency = case.experience_by_age["frequency"].round(2)
    return create_written_problem(
        prompt=[
            "**Describe** the pattern in the graph, and **explain** why `age` as a single numeric "
            "term of a GLM would fit it badly. Then give one advantage and one disadvantage of "
            "using bands of age, compared with using `age + I(age^2)`."
        ],
        rubric={
            "Describes a U: high for the youngest and the oldest dogs, and low in between.": 0.5,
            "Says that one coefficient lets the prediction move in only one direction.": 0.5,
            "Gives an advantage of bands, such as being easy to explain or assuming no shape.": 1,
            "Gives a disadvantage of bands, such as jumps at the edges, no variation within a "
            "band, or more coefficients if there are many bands.": 1,
        },
        model_answer=[
            f"The pattern is U-shaped. Frequency is {frequency[0]:.2f} at age 0, falls to "
            f"{frequency.min():.2f} at age {frequency.idxmin()}, and rises to {frequency[11]:.2f} "
            "at age 11. A single coefficient makes the prediction rise throughout or fall "
            "throughout, so it can't be high at both ends.",
            "Bands give a short table of factors that an agent can explain, whereas neither "
            "coefficient of a quadratic can be read alone. But bands treat all ages within one "
            "band alike, and make the premium take one large jump at each edge.",
        ],
        weak_answer="Frequency tends to increase with age, but not linearly. Bands are better "
        "because they are more accurate, although they can overfit.",
        critique="This earns nothing. It misses the high frequency of the youngest dogs, which is "
        "why one slope fails. Neither form is always more accurate, and either can overfit: say "
        "what is particular to bands.",
        data={"frequencies": frequency.tolist()},
        figure=case.plot_age_frequencies,
    )


@exercise("mock-1-3a", "The distribution and the link", "write", level=3, points=2)
def generate_distribution_and_link(draw: Draw) -> Problem:
    claims = draw_case(draw).claims
    zero_share, max_claim_count = round(float((claims == 0).mean()), 2), int(claims.max())
    return create_written_problem(
        prompt=[
            f"Of the policies, {zero_share:.0%} had no claim, and the most on one policy was "
            f"{max_claim_count}. You start with a Poisson GLM with a log link.",
            "**Explain** why this distribution suits `claims` better than the normal or the "
            "gamma does, and give two reasons for this link.",
        ],
        rubric={
            "Says that the target is a count, or that its variance grows with its mean, which the "
            "Poisson allows for and the normal doesn't.": 0.5,
            "Says that the gamma can't take the zeros.": 0.5,
            "Gives one reason for the log link: positive predictions, effects that multiply, "
            "claims in proportion to exposure, or its being canonical.": 0.5,
            "Gives a second of those reasons.": 0.5,
        },
        model_answer=[
            "`claims` is a count. The Poisson takes only the values 0, 1, 2 and so on, and its "
            "variance grows with its mean. The normal is continuous and symmetric, allows "
            "negative values and has a constant variance. The gamma takes only positive values, "
            f"so it can't describe the {zero_share:.0%} of policies with no claim.",
            "The log link keeps every predicted frequency positive. It also makes effects "
            "multiply, so each coefficient becomes a rating factor that can be filed.",
        ],
        weak_answer="The Poisson is the standard distribution for frequency. The log link takes "
        "the log of the claims, which removes their skewness.",
        critique='This earns nothing. "Standard" is not a reason that comes from this target. A '
        "link transforms the mean and never the data, most of which is zero and has no logarithm.",
        data={"zero_share": zero_share, "largest": max_claim_count},
    )


@exercise("mock-1-3b", "Allowing for exposure", "write", level=3, points=3)
def generate_offset_or_weight(draw: Draw) -> Problem:
    partial_year_share = round(float((draw_case(draw).training["exposure"] < 1).mean()), 2)
    return create_written_problem(
        prompt=[
            f"Of the policies, {partial_year_share:.0%} ran for less than a year. To allow for "
            "that, your assistant proposes to keep `claims` as the target and set `weights = "
            "exposure`.",
            "**Explain** what is wrong with this, and what an offset of `log(exposure)` does "
            "instead. **Describe** a correct model that does use `exposure` as a weight.",
        ],
        rubric={
            "Says that a weight changes how much a row counts, and not its expected claims.": 1,
            "Says that the offset's coefficient is fixed at 1, or that it makes expected claims "
            "proportional to exposure.": 1,
            "Gives `claims / exposure` as the target with exposure as the weight.": 1,
        },
        model_answer=[
            "A weight says how much a row counts in the fit, and leaves the formula for its mean "
            "alone. The proposed model would expect as many claims from three months as from a "
            "full year, so it would understate the annual frequency.",
            "One correct model has `claims` as the target and `log(exposure)` as an offset. The "
            "offset's coefficient is fixed at 1, so expected claims are proportional to time in "
            "force. The other has `claims / exposure` as the target and `exposure` as the weight, "
            "because a rate seen over a longer time has a smaller variance. For an unpenalized "
            "Poisson GLM the two give the same coefficients.",
        ],
        weak_answer="Weights are for severity and offsets are for frequency, so a weight can't be "
        "used here. The offset adds exposure as another predictor.",
        critique="This earns nothing. It doesn't say what a weight does, and a weight is right for "
        "frequency when the target is a rate. A predictor's coefficient is estimated, where an "
        "offset's is fixed.",
        data={"short_share": partial_year_share},
    )


@exercise("mock-1-4a", "Expected claims for one dog", "calculate", level=3, points=2)
def generate_expected_claims(draw: Draw) -> Problem:
    summary = draw_case(draw).summary
    terms = ["(Intercept)", "stagesenior", "sizesmall", "planpremium"]
    estimates = [read_printed_row(summary, term, 1)[0] for term in terms]
    months = draw.choice([3, 6, 9])
    years, frequency = months / 12, exp(sum(estimates))
    wrong_answers = [
        Wrong(exposure.NO_OFFSET, frequency, "That is for a whole year."),
        Wrong(exposure.EXPOSURE_UNIT, months * frequency, "Exposure is measured in years."),
        Wrong(
            exposure.OFFSET_NOT_LOGGED,
            frequency * exp(years),
            "The linear predictor takes the logarithm of the exposure.",
        ),
        Wrong(
            exposure.LOG_SCALE_EFFECT,
            log(years * frequency),
            "That is the linear predictor. Undo the log link.",
        ),
    ]
    return create_number_problem(
        prompt=[
            "Your assistant fits this model.",
            format_r_session("summary(fit)", summary),
            "**Calculate** the expected number of claims for a small senior dog in the city, on "
            f"the premium plan, that is insured for {months} months.",
        ],
        answer=Number(years * frequency, 3, wrong_answers),
        solution=[
            "The city is the reference area, so it adds nothing. The intercept and the "
            f"coefficients for senior, small and premium are {format_values(estimates)}, which "
            f"sum to {format_decimal(sum(estimates))}. Its exponential is {frequency:.4f} claims "
            f"a year, and {years} × {frequency:.4f} = {years * frequency:.3f}."
        ],
        data={"estimates": estimates, "months": months},
    )


@exercise("mock-1-4b", "The rural coefficient in plain words", "write", level=3, points=2)
def generate_rural_interpretation(draw: Draw) -> Problem:
    (estimate,) = read_printed_row(draw_case(draw).summary, "arearural", 1)
    decrease = 1 - exp(estimate)
    return create_written_problem(
        prompt=[
            "**Interpret** the estimate for `arearural` for the product director, who has no "
            "statistical training. Give the size of the effect, and say what is compared with what."
        ],
        rubric={
            f"Gives about {decrease:.0%} fewer claims a year, or {exp(estimate):.2f} times as "
            "many.": 1,
            "Names dogs in the city as the comparison.": 0.5,
            "Says in plain words that the dogs are otherwise alike.": 0.5,
        },
        model_answer=[
            f"We expect a dog in a rural area to have about {decrease:.0%} fewer claims a year "
            "than a dog in the city of the same life stage and size, on the same plan. For every "
            f"100 claims from such city dogs, we would expect about {100 * exp(estimate):.0f} from "
            "the same number of rural ones."
        ],
        weak_answer=f"The coefficient is {format_decimal(estimate, 2)} and is highly significant, "
        f"so rural dogs have {-estimate:.0%} fewer claims than average.",
        critique="This earns nothing. The coefficient is on the log scale, and must be "
        "exponentiated. It compares rural dogs with otherwise similar city dogs, and not with "
        "the average.",
        data={"estimate": estimate},
    )


@exercise("mock-1-4c", "Two levels without stars", "write", level=3, points=3)
def generate_level_tests(draw: Draw) -> Problem:
    summary = draw_case(draw).summary
    coast_p_value, suburb_p_value = (
        read_printed_row(summary, term, 4)[3] for term in ("areacoast", "areasuburb")
    )
    return create_written_problem(
        prompt=[
            "Your assistant writes: \"Half of the rows for `area` have no stars, so `area` doesn't "
            'matter and should be removed."',
            "**Critique** this, saying what those rows test and what the other rows show. "
            "**Describe** a test of `area` as a whole.",
        ],
        rubric={
            "Says that each row tests only whether one level differs from the reference, the "
            "city.": 1,
            "Points out that the row for the rural area, or the town, is clearly significant.": 1,
            "Describes a likelihood ratio test, or `drop1`: refit without `area`, and judge the "
            "rise in deviance against the four coefficients removed.": 1,
        },
        model_answer=[
            "Each row tests one level against the reference level, the city. The p-values of "
            f"{coast_p_value:.2f} for the coast and {suburb_p_value:.2f} for the suburbs say only "
            "that these data can't tell those two areas from the city. The rural area has a much "
            "lower frequency than the city, with a tiny p-value, so removing `area` would discard "
            "a clear effect.",
            "To test the whole factor I would refit without it, and compare the rise in deviance "
            "with a chi-squared distribution with 4 degrees of freedom. This likelihood ratio "
            "test doesn't depend on the reference. It assumes the Poisson's variance, so I would "
            "use an F test instead if the counts proved overdispersed.",
        ],
        weak_answer="The assistant is wrong, because `arearural` is significant. We should only "
        "delete the coast and suburb policies, since those areas have no effect on claims.",
        critique="Noticing the rural area earns 1 point. A large p-value doesn't show no effect, "
        "the comparison with the city is never mentioned, and no test is described. Dropping a "
        "level's coefficient merges it with the reference: no policy is deleted.",
        data={"p_values": [coast_p_value, suburb_p_value]},
    )


@exercise("mock-1-5a", "Stripes in the residuals", "write", level=3, points=2)
def generate_residual_stripes(draw: Draw) -> Problem:
    case = draw_case(draw)
    return create_written_problem(
        prompt=[
            "The graph shows the residuals of a Poisson GLM of `claims` on `stage`, `size`, `plan` "
            "and `area`. Your assistant wants to reject the model because the points lie in "
            "stripes.",
            "**Explain** what causes the stripes and whether they count against the model. "
            "**Describe** a more useful check of its predictions.",
        ],
        rubric={
            "Says that each stripe is one value of the count: 0, 1, 2 and so on.": 0.5,
            "Says that stripes are expected with small counts, even if the model is right.": 0.5,
            "Describes comparing actual with expected claims in groups of policies, or checking "
            "that the average residual stays near zero.": 1,
        },
        model_answer=[
            "Each stripe holds the policies with one number of claims, and the lowest is those "
            "with none. For a given count, the residual falls as the prediction rises. A correct "
            "Poisson model of small counts makes the same stripes, so they are no evidence "
            "against this one.",
            "I would group the policies, and compare each group's actual claims with its expected "
            "claims. I would use held-out policies, or a variable that isn't in the model, since "
            "the training totals agree automatically for each level of a factor that is.",
        ],
        weak_answer="Residuals should be a random cloud, so the stripes show that a variable is "
        "missing. I would check whether the Q-Q plot is straight.",
        critique="This earns nothing. No added variable would remove the stripes, which come from "
        "the target being a whole number. A Q-Q plot of small counts bends even for a true model.",
        data={"claim_count": case.claim_count},
        figure=case.plot_residuals,
    )


@exercise("mock-1-5b", "A quasi-Poisson standard error", "calculate", level=3, points=2)
def generate_quasi_poisson_error(draw: Draw) -> Problem:
    case = draw_case(draw)
    pearson_sum, df, deviance = case.pearson_sum, case.fit.df_residual, round(case.fit.deviance, 1)
    _, std_error = read_printed_row(case.summary, "areatown", 2)
    dispersion = pearson_sum / df
    wrong_answers = [
        Wrong(
            glm_summary.DISPERSION_SCALING,
            std_error * dispersion,
            "The dispersion multiplies the variance, and not the standard error.",
        ),
        Wrong(
            distributions.OVERDISPERSION,
            std_error * sqrt(deviance / df),
            "The quasi-Poisson estimates the dispersion from the Pearson residuals.",
        ),
    ]
    return create_number_problem(
        prompt=[
            f"This model has a residual deviance of {deviance:,.1f} on {df:,} degrees of freedom, "
            f"and its squared Pearson residuals sum to {pearson_sum:,.1f}. The standard error of "
            f"`areatown` is {std_error}.",
            "**Calculate** that standard error for the same model with `family = quasipoisson`.",
        ],
        answer=Number(std_error * sqrt(dispersion), 4, wrong_answers),
        solution=[
            f"The estimated dispersion is {pearson_sum:,.1f} / {df:,} = {dispersion:.4f}. The "
            f"standard error becomes {std_error} × √{dispersion:.4f} = "
            f"{std_error * sqrt(dispersion):.4f}."
        ],
        data={"pearson_sum": pearson_sum, "df": df, "deviance": deviance, "error": std_error},
    )


@exercise("mock-1-5c", "What the quasi-Poisson changes", "write", level=3, points=2)
def generate_overdispersion_effects(draw: Draw) -> Problem:
    case = draw_case(draw)
    return create_written_problem(
        prompt=[
            "**Explain** which assumption of the Poisson these figures call into question, and "
            "suggest why it might fail for dogs. **State** what changing to the quasi-Poisson "
            "does to the predictions and to the p-values."
        ],
        rubric={
            "Says that the counts vary more than the Poisson's variance, which equals its mean, "
            "allows.": 0.5,
            "Suggests a cause, such as differences between dogs that no variable records.": 0.5,
            "Says that the predictions don't change.": 0.5,
            "Says that the p-values become larger.": 0.5,
        },
        model_answer=[
            "The Poisson assumes that the variance equals the mean. The squared Pearson residuals "
            f"sum to {case.pearson_sum:,.0f}, well above the {case.fit.df_residual:,} degrees of "
            "freedom, so the counts are overdispersed. Dogs with the same rating variables "
            "probably differ in ways that we don't record, such as a chronic illness.",
            "The quasi-Poisson has the same coefficients, and so the same predictions. Its "
            "p-values are larger: the Poisson's overstate the evidence for each term.",
        ],
        weak_answer="The data are overdispersed, since the variance is above the mean. The "
        "quasi-Poisson corrects this and gives more accurate predictions.",
        critique="The first sentence earns half a point. No cause is offered, the predictions "
        "don't change at all, and the p-values aren't mentioned.",
        data={"pearson_sum": case.pearson_sum},
    )


@exercise("mock-1-6a", "The first step of backward selection", "write", level=3, points=2)
def generate_first_backward_step(draw: Draw) -> Problem:
    output = draw_case(draw).drop1_output
    _, current_aic = read_printed_row(output, "<none>", 2)
    _, _, reduced_aic = read_printed_row(output, "stage:size", 3)
    return create_written_problem(
        prompt=[
            "Your assistant also tries a larger Poisson GLM.",
            format_r_session("drop1(larger)", output),
            "**Identify**, with a reason, the first move that backward selection by AIC would "
            "make. **Explain** why `stage` and `size` have no rows of their own.",
        ],
        rubric={
            "Says that the interaction `stage:size` is removed.": 0.5,
            "Says that removing it gives the lowest AIC, below that of `<none>`.": 0.5,
            "Explains that main effects stay while their interaction is in the model (the "
            "hierarchy principle).": 1,
        },
        model_answer=[
            "It would remove the interaction `stage:size`. Each row is the model without that "
            f"term, and this row has the lowest AIC: {reduced_aic:,.1f}, against "
            f"{current_aic:,.1f} for the present model.",
            "By the hierarchy principle, a model with an interaction keeps its main effects. So "
            "`stage` and `size` become candidates for removal only after `stage:size` has gone.",
        ],
        weak_answer="It removes the term with the highest AIC, since that term fits worst. `stage` "
        "and `size` aren't listed because they have already been dropped.",
        critique="This earns nothing. A high AIC in a row means that the model is much worse "
        "without that term. `stage * size` includes both main effects, so they are still in.",
        data={"current_aic": current_aic, "reduced_aic": reduced_aic},
    )


@exercise("mock-1-6b", "The change in BIC", "calculate", level=3, points=2)
def generate_bic_change(draw: Draw) -> Problem:
    output = draw_case(draw).drop1_output
    current_deviance, _ = read_printed_row(output, "<none>", 2)
    df, reduced_deviance = read_printed_row(output, "channel", 2)
    deviance_increase, bic_penalty_per_coef = (
        reduced_deviance - current_deviance,
        log(TRAINING_COUNT),
    )
    wrong_answers = [
        Wrong(features.CRITERION_CHARGE, deviance_increase - 2 * df, "That is the change in AIC."),
        Wrong(
            features.CRITERION_CHARGE,
            deviance_increase - bic_penalty_per_coef,
            "Each coefficient is charged.",
        ),
        Wrong(
            features.DUMMY_COUNT,
            deviance_increase - 4 * bic_penalty_per_coef,
            "The reference level has no coefficient.",
        ),
        Wrong(
            features.CRITERION_CHARGE,
            deviance_increase + df * bic_penalty_per_coef,
            "Removing a term saves its charge.",
        ),
    ]
    return create_number_problem(
        prompt=[
            f"This model was fitted to {TRAINING_COUNT:,} policies. From the `Deviance` column, "
            "**calculate** the BIC of the model without `channel` minus its BIC with `channel`."
        ],
        # The AIC column gives the same result to within the rounding of its two entries.
        answer=Number(
            deviance_increase - df * bic_penalty_per_coef, 1, wrong_answers, tolerance=0.15
        ),
        solution=[
            f"The deviance rises by {reduced_deviance:,.1f} − {current_deviance:,.1f} = "
            f"{deviance_increase:.1f}. Removing {df:.0f} coefficients saves {df:.0f} × ln "
            f"{TRAINING_COUNT:,} = {df * bic_penalty_per_coef:.2f}. So the BIC changes by "
            f"{format_decimal(deviance_increase - df * bic_penalty_per_coef, 1)}."
        ],
        data={"current_deviance": current_deviance, "reduced_deviance": reduced_deviance},
    )


@exercise("mock-1-6c", "Stepwise selection against the lasso", "write", level=3, points=3)
def generate_stepwise_against_lasso(draw: Draw) -> Problem:
    _, current_aic = read_printed_row(draw_case(draw).drop1_output, "<none>", 2)
    return create_written_problem(
        prompt=[
            f"Instead of searching for an AIC below {current_aic:,.1f}, you could give the same "
            "terms to a lasso. **Compare** the two methods on three matters: the coefficients "
            "that remain, the treatment of a factor such as `channel`, and how the price of "
            "complexity is set."
        ],
        rubric={
            "Says that stepwise selection leaves the remaining coefficients unpenalized, and that "
            "the lasso shrinks them.": 1,
            "Says that stepwise selection keeps or drops a factor whole, and that the lasso "
            "treats each level's dummy separately.": 1,
            "Says that AIC's charge is fixed, and that λ is tuned, usually by cross-validation.": 1,
        },
        model_answer=[
            "Stepwise selection gives each term that stays its full maximum likelihood estimate. "
            "The lasso shrinks the coefficients that it keeps toward zero, accepting some bias "
            "for less variance.",
            "Stepwise selection keeps or drops all three of `channel`'s coefficients together, "
            "unless the factor is binarized first. The lasso sees three separate dummies, and may "
            "keep one and drop the others.",
            "AIC charges a fixed 2 for each coefficient, whatever its size. The lasso charges λ "
            "for each unit of a standardized coefficient's absolute size, and λ is tuned by "
            "cross-validation.",
        ],
        weak_answer="Both methods remove variables and so prevent overfitting. The lasso shrinks "
        "the coefficients that it keeps, unlike stepwise selection, so it is more accurate.",
        critique="The remark on shrinkage earns 1 point. Two of the three matters are left out, "
        "and neither method is always more accurate.",
        data={"current_aic": current_aic},
    )


@exercise("mock-1-7a", "How the lasso was tuned", "write", level=3, points=3)
def generate_cross_validation_description(draw: Draw) -> Problem:
    output = draw_case(draw).cv_output
    lam, _, measure = read_printed_row(output, "min", 3)
    return create_written_problem(
        prompt=[
            "You tune a lasso on the dummies of `stage`, `size`, `plan`, `area` and `channel`, "
            "with five folds.",
            format_r_session("cv", output),
            f"**Describe** how the `Measure` of {measure} was calculated, and **explain** why λ "
            "isn't chosen by the deviance on the policies that were fitted.",
        ],
        rubric={
            "Says that the training policies are split into five folds, and that the model is "
            "fitted to four of them at this λ.": 1,
            "Says that each fold is held out and scored in turn, and that the five deviances are "
            "averaged.": 1,
            "Says that the training deviance always favors the smallest λ, and so rewards "
            "overfitting.": 1,
        },
        model_answer=[
            f"The {TRAINING_COUNT:,} training policies were split into five folds. The lasso with "
            f"λ = {lam} was fitted to four folds, and its mean Poisson deviance was calculated on "
            "the fifth. That was repeated until each fold had been held out once, and "
            f"{measure} is the average of the five results. Every λ was scored on the same folds.",
            "A weaker penalty never fits its own rows worse, so the training deviance would "
            "always choose the smallest λ, even if the extra fit were only noise.",
        ],
        weak_answer="Cross-validation fits the model on the training set and scores it on the test "
        "set, five times. The λ with the lowest error is the best.",
        critique="This earns nothing. The folds all lie within the training set, and the test set "
        "has no part in tuning. The second request isn't answered.",
        data={"lambda": lam, "measure": measure},
    )


@exercise("mock-1-7b", "The one-standard-error threshold", "calculate", level=3, points=1)
def generate_threshold(draw: Draw) -> Problem:
    output = draw_case(draw).cv_output
    _, _, measure, std_error = read_printed_row(output, "min", 4)
    _, _, one_se_measure, one_se_std_error = read_printed_row(output, "1se", 4)
    wrong_answers = [
        Wrong(tuning.THRESHOLD_ON_WRONG_SIDE, measure - std_error, "A higher deviance is worse."),
        Wrong(tuning.TWO_SES, measure + 2 * std_error, "The rule allows one standard error."),
        Wrong(
            tuning.WRONG_SE, one_se_measure + one_se_std_error, "Start from the lowest deviance."
        ),
        Wrong(
            tuning.ELIGIBILITY,
            one_se_measure,
            "That is the deviance of one eligible λ, and not the limit for being eligible.",
        ),
    ]
    return create_number_problem(
        prompt=[
            "**Calculate** the highest cross-validated deviance that a value of λ could have and "
            "still be eligible under the one-standard-error rule."
        ],
        answer=Number(measure + std_error, 4, wrong_answers),
        solution=[
            f"Add the `min` row's standard error to its deviance: {measure} + {std_error} = "
            f"{measure + std_error:.4f}."
        ],
        data={"measure": measure, "se": std_error},
    )


@exercise("mock-1-7c", "Which λ to use", "write", level=3, points=3)
def generate_lambda_recommendation(draw: Draw) -> Problem:
    case = draw_case(draw)
    *_, lambda_min_deviance, _, lambda_min_count = read_printed_row(case.cv_output, "min", 5)
    *_, lambda_1se_deviance, _, lambda_1se_count = read_printed_row(case.cv_output, "1se", 5)
    return create_written_problem(
        prompt=[
            "The graph is `plot(cv)`. **Identify**, with a reason, the dotted line that marks "
            "`lambda.1se`. **Recommend** `lambda.min` or `lambda.1se` for this business problem, "
            "**justify** your choice, and use the output to say what it gives up."
        ],
        rubric={
            "Identifies the left line, with a reason: λ is larger there on a −Log(λ) axis, fewer "
            "coefficients remain, or the deviance is higher.": 1,
            "Recommends one, with a reason from the business problem. Either is accepted: "
            "`lambda.1se` for filing and explaining, or `lambda.min` for accurate prices.": 1,
            f"Says what is given up, with figures: a deviance of {lambda_1se_deviance} against "
            f"{lambda_min_deviance}, or "
            f"{lambda_min_count:.0f} coefficients against {lambda_1se_count:.0f}.": 1,
        },
        model_answer=[
            "The axis is −Log(λ), so the penalty is stronger on the left, where the counts along "
            "the top are smaller. `lambda.1se` is the larger λ, so it is the left line.",
            "I recommend `lambda.min`. The director fears that low-risk dogs are overcharged, and "
            "a heavier penalty pulls the rating factors toward 1, which would leave more of that "
            f"overcharge in place. Its deviance is {lambda_min_deviance}, against "
            f"{lambda_1se_deviance}. The price is a longer filing, with {lambda_min_count:.0f} "
            f"coefficients instead of {lambda_1se_count:.0f}, but that is still a short table for "
            "an agent to explain. If brevity mattered most, `lambda.1se` would be defensible.",
        ],
        weak_answer="`lambda.1se` is the right-hand line, as always. I recommend it because it is "
        "within one standard error of the minimum, so it is just as accurate.",
        critique="This earns nothing. The side depends on the axis. `lambda.1se` is a defensible "
        "choice, but the reason must come from the business problem, and the rule doesn't show "
        "that two models are equally accurate.",
        data={
            "deviances": [lambda_min_deviance, lambda_1se_deviance],
            "nonzero": [lambda_min_count, lambda_1se_count],
        },
        figure=case.plot_tuning_curve,
    )


@exercise("mock-1-7d", "What a dot means", "write", level=3, points=2)
def generate_dropped_level(draw: Draw) -> Problem:
    output = draw_case(draw).coefficient_output
    (rural_coef,) = read_printed_row(output, "arearural", 1)
    return create_written_problem(
        prompt=[
            format_r_session('round(coef(cv, s = "lambda.1se"), 4)', output),
            "**Explain** how this model rates a dog on the coast, and whether it still uses "
            "`area`. **Explain** whether its predictions could change if `rural` were the "
            "reference level.",
        ],
        rubric={
            "Says that the dot is a zero, so a coast dog is rated like a city dog.": 0.5,
            "Says that `area` is still used, because at least one of its dummies remains.": 0.5,
            "Says that the predictions could change, because the lasso shrinks each level toward "
            "the reference.": 1,
        },
        model_answer=[
            "A dot is a coefficient of exactly zero, so the coast is merged with the reference, "
            "the city, and an otherwise similar dog gets the same rate in both. The model still "
            f"uses `area`, since `arearural` has a coefficient of {format_decimal(rural_coef)}.",
            "The predictions could change. The penalty is on each level's difference from the "
            "reference, so the other areas would be shrunk toward the rural rate instead of the "
            "city's. An unpenalized GLM would predict the same with either reference.",
        ],
        weak_answer="The coast was dropped, so there is no prediction for it, but `area` remains "
        "through `arearural`. The reference level only changes the labels, never the predictions.",
        critique="The remark on `area` earns half a point. Coast dogs get the city's rate. The "
        "last sentence is true of an ordinary GLM, and false under a penalty.",
        data={"rural": rural_coef},
    )


@exercise("mock-1-8a", "The gain from the predictors", "calculate", level=3, points=1)
def generate_mean_difference(draw: Draw) -> Problem:
    fold_deviances = draw_case(draw).fold_deviances
    differences = fold_deviances["Lasso"] - fold_deviances["No predictors"]
    mean = float(differences.mean())
    wrong_answers = [
        Wrong(comparing.REVERSED_DIFFERENCE, -mean, "Subtract in the order that was asked for."),
        Wrong(tuning.FOLDS_SUMMED, 5 * mean, "That is the sum of the five differences."),
    ]
    return create_number_problem(
        prompt=[
            "The table gives the mean Poisson deviance of three models on the same five held-out "
            "folds, which are of equal size. All three have the same offset. The GLM and the "
            "lasso were offered the same predictors, and the lasso's λ was tuned afresh, to the "
            "lowest deviance, without the fold that was scored.",
            format_table({"Fold": range(1, 6), **fold_deviances.to_dict("list")}, 4),
            "**Calculate** the mean difference in deviance: the lasso minus the model with no "
            "predictors.",
        ],
        answer=Number(mean, 4, wrong_answers),
        solution=[
            f"The differences are {format_values(differences, 4)}. Their mean is "
            f"{format_decimal(mean, 4)}."
        ],
        data={
            "lasso": fold_deviances["Lasso"].tolist(),
            "no_predictors": fold_deviances["No predictors"].tolist(),
        },
    )


@exercise("mock-1-8b", "Did the penalty help?", "write", level=3, points=3)
def generate_penalty_assessment(draw: Draw) -> Problem:
    fold_deviances = draw_case(draw).fold_deviances
    baseline_deviance, lasso_deviance = (
        fold_deviances["Unpenalized GLM"].mean(),
        fold_deviances["Lasso"].mean(),
    )
    win_count = int((fold_deviances["Lasso"] < fold_deviances["Unpenalized GLM"]).sum())
    return create_written_problem(
        prompt=[
            'Your assistant writes: "The lasso beats the model with no predictors in every fold, '
            'which shows the value of the penalty."',
            "**Critique** this. **Assess** what the table does show about the penalty, with "
            "figures, and **explain** why that result is to be expected with these data.",
        ],
        rubric={
            "Says that this comparison shows the value of the predictors, and that the penalty "
            "must be judged against the unpenalized GLM.": 1,
            f"Finds a near-tie, citing the means ({lasso_deviance:.4f} and "
            f"{baseline_deviance:.4f}), their tiny difference, or the lasso's wins in {win_count} "
            "of 5 folds.": 1,
            "Explains that with many policies for each coefficient there is little variance for "
            "a penalty to remove.": 1,
        },
        model_answer=[
            "Those two models differ in their predictors, so the lasso's wins show that the "
            "predictors help. The baseline for the penalty is the unpenalized GLM, which differs "
            "from the lasso in nothing else.",
            f"Against that, the lasso's mean deviance is {lasso_deviance:.4f} and the GLM's is "
            f"{baseline_deviance:.4f}, and the lasso wins {win_count} of the 5 folds. This is a "
            "near-tie, and gives little reason to prefer either for accuracy. A penalty helps by "
            f"reducing variance, and with {TRAINING_COUNT * 4 // 5:,} policies in each fit for 13 "
            "coefficients, the GLM has little variance to remove.",
        ],
        weak_answer="The assistant is right that the lasso wins five folds out of five, which is "
        "statistically significant. Regularization prevents overfitting.",
        critique="This earns nothing. It accepts the wrong baseline, and never looks at the "
        "unpenalized GLM. Wins in folds aren't a significance test, since the fits share most of "
        "their rows.",
        data={"baseline": fold_deviances["Unpenalized GLM"].tolist(), "win_count": win_count},
    )


@exercise("mock-1-8c", "Another comparison", "write", level=3, points=2)
def generate_training_score_comparison(draw: Draw) -> Problem:
    case = draw_case(draw)
    training_deviance = round(case.fit.deviance / TRAINING_COUNT, 4)
    lasso_deviance = case.fold_deviances["Lasso"].mean()
    return create_written_problem(
        prompt=[
            "A colleague fits a GLM without `channel` to all the training policies, and divides "
            f"its residual deviance by {TRAINING_COUNT:,} to get {training_deviance:.4f}. That is "
            "below the lasso's mean in the table, so he says that his model predicts better.",
            "**Critique** this comparison, and **describe** how to make it fair.",
        ],
        rubric={
            "Says that his figure is a training score, which is optimistic, while the lasso's is "
            "held out.": 1,
            "Asks for his model to be refitted and scored on the same held-out folds.": 1,
        },
        model_answer=[
            f"His {training_deviance:.4f} was measured on the policies that his model was fitted "
            "to, so it tends to understate the error on new ones. The lasso's "
            f"{lasso_deviance:.4f} was measured on held-out policies. Even one and the same model "
            "usually scores better in the first way than in the second.",
            "He should refit his model without each of the same five folds in turn, score that "
            "fold with the same deviance and offset, and compare the results fold by fold.",
        ],
        weak_answer="The difference is too small to be significant. He should compare the AICs.",
        critique="This earns nothing. The size of the gap is beside the point, since one score is "
        "from training rows and the other is held out. `glmnet` prints no AIC to compare.",
        data={"training_deviance": training_deviance},
    )


@exercise("mock-1-9a", "How many trees?", "write", level=3, points=3)
def generate_boosting_curve(draw: Draw) -> Problem:
    case = draw_case(draw)
    best_tree_count = int(case.boosting_errors["Validation policies"].idxmin())
    return create_written_problem(
        prompt=[
            "As a challenger, your assistant fits boosted trees to the claim frequency of 60% of "
            "the training policies, and validates on the rest. The graph shows the squared error, "
            f"weighted by exposure. The assistant proposes to use all {BOOSTING_TREE_COUNT} trees.",
            "**Describe** how boosting builds its model. **Explain** why the two lines behave "
            "differently, and **recommend** a number of trees.",
        ],
        rubric={
            "Says that small trees are added in sequence, each fitted to the errors of the model "
            "so far.": 1,
            "Explains that later trees fit noise, which lowers the fitting error and raises the "
            "validation error.": 1,
            "Recommends a number of trees at which the validation line is within 0.5 of its lowest "
            f"value, on the graph's scale. The lowest is at {best_tree_count} trees.": 1,
        },
        model_answer=[
            "Boosting starts from the average, and adds small trees one at a time. Each is fitted "
            "to the residuals of the model so far, and is multiplied by a learning rate before "
            "it is added.",
            "Every tree is built to lower the error on the fitting policies, so that line keeps "
            "falling. The early trees reduce bias, and help the validation policies too. Later "
            "ones mostly fit noise, so variance grows and the validation error rises. I recommend "
            f"about {best_tree_count} trees, where the validation error is lowest.",
        ],
        weak_answer="Boosting averages many trees grown on bootstrap samples, so more trees can't "
        f"overfit. The error is lowest at {BOOSTING_TREE_COUNT} trees, so I agree.",
        critique="This earns nothing. It describes a random forest, and it reads the line for the "
        "fitting policies, which can't choose a hyperparameter.",
        data={"claim_count": case.claim_count},
        figure=case.plot_boosting_errors,
    )


@exercise("mock-1-9b", "A use for the challenger", "write", level=3, points=2)
def generate_challenger_use(draw: Draw) -> Problem:
    gain = draw.number(0.3, 0.8, 0.1)
    deviances = draw_case(draw).fold_deviances.mean()
    predictor_gain = 1 - deviances["Lasso"] / deviances["No predictors"]
    return create_written_problem(
        prompt=[
            f"Suppose that, after careful tuning, boosting had a deviance {gain}% below the "
            "penalized GLM's on the same held-out folds. **Recommend** one of them for setting "
            "this insurer's rates, and **justify** your choice. **Describe** how the boosted "
            "model could help you to improve the GLM."
        ],
        rubric={
            "Recommends one, weighing the gain against the need to file and explain the "
            "rates. Boosting is accepted only with a way to meet that need.": 1,
            "Describes looking in the boosted model for a curve or an interaction to add to the "
            "GLM, for example with partial dependence.": 1,
        },
        model_answer=[
            "I recommend the GLM. Its coefficients give a table of rating factors that a "
            "regulator can check and an agent can explain. The boosted model is a sum of many "
            f"trees with no such table. Its gain of {gain}% isn't negligible, since all the "
            f"lasso's predictors lowered the deviance by only about {predictor_gain:.0%}, but I "
            "would give it up for rates that can be filed and explained.",
            "Trees find curves and interactions for themselves. I would look at the boosted "
            "model's importance and partial dependence plots for a shape that the GLM lacks, "
            "such as a trend with age among senior dogs, add that term, and validate again.",
        ],
        weak_answer="I recommend boosting, because it has the lower deviance and the best model "
        "should always be used.",
        critique="This earns nothing. It ignores the regulator and the agents, whom the business "
        "problem names, and it leaves out the second request.",
        data={"gain_percent": gain},
    )


@exercise("mock-1-10a", "Flagged policies", "calculate", level=3, points=2)
def generate_flag_precision(draw: Draw) -> Problem:
    counts = draw_case(draw).flag_counts.to_numpy().tolist()
    (true_negatives, false_negatives), (false_positives, true_positives) = counts
    flagged_count = true_positives + false_positives
    wrong_answers = [
        Wrong(
            classification.MATRIX_TRANSPOSED,
            true_positives / (true_positives + false_negatives),
            "That is the sensitivity, a share of the policies that had a claim.",
        ),
        Wrong(
            classification.RATIO_OVER_ALL_CASES,
            true_positives / TEST_COUNT,
            "Precision is a share of the flagged policies only.",
        ),
        Wrong(
            classification.POSITIVE_CLASS_SWAPPED,
            true_negatives / (true_negatives + false_negatives),
            "The event is having a claim, which is coded 1.",
        ),
    ]
    table = (
        "       claimed\nflagged   0   1\n"
        f"      0 {true_negatives:3} {false_negatives:3}\n"
        f"      1 {false_positives:3} {true_positives:3}"
    )
    return create_number_problem(
        prompt=[
            "The final model is now fixed. The service team will flag every policy with a "
            f"predicted frequency of at least {FLAG_FREQUENCY}, and send its owner a guide to "
            "making a claim. Here is that rule on the test set, where `claimed` is 1 for a policy "
            "with at least one claim.",
            format_output(f"> table(flagged, claimed)\n{table}"),
            "**Calculate** the rule's precision, as a proportion.",
        ],
        answer=Number(true_positives / flagged_count, 3, wrong_answers),
        solution=[
            f"The flagged policies are the bottom row: {false_positives} + {true_positives} = "
            f"{flagged_count}. Of those, {true_positives} had a claim, so the precision is "
            f"{true_positives / flagged_count:.3f}."
        ],
        data={"counts": counts},
    )


@exercise("mock-1-10b", "Monitoring the model", "write", level=3, points=2)
def generate_monitoring(draw: Draw) -> Problem:
    senior_share = round(float((draw_case(draw).training["stage"] == "senior").mean()), 2)
    return create_written_problem(
        prompt=[
            f"Senior dogs are {senior_share:.0%} of the training policies. Once the new rates are "
            "in use, the mix of customers may change, and so may veterinary practice.",
            "**Describe** one check on the model's inputs and one on its outcomes. **Explain** "
            "why the first isn't enough, and **state** what you would do after a material change.",
        ],
        rubric={
            "Describes comparing the distribution of a predictor with that in the training data, "
            "for example by a population stability index.": 0.5,
            "Describes comparing actual with expected claims, or tracking the deviance.": 0.5,
            "Explains that claims can change while the inputs stay the same.": 0.5,
            "Says to validate again, or to refit, on data from after the change.": 0.5,
        },
        model_answer=[
            "Each quarter I would compare the mix of new policies with the training data, such as "
            f"the share of seniors against {senior_share:.0%}, using a population stability "
            "index. As claims come in, I would track actual against expected claims, overall and "
            "by rating factor.",
            "The first check can't see a change in how often the same kinds of dog claim, such "
            "as one from a new treatment. After a material change I would validate the model "
            "again on data from after it, and refit if necessary.",
        ],
        weak_answer="The model did well on the test set, so it should stay accurate. I would rerun "
        "the test set every year to make sure.",
        critique="This earns nothing. The same model on the same test set gives the same score "
        "forever. Only new policies and new claims can show drift.",
        data={"senior_share": senior_share},
    )


@exercise("mock-1-11a", "The executive summary", "write", level=3, points=8)
def generate_executive_summary(draw: Draw) -> Problem:
    case = draw_case(draw)
    puppy_relativity, senior_relativity, small_relativity = case.relativities[
        ["stagepuppy", "stagesenior", "sizesmall"]
    ]
    rates = case.test_frequencies
    lowest_frequency, highest_frequency = rates["Actual"].iloc[[0, -1]]
    max_relative_error = (rates["Actual"] / rates["Predicted"] - 1).abs().max()
    return create_written_problem(
        prompt=[
            "Whatever you recommended earlier, take the final model to be a penalized Poisson "
            "GLM, fitted to the training policies. Three of its relativities are below. The graph "
            f"shows its one assessment, on the {TEST_COUNT:,} test policies.",
            format_table(
                {
                    "Level": ["puppy", "senior", "small"],
                    "Reference": ["adult", "adult", "large"],
                    "Relativity": [puppy_relativity, senior_relativity, small_relativity],
                },
                2,
            ),
            "**Write** an executive summary of about 200 words for the product director, who "
            "has no statistical training. Lead with your recommendation. Cover her problem "
            "and the data, how the model was checked, the evidence in figures, the main "
            "drivers and their size, the limits and a next step.",
        ],
        rubric={
            "Opens with a clear recommendation on using the model in pricing.": 1,
            "Restates her problem: one premium for dogs of different risk.": 0.5,
            "Says what data the model was built from.": 0.5,
            "Says that the model was checked on policies that it wasn't built from.": 0.5,
            f"Gives evidence in claims, such as {lowest_frequency} against {highest_frequency} per "
            "100 years of "
            "coverage in the lowest and highest fifths.": 1,
            "Gives the direction of at least two drivers in plain words.": 1,
            "Gives the size of at least one driver correctly, against its reference.": 0.5,
            "States a real limit, such as that the size of claims isn't modeled, that there is "
            "one year of data, or that customers' response to price is unknown.": 1,
            "Proposes a specific next step that she can approve.": 1,
            "Uses no unexplained technical term (such as lasso, λ, deviance or Poisson), and "
            "claims no cause or profit that wasn't measured.": 1,
        },
        model_answer=[
            "I recommend that we move from one premium for each plan toward premiums that reflect "
            "how often each dog is likely to claim, using the model described here.",
            "You suspect that charging every dog on a plan the same drives away the owners of "
            "low-risk dogs. We built the model from "
            f"{TRAINING_COUNT:,} of last year's policies, and checked it on {TEST_COUNT:,} more "
            "that it hadn't seen. The fifth that it rated safest had "
            f"{lowest_frequency} claims for every 100 years of coverage, and the fifth that it "
            f"rated riskiest had {highest_frequency}. Part of that gap is between our two plans, "
            "which we already price separately. Every fifth's claims were within about "
            f"{max_relative_error:.0%} of the prediction.",
            "Compared with otherwise similar adult dogs, we expect about "
            f"{puppy_relativity - 1:.0%} more claims for puppies and {senior_relativity - 1:.0%} "
            f"more for dogs aged eight or over. We expect about {1 - small_relativity:.0%} fewer "
            "for small breeds than for large ones.",
            "The model predicts how many claims there will be, and not what they will cost, so it "
            "can't set a premium alone. It rests on one year of our own customers, and doesn't "
            "show whether lower prices would keep the owners of low-risk dogs.",
            "I ask you to approve the study of claim sizes now. We can then bring you proposed "
            "rates, with their effect on present customers, before anything is filed.",
        ],
        weak_answer="We explored the data and fitted a Poisson GLM with a log link and an offset. "
        "We then tuned a lasso by five-fold cross-validation, and compared it with boosting. The "
        f"relativity for seniors is {senior_relativity:.2f}. The model performed very well on the "
        "test set and will increase profits. Further work could try more models.",
        critique="This earns half a point at most, for mentioning the test. It tells the analyst's "
        'story in jargon, with no recommendation and no limit. "Very well" is not evidence, the '
        "relativity isn't explained, nobody measured profit, and the next step is vague.",
        data={
            "relativities": [puppy_relativity, senior_relativity, small_relativity],
            "actual": [int(lowest_frequency), int(highest_frequency)],
        },
        figure=case.plot_test_frequencies,
    )


PAPER = Paper(
    "Mock exam 1: Claim frequency for dog insurance",
    [
        Task(
            "The business problem",
            [
                define_part(
                    generate_question_kinds,
                    Outcome.PROBLEM_DEFINITION,
                    "19 Three kinds of question",
                ),
                define_part(
                    generate_leaking_predictor,
                    Outcome.PROBLEM_DEFINITION,
                    "19 The target variable and target leakage",
                    "04 Fields recorded after the outcome",
                ),
            ],
        ),
        Task(
            "Exploring the data",
            [
                define_part(
                    generate_area_graph,
                    Outcome.EXPLORATION,
                    "19 Criticizing a graph",
                    "09 Families for counts and costs",
                ),
                define_part(
                    generate_area_frequency, Outcome.EXPLORATION, "09 Families for counts and costs"
                ),
                define_part(
                    generate_age_shape, Outcome.FEATURES, "16 Transforms, bands and polynomials"
                ),
            ],
        ),
        Task(
            "Specifying a GLM",
            [
                define_part(
                    generate_distribution_and_link,
                    Outcome.GLM_SELECTION,
                    "15 Choosing a distribution",
                    "15 Choosing a link",
                ),
                define_part(
                    generate_offset_or_weight,
                    Outcome.OFFSETS_AND_WEIGHTS,
                    "09 An offset has a coefficient of one",
                    "09 Offset against weight",
                ),
            ],
        ),
        Task(
            "Reading the summary",
            [
                define_part(
                    generate_expected_claims,
                    Outcome.OFFSETS_AND_WEIGHTS,
                    "09 An offset has a coefficient of one",
                    "14 The summary line by line",
                ),
                define_part(
                    generate_rural_interpretation,
                    Outcome.COEFFICIENTS,
                    "09 Reading coefficients under a log link",
                ),
                define_part(
                    generate_level_tests,
                    Outcome.COEFFICIENTS,
                    "14 A level's test and a factor's test",
                ),
            ],
        ),
        Task(
            "Checking the assumptions",
            [
                define_part(
                    generate_residual_stripes,
                    Outcome.GLM_SELECTION,
                    "15 Residual plots of discrete outcomes",
                ),
                define_part(
                    generate_quasi_poisson_error,
                    Outcome.GLM_SELECTION,
                    "15 Overdispersion",
                    "14 Dispersion, z and t",
                ),
                define_part(
                    generate_overdispersion_effects, Outcome.GLM_SELECTION, "15 Overdispersion"
                ),
            ],
        ),
        Task(
            "Selecting terms",
            [
                define_part(
                    generate_first_backward_step,
                    Outcome.FEATURES,
                    "16 Reading drop1",
                    "16 The hierarchy principle",
                ),
                define_part(
                    generate_bic_change,
                    Outcome.GLM_SELECTION,
                    "16 AIC against BIC",
                    "16 Reading drop1",
                ),
                define_part(
                    generate_stepwise_against_lasso,
                    Outcome.REGULARIZATION,
                    "03 How this differs from stepwise selection",
                ),
            ],
        ),
        Task(
            "Tuning a lasso",
            [
                define_part(
                    generate_cross_validation_description,
                    Outcome.REGULARIZATION,
                    "05 Every row is held out once",
                    "03 The penalized objective",
                ),
                define_part(
                    generate_threshold, Outcome.REGULARIZATION, "06 The minimum and the threshold"
                ),
                define_part(
                    generate_lambda_recommendation,
                    Outcome.REGULARIZATION,
                    "12 Reading the tuning output",
                    "06 Two lambdas within one alpha",
                ),
                define_part(
                    generate_dropped_level,
                    Outcome.COEFFICIENTS,
                    "09 Lasso picks levels and not factors",
                    "12 Reading coefficients",
                ),
            ],
        ),
        Task(
            "Comparing models",
            [
                define_part(
                    generate_mean_difference, Outcome.GLM_SELECTION, "07 Differences fold by fold"
                ),
                define_part(
                    generate_penalty_assessment,
                    Outcome.REGULARIZATION,
                    "07 The matched baseline",
                    "13 Comparing with the baseline",
                ),
                define_part(
                    generate_training_score_comparison,
                    Outcome.GLM_SELECTION,
                    "08 Training scores against validation scores",
                ),
            ],
        ),
        Task(
            "A boosted challenger",
            [
                define_part(generate_boosting_curve, Outcome.TREES, "18 Forests and boosting"),
                define_part(
                    generate_challenger_use,
                    Outcome.TREES,
                    "18 Which model, and for whom",
                    "18 Importance and partial dependence",
                ),
            ],
        ),
        Task(
            "Using the model",
            [
                define_part(
                    generate_flag_precision, Outcome.GLM_SELECTION, "17 The confusion matrix"
                ),
                define_part(generate_monitoring, Outcome.GLM_SELECTION, "11 Limits and monitoring"),
            ],
        ),
        Task(
            "Reporting to the director",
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
    (
        *OMITTED_SUBJECTS,
        "Principal components analysis",
        "Growing and pruning a single tree",
        "Random forests",
    ),
    duration_minutes=210,
)
