"""The entry point of the exercises."""

from ..attempts import find_current_attempt
from ..catalog import get_exercise
from ..learners import DEFAULT_LEARNER, normalize_learner_id
from ..progress_log import get_question_log
from .question import Question
from .syntax_hints import register_syntax_hint_hook


def exercise(
    id: str,
    learner: str | int = DEFAULT_LEARNER,
    attempt: int | None = None,
    assignment: str | None = None,
    *,
    version: int | None = None,
    hints: bool = True,
    solutions: bool = True,
    verdicts: bool = True,
) -> Question:
    """Draw a learner's variant of an exercise.

    The same id, learner, attempt and assignment give the same question on every platform.

    Parameters
    ----------
    id : str
        One of `h.exercise_ids()`.
    learner : str or int, default "your-id"
        The learner's id, which seeds the numbers. Letter case and outer spaces don't matter.
    attempt : int, optional
        The variant's number, from 0 to 10⁹. By default 0 or, in a course folder, the one that
        `Question.another` last drew there.
    assignment : str, optional
        The name of the assignment, which also seeds the numbers.
    version : int, optional
        The version of the exercise. By default, the newest.
    hints, solutions, verdicts : bool, default True
        Whether each is shown. An assignment may turn them off.

    Returns
    -------
    Question
        End a cell with it to display the prompt, and answer with its `check` method.
    """
    register_syntax_hint_hook()
    definition = get_exercise(id, version)
    learner_id = normalize_learner_id(learner)
    is_attempt_from_log = attempt is None and assignment is None
    if is_attempt_from_log:
        log = get_question_log(learner_id, definition.id)
        attempt = find_current_attempt(log.read_entries(definition.id))
    return Question(
        definition,
        learner_id,
        0 if attempt is None else attempt,
        assignment,
        hints,
        solutions,
        verdicts,
        is_attempt_from_log=is_attempt_from_log,
    )
