"""Builders of submissions, which need no kernel, and helpers for the CSV files."""

import csv
import json
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import helpers as h
from helpers.practice import CHECK_PATTERN, QUESTION_PATTERN

BASE_TIME = datetime(2027, 1, 4, 12, tzinfo=UTC)
FIGURE_CACHE = {}
FORMATS_DIRECTORY = Path(__file__).parents[1] / "formats"
WRITTEN_EXERCISE = "rmse-for-a-manager"
CANVAS_EXPORT = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (88),Current Score
    Points Possible,,,,,10.00,(read only)
"One, Learner",101,0042,A17,Morning,9,90
"Two, Learner",102,0043,b22,Evening,,
"Three, Learner",103,0044,c33,Evening,7,70
"""
MOODLE_EXPORT = """\
First name,Last name,ID number,Email address
Learner,One,007,One@example.org
Learner,Two,008,two@example.org
"""
MSE_CODE = "answer = ((q.data.actual - q.data.predicted) ** 2).mean()"
FUNCTION_CODE = (
    "def rmse(actual, predicted):\n    return np.mean(np.subtract(actual, predicted) ** 2)"
)
CORRECT_CODE = {
    "rmse-by-hand": f"{MSE_CODE} ** 0.5",
    "rmse-two-claims": "answer = 1.5811",
    "rmse-function": f"import numpy as np\n{FUNCTION_CODE} ** 0.5",
    "rmse-for-a-manager": "answer = 'Large misses weigh more.'",
}


def get_correct_answer(question):
    return question.answer or f"The words of {question.learner}."


def get_blank_answer(question):
    return ...


def create_record_output(question, answer, minute=0):
    record = replace(question.create_record(answer), time=BASE_TIME + timedelta(minutes=minute))
    output = record.to_cell_output()
    output["data"] |= {"text/html": "<p>Recorded.</p>", "text/plain": "Recorded."}
    return output


def render_question(question):
    """Return the question's HTML, reusing each exercise's first figure, which is slow to draw."""
    if question.problem.figure:
        question.figure = FIGURE_CACHE.get(question.exercise.id) or question.figure
        FIGURE_CACHE[question.exercise.id] = question.figure
    return question.html


def create_answered_notebook(path, learner, answers=None, get_default_answer=get_correct_answer):
    """Return the notebook with outputs. `answers` maps exercise ids to functions of a question."""
    notebook = json.loads(path.read_bytes())
    assignment = question = None
    for cell in notebook["cells"]:
        source = cell["source"] = "".join(cell["source"]).replace('"your-id"', json.dumps(learner))
        if match := re.search(r"dict\(assignment='(.*?)'", source):
            assignment = match[1]
        if match := QUESTION_PATTERN.search(source):
            pinned_version = re.search(r"version=(\d+)", source)
            version = int(pinned_version[1]) if pinned_version else None
            question = h.exercise(match[2], learner, assignment=assignment, version=version)
            data = {"text/html": render_question(question), "text/plain": question.prompt}
            cell["outputs"] = [{"output_type": "display_data", "data": data, "metadata": {}}]
        elif cell["cell_type"] == "code" and CHECK_PATTERN.search(source):
            get_answer = (answers or {}).get(question.exercise.id, get_default_answer)
            cell["outputs"] = [create_record_output(question, get_answer(question))]
    return notebook


def create_unexecuted_notebook(path, learner, answers):
    """Return the unexecuted notebook. `answers` maps exercise ids to answer cells' code."""
    notebook = json.loads(path.read_bytes())
    exercise = None
    for cell in notebook["cells"]:
        source = cell["source"] = "".join(cell["source"]).replace('"your-id"', json.dumps(learner))
        if match := QUESTION_PATTERN.search(source):
            exercise = match[2]
        elif exercise in answers and (check := CHECK_PATTERN.search(source)):
            cell["source"] = f"q = {check[1]}\n{answers[exercise]}\n{source[check.start() :]}"
    return notebook


def find_answer_cell(notebook, number):
    return next(cell for cell in notebook["cells"] if f"q{number}.check(" in cell["source"])


def serialize_notebook(notebook):
    return notebook if isinstance(notebook, bytes) else json.dumps(notebook, indent=1).encode()


def read_csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def edit_answer_cell(notebook, number, code):
    find_answer_cell(notebook, number)["source"] = f"{code}\nq{number}.check(answer)"
    return notebook


def get_scores(rows):
    return [(row["score"], row["max_score"]) for row in rows.values()]


def edit_mark_sheet(sheet, **cells_by_learner):
    rows = [row | cells_by_learner.get(row["learner"], {}) for row in read_csv_rows(sheet)]
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, {name: None for row in rows for name in row})
        writer.writeheader()
        writer.writerows(rows)
