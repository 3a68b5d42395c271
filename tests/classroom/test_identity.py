import pandas as pd
import pytest

from tests.classroom.factories import MOODLE_EXPORT, get_blank_answer, read_csv_rows


def test_checkpoint_counts_when_notebook_is_empty(classroom):
    classroom.write_submission("hw1.ipynb", b"")
    classroom.write_submission(
        ".ipynb_checkpoints/hw1-checkpoint.ipynb", classroom.create_notebook("a17")
    )
    rows = [(row["score"], row["status"][:10]) for row in classroom.grade().values()]
    assert rows == [("7", "checkpoint"), ("", "not a note")]


def test_id_not_on_roster_is_scored_and_flagged(classroom):
    roster = classroom.write_file("roster.csv", "id\ncontrol\na71\n")
    assert classroom.grade_notebook(classroom.create_notebook("a17"), roster=roster) == (
        "a17",
        "7",
        "not on roster",
    )
    assert [member.id for member in classroom.summary.unscored_members] == ["a71"]


def test_duplicate_files_are_named_only_to_instructor(classroom):
    classroom.write_submission("first.ipynb", classroom.create_notebook("a17"))
    classroom.write_submission(
        "second.ipynb", classroom.create_notebook("A17", {"rmse-function": get_blank_answer})
    )
    first, second = classroom.grade().values()
    assert (first["score"], second["score"]) == ("7", "3")
    assert "duplicate id" in first["status"] and "second.ipynb" in first["status"]
    assert "first.ipynb" in second["status"]
    assert len(list(classroom.output_directory.glob("feedback/*"))) == 2
    assert "second.ipynb" not in classroom.read_output("feedback/a17.html")


def test_checkpoint_counts_only_without_original(classroom):
    classroom.write_submission("final (2).ipynb.txt", classroom.create_notebook("a17"))
    classroom.write_submission(
        ".ipynb_checkpoints/hw1-checkpoint.ipynb",
        classroom.create_notebook("a17", get_default_answer=get_blank_answer),
    )
    classroom.write_submission(
        "b/.ipynb_checkpoints/hw1-checkpoint.ipynb", classroom.create_notebook("b22")
    )
    classroom.write_submission("__MACOSX/._final.ipynb", b"\0")
    rows = [
        (row["learner"], row["score"], row["status"][:10]) for row in classroom.grade().values()
    ]
    assert rows == [("b22", "7", "checkpoint"), ("a17", "7", "ok")]


@pytest.mark.parametrize(
    "roster_name, directory_name",
    [
        ("Sean O'Brien", "Sean OBrien"),
        ('Ann "Jo" B&C <d>|e:f/g`h\\i', "Ann Jo BC defghi"),
        ("Ann_Marie Lee", "Ann Marie Lee"),
        ("Ann Lee", "Lee, Ann"),
        ("Zo\u00eb Lee", "Zoe\u0308 Lee"),
    ],
)
def test_moodle_sender_is_identified_from_sanitized_name(classroom, roster_name, directory_name):
    roster = classroom.directory / "roster.csv"
    pd.DataFrame({"name": [roster_name, "Other"], "id": ["a17", "b22"]}).to_csv(roster, index=False)
    for learner, expected in [
        ("a17", "ok"),
        ("b22", f"wrong sender: It was uploaded by {roster_name} (a17)"),
    ]:
        classroom.write_submission(
            f"{directory_name}_5_assignsubmission_file/hw1.ipynb",
            classroom.create_notebook(learner),
        )
        (row,) = classroom.grade(roster=roster, moodle=True).values()
        assert row["status"].startswith(expected)
    assert read_csv_rows(classroom.output_directory / "moodle.csv") == []


@pytest.mark.parametrize(
    "first_name, second_name, expected",
    [("Learner One", "Unknown Name", "wrong sender"), ("Participant", "Participant", "ok")],
)
def test_unknown_moodle_sender_is_flagged_unless_anonymous(
    classroom, first_name, second_name, expected
):
    classroom.write_submission(
        f"{first_name}_1_assignsubmission_file/hw1.ipynb", classroom.create_notebook("one")
    )
    classroom.write_submission(
        f"{second_name}_2_assignsubmission_file/hw1.ipynb", classroom.create_notebook("two")
    )
    rows = classroom.grade(roster=classroom.write_file("roster.csv", MOODLE_EXPORT)).values()
    assert [row["status"].partition(":")[0] for row in rows] == ["ok", expected]


def test_email_and_its_local_part_are_duplicates(classroom):
    classroom.write_submission("1.ipynb", classroom.create_notebook("one"))
    classroom.write_submission("2.ipynb", classroom.create_notebook("one@example.org"))
    rows = classroom.grade(roster=classroom.write_file("roster.csv", MOODLE_EXPORT)).values()
    assert [row["status"].partition(":")[0] for row in rows] == ["duplicate id"] * 2
