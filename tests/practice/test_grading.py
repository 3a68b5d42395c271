"""Grading of arbitrary input, for every answer type."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import helpers as h
from helpers.practice.variants import grade_record

ONE_ID_PER_ANSWER_TYPE = [
    "rmse-by-hand",
    "mse-and-rmse",
    "name-the-penalty",
    "audit-the-rows",
    "rmse-function",
    "rmse-for-a-manager",
]


@pytest.mark.parametrize("exercise_id", ONE_ID_PER_ANSWER_TYPE)
@pytest.mark.parametrize("placeholder", [..., None, "", "\n...\n"])
def test_placeholder_is_blank(exercise_id, placeholder):
    verdict = h.exercise(exercise_id).check(placeholder)
    assert (verdict.status, verdict.correct, verdict.mistake) == ("blank", False, None)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.sampled_from(ONE_ID_PER_ANSWER_TYPE),
    st.recursive(
        st.none() | st.booleans() | st.floats() | st.integers() | st.text() | st.binary(),
        lambda inner: st.lists(inner) | st.dictionaries(st.just("results") | st.text(), inner),
        max_leaves=6,
    ),
)
def test_grade_record_agrees_with_check_on_any_input(exercise_id, answer):
    question = h.exercise(exercise_id)
    verdict, record = question.check(answer), question.create_record(answer)
    assert grade_record(record)[1].status == verdict.status
    edited_record = type(record)(**vars(record) | {"answer": answer})
    assert grade_record(edited_record)[1].feedback
