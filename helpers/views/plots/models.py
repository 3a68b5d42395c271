"""Plots of a fitted model and of its monitoring."""

from dataclasses import replace

from ...core.validation import check_integer
from ...workflow import PSI_SHIFTED_THRESHOLD, PSI_WATCH_THRESHOLD, Model, Monitoring
from ..labels import format_hyperparameters
from ..picture import Picture
from .bar_chart import bars
from .effects import DEFAULT_TOP, plot_effects
from .registry import PlotOptions, register_plot
from .tables import MAX_LABELLED_ROWS


@register_plot(Model, "effects", "top", "unit")
def plot_model(model: Model, options: PlotOptions) -> Picture:
    return _plot_model_effects(model, options, relativities=model.family.link_name == "log")


@register_plot(Model, "coefficients", "top", "unit")
def plot_model_coefficients(model: Model, options: PlotOptions) -> Picture:
    return _plot_model_effects(model, options, relativities=False)


@register_plot(Model, "relativities", "top", "unit")
def plot_model_relativities(model: Model, options: PlotOptions) -> Picture:
    return _plot_model_effects(model, options, relativities=True)


def _plot_model_effects(model: Model, options: PlotOptions, *, relativities: bool) -> Picture:
    table = model.coefficients.drop(index="(Intercept)", errors="ignore")
    if options.unit is None:
        options = replace(options, unit=model.record.unit)
    return plot_effects(
        table["coefficient"],
        table["standardized"],
        model.family.link_name,
        options,
        relativities=relativities,
        fit_label=format_hyperparameters(model.alpha, model.lam),
    )


@register_plot(Monitoring, "shift", "top")
def plot_shift(monitoring: Monitoring, options: PlotOptions) -> Picture:
    psi = monitoring.shift["psi"].sort_values(ascending=False, kind="stable")
    top = DEFAULT_TOP if options.top is None else options.top
    default_title = "Shift from the training data"
    if check_integer(top, "top", 1, MAX_LABELLED_ROWS) < len(psi):
        default_title += f": the {top} largest of {len(psi)}"
    return bars(
        psi.iloc[:top],
        mark={"watch": PSI_WATCH_THRESHOLD, "shifted": PSI_SHIFTED_THRESHOLD},
        xlabel="Population stability index",
        title=default_title if options.title is None else options.title,
        alt=options.alt,
    )
