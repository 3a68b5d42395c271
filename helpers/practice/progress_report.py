"""The summary of a learner's progress log."""

from collections.abc import Sequence
from dataclasses import dataclass

lazy import pandas as pd

from ..core.display import Block, Printable
from ..core.typing import DataFrame, FilePath
from .catalog import list_exercises
from .exams.results import score_sitting
from .exams.storage import SittingStore, SittingV1
from .learners import normalize_learner_id
from .lessons import LESSONS, LESSONS_AND_EXAMS, MOCK_KEYS
from .log_entries import LogEntry
from .mastery import (
    count_mistakes,
    find_latest_self_marks,
    find_mastered_exercises,
    select_distinct_checks,
)
from .mistakes import all_mistakes
from .progress_log import open_log

EMPTY_PROGRESS_MESSAGE = (
    "Your progress starts with the first answer that you check in an exercise notebook or the "
    "drill. The example on the Start here page doesn't count, and progress is kept only in a "
    "course folder made by `shrinklab start`."
)
BAR_LENGTH = 10
MAX_DISPLAYED_MISTAKES = 5


@dataclass(frozen=True, eq=False, repr=False)
class Progress(Printable):
    """A learner's mastery of each lesson, and their mistakes.

    Attributes
    ----------
    table : pandas.DataFrame
        A row for each lesson and exam. "checked exercises" counts those that are graded
        automatically, of which "tried", "solved" and "mastered" are subsets. "written" counts the
        written exercises that were answered. "own points" sums their latest self-marks, and
        "out of" the points of those rubrics.
    mistakes : pandas.DataFrame
        A row for each mistake made, indexed by name, the most frequent first. "you" is its title,
        "times" its count and "reread" its lesson section.
    sittings : pandas.DataFrame
        A row for each sitting of a mock exam, the oldest first, with its "exam", the date on which
        it "started", its "status", "points" (once submitted), "out of" and "minutes" used.
    """

    table: DataFrame
    mistakes: DataFrame
    sittings: DataFrame

    def _render_blocks(self) -> list[Block]:
        totals = self.table.sum()
        blocks: list[Block] = []
        if totals["tried"] or totals["written"]:
            blocks += self._render_mastery()
        if len(self.sittings):
            blocks += ["Your mock exams:", self.sittings]
        if len(self.mistakes):
            most_frequent = self.mistakes.head(MAX_DISPLAYED_MISTAKES).set_index("you")
            blocks += ["Your commonest mistakes:", most_frequent.rename_axis("You ...")]
        return blocks or [EMPTY_PROGRESS_MESSAGE]

    def _render_mastery(self) -> list[Block]:
        totals = self.table.sum()
        mastered_shares = self.table["mastered"] / self.table["checked exercises"].clip(lower=1)
        bars = [
            ("■" * round(BAR_LENGTH * share)).ljust(BAR_LENGTH, "□") for share in mastered_shares
        ]
        return [
            f"You have mastered {totals['mastered']:g} of {totals['checked exercises']:g} checked "
            "exercises. To master one, get a new variant right at the first check, without "
            "opening its solution.",
            self.table.assign(mastery=bars),
        ]


def progress(learner: str | int | None = None, folder: FilePath | None = None) -> Progress:
    """Summarize your mastery of each lesson, your mock exams and your most frequent mistakes.

    An exercise is solved once any check of it is correct. It is mastered while the latest variant
    that was new to you was correct at its first check, before its solution was opened. A variant
    is not new if you have checked the same problem, or the same attempt in a notebook under any id.
    Running a cell again with the same answer counts once.

    Progress is stored only inside a course folder made by ``shrinklab start``, and not for the
    notebooks in its ``solutions/``. To start afresh, delete ``.shrinklab/progress`` and
    ``.shrinklab/sittings`` there.

    Parameters
    ----------
    learner : str or int, optional
        Count only this id's checks. By default, every id used in the course folder counts.
    folder : str or path-like, optional
        The course folder to read. By default, the one that contains the working directory.

    Returns
    -------
    Progress
        Its `table` has a row for each lesson, `mistakes` for each mistake and `sittings` for each
        sitting of a mock exam.
    """
    log = open_log(folder)
    entries, sittings = log.read_entries(), SittingStore(log.course_directory).read_all()
    if learner is not None:
        learner_id = normalize_learner_id(learner)
        entries = [entry for entry in entries if entry.learner == learner_id]
        sittings = [sitting for sitting in sittings if sitting.learner == learner_id]
    mistake_names = [check.mistake for check in select_distinct_checks(entries)]
    mistake_names += [part.mistake for sitting in sittings for part in sitting.parts.values()]
    return Progress(
        _build_lesson_table(entries),
        _build_mistake_table(mistake_names),
        _build_sitting_table(sittings),
    )


def _build_lesson_table(entries: Sequence[LogEntry]) -> pd.DataFrame:
    tried_ids = {entry.exercise for entry in entries if entry.is_graded_check}
    self_marks = find_latest_self_marks(entries)
    solved_ids = {entry.exercise for entry in entries if entry.status == "correct"}
    mastered_ids = find_mastered_exercises(entries)
    rows = {}
    for key, lesson in LESSONS_AND_EXAMS.items():
        exercises = list_exercises(key)
        auto_graded_ids = {exercise.id for exercise in exercises if not exercise.is_written}
        written_ids = {exercise.id for exercise in exercises if exercise.is_written}
        marks = [self_marks[exercise_id] for exercise_id in written_ids & self_marks.keys()]
        label = f"{key} {lesson.title}" if key in LESSONS else lesson.title
        rows[label] = {
            "checked exercises": len(auto_graded_ids),
            "tried": len(auto_graded_ids & tried_ids),
            "solved": len(auto_graded_ids & solved_ids),
            "mastered": len(auto_graded_ids & mastered_ids),
            "written": len(written_ids & tried_ids),
            "own points": sum(mark.points for mark in marks),
            "out of": sum(mark.max_points for mark in marks),
        }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("lesson")


def _build_mistake_table(mistake_names: Sequence[str | None]) -> pd.DataFrame:
    mistakes = all_mistakes()
    rows = {
        name: (mistakes[name].title, count, str(mistakes[name].section))
        for name, count in count_mistakes(mistake_names).most_common()
    }
    return pd.DataFrame.from_dict(rows, orient="index", columns=["you", "times", "reread"])


def _build_sitting_table(sittings: Sequence[SittingV1]) -> pd.DataFrame:
    rows = []
    for sitting in sittings:
        if sitting.exam not in MOCK_KEYS:  # from a later release
            continue
        result = score_sitting(sitting)
        status = f"{len(result.unmarked_parts)} to mark" if result.unmarked_parts else "marked"
        points = result.points
        if sitting.submitted_at is None:
            status, points = "not submitted", float("nan")
        date, minutes = sitting.started_at.astimezone().date(), round(sitting.elapsed_seconds / 60)
        rows.append((sitting.exam, date, status, points, result.total_points, minutes))
    columns = ["exam", "started", "status", "points", "out of", "minutes"]
    return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="sitting"), columns)
