"""Stepwise selection of a fitted GLM's terms, as R's `step` does it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..core.display import Block, Printable
from ..core.formatting import format_significant
from ..core.parallel import limit_blas_threads
from ..core.typing import FloatArray, IntArray
from ..core.validation import check_choice, create_error
from ..design import Term
from .inference import GLMFit, describe_separation
from .inference_fitting import fit_formula
from .term_search import DIRECTIONS, SearchState, TermSearch, resolve_penalty_per_coefficient


@dataclass(frozen=True, eq=False, repr=False)
class StepwiseSelection(Printable):
    """The result of `select_stepwise`. `h.r.print` shows R's trace of it.

    Attributes
    ----------
    fit : GLMFit
        The selected model. Its p-values and intervals ignore the selection, so they overstate the
        evidence.
    direction : {"backward", "forward", "both"}
        The moves that were allowed.
    k : float
        The charge for each coefficient.
    formulas : tuple of str
        The formula of each row of `steps`.
    """

    fit: GLMFit
    direction: str
    k: float
    formulas: tuple[str, ...]
    states: tuple[SearchState, ...]

    @property
    def steps(self) -> pd.DataFrame:
        """One row for each model, beginning with the first, whose `change` is empty.

        The columns are `change` (such as "- age"), `df` (the number of coefficients changed),
        `deviance`, `df_residual` and `aic`. As in R, `aic` is the criterion whatever the charge.
        """
        df_residual = np.array([state.df_residual for state in self.states])
        columns = {
            "change": [state.change for state in self.states],
            "df": np.r_[np.nan, np.abs(np.diff(df_residual))],
            "deviance": [state.deviance for state in self.states],
            "df_residual": df_residual,
            "aic": [state.criterion for state in self.states],
        }
        return pd.DataFrame(columns).rename_axis("step")

    @property
    def candidates(self) -> tuple[pd.DataFrame, ...]:
        """For each row of `steps`, the moves that were compared from that model, best first.

        Each table has the columns `df`, `deviance` and `aic`, and the row "<none>" for no change.
        """
        tables = []
        for state in self.states:
            rows = {"<none>": (np.nan, state.deviance, state.criterion)}
            rows |= {
                move.label: (move.df, move.deviance, move.criterion)
                for move in state.moves
                if move.df
            }
            table = pd.DataFrame(list(rows.values()), list(rows), ["df", "deviance", "aic"])
            tables.append(table.sort_values("aic", kind="stable").rename_axis("change"))
        return tuple(tables)

    def _render_blocks(self) -> list[Block]:
        heading = (
            f"Stepwise selection ({self.direction}) from {self.formulas[0]}, with a charge of "
            f"{format_significant(self.k)} for each coefficient."
        )
        notes = [f"Selected: {self.fit.formula}"]
        if self.fit.diverged:
            notes.append(describe_separation(self.fit))
        return [heading, self.steps, "\n".join(notes)]


def select_stepwise(
    fit: GLMFit,
    direction: str = "backward",
    criterion: str = "aic",
    *,
    k: float | None = None,
    scope: str | None = None,
    lower: str | None = None,
) -> StepwiseSelection:
    """Add or drop one term at a time while that lowers the AIC or BIC, as R's `step` does.

    A term moves whole, with all of its levels. An interaction enters only after the terms that it
    contains, and they leave only after it. Every model has the rows, weights and offset of `fit`.

    For the gamma and inverse Gaussian families, R compares the moves at the current model's
    dispersion. The refitted model can then have a higher AIC, which ends the search at that model,
    here as in R. If the first model has an interaction without one of its margins, R's table of
    additions describes other models than those it would fit. Here each row is the model named.

    Parameters
    ----------
    fit : GLMFit
        The first model, from `fit_glm`. The quasi-Poisson and Tweedie families have no AIC.
    direction : {"backward", "forward", "both"}, default "backward"
        Whether terms may be dropped, added, or both. Without a `scope`, "forward" starts from the
        intercept and `lower`, and may add the terms of `fit`. R would add nothing in that case.
    criterion : {"aic", "bic"}, default "aic"
        A charge of 2 for each coefficient, or of log(n) for n fitted rows. As in R's `step`, an
        estimated dispersion is always charged 2, so the values can differ from `GLMFit.bic` by a
        constant.
    k : float, optional
        Any other non-negative charge.
    scope : str, optional
        The largest model, such as "~ age * area + value". A dot stands for the terms of `fit`, as
        in "~ .^2". The default is `fit`.
    lower : str, optional
        The terms that are never dropped, such as "~ age".

    Returns
    -------
    StepwiseSelection
        Its `fit` is the selected model, and its `steps` the path to it.
    """
    if not isinstance(fit, GLMFit):
        problem = f"must be the result of `fit_glm`, but found {type(fit).__name__}."
        raise create_error("fit", problem, value=fit)
    direction = check_choice(direction, DIRECTIONS, "direction")
    k = resolve_penalty_per_coefficient(criterion, k, fit.row_count)
    initial_formula = fit.model_formula
    upper_terms = (
        initial_formula.terms if scope is None else initial_formula.parse_scope(scope, "scope")
    )
    lower_terms = () if lower is None else initial_formula.parse_scope(lower, "lower")
    _check_nested(initial_formula.terms, upper_terms, "scope", "lacks {}, which the model has.")
    _check_nested(lower_terms, initial_formula.terms, "lower", "has {}, which the model lacks.")
    if direction == "forward" and scope is None:
        initial_formula = initial_formula.replace_terms(lower_terms)
    inputs = fit.inputs.add_variables((text for term in upper_terms for text in term), "scope")

    def build_matrix(terms: Sequence[Term]) -> tuple[FloatArray, dict[Term, IntArray]]:
        matrix = inputs.frame.build_matrix(terms)
        return matrix.array, matrix.term_columns

    with limit_blas_threads():
        search = TermSearch(build_matrix, inputs.data, k)
        states = search.search(initial_formula.terms, lower_terms, upper_terms, direction)
        formulas = [initial_formula]
        for state in states[1:]:
            formulas.append(formulas[-1].replace_terms(state.terms))
        selected_fit = fit_formula(formulas[-1].expand_dot(), inputs)
    formula_texts = tuple(formula.expanded_text for formula in formulas)
    return StepwiseSelection(selected_fit, direction, k, formula_texts, tuple(states))


def _check_nested(
    inner_terms: Sequence[Term], outer_terms: Sequence[Term], parameter: str, problem_template: str
) -> None:
    outer_sets = {frozenset(term) for term in outer_terms}
    for term in inner_terms:
        if frozenset(term) not in outer_sets:
            label = ":".join(term)
            hint = "The model must contain the lower terms, and the scope must contain the model."
            raise create_error(parameter, problem_template.format(label), value=label, hint=hint)
