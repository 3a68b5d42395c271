"""Scoring of one submission: identify its learner, select the records that count, grade them."""

from collections import Counter
from dataclasses import replace
from functools import cache

from ..core.errors import InputError
from ..practice import DEFAULT_LEARNER, Record, grade_record, list_exercises, normalize_learner_id
from . import statuses
from .assignments import Assignment, AssignmentItem, create_practice_assignment
from .results import ScoredAnswer, SubmissionResult
from .source import has_answer, parse_answer_literal
from .spreadsheets import format_points
from .submissions import CodeCell, Submission


def score_submission(submission: Submission, assignment: Assignment | None) -> SubmissionResult:
    """Score against `assignment` or, if it is None, against the notebook's own lesson."""
    assignment = assignment or _infer_practice_assignment(submission)
    result = SubmissionResult(submission.file, assignment, statuses=list(submission.statuses))
    if not submission.is_notebook:
        return result
    expected_name = assignment.name if assignment and not assignment.is_practice else None
    records = [record for record in submission.records if record.assignment == expected_name]
    _identify_learner(result, submission.typed_id, records or submission.records)
    if assignment and records:
        for item, record in _select_records(result, assignment, records).items():
            result.answers.append(_score_answer(result, item, record, submission.cells))
        _flag_unexecuted_and_unreadable_answers(result)
        _flag_answers_to_earlier_id(result)
        if not result.statuses and not result.has_attempts:
            result.statuses.append(statuses.BLANK)
    elif submission.records and not records:
        if actual_name := submission.records[-1].assignment:
            result.statuses.append(statuses.WRONG_ASSIGNMENT.format(name=actual_name))
        else:
            result.statuses.append(statuses.PRACTICE_NOTEBOOK)
        if expected_name is None:
            result.assignment = None
    elif not result.statuses:
        has_exercises = assignment and submission.exercise_ids
        result.statuses.append(statuses.NO_OUTPUTS if has_exercises else statuses.NO_EXERCISES)
    return result


@cache
def _index_practice_assignments() -> dict[str, Assignment]:
    """Map each exercise id to the practice assignment of its lesson."""
    lessons = {exercise.lesson for exercise in list_exercises()}
    assignments = map(create_practice_assignment, lessons)
    return {item.exercise_id: assignment for assignment in assignments for item in assignment.items}


def _infer_practice_assignment(submission: Submission) -> Assignment | None:
    """Return the lesson that has most of the notebook's exercises, whatever the file's name."""
    assignments_by_exercise_id = _index_practice_assignments()
    counts = Counter(
        assignments_by_exercise_id[exercise_id]
        for exercise_id in dict.fromkeys(submission.exercise_ids)
        if exercise_id in assignments_by_exercise_id
    )
    return counts.most_common(1)[0][0] if counts else None


def _get_latest_record(records: list[Record]) -> Record:
    """Return the record with the latest time. A tie goes to the last in the notebook."""
    return max(reversed(records), key=lambda record: record.time)


def _identify_learner(
    result: SubmissionResult, typed_spelling: str | None, records: list[Record]
) -> None:
    """Use the typed id if any record has it, and otherwise the id of the latest answer."""
    typed_id = normalize_learner_id(typed_spelling) if typed_spelling else ""
    non_blank_records = [record for record in records if not record.is_blank] or records
    identified_records = [
        record for record in non_blank_records if record.learner != DEFAULT_LEARNER
    ]
    is_typed_id_recorded = any(record.learner == typed_id for record in records)
    if typed_id == DEFAULT_LEARNER and identified_records:
        is_typed_id_recorded = False

    if is_typed_id_recorded or not records:
        result.learner, result.learner_spelling = typed_id, typed_spelling or ""
    else:
        recorded_id = _get_latest_record(identified_records or non_blank_records).learner
        result.learner = result.learner_spelling = recorded_id
        if typed_id not in ("", DEFAULT_LEARNER):
            result.statuses.append(statuses.ID_CHANGED.format(typed=typed_id, recorded=recorded_id))
            return
    if result.learner == DEFAULT_LEARNER and records:
        result.statuses.append(statuses.DEFAULT_ID)


def _select_records(
    result: SubmissionResult, assignment: Assignment, records: list[Record]
) -> dict[AssignmentItem, Record | None]:
    """Return the learner's latest non-blank record of each item, and flag items that lack one."""
    record_by_item: dict[AssignmentItem, Record | None] = {}
    unrecorded_exercises, other_variant_exercises, other_id_exercises = [], [], []
    other_learner_ids = set()
    for item in assignment.items:
        item_records = [record for record in records if record.exercise == item.exercise_id]
        non_blank_records = [record for record in item_records if not record.is_blank]
        own_records = [record for record in non_blank_records if record.learner == result.learner]
        valid_records = [
            record
            for record in own_records
            if assignment.is_practice or (record.attempt == 0 and record.version == item.version)
        ]
        record_by_item[item] = _get_latest_record(valid_records) if valid_records else None
        if not item_records:
            unrecorded_exercises.append(item.exercise_id)
        elif own_records and not valid_records:
            other_variant_exercises.append(item.exercise_id)
        elif non_blank_records and not own_records:
            other_id_exercises.append(item.exercise_id)
            other_learner_ids |= {repr(record.learner) for record in non_blank_records}
    for status, exercise_ids in [
        (statuses.INCOMPLETE, unrecorded_exercises),
        (statuses.MISMATCHED_VARIANT, other_variant_exercises),
        (statuses.MISMATCHED_IDS, other_id_exercises),
    ]:
        if exercise_ids:
            result.statuses.append(
                status.format(exercises=exercise_ids, ids=sorted(other_learner_ids))
            )
    return record_by_item


def _score_answer(
    result: SubmissionResult, item: AssignmentItem, record: Record | None, cells: list[CodeCell]
) -> ScoredAnswer:
    answer = ScoredAnswer(item, score=0)
    if record is not None:
        try:
            question, verdict = grade_record(record)
        except InputError as error:
            result.statuses.append(statuses.BAD_RECORD.format(error=f"{item.exercise_id}: {error}"))
        else:
            score = item.points if verdict.correct else 0
            answer = ScoredAnswer(
                item, score, record.answer, question, verdict, earlier_id=record.earlier_id
            )
    answer.has_unexecuted_edit = _has_unexecuted_edit(answer, record, cells)
    if item.is_written and not answer.is_skipped:
        answer.score = None
    return answer


def _has_unexecuted_edit(
    answer: ScoredAnswer, selected_record: Record | None, cells: list[CodeCell]
) -> bool:
    """Return whether a cell's source has an answer that differs from the one in its output."""
    for cell in cells:
        if len(cell.records) != 1 or cell.records[0].exercise != answer.item.exercise_id:
            continue
        record = cell.records[0]
        if record.is_blank and selected_record is None and has_answer(cell.source):
            return True
        if record is selected_record and answer.question:
            record_from_source = answer.question.create_record(parse_answer_literal(cell.source))
            if not record_from_source.is_blank and record_from_source.answer != record.answer:
                return True
    return False


def _flag_unexecuted_and_unreadable_answers(result: SubmissionResult) -> None:
    """Flag unexecuted and unreadable answers, which would otherwise look like wrong ones."""
    unexecuted_exercise_ids = [
        answer.item.exercise_id for answer in result.answers if answer.has_unexecuted_edit
    ]
    unreadable_exercise_ids = [
        answer.item.exercise_id
        for answer in result.answers
        if answer.is_unreadable and answer.item.exercise.kind != "code"
    ]
    if unexecuted_exercise_ids:
        result.statuses.append(statuses.NOT_RUN.format(exercises=unexecuted_exercise_ids))
    if unreadable_exercise_ids:
        result.statuses.append(statuses.UNREADABLE_ANSWER.format(exercises=unreadable_exercise_ids))


def _flag_answers_to_earlier_id(result: SubmissionResult) -> None:
    """Flag wrong answers that are correct for the id that the learner used before."""
    answers = [answer for answer in result.answers if _is_correct_for_earlier_id(answer)]
    if answers:
        earlier_score = (result.score or 0) + sum(answer.item.points for answer in answers)
        result.statuses.append(
            statuses.OLD_ANSWERS.format(
                ids=sorted({repr(answer.earlier_id) for answer in answers}),
                exercises=[answer.item.exercise_id for answer in answers],
                score=format_points(earlier_score),
            )
        )


def _is_correct_for_earlier_id(answer: ScoredAnswer) -> bool:
    if answer.question is None or answer.earlier_id is None or answer.score != 0:
        return False
    earlier_variant = replace(answer.question, learner=answer.earlier_id)
    return bool(earlier_variant.grade(answer.value).correct)
