"""Practice exam 2: lapses at a life insurer. Each task's output is drawn for the learner."""

from math import exp

import numpy as np

from ...core.formatting import format_decimal
from ...stats import get_family
from ..answers import Choice, Number, Select, Written, Wrong
from ..catalog import Problem, add_version, exercise, keep_uniform_tolerance
from ..draws import Draw
from ..exams.paper import Outcome, Paper, PartDefinition, Task
from ..lessons import Section
from ..markdown import format_code, format_output, format_steps, format_table, format_values
from ..mistakes import comparing, leakage, penalties, scoring, tuning
from .r_output import ROUNDED_SUMMARY_CALL, compute_separated_summary, format_rounded_summary
lazy from ...model_selection import one_se


@add_version(2)
@exercise("exam-2-stratified-folds", "Plan the split", "calculate", level=3, points=3)
def generate_exam_2_stratified_folds(draw: Draw) -> Problem:
    lapse_count, test_percent, fold_count = 600, draw.choice([20, 25]), draw.choice([5, 10])
    if not draw.uses_worked_figures:
        lapse_count, test_percent = 100 * draw.integer(4, 9), draw.choice([10, 20, 30, 40])
    tuning_lapses = lapse_count * (100 - test_percent) // 100
    held_out_lapses = tuning_lapses // fold_count
    wrong_answers = [
        Wrong(
            leakage.TEST_ROWS_IN_FOLDS,
            (lapse_count / fold_count, lapse_count - lapse_count / fold_count),
            "The test policies, and their lapses, are in no fold.",
        ),
        Wrong(
            leakage.ROLES_SWAPPED,
            (tuning_lapses - held_out_lapses, held_out_lapses),
            "Only one fold is held out.",
        ),
    ]
    return Problem(
        prompt=[
            f"Of the 5,000 policies, {lapse_count} lapsed. You set {test_percent}% aside for "
            f"testing, and cut the rest into {fold_count} equal folds. Both steps are stratified, "
            "so that every part has the same lapse rate.",
            "In one round, how many lapses are held out, and how many is the model fitted to?",
        ],
        data={"lapses": lapse_count, "test_percent": test_percent, "folds": fold_count},
        answer=Number(
            (held_out_lapses, tuning_lapses - held_out_lapses),
            None,
            wrong_answers,
            names=("held out", "fitted"),
        ),
        takeaway="With a rare event, it is the count of events that limits what a fold can show.",
        hints=["Lapses are shared out in proportion to policies.", "Remove the test set's first."],
        solution=[
            f"{tuning_lapses} lapses remain for tuning. A fold has {tuning_lapses} / {fold_count} "
            f"= **{held_out_lapses}**, and the other folds have "
            f"**{tuning_lapses - held_out_lapses}**."
        ],
    )


CODE_FAULT_OPTIONS = [
    Wrong(
        leakage.LEARNED_FROM_ALL,
        "The median is learned from rows that are later held out.",
        "Look again at which rows the first line learns from.",
    ),
    Wrong(
        tuning.COMMON_FOLDS,
        "Each α is scored on different random folds.",
        "Given only nfolds, what does each call of cv.glmnet do about its folds?",
    ),
]
SOUND_CODE_OPTIONS = [
    Wrong(
        tuning.LAMBDA_ACROSS_ALPHAS,
        "Each α gets its own sequence of λ values.",
        "That is as it should be: a given λ shrinks by different amounts at different α.",
    ),
    Wrong(
        leakage.SOUND_STEP_SUSPECTED,
        "The test rows aren't passed to cv.glmnet.",
        "The test rows are meant to stay out of the tuning.",
    ),
    Wrong(
        penalties.DEFAULT_STANDARDIZATION,
        "The predictors aren't scaled before the call.",
        "glmnet standardizes the columns itself, unless it is told not to.",
    ),
]


@exercise("exam-2-review-the-code", "Review the assistant's code", "flaw", level=3, points=4)
def generate_exam_2_review_the_code_v1(draw: Draw) -> Problem:
    return Problem(
        prompt=[
            "`train` holds the row numbers of the tuning policies.",
            format_code(
                """
                d$income[is.na(d$income)] <- median(d$income, na.rm = TRUE)
                X <- model.matrix(lapse ~ ., d)[, -1]
                fits <- lapply(c(0, 0.5, 1), function(a)
                  cv.glmnet(X[train, ], d$lapse[train], family = "binomial", alpha = a, nfolds = 5))
                """,
                "r",
            ),
            "Which of these are real faults?",
        ],
        answer=Select(draw, CODE_FAULT_OPTIONS, SOUND_CODE_OPTIONS),
        takeaway="Pass one foldid to every call, and learn each median from the fitting rows.",
        hints=["Which rows does the first line use?", "What differs between the three calls?"],
        solution=[
            "The median uses the test rows and every held-out fold. And without `foldid`, each "
            "call draws new folds, so differences between the αs are mixed with the luck of the "
            "draw."
        ],
    )


@exercise(
    "exam-2-review-the-code", "Review the assistant's code", "flaw", level=3, points=4, version=2
)
def generate_exam_2_review_the_code(draw: Draw) -> Problem:
    design_option = Wrong(
        leakage.DESIGN_FROM_ALL,
        "The design matrix is shaped by rows that are later held out.",
        "The second statement learns something too. Which rows decide where the knots go?",
    )
    return Problem(
        prompt=[
            "`d` holds all 5,000 policies, and `train` the row numbers of the tuning policies. "
            "`ns` makes a smooth curve, with its knots at quantiles of the values that it is "
            "given.",
            format_code(
                """
                d$income[is.na(d$income)] <- median(d$income, na.rm = TRUE)
                X <- model.matrix(lapse ~ . - years_held + splines::ns(years_held, 3), d)[, -1]
                fits <- lapply(c(0, 0.5, 1), function(a)
                  cv.glmnet(X[train, ], d$lapse[train], family = "binomial", alpha = a, nfolds = 5))
                """,
                "r",
            ),
            "Which of these are real faults, however small?",
        ],
        answer=Select(draw, [*CODE_FAULT_OPTIONS, design_option], SOUND_CODE_OPTIONS),
        takeaway="Pass one foldid to every call, and learn medians and knots from fitting rows.",
        hints=[
            "Which rows do the first two statements use?",
            "What differs between the three calls?",
        ],
        solution=[
            "The median uses the test rows and every held-out fold. So does `model.matrix`, which "
            "takes the knots, and each factor's list of levels, from all of `d`; picking out "
            "`train` afterward doesn't undo that. Neither step uses the response, so both leaks "
            "are small. And without `foldid`, each call draws new folds, so differences between "
            "the αs are mixed with the luck of the draw."
        ],
    )


@exercise("exam-2-choose-the-model", "Choose α and λ", "read", level=3, points=5)
def generate_exam_2_choose_the_model(draw: Draw) -> Problem:
    # Each α has its own offset, so that the minimum can be at any of them.
    deviance_shifts_by_alpha = draw.numbers(0, 0.014, 0.001, 3) + [0, 0, 0.004]
    base_deviances = draw.number(0.64, 0.67, 0.001) + np.repeat(deviance_shifts_by_alpha, 3)
    grid = {
        "alpha": np.repeat([0, 0.5, 1], 3),
        "lam": np.array([0.2, 0.08, 0.03, 0.04, 0.016, 0.006, 0.02, 0.008, 0.003]),
        "mean": np.round(
            base_deviances + draw.numbers(0, 0.006, 0.001, 9) + np.tile([0.016, 0.005, 0], 3), 3
        ),
        "se": draw.numbers(0.008, 0.016, 0.001, 9),
        "nonzero": np.array([24, 24, 24, 7, 12, 19, 5, 10, 17])
        + ([0] * 3 + [*draw.integers(-2, 2, 6)]),
    }
    means, nonzero = grid["mean"], grid["nonzero"]
    best_index = means.argmin()
    threshold = round(means[best_index] + grid["se"][best_index], 3)
    is_eligible = means < threshold
    draw.require(threshold not in means and (means == means[best_index]).sum() == 1)
    draw.require(
        is_eligible[:3].any() and (nonzero[is_eligible] == nonzero[is_eligible].min()).sum() == 1
    )
    sparse_choice, ridge_choice = one_se(grid, "sparse").choice, one_se(grid, "ridge").choice
    sparsest_index = nonzero.argmin()
    wrong_answers = [
        Wrong(
            tuning.MINIMUM_FOR_CHOICE,
            (grid["alpha"][best_index], grid["lam"][best_index]),
            "That is the minimum. The rule looks for something simpler that is nearly as good.",
        ),
        Wrong(
            tuning.WRONG_PREFERENCE,
            (ridge_choice.alpha, ridge_choice.lam),
            "Here simpler means fewer terms.",
        ),
        Wrong(
            tuning.ELIGIBILITY,
            (grid["alpha"][sparsest_index], grid["lam"][sparsest_index]),
            "That has the fewest terms, but compare its deviance with the threshold.",
        ),
        Wrong(
            penalties.ALPHA_FOR_LAMBDA,
            (sparse_choice.lam, sparse_choice.alpha),
            "Give α first, then λ.",
        ),
    ]
    headings = ["α", "λ", "CV deviance", "SE", "Terms"]
    return Problem(
        prompt=[
            "The code is mended, and it now gives this table for the whole grid. Beforehand you "
            "declared the rule: of all candidates within one standard error of the grid's minimum, "
            "take the one with the fewest terms.",
            format_table(
                dict(zip(headings, grid.values(), strict=True)), {"CV deviance": 3, "SE": 3}
            ),
            "Which candidate does the rule choose?",
        ],
        data={"grid": grid},
        answer=Number(
            (sparse_choice.alpha, sparse_choice.lam), None, wrong_answers, names=("α", "λ")
        ),
        takeaway="One threshold serves the whole grid, and the declared preference does the rest.",
        hints=["Add the minimum's own SE to it.", "Strike out every row above that threshold."],
        solution=[
            f"The threshold is {means[best_index]:.3f} + {grid['se'][best_index]:.3f} = "
            f"{threshold:.3f}. The rows within it have {format_values(nonzero[is_eligible])} "
            f"terms, and the fewest is at **α = {format_decimal(sparse_choice.alpha)}, λ = "
            f"{format_decimal(sparse_choice.lam)}**."
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("exam-2-common-metric", "Compare with last year's model", "calculate", level=3, points=3)
def generate_exam_2_common_metric(draw: Draw) -> Problem:
    deviance, old_cv_loss = draw.number(0.65, 0.69, 0.002), draw.number(0.335, 0.36, 0.001)
    old_training_loss = round(old_cv_loss - draw.number(0.015, 0.03, 0.001), 3)
    difference = deviance / 2 - old_cv_loss
    wrong_answers = [
        Wrong(
            scoring.FACTOR_OF_TWO,
            deviance - old_cv_loss,
            "Those are two different metrics. Convert one.",
        ),
        Wrong(comparing.REVERSED_DIFFERENCE, -difference, "Take the new model minus the old."),
        Wrong(
            comparing.TRAINING_AGAINST_HELD_OUT,
            deviance / 2 - old_training_loss,
            "A training score can't be set against a cross-validated one.",
        ),
    ]
    return Problem(
        prompt=[
            f"`cv.glmnet` reports a binomial deviance of {deviance:.3f} for one candidate. Last "
            f"year's formula, refitted to the same policies, has a training log loss of "
            f"{old_training_loss:.3f}, and a log loss of {old_cv_loss:.3f} on the same folds.",
            "In a fair comparison, what is the candidate's log loss minus the old model's?",
        ],
        data={"deviance": deviance, "training": old_training_loss, "cross_validated": old_cv_loss},
        answer=Number(difference, 3, wrong_answers, tolerance=0.0005),
        takeaway="A fair comparison has the same held-out rows and the same metric on both sides.",
        hints=["Which of the old model's scores is held out?", "How are the two metrics related?"],
        solution=[
            f"The candidate's log loss is {deviance:.3f} / 2 = {deviance / 2:.3f}. Less "
            f"{old_cv_loss:.3f}, that is **{format_decimal(difference, 3)}**; a negative "
            "difference favors the candidate."
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("exam-2-lapse-probability", "Apply the coefficients", "calculate", level=3, points=5)
def generate_exam_2_lapse_probability(draw: Draw) -> Problem:
    ranges = [(-2.4, -1.8), (0.03, 0.07), (-0.09, -0.04), (0.4, 0.8)]
    coefs = np.array([draw.number(*bounds, 0.01) for bounds in ranges])
    premium_increase, years = draw.integer(6, 15), draw.integer(2, 9)
    eta, apply_inverse_link = (
        coefs @ [1, premium_increase, years, 1],
        get_family("binomial").apply_inverse_link,
    )
    wrong_answers = [
        Wrong(penalties.NO_INVERSE_LINK, eta, "That is the log-odds."),
        Wrong(penalties.WRONG_LINK, exp(eta), "That is the odds. Turn them into a probability."),
        Wrong(
            penalties.PREDICTOR_VALUES_OMITTED,
            apply_inverse_link(coefs.sum()),
            "Multiply each slope by its variable's value.",
        ),
        Wrong(
            penalties.MISMATCHED_OUTCOME,
            apply_inverse_link(-eta),
            "That is the probability of renewing.",
        ),
    ]
    names = ["(Intercept)", "premium_rise", "years_held", "pays_monthly"]
    return Problem(
        prompt=[
            "For a quick quote, the retention team uses a cut-down logistic model.",
            format_table({"Term": names, "Coefficient": coefs}, 2),
            f"What is the probability of a lapse for a customer who pays monthly, has held the "
            f"policy for {years} years, and faces a rise of {premium_increase}% (so `premium_rise` "
            f"= {premium_increase})?",
        ],
        data={"coefs": coefs, "rise": premium_increase, "years": years},
        answer=Number(apply_inverse_link(eta), 3, wrong_answers),
        takeaway="Under a logit link the terms add on the log-odds, and so multiply the odds.",
        hints=["Add up the log-odds first.", "A probability is odds / (1 + odds)."],
        solution=[
            format_steps(
                f"The terms are {format_values(coefs * [1, premium_increase, years, 1])}, which "
                f"sum to {format_decimal(eta)}.",
                f"The odds are exp({format_decimal(eta)}) = {exp(eta):.4f}.",
                f"The probability is {exp(eta):.4f} / {1 + exp(eta):.4f} = "
                f"**{apply_inverse_link(eta):.3f}**.",
            )
        ],
    )


@exercise("exam-2-failed-baseline", "Diagnose the baseline", "read", level=3, points=4)
def generate_exam_2_failed_baseline_v1(draw: Draw) -> Problem:
    policy_count = draw.integer(9, 19)
    estimate = draw.number(-14.9, -13.1, 0.01)
    se = draw.number(330, 480, 0.01)
    wrong_answers = [
        Wrong(
            comparing.CONVERGENCE_TRUSTED,
            "The fit converged, so report that staff policies almost never lapse.",
            "The software only stopped. More iterations would push that estimate further out.",
        ),
        Wrong(
            comparing.FAILURE_AS_WIN,
            "The baseline failed, so report that the elastic net predicts better.",
            "A coefficient that runs away says nothing about which model predicts better.",
        ),
        Wrong(
            comparing.FAILURE_HIDDEN,
            "Drop the staff policies from the baseline alone, and compare as planned.",
            "The two models would then differ by more than the penalty, with no one told.",
        ),
    ]
    expected = "That term has no finite estimate, so report the failure and its cause."
    return Problem(
        prompt=[
            f"None of the {policy_count} policies sold through the staff channel lapsed. The "
            "unpenalized baseline, with the elastic net's terms, reports that it converged. Here "
            "is part of its coefficient table.",
            format_output(
                f"             Estimate Std. Error\nchannelstaff {estimate:8.2f} {se:10.2f}"
            ),
            "What should you do?",
        ],
        data={"policies": policy_count, "estimate": estimate, "se": se},
        answer=Choice(draw, expected, wrong_answers),
        takeaway="You may then pool that level for both models, say so, and compare again.",
        hints=["Which probability best fits a group with no lapses?", "What log-odds is that?"],
        solution=[
            "This is separation. The likelihood keeps rising as that coefficient heads for minus "
            "infinity, and the enormous standard error is the usual sign."
        ],
    )


@exercise("exam-2-failed-baseline", "Diagnose the baseline", "read", level=3, points=4, version=2)
def generate_exam_2_failed_baseline(draw: Draw) -> Problem:
    policy_counts = [draw.integer(1800, 2000), draw.integer(900, 1000), draw.integer(600, 700)]
    lapse_counts = [round(count * draw.number(0.1, 0.14, 0.001)) for count in policy_counts]
    staff_count = draw.integer(9, 19)
    summary = format_rounded_summary(
        ["channelbank", "channelbroker", "channelstaff"],
        compute_separated_summary([*policy_counts, staff_count], lapse_counts, 1),
    )
    wrong_answers = [
        Wrong(
            comparing.CONVERGENCE_TRUSTED,
            "The fit converged, so every row is sound. Report that staff policies almost never "
            "lapse, and compare the models as planned.",
            "The software only stopped. More iterations would push that estimate further out.",
        ),
        Wrong(
            comparing.SEPARATION_OVERSTATED,
            "The fit has broken down, so the bank and broker rows are meaningless too. Report "
            "that channel can't be used in an ordinary GLM.",
            "Only one coefficient runs away. The others equal those of a fit without that level.",
        ),
        Wrong(
            comparing.FAILURE_AS_WIN,
            "Only the last row is unsound, but that is enough. Report that the baseline failed, "
            "so the elastic net predicts better.",
            "A coefficient that runs away is a fact about the fit. It compares no predictions.",
        ),
        Wrong(
            comparing.FAILURE_HIDDEN,
            "Only the last row is unsound. Drop the staff policies from the baseline alone, and "
            "compare the models as planned.",
            "The two models would then differ by more than the penalty, with no one told.",
        ),
    ]
    expected = (
        "One coefficient has no finite estimate. Say so, combine staff with a similar channel in "
        "both models, and run them again."
    )
    return Problem(
        prompt=[
            f"None of the {staff_count} tuning policies sold through the staff channel lapsed, and "
            "the unpenalized baseline has an odd coefficient for them. To look into it, your "
            "assistant fits a logistic `glm` on `channel` alone. R reports that it converged.",
            format_output(f"> {ROUNDED_SUMMARY_CALL}\n{summary}"),
            "What does this show, and what should you do?",
        ],
        data={"policies": staff_count, "other_policies": policy_counts, "lapses": lapse_counts},
        answer=Choice(draw, expected, wrong_answers),
        takeaway="One level without events sends its own coefficient away, and leaves the others.",
        hints=["Which probability best fits a group with no lapses?", "What log-odds is that?"],
        solution=[
            "This is quasi-complete separation. The likelihood keeps rising as the staff "
            "coefficient heads for minus infinity, so the number shown is only where R stopped, "
            "and the enormous standard error is the usual sign. The other rows are sound: they "
            "equal those of a fit without the staff policies. But the model gives those policies "
            f"almost no chance of lapsing, on the evidence of just {staff_count}. Combine staff "
            "with the channel that is most like it in business terms, for both models, and report "
            "the change."
        ],
    )


@exercise("exam-2-stability", "Interpret unstable selections", "write", level=3, points=4)
def generate_exam_2_stability(draw: Draw) -> Problem:
    income_count, sum_insured_count = draw.integer(52, 62), draw.integer(50, 60)
    joint_count = income_count + sum_insured_count - draw.integer(96, 99)
    return Problem(
        prompt=[
            "`income` and `sum_insured` have a correlation of 0.93. A lasso is refitted to 100 "
            f"resamples. It keeps `income` in {income_count}, `sum_insured` in "
            f"{sum_insured_count}, and both in {joint_count}. Its predictions barely change.",
            f"A colleague writes: “There is only a {income_count}% chance that income matters, so "
            "the model can't be trusted.” Reply, and suggest a remedy.",
        ],
        data={"income": income_count, "sum_insured": sum_insured_count, "both": joint_count},
        answer=Written(
            [
                "Notes that at least one is kept in "
                f"{income_count + sum_insured_count - joint_count} of the 100 resamples.",
                "Says that a selection frequency is not the probability that a predictor matters.",
                "Separates unstable selection from stable prediction, and claims no cause.",
                "Suggests a lower α, or combining the two fields.",
            ]
        ),
        hints=["In how many resamples is at least one kept?", "What does the correlation do?"],
        solution=[
            f"At least one of the two is kept in {income_count} + {sum_insured_count} − "
            f"{joint_count} = {income_count + sum_insured_count - joint_count} resamples. They "
            "carry nearly the same information, so small changes in the data decide which the "
            f"lasso uses. The {income_count}% describes that procedure, and is not the chance "
            "that income matters. The predictions are stable; what we can't do is credit either "
            "field alone, or call it a cause. A lower α would tend to keep both with smaller "
            "coefficients, or we could combine them into one measure."
        ],
    )


@exercise("exam-2-test-score", "Report the test score", "choose", level=3, points=3)
def generate_exam_2_test_score(draw: Draw) -> Problem:
    test_loss = draw.number(0.335, 0.35, 0.001)
    ridge_test_loss = test_loss - draw.number(0.002, 0.005, 0.001)
    cv_loss = test_loss - draw.number(0.007, 0.012, 0.001)
    wrong_answers = [
        Wrong(
            leakage.CHOSE_ON_TEST,
            f"Switch to ridge, and report {ridge_test_loss:.3f}.",
            "A score that won a contest on the test set is no longer an independent assessment.",
        ),
        Wrong(
            leakage.TUNING_SCORE_REPORTED,
            f"Keep your choice, and report {cv_loss:.3f}.",
            "That score helped to make the choice, so it tends to flatter it.",
        ),
    ]
    return Problem(
        prompt=[
            f"Your chosen model had a cross-validated log loss of {cv_loss:.3f}. Refitted to all "
            f"the tuning policies, it scores {test_loss:.3f} on the test set. Unasked, your "
            "assistant then scores the other eight candidates there, and finds a ridge model at "
            f"{ridge_test_loss:.3f}. What goes in the report?"
        ],
        data={"cross_validated": cv_loss, "test": test_loss, "ridge": ridge_test_loss},
        answer=Choice(draw, f"Keep your choice, and report {test_loss:.3f}.", wrong_answers),
        takeaway="The test set assesses a choice that is already made.",
        hints=["Which score played no part in any choice?", "The best of nine is partly luck."],
        solution=[
            f"Only {test_loss:.3f} comes from policies that had no say in which model it scores."
        ],
    )


@keep_uniform_tolerance
@exercise("exam-2-cutoff", "Decide whom to call", "calculate", level=3, points=3)
def generate_exam_2_cutoff_v1(draw: Draw) -> Problem:
    cost, retained_percent = 5 * draw.integer(4, 9), draw.choice([20, 25, 30, 40])
    return create_cutoff_problem(cost, retained_percent, 100 * draw.integer(6, 12), [])


@exercise("exam-2-cutoff", "Decide whom to call", "calculate", level=3, points=3, version=2)
def generate_exam_2_cutoff(draw: Draw) -> Problem:
    cost, retained_percent = 5 * draw.integer(5, 9), draw.choice([20, 25, 30, 40])
    policy_value = 100 * draw.integer(6, 10)
    free_true_positive_answer = Wrong(
        leakage.CUTOFF_COST_CASE,
        cost / (cost + retained_percent / 100 * policy_value),
        "That cutoff holds when only a needless call costs anything. Here every call is paid for.",
    )
    return create_cutoff_problem(cost, retained_percent, policy_value, [free_true_positive_answer])


def create_cutoff_problem(
    cost: int, retained_percent: int, policy_value: int, extra_wrong_answers: list[Wrong]
) -> Problem:
    break_even_probability = cost / (retained_percent / 100 * policy_value)
    wrong_answers = [
        Wrong(leakage.DEFAULT_CUTOFF, 0.5, "Nothing makes 0.5 special. The costs set the cutoff."),
        Wrong(
            leakage.CUTOFF_BENEFIT,
            cost / policy_value,
            "A call doesn't keep every customer who would have lapsed.",
        ),
        *extra_wrong_answers,
    ]
    return Problem(
        prompt=[
            f"A retention call costs ${cost}. A trial found that it keeps {retained_percent}% of "
            "the customers who would otherwise lapse, and has no effect on the rest. Each "
            f"customer kept is worth ${policy_value:,}. Above what probability of lapse is a call "
            "worth making?"
        ],
        data={"cost": cost, "percent_kept": retained_percent, "worth": policy_value},
        answer=Number(break_even_probability, 3, wrong_answers),
        takeaway="This rule uses the probabilities as numbers, so their level must be right.",
        hints=["Write a call's expected gain in terms of p.", "Set that equal to its cost."],
        solution=[
            f"A call gains p × {retained_percent / 100} × {policy_value:,} on average, which "
            f"equals {cost} at p = **{break_even_probability:.3f}**. The call is paid for whether "
            "or not the customer would have lapsed, so its cost isn't multiplied by 1 − p."
        ],
    )


@exercise("exam-2-limits", "State the limits", "write", level=3, points=6)
def generate_exam_2_limits(draw: Draw) -> Problem:
    max_observed_rise, max_planned_rise = draw.integer(15, 18), 5 * draw.integer(5, 7)
    return Problem(
        prompt=[
            "The model passed its test. In its data no premium rose by more than "
            f"{max_observed_rise}%, and every policy was sold in person. Next year the company "
            f"plans rises of up to {max_planned_rise}% and a new online channel. The head of "
            "retention asks: “Can we leave it running?”",
            "Write a short reply for this reader, who has no statistical training.",
        ],
        data={"seen": max_observed_rise, "planned": max_planned_rise},
        answer=Written(
            [
                "Gives a clear answer: use it for business like the data, but not unwatched.",
                "Says that the test result speaks only for policies like those tested.",
                f"Flags rises above {max_observed_rise}% as outside its experience.",
                "Flags the online channel as customers whom it has never seen.",
                "Names what to monitor: the mix of policies, and actual against predicted lapses.",
                "Says when to refit and test again, or notes that the calls will change the "
                "lapses.",
            ]
        ),
        hints=["What did the test set look like?", "What would warn you early?"],
        solution=[
            "We can use it for the business that we have now, but we shouldn't leave it "
            "unwatched. It passed its test on policies like last year's. It has never seen a rise "
            f"above {max_observed_rise}% or an online customer, so its figures for those are "
            "guesses. Each month we should check how far the mix of policies has moved, and "
            "compare actual with predicted lapses. Our own calls will lower lapses, so that "
            "comparison needs a small random group whom we don't call. When the new rises and the "
            "online channel have produced enough renewals, or sooner if a gap opens, we should "
            "refit it and test it on fresh policies."
        ],
    )


PARTS = [
    PartDefinition(
        generate_exam_2_stratified_folds,
        Outcome.GLM_SELECTION,
        [Section("04", "Three roles for the data"), Section("05", "Every row is held out once")],
    ),
    PartDefinition(
        generate_exam_2_review_the_code,
        Outcome.GLM_SELECTION,
        [
            Section("04", "Preprocessing inside each fold"),
            Section("05", "Common folds for every alpha"),
        ],
    ),
    PartDefinition(
        generate_exam_2_choose_the_model,
        Outcome.REGULARIZATION,
        [
            Section("06", "One threshold across the grid"),
            Section("06", "Declare what simpler means"),
        ],
    ),
    PartDefinition(
        generate_exam_2_common_metric,
        Outcome.GLM_SELECTION,
        [
            Section("02", "Log loss and deviance"),
            Section("08", "Training scores against validation scores"),
        ],
    ),
    PartDefinition(
        generate_exam_2_lapse_probability, Outcome.COEFFICIENTS, [Section("03", "A GLM in brief")]
    ),
    PartDefinition(
        generate_exam_2_failed_baseline,
        Outcome.GLM_SELECTION,
        [
            Section("08", "Separation and failure to converge"),
            Section("08", "Reporting a failed baseline"),
        ],
    ),
    PartDefinition(
        generate_exam_2_stability,
        Outcome.REGULARIZATION,
        [Section("10", "Joint selection"), Section("10", "A frequency is not importance")],
    ),
    PartDefinition(
        generate_exam_2_test_score,
        Outcome.GLM_SELECTION,
        [Section("11", "The optimism of picking on the test set")],
    ),
    PartDefinition(
        generate_exam_2_cutoff,
        Outcome.PROBLEM_DEFINITION,
        [Section("04", "A cutoff is a choice too"), Section("17", "A cutoff from costs")],
    ),
    PartDefinition(
        generate_exam_2_limits, Outcome.COMMUNICATION, [Section("11", "Limits and monitoring")]
    ),
]
PAPER = Paper("Practice exam 2", [Task(part.exercise.title, [part]) for part in PARTS])
