"""Mock exam 3: which workplace injury claims will be disputed."""

from math import exp, log

from ...core.formatting import format_decimal
from ..answers import Number, Wrong
from ..catalog import Problem, exercise
from ..draws import Draw
from ..exams.paper import Outcome, Paper, Task
from ..markdown import format_output, format_table
from ..mistakes import classification, features, glm_summary, mock_exams, scoring
from .mock_3_case import CALL_COUNT, MAIL_COUNT, TEST_COUNT, TRAINING_COUNT, draw_case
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
        "You are an actuary at an insurer of workplace injuries. The insurer and its data are "
        "**simulated**.",
        "Some claims end in a formal dispute, which is slow and expensive for everyone. The "
        "claims director believes that an early call from a senior handler can prevent some "
        "disputes. Today the handlers call about the claims that were reported latest after the "
        "injury. She asks for the **probability that a claim will be disputed, calculated on the "
        "day that it is reported**, so that they can choose better. The compliance team must be "
        "able to see why a claim was chosen.",
        f"You have one row for each of {TRAINING_COUNT + TEST_COUNT:,} claims, each from a "
        "different worker. All were reported over a year ago, and before the calls began. A "
        f"random {TEST_COUNT:,} were set aside as a test set. Output comes from the "
        f"{TRAINING_COUNT:,} training claims unless a task says otherwise.",
        format_data_dictionary(
            {
                "disputed": "1 if a dispute began within 12 months of the report, and otherwise 0",
                "injury": "`back`, `cut`, `fracture` or `strain`",
                "work": "The kind of job: `clerical` or `manual`",
                "program": "Whether the employer has a return-to-work program: `no` or `yes`",
                "lag": "Days from the injury to the report, at least 1",
                "tenure": "The worker's years with the employer, from 0 to 20",
                "wage": "The worker's hourly wage in dollars",
                "channel": "How the claim was reported: `app`, `mail` or `phone`",
            }
        ),
        INSTRUCTIONS,
    ]
)


@exercise("mock-3-1a", "A variable that was left out", "write", level=3, points=3)
def generate_proxy(draw: Draw) -> Problem:
    code_count = draw.number(600, 900, 50)
    return create_written_problem(
        prompt=[
            "Compliance has ruled that a worker's ethnicity may not be used. Your assistant wants "
            f"to add the worker's postal code, which has {code_count:.0f} values, and writes: "
            "\"Ethnicity isn't in the model, so the model can't treat ethnic groups differently.\"",
            "**Critique** that statement, and **describe** a check that you would make. "
            "**Explain** one statistical problem with postal code as a predictor.",
        ],
        rubric={
            "Says that postal code can be a proxy, which carries information about ethnicity into "
            "the model.": 1,
            "Describes a check: comparing predictions or errors across ethnic groups, or seeing "
            "how well postal code predicts ethnicity.": 1,
            "Says that so many levels have few claims each, so their estimates would be noisy.": 1,
        },
        model_answer=[
            "Where people live is often related to their ethnicity, so postal code can act as a "
            "proxy. The model could then score ethnic groups differently without ever seeing the "
            "variable. If we may lawfully hold ethnicity for testing, I would compare the "
            "predictions and errors across groups, with and without postal code, and take the "
            "results to compliance.",
            f"Postal code is also too granular. With {code_count:.0f} values, there are only "
            f"about {TRAINING_COUNT / code_count:.0f} training claims for each on average, so the "
            "coefficients would mostly fit noise. I would group it into larger areas.",
        ],
        weak_answer="The assistant is right, as long as ethnicity is deleted. A lasso would remove "
        "postal code anyway if it were unfair.",
        critique="This earns nothing. Deleting a variable doesn't remove its proxies, and a "
        "penalty keeps whatever predicts, fair or not.",
        data={"code_count": code_count},
    )


@exercise("mock-3-1b", "A file of payments", "write", level=3, points=2)
def generate_granularity(draw: Draw) -> Problem:
    unpaid_percent = draw.integer(8, 16)
    return create_written_problem(
        prompt=[
            "To get more rows, your assistant suggests fitting the model to the accounts file, "
            "which has one row for each payment and repeats the claim's details on each. Disputed "
            f"claims tend to have many payments, and {unpaid_percent}% of claims have none.",
            "**Explain** two ways in which that file would misrepresent the claims on which the "
            "model will be used.",
        ],
        rubric={
            "Says that claims with many payments would count many times, which overstates the "
            "share that are disputed.": 1,
            "Says that claims with no payment would be missing altogether.": 1,
        },
        model_answer=[
            "The decision is made once for each claim, so a row should be a claim. In the "
            "accounts file a claim counts once for each payment. Disputed claims would be "
            "overrepresented, so the predicted probabilities would be too high, and the repeats "
            "would add no information.",
            f"Also, the {unpaid_percent}% of claims with no payment wouldn't appear at all. They "
            "may differ from the rest, and the model must score them too.",
        ],
        weak_answer="More rows would lower the variance, but the file would be slower to fit and "
        "might contain errors.",
        critique="This earns nothing. Copies of a claim aren't new evidence, and the answer never "
        "asks what a row stands for, or which claims have no row.",
        data={"unpaid_percent": unpaid_percent},
    )


@exercise("mock-3-1c", "Workers who claim again", "write", level=3, points=2)
def generate_grouped_folds(draw: Draw) -> Problem:
    repeat_percent = draw.integer(25, 40)
    return create_written_problem(
        prompt=[
            f"A later study will use ten years of claims, of which {repeat_percent}% come from "
            "workers who appear more than once. Its aim is to predict well for workers whom the "
            "insurer hasn't seen before. **Explain** the danger of assigning those claims to "
            "folds at random, and **recommend** a better way."
        ],
        rubric={
            "Says that one worker could be in both the fitting and the held-out rows, which can "
            "flatter the score.": 1,
            "Recommends keeping all of a worker's claims in the same fold.": 1,
        },
        model_answer=[
            "One worker's claims are likely to resemble each other. With random folds, a model "
            "would often be scored on a worker whom it had already met in fitting. The score "
            "would then be too good for new workers, especially for a flexible model that can "
            "memorize individuals. I would assign workers to folds, with all their claims, and "
            "split off the test set in the same way."
        ],
        weak_answer="Random folds might have different shares of disputes, so I would stratify "
        "them by the target.",
        critique="This earns nothing. Stratifying is sensible, but it still puts one worker on "
        "both sides of a split, which is the danger here.",
        data={"repeat_percent": repeat_percent},
    )


@exercise("mock-3-2a", "The shape of the lag effect", "write", level=3, points=3)
def generate_lag_shape(draw: Draw) -> Problem:
    case = draw_case(draw)
    lags, log_odds = case.log_odds_by_lag.to_numpy().T
    early_slope = (log_odds[2] - log_odds[0]) / (lags[2] - lags[0])
    late_slope = (log_odds[4] - log_odds[2]) / (lags[4] - lags[2])
    return create_written_problem(
        prompt=[
            "You plan a logistic regression. **Explain** why this graph uses the log odds instead "
            "of the share of claims disputed. **Describe** the pattern, and **explain** why it "
            "supports `log(lag)` rather than `lag` as a predictor."
        ],
        rubric={
            "Says that the model is linear in the log odds, so a term's shape must be judged on "
            "that scale.": 1,
            "Describes a rise that is steep at first and then flattens.": 1,
            "Says that `lag` would force a straight line, while its logarithm has this flattening "
            "shape.": 1,
        },
        model_answer=[
            "A logistic regression adds up its terms on the scale of the log odds. A straight "
            "line there is a curve in the share disputed, so only the log odds show directly "
            "whether a term needs to bend.",
            f"The log odds rise by about {early_slope:.2f} a day from the first point to the "
            f"third, but by only about {late_slope:.2f} a day from there to the last. So the "
            "effect flattens. `lag` would give every extra day the same effect. `log(lag)` gives "
            "every doubling the same effect, which roughly follows this curve with one "
            "coefficient, and is defined for every claim.",
        ],
        weak_answer="Disputes increase with lag. Lag is skewed, and a GLM needs normally "
        "distributed predictors, so we take its log.",
        critique="This earns nothing. It misses the flattening, which is the reason for the "
        "transform. A GLM assumes nothing about the distribution of a predictor.",
        data={"lags": lags, "log_odds": log_odds},
        figure=case.plot_log_odds,
    )


@exercise("mock-3-2b", "Return-to-work programs", "write", level=3, points=3)
def generate_confounding(draw: Draw) -> Problem:
    table = draw_case(draw).rates_by_program
    rates, counts = table["mean"], table["count"]
    columns = {"Program": ["no", "yes"]}
    for heading, work in {"Clerical": "clerical", "Manual": "manual", "All": "All"}.items():
        columns[heading] = [
            f"{rates[work][level]:.1%} of {counts[work][level]:,}" for level in ("no", "yes")
        ]
    manual_shares = counts["manual"] / counts["All"]
    return create_written_problem(
        prompt=[
            "The table gives the share of claims that were disputed.",
            format_table(columns),
            'From the last column, your assistant concludes: "Return-to-work programs lead to '
            'more disputes." **Describe** what the other columns show, **explain** how both '
            "patterns can hold, and **state** how a GLM should allow for this.",
        ],
        rubric={
            "Says that within each kind of work, claims with a program are disputed less often.": 1,
            "Explains that programs are concentrated in manual work, which has more disputes.": 1,
            "Says to include `work` in the model together with `program`.": 1,
        },
        model_answer=[
            "Within each kind of work, claims with a program are disputed less often: "
            f"{rates['clerical']['yes']:.1%} against {rates['clerical']['no']:.1%} for clerical "
            f"work, and {rates['manual']['yes']:.1%} against {rates['manual']['no']:.1%} for "
            "manual work.",
            f"Manual work has far more disputes, and makes up {manual_shares['yes']:.0%} of the "
            f"claims with a program but only {manual_shares['no']:.0%} of those without. So "
            "`work` is a confounder, and the last column mostly reflects the mix of jobs. A GLM "
            "should include both variables, so that it compares like with like. Even then it "
            "would show an association, and not that programs prevent disputes.",
        ],
        weak_answer="Correlation doesn't imply causation. The columns disagree, so there must be "
        "an interaction between `program` and `work`.",
        critique="This earns nothing. The slogan doesn't explain the reversal, which comes from "
        "the mix of jobs. An interaction would mean that the program's effect differs between "
        "kinds of work, and the reversal needs no such difference.",
        data={"rates": rates.to_numpy().round(3)},
    )


@exercise("mock-3-3a", "The distribution and the link", "write", level=3, points=3)
def generate_link_choice(draw: Draw) -> Problem:
    rate = round(draw_case(draw).dispute_rate, 3)
    return create_written_problem(
        prompt=[
            f"Of the claims, {rate:.1%} were disputed. **Explain** two problems with an ordinary "
            "linear regression of `disputed`. A colleague agrees on a binomial GLM, but asks "
            "about the probit link: **compare** it with the logit, for fit and for explaining "
            "the model."
        ],
        rubric={
            "Says that linear regression can predict below 0 or above 1.": 1,
            "Says that a yes-or-no outcome isn't normal, or that its variance isn't constant.": 1,
            "Says that the two links usually give very similar probabilities.": 0.5,
            "Says that the logit is easier to explain, through odds ratios.": 0.5,
        },
        model_answer=[
            "With the identity link, nothing keeps a prediction between 0 and 1, so low-risk "
            "claims could get negative probabilities. Linear regression also assumes normal "
            "errors with one variance, but an outcome of 0 or 1 has the variance p(1 − p), which "
            "changes with its mean.",
            "The logit and the probit both keep predictions between 0 and 1, and their fitted "
            "probabilities are usually very close. I prefer the logit, because each exponentiated "
            "coefficient is an odds ratio. A probit coefficient is a change in a z-score, which "
            "is harder to explain to compliance.",
        ],
        weak_answer="Linear regression can give probabilities outside 0 to 1. The logit is the "
        "canonical link, so it always fits better than the probit.",
        critique="The first sentence earns 1 point, and a second problem is missing. Being "
        "canonical is a mathematical convenience, and no evidence of a better fit.",
        data={"dispute_rate": rate},
    )


@exercise("mock-3-3b", "Claims reported by mail", "write", level=3, points=3)
def generate_separation(draw: Draw) -> Problem:
    summary = draw_case(draw).channel_summary
    estimate, std_error = read_printed_row(summary, "channelmail", 2)
    return create_written_problem(
        prompt=[
            f"Only {MAIL_COUNT} claims were reported by mail. Your assistant fits this model.",
            format_r_session("summary(by_channel)", summary),
            "**Explain** what must be true of those claims, and why it gives this row for "
            "`channelmail`. **State** whether its estimate and p-value can be used, and "
            "**recommend** a remedy.",
        ],
        rubric={
            "Says that none of the mail claims was disputed.": 0.5,
            "Explains that there is no finite estimate (separation): a lower coefficient "
            "always fits better, or the fit is chasing a probability of 0.": 1,
            "Says that neither the estimate nor the p-value is meaningful.": 0.5,
            "Recommends combining mail with a similar level, or using a penalty.": 1,
        },
        model_answer=[
            f"None of the {MAIL_COUNT} was disputed. They are fitted best by a probability of "
            "zero, which no finite log odds can give, so every decrease in the coefficient "
            "improves the fit a little. This is quasi-complete separation.",
            f"The estimate of {format_decimal(estimate, 1)} is only where R stopped, as its "
            f"standard error of {std_error:.0f} suggests, and the p-value means nothing. So few "
            "claims can't show that mail claims are never disputed. I would combine mail with "
            "phone, the other traditional channel. A penalty would also keep the estimate finite.",
        ],
        weak_answer="The coefficient is very negative, so mail greatly reduces disputes. But its "
        "p-value is large, so mail has no effect and can be ignored.",
        critique="This earns nothing. It takes both numbers at face value, and draws opposite "
        "conclusions from them. A huge estimate with a far larger standard error is the sign of "
        "a level with no events.",
        data={"mail_count": MAIL_COUNT, "intercept": read_printed_row(summary, "(Intercept)", 1)},
    )


@exercise("mock-3-4a", "One claim's probability", "calculate", level=3, points=2)
def generate_probability(draw: Draw) -> Problem:
    summary = draw_case(draw).summary
    terms = ["(Intercept)", "workmanual", "log(lag)", "tenure", "wage"]
    estimates = [read_printed_row(summary, term, 1)[0] for term in terms]
    intercept, manual_coef, lag_slope, tenure_slope, wage_slope = estimates
    lag, tenure, wage = draw.integer(5, 12), draw.integer(4, 12), draw.integer(20, 35)
    log_odds_without_lag = intercept + manual_coef + tenure_slope * tenure + wage_slope * wage
    log_odds = log_odds_without_lag + lag_slope * log(lag)
    probability = 1 / (1 + exp(-log_odds))
    wrong_answers = [
        Wrong(glm_summary.ODDS_FOR_PROBABILITY, exp(log_odds), "Those are the odds."),
        Wrong(
            features.CURVE_MISREAD,
            1 / (1 + exp(-log_odds_without_lag - lag_slope * lag)),
            "The coefficient multiplies the logarithm of the lag.",
        ),
        Wrong(
            scoring.BASE_TEN,
            1 / (1 + exp(-log_odds_without_lag - lag_slope * log(lag, 10))),
            "R's log is the natural logarithm.",
        ),
    ]
    return create_number_problem(
        prompt=[
            "You fit this model.",
            format_r_session("summary(fit)", summary),
            f"A manual worker with {tenure} years of tenure and a wage of {wage} dollars reports "
            f"a back injury after {lag} days. The employer has no return-to-work program. "
            "**Calculate** the probability of a dispute.",
        ],
        answer=Number(probability, 3, wrong_answers),
        solution=[
            "A back injury and no program are reference levels. The log odds are "
            f"{format_decimal(intercept)} + {manual_coef} + {lag_slope} × ln {lag} + "
            f"({format_decimal(tenure_slope)}) × {tenure} + ({format_decimal(wage_slope, 7)}) × "
            f"{wage} = {format_decimal(log_odds, 4)}. The odds are {exp(log_odds):.4f}, so the "
            f"probability is {exp(log_odds):.4f} / {1 + exp(log_odds):.4f} = {probability:.3f}."
        ],
        data={"estimates": estimates, "lag": lag, "tenure": tenure, "wage": wage},
    )


@exercise("mock-3-4b", "How much more likely?", "write", level=3, points=2)
def generate_odds_ratio(draw: Draw) -> Problem:
    (estimate,) = read_printed_row(draw_case(draw).summary, "workmanual", 1)
    ratio = round(exp(estimate), 1)
    odds = 0.25 * ratio
    probability = odds / (1 + odds)
    return create_written_problem(
        prompt=[
            f"From the odds ratio for `workmanual`, which is {ratio}, your assistant writes: "
            f"\"A manual worker's claim is {ratio} times as likely to be disputed as a similar "
            "clerical worker's.\"",
            "**Explain** what odds are, and why the statement is wrong. **Illustrate** with a "
            "claim that would have a probability of 0.20 if the worker were clerical.",
        ],
        rubric={
            "Defines odds as p / (1 − p), or in equivalent words.": 0.5,
            f"Says that {ratio} multiplies the odds, and not the probability.": 0.5,
            f"Finds a probability of about {probability:.2f} for the manual worker.": 1,
        },
        model_answer=[
            "Odds are the probability of a dispute divided by the probability of none. With the "
            f"other predictors held fixed, it is a manual worker's odds that are {ratio} times a "
            "clerical worker's, and not the probability. A probability of "
            f"0.20 is odds of 0.25. Multiplying gives odds of {odds:.3f}, or a probability of "
            f"{probability:.2f}. That is {probability / 0.2:.1f} times as likely."
        ],
        weak_answer="Odds are the chance that something happens. The statement is wrong because it "
        f"is only true on average. The probability would be 0.20 × {ratio} = {0.2 * ratio:.2f}.",
        critique="This earns nothing. It takes odds to be a probability, and so repeats the "
        "assistant's mistake. Multiplying a probability in this way can even take it above 1.",
        data={"odds_ratio": ratio},
    )


@exercise("mock-3-4c", "An interval for an odds ratio", "calculate", level=3, points=2)
def generate_interval(draw: Draw) -> Problem:
    estimate, std_error = read_printed_row(draw_case(draw).summary, "programyes", 2)
    log_upper_limit = estimate + 1.96 * std_error
    wrong_answers = [
        Wrong(
            glm_summary.INTERVAL_CONSTRUCTION, log_upper_limit, "That limit is for the coefficient."
        ),
        Wrong(
            glm_summary.INTERVAL_CONSTRUCTION,
            exp(estimate) + 1.96 * std_error,
            "Build the interval for the coefficient first, and exponentiate last.",
        ),
        Wrong(
            glm_summary.INTERVAL_CONSTRUCTION,
            exp(estimate + std_error),
            "That is only one standard error from the estimate.",
        ),
        Wrong(
            glm_summary.INTERVAL_CONSTRUCTION,
            exp(estimate - 1.96 * std_error),
            "That is the lower limit.",
        ),
    ]
    return create_number_problem(
        prompt=[
            "**Calculate** the upper limit of the 95% confidence interval for the odds ratio of a "
            "claim with a return-to-work program against one without. Use 1.96 standard errors."
        ],
        answer=Number(exp(log_upper_limit), 3, wrong_answers),
        solution=[
            f"For the coefficient, the upper limit is {format_decimal(estimate)} + 1.96 × "
            f"{std_error} = {format_decimal(log_upper_limit, 4)}. Its exponential is "
            f"{exp(log_upper_limit):.3f}."
        ],
        data={"estimate": estimate, "se": std_error},
    )


@exercise("mock-3-4d", "A large p-value", "write", level=3, points=2)
def generate_p_value_meaning(draw: Draw) -> Problem:
    p_value = read_printed_row(draw_case(draw).summary, "wage", 4)[3]
    return create_written_problem(
        prompt=[
            f'Your assistant writes: "There is a {p_value:.0%} probability that the coefficient of '
            '`wage` is zero, so we have shown that wages are unrelated to disputes."',
            "**State** what this p-value means, and **critique** the conclusion.",
        ],
        rubric={
            "Says that it is the chance of an estimate at least this far from zero, if the true "
            "coefficient were zero.": 1,
            "Says that a large p-value is a lack of evidence, and doesn't show that there is no "
            "effect.": 1,
        },
        model_answer=[
            "The p-value assumes that the coefficient is zero, so it can't be the probability of "
            "that. It says that if wage had no effect, given the other predictors, about "
            f"{p_value:.0%} of samples would give an estimate at least this far from zero.",
            "So these data give no good evidence of an effect, which is not the same as showing "
            "that there is none. A small effect in either direction is also compatible with "
            "them, as a confidence interval would show.",
        ],
        weak_answer="The p-value is above 0.05, so we accept the null hypothesis. Wage is "
        "insignificant and has no effect.",
        critique="This earns nothing. It applies a rule without saying what the number means, and "
        "repeats the assistant's leap from no evidence to no effect.",
        data={"p_value": p_value},
    )


@exercise("mock-3-5a", "Reading a stepwise search", "write", level=3, points=3)
def generate_step_reading(draw: Draw) -> Problem:
    output = draw_case(draw).step_output
    _, initial_criterion = read_printed_row(output, "<none>", 2)
    _, _, final_criterion = read_printed_row(output, "- wage", 3)
    return create_written_problem(
        prompt=[
            "Your assistant runs a stepwise search on the logistic regression.",
            format_r_session(
                f'chosen <- step(fit, direction = "backward", k = log({TRAINING_COUNT}))', output
            ),
            "**Identify** the criterion, with a reason. **Describe** what the search did and why "
            "it stopped. **Explain** how the default criterion differs, and how that tends to "
            "affect the size of the chosen model.",
        ],
        rubric={
            "Identifies BIC from `k = log(n)`, although R labels it AIC.": 1,
            "Says that the search dropped `wage`.": 0.5,
            "Says that it stopped because every further removal would raise the criterion.": 0.5,
            "Says that AIC charges only 2 for each parameter, so it tends to keep more terms.": 1,
        },
        model_answer=[
            f"The criterion is BIC, because the call charges ln {TRAINING_COUNT:,} = "
            f"{log(TRAINING_COUNT):.1f} for each parameter. R labels the column AIC regardless.",
            "Starting from the full model, it dropped `wage`, which lowered the BIC from "
            f"{initial_criterion:,.1f} to {final_criterion:,.1f}. In the second table `<none>` is "
            "on top, so removing any other term would raise the BIC, and it stopped.",
            "The default is AIC, which charges 2 for each parameter. A term then needs a smaller "
            "fall in deviance to stay, so AIC tends to choose a larger model.",
        ],
        weak_answer="The criterion is AIC, as the output says. The search removed `wage` because "
        "its p-value was above 0.05, and stopped when all the terms were significant.",
        critique="Naming `wage` earns half a point. The call decides the criterion, whatever the "
        "label. `step` compares values of that criterion, and never looks at a p-value.",
        data={"start": initial_criterion, "end": final_criterion},
    )


@exercise("mock-3-5b", "Validating the chosen formula", "write", level=3, points=2)
def generate_selection_leakage(draw: Draw) -> Problem:
    term_count = draw.number(40, 80, 10)
    return create_written_problem(
        prompt=[
            f"Next, your assistant plans to offer {term_count:.0f} more terms to `step`, on all "
            "the training claims. The assistant will then cross-validate the formula that comes "
            "out, and compare its score with an elastic net's on the same folds.",
            "**Explain** why that comparison would be unfair, and **describe** a fair one.",
        ],
        rubric={
            "Says that the held-out rows helped to choose the formula, so its score would be "
            "optimistic.": 1,
            "Repeats the search inside each fold, on the fitting rows only.": 0.5,
            "Tunes the elastic net inside each fold too.": 0.5,
        },
        model_answer=[
            "Every held-out claim would already have helped to choose the formula. Among "
            f"{term_count:.0f} extra terms, some will match those claims by luck, so the "
            "cross-validated score would be too good.",
            "A fair comparison repeats each whole procedure inside every fold. On the fitting "
            "rows alone, run the stepwise search, and tune the elastic net by an inner "
            "cross-validation. Then score both on the held-out fold.",
        ],
        weak_answer="It is unfair because the stepwise model will have fewer terms. Both models "
        "should be given the same final variables.",
        critique="This earns nothing. Selecting terms is part of what is being compared. The "
        "fault is that the selection saw the rows on which it would be scored.",
        data={"term_count": term_count},
    )


@exercise("mock-3-6a", "From deviance to log loss", "calculate", level=3, points=1)
def generate_log_loss(draw: Draw) -> Problem:
    output = draw_case(draw).cv_output
    _, _, deviance = read_printed_row(output, "min", 3)
    wrong_answers = [
        Wrong(scoring.FACTOR_OF_TWO, deviance, "That is the mean deviance itself."),
        Wrong(scoring.FACTOR_OF_TWO, 2 * deviance, "The deviance is the larger of the two."),
    ]
    return create_number_problem(
        prompt=[
            "You tune an elastic net on the same predictors, with five folds.",
            format_r_session("cv", output),
            "**Calculate** the cross-validated log loss at `lambda.min`.",
        ],
        answer=Number(deviance / 2, 4, wrong_answers),
        solution=[
            "For outcomes of 0 and 1, the mean deviance is twice the log loss. So the log loss is "
            f"{deviance} / 2 = {format_decimal(deviance / 2)}."
        ],
        data={"deviance": deviance},
    )


@exercise("mock-3-6b", "The shape of the curve", "write", level=3, points=3)
def generate_curve_shape(draw: Draw) -> Problem:
    case = draw_case(draw)
    return create_written_problem(
        prompt=[
            "The graph shows the same cross-validation. **Describe** the model at its right-hand "
            "end and what it predicts. **Explain**, in terms of bias and variance, why the "
            "deviance rises toward the right, and why it hardly rises toward the left."
        ],
        rubric={
            "Says that at the right every coefficient but the intercept is zero, so every claim "
            "gets the overall dispute rate.": 1,
            "Explains that a strong penalty shrinks away real effects, adding bias.": 1,
            "Explains that with many claims for each coefficient, even an almost unpenalized fit "
            "has little variance.": 1,
        },
        model_answer=[
            "The axis is Log(λ), so the penalty is strongest on the right. There the count along "
            "the top is 0, and only the intercept is left. It isn't penalized, so every claim "
            f"gets the overall dispute rate of {case.dispute_rate:.1%}.",
            "Toward the right, the penalty shrinks real effects, and the added bias outweighs the "
            "variance that it saves: the model underfits. Toward the left the fit approaches the "
            "ordinary GLM, whose error would rise if it had high variance. But with "
            f"{TRAINING_COUNT:,} claims and {case.dispute_count} disputes for "
            f"{case.X.shape[1] + 1} coefficients, it has little, so the curve stays nearly flat.",
        ],
        weak_answer="On the right the model is most complex, so it overfits and the deviance "
        "rises. On the left it is simple and has low variance.",
        critique="This earns nothing, because it has the axis backward. The label and the counts "
        "along the top both show that the simplest model is on the right.",
        data={"dispute_count": case.dispute_count},
        figure=case.plot_tuning_curve,
    )


@exercise("mock-3-6c", "Which measure to tune by", "write", level=3, points=2)
def generate_tuning_metric(draw: Draw) -> Problem:
    _, _, deviance = read_printed_row(draw_case(draw).cv_output, "min", 3)
    return create_written_problem(
        prompt=[
            f"Your assistant finds a deviance of {deviance} hard to explain, and would tune λ by "
            "AUC instead. The director will also add up the probabilities, to forecast the number "
            "of disputes in each region. **Recommend** one of the two measures for tuning, and "
            "**justify** it by what each one rewards."
        ],
        rubric={
            "Says that AUC depends only on the order of the predictions.": 1,
            "Recommends the deviance, because it also rewards probabilities at the right level, "
            "which the forecast needs.": 1,
        },
        model_answer=[
            "I recommend the deviance. AUC depends only on how the claims are ranked. A strong "
            "penalty can squeeze all the probabilities toward the overall rate while barely "
            "changing their order, and AUC wouldn't notice. A forecast for a high-risk region "
            "would then be too low. The deviance scores the probability given to each actual "
            "outcome, so it rewards calibration as well as ranking."
        ],
        weak_answer="AUC is better, because it is the standard measure for classification and it "
        "covers all possible cutoffs.",
        critique="This earns nothing. It ignores the stated use. A model can have an excellent "
        "AUC and probabilities whose sum is far from the number of disputes.",
        data={"deviance": deviance},
    )


@exercise("mock-3-6d", "Comparing values of α", "write", level=3, points=2)
def generate_common_folds(draw: Draw) -> Problem:
    _, _, deviance = read_printed_row(draw_case(draw).cv_output, "min", 3)
    other_deviance = round(deviance - draw.number(0.0006, 0.0015, 0.0001), 4)
    return create_written_problem(
        prompt=[
            "Suppose that your assistant runs `cv.glmnet` again with `alpha = 1` and no `foldid`, "
            f"gets a lowest deviance of {other_deviance:.4f}, and concludes that the lasso is "
            "better than your elastic net. **Critique** this, and **describe** a better comparison."
        ],
        rubric={
            "Says that the second run used other folds, so the small gap may be the luck of the "
            "split.": 1,
            "Recommends giving every α the same folds.": 1,
        },
        model_answer=[
            "Without `foldid`, the second run made new random folds. A different split changes "
            f"the score even for the same model, so a gap of {deviance - other_deviance:.4f} may "
            "be nothing but that luck. I would give every α the same `foldid`, let each have its "
            "own path of λ values, and compare each α's best λ with the others', fold by fold."
        ],
        weak_answer="The lasso's deviance is lower, so it is better. It also selects variables, "
        "which an elastic net can't do.",
        critique="This earns nothing. The two scores come from different folds, and an elastic "
        "net can set coefficients to zero at any α above 0.",
        data={"deviances": [deviance, other_deviance]},
    )


@exercise("mock-3-7a", "The ROC curve", "write", level=3, points=2)
def generate_auc_interpretation(draw: Draw) -> Problem:
    case = draw_case(draw)
    auc = case.out_of_fold_auc
    return create_written_problem(
        prompt=[
            "The graph uses the elastic net's out-of-fold probabilities. **Interpret** its AUC "
            "for the claims director, who has no statistical training, and give her a yardstick. "
            "**State** which way a point moves along the curve as the cutoff is lowered."
        ],
        rubric={
            f"Says that a disputed claim outranks an undisputed one in about {auc:.0%} of such "
            "pairs.": 1,
            "Gives 50% for guessing as the yardstick.": 0.5,
            "Says that a lower cutoff moves the point up and to the right.": 0.5,
        },
        model_answer=[
            "Pick at random one claim that was disputed and one that wasn't. About "
            f"{100 * auc:.0f} times in 100, the model gives the disputed one the higher score. "
            "Guessing would manage 50, and a perfect ranking 100.",
            "Lowering the cutoff moves the point up and to the right: we catch more of the "
            "disputes, and also flag more claims that wouldn't have been disputed.",
        ],
        weak_answer=f"The model classifies {auc:.0%} of claims correctly, which is good. A lower "
        "cutoff raises the AUC.",
        critique="This earns nothing. The AUC is a share of pairs that are ranked correctly, and "
        "not an accuracy. It covers all cutoffs, so no cutoff changes it.",
        data={"auc": auc},
        figure=case.plot_roc_curve,
    )


@exercise("mock-3-7b", "Sensitivity", "calculate", level=3, points=1)
def generate_sensitivity(draw: Draw) -> Problem:
    counts = draw_case(draw).confusion_counts
    true_negatives, false_negatives, false_positives, true_positives = counts
    sensitivity = true_positives / (true_positives + false_negatives)
    wrong_answers = [
        Wrong(
            classification.MATRIX_TRANSPOSED,
            true_positives / (true_positives + false_positives),
            "That is the precision, a share of the flagged claims.",
        ),
        Wrong(
            classification.POSITIVE_CLASS_SWAPPED,
            true_negatives / (true_negatives + false_positives),
            "That is the specificity. The event is a dispute, which is coded 1.",
        ),
        Wrong(
            classification.RATIO_OVER_ALL_CASES,
            true_positives / TRAINING_COUNT,
            "Sensitivity is a share of the disputed claims only.",
        ),
    ]
    table = (
        "         actual\npredicted    0    1\n"
        f"        0 {true_negatives:4} {false_negatives:4}\n"
        f"        1 {false_positives:4} {true_positives:4}"
    )
    return create_number_problem(
        prompt=[
            "Here are the same predictions at a cutoff of 0.5.",
            format_output(f"> table(predicted, actual)\n{table}"),
            "**Calculate** the sensitivity, as a proportion.",
        ],
        answer=Number(sensitivity, 3, wrong_answers),
        solution=[
            "The disputed claims are the right-hand column. The sensitivity is "
            f"{true_positives} / ({false_negatives} + {true_positives}) = {sensitivity:.3f}."
        ],
        data={"counts": counts},
    )


@exercise("mock-3-7c", "A high accuracy", "write", level=3, points=3)
def generate_accuracy_critique(draw: Draw) -> Problem:
    case = draw_case(draw)
    true_negatives, false_negatives, _, true_positives = case.confusion_counts
    accuracy = (true_negatives + true_positives) / TRAINING_COUNT
    return create_written_problem(
        prompt=[
            f'Your assistant writes: "The accuracy is {accuracy:.1%}, so the model is excellent '
            'and 0.5 is the right cutoff."',
            "**Critique** both conclusions, using the table to give a benchmark for the accuracy "
            "and to show how this cutoff serves the director. **Explain** why even correct "
            "probabilities could flag so few claims.",
        ],
        rubric={
            "Says that predicting no dispute for every claim is about as accurate, at "
            f"{1 - case.dispute_rate:.1%}.": 1,
            "Says that this cutoff misses most of the disputes.": 1,
            "Explains that, with an uncommon event, few claims are more likely than not to be "
            "disputed.": 1,
        },
        model_answer=[
            "Disputes are uncommon, so predicting that no claim is disputed would be "
            f"{1 - case.dispute_rate:.1%} accurate, about the same, and would be useless. The "
            "accuracy is therefore no evidence that the model is good.",
            f"At 0.5 the model finds {true_positives} disputes and misses {false_negatives}, "
            "so it is of little use to the director. That needn't be a fault in the probabilities. "
            f"Only {case.dispute_rate:.0%} of claims are disputed, so even a claim with twice the "
            "average risk is well under 0.5, and few are more likely than not to be disputed.",
        ],
        weak_answer="The accuracy is high, but the model misses most disputes, so it is a poor "
        "model. We should try a different one.",
        critique="Noticing the missed disputes earns 1 point. There is no benchmark, and the "
        "blame belongs to the cutoff: the same probabilities can find far more disputes.",
        data={"accuracy": round(accuracy, 3)},
    )


@exercise("mock-3-7d", "When a call pays", "calculate", level=3, points=2)
def generate_break_even(draw: Draw) -> Problem:
    cost, dispute_cost = draw.number(180, 300, 20), draw.number(5000, 8000, 500)
    success_rate = draw.choice([0.15, 0.2, 0.25])
    saving = success_rate * dispute_cost
    cutoff = cost / saving
    wrong_answers = [
        Wrong(
            classification.FREE_CUTOFF_WHEN_CHARGED,
            cost / (cost + saving),
            "The call costs the same whether or not the claim would have been disputed.",
        ),
        Wrong(
            classification.CUTOFF_COMPLEMENT,
            1 - cutoff,
            "That is the probability of no dispute at the break-even point.",
        ),
        Wrong(
            mock_exams.SUCCESS_RATE_IGNORED,
            cost / dispute_cost,
            "A call prevents only some disputes, so its average saving is smaller.",
        ),
    ]
    return create_number_problem(
        prompt=[
            f"Every call costs {format_dollars(cost)}. Suppose that a call prevents "
            f"{success_rate:.0%} of the disputes that would have occurred, and that each one "
            f"prevented saves {format_dollars(dispute_cost)}. **Calculate** the probability of a "
            "dispute above which a call has a positive expected gain."
        ],
        answer=Number(cutoff, 3, wrong_answers),
        solution=[
            f"Calling about a claim that would be disputed saves {success_rate} × "
            f"{dispute_cost:,.0f} = {format_dollars(saving)} on average. Every call is charged, "
            f"so one pays when {saving:,.0f}p > {cost:.0f}, that is, when p > {cutoff:.3f}."
        ],
        data={"cost": cost, "dispute_cost": dispute_cost, "success_rate": success_rate},
    )


@exercise("mock-3-8a", "Oversampling the disputes", "write", level=3, points=3)
def generate_oversampling_critique(draw: Draw) -> Problem:
    dispute_count = draw_case(draw).dispute_count
    return create_written_problem(
        prompt=[
            f"Your assistant plans to copy the {dispute_count} disputed claims until the classes "
            "are about equal, assign the enlarged data to folds at random, and report the "
            "cross-validated precision.",
            "**Explain** two reasons why that figure would be misleading, and **describe** the "
            "correct procedure.",
        ],
        rubric={
            "Says that copies of one claim would be in both the fitting and the held-out rows.": 1,
            "Says that the held-out rows would have far more disputes than real claims do, which "
            "inflates the precision.": 1,
            "Makes the folds first, and oversamples only each fold's fitting rows.": 1,
        },
        model_answer=[
            "First, copies of one disputed claim would fall on both sides of a split, so the "
            "model would be scored on claims that it had been fitted to. Second, about half of "
            f"the held-out rows would be disputes, against {dispute_count / TRAINING_COUNT:.0%} "
            "of real claims. Precision rises with the share of events, so it would be far higher "
            "than the handlers would see.",
            "Assign the original claims to folds first. Then oversample only the fitting rows of "
            "each fold, and score the held-out rows as they are.",
        ],
        weak_answer="Oversampling duplicates data and can overfit. Undersampling would be better, "
        "since it makes no copies.",
        critique="This earns nothing. The fault is in the order of the steps. Undersampling "
        "before the split would also give the held-out rows the wrong mix of classes.",
        data={"dispute_count": dispute_count},
    )


@exercise("mock-3-8b", "Correcting a probability", "calculate", level=3, points=2)
def generate_corrected_probability(draw: Draw) -> Problem:
    copy_count, inflated_probability = draw.integer(5, 7), draw.number(0.55, 0.8, 0.01)
    inflated_odds = inflated_probability / (1 - inflated_probability)
    odds = inflated_odds / copy_count
    probability = odds / (1 + odds)
    wrong_answers = [
        Wrong(
            classification.REBALANCED_PROBABILITY_DIVIDED,
            inflated_probability / copy_count,
            "Oversampling multiplies the odds, and not the probability.",
        ),
        Wrong(
            classification.REBALANCING_CORRECTION_REVERSED,
            inflated_odds * copy_count / (1 + inflated_odds * copy_count),
            "Oversampling made disputes look more common than they are.",
        ),
        Wrong(glm_summary.ODDS_FOR_PROBABILITY, odds, "Those are the corrected odds."),
    ]
    return create_number_problem(
        prompt=[
            f"A logistic regression is fitted to rows in which each disputed claim appears "
            f"{copy_count} times in all, and each other claim once. It gives a new claim a "
            f"probability of {inflated_probability:.2f}. **Calculate** that claim's probability of "
            "a dispute, corrected for the oversampling."
        ],
        answer=Number(probability, 3, wrong_answers),
        solution=[
            f"The fitted odds are {inflated_probability:.2f} / {1 - inflated_probability:.2f} = "
            f"{inflated_odds:.4f}. Dividing by {copy_count} gives {odds:.4f}, so the probability "
            f"is {odds:.4f} / {1 + odds:.4f} = {probability:.3f}."
        ],
        data={"copy_count": copy_count, "probability": inflated_probability},
    )


@exercise("mock-3-9a", "How a forest works", "write", level=3, points=2)
def generate_forest_description(draw: Draw) -> Problem:
    case = draw_case(draw)
    return create_written_problem(
        prompt=[
            "Your assistant fits a random forest as a challenger, to four fifths of the training "
            "claims. **Describe** the two ways in which a forest makes its trees differ, and "
            "**explain** why it usually predicts better than one deep tree."
        ],
        rubric={
            "Says that each tree is grown on a bootstrap sample of the rows.": 0.5,
            "Says that each split may choose from only a random subset of the predictors.": 0.5,
            "Explains that averaging trees that differ lowers the variance.": 1,
        },
        model_answer=[
            "Each tree is grown on its own bootstrap sample of the claims, drawn with "
            "replacement. At each split, it may choose from only a random few of the predictors.",
            "One deep tree has low bias but high variance, since it follows the noise in its "
            "sample. The forest averages many such trees, so much of that noise cancels. The "
            "less alike the trees are, the more variance the averaging removes.",
        ],
        weak_answer="A forest builds many trees, each correcting the errors of the one before, so "
        "it has less bias than a single tree.",
        critique="This earns nothing, because it describes boosting. A forest's trees are grown "
        "independently, and its gain is mainly in variance.",
        data={"dispute_count": case.dispute_count},
    )


@exercise("mock-3-9b", "Variable importance", "write", level=3, points=2)
def generate_importance_critique(draw: Draw) -> Problem:
    case = draw_case(draw)
    return create_written_problem(
        prompt=[
            "`wage` added almost nothing to the logistic regression. From this graph, your "
            'assistant concludes: "The forest has discovered that low wages cause disputes."',
            "**State** two reasons why no measure of importance can support that statement. "
            "**Explain** why this measure may rank `wage` above `work` even if `wage` is "
            "useless.",
        ],
        rubric={
            "Says that importance gives no direction for an effect.": 0.5,
            "Says that importance doesn't show cause.": 0.5,
            "Explains that importance based on impurity favors variables with many possible "
            "splits.": 1,
        },
        model_answer=[
            "Importance says how much the forest used a variable. It has no sign, so it can't say "
            "whether low or high wages go with disputes, and it doesn't show cause.",
            "This measure adds up decreases in impurity on the fitting rows. `wage` has a great "
            "many possible splits, so some will fit noise by chance, while `work` has just one. "
            "I would check by shuffling `wage` in held-out claims and seeing whether the error "
            "rises.",
        ],
        weak_answer="Forests capture nonlinear effects, so wage must have one that the GLM missed. "
        "Still, correlation is not causation.",
        critique="The last sentence earns half a point. A nonlinear effect is possible, but the "
        "graph doesn't show one: even pure noise, if continuous, can score well on this measure.",
        data={"dispute_count": case.dispute_count},
        figure=case.plot_importances,
    )


@exercise("mock-3-9c", "Partial dependence", "write", level=3, points=3)
def generate_partial_dependence(draw: Draw) -> Problem:
    case = draw_case(draw)
    dependence = case.partial_dependence
    return create_written_problem(
        prompt=[
            "**Describe** how the point at a tenure of 10 years was calculated. **Interpret** the "
            "overall pattern, and **state** one limitation of this kind of plot."
        ],
        rubric={
            "Says that tenure is set to 10 for every claim, with the other variables unchanged, "
            "and that the predictions are averaged.": 1,
            "Says that the predicted probability of a dispute tends to fall as tenure rises.": 1,
            "Gives a limitation: the average hides interactions, it may use impossible rows, or "
            "it describes the model and not a cause.": 1,
        },
        model_answer=[
            "Set `tenure` to 10 in every training claim, leave the other variables as they are, "
            "predict each claim with the forest, and average the predictions. That gives "
            f"{dependence[10]:.2f}.",
            f"The average prediction falls from {dependence[0]:.2f} for a new worker to "
            f"{dependence[20]:.2f} at 20 years, so the forest sees long-serving workers' claims "
            "as less likely to be disputed. I wouldn't read much into its unevenness. As an "
            "average, the line would hide an interaction, such as tenure's mattering only in "
            "manual work.",
        ],
        weak_answer="The point is the share of disputes among workers with 10 years of tenure. "
        "Disputes tend to fall with tenure. The plot is limited because it isn't smooth.",
        critique="The pattern earns 1 point. The point averages predictions for all the claims, "
        "and not outcomes for those with that tenure. Roughness belongs to this forest, and not "
        "to the method.",
        data={"dispute_count": case.dispute_count},
        figure=case.plot_partial_dependence,
    )


@exercise("mock-3-9d", "The forest or the elastic net?", "write", level=3, points=2)
def generate_model_recommendation(draw: Draw) -> Problem:
    losses = draw_case(draw).validation_log_losses
    elastic_net_loss, forest_loss = losses["Elastic net"], losses["Random forest"]
    return create_written_problem(
        prompt=[
            "These models were fitted to the same four fifths of the training claims, and scored "
            "on the other fifth. The forest's settings weren't tuned.",
            format_table({"Model": list(losses), "Log loss": losses.values()}, 3),
            "**Recommend** a model for this business problem, with two reasons. **State** one "
            "reason for caution about this comparison.",
        ],
        rubric={
            "Recommends the elastic net, citing its lower log loss.": 0.5,
            "Says that its coefficients let compliance see why a claim was chosen.": 0.5,
            "Cautions that this is a single split, or that a tuned forest might do better.": 1,
        },
        model_answer=[
            f"I recommend the elastic net. Its log loss of {elastic_net_loss:.3f} is lower, and so "
            f"better, than the forest's {forest_loss:.3f}. Its coefficients also show the size and "
            "direction of each variable's effect, so compliance can see why a claim was chosen.",
            f"The comparison rests on one split with {TRAINING_COUNT // 5} held-out claims, and "
            "on an untuned forest. Before saying that the elastic net is the more accurate "
            "method, I would compare them on all five folds, tuning both inside each.",
        ],
        weak_answer="I recommend the forest, because it has the higher score and forests are "
        "generally more accurate than GLMs.",
        critique="This earns nothing. A lower log loss is better, no kind of model is more "
        "accurate in general, and the compliance team's need is ignored.",
        data={"elastic_net": elastic_net_loss},
    )


@exercise("mock-3-10a", "The executive summary", "write", level=3, points=8)
def generate_executive_summary(draw: Draw) -> Problem:
    counts = draw_case(draw).test_dispute_counts
    total_dispute_count, model_dispute_count, current_rule_dispute_count = (
        counts["all"],
        counts["model"],
        counts["present"],
    )
    return create_written_problem(
        prompt=[
            "Whatever you recommended earlier, take the final model to be the elastic net. "
            "Its coefficients are positive for "
            "`log(lag)` and for manual work, and negative for `tenure` and for cuts against back "
            "injuries. For now, the handlers have time to call about one claim in five. Of the "
            f"{TEST_COUNT:,} test claims, {total_dispute_count} were disputed. Nobody has yet "
            "measured what a call achieves.",
            format_table(
                {
                    f"Rule for choosing {CALL_COUNT} test claims": [
                        "The highest predicted probabilities",
                        "The longest lags, as now",
                    ],
                    "Disputed claims among them": [model_dispute_count, current_rule_dispute_count],
                }
            ),
            "**Write** an executive summary of about 200 words for the claims director, who "
            "has no statistical training. Lead with your recommendation. Cover her problem "
            "and the data, how the model was checked, the evidence in figures, the main "
            "drivers, what is known about the effect of a call, one other limit and a next "
            "step.",
        ],
        rubric={
            "Opens with a clear recommendation on using the model to choose the calls.": 1,
            "Restates her problem: choosing which claims get an early call.": 0.5,
            "Says what data the model was built from.": 0.5,
            "Says that the model was checked on claims that it wasn't built from.": 0.5,
            f"Gives the evidence beside the present rule: {model_dispute_count} disputes against "
            f"{current_rule_dispute_count}, or "
            "the matching shares.": 1,
            "Gives the direction of at least two drivers in plain words.": 1,
            "Says that nobody has shown that a call prevents a dispute.": 1,
            "States another limit, such as the disputes that are missed, the calls that aren't "
            "needed, or the size of the test.": 0.5,
            "Proposes a specific next step that she can approve, such as a randomized trial.": 1,
            "Uses no unexplained technical term (such as elastic net, log odds or AUC), and "
            "claims no cause or saving that wasn't measured.": 1,
        },
        model_answer=[
            "I recommend choosing claims for an early call by our new risk score, instead of by "
            "late reporting alone.",
            "Your handlers can call about one claim in five, and you asked which claims are most "
            f"likely to be disputed. We built the score from {TRAINING_COUNT:,} past claims, and "
            f"checked it on {TEST_COUNT:,} others, of which {total_dispute_count} were disputed. "
            f"The {CALL_COUNT} claims with the highest scores included {model_dispute_count} of "
            f"those disputes. Today's rule would have reached {current_rule_dispute_count} with "
            "the same number of calls.",
            "The score is higher for claims that are reported late, for manual jobs, and for "
            "workers who are new to their employer. It is lower for cuts than for back injuries.",
            f"The score is a guide only. It missed {total_dispute_count - model_dispute_count} of "
            "the disputes, most of the claims that it chose weren't disputed, and the gain will "
            "vary from one batch of claims to the next. Above all, we haven't shown that a call "
            "prevents a dispute, so I can't yet promise a saving.",
            "I propose a trial, once compliance has reviewed the score. For six months, call a "
            "random half of the highest-scoring claims, and then compare the two halves' disputes "
            "over the following year.",
        ],
        weak_answer="We built an elastic net with α = 0.5, which beat a random forest on log loss. "
        f"Log(lag) and work were significant. The model will prevent {model_dispute_count} "
        f"disputes in every {TEST_COUNT:,} claims, saving a great deal of money. We should keep "
        "improving it.",
        critique="This earns nothing. It has no recommendation, yardstick or limit, and it is "
        "written in jargon. Worst, it treats disputes that were identified as disputes that "
        "would be prevented.",
        data=counts,
    )


PAPER = Paper(
    "Mock exam 3: Disputed workplace injury claims",
    [
        Task(
            "The problem and the data",
            [
                define_part(
                    generate_proxy,
                    Outcome.PROBLEM_DEFINITION,
                    "19 Variables that may not be used",
                    "19 Granularity and time frame",
                ),
                define_part(
                    generate_granularity,
                    Outcome.PROBLEM_DEFINITION,
                    "19 Granularity and time frame",
                ),
                define_part(
                    generate_grouped_folds,
                    Outcome.GLM_SELECTION,
                    "05 Common folds for every alpha",
                    "13 Comparing with the baseline",
                ),
            ],
        ),
        Task(
            "Exploring the data",
            [
                define_part(
                    generate_lag_shape,
                    Outcome.FEATURES,
                    "16 Transforms, bands and polynomials",
                    "16 An interaction of a number and a factor",
                    "15 Choosing a link",
                ),
                define_part(
                    generate_confounding, Outcome.EXPLORATION, "19 Two variables at a time"
                ),
            ],
        ),
        Task(
            "A first model",
            [
                define_part(
                    generate_link_choice,
                    Outcome.GLM_SELECTION,
                    "15 Choosing a distribution",
                    "15 Choosing a link",
                ),
                define_part(
                    generate_separation,
                    Outcome.GLM_SELECTION,
                    "08 Separation and failure to converge",
                ),
            ],
        ),
        Task(
            "Reading the summary",
            [
                define_part(
                    generate_probability,
                    Outcome.COEFFICIENTS,
                    "14 The summary line by line",
                    "14 Odds ratios",
                ),
                define_part(generate_odds_ratio, Outcome.COEFFICIENTS, "14 Odds ratios"),
                define_part(
                    generate_interval,
                    Outcome.COEFFICIENTS,
                    "14 Standard errors and p-values",
                    "14 Odds ratios",
                ),
                define_part(
                    generate_p_value_meaning,
                    Outcome.COEFFICIENTS,
                    "14 Standard errors and p-values",
                ),
            ],
        ),
        Task(
            "Stepwise selection",
            [
                define_part(
                    generate_step_reading,
                    Outcome.GLM_SELECTION,
                    "16 Reading step",
                    "16 AIC against BIC",
                ),
                define_part(
                    generate_selection_leakage,
                    Outcome.GLM_SELECTION,
                    "16 Stepwise against the lasso",
                    "07 Tuning inside the resampling",
                ),
            ],
        ),
        Task(
            "Tuning an elastic net",
            [
                define_part(generate_log_loss, Outcome.REGULARIZATION, "02 Log loss and deviance"),
                define_part(
                    generate_curve_shape,
                    Outcome.REGULARIZATION,
                    "03 Bias and variance",
                    "12 Reading the tuning output",
                    "13 Tuning and choosing",
                ),
                define_part(
                    generate_tuning_metric,
                    Outcome.REGULARIZATION,
                    "02 What AUC measures instead",
                    "17 The penalty moves the probabilities",
                ),
                define_part(
                    generate_common_folds, Outcome.REGULARIZATION, "05 What separate folds cost"
                ),
            ],
        ),
        Task(
            "From probabilities to calls",
            [
                define_part(
                    generate_auc_interpretation,
                    Outcome.COMMUNICATION,
                    "17 The ROC curve",
                    "02 What AUC measures instead",
                ),
                define_part(generate_sensitivity, Outcome.GLM_SELECTION, "17 The confusion matrix"),
                define_part(
                    generate_accuracy_critique, Outcome.GLM_SELECTION, "17 Imbalanced classes"
                ),
                define_part(
                    generate_break_even,
                    Outcome.GLM_SELECTION,
                    "17 A cutoff from costs",
                    "04 A cutoff is a choice too",
                ),
            ],
        ),
        Task(
            "Rebalancing the classes",
            [
                define_part(
                    generate_oversampling_critique,
                    Outcome.GLM_SELECTION,
                    "17 Resample inside the folds",
                ),
                define_part(
                    generate_corrected_probability,
                    Outcome.GLM_SELECTION,
                    "17 Oversampling and undersampling",
                ),
            ],
        ),
        Task(
            "A random forest",
            [
                define_part(generate_forest_description, Outcome.TREES, "18 Forests and boosting"),
                define_part(
                    generate_importance_critique,
                    Outcome.TREES,
                    "18 Importance and partial dependence",
                ),
                define_part(
                    generate_partial_dependence,
                    Outcome.TREES,
                    "18 Importance and partial dependence",
                ),
                define_part(
                    generate_model_recommendation,
                    Outcome.TREES,
                    "18 Which model, and for whom",
                    "18 A fair contest",
                ),
            ],
        ),
        Task(
            "Reporting to the director",
            [
                define_part(
                    generate_executive_summary,
                    Outcome.COMMUNICATION,
                    "19 The executive summary",
                    "19 Three kinds of question",
                ),
            ],
        ),
    ],
    INTRODUCTION,
    (
        *OMITTED_SUBJECTS,
        "Principal components analysis",
        "Offsets and weights",
        "Pruning a single tree",
        "Boosting",
    ),
    duration_minutes=210,
)
