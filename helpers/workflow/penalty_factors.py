"""The `penalty_factor` option: from a factor for each term to one for each design column."""

from collections.abc import Hashable, Mapping

import numpy as np

from ..core.errors import InputError
from ..core.typing import FloatArray
from ..core.validation import create_error, format_suggestion
from ..design import DesignEncoder, ModelTerms, Term, parse_formula, parse_variable
from .specification import Specification


def check_penalty_factors(spec: Specification, encoder: DesignEncoder) -> None:
    """Raise if a key of `penalty_factor` applies to no term, or if nothing is penalized."""
    terms = encoder.terms
    for key in spec.penalty_factor:
        is_unused = all(factor == 1 for factor in _compute_term_factors({key: 0}, terms).values())
        if is_unused and key not in spec.exclude:
            hint = format_suggestion(key, map(":".join, terms.products))
            problem = f"names {key!r}, which is not a term of this model."
            raise create_error("penalty_factor", problem, value=key, hint=hint)
    factors = compute_penalty_factors(spec.penalty_factor, encoder)
    if factors is not None and not factors.any():
        hint = "Penalize at least one term, or use `fit_glm` for an unpenalized model."
        raise create_error("penalty_factor", "is 0 for every term.", hint=hint)


def compute_penalty_factors(
    penalty_factor: Mapping[str, float], encoder: DesignEncoder
) -> FloatArray | None:
    """Return the factor of each design column, or None if `penalty_factor` is empty."""
    if not penalty_factor:
        return None
    factors = _compute_term_factors(penalty_factor, encoder.terms)
    return np.array([factors[column.term] for column in encoder.columns], float)


def _compute_term_factors(
    penalty_factor: Mapping[str, float], terms: ModelTerms
) -> dict[Term, float]:
    """A column's name covers each term that reads only it, unless that term is a key too."""
    factor_by_term_key = {
        _parse_term_key(key): factor
        for key, factor in penalty_factor.items()
        if key not in terms.input_columns
    }
    factors = {}
    for term in terms.products:
        first, *others = {name for text in term for name in terms.variables[text].input_columns}
        column_factor = 1.0 if others else penalty_factor.get(first, 1.0)
        factors[term] = factor_by_term_key.get(_get_term_key(term), column_factor)
    return factors


def _get_term_key(term: Term) -> Hashable:
    """Return a key that ignores spaces and the order of the variables."""
    return frozenset(parse_variable(text).root for text in term)


def _parse_term_key(text: str) -> Hashable:
    try:
        terms = parse_formula(text).expand([])
    except InputError:
        return None
    return _get_term_key(terms[0]) if len(terms) == 1 else None
