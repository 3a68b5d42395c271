"""Which variant a question resumes, draws next or was answered for, given its log entries."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, islice

from ..core.errors import InputError
from .catalog import Exercise, get_exercise
from .log_entries import LogEntry
from .variants import Variant

# An exercise with few possible problems needs many draws to reach its last unseen one.
MAX_CANDIDATE_COUNT = 100
MAX_CANDIDATES_WITH_SAME_ANSWER = 10


def find_latest_draw(history: Sequence[LogEntry]) -> LogEntry | None:
    """Return the latest result of `another`, under any id: a change of id keeps the attempt."""
    draw_entries = [
        entry for entry in history if (entry.event, entry.source) == ("drawn", "notebook")
    ]
    return draw_entries[-1] if draw_entries else None


def find_current_attempt(history: Sequence[LogEntry]) -> int:
    draw_entry = find_latest_draw(history)
    return 0 if draw_entry is None else draw_entry.attempt


def generate_unused_variants(
    exercise: Exercise, learner: str, history: Sequence[LogEntry], after_attempt: int
) -> Iterator[Variant]:
    """Yield the variants of the later attempts that `history` doesn't mention."""
    used_attempts = {entry.attempt for entry in history}
    for attempt in count(after_attempt + 1):
        if attempt not in used_attempts:
            yield Variant(exercise, learner, attempt)


def generate_unseen_variants(
    exercise: Exercise, learner: str, history: Sequence[LogEntry], after_attempt: int = 0
) -> Iterator[Variant]:
    """Yield variants whose problem is not that of attempt 0, `after_attempt` or any entry."""
    seen_digests = {entry.problem_digest for entry in history}
    seen_digests |= {
        Variant(exercise, learner, attempt).problem_digest for attempt in {0, after_attempt}
    }
    candidates = generate_unused_variants(exercise, learner, history, after_attempt)
    for variant in islice(candidates, MAX_CANDIDATE_COUNT):
        if variant.problem_digest not in seen_digests:
            yield variant


def select_unseen_variant(current: Variant, history: Sequence[LogEntry]) -> Variant | None:
    """Return the variant that follows `current`, or None if every problem has been seen.

    It prefers one for which the latest answer is wrong. A correct answer to it then differs from
    the one left in the answer cell, and is not mistaken for a rerun.
    """
    checks = _select_notebook_checks(history, assignment=None)
    latest_answer = json.loads(checks[-1].answer_json or "null") if checks else None
    variants = generate_unseen_variants(current.exercise, current.learner, history, current.attempt)
    first_variant = None
    for variant in islice(variants, MAX_CANDIDATES_WITH_SAME_ANSWER):
        if not variant.grade(latest_answer).correct:
            return variant
        first_variant = first_variant or variant
    return first_variant


def find_variant_answered_earlier(
    current: Variant, answer_json: str, cell_id: str | None, history: Sequence[LogEntry]
) -> Variant | None:
    """Return the other variant for which this answer was written, if its cell was merely rerun.

    After `another` or a change of id, "Run All" submits the old answers to the new variants.
    """
    checks = _select_notebook_checks(history, current.assignment)
    checks_of_cell = [entry for entry in checks if entry.cell_id == cell_id] or checks
    if not checks_of_cell or checks_of_cell[-1].answer_json != answer_json:
        return None
    entry = checks_of_cell[-1]
    if entry.problem_digest == current.problem_digest:
        return None
    with suppress(InputError):  # A later release may have logged a version that this one lacks.
        exercise = get_exercise(entry.exercise, entry.version)
        variant = Variant(exercise, entry.learner, entry.attempt, entry.assignment)
        if variant.problem_digest != current.problem_digest:
            return variant
    return None


def _select_notebook_checks(history: Sequence[LogEntry], assignment: str | None) -> list[LogEntry]:
    return [
        entry
        for entry in history
        if entry.event == "check"
        and entry.assignment == assignment
        and entry.source in ("notebook", "unknown")
    ]
