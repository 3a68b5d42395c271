"""Exercises, their grading, and the learner's progress."""

lazy from .browser_files import BROWSER_FILES
lazy from .cards.anki import export_cards, format_anki_file
lazy from .cards.deck import list_cards
lazy from .catalog import Exercise, exercise_ids, get_exercise, list_exercises
lazy from .cells import (
    CHECK_PATTERN,
    QUESTION_PATTERN,
    create_blank_notebook,
    create_code_cell,
    create_exercise_cells,
    create_learner_cell,
    create_markdown_cell,
)
lazy from .drill_selection import DRILL_KINDS
lazy from .exams.listing import list_exams
lazy from .exams.paper import EXAM_KEYS, Outcome, get_paper
lazy from .exams.results import score_exam
lazy from .exams.sitting import create_parts
lazy from .exams.views import create_marking_guide_view, create_paper_view, format_omitted_subjects
lazy from .grading import Verdict, is_placeholder
lazy from .learners import DEFAULT_LEARNER, WEBSITE_LEARNER, normalize_learner_id
lazy from .lessons import (
    CONTENT_DIRECTORY,
    EXAMS,
    LESSONS,
    LESSONS_AND_EXAMS,
    MOCK_KEYS,
    Section,
    get_lesson_key,
)
lazy from .mistakes import Mistake, all_mistakes
lazy from .notebook.drill_widget import drill
lazy from .notebook.mock_exam import start_exam
lazy from .notebook.outputs import publish_output
lazy from .notebook.question import Question
lazy from .notebook.question_factory import exercise
lazy from .progress_log import STATE_DIRECTORY_NAME, find_course_directory
lazy from .progress_report import progress
lazy from .progress_transfer import export_progress, import_progress
lazy from .records import ANSWER_MIME_TYPE, Record, read_records
lazy from .rendering import INFO_COLOR, render_card, render_markdown
lazy from .rubrics import format_example_answers, sum_points
lazy from .variants import Variant, grade_record

__all__ = [
    "ANSWER_MIME_TYPE",
    "BROWSER_FILES",
    "CHECK_PATTERN",
    "CONTENT_DIRECTORY",
    "DEFAULT_LEARNER",
    "DRILL_KINDS",
    "EXAMS",
    "EXAM_KEYS",
    "INFO_COLOR",
    "LESSONS",
    "LESSONS_AND_EXAMS",
    "MOCK_KEYS",
    "QUESTION_PATTERN",
    "STATE_DIRECTORY_NAME",
    "WEBSITE_LEARNER",
    "Exercise",
    "Mistake",
    "Outcome",
    "Question",
    "Record",
    "Section",
    "Variant",
    "Verdict",
    "all_mistakes",
    "create_blank_notebook",
    "create_code_cell",
    "create_exercise_cells",
    "create_learner_cell",
    "create_markdown_cell",
    "create_marking_guide_view",
    "create_paper_view",
    "create_parts",
    "drill",
    "exercise",
    "exercise_ids",
    "export_cards",
    "export_progress",
    "find_course_directory",
    "format_anki_file",
    "format_example_answers",
    "format_omitted_subjects",
    "get_exercise",
    "get_lesson_key",
    "get_paper",
    "grade_record",
    "import_progress",
    "is_placeholder",
    "list_cards",
    "list_exams",
    "list_exercises",
    "normalize_learner_id",
    "progress",
    "publish_output",
    "read_records",
    "render_card",
    "render_markdown",
    "score_exam",
    "start_exam",
    "sum_points",
]
