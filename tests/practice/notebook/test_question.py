"""Hints, assignments and the cell outputs of a question."""

from dataclasses import replace

import pytest

import helpers as h
from helpers.practice.cells import create_exercise_cells, create_learner_cell
from helpers.practice.records import ANSWER_MIME_TYPE
from helpers.practice.rendering import render_verdict


def get_plain_text(outputs):
    return " ".join(output.data["text/plain"] for output in outputs)


def test_hint_reveals_one_more_at_each_call():
    question = h.exercise("rmse-by-hand")
    first, second = question.hint(), question.hint()
    assert "Hint 2" not in first and "Hint 2" in second and question.hint() == second
    assert f"{question.answer:.4f}" in question.solution()


def test_check_displays_once_and_includes_record(run_cell):
    run_cell("import helpers as h; q = h.exercise('rmse-two-claims', 'A17')")
    for source in ["q.check(2.5)", "verdict = q.check(2.5)"]:
        (output,) = run_cell(source)
        assert "01_rmse.ipynb#From-residuals-to-RMSE" in output.data["text/html"]
        assert output.data[ANSWER_MIME_TYPE]["drawn"] == {"actual": [20, 16], "predicted": [18, 15]}
        assert (
            output.data[ANSWER_MIME_TYPE]["learner"],
            output.data[ANSWER_MIME_TYPE]["answer"],
        ) == ("a17", 2.5)
        assert output.metadata["shrinklab"]["time"]
    (repeated_output,) = run_cell("verdict")
    assert ANSWER_MIME_TYPE not in repeated_output.data
    assert len(run_cell("q.hint()")) == 1 and len(run_cell("q.hint()\nq.check(...)")) == 2


def test_assignment_can_hide_hints_solutions_and_verdicts(run_cell):
    name = "Week \"1\" \\ 'a'"
    run_cell(
        "".join(create_learner_cell(name, hints=False, solutions=False, verdicts=False)["source"])
    )
    (prompt_output,) = run_cell(
        "".join(create_exercise_cells(1, "rmse-two-claims", assigned=True)[1]["source"])
    )
    assert "put your own id" in prompt_output.data["text/html"]
    (correct_output,), (wrong_output,) = run_cell("q1.check(1.5811)"), run_cell("q1.check(2.5)")
    assert correct_output.data["text/html"] == wrong_output.data["text/html"]
    assert correct_output.data[ANSWER_MIME_TYPE]["assignment"] == name
    assert all(
        "are off" in output.data["text/plain"] for output in run_cell("q1.hint(); q1.solution()")
    )
    with pytest.raises(ValueError, match="one variant"):
        h.exercise("rmse-by-hand", assignment=name).another()


def test_check_shows_rubric_only_after_written_answer():
    question = h.exercise("rmse-for-a-manager")
    assert "model answer" not in render_verdict(question.check("..."))
    assert "model answer" in render_verdict(question.check("Mine."))
    assert "model answer" not in render_verdict(replace(question, solutions=False).check("Mine."))


def test_display_warns_of_unassigned_variant(run_cell):
    run_cell("import helpers as h\nq1 = h.exercise('rmse-by-hand')")
    assert "checked against the earlier numbers" in get_plain_text(run_cell("q1.another()"))
    assert (
        get_plain_text(run_cell("q1 = q1.another()\nq1"))
        == h.exercise("rmse-by-hand", attempt=1).prompt
    )


def test_mark_keeps_latest_self_mark_in_progress(course_directory):
    question = h.exercise("rmse-for-a-manager")
    with pytest.raises(h.InputError, match="no answer"):
        question.mark(1)
    question.check("Mine.")
    question.mark(1, 2, 3)
    question.mark([3, 1, 3])
    with pytest.raises(h.InputError) as raised:
        question.mark(4)
    assert raised.value.parameter == "lines"
    points = [line.points for line in question.rubric]
    totals = h.progress().table.sum()
    assert (totals["own points"], totals["out of"]) == (points[0] + points[2], sum(points))
    with pytest.raises(h.InputError, match="written"):
        h.exercise("rmse-by-hand").mark(1)


def test_assignment_hides_prompt_until_id_is_set(run_cell):
    source_template = "import helpers as h\nh.exercise('rmse-by-hand', {!r}, assignment='hw')"
    assert "RMSE" not in get_plain_text(run_cell(source_template.format("your-id")))
    assert "RMSE" in get_plain_text(run_cell(source_template.format("a17")))


@pytest.mark.parametrize(
    ("parameter", "value"),
    [
        ("id", "rmse-by-had"),
        ("learner", " "),
        ("learner", ...),
        ("attempt", -1),
        ("assignment", 3),
        ("version", 99),
    ],
)
def test_exercise_error_identifies_invalid_argument(parameter, value):
    with pytest.raises(h.InputError) as raised:
        h.exercise(**{"id": "rmse-by-hand", parameter: value})
    assert (raised.value.parameter, raised.value.value) == (parameter, value)
    assert parameter in str(raised.value) or repr(value) in str(raised.value)


def test_exercise_suggests_closest_id():
    with pytest.raises(h.InputError) as raised:
        h.exercise("rmse-by-had")
    assert raised.value.hint == "Did you mean 'rmse-by-hand'?"
