"""Lesson 19: its worked figures, and its conclusions on other seeds."""

import numpy as np
import pytest

import helpers as h
from tests.lessons.stored_notebooks import read_output_text
from tests.views.artists import get_line_data

RAND = h.data.rand()
TRAINING, TEST = RAND.frame.query("year == 1"), RAND.frame.query("year == 2")


@pytest.mark.parametrize(
    "expected_text",
    [
        "Per claim: 400.0 Per policy: 300.0 Per policy with a claim: 600.0",
        "with the group in the model: 0 ",
        # The unpenalized slope of 24, less lambda = 1 over the column's SD of 0.5.
        "with the group removed: 22 ",
    ],
)
def test_stored_outputs_contain_expected_values(expected_text):
    assert expected_text in read_output_text("19_from_problem_to_summary")


def test_lasso_selects_leak_first():
    X = RAND.X.join(RAND.frame["inpatient_spending"]).loc[TRAINING.index]
    path = h.fit_path(X, TRAINING["spending"], family="tweedie")
    coefs = path.coef(path.lambdas[1]).drop("(Intercept)")
    assert list(coefs[coefs != 0].index) == ["inpatient_spending"]


def test_one_person_decides_highest_coinsurance_mean():
    groups = TRAINING.groupby("coinsurance")["spending"]
    assert groups.mean().idxmax() == groups.sem().idxmax() == 50 != groups.median().idxmax()
    remaining_rows = TRAINING.drop(TRAINING["spending"].idxmax())
    assert remaining_rows.groupby("coinsurance")["spending"].mean().idxmax() != 50


def test_health_and_age_trends_hold_without_largest_spenders():
    explorer = h.explorers.exploration()
    for state in explorer.iterate_states():
        if state["variable"] in ("health", "age"):
            means, _ = get_line_data(explorer.set(**state).figure, "Mean")
            assert means[-1] == means.max() > 2 * means[0], state


def test_site_means_match_graph_critique():
    means = TRAINING.groupby("site")["spending"].mean().sort_values()
    assert list(means.index[:2]) == ["site 5", "site 6"]
    assert means.min() > means.max() / 2


@pytest.mark.parametrize("seed", range(1, 5))
def test_score_selects_higher_spending_than_age(seed):
    X = RAND.X.drop(columns=["female", "income"])
    grid = h.cv_grid(X.loc[TRAINING.index], TRAINING["spending"], [1], family="tweedie", seed=seed)
    lasso, lam = grid.paths[1], grid.lambda_min()
    assert (lasso.coef(lam)[["age", "physical_limit", "health[poor]"]] > 0).all()
    scored_rows = TEST[["age", "spending"]].assign(predicted=lasso.predict(X.loc[TEST.index], lam))
    gains = []
    for resample_seed in range(40):
        rows = scored_rows.sample(frac=1, replace=True, random_state=resample_seed)
        spending_selected_by_model, spending_selected_by_age = (
            rows.nlargest(500, name)["spending"] for name in ("predicted", "age")
        )
        gains.append(spending_selected_by_model.mean() - spending_selected_by_age.mean())
    assert np.mean(np.array(gains) > 0) >= 0.95
