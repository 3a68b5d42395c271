"""The answer key for free text, which a person marks against a rubric."""

from collections.abc import Sequence
from typing import NamedTuple

from .base import AnswerKey, RubricLine, UnreadableAnswerError

MAX_CHARACTERS = 20_000


class WeakAnswer(NamedTuple):
    """A plausible answer that loses marks.

    Parameters
    ----------
    text : str
        The answer, in Markdown.
    critique : str
        Which marks it loses and why, in Markdown.
    """

    text: str
    critique: str


class Written(AnswerKey[str]):
    """The answer key for free text. The problem's solution is the model answer.

    Parameters
    ----------
    rubric : sequence of RubricLine or str
        What the answer must do, in at least two lines. A plain string is worth one point.
    weak_answer : WeakAnswer, optional
        Shown after the model answer. Every written part of a mock exam has one.
    """

    # A raw string keeps Python from reading \alpha or \times as an escape sequence.
    placeholder_source = 'answer = r"""\n...\n"""'

    def __init__(self, rubric: Sequence[str], weak_answer: WeakAnswer | None = None) -> None:
        self.rubric = tuple(
            line if isinstance(line, RubricLine) else RubricLine(line) for line in rubric
        )
        self.weak_answer = weak_answer

    @property
    def instruction(self) -> str:
        return "Answer in a few sentences of your own."

    def parse(self, answer: object) -> str:
        if not isinstance(answer, str):
            raise UnreadableAnswerError("I expected your own words, between triple quotes.")
        if len(answer) > MAX_CHARACTERS:
            raise UnreadableAnswerError(
                f"That is over {MAX_CHARACTERS:,} characters. Shorten it and check again."
            )
        # The placeholder's dots may remain before or after the text.
        return answer.strip().removeprefix("...").removesuffix("\n...").strip()

    def diagnose(self, answer: str) -> None:
        return None
