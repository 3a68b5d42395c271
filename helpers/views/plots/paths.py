"""Plots of a coefficient path."""

from ...core.formatting import format_count, format_list, format_significant
from ...core.validation import check_integer, create_error
from ...glm import Path
from ..labels import format_coefficient_label, format_hyperparameters, format_penalty_name
from ..picture import Picture, create_picture
from ..style import canvas, styled
from .effects import plot_effects
from .panels import PathPanel
from .registry import PlotOptions, register_plot

DEFAULT_LABELLED_LINES, MAX_LABELLED_LINES = 6, 12


@register_plot(Path, "path", "lam", "top", "unit")
@styled
def plot_path(path: Path, options: PlotOptions) -> Picture:
    top = DEFAULT_LABELLED_LINES if options.top is None else options.top
    figure, (ax,) = canvas(height=370)
    panel = PathPanel(ax, {path.alpha: path})
    panel.set_alpha(path.alpha)
    names = panel.highlight_columns(path.alpha, check_integer(top, "top", 0, MAX_LABELLED_LINES))
    if len(path.names) > len(names):
        panel.lines.set_label(format_count(len(path.names) - len(names), "other"))
    else:
        panel.lines.set_visible(False)
    ax.set_ylabel(format_coefficient_label(path.family.link_name, options.unit))
    description = (
        f"As λ rises from {format_significant(path.lambdas[-1])} to "
        f"{format_significant(path.lambdas[0])}, the number of nonzero coefficients goes from "
        f"{path.nonzero[-1]} to {path.nonzero[0]}."
    )
    if names:
        description += f" The most prominent: {format_list(names)}."
    if (lam := options.check_numeric_lam()) is not None:
        panel.cursor.set(xdata=[lam, lam], label=f"λ = {format_significant(lam)}")
        description += f" A line marks λ = {format_significant(lam)}."
    title = f"{format_penalty_name(path.alpha)}: coefficient paths"
    return create_picture(figure, title, description, options.title, options.alt)


@register_plot(Path, "coefficients", "lam", "top", "unit")
def plot_path_coefficients(path: Path, options: PlotOptions) -> Picture:
    return _plot_path_effects(path, options, relativities=False)


@register_plot(Path, "relativities", "lam", "top", "unit")
def plot_path_relativities(path: Path, options: PlotOptions) -> Picture:
    return _plot_path_effects(path, options, relativities=True)


def _plot_path_effects(path: Path, options: PlotOptions, *, relativities: bool) -> Picture:
    lam = options.check_numeric_lam()
    if lam is None:
        if len(path.lambdas) > 1:
            problem = "is required, because a path has coefficients for each λ."
            raise create_error("lam", problem, hint="Give one, as in `lam=0.1`.")
        lam = float(path.lambdas[0])
    coefs = path.coef(lam).iloc[1:]
    return plot_effects(
        coefs,
        coefs * path.scales,
        path.family.link_name,
        options,
        relativities=relativities,
        fit_label=format_hyperparameters(path.alpha, lam),
    )
