"""The Gradescope autograder: the zip to upload, and the entry point that runs there."""

import json
import re
import sys
from importlib.metadata import requires, version
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo, is_zipfile

from ..core.errors import InputError
from ..core.files import CHOOSE_OTHER_OUTPUT_HINT, OutputWriter, write_files_atomically
from ..course import PACKAGE_DIRECTORY
from .assignments import Assignment, load_assignment, serialize_assignment
from .identity import drop_redundant_checkpoints
from .rendering import format_answer
from .results import ScoredAnswer, SubmissionResult
from .roster import get_spelling_by_alias
from .scoring import score_submission
from .spreadsheets import format_points
from .submissions import read_submissions

type JsonObject = dict[str, object]

ASSIGNMENT_FILE = "assignment.json"
UNIX_SYSTEM = 3  # in a zip entry's header, this makes the file mode apply
EXECUTABLE_FILE_MODE = 0o100755
PLAIN_TEXT_FORMATS = {
    "output_format": "text",
    "test_output_format": "text",
    "test_name_format": "text",
}
# The base image's Python may be too old, so uv installs the version that built the zip.
SETUP_SCRIPT = f"""\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
python3 -m pip --version || (apt-get update && apt-get install -y python3-pip)
python3 -m pip install --target tools uv
tools/bin/uv venv --python {sys.version_info.major}.{sys.version_info.minor} venv
tools/bin/uv pip install --python venv --compile-bytecode -r requirements.txt
"""
RUN_SCRIPT = f"""\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")/source"
venv/bin/python -m {__spec__.name} ..
"""


def write_autograder(assignment: Path, output_path: Path) -> str:
    """Write a zip with the assignment, this release of the package and its pinned dependencies.

    Parameters
    ----------
    assignment : Path
        The JSON file from `write_assignment`.
    output_path : Path
        The zip to write. An existing file is replaced only if it is an earlier autograder.

    Returns
    -------
    str
        The points to set on Gradescope and the ids that it accepts, to show to the user.
    """
    loaded_assignment = load_assignment(assignment)
    writer = OutputWriter([assignment])
    writer.check_outputs([output_path])
    if output_path.exists() and not _is_autograder(output_path):
        message = f"{output_path} is not a Shrinklab autograder, and would be lost."
        raise InputError(message, value=output_path, hint=CHOOSE_OTHER_OUTPUT_HINT)
    writer.write({output_path: _create_archive(loaded_assignment)})
    return (
        f"Wrote {output_path}. On Gradescope, give the autograder "
        f"{format_points(loaded_assignment.automatic_points)} points, and manual grading "
        f"{format_points(loaded_assignment.written_points)}.\n"
        "Tell learners to use their account's email, the part before its @, or their student id. "
        "A notebook with any other id scores 0 until you review it."
    )


def _is_autograder(path: Path) -> bool:
    if not is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        return {"run_autograder", ASSIGNMENT_FILE} <= set(archive.namelist())


def _create_archive(assignment: Assignment) -> bytes:
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, script in [("setup.sh", SETUP_SCRIPT), ("run_autograder", RUN_SCRIPT)]:
            entry = ZipInfo(name)
            entry.create_system, entry.external_attr = UNIX_SYSTEM, EXECUTABLE_FILE_MODE << 16
            archive.writestr(entry, script)
        archive.writestr("requirements.txt", _format_pinned_requirements())
        archive.writestr(ASSIGNMENT_FILE, serialize_assignment(assignment))
        for path in sorted(PACKAGE_DIRECTORY.rglob("*")):
            if path.is_file() and path.suffix != ".ipynb" and "__pycache__" not in path.parts:
                archive.write(path, path.relative_to(PACKAGE_DIRECTORY.parent))
    return buffer.getvalue()


def _format_pinned_requirements() -> str:
    unconditional_requirements = [line for line in requires("shrinklab") or [] if ";" not in line]
    names = [re.split(r"[^\w.-]", line)[0] for line in unconditional_requirements]
    return "".join(f"{name}=={version(name)}\n" for name in names)


def run_autograder(root: Path) -> None:
    """Score `root`/submission, and write `root`/results/results.json."""
    assignment = load_assignment(root / "source" / ASSIGNMENT_FILE)
    results = drop_redundant_checkpoints(
        [
            score_submission(submission, assignment)
            for submission in read_submissions(root / "submission")
        ]
    )
    account_ids = _read_account_ids(root / "submission_metadata.json")
    scored_results = [result for result in results if result.answers]
    if len(scored_results) != 1:
        report = _create_rejected_report(results)
    elif account_ids and scored_results[0].learner not in account_ids:
        report = _create_withheld_score_report(scored_results[0])
    else:
        report = _create_scored_report(scored_results[0], assignment)
    content = json.dumps(report | PLAIN_TEXT_FORMATS, indent=1)
    write_files_atomically({root / "results" / "results.json": content})


def _read_account_ids(metadata_path: Path) -> set[str]:
    """Return the normalized emails, local parts and student ids of the submitting accounts."""
    ids: set[str] = set()
    for user in json.loads(metadata_path.read_bytes()).get("users", []):
        for key in ("email", "sid"):
            ids.update(get_spelling_by_alias(str(user.get(key) or "").strip()))
    return ids


def _create_rejected_report(results: list[SubmissionResult]) -> JsonObject:
    lines = ["Not marked. Upload exactly one saved notebook with your answers."]
    for result in results:
        lines += [f"{result.file}: {status.learner_message}" for status in result.statuses]
    return {"score": 0, "output": "\n".join(lines)}


def _create_withheld_score_report(result: SubmissionResult) -> JsonObject:
    """Gradescope requires a score, so report 0 and show the real one only to the instructor."""
    instructor_test = {
        "name": "Held for the instructor: the id is not this account's",
        "output": f"The notebook's id is {result.learner}, and its checked answers would score "
        f"{format_points(result.score)}. If it is this learner's work, adjust the score by hand.",
        "visibility": "hidden",
    }
    output = (
        f"Not scored, and held for your instructor. The id {result.learner} is not this account's "
        "email, the part before its @, or its student id. Put one of those in the first code cell, "
        "answer the questions on your own numbers, and upload the notebook again."
    )
    answer_tests = [
        {
            "name": answer.item.exercise.title,
            "output": _format_output(answer),
            "visibility": "hidden",
        }
        for answer in result.answers
    ]
    return {"score": 0, "output": output, "tests": [instructor_test, *answer_tests]}


def _create_scored_report(result: SubmissionResult, assignment: Assignment) -> JsonObject:
    attempted_count = sum(answer.is_attempted for answer in result.answers)
    lines = [
        f"Found {attempted_count} of {len(result.answers)} answers for the id {result.learner}.",
        *(status.learner_message for status in result.statuses),
    ]
    # With verdicts off, visible tests would let a learner find answers by repeated uploads.
    visibility = "visible" if assignment.verdicts else "after_published"
    tests = []
    for number, answer in enumerate(result.answers, 1):
        test: JsonObject = {
            "name": answer.item.exercise.title,
            "number": str(number),
            "output": _format_output(answer),
            "visibility": visibility,
        }
        if not answer.item.is_written:
            test |= {"score": answer.score, "max_score": answer.item.points}
        tests.append(test)
    return {"score": result.score, "output": "\n".join(lines), "tests": tests}


def _format_output(answer: ScoredAnswer) -> str:
    if answer.is_attempted:
        return f"Your answer: {format_answer(answer.value)}\n{answer.verdict}"
    return "No answer: 0 points." if answer.is_skipped else "Typed, but its cell was not run."


if __name__ == "__main__":
    run_autograder(Path(sys.argv[1]))
