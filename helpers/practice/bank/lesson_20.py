"""Exercises on rating tables, balance, credibility, ordered factors and the measures of a price."""

import numpy as np

from ...core.formatting import format_decimal
from ...stats import compute_gini, compute_lift, compute_lorenz_curve
from ..answers import Choice, Number, Written, Wrong
from ..catalog import Problem, exercise
from ..draws import Draw
from ..markdown import format_steps, format_table, format_values
from ..mistakes import exposure, pricing

# For each share of the model's adjustment that the outcomes follow: the option that describes
# it, and what the table would show if that option were true.
DOUBLE_LIFT_READINGS = {
    1.0: (
        "The model's changes are about right, in direction and in size.",
        "Then the actual rates would be close to the model's in the first and last bands.",
    ),
    0.5: (
        "The model's changes point the right way, but go too far.",
        "Then the actual rates would lie well between the plan's and the model's.",
    ),
    2.0: (
        "The model's changes point the right way, but stop short.",
        "Then the actual rates would lie well beyond the model's, on the side away from the plan.",
    ),
    0.0: (
        "The model's changes look like noise, and the plan does better.",
        "Then the actual rates would be close to the plan's in the first and last bands.",
    ),
}


@exercise("price-from-coefficients", "From coefficients to a price", "calculate", level=1)
def generate_price_from_coefficients(draw: Draw) -> Problem:
    intercept = draw.number(5.2, 6.2, 0.01)
    coefs = {
        "region[city]": draw.number(0.2, 0.45, 0.01),
        "region[rural]": draw.number(-0.4, -0.15, 0.01),
        "vehicle[sports]": draw.number(0.3, 0.6, 0.01),
        "vehicle[van]": draw.number(0.1, 0.25, 0.01),
    }
    region, vehicle = draw.choice(["city", "rural"]), draw.choice(["sports", "van"])
    months = draw.choice([3, 6, 9])
    policy_coefs = np.array([coefs[f"region[{region}]"], coefs[f"vehicle[{vehicle}]"]])
    base_rate, relativities, years = np.exp(intercept), np.exp(policy_coefs), months / 12
    cost = base_rate * relativities.prod() * years
    wrong_answers = [
        Wrong(
            pricing.RATE_FOR_TOTAL,
            (base_rate, cost / years),
            "That is the cost of a whole year. Multiply by the exposure.",
        ),
        Wrong(
            exposure.ADDED_EFFECTS,
            (base_rate, base_rate * (relativities.sum() - 1) * years),
            "You added the percentage changes. Relativities multiply.",
        ),
    ]
    return Problem(
        prompt=[
            "A Tweedie GLM with a log link predicts the pure premium, in dollars a year. The "
            "reference levels are a suburb and a sedan.",
            format_table(
                {"Term": ["(Intercept)", *coefs], "Coefficient": [intercept, *coefs.values()]}, 2
            ),
            f"Find the base rate, and the expected cost of a {months}-month policy whose region "
            f"is {region} and whose vehicle is {vehicle}.",
        ],
        data={"intercept": intercept, "coefs": policy_coefs, "months": months},
        answer=Number((base_rate, cost), 0, wrong_answers, names=("base rate", "expected cost")),
        takeaway="Multiply the base rate by one relativity for each variable, and by the exposure.",
        hints=[
            "Take the exponential of the intercept, and of each coefficient that applies.",
            "The rates are for a year, and this policy is shorter.",
        ],
        solution=[
            format_steps(
                f"The base rate is exp({intercept:.2f}) = {base_rate:.2f}, or **{base_rate:.0f}**.",
                f"The relativities are {format_values(relativities, 4, ' and ')}.",
                f"The cost is {base_rate:.2f} × {format_values(relativities, 4, ' × ')} × "
                f"{years} = **{cost:.0f}**.",
            )
        ],
    )


@exercise("price-change-the-base", "Change the base level", "calculate", level=1)
def generate_price_change_the_base(draw: Draw) -> Problem:
    base_rate = 10 * draw.integer(20, 60)
    relativities = {
        "suburb": 1.0,
        "city": draw.number(1.2, 1.7, 0.01),
        "town": draw.number(0.8, 0.92, 0.01),
        "rural": draw.number(0.55, 0.75, 0.01),
    }
    new_base, level = draw.sample(["city", "town", "rural"], 2)
    divisor, old_relativity = relativities[new_base], relativities[level]
    expected = (base_rate * divisor, old_relativity / divisor)
    wrong_answers = [
        Wrong(
            pricing.BASE_LEVEL_CHANGE,
            (base_rate, expected[1]),
            "The base rate must become the rate of the new base level.",
        ),
        Wrong(
            pricing.BASE_LEVEL_CHANGE,
            (expected[0], old_relativity),
            "Every relativity must now be measured against the new base level.",
        ),
        Wrong(
            pricing.BASE_LEVEL_CHANGE,
            (expected[0], 1 + old_relativity - divisor),
            "You subtracted the relativities. They are ratios, so divide them.",
        ),
    ]
    return Problem(
        prompt=[
            f"A rating table has a base rate of {base_rate} dollars, and these relativities.",
            format_table({"Region": relativities, "Relativity": relativities.values()}, 2),
            f"Restate it with {new_base} as the base level, so that no price changes. Find the "
            f"new base rate, and the new relativity of {level}.",
        ],
        data={"base_rate": base_rate, "new_base": divisor, "relativity": old_relativity},
        answer=Number(expected, 2, wrong_answers, names=("base rate", "relativity")),
        takeaway="A relativity means something only beside its base level.",
        hints=[
            f"What does a policy pay now, if its region is {new_base}?",
            "Each level's base rate × relativity must stay as it was.",
        ],
        solution=[
            format_steps(
                f"The base rate is {base_rate} × {divisor:.2f} = **{expected[0]:.2f}**.",
                f"The relativity is {old_relativity:.2f} / {divisor:.2f} = **{expected[1]:.2f}**.",
            )
        ],
    )


@exercise("price-restore-balance", "Restore the balance", "calculate", level=1)
def generate_price_restore_balance(draw: Draw) -> Problem:
    base_rate = 10 * draw.integer(20, 50)
    years = 100 * np.array([draw.integer(30, 60), draw.integer(10, 25), draw.integer(3, 8)])
    relativities = np.array([1, draw.number(1.2, 1.5, 0.05), draw.number(1.8, 2.6, 0.1)])
    predicted = base_rate * float(years @ relativities)
    actual = int(round(predicted * draw.choice([0.86, 0.9, 1.08, 1.12, 1.17]), -4))
    factor = actual / predicted
    wrong_answers = [
        Wrong(
            pricing.REBASING,
            base_rate / factor,
            "That moves the total the wrong way. The factor is actual over predicted.",
        ),
        Wrong(
            pricing.REBASING,
            actual / years.sum(),
            "That is the average cost of a year. The relativities would then raise the total "
            "above the actual one.",
        ),
        Wrong(
            pricing.REBASING,
            actual / (years.sum() * relativities.mean()),
            "You gave the classes an equal say. Multiply each relativity by its own exposure.",
        ),
    ]
    return Problem(
        prompt=[
            f"A Tweedie model has a base rate of {base_rate} dollars a year, and one variable.",
            format_table({"Class": "ABC", "Years": years, "Relativity": relativities}, 2),
            f"These policies actually cost {actual:,} dollars. Keep the relativities, and find "
            "the base rate that puts the model in balance.",
        ],
        data={"years": years, "relativities": relativities, "actual": actual},
        answer=Number(base_rate * factor, 0, wrong_answers),
        takeaway="Rebasing moves every price by the same factor, and no relativity.",
        hints=[
            "Find the model's total first: base rate × relativity × years, over the classes.",
            "By what factor must that total change?",
        ],
        solution=[
            format_steps(
                f"The model's total is {base_rate} × {predicted / base_rate:,.0f} = "
                f"{predicted:,.0f}.",
                f"The factor is {actual:,} / {predicted:,.0f} = {factor:.4f}.",
                f"The base rate is {base_rate} × {factor:.4f} = **{base_rate * factor:.0f}**.",
            )
        ],
    )


@exercise("price-credibility-blend", "Blend the data with the plan", "calculate", level=1)
def generate_price_credibility_blend(draw: Draw) -> Problem:
    years, k = 50 * draw.integer(3, 40), 100 * draw.integer(6, 15)
    plan_relativity = draw.choice([0.7, 0.75, 0.8, 1.15, 1.2, 1.3, 1.4])
    observed_relativity = round(
        plan_relativity + draw.choice([-1, 1]) * draw.number(0.15, 0.4, 0.01), 2
    )
    credibility = years / (years + k)
    blended_relativity = credibility * observed_relativity + (1 - credibility) * plan_relativity
    wrong_answers = [
        Wrong(
            pricing.CREDIBILITY_REVERSED,
            (credibility, credibility * plan_relativity + (1 - credibility) * observed_relativity),
            "Z is the weight on the territory's own data.",
        ),
        Wrong(
            pricing.WRONG_COMPLEMENT,
            (credibility, credibility * observed_relativity + 1 - credibility),
            "You gave the remaining weight to a relativity of 1. Here it goes to the plan.",
        ),
    ]
    return Problem(
        prompt=[
            f"A territory has {years:,} years of exposure. Its own claims give a relativity of "
            f"{observed_relativity:.2f}, and the current plan has {plan_relativity:.2f}. Use Z = n "
            f"/ (n + k), with k = {k:,} years and the plan as the complement.",
            "Find the credibility Z, and the credibility-weighted relativity.",
        ],
        data={"years": years, "k": k, "observed": observed_relativity, "plan": plan_relativity},
        answer=Number(
            (credibility, blended_relativity), 3, wrong_answers, names=("Z", "relativity")
        ),
        takeaway="A larger k acts as a larger λ does: it keeps the estimate nearer the complement.",
        hints=["n is the territory's exposure.", "The data gets Z, and the complement 1 − Z."],
        solution=[
            format_steps(
                f"Z = {years:,} / {years + k:,} = **{credibility:.3f}**.",
                f"The relativity is {credibility:.4f} × {observed_relativity:.2f} + "
                f"{1 - credibility:.4f} × {plan_relativity:.2f} = **{blended_relativity:.3f}**.",
            )
        ],
    )


@exercise("price-lasso-allowance", "How far does the lasso move?", "calculate", level=2)
def generate_price_lasso_allowance(draw: Draw) -> Problem:
    allowance, planned_claims = draw.integer(10, 20), draw.integers(80, 130, 3)
    gaps = np.array(
        draw.shuffled(
            [
                allowance + draw.integer(5, 25),
                -allowance - draw.integer(5, 25),
                draw.choice([-1, 1]) * draw.integer(3, allowance - 3),
            ]
        )
    )
    actual = planned_claims + gaps
    fitted_claims = np.clip(planned_claims, actual - allowance, actual + allowance)
    wrong_answers = [
        Wrong(
            pricing.ALLOWANCE_MISAPPLIED,
            np.where(np.abs(gaps) > allowance, actual, planned_claims),
            "A territory that leaves the plan is still shrunk. It stops short of its own claims.",
        ),
        Wrong(
            pricing.ALLOWANCE_MISAPPLIED,
            actual - allowance * np.sign(gaps),
            "A territory whose gap is within the allowance stays on the plan. It never crosses it.",
        ),
        Wrong(
            pricing.ALLOWANCE_MISAPPLIED,
            planned_claims + np.clip(gaps, -allowance, allowance),
            "The allowance isn't a cap on the change. It is the part of the gap that is ignored.",
        ),
    ]
    return Problem(
        prompt=[
            "A Poisson lasso has the current plan in its offset, and a dummy for each territory "
            "but the base. Here are three of those. The plan's figures already include the "
            "fitted change in the overall level.",
            format_table(
                {"Territory": "BCD", "Plan's claims": planned_claims, "Actual claims": actual}
            ),
            f"At the chosen λ each has an allowance of {allowance} claims: the largest gap "
            "between its actual and fitted claims that the lasso leaves. Find each territory's "
            "fitted claims.",
        ],
        data={"planned": planned_claims, "actual": actual, "allowance": allowance},
        answer=Number(fitted_claims, None, wrong_answers, names=("B", "C", "D")),
        takeaway="The lasso ignores a small gap, and closes only part of a large one.",
        hints=[
            "Compare each gap between actual and planned claims with the allowance.",
            "Move from the plan toward the actual claims, but only as far as you must.",
        ],
        solution=[
            f"The gaps, actual minus plan, are {format_values(gaps)}. The one that is within "
            f"{allowance} stays on the plan. The others move until they are {allowance} from "
            f"their actual claims. That gives **{format_values(fitted_claims)}**."
        ],
    )


@exercise("price-read-the-adjustments", "Read the adjustments to a plan", "read", level=2)
def generate_price_read_the_adjustments(draw: Draw) -> Problem:
    plan_relativities = np.array([draw.number(1.2, 1.6, 0.05), draw.number(0.6, 0.85, 0.05)])
    coef = draw.choice([-1, 1]) * draw.number(0.08, 0.25, 0.01)
    coefs = np.array(draw.shuffled([coef, 0.0]))
    expected = plan_relativities * np.exp(coefs)
    wrong_answers = [
        Wrong(
            pricing.ADJUSTMENT_FOR_RELATIVITY,
            np.exp(coefs),
            "Those are only the adjustments. The plan's relativities are in the offset.",
        ),
        Wrong(
            pricing.ADJUSTMENT_FOR_RELATIVITY,
            np.where(coefs == 0, 1, expected),
            "A zero coefficient keeps the plan's relativity. It doesn't merge with the base.",
        ),
        Wrong(
            exposure.LOG_SCALE_EFFECT,
            plan_relativities + coefs,
            "The coefficient is on the log scale. Take its exponential, and multiply.",
        ),
    ]
    return Problem(
        prompt=[
            "A Poisson lasso has a log link, and the offset ln(years × the current plan's rate). "
            "The suburb is the base level of both the plan and the model.",
            format_table(
                {
                    "Region": ["city", "rural"],
                    "Plan's relativity": plan_relativities,
                    "Coefficient": coefs,
                },
                2,
            ),
            "Find the relativities of city and rural in the new rates.",
        ],
        data={"plan": plan_relativities, "coefs": coefs},
        answer=Number(expected, 3, wrong_answers, names=("city", "rural")),
        takeaway="With the plan in the offset, a zero coefficient means no change from the plan.",
        hints=[
            "What would the model predict if every coefficient were zero?",
            "Each exp(coefficient) multiplies what the plan already charges.",
        ],
        solution=[
            format_steps(
                *(
                    f"For {region}, {old_value:.2f} × exp({format_decimal(value)}) = "
                    f"**{new_value:.3f}**."
                    for region, old_value, value, new_value in zip(
                        ["city", "rural"], plan_relativities, coefs, expected, strict=True
                    )
                )
            )
        ],
    )


@exercise("price-read-the-steps", "Read the steps of an ordered factor", "read", level=2)
def generate_price_read_the_steps(draw: Draw) -> Problem:
    young_bounds, old_bounds = np.array([21, 25, 30]), np.array([60, 70, 80])
    young_coefs = np.array(draw.shuffled([*draw.numbers(0.1, 0.4, 0.01, 2), 0.0]))
    old_coefs = np.array(draw.shuffled([*draw.numbers(0.05, 0.25, 0.01, 2), 0.0]))
    ages = [draw.choice([18, 19, 20, 22, 23, 24]), draw.choice([72, 75, 78, 81, 84])]
    # Each list runs outward from the base band, so its last step is that of the driver's band.
    active_step_coefs = [
        young_coefs[ages[0] < young_bounds][::-1],
        old_coefs[ages[1] >= old_bounds],
    ]
    expected = np.exp([coefs.sum() for coefs in active_step_coefs])
    terms = [f"`age[<{bound}]`" for bound in young_bounds]
    terms += [f"`age[>={bound}]`" for bound in old_bounds]
    wrong_answers = [
        Wrong(
            pricing.STEPS_NOT_ACCUMULATED,
            np.exp([coefs[-1] for coefs in active_step_coefs]),
            "You used one step for each driver. Every step whose condition is true applies.",
        ),
        Wrong(
            exposure.LOG_SCALE_EFFECT,
            [coefs.sum() for coefs in active_step_coefs],
            "Those are the sums on the log scale. Take their exponentials.",
        ),
    ]
    return Problem(
        prompt=[
            "A lasso with a log link codes age as steps. Each column is 1 where its condition is "
            "true, so ages 30 to 59 are the base band.",
            format_table({"Column": terms, "Coefficient": [*young_coefs, *old_coefs]}, 2),
            f"Find the relativities of drivers aged {ages[0]} and {ages[1]}.",
        ],
        data={
            "ages": ages,
            "young_bounds": young_bounds,
            "young_coefs": young_coefs,
            "old_bounds": old_bounds,
            "old_coefs": old_coefs,
        },
        answer=Number(expected, 3, wrong_answers, names=("younger", "older")),
        takeaway="A step of zero merges a band with its neighbor, which needn't be the base band.",
        hints=[
            "Which of the six conditions are true of each driver?",
            "Add those coefficients, and then undo the log link.",
        ],
        solution=[
            format_steps(
                *(
                    f"At {age}, exp({format_values(coefs, 2, ' + ')}) = **{relativity:.3f}**."
                    for age, coefs, relativity in zip(
                        ages, active_step_coefs, expected, strict=True
                    )
                )
            )
        ],
    )


@exercise("price-lift", "Lift by hand", "calculate", level=2)
def generate_price_lift(draw: Draw) -> Problem:
    predicted = np.array(draw.sample(range(60, 200, 10), 6))
    actual = predicted + draw.integers(-30, 30, 6)
    draw.require(len(set(actual)) == len(actual))
    table = compute_lift(actual, predicted, bins=3).table
    lifts = table["lift"].to_numpy()[[0, -1]]
    wrong_answers = [
        Wrong(
            pricing.RANKED_BY_OUTCOME,
            compute_lift(actual, actual, bins=3).table["lift"].to_numpy()[[0, -1]],
            "You sorted by the actual claims, which aren't known when the price is set.",
        ),
        Wrong(
            pricing.PREDICTED_LIFT,
            table["predicted"].to_numpy()[[0, -1]] / predicted.mean(),
            "That is the spread that the model claims. Lift measures what actually happened.",
        ),
    ]
    actual_in_prediction_order = actual[np.argsort(predicted)]
    return Problem(
        prompt=[
            "Six groups of held-out policies have 1,000 years of exposure each.",
            format_table(
                {"Group": "ABCDEF", "Predicted claims": predicted, "Actual claims": actual}
            ),
            "Form the three bands of a lift chart, with equal exposure. Find the lift of the "
            "lowest and the highest band: its actual rate over the actual rate of all six groups.",
        ],
        data={"predicted": predicted, "actual": actual},
        answer=Number(lifts, 3, wrong_answers, names=("lowest", "highest")),
        takeaway="The predictions form the bands, and the outcomes score them.",
        hints=[
            "Sort the groups by what the model predicted, and take them in pairs.",
            "With equal exposures, you can compare mean claims per group.",
        ],
        solution=[
            format_steps(
                "In order of prediction, the actual claims are "
                f"{format_values(actual_in_prediction_order)}, with a mean of {actual.mean():.2f}.",
                f"The lowest band has {actual_in_prediction_order[:2].mean():g} / "
                f"{actual.mean():.2f} = **{lifts[0]:.3f}**.",
                f"The highest band has {actual_in_prediction_order[-2:].mean():g} / "
                f"{actual.mean():.2f} = **{lifts[1]:.3f}**.",
            )
        ],
    )


@exercise("price-gini", "A Gini index by hand", "calculate", level=3)
def generate_price_gini(draw: Draw) -> Problem:
    years = np.array(draw.shuffled(draw.choice([[500, 300, 200], [600, 300, 100]])))
    rates = np.array(draw.sample(range(10, 32, 3), 3)) / 100
    actual = 4 * np.round(rates * years * draw.numbers(0.6, 1.4, 0.05, 3) / 4).astype(int)
    curve = compute_lorenz_curve(actual, rates * years, years)
    draw.require(curve.gini > 0.05)
    area = (1 - curve.gini) / 2
    wrong_answers = [
        Wrong(
            pricing.LORENZ_AREA,
            curve.gini / 2,
            "That is the area between the diagonal and the curve. The index is twice that.",
        ),
        Wrong(
            pricing.LORENZ_AREA,
            area,
            "That is the area under the curve. You need the area between it and the diagonal.",
        ),
        Wrong(
            pricing.LORENZ_AREA,
            compute_gini(actual, rates),
            "You gave each class a third of the width. Use its share of the exposure.",
        ),
    ]
    points = zip(curve.exposure_share[1:], curve.outcome_share[1:], strict=True)
    trapezoid_areas = np.diff(curve.exposure_share) * (
        (curve.outcome_share[1:] + curve.outcome_share[:-1]) / 2
    )
    return Problem(
        prompt=[
            "A model puts held-out policies into three classes.",
            format_table(
                {"Class": "ABC", "Years": years, "Predicted rate": rates, "Actual claims": actual},
                2,
            ),
            "The Lorenz curve plots the share of the actual claims against the share of the "
            "exposure, from the lowest predicted rate to the highest, with straight lines between "
            "its points. Find the Gini index, without normalizing it.",
        ],
        data={"years": years, "rates": rates, "actual": actual},
        answer=Number(curve.gini, 3, wrong_answers),
        takeaway="The predicted rates only set the order, so Gini can't judge their level.",
        hints=[
            "Sort by predicted rate, and accumulate the shares of exposure and of claims.",
            "Each class adds a trapezoid: its width times the mean of its two heights.",
        ],
        solution=[
            format_steps(
                "From (0, 0), the curve passes through "
                f"{', '.join(f'({x:.1f}, {y:.4f})' for x, y in points)}.",
                f"The area under it is {format_values(trapezoid_areas, 4, ' + ')} = {area:.4f}.",
                f"The index is 1 − 2 × {area:.4f} = **{curve.gini:.3f}**.",
            )
        ],
    )


@exercise("price-read-a-double-lift", "Read a double lift", "read", level=2)
def generate_price_read_a_double_lift(draw: Draw) -> Problem:
    realized_change_share = draw.choice(list(DOUBLE_LIFT_READINGS))
    plan_predictions = draw.integers(130, 170, 5)
    changes = 2 * draw.integer(6, 9) * np.arange(-2, 3)
    model_predictions = plan_predictions + changes
    actual = (
        plan_predictions
        + (realized_change_share * changes).astype(int)
        + np.array(draw.shuffled([-2, -1, 0, 1, 2]))
    )
    wrong_answers = [
        Wrong(pricing.DOUBLE_LIFT_MISREAD, option, feedback)
        for other_change_share, (option, feedback) in DOUBLE_LIFT_READINGS.items()
        if other_change_share != realized_change_share
    ]
    expected = DOUBLE_LIFT_READINGS[realized_change_share][0]
    return Problem(
        prompt=[
            "A large held-out book is sorted by the ratio of a new model to the current plan, and "
            "cut into five bands of equal exposure. The rates are claims per 1,000 years, and "
            "each actual rate has a standard error of about 2.",
            format_table(
                {
                    "Band": range(1, 6),
                    "Plan": plan_predictions,
                    "Model": model_predictions,
                    "Actual": actual,
                }
            ),
            "Which reading fits the table best?",
        ],
        data={"plan": plan_predictions, "model": model_predictions, "actual": actual},
        answer=Choice(draw, expected, wrong_answers),
        takeaway="Look at the outer bands, where the model and the plan disagree most.",
        hints=[
            "In the middle band the two agree, so it can't tell them apart.",
            "In the outer bands, compare actual minus plan with model minus plan.",
        ],
        solution=[
            "In the first and last bands the model differs from the plan by "
            f"{format_values(changes[[0, -1]], separator=' and ')}, and the actual rates differ "
            f"from it by {format_values((actual - plan_predictions)[[0, -1]], separator=' and ')}. "
            f"{expected}"
        ],
    )


@exercise("price-who-pays-more", "Who pays more?", "calculate", level=2)
def generate_price_who_pays_more(draw: Draw) -> Problem:
    segments = ["young", "middle-aged", "older"]
    years = 100 * np.array([draw.integer(8, 15), draw.integer(50, 70), draw.integer(15, 25)])
    plan_rates = 10 * np.array([draw.integer(50, 65), draw.integer(30, 38), draw.integer(32, 42)])
    model_rates = plan_rates + 10 * np.array(
        [draw.integer(14, 25), draw.integer(-1, 2), draw.integer(3, 9)]
    )
    index = draw.integer(0, 2)
    overall_ratio, ratio = (
        years @ model_rates / (years @ plan_rates),
        model_rates[index] / plan_rates[index],
    )
    overall_change, change = 100 * (overall_ratio - 1), 100 * (ratio / overall_ratio - 1)
    unweighted_ratio = model_rates.sum() / plan_rates.sum()
    wrong_answers = [
        Wrong(
            pricing.LEVEL_IN_REDISTRIBUTION,
            (overall_change, 100 * (ratio - 1)),
            "That change still includes the overall one. Scale the model to the plan's total.",
        ),
        Wrong(
            pricing.LEVEL_IN_REDISTRIBUTION,
            (overall_change, 100 * (ratio - overall_ratio)),
            "You subtracted the overall change. Scaling divides by the overall ratio.",
        ),
        Wrong(
            exposure.UNWEIGHTED_RATES,
            (100 * (unweighted_ratio - 1), 100 * (ratio / unweighted_ratio - 1)),
            "A total is each rate times its exposure, added up.",
        ),
    ]
    return Problem(
        prompt=[
            "Here are the current plan's rates and a new model's, in dollars a year.",
            format_table(
                {"Drivers": segments, "Years": years, "Plan": plan_rates, "Model": model_rates}
            ),
            "Find the overall change from the plan's total to the model's. Then scale the model "
            f"to the plan's total, and find the change for {segments[index]} drivers. Give each "
            "as a percentage, negative for a decrease.",
        ],
        data={"years": years, "plan": plan_rates, "model": model_rates, "segment": index},
        answer=Number(
            (overall_change, change), 1, wrong_answers, names=("overall", "segment"), percent=True
        ),
        takeaway="At the same total, one group's increase pays for another's decrease.",
        hints=[
            "Multiply each rate by its years to get the two totals.",
            "Divide the model's rate by the ratio of the totals before you compare it.",
        ],
        solution=[
            format_steps(
                f"The totals are {years @ plan_rates:,} for the plan and {years @ model_rates:,} "
                f"for the model. Their ratio is {overall_ratio:.4f}, a change of "
                f"**{format_decimal(overall_change, 1)}%**.",
                f"The scaled rate is {model_rates[index]} / {overall_ratio:.4f} = "
                f"{model_rates[index] / overall_ratio:.2f}. Against {plan_rates[index]}, that is a "
                f"change of **{format_decimal(change, 1)}%**.",
            )
        ],
    )


@exercise("price-explain-credibility", "Explain it to the underwriter", "write", level=2)
def generate_price_explain_credibility(draw: Draw) -> Problem:
    small_actual, large_actual = draw.integer(13, 15), 10 * draw.integer(116, 122)
    increase_percent = (large_actual - 1000) // 10 - 5
    return Problem(
        prompt=[
            f"Hilltown had {small_actual} claims where the current plan expected 10. Bayside had "
            f"{large_actual:,} where it expected 1,000. Your lasso, which adjusts the plan, leaves "
            f"Hilltown's relativity unchanged and raises Bayside's by {increase_percent}%.",
            "An underwriter asks why the territory that missed by the larger percentage gets no "
            "increase, and whether that proves its rate right. Explain, without jargon.",
        ],
        data={
            "small_actual": small_actual,
            "large_actual": large_actual,
            "increase": increase_percent,
        },
        answer=Written(
            [
                "Says that the model starts from the current plan, and moves only as far as the "
                "evidence supports.",
                f"Says that Hilltown's {small_actual - 10} extra claims could easily be chance.",
                "Says that Bayside's excess is far too large for chance, given its volume.",
                "Says that no change doesn't prove Hilltown's rate right, and proposes watching "
                "it as data builds up.",
            ]
        ),
        hints=[
            "A Poisson count varies by about the square root of its mean.",
            "Is too little evidence of a difference the same as evidence of none?",
        ],
        solution=[
            "The model starts from today's rates, and changes one only when the claims give "
            "enough evidence. Where we expect 10 claims, chance alone often moves the count by 3 "
            f"or more, so Hilltown's {small_actual - 10} extra claims tell us little. Where we "
            "expect 1,000, chance typically moves it by about 30, so Bayside's "
            f"{large_actual - 1000} extra claims very likely show a real difference. Even there "
            "the model passes on less than the whole gap, to be cautious. This doesn't prove that "
            "Hilltown's rate is right, only that we can't yet tell. We should watch it, and the "
            "model will respond if the pattern lasts."
        ],
    )


@exercise("price-recommend-a-coding", "Recommend a coding for age", "write", level=3)
def generate_price_recommend_a_coding(draw: Draw) -> Problem:
    young_bound, old_bound = draw.integer(24, 28), draw.integer(68, 74)
    return Problem(
        prompt=[
            f"Claim frequency is high below age {young_bound}, about level through middle age, "
            f"and higher again from about {old_bound}. Few drivers are very young or very old. "
            "The rating system needs a short table of age bands. You will fit a Poisson lasso, "
            "and can enter age as one linear term, as a dummy for each year, or as ordered steps.",
            "Recommend one coding, and justify it against the other two. Say how you would check "
            "your choice.",
        ],
        data={"young_bound": young_bound, "old_bound": old_bound},
        answer=Written(
            [
                "Recommends ordered steps, since a zero coefficient merges neighboring ages and "
                "so gives a short table of bands.",
                "Says that a linear term moves one way only, and can't be high at both ends.",
                "Says that dummies ignore the order, so a thin age is shrunk toward the "
                "reference and not toward its neighbors.",
                "Proposes comparing held-out deviance on the same folds, with any bands learned "
                "inside each fold.",
            ]
        ),
        hints=[
            "What does a coefficient of zero mean under each coding?",
            "Which ages should a thinly populated age borrow from?",
        ],
        solution=[
            "I recommend ordered steps. Each coefficient is then the difference between two "
            "neighboring bands, so the lasso merges neighbors that the data can't tell apart, and "
            "leaves a short table. A linear term can only rise or only fall with age, so it can't "
            f"be high both below {young_bound} and from {old_bound}. Dummies could follow that "
            "shape, but they ignore the order: a thinly populated age would be shrunk toward the "
            "reference age, even where its neighbors are all high, and the rates would jump about "
            "from one age to the next. "
            "I would compare the three by cross-validated deviance on the same "
            "folds, learning any bands inside each fold, and check that the table looks sensible."
        ],
    )


@exercise("price-critique-a-proposal", "Critique your assistant's work", "write", level=3)
def generate_price_critique_a_proposal(draw: Draw) -> Problem:
    plan_gini, shortfall_percent = draw.number(0.2, 0.26, 0.01), draw.integer(8, 17)
    gini = round(plan_gini + draw.number(0.05, 0.09, 0.01), 2)
    return Problem(
        prompt=[
            "Your assistant writes: “On its training rows, my Tweedie lasso has a Gini index of "
            f"{gini:.2f}, against {plan_gini:.2f} for the current plan. Its total is "
            f"{shortfall_percent}% below the actual cost, but the Gini index shows that its prices "
            "are right. Once we scale it to today's total premium, no customer will notice a "
            "change.”",
            "Critique this work, and say what should be done instead.",
        ],
        data={"gini": gini, "plan_gini": plan_gini, "shortfall": shortfall_percent},
        answer=Written(
            [
                "Says that a Gini index on training rows flatters the model, and asks for "
                "held-out results, such as a double lift.",
                "Says that the Gini index measures only the ranking, and not the level of prices.",
                f"Says that the {shortfall_percent}% shortfall must be corrected by rebasing.",
                "Says that an unchanged total hides individual changes, and asks who pays more "
                "and who pays less.",
            ]
        ),
        hints=[
            "What happens to the Gini index if every prediction is halved?",
            "Can a model rank differently from the plan, and charge everyone the same as before?",
        ],
        solution=[
            f"The Gini index of {gini:.2f} comes from the rows that the model was fitted to, so it "
            "is optimistic. We should compare the model with the plan on held-out rows, by Gini "
            "and by a double lift chart. Even then, the index measures only the ranking, and "
            "would be the same if every price were halved. It can't excuse a total that is "
            f"{shortfall_percent}% short, so the base rate should be divided by "
            f"{1 - shortfall_percent / 100:.2f} to restore the balance. Finally, keeping today's "
            "total doesn't keep anyone's own price. A model that ranks differently must charge "
            "some customers more and others less. We should tabulate those changes, and consider "
            "phasing in the largest."
        ],
    )
