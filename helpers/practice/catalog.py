"""The definition of an exercise, the generation of its problems, and lookup in the bank."""

import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from ..core.errors import InputError
from ..core.validation import format_suggestion
from .answers import AnswerKey
from .draws import Draw, DrawRejected
from .lessons import LESSONS_AND_EXAMS, get_lesson_key
lazy from ..views import Picture

type ExerciseKind = Literal["calculate", "choose", "read", "flaw", "code", "analyse", "write"]
type ProblemGenerator = Callable[[Draw], Problem]
type FigureFactory = Callable[[], Picture]

BANK_DIRECTORY = Path(__file__).with_name("bank")
LESSON_MODULE_PREFIX = "lesson_"
MAX_DRAWS = 500


@dataclass(frozen=True)
class Problem:
    """What an exercise's function returns: the text, data and answer key of one variant.

    Write Markdown with Unicode symbols and no LaTeX.

    Parameters
    ----------
    prompt : sequence of str
        The question, as Markdown paragraphs. The options and the required precision are appended.
    answer : Number, Choice, Select, Function or Written
        The answer key.
    hints : sequence of str
        At least two hints in Markdown, the least revealing first.
    solution : sequence of str
        The worked solution, or a written exercise's model answer, as Markdown paragraphs.
    takeaway : str, optional
        The plain-text feedback on a correct answer.
    data : mapping of str to object, optional
        The prompt's values by name, for use in code. Recorded answers store them, so the keys and
        values of a released version must not change.
    figure : callable, optional
        Takes no argument and returns the prompt's `Picture`. It is called only for display.
    """

    prompt: Sequence[str]
    answer: AnswerKey
    hints: Sequence[str]
    solution: Sequence[str]
    takeaway: str = ""
    data: Mapping[str, Any] = field(default_factory=dict)
    figure: FigureFactory | None = None


@dataclass(frozen=True)
class Exercise:
    """One version of an exercise, as the `exercise` decorator defines it."""

    id: str
    title: str
    kind: ExerciseKind
    level: int
    points: int
    version: int
    lesson: str
    generator: ProblemGenerator = field(repr=False)
    # The version before this one, if `add_version` made this one from the same function.
    previous: Exercise | None = field(default=None, repr=False)
    has_uniform_tolerance: bool = field(default=False, repr=False)

    def list_shared_versions(self) -> list[Exercise]:
        """Return the versions up to this one that its function generates, the oldest first."""
        return [*self.previous.list_shared_versions(), self] if self.previous else [self]

    @property
    def is_written(self) -> bool:
        return self.kind == "write"

    def generate_problem(self, learner: str, attempt: int, assignment: str | None) -> Problem:
        """Return the first problem from these seeds that is neither rejected nor ambiguous."""
        cache_key = (self, attempt == 0)
        if cache_key in _fixed_problems:
            return _fixed_problems[cache_key]
        seed = (learner, attempt, assignment)
        draw = Draw(
            self.id,
            self.list_shared_versions()[0].version,
            *seed,
            shared_seed=(self.lesson, *seed),
            case_seed=(self.lesson, learner, assignment),
            version=self.version,
            attempt=attempt,
        )
        for _ in range(MAX_DRAWS):
            try:
                problem = self.generator(draw)
            except DrawRejected:
                continue
            if problem.answer.is_ambiguous():
                continue
            problem.answer.set_context(problem.prompt, self.has_uniform_tolerance)
            if not draw.is_used:
                _fixed_problems[cache_key] = problem
            return problem
        raise RuntimeError(f"All {MAX_DRAWS} draws of {self.id!r} were rejected or ambiguous.")


# A problem that draws no value is the same for every learner, so it is generated once. The key
# includes whether the attempt is the first, which is all that such a problem can know of it.
_fixed_problems: dict[tuple[Exercise, bool], Problem] = {}


def exercise(
    id: str, title: str, kind: ExerciseKind, level: int, *, points: int = 1, version: int = 1
) -> Callable[[ProblemGenerator], Exercise]:
    """Return a decorator that makes a function from `Draw` to `Problem` into an exercise.

    The exercise belongs to the lesson or exam whose bank module defines the function, such as
    ``bank/lesson_01.py``. The module's order is the notebook's.

    Parameters
    ----------
    id : str
        Lower-case words joined by hyphens, unique in the course. It seeds the draws.
    title : str
        The exercise's heading.
    kind : {"calculate", "choose", "read", "flaw", "code", "analyse", "write"}
        The task. The drill serves only the first four, which need no Python.
    level : {1, 2, 3}
        1 for a warm-up, 2 for practice and 3 for exam level.
    points : int, default 1
        The default points in an assignment.
    version : int, default 1
        To rewrite an exercise, copy the function within its module and raise this. For a smaller
        change, use `add_version`. Learners get the newest version, and a recorded answer is graded
        by its own version.

    Returns
    -------
    callable
        The decorator.
    """

    def define_exercise(generator: ProblemGenerator) -> Exercise:
        lesson = generator.__module__.rpartition(".")[2].removeprefix(LESSON_MODULE_PREFIX)
        return Exercise(id, title, kind, level, points, version, lesson, generator)

    return define_exercise


def keep_uniform_tolerance(definition: Exercise) -> Exercise:
    """Decorate a version of release 0.1.0, where even counts had the tolerance of the answer."""
    return replace(definition, has_uniform_tolerance=True)


def add_version(version: int, *, fixes_tolerance: bool = False) -> Callable[[Exercise], Exercise]:
    """Return a decorator, placed above `exercise`, that adds a version with the same function.

    A change to the draws, or one that accepts fewer answers, needs a new version. The versions
    share their seeds, so their numbers differ only where the function branches on `Draw.version`.

    Parameters
    ----------
    version : int
        The new version's number.
    fixes_tolerance : bool, default False
        Whether the version before it keeps the rule of release 0.1.0, under which all numbers of
        an answer have the same tolerance, even counts and exact values.

    Returns
    -------
    callable
        The decorator.
    """

    def define_version(definition: Exercise) -> Exercise:
        previous = keep_uniform_tolerance(definition) if fixes_tolerance else definition
        return replace(definition, version=version, previous=previous)

    return define_version


@cache
def _discover_bank_modules() -> dict[str, str]:
    """Return the bank's module names by lesson key, with the lessons before the exams."""
    names = [module.name for module in pkgutil.iter_modules([str(BANK_DIRECTORY)])]
    names.sort(key=lambda name: (not name.startswith(LESSON_MODULE_PREFIX), name))
    return {name.removeprefix(LESSON_MODULE_PREFIX): name for name in names}


@cache
def load_all_versions(lesson_key: str) -> tuple[Exercise, ...]:
    """Return a lesson's exercises in definition order, including superseded versions."""
    module_name = _discover_bank_modules().get(lesson_key)
    if module_name is None:
        return ()
    members = vars(import_module(f".bank.{module_name}", __package__)).values()
    return tuple(
        version
        for member in members
        if isinstance(member, Exercise) and member.lesson == lesson_key
        for version in member.list_shared_versions()
    )


def list_exercises(lesson: int | str | None = None) -> list[Exercise]:
    """Return the newest version of each exercise of `lesson`, or of every notebook."""
    lesson_keys = list(LESSONS_AND_EXAMS) if lesson is None else [get_lesson_key(lesson)]
    newest_by_id: dict[str, Exercise] = {}
    for lesson_key in lesson_keys:
        for candidate in load_all_versions(lesson_key):
            if (
                candidate.id not in newest_by_id
                or candidate.version > newest_by_id[candidate.id].version
            ):
                newest_by_id[candidate.id] = candidate
    return list(newest_by_id.values())


def exercise_ids(lesson: int | str | None = None) -> list[str]:
    """List the ids of the exercises, in teaching order.

    Parameters
    ----------
    lesson : int or str, optional
        A lesson, as in 6, "06" or "06_one_standard_error", or an exam, as in "exam_1" or "mock_1".
        By default, every lesson and practice exam.

    Returns
    -------
    list of str
        The ids that `h.exercise` accepts.
    """
    return [definition.id for definition in list_exercises(lesson)]


@cache
def _find_versions(exercise_id: str) -> dict[int, Exercise]:
    """Import bank modules in order until one defines `exercise_id`, and return its versions."""
    for lesson_key in _discover_bank_modules():
        versions = {
            candidate.version: candidate
            for candidate in load_all_versions(lesson_key)
            if candidate.id == exercise_id
        }
        if versions:
            return versions
    return {}


def get_exercise(exercise_id: str, version: int | None = None) -> Exercise:
    """Return `version` of an exercise, by default the newest. This reads no notebook."""
    versions = _find_versions(str(exercise_id).strip().lower())
    if not versions:
        raise InputError(
            f"There is no exercise {exercise_id!r}.",
            parameter="id",
            value=exercise_id,
            hint=format_suggestion(exercise_id, exercise_ids()),
        )
    if version is None:
        return versions[max(versions)]
    if version not in versions:
        raise InputError(
            f"This release has no version {version} of {exercise_id!r}.",
            parameter="version",
            value=version,
            hint="Upgrade Shrinklab.",
        )
    return versions[version]
