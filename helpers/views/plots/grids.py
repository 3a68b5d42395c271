"""Plots of a cross-validated grid."""

from dataclasses import replace

from ...core.formatting import format_count, format_significant
from ...core.validation import check_choice
from ...glm import Path
from ...model_selection import Candidate, Grid
from ..axes import compute_limits
from ..labels import format_hyperparameters, format_penalty_name, format_score_label
from ..picture import Picture, create_picture
from ..score_curves import LAMBDA_RULES, extract_score_curves
from ..style import DARK_GREY, canvas, styled
from .panels import ScorePanel, compute_score_limits, draw_alpha_curves
from .paths import plot_path, plot_path_coefficients, plot_path_relativities
from .registry import PlotOptions, register_plot


@styled
def plot_cross_validation(
    grid: Grid, options: PlotOptions, choice: Candidate | None = None
) -> Picture:
    """Draw the curve of one alpha with its band, or those of all with the best and `choice`."""
    if options.alpha is not None or len(grid.alphas) == 1:
        return _plot_one_alpha(grid, grid.check_alpha(options.alpha), options, show_folds=False)
    curves, best_candidate = extract_score_curves(grid), grid.best
    figure, (ax,) = canvas(height=350)
    ax.set_ylabel(format_score_label(grid.metric, options.unit, "CV "))
    draw_alpha_curves(ax, {alpha: (curve.lambdas, curve.mean) for alpha, curve in curves.items()})
    error_bar = best_candidate.mean - best_candidate.se, best_candidate.mean + best_candidate.se
    ax.plot([best_candidate.lam, best_candidate.lam], error_bar, "_-", color=DARK_GREY, lw=1.2)
    ax.plot(best_candidate.lam, best_candidate.mean, "o", color=DARK_GREY, label="Best, ± 1 SE")
    score_limits = compute_score_limits(list(curves.values()), se_multiple=0)
    ax.set_ylim(compute_limits(score_limits, error_bar, margin=0.03))
    description = (
        f"A curve of {grid.metric.label} against λ for each of {len(curves)} values of α. The best "
        f"is {format_significant(best_candidate.mean, 4)} (standard error "
        f"{format_significant(best_candidate.se)}), at "
        f"{format_hyperparameters(best_candidate.alpha, best_candidate.lam)}."
    )
    if choice is not None and choice != best_candidate:
        ax.plot(choice.lam, choice.mean, "*", color=DARK_GREY, mfc="white", ms=14, label="Chosen")
        description += f" The choice is {format_hyperparameters(choice.alpha, choice.lam)}."
    title = f"{grid.fold_count}-fold cross-validation for each α"
    return create_picture(figure, title, description, options.title, options.alt)


register_plot(Grid, "cv", "alpha", "unit")(plot_cross_validation)


@register_plot(Grid, "folds", "alpha", "unit")
def plot_fold_scores(grid: Grid, options: PlotOptions) -> Picture:
    return _plot_one_alpha(grid, select_alpha(grid, options.alpha), options, show_folds=True)


@register_plot(Grid, "path", "alpha", "lam", "top", "unit")
def plot_grid_path(grid: Grid, options: PlotOptions) -> Picture:
    return plot_path(*_select_path(grid, options))


@register_plot(Grid, "coefficients", "alpha", "lam", "top", "unit")
def plot_grid_coefficients(grid: Grid, options: PlotOptions) -> Picture:
    return plot_path_coefficients(*_select_path(grid, options))


@register_plot(Grid, "relativities", "alpha", "lam", "top", "unit")
def plot_grid_relativities(grid: Grid, options: PlotOptions) -> Picture:
    return plot_path_relativities(*_select_path(grid, options))


def select_alpha(grid: Grid, alpha: float | None) -> float:
    """Return the grid's own value of `alpha`, or its best alpha for None."""
    return grid.best.alpha if alpha is None else grid.check_alpha(alpha)


def _select_path(grid: Grid, options: PlotOptions) -> tuple[Path, PlotOptions]:
    """Return the path of `options.alpha`, and the options with `lam` as a number."""
    alpha, lam = select_alpha(grid, options.alpha), options.lam
    if lam is None or isinstance(lam, str):
        rule = check_choice(lam or "lambda.min", LAMBDA_RULES, "lam")
        lam = grid.lambda_min(alpha) if rule == "lambda.min" else grid.lambda_1se(alpha)
    return grid.paths[alpha], replace(options, lam=lam)


@styled
def _plot_one_alpha(grid: Grid, alpha: float, options: PlotOptions, *, show_folds: bool) -> Picture:
    curve = extract_score_curves(grid)[alpha]
    figure, (ax,) = canvas(height=350)
    ax.set_ylabel(format_score_label(grid.metric, options.unit, "CV "))
    ScorePanel(ax, [curve], show_folds=show_folds).set_curve(curve)
    title = f"{format_penalty_name(alpha)}: {grid.fold_count}-fold cross-validation"
    description = " ".join(
        f"At {rule} = {format_significant(curve.lambdas[index])} the {grid.metric.label} is "
        f"{format_significant(curve.mean[index], 4)}, with "
        f"{format_count(curve.nonzero[index], 'nonzero coefficient')}."
        for rule, index in curve.rule_indices.items()
    )
    return create_picture(figure, title, description, options.title, options.alt)
