"""Sitting, resuming, submitting and marking a mock exam."""

import json

import pytest

import helpers as h
from helpers.practice.exams.paper import get_paper
from helpers.practice.exams.views import create_paper_view
from helpers.practice.lessons import MOCK_KEYS


def split_parts(exam):
    written_parts = [part for part in exam.parts if part.is_written]
    return written_parts, [part for part in exam.parts if not part.is_written]


def test_list_exams_has_three_timed_mocks():
    mocks = h.list_exams().dropna()
    assert mocks.index.tolist() == ["mock_1", "mock_2", "mock_3"]
    assert mocks[["points", "minutes"]].to_numpy().tolist() == [[70, 210]] * 3
    assert (mocks["written points"] >= 56).all()


def test_start_exam_resumes_answers_and_clock(course_directory):
    exam = h.start_exam("mock_1", "A17")
    first, second = (part.label for part in exam.parts[:2])
    assert not list((course_directory / ".shrinklab").iterdir())
    exam.save({first: "<b>Zoë</b> \ud83d"}, 61.5)
    other_kernel = h.start_exam("mock_1", "a17")
    other_kernel.save({second: "Second."}, 30)
    for sitting in (exam, other_kernel):
        assert (sitting.answers[first], sitting.answers[second]) == ("<b>Zoë</b> ?", "Second.")
        assert sitting.elapsed_seconds == 61.5
    assert not any(h.start_exam("mock_1", "b22").answers.values())


def test_sitting_is_saved_outside_course_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exam = h.start_exam("mock_1")
    exam.save({exam.parts[0].label: "Kept."})
    assert h.start_exam("mock_1").answers[exam.parts[0].label] == "Kept."


def test_result_sums_calculations_and_ticked_lines(course_directory):
    exam = h.start_exam("mock_1")
    (marked_part, unmarked_part, blank_part, *_), (correct_part, wrong_part, *_) = split_parts(exam)
    mistake, wrong_answer = next(iter(wrong_part.variant.mistakes.items()))
    answers = {
        marked_part.label: "One.",
        unmarked_part.label: "Two.",
        wrong_part.label: wrong_answer,
    }
    exam.save(answers | {correct_part.label: correct_part.variant.answer}, 5400)
    with pytest.raises(h.InputError, match="submitted"):
        exam.mark(marked_part.label, [1])
    assert h.progress().sittings["status"].tolist() == ["not submitted"]
    assert exam.submit().points == correct_part.points
    result = exam.mark(marked_part.label, [2, 2])

    assert result.points == correct_part.points + marked_part.rubric[1].points
    assert result.by_outcome.sum().tolist() == [result.points, 70]
    assert result.unmarked_parts == [unmarked_part.label]
    assert {key.name: labels for key, labels in result.mistakes.items()} == {
        mistake: [wrong_part.label]
    }
    assert result.sections_to_reread and result.elapsed_seconds == 5400
    progress = h.progress()
    assert progress.sittings[["points", "minutes"]].to_numpy().tolist() == [[result.points, 90]]
    assert progress.mistakes.index.tolist() == [mistake]
    for change in (
        lambda: exam.save({marked_part.label: "Late."}),
        lambda: exam.mark(blank_part.label, [1]),
    ):
        with pytest.raises(h.InputError):
            change()


@pytest.mark.parametrize("name", MOCK_KEYS)
def test_full_marks_total_70(course_directory, name):
    exam = h.start_exam(name)
    exam.save({part.label: part.variant.answer or "Words." for part in exam.parts})
    exam.submit()
    for part in split_parts(exam)[0]:
        result = exam.mark(part.label, range(1, len(part.rubric) + 1))
    assert (result.points, result.sections_to_reread, result.unmarked_parts) == (70, [], [])


def test_new_sitting_has_new_output_and_is_resumed(course_directory):
    first = h.start_exam("mock_1")
    second = first.another()
    outputs = [{part.prompt for part in s.parts if "```" in part.prompt} for s in (first, second)]
    assert outputs[0] and outputs[0].isdisjoint(outputs[1])
    assert h.start_exam("mock_1").id == second.id and len(h.progress().sittings) == 2


def test_paper_view_reveals_no_answer(course_directory):
    exam = h.start_exam("mock_1")
    view = json.dumps(create_paper_view(get_paper("mock_1"), exam.parts), ensure_ascii=False)
    for part in exam.parts:
        assert not any(text[:60] in view for text in (*part.rubric, part.variant.solution_text))


def test_corrupt_sitting_is_reported_and_kept(course_directory):
    h.start_exam("mock_1").save({})
    (path,) = (course_directory / ".shrinklab" / "sittings").iterdir()
    path.write_text("{", encoding="utf-8")
    with pytest.warns(UserWarning, match=path.name):
        h.start_exam("mock_1").save({})
    assert path.read_text(encoding="utf-8") == "{"
