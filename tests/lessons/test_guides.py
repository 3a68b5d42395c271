"""The teaching guide, the outcomes and the formula sheet agree with the course."""

import re
import shlex
from itertools import pairwise

import numpy as np
import pytest
from typer.testing import CliRunner

import helpers as h
from helpers.cli import app
from helpers.course import CONTENT_DIRECTORY, render_formula
from tests.lessons.stored_notebooks import read_cells, read_prose

PAGES = {
    path.stem: path.read_text(encoding="utf-8") for path in CONTENT_DIRECTORY.glob("docs/**/*.md")
}
parametrize_guides = pytest.mark.parametrize("page", ["teaching", "outcomes"])


def get_table_rows(text):
    return [line for line in text.splitlines() if line.startswith("|")]


@pytest.mark.parametrize(
    ("plan", "duration_minutes"), [("90-minute", 90), ("half-day", 240), ("exam-review", 180)]
)
def test_plan_timings_add_up(plan, duration_minutes):
    section = PAGES["teaching"].split(f"## The {plan} plan")[1].split("\n## ")[0]
    time_slots = re.findall(r"(?m)^\| (\d):(\d\d) \| ?(\d*) \|", section)
    starts = [60 * int(hours) + int(minutes) for hours, minutes, _ in time_slots]
    assert (starts[0], starts[-1]) == (0, duration_minutes)
    assert [end - start for start, end in pairwise(starts)] == [
        int(slot[2]) for slot in time_slots[:-1]
    ]


@parametrize_guides
def test_guide_sections_and_explorers_are_in_linked_lesson(page):
    found_headings = []
    for row in get_table_rows(PAGES[page]):
        parts = re.split(r"\((?:\.\./)+notebooks/(\w+)\.ipynb\)", row)[1:]
        for name, text in zip(parts[::2], parts[1::2], strict=True):
            code = "\n".join(cell.source for cell in read_cells(name, "code"))
            for heading in re.findall(r'"([^"]+)"', text):
                assert f"## {heading}" in read_prose(name).splitlines(), name
                found_headings.append(heading)
            for explorer in re.findall(r"`(h\.explorers\.\w+)`", text):
                assert f"{explorer}(" in code, name
    assert len(found_headings) > 5


@parametrize_guides
def test_guide_exercises_and_mistakes_exist(page):
    quoted_names = set(
        re.findall(r"`([a-z]+(?:-[a-z]+)+)`", "\n".join(get_table_rows(PAGES[page])))
    )
    assert len(quoted_names) > 10
    assert quoted_names <= {*h.exercise_ids(), *h.practice.all_mistakes()}


def test_homework_can_be_assigned_and_graded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assign_command, grade_command = re.findall(r"(?m)^uv run shrinklab (.+)$", PAGES["teaching"])
    assert CliRunner().invoke(app, shlex.split(assign_command)).exit_code == 0
    (tmp_path / "submissions").mkdir()
    (tmp_path / "homework.ipynb").rename("submissions/homework.ipynb")
    assert CliRunner().invoke(app, shlex.split(grade_command)).exit_code == 0
    assert (tmp_path / "graded" / "class.html").exists()


def test_formula_sheet_can_be_typeset():
    formulas = re.findall(r"(?s)(?:\$`|```math\n)(.+?)(?:`\$|```)", PAGES["formulas"])
    assert len(formulas) > 30
    assert all("<math" in render_formula(formula) for formula in formulas)


@pytest.mark.parametrize(
    ("family", "sheet_formula"),
    [
        ("poisson", lambda y, mu: 2 * (y * np.log(y / mu) - (y - mu))),
        ("gamma", lambda y, mu: 2 * ((y - mu) / mu - np.log(y / mu))),
        ("tweedie", lambda y, mu: 4 * (np.sqrt(y) - np.sqrt(mu)) ** 2 / np.sqrt(mu)),
    ],
)
def test_formula_sheet_deviances_match_library(family, sheet_formula):
    assert h.deviance([3], [1.7], family) == pytest.approx(sheet_formula(3, 1.7))
