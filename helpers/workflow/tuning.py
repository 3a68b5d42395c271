"""The procedure that a study tunes, compares and deploys: encode, cross-validate and choose."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..core.typing import FloatArray, IntArray, Matrix
from ..design import DesignEncoder
from ..glm import Path, fit_path
from ..model_selection import Candidate, Grid, Split, cv_grid, one_se
from .training import TrainingData, assign_fold_ids, get_fit_arguments


@dataclass(frozen=True, eq=False)
class TuningResult:
    """A cross-validated grid, and its chosen candidate fitted to all the rows."""

    encoder: DesignEncoder
    grid: Grid
    choice: Candidate
    intercept: float
    coefs: FloatArray


def tune_model(
    training: TrainingData, workers: int | None = 1, progress: bool = False
) -> TuningResult:
    """Cross-validate the grid on `training`, fitting the preprocessing inside each fold."""
    spec = training.spec
    grid = _cross_validate_grid(training, training.splits, spec.lambdas, workers, progress)
    if spec.repeats > 1:
        lambdas = {alpha: path.lambdas for alpha, path in grid.paths.items()}
        other_grids = [
            _cross_validate_grid(
                training, training.get_repeat_splits(repeat), lambdas, workers, progress
            )
            for repeat in range(1, spec.repeats)
        ]
        grid = _average_repeats([grid, *other_grids])
    choice = grid.best if spec.prefer is None else one_se(grid, spec.prefer).choice
    encoder = training.screened_design[0]
    return TuningResult(encoder, grid, choice, *grid.paths[choice.alpha].at(choice.lam))


def refit_candidate(training: TrainingData, choice: Candidate) -> tuple[DesignEncoder, Path]:
    """Learn the preprocessing from `training`, and fit a path that has only `choice`."""
    encoder, design = training.screened_design
    path = fit_path(
        design.to_named_matrix(),
        alpha=choice.alpha,
        lambdas=[choice.lam],
        penalty_factor=training.get_penalty_factors(encoder),
        **get_fit_arguments(training.response, training.spec.family),
    )
    return encoder, path


def _cross_validate_grid(
    training: TrainingData,
    splits: list[Split],
    lambdas: Sequence[float] | Mapping[float, FloatArray] | None,
    workers: int | None,
    progress: bool,
) -> Grid:
    spec = training.spec
    encoder, design = training.screened_design

    def build_fold_matrix(fitting_rows: IntArray) -> Matrix | tuple[Matrix, FloatArray]:
        fold_encoder, fold_design = training.build_fold_design(fitting_rows)
        factors = training.get_penalty_factors(fold_encoder)
        return fold_design.values if factors is None else (fold_design.values, factors)

    return cv_grid(
        design.to_named_matrix(),
        alphas=spec.alphas,
        lambdas=lambdas,
        folds=splits if training.has_time_ordered_folds else assign_fold_ids(splits, len(training)),
        metric=spec.metric,
        penalty_factor=training.get_penalty_factors(encoder),
        fold_design=None if _folds_share_design(training, splits) else build_fold_matrix,
        workers=workers,
        progress=progress,
        **get_fit_arguments(training.response, spec.family),
    )


def _average_repeats(grids: Sequence[Grid]) -> Grid:
    """Average the means and the standard errors, as repeats on the same rows add no data."""
    curves = {}
    for alpha, first_curve in grids[0].curves.items():
        repeat_curves = [grid.curves[alpha] for grid in grids]
        curves[alpha] = replace(
            first_curve,
            scores=np.hstack([curve.scores for curve in repeat_curves]),
            mean=np.mean([curve.mean for curve in repeat_curves], axis=0),
            se=np.mean([curve.se for curve in repeat_curves], axis=0),
        )
    fold_weights = np.concatenate([grid.fold_weights for grid in grids])
    return replace(grids[0], curves=curves, fold_weights=fold_weights, repeats=len(grids))


def _folds_share_design(training: TrainingData, splits: list[Split]) -> bool:
    """Return whether every fold would learn exactly the design of all the rows."""
    encodings = training.encoder.encoding_by_column
    if (
        training.spec.screen
        or training.encoder.state_by_variable
        or np.isnan(training.features.numbers).any()
    ):
        return False
    if any(encoding.averaged_levels for encoding in encodings.values()):
        return False  # the weights of the average differ between folds
    if not encodings:
        return True
    fold_encoders = (training.fit_fold_encoder(split.fitting_rows) for split in splits)
    return all(
        (
            fold_encoding.standalone_levels,
            fold_encoding.pooled_levels,
            fold_encoding.averaged_levels,
        )
        == (encodings[name].standalone_levels, encodings[name].pooled_levels, ())
        for fold_encoder in fold_encoders
        for name, fold_encoding in fold_encoder.encoding_by_column.items()
    )
