"""The explorer of the plot that R draws for cv.glmnet."""

import numpy as np

from ...core.formatting import format_count, format_significant
from ...core.validation import create_error
from ...model_selection import Grid, cv_grid
from ..r.glmnet_plots import LOG_LAMBDA_LABELS, CvGlmnetPanel
from ..score_curves import ScoreCurve, extract_score_curves, find_nearest_index
from ..style import BLUE, canvas, styled
from .controls import State
from .parts import Choice, Explorer
from .penalty_controls import create_penalty_sliders, create_rule_buttons
from .sentences import describe_score
from .tuning import create_bar_panel
lazy from ...data import diabetes

SIGN_BY_AXIS_LABEL = {label: sign for sign, label in LOG_LAMBDA_LABELS.items()}


@styled
def r_plot(grid: Grid | None = None, alpha: float | None = None) -> Explorer:
    """Move λ along R's plot of cv.glmnet, with its axis in either direction.

    Parameters
    ----------
    grid : Grid, optional
        The result of `cv_grid`. The default is the lasso on `h.data.diabetes()`.
    alpha : float, optional
        Which α to show. It is required if the grid has several.

    Returns
    -------
    Explorer
        It has the controls "lam" and "axis", which is "−Log(λ)" or "Log(λ)".
    """
    if grid is None:
        X, y = diabetes()
        grid = cv_grid(X, y, alphas=[1], progress=False)
    if not isinstance(grid, Grid):
        problem = f"must come from `cv_grid`, but found {type(grid).__name__}."
        raise create_error("grid", problem, value=grid)
    view = CvGlmnetView(grid, grid.check_alpha(alpha))
    lambdas = view.curve.lambdas[view.curve.lambdas > 0]
    lam = lambdas[2 * len(lambdas) // 3]
    controls = create_penalty_sliders({view.alpha: lambdas}, view.alpha, lam)
    return Explorer(
        "Picking λ on R's plot",
        view.figure,
        view.update,
        moving=[view.cursor, *view.bar_panel.animated_artists],
        controls=controls | {"axis": Choice("Axis", list(SIGN_BY_AXIS_LABEL))},
        buttons=create_rule_buttons(view.get_curve),
        scene="axis",
    )


class CvGlmnetView:
    """R's plot with a cursor, beside the coefficients at that lambda."""

    def __init__(self, grid: Grid, alpha: float) -> None:
        self.alpha, self.metric, self.curve = alpha, grid.metric, extract_score_curves(grid)[alpha]
        self.figure, (score_ax, bar_ax) = canvas(2, height=360, widths=(2, 1))
        self.score_panel = CvGlmnetPanel(score_ax, self.curve, grid.metric)
        self.cursor = score_ax.axvline(np.nan, color=BLUE, lw=2, alpha=0.8)
        self.bar_panel = create_bar_panel(bar_ax, {alpha: grid.paths[alpha]}, None)
        bar_ax.set_xlabel("Coefficient (per SD)")

    def get_curve(self, state: State) -> ScoreCurve:
        return self.curve

    def update(self, lam: float, axis: str) -> str:
        index, sign = find_nearest_index(self.curve.lambdas, lam), SIGN_BY_AXIS_LABEL[axis]
        self.score_panel.set_sign(sign)
        self.cursor.set_xdata([np.log(lam)] * 2)
        self.bar_panel.set_candidate(self.alpha, index)
        return (
            f"At λ = {format_significant(lam, 4)}, {axis} is "
            f"{format_significant(round(sign * np.log(lam), 2))}, and the top axis counts "
            f"{format_count(self.curve.nonzero[index], 'nonzero coefficient')}. "
            f"{describe_score(self.curve, index, self.metric.label)} "
            f"On this axis the penalty grows to the {'right' if sign > 0 else 'left'}."
        )
