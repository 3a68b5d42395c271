"""One learner's variant of an exercise. Nothing here displays output or accesses a file."""

import hashlib
import json
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase
from typing import Any

from ..core.errors import InputError
from ..core.validation import check_integer, create_error, format_suggestion
from .answers.base import JsonValue, RubricLine
from .catalog import Exercise, Problem, get_exercise
from .drawn_values import are_same_drawn_values, serialize_drawn_values
from .grading import Verdict, grade_answer, serialize_answer
from .learners import MAX_ATTEMPT
from .records import Record
lazy from ..views import Picture

# The learner, the assignment, the exercise's id and the attempt.
type VariantId = tuple[str, str | None, str, int]


class ProblemData(dict[str, Any]):
    """A prompt's values by name, as `data.actual` or `data["actual"]`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(
                f"This question's data has no {name!r}. {format_suggestion(name, self)}"
            )
        return self[name]

    def __dir__(self) -> list[str]:
        return list(self)


@dataclass(repr=False, eq=False)
class Variant:
    """The problem that an exercise generates for one learner, attempt and assignment.

    Attributes
    ----------
    exercise : Exercise
        The definition, with its `id`, `title`, `kind`, `level`, `points` and `version`.
    learner : str
        The normalized learner id.
    attempt : int
        The variant's number, from 0.
    assignment : str or None
        The assignment's name, or None for practice.
    problem : Problem
        The generated text, data and answer key.
    """

    exercise: Exercise
    learner: str
    attempt: int = 0
    assignment: str | None = None

    def __post_init__(self) -> None:
        self.attempt = check_integer(self.attempt, "attempt", maximum=MAX_ATTEMPT)
        if self.assignment is not None and not isinstance(self.assignment, str):
            problem = f"must be a name between quotes, but found {self.assignment!r}."
            raise create_error("assignment", problem, value=self.assignment)
        self.problem: Problem = self.exercise.generate_problem(
            self.learner, self.attempt, self.assignment
        )

    @property
    def variant_id(self) -> VariantId:
        """The learner, the assignment, the exercise's id and the attempt."""
        return self.learner, self.assignment, self.exercise.id, self.attempt

    @cached_property
    def options(self) -> dict[str, str]:
        """Each option's text by its letter. It is empty if the question has no options."""
        return dict(zip(ascii_lowercase, self.problem.answer.options, strict=False))

    def _format_option(self, letter: str) -> str:
        return f"**({letter})** {self.options[letter]}"

    @property
    def prompt(self) -> str:
        """The question in Markdown, with its tables, its options and the required precision."""
        options = map(self._format_option, self.options)
        return "\n\n".join([*self.problem.prompt, *options, self.problem.answer.instruction])

    @cached_property
    def data(self) -> ProblemData:
        """A copy of the prompt's values by name, as in `data.actual` or `data["actual"]`."""
        return ProblemData(deepcopy(dict(self.problem.data)))

    @cached_property
    def figure(self) -> Picture | None:
        """The picture that goes with the prompt, or None."""
        return None if self.problem.figure is None else self.problem.figure()

    @property
    def answer(self) -> Any:
        """The correct number, letter, tuple of either, or function. None for a written answer."""
        return self.problem.answer.expected

    @property
    def mistakes(self) -> dict[str, Any]:
        """Each known mistake's name, and the wrong answer that it gives on these numbers."""
        answers_by_mistake: dict[str, Any] = {}
        for wrong in self.problem.answer.wrong_answers:
            if wrong.mistake:
                answers_by_mistake.setdefault(wrong.mistake.name, wrong.value)
        return answers_by_mistake

    @property
    def rubric(self) -> tuple[RubricLine, ...]:
        """What a written answer must do. Each line is a string that also has `points`."""
        return tuple(self.problem.answer.rubric)

    @property
    def solution_text(self) -> str:
        """The worked solution in Markdown, or the model answer of a written exercise."""
        options = [self._format_option(letter) for letter in self.options if letter in self.answer]
        return "\n\n".join([*options, *self.problem.solution])

    @cached_property
    def drawn_values(self) -> dict[str, JsonValue]:
        """The data and the order of the options, as a recorded answer stores them."""
        drawn_values = {
            name: serialize_drawn_values(value) for name, value in self.problem.data.items()
        }
        if self.problem.answer.options:
            drawn_values["option_order"] = self.problem.answer.option_order
        return {name: value for name, value in drawn_values.items() if value is not None}

    @cached_property
    def problem_digest(self) -> str:
        """A hash of the prompt, data and answer. It is equal for two variants that are alike."""
        content = [
            self.prompt,
            self.drawn_values,
            serialize_answer(self.problem.answer, self.answer),
        ]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]

    def option(self, phrase: str) -> str:
        """Find an option's letter from its text.

        Parameters
        ----------
        phrase : str
            An option's whole text, or a part that only one option contains. Case is ignored.

        Returns
        -------
        str
            The letter, in lower case.
        """
        query = phrase.casefold()
        text_by_letter = {letter: text.casefold() for letter, text in self.options.items()}
        letters = [letter for letter, text in text_by_letter.items() if query == text]
        if not letters:
            letters = [letter for letter, text in text_by_letter.items() if query in text]
        if len(letters) != 1:
            problem = f"{phrase!r} is in {len(letters)} options, not in just one."
            raise create_error("phrase", problem, value=phrase)
        return letters[0]

    def create_record(self, answer: object) -> Record:
        """Convert an answer to the record that a check stores.

        Parameters
        ----------
        answer : object
            Any value, even a placeholder or one of the wrong type.

        Returns
        -------
        Record
            The record, with the current time.
        """
        return Record(
            learner=self.learner,
            assignment=self.assignment,
            exercise=self.exercise.id,
            version=self.exercise.version,
            attempt=self.attempt,
            drawn_values=self.drawn_values,
            answer=serialize_answer(self.problem.answer, answer),
        )

    def grade(self, recorded_answer: JsonValue) -> Verdict:
        """Grade an answer without displaying the verdict or adding it to progress.

        Parameters
        ----------
        recorded_answer : object
            The `answer` of a record.

        Returns
        -------
        Verdict
            Its status is never "recorded".
        """
        return grade_answer(self.problem.answer, recorded_answer, self.problem.takeaway)

    def __str__(self) -> str:
        return self.prompt

    def __repr__(self) -> str:
        name = type(self).__name__
        return f"<{name} {self.exercise.id!r} for {self.learner!r}, attempt {self.attempt}>"


def grade_record(record: Record) -> tuple[Variant, Verdict]:
    """Regenerate a record's variant and grade its answer, or raise if its `drawn` differs."""
    definition = get_exercise(record.exercise, record.version)
    variant = Variant(definition, record.learner, record.attempt, record.assignment)
    if not are_same_drawn_values(record.drawn_values, variant.drawn_values):
        raise InputError(
            f"The numbers recorded for {record.exercise!r} are not those that the id "
            f"{record.learner!r} draws.",
            hint="Ask the learner to run that check again.",
        )
    return variant, variant.grade(record.answer)
