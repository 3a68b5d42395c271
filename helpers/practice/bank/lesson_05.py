"""Exercises on cross-validation."""

import numpy as np

from ...core.formatting import format_decimal
from ...stats import mse
from ..answers import Choice, Function, Number, Written, Wrong
from ..catalog import Problem, add_version, exercise
from ..draws import Draw
from ..markdown import format_code, format_steps, format_table, format_values
from ..mistakes import comparing, leakage, penalties, scoring, tuning
from .flaws import Flaw, generate_flaw_problem
from .tuning_cases import draw_example_seed, fit_example_grid, format_setup_code
lazy from ...model_selection import cv_summary, make_splits

SD_FOR_SE_FEEDBACK = (
    "That is how much single folds vary. Their mean varies less: allow for how many there are."
)
VARIANCE_FOR_SE_FEEDBACK = "Your standard error is still squared. Take its root."
POPULATION_VARIANCE_FEEDBACK = (
    "The squared deviations are divided by K − 1, as for a sample variance, and also by K."
)
SE_DIVISOR_FEEDBACK = (
    "You divided the standard deviation by the number of folds, and not by its root."
)
RMSE_FOR_MSE_FEEDBACK = "You took a root, which gives the RMSE. The question asks for the MSE."


@exercise("cv-count-the-work", "What a grid search does", "calculate", level=1)
def generate_cv_loss_count(draw: Draw) -> Problem:
    fold_count, alpha_count = draw.choice([4, 5, 8, 10]), draw.choice([3, 6, 11])
    lambda_count = 10 * draw.integer(3, 10)
    loss_count = alpha_count * lambda_count * fold_count
    wrong_answers = [
        Wrong(
            leakage.ROLES_SWAPPED,
            (loss_count, 1, fold_count - 1),
            "One fold is held out at a time, and all the others do the fitting.",
        ),
        Wrong(
            tuning.SCORED_ON_FITTING_ROWS,
            (loss_count, fold_count, 1),
            "A row takes no part in the fit that is scored on its own fold.",
        ),
        Wrong(
            tuning.SINGLE_PATH,
            (lambda_count * fold_count, fold_count - 1, 1),
            "Each α has a λ path of its own, and every pair is a candidate.",
        ),
        Wrong(
            tuning.MEANS_ONLY,
            (alpha_count * lambda_count, fold_count - 1, 1),
            "That counts the candidates. Each is scored once in every fold.",
        ),
    ]
    return Problem(
        prompt=[
            f"You tune an elastic net by {fold_count}-fold cross-validation, trying {alpha_count} "
            f"values of α with {lambda_count} values of λ for each. Every candidate's loss in "
            "every fold is kept.",
            "How many fold losses is that? And for one candidate, in how many of the "
            f"{fold_count} rounds is a given policy used for fitting, and in how many is it "
            "scored?",
        ],
        data={"folds": fold_count, "alphas": alpha_count, "lambdas": lambda_count},
        answer=Number(
            (loss_count, fold_count - 1, 1),
            None,
            wrong_answers,
            names=("losses", "fitted", "scored"),
        ),
        takeaway="Every row is scored once for each candidate, by a fit that never saw it.",
        hints=["A candidate is one (α, λ) pair.", "Each round holds out a different fold."],
        solution=[
            f"{alpha_count} × {lambda_count} candidates in {fold_count} folds give "
            f"**{loss_count:,}** losses. A policy helps to fit in the **{fold_count - 1}** rounds "
            "that hold out another fold, and is scored in the **1** round that holds out its own."
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("cv-by-hand", "Cross-validation by hand", "calculate", level=2)
def generate_cv_by_hand(draw: Draw) -> Problem:
    claims, fold_ids = draw.numbers(4, 20, 1, 6), np.array(draw.shuffled([1, 1, 2, 2, 3, 3]))
    predicted, own_fold_means, losses = np.empty(6), np.empty(6), []
    for fitting_rows, held_out_rows in make_splits(fold_ids):
        predicted[held_out_rows] = claims[fitting_rows].mean()
        own_fold_means[held_out_rows] = claims[held_out_rows].mean()
        losses.append(mse(claims[held_out_rows], predicted[held_out_rows]))
    score = mse(claims, predicted)
    wrong_answers = [
        Wrong(
            tuning.SCORED_ON_FITTING_ROWS,
            claims.var(),
            "You predicted with the mean of all six, so each claim helped to predict itself.",
        ),
        Wrong(
            leakage.ROLES_SWAPPED,
            mse(claims, own_fold_means),
            "You fitted to the held-out fold. Its prediction comes from the other two folds.",
        ),
        Wrong(tuning.FOLDS_SUMMED, 3 * score, "You added the folds' MSEs. Average them."),
        Wrong(scoring.SUM_FOR_MEAN, 6 * score, "You added the squared errors. Average them."),
        Wrong(scoring.RMSE_FOR_MSE, score**0.5, RMSE_FOR_MSE_FEEDBACK),
    ]
    fold_steps = [
        f"Hold out fold {fold}. The other four claims average "
        f"{format_decimal(predicted[fold_ids == fold][0])}, so the residuals are "
        f"{format_values((claims - predicted)[fold_ids == fold], separator=' and ')}, and the MSE "
        f"is {loss:.4f}."
        for fold, loss in enumerate(losses, 1)
    ]
    return Problem(
        prompt=[
            "With a large enough λ, a lasso keeps only its intercept: it predicts the mean of the "
            "claims that it was fitted to. Cross-validate that model on these three folds.",
            format_table({"Claim": range(1, 7), "Severity ($000)": claims, "Fold": fold_ids}),
            "What is its cross-validated MSE, in these units?",
        ],
        data={"claims": claims, "folds": fold_ids},
        answer=Number(score, 2, wrong_answers),
        takeaway="Even a plain mean is refitted in each round, without the claims it must predict.",
        hints=[
            "Cover up fold 1. What does the model predict from the four claims that are left?",
            "Score that prediction on fold 1's two claims. Do the same for each fold, and average.",
        ],
        solution=[
            format_steps(
                *fold_steps, f"The folds are equal, so take the plain mean: **{score:.2f}**."
            )
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("cv-mean-and-se", "The mean and its standard error", "calculate", level=2)
def generate_cv_mean_and_se(draw: Draw) -> Problem:
    fold_count = draw.integer(4, 5)
    losses = draw.integer(40, 120) + draw.numbers(-15, 15, 1, fold_count)
    mean, se = cv_summary(losses)
    draw.require(se > 2)
    sum_of_squares, sd = ((losses - mean) ** 2).sum(), se * fold_count**0.5
    wrong_answers = [
        Wrong(tuning.SD_FOR_SE, (mean, sd), SD_FOR_SE_FEEDBACK),
        Wrong(
            tuning.SE_DIVISOR,
            (mean, sum_of_squares**0.5 / fold_count),
            POPULATION_VARIANCE_FEEDBACK,
        ),
        Wrong(tuning.SE_DIVISOR, (mean, sd / fold_count), SE_DIVISOR_FEEDBACK),
        Wrong(tuning.VARIANCE_FOR_SE, (mean, se**2), VARIANCE_FOR_SE_FEEDBACK),
        Wrong(tuning.FOLDS_SUMMED, (losses.sum(), se), "You added the losses. Average them."),
    ]
    return Problem(
        prompt=[
            f"One candidate has these held-out MSEs in K = {fold_count} folds of equal size.",
            format_table({"Fold": range(1, fold_count + 1), "MSE": losses}),
            "Find its cross-validated mean, and the standard error of that mean.",
        ],
        data={"losses": losses},
        answer=Number(
            (mean, se), 2, wrong_answers, tolerance=0.025, exact=["mean"], names=("mean", "SE")
        ),
        takeaway="The mean ranks the candidates, and the SE says roughly how noisy that mean is.",
        hints=[
            "Find the losses' sample standard deviation, with K − 1 as the divisor.",
            "The standard error of a mean of K values is their standard deviation over √K.",
        ],
        solution=[
            format_steps(
                f"Mean: {format_decimal(losses.sum())} / {fold_count} = **{mean:.2f}**.",
                f"Deviations: {format_values(losses - mean)}. Their squares sum to "
                f"{format_decimal(sum_of_squares)}.",
                f"Standard deviation: √({format_decimal(sum_of_squares)} / {fold_count - 1}) = "
                f"{sd:.4f}.",
                f"Standard error: {sd:.4f} / √{fold_count} = **{se:.2f}**.",
            )
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("cv-weighted-folds", "Folds of different sizes", "calculate", level=3)
def generate_cv_weighted_folds(draw: Draw) -> Problem:
    percentages = np.array(draw.shuffled(draw.choice([(20, 30, 50), (25, 35, 40), (15, 40, 45)])))
    sizes, losses = percentages * draw.integer(4, 20), draw.numbers(30, 60, 1, 3)
    mean, se = cv_summary(losses, sizes)
    draw.require(se > 1.5)
    wrong_answers = [
        Wrong(
            comparing.UNWEIGHTED_FOLDS,
            cv_summary(losses),
            "You gave each fold an equal say. A fold with more claims counts for more.",
        ),
        Wrong(
            comparing.UNWEIGHTED_FOLDS,
            (mean, cv_summary(losses)[1]),
            "The mean is weighted, so the squared deviations must be weighted too.",
        ),
        Wrong(tuning.SD_FOR_SE, (mean, se * 2**0.5), "You left out the division by K − 1."),
        Wrong(
            tuning.SE_DIVISOR, (mean, se * (2 / 3) ** 0.5), "You divided by K, and not by K − 1."
        ),
        Wrong(tuning.VARIANCE_FOR_SE, (mean, se**2), VARIANCE_FOR_SE_FEEDBACK),
    ]
    return Problem(
        prompt=[
            "Each employer's claims were kept together, so the K = 3 folds differ in size.",
            format_table({"Fold": range(1, 4), "Claims": sizes, "Held-out MSE, L": losses}),
            "Find the cross-validated MSE over all the claims, and its standard error. R's "
            "`cv.glmnet` uses SE² = Σ W (L − mean)² / (K − 1), where W is a fold's share of the "
            "claims.",
        ],
        data={"sizes": sizes, "losses": losses},
        answer=Number(
            (mean, se), 2, wrong_answers, tolerance=0.025, exact=["mean"], names=("mean", "SE")
        ),
        takeaway="Weighting folds by their size gives every claim the same say.",
        hints=["Turn the sizes into shares that sum to 1.", "Use those shares in the mean too."],
        solution=[
            format_steps(
                f"Shares W: {format_values(percentages / 100)}.",
                f"Mean: Σ W L = {format_values(percentages * losses / 100, separator=' + ')} = "
                f"**{mean:.2f}**.",
                f"Deviations: {format_values(losses - mean)}, so Σ W (L − mean)² = "
                f"{2 * se**2:.4f}.",
                f"Standard error: √({2 * se**2:.4f} / 2) = **{se:.2f}**.",
            )
        ],
    )


@exercise("cv-read-the-fold-losses", "Reading a table of fold losses", "read", level=2)
def generate_cv_read_the_fold_losses(draw: Draw) -> Problem:
    fold_base_losses = draw.integer(50, 90) + np.array([0, *draw.numbers(12, 30, 1, 3)])
    # Rows: the lowest mean, the most fold wins, the lowest single loss, the highest mean.
    losses = fold_base_losses + np.array(
        [
            draw.numbers(0, 1, 1, 4),
            [draw.integer(9, 13), *draw.numbers(-2, -1, 1, 3)],
            [draw.integer(-6, -3), *draw.numbers(3, 5, 1, 3)],
            draw.numbers(4, 7, 1, 4),
        ]
    )
    means = losses.mean(axis=1)
    draw.require(means[0] + 0.5 <= means[1:].min() and means[3] > means[:3].max())
    alpha_lambda_pairs = draw.shuffled([(0, 2.4), (0.25, 0.6), (0.5, 0.3), (1, 0.15)])
    order = sorted(range(4), key=alpha_lambda_pairs.__getitem__)
    losses, (alphas, lambdas) = (
        losses[order][:, draw.shuffled(range(4))],
        np.array(alpha_lambda_pairs)[order].T,
    )
    candidates = {"α": alphas, "λ": lambdas}
    wrong_answers = [
        Wrong(
            tuning.MOST_WINS,
            alpha_lambda_pairs[1],
            "That candidate wins the most folds, but a count ignores how large each gap is.",
        ),
        Wrong(
            tuning.BEST_FOLD,
            alpha_lambda_pairs[2],
            "That row has the lowest single loss. Every fold counts toward the score.",
        ),
        Wrong(
            scoring.HIGHER_FOR_LOWER,
            alpha_lambda_pairs[3],
            "MSE measures error, so higher is worse.",
        ),
        Wrong(
            penalties.ALPHA_FOR_LAMBDA,
            alpha_lambda_pairs[0][::-1],
            "Give α, the lasso share, first, and then λ.",
        ),
    ]
    return Problem(
        prompt=[
            "These are four candidates' held-out MSEs on the same four folds of equal size.",
            format_table(candidates | {f"Fold {k + 1}": losses[:, k] for k in range(4)}),
            "Which candidate has the best cross-validated score?",
        ],
        data={"alphas": alphas, "lambdas": lambdas, "losses": losses},
        answer=Number(alpha_lambda_pairs[0], None, wrong_answers, names=("alpha", "lambda")),
        takeaway="The score is the mean over all the folds, not the best fold or a count of wins.",
        hints=["Each candidate gets one score, from its whole row.", "Compare the rows' means."],
        solution=[
            format_table(candidates | {"Mean MSE": means[order]}, {"Mean MSE": 2}),
            f"The lowest mean is at **α = {format_decimal(alpha_lambda_pairs[0][0])}, λ = "
            f"{format_decimal(alpha_lambda_pairs[0][1])}**.",
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("cv-where-a-path-starts", "Where each path starts", "calculate", level=3)
def generate_cv_where_a_path_starts(draw: Draw) -> Problem:
    known_alpha, target_alpha = draw.sample([0.1, 0.2, 0.25, 0.4, 0.75, 0.8], 2)
    known_max_lambda = draw.number(0.6, 4.8, 0.2)
    expected = known_max_lambda * known_alpha / target_alpha
    wrong_answers = [
        Wrong(
            tuning.LAMBDA_ACROSS_ALPHAS,
            known_max_lambda,
            "The same λ is a different penalty at another α, so the paths start in different "
            "places.",
        ),
        Wrong(
            tuning.LAMBDA_ACROSS_ALPHAS,
            known_max_lambda * target_alpha / known_alpha,
            "Your ratio is upside down. A smaller lasso share needs a larger λ to reach zero.",
        ),
        Wrong(
            penalties.RIDGE_FOR_LASSO,
            known_max_lambda * (1 - known_alpha) / (1 - target_alpha),
            "You used 1 − α, the ridge share. Only the lasso part sets coefficients to zero.",
        ),
        Wrong(
            tuning.LAMBDA_ACROSS_ALPHAS,
            known_max_lambda / target_alpha,
            "The start that you were given isn't the lasso's. Allow for its own α too.",
        ),
    ]
    return Problem(
        prompt=[
            "A λ path starts at the smallest λ that makes every slope zero. That happens when the "
            "multiplier of Σ|b| in the penalty reaches a level that depends on the data but not "
            f"on α. For one data set, the path for α = {known_alpha} starts at λ = "
            f"{format_decimal(known_max_lambda)}.",
            f"At what λ does the path for α = {target_alpha} start?",
        ],
        data={"known_alpha": known_alpha, "start": known_max_lambda, "wanted_alpha": target_alpha},
        answer=Number(expected, 3, wrong_answers),
        takeaway="A λ means something different at each α, so each α needs a path of its own.",
        hints=["In the penalty, Σ|b| is multiplied by λα.", "Keep that product the same."],
        solution=[
            f"Every slope is zero once λα reaches {format_decimal(known_max_lambda)} × "
            f"{known_alpha} = {format_decimal(known_max_lambda * known_alpha)}. With α = "
            f"{target_alpha}, that takes λ = {format_decimal(known_max_lambda * known_alpha)} / "
            f"{target_alpha} = **{expected:.3f}**."
        ],
    )


LOOP_FLAWS = [
    Flaw(
        tuning.COMMON_FOLDS,
        "Each α is cross-validated on a different set of folds.",
        "foldid = foldid)",
        "nfolds = max(foldid))",
        "Every call is given the same foldid, so the folds are shared.",
        "Without foldid, each call draws new folds, so an α can win by the luck of its split.",
    ),
    Flaw(
        tuning.ALPHA_RANKING,
        "The α values are ranked by their λ, and not by their error.",
        "min(cv$cvm)",
        "cv$lambda.min",
        "Look at what is stored in score: it is a mean squared error, and not a λ.",
        "lambda.min is a penalty, not a loss, and can't be compared from one α to another.",
    ),
    Flaw(
        tuning.SCORED_ON_FITTING_ROWS,
        "Each α is scored on the rows that its model was fitted to.",
        "min(cv$cvm)",
        'mean((y - predict(cv, x, s = "lambda.min"))^2)',
        "What is stored in score comes from cv.glmnet's held-out folds.",
        "predict uses the fit to all of x, so scoring it on x rewards fitting the noise.",
    ),
    Flaw(
        tuning.ALPHA_RANKING,
        "The last line takes the highest score, where lower is better.",
        "which.min",
        "which.max",
        "The last line uses which.min, which finds the lowest score.",
        "The scores are mean squared errors, so the highest marks the worst α.",
    ),
]


@exercise("cv-loop-over-alpha", "A loop over alpha", "flaw", level=3)
def generate_cv_loop_over_alpha(draw: Draw) -> Problem:
    script = f"""
        foldid <- sample(rep(1:{draw.choice([5, 8, 10])}, length.out = nrow(x)))
        alphas <- c(0, 0.5, 1)
        score <- numeric(3)
        for (i in 1:3) {{
          cv <- cv.glmnet(x, y, alpha = alphas[i], foldid = foldid)
          score[i] <- min(cv$cvm)
        }}
        alphas[which.min(score)]
    """
    introduction = (
        "This R script should find the α with the lowest cross-validated MSE. `cv.glmnet` draws "
        "random folds unless it is given `foldid`, and its `cvm` holds the mean held-out loss at "
        "each λ."
    )
    hints = ["Which folds does each call use?", "What is stored in `score`, and how is it used?"]
    return generate_flaw_problem(draw, introduction, script, LOOP_FLAWS, hints)


@exercise("cv-more-folds", "Would more folds help?", "choose", level=2)
def generate_cv_more_folds(draw: Draw) -> Problem:
    claim_count = 100 * draw.integer(4, 20)
    current_fold_count, proposed_fold_count = draw.choice([(5, 10), (5, 20), (4, 10), (2, 10)])
    fitting_counts = {
        fold_count: claim_count - claim_count // fold_count
        for fold_count in (current_fold_count, proposed_fold_count)
    }
    wrong_answers = [
        Wrong(
            leakage.ROLES_SWAPPED,
            f"Each fit learns from {claim_count // proposed_fold_count} claims in place of "
            f"{claim_count // current_fold_count}, so each is quicker but less like the final "
            "model.",
            "Those are the sizes of the held-out folds. A fit learns from all the other claims.",
        ),
        Wrong(
            tuning.FOLD_COUNT,
            f"Each claim is scored {proposed_fold_count} times in place of {current_fold_count}, "
            "so the mean rests on more held-out predictions than before.",
            "However many folds there are, a claim lies in one of them and is scored once.",
        ),
        Wrong(
            tuning.FOLD_COUNT,
            "The standard error is sure to fall by a factor of "
            f"√({proposed_fold_count}/{current_fold_count}), since the mean is taken over more "
            "folds.",
            "Smaller folds have noisier losses, which offsets having more of them.",
        ),
    ]
    expected = (
        f"Each fit learns from {fitting_counts[proposed_fold_count]:,} claims in place of "
        f"{fitting_counts[current_fold_count]:,}, so it is more like the final model, but there "
        "are more fits."
    )
    return Problem(
        prompt=[
            f"You cross-validate a severity model on {claim_count:,} claims with "
            f"{current_fold_count} equal folds. A colleague suggests {proposed_fold_count}. What "
            "would change?"
        ],
        data={"claims": claim_count, "folds": (current_fold_count, proposed_fold_count)},
        answer=Choice(draw, expected, wrong_answers),
        takeaway="More folds give fits that are closer to the final one. They add no new data.",
        hints=["How many claims does each round hold out?", "How often is one claim held out?"],
        solution=[
            f"A round holds out {claim_count // proposed_fold_count} claims in place of "
            f"{claim_count // current_fold_count}, and fits to the rest. It takes "
            f"{proposed_fold_count} fits in place of {current_fold_count}, and each claim is still "
            "scored once."
        ],
    )


@add_version(2)
@exercise("cv-summary-function", "Write your own summary", "code", level=2)
def generate_cv_summary_function(draw: Draw) -> Problem:
    cases = [(draw.numbers(20, 60, 1, fold_count),) for fold_count in (3, 4, 5, 10)]
    wrong_answers = [
        Wrong(tuning.SD_FOR_SE, lambda x: (x.mean(), x.std(ddof=1)), SD_FOR_SE_FEEDBACK),
        Wrong(tuning.SD_FOR_SE, lambda x: (x.mean(), x.std()), SD_FOR_SE_FEEDBACK),
        Wrong(
            tuning.SE_DIVISOR,
            lambda x: (x.mean(), x.std() / len(x) ** 0.5),
            POPULATION_VARIANCE_FEEDBACK,
        ),
        Wrong(tuning.SE_DIVISOR, lambda x: (x.mean(), x.std(ddof=1) / len(x)), SE_DIVISOR_FEEDBACK),
        Wrong(
            tuning.VARIANCE_FOR_SE,
            lambda x: (x.mean(), x.var(ddof=1) / len(x)),
            VARIANCE_FOR_SE_FEEDBACK,
        ),
    ]
    if draw.version >= 2:
        wrong_answers += [
            Wrong(
                tuning.SE_DIVISOR,
                lambda x: (x.mean(), x.std(ddof=1) / (len(x) - 1) ** 0.5),
                "You used K − 1 twice. The standard deviation is divided by the root of K.",
            ),
            Wrong(tuning.SE_DIVISOR, lambda x: (x.mean(), x.std() / len(x)), SE_DIVISOR_FEEDBACK),
            Wrong(
                tuning.FOLDS_SUMMED,
                lambda x: (x.sum(), cv_summary(x)[1]),
                "You added the losses. Average them.",
            ),
            Wrong(
                None,
                lambda x: (np.median(x), cv_summary(x)[1]),
                "Return the mean, and not the median.",
            ),
            Wrong(None, lambda x: cv_summary(x)[::-1], "Return the mean first."),
        ]
    return Problem(
        prompt=[
            "`losses` is a NumPy array of one candidate's losses in K equal folds. Return their "
            "mean and its standard error, as in `return mean, se`.",
            "`len(losses)` is K, and `np.mean`, `np.sum` and `np.sqrt` do what they say.",
        ],
        data={"cases": cases},
        answer=Function("mean_and_se", lambda losses: cv_summary(losses), cases, wrong_answers),
        takeaway="For equal folds, these are the two numbers that R prints as Measure and SE.",
        hints=[
            "The standard error is the sample standard deviation over √K.",
            "`np.std` divides by K unless you pass `ddof=1`.",
        ],
        solution=[
            format_code("""
                def mean_and_se(losses):
                    return np.mean(losses), np.std(losses, ddof=1) / np.sqrt(len(losses))
            """)
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("cv-tune-a-grid", "Tune a grid", "analyse", level=2)
def generate_cv_tune_a_grid(draw: Draw) -> Problem:
    seed = draw_example_seed(draw)
    best_candidate, default_folds_best = (
        fit_example_grid(seed).best,
        fit_example_grid(seed, folds=10).best,
    )
    wrong_answers = [
        Wrong(
            tuning.GIVEN_FOLDS_IGNORED,
            (default_folds_best.alpha, default_folds_best.mean, default_folds_best.se),
            "That comes from the default ten folds. Pass the folds that you were given.",
        ),
        Wrong(
            tuning.SD_FOR_SE,
            (best_candidate.alpha, best_candidate.mean, best_candidate.se * 5**0.5),
            SD_FOR_SE_FEEDBACK,
        ),
        Wrong(
            scoring.RMSE_FOR_MSE,
            (best_candidate.alpha, best_candidate.mean**0.5, best_candidate.se),
            RMSE_FOR_MSE_FEEDBACK,
        ),
        Wrong(
            penalties.ALPHA_FOR_LAMBDA,
            (best_candidate.lam, best_candidate.mean, best_candidate.se),
            "You gave λ where α belongs.",
        ),
    ]
    return Problem(
        prompt=[
            "Copy this code into a cell, to make a simulated data set and five folds.",
            format_setup_code(seed),
            "With `h.cv_grid`, cross-validate α = 0, 0.5 and 1 on those folds, each along its "
            "default λ path. For the best candidate of all, give its α, its mean MSE and the "
            "standard error of that mean.",
        ],
        data={"seed": seed},
        answer=Number(
            (best_candidate.alpha, best_candidate.mean, best_candidate.se),
            3,
            wrong_answers,
            exact=["alpha"],
            names=("alpha", "mean", "SE"),
        ),
        takeaway="Set the SE beside the gaps between the α values before you trust the winner.",
        hints=["`h.cv_grid` takes `alphas=` and `folds=`.", "Look at the result's `.best`."],
        solution=[
            format_code("h.cv_grid(X, y, alphas=[0, 0.5, 1], folds=folds).best"),
            f"The best is **α = {best_candidate.alpha:g}** at λ = {best_candidate.lam:.3g}, with a "
            f"mean MSE of **{best_candidate.mean:.3f}** and a standard error of "
            f"**{best_candidate.se:.3f}**.",
        ],
    )


@exercise("cv-describe-the-tuning", "Describe the tuning", "write", level=3)
def generate_cv_describe_the_tuning(draw: Draw) -> Problem:
    fold_count, claim_count = draw.choice([5, 10]), 500 * draw.integer(4, 16)
    return Problem(
        prompt=[
            f"You have {claim_count:,} training claims and a separate test set. Your assistant "
            "proposes to fit an elastic net for many values of α and λ, and keep the pair with "
            "the lowest training MSE.",
            f"Critique the proposal, and say how to tune both by {fold_count}-fold "
            "cross-validation.",
        ],
        data={"claims": claim_count, "folds": fold_count},
        answer=Written(
            [
                "Says that training error favors the weakest penalty, and so rewards overfitting.",
                f"Holds out each of the {fold_count} folds in turn, and fits to the other "
                f"{fold_count - 1}.",
                "Uses the same folds for every candidate, with a λ path for each α.",
                "Chooses by the mean held-out loss (or the one-SE rule), then refits on all the "
                "training claims, leaving the test set out of the choice.",
            ]
        ),
        hints=[
            "What does training MSE do as λ falls?",
            "Split, fit, score, average, choose, refit.",
        ],
        solution=[
            "Training MSE falls as λ falls, so the proposal picks the weakest penalty, however "
            f"badly it overfits. I would split the {claim_count:,} claims once into {fold_count} "
            f"folds, and give each α its own λ path. Each pair is fitted to {fold_count - 1} "
            "folds and scored on the one left out, until each fold has been held out once. All "
            "pairs use the same folds, so that none wins by an easier split. I would take the "
            "pair with the lowest mean held-out MSE, noting its standard error, and refit it on "
            "all the training claims. The test set plays no part until that choice is made."
        ],
    )
