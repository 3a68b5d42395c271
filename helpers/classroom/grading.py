"""The grading of a class, from its submissions to the instructor's files."""

from pathlib import Path

from ..core.errors import InputError
from ..core.files import CHOOSE_OTHER_OUTPUT_HINT, OutputWriter, lock_directory
from .assignments import load_assignment
from .exports import (
    CANVAS_FILE,
    MOODLE_FILE,
    build_gradebook,
    create_canvas_file,
    create_moodle_file,
    serialize_grades,
)
from .feedback import render_pages
from .identity import drop_redundant_checkpoints, flag_duplicate_ids, match_roster
from .ledger import FEEDBACK_DIRECTORY, MARKS_FILE, Ledger, load_ledger
from .manual_marks import MarkBook
from .mark_sheets import read_mark_sheet
from .results import SubmissionResult
from .roster import RosterMember, read_roster
from .scoring import score_submission
from .submissions import read_submissions
from .summary import GradingSummary
lazy from .execution import execute_submissions

GRADES_FILE = "grades.csv"
GRADEBOOK_FACTORIES = {CANVAS_FILE: create_canvas_file, MOODLE_FILE: create_moodle_file}


def grade_submissions(
    submissions: Path,
    output_directory: Path,
    *,
    assignment: Path | None = None,
    roster: Path | None = None,
    id_column: str | None = None,
    marks: Path | None = None,
    canvas: bool = False,
    moodle: bool = False,
    rerun: bool = False,
    time_limit: float = 120,
    memory_limit: float = 2000,
) -> GradingSummary:
    """Score the answers recorded in saved notebooks, and write the grades and feedback.

    Parameters
    ----------
    submissions : Path
        A directory, a zip (up to 4,000 MB unpacked and 50,000 files) or one notebook. A file over
        200 MB is reported and not read.
    output_directory : Path
        Receives grades.csv, marks.csv, class.html and feedback/. Marks already in its marks.csv are
        counted. Any other output that was edited is first copied to a name with "_edited_" in it.
    assignment : Path, optional
        The JSON file from `write_assignment`. Without it, each of the course's own exercise
        notebooks is scored out of its whole lesson, and an answer to any variant counts.
    roster : Path, optional
        The class list, as CSV or Excel. An email address also matches the part before its "@".
    id_column : str, optional
        The roster's column of learner ids. The default is the one with most of the submitted ids.
    marks : Path, optional
        Another sheet to merge into marks.csv, with the columns learner, exercise and mark. It may
        correct its own earlier marks. Any other difference between the two sheets is an error.
    canvas, moodle : bool
        Whether to write canvas.csv, and moodle.csv. One that already exists is always updated.
    rerun : bool
        Whether first to execute notebooks that lack outputs. This runs learners' code with the
        user's own permissions.
    time_limit : float
        Seconds for each notebook under `rerun`. A cell is interrupted after half of it.
    memory_limit : float
        Megabytes for each notebook under `rerun`.

    Returns
    -------
    GradingSummary
        The results and what the instructor should do next.
    """
    _check_output_directory(output_directory, submissions)
    marks_path = output_directory / MARKS_FILE
    if marks and _is_same_file(marks, marks_path):
        marks = None
    input_paths = [path for path in (assignment, roster, marks) if path]
    is_requested_by_file_name = {CANVAS_FILE: canvas, MOODLE_FILE: moodle}
    gradebook_file_names = _select_gradebook_files(
        is_requested_by_file_name, output_directory, input_paths
    )
    writer = OutputWriter([submissions, *input_paths])
    writer.check_outputs(
        output_directory / name for name in (GRADES_FILE, MARKS_FILE, *gradebook_file_names)
    )
    loaded_assignment = load_assignment(assignment) if assignment else None

    loaded_submissions = read_submissions(submissions, exclude=[output_directory, *input_paths])
    if rerun:
        loaded_submissions = execute_submissions(loaded_submissions, time_limit, memory_limit)
    results = [score_submission(submission, loaded_assignment) for submission in loaded_submissions]
    results = drop_redundant_checkpoints(results)
    if not results:
        raise InputError(f"There is nothing to grade in {submissions}.", value=submissions)
    unscored_members = _apply_roster(results, roster, id_column) if roster else []
    flag_duplicate_ids(results)

    # Marks are read only now, so that those saved during the scoring are counted.
    with lock_directory(output_directory):
        ledger = load_ledger(output_directory)
        mark_book = _merge_marks(results, ledger, marks, writer)
        summary = GradingSummary(
            output_directory, results, unscored_members, mark_book.unmatched_rows
        )
        if marks is None and marks_path.with_suffix(".xlsx").exists():
            summary.unread_workbook = marks_path.with_suffix(".xlsx")
        sheets = _create_sheets(summary, mark_book, gradebook_file_names)
        summary.backup_names = ledger.write_outputs(sheets | render_pages(summary), writer)
    return summary


def _check_output_directory(output_directory: Path, submissions: Path) -> None:
    if submissions.resolve() in (
        output_directory.resolve(),
        (output_directory / FEEDBACK_DIRECTORY).resolve(),
    ):
        message = f"The output would be written among the submissions in {submissions}."
        raise InputError(message, value=output_directory, hint=CHOOSE_OTHER_OUTPUT_HINT)


def _is_same_file(first: Path, second: Path) -> bool:
    return first.exists() and second.exists() and first.samefile(second)


def _select_gradebook_files(
    is_requested_by_file_name: dict[str, bool], output_directory: Path, input_paths: list[Path]
) -> list[str]:
    """Add to the requested files any from an earlier run, which must not be imported stale."""
    names = []
    for name, is_requested in is_requested_by_file_name.items():
        path = output_directory / name
        is_input_file = any(_is_same_file(path, input_path) for input_path in input_paths)
        if is_requested or (path.exists() and not is_input_file):
            names.append(name)
    return names


def _apply_roster(
    results: list[SubmissionResult], path: Path, id_column: str | None
) -> list[RosterMember]:
    """Match `results` with the roster at `path`, and return its members who have no score."""
    submitted_ids = {result.learner for result in results if result.has_learner_id}
    members = read_roster(path, submitted_ids, id_column)
    match_roster(results, members)
    scored_ids = {result.canonical_id for result in results if result.answers}
    return [member for member in members if member.id not in scored_ids]


def _merge_marks(
    results: list[SubmissionResult],
    ledger: Ledger,
    other_sheet_path: Path | None,
    writer: OutputWriter,
) -> MarkBook:
    marks_path = ledger.directory / MARKS_FILE
    rows = read_mark_sheet(marks_path) if writer.read_for_update(marks_path) else []
    mark_book = MarkBook(results, rows, ledger.imported_cells)
    if other_sheet_path:
        mark_book.import_sheet(read_mark_sheet(other_sheet_path), other_sheet_path)
    mark_book.apply_marks()
    ledger.imported_cells = mark_book.imported_cells
    return mark_book


def _create_sheets(
    summary: GradingSummary, mark_book: MarkBook, gradebook_file_names: list[str]
) -> dict[str, bytes]:
    """Return the CSV files by name, and record them in `summary`."""
    if gradebook_file_names:  # first, because it adds statuses that grades.csv shows
        summary.gradebook = gradebook = build_gradebook(summary.results)
        summary.gradebook_files = [
            GRADEBOOK_FACTORIES[name](gradebook) for name in gradebook_file_names
        ]
    sheets = {GRADES_FILE: serialize_grades(summary.results)}
    if marks_sheet := mark_book.serialize():
        sheets[MARKS_FILE] = marks_sheet
    sheets |= {file.name: file.content for file in summary.gradebook_files}
    summary.sheet_names = list(sheets)
    return sheets
