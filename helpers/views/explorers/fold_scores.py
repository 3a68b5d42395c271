"""The explorer of cross-validation, fold by fold."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ...core.formatting import format_significant
from ...core.typing import MatrixLike, VectorLike
from ...core.validation import check_integer, create_error
from ...stats import Family, Metric
from ..labels import format_score_label
from ..marks import join_segments, line
from ..plots.panels import ScorePanel
from ..score_curves import ScoreCurve, extract_score_curves, find_nearest_index
from ..style import BLUE, GREY, canvas, styled
from .controls import Slider, State
from .fitting import DEFAULT_ALPHAS, FoldDesign, Lambdas, fit_aligned_grid, resolve_data
from .parts import Explorer
from .penalty_controls import create_penalty_sliders, create_rule_buttons
from .sentences import describe_penalty, describe_score
lazy from ...model_selection import Grid

INITIAL_FOLD_COUNT = 5
# The x coordinate of the mean. The folds' scores are spread between 0 and 1.
MEAN_X = 1.25


@styled
def cross_validation(
    X: MatrixLike | None = None,
    y: VectorLike | None = None,
    unit: str | None = None,
    *,
    alphas: ArrayLike = DEFAULT_ALPHAS,
    folds: Sequence[int] = (2, 3, 5, 10, 20),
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
    """Move λ, α and the number of folds, and see each fold's score and their mean.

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
    folds : sequence of int, default (2, 3, 5, 10, 20)
        The numbers of folds to offer, each at least 2.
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
        It has the controls "lam", "alpha" and "folds".
    """
    X, y, unit = resolve_data(X, y, unit)
    fold_counts = sorted({check_integer(count, "folds", 2) for count in np.atleast_1d(folds)})
    if not fold_counts:
        raise create_error("folds", "is empty.", hint="Give at least one number of folds.")
    grids_by_fold_count = {}
    for count in fold_counts:
        grids_by_fold_count[count] = fit_aligned_grid(
            X,
            y,
            alphas=alphas,
            folds=count,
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
        lambdas_by_alpha = {
            alpha: path.lambdas for alpha, path in grids_by_fold_count[count].paths.items()
        }
        lambdas = lambdas_by_alpha  # the remaining fold counts reuse these

    view = FoldScoresView(grids_by_fold_count, unit)
    fold_count = min(fold_counts, key=lambda count: abs(count - INITIAL_FOLD_COUNT))
    lam = grids_by_fold_count[fold_count].lambda_min(view.default_alpha)
    controls = create_penalty_sliders(lambdas_by_alpha, view.default_alpha, lam)
    return Explorer(
        "Each fold's loss, and their mean",
        view.figure,
        view.update,
        moving=[*view.panel.animated_artists, view.fold_markers, view.error_bar, view.mean_marker],
        controls=controls | {"folds": Slider("Folds", fold_counts, fold_count)},
        buttons=create_rule_buttons(view.get_curve),
    )


class FoldScoresView:
    """Each fold's score curve, beside the folds' scores at one lambda."""

    def __init__(self, grids_by_fold_count: Mapping[int, Grid], unit: str | None) -> None:
        first_grid = next(iter(grids_by_fold_count.values()))
        self.metric, self.default_alpha = first_grid.metric, max(first_grid.alphas)
        self.curves = {
            (fold_count, alpha): curve
            for fold_count, grid in grids_by_fold_count.items()
            for alpha, curve in extract_score_curves(grid).items()
        }
        self.figure, (curve_ax, fold_ax) = canvas(2, height=340, widths=(5, 2))
        self.panel = ScorePanel(curve_ax, list(self.curves.values()), show_folds=True)
        curve_ax.set(ylabel=format_score_label(self.metric, unit, "Held-out "), title="Every λ")
        fold_ax.set(xlim=(0, 1.5), ylim=curve_ax.get_ylim(), title="At this λ")
        fold_ax.set_xticks([0.5, MEAN_X], ["The folds", "Mean ± SE"])
        fold_ax.grid(False, axis="x")
        self.fold_markers = line(fold_ax, "o", color=GREY, ms=5)
        self.error_bar = line(fold_ax, "_-", color=BLUE, ms=12)
        self.mean_marker = line(fold_ax, "o", color=BLUE, ms=7)

    def get_curve(self, state: State) -> ScoreCurve:
        return self.curves[state["folds"], state.get("alpha", self.default_alpha)]

    def update(self, lam: float, folds: int, alpha: float | None = None) -> str:
        alpha = self.default_alpha if alpha is None else alpha
        curve = self.curves[folds, alpha]
        index = find_nearest_index(curve.lambdas, lam)
        scores, mean, se = curve.fold_scores[index], curve.mean[index], curve.se[index]
        self.panel.set_candidate(curve, index)
        self.fold_markers.set_data(np.linspace(0, 1, folds + 2)[1:-1], scores)
        self.error_bar.set_data(*join_segments(MEAN_X, mean - se, MEAN_X, mean + se))
        self.mean_marker.set_data([MEAN_X], [mean])
        return (
            f"{describe_penalty(alpha, lam)}: each of {folds} fits learns from about "
            f"{1 - 1 / folds:.0%} of the rows, and scores from {format_significant(scores.min())} "
            f"to {format_significant(scores.max())} on the rest. "
            f"{describe_score(curve, index, self.metric.label)}"
        )
