import pytest

from tests.classroom.factories import (
    WRITTEN_EXERCISE,
    edit_answer_cell,
    find_answer_cell,
    get_blank_answer,
)


@pytest.mark.parametrize(
    "number, exercise, code, score",
    [
        (2, "rmse-two-claims", "answer = 1.5811  # not ...", "5"),
        (2, "rmse-two-claims", "answer = (5 / 2) ** 0.5", "5"),
        (2, "rmse-two-claims", "answer = 15%", "5"),
        (3, "rmse-function", "def answer(a, p):\n    return 1", "3"),
        (4, "rmse-for-a-manager", 'answer = """\n...\nMy words.\n"""', "7"),
    ],
)
def test_answer_typed_after_blank_run_is_flagged(classroom, number, exercise, code, score):
    notebook = classroom.create_notebook("a17", {exercise: get_blank_answer})
    max_score = "15" if exercise == WRITTEN_EXERCISE else "7"
    assert classroom.grade_notebook(notebook, max_score=max_score) == ("a17", score, "ok")
    assert classroom.grade_notebook(edit_answer_cell(notebook, number, code)) == (
        "a17",
        score,
        "not run",
    )
    assert "(no answer)" not in classroom.read_output("marks.csv")


@pytest.mark.parametrize(
    "code, status",
    [
        ("answer = 1.5811", "not run"),
        ("answer = '2.50'", "ok"),
        ("answer = 5\nanswer /= 2", "ok"),
        ("other = 7", "ok"),
    ],
)
def test_answer_edited_after_execution_is_flagged(classroom, code, status):
    notebook = classroom.create_notebook("a17", {"rmse-two-claims": lambda question: 2.5})
    assert classroom.grade_notebook(edit_answer_cell(notebook, 2, code)) == ("a17", "5", status)


@pytest.mark.parametrize("value, status", [("1.5811", "not run"), ("2.5", "ok"), ("5 / 2", "ok")])
def test_check_argument_edited_after_execution_is_flagged(classroom, value, status):
    notebook = classroom.create_notebook("a17", {"rmse-two-claims": lambda question: 2.5})
    find_answer_cell(notebook, 2)["source"] = f"q2.check({value})"
    assert classroom.grade_notebook(notebook) == ("a17", "5", status)
