"""The explorer of a penalized model against the unpenalized one, on the same folds."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ...core.formatting import format_significant
from ...core.typing import MatrixLike, VectorLike
from ...core.validation import check_matrix, check_vector, check_weights
from ...glm import Failure, fit_baseline
from ...model_selection import Grid, PairedFolds, Split, cross_validate, make_splits, paired_folds
from ...stats import Family, Metric
from ..axes import compute_limits
from ..plots.comparison import ComparisonPanels
from ..score_curves import find_nearest_index
from ..style import canvas, styled
from .fitting import DEFAULT_ALPHAS, FoldDesign, Lambdas, fit_aligned_grid, resolve_data
from .parts import Choice, Explorer
from .penalty_controls import create_penalty_sliders, create_rule_buttons
from .sentences import describe_penalty
from .tuning import BaseGridView


@styled
def paired(
    X: MatrixLike | None = None,
    y: VectorLike | None = None,
    unit: str | None = None,
    *,
    alphas: ArrayLike = DEFAULT_ALPHAS,
    folds: int | VectorLike = 10,
    metric: str | Metric | None = None,
    family: str | Family = "gaussian",
    lambdas: Lambdas | None = None,
    weights: VectorLike | None = None,
    offset: VectorLike | None = None,
    penalty_factor: VectorLike | None = None,
    power: float | None = None,
    textbook: bool = False,
    seed: int = 1,
    fold_design: FoldDesign | None = None,
    workers: int | None = None,
    progress: bool = False,
) -> Explorer:
    """Move λ and α, and compare each fold's score with the unpenalized baseline's.

    Parameters
    ----------
    X : array-like of shape (n, p), optional
        Numeric predictors. Without `X` and `y`, `h.data.rand_sample()` is used.
    y : array-like of shape (n,), optional
        The response.
    unit : str, optional
        The unit of the response, for the axis labels.
    alphas : array-like, default (0, 0.25, 0.5, 0.75, 1)
        The values of the α slider.
    folds : int or array-like of shape (n,), default 10
        The number of folds, or each row's fold id.
    metric : str, optional
        The score, as in `cv_grid`. The default is the family's deviance.
    family : str, default "gaussian"
        The distribution of the response, as in `cv_grid`.
    lambdas : array-like or dict, optional
        The values of the λ slider. By default every α has the same round values, 20 to each factor
        of ten, so lambda.min can differ a little from that of `cv_grid`'s default grid.
    weights : array-like of shape (n,), optional
        Non-negative row weights.
    offset : array-like of shape (n,), optional
        A term of the linear predictor with a coefficient of one.
    penalty_factor : array-like of shape (p,), optional
        Each column's multiple of the penalty, as in `cv_grid`.
    power : float, optional
        The Tweedie variance power, between 1 and 2.
    textbook : bool, default False
        Use the textbook's Gaussian objective, as in `cv_grid`.
    seed : int, default 1
        The seed of the folds.
    fold_design : callable, optional
        Returns each fold's own design matrix, as in `cv_grid`.
    workers : int, optional
        The number of threads.
    progress : bool, default False
        Show a progress bar while fitting.

    Returns
    -------
    Explorer
        It has the controls "lam", "alpha" and "view", which is "paired" or "unpaired".
    """
    X, y, unit = resolve_data(X, y, unit)
    grid = fit_aligned_grid(
        X,
        y,
        alphas=alphas,
        folds=folds,
        metric=metric,
        family=family,
        lambdas=lambdas,
        weights=weights,
        offset=offset,
        penalty_factor=penalty_factor,
        power=power,
        textbook=textbook,
        seed=seed,
        fold_design=fold_design,
        workers=workers,
        progress=progress,
    )
    view = ComparisonView(grid, _score_baseline(grid, X, y, weights, offset), unit)
    controls = create_penalty_sliders(
        {alpha: curve.lambdas for alpha, curve in view.curves.items()},
        view.default_alpha,
        grid.lambda_min(view.default_alpha),
    )
    return Explorer(
        "Against the unpenalized baseline",
        view.figure,
        view.update,
        moving=view.panels.animated_artists,
        controls=controls | {"view": Choice("Folds", ["paired", "unpaired"])},
        buttons=create_rule_buttons(view.get_curve),
    )


class ComparisonView(BaseGridView):
    """One candidate's fold scores against the baseline's."""

    def __init__(self, grid: Grid, comparison: PairedFolds, unit: str | None) -> None:
        super().__init__(grid)
        self.comparison = comparison
        scores = grid.fold_losses.to_numpy()
        self.figure, axes = canvas(2, height=330, widths=(2, 3))
        self.panels = ComparisonPanels(axes, comparison, scores, ("Baseline", "Penalized"), unit)
        # The unpaired view subtracts any fold's baseline from any fold's score.
        extremes = np.array(compute_limits(scores, margin=0))
        axes[1].set_ylim(compute_limits(0, extremes[:, None] - comparison.baseline, margin=0.03))

    def update(self, lam: float, view: str, alpha: float | None = None) -> str:
        alpha = self.default_alpha if alpha is None else alpha
        curve, is_paired = self.curves[alpha], view == "paired"
        scores = curve.fold_scores[find_nearest_index(curve.lambdas, lam)]
        comparison = replace(self.comparison, candidate=scores)
        self.panels.set_comparison(comparison, is_paired=is_paired)
        return (
            f"{describe_penalty(alpha, lam)}. {_describe_comparison(comparison, is_paired)} "
            "A λ picked on these same folds tends to look a little better than it is."
        )


def _score_baseline(
    grid: Grid, X: MatrixLike, y: VectorLike, weights: VectorLike | None, offset: VectorLike | None
) -> PairedFolds:
    """Score the unpenalized fit on the grid's folds, paired with the grid's first candidate."""
    (design, names), response = check_matrix(X), check_vector(y, "y")
    row_weights = check_weights(weights, len(response))
    offsets = np.zeros(len(response)) if offset is None else check_vector(offset, "offset")

    def score_split(split: Split) -> tuple[float, Failure | None]:
        rows = split.fitting_rows
        fit = fit_baseline(
            design[rows], response[rows], grid.family, row_weights[rows], offsets[rows], names=names
        )
        rows = split.held_out_rows
        if (failure := fit.failure_on(design[rows], offsets[rows])) is not None:
            return np.nan, failure
        eta = np.asarray(fit.predict(design[rows], offsets[rows], link=True))
        return grid.metric.score_linear_predictor(response[rows], eta, row_weights[rows]), None

    scores, failures = zip(*cross_validate(score_split, make_splits(grid.fold_ids)), strict=True)
    candidate_scores = grid.fold_losses.to_numpy()[0]
    return paired_folds(scores, candidate_scores, grid.fold_weights, grid.metric, failures=failures)


def _describe_comparison(comparison: PairedFolds, is_paired: bool) -> str:
    if comparison.mean_difference is None:
        return comparison.summary
    difference = format_significant(comparison.mean_difference, sign=True)
    if is_paired:
        return (
            f"It has a better score than the baseline in {comparison.wins} of "
            f"{len(comparison.baseline)} folds. The mean difference is {difference}, and the "
            "differences have an SD of "
            f"{format_significant(comparison.differences.std(ddof=1), 2)}."
        )
    unpaired_sd = np.hypot(comparison.baseline.std(ddof=1), comparison.candidate.std(ddof=1))
    return (
        f"The mean difference is still {difference}. But each grey dot sets one fold against "
        "another, and scores from unrelated folds would differ with an SD of "
        f"{format_significant(unpaired_sd, 2)}."
    )
