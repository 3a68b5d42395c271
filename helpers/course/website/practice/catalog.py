"""What the scripts know of every lesson, exam and mistake. static/catalog.js has the types."""

from collections.abc import Collection

from ....practice import (
    DRILL_KINDS,
    EXAM_KEYS,
    LESSONS,
    LESSONS_AND_EXAMS,
    MOCK_KEYS,
    Outcome,
    Section,
    all_mistakes,
    get_exercise,
    get_paper,
    list_exercises,
)
from ..cells import redirect_notebook_link
from ..data_scripts import Json


def create_catalog(exported_keys: Collection[str], variant_count: int) -> Json:
    """`exported_keys` are the lessons and exams that have `variant_count` variants in the build."""
    return {
        "lessons": [_create_lesson_entry(key, key in exported_keys) for key in LESSONS_AND_EXAMS],
        "exams": [
            _create_exam_entry(
                key, variant_count if key in exported_keys and key in MOCK_KEYS else 0
            )
            for key in EXAM_KEYS
        ],
        "mistakes": {
            name: {"title": mistake.title, "section": _create_section_entry(mistake.section)}
            for name, mistake in all_mistakes().items()
        },
    }


def format_lesson_label(key: str) -> str:
    title = LESSONS_AND_EXAMS[key].title
    return f"Lesson {int(key)}: {title}" if key in LESSONS else title


def _create_section_entry(section: Section) -> Json:
    return {"text": str(section), "link": redirect_notebook_link(section.link)}


def _create_lesson_entry(key: str, is_exported: bool) -> dict[str, Json]:
    lesson, exercises = LESSONS_AND_EXAMS[key], list_exercises(key)
    drill_ids = [exercise.id for exercise in exercises if exercise.kind in DRILL_KINDS]
    return {
        "key": key,
        "chapter": lesson.name,
        "label": format_lesson_label(key),
        "path": f"exercises/{lesson.name}.html",
        "exercises": [
            {"id": exercise.id, "title": exercise.title, "isWritten": exercise.is_written}
            for exercise in exercises
        ],
        "drillIds": drill_ids if is_exported and key in LESSONS else [],
    }


def _create_exam_entry(key: str, paper_count: int) -> Json:
    paper = get_paper(key)
    parts = {label: part for label, _, part in paper.iterate_parts()}
    tested_outcomes = {part.outcome for part in parts.values()}
    return {
        "key": key,
        "title": paper.title,
        "durationMinutes": paper.duration_minutes,
        "paperCount": paper_count,
        "outcomes": [outcome.value for outcome in Outcome if outcome in tested_outcomes],
        "parts": [
            {
                "label": label,
                "id": part.exercise.id,
                "version": get_exercise(part.exercise.id).version,
                "points": part.exercise.points,
                "isWritten": part.exercise.is_written,
                "outcome": part.outcome.value,
                "sections": [_create_section_entry(section) for section in part.sections],
            }
            for label, part in parts.items()
        ],
    }
