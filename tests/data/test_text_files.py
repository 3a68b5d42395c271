import pytest

import helpers as h
from helpers.data import TableFile, reader


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ('5" pipe', '5" pipe'),
        (' "a, b"', "a, b"),
        ('" a"', " a"),
        ("  a", "a"),
        ('"a"b', "ab"),
        ('"a ""b"""', 'a "b"'),
        ('"a\nb"', "a\nb"),
        ('""', ""),
    ],
)
def test_table_file_keeps_rows_and_cells_under_any_quoting(tmp_path, line_end, cell, expected):
    lines = ["Zürich", "", "id,part", f"1,{cell}", "", f"2,{cell}"]
    (tmp_path / "parts.csv").write_bytes(line_end.join(lines).encode())
    cells = TableFile(tmp_path / "parts.csv").cells
    assert cells.to_dict() == {"id": {4: "1", 6: "2"}, "part": {4: expected, 6: expected}}


@pytest.mark.parametrize(
    ("first_cell", "last_cell", "expected"),
    [
        ("12", "007", ["12", "007"]),
        ("12", "1234567890123456", ["12", "1234567890123456"]),
        ("12", "2.5", [12, 2.5]),
        ("12", '"1,200"', [12, 1200]),
        ("0.25", "$3", [0.25, 3]),
    ],
)
def test_read_table_applies_number_rules_below_sample(tmp_path, first_cell, last_cell, expected):
    content = "x,y\n" + "".join(f"{cell},a\n" for cell in [*[first_cell] * 300, last_cell])
    (tmp_path / "table.csv").write_text(content, encoding="utf-8")
    assert h.read_table(tmp_path / "table.csv")["x"].iloc[[0, -1]].tolist() == expected


def test_read_table_reports_first_invalid_column_on_threads(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "MIN_ROWS_FOR_THREADS", 1)
    (tmp_path / "table.csv").write_text("x,y\n1,b\n2,3\na,4\n", encoding="utf-8")
    with pytest.raises(h.InputError) as error:
        h.read_table(tmp_path / "table.csv")
    assert (error.value.parameter, error.value.row) == ("x", 4)
