"""Exercises on reading R's output, and on reproducing it."""

from functools import cache
from itertools import product
from math import exp, log
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
lazy from scipy.linalg import hadamard

from ...core.formatting import format_decimal
from ...core.typing import FloatArray
from ...stats import get_family, get_metric
from ..answers import Choice, Function, Number, Select, Written, Wrong
from ..catalog import Problem, add_version, exercise
from ..draws import Draw
from ..markdown import (
    TableColumns,
    format_bullets,
    format_code,
    format_output,
    format_steps,
    format_table,
)
from ..mistakes import Mistake, penalties, reading_r, scoring, tuning
from .tuning_cases import draw_curve, draw_example_seed, fit_example_grid
lazy from ...data import diabetes
lazy from ...glm import fit_path
lazy from ...model_selection import cv_grid
lazy from ...views import (
    Picture,
    ScoreCurve,
    format_coefficient_table,
    format_cv_table,
    format_path_table,
    r,
)

DEFAULT_LAMBDA_FEEDBACK = "You used lambda.min. Which λ does R take when the call has no s?"
UNEXPLAINED_DEVIANCE_FEEDBACK = (
    "You mixed up the share of deviance that is explained and the share that is left."
)


@add_version(2, fixes_tolerance=True)
@exercise("r-read-the-path", "Read a printed path", "read", level=2)
def generate_r_read_the_path(draw: Draw) -> Problem:
    # With uncorrelated columns, a lasso explains effect² − λ² for each one that it keeps.
    effects = draw.number(2, 4, 0.01) * np.array([1, *draw.numbers(0.3, 0.9, 0.01, 6)])
    null_mse = round((effects**2).sum() * draw.number(1.3, 1.8, 0.1))
    lambdas = effects[0] * 1e-4 ** (np.arange(12) / 99)
    gains = np.maximum(effects**2 - lambdas[:, None] ** 2, 0)
    nonzero = (gains > 0).sum(axis=1)
    percent_explained = (100 * gains.sum(axis=1) / null_mse).round(2)
    max_nonzero = draw.integer(3, 5)
    eligible_rows = np.flatnonzero(nonzero == max_nonzero)
    draw.require(
        len(eligible_rows) > 1 and max_nonzero - 1 in nonzero and nonzero[-1] > max_nonzero
    )
    first_row = eligible_rows[0]
    last_row = eligible_rows[-1]
    training_mses = null_mse * (1 - percent_explained / 100)
    wrong_answers = [
        Wrong(
            reading_r.WRONG_ROW,
            (first_row + 1, training_mses[first_row]),
            "That row is within the limit, but so is another that fits better.",
        ),
        Wrong(
            reading_r.INTERCEPT_COUNT,
            (first_row, training_mses[first_row - 1]),
            "Df doesn't count the intercept, so the limit allows a later row.",
        ),
        Wrong(
            reading_r.PERCENT_DEV,
            (last_row + 1, null_mse - training_mses[last_row]),
            UNEXPLAINED_DEVIANCE_FEEDBACK,
        ),
    ]
    path: Any = SimpleNamespace(
        lambdas=lambdas, nonzero=nonzero, deviance_explained=percent_explained / 100
    )
    return Problem(
        prompt=[
            "These are the first rows that R prints for a Gaussian lasso on numeric predictors. "
            f"The model with only an intercept has a training MSE of {null_mse}.",
            format_output("\n".join(format_path_table(path))),
            f"Of the rows shown that use at most {max_nonzero} predictors, which fits the "
            "training data best? Give its row number and its training MSE.",
        ],
        data={
            "df": nonzero,
            "percent_dev": percent_explained,
            "null_mse": null_mse,
            "limit": max_nonzero,
        },
        answer=Number(
            (last_row + 1, training_mses[last_row]), 2, wrong_answers, names=("row", "MSE")
        ),
        takeaway=(
            "%Dev is training fit. It rises as λ falls, so it can't tell you which λ predicts best."
        ),
        hints=[
            "Df is the number of nonzero coefficients, without the intercept.",
            "%Dev is the percentage of the null deviance that the fit removes.",
        ],
        solution=[
            format_steps(
                f"The last row with a Df of {max_nonzero} is row **{last_row + 1}**, whose %Dev is "
                f"{percent_explained[last_row]:.2f}.",
                f"The Gaussian deviance is squared error, so the MSE is {null_mse} × (1 − "
                f"{percent_explained[last_row] / 100:.4f}) = **{training_mses[last_row]:.2f}**.",
            )
        ],
    )


def draw_cv_output(draw: Draw, measure: str) -> tuple[str, int, int, int]:
    """Return a binomial cv.glmnet's output, x's column count, and Nonzero at min and at 1se."""
    metric = get_metric(measure, get_family("binomial"))
    base_score, step = (0.7, -0.0002) if metric.higher_is_better else (0.9, 0.0005)
    lambdas, means, ses, best_index, choice_index = draw_curve(
        draw, base_score + draw.number(0, 0.1, 0.0001), step
    )[:5]
    nonzero = np.cumsum(draw.integers(1, 3, len(lambdas)))
    curve = ScoreCurve(lambdas / 10, means, ses, nonzero, means, best_index, choice_index)
    lines = format_cv_table(curve, metric)
    return (
        format_output("\n".join(lines)),
        nonzero[-1] + draw.integer(2, 6),
        nonzero[best_index],
        nonzero[choice_index],
    )


@exercise("r-count-the-dots", "Numbers and dots", "read", level=1)
def generate_r_coefficient_counts(draw: Draw) -> Problem:
    summary, column_count, lambda_min_nonzero, one_se_nonzero = draw_cv_output(draw, "deviance")
    wrong_answers = [
        Wrong(
            reading_r.DEFAULT_LAMBDA,
            (lambda_min_nonzero + 1, column_count - lambda_min_nonzero),
            DEFAULT_LAMBDA_FEEDBACK,
        ),
        Wrong(
            reading_r.DEFAULT_LAMBDA,
            (lambda_min_nonzero, column_count - lambda_min_nonzero),
            f"{DEFAULT_LAMBDA_FEEDBACK} Remember the intercept too.",
        ),
        Wrong(
            reading_r.INTERCEPT_COUNT,
            (one_se_nonzero, column_count - one_se_nonzero),
            "coef lists the intercept too, and Nonzero doesn't count it.",
        ),
        Wrong(
            reading_r.INTERCEPT_COUNT,
            (one_se_nonzero, column_count + 1 - one_se_nonzero),
            "Nonzero doesn't count the intercept, which coef shows as a number.",
        ),
        Wrong(
            penalties.COUNTED_ZEROS,
            (column_count - one_se_nonzero + 1, one_se_nonzero),
            "Nonzero counts the coefficients that are kept, and a dot is one that is dropped.",
        ),
    ]
    return Problem(
        prompt=[
            f"`cv` is a lasso for lapses, from `cv.glmnet`, and its matrix `x` has {column_count} "
            "columns. `print(cv)` shows:",
            summary,
            "You type `coef(cv)`. How many of its rows show a number, and how many a dot?",
        ],
        data={
            "columns": column_count,
            "nonzero": {"min": lambda_min_nonzero, "1se": one_se_nonzero},
        },
        answer=Number(
            (one_se_nonzero + 1, column_count - one_se_nonzero),
            None,
            wrong_answers,
            names=("numbers", "dots"),
        ),
        takeaway="Without s, coef uses lambda.1se. Its first row is the intercept.",
        hints=[
            "Which of the two rows is R's default?",
            "`coef` has a row for each column of `x`, and one more.",
        ],
        solution=[
            f"The default is `lambda.1se`, where Nonzero is {one_se_nonzero}. With the intercept, "
            f"that makes **{one_se_nonzero + 1}** numbers. The other {column_count} − "
            f"{one_se_nonzero} = **{column_count - one_se_nonzero}** rows are dots."
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("r-what-predict-returns", "What predict returns", "calculate", level=3)
def generate_r_what_predict_returns(draw: Draw) -> Problem:
    names = ["(Intercept)", "tenure", "increase", "channelonline", "paymentmonthly"]
    lambda_min_coefs = np.array(
        [
            -draw.number(1.6, 2.2, 0.01),
            -draw.number(0.06, 0.09, 0.001),
            draw.number(0.06, 0.09, 0.001),
            draw.number(0.3, 0.6, 0.01),
            draw.number(0.1, 0.2, 0.01),
        ]
    )
    one_se_coefs = (lambda_min_coefs * [0.9, *draw.numbers(0.4, 0.7, 0.05, 3), 0]).round(3)
    tenure, increase, online_flag = draw.integer(2, 9), draw.integer(4, 12), draw.integer(0, 1)
    row = np.array([1, tenure, increase, online_flag, 1])
    eta, lambda_min_eta = one_se_coefs @ row, lambda_min_coefs @ row
    p, lambda_min_p = 1 / (1 + exp(-eta)), 1 / (1 + exp(-lambda_min_eta))
    flipped_dummy_eta = eta + (1 - 2 * online_flag) * one_se_coefs[3]
    wrong_answers = [
        Wrong(reading_r.DEFAULT_LAMBDA, (lambda_min_eta, lambda_min_p), DEFAULT_LAMBDA_FEEDBACK),
        Wrong(
            reading_r.DEFAULT_SCALE, (p, p), "Without type, predict stays on the scale of the link."
        ),
        Wrong(
            penalties.WRONG_LINK,
            (eta, exp(eta)),
            "Your second number is the odds, and not the probability.",
        ),
        Wrong(
            reading_r.DUMMY_CODING,
            (flipped_dummy_eta, 1 / (1 + exp(-flipped_dummy_eta))),
            "channelonline is 1 for a policy sold online, and 0 for the reference level.",
        ),
    ]
    terms_text = " ".join(
        f"{'−' if b < 0 else '+'} {format_decimal(abs(b))} × {x}"
        for b, x in zip(one_se_coefs[1:4], row[1:4], strict=True)
    )
    return Problem(
        prompt=[
            "`cv` is a binomial lasso for lapses, from `cv.glmnet`. Here are its coefficients at "
            "both of the usual values of λ.",
            format_output(
                "\n".join(
                    format_coefficient_table(
                        names, [("lambda.min", lambda_min_coefs), ("lambda.1se", one_se_coefs)]
                    )
                )
            ),
            f"`new_x` is one policy, with `tenure` {tenure} and `increase` {increase}. It was "
            f"sold {'online' if online_flag else 'by an agent'}, and is paid monthly. What do "
            "these two calls return?",
            format_code('predict(cv, new_x)\npredict(cv, new_x, type = "response")', "r"),
        ],
        data={"lambda_min": lambda_min_coefs, "lambda_1se": one_se_coefs, "row": row},
        answer=Number((eta, p), 3, wrong_answers, names=("first", "second")),
        takeaway="Unless told otherwise, predict uses lambda.1se and returns the linear predictor.",
        hints=[
            "Neither call names `s`, so both use R's default λ. A dot is zero.",
            "The default `type` is the link: here, the log odds.",
        ],
        solution=[
            format_steps(
                "Both calls use `lambda.1se`. The first gives the log odds: "
                f"{format_decimal(one_se_coefs[0])} {terms_text} = **{format_decimal(eta, 3)}**.",
                f"The second gives the probability: 1 / (1 + exp({format_decimal(-eta, 3)})) = "
                f"**{p:.3f}**.",
            )
        ],
    )


def plot_lasso_path(effects: FloatArray, coefs: FloatArray, sign: int) -> Picture:
    """Plot a lasso on orthogonal columns with standardized slopes `effects`, raw ones `coefs`."""
    columns = hadamard(8)[:, 1:6]
    X, y = columns[:, :4] * effects / coefs, columns @ [*effects, 3]
    path_descriptions = "; ".join(
        f"path {index + 1} meets zero at {format_decimal(sign * log(effect), 1)} and ends near "
        f"{format_decimal(coef)}"
        for index, (effect, coef) in enumerate(zip(effects, coefs, strict=True))
    )
    alt = f"Four coefficients against {'Log(λ)' if sign == 1 else '−Log(λ)'}: {path_descriptions}."
    return r.plot(fit_path(X, y), sign_lambda=sign, label=True, alt=alt)


@exercise("r-read-the-path-plot", "The last one standing", "read", level=2)
def generate_r_read_the_path_plot(draw: Draw) -> Problem:
    last_dropped_column, largest_coef_column, first_dropped_column, second_dropped_column = (
        column_order
    ) = draw.shuffled(range(4))
    effects, coefs, sign = np.empty(4), np.empty(4), draw.choice([1, -1])
    effects[column_order] = draw.number(3, 6, 0.5) * np.array([1, 0.4, 0.08, 0.18])
    coefs[column_order] = draw.choice([1, -1]) * np.array(
        [draw.choice([1.2, -0.8]), draw.number(2.6, 3.2, 0.1), 0.6, -1.7]
    )
    wrong_answers = [
        Wrong(
            penalties.UNSTANDARDIZED_COEFFICIENTS,
            f"Predictor {largest_coef_column + 1}",
            "That has the largest coefficient, but the plot shows each in its predictor's own "
            "units. See where the paths meet zero.",
        ),
        Wrong(
            reading_r.PATH_AXIS,
            f"Predictor {first_dropped_column + 1}",
            "That is the first to be dropped as λ grows. Check which way the axis runs.",
        ),
        Wrong(
            reading_r.ENTRY_ORDER,
            f"Predictor {second_dropped_column + 1}",
            "Other paths are still away from zero where that one meets it.",
        ),
    ]
    return Problem(
        prompt=[
            "Below is R's plot of a lasso's coefficients. Each path is labeled with its "
            "predictor's number. You raise λ until only one predictor is left. Which is it?"
        ],
        data={
            "axis": "Log(λ)" if sign == 1 else "-Log(λ)",
            "meets_zero_at": (sign * np.log(effects)).round(1),
        },
        figure=lambda: plot_lasso_path(effects, coefs, sign),
        answer=Choice(draw, f"Predictor {last_dropped_column + 1}", wrong_answers),
        takeaway=(
            "R plots coefficients in their own units, so the largest needn't be the last to go."
        ),
        hints=[
            "The counts along the top fall as λ grows.",
            "Follow each path from its label to where it meets zero.",
        ],
        solution=[
            f"Here λ grows toward the {'right' if sign == 1 else 'left'}. Going that way, the "
            f"paths reach zero in the order {first_dropped_column + 1}, "
            f"{second_dropped_column + 1}, {largest_coef_column + 1} and, last, "
            f"**{last_dropped_column + 1}**."
        ],
    )


def plot_tuning_curve(seed: int, sign: int) -> Picture:
    return r.plot(fit_example_grid(seed), alpha=1, sign_lambda=sign)


@add_version(2)
@exercise("r-lambda-from-the-plot", "From the axis to λ", "read", level=3)
def generate_r_lambda_from_the_plot(draw: Draw) -> Problem:
    seed, sign = draw_example_seed(draw), draw.choice([1, -1])
    grid = fit_example_grid(seed)
    log_lambdas = {
        "lambda.min": round(log(grid.lambda_min(1)), 1),
        "lambda.1se": round(log(grid.lambda_1se(1)), 1),
    }
    target_rule, other_rule = draw.shuffled(list(log_lambdas))
    log_lambda = log_lambdas[target_rule]
    option_lambdas = [
        exp(log_lambda),
        exp(log_lambdas[other_rule]),
        exp(-log_lambda),
        10**log_lambda,
    ]
    draw.require(np.diff(np.sort(np.log(option_lambdas))).min() > 0.45)
    expected, *wrong_options = (f"About {value:.2g}" for value in option_lambdas)
    wrong_answers = [
        Wrong(
            tuning.MINIMUM_FOR_CHOICE,
            wrong_options[0],
            "That is the other dotted line. Which of the two is at the lowest point of the curve?",
        ),
        Wrong(
            reading_r.TUNING_PLOT_AXIS,
            wrong_options[1],
            "Check the sign: read the axis label, and then the number under the line.",
        ),
        Wrong(reading_r.TUNING_PLOT_AXIS, wrong_options[2], "R's Log is the natural logarithm."),
        Wrong(
            reading_r.TUNING_PLOT_AXIS,
            f"About {format_decimal(sign * log_lambda)}",
            "That is the line's place on the axis, and the axis doesn't show λ itself.",
        ),
    ]
    axis = "Log(λ)" if sign == 1 else "−Log(λ)"
    line_description = (
        "at the lowest point of the curve"
        if target_rule == "lambda.min"
        else "on the side with fewer predictors"
    )
    return Problem(
        prompt=[
            f"Below is R's plot of a lasso that was tuned by `cv.glmnet`. What is `{target_rule}`?"
        ],
        data={
            "axis": axis,
            "lines": sorted(sign * position for position in log_lambdas.values()),
            "asked": target_rule,
        },
        figure=lambda: plot_tuning_curve(seed, sign),
        answer=Choice(draw, expected, wrong_answers),
        takeaway=(
            "Versions of glmnet draw this axis in opposite directions, so read its label first."
        ),
        hints=[
            "One dotted line is at the minimum, and the other at a stronger penalty.",
            "Read the line's place, and undo what the axis label says.",
        ],
        solution=[
            f"`{target_rule}` is the dotted line {line_description}, at {axis} ≈ "
            f"{format_decimal(sign * log_lambda)}. So λ ≈ exp({format_decimal(log_lambda)}) ≈ "
            f"**{exp(log_lambda):.2g}**."
        ],
    )


@exercise("r-which-call", "Which call printed this?", "choose", level=2)
def generate_r_which_call(draw: Draw) -> Problem:
    measure, other_measure = draw.shuffled(["deviance", "auc"])
    summary, column_count, lambda_min_nonzero, _ = draw_cv_output(draw, measure)
    measure_descriptions = {
        "deviance": "the binomial family's default",
        "auc": "AUC, which must be asked for",
    }
    measure_arguments = {"deviance": "", "auc": ', type.measure = "auc"'}
    alpha_argument, family_argument = draw.choice(["", ", alpha = 0.5"]), ', family = "binomial"'

    def format_call(*arguments: str) -> str:
        return f"`cv.glmnet(x, y{''.join(arguments)}, lambda = lams)`"

    wrong_answers = [
        Wrong(
            penalties.RIDGE_FOR_LASSO,
            format_call(family_argument, ", alpha = 0", measure_arguments[measure]),
            "That is ridge. What would its Nonzero column show?",
        ),
        Wrong(
            reading_r.TYPE_MEASURE,
            format_call(family_argument, alpha_argument, measure_arguments[other_measure]),
            "Read the Measure line. Without type.measure, a binomial fit is scored by deviance.",
        ),
        Wrong(
            reading_r.TYPE_MEASURE,
            format_call(family_argument, ", alpha = 0", measure_arguments[other_measure]),
            "Check that call against the Measure line, and against the Nonzero column.",
        ),
        Wrong(
            reading_r.DEFAULT_FAMILY,
            format_call(draw.choice([alpha_argument, ", alpha = 0"])),
            "With no family, R fits a Gaussian model and prints Mean-Squared Error.",
        ),
    ]
    expected = format_call(family_argument, alpha_argument, measure_arguments[measure])
    return Problem(
        prompt=[
            f"`y` is 1 for a lapse and 0 otherwise, `x` has {column_count} columns, none of them "
            "constant, and `lams` holds the λ values to try. Which call could have given this "
            "result?",
            summary,
        ],
        data={"printout": summary, "columns": column_count},
        answer=Choice(draw, expected, wrong_answers),
        takeaway="The Measure line shows type.measure, and a dropped column rules out ridge.",
        hints=[
            "R's defaults are the Gaussian family, `alpha = 1` and the family's deviance.",
            "Compare Nonzero with the number of columns.",
        ],
        solution=[
            f"Only {lambda_min_nonzero} of {column_count} columns are kept at `lambda.min`, so α "
            f"is above 0. The measure is {measure_descriptions[measure]}. That leaves {expected}."
        ],
    )


@exercise("r-python-twin", "Find the Python twin", "choose", level=1)
def generate_r_equivalent_call(draw: Draw) -> Problem:
    alpha, lam = draw.choice([1, 1, 0.25, 0.75]), draw.number(0.02, 0.09, 0.01)
    family = draw.choice(["binomial", "poisson"])

    def format_call(alpha: float, lam: float, family: str = f'family="{family}", ') -> str:
        return f"`h.fit_path(X, y, {family}alpha={alpha}, lambdas=[{lam}])`"

    wrong_answers = [
        Wrong(
            penalties.ALPHA_FOR_LAMBDA,
            format_call(lam, alpha),
            "In scikit-learn, alpha is the penalty's strength. In helpers it means what it does "
            "in R.",
        ),
        Wrong(
            penalties.RIDGE_FOR_LASSO,
            format_call(1 - alpha, lam),
            "In both, alpha is the lasso's share, and R's default is the lasso.",
        ),
    ]
    # Every penalty comes with and without the family, so the right call isn't the most typical.
    wrong_answers += [
        Wrong(
            reading_r.DEFAULT_FAMILY,
            format_call(*penalty, ""),
            "Neither program guesses the family from y. The default is Gaussian.",
        )
        for penalty in [(alpha, lam), (lam, alpha), (1 - alpha, lam)]
    ]
    alpha_argument = "" if alpha == 1 else f", alpha = {alpha}"
    return Problem(
        prompt=[
            format_code(f'glmnet(x, y, family = "{family}"{alpha_argument}, lambda = {lam})', "r"),
            "`X` holds the same numbers as `x`. Which Python call fits the same model as this R "
            "call?",
        ],
        data={"family": family, "alpha": alpha, "lam": lam},
        answer=Choice(draw, format_call(alpha, lam), wrong_answers),
        takeaway="α and λ mean the same in helpers as in glmnet, and are on the same scale.",
        hints=["Match the family, α and λ in turn.", "If R's call names no `alpha`, it is 1."],
        solution=[
            f"The R call has the {family} family, α = {alpha} and λ = {lam}, so its twin is "
            f"{format_call(alpha, lam)}."
        ],
    )


class TuningSetting(NamedTuple):
    """A setting that must agree between R and Python."""

    mistake: Mistake
    r_text: str
    equivalent_python_text: str
    different_python_text: str
    explanation: str


@exercise("r-why-they-differ", "Why R and Python differ", "flaw", level=3)
def generate_r_why_they_differ(draw: Draw) -> Problem:

    settings = {
        "Folds": TuningSetting(
            reading_r.SAME_FOLDS,
            "drawn after `set.seed(1)`, numbered 1 to 5",
            "read from R's `foldid`, renumbered 0 to 4",
            "`folds=5, seed=1`",
            "the same seed gives different folds in different programs",
        ),
        "λ values": TuningSetting(
            reading_r.SAME_LAMBDAS,
            "`lambda = c(1, 0.1, 0.01)`",
            "`lambdas=[0.01, 0.1, 1]`",
            "its default path",
            "a different set of λ values is a different set of candidates",
        ),
        "Region's dummies": TuningSetting(
            reading_r.REFERENCE_LEVEL,
            "for north and south, against east",
            "for south and north, against east",
            "for east and north, against south",
            "the penalty shrinks each level toward the reference, so another reference is another "
            "model",
        ),
    }
    differing_names = draw.sample(list(settings), 2)
    python_cells = [
        setting.different_python_text if name in differing_names else setting.equivalent_python_text
        for name, setting in settings.items()
    ]
    omission_mistakes = [
        Wrong(
            settings[name].mistake,
            name,
            "You left out a setting that changes the candidates, or the rows that score them. Ask "
            "what each program really does.",
        )
        for name in differing_names
    ]
    selection_mistakes = [
        Wrong(
            setting.mistake,
            name,
            f"{name}: the two are written differently, but come to the same thing.",
        )
        for name, setting in settings.items()
        if name not in differing_names
    ]
    selection_mistakes.append(
        Wrong(
            penalties.DEFAULT_STANDARDIZATION,
            "Mileage's unit",
            "Both programs standardize each column, so its unit changes no prediction.",
        )
    )
    columns: TableColumns = {
        "Setting": [*settings, "Mileage's unit"],
        "R": [*(setting.r_text for setting in settings.values()), "miles"],
        "Python": [*python_cells, "thousands of miles"],
    }
    return Problem(
        prompt=[
            "Two analysts tune a Gaussian lasso on the same rows, one with `cv.glmnet` and one "
            "with `h.cv_grid`. Their lowest cross-validated errors differ by more than rounding.",
            format_table(columns),
            "Which settings could be the cause?",
        ],
        data={"python": dict(zip(settings, python_cells, strict=True))},
        answer=Select(draw, omission_mistakes, selection_mistakes),
        takeaway=(
            "With the same folds, λ values and reference levels, Python agrees with an R fit that "
            "has fully converged."
        ),
        hints=[
            "Labels and order change nothing.",
            "Would each program fit the same models to the same rows?",
        ],
        solution=[
            format_bullets(
                f"**{name}**: {settings[name].explanation}." for name in differing_names
            ),
            "The other two differ only in labels, order or units.",
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("r-change-the-reference", "Another reference level", "calculate", level=3)
def generate_r_change_the_reference(draw: Draw) -> Problem:
    intercept = draw.number(8, 15, 0.1)
    north_coef = draw.number(0.4, 1.5, 0.1)
    south_coef = draw.number(2, 4, 0.1)
    north_coef *= draw.choice([1, -1])
    expected = (intercept + south_coef, -south_coef, north_coef - south_coef)
    wrong_answers = [
        Wrong(
            reading_r.REFERENCE_LEVEL,
            (intercept, -south_coef, north_coef - south_coef),
            "The intercept is the prediction for the reference level, so it changes too.",
        ),
        Wrong(
            reading_r.REFERENCE_LEVEL,
            (intercept + south_coef, -south_coef, north_coef),
            "North is now measured against south, and no longer against east.",
        ),
        Wrong(
            reading_r.LEVEL_CONTRAST,
            (intercept + south_coef, south_coef, south_coef - north_coef),
            "Each coefficient is its level's prediction minus the reference's.",
        ),
        Wrong(
            reading_r.LEVEL_CONTRAST,
            (intercept + south_coef, intercept, intercept + north_coef),
            "Those are the regions' predictions. A coefficient is a difference from the reference.",
        ),
    ]
    return Problem(
        prompt=[
            "Region is the only predictor of a Gaussian model with λ = 0. R takes the first level "
            "in alphabetical order, east, as the reference.",
            format_table(
                {
                    "Term": ["(Intercept)", "regionnorth", "regionsouth"],
                    "Coefficient": [intercept, north_coef, south_coef],
                },
                1,
            ),
            "A Python study takes the most common level, south, as the reference. What are its "
            "intercept, and its coefficients for east and north?",
        ],
        data={"intercept": intercept, "north": north_coef, "south": south_coef},
        answer=Number(
            expected, 1, wrong_answers, tolerance=0.01, names=("intercept", "east", "north")
        ),
        takeaway=(
            "At λ = 0 the predictions are the same. A penalty shrinks these differences, so with "
            "one, the reference changes the predictions too."
        ),
        hints=[
            "Work out R's prediction for each region.",
            "The new coefficients must give the same three predictions.",
        ],
        solution=[
            format_steps(
                f"R predicts {intercept:.1f} for east, {intercept + north_coef:.1f} for north and "
                f"{expected[0]:.1f} for south.",
                f"The new intercept is south's prediction, **{expected[0]:.1f}**.",
                f"Subtract it from the others: east is **{format_decimal(expected[1], 1)}**, and "
                f"north **{format_decimal(expected[2], 1)}**.",
            )
        ],
    )


def compute_percent_deviance(y: FloatArray, fitted: FloatArray) -> float:
    return float(100 * (1 - ((y - fitted) ** 2).mean() / y.var()))


@add_version(2)
@exercise("r-percent-dev-function", "Write R's %Dev", "code", level=2)
def generate_r_percent_dev_function(draw: Draw) -> Problem:
    responses = [draw.numbers(5, 30, 1, size) for size in (4, 6, 9)]
    draw.require(all(y.std() > 4 for y in responses))
    cases = [
        (y, ((y + y.mean()) / 2 + draw.numbers(-1, 1, 0.1, len(y))).round(1)) for y in responses
    ]
    wrong_answers = [
        Wrong(
            reading_r.PERCENT_DEV,
            lambda y, fitted: 100 - compute_percent_deviance(y, fitted),
            UNEXPLAINED_DEVIANCE_FEEDBACK,
        ),
        Wrong(
            reading_r.PERCENT_DEV,
            lambda y, fitted: compute_percent_deviance(y, fitted) / 100,
            "That is a share. R prints a percentage.",
        ),
        Wrong(
            reading_r.PERCENT_DEV,
            lambda y, fitted: 100 * (1 - ((y - fitted) ** 2).sum() / (y**2).sum()),
            "Your null model predicts zero. It should have an intercept.",
        ),
        Wrong(
            reading_r.PERCENT_DEV,
            lambda y, fitted: 100 * ((fitted - y.mean()) ** 2).sum() / len(y) / y.var(),
            "That shortcut holds for least squares without a penalty. Work from the residuals.",
        ),
    ]
    if draw.version >= 2:
        wrong_answers += [
            Wrong(
                reading_r.PERCENT_DEV,
                lambda y, fitted: 100 * np.corrcoef(y, fitted)[0, 1] ** 2,
                "A squared correlation ignores the shrinkage. Work from the residuals.",
            ),
            Wrong(
                reading_r.PERCENT_DEV,
                lambda y, fitted: 100 * (1 - ((y - fitted) ** 2).mean() / y.var(ddof=1)),
                "You divided one sum of squares by n, and the other by n − 1.",
            ),
            Wrong(
                reading_r.PERCENT_DEV,
                lambda y, fitted: 100 * (1 - ((y - fitted) ** 2).mean() ** 0.5 / y.std()),
                "You compared RMSEs. A deviance is a sum of squares, with no root.",
            ),
            Wrong(
                reading_r.PERCENT_DEV,
                lambda y, fitted: 100 * (1 - abs(y - fitted).sum() / abs(y - y.mean()).sum()),
                "The Gaussian deviance squares the residuals.",
            ),
        ]
    return Problem(
        prompt=[
            "`y` and `fitted` are NumPy arrays: the training responses, and a Gaussian lasso's "
            "predictions of them. Return the number that R would print under `%Dev`.",
            "The Gaussian deviance is the sum of squared residuals. The null deviance is that of "
            "the model with only an intercept. Arrays have `.sum()` and `.mean()`.",
        ],
        data={"cases": cases},
        answer=Function("percent_dev", compute_percent_deviance, cases, wrong_answers),
        takeaway="For the Gaussian family, %Dev is the training R², as a percentage.",
        hints=[
            "The null model predicts `y.mean()` for every row.",
            "What percentage of the null deviance has the fit removed?",
        ],
        solution=[
            format_code("""
                def percent_dev(y, fitted):
                    deviance = ((y - fitted) ** 2).sum()
                    null_deviance = ((y - y.mean()) ** 2).sum()
                    return 100 * (1 - deviance / null_deviance)
            """)
        ],
    )


LAMBDAS = [20, 10, 5, 2, 1, 0.5]
# In each case, every wrong answer differs from the 1se row.
ALPHAS_AND_FOLD_COUNTS = list(product((1, 0.75, 0.5, 0.25), (4, 5, 6, 8, 10)))


@cache
def compute_diabetes_lambda_and_mse(
    alpha: float, fold_count: int, same_folds: bool = True, rule: str = "1se"
) -> tuple[float, float]:
    """Return the Lambda and Measure in the `rule` row of R's output."""
    X, y = diabetes()
    folds = np.arange(len(y)) % fold_count if same_folds else fold_count
    grid = cv_grid(X, y, [alpha], folds, lambdas=LAMBDAS, workers=1, progress=False)
    lam = grid.lambda_1se() if rule == "1se" else grid.lambda_min()
    return lam, grid.curves[alpha].mean[LAMBDAS.index(lam)]


@add_version(2, fixes_tolerance=True)
@exercise("r-reproduce-the-call", "Reproduce an R call", "analyse", level=3)
def generate_r_reproduce_the_call(draw: Draw) -> Problem:
    if draw.version == 1:
        alpha, fold_count = draw.choice([1, 0.5]), draw.choice([4, 5, 6, 8])
    else:
        alpha, fold_count = draw.choose_case(ALPHAS_AND_FOLD_COUNTS)
    lam, measure = expected = compute_diabetes_lambda_and_mse(alpha, fold_count)
    wrong_answers = [
        Wrong(
            reading_r.SAME_FOLDS,
            compute_diabetes_lambda_and_mse(alpha, fold_count, False),
            "You let Python draw its own folds. Give it the fold of each row.",
        ),
        Wrong(
            tuning.MINIMUM_FOR_CHOICE,
            compute_diabetes_lambda_and_mse(alpha, fold_count, rule="min"),
            "That is the min row.",
        ),
        Wrong(
            penalties.RIDGE_FOR_LASSO,
            compute_diabetes_lambda_and_mse(0, fold_count),
            "That is ridge. Check which α the R call uses.",
        ),
        Wrong(
            scoring.RMSE_FOR_MSE, (lam, measure**0.5), "R's measure is the MSE, and not its root."
        ),
    ]
    alpha_argument = "" if alpha == 1 else f"alpha = {alpha}, "
    lambdas_text = ", ".join(map(str, LAMBDAS))
    return Problem(
        prompt=[
            "A colleague has the 442 rows of `X, y = h.data.diabetes()` in R, in the same order.",
            format_code(
                f"""
                foldid <- rep(1:{fold_count}, length.out = 442)
                lams <- c({lambdas_text})
                print(cv.glmnet(x, y, {alpha_argument}foldid = foldid, lambda = lams))
            """,
                "r",
            ),
            "Use `h.cv_grid` to find the Lambda and the Measure in the `1se` row of the printout. "
            "In Python, `([1, 2, 3] * 442)[:442]` is R's `rep(1:3, length.out = 442)`.",
        ],
        data={"alpha": alpha, "folds": fold_count, "lambdas": LAMBDAS},
        answer=Number(expected, 0, wrong_answers, exact=["Lambda"], names=("Lambda", "Measure")),
        takeaway="With the same folds and λ values, Python gives R's table.",
        hints=[
            "`h.cv_grid` takes `alphas`, `lambdas`, and a fold for each row as `folds`.",
            "`h.r.print(grid)` prints it as R does.",
        ],
        solution=[
            format_code(f"""
                foldid = ({list(range(1, fold_count + 1))} * 442)[:442]
                grid = h.cv_grid(X, y, alphas=[{alpha}], folds=foldid, lambdas=[{lambdas_text}])
                h.r.print(grid)
            """),
            f"The `1se` row has a Lambda of **{format_decimal(lam)}** and a Measure of "
            f"**{measure:.0f}**.",
        ],
    )


@exercise("r-rewrite-for-the-reader", "Rewrite it for the reader", "write", level=3)
def generate_r_rewrite_for_the_reader(draw: Draw) -> Problem:
    names = ["(Intercept)", "prior_claims", "sprinklerYes", "floors", "alarmYes"]
    coefs = np.array(
        [
            -draw.number(2, 2.6, 0.001),
            draw.number(0.15, 0.3, 0.001),
            -draw.number(0.25, 0.45, 0.001),
            0,
            0,
        ]
    )
    percent_increase = round(100 * (exp(coefs[1]) - 1))
    percent_decrease = round(100 * (1 - exp(coefs[2])))
    return Problem(
        prompt=[
            "A Poisson lasso predicts the yearly number of claims on commercial buildings. The "
            "test set is still sealed.",
            format_output("\n".join(format_coefficient_table(names, [("lambda.1se", coefs)]))),
            "Your assistant drafts this for the head of underwriting, who wants a short "
            "application form and is no statistician: “We select lambda.1se, whose deviance is "
            f"within one SE of the minimum. Sprinklers cut claims by {-100 * coefs[2]:.0f}%. "
            "Floors and alarms are proven irrelevant.”",
            "Rewrite the recommendation so that it is correct, and suits its reader.",
        ],
        data={"coefs": coefs},
        answer=Written(
            [
                "Leads with the recommendation, and ties it to the short form.",
                "Says in plain words that it predicted nearly as well as the best model tried.",
                f"Converts the coefficients: about {percent_increase}% more for each prior claim, "
                f"and {percent_decrease}% fewer with sprinklers.",
                "Claims no cause, and doesn't call the dropped fields irrelevant.",
                "Gives a next step: one check on the sealed test set.",
            ]
        ),
        hints=[
            "Under a log link, a coefficient b multiplies the prediction by exp(b).",
            "What does a dot show, and what doesn't it?",
        ],
        solution=[
            "I recommend a model that needs only two answers on the form: the number of prior "
            "claims, and whether there are sprinklers. On buildings held back from fitting, it "
            "predicted nearly as well as the best model that we tried. Other things being equal, "
            f"it expects about {percent_increase}% more claims for each prior claim, and about "
            f"{percent_decrease}% fewer where there are sprinklers. That is a pattern in our "
            "book, and doesn't show what installing sprinklers would do. Floors and alarms added "
            "too little to earn a place, though they may still matter. Before we change the form, "
            "I will check the model once on buildings that we have kept aside."
        ],
    )
