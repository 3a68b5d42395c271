"""Time each step of every exercise: `python -m benchmarks.exercises [--cpu]`.

The limit for drawing is 20 ms for a hand calculation, and 1 s for any other exercise. Libraries are
loaded beforehand, but the first draw of each exercise includes its model fits.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median
from time import perf_counter, process_time
from typing import NamedTuple

import helpers as h
from helpers.practice import Exercise, grade_record, list_exercises
from helpers.practice.rendering import render_prompt

LEARNER_COUNT = 20
DISPLAY_LEARNER_COUNT = 2
STEPS = ("Draw", "Display", "Check", "Mark again")
read_clock = process_time if "--cpu" in sys.argv else perf_counter


class Timing(NamedTuple):
    milliseconds: float
    exercise_id: str


type TimingsByStep = dict[str, list[Timing]]


@contextmanager
def record_timing(timings: list[Timing], exercise_id: str) -> Iterator[None]:
    start = read_clock()
    yield
    timings.append(Timing(1000 * (read_clock() - start), exercise_id))


def load_libraries() -> None:
    for family in ("gaussian", "binomial", "poisson"):
        example = h.data.simulate(60, 5, family=family)
        study = h.Study(example.frame, response="y", family=family)
        assert h.plot(study.tune()).png and study.compare()
    render_prompt(h.exercise("rmse-two-claims"))


def time_exercise(exercise: Exercise, timings: TimingsByStep) -> None:
    for index in range(LEARNER_COUNT):
        with record_timing(timings["Draw"], exercise.id):
            question = h.exercise(exercise.id, f"benchmark-{index}")
        answer = "My own words." if exercise.is_written else question.answer
        with record_timing(timings["Check"], exercise.id):
            question.check(answer)
        record = question.create_record(answer)
        with record_timing(timings["Mark again"], exercise.id):
            grade_record(record)
        if index < DISPLAY_LEARNER_COUNT:
            with record_timing(timings["Display"], exercise.id):
                render_prompt(question)


def format_timings(timings: list[Timing]) -> str:
    milliseconds = [timing.milliseconds for timing in timings]
    return f"{median(milliseconds):.2f} / {max(milliseconds):.1f}"


def main() -> None:
    load_libraries()
    timings_by_kind: dict[str, TimingsByStep] = defaultdict(lambda: defaultdict(list))
    for exercise in list_exercises():
        time_exercise(exercise, timings_by_kind[exercise.kind])
    print(f"| Kind | {' | '.join(STEPS)} | Slowest to draw |")
    print("|---|--:|--:|--:|--:|---|")
    for kind, timings in timings_by_kind.items():
        cells = " | ".join(format_timings(timings[step]) for step in STEPS)
        print(f"| {kind} | {cells} | `{max(timings['Draw']).exercise_id}` |")
    print(
        f"\nMilliseconds, median / worst, over {LEARNER_COUNT} learners "
        f"({DISPLAY_LEARNER_COUNT} for the display)."
    )


if __name__ == "__main__":
    main()
