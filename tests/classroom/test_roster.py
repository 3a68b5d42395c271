import pytest

from helpers.core.errors import InputError
from tests.classroom.factories import MOODLE_EXPORT


@pytest.mark.parametrize("learner", ["student", "ID", "team"])
def test_id_equal_to_column_name_is_accepted(classroom, learner):
    roster = classroom.write_file("roster.csv", "Student,ID,Team\nOne,control,x\n")
    outcome = classroom.grade_notebook(classroom.create_notebook(learner), roster=roster)
    assert outcome == (learner.lower(), "7", "not on roster")


@pytest.mark.parametrize(
    "roster, message",
    [
        ("a17\nb22\n", "Add a row of column names"),
        ("Name,Team\nOne,x\n", "No column holds any"),
        ("Name,id\nOne,a17\nTwo,A17\n", "Two people have the id 'a17'"),
    ],
)
def test_ambiguous_roster_raises(graded_classroom, roster, message):
    with pytest.raises(InputError, match=message):
        graded_classroom.grade(roster=graded_classroom.write_file("roster.csv", roster))


def test_ids_match_in_any_letter_case(classroom):
    roster = classroom.write_file("roster.csv", "ID\na17\nCONTROL\n")
    assert classroom.grade_notebook(classroom.create_notebook(" A17"), roster=roster) == (
        "a17",
        "7",
        "ok",
    )


def test_email_matches_in_full_or_by_local_part(classroom):
    classroom.write_submission("1.ipynb", classroom.create_notebook("one"))
    classroom.write_submission("2.ipynb", classroom.create_notebook("two@example.org"))
    rows = classroom.grade(roster=classroom.write_file("roster.csv", MOODLE_EXPORT), moodle=True)
    assert [row["status"] for row in rows.values()] == ["ok", "ok"]
    assert classroom.read_output("moodle.csv").splitlines()[1:] == [
        "one,007,One@example.org,7",
        "two@example.org,008,two@example.org,7",
    ]


def test_shared_local_part_matches_neither_member(classroom):
    roster = classroom.write_file(
        "roster.csv", "email\na17@a.example\na17@b.example\ncontrol@a.example\n"
    )
    assert classroom.grade_notebook(classroom.create_notebook("a17"), roster=roster) == (
        "a17",
        "7",
        "not on roster",
    )


@pytest.mark.parametrize("id_column", [None, "ID number"])
def test_roster_without_any_submitted_id_raises(classroom, id_column):
    classroom.write_submission("a17.ipynb", classroom.create_notebook("a17"))
    with pytest.raises(InputError, match="a17") as error:
        classroom.grade(
            roster=classroom.write_file("roster.csv", MOODLE_EXPORT), id_column=id_column
        )
    assert error.value.parameter == "id_column"
    assert not classroom.output_directory.exists()
