"""A learner's numbers never change within a version, or their recorded answers couldn't be marked.

`python -m tests.practice.test_pinned_draws LESSON` pins the versions that aren't pinned yet.
"""

import json
import sys
from pathlib import Path

import pytest

import helpers as h
from helpers.practice.catalog import load_all_versions
from helpers.practice.drawn_values import are_same_drawn_values
from helpers.practice.lessons import LESSONS_AND_EXAMS, get_lesson_key

SEED_ARGUMENTS = [("a17", 0, None), ("zoë", 3, None), ("a17", 0, "week 1")]


def get_pin_path(lesson):
    return Path(__file__).with_name("pinned") / f"{LESSONS_AND_EXAMS[lesson].name}.json"


def read_pinned_draws(lesson):
    path = get_pin_path(lesson)
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def compute_draws(lesson):
    draws = {}
    for exercise in load_all_versions(lesson):
        questions = [
            h.exercise(exercise.id, *arguments, version=exercise.version)
            for arguments in SEED_ARGUMENTS
        ]
        sample = [
            [question.drawn_values, question.create_record(question.answer).answer]
            for question in questions
        ]
        draws[f"{exercise.id} version {exercise.version}"] = json.loads(json.dumps(sample))
    return draws


@pytest.mark.parametrize("lesson", LESSONS_AND_EXAMS, ids=lambda key: LESSONS_AND_EXAMS[key].name)
def test_draws_match_pinned_values(lesson):
    expected, actual = read_pinned_draws(lesson), compute_draws(lesson)
    assert expected.keys() == actual.keys(), (
        "pin each new version, and keep each old one in the bank"
    )
    changed_names = [
        name for name in expected if not are_same_drawn_values(expected[name], actual[name])
    ]
    assert not changed_names, "an exercise whose draws change needs a new version"


if __name__ == "__main__":
    key = get_lesson_key(sys.argv[1])
    lines = [
        f"{json.dumps(name)}: {json.dumps(sample)}"
        for name, sample in (compute_draws(key) | read_pinned_draws(key)).items()
    ]
    get_pin_path(key).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
