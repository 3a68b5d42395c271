"""Grading of one answer against its key. Live checks and later marking both use this module."""

from dataclasses import dataclass
from typing import Literal

from .answers.base import AnswerKey, JsonValue, UnreadableAnswerError
from .lessons import Section

type VerdictStatus = Literal["correct", "wrong", "blank", "unreadable", "written", "recorded"]

HEADLINES: dict[VerdictStatus, str] = {
    "correct": "✓ Correct.",
    "wrong": "✗ Not yet.",
    "blank": "Not attempted.",
    "unreadable": "I can't mark that.",
    "written": "Recorded.",
    "recorded": "Recorded.",
}


@dataclass(frozen=True)
class Verdict:
    """The result of checking an answer.

    Attributes
    ----------
    status : {"correct", "wrong", "blank", "unreadable", "written", "recorded"}
        "blank" means that the placeholder ``...`` is untouched. "unreadable" means NaN, a wrong
        type or an error inside the learner's function. Neither counts in progress. A "written"
        answer is marked by a person. "recorded" means that the assignment has verdicts off.
    feedback : str
        The explanation, in plain text.
    mistake : str or None
        The name of the diagnosed mistake, a key of `all_mistakes()`.
    section : Section or None
        The lesson section that corrects that mistake.
    marking_guide : str
        A written answer's rubric and model answer in Markdown, or an empty string.
    """

    status: VerdictStatus
    feedback: str
    mistake: str | None = None
    section: Section | None = None
    marking_guide: str = ""

    @property
    def correct(self) -> bool | None:
        """Whether the answer is correct, or None if `status` is "written" or "recorded"."""
        return None if self.status in ("written", "recorded") else self.status == "correct"

    def __str__(self) -> str:
        reference = f" See {self.section}." if self.section else ""
        return f"{HEADLINES[self.status]} {self.feedback}{reference}"


def is_placeholder(answer: object) -> bool:
    """Return whether `answer` is None, the ellipsis, or a string of only dots and whitespace."""
    if isinstance(answer, str):
        return not answer.strip(" .…\n\t")
    return answer is None or answer is ...


def serialize_answer(key: AnswerKey, answer: object) -> JsonValue:
    """Return the JSON value that a record stores for any `answer`, even an unreadable one."""
    try:
        return None if is_placeholder(answer) else key.parse(answer)
    except UnreadableAnswerError as error:
        return {"unreadable": str(error)}


def grade_answer(key: AnswerKey, recorded: JsonValue, takeaway: str) -> Verdict:
    """Grade a result of `serialize_answer`. `takeaway` is the feedback if it is correct."""
    if is_placeholder(recorded):
        return Verdict("blank", "Put your answer in place of the three dots, and check again.")
    if isinstance(recorded, dict) and "unreadable" in recorded:
        return Verdict("unreadable", str(recorded["unreadable"]))
    try:
        diagnosis = key.diagnose(key.parse_recorded(recorded))
    except UnreadableAnswerError as error:
        return Verdict("unreadable", str(error))
    if key.rubric:
        return Verdict("written", "A written answer is marked by a person, against a rubric.")
    if diagnosis is None:
        return Verdict("correct", takeaway)
    if diagnosis.mistake is None:
        return Verdict("wrong", diagnosis.feedback)
    return Verdict("wrong", diagnosis.feedback, diagnosis.mistake.name, diagnosis.mistake.section)
