"""The explorer of a GLM's diagnostic plots under each family and link."""

from itertools import product

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ...glm import GLMFit, fit_glm
from ..plots.diagnostics import draw_panel
from ..style import canvas, styled
from .parts import Choice, Explorer

FAMILY_LABELS = {"gaussian": "Gaussian", "gamma": "Gamma", "inverse_gaussian": "Inverse Gaussian"}
LINKS = ["log", "identity", "inverse"]
PANEL_KINDS = ["residuals", "scale_location", "qq"]
ROW_COUNT = 400
FIGURE_HEIGHT = 310


@styled
def diagnostics() -> Explorer:
    """Fit simulated claims with each family and link, and show R's diagnostic plots.

    The 400 claims are gamma with shape 4, and the logarithm of their mean is linear in the
    vehicle's value. The panels are those of ``h.plot(fit)``, without the leverage plot.

    Returns
    -------
    Explorer
        It has the controls "family", which is "gaussian", "gamma" or "inverse_gaussian", and
        "link", which is "identity", "log" or "inverse".
    """
    view = DiagnosticsView(_simulate_claims())
    return Explorer(
        "Diagnostic plots for each family and link",
        view.figure,
        view.update,
        moving=[],
        controls={
            "family": Choice("Family", list(FAMILY_LABELS), format_value=FAMILY_LABELS.__getitem__),
            "link": Choice("Link", LINKS, initial_value="identity"),
        },
        scene=("family", "link"),
    )


def _simulate_claims() -> pd.DataFrame:
    """Return the same rows as lesson 15 simulates."""
    random_state = np.random.RandomState(1)
    value = random_state.uniform(5, 60, ROW_COUNT).round(1)
    severity = np.ceil(random_state.gamma(4, 500 * np.exp(0.04 * value) / 4))
    return pd.DataFrame({"value": value, "severity": severity})


def _draw_panels(axes: list[Axes], fit: GLMFit) -> None:
    for ax, kind in zip(axes, PANEL_KINDS, strict=True):
        draw_panel(ax, fit, kind)
        ax.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5]))
        ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5]))


def _compute_spread_ratio(fit: GLMFit) -> float:
    """Return the Pearson residuals' SD in the top third of fitted means over that in the bottom."""
    tercile_indices = pd.qcut(fit.fitted_values, 3, labels=False)
    lowest_tercile_sd, _, highest_tercile_sd = (
        fit.compute_residuals("pearson").groupby(tercile_indices).std()
    )
    return float(highest_tercile_sd / lowest_tercile_sd)


class DiagnosticsView:
    """The plots of each fit. Each has its own axes, which are visible only while it is chosen."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.fits = {
            (family, link): fit_glm(frame, "severity ~ value", family, link=link)
            for family, link in product(FAMILY_LABELS, LINKS)
        }
        self.figure, _ = canvas(len(PANEL_KINDS), height=FIGURE_HEIGHT)
        self.figure.clear()
        # The first scene sets the margins, so leave room for the others' last tick labels.
        self.figure.set_layout_engine("constrained", rect=(0, 0, 0.98, 1))
        grid_spec = self.figure.add_gridspec(1, len(PANEL_KINDS))
        self.axes = {
            key: [self.figure.add_subplot(grid_spec[index]) for index in range(grid_spec.ncols)]
            for key in self.fits
        }
        for key, fit in self.fits.items():
            _draw_panels(self.axes[key], fit)

    def update(self, family: str, link: str) -> str:
        fit = self.fits[family, link]
        for key, axes in self.axes.items():
            for ax in axes:
                ax.set_visible(key == (family, link))
        excess_aic = fit.aic - min(other.aic for other in self.fits.values())
        aic_comparison = (
            f"which is {excess_aic:,.0f} above the lowest" if excess_aic else "the lowest"
        )
        sentence = (
            f"{FAMILY_LABELS[family]} family, {link} link: the Pearson residuals' standard "
            f"deviation in the highest third of fitted means is {_compute_spread_ratio(fit):.2f} "
            f"times that in the lowest third. The AIC is {fit.aic:,.0f}, {aic_comparison} of the "
            f"{len(self.fits)} models."
        )
        if link == "inverse":
            sentence += " Under this link, the highest means are on the left."
        return sentence
