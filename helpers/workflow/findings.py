"""The checks of an audit. Each yields findings about the training rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..core.formatting import format_list, format_number
from ..core.messages import Message, MessageLike, Parameter
from ..data import compute_label_key
from ..solvers import find_basis
from .exposure_checks import find_exposure_warnings
from .near_copies import format_near_copy_warning
from .preparation import PreparedData
from .record import describe_cap, describe_thin_levels
from .training import TrainingData

TINY_EXPOSURE_SHARE = 0.01  # of the median exposure
OUTLIER_DISTANCE = 20  # times the range of the middle 98%
MAX_DISTINCT_CODES = 12
MAX_COLUMNS_FOR_RANK_CHECK = 1_000


@dataclass(frozen=True, init=False)
class Finding:
    """One result of an audit.

    Attributes
    ----------
    kind : str
        The check that produced it, such as "near_copy" or "thin".
    column : str
        The column concerned, or an empty string for several columns or for rows.
    text : Message
        The explanation, before its parameter names are rendered.
    serious : bool
        Whether the model may be wrong unless the user acts.
    """

    kind: str
    column: str
    text: Message
    serious: bool

    def __init__(self, kind: str, column: str, text: MessageLike, serious: bool = False) -> None:
        vars(self).update(kind=kind, column=column, text=Message(text), serious=serious)

    @property
    def message(self) -> str:
        """The explanation as a string."""
        return str(self.text)


def collect_findings(
    prepared: PreparedData, column_table: pd.DataFrame, duplicate_count: int
) -> tuple[Finding, ...]:
    """Run every check. Those that can be serious come first."""
    training = prepared.training
    return (
        *_report_leaks_and_roles(prepared),
        *_report_exclusions(prepared),
        *_report_rows(prepared, duplicate_count),
        *_report_thin_levels(training),
        *_report_spelling_variants(training),
        *_report_rank_deficiency(training),
        *_report_tiny_exposures(training),
        *_report_missing_values(training, column_table),
        *_report_suspect_numeric_columns(training, column_table),
    )


def _report_leaks_and_roles(prepared: PreparedData) -> Iterator[Finding]:
    training, spec = prepared.training, prepared.training.spec
    for name, correlation in training.near_copies.items():
        yield Finding("near_copy", name, format_near_copy_warning(name, correlation), serious=True)
    if spec.family.is_quadratic and len(np.unique(training.response.y)) == 2:
        text = (
            f"{spec.response} takes only two values, but the family is gaussian, whose predictions "
            "aren't probabilities. For a yes-or-no outcome, choose the binomial family."
        )
        yield Finding("family", spec.response, text, serious=True)
    numeric_columns = training.terms.numeric_columns
    for name, warning in find_exposure_warnings(spec, training.response, numeric_columns):
        yield Finding("exposure", name, warning, serious=True)
    for suspect in prepared.suspected_codes:
        parts: list[MessageLike] = [
            suspect.description,
            suspect.hint,
            "Until then, nothing is fitted.",
        ]
        yield Finding("missing_code", suspect.column, Message.join(parts), serious=True)


def _report_exclusions(prepared: PreparedData) -> Iterator[Finding]:
    for name, exclusion in prepared.exclusions.items():
        if exclusion.kind == "groups":
            scope = "stay on one side of every split"
            if prepared.training.spec.time is not None:
                scope = "are resampled together, though the test set and the folds go by time"
            text = (
                t"{name} is an identifier that repeats, so it is not a predictor, and rows that "
                t"share a value {scope}. To treat them as independent, give "
                t"{Parameter('groups', False)}."
            )
            yield Finding("groups", name, text)
        elif exclusion.kind != "role":
            text = t"{name} is left out: {exclusion.reason}."
            yield Finding(exclusion.kind, name, text, serious=exclusion.kind == "near_copy")


def _report_rows(prepared: PreparedData, duplicate_count: int) -> Iterator[Finding]:
    spec, counts = prepared.training.spec, prepared.split.counts
    drop_duplicates = Parameter("drop_duplicates")
    if prepared.filtered_row_count:
        text = f"Rows that fail the filter “{spec.row_filter}”: {prepared.filtered_row_count:,}."
        yield Finding("row_filter", "", text)
    if spec.cap is not None:
        yield Finding("cap", spec.response, describe_cap(prepared.definition, prepared.frame))
    if counts.without_response:
        text = f"Rows without a response, which are left out: {counts.without_response:,}."
        yield Finding("no_response", spec.response, text)
    if counts.zero_exposure:
        text = (
            f"Rows with zero exposure, which are left out and predicted as 0: "
            f"{counts.zero_exposure:,}. On the training side their {spec.response} totals "
            f"{format_number(counts.zero_exposure_response_total)}."
        )
        yield Finding("zero_exposure", str(spec.exposure), text)
    if counts.duplicates_dropped:
        text = f"Duplicate rows dropped, as requested: {counts.duplicates_dropped:,}."
        yield Finding("duplicates", "", text)
    if counts.copy_count:
        yield Finding(
            "copies",
            "",
            t"Training rows that are copies of another: {counts.copy_count:,}. Copies stay on one "
            t"side of every split, but each still counts in the fit. To count each once, remove "
            t"them or, if they are equal in every column, set {drop_duplicates}.",
        )
    elif duplicate_count:
        yield Finding(
            "duplicates",
            "",
            t"Training rows that repeat another in every column: {duplicate_count:,}. They are "
            t"kept, because different policies can be identical. If they are copies of one record, "
            t"set {drop_duplicates}.",
        )


def _report_thin_levels(training: TrainingData) -> Iterator[Finding]:
    encoder = training.encoder
    used_columns = {name for column in encoder.columns for name in column.input_columns}
    for name in encoder.terms.input_columns:
        if name not in used_columns:
            text = f"{name} adds no column: its levels are all too thin, or its terms constant."
            yield Finding("thin", name, text)
    if sentences := describe_thin_levels(encoder):
        yield Finding("thin", "", " ".join(sentences))


def _report_spelling_variants(training: TrainingData) -> Iterator[Finding]:
    """Find levels that differ only in letter case, or in how a number is written."""
    for name, factor in training.features.factors.items():
        first_spelling_by_key: dict[object, str] = {}
        for label in factor.labels:
            first_spelling = first_spelling_by_key.setdefault(compute_label_key(label), label)
            if first_spelling != label:
                text = f"{name} has {first_spelling!r} and {label!r} as two levels."
                yield Finding("spelling", name, f"{text} If they are one, spell them alike.")
                break


def _report_rank_deficiency(training: TrainingData) -> Iterator[Finding]:
    design = training.design
    if design.shape[1] > min(len(training) - 1, MAX_COLUMNS_FOR_RANK_CHECK):
        return
    if not isinstance(design.values, np.ndarray):
        return  # expanding a sparse design would cost more than the rest of the audit
    is_independent = find_basis(design.values).is_independent
    if not is_independent.all():
        yield Finding(
            "dependent",
            "",
            "Exact combinations of earlier columns, as when parts sum to a total: "
            f"{format_list(np.array(design.column_names)[~is_independent])}. The baseline drops "
            "them. Predictions stand, but the coefficients of such a set can't be read one by one.",
        )


def _report_tiny_exposures(training: TrainingData) -> Iterator[Finding]:
    exposure = training.response.exposure
    is_tiny = exposure < TINY_EXPOSURE_SHARE * np.median(exposure)
    if is_tiny.any():
        yield Finding(
            "tiny_exposure",
            str(training.spec.exposure),
            f"Rows with a tiny exposure, under {TINY_EXPOSURE_SHARE:.0%} of the median: "
            f"{is_tiny.sum():,}, down to {format_number(exposure.min())}. The response is above "
            f"zero in {(training.response.y[is_tiny] > 0).sum():,} of them; such a row implies a "
            "huge rate.",
        )


def _report_missing_values(training: TrainingData, column_table: pd.DataFrame) -> Iterator[Finding]:
    counts = column_table["missing"][list(training.terms.input_columns)]
    counts = counts[counts > 0].sort_values(ascending=False, kind="stable")
    if len(counts):
        yield Finding(
            "missing",
            "",
            f"Missing values: {format_list(f'{name} ({n:,})' for name, n in counts.items())}. A "
            "missing number takes the fitting rows' median, with an indicator column where enough "
            "rows are missing. A missing category is a level.",
        )


def _report_suspect_numeric_columns(
    training: TrainingData, column_table: pd.DataFrame
) -> Iterator[Finding]:
    outlier_columns, possible_code_columns = [], []
    for name in training.terms.numeric_columns:
        values = training.features.get_numbers(name)
        known_values = values[~np.isnan(values)]
        low, high = np.quantile(known_values, [0.01, 0.99])
        margin = OUTLIER_DISTANCE * (high - low)
        is_unbounded = name not in training.terms.level_orders
        if (
            is_unbounded
            and margin
            and (known_values.max() > high + margin or known_values.min() < low - margin)
        ):
            outlier_columns.append(name)
        if (
            2 < column_table["distinct"][name] <= MAX_DISTINCT_CODES
            and not (known_values % 1).any()
            and name not in training.terms.level_orders
        ):
            possible_code_columns.append(name)
    if outlier_columns:
        yield Finding(
            "outlier",
            "",
            f"Values far beyond the rest: {format_list(outlier_columns)}. Check that they are "
            "possible; a few such rows can decide a coefficient.",
        )
    if possible_code_columns:
        yield Finding(
            "whole_numbers",
            "",
            t"Read as numbers, though they take only a few whole values: "
            t"{format_list(possible_code_columns)}. If any is a code for categories, name it in "
            t"{Parameter('factors')}.",
        )
