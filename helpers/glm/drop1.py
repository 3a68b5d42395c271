"""The table of single term deletions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
lazy from scipy.special import chdtrc, fdtrc

from ..core.display import Block, Printable
from ..core.validation import check_choice, check_float
from ..design import ModelFormula, ModelMatrix
from ..solvers import GLMData, IRLSSolution
from .likelihood import compute_criterion, count_residual_df, estimate_dispersion
from .term_search import TermSearch, find_droppable_terms, scale_deviance


@dataclass(frozen=True, eq=False, repr=False)
class Drop1(Printable):
    """The effect of dropping each term from a GLM, as in R's `drop1`. `h.r.print` shows R's text.

    Attributes
    ----------
    table : pandas.DataFrame
        The row "<none>" is the model itself, and each other row is the model without that term.
        The columns are `df` (the number of coefficients dropped), `deviance` and `aic`. A test
        adds `statistic` and `p_value`.
    formula : str
        The model's formula.
    test : {"Chisq", "F"} or None
        The test that was requested.
    dispersion : float
        The model's dispersion.
    """

    table: pd.DataFrame
    formula: str
    test: str | None
    dispersion: float

    def _render_blocks(self) -> list[Block]:
        return [f"Each term dropped in turn from {self.formula}", self.table]


def compute_drop1_table(
    formula: ModelFormula,
    matrix: ModelMatrix,
    data: GLMData,
    solution: IRLSSolution,
    test: str | None,
    k: float,
) -> Drop1:
    """Refit without each term that marginality allows to be dropped."""
    test = None if test is None else check_choice(test, ("Chisq", "LRT", "F"), "test")
    k = check_float(k, "k", 0)
    search = TermSearch(lambda _: (matrix.array, matrix.term_columns), data, k)
    moves = search.evaluate_drops(formula.terms, solution, find_droppable_terms(formula.terms))
    df = np.array([np.nan, *(move.df for move in moves)])
    deviances = np.array([solution.deviance, *(move.deviance for move in moves)])
    criteria = [compute_criterion(solution, data, k), *(move.criterion for move in moves)]
    columns = {"df": df, "deviance": deviances, "aic": np.array(criteria)}
    dispersion, tested_df = estimate_dispersion(solution, data), np.where(df > 0, df, np.nan)
    if test == "F":
        df_residual = count_residual_df(solution, data)
        with np.errstate(all="ignore"):
            deviance_increases = np.maximum(deviances - solution.deviance, 0)
            statistics = deviance_increases / tested_df * df_residual / solution.deviance
        columns |= {"statistic": statistics, "p_value": fdtrc(tested_df, df_residual, statistics)}
    elif test is not None:
        test = "Chisq"
        scaled_deviances = np.array(
            [scale_deviance(row_deviance, dispersion, data) for row_deviance in deviances]
        )
        statistics = np.r_[np.nan, np.maximum(scaled_deviances[1:] - scaled_deviances[0], 0)]
        statistics[df == 0] = 0.0
        columns |= {"statistic": statistics, "p_value": chdtrc(tested_df, statistics)}
    index = pd.Index(["<none>", *(":".join(move.term) for move in moves)], name="term")
    return Drop1(pd.DataFrame(columns, index), formula.expanded_text, test, dispersion)
