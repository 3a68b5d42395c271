import numpy as np
import pandas as pd
import pytest

import helpers as h
from tests.workflow.tables import get_findings, get_options, make_policies


def make_originals(kind, rng):
    continuous_columns = pd.DataFrame(rng.normal(size=(150, 5)))
    low_cardinality_columns = pd.DataFrame(rng.integers(0, 2, size=(150, 3)))
    binary_columns = pd.DataFrame(rng.integers(0, 2, size=(150, 40)))
    return {
        "continuous": continuous_columns.assign(y=rng.normal(size=150)),
        "counts": continuous_columns.assign(y=rng.poisson(0.3, 150)),
        "low-cardinality predictors": low_cardinality_columns.assign(y=rng.normal(size=150)),
        "many binary predictors": binary_columns.assign(y=rng.integers(0, 2, 150)),
    }[kind]


@pytest.mark.parametrize(
    "kind", ["continuous", "counts", "low-cardinality predictors", "many binary predictors"]
)
@pytest.mark.parametrize("copy_count", [20, 450])
@pytest.mark.parametrize("seed", range(3))
def test_copies_with_their_own_row_ids_stay_on_one_side(kind, copy_count, seed):
    rng = np.random.default_rng(seed)
    source_rows = pd.Series(rng.permutation([*range(150), *rng.integers(0, 150, copy_count)]))
    data = make_originals(kind, rng).iloc[source_rows].reset_index(drop=True)
    study = h.Study(data.assign(row_id=data.index), "y")
    assert set(source_rows[study.train_rows]).isdisjoint(source_rows[study.test_rows])
    assert study.fold_ids.groupby(source_rows).nunique().max() == 1
    assert ("copies", "") in get_findings(study)


def test_copies_and_groups_are_both_kept_together():
    originals = make_policies(200).assign(home=np.arange(200) // 2, source=np.sin(range(200)))
    data = pd.concat([originals, originals[:40]], ignore_index=True)
    study = h.Study(data, **get_options("gaussian"), groups="home")
    for name in ("home", "source"):
        assert set(data[name][study.train_rows]).isdisjoint(data[name][study.test_rows])


@pytest.mark.parametrize("level_count", [2, 4, 7])
@pytest.mark.parametrize("has_cost", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_policies_that_share_low_cardinality_values_are_not_merged(level_count, has_cost, seed):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.integers(0, level_count, size=(3000, 4)))
    data["claims"] = rng.poisson(0.1 * (1 + data[0]))
    if has_cost:
        data["cost"] = (data["claims"] * rng.gamma(2, 500, 3000)).round()
    study = h.Study(data, "claims", "poisson")
    assert study.test_rows.equals(h.Study(data, "claims", "poisson", groups=False).test_rows)


def test_duplicates_are_kept_unless_dropping_is_requested():
    data = pd.concat([make_policies(100)] * 2, ignore_index=True)
    study_with_duplicates = h.Study(data, **get_options("gaussian"))
    assert (
        study_with_duplicates.audit.duplicates
        == data.loc[study_with_duplicates.train_rows].duplicated().sum()
        > 0
    )
    for groups in (None, False):
        deduplicated_study = h.Study(
            data, **get_options("gaussian"), drop_duplicates=True, groups=groups
        )
        assert deduplicated_study.audit.duplicates_dropped == 100
        assert (
            not data.loc[deduplicated_study.train_rows.union(deduplicated_study.test_rows)]
            .duplicated()
            .any()
        )


@pytest.mark.parametrize(
    ("name", "values", "exclude"),
    [
        ("source", np.repeat(["a", "b", "c"], 150), []),
        ("Unnamed: 0", 3 * np.arange(450), []),
        ("row_id", np.where(np.arange(450) < 2, np.nan, np.arange(450)), []),
        ("loaded_at", np.sin(np.arange(450)), ["loaded_at"]),
    ],
)
def test_copies_that_differ_in_a_bookkeeping_column_stay_on_one_side(name, values, exclude):
    originals = make_originals("continuous", np.random.default_rng(0))
    data = pd.concat([originals] * 3, ignore_index=True).assign(**{name: values})
    study = h.Study(data, "y", exclude=exclude)
    assert set(study.train_rows % 150).isdisjoint(study.test_rows % 150)


def test_people_with_equal_spending_are_not_copies():
    study = h.Study(h.data.rand().frame, "spending", "tweedie", exposure="exposure")
    assert ("copies", "") not in get_findings(study)
