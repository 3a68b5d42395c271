"""Lesson 18: its R output, its worked figures, and its conclusions on other seeds."""

import re

import pandas as pd
import pytest
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.inspection import permutation_importance

import helpers as h
from tests.lessons.r_session import read_lesson_r_blocks, run_r_scripts
from tests.lessons.stored_notebooks import read_cells, read_output_text, read_prose

NOTEBOOK_NAME = "18_challenger_models"


@pytest.fixture(scope="module")
def lesson():
    """The lesson's own imports, simulation and challengers."""
    namespace = {}
    for cell in read_cells(NOTEBOOK_NAME, "code"):
        if cell.source.startswith(("import ", "def simulate_claims", "challengers = ")):
            exec(cell.source, namespace)
    return namespace


def test_hand_split_is_stored():
    assert "4.33, 4.33, 4.33, 11." in read_output_text(NOTEBOOK_NAME)


def test_printed_tree_and_complexity_table_equal_r_output(tmp_path):
    setup = "x <- given$x; y <- given$y; options(width = 80)"
    r_outputs = run_r_scripts([setup, *read_lesson_r_blocks(NOTEBOOK_NAME)], tmp_path)[1:]
    lesson_outputs = re.findall(r"(?ms)^```text\n(.*?)\n```", read_prose(NOTEBOOK_NAME))
    assert lesson_outputs == [re.sub(r"(?m) +$", "", text) for text in r_outputs]


def test_prose_reads_complexity_table_correctly():
    rows = re.findall(
        r"(?m)^(\d+) +(0\.\d+) +(\d+) +(\S+) +(\S+) +(\S+)$", read_prose(NOTEBOOK_NAME)
    )
    table = pd.DataFrame(rows, columns=["row", "cp", "nsplit", "training", "cv", "se"]).astype(
        float
    )
    best_row = table.loc[table["cv"].idxmin()]
    simplest_row = table[table["cv"] <= best_row["cv"] + best_row["se"]].iloc[0]
    assert (best_row["row"], best_row["nsplit"], simplest_row["row"], simplest_row["nsplit"]) == (
        5,
        4,
        4,
        3,
    )
    assert (
        f"{best_row['cv']} + {best_row['se']} = {best_row['cv'] + best_row['se']:.6f}"
        in read_prose(NOTEBOOK_NAME)
    )


@pytest.mark.parametrize("seed", [2, 3])
def test_tree_models_win_only_with_unmodelled_interaction(lesson, seed):
    options = {"metric": "rmse", "alphas": [0], "folds": 3, "progress": False}
    claims, tree_names = (
        lesson["simulate_claims"](seed),
        ["Pruned tree", "Random forest", "Boosting"],
    )
    linear_scores, interaction_scores = (
        h.Study(frame, "severity", **options)
        .compare_challengers(lesson["challengers"], lesson["grids"])
        .scores
        for frame in (h.data.policies(seed=seed).frame, claims)
    )
    assert linear_scores[tree_names].min() > linear_scores["Penalized GLM"]
    assert interaction_scores[tree_names].max() < interaction_scores["Penalized GLM"]
    assert interaction_scores[tree_names].idxmax() == "Pruned tree"
    for scores in (linear_scores, interaction_scores):
        assert scores["PCR"] == pytest.approx(scores["Penalized GLM"], rel=0.015)
    claims["term"] = (claims["driver_age"] < 40) & (claims["vehicle_value"] > 25)
    assert (
        h.Study(claims, "severity", **options).compare().candidate_pooled < interaction_scores.min()
    )


@pytest.mark.parametrize("seed", [2, 3, 4])
def test_ensemble_curves_importance_and_dependence_hold(lesson, seed):
    X, X_new = lesson["simulate_claims"](seed), lesson["simulate_claims"](100 + seed)
    y, y_new = X.pop("severity"), X_new.pop("severity")
    boosted_model = GradientBoostingRegressor(learning_rate=0.3, random_state=1).fit(X, y)
    errors = [h.rmse(y_new, predicted) for predicted in boosted_model.staged_predict(X_new)]
    assert errors[9] < errors[99] - 0.1 < errors[0]

    forest = RandomForestRegressor(max_features=2, min_samples_leaf=5, random_state=1)
    errors = [
        h.rmse(y_new, forest.set_params(n_estimators=count).fit(X, y).predict(X_new))
        for count in (1, 30, 100)
    ]
    assert errors[2] < errors[0] - 0.5 and errors[2] == pytest.approx(errors[1], abs=0.15)
    importance = permutation_importance(forest, X_new, y_new, n_repeats=1, random_state=1)
    top_predictors = pd.Series(importance.importances_mean, X.columns).nlargest(2).index
    assert set(top_predictors) == {"vehicle_value", "driver_age"}
    prediction_change = forest.predict(X.assign(vehicle_value=28)) - forest.predict(
        X.assign(vehicle_value=22)
    )
    assert (
        prediction_change[X["driver_age"] < 40].mean()
        > 2 * prediction_change[X["driver_age"] >= 40].mean()
    )
