"""Cross-validating the alpha × lambda grid, as R's `cv.glmnet` does for one alpha."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from ..core.formatting import format_list
from ..core.typing import DesignLike, FloatArray, VectorLike
from ..core.validation import (
    check_float,
    check_integer,
    check_rows,
    check_same_rows,
    check_vector,
    create_error,
    is_pandas,
)
from ..glm import (
    ColumnLayout,
    Path,
    check_fit_inputs,
    check_lambdas,
    extend_path,
    solve_path,
    truncate_path,
)
from ..solvers import GRID_TOLERANCE, create_path_runner
from ..stats import Family, Metric, get_family, get_metric
from .fold_scoring import CrossValidationPlan, FoldDesign, FoldScorer
from .folds import FoldsLike, check_folds
from .grid import Curve, Grid

# A default grid whose curve is still improving is extended by this many lambdas at a time.
EXTENSION_LENGTH = 25
MAX_GRID_LENGTH = 300
# A curve has plateaued once a step gains less than this fraction of its total gain and its level.
PLATEAU_TOLERANCE = 1e-4


def cv_grid(
    X: DesignLike,
    y: VectorLike,
    alphas: VectorLike = (0, 0.25, 0.5, 0.75, 1),
    folds: FoldsLike = 10,
    metric: str | Metric | None = None,
    family: str | Family = "gaussian",
    lambdas: VectorLike | Mapping[float, VectorLike] | None = None,
    weights: VectorLike | None = None,
    offset: VectorLike | None = None,
    penalty_factor: VectorLike | Mapping[str, float] | None = None,
    *,
    power: float | None = None,
    textbook: bool = False,
    seed: int = 1,
    fold_design: FoldDesign | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> Grid:
    """Score every (α, λ) on the same folds, and fit each on all rows.

    The objective is that of `fit_path`, and each fold is standardized on its own fitting rows.
    Means and standard errors are those of `cv_summary`. With under three rows a fold, they run
    over rows instead of folds. Probabilities are clipped to [1e-5, 1 - 1e-5], as in R.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n, p)
        Numbers only, without missing values; for a table with factors, use `Study`. A DataFrame's
        column names are kept. If it is dense, n and p may not both exceed 5,000. A SciPy sparse
        matrix, or a DataFrame with sparse columns, may have 100,000 columns and 100 million nonzero
        entries.
    y : array-like of shape (n,)
        The response. A binomial one is 0 and 1, or proportions with their trials as `weights`.
    alphas : float or array-like, default (0, 0.25, 0.5, 0.75, 1)
        The lasso's shares of the penalty, from 0 (ridge) to 1 (lasso).
    folds : int, array-like of shape (n,) or iterable of pairs, default 10
        A number of folds, drawn with `seed`. They are stratified for the binomial family, and for
        a Poisson or Tweedie response with fewer than 100 nonzero rows. Or a fold label for each
        row, like R's `foldid`. Or at least two (fitting rows, held-out rows) pairs of integer
        positions, as a scikit-learn splitter gives; no row may be held out twice.
    metric : {"deviance", "mse", "rmse", "mae", "log_loss", "auc"}, optional
        The default is the deviance, which for the Gaussian family is the MSE. For "rmse", `mean`
        and ``mean + se`` are the roots of the MSE's, so that both choose the same λ.
    family : {"gaussian", "binomial", "poisson", "gamma", "tweedie"}, default "gaussian"
        The distribution of the response. The last three use the log link.
    lambdas : float, array-like or dict, optional
        Non-negative penalty strengths, or ``{alpha: lambdas}``. The default is the grid of
        `fit_path`, extended at the same spacing, up to 300 values, while the curve still improves.
    weights : array-like of shape (n,), optional
        Non-negative row weights. A row of weight 0 is left out.
    offset : array-like of shape (n,), optional
        Added to the linear predictor, such as the logarithm of an exposure. Outside the Gaussian
        family it must lie between -100 and 100.
    penalty_factor : array-like of shape (p,) or dict, optional
        A non-negative multiplier of each column's penalty, or ``{name: factor}`` with 1 for the
        other columns. The factors are rescaled to average 1, and 0 leaves a column unpenalized.
    power : float, optional
        The Tweedie variance power, strictly between 1 and 2. The default is 1.5.
    textbook : bool, default False
        Do not divide the Gaussian ridge term by the response's standard deviation, as R does.
    seed : int, default 1
        The seed of the folds, if `folds` is a number.
    fold_design : callable, optional
        Maps the positions of a fold's fitting rows to that fold's design matrix for all n rows,
        so that preprocessing is learned inside the fold. With `penalty_factor`, it must return a
        pair: the matrix, which may be sparse, and the penalty factors of its columns.
    workers : int, optional
        The number of threads: by default one for each core, up to 8. Results do not depend on it.
    progress : bool, default True
        Show a progress bar if the run takes more than two seconds.

    Returns
    -------
    Grid
        The scores and the paths. Outside the Gaussian family, the solver aims at an error of
        1.5e-5 of the largest coefficient, and a few parts in a million in the means.

    Raises
    ------
    ConvergenceError
        If a fit has no finite minimum or does not converge.
    """
    family = get_family(family, power)
    data, layout = check_fit_inputs(X, y, family, weights, offset, penalty_factor, textbook)
    metric = get_metric(metric, family)
    if metric.requires_binary_response:
        check_rows((data.y == 0) | (data.y == 1), y, "y", f"be 0 or 1 for the {metric.label}")
    assignment = check_folds(folds, family, data.y, data.weights, seed)
    if is_pandas(folds):
        check_same_rows(y=y, X=X, weights=weights, offset=offset, folds=folds)
    workers = None if workers is None else check_integer(workers, "workers", 1)
    lambdas_by_alpha = _check_lambdas_by_alpha(alphas, lambdas)
    path_count = (assignment.fold_count + 1) * len(lambdas_by_alpha)
    with create_path_runner(data, path_count, workers, progress) as runner:
        plan = CrossValidationPlan(data, layout.names, assignment, metric, fold_design, runner)
        curves = _compute_curves(plan, layout, lambdas_by_alpha)
    return Grid(curves, metric, assignment.fold_ids, assignment.sum_held_out_weights(data.weights))


def _check_lambdas_by_alpha(
    alphas: VectorLike, lambdas: VectorLike | Mapping[float, VectorLike] | None
) -> dict[float, FloatArray | None]:
    """Return each distinct alpha, in order, with its lambdas or None for the default grid."""
    vector = check_vector(np.atleast_1d(alphas) if np.ndim(alphas) == 0 else alphas, "alphas")
    alpha_values = [check_float(alpha, "alphas", 0, 1) for alpha in vector]
    if not isinstance(lambdas, Mapping):
        return dict.fromkeys(alpha_values, None if lambdas is None else check_lambdas(lambdas))
    if missing_alphas := [alpha for alpha in alpha_values if alpha not in lambdas]:
        problem = f"has no list for α = {format_list(f'{alpha:g}' for alpha in missing_alphas)}."
        raise create_error("lambdas", problem, value=missing_alphas, hint="Give one for each.")
    return {alpha: check_lambdas(lambdas[alpha]) for alpha in alpha_values}


def _compute_curves(
    plan: CrossValidationPlan,
    layout: ColumnLayout,
    lambdas_by_alpha: dict[float, FloatArray | None],
) -> dict[float, Curve]:
    """Score every path on every fold, and repeat for the default grids that need an extension."""
    runner, full_problem = plan.runner, plan.create_full_problem()
    scorers = [FoldScorer(fold, plan) for fold in range(plan.folds.fold_count)]
    path_by_alpha: dict[float, Path] = {}
    losses_by_alpha: dict[float, FloatArray] = {}  # each of shape (n_metrics, n_lambdas, n_units)
    initial_lengths: dict[float, int] = {}
    curves: dict[float, Curve] = {}

    def solve_or_extend_path(alpha: float) -> Path:
        if alpha in path_by_alpha:
            lambdas = path_by_alpha[alpha].lambdas
            ratios = (lambdas[1] / lambdas[0]) ** np.arange(1, EXTENSION_LENGTH + 1)
            path = extend_path(path_by_alpha[alpha], lambdas[-1] * ratios, runner.stop_flag)
        else:
            path = solve_path(
                full_problem,
                layout,
                alpha,
                lambdas_by_alpha[alpha],
                runner.stop_flag,
                GRID_TOLERANCE,
            )
        runner.complete_step()
        return path

    while pending_alphas := [alpha for alpha in lambdas_by_alpha if alpha not in curves]:
        runner.total_steps += (len(scorers) + 1) * len(pending_alphas)
        scored_lambda_counts = {alpha: len(path.lambdas) for alpha, path in path_by_alpha.items()}
        path_by_alpha.update(
            zip(pending_alphas, runner.map(solve_or_extend_path, pending_alphas), strict=True)
        )
        new_lambdas_by_alpha = {
            alpha: path_by_alpha[alpha].lambdas[scored_lambda_counts.get(alpha, 0) :]
            for alpha in pending_alphas
        }
        score_fold = partial(FoldScorer.score_candidates, lambdas_by_alpha=new_lambdas_by_alpha)
        new_losses = np.concatenate(runner.map(score_fold, scorers), axis=2)
        boundaries = np.cumsum([len(lambdas) for lambdas in new_lambdas_by_alpha.values()])[:-1]
        for alpha, new_alpha_losses in zip(
            pending_alphas, np.split(new_losses, boundaries, axis=1), strict=True
        ):
            losses_by_alpha[alpha] = (
                np.hstack([losses_by_alpha[alpha], new_alpha_losses])
                if alpha in losses_by_alpha
                else new_alpha_losses
            )
            length: int | None = len(path_by_alpha[alpha].lambdas)
            if lambdas_by_alpha[alpha] is None:
                min_length = initial_lengths.setdefault(alpha, new_alpha_losses.shape[1])
                length = _find_grid_length(
                    losses_by_alpha[alpha] @ plan.unit_weights, plan.metrics, min_length
                )
            if length is not None:
                path = truncate_path(path_by_alpha[alpha], length)
                curves[alpha] = plan.build_curve(path, losses_by_alpha[alpha][0, :length])
    return {alpha: curves[alpha] for alpha in lambdas_by_alpha}


def _find_grid_length(means: FloatArray, metrics: list[Metric], min_length: int) -> int | None:
    """Return the length at which no metric's curve improves, or None if the grid must go on."""
    lambda_count = means.shape[1]
    is_improving = np.zeros(lambda_count - 1, bool)
    for scores, metric in zip(means, metrics, strict=True):
        losses = -scores if metric.higher_is_better else scores
        with np.errstate(invalid="ignore"):
            gains = np.minimum.accumulate(losses)[:-1] - losses[1:]
            scales = np.minimum(np.abs(losses[0] - losses[1:]), np.abs(losses[1:]))
            is_improving |= gains > PLATEAU_TOLERANCE * scales
    stop_indices = np.flatnonzero(~is_improving[min_length - 2 :])
    if len(stop_indices):
        return min_length + int(stop_indices[0])
    return lambda_count if lambda_count >= MAX_GRID_LENGTH else None
