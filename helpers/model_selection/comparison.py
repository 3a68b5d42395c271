"""Two models scored on the same folds, compared fold by fold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..core.display import Block, Printable, WorkedCalculation
from ..core.formatting import format_list, format_number, format_numbers
from ..core.messages import Message, Parameter, ParameterFormatter
from ..core.typing import FloatArray, VectorLike
from ..core.validation import (
    check_rows,
    check_same_rows,
    check_vector,
    convert_to_floats,
    create_error,
)
from ..glm import Failure
from ..stats import Metric, get_metric_by_name
from .candidates import SCORE_RTOL


@dataclass(frozen=True)
class FoldFailure:
    """One fold in which the baseline failed.

    Attributes
    ----------
    fold : int
        The fold's number, from 1.
    message : str
        What went wrong.
    advice : str
        What to change, or an empty string.
    kind : str
        The `Failure.kind`, or "failed" if only a sentence was given.
    columns : tuple of str
        The columns responsible.
    """

    fold: int
    message: str
    advice: str = ""
    kind: str = "failed"
    columns: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class PairedFolds(Printable):
    """A candidate and a baseline, scored on the same folds. `paired_folds` returns one.

    Differences are candidate minus baseline. If the baseline failed in a fold, its score there is
    NaN, and every average that needs it is None. Pooled scores are None without `sizes` and
    `metric`, and for AUC. RMSEs pool through their squares.

    Attributes
    ----------
    baseline, candidate : numpy.ndarray of shape (n_folds,)
        Each model's score in each fold.
    sizes : numpy.ndarray of shape (n_folds,) or None
        The folds' row counts or total weights.
    metric : Metric or None
        The metric of the scores. Without one, lower is better.
    failures : tuple of FoldFailure
        The folds in which the baseline failed.
    """

    baseline: FloatArray
    candidate: FloatArray
    sizes: FloatArray | None = None
    metric: Metric | None = None
    failures: tuple[FoldFailure, ...] = ()

    @property
    def differences(self) -> FloatArray:
        """Candidate minus baseline, in each fold."""
        return self.candidate - self.baseline

    @property
    def baseline_mean(self) -> float | None:
        """The baseline's unweighted mean over the folds."""
        return None if self.failures else float(self.baseline.mean())

    @property
    def candidate_mean(self) -> float:
        """The candidate's unweighted mean over the folds."""
        return float(self.candidate.mean())

    @property
    def mean_difference(self) -> float | None:
        """The unweighted mean of `differences`."""
        return None if self.failures else float(self.differences.mean())

    @property
    def baseline_pooled(self) -> float | None:
        """The baseline's score over all records."""
        return None if self.failures else self._pool_scores(self.baseline)

    @property
    def candidate_pooled(self) -> float | None:
        """The candidate's score over all records."""
        return self._pool_scores(self.candidate)

    @property
    def pooled_difference(self) -> float | None:
        """`candidate_pooled` minus `baseline_pooled`."""
        baseline, candidate = self.baseline_pooled, self.candidate_pooled
        return None if baseline is None or candidate is None else candidate - baseline

    def _pool_scores(self, scores: FloatArray) -> float | None:
        """Return the score over all records, or None if it is not defined."""
        if self.sizes is None or self.metric is None or not self.metric.is_poolable:
            return None
        return float(self.metric.pool_scores(scores, self.sizes))

    @property
    def winners(self) -> list[str]:
        """For each fold: "candidate", "baseline", "tie" or "baseline failed"."""
        higher_is_better = self.metric is not None and self.metric.higher_is_better
        gains = self.differences if higher_is_better else -self.differences
        tolerances = SCORE_RTOL * np.abs(self.candidate)
        cases = [np.isnan(gains), gains > tolerances, gains < -tolerances]
        return np.select(cases, ["baseline failed", "candidate", "baseline"], "tie").tolist()

    @property
    def wins(self) -> int:
        """The number of folds in which the candidate scored better. A failure is not a win."""
        return self.winners.count("candidate")

    @property
    def ties(self) -> int:
        """The number of folds in which the scores are equal to one part in 10¹²."""
        return self.winners.count("tie")

    @property
    def table(self) -> pd.DataFrame:
        """A row for each fold, with the scores, their difference and the better model."""
        columns = {
            "size": self.sizes,
            "baseline": self.baseline,
            "candidate": self.candidate,
            "difference": self.differences,
            "better": self.winners,
        }
        return pd.DataFrame(
            {name: values for name, values in columns.items() if values is not None},
            index=pd.RangeIndex(1, len(self.candidate) + 1, name="fold"),
        )

    @property
    def summary(self) -> str:
        """The result in sentences, with the pooled scores if the fold sizes differ."""
        fold_count = len(self.candidate)
        if self.failures:
            return (
                f"The baseline failed in {len(self.failures)} of {fold_count} folds, so there "
                "is no comparison. A failure is neither a score of zero nor a win for the "
                "candidate."
            )
        label = "loss" if self.metric is None else self.metric.label
        sizes_differ = self.sizes is not None and np.ptp(self.sizes) > SCORE_RTOL * self.sizes.max()
        baseline_score, candidate_score = self.baseline_pooled, self.candidate_pooled
        if sizes_differ and baseline_score is not None and candidate_score is not None:
            averaging_text = "Over all records"
        else:
            baseline_score, candidate_score = self.baseline.mean(), self.candidate_mean
            averaging_text = (
                "Averaged over the folds" if fold_count > 1 else "On these held-out rows"
            )
            if sizes_differ:
                averaging_text += " (each counted equally, though their sizes differ)"
        comparison = (
            f"{averaging_text}, {_format_score_difference(label, baseline_score, candidate_score)}"
        )
        caveat_sentence = "This is no test of significance, and no promise about future data."
        if fold_count == 1:
            return f"{comparison} {caveat_sentence}"
        tie_clause = f", and tied in {self.ties}" if self.ties else ""
        win_count_sentence = (
            f"The candidate did better in {self.wins} of {fold_count} folds{tie_clause}."
        )
        return f"{comparison} {win_count_sentence} {caveat_sentence}"

    @property
    def working(self) -> WorkedCalculation:
        """The differences, their mean and the pooled scores, worked by hand."""
        table, fold_count = self.table, len(self.candidate)
        if self.failures:
            return WorkedCalculation(table, (), (self.summary, *self.format_failure_notes()))
        summed_columns: tuple[str, ...] = ("baseline", "candidate", "difference")
        steps = [
            f"mean {name} = {format_number(total)} / {fold_count} = "
            f"{format_number(total / fold_count)}"
            for name, total in table[list(summed_columns)].sum().round(14).items()
        ]
        if self.pooled_difference is not None and self.sizes is not None and self.metric:
            is_root = self.metric.is_root
            for name, scores in (("baseline", self.baseline), ("candidate", self.candidate)):
                column = f"size × {name}²" if is_root else f"size × {name}"
                table[column] = self.sizes * (np.square(scores) if is_root else scores)
                ratio = f"{format_number(table[column].sum())} / {format_number(self.sizes.sum())}"
                pooled_score = format_number(self.metric.pool_scores(scores, self.sizes))
                steps.append(
                    f"pooled {name} = {f'√({ratio})' if is_root else ratio} = {pooled_score}"
                )
            steps.append(f"pooled difference = {format_number(round(self.pooled_difference, 14))}")
            summed_columns = ("size", *summed_columns, *table.columns[-2:])
        return WorkedCalculation(table, summed_columns, tuple(steps), self.mean_difference)

    def _describe_failures(self) -> list[str]:
        """Return each distinct cause with its folds."""
        failures_by_cause: dict[object, list[FoldFailure]] = {}
        for failure in self.failures:
            cause = (failure.kind, failure.columns) if failure.columns else failure.message
            failures_by_cause.setdefault(cause, []).append(failure)
        notes = []
        for group in failures_by_cause.values():
            first_failure, noun = group[0], "Fold" if len(group) == 1 else "Folds"
            fold_numbers = format_list(failure.fold for failure in group)
            messages_differ = any(failure.message != first_failure.message for failure in group)
            suffix = f" (the figures are fold {first_failure.fold}'s)" if messages_differ else ""
            notes.append(f"{noun} {fold_numbers}{suffix}: {first_failure.message}")
        return notes

    def format_failure_notes(self, format_parameter: ParameterFormatter = str) -> list[str]:
        """Describe the failures.

        Parameters
        ----------
        format_parameter : callable
            Spells each option that the advice names.

        Returns
        -------
        list of str
            Each distinct cause with its folds, followed by each distinct piece of advice.
        """
        advice = [message.render(format_parameter) for message in self._collect_advice() if message]
        return self._describe_failures() + advice

    def _collect_advice(self) -> list[Message]:
        return list(dict.fromkeys(Message(failure.advice) for failure in self.failures))

    def _render_blocks(self) -> list[Block]:
        return [self.table, self.summary, *self.format_failure_notes()]


def _format_score_difference(label: str, baseline: float, candidate: float) -> str:
    baseline_text, candidate_text = format_numbers([baseline, candidate], trim=False)
    difference = candidate - baseline
    if abs(difference) <= SCORE_RTOL * abs(candidate):
        return f"both models' {label} is {candidate_text}."
    direction = "higher" if difference > 0 else "lower"
    difference_text = f"{format_number(abs(difference), trim=False)} {direction}"
    if candidate_text == baseline_text:
        return (
            f"both models' {label} rounds to {candidate_text}; "
            f"the candidate's is {difference_text}."
        )
    return (
        f"the candidate's {label} is {candidate_text} and the baseline's {baseline_text}: "
        f"{difference_text}."
    )


def paired_folds(
    baseline: VectorLike | Sequence[float | None],
    candidate: VectorLike,
    sizes: VectorLike | None = None,
    metric: str | Metric | None = None,
    *,
    failures: Sequence[Failure | str | None] | None = None,
) -> PairedFolds:
    """Compare two models' scores on the same folds.

    Parameters
    ----------
    baseline : array-like of shape (n_folds,)
        The baseline's scores. In a fold where it failed, the score is ignored and may be None.
    candidate : array-like of shape (n_folds,)
        The candidate's scores.
    sizes : array-like of shape (n_folds,), optional
        The folds' row counts or total weights. With `metric`, they give the pooled scores.
    metric : {"mse", "rmse", "mae", "log_loss", "auc", "deviance"}, optional
        The metric of the scores. Lower is better unless it is "auc".
    failures : sequence of length n_folds, optional
        For each fold, None or why the baseline failed: a sentence, or a baseline's `failure`.

    Returns
    -------
    PairedFolds
        The differences, their mean, the pooled scores and the number of wins.
    """
    candidate_scores = check_vector(candidate, "candidate").copy()
    baseline_scores = convert_to_floats(baseline, "baseline")
    check_vector(np.nan_to_num(baseline_scores), "baseline")  # missing scores are checked below
    baseline_scores = baseline_scores.flatten()
    fold_sizes = None if sizes is None else check_vector(sizes, "sizes").copy()
    if isinstance(failures, str | dict):
        problem = "must be a list with an entry a fold: None, or the reason."
        raise create_error("failures", problem, value=failures)
    check_same_rows(baseline=baseline, candidate=candidate, sizes=sizes, failures=failures)
    if fold_sizes is not None:
        check_rows(
            fold_sizes > 0, sizes, "sizes", "be positive", "Give each fold's rows or weight."
        )

    reasons = [None] * len(candidate_scores) if failures is None else list(failures)
    has_failed = np.array([reason is not None for reason in reasons])
    hint = (
        t"If the baseline failed there, say why in {Parameter('failures')}; never score it 0 or "
        t"drop it."
    )
    requirement = "have no missing or infinite scores"
    check_rows(np.isfinite(baseline_scores) | has_failed, baseline, "baseline", requirement, hint)
    baseline_scores[has_failed] = np.nan

    metric = None if metric is None else get_metric_by_name(metric)
    if metric is not None:
        max_score = metric.max_score
        bounds_text = f"from 0 to {max_score:g}" if np.isfinite(max_score) else "of 0 or more"
        for name, argument, scores in (
            ("baseline", baseline, baseline_scores),
            ("candidate", candidate, candidate_scores),
        ):
            requirement = f"hold {metric.label} scores {bounds_text}"
            check_rows(~((scores < 0) | (scores > max_score)), argument, name, requirement)
    fold_failures = tuple(
        FoldFailure(fold, reason)
        if isinstance(reason, str)
        else FoldFailure(fold, reason.message, reason.advice, reason.kind, tuple(reason.columns))
        for fold, reason in enumerate(reasons, start=1)
        if reason is not None
    )
    return PairedFolds(baseline_scores, candidate_scores, fold_sizes, metric, fold_failures)
