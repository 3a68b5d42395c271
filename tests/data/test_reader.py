"""`read_table` and `TableFile` on text files and workbooks."""

import datetime
import gzip

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import helpers as h
from helpers.data import TableFile, text_files

STANDARD_CSV = "city,cost,claims\nZürich,1200.5,1\nNone,0.25,0\nSão Paulo,-30,2\n"
EXPECTED_FRAME = pd.DataFrame(
    {"city": ["Zürich", "None", "São Paulo"], "cost": [1200.5, 0.25, -30], "claims": [1, 0, 2]}
)
EUROPEAN_CSV = STANDARD_CSV.replace(",", ";").replace(".", ",")
HEADER, *ROWS = STANDARD_CSV.splitlines()


@pytest.fixture
def read_content(tmp_path):
    def read_content(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return h.read_table(tmp_path / name, **options)

    return read_content


@pytest.fixture
def read_column(read_content):
    def read_column(*values, separator=",", **options):
        rows = [f'r{index}{separator}"{value}"' for index, value in enumerate(values)]
        return read_content("\n".join([f"id{separator}x", *rows]), **options)["x"]

    return read_column


def write_workbook(path, **sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return path


VARIANTS = {
    "clean": STANDARD_CSV,
    "semicolons and decimal commas": EUROPEAN_CSV,
    "thousands points": EUROPEAN_CSV.replace("1200", "1.200"),
    "tabs": STANDARD_CSV.replace(",", "\t"),
    "bars": STANDARD_CSV.replace(",", "|"),
    "byte-order mark": STANDARD_CSV.encode("utf-8-sig"),
    "UTF-16": STANDARD_CSV.encode("utf-16"),
    "Windows": STANDARD_CSV.replace("\n", "\r\n").encode("cp1252"),
    "old Mac": STANDARD_CSV.replace("\n", "\r"),
    "decomposed accents": STANDARD_CSV.replace("ü", "u\u0308"),
    "title": "Claims, by city\n\n" + STANDARD_CSV,
    "title over semicolons": "Claims, by city\n" + EUROPEAN_CSV,
    "padded title": "Claims,,\nExported,2024,\n,,\n" + STANDARD_CSV,
    "Excel's hint": "sep=;\n" + EUROPEAN_CSV,
    "empty rows": "\n" + STANDARD_CSV.replace("\n", "\n\n,,\n  \n"),
    "spaces": STANDARD_CSV.replace(",", " , "),
    "empty columns": "".join(f",{row},\n" for row in [HEADER, *ROWS]),
    "separator after each row": "\n".join([HEADER, *(f"{row}," for row in ROWS)]),
    "write.csv": "\n".join([f'"",{HEADER}', *(f'"{n + 1}",{r}' for n, r in enumerate(ROWS))]),
    "write.table": "\n".join([HEADER, *(f'"{n + 1}",{r}' for n, r in enumerate(ROWS))]),
    "currency": STANDARD_CSV.replace("1200.5", '"$1,200.50"').replace("-30", "($30)"),
    "total": STANDARD_CSV + "Total,1170.75,3\n",
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_read_table_gives_same_frame_for_every_variant(read_content, variant):
    assert_frame_equal(read_content(VARIANTS[variant]), EXPECTED_FRAME)


def test_read_table_decompresses_gzip(read_content):
    compressed_content = gzip.compress(STANDARD_CSV.encode())
    assert_frame_equal(read_content(compressed_content, "table.CSV.GZ"), EXPECTED_FRAME)
    with pytest.raises(h.InputError, match="gzip"):
        read_content(compressed_content[:-9], "table.csv.gz")


def test_read_table_uses_given_encoding(read_content):
    assert read_content("a,b\nŁódź,1\n".encode("cp1250"), encoding="cp1250")["a"][0] == "Łódź"
    with pytest.raises(h.InputError, match="encoding"):
        read_content(STANDARD_CSV, encoding="nonsense")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["$1,200", "$ -", "-$5"], [1200, 0, -5]),
        (["12%", "0", "7.5 %"], [0.12, 0, 0.075]),
        (["1 200,5", "3 €", "−2"], [1200.5, 3, -2]),
        (["1'200.5", "5-", "1e-3", "12,34,567"], [1200.5, -5, 0.001, 1234567]),
        (["1,200", "3"], [1200, 3]),
        (["1.200", "3"], [1.2, 3]),
        (["1", "", "NA", "?", "#N/A", "Inf"], [1, *[np.nan] * 4, np.inf]),
        (["0.25", "?", "3"], [0.25, np.nan, 3]),
    ],
)
def test_read_table_parses_formatted_numbers(read_column, cells, expected):
    np.testing.assert_array_equal(read_column(*cells).to_numpy(dtype=float), expected)


@pytest.mark.parametrize(
    "cells",
    [
        ["020", "120"],
        ["12345678901234567", "12345678901234568"],
        ["None", "Gold", "NA"],
        ["0", "1", "2", "3+", "3+"],
        ["a", "A", "b", "B"],
        ["1-2", "3-4"],
    ],
)
def test_read_table_keeps_codes_and_levels_as_text(read_column, cells):
    assert read_column(*cells).tolist() == cells


def test_read_table_keeps_leading_zero_below_sample(read_column):
    assert read_column(*["120"] * 500, "020").iloc[-1] == "020"


def test_read_table_merges_spellings_of_level(read_column):
    assert set(read_column("Male", "Male", "MALE", "male.", "Ｍale", *"F" * 10, "f")) == {
        "Male",
        "F",
    }


def test_read_table_keeps_declared_text(read_column):
    assert read_column("1.50", "oops", "2.25", text="X").tolist() == ["1.50", "oops", "2.25"]
    with pytest.raises(h.InputError, match="Did you mean 'id'"):
        read_column("1", text=["idd"])


def test_read_table_parses_booleans(read_column):
    assert read_column("TRUE", "false").tolist() == [True, False]
    assert read_column("TRUE", "NA").isna().tolist() == [False, True]


@pytest.mark.parametrize(
    "cells",
    [
        ("2024-02-01", "2024-03-25"),
        ("01/02/2024", "25/03/2024"),
        ("2/1/2024", "3/25/2024"),
        ("01.02.2024", "25.03.2024"),
        ("1-Feb-24", "25 March 2024"),
    ],
)
def test_read_table_parses_dates(read_column, cells):
    assert read_column(*cells).tolist() == [pd.Timestamp(2024, 2, 1), pd.Timestamp(2024, 3, 25)]


def test_read_table_rejects_ambiguous_values_without_option(read_column):
    with pytest.raises(h.InputError, match="Row 2 of column 'x'.*day_first"):
        read_column("01/02/2024")
    assert read_column("01/02/2024", day_first=True)[0].month == 2
    assert read_column("01/02/2024", day_first=False)[0].month == 1
    with pytest.raises(h.InputError, match="Row 3 of column 'x'.*decimal"):
        read_column("7", "1.200", separator=";")
    assert read_column("1.200", separator=";", decimal=",")[0] == 1200
    assert read_column("1.200", separator=";", decimal=".")[0] == 1.2


@pytest.mark.parametrize(
    ("cells", "row", "value", "cause"),
    [
        ([*range(300), "unknown"], 302, "unknown", "holds numbers"),
        ([*np.arange(300) + 0.25, "oops"], 302, "oops", "holds numbers"),
        ([*range(30), *["tbc"] * 60], 32, "tbc", "holds numbers"),
        ([1, 0, 1, "l"], 5, "l", "holds numbers"),
        (["1.5", "2.5", "3,5"], 4, "3,5", "decimal mark"),
        (["12%", "13"], 3, "13", "% sign"),
        ([f"{n} kg" for n in range(30)], 2, "0 kg", "with a unit"),
    ],
)
def test_read_table_reports_invalid_cell(read_column, cells, row, value, cause):
    with pytest.raises(h.InputError, match=cause) as raised:
        read_column(*cells)
    assert (raised.value.parameter, raised.value.row, raised.value.value) == ("x", row, value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (HEADER, "no rows"),
        ("1,2\n3,4\n", "Add a header"),
        ("a,b,a\n1,2,3\n", "named 'a'"),
        (STANDARD_CSV + "Oslo,1,200,3\n", "row 5 has 4"),
        (STANDARD_CSV + "Oslo,1.25,3\n" * 300 + "Oslo,1,200,3\n", "row 305 has 4"),
        (STANDARD_CSV + "Oslo,12", "row 5 has 2"),
        (STANDARD_CSV + '"Oslo,1,2\nRome,1,2\n', "row 5 is never closed"),
        (
            STANDARD_CSV + "Oslo,1,2\n" * 300 + '"Oslo,1,2\n' + "Rome,1,2\n" * 20_000,
            "row 305 is never",
        ),
        (STANDARD_CSV + "Total,5,5\n", "Row 5 is labelled 'Total'"),
        (b"PK\x03\x04\x00\x00\x00\x01\xff", "not plain text"),
        (STANDARD_CSV + "Oslo\0,1,2\n", "line 5 has a NUL"),
    ],
    ids=lambda value: repr(value)[-24:],
)
def test_read_table_reports_malformed_file(read_content, content, message):
    with pytest.raises(h.InputError, match=f"table.csv.*{message}"):
        read_content(content)


def test_read_table_suggests_closest_file_name(read_content, tmp_path):
    read_content(STANDARD_CSV)
    with pytest.raises(h.InputError, match="Did you mean 'table.csv'"):
        h.read_table(tmp_path / "tabel.csv")


def test_read_table_uses_row_names_as_index(read_content):
    assert read_content(",mpg\nFiat,32\nVolvo,21\n")["mpg"].to_dict() == {"Fiat": 32, "Volvo": 21}


@pytest.mark.parametrize("limit", ["MAX_TEXT_BYTES", "MAX_CELLS", "MAX_COLUMNS"])
def test_read_table_enforces_size_limits(read_content, monkeypatch, limit):
    monkeypatch.setattr(text_files, limit, 2)
    with pytest.raises(h.InputError, match="more than 2 "):
        read_content(STANDARD_CSV)


def test_read_table_selects_sheet(tmp_path):
    table = [list(EXPECTED_FRAME), *EXPECTED_FRAME.to_numpy().tolist()]
    path = write_workbook(tmp_path / "a.xlsx", Cover=[["Notes"]], Data=[["Title"], [], *table])
    assert_frame_equal(h.read_table(path), EXPECTED_FRAME)
    path = write_workbook(tmp_path / "b.xlsx", Old=table[:2], New=table)
    with pytest.raises(h.InputError, match="'Old', 'New'"):
        h.read_table(path)
    assert_frame_equal(h.read_table(path, sheet="New"), EXPECTED_FRAME)


def test_read_table_ignores_decimal_commas_for_numeric_workbook_cells(tmp_path):
    day = datetime.datetime(2024, 2, 1)
    rows = [["real", "typed", "cost", "day", "flag"], [1.234, "0,5", "4.823", day, True]]
    frame = h.read_table(write_workbook(tmp_path / "a.xlsx", Data=rows))
    assert frame.iloc[0].tolist() == [1.234, 0.5, 4823, day, True]


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.tuples(st.floats(-1e9, 1e9), st.integers(-(10**9), 10**9)), min_size=1),
    st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("\t", ",")]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_read_table_round_trips_pandas_csv(
    tmp_path_factory, rows, separator_and_decimal_mark, encoding
):
    frame = pd.DataFrame([(0.25, 1), *rows], columns=["coût", "n"]).assign(note='é, "b"; c')
    path = tmp_path_factory.mktemp("round") / "table.csv"
    frame.to_csv(
        path,
        sep=separator_and_decimal_mark[0],
        decimal=separator_and_decimal_mark[1],
        encoding=encoding,
    )
    assert_frame_equal(h.read_table(path), frame, rtol=1e-14)


@pytest.mark.parametrize(
    "template", ["{month:02}.{year}", "{month}.{year}", "{year}.{month}", "{year}.{month:02}"]
)
@pytest.mark.parametrize("separator", [",", ";"])
def test_read_table_parses_months_that_look_like_decimals(read_column, template, separator):
    months = pd.date_range("2019-07", periods=20, freq="MS")
    cells = [template.format(year=date.year, month=date.month) for date in months]
    assert read_column(*cells, "NA", separator=separator).tolist() == [*months, pd.NaT]


@pytest.mark.parametrize(
    "cells",
    [
        ["2021.25", "2021.5", "2021.75"],
        ["2021.1", "2021.2", "2021.3", "2021.4"],
        ["2021.05", "2021.1", "2021.5"],
        ["1999.10", "2000.05", "2050.12"],
        ["1.1987", "1.2034", "1.2021"],
        ["2021.1", "2021.9", "2021.11", "2021.12"],
    ],
)
def test_read_table_keeps_inconclusive_months_as_numbers(read_column, cells):
    assert read_column(*cells).tolist() == [float(cell) for cell in cells]


def test_read_table_takes_no_decimal_mark_from_months(read_content):
    frame = read_content("month;cost;rate\n01.2021;1.200;0,5\n02.2021;3;1\n")
    assert frame["cost"].tolist() == [1200, 3]


@pytest.mark.parametrize(
    "error_value", ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"]
)
def test_read_table_reads_error_values_alike_in_workbook_and_csv(
    tmp_path, read_content, error_value
):
    rows = [["cost", "zone", "flag", "id"], [1.5, "North", True, 1], [*[error_value] * 3, 2]]
    from_workbook = h.read_table(write_workbook(tmp_path / "a.xlsx", Data=rows))
    from_csv = read_content("\n".join(",".join(map(str, row)) for row in rows))
    assert_frame_equal(from_csv, from_workbook)
    assert from_csv.iloc[1].isna().tolist() == [True, True, True, False]


@pytest.mark.parametrize(
    ("cells", "is_missing"),
    [(["1", "2.5"], True), (["020", "120"], True), (["TRUE", "FALSE"], True), (["EU", "1"], False)],
)
def test_read_table_treats_marker_in_text_as_missing_only_among_codes(
    read_column, cells, is_missing
):
    assert read_column(*cells, "NA", text="x").isna().tolist() == [False, False, is_missing]


def test_table_file_keeps_cells_and_spreadsheet_row_numbers(tmp_path):
    path = tmp_path / "marks.csv"
    path.write_text("Title\n\nname;mark\n007;1,50\nTotal;9\n", encoding="utf-8")
    table = TableFile(path, drop_total=False)
    assert table.cells.to_dict("list") == {"name": ["007", "Total"], "mark": ["1,50", "9"]}
    assert table.parse_numbers("Mark").to_dict() == {4: 1.5, 5: 9}
    with pytest.raises(h.InputError, match="marks.csv") as raised:
        table.parse_numbers("name", "Enter points.")
    assert (raised.value.row, raised.value.hint) == (5, "Enter points.")
