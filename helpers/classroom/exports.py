"""Scores as CSV: grades.csv, and the gradebook files that Canvas and Moodle import."""

from dataclasses import dataclass, field

from ..core.formatting import format_list
from ..data import get_excel_encoding
from . import statuses
from .assignments import AssignmentItem
from .results import SubmissionResult, list_assignments
from .roster import EMAIL_COLUMNS
from .spreadsheets import format_points, serialize_csv

CANVAS_FILE = "canvas.csv"
MOODLE_FILE = "moodle.csv"


@dataclass
class GradebookRow:
    """One learner's scores by assignment name. `result` supplies the identifying columns."""

    result: SubmissionResult
    scores: dict[str, float | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Gradebook:
    """The scores that are safe to import.

    Attributes
    ----------
    max_scores : dict
        The points possible, by assignment name.
    unmarked_items : list of AssignmentItem
        Written exercises that are not in `max_scores`, because their marking has not begun.
    excluded : list of SubmissionResult
        The results that need the instructor's decision, and have no row.
    """

    max_scores: dict[str, float]
    unmarked_items: list[AssignmentItem]
    rows: list[GradebookRow]
    excluded_results: list[SubmissionResult]

    def format_scores(self, row: GradebookRow) -> list[str]:
        return [format_points(row.scores.get(name)) for name in self.max_scores]


@dataclass(frozen=True)
class GradebookFile:
    """A file to import, and what the instructor must do in the service to import it."""

    name: str
    content: bytes
    instructions: str


def serialize_grades(results: list[SubmissionResult]) -> bytes:
    columns = ["file", "learner", "score", "max_score", "status"]
    if any(result.name for result in results):
        columns.append("name")
    for assignment in list_assignments(results):
        columns += [item.exercise_id for item in assignment.items]
    rows = [columns]
    for result in results:
        cells = {answer.item.exercise_id: format_points(answer.score) for answer in result.answers}
        cells |= {
            "file": result.file,
            "learner": result.learner,
            "score": format_points(result.score),
            "max_score": format_points(result.max_score),
            "status": " | ".join(map(str, result.statuses)) or "ok",
            "name": result.name,
        }
        rows.append([cells.get(column, "") for column in columns])
    return serialize_csv(rows, get_excel_encoding("".join(map("".join, rows))))


def build_gradebook(results: list[SubmissionResult]) -> Gradebook:
    """Select the scores to export, and flag each result that is excluded for a missing mark."""
    unmarked_items = _find_unmarked_items(results)
    max_scores = {
        assignment.name: sum(item.points for item in assignment.items if item not in unmarked_items)
        for assignment in list_assignments(results)
    }
    rows: dict[str, GradebookRow] = {}
    excluded_results = []
    for result in results:
        unmarked_exercise_ids = [
            answer.item.exercise_id
            for answer in result.answers
            if answer.needs_mark and answer.item not in unmarked_items
        ]
        if unmarked_exercise_ids:
            result.statuses.append(statuses.NOT_MARKED.format(exercises=unmarked_exercise_ids))
        if result.assignment and _is_exportable(result):
            row = rows.setdefault(result.canonical_id, GradebookRow(result))
            row.scores[result.assignment.name] = result.score
        else:
            excluded_results.append(result)
    return Gradebook(
        max_scores, unmarked_items, [rows[key] for key in sorted(rows)], excluded_results
    )


def _find_unmarked_items(results: list[SubmissionResult]) -> list[AssignmentItem]:
    """Return the items with an answer that needs a mark, and no mark but default zeros."""
    answers = [answer for result in results for answer in result.answers]
    marked_items = {
        answer.item
        for answer in answers
        if not answer.needs_mark and (answer.score or not answer.is_skipped)
    }
    pending_items = dict.fromkeys(answer.item for answer in answers if answer.needs_mark)
    return [item for item in pending_items if item not in marked_items]


def _is_exportable(result: SubmissionResult) -> bool:
    if not result.answers or any(status.blocks_export for status in result.statuses):
        return False
    # A gradebook has no status column, so a zero caused by a faulty file would look earned.
    return bool(result.score) or result.statuses in ([], [statuses.BLANK])


def create_canvas_file(gradebook: Gradebook) -> GradebookFile:
    """Canvas matches a row by ID, then SIS User ID, then SIS Login ID in exact letter case."""
    table = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *gradebook.max_scores],
        ["Points Possible", "", "", "", "", *map(format_points, gradebook.max_scores.values())],
    ]
    for row in gradebook.rows:
        result, member = row.result, row.result.member
        # Another roster's "ID" column is not Canvas's, and could identify a different student.
        if member and member.is_from_canvas:
            ids = [member.get_field(column) for column in ("id", "sisuserid", "sisloginid")]
        else:
            ids = ["", "", result.learner_spelling]
        section = member.get_field("section") if member else ""
        name = result.name or result.learner_spelling
        table.append([name, *ids, section, *gradebook.format_scores(row)])
    instructions = (
        f"Before you import {CANVAS_FILE}, set the points in Canvas to "
        f"{_format_max_scores(gradebook)}. An import does not change an existing assignment's."
    )
    if not all(row.result.member and row.result.member.is_from_canvas for row in gradebook.rows):
        instructions += (
            " Canvas matches login ids by exact letter case. If it does not find a student, grade "
            "again with its gradebook export as the roster."
        )
    return GradebookFile(CANVAS_FILE, serialize_csv(table), instructions)


def create_moodle_file(gradebook: Gradebook) -> GradebookFile:
    """Moodle matches rows by one column, which the instructor maps to a user field."""
    identifiers = [_get_moodle_identifiers(row.result) for row in gradebook.rows]
    table = [["Learner", "ID number", "Email address", *gradebook.max_scores]]
    for row, row_identifiers in zip(gradebook.rows, identifiers, strict=True):
        table.append([*row_identifiers, *gradebook.format_scores(row)])
    mapping_instruction = '"Learner" to username'
    if all(email for _, _, email in identifiers):
        mapping_instruction = '"Email address" to useremail'
    elif all(id_number for _, id_number, _ in identifiers):
        mapping_instruction += (
            ', or "ID number" to useridnumber if that column has Moodle\'s ID numbers'
        )
    instructions = (
        f"Before you import {MOODLE_FILE}, set the maximum grade in Moodle to "
        f"{_format_max_scores(gradebook)}. An import does not set it, and a new item is out of "
        f"100. When you import, map {mapping_instruction}."
    )
    return GradebookFile(MOODLE_FILE, serialize_csv(table), instructions)


def _get_moodle_identifiers(result: SubmissionResult) -> tuple[str, str, str]:
    """Return the username, ID number and email. Without roster columns, the id supplies them."""
    member, spelling = result.member, result.learner_spelling
    if member and not member.fields.keys().isdisjoint(["idnumber", *EMAIL_COLUMNS]):
        return result.learner, member.get_field("idnumber"), member.get_field(*EMAIL_COLUMNS)
    return (result.learner, "", spelling) if "@" in spelling else (result.learner, spelling, "")


def _format_max_scores(gradebook: Gradebook) -> str:
    scores = [f"{format_points(score)} for {name}" for name, score in gradebook.max_scores.items()]
    return format_list(scores, max_items=len(scores))
