"""The explorer of the relativities of a log-link model."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ...core.formatting import format_significant
from ...core.typing import IntArray
from ...core.validation import check_choice, create_error
from ...glm import ConvergenceError
from ...model_selection import Grid
from ..axes import compute_log_limits, set_log_scale
from ..labels import format_score_label, truncate_label
from ..plots.effects import compute_relativity_labels_and_increments
from ..plots.panels import CoefficientPanel, ScorePanel
from ..score_curves import find_nearest_index, rank_columns
from ..style import DARK_GREY, canvas, styled
from .fitting import fit_aligned_grid
from .parts import Explorer
from .penalty_controls import create_penalty_sliders, create_rule_buttons
from .sentences import describe_score, describe_sparsity
from .tuning import MAX_BARS, BaseGridView, append_column_limit_note
lazy from ...data import motor
lazy from ...workflow import Study

# The axis is not extended for an unpenalized relativity outside this range.
UNPENALIZED_RANGE = (0.05, 20)


@styled
def relativities(
    result: Grid | Study | None = None, columns: Sequence[str] | None = None
) -> Explorer:
    """Move λ and α, and see the relativities shrink from their unpenalized values towards 1.

    Parameters
    ----------
    result : Grid or Study, optional
        It must have a log link. The default is a Poisson grid on `h.data.motor()`.
    columns : sequence of str, optional
        From 1 to 18 columns to show. The default is those whose standardized coefficients are
        largest on average along the paths.

    Returns
    -------
    Explorer
        It has the controls "lam" and "alpha".
    """
    grid = _resolve_grid(result)
    view = RelativityView(grid, columns)
    lambdas_by_alpha = {alpha: curve.lambdas for alpha, curve in view.curves.items()}
    alpha = view.default_alpha
    return Explorer(
        "Relativities as the penalty changes",
        view.figure,
        view.update,
        moving=view.bar_panel.animated_artists + view.score_panel.animated_artists,
        controls=create_penalty_sliders(lambdas_by_alpha, alpha, grid.lambda_min(alpha)),
        buttons=create_rule_buttons(view.get_curve),
    )


class RelativityView(BaseGridView):
    """The relativities at one candidate, beside the score curve."""

    def __init__(self, grid: Grid, columns: Sequence[str] | None) -> None:
        super().__init__(grid)
        path = self.paths[self.default_alpha]
        title = "Relativities"
        if columns is None:
            indices = np.sort(rank_columns(self.paths)[:MAX_BARS])
            title = append_column_limit_note(title, MAX_BARS, len(path.names))
        else:
            indices = _find_columns(columns, path.names)
            if len(indices) < len(path.names):
                title += f": {len(indices)} of {len(path.names)}"
        labels, increments = compute_relativity_labels_and_increments(path.names, path.scales)
        self.labels = [labels[index] for index in indices]
        relativities_by_alpha = {
            alpha: np.exp(increments * alpha_path.coefs) for alpha, alpha_path in self.paths.items()
        }

        self.figure, (bar_ax, score_ax) = canvas(2, height=380)
        self.bar_panel = CoefficientPanel(
            bar_ax, labels, relativities_by_alpha, indices, ratios=True
        )
        bar_ax.set(xlabel="Relativity, exp(β) (log scale)", title=title)
        with suppress(ConvergenceError):  # the unpenalized fit may not exist
            unpenalized_relativities = np.exp(increments * path.at(0)[1])[indices]
            rows = np.arange(len(indices))
            self.bar_panel.animated_artists += bar_ax.plot(
                unpenalized_relativities,
                rows,
                "o",
                color=DARK_GREY,
                mfc="white",
                ms=5,
                label="Unpenalized",
            )
            clipped_relativities = np.clip(unpenalized_relativities, *UNPENALIZED_RANGE)
            bar_ax.set_xlim(
                compute_log_limits(1, *self.bar_panel.values.values(), clipped_relativities)
            )
            set_log_scale(bar_ax)
        self.score_panel = ScorePanel(score_ax, list(self.curves.values()))
        score_ax.set(ylabel=format_score_label(grid.metric, None, "CV "), title="Error")

    def update(self, lam: float, alpha: float | None = None) -> str:
        alpha = self.default_alpha if alpha is None else alpha
        curve = self.curves[alpha]
        index = find_nearest_index(curve.lambdas, lam)
        self.bar_panel.set_candidate(alpha, index)
        self.score_panel.set_candidate(curve, index)
        values = self.bar_panel.values[alpha][index]
        farthest_index = int(np.abs(np.log(values)).argmax())
        if values[farthest_index] == 1:
            summary = "Every relativity here is exactly 1."
        else:
            summary = (
                f"Farthest from 1 here is {truncate_label(self.labels[farthest_index])}, at "
                f"{format_significant(values[farthest_index])}."
            )
        return (
            f"{describe_sparsity(self.paths[alpha], index)} {summary} "
            f"{describe_score(curve, index, self.metric.label)}"
        )


def _resolve_grid(result: Grid | Study | None) -> Grid:
    if result is None:
        data = motor()
        return fit_aligned_grid(
            data.X, data.y, family="poisson", offset=data.offset, folds=5, progress=False
        )
    if isinstance(result, Grid):
        grid = result
    elif isinstance(result, Study):
        grid = result.tune()
    else:
        problem = f"must be a grid or a study, but found {type(result).__name__}."
        raise create_error("result", problem, value=result)
    if grid.family.link_name != "log":
        raise create_error(
            "result",
            f"is of the {grid.family.label} family, but relativities need a log link.",
            value=result,
            hint="Use `h.explore` to see its coefficients.",
        )
    return grid


def _find_columns(columns: Sequence[str], names: Sequence[str]) -> IntArray:
    requested_columns = [columns] if isinstance(columns, str) else list(columns)
    if not 0 < len(requested_columns) <= MAX_BARS:
        problem = f"must name 1 to {MAX_BARS} columns, not {len(requested_columns)}."
        raise create_error("columns", problem, value=columns)
    # An exact match comes first, because two names may differ only in letter case.
    matches = [
        name if name in names else check_choice(name, names, "columns")
        for name in requested_columns
    ]
    return np.array([names.index(name) for name in matches])
