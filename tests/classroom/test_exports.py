import re

import pandas as pd
import pytest

from tests.classroom.factories import (
    CANVAS_EXPORT,
    MOODLE_EXPORT,
    WRITTEN_EXERCISE,
    edit_answer_cell,
    edit_mark_sheet,
    get_blank_answer,
    read_csv_rows,
)


def test_gradebook_excludes_zero_with_problem_status(classroom):
    changed_notebook = classroom.create_notebook("a17", get_default_answer=get_blank_answer)
    classroom.write_submission(
        "a17.ipynb", edit_answer_cell(changed_notebook, 2, "answer = 1.5811")
    )
    classroom.write_submission(
        "b22.ipynb", classroom.create_notebook("b22", get_default_answer=get_blank_answer)
    )
    classroom.write_submission(
        "c33.ipynb",
        classroom.create_notebook(
            "c33", {"rmse-by-hand": lambda q: 999}, get_default_answer=get_blank_answer
        ),
    )
    assert [row["score"] for row in classroom.grade(canvas=True).values()] == ["0", "0", "0"]
    assert classroom.read_output("canvas.csv").splitlines()[2:] == ["b22,,,b22,,0", "c33,,,c33,,0"]
    assert [result.file for result in classroom.summary.excluded_results] == ["a17.ipynb"]


@pytest.mark.parametrize("id_suffix", ["", ".0"])
def test_canvas_file_excludes_uncertain_owners(classroom, id_suffix):
    roster = classroom.write_file(
        "r.csv", re.sub(r",(10\d),", rf",\g<1>{id_suffix},", CANVAS_EXPORT)
    )
    classroom.write_submission(
        "onelearner_LATE_101_9001_hw1.ipynb", classroom.create_notebook("a17")
    )
    classroom.write_submission("twolearner_102_9002_hw1.ipynb", classroom.create_notebook("c33"))
    classroom.write_submission("threelearner_103_9003_hw1.pdf", b"%PDF")
    first_row, third_row, second_row = classroom.grade(roster=roster, canvas=True).values()
    assert (first_row["status"], first_row["name"], third_row["name"]) == (
        "ok",
        "One, Learner",
        "Three, Learner",
    )
    assert second_row["status"].startswith("wrong sender: It was uploaded by Two, Learner (b22)")
    assert classroom.read_output("canvas.csv").splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,hw1",
        "Points Possible,,,,,7",
        '"One, Learner",101,0042,A17,Morning,7',
    ]


def test_gradebook_excludes_unmarked_learner_once_marking_begins(graded_classroom):
    graded_classroom.write_submission(
        "c33.ipynb", graded_classroom.create_notebook("c33", {WRITTEN_EXERCISE: get_blank_answer})
    )
    graded_classroom.grade(canvas=True)
    edit_mark_sheet(graded_classroom.output_directory / "marks.csv", a17={"mark": "6"})
    graded_classroom.grade()
    lines = graded_classroom.read_output("canvas.csv").splitlines()[1:]
    assert lines == ["Points Possible,,,,,15", "a17,,,a17,,13", "c33,,,c33,,7"]
    assert [result.file for result in graded_classroom.summary.excluded_results] == ["b22.ipynb"]
    assert read_csv_rows(graded_classroom.output_directory / "grades.csv")[1]["status"].startswith(
        "not marked"
    )
    assert graded_classroom.read_output("class.html").count("<td>ok</td>") == 2


def test_moodle_file_keeps_roster_spelling(classroom):
    classroom.write_submission(
        "Learner One_51_assignsubmission_file/hw1.ipynb",
        classroom.create_notebook("one@example.org"),
    )
    classroom.write_submission(
        "Learner Two_52_assignsubmission_file_/hw1.ipynb", classroom.create_notebook("tow")
    )
    _, second_row = classroom.grade(
        roster=classroom.write_file("r.csv", MOODLE_EXPORT), moodle=True
    ).values()
    assert "not on roster: It was uploaded by Learner Two" in second_row["status"]
    assert classroom.read_output("moodle.csv").splitlines() == [
        "Learner,ID number,Email address,hw1",
        "one@example.org,007,One@example.org,7",
    ]


@pytest.mark.parametrize(
    "name, has_byte_order_mark", [("Zoe", False), ("Zoë", True), ("王丽", True)]
)
def test_byte_order_mark_is_written_only_where_needed(classroom, name, has_byte_order_mark):
    classroom.write_submission("a.ipynb", classroom.create_notebook("a17"))
    classroom.grade(
        roster=classroom.write_file("roster.csv", f"id,name\na17,{name}\n"),
        canvas=True,
        moodle=True,
    )
    sheets_with_byte_order_mark = {
        path.stem
        for path in classroom.output_directory.glob("*.csv")
        if classroom.read_output(path)[0] == "\ufeff"
    }
    assert sheets_with_byte_order_mark == (
        {"marks", "grades"} if has_byte_order_mark else {"marks"}
    )
    grades = pd.read_csv(classroom.output_directory / "grades.csv")
    assert (grades["file"][0], grades["name"][0]) == ("a.ipynb", name)


@pytest.mark.parametrize(
    "roster_text, expected",
    [(None, "JSmith"), ("id\njSMITH\n", "jSMITH"), ("email\njSmith@a.example\n", "jSmith")],
)
def test_canvas_login_id_keeps_letter_case(classroom, roster_text, expected):
    classroom.write_submission("a.ipynb", classroom.create_notebook("JSmith"))
    classroom.grade(
        roster=roster_text and classroom.write_file("roster.csv", roster_text), canvas=True
    )
    assert read_csv_rows(classroom.output_directory / "canvas.csv")[1]["SIS Login ID"] == expected


@pytest.mark.parametrize(
    "learner, expected_row, user_field",
    [("A17", "a17,A17,,7", "username"), ("A@b.example", "a@b.example,,A@b.example,7", "useremail")],
)
def test_moodle_file_identifies_learner_without_roster(
    classroom, learner, expected_row, user_field
):
    classroom.write_submission("a.ipynb", classroom.create_notebook(learner))
    classroom.grade(moodle=True)
    assert classroom.read_output("moodle.csv").splitlines()[1] == expected_row
    assert f"to {user_field}" in str(classroom.summary)


def test_instructions_give_maximum_score_to_set(graded_classroom):
    for mark, max_score in [("", 7), ("4", 15)]:
        edit_mark_sheet(
            graded_classroom.output_directory / "marks.csv", a17={"mark": mark}, b22={"mark": mark}
        )
        graded_classroom.grade(canvas=True, moodle=True)
        assert graded_classroom.summary.gradebook.max_scores == {"hw1": max_score}
        for text in (str(graded_classroom.summary), graded_classroom.read_output("class.html")):
            assert (
                f"Canvas to {max_score} for hw1" in text
                and f"Moodle to {max_score} for hw1" in text
            )


def test_skipped_answer_does_not_begin_marking(graded_classroom):
    graded_classroom.write_submission(
        "c33.ipynb", graded_classroom.create_notebook("c33", {WRITTEN_EXERCISE: get_blank_answer})
    )
    for _ in range(2):
        graded_classroom.grade(canvas=True)
        assert [
            row["hw1"] for row in read_csv_rows(graded_classroom.output_directory / "canvas.csv")
        ] == ["7"] * 4
