import json
import re

import nbformat
import pytest

import helpers as h
from helpers.classroom import grade_submissions, write_assignment
from helpers.classroom.assignments import load_assignment
from helpers.core.errors import InputError
from helpers.practice import list_exercises
from tests.classroom.factories import create_answered_notebook, read_csv_rows


def test_write_assignment_expands_lessons_and_applies_later_points(tmp_path):
    write_assignment("Week 1: <RMSE>", ["1=2", "rmse-by-hand=0.5", "rmse-function=0"], tmp_path)
    assignment = load_assignment(tmp_path / "Week_1_RMSE.json")
    expected = dict.fromkeys(h.exercise_ids("01"), 2) | {"rmse-by-hand": 0.5}
    del expected["rmse-function"]
    assert {item.exercise_id: item.points for item in assignment.items} == expected
    title = json.loads((tmp_path / "Week_1_RMSE.ipynb").read_bytes())["cells"][0]["source"][0]
    assert assignment.name == "Week 1: <RMSE>" and "<" not in title


@pytest.mark.parametrize("is_enabled", [True, False])
def test_write_assignment_passes_help_settings_to_questions(tmp_path, is_enabled):
    write_assignment(
        "hw",
        ["rmse-by-hand"],
        tmp_path,
        hints=not is_enabled,
        solutions=is_enabled,
        verdicts=is_enabled,
    )
    cells, namespace = json.loads((tmp_path / "hw.ipynb").read_bytes())["cells"], {}
    exec("".join([*cells[1]["source"], "\n", *cells[3]["source"]]), namespace)
    question = namespace["q1"]
    assert ("are off" in question.hint(), "are off" in question.solution()) == (
        is_enabled,
        not is_enabled,
    )
    assert question.check(question.answer).correct is (True if is_enabled else None)
    assert question.prompt != h.exercise("rmse-by-hand", assignment="another").prompt


@pytest.mark.parametrize(
    "item, message",
    [
        ("rmse-by-hnad", "Did you mean 'rmse-by-hand'"),
        ("99", "no exercises"),
        ("01=many", "Points"),
        ("01=-1", "Points"),
        ("01=0", "needs an exercise"),
    ],
)
def test_write_assignment_rejects_invalid_item(tmp_path, item, message):
    with pytest.raises(InputError, match=message):
        write_assignment("hw", [item], tmp_path)
    assert not list(tmp_path.iterdir())


def test_write_assignment_refuses_to_replace_different_files(tmp_path):
    write_assignment("hw", ["01"], tmp_path)
    write_assignment("hw", ["01"], tmp_path)
    with pytest.raises(InputError, match="exists already"):
        write_assignment("hw", ["01=2"], tmp_path)


@pytest.mark.filterwarnings("error")
def test_notebook_is_valid_and_in_jupyter_layout(tmp_path):
    write_assignment("Été", ["01", "exam_1"], tmp_path)
    text = (tmp_path / "Été.ipynb").read_text(encoding="utf-8")
    notebook = nbformat.reads(text, as_version=4)
    nbformat.validate(notebook)
    assert text == nbformat.writes(notebook) + "\n"


def test_every_exercise_can_be_assigned_and_scored(classroom):
    def get_wrong_answer(question):
        return next(iter(question.mistakes.values()), ...)

    write_assignment(
        "all", [f"{exercise_id}=1" for exercise_id in h.exercise_ids()], classroom.directory
    )
    classroom.write_submission(
        "right.ipynb", create_answered_notebook(classroom.directory / "all.ipynb", "a17")
    )
    classroom.write_submission(
        "wrong.ipynb",
        create_answered_notebook(
            classroom.directory / "all.ipynb", "b22", get_default_answer=get_wrong_answer
        ),
    )
    expected_score = str(sum(not exercise.is_written for exercise in list_exercises()))
    rows = classroom.grade(assignment=classroom.directory / "all.json").values()
    outcomes = [(row["score"], row["max_score"], row["status"]) for row in rows]
    assert outcomes == [
        (expected_score, expected_score, "ok"),
        ("0", str(len(list_exercises())), "ok"),
    ]


@pytest.mark.parametrize("exam", ["exam_1", "exam_2"])
def test_notebook_includes_exam_business_problem_once(tmp_path, exam):
    write_assignment("mock", ["rmse-by-hand", *h.exercise_ids(exam)[:2]], tmp_path)
    cells = json.loads((tmp_path / "mock.ipynb").read_bytes())["cells"]
    markdown_cells = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown"]
    assert ["The business problem" in text for text in markdown_cells] == [0, 0, 1, 0, 0, 0]
    assert "| Column |" in markdown_cells[2] and "cell" not in markdown_cells[2]


def test_assigned_mock_is_graded_with_rubric_points_beside_answers(tmp_path):
    write_assignment("final", ["mock_1", "mock-1-1a=6"], tmp_path)
    notebook = create_answered_notebook(tmp_path / "final.ipynb", "a17")
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a17.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    grade_submissions(tmp_path / "in", tmp_path / "out", assignment=tmp_path / "final.json")

    exercises = list_exercises("mock_1")
    (row,) = read_csv_rows(tmp_path / "out" / "grades.csv")
    assert float(row["score"]) == sum(item.points for item in exercises if not item.is_written)
    prose = "".join("".join(cell["source"]) for cell in notebook["cells"])
    assert "| Variable |" in prose and "Task 1(a)" in prose
    rubric = h.exercise("mock-1-1a").rubric
    page = (tmp_path / "out" / "class.html").read_text(encoding="utf-8")
    first_rubric = page.split('class="rubric-lines"')[1].partition("</table>")[0]
    points = re.findall(r'<td class="number">(.*?)<', first_rubric)
    assert list(map(float, points)) == [6 * line.points / exercises[0].points for line in rubric]
