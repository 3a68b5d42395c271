"""Mastery, self-marks and mistake counts, as pure functions of the progress log's entries."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator

from .log_entries import LogEntry
from .mistakes import all_mistakes


def select_distinct_checks(entries: Iterable[LogEntry]) -> list[LogEntry]:
    """Return the first check of each answer to each variant, unless its verdict was withheld."""
    checks = []
    seen_answers: set[tuple[Hashable, str | None]] = set()
    for entry in entries:
        if entry.is_graded_check:
            answers = {(key, entry.answer_json) for key in _list_variant_keys(entry)}
            if seen_answers.isdisjoint(answers):
                checks.append(entry)
            seen_answers |= answers
    return checks


def count_mistakes(mistake_names: Iterable[str | None]) -> Counter[str]:
    """Count the names, ignoring None and those that this release doesn't define."""
    known_mistakes = all_mistakes()
    return Counter(name for name in mistake_names if name is not None and name in known_mistakes)


def find_mastered_exercises(entries: Iterable[LogEntry]) -> set[str]:
    """Return the ids whose latest first check was correct, and preceded its solution."""
    is_mastered_by_exercise = {
        check.exercise: check.status == "correct" and not saw_solution
        for check, saw_solution in generate_first_checks(entries)
    }
    return {
        exercise_id
        for exercise_id in is_mastered_by_exercise
        if is_mastered_by_exercise[exercise_id]
    }


def generate_first_checks(entries: Iterable[LogEntry]) -> Iterator[tuple[LogEntry, bool]]:
    """Yield the first check of each variant, and whether its solution had been opened."""
    checked_keys: set[Hashable] = set()
    revealed_solution_keys: set[Hashable] = set()
    for entry in entries:
        keys = _list_variant_keys(entry)
        if entry.event == "solution":
            revealed_solution_keys.update(keys)
        elif entry.is_graded_check:
            if checked_keys.isdisjoint(keys):
                yield entry, not revealed_solution_keys.isdisjoint(keys)
            checked_keys.update(keys)


def find_latest_self_marks(entries: Iterable[LogEntry]) -> dict[str, LogEntry]:
    """Return the latest self-mark of each written exercise, by its id."""
    return {entry.exercise: entry for entry in entries if entry.event == "self_mark"}


def _list_variant_keys(entry: LogEntry) -> list[Hashable]:
    """Return the keys of which two entries share at least one if they are of the same variant."""
    keys: list[Hashable] = [entry.variant_id]
    if entry.problem_digest is not None:
        keys.append((entry.exercise, entry.problem_digest))
    if entry.source == "notebook":
        # Without the id, because "Run All" under another id reruns code that computes the answer.
        keys.append((entry.assignment, entry.exercise, entry.attempt))
    return keys
