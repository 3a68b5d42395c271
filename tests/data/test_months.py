"""`parse_year_months` on columns that pandas has read."""

import pandas as pd
import pytest

from helpers import InputError
from helpers.data import parse_year_months


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([12.2019, 1.2020, None], ["2019-12", "2020-01", None]),
        ([2021.01, 2021.10, 2021.11], ["2021-01", "2021-10", "2021-11"]),
        ([2021.11, 2021.12, 2022.1], ["2021-11", "2021-12", "2022-01"]),
        (["2021.1", "2021.10", "NA"], ["2021-01", "2021-10", None]),
        (["12/2020", "1/2021"], ["2020-12", "2021-01"]),
    ],
)
def test_parse_year_months_returns_first_days(values, expected):
    column = pd.Series(values, index=range(5, 5 + len(values)), name="month")
    dates = parse_year_months(column)
    assert dates.tolist() == pd.to_datetime(expected).tolist()
    assert dates.index.equals(column.index)


@pytest.mark.parametrize(
    "values", [[2021.25, 2021.5], [2021.1, 2021.4, 2022.1], [2021, 2022], [1.5, 2.2], ["a"], [None]]
)
def test_parse_year_months_returns_none_for_other_columns(values):
    assert parse_year_months(pd.Series(values)) is None


def test_parse_year_months_rejects_floats_that_merge_january_and_october():
    column = pd.Series([float(f"2021.{month}") for month in range(1, 13)], name="month")
    with pytest.raises(InputError) as raised:
        parse_year_months(column)
    assert (raised.value.parameter, raised.value.value) == ("month", 2021.1)
