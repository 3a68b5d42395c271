"""Adding and dropping whole terms on arrays, as R's `drop1`, `add1` and `step` do."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.errors import InputError
from ..core.messages import Parameter
from ..core.typing import FloatArray, IntArray
from ..core.validation import check_choice, check_float
from ..solvers import GLMData, IRLSSolution
from .likelihood import compute_criterion, count_residual_df, estimate_dispersion, fit_glm_arrays
lazy from ..design import Term, order_terms

DIRECTIONS = ("backward", "forward", "both")
# R ends the search after a step that increases the criterion by this much.
CRITERION_TOLERANCE = 1e-7
MAX_STEPS = 1000

# Maps terms to an array that holds their columns, and to each term's indices in it.
type MatrixBuilder = Callable[[Sequence[Term]], tuple[FloatArray, Mapping[Term, IntArray]]]


class Move(NamedTuple):
    """One change to a model. `sign` is "-" or "+", and `df` the number of coefficients changed."""

    sign: str
    term: tuple[str, ...]
    df: int
    deviance: float
    criterion: float

    @property
    def label(self) -> str:
        return f"{self.sign} {':'.join(self.term)}"


@dataclass(frozen=True, eq=False)
class SearchState:
    """A model that the search visited.

    Attributes
    ----------
    terms : tuple of Term
        The model's terms.
    change : str
        The move that led to it, such as "- age", or an empty string for the first model.
    deviance, df_residual, criterion : float, int, float
        Its fit.
    moves : tuple of Move
        The moves that were compared from it.
    """

    terms: tuple[tuple[str, ...], ...]
    change: str
    deviance: float
    df_residual: int
    criterion: float
    moves: tuple[Move, ...]


def resolve_penalty_per_coefficient(criterion: str, k: float | None, row_count: int) -> float:
    """Return the charge for each coefficient: `k` if it is given, and otherwise `criterion`'s."""
    criterion = check_choice(criterion, ("aic", "bic"), "criterion")
    if k is None:
        return 2.0 if criterion == "aic" else float(np.log(row_count))
    if criterion != "aic":
        raise InputError(
            t"Give {Parameter('criterion')} or {Parameter('k')}, not both.", parameter="k", value=k
        )
    return check_float(k, "k", 0)


def find_droppable_terms(terms: Sequence[Term], lower: Sequence[Term] = ()) -> list[Term]:
    """Return the terms that are not in `lower` and that no other term contains."""
    variable_sets, required_terms = (
        [frozenset(term) for term in terms],
        {frozenset(term) for term in lower},
    )
    return [
        term
        for term, variables in zip(terms, variable_sets, strict=True)
        if variables not in required_terms and not any(variables < other for other in variable_sets)
    ]


def find_addable_terms(terms: Sequence[Term], upper: Sequence[Term]) -> list[Term]:
    """Return the absent terms of `upper` that contain no other absent one."""
    present_terms = {frozenset(term) for term in terms}
    absent_terms = {frozenset(term): term for term in upper if frozenset(term) not in present_terms}
    return [
        term for key, term in absent_terms.items() if not any(other < key for other in absent_terms)
    ]


def scale_deviance(deviance: float, dispersion: float, data: GLMData) -> float:
    """Return -2 log-likelihood up to a constant, as R's `drop1` and `add1` compare it."""
    with np.errstate(all="ignore"):
        if data.family.is_gaussian:
            return float(len(data.y) * np.log(deviance / len(data.y)))
        return float(np.divide(deviance, dispersion))


class TermSearch:
    """Compares the models that differ by one term, with a charge of `k` for each coefficient."""

    def __init__(self, build_matrix: MatrixBuilder, data: GLMData, k: float) -> None:
        self._build_matrix, self._data, self._k = build_matrix, data, k

    def fit_terms(self, terms: Sequence[Term]) -> IRLSSolution:
        """Fit the model of `terms`, whose columns are in that order."""
        X, term_columns = self._build_matrix(terms)
        return self._fit_subset(X, [term_columns[term] for term in terms])

    def evaluate_drops(
        self, terms: Sequence[Term], solution: IRLSSolution, candidates: Sequence[Term]
    ) -> list[Move]:
        """Refit the model of `terms` without the columns of each candidate."""
        X, term_columns = self._build_matrix(terms)
        fits = (
            self._fit_subset(X, [term_columns[term] for term in terms if term != candidate])
            for candidate in candidates
        )
        return self._compare_fits("-", candidates, fits, solution)

    def evaluate_additions(
        self, terms: Sequence[Term], solution: IRLSSolution, candidates: Sequence[Term]
    ) -> list[Move]:
        """Refit the model of `terms` with each candidate."""
        fits = (self.fit_terms(order_terms([*terms, candidate])) for candidate in candidates)
        return self._compare_fits("+", candidates, fits, solution)

    def search(
        self, terms: Sequence[Term], lower: Sequence[Term], upper: Sequence[Term], direction: str
    ) -> list[SearchState]:
        """Take the best move until none improves the criterion, and return every model visited."""
        states: list[SearchState] = []
        change = ""
        while True:
            solution = self.fit_terms(terms)
            criterion = compute_criterion(solution, self._data, self._k)
            if not states:
                self._check_criterion(criterion)
            has_worsened = bool(states) and criterion >= states[-1].criterion + CRITERION_TOLERANCE
            moves: list[Move] = []
            best_move = None
            if not has_worsened and len(states) < MAX_STEPS:
                droppable_terms = (
                    [] if direction == "forward" else find_droppable_terms(terms, lower)
                )
                addable_terms = [] if direction == "backward" else find_addable_terms(terms, upper)
                moves, best_move = self._choose_move(
                    terms, solution, criterion, droppable_terms, addable_terms
                )
            df_residual = count_residual_df(solution, self._data)
            states.append(
                SearchState(
                    tuple(terms), change, solution.deviance, df_residual, criterion, tuple(moves)
                )
            )
            if best_move is None:
                return states
            change = best_move.label
            kept_terms = [term for term in terms if term != best_move.term]
            terms = order_terms(kept_terms if best_move.sign == "-" else [*terms, best_move.term])

    def _choose_move(
        self,
        terms: Sequence[Term],
        solution: IRLSSolution,
        criterion: float,
        droppable_terms: Sequence[Term],
        addable_terms: Sequence[Term],
    ) -> tuple[list[Move], Move | None]:
        """Return the moves that were compared, and the one to take if there is one."""
        moves = self.evaluate_drops(terms, solution, droppable_terms) if droppable_terms else []
        if aliased_drops := [move for move in moves if move.df == 0]:
            return [], aliased_drops[-1]  # R removes an aliased term without a comparison
        if addable_terms:
            moves += self.evaluate_additions(terms, solution, addable_terms)
        improving_moves = [move for move in moves if move.df and move.criterion < criterion]
        return moves, min(improving_moves, key=lambda move: move.criterion, default=None)

    def _fit_subset(self, X: FloatArray, column_groups: Sequence[IntArray]) -> IRLSSolution:
        columns = np.concatenate([np.zeros(0, np.intp), *column_groups])
        return fit_glm_arrays(X.take(columns, axis=1), self._data)

    def _compare_fits(
        self,
        sign: str,
        candidates: Sequence[Term],
        fits: Iterable[IRLSSolution],
        current_solution: IRLSSolution,
    ) -> list[Move]:
        """Score each fit at the dispersion of `current_solution`, as R does."""
        data, dispersion = self._data, estimate_dispersion(current_solution, self._data)
        criterion_constant = compute_criterion(current_solution, data, self._k)
        criterion_constant -= scale_deviance(current_solution.deviance, dispersion, data)
        moves = []
        for term, fit in zip(candidates, fits, strict=True):
            rank_change = fit.rank - current_solution.rank
            criterion = criterion_constant + scale_deviance(fit.deviance, dispersion, data)
            criterion += self._k * rank_change
            moves.append(Move(sign, term, abs(rank_change), fit.deviance, criterion))
        return moves

    def _check_criterion(self, criterion: float) -> None:
        if np.isfinite(criterion):
            return
        family = self._data.family
        if family.log_likelihood is None:
            cause = f"the {family.label} family has no AIC"
            hint = "Compare terms with `compute_drop1(test='F')`, or use a penalized model."
        else:
            cause = f"the AIC of the first model is {criterion}"
            hint = (
                "The causes are a perfect fit, a Poisson response that is not a whole number, and "
                "Gaussian rows of weight 0."
            )
        raise InputError(
            f"Stepwise selection can't proceed, because {cause}.",
            parameter="family",
            value=family.name,
            hint=hint,
        )
