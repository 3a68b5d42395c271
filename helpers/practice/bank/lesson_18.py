"""Exercises on trees, ensembles, principal components and the choice between models."""

import numpy as np

from ...core.formatting import format_decimal
from ..answers import Number, Select, Written, Wrong
from ..catalog import Problem, exercise
from ..draws import Draw
from ..markdown import TableColumns, format_steps, format_table, format_values
from ..mistakes import trees_and_pca

# Each setting, whether raising it raises the variance, and why.
HYPERPARAMETERS = (
    ("a tree's complexity parameter, cp", False, "A larger cp prunes more splits."),
    ("a tree's minimum leaf size", False, "Larger leaves average more rows."),
    ("a tree's maximum depth", True, "A deeper tree has smaller leaves."),
    ("the number of trees in a random forest", False, "Averaging more trees steadies a forest."),
    ("the number of trees in a boosted model", True, "Extra boosted trees fit more of the noise."),
    (
        "the learning rate, for a fixed number of trees",
        True,
        "A higher rate shrinks each tree less.",
    ),
)


def compute_gini_index(event_count: int, row_count: int) -> float:
    share = event_count / row_count
    return 2 * share * (1 - share)


@exercise("challenger-follow-the-tree", "Follow the tree", "read", level=1)
def generate_challenger_follow_the_tree(draw: Draw) -> Problem:
    age_split, young_value_split, old_value_split = (
        draw.integer(30, 45),
        *draw.sample(range(18, 36, 3), 2),
    )
    age, value = age_split + draw.choice([-6, -2, 3, 9]), draw.choice(range(16, 38, 3))
    row_counts = 10 * draw.integers(8, 30, 4)
    leaf_means = np.array(
        [draw.integer(30, 36), draw.integer(44, 55), draw.integer(20, 26), draw.integer(28, 40)]
    )
    branch_row_counts = row_counts.reshape(2, 2).sum(axis=1)
    branch_means = (row_counts * leaf_means).reshape(2, 2).sum(axis=1) / branch_row_counts
    nodes = [(1, "root", row_counts.sum(), np.average(leaf_means, weights=row_counts))]
    for side, (sign, split) in enumerate([("<", young_value_split), ("≥", old_value_split)]):
        nodes.append(
            (2 + side, f"age {sign} {age_split}", branch_row_counts[side], branch_means[side])
        )
        for leaf, leaf_sign in enumerate("<≥", start=2 * side):
            nodes.append(
                (4 + leaf, f"value {leaf_sign} {split}", row_counts[leaf], leaf_means[leaf])
            )

    def find_leaf(side: int) -> int:
        return 2 * side + int(value >= (young_value_split, old_value_split)[side])

    side = int(age >= age_split)
    leaf = find_leaf(side)
    wrong_answers = [
        Wrong(
            trees_and_pca.TREE_BRANCH_MISREAD,
            leaf_means[find_leaf(1 - side)],
            "Check the first split: which condition on age does this driver meet?",
        ),
        Wrong(
            trees_and_pca.TREE_BRANCH_MISREAD,
            leaf_means[leaf ^ 1],
            "The first step is right. Check the condition on the vehicle's value.",
        ),
        Wrong(
            trees_and_pca.TREE_LEAF_NOT_REACHED,
            round(branch_means[side], 1),
            "That node is divided again. Go on until you reach a leaf.",
        ),
    ]
    headings = ["Node", "Condition", "Rows", "Mean severity"]
    return Problem(
        prompt=[
            "This regression tree predicts claim severity. Node k divides into nodes 2k and "
            "2k + 1, and each line gives the condition that leads to its node.",
            format_table(
                dict(zip(headings, zip(*nodes, strict=True), strict=True)), {"Mean severity": 1}
            ),
            f"What does it predict for a driver aged {age}, whose vehicle's value is {value}?",
        ],
        data={
            "age": age,
            "value": value,
            "splits": [age_split, young_value_split, old_value_split],
            "leaf_means": leaf_means,
        },
        answer=Number(leaf_means[leaf], 1, wrong_answers),
        takeaway="A tree predicts the mean of the one leaf that a case falls in.",
        hints=[
            "Start by choosing between nodes 2 and 3.",
            "Then look only at that node's two parts.",
        ],
        solution=[
            f"An age of {age} leads to node {2 + side}, and a value of {value} then leads to node "
            f"{4 + leaf}. That is a leaf, with a mean of **{leaf_means[leaf]:.1f}**."
        ],
    )


@exercise("challenger-gini-decrease", "How good is the split?", "calculate", level=2)
def generate_challenger_gini_decrease(draw: Draw) -> Problem:
    row_counts = [10 * draw.integer(3, 6), 10 * draw.integer(10, 18)]
    event_counts = [round(row_counts[0] * draw.number(0.5, 0.8, 0.1)), draw.integer(8, 25)]
    parent_impurity = compute_gini_index(sum(event_counts), sum(row_counts))
    child_impurities = list(map(compute_gini_index, event_counts, row_counts, strict=True))
    weighted_impurity = float(np.average(child_impurities, weights=row_counts))
    wrong_answers = [
        Wrong(
            trees_and_pca.IMPURITIES_UNWEIGHTED,
            parent_impurity - np.mean(child_impurities),
            "The nodes differ in size. Weight each one's index by its share of the rows.",
        ),
        Wrong(
            trees_and_pca.IMPURITY_FOR_DECREASE,
            weighted_impurity,
            "That is the impurity after the split. Subtract it from the impurity before.",
        ),
        Wrong(
            trees_and_pca.GINI_ONE_CLASS,
            (parent_impurity - weighted_impurity) / 2,
            "With two classes the Gini index is 2p(1 − p), not p(1 − p).",
        ),
    ]
    return Problem(
        prompt=[
            "A classification tree divides a node into these two.",
            format_table(
                {"Node": ["Left", "Right"], "Policies": row_counts, "Lapses": event_counts}
            ),
            "By how much does the split lower the Gini index? (A node's Gini index is one minus "
            "the sum of its classes' squared shares.)",
        ],
        data={"rows": row_counts, "events": event_counts},
        answer=Number(parent_impurity - weighted_impurity, 3, wrong_answers),
        takeaway="A tree takes the split with the largest decrease in weighted impurity.",
        hints=[
            "Add the two nodes together to get the node before the split.",
            "After the split, weight each node's index by its rows.",
        ],
        solution=[
            format_steps(
                f"Before: p = {sum(event_counts)} / {sum(row_counts)}, and 2p(1 − p) = "
                f"{parent_impurity:.4f}.",
                f"The left node's index is {child_impurities[0]:.4f}, and the right's is "
                f"{child_impurities[1]:.4f}.",
                f"After: ({row_counts[0]} × {child_impurities[0]:.4f} + {row_counts[1]} × "
                f"{child_impurities[1]:.4f}) / {sum(row_counts)} = {weighted_impurity:.4f}.",
                f"The decrease is **{parent_impurity - weighted_impurity:.3f}**.",
            )
        ],
    )


@exercise("challenger-prune", "Prune by the complexity table", "read", level=2)
def generate_challenger_prune(draw: Draw) -> Problem:
    split_counts = np.r_[0, np.cumsum([1, *draw.integers(1, 2, 5)])]
    cps = np.round(
        draw.number(0.16, 0.24, 0.01) * np.cumprod([1, *draw.numbers(0.4, 0.7, 0.05, 6)]), 4
    )
    training_errors = 1 - np.r_[0, np.cumsum(cps[:-1] * np.diff(split_counts))]
    # One more split would lower the last training error by about its CP.
    draw.require(training_errors[-1] > cps[-1])
    cv_errors = np.round(
        training_errors + np.cumsum([0.003, *draw.numbers(0.005, 0.05, 0.001, 6)]), 3
    )
    standard_errors = np.round(cv_errors * draw.number(0.04, 0.07, 0.005), 3)
    best_index = int(cv_errors.argmin())
    threshold = cv_errors[best_index] + standard_errors[best_index]
    simplest_index = int(np.argmax(cv_errors <= threshold))
    draw.require(
        0 < simplest_index < best_index < 6 and np.abs(cv_errors - threshold).min() > 0.002
    )
    draw.require(np.count_nonzero(cv_errors == cv_errors[best_index]) == 1)
    leaf_counts = split_counts + 1
    wrong_answers = [
        Wrong(
            trees_and_pca.SPLITS_FOR_LEAVES,
            split_counts[[best_index, simplest_index]],
            "Those are the numbers of splits. A tree has one more leaf than it has splits.",
        ),
        Wrong(
            trees_and_pca.PRUNED_BY_TRAINING_ERROR,
            leaf_counts[[-1, simplest_index]],
            "The last row has the lowest training error, as it always does. Use xerror.",
        ),
        Wrong(
            trees_and_pca.PRUNING_RULES_CONFUSED,
            leaf_counts[[best_index, best_index]],
            "A smaller tree is within one standard error of the minimum.",
        ),
    ]
    columns: TableColumns = {
        "CP": cps,
        "nsplit": split_counts,
        "rel error": training_errors,
        "xerror": cv_errors,
        "xstd": standard_errors,
    }
    return Problem(
        prompt=[
            "Here is a hypothetical complexity table for a regression tree.",
            format_table(columns, {"CP": 4, "rel error": 4, "xerror": 3, "xstd": 3}),
            "How many **leaves** has the tree with the lowest cross-validated error? How many has "
            "the tree that the one-standard-error rule chooses?",
        ],
        data={"nsplit": split_counts, "xerror": cv_errors, "xstd": standard_errors},
        answer=Number(
            leaf_counts[[best_index, simplest_index]],
            None,
            wrong_answers,
            names=("minimum", "one SE"),
        ),
        takeaway=(
            "Choose cp as you choose λ: by held-out error, with simplicity to break near-ties."
        ),
        hints=[
            "Only one of the two error columns is cross-validated.",
            "Add the best row's xstd to its xerror, and find the first row below that.",
        ],
        solution=[
            format_steps(
                f"The lowest xerror is {cv_errors[best_index]:.3f}, at nsplit = "
                f"{split_counts[best_index]}: **{leaf_counts[best_index]}** leaves.",
                f"The threshold is {cv_errors[best_index]:.3f} + {standard_errors[best_index]:.3f} "
                f"= {threshold:.3f}.",
                f"The smallest tree below it has nsplit = {split_counts[simplest_index]}: "
                f"**{leaf_counts[simplest_index]}** leaves.",
            )
        ],
    )


@exercise("challenger-boost-by-hand", "Boost by hand", "calculate", level=2)
def generate_challenger_boost_by_hand(draw: Draw) -> Problem:
    initial_prediction, learning_rate = draw.integer(20, 40), draw.choice([0.05, 0.1, 0.2, 0.25])
    tree_outputs = np.array([draw.integer(8, 16), draw.integer(3, 9), -draw.integer(1, 5)])
    tree_outputs *= draw.choice([1, -1])
    actual = initial_prediction + int(np.sign(tree_outputs[0])) * draw.integer(9, 15)
    prediction = initial_prediction + learning_rate * tree_outputs.sum()
    predictions = {
        "unshrunk": initial_prediction + tree_outputs.sum(),
        "averaged": initial_prediction + learning_rate * tree_outputs.mean(),
        "start shrunk": learning_rate * (initial_prediction + tree_outputs.sum()),
    }
    answers = {name: (value, actual - value) for name, value in predictions.items()}
    wrong_answers = [
        Wrong(
            trees_and_pca.LEARNING_RATE_MISAPPLIED,
            answers["unshrunk"],
            "Multiply each tree's output by the learning rate before adding it.",
        ),
        Wrong(
            trees_and_pca.LEARNING_RATE_MISAPPLIED,
            answers["start shrunk"],
            "The learning rate shrinks the trees, but not the starting value.",
        ),
        Wrong(
            trees_and_pca.BOOSTED_TREES_AVERAGED,
            answers["averaged"],
            "A forest averages its trees. Boosting adds them.",
        ),
    ]
    return Problem(
        prompt=[
            f"A boosted model for squared error starts from the mean claim, {initial_prediction}, "
            f"and has a learning rate of {learning_rate}. For one training claim of {actual}, its "
            f"first three trees output {format_values(tree_outputs)}, before the learning rate is "
            "applied.",
            "What is the prediction for this claim after three trees? And what target value "
            "does the claim have when the fourth tree is fitted?",
        ],
        data={
            "start": initial_prediction,
            "rate": learning_rate,
            "outputs": tree_outputs,
            "actual": actual,
        },
        answer=Number(
            (prediction, actual - prediction), 2, wrong_answers, names=("prediction", "target")
        ),
        takeaway="Each tree corrects a small part of what the earlier ones left unexplained.",
        hints=[
            "The trees' shrunken outputs are added to the starting value.",
            "The next tree is fitted to the residuals: actual minus predicted.",
        ],
        solution=[
            format_steps(
                f"The outputs sum to {format_decimal(tree_outputs.sum())}.",
                f"Prediction: {initial_prediction} + {learning_rate} × "
                f"({format_decimal(tree_outputs.sum())}) = **{prediction:.2f}**.",
                f"The target is the residual: {actual} − {prediction:.2f} = "
                f"**{format_decimal(actual - prediction, 2)}**.",
            )
        ],
    )


@exercise("challenger-lower-the-variance", "Which changes lower variance?", "choose", level=2)
def generate_challenger_lower_the_variance(draw: Draw) -> Problem:
    omission_mistakes, selection_mistakes, explanations = [], [], []
    for setting, raises_variance, reason in draw.sample(HYPERPARAMETERS, 5):
        verb = draw.choice(["Raise", "Lower"])
        option = Wrong(trees_and_pca.TREE_HYPERPARAMETER_REVERSED, f"{verb} {setting}.", reason)
        if (verb == "Lower") == raises_variance:
            omission_mistakes.append(option)
            explanations.append(f"**Yes:** {verb.lower()} {setting}. {reason}")
        else:
            selection_mistakes.append(option)
            explanations.append(f"**No:** {verb.lower()} {setting}. {reason}")
    draw.require(len(omission_mistakes) >= 2 and selection_mistakes)
    return Problem(
        prompt=[
            "With everything else fixed, which of these changes tend to **lower** the "
            "model's variance?",
        ],
        answer=Select(draw, omission_mistakes, selection_mistakes),
        takeaway="More trees steady a forest, but make a boosted model more flexible.",
        hints=[
            "Ask whether the change lets the model follow its training rows more closely.",
            "A forest averages its trees, and boosting adds them.",
        ],
        solution=explanations,
    )


@exercise("challenger-count-components", "How many components?", "calculate", level=2)
def generate_challenger_count_components(draw: Draw) -> Problem:
    relative_variances = np.cumprod([1, *draw.numbers(0.35, 0.9, 0.05, 5)])
    sds = np.round(np.sqrt(6 * relative_variances / relative_variances.sum()), 3)
    target = draw.choice([0.7, 0.8, 0.9])
    cumulative_shares, cumulative_sd_shares = np.cumsum(sds**2) / 6, np.cumsum(sds) / sds.sum()
    component_count, sd_component_count = (
        int(np.argmax(share_list >= target)) + 1
        for share_list in (cumulative_shares, cumulative_sd_shares)
    )
    draw.require(component_count > 1 and np.abs(cumulative_shares - target).min() > 0.01)
    wrong_answers = [
        Wrong(
            trees_and_pca.COMPONENT_SD_FOR_VARIANCE,
            (sd_component_count, cumulative_sd_shares[sd_component_count - 1]),
            "Square the standard deviations first. It is variances that add up.",
        ),
        Wrong(
            trees_and_pca.COMPONENT_SHARE_NOT_CUMULATIVE,
            (component_count, sds[component_count - 1] ** 2 / 6),
            "That is the last component's own share. Add those of the earlier ones.",
        ),
    ]
    return Problem(
        prompt=[
            "Six standardized predictors have these principal components.",
            format_table({"Component": range(1, 7), "Standard deviation": sds}, 3),
            f"A principal components regression keeps the fewest leading components that hold at "
            f"least {target:.0%} of the predictors' variance. How many does it keep, and what "
            "proportion of the variance do they hold?",
        ],
        data={"sds": sds, "target": target},
        answer=Number(
            (component_count, cumulative_shares[component_count - 1]),
            2,
            wrong_answers,
            names=("components", "proportion"),
        ),
        takeaway="That is a share of the predictors' variance. It says nothing about the response.",
        hints=[
            "A component's variance is the square of its standard deviation.",
            "The variances of six standardized predictors sum to 6.",
        ],
        solution=[
            format_table(
                {
                    "Component": range(1, 7),
                    "Variance": sds**2,
                    "Running total / 6": cumulative_shares,
                },
                3,
            ),
            f"The total first reaches {target:.0%} with **{component_count}** components, which "
            f"hold **{cumulative_shares[component_count - 1]:.2f}** of the variance.",
        ],
    )


@exercise("challenger-partial-dependence", "Partial dependence by hand", "calculate", level=3)
def generate_challenger_partial_dependence(draw: Draw) -> Problem:
    young_count = draw.integer(1, 4)
    is_young = np.array(draw.shuffled([True] * young_count + [False] * (5 - young_count)))
    ages = np.where(is_young, draw.integers(20, 38, 5), draw.integers(42, 70, 5))
    values = np.array(draw.shuffled([15, 15, 20, 30, 30]))
    young_means = [draw.integer(28, 34), draw.integer(46, 58)]
    old_means = [draw.integer(20, 26), draw.integer(28, 36)]
    # The takeaway states that the rise is much larger for one age group.
    draw.require(young_means[1] - young_means[0] >= 2 * (old_means[1] - old_means[0]))
    predictions = np.where(is_young[:, None], young_means, old_means)
    dependence = predictions.mean(axis=0)
    wrong_answers = [
        Wrong(
            trees_and_pca.PARTIAL_DEPENDENCE_ON_SUBSET,
            (predictions[values == 15, 0].mean(), predictions[values == 30, 1].mean()),
            "You used only the policies that have that value. Give the value to all five.",
        ),
        Wrong(
            trees_and_pca.PARTIAL_DEPENDENCE_NOT_AVERAGED,
            predictions.sum(axis=0),
            "Those are the totals. Partial dependence is the average prediction.",
        ),
    ]
    prediction_columns: TableColumns = {
        "Prediction": ["Value under 25", "Value 25 or over"],
        "Age under 40": young_means,
        "Age 40 or over": old_means,
    }
    return Problem(
        prompt=[
            "A tree makes these four predictions.",
            format_table(prediction_columns),
            "Using the five policies below, find its partial dependence on the vehicle's value, "
            "at a value of 15 and at a value of 30.",
            format_table({"Age": ages, "Value": values}),
        ],
        data={"ages": ages, "values_held": values, "young": young_means, "old": old_means},
        answer=Number(dependence, 1, wrong_answers, names=("at 15", "at 30")),
        takeaway="The average rise hides that it is much larger for one age group than the other.",
        hints=[
            "Give every policy a value of 15, keep its age, and predict.",
            "Average the five predictions. Then do the same for 30.",
        ],
        solution=[
            f"The policies' own values play no part. Drivers under 40: {young_count} of 5.",
            format_steps(
                *(
                    f"At {value}: ({young_count} × {young_prediction} + {5 - young_count} × "
                    f"{old_prediction}) / 5 = **{mean:.1f}**."
                    for value, young_prediction, old_prediction, mean in zip(
                        (15, 30), young_means, old_means, dependence, strict=True
                    )
                )
            ),
        ],
    )


@exercise("challenger-explain-ensembles", "Explain the two curves", "write", level=2)
def generate_challenger_explain_ensembles(draw: Draw) -> Problem:
    base_error = 10 * draw.integer(60, 90)
    forest_name, boosted_name = draw.shuffled(["A", "B"])
    errors = {
        f"Model {forest_name}": base_error + np.array([60, 14, 10, 10]),
        f"Model {boosted_name}": base_error + np.array([150, 0, 35, draw.integer(70, 110)]),
    }
    return Problem(
        prompt=[
            "One of these models is a random forest and the other is boosted. The table gives "
            "their validation RMSE.",
            format_table({"Trees": [10, 100, 1000, 5000], **dict(sorted(errors.items()))}),
            "Say which is which. Explain each pattern from how the model is built, in terms of "
            "bias and variance, and say how you would choose each one's number of trees.",
        ],
        data={"forest": forest_name, "boosted": boosted_name},
        answer=Written(
            [
                f"Identifies model {forest_name} as the forest and {boosted_name} as boosted.",
                "Explains that a forest averages separately grown trees, so more of them lower "
                "variance until the error levels off.",
                "Explains that boosted trees fit earlier errors in sequence, lowering bias and "
                "eventually fitting noise.",
                "Uses enough trees for the forest to level off, and tunes boosting's number on "
                "held-out data.",
            ]
        ),
        hints=[
            "Which model can overfit by having too many trees?",
            "What is each new tree fitted to?",
        ],
        solution=[
            f"Model {forest_name} is the forest. Its trees are grown separately on bootstrap "
            "samples and averaged, so adding trees lowers variance without changing bias, and the "
            f"error levels off. Model {boosted_name} is boosted. Each of its trees is fitted to "
            "the errors of those before it, which lowers bias at first. Later trees mostly fit "
            "noise, so variance and the validation error rise. For the forest I would use enough "
            "trees for the error to be level, such as 1,000. For boosting I would tune the number "
            "by cross-validation, together with the learning rate, starting near 100."
        ],
    )


@exercise("challenger-recommend", "Recommend and justify", "write", level=3)
def generate_challenger_recommend(draw: Draw) -> Problem:
    glm_rmse = 10 * draw.integer(110, 140)
    null_rmse, tree_rmse = glm_rmse + 10 * draw.integer(25, 35), glm_rmse + 10 * draw.integer(5, 9)
    boosted_rmse = glm_rmse - draw.integer(8, 20)
    purpose, choice, reason, drawback = draw.choice(
        [
            (
                "The model will set premiums. The regulator must be shown each rating variable's "
                "effect, and premiums should change smoothly with age.",
                "elastic net",
                "its coefficients show each variable's effect, and a numeric age term changes the "
                "premium smoothly, where a tree's predictions jump",
                f"Its RMSE is {glm_rmse - boosted_rmse} higher than boosting's",
            ),
            (
                "Staff will sort incoming claims by following a few yes-or-no questions on a "
                "printed card, with no calculation.",
                "pruned tree",
                "its five leaves are a few yes-or-no questions that staff can follow by hand",
                f"Its RMSE is {tree_rmse - boosted_rmse} higher than boosting's",
            ),
            (
                "The model will set internal case estimates automatically on a very large number "
                "of claims. Nobody needs to explain one estimate, and any gain in accuracy is "
                "valuable.",
                "boosted model",
                "it had the lowest error, in every fold, and only accuracy matters here",
                "It is harder to explain, tune and monitor than the others",
            ),
        ]
    )
    scores = {"elastic net": glm_rmse, "pruned tree": tree_rmse, "boosted model": boosted_rmse}
    columns: TableColumns = {
        "Model": ["Intercept only", "Pruned tree, 5 leaves", "Elastic net", "Boosted model"],
        "RMSE": [null_rmse, tree_rmse, glm_rmse, boosted_rmse],
    }
    return Problem(
        prompt=[
            "Four models of claim cost were tuned and scored on the same ten folds. The boosted "
            "model had the lowest error in every fold.",
            format_table(columns),
            f"{purpose} Recommend a model. Justify it by the intended use and by how the model "
            "makes its predictions, compare its RMSE with the other rows, and say what your choice "
            "gives up.",
        ],
        data={"choice": choice, "score": scores[choice], "null": null_rmse},
        answer=Written(
            [
                f"Recommends the {choice}.",
                "Ties the choice to the stated use, and to how that model makes its predictions.",
                "Compares its RMSE with the alternatives' and with that of the intercept alone.",
                "States what the choice gives up.",
            ]
        ),
        hints=["Start from the use, not from the table.", "Say what your choice costs."],
        solution=[
            f"I recommend the {choice}, because {reason}. Its cross-validated RMSE is "
            f"{scores[choice]:,}, against {null_rmse:,} with no predictors, so it has real "
            f"predictive value. The three models range from {boosted_rmse:,} to {tree_rmse:,}. "
            f"{drawback}, which I consider a fair price for this use. I would confirm its accuracy "
            "on the test set before it is put to work."
        ],
    )


@exercise("challenger-critique", "Critique your assistant's work", "write", level=3)
def generate_challenger_critique(draw: Draw) -> Problem:
    forest_rmse, glm_rmse = 10 * draw.integer(35, 50), 10 * draw.integer(90, 110)
    predictor = draw.choice(["annual mileage", "vehicle age", "credit score"])
    return Problem(
        prompt=[
            f"Your assistant writes: “My random forest has an RMSE of {forest_rmse} on the "
            "policies that I trained it on, while the lasso's cross-validated RMSE is "
            f"{glm_rmse:,}, so the forest is far better. Its most important variable is "
            f"{predictor}, which shows that a higher {predictor} causes larger claims.”",
            "Critique both conclusions, and say what you would do instead.",
        ],
        data={"forest": forest_rmse, "glm": glm_rmse, "predictor": predictor},
        answer=Written(
            [
                "Says that a training error is set against a held-out one, which flatters a "
                "flexible model.",
                "Proposes scoring both on the same held-out folds, with any tuning inside them.",
                "Says that importance gives no direction, and proposes a partial dependence plot.",
                "Says that neither importance nor partial dependence shows cause.",
            ]
        ),
        hints=[
            "On which rows was each RMSE measured?",
            "Can a variable be important because it lowers the prediction?",
        ],
        solution=[
            "The two errors can't be compared. The forest's is a training error, and deep trees "
            "nearly memorize their rows, so it is far too low. I would score both models on the "
            "same held-out folds, with their tuning repeated inside each fold, and look at the "
            f"paired differences. The importance shows only that the forest relies on {predictor}. "
            "It doesn't say whether the predictions rise or fall with it, for which I would draw "
            "a partial dependence plot. Even that describes the model and doesn't show cause, "
            f"since {predictor} may stand in for something correlated with it."
        ],
    )
