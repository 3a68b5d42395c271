"""The result of a mock sitting or a practice exam."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

lazy import pandas as pd

from ...core.formatting import format_count
from ...core.typing import DataFrame
from ...core.validation import check_choice
from ..attempts import find_current_attempt
from ..learners import DEFAULT_LEARNER, normalize_learner_id
from ..lessons import EXAMS, Section, get_lesson_key
from ..log_entries import LogEntry
from ..mastery import count_mistakes
from ..mistakes import Mistake, all_mistakes
from ..progress_log import get_question_log
from .paper import Outcome, PartDefinition, get_paper
lazy from ...views.html import render_template
lazy from .storage import SittingV1

MAX_SECTIONS_TO_REREAD = 8


class PartResult(NamedTuple):
    """`points` is None for a written answer that has not been marked."""

    label: str
    definition: PartDefinition
    points: float | None
    mistake: str | None


@dataclass(frozen=True, repr=False)
class ExamResult:
    """The result of an exam. A notebook displays it as a page. It claims no pass mark.

    Attributes
    ----------
    title : str
        The exam's title.
    elapsed_seconds : float
        A mock's clock, or the time from the first check of a practice exam to the last.
    duration_minutes : int or None
        The time allowed for a mock.
    """

    title: str
    elapsed_seconds: float
    duration_minutes: int | None
    _parts: Sequence[PartResult] = field(repr=False)

    @property
    def points(self) -> float:
        """The points earned so far. An unmarked written answer counts as 0."""
        return sum(part.points or 0.0 for part in self._parts)

    @property
    def total_points(self) -> int:
        """The points available."""
        return sum(part.definition.exercise.points for part in self._parts)

    @property
    def unmarked_parts(self) -> list[str]:
        """The labels of the written answers that you have still to mark."""
        return [part.label for part in self._parts if part.points is None]

    @property
    def by_outcome(self) -> DataFrame:
        """The "points" earned and those "available", for each syllabus outcome tested."""
        totals = self._sum_by_outcome()
        return pd.DataFrame.from_dict(totals, orient="index", columns=["points", "available"])

    @property
    def mistakes(self) -> dict[Mistake, list[str]]:
        """Each mistake diagnosed, and the labels of the parts in which it was made."""
        names = count_mistakes(part.mistake for part in self._parts)
        return {
            all_mistakes()[name]: [part.label for part in self._parts if part.mistake == name]
            for name in names
        }

    @property
    def sections_to_reread(self) -> list[Section]:
        """Up to eight lesson sections, those behind the most lost points first."""
        lost_points_by_section: dict[Section, float] = defaultdict(float)
        for part in self._parts:
            available_points = part.definition.exercise.points
            if part.points is not None and part.points < available_points:
                for section in part.definition.sections:
                    lost_points_by_section[section] += available_points - part.points
        sections = sorted(
            lost_points_by_section, key=lambda section: -lost_points_by_section[section]
        )
        return sections[:MAX_SECTIONS_TO_REREAD]

    def _sum_by_outcome(self) -> dict[str, tuple[float, int]]:
        totals = {}
        for outcome in Outcome:
            if parts := [part for part in self._parts if part.definition.outcome == outcome]:
                points = sum(part.points or 0.0 for part in parts)
                totals[outcome.value] = points, sum(p.definition.exercise.points for p in parts)
        return totals

    def _format_time(self) -> str:
        minutes = format_count(round(self.elapsed_seconds / 60), "minute")
        if self.duration_minutes is None:
            return f"Time from your first check to your last: {minutes}."
        return f"Time used: {minutes} of {self.duration_minutes}."

    def _repr_html_(self) -> str:
        return render_template(
            "practice/exams/templates/result.html",
            result=self,
            outcomes=self._sum_by_outcome(),
            time=self._format_time(),
        )

    def __repr__(self) -> str:
        lines = [f"{self.title}: {self.points:g} of {self.total_points} points."]
        if self.unmarked_parts:
            lines.append(f"Still to mark: {', '.join(self.unmarked_parts)}.")
        lines.append(self._format_time())
        for outcome, (points, available_points) in self._sum_by_outcome().items():
            lines.append(f"{outcome}: {points:g} of {available_points}")
        for mistake, labels in self.mistakes.items():
            lines.append(f"In {', '.join(labels)}, you {mistake.title}.")
        lines += [f"Reread {section}." for section in self.sections_to_reread]
        return "\n".join(lines)


def _create_result(
    exam_key: str, scores: Mapping[str, tuple[float | None, str | None]], elapsed_seconds: float
) -> ExamResult:
    """`scores` has the points and the mistake of each answered part, by exercise id."""
    paper = get_paper(exam_key)
    parts = [
        PartResult(label, definition, *scores.get(definition.exercise.id, (0.0, None)))
        for label, _, definition in paper.iterate_parts()
    ]
    return ExamResult(paper.title, elapsed_seconds, paper.duration_minutes, parts)


def score_sitting(sitting: SittingV1) -> ExamResult:
    scores = {key: (part.points, part.mistake) for key, part in sitting.parts.items()}
    return _create_result(sitting.exam, scores, sitting.elapsed_seconds)


def score_exam(name: str, learner: str | int = DEFAULT_LEARNER) -> ExamResult:
    """Total a practice exam from your progress. Its notebook ends with this call.

    Each task counts on the variant that its cell shows. A checked task earns its points if its
    first check was correct and came before its solution. A written task earns your own mark.

    Parameters
    ----------
    name : {"exam_1", "exam_2"}
        The practice exam.
    learner : str or int, default "your-id"
        The id under which you answered.

    Returns
    -------
    ExamResult
        The same result as a mock exam gives.
    """
    exam_key = check_choice(get_lesson_key(name), EXAMS, "name")
    learner_id = normalize_learner_id(learner)
    scores, check_times = {}, []
    for _, _, definition in get_paper(exam_key).iterate_parts():
        exercise_id = definition.exercise.id
        history = get_question_log(learner_id, exercise_id).read_history(exercise_id)
        variant_id = (learner_id, None, exercise_id, find_current_attempt(history))
        entries = [entry for entry in history if entry.variant_id == variant_id]
        if first_check := next((entry for entry in entries if entry.is_graded_check), None):
            scores[exercise_id] = _score_task(definition, first_check, entries), first_check.mistake
            check_times.append(first_check.time)
    elapsed_seconds = (max(check_times) - min(check_times)).total_seconds() if check_times else 0.0
    return _create_result(exam_key, scores, elapsed_seconds)


def _score_task(
    definition: PartDefinition, first_check: LogEntry, entries: Sequence[LogEntry]
) -> float | None:
    if any(entry.event == "solution" for entry in entries[: entries.index(first_check)]):
        return 0.0
    if not definition.exercise.is_written:
        return float(definition.exercise.points if first_check.status == "correct" else 0)
    marks = [entry for entry in entries if entry.event == "self_mark"]
    return marks[-1].points if marks else None
