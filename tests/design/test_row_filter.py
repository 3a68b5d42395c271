import numpy as np
import pandas as pd
import pytest

import helpers as h
from helpers.design import parse_row_filter
from tests.workflow.tables import SMALL_GRID, make_policies

TABLE = pd.DataFrame(
    {
        "cost": [0, 5, np.nan, 20],
        "home area": ["a", "b", "a", None],
        "is_open": [True, False, True, False],
        "day": pd.date_range("2024-01-01", periods=4),
    }
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cost > 0", [1, 3]),
        ("!(cost > 0)", [0]),
        ("is.na(cost) | cost >= 20", [2, 3]),
        ("cost > 0 & `home area` != 'a'", [1]),
        ("!(cost > 0 & `home area` == 'b')", [0, 2]),
        ('`home area` == "A"', [0, 2]),
        ("is_open", [0, 2]),
        ("is_open == FALSE", [1, 3]),
        ("log1p(cost) / 2 < 1", [0, 1]),
    ],
)
def test_row_filter_selects_rows_as_r_subset_does(text, expected):
    assert np.flatnonzero(parse_row_filter(text).select_rows(TABLE)).tolist() == expected


@pytest.mark.parametrize(
    "text",
    [
        "print(cost)",
        "cost.sum() > 0",
        "[x for x in cost]",
        "cost = 0",
        "cost",
        "cost + 1",
        "cost > 0 & cost",
        "scale(cost) > 0",
        "1 > 0",
        "",
        "price > 0",
        "`home area` == 'z'",
        "`home area` > 1",
        "day > 2024",
        TABLE["cost"] > 0,
    ],
)
def test_row_filter_rejects_unsupported_condition(text):
    def select_rows():
        row_filter = parse_row_filter(text)
        row_filter.check_table(TABLE)
        row_filter.select_rows(TABLE)

    with pytest.raises(h.InputError) as error:
        select_rows()
    assert error.value.parameter == "row_filter"


def test_study_with_filter_and_cap_equals_study_of_edited_table(tmp_path):
    data = make_policies()[["age", "area", "tweedie"]]
    study = h.Study(data, "tweedie", "gamma", row_filter="tweedie > 0", cap=200, **SMALL_GRID)
    edited_data = data[data["tweedie"] > 0].assign(tweedie=data["tweedie"].clip(upper=200))
    expected = h.Study(edited_data, "tweedie", "gamma", **SMALL_GRID)
    assert study.model.coefs == expected.model.coefs
    assert study.assess().score == expected.assess().score
    study.model.save(tmp_path / "model.json")
    monitoring = h.load_model(tmp_path / "model.json").monitor(data)
    assert monitoring.score == expected.model.monitor(edited_data).score
    assert {"row_filter", "cap"} <= {finding.kind for finding in study.audit.findings}


def test_cap_does_not_hide_copy_of_response():
    data = make_policies()[["age", "gamma"]].assign(paid=lambda table: 2 * table["gamma"])
    assert h.Study(data, "gamma", "gamma", cap=1).predictors == ("age",)
