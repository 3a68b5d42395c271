"""The choice of the drill's next variant, as a function of the progress log's entries."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from .attempts import generate_unseen_variants, generate_unused_variants
from .catalog import Exercise, list_exercises
from .draws import Draw
from .lessons import LESSONS
from .log_entries import LogEntry
from .mastery import count_mistakes, find_mastered_exercises, select_distinct_checks
from .variants import Variant

# Those that are answered with a typed number or letter, and need no Python.
DRILL_KINDS = ("calculate", "choose", "read", "flaw")
# Only the mistakes in this many of the latest checks are targeted.
RECENT_CHECK_COUNT = 60
# A scope is one of these or a lesson's key.
STARTED_LESSONS, ALL_LESSONS = "started", "all"


def list_drill_exercises(scope: str, history: Sequence[LogEntry]) -> list[Exercise]:
    """Return the exercises in `scope`. If no lesson is started, the first counts as started."""
    lesson_keys = list(LESSONS) if scope in (STARTED_LESSONS, ALL_LESSONS) else [scope]
    exercises = [
        exercise
        for key in lesson_keys
        for exercise in list_exercises(key)
        if exercise.kind in DRILL_KINDS
    ]
    if scope != STARTED_LESSONS:
        return exercises
    tried_ids = {entry.exercise for entry in history if entry.is_graded_check}
    started_lesson_keys = {exercise.lesson for exercise in exercises if exercise.id in tried_ids}
    started_lesson_keys = started_lesson_keys or {lesson_keys[0]}
    return [exercise for exercise in exercises if exercise.lesson in started_lesson_keys]


def select_next_variant(
    exercises: Sequence[Exercise], learner: str, history: Sequence[LogEntry], draw: Draw
) -> Variant:
    """Return an unseen variant of one of `exercises`, or a repeat if none is left.

    With probability 2/3 it is one that can diagnose a recent mistake, if there is any. Otherwise
    exercises that are not mastered come first.
    """
    candidates, checks = draw.shuffled(exercises), select_distinct_checks(history)
    recent_mistakes = count_mistakes(check.mistake for check in checks[-RECENT_CHECK_COUNT:])
    if recent_mistakes and draw.integer(1, 3) > 1:
        mistake = draw.choice(list(recent_mistakes.elements()))
        # Generating a problem can require a fit, so only the mistake's own lessons are searched.
        exercise_ids = {check.exercise for check in checks if check.mistake == mistake}
        lesson_keys = {exercise.lesson for exercise in exercises if exercise.id in exercise_ids}
        related_exercises = (exercise for exercise in candidates if exercise.lesson in lesson_keys)
        for variant in _generate_next_variants(related_exercises, learner, history):
            if mistake in variant.mistakes:
                return variant
    mastered_ids = find_mastered_exercises(history)
    candidates.sort(key=lambda exercise: exercise.id in mastered_ids)
    unseen_variant = next(_generate_next_variants(candidates, learner, history), None)
    return unseen_variant or next(generate_unused_variants(candidates[0], learner, history, 0))


def _generate_next_variants(
    exercises: Iterable[Exercise], learner: str, history: Sequence[LogEntry]
) -> Iterator[Variant]:
    """Yield the first unseen variant of each exercise that has one."""
    for exercise in exercises:
        entries = [entry for entry in history if entry.exercise == exercise.id]
        yield from islice(generate_unseen_variants(exercise, learner, entries), 1)
