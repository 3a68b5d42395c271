"""The feedback page of each submission, and the class report."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from statistics import fmean

from ..practice import Mistake, all_mistakes
from .assignments import AssignmentItem
from .file_names import sanitize_file_stem
from .ledger import CLASS_PAGE, FEEDBACK_DIRECTORY
from .rendering import render_classroom_template
from .results import ScoredAnswer, SubmissionResult, list_assignments
from .summary import GradingSummary

type WrittenAnswersByPrompt = dict[str, list[tuple[SubmissionResult, ScoredAnswer]]]


class ItemStatistics:
    """The class's results on one exercise. `mean_score` is None while any answer needs a mark."""

    def __init__(self, item: AssignmentItem, answers: list[ScoredAnswer]) -> None:
        self.item = item
        scores = [answer.score for answer in answers if answer.score is not None]
        verdicts = [answer.verdict for answer in answers if answer.verdict]
        self.unmarked_count = len(answers) - len(scores)
        self.mean_score = fmean(scores) if scores and not self.unmarked_count else None
        self.correct_count = sum(bool(verdict.correct) for verdict in verdicts)
        self.wrong_count = len(verdicts) - self.correct_count
        self.unanswered_count = len(answers) - len(verdicts)
        if item.is_written:
            self.unanswered_count = sum(answer.is_skipped for answer in answers)


@dataclass
class MistakeOccurrences:
    """The learners who made one mistake, and the titles of the exercises in which they did."""

    mistake: Mistake
    learners: set[str] = field(default_factory=set)
    exercise_titles: list[str] = field(default_factory=list)


def render_pages(summary: GradingSummary) -> dict[str, bytes]:
    """Return each page's content by its path within the output directory."""
    rows = list(zip(summary.results, _choose_page_paths(summary.results), strict=True))
    pages = {
        path: render_classroom_template("feedback.html", result=result) for result, path in rows
    }
    pages[CLASS_PAGE] = render_classroom_template(
        "class.html",
        summary=summary,
        rows=rows,
        excluded_files={result.file for result in summary.excluded_results},
        mistakes=_count_mistakes(summary.results),
        statistics=_compute_statistics(summary.results),
        written_answers=_group_written_answers(summary.results),
    )
    # A notebook's JSON can contain a lone surrogate, which UTF-8 cannot encode.
    return {path: html.encode(errors="replace") for path, html in pages.items()}


def _choose_page_paths(results: list[SubmissionResult]) -> list[str]:
    """Name pages after learners, distinctly even on a case-insensitive file system."""
    has_several_assignments = len(list_assignments(results)) > 1
    paths: dict[str, None] = {}
    for number, result in enumerate(results, 1):
        label = result.learner if result.has_learner_id else PurePosixPath(result.file).stem
        stem = f"{FEEDBACK_DIRECTORY}/{sanitize_file_stem(label).lower()}"
        if has_several_assignments and result.assignment:
            stem += f"_{result.assignment.name}"
        if f"{stem}.html" in paths:
            stem += f".{number}"
        paths[f"{stem}.html"] = None
    return list(paths)


def _count_mistakes(results: list[SubmissionResult]) -> list[MistakeOccurrences]:
    """Return the mistakes in descending order of the number of distinct learners."""
    occurrences_by_mistake: dict[str, MistakeOccurrences] = {}
    for result in results:
        for answer in result.answers:
            if answer.verdict and (name := answer.verdict.mistake):
                entry = occurrences_by_mistake.setdefault(
                    name, MistakeOccurrences(all_mistakes()[name])
                )
                entry.learners.add(result.canonical_id if result.has_learner_id else result.file)
                if answer.item.exercise.title not in entry.exercise_titles:
                    entry.exercise_titles.append(answer.item.exercise.title)
    return sorted(
        occurrences_by_mistake.values(),
        key=lambda entry: (-len(entry.learners), entry.mistake.name),
    )


def _compute_statistics(results: list[SubmissionResult]) -> dict[str, list[ItemStatistics]]:
    """Return the statistics of each item, by assignment name."""
    answers_by_item: dict[AssignmentItem, list[ScoredAnswer]] = defaultdict(list)
    for result in results:
        for answer in result.answers:
            answers_by_item[answer.item].append(answer)
    return {
        assignment.name: [ItemStatistics(item, answers_by_item[item]) for item in assignment.items]
        for assignment in list_assignments(results)
    }


def _group_written_answers(
    results: list[SubmissionResult],
) -> dict[AssignmentItem, WrittenAnswersByPrompt]:
    """Group by prompt, so that learners with the same question appear beside one rubric."""
    answers_by_item: dict[AssignmentItem, WrittenAnswersByPrompt] = defaultdict(dict)
    for result in sorted(results, key=lambda result: result.learner):
        for answer in result.answers:
            if answer.item.is_written and answer.question:
                answers_by_item[answer.item].setdefault(answer.question.prompt, []).append(
                    (result, answer)
                )
    return answers_by_item
