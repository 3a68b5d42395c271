"""Exercises on assessing a model once, recording it and watching it in use."""

from functools import cache
from math import sqrt
from typing import NamedTuple

import numpy as np

from ...core.formatting import format_decimal
from ...stats import mae, mse, rmse
from ..answers import Choice, Function, Number, Select, Written, Wrong
from ..catalog import Problem, add_version, exercise
from ..draws import Draw
from ..markdown import format_bullets, format_code, format_steps, format_table, format_values
from ..mistakes import deployment, leakage, scoring, tuning
from .flaws import Flaw, generate_flaw_problem
lazy from ...data import policies
lazy from ...workflow import Study

ACTUAL = [20, 30, 40, 50]
PREDICTED = {"Ridge": [22, 29, 42, 48], "Elastic net": [21, 31, 38, 52], "Lasso": [19, 34, 35, 55]}
CHOSE_ON_TEST_FEEDBACK = (
    "That is the best of the test scores. Picking it lets the test set make the choice."
)
TUNING_SCORE_FEEDBACK = (
    "That comes from the cross-validation that made the choice, and not from the test set."
)


def draw_test_claims(draw: Draw) -> tuple[list[int], dict[str, list[int]]]:
    """Return four claims, and three models' predictions, of which the elastic net's are best."""
    if draw.uses_worked_figures:
        return ACTUAL, PREDICTED
    actual = np.sort(draw.integers(15, 60, 4))
    max_errors = {"Ridge": 4, "Elastic net": 3, "Lasso": 5}
    predicted = {
        name: (actual + draw.integers(-error, error, 4)).tolist()
        for name, error in max_errors.items()
    }
    ridge, elastic_net, lasso = (mse(actual, values) for values in predicted.values())
    draw.require(0 < elastic_net < min(ridge, lasso))
    return actual.tolist(), predicted


@add_version(2, fixes_tolerance=True)
@exercise("assess-four-claims", "The one test score", "calculate", level=1)
def generate_assess_four_claims(draw: Draw) -> Problem:
    actual, predicted = draw_test_claims(draw)
    ridge = predicted["Ridge"]
    score, residuals = rmse(actual, ridge), np.subtract(actual, ridge)
    sum_of_squares = residuals @ residuals
    wrong_answers = [
        Wrong(scoring.WRONG_UNIT, score, "That is in thousands of dollars."),
        Wrong(
            scoring.NO_ROOT,
            1000 * mse(actual, ridge),
            "You converted the MSE. Take its root first.",
        ),
        Wrong(
            scoring.SUM_FOR_MEAN,
            1000 * sqrt(sum_of_squares),
            "Average the squares before you take the root.",
        ),
        Wrong(scoring.MAE_FOR_RMSE, 1000 * mae(actual, ridge), "That is the mean absolute error."),
    ]
    return Problem(
        prompt=[
            "Ridge was chosen by cross-validation and refitted to all the training rows. You now "
            "open a test set of four claims, in thousands of dollars.",
            format_table({"Actual": actual, "Ridge": ridge}),
            "What test RMSE goes in the deployment record, in dollars?",
        ],
        data={"actual": actual, "predicted": ridge},
        answer=Number(1000 * score, 0, wrong_answers, tolerance=3 if draw.version == 1 else 1),
        takeaway="The score is honest, since these claims chose nothing. But four say very little.",
        hints=[
            "Square the residuals, average them, and take the root.",
            "Convert to dollars last.",
        ],
        solution=[
            format_steps(
                f"The residuals are {format_values(residuals)}, and their squares sum to "
                f"{sum_of_squares}.",
                f"RMSE = √({sum_of_squares} / 4) = {score:.4f} thousand dollars.",
                f"That is ${1000 * score:,.2f}, or **${1000 * score:,.0f}** to the nearest dollar.",
            )
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("assess-three-models", "A look at the losers", "calculate", level=2)
def generate_assess_three_models(draw: Draw) -> Problem:
    actual, predicted = draw_test_claims(draw)
    ridge, elastic_net, lasso = scores = np.array(
        [rmse(actual, values) for values in predicted.values()]
    )
    order = [1, 2, 0]
    wrong_answers = [
        Wrong(leakage.CHOSE_ON_TEST, (elastic_net, lasso, elastic_net), CHOSE_ON_TEST_FEEDBACK),
        Wrong(
            deployment.AVERAGED_TEST_SCORES,
            (elastic_net, lasso, scores.mean()),
            "The report needs the score of the one model that will be used.",
        ),
        Wrong(scoring.NO_ROOT, scores[order] ** 2, "Those are MSEs. One step remains."),
        Wrong(
            scoring.SUM_FOR_MEAN, 2 * scores[order], "Average the squares before you take the root."
        ),
    ]

    def format_working(name: str) -> str:
        squares = np.subtract(actual, predicted[name]) ** 2
        return (
            f"{name}: {format_values(squares, separator=' + ')} = {squares.sum()}, and "
            f"√({squares.sum()} / 4) = **{rmse(actual, predicted[name]):.4f}**."
        )

    return Problem(
        prompt=[
            "Ridge was chosen beforehand, by cross-validation. Out of curiosity, a colleague "
            "scores the two losing candidates on the four test claims too. Amounts are in "
            "thousands of dollars.",
            format_table({"Actual": actual} | predicted),
            "In the same unit, find the test RMSE of the elastic net and of the lasso. Then give "
            "the RMSE that you report as the project's independent assessment.",
        ],
        data={"actual": actual, "predicted": predicted},
        answer=Number(
            (elastic_net, lasso, ridge),
            4,
            wrong_answers,
            names=("elastic net", "lasso", "reported"),
        ),
        takeaway="The test set assesses and never chooses, so ridge stays the choice.",
        hints=["Work out all three RMSEs.", "Which model was chosen without seeing these claims?"],
        solution=[
            format_steps(
                format_working("Elastic net"),
                format_working("Lasso"),
                f"{format_working('Ridge')} This is the one to report.",
            ),
            "The elastic net leads on these four claims, but switching to it would let the test "
            "set make the choice.",
        ],
    )


@exercise("assess-best-of-eight", "The best of eight", "choose", level=2)
def generate_assess_best_of_eight(draw: Draw) -> Problem:
    wrong_answers = [
        Wrong(
            leakage.CHOSE_ON_TEST,
            "Nothing: none of the eight was fitted to the test rows, so the score is independent.",
            "Fitting isn't the only way to use data. What decided which model's score is reported?",
        ),
        Wrong(
            deployment.TEST_SET_REUSED,
            "Refit the winner to all the training rows, then score it on that test set again.",
            "Those test rows picked the winner, and refitting doesn't undo that.",
        ),
        Wrong(
            deployment.TEST_SET_REUSED,
            "Shuffle all the rows into a new split, then refit the winner and score it once.",
            "Every row in the new test set has already helped to fit or to pick the candidates.",
        ),
        Wrong(
            deployment.AVERAGED_TEST_SCORES,
            "Keep the winner, but report the average of the eight test scores as its own.",
            "That average describes eight different models, and not the one that will be used.",
        ),
    ]
    expected = (
        "Choose by validation on the training rows, then assess that one model on fresh data."
    )
    return Problem(
        prompt=[
            "An analyst fits eight candidates to the training rows, scores each on the test set, "
            "and reports the best score as the final assessment. What does it take to get an "
            "independent assessment?"
        ],
        data={"candidates": 8},
        answer=Choice(draw, expected, wrong_answers),
        takeaway=(
            "Once a test set has made a choice it is a validation set, and only new data can "
            "replace it."
        ),
        hints=[
            "A test score is the true error plus luck.",
            "Which rows have had no say in anything?",
        ],
        solution=[
            "Picking the lowest of eight scores favors good luck, so the winner's score is too "
            "low on average. The choice belongs to validation. The assessment then needs rows "
            "that played no part in fitting or choosing, and none of the old rows qualifies."
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("assess-optimism-by-hand", "How much is luck?", "calculate", level=3)
def generate_assess_optimism_by_hand(draw: Draw) -> Problem:
    candidate_count, true_mse, mse_deviation = (
        draw.integer(3, 5),
        draw.integer(30, 60),
        draw.integer(2, 6),
    )
    all_high_probability = 0.5**candidate_count
    expected_minimum = true_mse - mse_deviation * (1 - 2 * all_high_probability)
    wrong_answers = [
        Wrong(
            deployment.SELECTION_OPTIMISM,
            (true_mse, true_mse),
            "Each single score is right on average, but the lowest of several isn't.",
        ),
        Wrong(
            deployment.SELECTION_OPTIMISM,
            (true_mse - mse_deviation, true_mse),
            "You assumed that some candidate is always lucky. Sometimes none is.",
        ),
        Wrong(
            deployment.SELECTION_OPTIMISM,
            (expected_minimum, expected_minimum),
            "The winner's luck belonged to that test set. It doesn't carry over to new data.",
        ),
        Wrong(
            scoring.HIGHER_FOR_LOWER,
            (2 * true_mse - expected_minimum, true_mse),
            "The best MSE is the lowest.",
        ),
    ]
    return Problem(
        prompt=[
            f"In a simplified world, {candidate_count} candidates all have a true MSE of "
            f"{true_mse}. On any test set, each one scores either {true_mse - mse_deviation} or "
            f"{true_mse + mse_deviation}, with equal chances and independently of the others. An "
            "analyst keeps a candidate with the best test score, and reports that score.",
            "Find the expected value of the reported score, and the kept model's expected score "
            "on a fresh test set.",
        ],
        data={
            "candidates": candidate_count,
            "low": true_mse - mse_deviation,
            "high": true_mse + mse_deviation,
        },
        answer=Number(
            (expected_minimum, true_mse),
            2,
            wrong_answers,
            tolerance=0.03 if draw.version == 1 else 0.01,
            names=("reported", "fresh"),
        ),
        takeaway="Picking improved the reported score, and did nothing at all for the model.",
        hints=[
            "The best score is the high value only if every candidate is unlucky.",
            "Is the winner really any better than the others?",
        ],
        solution=[
            format_steps(
                f"All {candidate_count} are unlucky with probability (1/2)^{candidate_count} = "
                f"{format_decimal(all_high_probability)}.",
                f"Reported: {format_decimal(all_high_probability)} × {true_mse + mse_deviation} + "
                f"{format_decimal(1 - all_high_probability)} × {true_mse - mse_deviation} = "
                f"**{format_decimal(expected_minimum)}**.",
                f"On fresh data the luck is drawn anew, so the expected score is **{true_mse}**.",
            )
        ],
    )


@exercise("assess-how-many-rows", "How large a test set?", "calculate", level=2)
def generate_assess_how_many_rows(draw: Draw) -> Problem:
    root_row_count = draw.choice([4, 5, 6, 8, 10])
    target_se = draw.choice([1.5, 2, 2.5])
    se_ratio = draw.integer(3, 5)
    row_count, se = root_row_count**2, target_se * se_ratio
    sd, required_row_count = se * root_row_count, row_count * se_ratio**2
    score = round(sd / draw.number(1.3, 1.6, 0.1))
    wrong_answers = [
        Wrong(
            deployment.SQUARE_ROOT_LAW,
            (se, row_count * se_ratio),
            "A standard error falls with the square root of the rows, and not in proportion.",
        ),
        Wrong(
            deployment.ADDITIONAL_ROWS,
            (se, required_row_count - row_count),
            "That is how many more are needed. Give the size of the whole test set.",
        ),
        Wrong(
            tuning.SD_FOR_SE,
            (sd, required_row_count),
            "That is how much one claim's squared error varies. Their mean varies less.",
        ),
        Wrong(
            tuning.SE_DIVISOR,
            (sd / row_count, sd / target_se),
            "Divide by the square root of the rows, and not by the rows.",
        ),
    ]
    return Problem(
        prompt=[
            f"On {row_count} independent test claims, a model's squared errors have a mean of "
            f"{score} and a sample standard deviation of {format_decimal(sd)}.",
            "Find the standard error of the test MSE. If that standard deviation stayed the same, "
            "how many test claims in all would bring the standard error down to "
            f"{format_decimal(target_se)}?",
        ],
        data={"rows": row_count, "sd": sd, "target": target_se},
        answer=Number(
            (se, required_row_count), None, wrong_answers, names=("standard error", "claims")
        ),
        takeaway="A test score is an estimate, and halving its error takes four times the rows.",
        hints=[
            "The test MSE is a mean, so its standard error is SD / √n.",
            "Set that equal to the target, and solve for n.",
        ],
        solution=[
            format_steps(
                f"SE = {format_decimal(sd)} / √{row_count} = **{format_decimal(se)}**, on an MSE "
                f"of {score}.",
                f"n = ({format_decimal(sd)} / {format_decimal(target_se)})² = "
                f"**{required_row_count:,}**.",
            )
        ],
    )


PROJECT_SCRIPT = """
    rmse <- function(fit, rows) {
      pred <- predict(fit, x[rows, ], s = "lambda.min")
      sqrt(mean((y[rows] - pred)^2))
    }
    test <- sample(1000, 200)
    train <- setdiff(1:1000, test)
    foldid <- sample(rep(1:5, length.out = length(train)))
    fits <- lapply(c(0, 0.25, 0.5, 0.75, 1), function(a)
      cv.glmnet(x[train, ], y[train], alpha = a, foldid = foldid))
    scores <- sapply(fits, function(fit) min(fit$cvm))
    best <- fits[[which.min(scores)]]
    reported <- rmse(best, test)
"""
PROJECT_FLAWS = [
    Flaw(
        leakage.SOUND_STEP_SUSPECTED,
        "The test policies are among the rows that the models are fitted to.",
        "setdiff(1:1000, test)",
        "sample(1000, 800)",
        "Look at how train is made: setdiff removes the test rows.",
        "Two separate draws overlap, so most test policies are also training policies.",
    ),
    Flaw(
        leakage.SOUND_STEP_SUSPECTED,
        "The value of α is chosen by its score on the test policies.",
        "min(fit$cvm)",
        "rmse(fit, test)",
        "The scores that choose α come from cvm, the cross-validated error.",
        "The test policies pick α, so the reported score is the best of five and is optimistic.",
    ),
    Flaw(
        leakage.SOUND_STEP_SUSPECTED,
        "The figure that is reported is a cross-validation score.",
        "rmse(best, test)",
        "sqrt(min(scores))",
        "Look at the last line: it scores the rows named test.",
        "The reported figure is the score that made the choice, and the test set is never opened.",
    ),
    Flaw(
        deployment.DECLARED_RULE,
        "The model that is assessed is not at the λ that the plan names.",
        '"lambda.min"',
        '"lambda.1se"',
        "The plan names the lowest CV error, and predict is asked for lambda.min.",
        "The plan names the minimum, but the score is that of the one-standard-error model.",
    ),
]


@exercise("assess-review-the-project", "A whole project in R", "flaw", level=3)
def generate_assess_review_the_project(draw: Draw) -> Problem:
    return generate_flaw_problem(
        draw,
        "The plan for 1,000 policies is to set 200 aside, choose the α and λ with the lowest "
        "cross-validated MSE on the rest, and report that model's test RMSE. This script departs "
        "from the plan in one way. In R, `sample(n, k)` draws k of the numbers 1 to n, "
        "`setdiff(a, b)` is what is in a and not in b, and `lapply` and `sapply` run a function "
        "on each entry of a list.",
        PROJECT_SCRIPT,
        PROJECT_FLAWS,
        [
            "Follow the test rows through the script.",
            "Check each step of the plan against its line.",
        ],
    )


@add_version(2)
@exercise("assess-function", "Choose, then assess", "code", level=2)
def generate_assess_function(draw: Draw) -> Problem:
    cases = [
        (draw.numbers(30, 40, 0.1, size), draw.numbers(30, 40, 0.1, size)) for size in (3, 5, 8)
    ]
    draw.require(all(len(set(cv)) == len(cv) for cv, _ in cases))
    wrong_answers = [
        Wrong(leakage.CHOSE_ON_TEST, lambda cv, test: test.min() ** 0.5, CHOSE_ON_TEST_FEEDBACK),
        Wrong(
            leakage.TUNING_SCORE_REPORTED, lambda cv, test: cv.min() ** 0.5, TUNING_SCORE_FEEDBACK
        ),
        Wrong(
            scoring.NO_ROOT,
            lambda cv, test: test[cv.argmin()],
            "That is the right candidate's MSE. The report wants an RMSE.",
        ),
        Wrong(
            scoring.HIGHER_FOR_LOWER,
            lambda cv, test: test[cv.argmax()] ** 0.5,
            "Your function chooses the highest CV error.",
        ),
    ]
    if draw.version >= 2:
        wrong_answers += [
            Wrong(
                leakage.CHOSE_ON_TEST,
                lambda cv, test: test[(cv + test).argmin()] ** 0.5,
                "The test scores had a say in your choice. Only cross-validation chooses.",
            ),
            Wrong(
                leakage.CHOSE_ON_TEST,
                lambda cv, test: cv[test.argmin()] ** 0.5,
                "You have the two arrays' roles the wrong way round.",
            ),
            Wrong(
                deployment.AVERAGED_TEST_SCORES,
                lambda cv, test: test.mean() ** 0.5,
                "The record needs the score of the one model that will be used.",
            ),
            Wrong(
                None,
                lambda cv, test: test[0] ** 0.5,
                "The chosen candidate isn't always the first.",
            ),
            Wrong(
                None,
                lambda cv, test: test[-1] ** 0.5,
                "The chosen candidate isn't always the last.",
            ),
            Wrong(
                None,
                lambda cv, test: max(test[cv.argmin()], cv.min()) ** 0.5,
                "Report the test score even when it is the better of the two.",
            ),
        ]
    return Problem(
        prompt=[
            "A colleague has scored every candidate twice. `cv_mse` and `test_mse` are NumPy "
            "arrays with an entry for each candidate, in the same order. The rule, fixed "
            "beforehand, is the lowest cross-validated error. Return the RMSE that belongs in the "
            "deployment record.",
            "For an array `a`, `a.min()` is its lowest value, `a.argmin()` is that value's "
            "position, and `a[2]` is the entry at position 2.",
        ],
        data={"cases": cases},
        answer=Function(
            "reported_rmse",
            lambda cv_mse, test_mse: test_mse[cv_mse.argmin()] ** 0.5,
            cases,
            wrong_answers,
        ),
        takeaway="One array chooses, and the other assesses. Neither does both.",
        hints=[
            "Find the position of the chosen candidate first.",
            "Look it up in the other array, and take the root.",
        ],
        solution=[
            format_code("""
                def reported_rmse(cv_mse, test_mse):
                    chosen = cv_mse.argmin()
                    return test_mse[chosen] ** 0.5
            """)
        ],
    )


# With each seed, the choice is not close to a tie, and another α does better on the test set.
PROJECT_SEEDS = (2, 3, 11, 14, 17, 19, 21, 23, 24, 25, 29, 32, 33, 34, 36, 37, 39, 41, 48, 50)


@cache
def compute_project_mses(seed: int) -> tuple[float, ...]:
    """Return the test MSE, the CV MSE, the null model's test MSE and the lowest test MSE."""
    study = Study(policies(seed=seed).frame, "severity", workers=1, progress=False)
    assessment = study.assess()
    return (
        assessment.score,
        study.choice.mean,
        assessment.null_score,
        study.describe_on_test().table["score"].min(),
    )


@add_version(2, fixes_tolerance=True)
@exercise("assess-run-the-project", "Run the 1,000-policy case", "analyse", level=2)
def generate_assess_run_the_project(draw: Draw) -> Problem:
    seed = draw.choice([2, 3, 6, 7, 11]) if draw.version == 1 else draw.choose_case(PROJECT_SEEDS)
    test_rmse, cv_rmse, null_rmse, min_test_rmse = np.sqrt(compute_project_mses(seed))
    wrong_answers = [
        Wrong(leakage.TUNING_SCORE_REPORTED, cv_rmse, TUNING_SCORE_FEEDBACK),
        Wrong(leakage.CHOSE_ON_TEST, min_test_rmse, CHOSE_ON_TEST_FEEDBACK),
        Wrong(scoring.NO_ROOT, test_rmse**2, "That is the test MSE."),
        Wrong(
            deployment.NULL_SCORE, null_rmse, "That is the score of the model without predictors."
        ),
    ]
    return Problem(
        prompt=[
            "This line simulates a new book of 1,000 policies.",
            format_code(f"policies = h.data.policies(seed={seed}).frame"),
            "Use `h.Study` to model `severity`, with the Gaussian family. Keep 200 policies for "
            "testing, tune α = 0, 0.25, 0.5, 0.75 and 1 on five folds, and choose the lowest mean "
            "error. Leave the study's own `seed` at its default. What RMSE, in thousands of "
            "dollars, do you report as the independent assessment?",
        ],
        data={"seed": seed},
        answer=Number(test_rmse, 3, wrong_answers),
        takeaway="Another α happens to score better on this test set, and the choice still stands.",
        hints=[
            "The plan is what `h.Study` does by default.",
            "`study.assess()` opens the test set, and its result has `.rmse`.",
        ],
        solution=[
            format_code('study = h.Study(policies, "severity")\nstudy.assess()'),
            f"The test MSE is {test_rmse**2:.3f}, and its root is **{test_rmse:.3f}**. Without "
            f"predictors the RMSE would be {null_rmse:.3f}.",
        ],
    )


class RecordTopic(NamedTuple):
    """A question that a deployment record must answer."""

    question: str
    adequate_line: str
    inadequate_line: str
    required_content: str


@exercise("record-find-the-gap", "A gap in the record", "read", level=1)
def generate_record_omission(draw: Draw) -> Problem:
    score = draw.number(5.6, 6.6, 0.01)
    alpha = draw.choice([0.25, 0.5, 0.75])
    lam = draw.number(0.05, 0.3, 0.01)

    topics = [
        RecordTopic(
            "What does it predict?",
            "The output is a claim's size in $000, as of the quote, from six listed numeric "
            "fields; a gap takes the training median.",
            "Vehicle value has the largest standardized coefficient, and driver age the next "
            "largest.",
            "the response and its unit, the moment of prediction, and the inputs with their coding",
        ),
        RecordTopic(
            "How was it chosen?",
            "Five folds of the 800 training policies gave their lowest mean error at α = "
            f"{alpha}, λ = {lam}, which was the declared rule.",
            "The fit is an elastic net, a widely used method, from the latest version of the "
            "software.",
            "the rows, the resampling, the rule, and the α and λ that came out",
        ),
        RecordTopic(
            "How good is it?",
            f"On 200 policies that were set aside first and scored once, the RMSE is {score:.2f}.",
            f"On the 800 policies that gave its coefficients, the RMSE is {score:.2f}.",
            "one score from a test set that played no part in the fit or the choice",
        ),
        RecordTopic(
            "When should one stop trusting it?",
            "Inputs and actual against expected are checked each quarter, and a material change "
            "calls for a new validation.",
            "The penalty guards against overfitting, so the coefficients will hold in future "
            "years.",
            "what to monitor, and what calls for a new validation",
        ),
    ]
    missing_topic = draw.choice(topics)
    lines = draw.shuffled(
        [
            topic.inadequate_line if topic is missing_topic else topic.adequate_line
            for topic in topics
        ]
    )
    wrong_answers = [
        Wrong(
            deployment.RECORD_MISREAD,
            topic.question,
            f"One line does give {topic.required_content}.",
        )
        for topic in topics
        if topic is not missing_topic
    ]
    return Problem(
        prompt=[
            "This is the whole deployment record of a severity model.",
            format_bullets(lines),
            "Which question does it fail to answer soundly?",
        ],
        data={"lines": lines},
        answer=Choice(draw, missing_topic.question, wrong_answers),
        takeaway=f"A record must give {missing_topic.required_content}.",
        hints=["Match each line with a question.", "Could next year's analyst act on that line?"],
        solution=[
            f"“{missing_topic.inadequate_line}” is no answer to “{missing_topic.question}” That "
            f"takes {missing_topic.required_content}."
        ],
    )


@exercise("monitor-read-the-report", "A year later", "read", level=2)
def generate_monitor_read_the_report(draw: Draw) -> Problem:
    inputs = ["driver_age", "mileage", "utilization", "vehicle_value"]
    has_input_drift, has_outcome_drift = draw.choice([True, False]), draw.choice([True, False])
    psi = draw.numbers(0.004, 0.04, 0.001, 4)
    if has_input_drift:
        psi[draw.integer(0, 3)] = draw.number(0.3, 0.6, 0.001)
    relative_error = (
        draw.number(0.1, 0.18, 0.001) if has_outcome_drift else draw.number(0.002, 0.009, 0.001)
    )
    expected_total = 100 * draw.integer(300, 500)
    actual_total = round(expected_total * (1 + draw.choice([1, -1]) * relative_error))
    finding_by_drift = {
        (False, False): "Neither check shows a change. Keep the model, and keep monitoring.",
        (True, False): "Only the inputs have moved. Find out why, and validate on the new mix.",
        (
            False,
            True,
        ): "Only the outcomes are off. Look at costs and claims handling, and validate again.",
        (
            True,
            True,
        ): "Both have moved. Check how the shifted field is recorded, and validate again.",
    }
    expected = finding_by_drift.pop((has_input_drift, has_outcome_drift))
    wrong_answers = [
        Wrong(deployment.INPUT_DRIFT, text, "Compare the largest index with the rule of thumb.")
        if states_input_drift != has_input_drift
        else Wrong(
            deployment.OUTCOME_DRIFT,
            text,
            "Divide actual by expected, and compare the gap with what chance gives.",
        )
        for (states_input_drift, _), text in finding_by_drift.items()
    ]
    return Problem(
        prompt=[
            "A severity model has been in use for a year. Here is each input's population "
            "stability index. By the usual rule of thumb, 0.1 deserves watching and 0.25 is a "
            "real shift.",
            format_table({"Input": inputs, "Index": psi}, 3),
            f"In thousands of dollars, the year's claims total {actual_total:,}, and the model "
            f"expected {expected_total:,}. Chance alone seldom moves that total by more than 3%. "
            "What do you conclude?",
        ],
        data={"psi": psi, "actual": actual_total, "expected": expected_total},
        answer=Choice(draw, expected, wrong_answers),
        takeaway="Inputs and outcomes can drift separately, so monitor both.",
        hints=["The index looks only at the inputs.", "Work out actual over expected."],
        solution=[
            format_steps(
                f"The largest index is {psi.max():.3f}, so {'an' if has_input_drift else 'no'} "
                "input has shifted.",
                f"Actual over expected is {actual_total / expected_total:.3f}, which is "
                f"{'well beyond' if has_outcome_drift else 'within'} what chance gives.",
            ),
            expected,
        ],
    )


@exercise("limits-of-a-penalty", "What no penalty repairs", "choose", level=2)
def generate_limits_of_a_penalty(draw: Draw) -> Problem:
    data_problems = {
        "One branch records mileage in kilometers, and the others in miles.": (
            "A penalty can't correct a bad measurement."
        ),
        "Flood risk drives the claims, and no column reflects it.": (
            "A penalty can't supply a missing variable."
        ),
        "One strong predictor is filled in only after the claim is settled.": (
            "A penalty keeps a strong predictor, even one that leaks."
        ),
        "The data leave out open claims, which tend to be the largest.": (
            "A penalty can't correct a biased record of outcomes."
        ),
    }
    variance_problems = [
        "Two highly correlated predictors get large coefficients of opposite sign.",
        "With 60 coefficients for 300 claims, the fit follows the noise.",
        "A region with a dozen claims gets an extreme coefficient.",
    ]
    selected_problems = draw.sample(list(data_problems), draw.integer(2, 3))
    omission_mistakes = [
        Wrong(
            deployment.PENALTY_LIMITS,
            text,
            "You left out a fault that lies in the data themselves. Shrinking only reduces "
            "variance.",
        )
        for text in selected_problems
    ]
    selection_mistakes = [
        Wrong(
            deployment.PENALTY_LIMITS,
            text,
            "You included a problem of noisy estimates, which is just what shrinking helps with.",
        )
        for text in draw.sample(variance_problems, 5 - len(selected_problems))
    ]
    return Problem(
        prompt=[
            "A review of an unpenalized severity GLM finds five problems. Which of them would "
            "**no** choice of α and λ repair?"
        ],
        data={
            "problems": sorted(option.value for option in omission_mistakes + selection_mistakes)
        },
        answer=Select(draw, omission_mistakes, selection_mistakes),
        takeaway="A penalty trades bias for variance. It can't make wrong data right.",
        hints=[
            "What does a penalty reduce?",
            "Which problems would remain with a million rows of the same kind?",
        ],
        solution=[
            format_bullets(f"{text} {data_problems[text]}" for text in selected_problems),
            "The others are problems of variance, which a penalty can reduce.",
        ],
    )


@exercise("record-write-it", "Write the deployment record", "write", level=3)
def generate_record_write_it(draw: Draw) -> Problem:
    alpha, lam = draw.choice([0.25, 0.5, 0.75]), draw.number(0.05, 0.3, 0.01)
    test_rmse = draw.number(5.9, 6.4, 0.01)
    training_rmse = test_rmse - draw.number(0.2, 0.3, 0.01)
    cv_rmse = test_rmse - draw.number(0.05, 0.15, 0.01)
    null_rmse = test_rmse + draw.number(0.9, 1.3, 0.01)
    notes = [
        "1,000 private cars, each with one settled claim; severity in $000; to be used at the "
        "quote",
        "six numeric inputs on the driver, the vehicle and its use; gaps filled with the training "
        "median",
        "800 for training; five folds; five values of α; lowest mean error, as planned, at α = "
        f"{alpha}, λ = {lam}",
        f"RMSE: training {training_rmse:.2f}, cross-validated {cv_rmse:.2f}, test "
        f"{test_rmse:.2f}; test without predictors {null_rmse:.2f}",
        "next year: vans will be insured too, and a new repair network starts",
    ]
    return Problem(
        prompt=[
            "Turn these project notes into a deployment record. It should say what the model "
            "predicts, how it was chosen, how good it is, and when to stop trusting it.",
            format_bullets(notes),
        ],
        data={"alpha": alpha, "lam": lam, "test": test_rmse, "null": round(null_rmse, 2)},
        answer=Written(
            [
                "Gives the response, its unit, the moment of prediction, and the inputs with "
                "their preprocessing.",
                f"Gives the 800 rows, the five folds, the rule, and α = {alpha} with λ = {lam}.",
                f"Reports the test RMSE of {test_rmse:.2f} as the assessment, for policies like "
                "those tested.",
                "Says to monitor inputs and outcomes, and to validate again for vans and the new "
                "network.",
                "Names a fault that no penalty repairs, such as using only settled claims.",
            ]
        ),
        hints=[
            "Which claims are missing from the data, and what changes next year?",
            "Only one of the model's three scores is an independent assessment.",
        ],
        solution=[
            "**What it predicts.** The size of a private car claim, in thousands of dollars, as "
            "of the quote. It takes six numeric inputs on the driver, the vehicle and its use, "
            "and fills a gap with the training median.",
            "**How it was chosen.** Five values of α were tuned on five folds of 800 policies. "
            f"The planned rule, the lowest mean error, gave α = {alpha} and λ = {lam}.",
            f"**How good it is.** On the 200 test policies its RMSE is {test_rmse:.2f}, or about "
            f"${1000 * test_rmse:,.0f}, against {null_rmse:.2f} without predictors. That is an "
            "estimate, and speaks only for policies like these.",
            "**When to stop trusting it.** Monitor the inputs, and actual against expected. It "
            "has seen no vans and no claims from the new repair network, so validate it again on "
            "both. It learned from settled claims only; if open claims are larger it will run "
            "low, and no penalty repairs that.",
        ],
    )
