"""The last cell of an assignment notebook. Handed-out notebooks import `review` from here."""

from datetime import datetime
from pathlib import Path

from ..practice import INFO_COLOR, publish_output, render_card
from .assignments import Assignment, AssignmentItem
from .rendering import render_classroom_template
from .scoring import score_submission
from .submissions import Submission, read_submissions


def review(assignment: str, versions: dict[str, int]) -> None:
    """Show which saved answers will be marked and which are missing, but not which are right.

    Parameters
    ----------
    assignment : str
        The assignment's name.
    versions : dict
        The version of each assigned exercise, by exercise id, in the notebook's order.
    """
    submission = _find_latest_submission(assignment)
    if submission is None:
        html = render_classroom_template("review.html", result=None)
    else:
        items = tuple(
            AssignmentItem(exercise_id, version, points=1)
            for exercise_id, version in versions.items()
        )
        result = score_submission(submission, Assignment(assignment, items))
        answered_items = [
            answer.item
            for answer in result.answers
            if answer.is_attempted and not answer.is_unreadable and not answer.has_unexecuted_edit
        ]
        html = render_classroom_template(
            "review.html",
            result=result,
            missing_numbers=[
                number for number, item in enumerate(items, 1) if item not in answered_items
            ],
            saved_at=datetime.fromtimestamp(Path(submission.file).stat().st_mtime),
        )
    publish_output(
        {"text/html": render_card(html, INFO_COLOR), "text/plain": "What will be marked"}
    )


def _find_latest_submission(assignment: str) -> Submission | None:
    """Return the last-saved notebook of `assignment`. A kernel does not know its own notebook."""
    for path in sorted(Path().glob("*.ipynb"), key=lambda path: -path.stat().st_mtime):
        for submission in read_submissions(path):
            if any(record.assignment == assignment for record in submission.records):
                return submission
    return None
