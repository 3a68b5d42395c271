"""The interface that all answer keys implement."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from ..mistakes import Mistake

type JsonValue = bool | int | float | str | Sequence[JsonValue] | dict[str, JsonValue] | None


class UnreadableAnswerError(Exception):
    """The answer is not of the required type. The message tells the learner what to change."""


class Wrong(NamedTuple):
    """An anticipated wrong answer.

    Parameters
    ----------
    mistake : Mistake or None
        The mistake that produces it. Its title and section must both be true of this answer.
    value : object
        The wrong number or numbers, the option's text, or the wrong function.
    feedback : str
        Plain text for the learner, which doesn't reveal the correct answer.
    """

    mistake: Mistake | None
    value: Any
    feedback: str


class RubricLine(str):
    """One marking criterion of a written answer: a Markdown string that also has `points`.

    Parameters
    ----------
    text : str
        What the answer must do to earn the points.
    points : float, default 1
        A positive multiple of 0.5.
    """

    points: float

    def __new__(cls, text: str, points: float = 1) -> Self:
        line = super().__new__(cls, text)
        line.points = points
        return line


class AnswerKey[Parsed: JsonValue = Any](ABC):
    """The answer key of one problem. `Parsed` is the type of the answer that a record stores.

    Attributes
    ----------
    expected : object
        The correct answer, or None for a written one.
    wrong_answers : sequence of Wrong
        The anticipated wrong answers, each with a value that a learner could submit.
    options : sequence of str
        The options' texts in display order, if there are any.
    option_order : sequence of int
        The index that each of `options` has in the exercise's definition.
    rubric : sequence of RubricLine
        The marking criteria of a written answer.
    placeholder_source : str
        The code in a blank answer cell, before its call to `check`.
    variable_name : str
        The name that `placeholder_source` defines.
    """

    expected: Any = None
    wrong_answers: Sequence[Wrong] = ()
    options: Sequence[str] = ()
    option_order: Sequence[int] = ()
    rubric: Sequence[RubricLine] = ()
    placeholder_source = "answer = ..."
    variable_name = "answer"

    @property
    @abstractmethod
    def instruction(self) -> str:
        """The prompt's last paragraph, which states the answer's type and precision."""

    @abstractmethod
    def parse(self, answer: object) -> Parsed | None:
        """Convert a learner's answer to JSON data, or raise `UnreadableAnswerError`.

        Parameters
        ----------
        answer : object
            The argument of `Question.check`.

        Returns
        -------
        object or None
            The value to record, or None if `answer` holds only placeholders.
        """

    def parse_recorded(self, recorded: object) -> Parsed | None:
        """Validate a recorded answer, which may have been edited, as `parse` does.

        Parameters
        ----------
        recorded : object
            A record's answer.

        Returns
        -------
        object or None
            The value to diagnose.
        """
        return self.parse(recorded)

    @abstractmethod
    def diagnose(self, answer: Parsed) -> Wrong | None:
        """Compare an answer with the expected one and with the anticipated wrong ones.

        Parameters
        ----------
        answer : object
            The result of `parse` or `parse_recorded`.

        Returns
        -------
        Wrong or None
            The diagnosis, or None unless the answer is wrong.
        """

    def export(self, takeaway: str) -> dict[str, JsonValue] | None:
        """Convert the key to the data with which grading.js grades typed text.

        Parameters
        ----------
        takeaway : str
            The feedback on a correct answer.

        Returns
        -------
        dict or None
            How to read the answer, and the rules that `diagnose` applies. None for a function or
            a written answer, which rules can't grade.
        """
        return None

    def set_context(self, prompt: Sequence[str], has_uniform_tolerance: bool) -> None:
        """Receive what grading needs to know about the problem. Only a `Number` uses it.

        Parameters
        ----------
        prompt : sequence of str
            The problem's prompt. A number that it shows is never diagnosed as a rounding.
        has_uniform_tolerance : bool
            Whether every number gets the same tolerance, as in release 0.1.0.
        """
        return

    def is_ambiguous(self) -> bool:
        """Test whether the problem must be drawn again.

        Returns
        -------
        bool
            True if two of the expected and anticipated answers can't be distinguished.
        """
        return False
