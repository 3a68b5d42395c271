"""Writing and reading the progress log."""

import json
import subprocess
import sys
from collections import Counter

import pytest

import helpers as h
from helpers.practice.progress_log import ProgressLog, get_current_log
from helpers.practice.schemas import ProgressLineV2


def test_concurrent_processes_lose_no_entry(course_directory):
    script = (
        "import helpers as h\nfor n in range(200): h.exercise('rmse-by-hand', {!r}, n).check(1)"
    )
    processes = [
        subprocess.Popen([sys.executable, "-c", script.format(learner)]) for learner in "ab"
    ]
    assert [process.wait(timeout=120) for process in processes] == [0, 0]
    assert Counter(entry.learner for entry in ProgressLog(course_directory).read_entries()) == {
        "a": 200,
        "b": 200,
    }


def test_truncated_line_does_not_affect_other_entries(course_directory):
    question = h.exercise("rmse-two-claims")
    question.check(1)
    question.check(2)
    (log_path,) = (course_directory / ".shrinklab" / "progress").iterdir()
    log_path.write_bytes(log_path.read_bytes()[:-20] + b"\xff\0\0")
    question.check(3)
    assert [entry.answer_json for entry in ProgressLog(course_directory).read_entries()] == [
        "1.0",
        "3.0",
    ]


def test_check_warns_if_log_is_unwritable(course_directory):
    (course_directory / ".shrinklab" / "progress").touch()
    with pytest.warns(UserWarning, match="progress"):
        assert h.exercise("rmse-two-claims").check(1.5811).correct


def get_log_path(course_directory):
    (path,) = (course_directory / ".shrinklab" / "progress").iterdir()
    return path


def test_log_line_follows_schema_and_round_trips(course_directory):
    question = h.exercise("rmse-two-claims", "Zoë")
    question.check(2.5)
    line = get_log_path(course_directory).read_bytes()
    assert ProgressLineV2.model_validate_json(line).learner == "zoë"
    (entry,) = ProgressLog(course_directory).read_entries()
    assert entry == get_current_log().get_process_entries()[-1]


def test_progress_skips_line_with_any_invalid_field(course_directory):
    h.exercise("rmse-two-claims").check(2.5)
    path = get_log_path(course_directory)
    valid_line = json.loads(path.read_bytes())
    nullable_keys = ("assignment", "mistake", "problem")
    invalid_lines = [valid_line | {key: value} for key in valid_line for value in ([], {}, 1.5)]
    invalid_lines += [valid_line | {key: None} for key in valid_line if key not in nullable_keys]
    invalid_lines += [
        {key: valid_line[key] for key in valid_line if key != omitted_key}
        for omitted_key in valid_line
        if omitted_key != "mistake"
    ]
    invalid_lines += [valid_line | {"time": time} for time in ("yesterday", "2027-01-02T16:16:25")]
    invalid_lines += [
        valid_line | {"format": 3},
        valid_line | {"answer": "{"},
        valid_line | {"attempt": -1},
        valid_line | {"status": "x"},
        None,
        [],
    ]
    lines = [*map(json.dumps, invalid_lines), "[" * 100_000, json.dumps(valid_line)]
    path.write_text("\n".join(lines), encoding="utf-8")
    assert len(ProgressLog(course_directory).read_entries()) == 1
    assert h.progress().mistakes["times"].to_dict() == {"missing-square-root": 1}


def test_progress_warns_of_unreadable_file_and_reads_others(course_directory):
    h.exercise("rmse-two-claims").check(1.5811)
    get_log_path(course_directory).with_name("directory.jsonl").mkdir()
    with pytest.warns(UserWarning, match="directory.jsonl"):
        assert h.progress().table["solved"].sum() == 1
