"""Properties of every exercise. Set SHRINKLAB_LEARNERS=200 for the full run."""

import json
import re
from collections import Counter
from importlib import import_module

import pytest

import helpers as h
from helpers.practice.answers import Choice, Function, Number, Written
from helpers.practice.catalog import get_exercise, list_exercises, load_all_versions
from helpers.practice.lessons import EXAMS, LESSONS, LESSONS_AND_EXAMS
from helpers.practice.mistakes import all_mistakes
from helpers.practice.records import read_records
from helpers.practice.variants import grade_record
from tests.practice.learners import LEARNERS

ALL_VERSIONS = [exercise for lesson in LESSONS_AND_EXAMS for exercise in load_all_versions(lesson)]

parametrize_exercises = pytest.mark.parametrize(
    "exercise",
    ALL_VERSIONS,
    ids=lambda exercise: (
        f"{LESSONS_AND_EXAMS[exercise.lesson].name}-{exercise.id}-v{exercise.version}"
    ),
)


def draw_questions(exercise, learners=None):
    if learners is None:
        # The newest version tests a shared function for every learner.
        is_shared = exercise in get_exercise(exercise.id).list_shared_versions()[:-1]
        learners = LEARNERS[: max(2, len(LEARNERS) // 4)] if is_shared else LEARNERS
    return [h.exercise(exercise.id, learner, version=exercise.version) for learner in learners]


def grade_after_saving(question, answer):
    notebook = json.dumps(
        {"cells": [{"outputs": [question.create_record(answer).to_cell_output()]}]}
    )
    (record,), _ = read_records(json.loads(notebook))
    return grade_record(record)[1]


@parametrize_exercises
def test_exercise_accepts_answer_and_diagnoses_each_mistake(exercise):
    for question in draw_questions(exercise):
        assert question.check(...).status == "blank"
        if exercise.is_written:
            assert question.answer is None
            assert question.check("My own words.").correct is None
            continue
        assert question.check(question.answer).correct
        assert grade_after_saving(question, question.answer).correct
        assert question.mistakes
        for name, answer in question.mistakes.items():
            verdict = question.check(answer)
            assert (verdict.correct, verdict.mistake) == (False, name)
            assert all_mistakes()[name].section == verdict.section
        for wrong in question.problem.answer.wrong_answers:
            feedback = question.check(wrong.value).feedback
            assert re.sub(r" Your number for “[^”]+” is right\.", "", feedback) == wrong.feedback


@parametrize_exercises
def test_rounded_answer_passes_and_is_absent_from_feedback(exercise):
    for question in draw_questions(exercise):
        key = question.problem.answer
        if not isinstance(key, Number) or key.decimals is None:
            assert not isinstance(key, Number) or "exact" in question.prompt
            continue
        values = key.expected if key.names else [key.expected]
        answer_texts = [f"{value:.{key.decimals}f}" for value in values]
        assert question.check(answer_texts).correct
        for text in answer_texts:
            if len(text) > 4 and text not in question.prompt:
                assert not any(text in wrong.feedback for wrong in key.wrong_answers)
                assert not any(text in hint for hint in question.problem.hints)


@parametrize_exercises
def test_exercise_text_is_complete_and_formatted(exercise):
    assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", exercise.id)
    for question in draw_questions(exercise):
        problem, key = question.problem, question.problem.answer
        assert isinstance(key, Written) == exercise.is_written
        assert isinstance(key, Function) == (exercise.kind == "code")
        assert len(problem.hints) >= 2
        assert len(question.rubric) >= 2 if exercise.is_written else problem.takeaway
        assert not any(isinstance(part, str) for part in (problem.prompt, problem.solution))
        assert not set(question.data) & set(dir(dict))
        feedback_texts = [problem.takeaway, *(wrong.feedback for wrong in key.wrong_answers)]
        assert not re.search(r"\*\*\w|`", " ".join(feedback_texts)), "feedback is plain text"
        text = " ".join([question.prompt, question.solution_text, *problem.hints, *feedback_texts])
        assert not re.search(
            r"np\.(float|int)64|\bnan\b|\d\.\d*(0{8}|9{8})\d|\\(frac|lambda)", text
        )
    assert "<p>" in question.html and "<p>" in question.hint().html


@parametrize_exercises
def test_correct_letter_varies_between_learners(exercise):
    (first,) = draw_questions(exercise, ["a17"])
    if first.problem.answer.options:
        assert len({question.answer for question in draw_questions(exercise, range(16))}) > 1


@pytest.mark.parametrize("lesson", LESSONS_AND_EXAMS, ids=lambda key: LESSONS_AND_EXAMS[key].name)
def test_correct_option_is_rarely_longest(lesson):
    keys = [
        question.problem.answer
        for exercise in list_exercises(lesson)
        for question in draw_questions(exercise)
    ]
    choices = [key for key in keys if isinstance(key, Choice)]
    longest_correct_count = 0
    for key in choices:
        lengths = dict(zip(key.letters, map(len, key.options), strict=True))
        longest_correct_count += lengths.pop(key.expected) > 1.15 * max(lengths.values())
    assert longest_correct_count <= len(choices) / 3


def test_ids_and_versions_are_unique():
    assert max(Counter((exercise.id, exercise.version) for exercise in ALL_VERSIONS).values()) == 1
    assert len({(exercise.id, exercise.lesson) for exercise in ALL_VERSIONS}) == len(
        h.exercise_ids()
    )


@pytest.mark.parametrize("exam", EXAMS)
def test_practice_paper_lists_each_exercise_with_its_sections_and_points(exam):
    paper = import_module(f"helpers.practice.bank.{exam}").PAPER
    parts = [part for task in paper.tasks for part in task.parts]
    assert [part.exercise for part in parts] == list_exercises(exam)
    for part in parts:
        assert part.sections
        for section in part.sections:
            assert section.heading in LESSONS[section.lesson].sections
        if part.exercise.is_written:
            rubric = h.exercise(part.exercise.id).rubric
            assert sum(line.points for line in rubric) == part.exercise.points
