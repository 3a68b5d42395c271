"""The assess-once policy: what a test score means, given the earlier assessments."""

from collections.abc import Sequence
from enum import StrEnum

from .assessment_history import AssessmentEntry

DESCRIPTIVE_CAVEAT = (
    "A model made after a test score was seen can't be assessed independently on the same data, "
    "however it is split: that takes fresh data."
)
OTHER_DATA_CAVEAT = (
    "This directory holds an earlier assessment, of data that looks different. If any of these "
    "test rows were in that data, this score is not wholly independent."
)


class AssessmentStatus(StrEnum):
    """The status of the test set. The values are stored in summary.json."""

    SEALED = "sealed"
    OPENED_EARLIER = "opened earlier"
    ASSESSED = "assessed"
    DESCRIPTIVE = "descriptive"


def determine_status(
    model_fingerprint: str,
    history: Sequence[AssessmentEntry],
    same_data_entries: Sequence[AssessmentEntry],
    *,
    is_assessed: bool,
) -> tuple[AssessmentStatus, str]:
    """Return the status and a caveat, which may be empty.

    `same_data_entries` are the entries of `history` whose data matches the current table.
    """
    if same_data_entries:
        first_entry = same_data_entries[0]
        is_same_model = first_entry.model == model_fingerprint
        first_use_sentence = (
            "All or most of this data was first used to assess "
            f"{'this same' if is_same_model else 'another'} model, kept as {first_entry.file}."
        )
        if not is_assessed:
            return (
                AssessmentStatus.OPENED_EARLIER,
                f"Not assessed in this run. {first_use_sentence}",
            )
        if first_entry.descriptive or not is_same_model:
            caveat = f"Descriptive only. {first_use_sentence} {DESCRIPTIVE_CAVEAT}"
            return AssessmentStatus.DESCRIPTIVE, caveat
    if not is_assessed:
        return AssessmentStatus.SEALED, ""
    if history and history[0] not in same_data_entries:
        return AssessmentStatus.ASSESSED, OTHER_DATA_CAVEAT
    return AssessmentStatus.ASSESSED, ""
