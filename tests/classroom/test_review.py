import os
from dataclasses import replace

import helpers as h
from helpers.classroom import review
from helpers.classroom.assignments import load_assignment
from tests.classroom.factories import find_answer_cell, get_blank_answer, serialize_notebook


def read_versions(classroom):
    items = load_assignment(classroom.assignment_path).items
    return {item.exercise_id: item.version for item in items}


def test_review_lists_saved_answers_without_verdicts(classroom, monkeypatch):
    published_html = []
    monkeypatch.setattr(
        review, "publish_output", lambda data: published_html.append(data["text/html"])
    )
    monkeypatch.chdir(classroom.directory)
    versions = read_versions(classroom)
    review.review("hw1", versions)
    assert "No saved answers yet" in published_html.pop()

    answers = {"rmse-by-hand": lambda question: 99.5, "rmse-two-claims": get_blank_answer}
    answers["rmse-function"] = lambda question: "not a function"
    (classroom.directory / "old.ipynb").write_bytes(
        serialize_notebook(classroom.create_notebook("a17"))
    )
    os.utime(classroom.directory / "old.ipynb", (1e9, 1e9))
    (classroom.directory / "renamed.ipynb").write_bytes(
        serialize_notebook(classroom.create_notebook("a17", answers))
    )
    review.review("hw1", versions)
    assert all(
        text in published_html[0] for text in ["renamed.ipynb", "99.5", "Still to answer: 2, 3."]
    )
    assert "Correct" not in published_html[0] and "Not yet" not in published_html[0]


def test_review_reports_unexecuted_answer(classroom, monkeypatch):
    published_html = []
    monkeypatch.setattr(
        review, "publish_output", lambda data: published_html.append(data["text/html"])
    )
    monkeypatch.chdir(classroom.directory)
    notebook = classroom.create_notebook("a17")
    find_answer_cell(notebook, 1)["source"] = "answer = 99.5\nq1.check(answer)"
    classroom.notebook_path.write_bytes(serialize_notebook(notebook))
    review.review("hw1", read_versions(classroom))
    assert "typed, but not run" in published_html[0] and "Still to answer: 1." in published_html[0]


def test_review_shows_earlier_id_that_does_not_affect_score(classroom, monkeypatch):
    published_html = []
    monkeypatch.setattr(
        review, "publish_output", lambda data: published_html.append(data["text/html"])
    )
    monkeypatch.chdir(classroom.directory)
    question = h.exercise("rmse-by-hand", "a17", assignment="hw1")
    for answer, score in [(question.answer, "7"), (999, "6")]:
        notebook = classroom.create_notebook("a17")
        record = replace(question.create_record(answer), earlier_id="a71")
        find_answer_cell(notebook, 1)["outputs"] = [record.to_cell_output()]
        assert classroom.grade_notebook(notebook) == ("a17", score, "ok")
        classroom.write_file("mine.ipynb", serialize_notebook(notebook).decode())
        review.review("hw1", read_versions(classroom))
        assert "first given under the id a71" in published_html.pop()
