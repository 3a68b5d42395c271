"""The object that a learner works with: a variant, connected to the display and the log."""

import json
from dataclasses import dataclass, field, replace

from ...core.errors import InputError
from ..answers.parsing import flatten_values
from ..attempts import (
    find_latest_draw,
    find_variant_answered_earlier,
    generate_unused_variants,
    select_unseen_variant,
)
from ..grading import Verdict
from ..learners import DEFAULT_LEARNER
from ..log_entries import EventKind, EventSource, LogEntry
from ..progress_log import ProgressLog, get_question_log
from ..records import Record
from ..rendering import render_prompt
from ..rubrics import check_line_numbers, format_marking_guide, format_points, sum_points
from ..variants import Variant
from .outputs import (
    Note,
    find_variable_name,
    get_cell_id,
    get_shell,
    publish_output,
    publish_result,
    publish_warning,
)

MISSING_ID_NOTICE = (
    "**First put your own id in the top code cell, and run it.** Then run this cell again to see "
    "the question. Its numbers depend on your id."
)
UNASSIGNED_VARIANT_NOTICE = (
    "**To answer this variant, give it the question's name,** as in `q1 = q1.another()`, and put "
    "`q1` on the next line. Until then, your answer is checked against the earlier numbers."
)
CHANGED_ID_NOTICE = (
    "**Your id has changed, and this question has changed with it.** You gave this same answer "
    "under your earlier id. Work the question above again, and put the new answer here. If it "
    "comes out the same, leave it."
)
EARLIER_VARIANT_NOTICE = (
    "**You gave this answer to the earlier variant, so it is marked against that one.** "
    "To answer the new variant, change it. If you do mean the same answer, run this cell again."
)
REPEATED_VARIANT_NOTICE = (
    "**This exercise has no variant left that you haven't seen.** This one is a repeat, so "
    "answering it again won't change your mastery."
)


@dataclass(repr=False, eq=False)
class Question(Variant):
    """One learner's variant of an exercise, from `h.exercise`. A notebook displays its prompt.

    Attributes
    ----------
    exercise : Exercise
        The definition, with its `id`, `title`, `kind`, `level`, `points` and `version`.
    learner : str
        The learner's id, in lower case.
    attempt : int
        The variant's number, from 0.
    assignment : str or None
        The assignment's name, or None for practice.
    hints, solutions, verdicts : bool
        Whether each is shown.
    source : {"notebook", "drill"}
        Where it is answered.
    is_attempt_from_log : bool
        Whether progress chose `attempt`, rather than the caller.
    """

    hints: bool = True
    solutions: bool = True
    verdicts: bool = True
    source: EventSource = field(default="notebook", kw_only=True)
    is_attempt_from_log: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._revealed_hint_count = 0
        self._is_from_another_method = False
        self._is_repeat = False
        self._carried_over_answer_json: str | None = None

    def check(self, answer: object = ...) -> Verdict:
        """Grade an answer, display the verdict, and record the answer in the cell's output.

        If the cell still holds your answer to an earlier variant, as after `another` and Run All,
        that answer is marked against the earlier variant and your progress doesn't change.

        Parameters
        ----------
        answer : object
            A number that needs rounding passes within one unit of the last decimal place asked
            for, or a few units where an intermediate step may be rounded. Counts and other exact
            values must be exact. It may be a NumPy scalar, a one-element Series or a string such as
            "$1,802.78", "112%" or "15/16". Give several numbers as a tuple, list, array or Series
            in the order stated, or by name, as in "AIC = -16.2, BIC = 21.56".
            Give an option as "b", "B", "(b)" or its text, and several
            as "a, c", "ac", a list or a set. A function passes if its results on seeded inputs are
            within 0.0001. A written answer is a string of at most 20,000 characters.

        Returns
        -------
        Verdict
            Its `status`, `correct`, `feedback`, `mistake` and `section` describe the answer.
        """
        record = self.create_record(answer)
        earlier_variant = self._find_variant_answered_earlier(record)
        if earlier_variant is None:
            verdict = self.submit_record(record)
        elif earlier_variant.learner == self.learner:
            publish_warning(EARLIER_VARIANT_NOTICE)
            record = earlier_variant.create_record(answer)
            verdict = earlier_variant.grade(record.answer)
        else:
            verdict = self._grade_for_display(record)
            if not verdict.correct:
                record = replace(record, earlier_id=earlier_variant.learner)
                publish_warning(CHANGED_ID_NOTICE)
        if earlier_variant is not None and self.assignment is None:
            self._carried_over_answer_json = json.dumps(record.answer)
        output = record.to_cell_output()
        publish_result(verdict, output["data"], output["metadata"])
        return verdict

    def hint(self) -> Note:
        """Display one more hint than at the previous call.

        Returns
        -------
        str
            The hints so far, in Markdown.
        """
        note = self.reveal_hint()
        publish_result(note)
        return note

    def solution(self) -> Note:
        """Display the solution, worked on this variant's numbers.

        A later check of this variant doesn't count towards mastery.

        Returns
        -------
        str
            The solution in Markdown, or a written exercise's rubric and model answer.
        """
        note = self.reveal_solution()
        publish_result(note)
        return note

    def mark(self, *lines: int) -> Note:
        """Mark your written answer yourself, and keep the points in your progress.

        Parameters
        ----------
        *lines : int
            The numbers of the rubric lines that your answer earns, as in ``q.mark(1, 3)``.
            Give none for no points. Marking again replaces the earlier mark.

        Returns
        -------
        str
            The points that you gave yourself.
        """
        if not self.rubric:
            raise InputError("Only a written answer is marked by you.", hint="Use `check` instead.")
        if not self.solutions:
            raise InputError("Your instructor marks this assignment's written answers.")
        entries = self._log.read_history(self.exercise.id)
        if not any(
            entry.event == "check" and self._is_entry_of_this_problem(entry) for entry in entries
        ):
            raise InputError("There is no answer to mark yet.", hint="Check your answer first.")
        earned_line_indexes = check_line_numbers(flatten_values(lines), self.rubric)
        points, max_points = sum_points(self.rubric, earned_line_indexes), sum_points(self.rubric)
        entry = self._create_entry("self_mark")
        self._log.append(
            replace(entry, earned_lines=earned_line_indexes, points=points, max_points=max_points)
        )
        note = Note(f"You gave yourself {points:g} of {format_points(max_points)}.")
        publish_result(note)
        return note

    def another(self) -> Question:
        """Draw a variant that you haven't seen. Keep it with ``q = q.another()``.

        In a course folder, the question's own cell shows that variant from then on, even after a
        restart. If you have seen every variant, it says so.

        Returns
        -------
        Question
            The same exercise, with a higher `attempt`.

        Raises
        ------
        InputError
            If the question belongs to an assignment, which has one variant for each learner.
        """
        if self.assignment is not None:
            raise InputError(
                "An assignment has one variant for each learner.",
                hint=f'For more practice, use h.exercise("{self.exercise.id}", learner).',
            )
        history = self._log.read_entries(self.exercise.id)
        variant: Variant | None = self
        if not self._is_pending_from_same_cell(history):
            variant = select_unseen_variant(self, history)
        unused_variants = generate_unused_variants(
            self.exercise, self.learner, history, self.attempt
        )
        attempt = (variant or next(unused_variants)).attempt
        question = replace(self, attempt=attempt, is_attempt_from_log=True)
        question._is_from_another_method = True
        question._is_repeat = variant is None
        question.log_draw()
        return question

    def log_draw(self) -> None:
        """Add to progress that this variant has been served, so that it isn't served again."""
        self._log.append(self._create_entry("drawn"))

    def submit_record(self, record: Record) -> Verdict:
        """Grade a record and add it to progress, without displaying anything.

        Parameters
        ----------
        record : Record
            A result of this question's `create_record`.

        Returns
        -------
        Verdict
            What the learner may see, given `verdicts` and `solutions`.
        """
        verdict = self._grade_for_display(record)
        if verdict.status in ("blank", "unreadable"):
            return verdict
        self._log.append(
            replace(
                self._create_entry("check"),
                answer_json=json.dumps(record.answer),
                status=verdict.status,
                mistake=verdict.mistake,
            )
        )
        if verdict.status == "written" and self.solutions:
            feedback = (
                "Now mark it yourself. If it earns lines 1 and 2, say, run "
                f"{find_variable_name(self) or 'q'}.mark(1, 2) in a new cell."
            )
            return Verdict("written", feedback, marking_guide=format_marking_guide(self))
        return verdict

    def reveal_hint(self) -> Note:
        """Do what `hint` does, without displaying anything.

        Returns
        -------
        str
            The hints so far, in Markdown.
        """
        if not self.hints:
            return Note("Hints are off for this assignment.")
        if not self.problem.hints:
            return Note("A part of a mock exam has no hints.")
        hint_count = len(self.problem.hints)
        self._revealed_hint_count = min(self._revealed_hint_count + 1, hint_count)
        paragraphs = [
            f"**Hint {number} of {hint_count}.** {hint}"
            for number, hint in enumerate(self.problem.hints[: self._revealed_hint_count], 1)
        ]
        return Note("\n\n".join(paragraphs))

    def reveal_solution(self) -> Note:
        """Do what `solution` does, without displaying anything.

        Returns
        -------
        str
            The solution, in Markdown.
        """
        if not self.solutions:
            return Note("Solutions are off for this assignment.")
        self._log.append(self._create_entry("solution"))
        if self.rubric:
            return Note(format_marking_guide(self))
        return Note(f"**Solution**\n\n{self.solution_text}")

    @property
    def html(self) -> str:
        """The prompt and its figure, as HTML."""
        return render_prompt(self)

    @property
    def _log(self) -> ProgressLog:
        return get_question_log(self.learner, self.exercise.id)

    def _create_entry(self, event: EventKind) -> LogEntry:
        cell_id = get_cell_id() if self.source == "notebook" else None
        return LogEntry.from_variant(self, event, self.source, cell_id)

    def _is_entry_of_this_problem(self, entry: LogEntry) -> bool:
        return entry.variant_id == self.variant_id or entry.problem_digest == self.problem_digest

    def _grade_for_display(self, record: Record) -> Verdict:
        verdict = self.grade(record.answer)
        if self.verdicts or verdict.status in ("blank", "unreadable"):
            return verdict
        return Verdict("recorded", "Save the notebook to keep this answer.")

    def _find_variant_answered_earlier(self, record: Record) -> Variant | None:
        answer_json, log = json.dumps(record.answer), self._log
        # A program that chooses its own ids or attempts means each answer for that variant.
        can_id_differ = get_shell() is not None
        can_attempt_differ = self.is_attempt_from_log and log.directory is not None
        if record.is_blank or not (can_id_differ or can_attempt_differ):
            return None
        # Run All creates a new question, so a second check of this one is deliberate.
        if answer_json == self._carried_over_answer_json:
            return None
        history = log.read_history(self.exercise.id)
        variant = find_variant_answered_earlier(self, answer_json, get_cell_id(), history)
        if variant is None:
            return None
        can_variant_differ = (
            can_attempt_differ if variant.learner == self.learner else can_id_differ
        )
        return variant if can_variant_differ else None

    def _is_pending_from_same_cell(self, history: list[LogEntry]) -> bool:
        """Return whether the running cell drew this variant before a restart, and it is untouched.

        Run All then keeps the numbers on which the learner may be working.
        """
        draw_entry = find_latest_draw(history)
        if draw_entry is None or draw_entry.cell_id is None or draw_entry.cell_id != get_cell_id():
            return False
        events = {entry.event for entry in history if self._is_entry_of_this_problem(entry)}
        is_from_earlier_kernel = draw_entry not in self._log.get_process_entries(self.exercise.id)
        return (
            self._is_entry_of_this_problem(draw_entry)
            and events == {"drawn"}
            and is_from_earlier_kernel
        )

    def _ipython_display_(self) -> None:
        # In both cases, the learner would otherwise work on numbers that won't be graded.
        if self.assignment is not None and self.learner == DEFAULT_LEARNER:
            publish_result(Note(MISSING_ID_NOTICE))
            return
        if self._is_from_another_method and find_variable_name(self) is None:
            publish_result(Note(UNASSIGNED_VARIANT_NOTICE))
        if self._is_repeat:
            publish_result(Note(REPEATED_VARIANT_NOTICE))
        # A sanitizing viewer drops an image inside HTML, so the figure is an output of its own.
        html = render_prompt(self, include_figure=False)
        publish_output({"text/html": html, "text/plain": self.prompt})
        if self.figure is not None:
            self.figure._ipython_display_()
