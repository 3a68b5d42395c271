"""A learner answers under one id, corrects it, and executes every cell again."""

import nbformat
from nbclient import NotebookClient

import helpers as h
from helpers.course import CONTENT_DIRECTORY, create_kernel_manager
from tests.classroom.factories import (
    create_unexecuted_notebook,
    find_answer_cell,
    serialize_notebook,
)


def execute_notebook(path, learner, answers, directory):
    """Execute in a new kernel, with `directory` as the course directory."""
    notebook = nbformat.reads(
        serialize_notebook(create_unexecuted_notebook(path, learner, answers)), as_version=4
    )
    (directory / ".shrinklab").mkdir(exist_ok=True)
    NotebookClient(notebook, create_kernel_manager()).execute(cwd=directory, cleanup_kc=True)
    return notebook


def create_answer_code(learner, assignment=None):
    by_hand_answer = h.exercise("rmse-by-hand", learner, assignment=assignment).answer
    return {
        "rmse-by-hand": f"answer = {by_hand_answer:.4f}",
        "rmse-two-claims": "answer = 1.5811",  # the same numbers for everyone
        "rmse-for-a-manager": f"answer = 'The words of {learner}.'",
    }


def find_id_warnings(notebook):
    return ["id has changed" in str(find_answer_cell(notebook, n)["outputs"]) for n in (1, 2, 3, 4)]


def test_old_answers_are_flagged_until_reworked(classroom):
    execute_notebook(
        classroom.notebook_path, "a71", create_answer_code("a71", "hw1"), classroom.directory
    )
    corrected_id_notebook = execute_notebook(
        classroom.notebook_path, "a17", create_answer_code("a71", "hw1"), classroom.directory
    )
    assert find_id_warnings(corrected_id_notebook) == [True, False, False, True]
    assert classroom.grade_notebook(corrected_id_notebook, canvas=True) == (
        "a17",
        "2",
        "old answers",
    )
    assert "the score would be 3." in classroom.read_output("grades.csv")
    assert "a17" not in classroom.read_output("canvas.csv")
    assert "written for the numbers of the id a71" in classroom.read_output("class.html")

    reworked_notebook = execute_notebook(
        classroom.notebook_path, "a17", create_answer_code("a17", "hw1"), classroom.directory
    )
    assert not any(find_id_warnings(reworked_notebook))
    assert classroom.grade_notebook(reworked_notebook) == ("a17", "3", "ok")


def test_old_answers_do_not_reduce_progress(tmp_path):
    for learner in ["your-id", "a17"]:
        execute_notebook(
            CONTENT_DIRECTORY / "exercises" / "01_rmse.ipynb",
            learner,
            create_answer_code("your-id"),
            tmp_path,
        )
        assert h.progress(folder=tmp_path).table["mastered"].sum() == 2
