"""Hints for beginners' Python errors."""

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from helpers.practice.notebook.syntax_hints import register_syntax_hint_hook


def get_plain_text(outputs):
    return " ".join(output.data["text/plain"] for output in outputs)


@pytest.mark.parametrize(
    "answer_source, expected_hint",
    [
        ("b", "between quotes"),
        ("a, c", "between quotes"),
        ("“b”", "straight ones"),
        ("15%", "no % or currency"),
        ("$1200", "no % or currency"),
        ("AIC = -16.2, BIC = 21.56", "whole answer between quotes"),
        ("1,058", "Use a point"),
        ("1.5811...", "Delete all three dots"),
        ("−2", "keyboard's own signs"),
        ("sqrt(2.5)", "from math import"),
        ("2.5^0.5", "power is written"),
        ("(2^2 + 1^2) / 2", "power is written"),
        ('"b', "missing quote"),
        ("q7.data", "question's own cell"),
    ],
)
def test_syntax_hint_is_displayed_once(run_cell, answer_source, expected_hint):
    run_cell("import helpers as h\nfor _ in 'ab': q1 = h.exercise('rmse-two-claims')")
    with capture_output() as captured:
        InteractiveShell.instance().run_cell(f"answer = {answer_source}\nq1.check(answer)")
    assert get_plain_text(captured.outputs).count(expected_hint) == 1


@pytest.mark.parametrize("line", ["Answer = 1.5811", "1.5811", "answer == 1.5811", "answer = 1.58"])
def test_syntax_hint_detects_unassigned_answer(run_cell, line):
    run_cell("import helpers as h\nq1 = h.exercise('rmse-two-claims', verdicts=False)\nanswer = 7")
    text = get_plain_text(run_cell(f"{line}\nq1.check(answer)"))
    assert ("another question" in text) == (line != "answer = 1.58")


def test_syntax_hint_ignores_caret_in_string(run_cell):
    run_cell("import helpers as h\nq1 = h.exercise('rmse-for-a-manager')")
    assert len(run_cell("q1.check('R^2 is high.')")) == 1


@pytest.mark.parametrize(
    ("source", "has_hint"),
    [
        ("learner = Maria", True),
        ("learner = Maria Lopez  # put your own id here", True),
        ("learner = 17a", True),
        ("learner = 007", True),
        ("learner = maria-lopez", True),
        ("learner = “Maria”", True),
        ('learner = "Maria', True),
        ("learner = 1234", False),
        ('learner = "Maria"\nMaria', False),
        ("learner = 1234\nundefined_name", False),
        ("learner = 1234\n1 +", False),
    ],
)
def test_syntax_hint_explains_unquoted_id(run_cell, source, has_hint):
    register_syntax_hint_hook()
    with capture_output() as captured:
        InteractiveShell.instance().run_cell(f"import helpers as h\n\n{source}")
    assert ("id between straight quotes" in get_plain_text(captured.outputs)) == has_hint
