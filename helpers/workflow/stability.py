"""Refitting on subsamples, to measure how the selection, coefficients and predictions vary."""

from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..core.display import Block
from ..core.formatting import format_number
from ..core.matrices import count_stored_cells
from ..core.parallel import map_in_parallel
from ..core.typing import FloatArray
from ..glm import fit_path
from ..model_selection import SCORE_RTOL, Candidate, SelectionStability, draw_permutation, split
from .training import TrainingData, get_fit_arguments
from .tuning import tune_model

MAX_RESAMPLES = 10_000
MAX_PREDICTED_ROWS = 1_000
PREDICTED_ROWS_STREAM = 2


@dataclass(frozen=True, eq=False, repr=False)
class StudyStability(SelectionStability):
    """Selection stability, with every attribute of `selection_stability`'s result.

    Attributes
    ----------
    choices : pandas.DataFrame
        Each resample's `alpha` and `lam`.
    predictions : pandas.DataFrame
        A row for each resample, and a column for each of up to 1,000 training rows. They are
        computed without the exposure and the offset, which don't vary between resamples.
    share : float
        The share of the training rows in each resample.
    retuned : bool
        Whether each resample was tuned again.
    per_exposure : bool
        Whether the predictions are rates per unit of exposure.
    """

    _: KW_ONLY
    choices: pd.DataFrame
    predictions: pd.DataFrame
    share: float
    retuned: bool
    per_exposure: bool

    @property
    def prediction_sd(self) -> float:
        """The median, over rows, of a prediction's standard deviation between resamples."""
        return float(self.predictions.std().median())

    @property
    def between_rows_sd(self) -> float:
        """The standard deviation between rows of their median predictions, for scale."""
        return float(self.predictions.median().std())

    @property
    def prediction_summary(self) -> str:
        """`prediction_sd` against `between_rows_sd`, in words."""
        within_row_sd, between_rows_sd = self.prediction_sd, self.between_rows_sd
        quantity = "prediction per unit of exposure" if self.per_exposure else "prediction"
        comparison_sentence = "Most resamples predict the same for every row."
        if between_rows_sd > SCORE_RTOL * self.predictions.abs().max(axis=None):
            comparison_sentence = (
                f"That is {within_row_sd / between_rows_sd:.0%} of the standard deviation between "
                f"rows, {format_number(between_rows_sd)}."
            )
        return (
            f"From one resample to another, a typical row's {quantity} has a standard deviation of "
            f"{format_number(within_row_sd)}. {comparison_sentence}"
        )

    def _render_blocks(self) -> list[Block]:
        penalty_phrase = "tuned anew" if self.retuned else "at the chosen α and λ"
        method = f"Each resample fits {self.share:.0%} of the training rows, {penalty_phrase}."
        return [*super()._render_blocks(), f"{method} {self.prediction_summary}"]


class SubsampleFit(NamedTuple):
    choice: Candidate
    intercept: float
    coefs: FloatArray


def measure_stability(
    training: TrainingData,
    choice: Candidate | None,
    *,
    resamples: int,
    share: float,
    workers: int | None,
    progress: bool,
) -> StudyStability:
    """Refit subsamples at `choice`, or tune each one if it is None.

    All subsamples use the training rows' design, so that a coefficient means the same in each.
    That leaks nothing, because nothing is scored. Screening is a selection, so it is repeated.
    """
    spec, X = training.spec, training.design.values
    fits = map_in_parallel(
        partial(_fit_subsample, training, choice, share),
        range(resamples),
        label="Resampling" if progress else "",
        cell_count=count_stored_cells(X),
        workers=workers,
    )
    coefs = np.array([fit.coefs for fit in fits])
    order = draw_permutation(len(training), spec.seed, PREDICTED_ROWS_STREAM)
    rows = np.sort(order[:MAX_PREDICTED_ROWS])
    eta = np.array([[fit.intercept] for fit in fits]) + coefs @ X[rows].T
    return StudyStability(
        pd.DataFrame(coefs, columns=list(training.design.column_names)),
        choices=pd.DataFrame([vars(fit.choice) for fit in fits])[["alpha", "lam"]],
        predictions=pd.DataFrame(
            spec.family.apply_inverse_link(eta), columns=training.features.index[rows]
        ),
        share=share,
        retuned=choice is None,
        per_exposure=spec.exposure is not None,
    )


def _fit_subsample(
    training: TrainingData, choice: Candidate | None, share: float, resample_index: int
) -> SubsampleFit:
    spec = training.spec
    seed = int(np.random.SeedSequence([spec.seed, resample_index]).generate_state(1)[0])
    _, rows = split(len(training), share, strata=training.strata, groups=training.groups, seed=seed)
    if choice is None:
        subsample = replace(training.take(rows), references=training.encoder.references)
        choice = tune_model(subsample).choice
    response, X = training.response.take(rows), training.design.values[rows]
    columns = (
        slice(None)
        if spec.screen is None
        else training.select_screened_columns(training.encoder, X, response, spec.screen)
    )
    arguments = get_fit_arguments(response, spec.family)
    factors = training.get_penalty_factors(training.encoder)
    path = fit_path(
        X[:, columns],
        alpha=choice.alpha,
        lambdas=[choice.lam],
        penalty_factor=None if factors is None else factors[columns],
        **arguments,
    )
    coefs = np.zeros(X.shape[1])
    coefs[columns] = path.coefs[0]
    return SubsampleFit(choice, float(path.intercepts[0]), coefs)
