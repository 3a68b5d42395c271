"""How well predictions rank risks: the Lorenz curve, the Gini index, lift and double lift."""

from dataclasses import dataclass

import numpy as np
lazy import pandas as pd

from ..core.display import Block, Printable
from ..core.formatting import format_significant
from ..core.typing import DataFrame, FloatArray, VectorLike
from ..core.validation import (
    check_integer,
    check_rows,
    check_same_rows,
    check_vector,
    check_weights,
    create_error,
)
from .banding import find_band_upper_bounds, merge_near_ties

MAX_BINS = 100


@dataclass(frozen=True, eq=False, repr=False)
class LorenzCurve(Printable):
    """The share of the outcome in the rows predicted lowest. See `compute_lorenz_curve`.

    Attributes
    ----------
    exposure_share, outcome_share : numpy.ndarray of shape (n_points,)
        The cumulative shares, from 0 to 1, at each distinct predicted rate in ascending order.
    """

    exposure_share: FloatArray
    outcome_share: FloatArray

    @property
    def gini(self) -> float:
        """Twice the area between the diagonal and the curve, from -1 to 1."""
        return float(1 - 2 * np.trapezoid(self.outcome_share, self.exposure_share))

    def _render_blocks(self) -> list[Block]:
        share = np.interp(0.5, self.exposure_share, self.outcome_share)
        return [
            f"The Gini index is {self.gini:z.3f}. The half of the exposure that is predicted "
            f"lowest has {share:.1%} of the outcome."
        ]


@dataclass(frozen=True, eq=False, repr=False)
class Lift(Printable):
    """Actual and predicted rates in bands of the predicted rate. See `compute_lift`.

    Attributes
    ----------
    table : pandas.DataFrame
        For each band from 1, the lowest predictions first: its `exposure`, its `actual` and
        `predicted` rate, and its `lift`, which is its actual rate over that of all rows.
    """

    table: DataFrame

    @property
    def ratio(self) -> float:
        """The last band's actual rate over the first's. It is infinite if the first's is 0."""
        actual = self.table["actual"].to_numpy()
        with np.errstate(divide="ignore", invalid="ignore"):
            return float(actual[-1] / actual[0])

    @property
    def summary(self) -> str:
        """The first and the last band, in words."""
        if len(self.table) == 1:
            return "The predictions form one band, so they show no lift."
        first_band_lift, last_band_lift = self.table["lift"].iloc[[0, -1]]
        return (
            f"Of {len(self.table)} bands, the one predicted highest has "
            f"{format_significant(last_band_lift)} times the overall actual rate, and the one "
            f"predicted lowest {format_significant(first_band_lift)} times."
        )

    def _render_blocks(self) -> list[Block]:
        return [self.table, self.summary]


@dataclass(frozen=True, eq=False, repr=False)
class DoubleLift(Printable):
    """A model and a plan against the outcomes, where they disagree. See `compute_double_lift`.

    Attributes
    ----------
    table : pandas.DataFrame
        For each band from 1, by ascending ratio of the model to the plan: its `exposure`, and its
        `actual`, `model` and `plan` rate. Both are scaled so that their total is the actual one.
    """

    table: DataFrame

    @property
    def model_error(self) -> float:
        """The model's absolute errors over the bands, as a share of the actual total."""
        return self._compute_error("model")

    @property
    def plan_error(self) -> float:
        """The plan's absolute errors over the bands, as a share of the actual total."""
        return self._compute_error("plan")

    @property
    def summary(self) -> str:
        """Both errors, in words."""
        if len(self.table) == 1:
            return "The model is the plan at another level, or nearly, so they form one band."
        return (
            f"In {len(self.table)} bands of the ratio of the model to the plan, the model misses "
            f"the actual rate by {self.model_error:.1%} on average, and the plan by "
            f"{self.plan_error:.1%}."
        )

    def _compute_error(self, column: str) -> float:
        exposure, actual = self.table["exposure"], self.table["actual"]
        return float(exposure @ (self.table[column] - actual).abs() / (exposure @ actual))

    def _render_blocks(self) -> list[Block]:
        return [self.table, self.summary]


def compute_lorenz_curve(
    y: VectorLike,
    pred: VectorLike,
    exposure: VectorLike | None = None,
    *,
    weights: VectorLike | None = None,
) -> LorenzCurve:
    """Accumulate the outcome against the exposure, from the lowest predicted rate to the highest.

    Rows with equal predicted rates form one straight segment, so their order does not matter.

    Parameters
    ----------
    y : array-like of shape (n,)
        Each row's claims or cost. None may be negative, and at least one must be positive.
    pred : array-like of shape (n,)
        Each row's expected `y`, for its whole exposure, as `Model.predict` returns it.
    exposure : array-like of shape (n,), optional
        Positive exposures. The rows are ranked by `pred` / `exposure`. By default each is 1.
    weights : array-like of shape (n,), optional
        Non-negative row weights, which multiply `y`, `pred` and `exposure` alike.

    Returns
    -------
    LorenzCurve
        The curve, with its `gini`.
    """
    totals = _compute_weighted_totals(y, pred, exposure, weights)
    rates = merge_near_ties(totals["predicted"] / totals["exposure"])
    ranks = np.unique(rates, return_inverse=True)[1]
    cumulative_exposures, cumulative_outcomes = (
        np.r_[0, np.bincount(ranks, totals[name]).cumsum()] for name in ("exposure", "actual")
    )
    return LorenzCurve(
        cumulative_exposures / cumulative_exposures[-1],
        cumulative_outcomes / cumulative_outcomes[-1],
    )


def compute_gini(
    y: VectorLike,
    pred: VectorLike,
    exposure: VectorLike | None = None,
    *,
    weights: VectorLike | None = None,
) -> float:
    """Return the Gini index: twice the area between the diagonal and the Lorenz curve.

    It measures only the ranking, so doubling every prediction leaves it unchanged. It is not
    normalized: for a binary `y` it is (2 AUC - 1) times the share of non-events.

    Parameters
    ----------
    y : array-like of shape (n,)
        Each row's claims or cost. None may be negative, and at least one must be positive.
    pred : array-like of shape (n,)
        Each row's expected `y`, for its whole exposure, as `Model.predict` returns it.
    exposure : array-like of shape (n,), optional
        Positive exposures. The rows are ranked by `pred` / `exposure`. By default each is 1.
    weights : array-like of shape (n,), optional
        Non-negative row weights, which multiply `y`, `pred` and `exposure` alike.

    Returns
    -------
    float
        From -1 to 1. It is 0 for one flat rate, and higher for a better ranking.
    """
    return compute_lorenz_curve(y, pred, exposure, weights=weights).gini


def compute_lift(
    y: VectorLike,
    pred: VectorLike,
    exposure: VectorLike | None = None,
    *,
    weights: VectorLike | None = None,
    bins: int = 10,
) -> Lift:
    """Compare actual with predicted rates, in bands of about equal exposure by predicted rate.

    Parameters
    ----------
    y : array-like of shape (n,)
        Each row's claims or cost. None may be negative, and at least one must be positive.
    pred : array-like of shape (n,)
        Each row's expected `y`, for its whole exposure, as `Model.predict` returns it.
    exposure : array-like of shape (n,), optional
        Positive exposures. The rows are ranked by `pred` / `exposure`. By default each is 1.
    weights : array-like of shape (n,), optional
        Non-negative row weights, which multiply `y`, `pred` and `exposure` alike.
    bins : int, default 10
        The number of bands, from 1 to 100. Ties are never divided, so there may be fewer.

    Returns
    -------
    Lift
        The `table` of bands, and the `ratio` of the last to the first.
    """
    totals = _compute_weighted_totals(y, pred, exposure, weights)
    table = _tabulate_rates(totals["predicted"] / totals["exposure"], totals, bins)
    overall_rate = totals["actual"].sum() / totals["exposure"].sum()
    return Lift(table.assign(lift=table["actual"] / overall_rate))


def compute_double_lift(
    y: VectorLike,
    pred: VectorLike,
    plan_pred: VectorLike,
    exposure: VectorLike | None = None,
    *,
    weights: VectorLike | None = None,
    bins: int = 10,
) -> DoubleLift:
    """Compare a model and a plan with the outcomes, in bands of the ratio of one to the other.

    Each is first scaled to the actual total, so that neither gains from its overall level.

    Parameters
    ----------
    y : array-like of shape (n,)
        Each row's claims or cost. None may be negative, and at least one must be positive.
    pred : array-like of shape (n,)
        The model's positive expected `y`, for each row's whole exposure.
    plan_pred : array-like of shape (n,)
        The same from the current plan: its positive rate times the exposure.
    exposure : array-like of shape (n,), optional
        Positive exposures. By default each is 1.
    weights : array-like of shape (n,), optional
        Non-negative row weights, which multiply all of the above alike.
    bins : int, default 10
        The number of bands of about equal exposure, from 1 to 100. Ties are never divided.

    Returns
    -------
    DoubleLift
        The `table` of bands, with `model_error` and `plan_error`.
    """
    totals = _compute_weighted_totals(y, pred, exposure, weights, plan_pred)
    for name, values in (("pred", pred), ("plan_pred", plan_pred)):
        check_rows(check_vector(values, name) > 0, values, name, "be positive")
    model_totals, plan_totals, actual_sum = (
        totals.pop("predicted"),
        totals.pop("plan"),
        totals["actual"].sum(),
    )
    totals["model"] = model_totals * actual_sum / model_totals.sum()
    totals["plan"] = plan_totals * actual_sum / plan_totals.sum()
    return DoubleLift(_tabulate_rates(model_totals / plan_totals, totals, bins))


def _compute_weighted_totals(
    y: VectorLike,
    pred: VectorLike,
    exposure: VectorLike | None,
    weights: VectorLike | None,
    plan_pred: VectorLike | None = None,
) -> dict[str, FloatArray]:
    """Return each argument times the weights, for the rows whose weight is positive."""
    actual = check_vector(y, "y")
    totals = {
        "exposure": check_weights(exposure, len(actual), "exposure"),
        "actual": actual,
        "predicted": check_vector(pred, "pred"),
    }
    if plan_pred is not None:
        totals["plan"] = check_vector(plan_pred, "plan_pred")
    row_weights = check_weights(weights, len(actual))
    check_same_rows(y=y, pred=pred, plan_pred=plan_pred, exposure=exposure, weights=weights)
    hint = "Remove the rows without exposure, which have no rate."
    check_rows(totals["exposure"] > 0, exposure, "exposure", "be positive", hint)
    check_rows(actual >= 0, y, "y", "not be negative")
    if not actual @ row_weights:
        raise create_error("y", "is 0 in every row, so there is nothing to rank.")
    return {name: (values * row_weights)[row_weights > 0] for name, values in totals.items()}


def _tabulate_rates(keys: FloatArray, totals: dict[str, FloatArray], bins: int) -> pd.DataFrame:
    """Return the exposure, and each other total per unit of it, in bands of `keys`."""
    keys, band_count = merge_near_ties(keys), check_integer(bins, "bins", 1, MAX_BINS)
    band_indices = np.searchsorted(
        find_band_upper_bounds(keys, totals["exposure"], band_count), keys
    )
    exposure = np.bincount(band_indices, totals["exposure"])
    rates = {name: np.bincount(band_indices, values) / exposure for name, values in totals.items()}
    index = pd.RangeIndex(1, len(exposure) + 1, name="band")
    return pd.DataFrame(rates | {"exposure": exposure}, index)
