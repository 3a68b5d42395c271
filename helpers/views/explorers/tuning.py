"""Explorers of lambda and alpha on a fitted model: its coefficients, their paths and the score."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ...core.formatting import format_significant
from ...core.typing import FloatArray, MatrixLike, VectorLike
from ...glm import Path
from ...stats import Family, Metric
from ..labels import format_coefficient_label, format_score_label
from ..plots.panels import CoefficientPanel, PathPanel, ScorePanel
from ..score_curves import ScoreCurve, extract_score_curves, find_nearest_index, rank_columns
from ..style import canvas, styled
from .controls import State
from .fitting import FoldDesign, Lambdas, fit_aligned_grid, resolve_data
from .parts import Explorer
from .penalty_controls import create_penalty_sliders, create_rule_buttons
from .sentences import describe_score, describe_sparsity
lazy from ...model_selection import Grid

MAX_BARS = 18
MAX_LINES = 50
ALPHAS_IN_TENTHS = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1)


def penalty(
    X: MatrixLike | None = None,
    y: VectorLike | None = None,
    unit: str | None = None,
    *,
    alphas: ArrayLike = ALPHAS_IN_TENTHS,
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
    """Move λ and α, and see the coefficients, their paths, and the training and CV errors.

    Parameters
    ----------
    X : array-like of shape (n, p), optional
        Numeric predictors. Without `X` and `y`, `h.data.rand_sample()` is used.
    y : array-like of shape (n,), optional
        The response.
    unit : str, optional
        The unit of the response, for the axis labels.
    alphas : array-like, default 0, 0.1, ..., 1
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
        It has the controls "lam" and "alpha", and starts at the highest α with a weak penalty.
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
    alpha = max(grid.alphas)
    fitted_lambdas = grid.paths[alpha].lambdas
    lam = fitted_lambdas[-1 - len(fitted_lambdas) // 5]
    return create_grid_explorer(grid, alpha=alpha, lam=lam, unit=unit, show_training=True)


@styled
def create_path_explorer(path: Path, *, lam: float | None, unit: str | None) -> Explorer:
    view = PathView(path, unit)
    if lam is None:
        lam = path.lambdas[len(path.lambdas) // 3]
    return Explorer(
        "Coefficients along the path",
        view.figure,
        view.update,
        moving=view.bar_panel.animated_artists + view.path_panel.animated_artists,
        controls=create_penalty_sliders({path.alpha: path.lambdas}, path.alpha, lam),
    )


@styled
def create_grid_explorer(
    grid: Grid,
    *,
    alpha: float | None,
    lam: float | None,
    unit: str | None,
    show_training: bool = False,
) -> Explorer:
    alpha = grid.best.alpha if alpha is None else grid.check_alpha(alpha)
    if lam is None:
        lam = grid.lambda_min(alpha)
    view = GridView(grid, unit, show_training)
    panels = view.bar_panel, view.path_panel, view.score_panel
    lambdas_by_alpha = {key: path.lambdas for key, path in grid.paths.items()}
    return Explorer(
        "Coefficients and error as the penalty changes",
        view.figure,
        view.update,
        moving=[artist for panel in panels for artist in panel.animated_artists],
        controls=create_penalty_sliders(lambdas_by_alpha, alpha, lam),
        buttons=create_rule_buttons(view.get_curve),
    )


class PathView:
    """The coefficients at one lambda, beside their paths."""

    def __init__(self, path: Path, unit: str | None) -> None:
        self.path = path
        self.figure, (bar_ax, path_ax) = canvas(2, height=380, widths=(2, 3))
        self.bar_panel = create_bar_panel(bar_ax, {path.alpha: path}, unit)
        self.path_panel = _create_path_panel(path_ax, {path.alpha: path})

    def update(self, lam: float) -> str:
        path, index = self.path, find_nearest_index(self.path.lambdas, lam)
        self.bar_panel.set_candidate(path.alpha, index)
        self.path_panel.set_candidate(path.alpha, index)
        return (
            f"{describe_sparsity(path, index)} It explains "
            f"{abs(path.deviance_explained[index]):.1%} of the deviance in the rows that it was "
            "fitted to, which is not a score on new rows."
        )


class BaseGridView:
    """The paths and score curves of a grid. With one alpha, there is no "alpha" control."""

    def __init__(self, grid: Grid) -> None:
        self.paths, self.curves, self.metric = grid.paths, extract_score_curves(grid), grid.metric
        self.default_alpha = max(grid.alphas)

    def get_curve(self, state: State) -> ScoreCurve:
        return self.curves[state.get("alpha", self.default_alpha)]


class GridView(BaseGridView):
    """The coefficients at one candidate, beside their paths and the score curve."""

    def __init__(self, grid: Grid, unit: str | None, show_training: bool) -> None:
        super().__init__(grid)
        self.training_scores = _compute_training_scores(grid) if show_training else {}
        self.figure, (bar_ax, path_ax, score_ax) = canvas("ab;ac", height=410, widths=(2, 3))
        self.bar_panel = create_bar_panel(bar_ax, self.paths, unit)
        self.path_panel = _create_path_panel(path_ax, self.paths)
        self.score_panel = ScorePanel(
            score_ax,
            list(self.curves.values()),
            training_scores=list(self.training_scores.values()),
        )
        path_ax.set_xlabel("")
        score_ax.set(title=format_score_label(grid.metric, unit), ylabel="Score")

    def update(self, lam: float, alpha: float | None = None) -> str:
        alpha = self.default_alpha if alpha is None else alpha
        curve, training_scores = self.curves[alpha], self.training_scores.get(alpha)
        index = find_nearest_index(curve.lambdas, lam)
        self.bar_panel.set_candidate(alpha, index)
        self.path_panel.set_candidate(alpha, index)
        self.score_panel.set_candidate(curve, index, training_scores)
        sentences = [describe_sparsity(self.paths[alpha], index)]
        if training_scores is not None:
            score = format_significant(training_scores[index], 4)
            sentences.append(f"The training {self.metric.label} is {score}.")
        return " ".join([*sentences, describe_score(curve, index, self.metric.label)])


def create_bar_panel(ax: Axes, paths: Mapping[float, Path], unit: str | None) -> CoefficientPanel:
    """Return bars for the standardized coefficients that are largest along `paths`."""
    path = next(iter(paths.values()))
    coefs_by_alpha = {alpha: alpha_path.standardized for alpha, alpha_path in paths.items()}
    ax.set_xlabel(format_coefficient_label(path.family.link_name, unit))
    ax.set_title(append_column_limit_note("At this λ", MAX_BARS, len(path.names)))
    return CoefficientPanel(ax, path.names, coefs_by_alpha, rank_columns(paths)[:MAX_BARS])


def append_column_limit_note(title: str, max_count: int, column_count: int) -> str:
    """Add to `title` how `rank_columns` selected the columns, if some are omitted."""
    if column_count <= max_count:
        return title
    return f"{title}: {max_count} of {column_count}, the\nlargest per SD on average"


def _create_path_panel(ax: Axes, paths: Mapping[float, Path]) -> PathPanel:
    column_count = len(next(iter(paths.values())).names)
    title = "Paths"
    if column_count > MAX_LINES:
        title += f": the {MAX_LINES} of {column_count} that are largest on average"
    ax.set(title=title, ylabel="Coefficient")
    return PathPanel(ax, paths, MAX_LINES)


def _compute_training_scores(grid: Grid) -> dict[float, FloatArray]:
    """Return each alpha's scores on the training rows, if its deviances determine the metric."""
    multiple = grid.metric.deviance_multiple
    if multiple is None:
        return {}
    return {
        alpha: grid.metric.convert_mean_loss(multiple * np.maximum(path.deviances, 0))
        for alpha, path in grid.paths.items()
    }
