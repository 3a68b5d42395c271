"""The response with its weights, exposure and offset, in the form in which it is fitted."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from ..core.errors import InputError
from ..core.formatting import format_list
from ..core.messages import Parameter
from ..core.typing import FloatArray, IntArray
from ..core.validation import (
    ColumnName,
    check_rows,
    check_vector,
    check_weights,
    create_error,
    format_suggestion,
)
from ..data import format_label, match_labels, parse_numbers
from ..stats import Family, fit_intercept
from .columns import ColumnType, Factor, get_column_type, read_numeric_column

PLAN_REQUIREMENTS = {
    "identity": "a number in every row",
    "log": "a positive rate in every row",
    "logit": "a probability strictly between 0 and 1 in every row",
}


@dataclass(frozen=True, eq=False)
class Response:
    """The arrays that a GLM is fitted to, each of shape (row_count,).

    Attributes
    ----------
    y, weights, offset : ndarray
        As the solver receives them, with the exposure applied.
    scale : ndarray
        The exposure if `y` is a rate that is weighted by it, and otherwise 1.
    exposure : ndarray
        The exposure, or 1 if there is none.
    """

    y: FloatArray
    weights: FloatArray
    offset: FloatArray
    scale: FloatArray
    exposure: FloatArray

    @property
    def observed(self) -> FloatArray:
        """The response as the table has it."""
        return self.y * self.scale

    @property
    def row_weights(self) -> FloatArray:
        """The weights as the table has them."""
        return self.weights / self.scale

    @cached_property
    def exposure_weights(self) -> FloatArray:
        """Each row's weight times its exposure."""
        return self.row_weights * self.exposure

    def take(self, rows: IntArray) -> Self:
        """Return the response of these row positions."""
        arrays = (self.y, self.weights, self.offset, self.scale, self.exposure)
        return type(self)(*(values[rows] for values in arrays))

    def fit_intercept(self, family: Family) -> float:
        """Return the intercept of the model without predictors."""
        return fit_intercept(family, self.y, self.weights, self.offset)

    def compute_null_eta(self, family: Family) -> FloatArray:
        """Return each row's linear predictor under the model without predictors."""
        return self.fit_intercept(family) + self.offset


@dataclass(frozen=True)
class ResponseDefinition:
    """What a model predicts, and the columns that adjust it.

    `class_labels` are a binary response's non-event and event, and otherwise empty.
    `plan_column` holds the current plan's rates. A response above `cap` is read as `cap`.
    """

    column: str
    family: Family
    class_labels: tuple[str, ...] = ()
    weights_column: str | None = None
    exposure_column: str | None = None
    offset_column: str | None = None
    plan_column: str | None = None
    cap: float | None = None

    @property
    def event(self) -> str | None:
        """The label that counts as 1, if the response is binary."""
        return self.class_labels[-1] if self.class_labels else None

    @property
    def label(self) -> str:
        """The column's name, with the event if there is one."""
        return self.column if self.event is None else f"{self.column} = {self.event!r}"

    @property
    def offset_columns(self) -> tuple[str, ...]:
        """The columns that `read_offset` needs."""
        return tuple(name for name in (self.offset_column, self.plan_column) if name is not None)

    def read(self, frame: pd.DataFrame) -> Response:
        """Validate and read rows that each have a response and a nonzero exposure."""
        y, ones = self.read_observed(frame), np.ones(len(frame))
        weights = ones
        if self.weights_column is not None:
            values = _read_numeric_series(frame[self.weights_column])
            weights = check_weights(values, len(frame), ColumnName(self.weights_column))
        offset, exposure = self.read_offset(frame), self.read_exposure(frame)
        if self.exposure_column is not None and self.family.exposure_mode == "weight":
            return Response(y / exposure, weights * exposure, offset, exposure, exposure)
        return Response(y, weights, offset + np.log(exposure), ones, exposure)

    def read_observed(self, frame: pd.DataFrame) -> FloatArray:
        """Return the response column as numbers within the family's range."""
        column, name = frame[self.column], ColumnName(self.column)
        if not self.class_labels:
            _check_not_binary_text(column)
            values = self.family.check_response(_read_numeric_series(column), name)
            return values if self.cap is None else np.minimum(values, self.cap)
        non_event, event = self.class_labels
        factor = Factor.from_column(column, self.class_labels)
        is_event = factor.is_level(event)
        is_valid = is_event | factor.is_level(non_event)
        check_rows(is_valid, column, name, f"be {non_event!r} or {event!r}")
        return is_event.astype(float)

    def read_offset(self, frame: pd.DataFrame) -> FloatArray:
        """Return the offset column plus the current plan on the link's scale, or zeros."""
        offset = np.zeros(len(frame))
        if self.offset_column is not None and not frame.empty:
            values = _read_numeric_series(frame[self.offset_column])
            offset += check_vector(values, ColumnName(self.offset_column))
        if (rates := self.read_plan(frame)) is not None:
            offset += self.family.apply_link(rates)
        return offset

    def read_plan(self, frame: pd.DataFrame) -> FloatArray | None:
        """Return the current plan's rates per unit of exposure, if there is a plan."""
        if self.plan_column is None:
            return None
        column = frame[self.plan_column]
        rates = read_numeric_column(column)
        with np.errstate(invalid="ignore"):
            is_valid = np.isfinite(self.family.apply_link(rates))
        requirement = f"hold {PLAN_REQUIREMENTS[self.family.link_name]}, as it is the current plan"
        hint = "Correct or remove that row."
        check_rows(is_valid, column, ColumnName(self.plan_column), requirement, hint)
        return rates

    def read_exposure(self, frame: pd.DataFrame) -> FloatArray:
        """Return the exposure column, which may hold zeros, or ones."""
        if self.exposure_column is None:
            return np.ones(len(frame))
        exposure = read_numeric_column(frame[self.exposure_column])
        invalid_rows = frame.index[~(exposure >= 0)]
        if len(invalid_rows):
            noun = "row" if len(invalid_rows) == 1 else "rows"
            raise InputError(
                f"The exposure {self.exposure_column!r} is negative or missing in {noun} "
                f"{format_list(invalid_rows, 10)}.",
                parameter=self.exposure_column,
                value=exposure[~(exposure >= 0)][0],
                row=invalid_rows[0],
                hint="Correct or remove those rows.",
            )
        return exposure


def find_class_labels(column: pd.Series, event: object = None) -> tuple[str, ...]:
    """Return a binary response's non-event and event, or nothing if it holds proportions.

    By default the event is the second level, as in R: 1, True or "Yes".
    """
    labels = Factor.from_column(column).labels
    if get_column_type(column) is ColumnType.NUMBER and event is None:
        values = read_numeric_column(column)
        if len(labels) > 2 or ((values > 0) & (values < 1)).any():
            return ()
    if len(labels) != 2:
        raise InputError(
            f"A binomial response needs two different values, but {column.name!r} has "
            f"{len(labels)}: {format_list(map(repr, labels))}.",
            parameter="response",
            value=column.name,
            hint="Recode it, or choose another family.",
        )
    if event is None:
        declared_order = [format_label(level) for level in getattr(column.dtype, "categories", ())]
        return tuple(sorted(labels, key=declared_order.index)) if declared_order else labels
    [event_label] = match_labels([format_label(event)], labels)
    if event_label not in labels:
        hint = format_suggestion(event, labels)
        raise create_error("event", f"can't be {event!r}.", value=event, hint=hint)
    return labels if event_label == labels[1] else labels[::-1]


def _check_not_binary_text(column: pd.Series) -> None:
    """Two text labels mean that the family is wrong, not that a cell is."""
    if get_column_type(column) is ColumnType.FACTOR:
        labels = Factor.from_column(column).labels
        if len(labels) == 2 and np.isnan(parse_numbers(labels)).all():
            raise InputError(
                f"The response {column.name!r} holds the labels {format_list(map(repr, labels))}.",
                parameter="family",
                hint=t"For a yes-or-no outcome, give {Parameter('family', 'binomial')}.",
            )


def _read_numeric_series(column: pd.Series) -> pd.Series:
    """Keep the index, so that a validator can name the row."""
    return pd.Series(read_numeric_column(column), column.index, copy=False)
