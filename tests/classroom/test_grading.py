import re
import shlex
import shutil
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from nbclient import NotebookClient
from typer.testing import CliRunner

from helpers.cli import app
from helpers.core.errors import InputError
from helpers.course import CONTENT_DIRECTORY, create_kernel_manager
from tests.classroom.factories import (
    CANVAS_EXPORT,
    CORRECT_CODE,
    FUNCTION_CODE,
    MSE_CODE,
    create_answered_notebook,
    create_unexecuted_notebook,
    read_csv_rows,
    serialize_notebook,
)

CODE_BY_LEARNER = {
    "right": CORRECT_CODE,
    "rootless": {"rmse-by-hand": MSE_CODE, "rmse-function": f"import numpy as np\n{FUNCTION_CODE}"},
    "mixed": CORRECT_CODE
    | {"rmse-by-hand": MSE_CODE, "rmse-two-claims": "answer = 1.5  # the MAE"},
    "blank": {},
}


def parse_html_table(html, marker):
    body = html.partition(marker)[2].partition("</table>")[0]
    rows = [re.findall(r"(?s)<td.*?>(.*?)</td>", row) for row in body.split("<tr>")[2:]]
    return [[re.sub("<.*?>", "", cell) for cell in row] for row in rows]


def run_command(command):
    run = CliRunner().invoke(app, shlex.split(command)[1:], catch_exceptions=False)
    assert run.exit_code == 0, run.output
    return run.output


def test_output_directory_may_contain_submissions_directory(classroom):
    classroom.output_directory = classroom.directory
    assert classroom.grade_notebook(classroom.create_notebook("a17")) == ("a17", "7", "ok")


def test_class_gets_same_scores_from_saved_and_rerun_notebooks(classroom):
    for learner, answers in CODE_BY_LEARNER.items():
        notebook = nbformat.reads(
            serialize_notebook(
                create_unexecuted_notebook(classroom.notebook_path, learner, answers)
            ),
            as_version=4,
        )
        NotebookClient(notebook, create_kernel_manager()).execute(
            cwd=classroom.directory, cleanup_kc=True
        )
        classroom.write_submission(f"{learner}.ipynb", notebook)
    saved_grades, report = classroom.grade(), classroom.read_output("class.html")
    assert [list(row.values())[1:4] + list(row.values())[5:] for row in saved_grades.values()] == [
        ["blank", "0", "15", "0", "0", "0", "0"],
        ["mixed", "4", "7", "0", "0", "4", ""],
        ["right", "7", "7", "1", "2", "4", ""],
        ["rootless", "0", "15", "0", "0", "0", "0"],
    ]
    assert [row["status"][:5] for row in saved_grades.values()] == ["blank", "ok", "ok", "ok"]
    assert [row[:3] for row in parse_html_table(report, 'id="mistakes"')] == [
        ["2", "Left out the square root", "Lesson 01: From residuals to RMSE"],
        ["1", "Mixed up RMSE and MAE", "Lesson 01: RMSE is not the mean absolute error"],
    ]
    assert [row[1:] for row in parse_html_table(report, 'class="exercises"')] == [
        ["1", "0.25", "", "1", "2", "1"],
        ["2", "0.50", "", "1", "1", "2"],
        ["4", "2.00", "", "2", "1", "1"],
        ["8", "–", "", "2 to mark", "2"],
    ]
    assert report.count("Large misses weigh more.") == 2 and "extra weight to large" in report
    assert (
        classroom.read_output("feedback/rootless.html").count(
            "See Lesson 01: From residuals to RMSE"
        )
        == 2
    )

    for learner, answers in CODE_BY_LEARNER.items():
        classroom.write_submission(
            f"{learner}.ipynb",
            create_unexecuted_notebook(classroom.notebook_path, learner, answers),
        )
    assert {row["score"] for row in classroom.grade().values()} == {""}
    assert classroom.grade(rerun=True) == saved_grades
    assert classroom.read_output("class.html") == report


def test_documented_commands_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    guide = (CONTENT_DIRECTORY / "docs/instructors/grading.md").read_text(encoding="utf-8")
    commands = re.findall(r"^shrinklab .*", guide, re.MULTILINE)
    assert {command.split()[1] for command in commands} >= {"assign", "grade", "gradescope"}
    for command in commands:
        run_command(command)
        if command.startswith("shrinklab assign"):
            with ZipFile("submissions.zip", "w") as export:
                export.writestr(
                    "a.ipynb",
                    serialize_notebook(create_answered_notebook(tmp_path / "week1.ipynb", "a17")),
                )
            (tmp_path / "roster.csv").write_text("id,name\na17,One\n", encoding="utf-8")
            (tmp_path / "practice").mkdir()
            practice_notebook = create_answered_notebook(
                CONTENT_DIRECTORY / "exercises" / "01_rmse.ipynb", "a17"
            )
            (tmp_path / "practice" / "01_rmse.ipynb").write_bytes(
                serialize_notebook(practice_notebook)
            )
    for output_name in ["graded", "practice-graded"]:
        (row,) = read_csv_rows(tmp_path / output_name / "grades.csv")
        assert (row["status"], row["score"]) == ("ok", row["max_score"])
    assert "runs learners' code with your rights" in " ".join(
        run_command("shrinklab grade --help").split()
    )


def test_output_inside_submissions_is_not_graded(classroom):
    classroom.write_submission("a.ipynb", classroom.create_notebook("a17"))
    original_content = (classroom.submissions_directory / "a.ipynb").read_bytes()
    classroom.output_directory = classroom.submissions_directory / "graded"
    assert list(classroom.grade()) == list(classroom.grade()) == ["a.ipynb"]
    assert (classroom.submissions_directory / "a.ipynb").read_bytes() == original_content
    classroom.output_directory = classroom.submissions_directory
    with pytest.raises(InputError, match="among the submissions"):
        classroom.grade()


@pytest.mark.parametrize("name", ["grades.csv", "marks.csv", "canvas.csv", "class.html"])
def test_grade_refuses_to_replace_its_assignment(classroom, name):
    classroom.write_submission("a17.ipynb", classroom.create_notebook("a17"))
    classroom.output_directory.mkdir()
    assignment = Path(shutil.copy(classroom.assignment_path, classroom.output_directory / name))
    with pytest.raises(InputError) as error:
        classroom.grade(assignment=assignment, canvas=True)
    assert error.value.value == assignment
    assert list(classroom.output_directory.iterdir()) == [assignment]
    assert assignment.read_bytes() == classroom.assignment_path.read_bytes()


def test_roster_named_like_gradebook_file_is_never_replaced(graded_classroom):
    roster = graded_classroom.write_file("graded/canvas.csv", CANVAS_EXPORT)
    graded_classroom.grade(roster=roster)
    with pytest.raises(InputError, match="is an input"):
        graded_classroom.grade(roster=roster, canvas=True)
    assert graded_classroom.read_output("canvas.csv") == CANVAS_EXPORT
