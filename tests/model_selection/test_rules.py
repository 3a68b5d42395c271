from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import helpers as h
from helpers.model_selection import find_min_and_1se_indices
from helpers.stats import get_metric


def create_candidates(*rows):
    return pd.DataFrame(rows, columns=["alpha", "lam", "mean", "se", "nonzero"][: len(rows[0])])


CANDIDATE_TABLE = create_candidates(
    (0, 9, 130, 1, 6),
    (0, 5, 119, 1, 6),
    (0, 1, 117, 1, 6),
    (0.5, 0.9, 118, 1, 3),
    (0.5, 0.1, 112, 8, 5),
    (1, 0.8, 121, 30, 1),
    (1, 0.4, 116, 1, 3),
    (1, 0.2, 113, 1, 2),
)


def test_one_se_tie_selects_larger_lambda():
    assert find_min_and_1se_indices([3, 2, 1, 1], [0, 0, 1, 5]) == (2, 1)
    rule = h.one_se({"alpha": 1, "lam": [4, 3, 2, 1], "mean": [3, 2, 1, 1], "se": [0, 0, 1, 5]})
    assert (rule.minimum.lam, rule.choice.lam) == (2, 3)


def test_one_se_tolerates_rounding_error():
    assert find_min_and_1se_indices([0.8, 0.7], [0, 0.1]) == (1, 0)
    assert find_min_and_1se_indices([0.1 + 0.2, 0.3], [0, 0]) == (0, 0)
    assert find_min_and_1se_indices([0.8000001, 0.7], [0, 0.1]) == (1, 1)
    assert h.one_se(create_candidates((1, 2, 0.8, 0), (1, 1, 0.7, 0.1))).choice.lam == 2


def test_one_se_renders_threshold():
    assert "112 + 8 = 120" in repr(h.one_se(create_candidates((0.5, 0.12, 112, 8))))


def test_one_se_hand_calculation():
    rule = h.one_se(
        create_candidates((0, 0.18, 118, 8), (0.5, 0.12, 112, 8), (1, 0.08, 115, 9)), "ridge"
    )
    assert (rule.minimum.alpha, rule.threshold, len(rule.eligible)) == (0.5, 120, 3)
    assert (rule.choice.alpha, rule.choice.lam) == (0, 0.18)
    rule = h.one_se(create_candidates((1, 0.1, 86, 5), (1, 0.5, 89, 4)))
    assert (rule.threshold, len(rule.eligible), rule.choice.mean) == (91, 2, 89)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("prefer", "lam"),
    [("ridge", 5), ("sparse", 0.4), (lambda candidate: abs(candidate.alpha - 0.5), 0.9)],
)
def test_one_se_offers_largest_eligible_lambda(prefer, lam, seed):
    rule = h.one_se(CANDIDATE_TABLE.sample(frac=1, random_state=seed), prefer)
    assert [offer.lam for offer in rule.offers] == [5, 0.9, 0.4]
    assert rule.choice.lam == lam


def test_one_se_maximizes_auc():
    table = create_candidates((1, 3, 0.6, 0), (1, 2, 0.7, 0), (1, 1, 0.8, 0.1))
    grid = SimpleNamespace(table=table, metric=get_metric("auc", "binomial"))
    for rule in (h.one_se(grid), h.one_se(table, metric="auc")):
        assert (rule.minimum.lam, rule.choice.lam) == (1, 2)
        assert rule.threshold == pytest.approx(0.7)
    assert find_min_and_1se_indices(table["mean"], table["se"], True) == (2, 1)


@pytest.mark.parametrize(
    ("table", "prefer", "message"),
    [
        (CANDIDATE_TABLE.rename(columns={"lam": "lambda"}), "ridge", "Did you mean 'lambda'"),
        (CANDIDATE_TABLE.drop(columns="nonzero"), "sparse", "nonzero"),
        (CANDIDATE_TABLE.rename(columns={"lam": "alpha", "alpha": "lam"}), "ridge", "lasso share"),
        (CANDIDATE_TABLE.assign(se=-1), "ridge", "negative"),
        (CANDIDATE_TABLE.assign(mean=np.nan), "ridge", "missing"),
        (CANDIDATE_TABLE.assign(mean=np.inf), "ridge", "finite"),
        (pd.concat([CANDIDATE_TABLE, CANDIDATE_TABLE]), "ridge", "repeat"),
        (CANDIDATE_TABLE.iloc[:0], "ridge", "empty"),
        (CANDIDATE_TABLE, "simple", "prefer"),
    ],
)
def test_one_se_rejects_invalid_table(table, prefer, message):
    with pytest.raises(ValueError, match=message):
        h.one_se(table, prefer)
