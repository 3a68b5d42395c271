import pytest

from helpers.classroom import grade_submissions, write_assignment
from tests.classroom.factories import (
    create_answered_notebook,
    get_correct_answer,
    get_scores,
    read_csv_rows,
    serialize_notebook,
)

# Powers of two, so that a score identifies the correct answers. The last is a written exercise.
ITEMS = ["rmse-by-hand=1", "rmse-two-claims=2", "rmse-function=4", "rmse-for-a-manager=8"]


class Classroom:
    """The assignment "hw1", its submissions directory and its output directory."""

    def __init__(self, directory):
        write_assignment("hw1", ITEMS, directory)
        self.directory = directory
        self.notebook_path, self.assignment_path = directory / "hw1.ipynb", directory / "hw1.json"
        self.submissions_directory = directory / "class submissions"
        self.output_directory = directory / "graded"

    def create_notebook(self, learner, answers=None, get_default_answer=get_correct_answer):
        return create_answered_notebook(self.notebook_path, learner, answers, get_default_answer)

    def write_submission(self, name, notebook):
        path = self.submissions_directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(serialize_notebook(notebook))

    def write_file(self, name, text):
        (self.directory / name).write_text(text, encoding="utf-8")
        return self.directory / name

    def grade(self, source=None, **options):
        """Grade, set `summary`, and return the rows of grades.csv by file name."""
        options.setdefault("assignment", self.assignment_path)
        source = source or self.submissions_directory
        self.summary = grade_submissions(source, self.output_directory, **options)
        return {row["file"]: row for row in read_csv_rows(self.output_directory / "grades.csv")}

    def grade_notebook(self, notebook, *, max_score="7", **options):
        """Return one file's learner, score and status labels. A control file must be unaffected."""
        self.write_submission("file.ipynb", notebook)
        self.write_submission("control.ipynb", self.create_notebook("control"))
        rows = self.grade(**options)
        assert (rows["control.ipynb"]["score"], rows["control.ipynb"]["status"]) == ("7", "ok")
        row = rows["file.ipynb"]
        assert row["max_score"] == max_score
        labels = [status.partition(":")[0] for status in row["status"].split(" | ")]
        return row["learner"], row["score"], *labels

    def read_output(self, name):
        return (self.output_directory / name).read_text(encoding="utf-8")


@pytest.fixture
def classroom(tmp_path):
    return Classroom(tmp_path)


@pytest.fixture
def graded_classroom(classroom):
    """A classroom in which a17 and b22 have been graded once, with no written marks."""
    for learner in ["a17", "b22"]:
        classroom.write_submission(f"{learner}.ipynb", classroom.create_notebook(learner))
    assert get_scores(classroom.grade()) == [("7", "7"), ("7", "7")]
    return classroom
