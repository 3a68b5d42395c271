import numpy as np
import pandas as pd
import pytest

import helpers as h
from helpers.model_selection import find_rare_event_strata
from helpers.stats import get_family


def test_split_and_fold_sizes():
    train, test = h.split(1000)
    assert (len(train), len(test)) == (800, 200)
    assert sorted([*train, *test]) == list(range(1000))
    assert np.bincount(h.make_folds(800, 5)).tolist() == [160] * 5


def test_seeded_draws_are_pinned():
    assert h.make_folds(12, 3).tolist() == [2, 2, 1, 1, 2, 1, 0, 0, 1, 0, 2, 0]
    assert h.split(10)[1].tolist() == [3, 4]
    assert h.split(10, groups=list("aabbccddee"))[1].tolist() == [2, 3]


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"strata": np.arange(60) % 4 == 0},
        {"strata": np.linspace(0, 1, 60)},
        {"groups": np.arange(60) ** 2 // 200},
        {"groups": np.arange(60) // 2, "strata": np.arange(60) % 5 == 0},
    ],
)
def test_split_holds_out_rows_uniformly(arguments):
    held_out_frequencies = np.zeros(60)
    for seed in range(300):
        held_out_frequencies[h.split(60, 0.3, seed=seed, **arguments)[1]] += 1 / 300
    assert held_out_frequencies.min() > 0.18 and held_out_frequencies.max() < 0.42
    assert (
        h.make_folds(60, 3, seed=1, **arguments) != h.make_folds(60, 3, seed=2, **arguments)
    ).any()


@pytest.mark.parametrize("seed", range(15))
def test_strata_are_balanced_within_one_row(seed):
    rng = np.random.default_rng(seed)
    n, folds = int(rng.integers(30, 300)), int(rng.integers(2, 11))
    strata = rng.choice(["a", "b", "c"], n, p=[0.1, 0.2, 0.7])
    counts = pd.crosstab(strata, h.make_folds(n, folds, strata=strata, seed=seed)).to_numpy()
    assert np.ptp(counts, axis=1).max() <= 1 and np.ptp(counts.sum(axis=0)) <= 1
    test = h.split(n, strata=strata, seed=seed)[1]
    assert len(test) == round(n * 0.2)
    for level in set(strata):
        assert abs((strata[test] == level).sum() - (strata == level).mean() * len(test)) < 1


@pytest.mark.parametrize("seed", range(10))
def test_groups_stay_whole_and_balanced(seed):
    rng = np.random.default_rng(seed)
    groups = rng.integers(0, 400, 1000).astype(str)
    events = np.zeros(1000, dtype=bool)
    events[rng.choice(1000, 30, replace=False)] = True
    fold_ids = h.make_folds(1000, 5, groups=groups, strata=events, seed=seed)
    assert (pd.Series(fold_ids).groupby(groups).nunique() == 1).all()
    assert np.ptp(np.bincount(fold_ids)) <= 12 and np.ptp(np.bincount(fold_ids, events)) <= 2
    train, test = h.split(1000, groups=groups, strata=events, seed=seed)
    assert not set(groups[train]) & set(groups[test])
    assert abs(len(test) - 200) <= 10 and abs(events[test].sum() - 6) <= 4


@pytest.mark.parametrize("seed", range(6))
def test_dominant_group_leaves_no_empty_fold(seed):
    groups = [0] * 96 + [1, 2, 3, 4]
    assert set(h.make_folds(100, 5, groups=groups, seed=seed)) == set(range(5))
    assert all(len(rows) for rows in h.split(100, groups=groups, seed=seed))


def test_make_folds_invariant_to_label_names():
    codes = np.random.default_rng(0).integers(0, 9, 50)
    labels = pd.Series([f"g{9 - code}" for code in codes], dtype="category")
    for parameter in ("strata", "groups"):
        assert (
            h.make_folds(50, 3, **{parameter: codes}) == h.make_folds(50, 3, **{parameter: labels})
        ).all()


DAYS = pd.to_datetime(["2024-03-01", "2023-01-05", "2024-03-01", "2023-12-31", "2022-07-01"])


@pytest.mark.parametrize(
    "time",
    [
        DAYS,
        DAYS.date,
        DAYS.strftime("%Y-%m-%d").tolist(),
        DAYS.to_period("M"),
        [10, 8, 10, 9, 2],
        pd.Categorical([10, 8, 10, 9, 2], [10, 2, 8, 9]),
        pd.Categorical(["Apr", "Feb", "Apr", "Mar", "Jan"], ["Jan", "Feb", "Mar", "Apr"], True),
    ],
)
def test_split_by_time_keeps_ties_together(time):
    assert h.split(5, 0.2, time=time)[1].tolist() == [0, 2]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: h.make_folds(3, 5), "only 3 rows"),
        (lambda: h.make_folds(4, 3, groups=[1, 1, 2, 2]), "only 2 groups"),
        (lambda: h.make_folds(4, 1), "at least 2"),
        (lambda: h.make_folds(4, 2, seed=None), "seed"),
        (lambda: h.make_folds(4, 2, strata=[0, 1]), "2 rows"),
        (lambda: h.make_folds(4, 2, groups="household"), "one column"),
        (lambda: h.make_folds(4, 2, groups=["a", None, "b", "b"]), "missing"),
        (lambda: h.split(10, 20), "between 0 and 1"),
        (lambda: h.split(10, 0.01), "0 of 10"),
        (lambda: h.split(4, groups=[1] * 4), "only one group"),
        (lambda: h.split(4, time=[1] * 4), "same in every row"),
        (lambda: h.split(3, time=["1/2/2024", "2/1/2024", "3/1/2024"]), "2024-01-31"),
        (lambda: h.split(4, time=[1, 2, 3, 4], groups=list("abca")), "span the cut"),
    ],
)
def test_splits_reject_invalid_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("family", "event_count", "zero_count", "is_stratified"),
    [
        ("poisson", 99, 1, True),
        ("tweedie", 4, 200, True),
        ("poisson", 100, 200, False),
        ("poisson", 50, 0, False),
        ("gaussian", 4, 200, False),
    ],
)
def test_find_event_strata_only_for_rare_events(family, event_count, zero_count, is_stratified):
    y = np.r_[np.full(event_count, 2.0), np.zeros(zero_count)]
    strata = find_rare_event_strata(get_family(family), y)
    if is_stratified:
        assert np.flatnonzero(strata).tolist() == list(range(event_count))
    else:
        assert strata is None
