"""Exercises on taking the workflow to a table of one's own."""

from functools import cache
from math import exp
from typing import Any

import numpy as np

from ...core.formatting import format_decimal
from ...core.typing import FloatArray
from ..answers import Choice, Number, Select, Written, Wrong
from ..catalog import Problem, add_version, exercise, keep_uniform_tolerance
from ..draws import Draw
from ..markdown import (
    TableColumns,
    format_bullets,
    format_code,
    format_output,
    format_steps,
    format_table,
    format_values,
)
from ..mistakes import comparing, deployment, exposure, leakage, penalties
from .flaws import Flaw, generate_flaw_problem
lazy from ...data import motor
lazy from ...views import Picture, curves
lazy from ...workflow import Study


@add_version(2, fixes_tolerance=True)
@exercise("own-check-a-total", "Check a total by hand", "calculate", level=1)
def generate_own_check_a_total(draw: Draw) -> Problem:
    months = np.array(draw.shuffled([12, 12, *draw.sample([3, 6, 9], 2)]))
    costs = np.array([100 * draw.integer(11, 29), 0, *(50 * draw.integers(4, 18, 2))])
    total_cost, total_years = costs.sum(), months.sum() / 12
    ages = [draw.integer(25, 60), draw.integer(25, 60), "NA", draw.integer(25, 60)]
    csv_lines = [
        f"{name};{age};{month_count};${paid_amount:,}"
        for name, age, month_count, paid_amount in zip("ABCD", ages, months, costs, strict=True)
    ]
    wrong_answers = [
        Wrong(
            deployment.COST_PER_ROW,
            costs.mean(),
            "That is the cost for each row, but some rows cover only part of a year.",
        ),
        Wrong(
            exposure.EXPOSURE_UNIT, total_cost / months.sum(), "That is the cost for each month."
        ),
        Wrong(
            exposure.UNWEIGHTED_RATES,
            (12 * costs / months).mean(),
            "You averaged the members' own rates. Divide one total by the other.",
        ),
        Wrong(
            deployment.ROW_OMITTED,
            total_cost / (total_years - months[1] / 12),
            "A member with no cost was still covered, so that exposure counts.",
        ),
        Wrong(
            deployment.ROW_OMITTED,
            (total_cost - costs[2]) / (total_years - months[2] / 12),
            "The member whose age is missing still has a cost and an exposure.",
        ),
    ]
    return Problem(
        prompt=[
            "Before you model a file, you check one figure by hand. This is the whole file, in "
            "which `months` is how long each member was covered.",
            format_output("\n".join(["Claims extract", "", "member;age;months;cost", *csv_lines])),
            "What is the overall cost for each year of exposure, in dollars?",
        ],
        data={"months": months, "costs": costs},
        answer=Number(total_cost / total_years, 0, wrong_answers),
        takeaway=(
            "If the table that was read gives another figure, find out why before you fit anything."
        ),
        hints=["Total the costs and the months.", "Turn the months into years before you divide."],
        solution=[
            format_steps(
                f"Cost: {format_values(costs, separator=' + ')} = {total_cost:,}.",
                f"Exposure: {months.sum()} months, or {format_decimal(total_years)} years.",
                f"{total_cost:,} / {format_decimal(total_years)} = "
                f"**{total_cost / total_years:,.0f}** dollars a year.",
            )
        ],
    )


@exercise("own-choose-the-split", "A test like the real use", "choose", level=1)
def generate_own_choose_the_split(draw: Draw) -> Problem:
    unit, owner = draw.choice(
        [("truck", "fleet"), ("building", "landlord"), ("employee", "employer")]
    )
    groups_option = f'`groups="{owner}"`, so that each {owner} stays on one side'
    time_option = '`time="start"`, so that the latest rows are the test set'
    random_option = "Neither `groups` nor `time`, so that rows are drawn at random"
    scenarios = {
        groups_option: (
            f"Each {owner} has many rows, which resemble each other. Every `start` is the same "
            f"day. You want to know how well the model predicts for {owner}s that it has never "
            "seen."
        ),
        time_option: (
            f"Each {owner} has just one row. `start` runs over six years, in which the business "
            "has changed steadily. You want to know how well a model fitted to the past predicts "
            "what comes next."
        ),
    }
    expected = draw.choice(list(scenarios))
    if expected == groups_option:
        wrong_answers = [
            Wrong(
                deployment.TIME_ORDER,
                time_option,
                "All the rows start on one day, so none is later than another.",
            ),
            Wrong(
                deployment.GROUPS_IGNORED,
                random_option,
                f"Most test rows would then have their {owner} in the training set.",
            ),
        ]
        explanation = (
            f"The model will meet new {owner}s, so the test set must hold whole {owner}s that it "
            "hasn't seen."
        )
    else:
        wrong_answers = [
            Wrong(
                deployment.GROUPS_IGNORED,
                groups_option,
                f"With one row for each {owner}, that is just a random split.",
            ),
            Wrong(
                deployment.TIME_ORDER,
                random_option,
                "The model would then learn from the same years that it is tested on.",
            ),
        ]
        explanation = (
            "The model will predict a later period, so the test set must come after the training "
            "rows."
        )
    wrong_answers.append(
        Wrong(
            leakage.IDENTIFIER_AS_PREDICTOR,
            f'`factors=["{owner}"]`, so that each {owner} is a level',
            "That changes the predictors and not the split, and makes one out of an identifier.",
        )
    )
    return Problem(
        prompt=[
            f"Your table has a row for each insured {unit}, with its `{owner}` and the `start` of "
            f"its cover. {scenarios[expected]}",
            "Which setting of `h.Study` gives a test set that answers your question?",
        ],
        data={"story": scenarios[expected]},
        answer=Choice(draw, expected, wrong_answers),
        takeaway=(
            "The test rows should be new in the same way as the rows that the model will meet."
        ),
        hints=[
            "In what way will the rows be new when the model is used?",
            "Make the test rows new in that way.",
        ],
        solution=[explanation],
    )


@exercise("own-count-the-slopes", "From the audit to the model", "read", level=2)
def generate_own_count_the_slopes(draw: Draw) -> Problem:
    territory_count = draw.integer(7, 14)
    use_count = draw.integer(3, 4)
    seat_value_count = draw.integer(5, 7)
    age_value_count, claim_value_count = draw.integer(50, 60), draw.integer(4, 5)
    audit_columns: TableColumns = {
        "Column": ["claims", "years", "age", "seats", "territory", "use"],
        "Type": ["number"] * 5 + ["factor"],
        "Distinct": [
            claim_value_count,
            12,
            age_value_count,
            seat_value_count,
            territory_count,
            use_count,
        ],
        "Min": [0, 0.083, 18, 2, 101, ""],
        "Max": [
            claim_value_count - 1,
            1,
            17 + age_value_count,
            seat_value_count + 1,
            100 + territory_count,
            "",
        ],
    }
    slope_count = 2 + territory_count - 1 + use_count - 1
    wrong_answers = [
        Wrong(
            deployment.CODE_AS_NUMBER,
            3 + use_count - 1,
            "You left territory as a number, but its codes are only labels.",
        ),
        Wrong(
            deployment.CODE_AS_NUMBER,
            slope_count + seat_value_count - 2,
            "The number of seats is a quantity, which needs one coefficient.",
        ),
        Wrong(
            penalties.FACTOR_COEFFICIENT_COUNT,
            slope_count + 2,
            "Each factor's reference level has no coefficient.",
        ),
        Wrong(
            penalties.FACTOR_COEFFICIENT_COUNT,
            4,
            "That counts the predictors. A factor needs several coefficients.",
        ),
        Wrong(
            deployment.EXTRA_SLOPE,
            slope_count + 1,
            "Check what you counted. The intercept is left out, and an exposure has no "
            "coefficient.",
        ),
    ]
    return Problem(
        prompt=[
            "This is part of the audit of a motor table. `claims` is the response, and `years` "
            "the exposure. `territory` holds the codes of sales areas, in no meaningful order. "
            "Each true quantity is to enter as one straight-line term.",
            format_table(audit_columns),
            "No value is missing, and no level is rare enough to be pooled. With every column "
            "declared properly, how many coefficients does the Poisson model have, apart from the "
            "intercept?",
        ],
        data={"territories": territory_count, "uses": use_count},
        answer=Number(slope_count, None, wrong_answers),
        takeaway="A file can't say that a number is only a label. You must name it in factors.",
        hints=[
            "Which column's type is not what it should be?",
            "A factor has a dummy for every level but one.",
        ],
        solution=[
            "`age` and `seats` take one each. `territory` must be declared a factor, and takes "
            f"{territory_count} − 1 = {territory_count - 1}. `use` takes {use_count} − 1 = "
            f"{use_count - 1}. The exposure takes none. That makes **{slope_count}**."
        ],
    )


STUDY_SCRIPT = """
    study = h.Study(
        table,
        response="visits",
        family="poisson",
        exposure="years",
        groups="member",
        factors=["plan"],
        exclude=["admissions"],
    )
"""


def generate_study_review_problem(draw: Draw, ungrouped_setting: str) -> Problem:
    flaws = [
        Flaw(
            deployment.SOUND_SETTING,
            "A predictor is not known at the moment of prediction.",
            '["admissions"]',
            "[]",
            "The one column that comes too late is named in exclude.",
            "admissions is known only once the year is over, so it leaks the outcome.",
        ),
        Flaw(
            deployment.SOUND_SETTING,
            "One person's rows can fall on both sides of a split.",
            'groups="member"',
            ungrouped_setting,
            "groups keeps each member's rows together.",
            "With grouping turned off, the test set holds members whom the model has already met.",
        ),
        Flaw(
            deployment.SOUND_SETTING,
            "A set of labels is fitted as one straight line.",
            '["plan"]',
            "[]",
            "The column of labels is named in factors.",
            "plan is stored as numbers, so it gets a single slope unless it is named in factors.",
        ),
        Flaw(
            deployment.SOUND_SETTING,
            "The expected count doesn't grow with the time covered.",
            'exposure="years"',
            'weights="years"',
            "years is given as the exposure, so it multiplies the expected count.",
            "A weight changes a row's say in the fit. Only an exposure scales its expected count. "
            "A study refuses this setting, because it recognizes the name years.",
        ),
    ]
    return generate_flaw_problem(
        draw,
        "A health table has a row for each year of each `member`, a text code such as M1042. Its "
        "other columns are `age`, `plan` (six plans, labeled 1 to 6), `years` (the share of the "
        "year covered), `visits`, and `admissions` (to hospital, during the year). The task is to "
        "predict a new member's visits, at the start of the year. One setting below is wrong.",
        STUDY_SCRIPT,
        flaws,
        [
            "Give each column its role before you read the code.",
            "An ordinary column that no setting names becomes a predictor as it stands.",
        ],
        language="python",
    )


@exercise("own-review-the-study", "Review the settings", "flaw", level=2)
def generate_own_review_the_study_v1(draw: Draw) -> Problem:
    return generate_study_review_problem(draw, "groups=None")


@exercise("own-review-the-study", "Review the settings", "flaw", level=2, version=2)
def generate_own_review_the_study(draw: Draw) -> Problem:
    return generate_study_review_problem(draw, "groups=False")


@add_version(2, fixes_tolerance=True)
@exercise("own-people-on-both-sides", "Strangers in the test set", "calculate", level=3)
def generate_own_split_overlap(draw: Draw) -> Problem:
    single_row_person_count = 100 * draw.integer(4, 12)
    multi_row_person_count = 100 * draw.integer(2, 8)
    rows_per_person = draw.integer(2, 3)
    test_share = draw.choice([0.2, 0.25, 0.3])
    row_count = single_row_person_count + multi_row_person_count * rows_per_person
    overlap_probability = 1 - test_share ** (rows_per_person - 1)
    multi_row_share = multi_row_person_count * rows_per_person / row_count
    wrong_answers = [
        Wrong(
            deployment.SPLIT_OVERLAP,
            multi_row_share,
            "Now and then all of a person's rows land in the test set together.",
        ),
        Wrong(
            deployment.SPLIT_OVERLAP,
            overlap_probability,
            "That holds for people with several rows. The others can't be on both sides.",
        ),
        Wrong(
            deployment.SPLIT_OVERLAP,
            multi_row_person_count
            / (single_row_person_count + multi_row_person_count)
            * overlap_probability,
            "You weighted by people, but the question is about rows.",
        ),
        Wrong(
            deployment.SPLIT_OVERLAP,
            multi_row_share * (1 - test_share**rows_per_person),
            "The row in hand is already in the test set. Only the person's other rows are left to "
            "chance.",
        ),
        Wrong(
            deployment.SPLIT_OVERLAP,
            1 - multi_row_share * overlap_probability,
            "That is the chance that the person is new to the model.",
        ),
    ]
    return Problem(
        prompt=[
            f"In a table, {single_row_person_count:,} people have one row each, and "
            f"{multi_row_person_count} people have {rows_per_person} rows each. An analyst ignores "
            f"the people, so each row goes to the test set with probability {test_share}, "
            "independently of the others. The rest are training rows.",
            "Given that a row is in the test set, what is the probability that its person also "
            "has a training row?",
        ],
        data={
            "once": single_row_person_count,
            "repeat": multi_row_person_count,
            "years": rows_per_person,
            "test_share": test_share,
        },
        answer=Number(multi_row_share * overlap_probability, 3, wrong_answers),
        takeaway="With groups that chance is zero, and the test is really one on new people.",
        hints=[
            "What share of the rows belong to people with several rows?",
            "Such a person is new only if all their other rows are test rows too.",
        ],
        solution=[
            format_steps(
                f"People with several rows hold {multi_row_person_count * rows_per_person:,} of "
                f"the {row_count:,} rows, a share of {multi_row_share:.4f}.",
                "For such a row, another is in training with probability 1 − "
                f"{test_share}{'²' if rows_per_person == 3 else ''} = "
                f"{format_decimal(overlap_probability)}.",
                f"{multi_row_share:.4f} × {format_decimal(overlap_probability)} = "
                f"**{multi_row_share * overlap_probability:.3f}**.",
            )
        ],
    )


LAMBDAS = [0.03, 0.01, 0.003]
# With each seed, every wrong declaration gives a deviance of its own.
MOTOR_SEEDS = (1, 2, 3, 4, 5, 7, 8, 9, 11, 12, 13, 14, 15, 16, 18, 19, 20, 21, 22, 23)
RATING_FIELDS = ("driver", "vehicle", "region", "fuel", "vehicle_age")


@cache
def compute_motor_deviance(seed: int, *extra_predictors: str, **overrides: Any) -> float:
    settings: dict[str, Any] = {"family": "poisson", "exposure": "exposure", "lambdas": LAMBDAS}
    settings |= {"predictors": [*RATING_FIELDS, *extra_predictors], "alphas": [1]} | overrides
    policies = motor(rows=3000, seed=seed).frame
    # Study refuses to weight counts by a column that is named like an exposure.
    policies["row_weight"] = policies["exposure"]
    return Study(policies, "claims", workers=1, progress=False, **settings).choice.mean


@add_version(2, fixes_tolerance=True)
@exercise("own-declare-and-tune", "Declare it yourself", "analyse", level=3)
def generate_own_declare_and_tune(draw: Draw) -> Problem:
    seed = draw.integer(1, 4) if draw.version == 1 else draw.choose_case(MOTOR_SEEDS)
    score = compute_motor_deviance(seed)
    wrong_answers = [
        Wrong(
            leakage.POST_OUTCOME_FIELD,
            compute_motor_deviance(seed, "cost"),
            "That is too good to be true. One of your predictors isn't known when the policy "
            "starts.",
        ),
        Wrong(
            exposure.NO_OFFSET,
            compute_motor_deviance(seed, exposure=None),
            "Your study ignores how long each policy ran.",
        ),
        Wrong(
            deployment.COLUMN_ROLE,
            compute_motor_deviance(seed, "exposure", exposure=None),
            "Your study uses the exposure as an ordinary predictor. Give it its own role.",
        ),
        Wrong(
            exposure.WEIGHT_OR_OFFSET,
            compute_motor_deviance(seed, exposure=None, weights="row_weight"),
            "For a count, the exposure is an offset and not a weight.",
        ),
        Wrong(
            exposure.UNSUITED_FAMILY,
            compute_motor_deviance(seed, "exposure", family="gaussian", exposure=None),
            "That is a Gaussian model's MSE. The response is a count.",
        ),
    ]
    return Problem(
        prompt=[
            format_code(f"table = h.data.motor(rows=3000, seed={seed}).frame"),
            "Treat this simulated table as your own file. It has a row for each policy: "
            "`policy_id`, five rating fields, `exposure` in years, the number of `claims`, and "
            "their total `cost`. You want to predict the number of claims, as of the day that a "
            "policy starts.",
            "Declare a study with a suitable family and the right role for each column. Pass "
            f"`alphas=[1]` and `lambdas={LAMBDAS}`, and keep the default split and folds. What is "
            "the chosen candidate's mean cross-validated deviance?",
        ],
        data={"seed": seed, "lambdas": LAMBDAS},
        answer=Number(score, 4, wrong_answers),
        takeaway="The software does the tuning. Getting the roles right is your part.",
        hints=[
            "Read `study.audit`. Which columns should not be predictors?",
            "`study.choice.mean` is the score.",
        ],
        solution=[
            format_code(f"""
                study = h.Study(
                    table, "claims", family="poisson", exposure="exposure",
                    exclude=["policy_id", "cost"], alphas=[1], lambdas={LAMBDAS},
                )
                study.choice.mean
            """),
            "`cost` is known only after the claims, so it is excluded. The deviance is "
            f"**{score:.4f}**.",
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("own-size-up-the-gain", "Is the difference large?", "calculate", level=2)
def generate_own_relative_gain(draw: Draw) -> Problem:
    baseline_deviance, predictor_gain = draw.number(50, 90, 0.01), draw.number(4, 9, 0.01)
    penalty_gain = draw.choice([1, 1, -1]) * draw.number(0.06, 0.2, 0.01)
    null_deviance = round(baseline_deviance + predictor_gain, 2)
    penalized_deviance = round(baseline_deviance - penalty_gain, 2)
    percent = 100 * penalty_gain / predictor_gain
    wrong_answers = [
        Wrong(
            deployment.GAIN_BENCHMARK,
            100 * penalty_gain / baseline_deviance,
            "You divided by a whole deviance. The yardstick is the gain from having predictors.",
        ),
        Wrong(
            comparing.REVERSED_DIFFERENCE, -percent, "Check the sign. A gain is a fall in deviance."
        ),
        Wrong(
            deployment.GAIN_BENCHMARK,
            100 + percent,
            "That is the penalized model's whole gain. Count only what the penalty adds.",
        ),
    ]
    return Problem(
        prompt=[
            "A study's comparison gives these held-out Tweedie deviances, all from the same folds.",
            format_table(
                {
                    "Model": ["No predictors", "Unpenalized GLM", "Penalized GLM"],
                    "Deviance": [null_deviance, baseline_deviance, penalized_deviance],
                },
                2,
            ),
            "The unpenalized GLM gains something over having no predictors. As a percentage of "
            "that gain, how much more does the penalty gain? Give a negative number if the "
            "penalty loses ground.",
        ],
        data={
            "null": null_deviance,
            "baseline": baseline_deviance,
            "penalized": penalized_deviance,
        },
        answer=Number(percent, 2, wrong_answers, percent=True),
        takeaway="Next to what the predictors give, this is a near-tie. Report it as one.",
        hints=[
            "Work out two differences in deviance.",
            "Divide the penalty's gain by the predictors' gain.",
        ],
        solution=[
            format_steps(
                f"The predictors gain {null_deviance:.2f} − {baseline_deviance:.2f} = "
                f"{predictor_gain:.2f}.",
                f"The penalty gains {baseline_deviance:.2f} − {penalized_deviance:.2f} = "
                f"{format_decimal(penalty_gain, 2)}.",
                f"100 × {format_decimal(penalty_gain, 2)} / {predictor_gain:.2f} = "
                f"**{format_decimal(percent, 2)}**%.",
            )
        ],
    )


AGES = np.arange(20, 80, 7)


def plot_age_bands(actual: FloatArray, expected: FloatArray) -> Picture:
    alt = (
        f"From the youngest band to the oldest, actual is {format_values(actual)}, and expected is "
        f"{format_values(expected)}."
    )
    columns = {"Age": AGES, "Actual": actual, "Expected": expected}
    return curves(columns, x="Age", ylabel="Mean cost ($000)", alt=alt)


@exercise("own-actual-against-expected", "Where the model goes wrong", "read", level=3)
def generate_own_actual_against_expected(draw: Draw) -> Problem:
    x, slope = np.linspace(-1, 1, len(AGES)), draw.number(1.5, 2.5, 0.1)
    curvature = draw.choice([1, -1]) * draw.number(1.8, 2.4, 0.1) * (x**2 - (x**2).mean())
    curved_option = "Age's effect is curved. Add a term such as its square, and tune again."
    shallow_option = "Age's slope is too shallow. Try a weaker penalty, such as `lambda.min`."
    noise_option = "The gaps are no larger than chance gives. Leave age's term as it is."
    systematic_errors = {
        curved_option: curvature,
        shallow_option: 0.7 * slope * x,
        noise_option: 0 * x,
    }
    explanations = {
        curved_option: (
            "Actual is on one side of expected at both ends, and on the other in the middle. No "
            "straight line can follow that, whatever λ is."
        ),
        shallow_option: (
            "Actual follows a straight line that is steeper than expected, which is how too much "
            "shrinkage looks."
        ),
        noise_option: (
            "Actual stays within about 0.2 of expected in every band, which is what chance gives."
        ),
    }
    expected_option = draw.choice(list(systematic_errors))
    expected = (draw.number(6, 9, 0.1) + slope * x).round(2)
    noise = draw.numbers(-0.15, 0.15, 0.01, len(AGES))
    draw.require((np.diff(np.sign(noise)) != 0).sum() >= 4)
    actual = (expected + systematic_errors[expected_option] + noise).round(2)
    feedback_by_option = {
        curved_option: (
            "A missing curve leaves gaps of one sign at both ends, and of the other in the middle."
        ),
        shallow_option: "A shallow slope leaves gaps that grow steadily from negative to positive.",
        noise_option: "Several gaps are far larger than chance gives.",
    }
    wrong_answers = [
        Wrong(deployment.ACTUAL_AGAINST_EXPECTED, text, feedback)
        for text, feedback in feedback_by_option.items()
        if text != expected_option
    ]
    wrong_answers += [
        Wrong(
            penalties.SHRINKAGE_DIRECTION,
            "Age's slope is too shallow. Try a stronger penalty, with a larger λ.",
            "A stronger penalty pulls slopes toward zero.",
        ),
        Wrong(
            deployment.PENALTY_LIMITS,
            "Age's effect is curved. Keep the same terms, and search more values of λ.",
            "λ changes the slope of a straight-line term, but can't bend it.",
        ),
    ]
    return Problem(
        prompt=[
            "A Gaussian lasso at `lambda.1se` has age as one straight-line term. The plot "
            "compares mean actual cost with the mean out-of-fold prediction, in nine bands of "
            "age. Chance alone seldom moves a band's actual mean by more than 0.2.",
            "What does the plot show, and what would you do?",
        ],
        data={"actual": actual, "expected": expected},
        figure=lambda: plot_age_bands(actual, expected),
        answer=Choice(draw, expected_option, wrong_answers),
        takeaway=(
            "One score can't show where a model misses. Out-of-fold predictions can, with the "
            "test set still sealed."
        ),
        hints=[
            "Look at actual minus expected, from left to right.",
            "Could another straight line close the gaps?",
        ],
        solution=[f"{explanations[expected_option]} {expected_option}"],
    )


@exercise("own-keep-it-sealed", "Is the test still independent?", "choose", level=2)
def generate_own_test_independence(draw: Draw) -> Problem:
    leaking_steps = {
        "After a poor test score, you add an interaction and report the new, better score.": (
            "The first score prompted the change, so the test set helped to choose the model."
        ),
        "You assess under three values of `seed`, and report the split that scores best.": (
            "The best of three splits is partly luck."
        ),
        "You pick the predictors by their correlation with the response in the whole file.": (
            "The whole file includes the test rows and their outcomes."
        ),
    }
    harmless_steps = [
        "After reading the comparison, you add a predictor and tune again on the same split.",
        "You run `study.stability()` and read its frequencies before you assess.",
        "You save the model and write the report before you assess.",
        "You call `study.assess()` again, with nothing changed, to copy the score.",
    ]
    selected_steps = draw.sample(list(leaking_steps), 2)
    omission_mistakes = [
        Wrong(
            deployment.TEST_SET_REUSED,
            text,
            "You left out a step in which the test rows' outcomes influence the model or the "
            "score that is reported.",
        )
        for text in selected_steps
    ]
    selection_mistakes = [
        Wrong(
            leakage.SOUND_STEP_SUSPECTED,
            text,
            "You included a step in which the test rows influence no choice.",
        )
        for text in draw.sample(harmless_steps, 3)
    ]
    return Problem(
        prompt=[
            "You are working on your own file with `h.Study`. Taken one at a time, which of these "
            "would stop the reported test score from being an independent assessment?"
        ],
        data={"steps": sorted(option.value for option in omission_mistakes + selection_mistakes)},
        answer=Select(draw, omission_mistakes, selection_mistakes),
        takeaway=(
            "Go back as often as you like on the training rows. The test rows may influence "
            "nothing."
        ),
        hints=[
            "Tuning, comparing and stability use only the training rows.",
            "Could a test row's outcome change what you report?",
        ],
        solution=[
            format_bullets(f"{text} {leaking_steps[text]}" for text in selected_steps),
            "In the others, the test rows influence no choice.",
        ],
    )


@keep_uniform_tolerance
@exercise("own-score-a-new-row", "Score an awkward row", "calculate", level=3)
def generate_own_score_a_new_row_v1(draw: Draw) -> Problem:
    intercept, slope = -draw.number(0.6, 1.1, 0.01), -draw.number(0.01, 0.02, 0.001)
    city_coef = draw.number(0.3, 0.5, 0.01)
    pooled_coef = draw.choice([1, -1]) * draw.number(0.1, 0.2, 0.01)
    median = draw.integer(42, 50)
    ages = np.sort(draw.integers(22, 36, 3))
    years = draw.choice([0.25, 0.5, 0.75])
    eta = intercept + slope * median + pooled_coef
    mean = years * exp(eta)
    wrong_answers = [
        Wrong(
            deployment.SAVED_ENCODING_IGNORED,
            mean * exp(slope * (ages[1] - median)),
            "You took the new file's median. A saved model learns nothing from the rows that it "
            "scores.",
        ),
        Wrong(
            deployment.SAVED_ENCODING_IGNORED,
            mean * exp(-slope * median),
            "Leaving out the term treats a missing age as an age of zero.",
        ),
        Wrong(
            deployment.SAVED_ENCODING_IGNORED,
            mean * exp(-pooled_coef),
            "You treated the new region as the reference, but this model has a pool for it.",
        ),
        Wrong(exposure.NO_OFFSET, exp(eta), "That is for a whole year."),
        Wrong(
            penalties.NO_INVERSE_LINK,
            eta,
            "That is the linear predictor, before the link and the exposure.",
        ),
    ]
    new_rows: TableColumns = {
        "Policy": list("ABCD"),
        "age": [ages[2], ages[0], "missing", ages[1]],
        "region": ["city", "suburb", "island", "city"],
        "years": [1, 1, years, 0.5],
    }
    return Problem(
        prompt=[
            "A saved Poisson model has a log link, with `years` as the exposure. In its training "
            f"rows the median age was {median}. The reference region is suburb. Rare regions were "
            "pooled as `(other)`, which also takes any new one. A missing age takes a median.",
            format_table(
                {
                    "Term": ["(Intercept)", "age", "`region[city]`", "`region[(other)]`"],
                    "Coefficient": [intercept, slope, city_coef, pooled_coef],
                }
            ),
            "You load it to score this new file. No training row was from an island.",
            format_table(new_rows),
            "How many claims does it expect for policy C?",
        ],
        data={
            "intercept": intercept,
            "age": slope,
            "other": pooled_coef,
            "median": median,
            "years": years,
        },
        answer=Number(mean, 4, wrong_answers),
        takeaway="The preprocessing is part of the model, and is saved with its coefficients.",
        hints=[
            "Which rows does that median come from?",
            "Add up the linear predictor, undo the link, and allow for the exposure.",
        ],
        solution=[
            format_steps(
                f"The missing age becomes {median}, and the island goes to `(other)`.",
                f"Linear predictor: {format_decimal(intercept)} − {format_decimal(-slope)} × "
                f"{median} {'+' if pooled_coef > 0 else '−'} {format_decimal(abs(pooled_coef))} = "
                f"{format_decimal(eta, 3)}.",
                f"{years} × exp({format_decimal(eta, 3)}) = **{mean:.4f}**.",
            )
        ],
    )


@exercise("own-score-a-new-row", "Score an awkward row", "calculate", level=3, version=2)
def generate_own_score_a_new_row(draw: Draw) -> Problem:
    intercept, slope = -draw.number(0.6, 1.1, 0.01), -draw.number(0.01, 0.02, 0.001)
    indicator_coef, city_coef = draw.number(0.2, 0.35, 0.01), draw.number(0.3, 0.5, 0.01)
    pooled_coef, city_percent = -draw.number(0.1, 0.2, 0.01), draw.choice([30, 35, 40, 45])
    pooled_percent = 5
    shares = np.array([100 - city_percent - pooled_percent, city_percent, pooled_percent]) / 100
    average_effect = round(float(np.log(shares @ np.exp([0, city_coef, pooled_coef]))), 2)
    median, ages = draw.integer(42, 50), np.sort(draw.integers(22, 36, 3))
    years = draw.choice([0.25, 0.5, 0.75])
    eta = intercept + slope * median + indicator_coef + average_effect
    mean = years * exp(eta)
    eta_error_by_feedback = {
        "You took the new file's median. A saved model learns nothing from the rows that it "
        "scores.": slope * (ages[1] - median),
        "Leaving out the term treats a missing age as an age of zero.": -slope * median,
        "This age is missing, so its indicator is 1 and that coefficient applies.": -indicator_coef,
        "You priced the island as the reference, which is only a choice of coding.": (
            -average_effect
        ),
        "The pool's coefficient belongs to the regions that were pooled.": (
            pooled_coef - average_effect
        ),
    }
    wrong_answers = [
        Wrong(deployment.SAVED_ENCODING_IGNORED, mean * exp(eta_error), feedback)
        for feedback, eta_error in eta_error_by_feedback.items()
    ]
    wrong_answers += [
        Wrong(exposure.NO_OFFSET, exp(eta), "That is for a whole year."),
        Wrong(
            penalties.NO_INVERSE_LINK,
            eta,
            "That is the linear predictor, before the link and the exposure.",
        ),
    ]
    terms = ["(Intercept)", "`age`", "`is.na(age)`", "`region[city]`", "`region[(other)]`"]
    new_rows: TableColumns = {
        "Policy": list("ABCD"),
        "age": [ages[2], ages[0], "missing", ages[1]],
        "region": ["city", "suburb", "island", "city"],
        "years": [1, 1, years, 0.5],
    }
    return Problem(
        prompt=[
            "A study has saved this Poisson model, with a log link and `years` as the exposure. In "
            f"its training rows the median age was {median}. The reference region is suburb, and "
            "three small regions were pooled as `(other)`. A missing age takes a median, and a new "
            f"region takes the factor's average effect, which is {average_effect:.2f} on the scale "
            "of the coefficients.",
            format_table(
                {
                    "Term": terms,
                    "Coefficient": [intercept, slope, indicator_coef, city_coef, pooled_coef],
                }
            ),
            "You load it to score this new file. No training row was from an island.",
            format_table(new_rows),
            "How many claims does it expect for policy C?",
        ],
        data={"intercept": intercept, "age": slope, "missing": indicator_coef, "other": pooled_coef}
        | {"average": average_effect, "median": median, "years": years},
        answer=Number(mean, 4, wrong_answers),
        takeaway="The preprocessing is part of the model, and is saved with its coefficients.",
        hints=[
            "Which rows does that median come from, and which other term does a gap switch on?",
            "Add up the linear predictor, undo the link, and allow for the exposure.",
        ],
        solution=[
            format_steps(
                f"The missing age becomes {median}, `is.na(age)` is 1, and the island takes the "
                "average effect.",
                f"Linear predictor: {format_decimal(intercept)} − {format_decimal(-slope)} × "
                f"{median} + {format_decimal(indicator_coef)} + {format_decimal(average_effect)} = "
                f"{format_decimal(eta, 3)}.",
                f"{years} × exp({format_decimal(eta, 3)}) = **{mean:.4f}**.",
            )
        ],
    )


@exercise("own-answer-the-reviewer", "Answer the reviewer", "write", level=3)
def generate_own_answer_the_reviewer(draw: Draw) -> Problem:
    member_count, years = 500 * draw.integer(8, 16), draw.integer(3, 4)
    final_deviance = draw.number(60, 80, 0.1)
    leaky_deviance = final_deviance - draw.number(25, 35, 0.1)
    null_deviance = final_deviance + draw.number(6, 10, 0.1)
    columns: TableColumns = {
        "Run": ["First", "Final"],
        "Folds": ["rows at random", "whole members"],
        "Predictors": ["all but total paid", "those known on January 1"],
        "CV deviance": [leaky_deviance, final_deviance],
    }
    return Problem(
        prompt=[
            f"You model yearly medical cost for {member_count:,} members, with {years} rows each, "
            "to price new members on January 1. In the first run the audit flagged `total_paid`, "
            "so you excluded it; the year's visits and admissions stayed in. With no predictors, "
            f"the final run's deviance would be {null_deviance:.1f}. A test set of other members "
            "was sealed before both runs.",
            format_table(columns, 1),
            "A reviewer asks: “Your first run raised no further warning and scored far better. "
            "Why hand over the worse model, and what exactly will I receive?” Reply.",
        ],
        data={
            "first": round(leaky_deviance, 1),
            "final": final_deviance,
            "null": round(null_deviance, 1),
        },
        answer=Written(
            [
                "Says that visits and admissions aren't known on January 1, so the first score "
                "can't be achieved in use.",
                "Says that an audit can flag a near-copy of the response, but can't know when a "
                "field is recorded.",
                "Explains that folds of whole members measure accuracy on new members.",
                f"Judges {final_deviance:.1f} against {null_deviance:.1f} without predictors, and "
                "not against the first run.",
                "Promises one test score, and the saved model with its preprocessing, record and "
                "report.",
            ]
        ),
        hints=[
            "What will be known about a new member on January 1?",
            "Which figure is the fair yardstick for the final run?",
        ],
        solution=[
            "The first run used the year's visits and admissions, which we won't know on January "
            f"1, so its {leaky_deviance:.1f} could never be achieved in use. The audit can notice "
            "a near-copy of the response, but not when a field is recorded. That run also scored "
            "members whose other years it had learned from, whereas we will price new ones, so "
            "the final folds keep each member together. The fair yardstick for the final "
            f"{final_deviance:.1f} is the {null_deviance:.1f} of a model without predictors, and "
            "it improves on that. I will now assess it once, on members who played no part in "
            "either run. You will receive that score, the saved model with its preprocessing and "
            "deployment record, and the report."
        ],
    )
