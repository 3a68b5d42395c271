"""The drill: a widget that serves one new variant after another, answered without Python."""

from html import escape

import ipywidgets as widgets

from ...core.validation import check_choice
from ..draws import Draw
from ..drill_selection import (
    ALL_LESSONS,
    STARTED_LESSONS,
    list_drill_exercises,
    select_next_variant,
)
from ..learners import DEFAULT_LEARNER, WEBSITE_LEARNER, normalize_learner_id
from ..lessons import LESSONS, get_lesson_key
from ..progress_log import get_current_log
from ..rendering import render_verdict
from .question import Question


class Drill(widgets.VBox):
    """A prompt, an answer box, and the buttons Check, Hint, Solution and Next."""

    def __init__(self, scope: str, learner: str | None, seed: int) -> None:
        history = get_current_log().read_entries()
        learners = [entry.learner for entry in history if entry.learner != WEBSITE_LEARNER]
        self._learner = learner or (learners[-1] if learners else DEFAULT_LEARNER)
        self._draw = Draw("drill", self._learner, seed, len(history))
        self.served_questions: list[Question] = []

        scope_options = [
            ("Lessons that I have started", STARTED_LESSONS),
            ("All lessons", ALL_LESSONS),
        ]
        scope_options += [(f"{key} {lesson.title}", key) for key, lesson in LESSONS.items()]
        self.scope_menu = widgets.Dropdown(
            options=scope_options, value=scope, description="Practice"
        )
        self.scope_menu.observe(self._serve_next_question, "value")
        self.answer_box = widgets.Text(description="Answer", placeholder="then press Enter")
        self.answer_box.on_msg(self._check_answer)  # Its only message is the Enter key.
        self.prompt_panel, self.feedback_panel, self.help_panel = (
            widgets.HTML().add_class("jp-RenderedHTMLCommon") for _ in range(3)
        )
        callbacks = {
            "Check": self._check_answer,
            "Hint": self._show_hint,
            "Solution": self._show_solution,
            "Next": self._serve_next_question,
        }
        self.buttons: dict[str, widgets.Button] = {}
        for label, callback in callbacks.items():
            self.buttons[label] = widgets.Button(description=label, layout={"width": "7em"})
            self.buttons[label].on_click(callback)
        controls = widgets.HBox(
            [self.answer_box, *self.buttons.values()], layout={"flex_flow": "row wrap"}
        )
        super().__init__(
            [self.scope_menu, self.prompt_panel, controls, self.feedback_panel, self.help_panel]
        )
        self._serve_next_question()

    @property
    def question(self) -> Question:
        """The question on display."""
        return self.served_questions[-1]

    def _select_next_question(self) -> Question:
        history = get_current_log().read_history()
        exercises = list_drill_exercises(self.scope_menu.value, history)
        if self.served_questions:
            exercises = [exercise for exercise in exercises if exercise != self.question.exercise]
        variant = select_next_variant(exercises, self._learner, history, self._draw)
        question = Question(variant.exercise, variant.learner, variant.attempt, source="drill")
        question.log_draw()
        return question

    def _serve_next_question(self, *_event: object) -> None:
        question = self._select_next_question()
        self.served_questions.append(question)
        exercise_title = escape(question.exercise.title)
        lesson_title = escape(LESSONS[question.exercise.lesson].title)
        heading = f"<p><strong>{exercise_title}</strong> ({lesson_title})</p>"
        self.prompt_panel.value = f'<div style="line-height: 1.5">{heading}{question.html}</div>'
        self.answer_box.value = self.feedback_panel.value = self.help_panel.value = ""

    def _check_answer(self, *_event: object) -> None:
        if not self.answer_box.value.strip():
            self.feedback_panel.value = "<p>Type your answer in the box first.</p>"
            return
        verdict = self.question.submit_record(self.question.create_record(self.answer_box.value))
        # JupyterLab doesn't resolve a link to another notebook inside a widget.
        self.feedback_panel.value = render_verdict(verdict, link_section=False)

    def _show_hint(self, *_event: object) -> None:
        self.help_panel.value = self.question.reveal_hint().html

    def _show_solution(self, *_event: object) -> None:
        self.help_panel.value = self.question.reveal_solution().html


def drill(
    lesson: int | str | None = None, learner: str | int | None = None, seed: int = 1
) -> Drill:
    """Create a widget that serves new variants, each answered by typing a number or a letter.

    It leaves out written, coding and analysis exercises. Two times in three it looks for a question
    that can bring out one of the mistakes in your last 60 checks. Otherwise it prefers exercises
    that you haven't mastered.

    Parameters
    ----------
    lesson : int or str, optional
        The lesson to practice, as in 6 or "06". By default, the lessons that you have started.
    learner : str or int, optional
        Your id. By default, that of your latest check in this course folder.
    seed : int, default 1
        Seeds the order of the exercises.

    Returns
    -------
    ipywidgets.Widget
        End a cell with it to display the drill.
    """
    scope = STARTED_LESSONS
    if lesson is not None:
        scope = check_choice(get_lesson_key(lesson), LESSONS, "lesson")
    return Drill(scope, None if learner is None else normalize_learner_id(learner), seed)
