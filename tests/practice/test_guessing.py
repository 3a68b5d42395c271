"""No answer can be guessed from its form, or copied from another learner."""

import re
from collections import Counter

import pytest

import helpers as h
from helpers.practice.answers import Choice, Number
from helpers.practice.lessons import LESSONS, LESSONS_AND_EXAMS


def draw_answer_keys(exercise_id, learner_count, attempt=0):
    return [
        h.exercise(exercise_id, learner, attempt).problem.answer for learner in range(learner_count)
    ]


def is_correct_option_most_typical(key):
    """Return whether the correct option has clearly the most words in common with the others."""
    words = [set(re.findall(r"[\w.]*\w", option.lower())) for option in key.options]
    overlap = {
        letter: sum(
            len(option_words & other_words)
            for other_words in words
            if other_words is not option_words
        )
        / len(option_words)
        for letter, option_words in zip(key.letters, words, strict=True)
    }
    return overlap.pop(key.expected) > max(overlap.values()) + 0.05


@pytest.mark.parametrize("lesson", LESSONS_AND_EXAMS)
def test_correct_option_is_rarely_most_typical(lesson):
    for exercise_id in h.exercise_ids(lesson):
        if isinstance(draw_answer_keys(exercise_id, 1)[0], Choice):
            assert (
                sum(map(is_correct_option_most_typical, draw_answer_keys(exercise_id, 12))) < 10
            ), exercise_id


@pytest.mark.parametrize("lesson", LESSONS)
def test_numeric_answer_varies_between_learners(lesson):
    for exercise_id in h.exercise_ids(lesson):
        first = h.exercise(exercise_id)
        if first.exercise.kind != "analyse" and isinstance(first.problem.answer, Number):
            # Attempt 0 may show the worked figures.
            answers = Counter(key.expected for key in draw_answer_keys(exercise_id, 60, attempt=1))
            assert max(answers.values()) <= 30, exercise_id


def test_faulty_step_takes_every_value():
    correct_texts = {
        key.options[key.letters.index(key.expected)]
        for key in draw_answer_keys("find-the-faulty-step", 40)
    }
    assert correct_texts == {"Step 1", "Step 2", "Step 3", "Step 4", "No step"}


def test_fold_win_count_takes_every_value():
    assert {key.expected for key in draw_answer_keys("paired-read-the-folds", 60)} == {
        1,
        2,
        3,
        4,
        5,
        6,
    }


@pytest.mark.parametrize("lesson", LESSONS_AND_EXAMS)
def test_prompt_terms_do_not_identify_correct_options(lesson):
    def find_names_and_amounts(text):
        return set(re.findall(r"`\w+`|\$\d[\d,]*\d", text))

    for exercise_id in h.exercise_ids(lesson):
        problem = h.exercise(exercise_id).problem
        key, mentioned_terms = problem.answer, find_names_and_amounts(" ".join(problem.prompt))
        if key.options:
            options = zip(key.letters, key.options, strict=True)
            assert {
                letter for letter, text in options if find_names_and_amounts(text) & mentioned_terms
            } != {*key.expected}, exercise_id
