"""Stepwise selection on a design matrix, for use inside the folds of a comparison."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..core.typing import FloatArray, IntArray
from ..core.validation import check_choice, check_weights
from ..solvers import GLMData
from ..stats import Family, GLMFamily, get_glm_family
from .term_search import DIRECTIONS, SearchState, TermSearch, resolve_penalty_per_coefficient
lazy from ..design import Term, order_terms


@dataclass(frozen=True, eq=False)
class ColumnSelection:
    """The model that `select_stepwise_columns` selected. It is not tested for separation.

    Attributes
    ----------
    terms : tuple of Term
        The selected terms, as the caller spelled them.
    columns : numpy.ndarray of int
        Their ascending column indices.
    intercept, coefs : float, numpy.ndarray of shape (p,)
        The last iterate. A column that is aliased or not selected has 0.
    is_converged : bool
        Whether that fit met R's stopping rule.
    states : tuple of SearchState
        Every model that was visited.
    """

    terms: tuple[tuple[str, ...], ...]
    columns: IntArray
    intercept: float
    coefs: FloatArray
    is_converged: bool
    states: tuple[SearchState, ...]


def select_stepwise_columns(
    X: FloatArray,
    term_columns: Mapping[Term, Sequence[int] | IntArray],
    y: FloatArray,
    family: str | Family | GLMFamily,
    weights: FloatArray | None = None,
    offset: FloatArray | None = None,
    *,
    direction: str = "backward",
    criterion: str = "aic",
    k: float | None = None,
) -> ColumnSelection:
    """Select among the terms of `X`, which has no intercept, by the rules of `select_stepwise`.

    Each key of `term_columns` is a tuple of variable names, such as ("age", "area"). "forward"
    starts from the intercept, and the other directions from every term.
    """
    direction = check_choice(direction, DIRECTIONS, "direction")
    glm_family = get_glm_family(family)
    y = glm_family.check_response(y)
    offset = np.zeros(len(y)) if offset is None else offset
    data = GLMData(y, check_weights(weights, len(y)), offset, glm_family)
    term_by_variable_set = {frozenset(term): term for term in term_columns}

    def get_columns(term: Term) -> IntArray:
        return np.asarray(term_columns[term_by_variable_set[frozenset(term)]], np.intp)

    penalty_per_coefficient = resolve_penalty_per_coefficient(
        criterion, k, int(np.count_nonzero(data.weights))
    )
    search = TermSearch(
        lambda terms: (X, {term: get_columns(term) for term in terms}),
        data,
        penalty_per_coefficient,
    )
    upper_terms = order_terms(list(term_columns))
    states = search.search(
        () if direction == "forward" else upper_terms, (), upper_terms, direction
    )
    terms = states[-1].terms
    solution = search.fit_terms(terms)
    columns = np.array([index for term in terms for index in get_columns(term)], np.intp)
    coefs = np.zeros(X.shape[1])
    coefs[columns] = solution.coefs[1:]
    return ColumnSelection(
        tuple(term_by_variable_set[frozenset(term)] for term in terms),
        np.sort(columns),
        float(solution.coefs[0]),
        coefs,
        solution.is_converged,
        tuple(states),
    )
