import re
import shutil

import openpyxl
import pandas as pd
import pytest

from helpers.classroom import grading
from helpers.core.errors import InputError
from tests.classroom.factories import (
    FORMATS_DIRECTORY,
    WRITTEN_EXERCISE,
    edit_mark_sheet,
    get_blank_answer,
    get_scores,
    read_csv_rows,
)


def test_unread_marks_workbook_is_reported(classroom):
    classroom.output_directory.mkdir()
    (classroom.output_directory / "marks.xlsx").touch()
    classroom.grade_notebook(classroom.create_notebook("a17"))
    assert classroom.summary.unread_workbook == classroom.output_directory / "marks.xlsx"


def test_marks_count_and_survive_regrading(graded_classroom):
    edit_mark_sheet(
        graded_classroom.output_directory / "marks.csv",
        b22={"mark": "5.5", "comment": "- Clear.", "marker": "TA"},
    )
    assert get_scores(graded_classroom.grade()) == [("7", "7"), ("12.5", "15")]
    graded_classroom.write_submission("a00.ipynb", graded_classroom.create_notebook("a00"))
    (graded_classroom.submissions_directory / "b22.ipynb").rename(
        graded_classroom.submissions_directory / "renamed.ipynb"
    )
    for _ in range(2):
        assert get_scores(graded_classroom.grade()) == [("7", "7"), ("7", "7"), ("12.5", "15")]
    assert ">- Clear.<" in graded_classroom.read_output("feedback/b22.html")
    assert read_csv_rows(graded_classroom.output_directory / "marks.csv")[-1]["marker"] == "TA"


def test_mark_applies_only_to_marked_text(graded_classroom):
    edit_mark_sheet(graded_classroom.output_directory / "marks.csv", a17={"mark": "8"})
    graded_classroom.write_submission(
        "a17.ipynb",
        graded_classroom.create_notebook(
            "a17", {WRITTEN_EXERCISE: lambda question: "Other words."}
        ),
    )
    assert get_scores(graded_classroom.grade())[0] == ("7", "7")
    assert [row.cells["learner"] for row in graded_classroom.summary.unmatched_marks] == ["a17"]
    graded_classroom.write_submission("a17.ipynb", graded_classroom.create_notebook("a17"))
    assert get_scores(graded_classroom.grade())[0] == ("15", "15")


def test_imported_marks_persist(graded_classroom):
    other_path = graded_classroom.write_file(
        "own.csv", f"My marks\n\nLearner;Exercise;Mark\nA17;{WRITTEN_EXERCISE};2,5\n"
    )
    assert get_scores(graded_classroom.grade(marks=other_path))[0] == ("9.5", "15")
    workbook = graded_classroom.directory / "own.xlsx"
    pd.DataFrame({"learner": ["b22"], "exercise": [WRITTEN_EXERCISE], "mark": [0]}).to_excel(
        workbook
    )
    graded_classroom.grade(marks=workbook)
    assert get_scores(graded_classroom.grade()) == [("9.5", "15"), ("7", "15")]


@pytest.mark.parametrize(("number_format", "expected"), [("0%", "11"), ("General", "7.5")])
def test_workbook_mark_is_read_as_it_is_displayed(graded_classroom, number_format, expected):
    workbook, path = openpyxl.Workbook(), graded_classroom.directory / "own.xlsx"
    workbook.active.append(["learner", "exercise", "mark"])
    workbook.active.append(["a17", WRITTEN_EXERCISE, 0.5])
    workbook.active["C2"].number_format = number_format
    workbook.save(path)
    assert get_scores(graded_classroom.grade(marks=path))[0] == (expected, "15")


@pytest.mark.parametrize("mark, message", [("9", "row 2.*out of 8"), ("good", "good")])
def test_invalid_mark_raises_and_keeps_sheet(graded_classroom, mark, message):
    edit_mark_sheet(graded_classroom.output_directory / "marks.csv", a17={"mark": mark})
    original_sheet = graded_classroom.read_output("marks.csv")
    with pytest.raises(InputError, match=message):
        graded_classroom.grade()
    assert graded_classroom.read_output("marks.csv") == original_sheet


def test_conflicting_marks_in_one_sheet_raise(graded_classroom):
    other_path = graded_classroom.write_file(
        "own.csv", f"learner,exercise,mark\na17,{WRITTEN_EXERCISE},2\nA17,{WRITTEN_EXERCISE},3\n"
    )
    with pytest.raises(InputError, match="a17 has two different marks"):
        graded_classroom.grade(marks=other_path)


def test_version_1_files_give_same_score(classroom):
    classroom.output_directory.mkdir()
    shutil.copy(FORMATS_DIRECTORY / "marks_v1.csv", classroom.output_directory / "marks.csv")
    # The notebook that was handed out with that assignment pins the same versions.
    handout = classroom.notebook_path.read_text(encoding="utf-8")
    classroom.write_file("hw1.ipynb", re.sub(r"version=\d+", "version=1", handout))
    classroom.write_submission("a17.ipynb", classroom.create_notebook("a17"))
    assert get_scores(classroom.grade(assignment=FORMATS_DIRECTORY / "assignment_v1.json")) == [
        ("13", "15")
    ]


def write_other_sheet(classroom, mark, comment="", name="other.csv"):
    return classroom.write_file(
        name, f"learner,exercise,mark,comment\na17,{WRITTEN_EXERCISE},{mark},{comment}\n"
    )


def read_outputs(classroom):
    return {
        path: path.read_bytes() for path in classroom.output_directory.rglob("*") if path.is_file()
    }


@pytest.mark.parametrize("column, correction", [("mark", "3"), ("mark", ""), ("comment", "New.")])
def test_correction_in_marks_csv_conflicts_with_imported_sheet(
    graded_classroom, column, correction
):
    other_sheet = write_other_sheet(graded_classroom, 2, "Old.")
    graded_classroom.grade(marks=other_sheet)
    edit_mark_sheet(graded_classroom.output_directory / "marks.csv", a17={column: correction})
    original_outputs = read_outputs(graded_classroom)
    with pytest.raises(InputError, match=r"row 2 of .*marks.csv.*row 2 of .*other.csv") as error:
        graded_classroom.grade(marks=other_sheet)
    assert error.value.value == (correction, {"mark": "2", "comment": "Old."}[column])
    assert read_outputs(graded_classroom) == original_outputs

    graded_classroom.grade()
    with pytest.raises(InputError, match="two different"):
        graded_classroom.grade(marks=other_sheet)


def test_conflict_is_resolved_by_making_sheets_agree(graded_classroom):
    edit_mark_sheet(graded_classroom.output_directory / "marks.csv", a17={"mark": "3"})
    with pytest.raises(InputError, match="two different marks"):
        graded_classroom.grade(marks=write_other_sheet(graded_classroom, 2))
    assert get_scores(graded_classroom.grade(marks=write_other_sheet(graded_classroom, "3.0")))[
        0
    ] == ("10", "15")


def test_imported_workbook_can_correct_its_own_marks(graded_classroom):
    workbook = graded_classroom.output_directory / "marks.xlsx"
    table = pd.read_csv(graded_classroom.output_directory / "marks.csv")
    for mark in [2, 5, 0]:
        table.assign(mark=[mark, None]).to_excel(workbook, index=False)
        assert get_scores(graded_classroom.grade(marks=workbook))[0] == (str(7 + mark), "15")


def test_imported_sheet_cannot_override_another_imported_sheet(graded_classroom):
    graded_classroom.grade(marks=write_other_sheet(graded_classroom, 2))
    with pytest.raises(InputError) as error:
        graded_classroom.grade(marks=write_other_sheet(graded_classroom, 4, name="second.csv"))
    assert error.value.value == ("2", "4")


def test_empty_cell_in_imported_sheet_keeps_mark(graded_classroom):
    graded_classroom.grade(marks=write_other_sheet(graded_classroom, 2))
    assert get_scores(graded_classroom.grade(marks=write_other_sheet(graded_classroom, "")))[0] == (
        "9",
        "15",
    )


def test_marks_option_may_name_marks_csv(graded_classroom):
    for mark in [3, 4]:
        edit_mark_sheet(graded_classroom.output_directory / "marks.csv", a17={"mark": mark})
        assert get_scores(
            graded_classroom.grade(marks=graded_classroom.output_directory / "marks.csv")
        )[0] == (str(7 + mark), "15")


def save_mark_during(classroom, monkeypatch, function_name):
    function = getattr(grading, function_name)

    def save_mark_and_call(*arguments):
        edit_mark_sheet(classroom.output_directory / "marks.csv", a17={"mark": "6"})
        return function(*arguments)

    monkeypatch.setattr(grading, function_name, save_mark_and_call)


def test_mark_saved_during_scoring_is_counted(graded_classroom, monkeypatch):
    save_mark_during(graded_classroom, monkeypatch, "score_submission")
    assert get_scores(graded_classroom.grade())[0] == ("13", "15")


def test_mark_saved_during_rendering_is_kept(graded_classroom, monkeypatch):
    graded_classroom.write_submission("c33.ipynb", graded_classroom.create_notebook("c33"))
    with monkeypatch.context() as patch, pytest.raises(InputError) as error:
        save_mark_during(graded_classroom, patch, "render_pages")
        graded_classroom.grade()
    assert error.value.value == graded_classroom.output_directory / "marks.csv"
    assert get_scores(graded_classroom.grade())[0] == ("13", "15")


@pytest.mark.parametrize(
    "mark, score", [("50%", "11"), ("100 %", "15"), ("6/8", "13"), ("2,5 / 8", "9.5"), ("NA", "7")]
)
def test_mark_notations_are_converted_to_points(graded_classroom, mark, score):
    edit_mark_sheet(
        graded_classroom.output_directory / "marks.csv", a17={"mark": "1"}, b22={"mark": mark}
    )
    assert [row["score"] for row in graded_classroom.grade().values()] == ["8", score]


@pytest.mark.parametrize("mark", ["2/3", "150%", "-1", "03-Feb", "#REF!", "?", "nan", "1/0", "$2"])
def test_invalid_mark_error_identifies_its_cell(graded_classroom, mark):
    edit_mark_sheet(
        graded_classroom.output_directory / "marks.csv", a17={"mark": "1"}, b22={"mark": mark}
    )
    with pytest.raises(InputError) as error:
        graded_classroom.grade()
    assert (error.value.row, error.value.parameter, error.value.value) == (3, "mark", mark)


def test_skipped_written_answer_is_zero_in_every_output(classroom):
    classroom.write_submission(
        "a17.ipynb", classroom.create_notebook("a17", {WRITTEN_EXERCISE: get_blank_answer})
    )
    for _ in range(2):
        (row,) = classroom.grade(canvas=True).values()
        assert (row["score"], row["max_score"], row[WRITTEN_EXERCISE], row["status"]) == (
            "7",
            "15",
            "0",
            "ok",
        )
        assert classroom.summary.unmarked_count == 0 and ">0 to mark<" in classroom.read_output(
            "class.html"
        )
        assert read_csv_rows(classroom.output_directory / "marks.csv")[0]["mark"] == "0"
        assert [row["hw1"] for row in read_csv_rows(classroom.output_directory / "canvas.csv")] == [
            "15",
            "7",
        ]
        assert "Score: 7 out of 15." in classroom.read_output("feedback/a17.html")
        assert "not marked" not in classroom.read_output("feedback/a17.html")


def test_default_zero_is_dropped_when_learner_answers(classroom):
    classroom.write_submission(
        "a17.ipynb", classroom.create_notebook("a17", {WRITTEN_EXERCISE: get_blank_answer})
    )
    classroom.grade()
    classroom.write_submission("a17.ipynb", classroom.create_notebook("a17"))
    assert get_scores(classroom.grade()) == [("7", "7")]
    assert classroom.summary.unmatched_marks == []
    assert [row["mark"] for row in read_csv_rows(classroom.output_directory / "marks.csv")] == [""]


def test_imported_mark_overrides_default_zero(classroom):
    classroom.write_submission(
        "a17.ipynb", classroom.create_notebook("a17", {WRITTEN_EXERCISE: get_blank_answer})
    )
    classroom.grade()
    for mark in [3, 0]:
        assert get_scores(classroom.grade(marks=write_other_sheet(classroom, mark))) == [
            (str(7 + mark), "15")
        ]
