"""Exercises on selection stability."""

from functools import cache

import numpy as np

from ...core.formatting import format_decimal
from ...core.typing import FloatArray
from ..answers import Choice, Function, Number, Select, Written, Wrong
from ..catalog import Problem, add_version, exercise
from ..draws import Draw
from ..markdown import (
    TableColumns,
    format_code,
    format_output,
    format_steps,
    format_table,
    format_values,
)
from ..mistakes import penalties, stability
lazy from ...data import policies
lazy from ...glm import fit_path
lazy from ...model_selection import selection_stability
lazy from ...views import Picture, distributions, format_coefficient_table

COUNT_FEEDBACK = "Those are numbers of resamples. A frequency is a share of all the resamples."
PRODUCT_FEEDBACK = "You multiplied the two frequencies. Count the resamples that really kept both."
EITHER_FEEDBACK = "You counted the resamples that kept at least one of the two, and not both."
NEGATIVE_FEEDBACK = (
    "A negative coefficient is selected too. Only a coefficient of exactly zero is dropped."
)
DROPPED_FEEDBACK = "You counted the resamples in which the coefficient is zero. Those dropped it."


@add_version(2, fixes_tolerance=True)
@exercise("stability-ten-resamples", "Twins in ten resamples", "calculate", level=1)
def generate_stability_ten_resamples(draw: Draw) -> Problem:
    if draw.uses_worked_figures:
        a_count, b_count, both_count = 6, 5, 3
    else:
        a_count, b_count = draw.integer(3, 8), draw.integer(3, 8)
        both_count = draw.integer(max(1, a_count + b_count - 10), min(a_count, b_count) - 1)
        draw.require(abs(10 * both_count - a_count * b_count) < 10)
    resamples, first_resample_with_b = np.arange(10), a_count - both_count
    selections = selection_stability(
        {
            "A": (resamples < a_count).astype(int),
            "B": (
                (first_resample_with_b <= resamples) & (resamples < first_resample_with_b + b_count)
            ).astype(int),
        }
    )
    either_frequency = selections.selected.any(axis=1).mean()
    independent_frequency = selections.together_if_independent("A", "B")
    both_frequency = both_count / 10
    wrong_answers = [
        Wrong(
            stability.OVERLAP_MISCOUNTED,
            (either_frequency + both_frequency, independent_frequency),
            "You counted twice the resamples that kept both.",
        ),
        Wrong(
            stability.OVERLAP_MISCOUNTED,
            (either_frequency - both_frequency, independent_frequency),
            "That is exactly one. At least one includes both.",
        ),
        Wrong(
            stability.EITHER_FOR_BOTH,
            (both_frequency, independent_frequency),
            "The first share includes A alone and B alone.",
        ),
        Wrong(
            stability.COUNT_FOR_FREQUENCY,
            (10 * either_frequency, 10 * independent_frequency),
            COUNT_FEEDBACK,
        ),
        Wrong(
            stability.EITHER_FOR_BOTH,
            (independent_frequency, either_frequency),
            "Check which share is which.",
        ),
    ]
    if 10 * both_count == a_count * b_count:
        closeness_text = "just"
    else:
        closeness_text = "within one resample of"
        wrong_answers.append(
            Wrong(
                stability.PRODUCT_FOR_JOINT,
                (either_frequency, both_frequency),
                "Your second share is the one observed. Work out what independence would give.",
            )
        )
    names = ("at least one", "both if independent")
    return Problem(
        prompt=[
            f"A lasso is refitted to 10 resamples. It keeps predictor A in {a_count} of them, its "
            f"highly correlated twin B in {b_count}, and both in {both_count}.",
            "What share of the resamples keep at least one of the two? And what share would you "
            "expect to keep both, if keeping one said nothing about keeping the other?",
        ],
        data={"resamples": 10, "a": a_count, "b": b_count, "both": both_count},
        answer=Number(
            (either_frequency, independent_frequency), 2, wrong_answers, names=names, exact=names
        ),
        takeaway=(
            "Which twin is kept is unstable, so neither one's own effect is shown. But "
            f"{both_count} in 10 is {closeness_text} what independence gives, so don't say that "
            "they take turns."
        ),
        hints=[
            f"The {a_count} and the {b_count} each include the {both_count}.",
            "For independent events, chances multiply.",
        ],
        solution=[
            format_steps(
                f"At least one: ({a_count} + {b_count} − {both_count}) / 10 = "
                f"**{either_frequency:.2f}**.",
                f"Both, if independent: {a_count / 10} × {b_count / 10} = "
                f"**{independent_frequency:.2f}**, where {both_frequency:.2f} was observed.",
            )
        ],
    )


@add_version(2)
@exercise("stability-twenty-resamples", "Mileage or utilization?", "choose", level=1)
def generate_stability_twenty_resamples(draw: Draw) -> Problem:
    if draw.uses_worked_figures:
        resample_count, utilization_count, mileage_count = 20, 8, 10
    else:
        resample_count = 5 * draw.integer(4, 10)
        utilization_count = round(resample_count * draw.number(0.3, 0.6, 0.02))
        mileage_count = utilization_count + draw.integer(2, 3)
    utilization_share, mileage_share = (
        utilization_count / resample_count,
        mileage_count / resample_count,
    )
    both_count = round(utilization_share * mileage_count)
    wrong_answers = [
        Wrong(
            stability.SUBSTITUTION_MISJUDGED,
            "The two take turns: keeping one makes the lasso less likely to keep the other.",
            "Work out how often both would be kept if the two selections were independent.",
        ),
        Wrong(
            stability.SELECTION_AS_CAUSE,
            "Mileage is kept more often, so it is the one that really drives the claims.",
            "So small a gap could easily be chance, and no selection shows a cause.",
        ),
        Wrong(
            stability.FREQUENCY_AS_IMPORTANCE,
            f"There is a {mileage_share:.0%} probability that mileage matters, and "
            f"{utilization_share:.0%} that utilization does.",
            "A frequency describes this procedure on this sample. Another λ would change it.",
        ),
        Wrong(
            stability.SELECTION_FOR_PREDICTION,
            "The list of predictors keeps changing, so the predictions must be unreliable.",
            "Different lists can give similar predictions. These counts don't say whether they do.",
        ),
    ]
    expected = "The selection is unstable, so it can't establish either one's own effect."
    return Problem(
        prompt=[
            f"Utilization and mileage are highly correlated. In {resample_count} resamples, a "
            f"lasso keeps utilization in {utilization_count}, mileage in {mileage_count}, and both "
            f"in {both_count}. Which conclusion do these counts support?"
        ],
        data={
            "resamples": resample_count,
            "utilization": utilization_count,
            "mileage": mileage_count,
            "both": both_count,
        },
        answer=Choice(draw, expected, wrong_answers),
        takeaway="The counts show that the list is fragile, and nothing about cause.",
        hints=[
            f"Compare {both_count}/{resample_count} with {utilization_count}/{resample_count} × "
            f"{mileage_count}/{resample_count}.",
            "What was measured: selections, predictions or causes?",
        ],
        solution=[
            f"The frequencies are {utilization_share:.2f} and {mileage_share:.2f}, so each "
            f"predictor comes and goes. Both are kept in {both_count / resample_count:.2f} of the "
            f"resamples, and the frequencies' product is {utilization_share * mileage_share:.2f}, "
            "so there is no sign that they take turns. "
            "The counts say nothing of the predictions, or of causes."
        ],
    )


def draw_sparse_coefs(
    draw: Draw, size: int, nonzero_count: int, low: float, high: float
) -> FloatArray:
    """Draw `size` coefficients in [low, high], and set all but `nonzero_count` to zero."""
    return (
        draw.numbers(low, high, 0.01, size)
        * draw.shuffled([1] * nonzero_count + [0] * (size - nonzero_count))
        + 0
    )


@add_version(2, fixes_tolerance=True)
@exercise("stability-tally", "Tally the selections", "read", level=1)
def generate_stability_selection_counts(draw: Draw) -> Problem:
    first_name, second_name = draw.sample(["tenure", "income", "credit", "density"], 2)
    first_coefs = draw_sparse_coefs(draw, 8, draw.choice([3, 5, 6]), -0.2, 0.4)
    second_coefs = draw_sparse_coefs(draw, 8, draw.integer(3, 6), 0.05, 0.6)
    selected_count = (first_coefs != 0).sum()
    joint_count = ((first_coefs != 0) & (second_coefs != 0)).sum()
    draw.require(first_coefs.min() < 0 < first_coefs.max())
    wrong_answers = [
        Wrong(stability.COUNT_FOR_FREQUENCY, (selected_count, joint_count), COUNT_FEEDBACK),
        Wrong(
            stability.POSITIVE_ONLY,
            ((first_coefs > 0).mean(), ((first_coefs > 0) & (second_coefs > 0)).mean()),
            NEGATIVE_FEEDBACK,
        ),
        Wrong(
            stability.PRODUCT_FOR_JOINT,
            (selected_count / 8, selected_count / 8 * (second_coefs != 0).mean()),
            PRODUCT_FEEDBACK,
        ),
        Wrong(
            stability.EITHER_FOR_BOTH,
            (selected_count / 8, ((first_coefs != 0) | (second_coefs != 0)).mean()),
            EITHER_FEEDBACK,
        ),
        Wrong(
            stability.DROPPED_FOR_SELECTED,
            (1 - selected_count / 8, ((first_coefs == 0) & (second_coefs == 0)).mean()),
            DROPPED_FEEDBACK,
        ),
    ]
    labeled_coefs = [
        (f"fit{index + 1}", pair)
        for index, pair in enumerate(np.column_stack([first_coefs, second_coefs]))
    ]
    return Problem(
        prompt=[
            "A lasso is refitted to eight resamples. R prints two of its coefficients, with a "
            "column for each fit and a dot for zero.",
            format_output(
                "\n".join(format_coefficient_table([first_name, second_name], labeled_coefs))
            ),
            f"Find the selection frequency of `{first_name}`, and the joint frequency of the two.",
        ],
        data={"first": first_coefs, "second": second_coefs},
        answer=Number(
            (selected_count / 8, joint_count / 8),
            3,
            wrong_answers,
            exact=["frequency", "joint frequency"],
            names=("frequency", "joint frequency"),
        ),
        takeaway="Selected means not zero, whatever the coefficient's size or sign.",
        hints=[
            f"Count the numbers in the row for `{first_name}`.",
            "Then count the columns with no dot.",
        ],
        solution=[
            format_steps(
                f"`{first_name}` is not zero in {selected_count} fits: {selected_count} / 8 = "
                f"**{selected_count / 8:.3f}**.",
                f"Fits in which neither is zero: {joint_count}, and {joint_count} / 8 = "
                f"**{joint_count / 8:.3f}**.",
            )
        ],
    )


@exercise("stability-who-takes-turns", "Which pair takes turns?", "choose", level=2)
def generate_stability_substitute_pair(draw: Draw) -> Problem:
    rare_counts, substitute_counts = draw.integers(15, 25, 2), draw.integers(50, 60, 2)
    common_counts, associated_counts = draw.integers(70, 85, 2), draw.integers(35, 50, 2)
    joint_counts: list[int] = [
        max(int(substitute_counts.sum()) - 100, 7) + draw.integer(0, 3),
        round(rare_counts.prod() / 100),
        round(common_counts.prod() / 100),
        int(associated_counts.min()) - draw.integer(1, 4),
    ]
    draw.require(joint_counts[1] < joint_counts[0] <= substitute_counts.prod() / 100 - 15)
    counts = np.column_stack(
        [[substitute_counts, rare_counts, common_counts, associated_counts], joint_counts]
    )
    pairs = draw.shuffled(
        ["age and tenure", "income and credit", "value and power", "area and rooms"]
    )
    order = np.argsort(pairs)
    columns = dict(zip(["First kept", "Second kept", "Both kept"], counts[order].T, strict=True))
    wrong_answers = [
        Wrong(
            stability.SUBSTITUTION_MISJUDGED,
            pairs[1],
            "They are seldom kept together, but each is seldom kept at all. What would "
            "independence give?",
        ),
        Wrong(
            stability.SUBSTITUTION_MISJUDGED,
            pairs[2],
            "Both are kept less often than either, as independence would also give. Compare with "
            "the product.",
        ),
        Wrong(
            stability.SUBSTITUTION_MISJUDGED,
            pairs[3],
            "These are kept together far more often than independence gives, so they enter as a "
            "team.",
        ),
    ]
    return Problem(
        prompt=[
            "A lasso is refitted to 100 resamples. For four pairs of predictors, the table counts "
            "the resamples that kept the first, the second and both.",
            format_table({"Pair": sorted(pairs)} | columns),
            "For which pair do the counts suggest that one predictor stands in for the other?",
        ],
        data={"pairs": sorted(pairs), "counts": counts[order]},
        answer=Choice(draw, pairs[0], wrong_answers),
        takeaway="Taking turns means a joint frequency well below the product of the frequencies.",
        hints=[
            "A small joint count isn't enough.",
            "Work out what independence gives for each pair.",
        ],
        solution=[
            format_table(
                {
                    "Pair": sorted(pairs),
                    "Both kept": counts[order, 2],
                    "First × second / 100": counts[order, :2].prod(axis=1) / 100,
                },
                1,
            ),
            f"Only **{pairs[0]}** are kept together far less often than independence gives.",
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("stability-spread", "A coefficient's spread", "calculate", level=2)
def generate_stability_spread(draw: Draw) -> Problem:
    coefs = np.array(draw.shuffled([0, 0, *draw.numbers(0.5, 4, 0.5, 3)]))
    mean, sd, nonzero_coefs = coefs.mean(), coefs.std(ddof=1), coefs[coefs != 0]
    squares = (coefs - mean) ** 2
    wrong_answers = [
        Wrong(
            stability.ZEROS_LEFT_OUT,
            (nonzero_coefs.mean(), nonzero_coefs.std(ddof=1)),
            "A dropped predictor has a coefficient of zero, and that fit counts too.",
        ),
        Wrong(
            stability.SPREAD_MISREAD,
            (mean, coefs.std()),
            "A sample standard deviation divides by one less than the number of fits.",
        ),
        Wrong(stability.SPREAD_MISREAD, (mean, sd**2), "That is the variance. One step remains."),
        Wrong(
            stability.SPREAD_MISREAD,
            (mean, sd / 5**0.5),
            "That is a standard error of the mean. The spread describes single fits.",
        ),
    ]
    return Problem(
        prompt=[
            f"In five resamples, a lasso's coefficient for mileage is {format_values(coefs)}.",
            "Find its mean and its sample standard deviation over the resamples.",
        ],
        data={"coefs": coefs},
        answer=Number((mean, sd), 2, wrong_answers, names=("mean", "SD")),
        takeaway="The zeros belong in the spread: coming and going is part of how it varies.",
        hints=[
            "Use all five values.",
            "Sum the squared distances from the mean, divide by 4, and take the root.",
        ],
        solution=[
            format_steps(
                f"Mean: {format_decimal(coefs.sum())} / 5 = **{mean:.2f}**.",
                f"Squared distances: {format_values(squares, separator=' + ')} = "
                f"{format_decimal(squares.sum())}.",
                f"SD: √({format_decimal(squares.sum())} / 4) = **{sd:.2f}**.",
            )
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("stability-two-lists", "Two lists, nearly one prediction", "calculate", level=3)
def generate_stability_prediction_gap(draw: Draw) -> Problem:
    slopes = draw.number(2, 4, 0.1) + np.array([0, draw.choice([-0.2, -0.1, 0.1, 0.2])])
    typical_policy = draw.number(0.8, 1.6, 0.1) + np.array([0, draw.choice([-0.1, 0.1])])
    atypical_policy = np.array([draw.number(1, 2, 0.1), -draw.number(0.5, 1.5, 0.1)])[
        :: draw.choice([1, -1])
    ]
    intercept, slopes, typical_policy = (
        draw.integer(15, 30),
        slopes.round(1),
        typical_policy.round(1),
    )
    typical_gap = (slopes * typical_policy) @ [1, -1]
    atypical_gap = (slopes * atypical_policy) @ [1, -1]
    wrong_answers = [
        Wrong(
            stability.SELECTION_FOR_PREDICTION,
            slopes[0] * np.array([typical_policy[0], atypical_policy[0]]),
            "You used only fit 1's term. Fit 2 drops mileage, but utilization takes its place.",
        ),
        Wrong(
            stability.PROXY_TRUSTED,
            (typical_gap, (slopes[0] - slopes[1]) * atypical_policy[0]),
            "Q's utilization isn't its mileage. Give each fit the value of its own predictor.",
        ),
        Wrong(
            stability.PREDICTION_GAP_SIGN,
            (typical_gap, (slopes * abs(atypical_policy)) @ [1, -1]),
            "One of Q's values is below average, so it is negative.",
        ),
        Wrong(
            stability.PREDICTION_GAP_SIGN,
            (-typical_gap, -atypical_gap),
            "Subtract fit 2's prediction from fit 1's.",
        ),
    ]
    fit_glm_arrays: TableColumns = {
        "Fit": [1, 2],
        "Intercept": [intercept] * 2,
        "Mileage": [slopes[0], 0],
        "Utilization": [0, slopes[1]],
    }
    policy_columns: TableColumns = {
        "Policy": ["P", "Q"],
        "Mileage": [typical_policy[0], atypical_policy[0]],
        "Utilization": [typical_policy[1], atypical_policy[1]],
    }

    def format_gap(name: str, values: FloatArray, gap: float) -> str:
        first_prediction, second_prediction = intercept + slopes * values
        return (
            f"{name}: fit 1 predicts {first_prediction:.2f} and fit 2 {second_prediction:.2f}, a "
            f"gap of **{format_decimal(gap, 2)}**."
        )

    return Problem(
        prompt=[
            "Mileage and utilization are standardized, and have a correlation of 0.98. Two "
            "resamples give these Gaussian lasso fits for severity, in thousands of dollars.",
            format_table(fit_glm_arrays, 1),
            "Policy P is like those in the data. Policy Q comes from a new kind of customer.",
            format_table(policy_columns, 1),
            "For each policy, find fit 1's prediction minus fit 2's, in thousands of dollars.",
        ],
        data={"slopes": slopes, "p": typical_policy, "q": atypical_policy},
        answer=Number((typical_gap, atypical_gap), 2, wrong_answers, names=("P", "Q")),
        takeaway="Different lists predict alike only for policies in which the twins still agree.",
        hints=[
            "Each prediction is the intercept plus one term.",
            "The intercepts are equal, so they cancel.",
        ],
        solution=[
            format_steps(
                format_gap("P", typical_policy, typical_gap),
                format_gap("Q", atypical_policy, atypical_gap),
            )
        ],
    )


def plot_ridge_coefs(coefs: dict[str, FloatArray]) -> Picture:
    range_descriptions = "; ".join(
        f"{name}, {format_decimal(values.min())} to {format_decimal(values.max())}"
        for name, values in coefs.items()
    )
    alt = f"Each predictor's coefficients in 30 resamples: {range_descriptions}."
    return distributions(coefs, xlabel="Standardized ridge coefficient", mark={"zero": 0}, alt=alt)


@exercise("stability-read-ridge", "Stability under ridge", "read", level=2)
def generate_stability_read_ridge(draw: Draw) -> Problem:
    names = draw.sample(["age", "tenure", "income", "mileage", "density"], 3)
    uncertain_name, high_variance_name, small_effect_name = names
    sign = draw.choice([1, -1])
    means_and_sds = [
        (draw.number(0.25, 0.35, 0.01), 0.45),
        (draw.number(2, 2.6, 0.1), 0.7),
        (-0.2, 0.05),
    ]
    coefs = {
        name: sign * draw.normals(*mean_and_sd, 30) + 0
        for name, mean_and_sd in zip(names, means_and_sds, strict=True)
    }
    opposite_sign_count = int((sign * coefs[uncertain_name] < 0).sum())
    draw.require(opposite_sign_count >= 6 and all(values.all() for values in coefs.values()))
    draw.require(
        (sign * coefs[high_variance_name]).min() > 0.4
        and (sign * coefs[small_effect_name]).max() < -0.08
    )
    draw.require(
        np.ptp(coefs[high_variance_name]) > np.ptp(coefs[uncertain_name])
        and coefs[high_variance_name].std() > coefs[uncertain_name].std()
    )
    draw.require(abs(coefs[small_effect_name].mean()) < abs(coefs[uncertain_name].mean()))
    wrong_answers = [
        Wrong(
            stability.SPREAD_MISREAD,
            f"For {high_variance_name}.",
            "Its dots are the most widely spread, so its size is uncertain. But on which side of "
            "zero do its dots lie?",
        ),
        Wrong(
            stability.SPREAD_MISREAD,
            f"For {small_effect_name}.",
            "Its mean is the nearest to zero. But does any of its dots cross zero?",
        ),
        Wrong(
            stability.RIDGE_FREQUENCY,
            "For none of them.",
            "Ridge keeps useless predictors every time too, so that is no evidence.",
        ),
    ]
    sorted_coefs = dict(sorted(coefs.items()))
    return Problem(
        prompt=[
            "A ridge model is refitted to 30 resamples, and every predictor has a selection "
            "frequency of 100%. Each dot below is one fit's coefficient.",
            "For which predictor do the resamples leave the *direction* of the association in "
            "doubt?",
        ],
        data={"coefs": sorted_coefs},
        figure=lambda: plot_ridge_coefs(sorted_coefs),
        answer=Choice(draw, f"For {uncertain_name}.", wrong_answers),
        takeaway="Under ridge, frequencies say nothing. Read each coefficient's spread and sign.",
        hints=[
            "The direction is the coefficient's sign.",
            "Compare each row with the line at zero.",
        ],
        solution=[
            f"The coefficient of **{uncertain_name}** is {'negative' if sign > 0 else 'positive'} "
            f"in {opposite_sign_count} fits and has the other sign in {30 - opposite_sign_count}. "
            "The other two keep their signs in all 30."
        ],
    )


@exercise("stability-review-the-memo", "The 80% rule", "flaw", level=3)
def generate_stability_review_the_memo(draw: Draw) -> Problem:
    credit_counts = draw.integers(38, 55, 3)
    vehicle_age_count = draw.integer(88, 96)
    color_count = draw.integer(10, 25)
    any_credit_count = draw.integer(97, 100)
    unsupported_claims = [
        Wrong(
            stability.FREQUENCY_AS_IMPORTANCE,
            "No credit score reaches 80%, so all three can be dropped at little cost.",
            "You let a claim pass that reads a low frequency as useless. It can mean replaceable.",
        ),
        Wrong(
            stability.FREQUENCY_AS_IMPORTANCE,
            f"The probability that vehicle age truly matters is {vehicle_age_count}%.",
            "You let a claim pass that turns a frequency into a probability. Another λ would "
            "change it.",
        ),
        Wrong(
            stability.SELECTION_AS_CAUSE,
            "Replacing older vehicles would change their owners' claims.",
            "You let a claim about cause pass. A field that only travels with a cause is selected "
            "too.",
        ),
        Wrong(
            stability.FREQUENCY_AS_IMPORTANCE,
            "With enough resamples, these frequencies would reveal the true predictors.",
            "You let a claim about more resamples pass. They all reuse one sample and its "
            "accidents.",
        ),
    ]
    supported_claims = [
        Wrong(
            stability.GROUP_FREQUENCY,
            "The lasso nearly always uses credit information in some form.",
            "You rejected a sound claim. Look at the credit scores as a group.",
        ),
        Wrong(
            stability.LAMBDA_DEPENDENCE,
            "A weaker penalty could make color's frequency much higher.",
            "You rejected a sound claim. Every frequency depends on λ.",
        ),
        Wrong(
            stability.SINGLE_FIT,
            "One fit's choice of credit score is a poor guide to which is best.",
            "You rejected a sound claim. See how often each score comes and goes.",
        ),
    ]
    omission_mistakes = draw.sample(unsupported_claims, draw.integer(2, 3))
    selection_mistakes = draw.sample(supported_claims, 5 - len(omission_mistakes))
    names = ["vehicle age", "credit score A", "credit score B", "credit score C", "color"]
    return Problem(
        prompt=[
            "A lasso for claim frequency is refitted, at one λ, to 100 resamples. The three "
            "credit scores come from different bureaus, and are very highly correlated. At least "
            f"one of them is kept in {any_credit_count} resamples.",
            format_table(
                {
                    "Predictor": names,
                    "Resamples that kept it": [vehicle_age_count, *credit_counts, color_count],
                }
            ),
            "Your assistant's memo makes these claims. Which are **not** supported?",
        ],
        data={
            "vehicle_age": vehicle_age_count,
            "scores": credit_counts,
            "color": color_count,
            "any_score": any_credit_count,
        },
        answer=Select(draw, omission_mistakes, selection_mistakes),
        takeaway="A frequency describes one procedure, at one λ, on one sample.",
        hints=[
            "Which claims are only about what the lasso does?",
            "Why might a useful predictor often be dropped?",
        ],
        solution=[
            "The frequencies only describe what this lasso does with this sample, however often "
            "it is resampled. They give no probability of importance and show no cause. And "
            "near-copies share out the selections, so each can look weak while the group is "
            "needed.",
        ],
    )


@add_version(2)
@exercise("stability-group-function", "Count a group as one", "code", level=2)
def generate_stability_group_function(draw: Draw) -> Problem:
    cases = [
        (
            np.column_stack(
                [
                    draw_sparse_coefs(draw, row_count, row_count // 2, -0.6, 0.6)
                    for _ in range(column_count)
                ]
            ),
        )
        for row_count, column_count in [(5, 2), (8, 3), (10, 2)]
    ]
    wrong_answers = [
        Wrong(
            stability.EITHER_FOR_BOTH,
            lambda coefs: (coefs != 0).all(axis=1).mean(),
            "Your function counts the resamples that keep the whole group. One member is enough.",
        ),
        Wrong(
            stability.POSITIVE_ONLY, lambda coefs: (coefs > 0).any(axis=1).mean(), NEGATIVE_FEEDBACK
        ),
        Wrong(
            stability.COUNT_FOR_FREQUENCY,
            lambda coefs: (coefs != 0).any(axis=1).sum(),
            COUNT_FEEDBACK,
        ),
        Wrong(
            stability.OVERLAP_MISCOUNTED,
            lambda coefs: (coefs != 0).sum() / len(coefs),
            "Adding the members' frequencies counts a resample again for each member that it "
            "keeps.",
        ),
        Wrong(
            stability.GROUP_FREQUENCY,
            lambda coefs: (coefs != 0).mean(),
            "That is the members' average frequency. Ask one question of each row first.",
        ),
    ]
    if draw.version >= 2:
        coef_magnitude = draw.number(0.1, 0.6, 0.01)
        # These rows cancel, are tiny, are empty, and keep only the last member.
        edge_rows = [
            [coef_magnitude, -coef_magnitude, 0, 0],
            [0, 0.0004, 0, 0],
            [0, 0, 0, 0],
            [0, 0, 0, -coef_magnitude],
        ]
        cases.append((np.array(draw.shuffled(edge_rows)),))
        wrong_answers += [
            Wrong(
                None,
                lambda coefs: (coefs.sum(axis=1) != 0).mean(),
                "You added the coefficients, but two of opposite sign can cancel.",
            ),
            Wrong(
                None,
                lambda coefs: (abs(coefs) > 0.01).any(axis=1).mean(),
                "However small, a coefficient that isn't zero is selected.",
            ),
            Wrong(
                None,
                lambda coefs: (coefs[:, :2] != 0).any(axis=1).mean(),
                "A group can have more than two members.",
            ),
            Wrong(
                None,
                lambda coefs: (coefs != 0).any(axis=0).mean(),
                "You asked the question of each column. A resample is a row.",
            ),
            Wrong(
                stability.GROUP_FREQUENCY,
                lambda coefs: (coefs != 0).mean(axis=0).max(),
                "That is the frequency of the member that is kept most often.",
            ),
            Wrong(
                stability.PRODUCT_FOR_JOINT,
                lambda coefs: 1 - (coefs == 0).mean(axis=0).prod(),
                "That assumes independent selections. Count the resamples themselves.",
            ),
            Wrong(
                stability.OVERLAP_MISCOUNTED,
                lambda coefs: ((coefs != 0).sum(axis=1) == 1).mean(),
                "That is exactly one. At least one includes the resamples that keep several.",
            ),
        ]
    return Problem(
        prompt=[
            "`coefs` is a NumPy array of lasso coefficients, with a row for each resample and a "
            "column for each member of a group of correlated predictors. Return the share of "
            "resamples that keep at least one member.",
            "`coefs != 0` is a table of True and False. On such a table, `.any(axis=1)` and "
            "`.all(axis=1)` give one answer for each row. In a sum or a mean, True counts as 1.",
        ],
        data={"cases": cases},
        answer=Function(
            "group_frequency", lambda coefs: (coefs != 0).any(axis=1).mean(), cases, wrong_answers
        ),
        takeaway="A group can be kept nearly always, though none of its members is.",
        hints=[
            "For each row, ask whether any coefficient is not zero.",
            "The mean of True and False values is a share.",
        ],
        solution=[
            format_code("""
                def group_frequency(coefs):
                    return (coefs != 0).any(axis=1).mean()
            """)
        ],
    )


CORRELATED_PREDICTORS = ["mileage", "utilization"]
# In each case the lasso often drops one of the two, and no selection is close to a tie.
LAMBDAS_BY_ROW_COUNT = {
    150: (0.3, 0.4, 0.6, 0.7, 0.8),
    200: (0.4, 0.5, 0.7),
    250: (0.4, 0.5, 0.8),
    300: (0.4, 0.5, 0.6, 0.7, 0.8),
    350: (0.6, 0.7),
    400: (0.5, 0.6),
}
ROW_COUNTS_AND_LAMBDAS = [
    (row_count, lam) for row_count, lambdas in LAMBDAS_BY_ROW_COUNT.items() for lam in lambdas
]


@cache
def compute_selection_frequencies(row_count: int, lam: float) -> tuple[float, ...]:
    """Return both predictors' frequencies, their joint frequency, and their product."""
    samples = (policies(rows=row_count, seed=seed) for seed in range(20))
    selections = selection_stability(
        [fit_path(sample.X, sample.y, lambdas=[lam]).coef(lam) for sample in samples]
    )
    return (
        *selections.frequency[CORRELATED_PREDICTORS],
        selections.together(*CORRELATED_PREDICTORS),
        selections.together_if_independent(*CORRELATED_PREDICTORS),
    )


@add_version(2, fixes_tolerance=True)
@exercise("stability-run-new-samples", "Twenty new samples", "analyse", level=2)
def generate_stability_run_new_samples(draw: Draw) -> Problem:
    if draw.version == 1:
        row_count, lam = draw.choice([200, 300, 400]), draw.choice([0.4, 0.6])
    else:
        row_count, lam = draw.choose_case(ROW_COUNTS_AND_LAMBDAS)
    mileage_frequency, utilization_frequency, joint_frequency, independent_frequency = (
        compute_selection_frequencies(row_count, lam)
    )
    wrong_answers = [
        Wrong(penalties.RIDGE_FOR_LASSO, (1, 1, 1), "Ridge keeps everything. Check α and λ."),
        Wrong(
            stability.PRODUCT_FOR_JOINT,
            (mileage_frequency, utilization_frequency, independent_frequency),
            PRODUCT_FEEDBACK,
        ),
        Wrong(
            stability.EITHER_FOR_BOTH,
            (
                mileage_frequency,
                utilization_frequency,
                mileage_frequency + utilization_frequency - joint_frequency,
            ),
            EITHER_FEEDBACK,
        ),
        Wrong(
            stability.COUNT_FOR_FREQUENCY,
            (20 * mileage_frequency, 20 * utilization_frequency, 20 * joint_frequency),
            COUNT_FEEDBACK,
        ),
    ]

    names = (*CORRELATED_PREDICTORS, "joint")

    def format_loop(fit_expression: str) -> str:
        return format_code(f"""
            fits = []
            for seed in range(20):
                X, y = h.data.policies(rows={row_count}, seed=seed)
                fits.append({fit_expression})
        """)

    return Problem(
        prompt=[
            "A simulation can draw really new samples. Complete this loop so that it collects the "
            f"coefficients of a Gaussian lasso at λ = {lam}, for each of 20 samples.",
            format_loop("..."),
            f"A path's `.coef({lam})` gives its coefficients, with their names. Pass `fits` to "
            "`h.selection_stability`. What are the selection frequencies of `mileage` and "
            "`utilization`, and their joint frequency?",
        ],
        data={"rows": row_count, "lam": lam},
        answer=Number(
            (mileage_frequency, utilization_frequency, joint_frequency),
            2,
            wrong_answers,
            names=names,
            exact=names,
        ),
        takeaway="In this simulation both have a real effect, and yet the lasso often drops one.",
        hints=[
            "`h.fit_path(X, y, alpha=...).coef(lam)` gives one fit's coefficients.",
            "The result has `.frequency` and `.together(...)`.",
        ],
        solution=[
            format_loop(f"h.fit_path(X, y, alpha=1).coef({lam})"),
            f"`h.selection_stability(fits)` gives frequencies of **{mileage_frequency:.2f}** and "
            f"**{utilization_frequency:.2f}**. Both are kept in **{joint_frequency:.2f}** of the "
            f"samples, where independence would give {independent_frequency:.2f}.",
        ],
    )


@exercise("stability-ridge-memo", "Is ridge perfectly stable?", "write", level=3)
def generate_stability_ridge_memo(draw: Draw) -> Problem:
    selected_count, mean = draw.integer(40, 60), draw.number(0.2, 0.3, 0.01)
    lasso_sd = round(mean + draw.number(0.02, 0.08, 0.01), 2)
    ridge_sd = draw.number(0.03, 0.06, 0.01)
    # The zero coefficients put this lower bound on the SD.
    draw.require(lasso_sd > 1.05 * mean * ((100 - selected_count) / selected_count) ** 0.5)
    columns: TableColumns = {
        "Model": ["Lasso", "Ridge"],
        "Resamples that kept it": [selected_count, 100],
        "Mean coefficient": [mean, mean + 0.02],
        "SD": [lasso_sd, ridge_sd],
    }
    return Problem(
        prompt=[
            "In a model of home insurance claims, roof age has a correlation of 0.95 with "
            "building age, which is also a predictor. Here is roof age's standardized coefficient "
            "over 100 resamples. The two models' cross-validated errors are almost equal.",
            format_table(columns, 2),
            "Your assistant writes: “Ridge selects roof age 100% of the time, which proves that "
            "it has an effect of its own, so we should pay for roof inspections.” Critique this. "
            "Say what the table does show, and how you would decide about the inspections.",
        ],
        data={"kept": selected_count, "mean": mean, "sds": [lasso_sd, ridge_sd]},
        answer=Written(
            [
                "Says that ridge keeps every predictor, so its 100% is no evidence.",
                f"Reads the spread: ridge's coefficient is steadier, with an SD of {ridge_sd:.2f} "
                f"against {lasso_sd:.2f}.",
                "Explains that ridge shares an effect between correlated predictors, so a steady "
                "coefficient is no proof of an effect of its own.",
                "Proposes comparing held-out error with and without roof age, and weighing any "
                "gain against the cost.",
            ]
        ),
        hints=[
            "What frequency would ridge give to a column of noise?",
            "What would you lose by using building age alone?",
        ],
        solution=[
            "Ridge doesn't set coefficients to zero, so it would select a column of noise 100% of "
            "the time too. The table does show that its coefficient is steadier than the lasso's, "
            f"with an SD of {ridge_sd:.2f} against {lasso_sd:.2f}. But that comes from the "
            "penalty, which shares an effect between correlated predictors, so roof age may only "
            "be borrowing from building age. To decide, I would tune the model with and without "
            "roof age, compare the two on the same held-out folds, and pay for inspections only "
            "if the gain is worth their cost."
        ],
    )
