import json
import subprocess
import sys
from zipfile import ZipFile

import pytest

from helpers.classroom import write_assignment, write_autograder
from helpers.classroom.gradescope import run_autograder
from helpers.core.errors import InputError


@pytest.fixture
def autograder_root(classroom):
    """Gradescope's /autograder directory, for the account A17@example.org."""
    root = classroom.directory / "autograder"
    write_autograder(classroom.assignment_path, classroom.directory / "autograder.zip")
    with ZipFile(classroom.directory / "autograder.zip") as archive:
        assert {"setup.sh", "run_autograder"} <= set(archive.namelist())
        archive.extractall(root / "source")
        archive.extract("run_autograder", root)
    users = [{"email": "A17@example.org", "id": 1, "name": "One", "sid": "0042"}]
    (root / "submission_metadata.json").write_text(json.dumps({"users": users}), encoding="utf-8")
    classroom.submissions_directory = root / "submission"
    return root


def read_results(root):
    return json.loads((root / "results" / "results.json").read_bytes())


@pytest.mark.skipif(sys.platform == "win32", reason="Gradescope's entry script needs bash")
def test_entry_script_scores_submission(classroom, autograder_root):
    (autograder_root / "source" / "venv").symlink_to(sys.prefix)  # replaces what setup.sh installs
    classroom.write_submission(
        "hw1.ipynb", classroom.create_notebook("a17", {"rmse-two-claims": lambda question: 2.5})
    )
    subprocess.run(["bash", "run_autograder"], cwd=autograder_root, check=True)
    results = read_results(autograder_root)
    assert (results["score"], results["output"]) == (5, "Found 4 of 4 answers for the id a17.")
    points = [(test.get("score"), test.get("max_score")) for test in results["tests"]]
    assert points == [(1, 1), (0, 2), (4, 4), (None, None)]
    assert {test["visibility"] for test in results["tests"]} == {"after_published"}
    assert "Lesson 01: From residuals to RMSE" in results["tests"][1]["output"]


@pytest.mark.parametrize("learner", ["a17@example.org", "0042"])
def test_autograder_accepts_account_ids(classroom, autograder_root, learner):
    classroom.write_submission("hw1.ipynb", classroom.create_notebook(learner))
    run_autograder(autograder_root)
    assert read_results(autograder_root)["score"] == 7


@pytest.mark.parametrize("learner", ["b22", "your-id"])
def test_autograder_holds_other_id_for_instructor(classroom, autograder_root, learner):
    classroom.write_submission("hw1.ipynb", classroom.create_notebook(learner))
    run_autograder(autograder_root)
    results = read_results(autograder_root)
    assert results["score"] == 0 and "not this account's" in results["output"]
    assert {(test["visibility"], test.get("score")) for test in results["tests"]} == {
        ("hidden", None)
    }
    assert "would score 7." in results["tests"][0]["output"]


def test_autograder_rejects_non_notebook(classroom, autograder_root):
    classroom.write_submission("hw1.ipynb", b"%PDF")
    run_autograder(autograder_root)
    assert "not a notebook" in read_results(autograder_root)["output"]


@pytest.mark.parametrize("name", ["hw1.json", "hw1.ipynb", "submissions.zip"])
def test_write_autograder_refuses_to_replace_other_file(classroom, name):
    with ZipFile(classroom.directory / "submissions.zip", "w") as archive:
        archive.writestr("a17.ipynb", "{}")
    original_content = (classroom.directory / name).read_bytes()
    with pytest.raises(InputError, match="would be lost"):
        write_autograder(classroom.assignment_path, classroom.directory / name)
    assert (classroom.directory / name).read_bytes() == original_content


def test_write_autograder_replaces_earlier_autograder(classroom, autograder_root):
    write_assignment("hw2", ["rmse-by-hand"], classroom.directory)
    write_autograder(classroom.directory / "hw2.json", classroom.directory / "autograder.zip")
    with ZipFile(classroom.directory / "autograder.zip") as archive:
        assert json.loads(archive.read("assignment.json"))["name"] == "hw2"
