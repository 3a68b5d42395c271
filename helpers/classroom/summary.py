"""The outcome of a grading run, and its text for the terminal."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from ..core.formatting import format_list
from .exports import Gradebook, GradebookFile
from .ledger import CLASS_PAGE, FEEDBACK_DIRECTORY, MARKS_FILE
from .mark_sheets import MarkRow
from .results import SubmissionResult
from .roster import RosterMember
from .spreadsheets import format_points


@dataclass
class GradingSummary:
    """What a grading run found and wrote. `str` gives the text for the instructor.

    Attributes
    ----------
    output_directory : Path
        Where the files were written.
    results : list of SubmissionResult
        One for each row of grades.csv.
    unscored_members : list of RosterMember
        The members of the roster who have no score.
    unmatched_marks : list of MarkRow
        Marks that belong to no answer in this run, and were not counted.
    gradebook : Gradebook or None
        The exported scores, if there are `gradebook_files`.
    gradebook_files : list of GradebookFile
        The files for Canvas and Moodle.
    sheet_names : list of str
        The CSV files that were written.
    backup_names : dict
        The backup's name for each output that the instructor had edited.
    unread_workbook : Path or None
        A marks.xlsx in the output directory that was not passed as `marks`.
    """

    output_directory: Path
    results: list[SubmissionResult]
    unscored_members: list[RosterMember]
    unmatched_marks: list[MarkRow]
    gradebook: Gradebook | None = None
    gradebook_files: list[GradebookFile] = field(default_factory=list)
    sheet_names: list[str] = field(default_factory=list)
    backup_names: dict[str, str] = field(default_factory=dict)
    unread_workbook: Path | None = None

    @property
    def unmarked_count(self) -> int:
        """The number of written answers that need a mark."""
        return sum(answer.needs_mark for result in self.results for answer in result.answers)

    @property
    def excluded_results(self) -> list[SubmissionResult]:
        """The results that the gradebook files omit."""
        return self.gradebook.excluded_results if self.gradebook else []

    def format_import_instructions(self) -> list[str]:
        """Return what the instructor must know before importing the gradebook files."""
        lines = [file.instructions for file in self.gradebook_files]
        if self.gradebook and (items := self.gradebook.unmarked_items):
            exercise_ids = format_list(item.exercise_id for item in items)
            points = format_points(sum(item.points for item in items))
            lines.append(
                f"The gradebook does not yet count {exercise_ids}. Marking will add {points} "
                "points to its maximum."
            )
        return lines

    def __str__(self) -> str:
        lines = [*self._format_status_counts(), *self._format_notices()]
        lines += self.format_import_instructions()
        names = format_list([*self.sheet_names, f"{FEEDBACK_DIRECTORY}/", CLASS_PAGE])
        return "\n".join([*lines, f"Wrote {names} in {self.output_directory}"])

    def _format_status_counts(self) -> list[str]:
        flagged_count = sum(bool(result.statuses) for result in self.results)
        label_counts = Counter(
            label
            for result in self.results
            for label in {status.label for status in result.statuses}
        )
        return [
            f"Files: {len(self.results)}. Ok: {len(self.results) - flagged_count}. "
            f"Needing your attention: {flagged_count}.",
            *(f"  {count} {label}" for label, count in sorted(label_counts.items())),
        ]

    def _format_notices(self) -> list[str]:
        marks_path = self.output_directory / MARKS_FILE
        lines = []
        if count := self.unmarked_count:
            lines.append(f"Written parts to mark: {count}. Fill in {marks_path} and grade again.")
        for name, backup_name in self.backup_names.items():
            lines.append(
                f"Your edited {name} was kept as {backup_name}. "
                f"Only marks in {MARKS_FILE} are counted."
            )
        if workbook := self.unread_workbook:
            lines.append(f'{workbook.name} was not read. To count it, add --marks "{workbook}"')
        if self.unscored_members:
            ids = format_list(member.id for member in self.unscored_members)
            lines.append(f"On the roster, with no score: {ids}.")
        if self.unmatched_marks:
            ids = format_list(row.get_cell("learner") for row in self.unmatched_marks)
            lines.append(
                f"Marks that match no submitted answer were kept at the end of {marks_path}, but "
                f"not counted: {ids}."
            )
        if self.excluded_results:
            files = format_list((result.file for result in self.excluded_results), max_items=4)
            lines.append(f"Left out of the gradebook, for their status: {files}.")
        return lines
