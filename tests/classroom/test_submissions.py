import json
from copy import deepcopy
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from helpers.classroom import submissions
from helpers.core.errors import InputError
from helpers.practice import ANSWER_MIME_TYPE
from tests.classroom.factories import find_answer_cell, serialize_notebook


def create_zip(files):
    content = BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, notebook in files.items():
            archive.writestr(name, serialize_notebook(notebook))
    return content.getvalue()


INVALID_VALUES = st.sampled_from(
    [None, True, -1, 1e999, 10**400, "", "\ud800", [], [[None]], {}, {"a": []}]
)


def test_truncated_file_is_scored_up_to_truncation(classroom):
    content = serialize_notebook(classroom.create_notebook("a17"))
    truncated_content = content[: content.index(b"q3.check(")]
    assert classroom.grade_notebook(truncated_content, max_score="15") == (
        "a17",
        "3",
        "damaged",
        "incomplete",
    )
    assert classroom.grade_notebook(content[:200]) == ("", "", "damaged")


@pytest.mark.parametrize("content", [b"%PDF-1.7\n\xe2\xe3", b"", b"[1]", b"[" * 100_000])
def test_non_notebook_file_gets_row(classroom, content):
    assert classroom.grade_notebook(content) == ("", "", "not a notebook")


def test_large_notebook_is_scored_within_size_limit(classroom, monkeypatch):
    notebook = classroom.create_notebook("a17")
    find_answer_cell(notebook, 1)["outputs"].append(
        {"output_type": "stream", "text": "x" * 30_000_000}
    )
    assert classroom.grade_notebook(notebook) == ("a17", "7", "ok")
    monkeypatch.setattr(submissions, "MAX_FILE_BYTES", 20_000_000)
    assert classroom.grade_notebook(notebook) == ("", "", "too large")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_notebook_is_read_in_other_encodings(classroom, encoding):
    content = json.dumps(classroom.create_notebook("zoë"), ensure_ascii=False).encode(encoding)
    assert classroom.grade_notebook(content) == ("zoë", "7", "ok")


@settings(
    max_examples=150, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
)
@given(data=st.data())
def test_corrupt_notebook_never_raises(classroom, data):
    notebook = classroom.create_notebook("a17")
    cell = find_answer_cell(notebook, data.draw(st.integers(1, 4)))
    saved_output = cell["outputs"][0]
    corruptible_mappings = [
        notebook,
        notebook["cells"][1],
        cell,
        saved_output,
        saved_output["data"],
        *[saved_output["data"][ANSWER_MIME_TYPE]] * 6,
    ]
    mapping = corruptible_mappings[data.draw(st.integers(0, len(corruptible_mappings) - 1))]
    mapping[data.draw(st.sampled_from(sorted(mapping)))] = deepcopy(data.draw(INVALID_VALUES))
    classroom.write_submission("file.ipynb", notebook)
    (row,) = classroom.grade().values()
    assert row["max_score"] in ("7", "15") and float(row["score"] or 0) <= 7


def test_zip_is_read_without_extraction(classroom):
    files = {
        "../../escaped.ipynb": classroom.create_notebook("../../a"),
        "Bo Li_41_assignsubmission_file/work.zip": create_zip(
            {"hw1.ipynb": classroom.create_notebook("b")}
        ),
        "cut_7_9_work.zip": b"PK\x03\x04",
    }
    source = classroom.directory / "export.zip"
    source.write_bytes(create_zip(files))
    original_paths = set(classroom.directory.parent.rglob("*"))
    assert [row["score"] for row in classroom.grade(source).values()] == ["7", "7", ""]
    created_paths = set(classroom.directory.parent.rglob("*")) - original_paths
    assert all(path.is_relative_to(classroom.output_directory) for path in created_paths)


def test_oversized_or_truncated_zip_raises(classroom, monkeypatch):
    source = classroom.directory / "export.zip"
    source.write_bytes(create_zip({"big.ipynb": b" " * 3_000_000}))
    monkeypatch.setattr(submissions, "MAX_ZIP_BYTES", 2_000_000)
    with pytest.raises(InputError, match="unpacks to 3 MB.*limit is 2 MB"):
        classroom.grade(source)
    source.write_bytes(source.read_bytes()[:100])
    with pytest.raises(InputError, match="not a complete zip"):
        classroom.grade(source)
    assert not classroom.output_directory.exists()
