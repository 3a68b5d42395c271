"""The cards, and their display in a notebook."""

import tomllib
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path

from ...core.validation import check_choice
from ..lessons import LESSONS, Section, get_lesson_key

QUESTION_BY_KIND = {
    "define": "Define",
    "compare": "Compare",
    "weigh": "Advantages and disadvantages",
}


@dataclass(frozen=True)
class RecallCard:
    """A question to answer from memory.

    Attributes
    ----------
    kind : {"define", "compare", "weigh"}
        "weigh" asks for advantages and disadvantages.
    topic, answer : str
        Plain text.
    section : Section
        The lesson section that teaches it.
    """

    kind: str
    topic: str
    answer: str
    section: Section

    @property
    def question(self) -> str:
        """The card's front, such as "Compare: AIC and BIC"."""
        return f"{QUESTION_BY_KIND[self.kind]}: {self.topic}"


class RecallCards(tuple[RecallCard, ...]):
    """A tuple of cards. A notebook displays each question, and its answer after a click."""

    def _repr_html_(self) -> str:
        return "".join(
            f'<details class="mathjax_ignore tex2jax_ignore" style="max-width: 56em">'
            f"<summary>{escape(card.question)}</summary><p>{escape(card.answer)} See "
            f'<a href="{escape(card.section.link)}">{escape(str(card.section))}</a>.</p></details>'
            for card in self
        )

    def __repr__(self) -> str:
        return "\n\n".join(f"{card.question}\n{card.answer}" for card in self)


@cache
def _load_cards() -> list[RecallCard]:
    source = tomllib.loads(Path(__file__).with_name("cards.toml").read_text(encoding="utf-8"))
    return [
        RecallCard(kind, topic, answer, Section(lesson_key, heading))
        for lesson_key, cards_by_heading in source.items()
        for heading, cards_by_kind in cards_by_heading.items()
        for kind, answer_by_topic in cards_by_kind.items()
        for topic, answer in answer_by_topic.items()
    ]


def list_cards(lesson: int | str | None = None) -> RecallCards:
    """List the recall cards: questions that ask you to define, compare or weigh something.

    Parameters
    ----------
    lesson : int or str, optional
        A lesson, as in 6 or "06". By default, all of them.

    Returns
    -------
    RecallCards
        The cards in teaching order. End a cell with them to test yourself.
    """
    if lesson is None:
        return RecallCards(_load_cards())
    lesson_key = check_choice(get_lesson_key(lesson), LESSONS, "lesson")
    return RecallCards(card for card in _load_cards() if card.section.lesson == lesson_key)
