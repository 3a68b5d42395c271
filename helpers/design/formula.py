"""The parser of R-style formulas: the response, the offset and the terms."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

lazy from formulaic.errors import FormulaicError
lazy from formulaic.parser import DefaultFormulaParser

from ..core.messages import Parameter
from ..core.validation import create_error
from .expressions import NAME_PATTERN, STRING_PATTERN, parse_variable, quote_name, unquote_name
from .nodes import Node, Variable
from .terms import Term

# An upper bound on the expansion, checked before the terms are listed.
MAX_EXPANDED_TERMS = 100_000
LEXEME_PATTERN = re.compile(rf"{STRING_PATTERN}|(?P<name>{NAME_PATTERN})(?P<call>\s*\()?|\d+|\S")
OFFSET_CALL = re.compile(
    rf"offset\s*\(\s*(?:log\s*\(\s*({NAME_PATTERN})\s*\)|({NAME_PATTERN}))\s*\)"
)
SYMBOL_PATTERN = re.compile(r"[-+*:/^().]|\d+")


@dataclass(frozen=True)
class Formula:
    """A parsed formula.

    Attributes
    ----------
    response : str or None
        The column on the left side.
    tokens : tuple
        The right side: variables, and the operators, integers and dots between them.
    log_offset, offset : str or None
        The column in `offset(log(column))` or in `offset(column)`.
    """

    response: str | None
    tokens: tuple[Variable | str, ...]
    log_offset: str | None = None
    offset: str | None = None

    @property
    def has_dot(self) -> bool:
        """Whether the right side has a `.`, which stands for all other columns."""
        return "." in self.tokens

    @property
    def named_columns(self) -> list[str]:
        """The columns that the right side names, apart from the offset."""
        variables = (token for token in self.tokens if isinstance(token, Variable))
        return list(
            dict.fromkeys(name for variable in variables for name in variable.input_columns)
        )

    def find_removed_columns(self, dot_columns: Sequence[str]) -> set[str]:
        """Return the columns that are named only to be subtracted, as in `. - id`."""
        if "-" not in self.tokens:
            return set()
        variables = {parse_variable(text) for term in self.expand(dot_columns) for text in term}
        used_columns = {name for variable in variables for name in variable.input_columns}
        return set(self.named_columns) - used_columns

    def expand(self, dot_columns: Sequence[str]) -> list[Term]:
        """Return the terms in order of degree, with `dot_columns` in place of a dot."""
        # formulaic would evaluate the user's text, so it is given only placeholders.
        placeholder_by_node: dict[Node, str] = {}
        text_by_placeholder: dict[str, str] = {}

        def substitute(token: Variable | str) -> str:
            if isinstance(token, Variable):
                placeholder = placeholder_by_node.setdefault(
                    token.root, f"v{len(placeholder_by_node)}"
                )
                text_by_placeholder.setdefault(placeholder, token.text)
                return placeholder
            if token == ".":
                variables = (parse_variable(quote_name(name)) for name in dot_columns)
                return f"({' + '.join(map(substitute, variables)) or 1})"
            return token

        terms = _expand_placeholders(" ".join(map(substitute, self.tokens)).replace("* *", "^"))
        if any(placeholder not in text_by_placeholder for term in terms for placeholder in term):
            hint = "Write arithmetic inside I()."
            raise create_error("formula", "has a number for a term.", hint=hint)
        return sorted(
            (tuple(text_by_placeholder[placeholder] for placeholder in term) for term in terms),
            key=len,
        )


def _expand_placeholders(expression: str) -> list[list[str]]:
    """Return the terms of `expression` other than the intercept."""
    _check_expansion_size(expression)
    try:
        parsed_terms = DefaultFormulaParser().get_terms(expression).root
    except FormulaicError, RecursionError, TypeError, ValueError:
        raise create_error(
            "formula",
            "can't be read.",
            hint="Join its terms with + - * : / and ^, as in 'y ~ a + b * c', and put backticks "
            "around a name with spaces.",
        ) from None
    terms = [[factor.expr for factor in term.factors] for term in parsed_terms]
    if ["1"] not in terms:
        raise create_error("formula", "can't remove the intercept: every model here has one.")
    return [term for term in terms if term != ["1"]]


def _check_expansion_size(expression: str) -> None:
    powers = re.findall(r"(\((?:[^()]|\([^()]*\))*\)|v\d+|\)) \^ (\d+)", expression)
    sizes = [max(base.count("v"), 2) ** min(int(power), 99) for base, power in powers]
    sizes += [2 ** summand.count("*") for summand in expression.split("+")]
    if max(sizes) > MAX_EXPANDED_TERMS:
        hint = "Name the interactions that you need."
        raise create_error("formula", "expands to too many interactions.", hint=hint)


def parse_formula(text: object) -> Formula:
    """Parse and validate `text`, without executing any of it."""
    if not isinstance(text, str):
        problem = f"must be text such as 'y ~ a + b', but found {text!r}."
        raise create_error("formula", problem, value=text)
    words = tokenize_formula(text)
    left_side_words: list[str] = []
    if "~" in words:
        left_side_words, words = words[: words.index("~")], words[words.index("~") + 1 :]
    if len(left_side_words) > 1 or (
        left_side_words and not re.fullmatch(NAME_PATTERN, left_side_words[0])
    ):
        raise create_error(
            "formula",
            f"must have one column on its left side, but found {' '.join(left_side_words)!r}.",
            value=text,
            hint="For a multiplicative model choose a log-link family, or compute a new column.",
        )
    tokens: list[Variable | str] = []
    offset_columns: list[str | None] = []
    for word in words:
        if re.match(r"offset\s*\(", word):
            if offset_columns or not (match := OFFSET_CALL.fullmatch(word)):
                raise create_error(
                    "formula",
                    "may have one offset, as offset(column) or offset(log(exposure)).",
                    value=word,
                    hint=t"Give today's rates as {Parameter('current_plan')}, and compute any "
                    t"other offset as a new column.",
                )
            offset_columns = [name and unquote_name(name) for name in match.groups()]
            tokens.append("1")  # adds no term, and keeps the operators around it valid
        else:
            tokens.append(word if SYMBOL_PATTERN.fullmatch(word) else parse_variable(word))
    return Formula(
        unquote_name(left_side_words[0]) if left_side_words else None,
        tuple(tokens),
        *offset_columns,
    )


def tokenize_formula(text: str) -> list[str]:
    """Split `text` into names, symbols and whole calls such as `log(a + 1)`."""
    words, depth, start = [], 0, 0
    for lexeme in LEXEME_PATTERN.finditer(text):
        if depth == 0:
            start = lexeme.start()
        if lexeme["call"] or (depth and lexeme[0] == "("):
            depth += 1
        elif depth and lexeme[0] == ")":
            depth -= 1
        if depth == 0:
            words.append(text[start : lexeme.end()])
    if depth:
        problem = f"never closes a bracket in {text[start:][:80]!r}."
        raise create_error("formula", problem, value=text)
    return words
