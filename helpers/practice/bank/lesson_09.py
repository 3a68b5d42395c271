"""Exercises on weights, offsets and the log link."""

import math
from functools import cache

import numpy as np

from ...core.formatting import format_decimal
from ...core.typing import FloatArray
from ...stats import deviance
from ..answers import Choice, Function, Number, Select, Written, Wrong
from ..catalog import Problem, add_version, exercise
from ..draws import Draw
from ..markdown import format_code, format_steps, format_table, format_values
from ..mistakes import exposure, penalties
from .flaws import Flaw, generate_flaw_problem
from .r_output import format_r_coefficients
lazy from ...data import motor
lazy from ...glm import fit_path

LOG_SCALE_FEEDBACK = "That is still on the log scale. Undo the link."
OFFSET_NOT_LOGGED_FEEDBACK = (
    "You added the exposure itself to the linear predictor. The offset is its logarithm."
)


MODEL_SPECIFICATIONS = {
    "count": "Poisson, with ln(exposure) as an offset",
    "severity": "Gamma, with the claim count as a weight",
    "pure premium": "Tweedie, with exposure as a weight",
}
# For each response: its description, the feedback on another family, a wrong specification with the
# correct family, and the feedback on that.
TEXTS_BY_RESPONSE_TYPE = {
    "count": (
        "each policy's number of claims; policies run for different lengths of time",
        "That family is for continuous amounts. This response is a whole number, and often zero.",
        "Poisson, with exposure as a weight",
        "A weight says how much a row counts. It doesn't raise a longer policy's expected count.",
    ),
    "severity": (
        "the average claim size of each policy that had claims; some had several",
        "That setup allows for zeros and for time insured. These amounts are all positive.",
        "Gamma, with ln(claim count) as an offset",
        "An average of more claims is more precise, but it isn't larger in proportion.",
    ),
    "pure premium": (
        "each policy's claim cost divided by its exposure; most policies have no claim",
        "This response is an amount with many exact zeros, which that family doesn't describe.",
        "Tweedie, with ln(exposure) as an offset",
        "The response is already per year, so its mean doesn't grow with exposure.",
    ),
}


@exercise("exposure-choose-the-setup", "Family, weight and offset", "choose", level=1)
def generate_exposure_choose_the_setup(draw: Draw) -> Problem:
    response_type = draw.choice(list(MODEL_SPECIFICATIONS))
    response, family_feedback, misspecified_option, misspecified_feedback = TEXTS_BY_RESPONSE_TYPE[
        response_type
    ]
    wrong_answers = [
        Wrong(exposure.UNSUITED_FAMILY, MODEL_SPECIFICATIONS[other_type], family_feedback)
        for other_type in MODEL_SPECIFICATIONS
        if other_type != response_type
    ]
    return Problem(
        prompt=[f"The response of a log-link GLM is {response}. Which setup suits it?"],
        data={"response": response},
        answer=Choice(
            draw,
            MODEL_SPECIFICATIONS[response_type],
            [
                *wrong_answers,
                Wrong(exposure.WEIGHT_OR_OFFSET, misspecified_option, misspecified_feedback),
            ],
        ),
        takeaway="A total grows with exposure, and takes an offset. An average takes a weight.",
        hints=["Which values can the response take?", "Is it a total, or an average?"],
        solution=[
            "The Poisson is for counts, the gamma for positive amounts, and the Tweedie for "
            "amounts that are often exactly zero.",
            f"Why not “{misspecified_option}”? {misspecified_feedback}",
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("offset-expected-claims", "Expected claims with an offset", "calculate", level=1)
def generate_offset_expected_claims(draw: Draw) -> Problem:
    intercept, city_coef = draw.number(-2.2, -1.2, 0.05), draw.number(0.2, 0.6, 0.05)
    slope, age = draw.number(-0.05, -0.02, 0.01), draw.integer(3, 9)
    months = draw.choice([3, 4, 6, 8, 9])
    eta, years = intercept + city_coef + slope * age, months / 12
    expected = years * math.exp(eta)
    wrong_answers = [
        Wrong(
            exposure.NO_OFFSET,
            math.exp(eta),
            "That is the rate for a whole year. Allow for the policy's own exposure.",
        ),
        Wrong(exposure.OFFSET_NOT_LOGGED, math.exp(eta + years), OFFSET_NOT_LOGGED_FEEDBACK),
        Wrong(
            exposure.EXPOSURE_UNIT,
            12 * expected,
            "The model measures exposure in years, not months.",
        ),
        Wrong(penalties.NO_INVERSE_LINK, eta + math.log(years), LOG_SCALE_FEEDBACK),
        Wrong(
            exposure.ONE_UNIT_ONLY,
            years * math.exp(intercept + city_coef + slope),
            "Multiply vehicle age's coefficient by the vehicle's age.",
        ),
        Wrong(
            penalties.NO_INTERCEPT, expected / math.exp(intercept), "You left out the intercept."
        ),
    ]
    terms = ["Intercept", "City (1 if so, else 0)", "Vehicle age (years)"]
    return Problem(
        prompt=[
            "A Poisson model of claim counts has a log link and an offset of ln(years insured).",
            format_table({"Term": terms, "Coefficient": [intercept, city_coef, slope]}, 2),
            f"How many claims are expected on a city policy that runs for {months} months, for a "
            f"vehicle that is {age} years old?",
        ],
        data={
            "intercept": intercept,
            "city": city_coef,
            "slope": slope,
            "age": age,
            "months": months,
        },
        answer=Number(expected, 4, wrong_answers),
        takeaway="The offset's coefficient is fixed at 1, so claims are in proportion to exposure.",
        hints=[
            "Find the annual rate first.",
            "Adding ln(exposure) multiplies the mean by exposure.",
        ],
        solution=[
            format_steps(
                f"Without the offset: {format_decimal(intercept)} + {format_decimal(city_coef)} − "
                f"{format_decimal(-slope)} × {age} = {format_decimal(eta)}.",
                f"Annual rate: exp({format_decimal(eta)}) = {math.exp(eta):.5f}.",
                f"Expected claims: {math.exp(eta):.5f} × {months}/12 = **{expected:.4f}**.",
            )
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("log-link-percent-change", "From a coefficient to a percentage", "calculate", level=2)
def generate_log_link_percent_change(draw: Draw) -> Problem:
    slope, years = draw.number(0.03, 0.08, 0.001) * draw.choice([1, -1]), draw.integer(4, 10)
    ratio, one_year_percent = math.exp(slope * years), 100 * math.expm1(slope)
    expected, log_scale_percent = 100 * (ratio - 1), 100 * slope * years
    relativity_feedback = "That is the new mean relative to the old one. How far has it moved?"
    wrong_answers = [
        Wrong(
            exposure.LOG_SCALE_EFFECT,
            log_scale_percent,
            "That is the change in the log of the mean.",
        ),
        Wrong(
            exposure.ADDED_EFFECTS,
            years * one_year_percent,
            "You added up the yearly percentages, but under a log link they compound.",
        ),
        Wrong(exposure.RATIO_FOR_CHANGE, 100 * ratio, relativity_feedback),
        Wrong(exposure.RATIO_FOR_CHANGE, ratio, relativity_feedback),
        Wrong(
            exposure.ONE_UNIT_ONLY,
            one_year_percent,
            f"That is the effect of one year, and not of {years}.",
        ),
    ]
    return Problem(
        prompt=[
            "A gamma model of claim severity has a log link. Building age, in years, has a "
            f"coefficient of {format_decimal(slope)}, and appears in no other term.",
            f"By what percentage does expected severity change for a building {years} years older, "
            "all else equal? Write a 5% rise as 5, and a 5% fall as −5.",
        ],
        data={"coefficient": slope, "years": years},
        answer=Number(expected, 1, wrong_answers, tolerance=0.15, percent=True),
        takeaway="Under a log link, each further unit multiplies the mean by the same factor.",
        hints=["How much does the linear predictor change?", "Its exp is new mean over old mean."],
        solution=[
            f"The mean is multiplied by exp({format_decimal(slope)} × {years}) = {ratio:.4f}, "
            f"which is a change of **{format_decimal(expected, 1)}**%."
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("log-link-interaction", "Reading an interaction", "read", level=3)
def generate_log_link_interaction(draw: Draw) -> Problem:
    young_coef, sports_coef, interaction_coef = draw.sample(list(np.arange(15, 65, 3) / 100), 3)
    coefs = {"(Intercept)": draw.number(-2.4, -1.6, 0.01), "driverYoung": young_coef}
    coefs |= {"vehicleSports": sports_coef, "driverYoung:vehicleSports": interaction_coef}
    comparison_text, main_effect, other_main_effect = draw.choice(
        [
            ("in a sports car to that of a young driver in a sedan", sports_coef, young_coef),
            ("in a sports car to that of an adult in a sports car", young_coef, sports_coef),
        ]
    )
    expected = math.exp(main_effect + interaction_coef)
    wrong_answers = [
        Wrong(
            exposure.NO_INTERACTION,
            math.exp(main_effect),
            "One of the two policies has the interaction too.",
        ),
        Wrong(
            exposure.INTERACTION_ALONE,
            math.exp(interaction_coef),
            "An interaction adjusts a main effect, so it doesn't give the whole ratio.",
        ),
        Wrong(
            exposure.WRONG_CONTRAST,
            math.exp(young_coef + sports_coef + interaction_coef),
            "That compares with an adult in a sedan. A term that both policies share cancels.",
        ),
        Wrong(
            exposure.WRONG_CONTRAST,
            math.exp(other_main_effect + interaction_coef),
            "You kept the wrong main effect.",
        ),
        Wrong(
            exposure.ADDED_EFFECTS,
            math.exp(main_effect) + math.expm1(interaction_coef),
            "You added two percentage changes. Under a log link, relativities multiply.",
        ),
        Wrong(exposure.LOG_SCALE_EFFECT, main_effect + interaction_coef, LOG_SCALE_FEEDBACK),
    ]
    return Problem(
        prompt=[
            "R prints these coefficients for a Poisson model of claim frequency, with a log link. "
            "The reference levels are an adult driver and a sedan.",
            format_r_coefficients(coefs),
            f"What is the ratio of the expected frequency of a young driver {comparison_text}?",
        ],
        data={"coefs": coefs, "comparison": comparison_text},
        answer=Number(expected, 3, wrong_answers),
        takeaway="With an interaction, one factor's relativity depends on the level of the other.",
        hints=["Write out each policy's linear predictor.", "Subtract them, and undo the link."],
        solution=[
            f"Both policies have the intercept and the {format_decimal(other_main_effect)}, which "
            f"cancel. That leaves exp({format_decimal(main_effect)} + "
            f"{format_decimal(interaction_coef)}) = **{expected:.3f}**."
        ],
    )


@exercise("lasso-levels-not-factors", "What a dot means", "read", level=2)
def generate_lasso_levels_not_factors(draw: Draw) -> Problem:
    reference, dropped_level, *other_levels = draw.shuffled(
        ["City", "Coast", "Rural", "Suburb", "Town"]
    )
    effects = {
        dropped_level: 0.0,
        other_levels[0]: 0.0,
        other_levels[1]: draw.number(0.1, 0.4, 0.01),
    }
    effects[other_levels[2]] = draw.number(-0.09, -0.03, 0.01)
    coefs = {"(Intercept)": draw.number(-2.4, -1.6, 0.01)}
    coefs |= {f"region{level}": effects[level] for level in sorted(effects)}
    coefs["fuelDiesel"] = draw.choice([0, draw.number(0.05, 0.2, 0.01)])
    whole_factor_feedback = (
        "A factor leaves the model when every one of its dummies is zero, and only then."
    )
    omission_mistakes = [
        Wrong(
            exposure.DROPPED_LEVEL,
            f"{dropped_level} and {reference} get the same prediction, all else equal.",
            "Work out what a dot adds to the linear predictor, and what the reference level adds.",
        ),
        Wrong(
            exposure.PENALIZED_REFERENCE,
            "With another reference level, the lasso's predictions could change.",
            "The penalty pulls each level toward the reference, so that choice matters.",
        ),
    ]
    selection_mistakes = [
        Wrong(
            exposure.LEVEL_FOR_FACTOR,
            "Predictions can be made without knowing the region.",
            whole_factor_feedback,
        ),
        Wrong(
            exposure.DROPPED_LEVEL,
            f"The model predicts no claims in {dropped_level}.",
            "A zero coefficient is a relativity of 1, and not a frequency of zero.",
        ),
        Wrong(
            exposure.DROPPED_LEVEL,
            f"The true frequencies in {dropped_level} and {other_levels[0]} are shown to be equal.",
            "A dot means that a gap wasn't worth its penalty here. It may be real all the same.",
        ),
    ]
    fuel_option = Wrong(
        exposure.LEVEL_FOR_FACTOR,
        "Predictions can be made without knowing the fuel.",
        whole_factor_feedback,
    )
    (selection_mistakes if coefs["fuelDiesel"] else omission_mistakes).append(fuel_option)
    return Problem(
        prompt=[
            "R prints these coefficients for a Poisson lasso of claim frequency. The reference "
            f"region is {reference}. Fuel is either gasoline, the reference, or diesel.",
            format_r_coefficients(coefs),
            "Which statements are true?",
        ],
        data={"coefs": coefs},
        answer=Select(draw, omission_mistakes, selection_mistakes),
        takeaway="The lasso drops dummies one by one, and a dropped level joins the reference.",
        hints=["A dot is a coefficient of exactly zero.", "Which factors keep a nonzero dummy?"],
        solution=[
            f"{dropped_level} and {other_levels[0]} add nothing to the linear predictor, so they "
            f"are merged with {reference}; another reference could pull them elsewhere. Region is "
            f"still needed, for {other_levels[1]} and {other_levels[2]}. Fuel's only dummy is "
            f"{'kept, so it is needed too' if coefs['fuelDiesel'] else 'zero, so fuel is gone'}."
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("exposure-tiny", "A claim in the first few days", "calculate", level=2)
def generate_short_exposure(draw: Draw) -> Problem:
    shortest_exposure = draw.choice([0.004, 0.005, 0.008, 0.01, 0.02])
    years = np.array([shortest_exposure, draw.number(0.2, 0.8, 0.05), 1, 1, 1])
    claims = np.array([1, 0, 0, 0, draw.integer(1, 2)])
    rates, expected = claims / years, claims.sum() / years.sum()
    wrong_answers = [
        Wrong(
            exposure.UNWEIGHTED_RATES,
            (rates[0], rates.mean()),
            "You averaged the five annual rates, so a few days counted as much as a whole year.",
        ),
        Wrong(
            exposure.NO_OFFSET,
            (rates[0], claims.mean()),
            "That is claims per policy, not per year.",
        ),
        Wrong(
            exposure.SHORT_EXPOSURE_DROPPED,
            (rates[0], claims[1:].sum() / years[1:].sum()),
            "You left out the short policy. Its claim is real: keep it, with its small weight.",
        ),
    ]
    order = draw.shuffled(range(5))
    return Problem(
        prompt=[
            format_table(
                {"Policy": range(1, 6), "Years insured": years[order], "Claims": claims[order]}
            ),
            "Find the shortest policy's observed claims per year. Then find "
            "the annual frequency that a Poisson model with only an intercept and an offset of "
            "ln(exposure) estimates from all five.",
        ],
        data={"years": years[order], "claims": claims[order]},
        answer=Number((rates[0], expected), 2, wrong_answers, names=("shortest policy", "model")),
        takeaway="A tiny exposure gives a wild rate. Keep the row, but weight it by exposure.",
        hints=[
            "A rate is claims over years.",
            "The fitted claims must add up to the observed ones.",
        ],
        solution=[
            f"The shortest policy's rate is 1 / {shortest_exposure} = **{rates[0]:.2f}** a year. "
            f"The model gives total claims over total years: {claims.sum()} / "
            f"{format_decimal(years.sum())} = **{expected:.2f}**. A plain mean of the five rates "
            f"would be {rates.mean():.2f}."
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("offset-or-weight-in-the-score", "Scoring counts and rates", "calculate", level=3)
def generate_offset_or_weight_in_the_score(draw: Draw) -> Problem:
    claims, years = np.array(draw.shuffled([0, 0, 1])), np.array(draw.shuffled([0.25, 0.5, 1]))
    rates = draw.numbers(0.2, 0.8, 0.2, 3)
    means = rates * years
    expected = np.array(
        [deviance(claims, means, "poisson"), deviance(claims / years, rates, "poisson", years)]
    )
    offset_form, weight_form = expected
    wrong_answers = [
        Wrong(
            exposure.WEIGHT_OR_OFFSET,
            (offset_form, offset_form),
            "The two totals are equal, but they aren't divided by the same thing.",
        ),
        Wrong(
            exposure.NO_OFFSET,
            (deviance(claims, rates, "poisson"), weight_form),
            "You set counts against annual rates. Turn each rate into an expected count first.",
        ),
        Wrong(
            exposure.COUNTED_TWICE,
            (deviance(claims, means, "poisson", years), weight_form),
            "The expected counts already allow for exposure, so don't weight them by it as well.",
        ),
        Wrong(
            exposure.UNWEIGHTED_RATES,
            (offset_form, deviance(claims / years, rates, "poisson")),
            "You gave each rate an equal say. Weight its deviance by its exposure.",
        ),
        Wrong(
            exposure.POISSON_FACTOR_OF_TWO, expected / 2, "You left out the deviance's factor of 2."
        ),
    ]
    unit_deviances = [
        deviance([y], [mean], "poisson") for y, mean in zip(claims, means, strict=True)
    ]
    return Problem(
        prompt=[
            "The Poisson deviance of one observation y with mean μ is 2[y ln(y/μ) − (y − μ)], "
            "which is 2μ when y = 0. These policies were held out.",
            format_table(
                {"Exposure (years)": years, "Claims": claims, "Predicted annual rate": rates}
            ),
            "Find the mean deviance in two ways. Offset form: each claim count against its "
            "expected count, with equal weights. Weight form: each observed annual rate against "
            "its predicted rate, weighted by exposure.",
        ],
        data={"exposure": years, "claims": claims, "rates": rates},
        answer=Number(
            expected, 3, wrong_answers, tolerance=0.002, names=("offset form", "weight form")
        ),
        takeaway="The totals agree, but one mean is per policy and the other per year.",
        hints=["An expected count is rate × exposure.", "A weighted mean divides by total weight."],
        solution=[
            format_steps(
                f"Expected counts: {format_values(means)}.",
                f"Their deviances: {format_values(unit_deviances, 4, ' + ')} = "
                f"{sum(unit_deviances):.4f}.",
                f"Offset form: {sum(unit_deviances):.4f} / 3 = **{offset_form:.3f}**.",
                "A rate's deviance times its exposure equals the count's deviance, so the weight "
                f"form is {sum(unit_deviances):.4f} / 1.75 = **{weight_form:.3f}**.",
            )
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("offset-or-weight-in-the-penalty", "The same fit at another lambda", "calculate", level=3)
def generate_offset_or_weight_in_the_penalty(draw: Draw) -> Problem:
    policy_count = 1000 * draw.integer(4, 20)
    mean_exposure = draw.choice([0.4, 0.5, 0.6, 0.75, 0.8])
    years, lam = round(policy_count * mean_exposure), draw.number(0.006, 0.03, 0.003)
    expected = lam * policy_count / years
    wrong_answers = [
        Wrong(
            exposure.PENALTY_SCALE,
            lam,
            "That holds without a penalty. Here the two fits divide their deviance by different "
            "totals.",
        ),
        Wrong(
            exposure.PENALTY_SCALE,
            lam * mean_exposure,
            "Your ratio is upside down. A larger deviance term needs a larger λ to balance it.",
        ),
        Wrong(
            exposure.COUNTED_TWICE,
            expected / mean_exposure,
            "You allowed for the average exposure twice.",
        ),
    ]
    return Problem(
        prompt=[
            f"A book has {policy_count:,} policies and {years:,} years of exposure. Fit A is a "
            "Poisson lasso of claim counts, with an offset of ln(exposure) and λ = "
            f"{format_decimal(lam)}. Fit B is a Poisson lasso of claims per year, with exposure "
            "as the weight.",
            "Each minimizes (weighted total deviance) / (2 × total weight) + λ Σ|b|. In A, every "
            "weight is 1. Neither fit rescales the predictors.",
            "At what λ does B have the same coefficients as A?",
        ],
        data={"policies": policy_count, "years": years, "lam": lam},
        answer=Number(expected, 4, wrong_answers),
        takeaway="For the Poisson, offset and weight differ only in how they scale the penalty.",
        hints=[
            "For any coefficients, the two weighted total deviances are equal.",
            "Multiplying a whole objective by a constant doesn't move its minimum.",
        ],
        solution=[
            f"Both have the same total deviance, but A divides it by {policy_count:,} and B by "
            f"{years:,}. So B's objective is a multiple of A's when its λ is "
            f"{format_decimal(lam)} × {policy_count:,} / {years:,} = **{expected:.4f}**.",
            "By default glmnet also standardizes with the weights, which changes each predictor's "
            "penalty again. So tune λ in the form that you will use.",
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("offset-or-weight-for-tweedie", "Where the Tweedie differs", "calculate", level=3)
def generate_offset_or_weight_for_tweedie(draw: Draw) -> Problem:
    root_exposures = np.array(
        draw.shuffled([1, draw.choice([0.2, 0.4, 0.5]), draw.choice([0.6, 0.8])])
    )
    costs = np.array(draw.shuffled([0, *(120 * draw.integers(2, 12, 2))]))
    years = (root_exposures**2).round(2)
    weight_form = costs.sum() / years.sum()
    offset_form = (costs / root_exposures).sum() / root_exposures.sum()
    wrong_answers = [
        Wrong(
            exposure.WEIGHT_OR_OFFSET,
            (weight_form, weight_form),
            "Offset and weight agree for the Poisson, but not here. In B, each policy has its own "
            "μ.",
        ),
        Wrong(
            exposure.UNWEIGHTED_RATES,
            ((costs / years).mean(), offset_form),
            "In A you gave each policy's rate an equal say. Weight it by its exposure.",
        ),
        Wrong(
            exposure.NO_OFFSET, (weight_form, costs.mean()), "For B you found the cost per policy."
        ),
        Wrong(
            exposure.WEIGHT_OR_OFFSET,
            (offset_form, weight_form),
            "Check which estimate belongs to which fit.",
        ),
    ]
    return Problem(
        prompt=[
            "An unpenalized Tweedie model of power 1.5, with a log link and only an intercept, "
            "estimates an annual pure premium r by solving Σ w (y − μ) / √μ = 0.",
            format_table({"Policy": range(1, 4), "Exposure (years)": years, "Cost ($)": costs}, 2),
            "In fit A, y is cost / exposure, the weight w is exposure, and μ = r. In fit B, y is "
            "cost, w is 1, and an offset makes μ = exposure × r. Find r for each, in dollars.",
        ],
        data={"exposure": years, "costs": costs},
        answer=Number((weight_form, offset_form), 0, wrong_answers, names=("A", "B")),
        takeaway="Even unpenalized, the two differ: the offset gives short policies more of a say.",
        hints=[
            "Substitute for y, w and μ, and multiply through by √r.",
            "For B that leaves Σ (cost / √exposure − r √exposure) = 0.",
        ],
        solution=[
            f"A: r = Σ cost / Σ exposure = {costs.sum():,} / {format_decimal(years.sum())} = "
            f"**{weight_form:,.0f}**.",
            "B: r = Σ (cost / √exposure) / Σ √exposure = "
            f"({format_values(costs / root_exposures, separator=' + ')}) / "
            f"{format_decimal(root_exposures.sum())} = **{offset_form:,.0f}**.",
        ],
    )


OFFSET_FLAWS = [
    Flaw(
        exposure.OFFSET_NOT_LOGGED,
        "The offset in the fit is not on the scale of the link.",
        " offset = log(years)",
        " offset = years",
        "No exposure enters the linear predictor of this fit without its logarithm.",
        "An offset is added to the log of the mean, so it must be the log of the exposure.",
    ),
    Flaw(
        exposure.COUNTED_TWICE,
        "The fit allows for exposure twice over.",
        " offset = log(years)",
        " offset = log(years), weights = years",
        "Count the places where years appears in the call to cv.glmnet.",
        "Counts with an offset already allow for exposure. Weights are for the annual rate.",
    ),
    Flaw(
        exposure.NO_OFFSET,
        "The predictions ignore how long the new policies run.",
        "log(new_years)",
        "rep(0, nrow(new_x))",
        "The call to predict is given each new policy's own exposure, as newoffset.",
        "An offset of 0 is an exposure of one year, so these are annual rates and not counts.",
    ),
    Flaw(
        penalties.PREDICTION_SCALE,
        "The predictions are left on the log scale.",
        'type = "response"',
        'type = "link"',
        "The call to predict asks for the response's own scale.",
        "The link scale is the log of the expected count, so it still needs exp.",
    ),
]


@exercise("offset-in-a-script", "Exposure in a script", "flaw", level=2)
def generate_offset_in_a_script(draw: Draw) -> Problem:
    script = f"""
        fit <- cv.glmnet(x, claims, family = "poisson", alpha = {draw.choice([0.25, 0.5, 1])},
                         offset = log(years))
        predict(fit, new_x, s = "lambda.min", type = "response",
                newoffset = log(new_years))
    """
    introduction = (
        "This R script should fit claim counts in proportion to exposure, `years`. It should then "
        "give the expected number of claims on new policies, whose exposures are `new_years`."
    )
    hints = ["How does exposure enter the fit?", "What scale and period do the predictions have?"]
    return generate_flaw_problem(draw, introduction, script, OFFSET_FLAWS, hints)


@add_version(2)
@exercise("offset-function", "Write actual over expected", "code", level=2)
def generate_offset_function(draw: Draw) -> Problem:
    cases = [
        (draw.numbers(0, 2, 1, n), draw.numbers(-1.5, -0.2, 0.1, n), draw.numbers(0.1, 1, 0.1, n))
        for n in (3, 4, 6)
    ]
    wrong_answers = [
        Wrong(
            exposure.NO_OFFSET,
            lambda y, eta, years: y.sum() / np.exp(eta).sum(),
            "Your expected claims treat every policy as if it ran for a whole year.",
        ),
        Wrong(
            exposure.OFFSET_NOT_LOGGED,
            lambda y, eta, years: y.sum() / np.exp(eta + years).sum(),
            OFFSET_NOT_LOGGED_FEEDBACK,
        ),
        Wrong(
            exposure.UNWEIGHTED_RATES,
            lambda y, eta, years: (y / years / np.exp(eta)).mean(),
            "You averaged each policy's own ratio, which tiny exposures dominate. Use the totals.",
        ),
        Wrong(
            penalties.NO_INVERSE_LINK,
            lambda y, eta, years: y.sum() / (years @ eta),
            "You used eta as the rate, but it is the logarithm of the rate.",
        ),
    ]
    if draw.version >= 2:
        wrong_answers += [
            Wrong(
                None,
                lambda y, eta, years: years @ np.exp(eta) / max(y.sum(), 1),
                "That is expected over actual.",
            ),
            Wrong(
                exposure.OFFSET_NOT_LOGGED,
                lambda y, eta, years: y.sum() / np.exp(eta * years).sum(),
                "Exposure multiplies the rate, exp(eta), and not eta itself.",
            ),
            Wrong(
                exposure.COUNTED_TWICE,
                lambda y, eta, years: years @ y / (years @ np.exp(eta)),
                "The counts already reflect exposure, so don't weight them by it.",
            ),
            Wrong(
                None,
                lambda y, eta, years: (y / years).sum() / np.exp(eta).sum(),
                "You compared sums of annual rates. Compare the total numbers of claims.",
            ),
            Wrong(
                None,
                lambda y, eta, years: y.sum() / (years.sum() * np.exp(eta).mean()),
                "Multiply each policy's own rate by its own exposure, and then add.",
            ),
            Wrong(
                None,
                lambda y, eta, years: (y > 0).sum() / (years @ np.exp(eta)),
                "You counted the policies with a claim. Some have more than one.",
            ),
        ]
    return Problem(
        prompt=[
            "Three NumPy arrays describe some policies: `claims` holds their claim counts, "
            "`exposure` their years insured, and `eta` a log-link model's linear predictors before "
            "the offset is added. Return the book's actual claims divided by its expected claims.",
            "`np.exp` works on every entry at once, and `np.sum` adds them up.",
        ],
        data={"cases": cases},
        answer=Function(
            "actual_over_expected",
            lambda claims, eta, exposure: claims.sum() / (exposure @ np.exp(eta)),
            cases,
            wrong_answers,
        ),
        takeaway="A ratio of totals gives each policy a say in line with its expected claims.",
        hints=["Find each policy's expected claims first.", "Add up each side before dividing."],
        solution=[
            format_code("""
                def actual_over_expected(claims, eta, exposure):
                    return np.sum(claims) / np.sum(exposure * np.exp(eta))
            """)
        ],
    )


# With each seed, the lasso keeps `driver[young]` and its interaction with sports cars.
MOTOR_SEEDS = range(1, 21)


@cache
def fit_motor_models(seed: int) -> list[FloatArray]:
    """Return the intercept and `driver[young]` of the correct fit and of three wrong ones."""
    portfolio = motor(rows=3000, seed=seed)
    X, y, years = portfolio.X, portfolio.y, portfolio.frame["exposure"]
    weights_and_offsets = [(None, np.log(years)), (None, None), (None, years), (years, None)]
    fits = (
        fit_path(X, y, "poisson", 1, [0.002], weights, offset)
        for weights, offset in weights_and_offsets
    )
    return [fit.coef(0.002)[["(Intercept)", "driver[young]"]].to_numpy() for fit in fits]


@add_version(2, fixes_tolerance=True)
@exercise("offset-fit-a-lasso", "Fit a frequency model", "analyse", level=2)
def generate_offset_fit_a_lasso(draw: Draw) -> Problem:
    seed = draw.integer(1, 4) if draw.version == 1 else draw.choose_case(MOTOR_SEEDS)
    coefs, no_offset_coefs, unlogged_coefs, weighted_coefs = fit_motor_models(seed)
    expected = np.exp(coefs)
    wrong_answers = [
        Wrong(
            exposure.NO_OFFSET, np.exp(no_offset_coefs), "Your fit takes no account of exposure."
        ),
        Wrong(exposure.OFFSET_NOT_LOGGED, np.exp(unlogged_coefs), OFFSET_NOT_LOGGED_FEEDBACK),
        Wrong(
            exposure.WEIGHT_OR_OFFSET,
            np.exp(weighted_coefs),
            "You weighted the counts by exposure. A count needs an offset.",
        ),
        Wrong(exposure.LOG_SCALE_EFFECT, coefs, LOG_SCALE_FEEDBACK),
    ]
    return Problem(
        prompt=[
            "Copy this code into a cell, to make a simulated motor book. `y` counts each "
            "policy's claims.",
            format_code(f"""
                import numpy as np

                book = h.data.motor(rows=3000, seed={seed})
                X, y, years = book.X, book.y, book.frame["exposure"]
            """),
            "With `h.fit_path`, fit a Poisson lasso at λ = 0.002, in which the expected count is "
            "in proportion to `years`. Give the annual frequency of a policy whose columns of `X` "
            "are all zero, and the relativity for `driver[young]`.",
        ],
        data={"seed": seed},
        answer=Number(expected, 3, wrong_answers, names=("frequency", "relativity")),
        takeaway="With the offset, exp of the intercept is a rate per year, and not per policy.",
        hints=[
            'Pass `family="poisson"`, `lambdas=[0.002]` and an `offset=`.',
            "The offset is `np.log(years)`. Take `np.exp` of the result's `.coef(0.002)`.",
        ],
        solution=[
            format_code("""
                path = h.fit_path(X, y, family="poisson", lambdas=[0.002], offset=np.log(years))
                np.exp(path.coef(0.002))
            """),
            f"The base frequency is **{expected[0]:.3f}** a year, and the relativity is "
            f"**{expected[1]:.3f}**. It doesn't cover sports cars, where the interaction applies "
            "too.",
        ],
    )


@exercise("offset-explain", "Offset, weight or predictor?", "write", level=3)
def generate_offset_explain(draw: Draw) -> Problem:
    short_term_percent, months = 5 * draw.integer(5, 10), draw.choice([3, 4, 6])
    return Problem(
        prompt=[
            f"In a book of motor policies, {short_term_percent}% ran for only {months} months and "
            "the rest for a year. Your assistant plans a Poisson lasso of claim counts, with "
            "ln(exposure) as one more predictor, “so that the lasso can decide whether it "
            "matters.”",
            "Critique the plan, recommend how exposure should enter, and explain how using it as a "
            "weight would differ.",
        ],
        data={"share": short_term_percent, "months": months},
        answer=Written(
            [
                "Says that as a predictor, exposure would be shrunk, perhaps to zero.",
                "Recommends ln(exposure) as an offset, whose coefficient is fixed at 1.",
                "Explains that expected claims are then in proportion to the time insured.",
                "Says that a weight changes a row's influence and not its mean, so it goes with "
                "claims per year as the response.",
            ]
        ),
        hints=["What does the penalty do to a predictor?", "Which changes the mean of a row?"],
        solution=[
            "As a predictor, ln(exposure) would have its coefficient estimated and shrunk toward "
            "zero, so short policies would tend to be given too many claims. I would use it as an "
            "offset, with its coefficient fixed at 1 and no penalty. All else equal, a "
            f"{months}-month policy then has {months}/12 of a year's expected claims. A weight "
            "leaves a row's mean alone and changes how much it counts in the fit, so it suits "
            "claims per year as the response. For the Poisson, the two give the same unpenalized "
            "fit, but λ must be tuned for the one that is used."
        ],
    )
