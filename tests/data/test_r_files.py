import gzip
from pathlib import Path

import pandas as pd
import pytest

import helpers as h
from helpers.data import compression

DIRECTORY = Path(__file__).with_name("r_files")


@pytest.mark.parametrize(
    ("name", "sheet"),
    [("policies.rds", None), ("policies.rda", None), ("workspace.RData", "policies")],
)
def test_read_table_reads_r_file_as_its_csv(name, sheet):
    frame = h.read_table(DIRECTORY / name, sheet=sheet)
    pd.testing.assert_frame_equal(frame, h.read_table(DIRECTORY / "policies.csv"))
    assert frame.loc["p1"].tolist() == [
        *("north", "low", "020", 'a, "b"'),
        *(pd.Timestamp("2024-01-31"), pd.Timestamp("2024-01-31 08:30")),
        *(True, 0, 30, 1.125, -1.5),
    ]
    assert frame.isna().sum().tolist() == [1, 0, 1, 2, 1, 1, 1, 1, 0, 2, 0]


def test_read_table_reads_tibble_and_drops_row_numbers():
    frame = h.read_table(DIRECTORY / "workspace.RData", sheet="claims")
    pd.testing.assert_frame_equal(frame, pd.DataFrame({"id": [3, 1], "cost": [30, 10.5]}))


@pytest.mark.parametrize(
    ("name", "sheet", "parameter", "expected_text"),
    [
        ("workspace.RData", None, "sheet", "'policies', 'claims'"),
        ("workspace.RData", "claim", "sheet", "'claims'"),
        ("policies.rds", "policies", "sheet", "one data frame"),
        ("matrix.rds", None, None, "no data frame"),
        ("list_column.rds", None, "b", "per row"),
        ("repeated_name.rds", None, None, "named 'a'"),
    ],
)
def test_read_table_rejects_r_file_without_one_plain_table(name, sheet, parameter, expected_text):
    with pytest.raises(h.InputError, match=expected_text) as error:
        h.read_table(DIRECTORY / name, sheet=sheet)
    assert error.value.parameter == parameter


def test_read_table_rejects_corrupt_r_file(tmp_path):
    compressed_content = (DIRECTORY / "policies.rds").read_bytes()
    content = gzip.decompress(compressed_content)
    truncations = [content[:length] for length in range(0, len(content) - 4, 37)]
    for corrupt_content in [
        compressed_content[:-20],
        gzip.compress(compressed_content),
        b"a,b\n1,2\n",
        *truncations,
    ]:
        (tmp_path / "damaged.rds").write_bytes(corrupt_content)
        with pytest.raises(h.InputError, match="damaged.rds"):
            h.read_table(tmp_path / "damaged.rds")


def test_read_table_limits_decompressed_size_of_r_file(monkeypatch):
    monkeypatch.setattr(compression, "MAX_TEXT_BYTES", 1000)
    with pytest.raises(h.InputError) as error:
        h.read_table(DIRECTORY / "policies.rda")
    assert error.value.value > 1000
