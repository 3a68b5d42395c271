"""Merging of the instructor's marks, and their application to the written answers."""

import hashlib
import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from ..core.errors import InputError
from ..practice import normalize_learner_id
from .ledger import ImportedCell, compute_digest
from .mark_sheets import COLUMNS, GRADED_COLUMNS, KEY_PREFIX, MarkRow, parse_mark
from .results import ScoredAnswer, SubmissionResult
from .spreadsheets import format_points, serialize_csv

SKIPPED_ANSWER_TEXT = "(no answer)"
UNEXECUTED_ANSWER_TEXT = "(typed, but not run: see the notebook)"
MAX_ANSWER_CHARACTERS = 1000  # the class page has the full text


@dataclass
class WrittenAnswerGroup:
    """The written answers with one key. There are several only if a file is duplicated."""

    learner: str
    answers: list[ScoredAnswer]


class MarkBook:
    """The marks of one grading run, by the key of the answer that each belongs to.

    Parameters
    ----------
    results : list of SubmissionResult
        The scored submissions, whose written answers `apply_marks` updates.
    rows : list of MarkRow
        The current rows of marks.csv.
    imported_cells : list of ImportedCell
        The cells of marks.csv that earlier runs imported from other sheets.
    """

    def __init__(
        self,
        results: list[SubmissionResult],
        rows: list[MarkRow],
        imported_cells: list[ImportedCell],
    ) -> None:
        self._groups_by_key: dict[str, WrittenAnswerGroup] = {}
        self._keys_by_learner_and_exercise: dict[tuple[str, str], set[str]] = defaultdict(set)
        for result in results:
            for answer in result.answers:
                if answer.item.is_written:
                    key = compute_answer_key(result, answer)
                    group = self._groups_by_key.setdefault(
                        key, WrittenAnswerGroup(result.learner, [])
                    )
                    group.answers.append(answer)
                    for learner in (
                        result.member.spelling_by_alias if result.member else [result.learner]
                    ):
                        self._keys_by_learner_and_exercise[learner, answer.item.exercise_id].add(
                            key
                        )
        self._rows = self._index_rows(rows)
        self._imported_cells = {
            (cell.key, cell.column): cell for cell in imported_cells if cell.key in self._rows
        }

    @property
    def imported_cells(self) -> list[ImportedCell]:
        return list(self._imported_cells.values())

    @property
    def unmatched_rows(self) -> list[MarkRow]:
        """The rows that the instructor filled in for an answer that is not in this run."""
        return [
            row
            for key, row in self._rows.items()
            if key not in self._groups_by_key and self._has_instructor_input(key, row)
        ]

    def import_sheet(self, rows: list[MarkRow], path: Path) -> None:
        """Merge the `rows` of the sheet at `path`, or raise if they conflict with marks.csv."""
        path_digest = compute_digest(bytes(path.resolve()))
        for key, incoming_row in self._index_rows(rows).items():
            current_row = self._rows.setdefault(key, incoming_row)
            for column in GRADED_COLUMNS:
                if value := incoming_row.get_cell(column):
                    cell = ImportedCell(key=key, column=column, value=value, source=path_digest)
                    self._import_cell(cell, current_row, incoming_row)
            _fill_added_columns(current_row, incoming_row)

    def apply_marks(self) -> None:
        """Set the score and the comment of each written answer that has a row."""
        for key in self._rows.keys() & self._groups_by_key.keys():
            row = self._rows[key]
            for answer in self._groups_by_key[key].answers:
                answer.comment = row.get_cell("comment")
                if mark := row.get_cell("mark"):
                    answer.score = float(mark)

    def serialize(self) -> bytes | None:
        """Return marks.csv, with the unmatched rows last, or None if it would have no rows."""
        rows = [self._create_sheet_row(key, group) for key, group in self._groups_by_key.items()]
        rows.sort(key=lambda row: (row["exercise"], row["learner"]))
        rows += [row.cells for row in self.unmatched_rows]
        if not rows:
            return None
        columns = list(dict.fromkeys([*COLUMNS, *(name for row in rows for name in row)]))
        table = [columns, *([row.get(name, "") for name in columns] for row in rows)]
        return serialize_csv(table, "utf-8-sig")

    def _index_rows(self, rows: list[MarkRow]) -> dict[str, MarkRow]:
        """Index one sheet by key, normalizing its marks and combining rows that share a key."""
        rows_by_key: dict[str, MarkRow] = {}
        for row in rows:
            key = self._find_key(row)
            if key in self._groups_by_key and row.get_cell("mark"):
                answer = self._groups_by_key[key].answers[0]
                row.cells["mark"] = format_points(parse_mark(row, answer.item.points))
            if _has_zero_for_skipped_answer(row) and not self._is_skipped(key):
                row.cells["mark"] = ""  # the learner has since answered
            first_row = rows_by_key.setdefault(key, row)
            for column in GRADED_COLUMNS:
                if self._is_empty_or_default_zero(key, first_row, column):
                    first_row.cells[column] = row.get_cell(column) or first_row.get_cell(column)
                is_cell_different = row.get_cell(column) != first_row.get_cell(column)
                if is_cell_different and not self._is_empty_or_default_zero(key, row, column):
                    raise _create_conflict_error(column, first_row, row)
            _fill_added_columns(first_row, row)
        return rows_by_key

    def _find_key(self, row: MarkRow) -> str:
        """Return the row's key, or its answer's, or else a substitute from its other cells."""
        if key := row.get_cell("key"):
            return key
        learner = normalize_learner_id(row.get_cell("learner")) if row.get_cell("learner") else ""
        exercise_id = row.get_cell("exercise").lower()
        keys = self._keys_by_learner_and_exercise.get((learner, exercise_id), set())
        return next(iter(keys)) if len(keys) == 1 else f"{learner}/{exercise_id}"

    def _is_skipped(self, key: str) -> bool:
        return key in self._groups_by_key and self._groups_by_key[key].answers[0].is_skipped

    def _is_empty_or_default_zero(self, key: str, row: MarkRow, column: str) -> bool:
        """Return whether a cell is empty or is the default zero of a skipped answer."""
        value = row.get_cell(column)
        return not value or (column == "mark" and value == "0" and self._is_skipped(key))

    def _has_instructor_input(self, key: str, row: MarkRow) -> bool:
        has_graded_cell = any(
            not self._is_empty_or_default_zero(key, row, column) for column in GRADED_COLUMNS
        )
        return has_graded_cell or any(_get_added_cells(row).values())

    def _import_cell(self, cell: ImportedCell, current_row: MarkRow, incoming_row: MarkRow) -> None:
        """Three-way merge, whose base is the value that was last imported from the same sheet."""
        current_value = current_row.get_cell(cell.column)
        last_imported_cell = self._imported_cells.get((cell.key, cell.column))
        last_imported_value = (
            last_imported_cell.value
            if last_imported_cell and last_imported_cell.source == cell.source
            else None
        )
        if current_value not in (cell.value, last_imported_value):
            if self._is_empty_or_default_zero(cell.key, incoming_row, cell.column):
                return
            if last_imported_value is not None or not self._is_empty_or_default_zero(
                cell.key, current_row, cell.column
            ):
                raise _create_conflict_error(cell.column, current_row, incoming_row)
        current_row.cells[cell.column] = cell.value
        self._imported_cells[cell.key, cell.column] = cell

    def _create_sheet_row(self, key: str, group: WrittenAnswerGroup) -> dict[str, str]:
        answer = group.answers[0]
        cells = {
            "learner": group.learner,
            "exercise": answer.item.exercise_id,
            "mark": format_points(answer.score),
            "out_of": format_points(answer.item.points),
            "comment": answer.comment,
            "answer": _summarize_answer(answer),
            "key": key,
        }
        return cells | _get_added_cells(self._rows[key]) if key in self._rows else cells


def compute_answer_key(result: SubmissionResult, answer: ScoredAnswer) -> str:
    """Hash the assignment, learner, exercise and text, so that a mark applies to only that text."""
    assert result.assignment
    fields = [result.assignment.name, result.learner, answer.item.exercise_id, answer.value]
    return KEY_PREFIX + hashlib.sha256(json.dumps(fields).encode()).hexdigest()[:12]


def _summarize_answer(answer: ScoredAnswer) -> str:
    if not answer.is_attempted:
        return SKIPPED_ANSWER_TEXT if answer.is_skipped else UNEXECUTED_ANSWER_TEXT
    return " ".join(str(answer.value).split())[:MAX_ANSWER_CHARACTERS]


def _has_zero_for_skipped_answer(row: MarkRow) -> bool:
    return row.get_cell("answer") == SKIPPED_ANSWER_TEXT and row.get_cell("mark") == "0"


def _get_added_cells(row: MarkRow) -> dict[str, str]:
    return {name: value for name, value in row.cells.items() if name not in COLUMNS}


def _fill_added_columns(target_row: MarkRow, source_row: MarkRow) -> None:
    for name, value in _get_added_cells(source_row).items():
        target_row.cells[name] = target_row.get_cell(name) or value


def _create_conflict_error(column: str, first_row: MarkRow, second_row: MarkRow) -> InputError:
    values = (first_row.get_cell(column), second_row.get_cell(column))
    first_text = repr(values[0]) if values[0] else "a cleared cell"
    return InputError(
        f"{first_row.get_cell('learner')} has two different {column}s for "
        f"{first_row.get_cell('exercise')}: {first_text} in {first_row.location}, and "
        f"{values[1]!r} in {second_row.location}. Nothing was written.",
        parameter=column,
        value=values,
        row=second_row.row_number,
        hint="Make them agree, and grade again.",
    )
