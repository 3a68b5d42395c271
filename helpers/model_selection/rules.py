"""The one-standard-error rule, applied across a whole grid."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..core.display import Block, Printable, WorkedCalculation
from ..core.errors import InputError
from ..core.formatting import format_number
from ..core.messages import Parameter
from ..core.typing import VectorLike
from ..core.validation import (
    ColumnName,
    check_choice,
    check_rows,
    check_vector,
    convert_to_floats,
    create_error,
    find_closest_match,
)
from ..stats import Metric, get_metric_by_name
from .candidates import Candidate, find_best_candidate, get_candidate, is_within_threshold
from .grid import Grid

MAX_WORKED_CALCULATION_ROWS = 20

# Returns any value that can be ordered. The smallest is preferred.
type CandidateKey = Callable[[Candidate], Any]


class Preference(NamedTuple):
    key: CandidateKey
    description: str


PREFERENCES = {
    "ridge": Preference(attrgetter("alpha"), "the lowest α"),
    "sparse": Preference(attrgetter("nonzero"), "the fewest coefficients"),
}


@dataclass(frozen=True, eq=False, repr=False)
class OneSE(Printable):
    """The one-standard-error rule, with one threshold for a whole grid. `one_se` returns one.

    Attributes
    ----------
    table : pandas.DataFrame
        All the candidates.
    minimum : Candidate
        The candidate with the best mean.
    threshold : float
        Its mean plus its standard error, or minus it for AUC.
    eligible : pandas.DataFrame
        The rows of `table` that are at or within the threshold.
    offers : tuple of Candidate
        Each α's eligible candidate with the largest λ.
    choice : Candidate
        The offer that `prefer` picks.
    prefer : str or callable
        The preference among the offers.
    metric : Metric or None
        The metric of the scores, if it is known.
    """

    table: pd.DataFrame
    minimum: Candidate
    threshold: float
    eligible: pd.DataFrame
    offers: tuple[Candidate, ...]
    choice: Candidate
    prefer: str | CandidateKey
    metric: Metric | None

    @property
    def working(self) -> WorkedCalculation:
        """The rule step by step. Of more than 20 candidates, it lists the best and the offers."""
        table = self.table.assign(eligible=self.table.index.isin(self.eligible.index))
        if len(table) > MAX_WORKED_CALCULATION_ROWS:
            displayed_pairs = {
                (candidate.alpha, candidate.lam) for candidate in (self.minimum, *self.offers)
            }
            table = table[
                [pair in displayed_pairs for pair in zip(table.alpha, table.lam, strict=True)]
            ]
        higher_is_better = self.metric is not None and self.metric.higher_is_better
        extremum, operator = ("maximum", "−") if higher_is_better else ("minimum", "+")
        best_mean, best_se = format_number(self.minimum.mean), format_number(self.minimum.se)
        reason = "the largest eligible λ"
        if self.table.alpha.nunique() > 1:
            preference = (
                PREFERENCES[self.prefer].description
                if isinstance(self.prefer, str)
                else "by your own key"
            )
            reason = f"each α offers its largest eligible λ; preferring {preference}"
        steps = [
            f"{extremum}: {best_mean}, at {self.minimum.label}",
            f"threshold = {best_mean} {operator} {best_se} = {format_number(self.threshold)}",
            f"eligible: {len(self.eligible)} of {len(self.table)} candidates",
            f"choice: {self.choice.label} ({reason})",
        ]
        if len(self.table) > 1 and self.table.alpha.is_unique:
            steps.append("This table has one λ for each α. A full grid may offer larger ones.")
        return WorkedCalculation(table, (), tuple(steps), self.threshold)

    def _render_blocks(self) -> list[Block]:
        return self.working._render_blocks()


def one_se(
    table: Grid | pd.DataFrame | Mapping[str, VectorLike],
    prefer: str | CandidateKey = "ridge",
    *,
    metric: str | Metric | None = None,
) -> OneSE:
    """Choose the preferred candidate among those within one standard error of the best.

    λ cannot be compared across α, so each α offers its largest eligible λ and `prefer` picks among
    the offers. Scores within one part in 10¹² count as equal. For R's `lambda.1se`, which looks
    within one α, use `Grid.lambda_1se`.

    Parameters
    ----------
    table : Grid, pandas.DataFrame or dict
        The result of `cv_grid`, or a table with the columns alpha, lam, mean and se.
    prefer : {"ridge", "sparse"} or callable, default "ridge"
        "ridge" picks the lowest α. "sparse" picks the fewest coefficients, and needs a column
        nonzero. A function of a `Candidate` picks its smallest value. Ties go to the better mean.
    metric : str, optional
        The metric of a table's scores. They are losses unless it is "auc". A grid has its own.

    Returns
    -------
    OneSE
        The `choice`, with the threshold and the eligible candidates.
    """
    score_metric = None if metric is None else get_metric_by_name(metric)
    # A grid is recognized by its attributes, so that other cross-validation results work too.
    if not isinstance(table, pd.DataFrame) and hasattr(table, "table") and hasattr(table, "metric"):
        if score_metric is not None and score_metric not in (
            table.metric,
            get_metric_by_name(table.metric.name),
        ):
            raise InputError(
                f"This grid was scored by {table.metric.label}.",
                parameter="metric",
                value=score_metric.name,
                hint=t"Leave {Parameter('metric')} out.",
            )
        table, score_metric = table.table, table.metric
    if not callable(prefer):
        prefer = check_choice(prefer, PREFERENCES, "prefer")
    candidates = _check_candidate_table(table, requires_nonzero=prefer == "sparse")
    higher_is_better = score_metric is not None and score_metric.higher_is_better
    sign = -1 if higher_is_better else 1

    best_candidate = find_best_candidate(candidates, higher_is_better)
    threshold = best_candidate.mean + sign * best_candidate.se
    eligible_candidates = candidates[
        is_within_threshold(sign * candidates["mean"].to_numpy(), sign * threshold)
    ]
    alphas, lambdas = eligible_candidates["alpha"].to_numpy(), eligible_candidates["lam"].to_numpy()
    offers = tuple(
        get_candidate(eligible_candidates, int(np.where(alphas == alpha, lambdas, -1).argmax()))
        for alpha in np.unique(alphas)
    )
    key = PREFERENCES[prefer].key if isinstance(prefer, str) else prefer
    choice = min(offers, key=lambda offer: (key(offer), sign * offer.mean))
    return OneSE(
        candidates,
        best_candidate,
        threshold,
        eligible_candidates,
        offers,
        choice,
        prefer,
        score_metric,
    )


def _check_candidate_table(table: object, requires_nonzero: bool) -> pd.DataFrame:
    """Return a copy of `table`, or raise unless each row is a distinct, complete candidate."""
    try:
        frame = pd.DataFrame(table, copy=True)
    except (TypeError, ValueError) as error:
        raise create_error("table", f"must be a grid or a table of candidates ({error}).") from None
    required_columns = ["alpha", "lam", "mean", "se"]
    if requires_nonzero or "nonzero" in frame:
        required_columns.append("nonzero")
    if not frame.index.is_unique:
        frame = frame.reset_index(drop=True)
    for name in required_columns:
        if name not in frame:
            match = find_closest_match(name, frame.columns)
            hint = "Add or rename that column." if match is None else f"Did you mean {match!r}?"
            problem = f"has no column {name!r}; it needs {', '.join(required_columns)}."
            raise create_error("table", problem, value=name, hint=hint)
        column, parameter = frame[name], ColumnName(name)
        values = convert_to_floats(column, parameter)
        # An infinite mean is allowed: that candidate's loss overflowed, and it is never eligible.
        check_vector(
            column.where(values != np.inf, 0) if name in ("mean", "se") else column, parameter
        )
        if name == "alpha":
            hint = "alpha is the lasso share; the penalty's strength is lam."
            check_rows(
                (values >= 0) & (values <= 1), column, parameter, "lie between 0 and 1", hint
            )
        elif name != "mean":
            check_rows(values >= 0, column, parameter, "not be negative")
        frame[name] = values.astype(int) if name == "nonzero" else values
    if not np.isfinite(frame["mean"]).any():
        hint = "Look for extreme values."
        raise create_error("table", "has no candidate with a finite mean.", hint=hint)
    is_distinct = ~frame.duplicated(["alpha", "lam"]).to_numpy()
    hint = "Give one row a candidate, with its mean over the folds."
    check_rows(is_distinct, frame["lam"], ColumnName("lam"), "not repeat within an alpha", hint)
    return frame
