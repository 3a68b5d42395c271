"""Checks across the class: roster membership, each file's sender, duplicates and checkpoints."""

import re
import unicodedata
from collections import defaultdict

from ..practice import DEFAULT_LEARNER
from . import statuses
from .results import SubmissionResult
from .roster import RosterMember

# Canvas names a file "name_[LATE_]userid_attachmentid_original".
CANVAS_PATH_PATTERN = re.compile(r"(?:^|/)[^\W\d_][^/_]*_(?:late_)?(\d+)_\d+_", re.IGNORECASE)
# Moodle names a directory "Full Name_participantid_assignsubmission_file".
MOODLE_PATH_PATTERN = re.compile(r"([^/]+?)_\d+_assignsubmission_")
CHECKPOINT_PATH_PATTERN = re.compile(r"\.ipynb_checkpoints/(.*)-checkpoint")


class SenderIndex:
    """Finds the roster members to whom a path in a Canvas or Moodle export can belong."""

    def __init__(self, roster: list[RosterMember]) -> None:
        self._members_by_canvas_id: dict[str, list[RosterMember]] = defaultdict(list)
        self._members_by_name: dict[tuple[str, ...], list[RosterMember]] = defaultdict(list)
        self._members_by_sorted_name: dict[tuple[str, ...], list[RosterMember]] = defaultdict(list)
        for member in roster:
            if member.is_from_canvas:
                self._members_by_canvas_id[member.get_field("id")].append(member)
            if words := _split_name(member.name):
                self._members_by_name[words].append(member)
                self._members_by_sorted_name[tuple(sorted(words))].append(member)

    def find_senders(self, path: str) -> list[RosterMember]:
        if match := MOODLE_PATH_PATTERN.search(path):
            words = _split_name(match[1])
            # A Moodle site can be configured to put the last name first.
            return self._members_by_name.get(words) or self._members_by_sorted_name.get(
                tuple(sorted(words)), []
            )
        if match := CANVAS_PATH_PATTERN.search(path):
            return self._members_by_canvas_id.get(match[1], [])
        return []


def _split_name(name: str) -> tuple[str, ...]:
    """Return the words of `name`, without case or the punctuation that Moodle strips from paths."""
    text = unicodedata.normalize("NFKC", name).casefold().replace("_", " ")
    return tuple(re.sub(r"[^\w\s]", "", text).split())


def match_roster(results: list[SubmissionResult], roster: list[RosterMember]) -> None:
    """Set each result's member and name, and flag ids that are unknown or not the sender's."""
    members_by_alias = {alias: member for member in roster for alias in member.spelling_by_alias}
    sender_index = SenderIndex(roster)
    # With anonymous or group submissions, no Moodle path has a member's name.
    paths_have_names = any(sender_index.find_senders(result.file) for result in results)
    for result in results:
        senders = sender_index.find_senders(result.file)
        sender_description = " or ".join(f"{sender.name} ({sender.id})" for sender in senders)
        moodle_match = MOODLE_PATH_PATTERN.search(result.file)
        if not senders and moodle_match and paths_have_names:
            sender_description = f"{moodle_match[1]} (a name that is not on the roster)"

        if member := members_by_alias.get(result.learner):
            result.member, result.name = member, member.name
            result.learner_spelling = member.spelling_by_alias[result.learner]
            if sender_description and member not in senders:
                result.statuses.append(statuses.WRONG_SENDER.format(sender=sender_description))
        elif not result.has_learner_id:
            result.name = senders[0].name if len(senders) == 1 else ""
        elif sender_description:
            result.statuses.append(
                statuses.NOT_ON_ROSTER_WITH_SENDER.format(sender=sender_description)
            )
        else:
            result.statuses.append(statuses.NOT_ON_ROSTER)


def drop_redundant_checkpoints(results: list[SubmissionResult]) -> list[SubmissionResult]:
    """Drop Jupyter's checkpoint files, except one that is the only copy of a learner's answers."""
    scored_results = [result for result in results if result.answers and not _is_checkpoint(result)]
    scored_learners = {(result.learner, result.assignment) for result in scored_results}
    scored_files = {result.file for result in scored_results}
    remaining_results = []
    for result in results:
        if _is_checkpoint(result):
            is_superseded = (
                CHECKPOINT_PATH_PATTERN.sub(r"\1", result.file) in scored_files
                or (result.learner, result.assignment) in scored_learners
            )
            if is_superseded or not result.has_attempts:
                continue
            result.statuses.append(statuses.CHECKPOINT)
        remaining_results.append(result)
    return remaining_results


def _is_checkpoint(result: SubmissionResult) -> bool:
    return ".ipynb_checkpoints" in result.file.split("/")


def flag_duplicate_ids(results: list[SubmissionResult]) -> None:
    results_by_id = defaultdict(list)
    for result in results:
        if result.answers and result.learner != DEFAULT_LEARNER:
            results_by_id[result.canonical_id, result.assignment].append(result)
    for group in results_by_id.values():
        for result in group:
            if other_files := [other.file for other in group if other is not result]:
                result.statuses.append(statuses.DUPLICATE_ID.format(files=other_files))
