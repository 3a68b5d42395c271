"""Column statistics and data-quality findings for the training rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..core.display import Block, Printable
from ..core.formatting import format_list, format_number
from ..data import MISSING_LABEL, format_label
from ..design import ColumnType, Factor, get_column_type
from .duplicates import find_duplicate_rows
from .findings import Finding, collect_findings
from .preparation import PreparedData

RANGE_COLUMNS = ("min", "median", "max")
EXCLUSION_FINDING_KINDS = ("identifier", "constant", "unusable")


@dataclass(frozen=True, eq=False, repr=False)
class Audit(Printable):
    """A description of the training rows: their columns, what was left out and what looks wrong.

    Attributes
    ----------
    rows, test_rows : int
        The number of training rows and of test rows.
    without_response, zero_exposure, duplicates_dropped : int
        The number of rows that were left out for each reason.
    duplicates : int
        The number of training rows that equal an earlier one in every column.
    left_out : dict
        The reason why each column is not a predictor.
    thin_levels : dict
        For each factor that has any, the levels without a coefficient of their own.
    columns : pandas.DataFrame
        Each column's role, type, missing and distinct values, range and most common value.
    findings : tuple of Finding
        Each has a `kind`, a `column`, a `message` and a `serious` flag.
    """

    rows: int
    test_rows: int
    without_response: int
    zero_exposure: int
    duplicates: int
    duplicates_dropped: int
    left_out: dict[str, str]
    thin_levels: dict[str, tuple[str, ...]]
    columns: pd.DataFrame
    findings: tuple[Finding, ...]

    @property
    def summary(self) -> str:
        """The row counts, the number of predictors and the columns left out."""
        predictor_count = (self.columns["role"] == "predictor").sum()
        summary = (
            f"Audit of the {self.rows:,} training rows; the {self.test_rows:,} test rows play no "
            f"part. Predictors: {predictor_count:,}."
        )
        if self.left_out:
            reasons = (f"{name} ({reason})" for name, reason in self.left_out.items())
            summary += f" Left out: {format_list(reasons, 30)}."
        return summary

    def _render_blocks(self) -> list[Block]:
        ranges = {name: self.columns[name].map(format_number) for name in RANGE_COLUMNS}
        messages = [
            finding.message
            for finding in self.findings
            if finding.kind not in EXCLUSION_FINDING_KINDS
        ]
        return [self.summary, self.columns.assign(**ranges), *messages]


def audit_data(prepared: PreparedData) -> Audit:
    """Describe and check the training rows."""
    column_table = _describe_columns(prepared)
    duplicate_count = int(find_duplicate_rows(prepared.frame).sum())
    counts, encodings = prepared.split.counts, prepared.training.encoder.encoding_by_column
    return Audit(
        rows=len(prepared.frame),
        test_rows=len(prepared.split.test_rows),
        without_response=counts.without_response,
        zero_exposure=counts.zero_exposure,
        duplicates=duplicate_count,
        duplicates_dropped=counts.duplicates_dropped,
        left_out={name: str(exclusion.reason) for name, exclusion in prepared.exclusions.items()},
        thin_levels={
            name: encoding.thin_levels
            for name, encoding in encodings.items()
            if encoding.thin_levels
        },
        columns=column_table,
        findings=collect_findings(prepared, column_table, duplicate_count),
    )


def _describe_columns(prepared: PreparedData) -> pd.DataFrame:
    spec, terms = prepared.training.spec, prepared.training.terms
    roles = spec.roles | dict.fromkeys(terms.input_columns, "predictor")
    factors = {*spec.factors, *terms.categorical_columns}
    rows = []
    for name, column in prepared.frame.items():
        column_type = ColumnType.FACTOR if name in factors else get_column_type(column)
        labels = {"role": roles.get(name, "left out"), "type": column_type.value}
        rows.append(labels | _describe_column(column, column_type))
    return pd.DataFrame(rows, pd.Index(prepared.frame.columns, name="column"))


def _describe_column(column: pd.Series, column_type: ColumnType) -> dict[str, object]:
    value_range, distinct_count, most_common = [np.nan] * 3, 0, ""
    missing_count = int(column.isna().sum())
    if column_type is ColumnType.NUMBER:
        values = np.sort(column.dropna().to_numpy(dtype=float))
        if len(values):
            value_range = [values[0], np.median(values), values[-1]]
            distinct_count = 1 + int((values[1:] != values[:-1]).sum())
    elif column_type is ColumnType.DATE:
        distinct_count = column.nunique()
        most_common = f"{format_label(column.min())} to {format_label(column.max())}"
    elif column_type is ColumnType.FACTOR:
        row_counts = Factor.from_column(column).row_counts
        missing_count = row_counts.pop(MISSING_LABEL, 0)
        distinct_count = len(row_counts)
        most_common = max(row_counts, key=row_counts.__getitem__, default="")
    return {
        "missing": missing_count,
        "distinct": distinct_count,
        **dict(zip(RANGE_COLUMNS, value_range, strict=True)),
        "most_common": most_common,
    }
