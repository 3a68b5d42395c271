"""Discovery of lessons and exams from their notebooks."""

import shutil
import subprocess
import sys

import nbformat
import pytest

import helpers as h
from helpers.practice.lessons import (
    PACKAGE_DIRECTORY,
    discover_exams,
    discover_lessons,
    get_lesson_key,
)


def write_notebook(path, *cells):
    path.parent.mkdir(exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=list(cells)), path)


def test_discovery_needs_only_notebooks(tmp_path):
    markdown, code = nbformat.v4.new_markdown_cell, nbformat.v4.new_code_cell
    write_notebook(tmp_path / "notebooks" / "00_start_here.ipynb", markdown("# Start here"))
    write_notebook(
        tmp_path / "notebooks" / "14_links.ipynb",
        markdown("# Lesson 14: Links: a review\n\n## The log link\n\n### A detail"),
        code("## a comment"),
        markdown("## Summary"),
    )
    write_notebook(tmp_path / "solutions" / "14_links.ipynb", markdown("# Exercises 14: Links"))
    write_notebook(tmp_path / "solutions" / "practice_exam_3.ipynb", markdown("# Practice exam 3"))
    lessons, exams = discover_lessons(tmp_path), discover_exams(tmp_path)
    assert (list(lessons), list(exams)) == (["14"], ["exam_3"])
    assert (lessons["14"].name, lessons["14"].title) == ("14_links", "Links: a review")
    assert lessons["14"].sections == ("The log link", "Summary")
    assert exams["exam_3"].title == "Practice exam 3"


@pytest.mark.parametrize(
    ("lesson", "expected"),
    [(1, "01"), ("01_RMSE", "01"), ("exam_1", "exam_1"), ("practice_exam_2.ipynb", "exam_2")],
)
def test_get_lesson_key_accepts_every_spelling(lesson, expected):
    assert get_lesson_key(lesson) == expected


def test_get_lesson_key_rejects_introduction():
    with pytest.raises(h.InputError) as raised:
        get_lesson_key(0)
    assert (raised.value.parameter, raised.value.value) == ("lesson", 0)


def test_grading_works_without_notebooks(tmp_path):
    """A Gradescope autograder contains the package's code but none of the notebooks."""
    ignore = shutil.ignore_patterns("*.ipynb", "__pycache__")
    shutil.copytree(PACKAGE_DIRECTORY, tmp_path / "helpers", ignore=ignore)
    script = """
from helpers.practice import LESSONS, exercise, grade_record
_, verdict = grade_record(exercise("rmse-two-claims").create_record(2.5))
print(len(LESSONS), verdict.section)
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True, cwd=tmp_path)
    assert output.strip() == "0 Lesson 01: From residuals to RMSE"
