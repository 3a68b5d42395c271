"""Exercises on log loss, deviance and AUC."""

from math import log

import numpy as np

from ...core.formatting import format_decimal
from ...core.typing import FloatArray
from ...stats import auc, log_loss
from ..answers import Choice, Function, Number, Written, Wrong
from ..catalog import Problem, add_version, exercise
from ..draws import Draw
from ..markdown import format_code, format_output, format_steps, format_table, format_values
from ..mistakes import scoring

BASE_TEN_FEEDBACK = "You used base-10 logarithms. Log loss uses the natural logarithm, the ln key."
MINUS_SIGN_FEEDBACK = (
    "The logarithm of a probability is negative, and a cost is minus that logarithm."
)
TOTAL_COST_FEEDBACK = "That is the total cost. Log loss is the cost of the average account."
NON_EVENT_FEEDBACK = (
    "You used p for the accounts that didn't default; a non-event costs −ln(1 − p)."
)
FLIPPED_OUTCOMES_FEEDBACK = (
    "You charged each account for the outcome that didn't happen. p is the chance of a 1."
)
HINTS = [
    "For each account, find the probability that the model gave to what really happened.",
    "That is p after a default and 1 − p otherwise. Take −ln of each, and average.",
]
WRONG_LOG_LOSS_FUNCTIONS = [
    Wrong(scoring.P_FOR_NON_EVENT, lambda y, p: -np.log(p).mean(), NON_EVENT_FEEDBACK),
    Wrong(scoring.BASE_TEN, lambda y, p: log_loss(y, p) / log(10), BASE_TEN_FEEDBACK),
    Wrong(scoring.TOTAL_COST, lambda y, p: log_loss(y, p) * len(y), TOTAL_COST_FEEDBACK),
    Wrong(scoring.MINUS_SIGN_OMITTED, lambda y, p: -log_loss(y, p), MINUS_SIGN_FEEDBACK),
    Wrong(scoring.FLIPPED_OUTCOMES, lambda y, p: log_loss(1 - y, p), FLIPPED_OUTCOMES_FEEDBACK),
    Wrong(
        scoring.EVENTS_ONLY,
        lambda y, p: -(y * np.log(p)).mean(),
        "You charged only the defaults. The other accounts have a cost too.",
    ),
]


def compute_wrong_log_losses(outcomes: FloatArray, *model_probabilities: FloatArray) -> list[Wrong]:
    """Return the log loss that each common mistake gives, for one model or for several."""
    return [
        Wrong(
            mistake, np.squeeze([compute_score(outcomes, p) for p in model_probabilities]), feedback
        )
        for mistake, compute_score, feedback in WRONG_LOG_LOSS_FUNCTIONS
    ]


def format_log_loss_steps(outcomes: FloatArray, p: FloatArray) -> str:
    outcome_probabilities = np.where(outcomes == 1, p, 1 - p)
    costs = -np.log(outcome_probabilities)
    return format_steps(
        f"Probabilities given to what happened: {format_values(outcome_probabilities, 2)}.",
        f"Minus their logarithms: {format_values(costs, 4)}, which sum to {costs.sum():.4f} "
        "unrounded.",
        f"Log loss: {costs.sum():.4f} / {len(p)} = **{log_loss(outcomes, p):.4f}**.",
    )


def format_accounts_table(outcomes: FloatArray, probabilities: dict[str, FloatArray]) -> str:
    columns = {"Account": range(1, len(outcomes) + 1), "Defaulted (1 = yes)": outcomes.astype(int)}
    return format_table(columns | probabilities, 2)


def build_log_loss_problem(outcomes: FloatArray, p: FloatArray) -> Problem:
    return Problem(
        prompt=[
            "A model gives each held-out account a probability of default, p.",
            format_accounts_table(outcomes, {"p": p}),
            "What is its log loss?",
        ],
        data={"outcomes": outcomes, "p": p},
        answer=Number(log_loss(outcomes, p), 4, compute_wrong_log_losses(outcomes, p)),
        takeaway="Each account costs −ln of the probability given to what happened.",
        hints=HINTS,
        solution=[format_log_loss_steps(outcomes, p)],
    )


def draw_accounts(
    draw: Draw, event_count: int, non_event_count: int
) -> tuple[FloatArray, FloatArray]:
    """Draw shuffled outcomes, with probabilities that tend to be higher for the events."""
    outcomes = np.array(draw.shuffled([1.0] * event_count + [0.0] * non_event_count))
    probability_ranges = {1.0: (0.35, 0.9), 0.0: (0.05, 0.6)}
    return outcomes, np.array(
        [draw.number(*probability_ranges[outcome], 0.05) for outcome in outcomes]
    )


@add_version(2, fixes_tolerance=True)
@exercise("log-loss-one-account", "What one forecast can cost", "calculate", level=1)
def generate_log_loss_one_account(draw: Draw) -> Problem:
    p = draw.number(0.02, 0.4, 0.01)
    costs = np.array([log_loss([1], [p]), log_loss([0], [p])])
    wrong_answers = [
        Wrong(
            scoring.P_FOR_NON_EVENT, costs[[0, 0]], "If there is no default, p is not its chance."
        ),
        Wrong(scoring.FLIPPED_OUTCOMES, costs[::-1], FLIPPED_OUTCOMES_FEEDBACK),
        Wrong(scoring.BASE_TEN, costs / log(10), BASE_TEN_FEEDBACK),
        Wrong(scoring.MINUS_SIGN_OMITTED, -costs, MINUS_SIGN_FEEDBACK),
    ]
    return Problem(
        prompt=[
            f"A model says that an account will default with probability {p:.2f}. Under log loss, "
            "what does that forecast cost if the account defaults, and what if it doesn't?"
        ],
        data={"p": p},
        answer=Number(costs, 4, wrong_answers, names=("default", "no default")),
        takeaway="The more a model is surprised by an outcome, the more it pays.",
        hints=["What probability did the model give each outcome?", "A cost is −ln of that."],
        solution=[
            f"A default costs −ln {p:.2f} = **{costs[0]:.4f}**, and no default costs "
            f"−ln {1 - p:.2f} = **{costs[1]:.4f}**."
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("log-loss-two-accounts", "Log loss of two accounts", "calculate", level=1)
def generate_log_loss_two_accounts(draw: Draw) -> Problem:
    if draw.uses_worked_figures:
        return build_log_loss_problem(np.array([1.0, 0]), np.array([0.9, 0.25]))
    return build_log_loss_problem(*draw_accounts(draw, 1, 1))


@add_version(2, fixes_tolerance=True)
@exercise("log-loss-by-hand", "Log loss by hand", "calculate", level=1)
def generate_log_loss_by_hand(draw: Draw) -> Problem:
    return build_log_loss_problem(*draw_accounts(draw, 2, draw.integer(2, 3)))


@add_version(2, fixes_tolerance=True)
@exercise("log-loss-baseline-against-elastic-net", "Two models' log loss", "calculate", level=2)
def generate_log_loss_baseline_against_elastic_net(draw: Draw) -> Problem:
    outcomes = np.array([1.0, 0, 1, 0])
    if draw.uses_worked_figures:
        baseline, elastic_net = np.array([0.8, 0.3, 0.6, 0.4]), np.array([0.75, 0.2, 0.7, 0.25])
    else:
        # Both models stay on the right side of 0.5, as the takeaway says.
        baseline, elastic_net = (
            np.abs(outcomes - draw.numbers(0.05, 0.45, 0.05, 4)).round(2) for _ in range(2)
        )
    scores = (log_loss(outcomes, baseline), log_loss(outcomes, elastic_net))
    swapped_answer = Wrong(
        scoring.MODELS_SWAPPED, scores[::-1], "Check which score is which model's."
    )
    return Problem(
        prompt=[
            "Two models give the same four held-out accounts a probability of default.",
            format_accounts_table(outcomes, {"Baseline": baseline, "Elastic net": elastic_net}),
            "Find each model's log loss.",
        ],
        data={"outcomes": outcomes, "baseline": baseline, "elastic_net": elastic_net},
        answer=Number(
            scores,
            4,
            [*compute_wrong_log_losses(outcomes, baseline, elastic_net), swapped_answer],
            names=("baseline", "elastic net"),
        ),
        takeaway="Both sort all four correctly at a cutoff of 0.5, yet log loss tells them apart.",
        hints=HINTS,
        solution=[
            f"**Baseline**\n\n{format_log_loss_steps(outcomes, baseline)}",
            f"**Elastic net**\n\n{format_log_loss_steps(outcomes, elastic_net)}",
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("log-loss-of-the-base-rate", "The score to beat", "calculate", level=2)
def generate_log_loss_of_the_base_rate(draw: Draw) -> Problem:
    p, account_count = draw.number(0.06, 0.2, 0.01), 100 * draw.integer(2, 8)
    event_count = round(account_count * p) + draw.choice([-7, -5, -3, 4, 6, 9])
    outcomes = (np.arange(account_count) < event_count).astype(float)
    forecast = np.full(account_count, p)
    score = log_loss(outcomes, forecast)
    half_probability_answer = Wrong(
        scoring.HALF_FOR_BASE_RATE, log(2), "That is the cost of forecasting 0.5 for every account."
    )
    return Problem(
        prompt=[
            f"In the training data {p:.0%} of accounts defaulted, so a model with no predictors "
            f"gives every account a probability of {p:.2f}. Of {account_count} validation "
            f"accounts, {event_count} default. What is this model's log loss on them?"
        ],
        data={"p": p, "accounts": account_count, "defaults": event_count},
        answer=Number(
            score, 4, [*compute_wrong_log_losses(outcomes, forecast), half_probability_answer]
        ),
        takeaway="Predictors earn their place only by beating this score on the same accounts.",
        hints=["There are only two different costs here.", "Count how many accounts pay each."],
        solution=[
            format_steps(
                f"Each of {event_count} defaults costs −ln {p:.2f} = {-log(p):.5f}.",
                f"Each of the other {account_count - event_count} costs −ln {1 - p:.2f} = "
                f"{-log(1 - p):.5f}.",
                f"The total is {score * account_count:.3f}, and its mean over {account_count} is "
                f"**{score:.4f}**.",
            )
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("log-loss-from-deviance", "From R's deviance to log loss", "read", level=3)
def generate_log_loss_from_deviance(draw: Draw) -> Problem:
    account_count, slope_count = 10 * draw.integer(15, 40), draw.integer(4, 9)
    event_count = round(account_count * draw.number(0.15, 0.3, 0.01))
    null_deviance = round(
        -2
        * (
            event_count * log(event_count / account_count)
            + (account_count - event_count) * log(1 - event_count / account_count)
        ),
        2,
    )
    residual_deviance = round(null_deviance * draw.number(0.75, 0.9, 0.01), 2)
    residual_df = account_count - slope_count - 1
    wrong_answers = [
        Wrong(
            scoring.FACTOR_OF_TWO,
            residual_deviance / account_count,
            "That is the mean deviance, not the log loss.",
        ),
        Wrong(
            scoring.NULL_FOR_RESIDUAL,
            null_deviance / 2 / account_count,
            "That deviance is the intercept's alone.",
        ),
        Wrong(scoring.TOTAL_COST, residual_deviance / 2, TOTAL_COST_FEEDBACK),
        Wrong(
            scoring.DEGREES_OF_FREEDOM,
            residual_deviance / 2 / residual_df,
            "Average over accounts, not degrees of freedom.",
        ),
    ]
    return Problem(
        prompt=[
            f"A logistic regression was fitted to {account_count} accounts, each with an outcome "
            "of 0 or 1. R's summary of it includes these lines.",
            format_output(
                f"    Null deviance: {null_deviance:.2f}  on {account_count - 1}  degrees of "
                f"freedom\nResidual deviance: {residual_deviance:.2f}  on {residual_df}  degrees "
                f"of freedom\nAIC: {residual_deviance + 2 * (slope_count + 1):.5g}"
            ),
            "What is the model's log loss on those accounts?",
        ],
        data={
            "accounts": account_count,
            "null_deviance": null_deviance,
            "residual_deviance": residual_deviance,
        },
        answer=Number(residual_deviance / 2 / account_count, 4, wrong_answers),
        takeaway="On the same rows, deviance and log loss always rank models alike.",
        hints=["Which deviance is the fitted model's?", "Deviance is twice the total cost."],
        solution=[
            "With outcomes of 0 or 1, the residual deviance is twice the sum of the costs. So the "
            f"log loss is {residual_deviance:.2f} / (2 × {account_count}) = "
            f"**{residual_deviance / 2 / account_count:.4f}**. It is a training score, and so "
            "probably better than new accounts would give."
        ],
    )


@exercise("metric-for-the-job", "A metric that suits the job", "choose", level=2)
def generate_metric_choice(draw: Draw) -> Problem:
    event = draw.choice(["lapse", "have a claim", "go into arrears"])
    event_percent = draw.integer(3, 9)
    wrong_answers = [
        Wrong(
            scoring.ACCURACY_FOR_PROBABILITIES,
            "Accuracy at a cutoff of 0.5, because it counts the policies that are called "
            "correctly.",
            f"Calling every policy a non-event is {100 - event_percent}% accurate, and no use for "
            "pricing.",
        ),
        Wrong(
            scoring.RANKING_OR_CALIBRATION,
            "AUC, because it falls when the probabilities are all too high or all too low.",
            "AUC sees only the order. Halve every probability and it doesn't move.",
        ),
        Wrong(
            scoring.UNSUITED_METRIC,
            "Mean absolute error, because it is the average gap between forecast and outcome.",
            "For an unlikely event, a forecast of 0 has a lower MAE than the true probability has.",
        ),
    ]
    expected = "Log loss, because on average no forecast scores better than the true probability."
    return Problem(
        prompt=[
            f"About {event_percent}% of policies {event} in a year. A model's probabilities of "
            "this will be multiplied by dollar amounts to set prices. Which metric should choose "
            "between candidate models, and why?"
        ],
        data={"percent": event_percent},
        answer=Choice(draw, expected, wrong_answers),
        takeaway="When a probability is used as a number, score it as one.",
        hints=["Does a price need the order or the level?", "Try each metric on a forecast of 0."],
        solution=[
            "A price needs the right level, and log loss punishes any departure from it. Accuracy "
            f"can't tell a forecast of 0 from one of {event_percent}%, MAE prefers the 0, and AUC "
            "ignores the level."
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("auc-by-hand", "AUC by counting pairs", "calculate", level=3)
def generate_auc_by_hand(draw: Draw) -> Problem:
    outcomes, p = draw_accounts(draw, 2, 4)
    pair_differences = p[outcomes == 1, None] - p[outcomes == 0]
    concordant_count = (pair_differences > 0).sum()
    tie_count = (pair_differences == 0).sum()
    score = auc(outcomes, p)
    draw.require(tie_count == 1 and 0.5 not in p)
    tie_feedback = "A pair with equal probabilities counts as half a success."
    wrong_answers = [
        Wrong(scoring.AUC_TIES, concordant_count / pair_differences.size, tie_feedback),
        Wrong(
            scoring.AUC_TIES, (concordant_count + tie_count) / pair_differences.size, tie_feedback
        ),
        Wrong(
            scoring.AUC_REVERSED, 1 - score, "You counted the pairs that are in the wrong order."
        ),
        Wrong(
            scoring.ACCURACY_FOR_AUC, ((p > 0.5) == outcomes).mean(), "That is the accuracy at 0.5."
        ),
    ]
    return Problem(
        prompt=[
            "A model gives each held-out account a probability of default, p.",
            format_accounts_table(outcomes, {"p": p}),
            "What is its AUC?",
        ],
        data={"outcomes": outcomes, "p": p},
        answer=Number(score, 3, wrong_answers),
        takeaway="AUC uses only the order of the probabilities, never their size.",
        hints=[
            "Pair every account that defaulted with every account that didn't.",
            "In what share of the pairs has the default the higher p? A tie counts half.",
        ],
        solution=[
            f"There are 2 × 4 = 8 pairs. The default has the higher p in {concordant_count}, and "
            f"one is tied. So the AUC is ({concordant_count} + 0.5) / 8 = "
            f"**{format_decimal(score)}**."
        ],
    )


@exercise("auc-after-rescaling", "Same order, different level", "choose", level=2)
def generate_auc_after_rescaling(draw: Draw) -> Problem:
    factor, score = draw.choice([0.1, 0.2, 0.25, 0.5]), draw.number(0.68, 0.85, 0.01)
    ranking_feedback = (
        "Multiplying by a positive number leaves every pair of accounts in the same order."
    )
    wrong_answers = [
        Wrong(
            scoring.RANKING_OR_CALIBRATION,
            "The AUC falls, and the log loss rises.",
            ranking_feedback,
        ),
        Wrong(
            scoring.RANKING_OR_CALIBRATION,
            "The AUC and the log loss both stay as they were.",
            "Log loss depends on the probabilities themselves, and not only on their order.",
        ),
        Wrong(
            scoring.NON_EVENTS_ONLY,
            "The AUC stays as it was, and the log loss falls.",
            "The non-events do cost less now. But see what happens to the cost of each default.",
        ),
    ]
    return Problem(
        prompt=[
            f"On a large validation set, a model of loan defaults has an AUC of {score:.2f}, and "
            "its probabilities match the observed default rates at every level. A programming "
            f"error then multiplies every probability by {factor}. What happens to its scores?"
        ],
        data={"factor": factor, "auc": score},
        answer=Choice(draw, "The AUC stays as it was, and the log loss rises.", wrong_answers),
        takeaway="A model can rank well and still give probabilities that are useless for pricing.",
        hints=["Does any pair of accounts change order?", "Are the probabilities still right?"],
        solution=[
            f"{ranking_feedback} So the AUC is still {score:.2f}. Each default now costs "
            f"−ln {factor} = {-log(factor):.3f} more, which outweighs the non-events' saving, "
            "because log loss is lowest at probabilities that match the observed rates."
        ],
    )


@add_version(2)
@exercise("log-loss-function", "Write your own log loss", "code", level=2)
def generate_log_loss_function(draw: Draw) -> Problem:
    cases = [
        draw_accounts(draw, event_count, non_event_count)
        for event_count, non_event_count in [(1, 1), (2, 1), (2, 3), (3, 5)]
    ]
    wrong_answers = list(WRONG_LOG_LOSS_FUNCTIONS)
    if draw.version >= 2:
        wrong_answers += [
            Wrong(
                scoring.FACTOR_OF_TWO,
                lambda y, p: 2 * log_loss(y, p),
                "That is the mean deviance, not the log loss.",
            ),
            Wrong(
                scoring.NON_EVENTS_ONLY,
                lambda y, p: -((1 - y) * np.log(1 - p)).mean(),
                "You charged only the non-events. Each default has a cost too.",
            ),
            Wrong(
                scoring.WRONG_DIVISOR,
                lambda y, p: log_loss(y, p) * len(y) / (len(y) - 1),
                "A score is a plain mean: divide by n, not n − 1.",
            ),
            Wrong(
                None,
                lambda y, p: log_loss(y, p) / log(2),
                "You used base-2 logarithms. Log loss uses the natural logarithm.",
            ),
            Wrong(
                None,
                lambda y, p: -np.log(np.where(y == 1, p, 1 - p).mean()),
                "Take the logarithms first, and then average.",
            ),
            Wrong(
                None,
                lambda y, p: -(np.log(p[y == 1]).mean() + np.log(1 - p[y == 0]).mean()) / 2,
                "You averaged within each class first. Every account has the same say.",
            ),
        ]
    return Problem(
        prompt=[
            "`outcomes` is a NumPy array of 0s and 1s, and `p` holds each one's predicted "
            "probability of being 1, strictly between 0 and 1. Return the log loss.",
            "`np.log` is the natural logarithm of every entry, and `np.mean` averages an array.",
        ],
        data={"cases": cases},
        answer=Function(
            "log_loss", lambda outcomes, p: log_loss(outcomes, p), cases, wrong_answers
        ),
        takeaway="One formula serves both outcomes, since one of its two terms is always zero.",
        hints=[HINTS[0], "`np.where(outcomes == 1, a, b)` takes `a` for events and `b` otherwise."],
        solution=[
            format_code("""
                def log_loss(outcomes, p):
                    return -np.mean(outcomes * np.log(p) + (1 - outcomes) * np.log(1 - p))
            """)
        ],
    )


@exercise("log-loss-or-auc-memo", "When the metrics disagree", "write", level=3)
def generate_log_loss_or_auc_memo(draw: Draw) -> Problem:
    base_auc, base_loss = draw.number(0.72, 0.8, 0.01), draw.number(0.3, 0.36, 0.001)
    aucs = [base_auc + draw.number(0.01, 0.02, 0.01), base_auc]
    losses = [base_loss + draw.number(0.04, 0.07, 0.001), base_loss]
    return Problem(
        prompt=[
            "A lender will set its loss reserve by multiplying each account's probability of "
            "default by its expected loss on default. Two models were scored on the same 20,000 "
            "validation accounts.",
            format_table(
                {"Model": ["P", "Q"], "AUC": aucs, "Log loss": losses}, {"AUC": 2, "Log loss": 3}
            ),
            "Recommend one, and explain how the two metrics can disagree.",
        ],
        data={"auc": aucs, "log_loss": losses},
        answer=Written(
            [
                "Recommends Q, citing its lower log loss.",
                "Ties the choice to the use: a reserve needs probabilities at the right level.",
                "Explains that AUC measures only the order, so P can rank well at a wrong level.",
            ]
        ),
        hints=["Does a reserve use the order or the level?", "Which way is each metric better?"],
        solution=[
            "I recommend Q. The reserve uses each probability as a number, so the probabilities "
            f"must be at the right level, and Q's log loss is clearly lower ({losses[1]:.3f} "
            f"against {losses[0]:.3f}). P's slightly higher AUC says only that it puts accounts in "
            "a slightly better order, which it can do with probabilities that are too high, too "
            "low or too extreme. If P were recalibrated, it would be worth comparing them again."
        ],
    )
