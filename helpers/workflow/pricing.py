"""Judging a price: how well it ranks risks out of fold, and how it differs from today's."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from ..core.display import Block, Printable
from ..core.errors import InputError
from ..core.messages import Parameter
from ..core.typing import FloatArray
from ..core.validation import ColumnName, check_weights
from ..design import Factor, Response, read_numeric_column
from ..stats import (
    DoubleLift,
    Lift,
    LorenzCurve,
    compute_double_lift,
    compute_lift,
    compute_lorenz_curve,
)
from .calibration import Bins, create_segments
from .model_state import ModelState

RATE_CHANGE_BIN_EDGES = (-0.5, -0.2, -0.1, -0.05, -0.02, 0.02, 0.05, 0.1, 0.2, 0.5)
LARGE_CHANGE = 0.1


@dataclass(frozen=True, eq=False, repr=False)
class PricingEvaluation(Printable):
    """How well out-of-fold predictions rank risks, by exposure. See `Study.evaluate_pricing`.

    Attributes
    ----------
    lorenz_curve : LorenzCurve
        The model's Lorenz curve.
    lift : Lift
        Actual and predicted rates in bands of the prediction.
    plan_lorenz_curve : LorenzCurve or None
        The current plan's curve on the same rows, if there is a plan.
    double_lift : DoubleLift or None
        The model against the current plan, if there is one.
    """

    lorenz_curve: LorenzCurve
    lift: Lift
    plan_lorenz_curve: LorenzCurve | None
    double_lift: DoubleLift | None

    @property
    def gini(self) -> float:
        """The model's Gini index."""
        return self.lorenz_curve.gini

    @property
    def plan_gini(self) -> float | None:
        """The current plan's Gini index, or None without a plan."""
        return None if self.plan_lorenz_curve is None else self.plan_lorenz_curve.gini

    @property
    def summary(self) -> str:
        """The Gini indexes, the lift and the double lift, in words."""
        plan_clause = (
            "" if self.plan_gini is None else f", against the plan's {self.plan_gini:z.3f}"
        )
        sentences = [
            f"Out of fold, the Gini index is {self.gini:z.3f}{plan_clause}.",
            self.lift.summary,
        ]
        if self.double_lift is not None:
            sentences.append(self.double_lift.summary)
        return " ".join(sentences)

    def _render_blocks(self) -> list[Block]:
        return [self.lift.table, self.summary]


@dataclass(frozen=True, eq=False, repr=False)
class PriceChanges(Printable):
    """Who pays more and who pays less than under the current plan. See `Model.compare_with_plan`.

    Attributes
    ----------
    table : pandas.DataFrame
        For each band of the change, or each level of `by`: its `rows`, its `exposure`, its `share`
        of all exposure, its `plan_rate` and `model_rate`, and the `change` from one to the other.
    overall_change : float
        The model's total over the plan's, minus 1, before any rebasing.
    large_increase_share, large_decrease_share : float
        The share of the exposure whose rate rises, or falls, by more than 10%.
    is_rebased : bool
        Whether the model was scaled to the plan's total, so that the changes average zero.
    by : str or None
        The column that the rows are grouped by.
    """

    table: pd.DataFrame
    overall_change: float
    large_increase_share: float
    large_decrease_share: float
    is_rebased: bool
    by: str | None

    @property
    def summary(self) -> str:
        """The overall change and the shares with a large one, in words."""
        scope = "At the plan's own total" if self.is_rebased else "With that change"
        return (
            f"In total the model differs from the current plan by {self.overall_change:+z.1%}. "
            f"{scope}, {self.large_increase_share:.1%} of the exposure pays over "
            f"{LARGE_CHANGE:.0%} more, and {self.large_decrease_share:.1%} pays over "
            f"{LARGE_CHANGE:.0%} less."
        )

    def _render_blocks(self) -> list[Block]:
        return [self.table, self.summary]


def evaluate_pricing(
    response: Response, expected: FloatArray, plan_rates: FloatArray | None, bins: int
) -> PricingEvaluation:
    """Rank the rows by `expected`, their out-of-fold totals, and by the plan if there is one."""
    is_nonnegative_with_positive_total = (
        response.y >= 0
    ).all() and response.weights @ response.y > 0
    if not is_nonnegative_with_positive_total or (
        plan_rates is not None and min(plan_rates.min(), expected.min()) <= 0
    ):
        raise InputError(
            "Gini and lift need a response that is never negative and not always 0 and, with a "
            "current plan, rates and predictions that are positive.",
            parameter="response",
        )
    y, exposure, weights = response.observed, response.exposure, response.row_weights
    plan_curve = double_lift = None
    if plan_rates is not None:
        plan_predictions = plan_rates * exposure
        plan_curve = compute_lorenz_curve(y, plan_predictions, exposure, weights=weights)
        double_lift = compute_double_lift(
            y, expected, plan_predictions, exposure, weights=weights, bins=bins
        )
    return PricingEvaluation(
        compute_lorenz_curve(y, expected, exposure, weights=weights),
        compute_lift(y, expected, exposure, weights=weights, bins=bins),
        plan_curve,
        double_lift,
    )


def compare_with_plan(
    model: ModelState,
    frame: pd.DataFrame,
    rates: FloatArray,
    by: str | None,
    bins: Bins,
    rebase: bool,
) -> PriceChanges:
    """Compare `rates`, the model's predictions per unit of exposure for `frame`, with the plan."""
    definition = model.definition
    plan_rates, weights = definition.read_plan(frame), definition.read_exposure(frame)
    if plan_rates is None:
        raise InputError(
            "There is no current plan to compare with.",
            parameter="current_plan",
            hint=t"Give the study the column of today's rates, as {Parameter('current_plan')}.",
        )
    if (name := definition.weights_column) in frame:
        values = pd.Series(read_numeric_column(frame[name]), frame.index)
        weights = weights * check_weights(values, len(frame), ColumnName(name))
    segments = None
    if by is not None:
        [segments] = create_segments(frame, [by], bins, weights, model.encoder.terms)
    return _tabulate_price_changes(rates, plan_rates, weights, segments, by=by, rebase=rebase)


def _tabulate_price_changes(
    rates: FloatArray,
    plan_rates: FloatArray,
    weights: FloatArray,
    segments: Factor | None,
    *,
    by: str | None,
    rebase: bool,
) -> PriceChanges:
    """Compare each row's rate with the plan's, by `segments` or else in bands of the change."""
    if not ((plan_rates > 0).all() and weights @ rates > 0):
        message = "A change in price needs rows with exposure, and rates that are positive."
        raise InputError(message, parameter="frame")
    overall_ratio = float(weights @ rates / (weights @ plan_rates))
    if rebase:
        rates = rates / overall_ratio
    changes = rates / plan_rates - 1
    row_segments = _bin_rate_changes(changes) if segments is None else segments
    exposure = row_segments.sum_by_level(weights)
    table = pd.DataFrame(
        {
            "rows": row_segments.count_by_level(),
            "exposure": exposure,
            "share": exposure / weights.sum(),
        },
        pd.Index(row_segments.labels, name=by or "change in rate"),
    )
    table["plan_rate"] = row_segments.sum_by_level(weights * plan_rates) / table["exposure"]
    table["model_rate"] = row_segments.sum_by_level(weights * rates) / table["exposure"]
    table["change"] = table["model_rate"] / table["plan_rate"] - 1
    return PriceChanges(
        table[exposure > 0],
        overall_change=overall_ratio - 1,
        large_increase_share=float(np.average(changes > LARGE_CHANGE, weights=weights)),
        large_decrease_share=float(np.average(changes < -LARGE_CHANGE, weights=weights)),
        is_rebased=rebase,
        by=by,
    )


def _bin_rate_changes(changes: FloatArray) -> Factor:
    inner_labels = [f"{low:+.0%} to {high:+.0%}" for low, high in pairwise(RATE_CHANGE_BIN_EDGES)]
    labels = (
        f"below {RATE_CHANGE_BIN_EDGES[0]:+.0%}",
        *inner_labels,
        f"above {RATE_CHANGE_BIN_EDGES[-1]:+.0%}",
    )
    return Factor(np.searchsorted(RATE_CHANGE_BIN_EDGES, changes), labels)
