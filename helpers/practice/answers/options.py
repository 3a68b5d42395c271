"""The answer keys for single-choice and multiple-selection problems."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from ..draws import Draw
from .base import AnswerKey, JsonValue, UnreadableAnswerError, Wrong
from .parsing import flatten_values
from .reading import normalize_whitespace
from .rules import LetterCondition, Rule, export_rules, matches_letters

SEPARATOR_PATTERN = re.compile(r"\band\b|[ ,;.()\[\]'\"]", re.ASCII)


class OptionsKey[Parsed: Sequence[str]](AnswerKey[Parsed]):
    """Lettered options, shuffled for each variant so that the correct letter varies."""

    type_name: str

    def __init__(self, draw: Draw, texts: Sequence[str]) -> None:
        self.option_order = draw.shuffled(range(len(texts)))
        self.options = [texts[index] for index in self.option_order]
        self.letters = ascii_lowercase[: len(texts)]
        self._letter_by_text = dict(zip(self.options, self.letters, strict=True))

    def _parse_letters(self, answer: object) -> list[str]:
        """Return the sorted letters in "B", "(b)", "a, c", "ac", ["a", "c"] or an option's text."""
        items = flatten_values(list(answer) if isinstance(answer, set | frozenset) else answer)
        letter_by_text = {
            normalize_whitespace(text).lower(): letter
            for letter, text in zip(self.letters, self.options, strict=True)
        }
        error = UnreadableAnswerError(
            f"The options are the letters a to {self.letters[-1]}. {self.instruction}"
        )
        letters: set[str] = set()
        for item in items:
            if not isinstance(item, str):
                raise error
            text = normalize_whitespace(item).lower()
            # One character is always an option's letter, even if an option's text is "A".
            if len(text) > 1 and text in letter_by_text:
                letters.add(letter_by_text[text])
            else:
                letters.update(SEPARATOR_PATTERN.sub("", text))
        if not letters or not letters <= set(self.letters):
            raise error
        return sorted(letters)

    @abstractmethod
    def _generate_rules(self) -> Iterator[Rule[LetterCondition]]:
        """Yield the correct answer's rule, then rules that cover every other readable answer."""

    def diagnose(self, answer: Parsed) -> Wrong | None:
        rules = self._generate_rules()
        rule = next(rule for rule in rules if matches_letters(rule.condition, answer))
        return None if rule.feedback is None else Wrong(rule.mistake, answer, rule.feedback)

    def export(self, takeaway: str) -> dict[str, JsonValue]:
        return {
            "type": self.type_name,
            "options": self.options,
            "instruction": self.instruction,
            "rules": export_rules(self._generate_rules(), takeaway),
        }

    def is_ambiguous(self) -> bool:
        return len(set(self.options)) < len(self.options)


class Choice(OptionsKey[str]):
    """The answer key for a problem with exactly one correct option.

    Parameters
    ----------
    draw : Draw
        Shuffles the options.
    expected : str
        The correct option's text, in Markdown.
    wrong_answers : sequence of Wrong
        The other options. Each `value` is an option's text.
    """

    type_name = "choice"
    placeholder_source = 'answer = ...  # one letter, between quotes: "x"'

    def __init__(self, draw: Draw, expected: str, wrong_answers: Sequence[Wrong]) -> None:
        super().__init__(draw, [expected, *(wrong.value for wrong in wrong_answers)])
        self.expected = self._letter_by_text[expected]
        self.wrong_answers = [
            Wrong(mistake, self._letter_by_text[text], feedback)
            for mistake, text, feedback in wrong_answers
        ]

    @property
    def instruction(self) -> str:
        return "Answer with one letter."

    def parse(self, answer: object) -> str:
        letters = self._parse_letters(answer)
        if len(letters) > 1:
            raise UnreadableAnswerError(f"Only one option is right. {self.instruction}")
        return letters[0]

    def _generate_rules(self) -> Iterator[Rule[LetterCondition]]:
        yield Rule((self.expected, ""))
        for mistake, letter, feedback in self.wrong_answers:
            yield Rule((letter, ""), feedback, mistake)


class Select(OptionsKey[list[str]]):
    """The answer key for a problem that asks for every option that applies, with no part credit.

    Parameters
    ----------
    draw : Draw
        Shuffles the options.
    omission_mistakes : sequence of Wrong
        At least two. Each `value` is an option's text, and its `mistake` and `feedback` describe
        a learner who omits it.
    selection_mistakes : sequence of Wrong
        The other options. Each `mistake` and `feedback` describes a learner who selects it.
    """

    type_name = "select"
    placeholder_source = 'answer = ...  # the letters, between quotes: "x, y"'

    def __init__(
        self, draw: Draw, omission_mistakes: Sequence[Wrong], selection_mistakes: Sequence[Wrong]
    ) -> None:
        super().__init__(
            draw, [option.value for option in (*omission_mistakes, *selection_mistakes)]
        )
        correct_letters = {self._letter_by_text[option.value] for option in omission_mistakes}
        self.expected = tuple(sorted(correct_letters))
        # Each anticipated wrong answer is the correct one with a single option toggled.
        self.wrong_answers = [
            Wrong(mistake, tuple(sorted(correct_letters ^ {self._letter_by_text[text]})), feedback)
            for mistake, text, feedback in (*selection_mistakes, *omission_mistakes)
        ]

    @property
    def instruction(self) -> str:
        return "Answer with the letter of every option that applies."

    def parse(self, answer: object) -> list[str]:
        return self._parse_letters(answer)

    def _generate_rules(self) -> Iterator[Rule[LetterCondition]]:
        other_letters = [letter for letter in self.letters if letter not in self.expected]
        yield Rule(("".join(self.expected), "".join(other_letters)))
        for mistake, letters, feedback in self.wrong_answers:
            (letter,) = set(letters) ^ set(self.expected)
            yield Rule((letter, "") if letter in letters else ("", letter), feedback, mistake)

    def is_ambiguous(self) -> bool:
        # Omitting the only correct option would leave an empty answer.
        return super().is_ambiguous() or len(self.expected) < 2
