"""The explorer of the one-standard-error rule's threshold and preference."""

from collections.abc import Callable

import numpy as np

from ... import model_selection
from ...core.formatting import format_significant
from ...model_selection import Candidate, OneSE
from ..plots.rules import RulePanel, describe_rule
from ..plots.tables import TableLike
from ..style import canvas, styled
from .parts import Choice, Explorer, Slider
lazy from ...model_selection import Grid

EXAMPLE_TABLE = {
    "alpha": [0, 0.5, 1],
    "lam": [0.18, 0.12, 0.08],
    "mean": [118, 112, 115],
    "se": [8, 8, 9],
}
MAX_STANDARD_ERRORS, STEPS_PER_STANDARD_ERROR = 3, 20

# For each value of the control: the `prefer` argument of the rule, and its description.
PREFERENCES: dict[str, tuple[str | Callable[[Candidate], float], str]] = {
    "ridge": ("ridge", "the lowest α"),
    "sparse": ("sparse", "the fewest coefficients"),
    "lasso": (lambda candidate: -candidate.alpha, "the highest α"),
}


@styled
def one_se(table: Grid | TableLike | None = None, unit: str | None = None) -> Explorer:
    """Move the threshold and change the preference, and see which candidate is chosen.

    Parameters
    ----------
    table : Grid, DataFrame or dict, optional
        The candidates, as for `h.one_se`. The default is an example with three.
    unit : str, optional
        The unit of the response, for the axis label.

    Returns
    -------
    Explorer
        It has the controls "errors", from 0 to 3 standard errors, and "prefer". That is "ridge" or
        "sparse", or, if `table` does not count coefficients, "ridge" or "lasso".
    """
    rule = model_selection.one_se(EXAMPLE_TABLE if table is None else table)
    view = ThresholdView(rule, unit)
    steps = np.arange(MAX_STANDARD_ERRORS * STEPS_PER_STANDARD_ERROR + 1)
    return Explorer(
        "The threshold and the preference",
        view.figure,
        view.update,
        moving=view.panel.animated_artists,
        controls={
            "errors": Slider("Threshold (SEs)", steps / STEPS_PER_STANDARD_ERROR, 1.0),
            "prefer": Choice("Prefer", ["ridge", "sparse" if "nonzero" in rule.table else "lasso"]),
        },
        buttons={"Minimum": lambda _: {"errors": 0}, "One SE": lambda _: {"errors": 1}},
    )


class ThresholdView:
    """The candidates of `rule`, against a threshold of any number of standard errors."""

    def __init__(self, rule: OneSE, unit: str | None) -> None:
        self.rule = rule
        best_mean = rule.minimum.mean
        threshold_limit = best_mean + MAX_STANDARD_ERRORS * (rule.threshold - best_mean)
        self.figure, (ax,) = canvas(height=350)
        self.panel = RulePanel(ax, rule, unit, threshold_limit)

    def update(self, errors: float, prefer: str) -> str:
        # A threshold of k standard errors is the usual rule with each SE multiplied by k.
        table = self.rule.table.assign(se=self.rule.table["se"] * errors if errors else 0.0)
        preference, description = PREFERENCES[prefer]
        rule = model_selection.one_se(table, preference, metric=self.rule.metric)
        self.panel.set_rule(rule)
        return (
            f"Allowing {format_significant(errors)} SE, and preferring {description}. "
            f"{describe_rule(rule)}"
        )
