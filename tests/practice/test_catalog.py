"""Problem generation and exercise lookup."""

import subprocess
import sys
from dataclasses import replace
from typing import get_args

import helpers as h
from helpers.practice import catalog
from helpers.practice.answers import Number, Wrong
from helpers.practice.catalog import ExerciseKind, list_exercises
from helpers.practice.lessons import LESSONS, LESSONS_AND_EXAMS
from helpers.practice.progress_log import ProgressLog


def test_problem_depends_on_learner_attempt_and_assignment():
    seed_arguments = [("a17", 0, None), ("b22", 0, None), ("a17", 1, None), ("a17", 0, "week 1")]
    prompts = [h.exercise("rmse-by-hand", *arguments).prompt for arguments in seed_arguments]
    assert len(set(prompts)) == 4
    assert h.exercise("rmse-by-hand", " A17 ").prompt == prompts[0]
    assert h.exercise("rmse-by-hand", "a17").another().prompt == prompts[2]
    assert h.exercise("rmse-by-hand", 1234).prompt == h.exercise("rmse-by-hand", "1234").prompt


def test_ambiguous_problem_is_redrawn():
    def generate_problem(draw):
        return catalog.Problem([], Number(1, 2, [Wrong(None, draw.integer(1, 2), "")]), [], [])

    definition = catalog.exercise("made-up", "Made up", "calculate", 1)(generate_problem)
    assert {
        definition.generate_problem(str(n), 0, None).answer.wrong_answers[0].value
        for n in range(20)
    } == {2}


def test_only_fixed_problem_is_cached():
    for exercise_id, is_cached in [("rmse-two-claims", True), ("rmse-by-hand", False)]:
        assert (
            h.exercise(exercise_id, "a").problem is h.exercise(exercise_id, "b").problem
        ) == is_cached
    first, second = (h.exercise("rmse-two-claims", learner, 1) for learner in "ab")
    assert first.prompt != second.prompt


def test_bank_meets_size_and_variety_minimums():
    bank = [exercise for lesson in LESSONS for exercise in list_exercises(lesson)]
    variants = [[h.exercise(exercise.id, learner) for learner in range(8)] for exercise in bank]
    distinct_draws_by_exercise = [
        {repr(question.drawn_values | {"option_order": 0}) for question in questions}
        for questions in variants
    ]
    assert len(bank) >= 100
    assert sum(len(distinct_draws) > 1 for distinct_draws in distinct_draws_by_exercise) >= 70
    assert sum(len(questions[0].mistakes) for questions in variants) >= 200
    assert {exercise.kind for exercise in bank} == set(get_args(ExerciseKind.__value__))
    assert {exercise.lesson for exercise in bank} == set(LESSONS)


HEAVY_MODULES = {
    "IPython",
    "matplotlib",
    "numba",
    "pandas",
    "pydantic",
    "scipy",
    "sklearn",
    "statsmodels",
}


def list_imported_modules(statement, working_directory):
    script = f"import sys, helpers as h; {statement}; print(*sys.modules)"
    command = [sys.executable, "-c", script]
    return set(subprocess.check_output(command, text=True, cwd=working_directory).split())


def test_first_check_imports_no_later_lesson_and_no_heavy_module(course_directory):
    modules = list_imported_modules("h.exercise('log-loss-by-hand').check(1)", course_directory)
    bank_modules = {name.rpartition(".")[2] for name in modules if ".bank." in name}
    assert bank_modules == {"lesson_01", "lesson_02"}
    assert not modules & HEAVY_MODULES
    assert len(ProgressLog(course_directory).read_entries()) == 1


def test_importing_whole_bank_imports_no_heavy_module(tmp_path):
    assert not list_imported_modules("h.exercise_ids()", tmp_path) & HEAVY_MODULES


def test_every_exercise_belongs_to_discovered_notebook():
    lesson_keys = dict.fromkeys(exercise.lesson for exercise in list_exercises())
    assert list(lesson_keys) == list(LESSONS_AND_EXAMS)


def test_get_exercise_defaults_to_newest_version(monkeypatch):
    first = catalog.get_exercise("rmse-by-hand")
    versions = [replace(first, id="revised", version=version) for version in (2, 1)]
    monkeypatch.setattr(catalog, "load_all_versions", lambda lesson_key: versions)
    assert catalog.get_exercise("revised").version == 2
    assert catalog.get_exercise("revised", 1).version == 1
    assert list_exercises(1) == versions[:1]


def test_added_version_shares_function_and_seeds():
    def generate_problem(draw):
        data = {"value": draw.integer(1, 10**6), "version": draw.version}
        return catalog.Problem([], Number(1), [], [], data=data)

    first = catalog.exercise("made-up", "Made up", "calculate", 1)(generate_problem)
    third = catalog.add_version(3)(catalog.add_version(2, fixes_tolerance=True)(first))
    problems = [version.generate_problem("a", 0, None) for version in third.list_shared_versions()]
    assert [problem.data["version"] for problem in problems] == [1, 2, 3]
    assert len({problem.data["value"] for problem in problems}) == 1
    assert [problem.answer.diagnose(1.0001) is None for problem in problems] == [True, False, False]
