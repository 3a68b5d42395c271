"""Every lesson has the parts that the rest of the course points to."""

import re

import pytest

from helpers.course import list_notebooks
from helpers.practice import LESSONS
from tests.lessons.stored_notebooks import read_prose

NOTEBOOK_NAMES = [path.stem for path in list_notebooks("notebooks")]
LESSON_NAMES = [lesson.name for lesson in LESSONS.values()]


@pytest.mark.parametrize("name", LESSON_NAMES)
def test_lesson_has_prediction_exam_answer_and_exercise_link(name):
    text = read_prose(name)
    for part in ("**Predict first.**", "## In an exam answer", f"../exercises/{name}.ipynb"):
        assert part in text


@pytest.mark.parametrize("name", NOTEBOOK_NAMES)
def test_quoted_code_has_no_pair_of_dollar_signs(name):
    """JupyterLab takes them for a formula, and shows `cv$a + cv$b` as `cv@@0@@b`."""
    for code in re.findall(r"(?ms)^> ```\w*\n(.*?)^> ```", read_prose(name)):
        assert code.count("$") < 2, code
