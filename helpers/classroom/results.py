"""The scores and statuses of one submission."""

from dataclasses import dataclass, field
from typing import Any

from ..practice import DEFAULT_LEARNER, Variant, Verdict
from .assignments import Assignment, AssignmentItem
from .roster import RosterMember
from .statuses import Status


@dataclass
class ScoredAnswer:
    """One learner's answer to one item.

    Attributes
    ----------
    score : float or None
        None only for a written answer that the instructor has yet to mark.
    value, question, verdict
        The recorded answer, its question and its verdict, or None if no record counts.
    has_unexecuted_edit : bool
        Whether the answer's cell was edited after its last execution.
    earlier_id : str or None
        The learner id under which the same answer was first given, to different numbers.
    """

    item: AssignmentItem
    score: float | None
    value: Any = None
    question: Variant | None = None
    verdict: Verdict | None = None
    comment: str = ""
    has_unexecuted_edit: bool = False
    earlier_id: str | None = None

    @property
    def is_attempted(self) -> bool:
        return self.verdict is not None

    @property
    def is_unreadable(self) -> bool:
        return self.verdict is not None and self.verdict.status == "unreadable"

    @property
    def is_skipped(self) -> bool:
        """Whether no answer was either recorded or typed."""
        return not self.is_attempted and not self.has_unexecuted_edit

    @property
    def needs_mark(self) -> bool:
        return self.score is None


@dataclass
class SubmissionResult:
    """One row of grades.csv. Without `answers` it has no score, which differs from a zero.

    Attributes
    ----------
    learner : str
        The normalized id, or "" if the file has none.
    learner_spelling : str
        The id in the letter case in which it was typed.
    member : RosterMember or None
        The owner of the id.
    name : str
        The name of `member` or, if the file has no id, of its sender.
    """

    file: str
    assignment: Assignment | None = None
    answers: list[ScoredAnswer] = field(default_factory=list)
    statuses: list[Status] = field(default_factory=list)
    learner: str = ""
    learner_spelling: str = ""
    member: RosterMember | None = None
    name: str = ""

    @property
    def has_learner_id(self) -> bool:
        return self.learner not in ("", DEFAULT_LEARNER)

    @property
    def canonical_id(self) -> str:
        """The roster's id, which is the same for an email address and for its local part."""
        return self.member.id if self.member else self.learner

    @property
    def has_attempts(self) -> bool:
        return any(answer.is_attempted for answer in self.answers)

    @property
    def score(self) -> float | None:
        return sum(answer.score or 0 for answer in self.answers) if self.answers else None

    @property
    def max_score(self) -> float | None:
        """The assignment's points, without the written answers that still need a mark."""
        if self.assignment is None:
            return None
        if not self.answers:
            return self.assignment.automatic_points
        return sum(answer.item.points for answer in self.answers if not answer.needs_mark)


def list_assignments(results: list[SubmissionResult]) -> list[Assignment]:
    assignments = {result.assignment for result in results if result.assignment}
    return sorted(assignments, key=lambda assignment: assignment.name)
