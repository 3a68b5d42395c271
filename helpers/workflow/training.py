"""Training rows in the form in which they are fitted and resampled."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypedDict

import numpy as np

from ..core.errors import InputError
from ..core.matrices import compute_column_ranges
from ..core.messages import Parameter
from ..core.typing import BoolArray, FloatArray, IntArray, Matrix
from ..design import (
    DesignEncoder,
    DesignMatrix,
    FeatureTable,
    ModelTerms,
    Response,
    fit_encoder,
    screen_columns,
)
from ..model_selection import (
    Split,
    find_rare_event_strata,
    make_folds,
    make_splits,
    make_time_splits,
)
from ..stats import Family
from .near_copies import find_near_copies
from .penalty_factors import compute_penalty_factors
from .specification import Specification

RECENT_ROW_SHARE = 0.05
REPEAT_STREAM = 3

type EncodedDesign = tuple[DesignEncoder, DesignMatrix]


class FitArguments(TypedDict):
    """The arguments that every candidate and the baseline share."""

    y: FloatArray
    family: Family
    weights: FloatArray
    offset: FloatArray | None


def get_fit_arguments(response: Response, family: Family) -> FitArguments:
    """Return the solver's keyword arguments for `response`."""
    offset = response.offset if response.offset.any() else None
    return {"y": response.y, "family": family, "weights": response.weights, "offset": offset}


def assign_fold_ids(splits: list[Split], row_count: int) -> IntArray:
    """Return the position in `splits` of the fold that holds out each row, or -1."""
    fold_ids = np.full(row_count, -1, np.intp)
    for fold, split in enumerate(splits):
        fold_ids[split.held_out_rows] = fold
    return fold_ids


@dataclass(frozen=True, eq=False)
class TrainingData:
    """The rows of one tuning run: a study's training rows, or a resample of them.

    Its folds, encoder and design are computed from these rows alone, once, when first needed.
    `references` has only the reference levels that were fixed from outside. `fixed_fold_ids` is the
    user's fold for each row.
    """

    spec: Specification
    terms: ModelTerms
    features: FeatureTable
    response: Response
    groups: IntArray | None
    times: IntArray | None
    references: Mapping[str, str]
    fixed_fold_ids: IntArray | None = None

    def __len__(self) -> int:
        return len(self.features)

    def take(self, rows: IntArray) -> Self:
        """Return the data of these row positions."""
        return replace(
            self,
            features=self.features.take(rows),
            response=self.response.take(rows),
            groups=None if self.groups is None else self.groups[rows],
            times=None if self.times is None else self.times[rows],
            fixed_fold_ids=None if self.fixed_fold_ids is None else self.fixed_fold_ids[rows],
        )

    @property
    def strata(self) -> FloatArray | BoolArray | None:
        """The classes of a binary response, or whether a rare event occurred."""
        if self.spec.event is not None:
            return self.response.y
        return find_rare_event_strata(self.spec.family, self.response.y)

    @property
    def has_time_ordered_folds(self) -> bool:
        """Whether the folds go by time, which needs at least two different times."""
        return self.times is not None and bool(np.ptp(self.times))

    @cached_property
    def splits(self) -> list[Split]:
        """The cross-validation folds."""
        folds, seed = self.spec.folds, self.spec.seed
        if self.times is not None and self.has_time_ordered_folds:
            return make_time_splits(self.times, folds, groups=self.groups, seed=seed)
        # Inside an outer fold of the user's two, only one is left, so random folds are drawn.
        if self.fixed_fold_ids is not None and np.ptp(self.fixed_fold_ids):
            return make_splits(self.fixed_fold_ids)
        return self._draw_splits(seed)

    def get_repeat_splits(self, repeat: int) -> list[Split]:
        """Return the folds of one repeat of the cross-validation. Repeat 0 has `splits`."""
        if repeat == 0:
            return self.splits
        entropy = [self.spec.seed, REPEAT_STREAM, repeat]
        return self._draw_splits(int(np.random.SeedSequence(entropy).generate_state(1)[0]))

    def _draw_splits(self, seed: int) -> list[Split]:
        folds = self.spec.folds
        fold_ids = make_folds(len(self), folds, strata=self.strata, groups=self.groups, seed=seed)
        return make_splits(fold_ids)

    @cached_property
    def near_copies(self) -> dict[str, float]:
        """Each predictor's correlation with the response, where it is suspiciously high."""
        return find_near_copies(self.features, self.response)

    def get_penalty_factors(self, encoder: DesignEncoder) -> FloatArray | None:
        """Return the penalty factor of each column of `encoder`, if the study has any."""
        return compute_penalty_factors(self.spec.penalty_factor, encoder)

    def select_screened_columns(
        self, encoder: DesignEncoder, X: Matrix, response: Response, column_count: int
    ) -> IntArray:
        """Return the `column_count` best columns of `X`, and every unpenalized one besides."""
        factors = self.get_penalty_factors(encoder)
        if factors is None:
            return screen_columns(X, response, self.spec.family, column_count)
        penalized_columns = np.flatnonzero(factors)
        best_columns = screen_columns(
            X[:, penalized_columns], response, self.spec.family, column_count
        )
        return np.union1d(penalized_columns[best_columns], np.flatnonzero(factors == 0))

    @cached_property
    def fold_ids(self) -> IntArray:
        """The fold that holds out each row, or -1 for a row that is only ever fitted."""
        return assign_fold_ids(self.splits, len(self))

    @property
    def encoder(self) -> DesignEncoder:
        """The preprocessing that all these rows give, before screening."""
        return self._encoded_design[0]

    @property
    def design(self) -> DesignMatrix:
        """The design matrix of `encoder`. It has no constant column."""
        return self._encoded_design[1]

    @cached_property
    def screened_design(self) -> EncodedDesign:
        """The encoder and the design after screening, if the study screens."""
        return self._screen_design(self.encoder, self.design, slice(None))

    def fit_null_intercepts(self) -> list[float]:
        """Return the intercept of each model without predictors that a model must beat.

        With times, one is fitted to the latest rows only. Any drifting predictor can recover the
        recent level of a drifting response, which would otherwise pass for skill.
        """
        intercepts = [self.response.fit_intercept(self.spec.family)]
        if self.times is not None:
            cutoff = np.quantile(self.times, 1 - RECENT_ROW_SHARE, method="lower")
            recent_response = self.response.take(np.flatnonzero(self.times >= cutoff))
            intercept = (
                recent_response.fit_intercept(self.spec.family)
                if recent_response.weights.any()
                else np.nan
            )
            intercepts.append(intercept if np.isfinite(intercept) else intercepts[0])
        return intercepts

    def fit_fold_encoder(self, fitting_rows: IntArray) -> DesignEncoder:
        """Fit the unscreened preprocessing of one fold. Only the reference levels are shared."""
        features, response = self.features.take(fitting_rows), self.response.take(fitting_rows)
        return self._fit_encoder(features, response, self.encoder.references)

    def build_fold_design(self, fitting_rows: IntArray) -> EncodedDesign:
        """Return one fold's screened encoder, and its design of all the rows."""
        encoder = self.fit_fold_encoder(fitting_rows)
        return self._screen_design(encoder, encoder.transform(self.features), fitting_rows)

    def _fit_encoder(
        self, features: FeatureTable, response: Response, references: Mapping[str, str]
    ) -> DesignEncoder:
        family, thresholds = self.spec.family, self.spec.pooling_thresholds
        return fit_encoder(
            self.terms, features, response, family, thresholds=thresholds, references=references
        )

    @cached_property
    def _encoded_design(self) -> EncodedDesign:
        encoder = self._fit_encoder(self.features, self.response, self.references)
        encoder.check_design(len(self))
        design = encoder.transform(self.features)
        minima, maxima = compute_column_ranges(design.values)
        is_varying = minima < maxima
        if not is_varying.any():
            raise InputError(
                f"No predictor varies in these {len(self):,} rows once thin levels are pooled.",
                parameter="predictors",
                hint=t"Add rows or predictors, or lower {Parameter('min_level_rows')} and "
                t"{Parameter('min_level_events')}.",
            )
        if is_varying.all():
            return encoder, design
        columns = np.flatnonzero(is_varying)
        return encoder.select_columns(columns), design.select_columns(columns)

    def _screen_design(
        self, encoder: DesignEncoder, design: DesignMatrix, rows: IntArray | slice
    ) -> EncodedDesign:
        if self.spec.screen is None:
            return encoder, design
        response = self.response if isinstance(rows, slice) else self.response.take(rows)
        columns = self.select_screened_columns(
            encoder, design.values[rows], response, self.spec.screen
        )
        return encoder.select_columns(columns), design.select_columns(columns)
