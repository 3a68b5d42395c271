"""The definitions of mistakes, and their use in the bank."""

from collections import Counter
from pathlib import Path

import pytest

import helpers as h
from helpers.practice.lessons import LESSONS
from helpers.practice.mistakes import all_mistakes


def test_every_section_is_heading_of_its_lesson():
    for mistake in all_mistakes().values():
        assert mistake.section.heading in LESSONS[mistake.section.lesson].sections, mistake


def test_released_names_still_resolve():
    names = Path(__file__).with_name("released_mistake_names.txt").read_text(encoding="utf-8")
    assert set(names.split()) <= all_mistakes().keys()


def test_titles_are_unique():
    counts = Counter(mistake.title for mistake in all_mistakes().values())
    assert [title for title, count in counts.items() if count > 1] == []


@pytest.mark.parametrize(
    ("exercise_id", "expected", "unrelated_mistake"),
    [
        ("read-the-paths", "strongest-effect-misread", "signs-in-the-penalty"),
        ("count-what-the-lasso-keeps", "intercept-as-predictor", "intercept-penalized"),
        ("auc-after-rescaling", "non-events-only", "events-only"),
        ("cv-by-hand", "rmse-for-mse", "wrong-unit"),
        ("stability-spread", "spread-misread", "missing-square-root"),
        ("assess-three-models", "test-scores-averaged", "averaged-rmses"),
        ("r-change-the-reference", "level-contrast", "intercept-left-out"),
        ("own-people-on-both-sides", "split-overlap-miscalculated", "fitting-and-held-out-swapped"),
        ("assess-review-the-project", "sound-step-suspected", "chose-on-the-test-set"),
    ],
)
def test_exercise_diagnoses_its_own_mistake(exercise_id, expected, unrelated_mistake):
    mistakes = h.exercise(exercise_id).mistakes
    assert expected in mistakes and unrelated_mistake not in mistakes
