"""Recorded answers."""

import json
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest

import helpers as h
from helpers.practice.records import ANSWER_MIME_TYPE, read_records
from helpers.practice.schemas import RecordedAnswerV1
from helpers.practice.variants import grade_record

RELEASED_RECORDS_PATH = Path(__file__).parents[1] / "formats" / "recorded_answers_1.json"


def test_version_1_records_keep_their_verdicts():
    records, error_messages = read_records(
        json.loads(RELEASED_RECORDS_PATH.read_text(encoding="utf-8"))
    )
    statuses = [grade_record(record)[1].status for record in records]
    assert (statuses, error_messages) == (["correct"] * 5 + ["written", "wrong", "blank"], [])
    assert [record.earlier_id for record in records[-2:]] == ["a71", None]


def test_grade_record_rejects_edited_learner():
    question = h.exercise("rmse-by-hand", "a17")
    with pytest.raises(ValueError, match="not those that the id 'b22' draws"):
        grade_record(replace(question.create_record(question.answer), learner="b22"))


@pytest.mark.parametrize(
    ("change", "expected_text"),
    [({"format": 2}, "later release"), ({"attempt": "x"}, "attempt"), ({"learner": ""}, "learner")],
)
def test_read_records_reports_corrupt_record_and_continues(change, expected_text):
    valid_output, corrupt_output = (
        h.exercise("rmse-two-claims").create_record(1).to_cell_output() for _ in range(2)
    )
    corrupt_output["data"][ANSWER_MIME_TYPE] |= change
    records, (error_message,) = read_records(
        {"cells": [3, {"outputs": [corrupt_output, {"data": 1}, valid_output]}]}
    )
    assert len(records) == 1 and expected_text in error_message


@pytest.mark.parametrize("earlier_id", [None, "a71"])
def test_record_follows_schema_and_round_trips(earlier_id):
    record = h.exercise("audit-the-rows", "a17", 2, "week 1").create_record("a, c")
    record = replace(record, earlier_id=earlier_id)
    output = json.loads(json.dumps(record.to_cell_output()))
    data = output["data"][ANSWER_MIME_TYPE]
    assert RecordedAnswerV1.model_validate(data).model_dump(exclude_unset=True) == data
    notebook = nbformat.from_dict({"cells": [{"outputs": [output]}]})
    assert read_records(notebook) == ([record], [])
