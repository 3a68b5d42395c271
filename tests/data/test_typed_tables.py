from datetime import date, datetime, timedelta

import pandas as pd
import polars as pl
import pytest

import helpers as h
from helpers.data import typed_tables


def test_read_table_reads_parquet_as_its_csv(tmp_path):
    times = pl.Series([datetime(2024, 1, 31, 8, 30), datetime(2024, 2, 1), None])
    table = pl.DataFrame(
        {
            "area": pl.Series(["north", None, "Zürich"], dtype=pl.Categorical),
            "code": ["020", "120", None],
            "start": [date(2024, 1, 31), None, date(1969, 12, 31)],
            "reported": times.dt.replace_time_zone("Europe/Paris"),
            "renewed": [True, None, False],
            "^claims$": [0, 2, 1],
            "years": [1.125, float("nan"), 2.375],
            "cost": pl.Series(["1.200", "3.500", None]).cast(pl.Decimal(9, 3)),
        }
    )
    table.write_parquet(tmp_path / "table.parquet")
    table.write_csv(tmp_path / "table.csv")
    frame = h.read_table(tmp_path / "table.parquet")
    pd.testing.assert_frame_equal(frame, h.read_table(tmp_path / "table.csv"))
    assert frame.iloc[0, 3:].tolist() == [pd.Timestamp("2024-01-31 07:30"), True, 0, 1.125, 1.2]


def test_read_table_reads_pandas_index_and_durations_from_parquet(tmp_path):
    table = {"delay": [timedelta(hours=36), timedelta(0)], "__index_level_0__": ["p1", "p2"]}
    pl.DataFrame(table).write_parquet(tmp_path / "table.parquet")
    assert h.read_table(tmp_path / "table.parquet").to_dict() == {"delay": {"p1": 1.5, "p2": 0}}


def test_read_table_rejects_nested_corrupt_and_oversized_parquet(tmp_path, monkeypatch):
    path = tmp_path / "table.parquet"
    pl.DataFrame({"a": [1, 2], "b": [[1], [2, 3]]}).write_parquet(path)
    with pytest.raises(h.InputError) as error:
        h.read_table(path)
    assert error.value.parameter == "b"

    monkeypatch.setattr(typed_tables, "MAX_CELLS", 3)
    with pytest.raises(h.InputError) as error:
        h.read_table(path)
    assert error.value.value == 4

    for corrupt_content in path.read_bytes()[:-9], b"", b"a,b\n1,2\n":
        path.write_bytes(corrupt_content)
        with pytest.raises(h.InputError, match="Parquet"):
            h.read_table(path)
