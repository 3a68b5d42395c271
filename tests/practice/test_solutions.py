"""Solution notebooks are correct for any learner id, and blank ones contain no answer."""

import re
from pathlib import Path

import nbformat
import pytest

import helpers as h
from helpers.practice.cells import (
    CHECK_PATTERN,
    LEARNER_PATTERN,
    QUESTION_PATTERN,
    create_blank_notebook,
)
from helpers.practice.lessons import LESSONS_AND_EXAMS
from helpers.practice.variants import grade_record
from tests.practice.learners import LEARNERS

ROOT = Path(__file__).parents[2]

parametrize_lessons = pytest.mark.parametrize(
    "lesson", LESSONS_AND_EXAMS, ids=lambda key: LESSONS_AND_EXAMS[key].name
)


def read_notebook(directory, lesson):
    return nbformat.read(ROOT / directory / LESSONS_AND_EXAMS[lesson].file_name, as_version=4)


def get_source(notebook):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")


def run_and_grade(notebook, learner, monkeypatch, attempt=0):
    """Run a notebook's code as this learner, and mark what its checks record."""
    records = []
    monkeypatch.setattr(
        h.practice.Question,
        "check",
        lambda self, answer: records.append(self.create_record(answer)),
    )
    code, replacement_count = LEARNER_PATTERN.subn(f'learner = "{learner}"', get_source(notebook))
    exec(re.sub(r"(h\.exercise\(.*, learner)\)", rf"\1, {attempt})", code), {})
    assert {record.attempt for record in records} == {attempt}
    assert replacement_count == 1 and {record.learner for record in records} == {learner}
    return [(record.exercise, grade_record(record)[1].status) for record in records]


@parametrize_lessons
def test_solution_notebook_is_correct_for_any_learner(lesson, monkeypatch):
    notebook = read_notebook("solutions", lesson)
    assert not re.search(r"\bq\w*\.(answer|problem|mistakes|solution_text)\b", get_source(notebook))
    is_written_by_id = {
        exercise_id: h.exercise(exercise_id).exercise.is_written
        for exercise_id in h.exercise_ids(lesson)
    }
    expected = [
        (exercise_id, "written" if is_written_by_id[exercise_id] else "correct")
        for exercise_id in is_written_by_id
    ]
    for attempt, learner in enumerate(LEARNERS[: max(2, len(LEARNERS) // 4)]):
        assert run_and_grade(notebook, learner, monkeypatch, attempt) == expected, learner


@parametrize_lessons
def test_blank_notebook_contains_no_answer(lesson, monkeypatch):
    notebook = read_notebook("exercises", lesson)
    assert notebook.cells == create_blank_notebook(read_notebook("solutions", lesson)).cells
    ids = h.exercise_ids(lesson)
    assert run_and_grade(notebook, "a17", monkeypatch) == [
        (exercise_id, "blank") for exercise_id in ids
    ]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            assert not cell.outputs
            is_question_cell = (
                QUESTION_PATTERN.match(cell.source) and len(cell.source.splitlines()) == 2
            )
            is_answer_cell = CHECK_PATTERN.search(cell.source) and "..." in cell.source
            is_result_cell = cell.source == f'h.score_exam("{lesson}", learner)'
            is_learner_cell = LEARNER_PATTERN.search(cell.source)
            assert is_question_cell or is_answer_cell or is_learner_cell or is_result_cell, (
                cell.source
            )
