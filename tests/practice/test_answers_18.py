"""The calculated answers of lesson 18, recomputed with scikit-learn or from the prompt's table."""

import operator
from itertools import accumulate, product

import numpy as np
import pytest
from sklearn.inspection import partial_dependence
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import helpers as h
from helpers.practice.answers import Number
from tests.practice.learners import LEARNERS


def read_table_rows(question):
    lines = question.problem.prompt[1].splitlines()[2:]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def follow_printed_tree(question):
    nodes, node = {int(row[0]): row for row in read_table_rows(question)}, 1
    while 2 * node in nodes:
        name, sign, threshold = nodes[2 * node][1].split()
        is_condition_true = {"<": operator.lt, "≥": operator.ge}[sign](
            question.data[name], float(threshold)
        )
        node = 2 * node if is_condition_true else 2 * node + 1
    return float(nodes[node][3])


def compute_gini_decrease(question):
    rows, events = np.array(question.data.rows), np.array(question.data.events)
    weights = np.r_[events, rows - events]
    tree = DecisionTreeClassifier().fit([[0], [1], [0], [1]], [1, 1, 0, 0], weights).tree_
    return tree.impurity[0] - np.average(
        tree.impurity[1:], weights=tree.weighted_n_node_samples[1:]
    )


def prune_printed_table(question):
    rows = [list(map(float, row)) for row in read_table_rows(question)]
    _, split_count, _, error, standard_error = min(rows, key=lambda row: row[3])
    return split_count + 1, min(row[1] for row in rows if row[3] <= error + standard_error) + 1


def compute_boosted_prediction_and_residual(question):
    data = question.data
    prediction = data.start
    for output in data.outputs:
        prediction += data.rate * output
    return prediction, data.actual - prediction


def count_components(question):
    variances = [float(row[1]) ** 2 for row in read_table_rows(question)]
    shares = enumerate((total / sum(variances) for total in accumulate(variances)), start=1)
    return next(pair for pair in shares if pair[1] >= question.data.target)


def compute_partial_dependence(question):
    data = question.data
    tree = DecisionTreeRegressor().fit(list(product([39, 41], [20, 30])), [*data.young, *data.old])
    X = np.column_stack([data.ages, data.values_held]).astype(float)
    result = partial_dependence(tree, X, [1], custom_values={1: [15, 30]}, method="brute")
    return tuple(result["average"][0])


REFERENCE_ANSWERS = {
    "challenger-follow-the-tree": follow_printed_tree,
    "challenger-gini-decrease": compute_gini_decrease,
    "challenger-prune": prune_printed_table,
    "challenger-boost-by-hand": compute_boosted_prediction_and_residual,
    "challenger-count-components": count_components,
    "challenger-partial-dependence": compute_partial_dependence,
}


@pytest.mark.parametrize("exercise_id", REFERENCE_ANSWERS)
def test_answer_matches_reference(exercise_id):
    for learner in LEARNERS:
        question = h.exercise(exercise_id, learner)
        expected = REFERENCE_ANSWERS[exercise_id](question)
        assert question.problem.answer.expected == pytest.approx(expected, rel=1e-3)


def test_every_numeric_exercise_has_reference():
    ids = {x for x in h.exercise_ids("18") if isinstance(h.exercise(x).problem.answer, Number)}
    assert ids == set(REFERENCE_ANSWERS)


def test_partial_dependence_draws_have_interaction():
    for index in range(100):
        data = h.exercise("challenger-partial-dependence", f"u{index}").data
        assert data.young[1] - data.young[0] >= 2 * (data.old[1] - data.old[0])
