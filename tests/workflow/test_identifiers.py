import numpy as np
import pandas as pd
import pytest

import helpers as h
from tests.workflow.tables import SMALL_GRID, get_findings, make_counts

NUMBERS = np.sort(np.random.default_rng(0).choice(900_000, 400, replace=False))
IDENTIFIER_NAMES = [
    *["policy_id", "PolicyID", "POLICYNO", "PolicyNum", "policynumber", "Policy #", "IDpol", "id"],
    *["CASENUM", "claim_ref", "member key", "customer", "Person", "no_policy", "mine_id"],
    *["policy_id_x", "PolicyID_masked", "Insured_Name"],
]


def make_study(data, **options):
    return h.Study(data, "poisson", "poisson", exposure="years", **options)


def count_shared_values(study, column):
    return len(set(column[study.train_rows]) & set(column[study.test_rows]))


@pytest.mark.parametrize("name", IDENTIFIER_NAMES)
def test_unique_identifier_is_left_out(name):
    study = make_study(make_counts(**{name: NUMBERS}))
    assert (study.predictors, study.spec.groups) == (("age", "area"), None)


@pytest.mark.parametrize("name", IDENTIFIER_NAMES)
@pytest.mark.parametrize("format_value", [int, "P{}".format])
def test_repeated_identifier_becomes_the_groups(name, format_value):
    data = make_counts(**{name: [format_value(number) for number in np.repeat(NUMBERS[:100], 4)]})
    study = make_study(data)
    assert (study.predictors, study.spec.groups) == (("age", "area"), name)
    assert ("groups", name) in get_findings(study)
    assert count_shared_values(study, data[name]) == 0
    assert study.fold_ids.groupby(data[name]).nunique().max() == 1


def test_excluded_identifier_still_groups_unless_declined():
    data = make_counts(person=np.arange(400) // 4)
    assert count_shared_values(make_study(data, exclude="person"), data["person"]) == 0
    ungrouped_study = make_study(data, groups=False)
    assert count_shared_values(ungrouped_study, data["person"]) > 40
    assert ungrouped_study.predictors == ("age", "area")
    assert make_study(data, factors="person").spec.groups is None


def test_rows_with_missing_identifier_are_not_one_group():
    data = make_counts(policy_id=np.where(np.arange(400) < 200, np.arange(400) // 4, np.nan))
    study = make_study(data)
    assert study.spec.groups == "policy_id"
    assert 20 < data["policy_id"][study.test_rows].isna().sum() < 60


def test_nested_identifiers_group_by_the_outer_one():
    data = make_counts(policy_id=np.arange(400) // 2, customer_id=np.arange(400) // 6)
    study = make_study(data)
    assert (study.spec.groups, study.predictors) == ("customer_id", ("age", "area"))


@pytest.mark.parametrize(
    ("columns", "candidates"),
    [
        (
            {"customer_id": np.arange(400) // 4, "vehicle_id": np.arange(400) % 100},
            ("customer_id", "vehicle_id"),
        ),
        ({"pit_id": np.arange(400) // 16}, "pit_id"),
        ({"batch_no": np.arange(400) // 8}, "batch_no"),
    ],
)
def test_ambiguous_groups_are_refused_until_declared(columns, candidates):
    data = make_counts(**columns)
    with pytest.raises(h.InputError) as raised:
        make_study(data)
    assert (raised.value.parameter, raised.value.value) == ("groups", candidates)
    first_name = next(iter(columns))
    assert make_study(data, groups=first_name).predictors == ("age", "area")


@pytest.mark.parametrize(
    "name", ["territory_id", "ClassNo", "CLASSCODE", "agent_id", "zip_code", "zip"]
)
@pytest.mark.parametrize("format_value", [int, "T{}".format])
def test_category_code_remains_a_factor(name, format_value):
    data = make_counts(**{name: [format_value(row % 25) for row in range(400)]})
    study = make_study(data, **SMALL_GRID)
    assert study.spec.groups is None and name in study.model.factors


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("PAID", NUMBERS),
        ("sum_insured", NUMBERS),
        ("premium_per_policy", NUMBERS // 10_000),
        ("num_claims", np.arange(400) % 30),
        ("prior_claim_num", np.random.default_rng(0).geometric(0.12, 400)),
        ("num_employee", np.arange(400) % 150),
        ("driver", 18 + np.arange(400) % 60),
        ("week_no", np.arange(400) % 52),
        ("education_num", np.arange(400) % 16),
    ],
)
def test_amount_or_count_remains_a_number(name, values):
    study = make_study(make_counts(**{name: values}))
    assert study.spec.groups is None and name in study.design().X


def test_unusable_columns_are_left_out_unless_named():
    data = make_counts(
        serial=np.random.default_rng(0).permutation(400) + 5000,
        label=[f"P{row}" for row in range(400)],
        policy=[f"X{row}" if row % 15 == 0 else str(7 * row) for row in range(400)],
        constant=0.1,
        empty=np.nan,
        written=pd.Timestamp("2024-01-01"),
        notes=[[1]] * 400,
    )
    study = make_study(data)
    assert study.predictors == ("age", "area")
    assert set(study.audit.left_out) == set(data) - {"poisson", *study.predictors}
    explicit_predictors_study = make_study(data, predictors=["serial", "constant", "label"])
    assert explicit_predictors_study.predictors == ("serial", "label") and (
        "thin",
        "label",
    ) in get_findings(explicit_predictors_study)


@pytest.mark.parametrize("name", ["insured", "driver", "vin", "vehicle_id"])
def test_text_identifier_with_many_rows_each_becomes_the_groups(name):
    data = pd.concat([make_counts()] * 2, ignore_index=True)
    data = data.assign(age=np.sin(data.index), **{name: [f"K{row // 32}" for row in data.index]})
    assert make_study(data).spec.groups == name


def test_identifier_placeholder_is_not_one_group():
    data = make_counts(policy_no=np.where(np.arange(400) < 180, 1 + np.arange(400) // 4, 0))
    study = make_study(data)
    assert study.spec.groups == "policy_no"
    assert count_shared_values(study, data["policy_no"]) == 1  # only the placeholder
