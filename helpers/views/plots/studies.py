"""Plots of a study. They use only its training data."""

from dataclasses import replace

from ...workflow import Study
from ..picture import Picture
from .calibration import DEFAULT_BINS, plot_calibration_table, plot_two_way_calibration
from .comparison import plot_paired_folds
from .grids import (
    plot_cross_validation,
    plot_fold_scores,
    plot_grid_coefficients,
    plot_grid_path,
    plot_grid_relativities,
)
from .pricing import plot_pricing_double_lift, plot_pricing_lift, plot_pricing_lorenz
from .registry import PlotOptions, register_plot
from .stability import plot_selection_frequency


def apply_study_defaults(study: Study, options: PlotOptions) -> PlotOptions:
    """Fill in the study's unit and, unless `alpha` is given, its chosen alpha and lambda."""
    if options.alpha is None:
        lam = study.choice.lam if options.lam is None else options.lam
        options = replace(options, alpha=study.choice.alpha, lam=lam)
    return _apply_unit(study, options)


def _apply_unit(study: Study, options: PlotOptions) -> PlotOptions:
    return replace(options, unit=study.spec.unit) if options.unit is None else options


@register_plot(Study, "cv", "alpha", "unit")
def plot_study_cross_validation(study: Study, options: PlotOptions) -> Picture:
    return plot_cross_validation(study.tune(), _apply_unit(study, options), choice=study.choice)


@register_plot(Study, "folds", "alpha", "unit")
def plot_study_fold_scores(study: Study, options: PlotOptions) -> Picture:
    return plot_fold_scores(study.tune(), apply_study_defaults(study, options))


@register_plot(Study, "path", "alpha", "lam", "top", "unit")
def plot_study_path(study: Study, options: PlotOptions) -> Picture:
    return plot_grid_path(study.tune(), apply_study_defaults(study, options))


@register_plot(Study, "coefficients", "alpha", "lam", "top", "unit")
def plot_study_coefficients(study: Study, options: PlotOptions) -> Picture:
    return plot_grid_coefficients(study.tune(), apply_study_defaults(study, options))


@register_plot(Study, "relativities", "alpha", "lam", "top", "unit")
def plot_study_relativities(study: Study, options: PlotOptions) -> Picture:
    return plot_grid_relativities(study.tune(), apply_study_defaults(study, options))


@register_plot(Study, "compare", "names", "unit")
def plot_study_comparison(study: Study, options: PlotOptions) -> Picture:
    if options.names is None:
        options = replace(options, names=("Baseline", "Penalized"))
    return plot_paired_folds(study.compare(), _apply_unit(study, options))


@register_plot(Study, "stability", "top")
def plot_study_stability(study: Study, options: PlotOptions) -> Picture:
    return plot_selection_frequency(study.stability(), options)


@register_plot(Study, "actual_expected", "by", "bins", "unit")
def plot_study_calibration(study: Study, options: PlotOptions) -> Picture:
    bins = DEFAULT_BINS if options.bins is None else options.bins
    table = study.actual_vs_expected(options.by, bins)
    groupings = options.by if isinstance(options.by, list | tuple) else [options.by]
    names = [str(getattr(grouping, "name", grouping) or "Band") for grouping in groupings]
    title = "Actual against expected, out of fold" if options.title is None else options.title
    if len(names) == 2:
        return plot_two_way_calibration(table, names, title=title, alt=options.alt)
    return plot_calibration_table(
        table,
        by=None if options.by is None else names[0],
        response=study.spec.response,
        is_rate=study.spec.exposure is not None,
        unit=_apply_unit(study, options).unit,
        title=title,
        alt=options.alt,
    )


@register_plot(Study, "lorenz")
def plot_study_lorenz(study: Study, options: PlotOptions) -> Picture:
    return plot_pricing_lorenz(study.evaluate_pricing(), options)


@register_plot(Study, "lift", "bins", "unit")
def plot_study_lift(study: Study, options: PlotOptions) -> Picture:
    evaluation = study.evaluate_pricing(options.check_bin_count(DEFAULT_BINS))
    return plot_pricing_lift(evaluation, _apply_unit(study, options))


@register_plot(Study, "double_lift", "bins", "unit")
def plot_study_double_lift(study: Study, options: PlotOptions) -> Picture:
    evaluation = study.evaluate_pricing(options.check_bin_count(DEFAULT_BINS))
    return plot_pricing_double_lift(evaluation, _apply_unit(study, options))
