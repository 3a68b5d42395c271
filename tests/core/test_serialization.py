"""Versioned JSON formats."""

import json

import pytest

from helpers.core import serialization
from helpers.core.errors import InputError
from helpers.core.serialization import FileFormat, Schema


class SampleV1(Schema):
    name: str
    enabled: bool


class SampleV2(SampleV1):
    score: float


SAMPLE_FORMAT = FileFormat("sample", {1: SampleV1, 2: SampleV2}, hint="Restore it.")
DOCUMENT = SampleV2(name="Zoë", enabled=True, score=0.1)
CONTENT = {"format": "shrinklab-sample", "version": 2, "name": "Zoë", "enabled": True, "score": 0.1}


def test_serialize_writes_format_and_version_first():
    assert list(json.loads(SAMPLE_FORMAT.serialize(DOCUMENT)).items()) == list(CONTENT.items())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("document", [SampleV1(name="Zoë", enabled=False), DOCUMENT])
def test_parse_round_trips_every_version(encoding, document):
    assert (
        SAMPLE_FORMAT.parse(SAMPLE_FORMAT.serialize(document).encode(encoding), "file") == document
    )


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format": "shrinklab-other"}, "not a Shrinklab sample"),
        ({"version": "2"}, "not a Shrinklab sample"),
        ({"version": 3}, "newer"),
        ({"enabled": "false"}, "enabled"),
        ({"score": None}, "score"),
        ({"score": float("nan")}, "score"),
    ],
)
def test_parse_rejects_invalid_value(changes, cause):
    with pytest.raises(InputError, match=cause) as raised:
        SAMPLE_FORMAT.parse(json.dumps(CONTENT | changes).encode(), "file")
    assert raised.value.value == "file"


@pytest.mark.parametrize(
    "content",
    [b"", b"{", b"[]", b"[" * 10_000, json.dumps(CONTENT, ensure_ascii=False).encode("cp1252")],
    ids=["empty", "truncated", "array", "deeply nested", "Windows-1252"],
)
def test_parse_rejects_malformed_content(content):
    with pytest.raises(InputError) as raised:
        SAMPLE_FORMAT.parse(content, "file")
    assert raised.value.hint == "Restore it."


def test_load_rejects_missing_file(tmp_path):
    with pytest.raises(InputError) as raised:
        SAMPLE_FORMAT.load(tmp_path / "missing.json")
    assert raised.value.value == tmp_path / "missing.json"


def test_load_enforces_size_limit(tmp_path, monkeypatch):
    path = tmp_path / "sample.json"
    path.write_text(json.dumps(CONTENT), encoding="utf-8")
    assert SAMPLE_FORMAT.load(path) == DOCUMENT
    monkeypatch.setattr(serialization, "MAX_FILE_BYTES", 10)
    with pytest.raises(InputError, match="larger than 10 bytes"):
        SAMPLE_FORMAT.load(path)
