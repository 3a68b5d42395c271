"""One sitting of a mock exam: its parts, and the changes that a candidate can make to it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Self
from uuid import uuid4

from ...core.errors import InputError
from ...core.validation import check_choice, check_float, create_error
from ..answers import RubricLine
from ..answers.written import MAX_CHARACTERS
from ..catalog import get_exercise
from ..grading import Verdict, is_placeholder
from ..rubrics import check_line_numbers, sum_points
from ..variants import Variant
from .paper import get_paper
from .results import ExamResult, score_sitting
from .storage import MAX_ELAPSED_SECONDS, SittingPartV1, SittingStore, SittingV1


@dataclass(frozen=True)
class ExamPart:
    """One lettered part of a sitting.

    Attributes
    ----------
    label : str
        The task's number and the part's letter, such as "3(b)".
    task : str
        The task's title.
    outcome : str
        The syllabus outcome that it tests.
    variant : Variant
        Its question on this sitting's numbers, with the figure, the answer and the solution.
    """

    label: str
    task: str
    outcome: str
    variant: Variant = field(repr=False)

    @property
    def prompt(self) -> str:
        """The question in Markdown, with any R output."""
        if self.is_written:  # Its points, and not a general instruction, suggest a length.
            return "\n\n".join(self.variant.problem.prompt)
        return self.variant.prompt

    @property
    def points(self) -> int:
        """The points available."""
        return self.variant.exercise.points

    @property
    def rubric(self) -> tuple[RubricLine, ...]:
        """What a written answer must do. Each line is a string that also has `points`."""
        return self.variant.rubric

    @property
    def is_written(self) -> bool:
        """Whether the candidate marks it against `rubric`, rather than the computer."""
        return self.variant.exercise.is_written


def create_parts(
    exam_key: str, learner: str, attempt: int, versions: Mapping[str, int] | None = None
) -> tuple[ExamPart, ...]:
    """Draw the paper's parts, in their newest versions unless `versions` has them by id."""
    parts = []
    for label, task, definition in get_paper(exam_key).iterate_parts():
        exercise_id = definition.exercise.id
        exercise = get_exercise(exercise_id, (versions or {}).get(exercise_id))
        variant = Variant(exercise, learner, attempt)
        parts.append(ExamPart(label, task.title, definition.outcome.value, variant))
    return tuple(parts)


def create_sitting(exam_key: str, learner: str, store: SittingStore) -> SittingV1:
    """Return a blank sitting of the learner's next attempt. It is stored once it changes."""
    attempts = [
        sitting.attempt
        for sitting in store.read_all()
        if (sitting.exam, sitting.learner) == (exam_key, learner)
    ]
    now = datetime.now(UTC)
    exercises = [get_exercise(part.exercise.id) for *_, part in get_paper(exam_key).iterate_parts()]
    return SittingV1(
        id=uuid4().hex,
        exam=exam_key,
        learner=learner,
        attempt=max(attempts, default=-1) + 1,
        started_at=now,
        parts={item.id: SittingPartV1(version=item.version, edited_at=now) for item in exercises},
    )


class Sitting:
    """One sitting of a mock exam. Every change is stored at once.

    Attributes
    ----------
    name : str
        The exam's name, such as "mock_1".
    title : str
        Its title.
    introduction : str
        The business problem and the data dictionary, in Markdown.
    total_points, duration_minutes : int
        The points available, and the time allowed.
    learner : str
        The id that, with `attempt`, determines the numbers.
    attempt : int
        A higher number for each new sitting.
    """

    def __init__(self, state: SittingV1, store: SittingStore) -> None:
        self._initial_state, self._store = state, store
        self.name, self.learner, self.attempt = state.exam, state.learner, state.attempt
        paper = get_paper(self.name)
        self.title, self.introduction = paper.title, paper.introduction
        self.total_points, self.duration_minutes = paper.total_points, paper.duration_minutes

    @property
    def _state(self) -> SittingV1:
        return self._store.read_latest(self._initial_state)

    @property
    def id(self) -> str:
        """The sitting's unique id, which is also the name of its file."""
        return self._initial_state.id

    @cached_property
    def parts(self) -> tuple[ExamPart, ...]:
        """The parts, in order."""
        versions = {key: part.version for key, part in self._initial_state.parts.items()}
        return create_parts(self.name, self.learner, self.attempt, versions)

    @property
    def answers(self) -> dict[str, str]:
        """The text typed for each part, by its label."""
        stored_parts = self._state.parts
        return {part.label: stored_parts[part.variant.exercise.id].answer for part in self.parts}

    @property
    def earned_lines(self) -> dict[str, list[int]]:
        """The rubric line numbers given to `mark`, for each written part that has its points."""
        stored_parts = self._state.parts
        return {
            part.label: [index + 1 for index in stored_part.earned_lines]
            for part in self.parts
            if part.is_written
            and (stored_part := stored_parts[part.variant.exercise.id]).points is not None
        }

    @property
    def elapsed_seconds(self) -> float:
        """The time for which the clock has run."""
        return self._state.elapsed_seconds

    @property
    def is_submitted(self) -> bool:
        """Whether `submit` has been called."""
        return self._state.submitted_at is not None

    @property
    def result(self) -> ExamResult:
        """The points, time, mistakes and sections to reread. It exists once you have submitted."""
        self._check_is_submitted()
        return score_sitting(self._state)

    def save(self, answers: Mapping[str, object], elapsed_seconds: float = 0) -> None:
        """Store answers and the clock. The widget calls this at every edit.

        Parameters
        ----------
        answers : mapping
            The text or number of each part that has changed, by its label.
        elapsed_seconds : float, optional
            The clock's reading. The stored one never decreases.
        """
        seconds = check_float(elapsed_seconds, "elapsed_seconds", 0, MAX_ELAPSED_SECONDS)
        changes = {}
        for label, answer in answers.items():
            # A browser can send half of a surrogate pair, which UTF-8 can't store.
            text = str(answer).encode(errors="replace").decode()
            if len(text) > MAX_CHARACTERS:
                problem = f"has over {MAX_CHARACTERS:,} characters for part {label}."
                raise create_error("answers", problem, hint="Shorten it.")
            changes[self._get_part(label).variant.exercise.id] = {"answer": text}

        def apply(state: SittingV1) -> SittingV1:
            if state.submitted_at is None:
                latest_seconds = max(state.elapsed_seconds, seconds)
                return _change_parts(state, changes, elapsed_seconds=latest_seconds)
            if changes:
                raise InputError("This sitting has been submitted, so its answers are final.")
            return state

        self._update(apply)

    def submit(self) -> ExamResult:
        """End the sitting and grade its calculations. A blank written part earns no points.

        Returns
        -------
        ExamResult
            Its total grows as you `mark` the written parts.
        """

        def apply(state: SittingV1) -> SittingV1:
            if state.submitted_at is not None:
                return state
            changes: dict[str, dict[str, object]] = {}
            for part in self.parts:
                exercise_id = part.variant.exercise.id
                answer = state.parts[exercise_id].answer
                if not part.is_written or is_placeholder(answer):
                    verdict = grade_part(part, answer)
                    points = float(part.points if verdict.correct else 0)
                    changes[exercise_id] = {"points": points, "mistake": verdict.mistake}
            return _change_parts(state, changes, submitted_at=datetime.now(UTC))

        self._update(apply)
        return self.result

    def mark(self, label: str, lines: Iterable[int]) -> ExamResult:
        """Mark one of your written answers, after submitting.

        Parameters
        ----------
        label : str
            The part, such as "3(b)".
        lines : iterable of int
            The numbers, from 1, of the rubric lines that the answer earns.

        Returns
        -------
        ExamResult
            The result with these points.
        """
        self._check_is_submitted()
        part = self._get_part(label)
        if not part.is_written or is_placeholder(self.answers[part.label]):
            raise create_error("label", f"{label!r} has no written answer to mark.", value=label)
        indexes = check_line_numbers(lines, part.rubric)
        change = {"earned_lines": list(indexes), "points": sum_points(part.rubric, indexes)}
        self._update(lambda state: _change_parts(state, {part.variant.exercise.id: change}))
        return self.result

    def another(self) -> Self:
        """Start a new sitting, with new numbers. This one stays in your progress.

        Returns
        -------
        Sitting
            The sitting that `h.start_exam` resumes from now on.
        """
        self.save({})
        sitting = type(self)(create_sitting(self.name, self.learner, self._store), self._store)
        sitting.save({})
        return sitting

    def _update(self, change: Callable[[SittingV1], SittingV1]) -> None:
        self._store.update(self._initial_state, change)

    def _get_part(self, label: str) -> ExamPart:
        parts = {part.label: part for part in self.parts}
        return parts[check_choice(label, parts, "label")]

    def _check_is_submitted(self) -> None:
        if not self.is_submitted:
            raise InputError("This sitting hasn't been submitted.", hint="Submit it first.")

    def __repr__(self) -> str:
        return f"<Sitting of {self.name!r} for {self.learner!r}, attempt {self.attempt}>"


def grade_part(part: ExamPart, answer: str) -> Verdict:
    return part.variant.grade(part.variant.create_record(answer).answer)


def _change_parts(
    state: SittingV1, changes: Mapping[str, Mapping[str, object]], **fields: object
) -> SittingV1:
    """Return `state` with other `fields`, and the fields in `changes` of each exercise id."""
    parts, now = dict(state.parts), datetime.now(UTC)
    for exercise_id, change in changes.items():
        parts[exercise_id] = parts[exercise_id].model_copy(update={**change, "edited_at": now})
    return state.model_copy(update={"parts": parts, **fields})
