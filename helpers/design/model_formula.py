"""A formula as R's `glm` reads it: any response, several offsets, and R's labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

from ..core.validation import create_error
from .expressions import parse_variable
from .formula import parse_formula, tokenize_formula
from .nodes import Variable
from .r_syntax import deparse_expression, deparse_name
from .terms import Term

OFFSET_CALL = re.compile(r"offset\((.*)\)", re.DOTALL)


@dataclass(frozen=True)
class ModelFormula:
    """A parsed formula. All of its text is spelled as R writes it.

    Attributes
    ----------
    text, expanded_text : str
        The formula, and the formula with the columns in place of a dot.
    response : str
        The left side.
    terms : tuple of Term
        In order of degree. A term's variables are in order of their first appearance.
    offsets : tuple of str
        The argument of each `offset()`.
    variables : tuple of str
        Every variable of the right side, including those that are only subtracted.
    """

    text: str
    expanded_text: str
    response: str
    terms: tuple[Term, ...]
    offsets: tuple[str, ...]
    variables: tuple[str, ...]

    def replace_terms(self, terms: Sequence[Term]) -> Self:
        """Return the formula of `terms`, written out as R's `update` does."""
        terms = order_terms(terms, self.variables)
        offsets = [f"offset({text})" for text in self.offsets]
        text = f"{self.response} ~ {' + '.join([*map(':'.join, terms), *offsets]) or 1}"
        variables = tuple(dict.fromkeys(name for term in terms for name in term))
        terms = order_terms(terms)  # the labels follow the new text, which followed the old
        return replace(self, text=text, expanded_text=text, terms=terms, variables=variables)

    def expand_dot(self) -> Self:
        """Return the formula with the columns in place of a dot."""
        return replace(self, text=self.expanded_text)

    def parse_scope(self, text: object, parameter: str) -> tuple[Term, ...]:
        """Return the terms of the formula `text`, in which a dot stands for this one's terms."""
        if not isinstance(text, str):
            problem = f"must be text such as '~ a + b', but found {text!r}."
            raise create_error(parameter, problem, value=text)
        words = tokenize_formula(deparse_expression(text))
        right_side_words = words[words.index("~") + 1 :] if "~" in words else words
        terms = _parse_right_side(
            _replace_dot(right_side_words, [":".join(term) for term in self.terms])
        )[0]
        if any(self.response in term for term in terms):
            problem = f"has the response, {self.response}, among its terms."
            raise create_error(parameter, problem, value=text)
        return terms


def order_terms(terms: Sequence[Term], variables: Sequence[str] = ()) -> tuple[Term, ...]:
    """Sort `terms` by degree, and each one's variables by first appearance, after `variables`."""
    terms = sorted(terms, key=len)
    names = dict.fromkeys([*variables, *(name for term in terms for name in term)])
    ranks = {name: rank for rank, name in enumerate(names)}
    return tuple(tuple(sorted(term, key=ranks.__getitem__)) for term in terms)


def parse_model_formula(text: object, columns: Sequence[str]) -> ModelFormula:
    """Parse `text` for a table with `columns`, without executing any of it."""
    if not isinstance(text, str):
        problem = f"must be text such as 'y ~ a + b', but found {text!r}."
        raise create_error("formula", problem, value=text)
    return _parse_model_formula(text, tuple(columns))


@lru_cache(maxsize=256)
def _parse_model_formula(source: str, columns: tuple[str, ...]) -> ModelFormula:
    text = deparse_expression(source)
    words = tokenize_formula(text)
    if "~" not in words[1:-1]:
        problem = "needs a response, a ~ and terms, as in 'y ~ a + b' or 'y ~ 1'."
        raise create_error("formula", problem, value=source)
    response = deparse_expression(" ".join(words[: words.index("~")]))
    if response.startswith("cbind("):
        hint = "Write 'events / trials ~ ...', and give the trials as the weights."
        raise create_error("formula", "can't use cbind().", value=response, hint=hint)
    response_columns = parse_variable(response).input_columns
    dot_terms = [deparse_name(name) for name in columns if name not in response_columns]
    right_side_words = _replace_dot(words[words.index("~") + 1 :], dot_terms)
    terms, offsets, variables = _parse_right_side(right_side_words)
    if any(response in term for term in terms):
        problem = f"has its response, {response}, on both sides."
        raise create_error("formula", problem, value=source, hint="Remove it from the right side.")
    expanded_text = deparse_expression(f"{response} ~ {' '.join(right_side_words)}")
    return ModelFormula(text, expanded_text, response, terms, offsets, variables)


def _replace_dot(words: Sequence[str], dot_terms: Sequence[str]) -> list[str]:
    expansion = tokenize_formula(" + ".join(dot_terms) or "1")
    replaced_words = []
    for index, word in enumerate(words):
        neighbors = {*words[max(index - 1, 0) : index], *words[index + 1 : index + 2]}
        if word != ".":
            replaced_words.append(word)
        elif len(dot_terms) > 1 and neighbors - {"+", "(", ")"}:
            replaced_words += ["(", *expansion, ")"]
        else:
            replaced_words += expansion
    return replaced_words


def _parse_right_side(
    words: Sequence[str],
) -> tuple[tuple[Term, ...], tuple[str, ...], tuple[str, ...]]:
    """Return the terms, the offsets and the variables."""
    offsets, term_words = [], []
    for index, word in enumerate(words):
        if match := OFFSET_CALL.fullmatch(word):
            previous_words, next_words = (
                words[max(index - 1, 0) : index],
                words[index + 1 : index + 2],
            )
            is_nested = words[:index].count("(") > words[:index].count(")")
            if is_nested or set(previous_words) - {"+"} or set(next_words) - {"+", "-"}:
                problem = f"can only add {word} to the other terms."
                raise create_error("formula", problem, value=word)
            offsets.append(parse_variable(match[1]).text)
        term_words.append("1" if match else word)  # 1 adds no term
    formula = parse_formula(" ".join(term_words))
    variables = tuple(
        dict.fromkeys(token.text for token in formula.tokens if isinstance(token, Variable))
    )
    return order_terms(formula.expand(()), variables), tuple(dict.fromkeys(offsets)), variables
