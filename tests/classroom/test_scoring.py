import pytest

import helpers as h
from helpers.classroom import write_assignment
from helpers.course import CONTENT_DIRECTORY
from helpers.practice import ANSWER_MIME_TYPE, list_exercises
from tests.classroom.factories import (
    create_answered_notebook,
    create_record_output,
    find_answer_cell,
    get_blank_answer,
)

LESSON_01 = CONTENT_DIRECTORY / "exercises" / "01_rmse.ipynb"


def insert_record(notebook, question, answer, minute):
    """Insert a cell with a record of `answer` at the top of `notebook`."""
    cell = {
        "cell_type": "code",
        "source": "",
        "outputs": [create_record_output(question, answer, minute)],
    }
    notebook["cells"].insert(0, cell)
    return notebook


def test_decimal_comma_is_flagged_as_unreadable(classroom):
    notebook = classroom.create_notebook("a17", {"rmse-two-claims": lambda question: (1, 5811)})
    assert classroom.grade_notebook(notebook) == ("a17", "5", "unreadable answer")


@pytest.mark.parametrize("minute, score", [(5, "6"), (-5, "7")])
def test_latest_answer_counts_in_any_cell_order(classroom, minute, score):
    question = h.exercise("rmse-by-hand", "a17", assignment="hw1")
    notebook = insert_record(classroom.create_notebook("a17"), question, 999, minute)
    assert classroom.grade_notebook(notebook) == ("a17", score, "ok")
    notebook["cells"].reverse()
    assert classroom.grade_notebook(notebook) == ("a17", score, "ok")


def test_copied_cells_count_once_and_later_blank_is_ignored(classroom):
    notebook = classroom.create_notebook("a17")
    notebook["cells"] *= 3
    question = h.exercise("rmse-by-hand", "a17", assignment="hw1")
    assert classroom.grade_notebook(insert_record(notebook, question, ..., 9)) == ("a17", "7", "ok")


def test_unassigned_exercise_is_ignored(classroom):
    unassigned_question = h.exercise("mse-and-rmse", "a17", assignment="hw1")
    notebook = insert_record(
        classroom.create_notebook("a17"), unassigned_question, unassigned_question.answer, 1
    )
    assert classroom.grade_notebook(notebook) == ("a17", "7", "ok")


def test_deleted_cell_lowers_score_but_not_maximum(classroom):
    notebook = classroom.create_notebook("a17")
    notebook["cells"].remove(find_answer_cell(notebook, 2))
    assert classroom.grade_notebook(notebook) == ("a17", "5", "incomplete")


def test_only_assigned_variant_counts(classroom):
    other_question = h.exercise("rmse-by-hand", "a17", attempt=1, assignment="hw1")
    notebook = classroom.create_notebook("a17", {"rmse-by-hand": get_blank_answer})
    assert classroom.grade_notebook(
        insert_record(notebook, other_question, other_question.answer, 5)
    )[1:] == (
        "6",
        "other variant",
    )


def test_edited_verdict_is_ignored(classroom):
    notebook = classroom.create_notebook("a17", {"rmse-by-hand": lambda question: 999})
    data = find_answer_cell(notebook, 1)["outputs"][0]["data"]
    data |= {"text/html": "<p>✓ Correct.</p>", "text/plain": "✓ Correct."}
    data[ANSWER_MIME_TYPE] |= {"correct": True, "verdict": "correct", "score": 1}
    assert classroom.grade_notebook(notebook) == ("a17", "6", "ok")


def test_other_learners_record_is_not_counted(classroom):
    notebook, other_learners_cell = (
        classroom.create_notebook("a17"),
        find_answer_cell(classroom.create_notebook("b22"), 1),
    )
    find_answer_cell(notebook, 1).update(other_learners_cell)
    assert classroom.grade_notebook(notebook) == ("a17", "6", "other ids")
    other_learners_cell["outputs"][0]["data"][ANSWER_MIME_TYPE]["learner"] = "a17"
    assert classroom.grade_notebook(notebook) == ("a17", "6", "bad record")


def test_id_typed_after_answers_is_flagged(classroom):
    notebook = classroom.create_notebook("b22")
    notebook["cells"][1]["source"] = 'learner = "a17"'
    assert classroom.grade_notebook(notebook) == ("b22", "7", "id changed")


def test_default_id_is_scored_and_flagged(classroom):
    assert classroom.grade_notebook(classroom.create_notebook("your-id")) == (
        "your-id",
        "7",
        "default id",
    )


def test_blank_run_scores_zero_and_cleared_outputs_have_no_score(classroom):
    notebook = classroom.create_notebook("a17", get_default_answer=get_blank_answer)
    assert classroom.grade_notebook(notebook, max_score="15") == ("a17", "0", "blank")
    for cell in notebook["cells"]:
        cell["outputs"] = []
    assert classroom.grade_notebook(notebook) == ("a17", "", "no outputs")


def test_wrong_assignment_is_flagged(classroom):
    write_assignment("hw2", ["rmse-by-hand"], classroom.directory)
    for other_path in [classroom.directory / "hw2.ipynb", LESSON_01]:
        assert classroom.grade_notebook(create_answered_notebook(other_path, "a17")) == (
            "a17",
            "",
            "wrong assignment",
        )
    assert "'hw1'" in classroom.grade(assignment=None)["control.ipynb"]["status"]


def test_practice_notebook_is_scored_on_any_variant(classroom):
    other_variant = h.exercise("rmse-by-hand", "a17", attempt=3)
    notebook = create_answered_notebook(LESSON_01, "a17", {"rmse-by-hand": lambda question: 999})
    classroom.write_submission(
        "one.ipynb", insert_record(notebook, other_variant, other_variant.answer, 1)
    )
    classroom.write_submission(
        "two.ipynb", {"cells": create_answered_notebook(LESSON_01, "b22")["cells"][:5]}
    )
    classroom.write_submission("untouched.ipynb", LESSON_01.read_bytes())
    classroom.write_submission("other.ipynb", {"cells": []})
    rows = classroom.grade(assignment=None)
    questions = map(h.exercise, h.exercise_ids("01"))
    max_score = str(sum(q.exercise.points for q in questions if q.answer is not None))
    actual = {
        name: (row["score"], row["max_score"], row["status"][:10]) for name, row in rows.items()
    }
    assert actual == {
        "one.ipynb": (max_score, max_score, "ok"),
        "two.ipynb": (
            "1",
            str(sum(exercise.points for exercise in list_exercises("01"))),
            "incomplete",
        ),
        "untouched.ipynb": ("", max_score, "no outputs"),
        "other.ipynb": ("", "", "no exercis"),
    }


def test_stored_solutions_earn_full_scores(classroom):
    rows = classroom.grade(CONTENT_DIRECTORY / "solutions", assignment=None)
    for name, row in rows.items():
        max_score = sum(
            exercise.points for exercise in list_exercises(name) if not exercise.is_written
        )
        assert (row["status"], float(row["score"]), float(row["max_score"])) == (
            "ok",
            max_score,
            max_score,
        )
    assert rows
