"""The problems that a submission can have, with a message for the instructor and the learner."""

from dataclasses import dataclass, replace

from ..core.formatting import format_list

MAX_LISTED_ITEMS = 4


@dataclass(frozen=True)
class Status:
    """One problem with a submission.

    Attributes
    ----------
    label : str
        The status's name in grades.csv.
    instructor_message : str
        What to do. It is a template until `format` is called, and may name other learners.
    learner_message : str
        The text on the feedback page, which never names another learner.
    blocks_export : bool
        Whether gradebook files omit the score.
    is_shown_in_review : bool
        False if the learner's review table already shows the problem, or it reveals a verdict.
    """

    label: str
    instructor_message: str
    learner_message: str
    blocks_export: bool = False
    is_shown_in_review: bool = True

    def format(self, **details: object) -> Status:
        """Return a copy with `details` in its instructor message. A long list is truncated."""
        texts = {
            name: format_list(value, MAX_LISTED_ITEMS) if isinstance(value, list) else value
            for name, value in details.items()
        }
        return replace(self, instructor_message=self.instructor_message.format(**texts))

    def __str__(self) -> str:
        return f"{self.label}: {self.instructor_message}"


NOT_A_NOTEBOOK = Status(
    "not a notebook",
    "Ask for the saved .ipynb file.",
    "This file is not a notebook. Hand in the saved .ipynb file.",
)
TOO_LARGE = Status(
    "too large",
    "It is over {limit} MB. Ask for a copy without the large outputs.",
    "This file is too large to read. Delete the cells with large outputs, and hand it in again.",
)
UNREADABLE = Status(
    "unreadable",
    "It can't be opened ({error}). Download the file again, or ask for another copy.",
    "This file could not be opened. Hand it in again.",
)
UNREADABLE_ZIP = Status(
    "unreadable zip", "{error}", "This zip could not be read. Hand in the .ipynb file."
)
DAMAGED = Status(
    "damaged",
    "The file is cut short or corrupt, so only answers before the break count. Ask for it again.",
    "This file is damaged, so some answers may be lost. Save the notebook and hand it in again.",
)
BAD_RECORD = Status(
    "bad record",
    "{error} That answer was not counted. Ask the learner to run its cell again.",
    "A recorded answer could not be used. Run all the cells again, save, and hand it in again.",
)
NO_OUTPUTS = Status(
    "no outputs",
    "No answer is recorded. Ask the learner to run all cells and save, or grade with --rerun.",
    "No answer is recorded here. Run all the cells, save, and hand it in again.",
)
NO_EXERCISES = Status(
    "no exercises",
    "This notebook has none of the course's exercises. Ask for the right one.",
    "This notebook has no exercises in it. Hand in the one that you were given.",
)
WRONG_ASSIGNMENT = Status(
    "wrong assignment",
    "Its answers are to the assignment {name!r}. Ask for the right notebook, or grade it with "
    "that assignment's file.",
    "These answers are to a different assignment. Hand in the right notebook.",
)
PRACTICE_NOTEBOOK = replace(
    WRONG_ASSIGNMENT,
    instructor_message="Its answers are to the course's own exercises. Ask for the right "
    "notebook, or grade it without --assignment.",
)
INCOMPLETE = Status(
    "incomplete",
    "Nothing is recorded for {exercises}: cells were deleted, cleared, never run or stopped by an "
    "error, and earn nothing. Ask the learner to run all cells and save, or try --rerun.",
    "Some exercises have no recorded answer. Run all the cells, save, and hand it in again.",
    is_shown_in_review=False,
)
NOT_RUN = Status(
    "not run",
    "Answers to {exercises} were typed or changed after their cells last ran, and only what was "
    "run counts. Ask the learner to run all cells and save. If they ran blank, --rerun will do.",
    "Some answers were typed, but their cells were not run. Run all the cells, and save again.",
    is_shown_in_review=False,
)
UNREADABLE_ANSWER = Status(
    "unreadable answer",
    "Answers to {exercises} are not in the form asked for (a decimal comma, say), and earn "
    "nothing. Ask the learner to retype them.",
    "Some answers are not in the form asked for, and could not be marked.",
    is_shown_in_review=False,
)
BLANK = Status(
    "blank",
    "The notebook was run, but nothing was attempted. Check that it is the copy they worked in.",
    "No exercise was attempted. Check that this is the copy that you worked in.",
    is_shown_in_review=False,
)
MISMATCHED_VARIANT = Status(
    "other variant",
    "Answers to {exercises} are to other numbers than the assigned ones, and were not counted. "
    "Ask the learner to use the question cells as given.",
    "Some answers are to other numbers than the assigned ones. Use the question cells as given.",
)
DEFAULT_ID = Status(
    "default id",
    "The id was never filled in, so the score is on numbers that anyone could have. Enter it "
    "in your gradebook if you accept it, or ask for the work again.",
    "Your id was not filled in. Type it in the first code cell, run all the cells, and answer the "
    "questions on your own numbers.",
    blocks_export=True,
)
ID_CHANGED = Status(
    "id changed",
    "The notebook says {typed!r}, but its answers were recorded as {recorded!r}. Ask whose it is.",
    "The id in the first code cell is not the one that the answers were recorded under.",
    blocks_export=True,
)
MISMATCHED_IDS = Status(
    "other ids",
    "Answers to {exercises} were recorded as {ids}, and were not counted. Ask the learner to "
    "run all cells under their own id.",
    "Some answers were recorded under another id, and were not counted.",
)
OLD_ANSWERS = Status(
    "old answers",
    "The id was changed from {ids}, and the answers to {exercises} were not reworked. They are "
    "right for the earlier numbers, where the score would be {score}. Enter that in your gradebook "
    "if you accept it, or ask for the work again.",
    "Some answers were worked on the numbers of an earlier id. Work them again on your own.",
    blocks_export=True,
    is_shown_in_review=False,
)
NOT_ON_ROSTER = Status(
    "not on roster",
    "Find out whose it is, then enter the score in your gradebook or correct the roster.",
    "This id is not on the class list. Check its spelling.",
    blocks_export=True,
)
NOT_ON_ROSTER_WITH_SENDER = replace(
    NOT_ON_ROSTER,
    instructor_message="It was uploaded by {sender}. " + NOT_ON_ROSTER.instructor_message,
)
WRONG_SENDER = Status(
    "wrong sender",
    "It was uploaded by {sender}, but carries another learner's id. Ask whose work it is.",
    "This notebook carries an id that is not the sender's.",
    blocks_export=True,
)
DUPLICATE_ID = Status(
    "duplicate id",
    "The same id is in {files}. Take out the files that should not count, and grade again.",
    "More than one file carries this id.",
    blocks_export=True,
)
NOT_MARKED = Status(
    "not marked",
    "Answers to {exercises} have no mark, but other learners' do. Fill in marks.csv, and grade "
    "again.",
    "Some written answers have not been marked yet.",
    blocks_export=True,
)
CHECKPOINT = Status(
    "checkpoint",
    "Only Jupyter's backup copy has answers, and it may be out of date. Ask for the notebook.",
    "This is Jupyter's backup copy. Hand in the notebook itself.",
)
STOPPED = Status(
    "stopped",
    "Under --rerun, {reason}. Answers recorded so far count. Look at the code, or ask for a copy "
    "saved with its outputs.",
    "The notebook did not run to its end. Run it yourself, save, and hand it in again.",
)
