"""Exercises on defining a problem, exploring its data and writing an executive summary."""

import numpy as np

from ...core.typing import BoolArray
from ..answers import Choice, Number, Select, Written, Wrong
from ..catalog import Problem, exercise
from ..draws import Draw
from ..markdown import format_bullets, format_steps, format_table, format_values
from ..mistakes import framing
lazy from ...views import curves

QUESTIONS_BY_KIND = {
    "descriptive": [
        "Which regions had the most theft claims last year?",
        "How many customers left after the last rate change?",
        "How does the cost of settled claims differ between repair shops?",
        "What share of our current members are over 60?",
    ],
    "predictive": [
        "Which of today's open claims will end up in court?",
        "How many calls can the help desk expect next January?",
        "How likely is this applicant to have a claim in the first year?",
        "What will this newly reported claim cost in the end?",
    ],
    "prescriptive": [
        "Which renewal discount would earn us the most profit?",
        "How should we divide 200 inspections among the regions?",
        "What deductible is best to offer to new customers?",
        "Which claims ought to go to our senior adjusters?",
    ],
}
QUESTION_AIMS = {
    "descriptive": "asks what has happened, or how things stand",
    "predictive": "asks for an outcome that isn't known yet",
    "prescriptive": "asks which action to take",
}


@exercise("frame-kind-of-question", "What kind of question?", "choose", level=1)
def generate_frame_kind_of_question(draw: Draw) -> Problem:
    asked_kind = draw.choice(list(QUESTIONS_BY_KIND))
    omission_mistakes: list[Wrong] = []
    selection_mistakes: list[Wrong] = []
    explanations = []
    for kind, questions in QUESTIONS_BY_KIND.items():
        for question in draw.sample(questions, draw.integer(2, 3)):
            explanations.append(f"“{question}” {QUESTION_AIMS[kind]}: **{kind}**.")
            if kind == asked_kind:
                feedback = f"You left out a question that {QUESTION_AIMS[kind]}."
                omission_mistakes.append(Wrong(framing.QUESTION_KIND, question, feedback))
            else:
                feedback = f"“{question}” {QUESTION_AIMS[kind]}."
                selection_mistakes.append(Wrong(framing.QUESTION_KIND, question, feedback))
    return Problem(
        prompt=[f"An insurer's managers ask these questions. Which are **{asked_kind}**?"],
        data={"kind": asked_kind},
        answer=Select(draw, omission_mistakes, selection_mistakes),
        takeaway="The kind of question decides what evidence can answer it.",
        hints=[
            "Imagine each answer. Is it a summary, a forecast or a decision?",
            f"A {asked_kind} question {QUESTION_AIMS[asked_kind]}.",
        ],
        solution=[format_bullets(explanations)],
    )


PREDICTION_MOMENTS = [
    "when the policy is sold",
    "at the end of the day on which a claim is reported",
    "30 days after a claim is reported",
]
# For each field, the index of the first moment at which it is known. 3 is after all of them.
FIELD_MOMENT_INDICES = {
    "The driver's age on the application": 0,
    "The number of claims in the three years before the policy": 0,
    "The vehicle's value on the application": 0,
    "The number of days from the accident to its report": 1,
    "Whether the first report mentions an injury": 1,
    "The adjuster's estimate as it stood two weeks after the report": 2,
    "The amount paid in the first three weeks after the report": 2,
    "The number of days from the report to the final payment": 3,
    "The legal fees over the whole life of the claim": 3,
    "The adjuster's last estimate before the claim was closed": 3,
}


@exercise("frame-target-leakage", "Which fields leak the target?", "choose", level=2)
def generate_frame_target_leakage(draw: Draw) -> Problem:
    moment_index = draw.integer(0, len(PREDICTION_MOMENTS) - 1)
    fields = draw.sample(list(FIELD_MOMENT_INDICES), 6)
    late_fields = [field for field in fields if FIELD_MOMENT_INDICES[field] > moment_index]
    known_fields = [field for field in fields if field not in late_fields]
    draw.require(len(known_fields) >= 2)
    moment = PREDICTION_MOMENTS[moment_index]
    omitted_feedback = "You left out a field that nobody knows yet at that moment."
    return Problem(
        prompt=[
            "The target variable is the final cost of an injury or damage claim, should there be "
            "one. Such claims take months to close. The model is built from closed claims, and "
            f"will be run **{moment}**. Which of these predictors would be target leakage?"
        ],
        data={"moment": moment, "fields": fields},
        answer=Select(
            draw,
            [Wrong(framing.TARGET_LEAKAGE, field, omitted_feedback) for field in late_fields],
            [
                Wrong(framing.LEAKAGE_IMAGINED, field, f"{field} is already known by then.")
                for field in known_fields
            ],
        ),
        takeaway="Whether a field leaks depends on the moment of prediction.",
        hints=[
            "Put the sale, the report, day 30 and the closing on a time line.",
            "A strong predictor is no leak if it is on file when the model is run.",
        ],
        solution=[f"These aren't yet known {moment}:", format_bullets(late_fields)],
    )


@exercise("frame-granularity", "From claims to policies", "calculate", level=1)
def generate_frame_granularity(draw: Draw) -> Problem:
    policy_count = draw.integer(9, 16)
    policy_numbers = np.sort(draw.integers(1, policy_count, 6))
    costs = 100 * draw.integers(4, 40, 6)
    claimant_count, total = len(set(policy_numbers)), int(costs.sum())
    draw.require(claimant_count < len(costs))
    cost_per_claim, cost_per_policy = total / len(costs), total / policy_count
    wrong_answers = [
        Wrong(
            framing.CLAIM_FREE_DROPPED,
            (cost_per_claim, total / claimant_count),
            "A policy with no claim has no row in this file, but it still counts as a policy.",
        ),
        Wrong(
            framing.GRANULARITY,
            (cost_per_claim, cost_per_claim),
            "The mean of this file is per claim. The second figure needs a row for each policy.",
        ),
        Wrong(
            framing.GRANULARITY,
            (total / claimant_count, cost_per_policy),
            "Some policies have more than one claim. For the first figure, count claims.",
        ),
    ]
    return Problem(
        prompt=[
            f"Policies 1 to {policy_count} were each in force for the whole of last year. This "
            "file lists all their claims.",
            format_table({"Policy": policy_numbers, "Cost ($)": costs}),
            "Find the mean cost per claim, and the mean cost per policy.",
        ],
        data={"policies": policy_count, "policy": policy_numbers, "cost": costs},
        answer=Number(
            (cost_per_claim, cost_per_policy), 0, wrong_answers, names=("per claim", "per policy")
        ),
        takeaway="Say what one row stands for before you take any average.",
        hints=["Both figures share out the same total.", "Which policies are not in the file?"],
        solution=[
            format_steps(
                f"The {len(costs)} claims cost {total:,} in all: **{cost_per_claim:,.0f}** per "
                "claim.",
                f"There are {policy_count} policies, of which {policy_count - claimant_count} "
                f"cost nothing: {total:,} / {policy_count} = **{cost_per_policy:,.0f}** per "
                "policy.",
            )
        ],
    )


@exercise("frame-time-frame", "Observed for long enough?", "calculate", level=2)
def generate_frame_time_frame(draw: Draw) -> Problem:
    months_observed = np.array([30, 24, 18, 12, 6, 3])
    window_months = draw.choice([12, 18, 24])
    sold_counts = 100 * draw.integers(4, 15, 6)
    observed_shares = np.minimum(months_observed / window_months, 1)
    lapsed_counts = np.round(
        sold_counts * draw.numbers(0.14, 0.24, 0.005, 6) * observed_shares
    ).astype(int)
    is_complete = months_observed >= window_months

    def compute_percentage(is_included: BoolArray) -> float:
        return float(100 * lapsed_counts[is_included].sum() / sold_counts[is_included].sum())

    expected = compute_percentage(is_complete)
    wrong_answers = [
        Wrong(
            framing.OBSERVATION_WINDOW,
            compute_percentage(months_observed > 0),
            "The newest policies haven't had the whole period in which to lapse.",
        ),
        Wrong(
            framing.OBSERVATION_WINDOW,
            compute_percentage(months_observed > window_months),
            "A group that has been observed for exactly the whole period is complete too.",
        ),
    ]
    columns = {
        "Months since sale": months_observed,
        "Policies": sold_counts,
        "Target is 1": lapsed_counts,
    }
    return Problem(
        prompt=[
            f"The target variable is whether a policy lapses within {window_months} months of its "
            "sale. Your assistant coded it as 1 if that has happened so far, and otherwise as 0. A "
            "lapse is recorded on the day that it happens.",
            format_table(columns),
            "Pool every group whose target is final for all its policies, and no other. What "
            "percentage of those policies lapsed within the period?",
        ],
        data={
            "window": window_months,
            "months": months_observed,
            "sold": sold_counts,
            "lapsed": lapsed_counts,
        },
        answer=Number(expected, 1, wrong_answers, percent=True),
        takeaway="In a row that is too recent, a zero may only mean “not yet”.",
        hints=[
            "In which groups could a 0 still turn into a 1?",
            "Add up the lapses and the policies of the other groups, and then divide.",
        ],
        solution=[
            f"Only the groups sold at least {window_months} months ago are complete. They have "
            f"{lapsed_counts[is_complete].sum():,} lapses among {sold_counts[is_complete].sum():,} "
            f"policies, which is **{expected:.1f}**%. The newer groups would pull the rate down."
        ],
    )


@exercise("frame-stratified-sample", "Weight a stratified sample", "calculate", level=2)
def generate_frame_stratified_sample(draw: Draw) -> Problem:
    population_sizes = 1000 * np.array(
        [draw.integer(30, 60), draw.integer(8, 20), draw.integer(1, 4)]
    )
    sample_sizes = 100 * draw.integers(2, 6, 3)
    means = 10 * np.array([draw.integer(20, 40), draw.integer(50, 90), draw.integer(150, 300)])
    expected = np.average(means, weights=population_sizes)
    wrong_answers = [
        Wrong(
            framing.SAMPLING_WEIGHTS,
            np.average(means, weights=sample_sizes),
            "That is the sample's own mean, in which trucks count for far more than in the book.",
        ),
        Wrong(
            framing.SAMPLING_WEIGHTS,
            means.mean(),
            "That gives each stratum an equal say, but they differ in size.",
        ),
        Wrong(
            framing.SAMPLING_WEIGHTS,
            np.average(means, weights=population_sizes / sample_sizes),
            "Those are the weights of single rows. A stratum's mean stands for all of its rows.",
        ),
    ]
    columns = {
        "Stratum": ["Cars", "Vans", "Trucks"],
        "Policies in the book": population_sizes,
        "Policies sampled": sample_sizes,
        "Mean cost in the sample ($)": means,
    }
    return Problem(
        prompt=[
            "Policies were sampled at random within each of three strata.",
            format_table(columns),
            "Estimate the mean cost per policy of the whole book.",
        ],
        data={"population": population_sizes, "sampled": sample_sizes, "means": means},
        answer=Number(expected, 0, wrong_answers),
        takeaway="Strata that were sampled at different rates must be weighted back.",
        hints=[
            "Is each stratum's share of the sample the same as its share of the book?",
            "Estimate each stratum's total cost in the book first.",
        ],
        solution=[
            f"The estimated totals are {format_values(population_sizes * means, separator=' + ')} "
            f"= {population_sizes @ means:,}. Over {population_sizes.sum():,} policies, that is "
            f"**{expected:,.0f}** each."
        ],
    )


@exercise("explore-box-plot-whisker", "Where the whisker ends", "calculate", level=2)
def generate_explore_box_plot_whisker(draw: Draw) -> Problem:
    lower_quartile = draw.integer(4, 12)
    median = lower_quartile + draw.integer(4, 9)
    upper_quartile = median + draw.integer(9, 18)
    interquartile_range = upper_quartile - lower_quartile
    largest_values = upper_quartile + np.cumsum(draw.integers(5, 16, 7))
    fence, median_fence = (
        upper_quartile + 1.5 * interquartile_range,
        median + 1.5 * interquartile_range,
    )
    draw.require(
        largest_values[0] < median_fence
        and fence < largest_values[-1]
        and fence not in largest_values
    )
    whisker, outlier_count = (
        largest_values[largest_values <= fence][-1],
        (largest_values > fence).sum(),
    )
    wrong_answers = [
        Wrong(
            framing.BOX_PLOT_FENCE,
            (fence, outlier_count),
            "That is the farthest that the whisker may reach. It ends at an actual value.",
        ),
        Wrong(
            framing.BOX_PLOT_FENCE,
            (
                largest_values[largest_values <= median_fence][-1],
                (largest_values > median_fence).sum(),
            ),
            "Measure from the edge of the box, and not from the median.",
        ),
        Wrong(
            framing.BOX_PLOT_FENCE,
            (largest_values[-1], 0),
            "The whisker reaches the maximum only if that is close enough to the box.",
        ),
    ]
    return Problem(
        prompt=[
            "For 40 claims, the days taken to settle have a first quartile of "
            f"{lower_quartile}, a median of {median} and a third quartile of {upper_quartile}. "
            f"The seven largest values are {format_values(largest_values)}.",
            "A box plot uses the usual rule of 1.5 interquartile ranges. Where does its upper "
            "whisker end, and how many claims are drawn as points beyond it?",
        ],
        data={"q1": lower_quartile, "q3": upper_quartile, "largest": largest_values},
        answer=Number((whisker, outlier_count), None, wrong_answers, names=("whisker", "points")),
        takeaway="A point beyond the whisker is unusual. That doesn't make it an error.",
        hints=[
            "The interquartile range is the length of the box.",
            "The whisker ends at the last value within 1.5 box lengths of the box.",
        ],
        solution=[
            format_steps(
                f"The interquartile range is {upper_quartile} − {lower_quartile} = "
                f"{interquartile_range}.",
                f"The whisker may reach {upper_quartile} + 1.5 × {interquartile_range} = "
                f"{fence:g}.",
                f"The last value within that is **{whisker}**, with **{outlier_count}** beyond it.",
            )
        ],
    )


# Each graph, with what it shows and the requests that it suits.
GRAPH_USES = {
    "A histogram": (
        "the distribution of one numeric variable",
        ["whether claim cost is skewed", "whether driver age has two peaks"],
    ),
    "A bar chart of counts": (
        "how many rows each level of one factor has",
        ["whether any occupation is rare", "which sales channel is the most common"],
    ),
    "Box plots side by side": (
        "a numeric variable within each level of a factor",
        [
            "how the median and spread of claim cost differ by region",
            "how the median and spread of building age differ by roof type",
        ],
    ),
    "A scatter plot": (
        "two numeric variables together",
        [
            "whether claim cost rises in a straight line with vehicle value",
            "whether floor area and rebuilding cost move together",
        ],
    ),
    "Stacked percentage bars": (
        "one factor's shares within each level of another",
        [
            "whether the mix of fuel types differs by region",
            "whether the mix of payment methods differs by sales channel",
        ],
    ),
}


@exercise("explore-choose-the-graph", "Choose the graph", "choose", level=1)
def generate_explore_choose_the_graph(draw: Draw) -> Problem:
    expected = draw.choice(list(GRAPH_USES))
    content, requests = GRAPH_USES[expected]
    request = draw.choice(requests)
    wrong_answers = [
        Wrong(framing.GRAPH_CHOICE, graph, f"That graph shows {other_content}.")
        for graph, (other_content, _) in GRAPH_USES.items()
        if graph != expected
    ]
    return Problem(
        prompt=[f"You want to see {request}. Which graph shows that most directly?"],
        data={"request": request},
        answer=Choice(draw, expected, wrong_answers),
        takeaway="The number of variables and their types choose the graph.",
        hints=["Is the question about one variable or two?", "Is each numeric, or a factor?"],
        solution=[f"You need to see {content}. **{expected}** will show that."],
    )


@exercise("explore-one-way-mix", "A one-way average misleads", "calculate", level=3)
def generate_explore_one_way_mix(draw: Draw) -> Problem:
    rural_cost = 20 * draw.integer(5, 12)
    no_alarm_costs = np.array([rural_cost * draw.integer(3, 4), rural_cost])
    ratio = draw.number(0.7, 0.9, 0.05)
    alarm_costs = np.round(ratio * no_alarm_costs)
    alarm_counts = 100 * np.array([draw.integer(6, 9), draw.integer(1, 3)])
    no_alarm_counts = 100 * np.array([draw.integer(1, 3), draw.integer(6, 9)])
    alarm_mean = np.average(alarm_costs, weights=alarm_counts)
    no_alarm_mean = np.average(no_alarm_costs, weights=no_alarm_counts)
    one_way_ratio = alarm_mean / no_alarm_mean
    wrong_answers = [
        Wrong(
            framing.MIX_IGNORED,
            (ratio, ratio),
            "A one-way average pools the areas, each by its number of policies.",
        ),
        Wrong(
            framing.MIX_IGNORED,
            (one_way_ratio, one_way_ratio),
            "For the second ratio, compare policies in the same area.",
        ),
    ]
    columns = {
        "Area": ["city", "rural", "city", "rural"],
        "Alarm": ["yes", "yes", "no", "no"],
        "Policies": [*alarm_counts, *no_alarm_counts],
        "Mean cost ($)": [*alarm_costs, *no_alarm_costs],
    }
    return Problem(
        prompt=[
            "These are the theft costs of a book of home policies.",
            format_table(columns),
            "Divide the mean cost with an alarm by the mean cost without one. Do it first as a "
            "one-way table would, ignoring area, and then within an area.",
        ],
        data={
            "policies": np.array(columns["Policies"]),
            "means": np.r_[alarm_costs, no_alarm_costs],
        },
        answer=Number(
            (one_way_ratio, ratio), 2, wrong_answers, names=("one-way", "within an area")
        ),
        takeaway="A one-way average carries the effects of everything that goes with the variable.",
        hints=[
            "Weight each row's mean by its policies.",
            "Where are most of the alarms? The ratio is the same in both areas.",
        ],
        solution=[
            format_steps(
                f"Over both areas, the mean is {alarm_mean:.1f} with an alarm and "
                f"{no_alarm_mean:.1f} without: a ratio of **{one_way_ratio:.2f}**.",
                f"In the city it is {alarm_costs[0]:.0f} / {no_alarm_costs[0]} = **{ratio:.2f}**, "
                "and the same in rural areas.",
            ),
            "The one-way ratio is higher because most alarms are in the costlier city area.",
        ],
    )


@exercise("frame-proxy-gap", "What a proxy carries", "calculate", level=3)
def generate_frame_proxy_gap(draw: Draw) -> Problem:
    cost_b = 10 * draw.integer(20, 50)
    cost_gap = 10 * draw.integer(8, 25)
    counts_a = 100 * np.array([draw.integer(6, 9), draw.integer(1, 3)])
    counts_b = 100 * np.array([draw.integer(1, 3), draw.integer(6, 9)])
    prices = cost_b + cost_gap * counts_a / (counts_a + counts_b)
    mean_a, mean_b = np.average(prices, weights=counts_a), np.average(prices, weights=counts_b)
    wrong_answers = [
        Wrong(
            framing.PROXY_EFFECT, 0, "The model can't see the group, but the district hints at it."
        ),
        Wrong(
            framing.PROXY_EFFECT,
            cost_gap,
            "That is the gap in cost. The district tells the groups apart only in part.",
        ),
        Wrong(
            framing.PROXY_EFFECT,
            prices[0] - prices[1],
            "That is the gap between the districts. Each group has people in both.",
        ),
    ]
    columns = {"District": ["north", "south"], "People in A": counts_a, "People in B": counts_b}
    return Problem(
        prompt=[
            f"In either district, a person in group A costs {cost_b + cost_gap} on average, and "
            f"one in group B costs {cost_b}. The group may not be used, so everyone is charged "
            "the mean cost of their district.",
            format_table(columns),
            "On average, how much more is a person in A charged than a person in B?",
        ],
        data={"cost_a": cost_b + cost_gap, "cost_b": cost_b, "a": counts_a, "b": counts_b},
        answer=Number(mean_a - mean_b, 1, wrong_answers),
        takeaway="Removing a variable doesn't remove what other variables know about it.",
        hints=[
            "Find each district's mean cost, which is its price.",
            "Average those two prices over the people in A, and then over those in B.",
        ],
        solution=[
            format_steps(
                f"The price is {prices[0]:.2f} in the north and {prices[1]:.2f} in the south.",
                f"The average charge is {mean_a:.2f} in A and {mean_b:.2f} in B.",
                f"The gap is **{mean_a - mean_b:.1f}**, out of a gap in cost of {cost_gap}.",
            )
        ],
    )


@exercise("frame-sharpen-the-request", "Sharpen the request", "write", level=2)
def generate_frame_sharpen_the_request(draw: Draw) -> Problem:
    call_count = 100 * draw.integer(3, 9)
    return Problem(
        prompt=[
            "The head of a home insurer writes: “Too many customers are leaving. Can you do "
            f"something with the data?” Her team can phone {call_count} customers a month, 60 "
            "days before their yearly renewal. You have five years of policy and billing records. "
            "Nobody has been phoned before.",
            "Restate the request as a predictive problem: give the target variable, what one row "
            "represents, the data that you could use and how you would measure success. Explain "
            "what its answer won't tell her.",
        ],
        data={"calls": call_count},
        answer=Written(
            [
                "Defines a measurable target variable, such as whether a policy fails to renew.",
                "Gives the granularity: one row for each policy at each renewal.",
                "Uses only what is known 60 days before the renewal.",
                f"Ties success to the decision: how many leavers are among the {call_count} "
                "chosen, against a simple alternative.",
                "Says that who will leave is not who a call would keep, and proposes a trial.",
            ]
        ),
        hints=[
            "For each what, predict what, known when, to decide what?",
            "Does the data hold any evidence of what a call does?",
        ],
        solution=[
            "For each policy that is coming up for renewal, I will predict whether it fails to "
            "renew, using only what was on file 60 days before the renewal date. One row is one "
            "policy at one renewal, and I will use only renewals whose outcome is known. The team "
            f"would phone the {call_count} with the highest probability each month, so I will "
            "judge the model by how many leavers such a list catches in the latest year, against "
            "a list drawn at random. That says who is likely to leave. It doesn't say whom a call "
            "would persuade to stay, because nobody has been phoned. To learn that, we should "
            "phone a random part of the list, and compare its renewals with the rest."
        ],
    )


@exercise("explore-critique-the-graph", "Critique your assistant's graph", "write", level=3)
def generate_explore_critique_the_graph(draw: Draw) -> Problem:
    means = 10 * draw.integers(200, 210, 5)
    counts = 10 * draw.integers(60, 150, 5)
    peak_index = draw.integer(1, 3)
    means[peak_index], counts[peak_index] = 10 * draw.integer(222, 230), draw.integer(8, 15)
    codes = np.arange(1, 6)
    peak_label = f"occupation {codes[peak_index]}"
    return Problem(
        prompt=[
            "Your assistant made the graph below, of the mean claim in dollars for five "
            "occupations, whose codes are arbitrary. The numbers of claims, in the same order, "
            f"are {format_values(counts, separator='; ')}. Claim sizes are strongly skewed.",
            f"The caption says: “Costs climb steeply up to {peak_label}, which is by far the "
            "riskiest.” Critique the graph and the caption, and recommend a better graph.",
        ],
        data={"means": means, "claims": counts},
        figure=lambda: curves({"code": codes, "value": means}, "code", xlabel="x", ylabel="value"),
        answer=Written(
            [
                "Says that a line implies an order that the codes don't have.",
                "Says that the narrow vertical axis makes a modest difference look large.",
                f"Notes that the peak rests on {counts[peak_index]} skewed claims, so it may be "
                "chance.",
                "Asks for axis labels that give the variables and the unit.",
                "Recommends a suitable graph that shows the counts or the uncertainty.",
            ]
        ),
        hints=[
            "Check the type of graph, the axes, the labels, and what is left out.",
            "How large is the difference in percent, and how many claims is it based on?",
        ],
        solution=[
            "Occupation is a factor with no order, so the line shows a climb that depends on the "
            "arbitrary codes. The vertical axis covers only a narrow range, which makes "
            f"the peak look huge: it is {means.max() / means.min() - 1:.0%} above the lowest "
            "mean. Neither axis says what it measures. The graph also hides that "
            f"{peak_label} has only {counts[peak_index]} claims. With skewed sizes, one large "
            "claim could explain its mean, so the caption isn't supported. I would draw a point "
            "for each occupation's mean with an error bar, or box plots side by side, with the "
            "occupations' names, their numbers of claims, and an axis labeled in dollars."
        ],
    )


@exercise("frame-restricted-variable", "Recommend what to do about a proxy", "write", level=3)
def generate_frame_restricted_variable(draw: Draw) -> Problem:
    share_percent = draw.integer(86, 96)
    return Problem(
        prompt=[
            "Your compliance team says that in this market, sex may not be used to price motor "
            "insurance. A lasso that included sex gave a zero coefficient to `magazine`, a "
            "purchased field that says which magazines a customer takes. Your assistant removed "
            "sex and refitted, and `magazine` is now one of the strongest predictors. By itself "
            f"it identifies the sex of {share_percent}% of customers, of whom half are women.",
            "Your assistant says: “Sex is out of the model, and the lasso chose the rest "
            "objectively, so there is no issue.” Recommend what to do, and justify it.",
        ],
        data={"share": share_percent},
        answer=Written(
            [
                "Identifies the field as a likely proxy for sex, from the evidence given.",
                "Explains that the lasso selects on prediction alone, and so takes up a proxy.",
                "Recommends leaving it out, or holding it back until compliance has reviewed it.",
                "Proposes a check of the refitted model's prices by sex, or for other proxies.",
            ]
        ),
        hints=[
            "Why did the coefficient change when sex was removed?",
            "What does the lasso's objective contain, and what doesn't it?",
        ],
        solution=[
            f"I recommend removing `magazine`. It identifies sex for {share_percent}% of "
            "customers, it added too little to be kept while sex was in the model, and it has no "
            "evident link to driving. So it is very likely a proxy, and using it would bring back "
            "much of the price difference that the rule is meant to prevent. The lasso is no "
            "safeguard: it weighs only fit and the size of coefficients, so it takes up whatever "
            "can stand in for a removed predictor. After refitting, I would check whether another "
            "field has taken over, compare the prices for men and women, and give compliance the "
            "results, with the loss in accuracy. They should confirm what is allowed in this "
            "market."
        ],
    )


@exercise("frame-executive-summary", "Write the executive summary", "write", level=3)
def generate_frame_executive_summary(draw: Draw) -> Problem:
    inspection_count = 100 * draw.integer(4, 8)
    current_count = draw.integer(30, 45)
    model_count = current_count + draw.integer(24, 40)
    facts = [
        f"The insurer can inspect {inspection_count} buildings a year, and now picks the oldest.",
        "The target is whether a building has a fire claim in the next year.",
        "A logistic lasso at `lambda.1se` keeps 4 of 31 columns. Risk is higher with prior "
        "claims, a kitchen and old wiring, and lower with sprinklers.",
        "The test set is the latest year, in which no inspections took place. The model's top "
        f"{inspection_count} included {model_count} buildings with a fire claim, and the oldest "
        f"{inspection_count} included {current_count}.",
        "The data has no warehouses, which the insurer has just begun to cover.",
    ]
    return Problem(
        prompt=[
            "These are your notes at the end of a project.",
            format_bullets(facts),
            "Write an executive summary of one paragraph for the head of commercial "
            "insurance, who is no statistician.",
        ],
        data={"inspections": inspection_count, "model": model_count, "current": current_count},
        answer=Written(
            [
                "Leads with the recommendation, and ties it to the choice of buildings to inspect.",
                f"Sets {model_count} against the present {current_count}, on a year that the "
                "model hadn't seen.",
                "Names the main drivers and their directions, with no claim of cause.",
                "States a limit: warehouses, or that finding fires isn't preventing them.",
                "Gives a next step, and uses no jargon such as lasso or lambda.1se.",
            ]
        ),
        hints=[
            "If she reads only the first sentence, what must it say?",
            "Then give the evidence in her units, the drivers, the limits and the next step.",
        ],
        solution=[
            f"I recommend choosing our {inspection_count} yearly inspections by a short risk "
            "score, and no longer by a building's age. We built the score from our past fire "
            "claims, and tried it on the latest year, which it hadn't seen. Its list included "
            f"{model_count} buildings that went on to have a fire claim, against {current_count} "
            "for the present method. It needs four facts: fires are more common with prior "
            "claims, a kitchen or old wiring, and less common with sprinklers. These are patterns "
            "in our book, and not proof of cause. The score shouldn't be used for warehouses, on "
            "which we have no data. Nor do we yet know how many fires an inspection prevents. I "
            "propose a one-year trial that compares inspected buildings with similar ones, "
            "chosen at random, that are not inspected."
        ],
    )
