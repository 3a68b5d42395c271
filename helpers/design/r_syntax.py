"""R's spelling of formulas, numbers and levels, and its order of levels."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from .expressions import NAME_PATTERN, STRING_PATTERN, unquote_name

TOKEN_PATTERN = re.compile(
    rf"(?P<string>{STRING_PATTERN})|(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"
    rf"|(?P<name>{NAME_PATTERN})|[<>=!]=|&&|\|\||\*\*|\S"
)
SYNTACTIC_NAME = re.compile(r"(?:[^\W\d_]|\.(?=[^\W\d]))[\w.]*")
SPACED_OPERATORS = frozenset(
    ["~", "+", "-", "*", "<", ">", "<=", ">=", "==", "!=", "&", "&&", "|", "||", "="]
)
# The Unicode collation order of the ASCII characters that precede the digits and letters.
PUNCTUATION_ORDER = "\t\n _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"


def deparse_name(column: str) -> str:
    """Return a column's name as R writes it: in backticks unless it is syntactic."""
    return column if SYNTACTIC_NAME.fullmatch(column) else "`" + column.replace("`", "``") + "`"


def deparse_number(value: float) -> str:
    """Return `value` to 15 significant digits, in scientific notation if that is shorter."""
    rounded_value = float(f"{value:.15g}") + 0.0
    fixed_text = np.format_float_positional(rounded_value, trim="-")
    return min(fixed_text, np.format_float_scientific(rounded_value, trim="-"), key=len).replace(
        "inf", "Inf"
    )


def deparse_tokens(text: str) -> list[str]:
    """Return the tokens of `text` as R spells them, each with the spaces that surround it."""
    tokens: list[str] = []
    follows_operand = False
    for match in TOKEN_PATTERN.finditer(text):
        token = "^" if match[0] == "**" else match[0]
        is_operand = match.lastgroup is not None
        if match["name"]:
            token = deparse_name(unquote_name(token))
        elif match["number"]:
            token = deparse_number(float(token))
        elif match["string"] and '"' not in token:
            token = f'"{token[1:-1]}"'
        elif token == ",":
            token = ", "
        elif token in SPACED_OPERATORS and follows_operand:
            token = f" {token} "
        # Two adjacent operands are an error, which joining them would hide.
        tokens.append(f" {token}" if is_operand and follows_operand else token)
        follows_operand = is_operand or token in (")", ".")
    return tokens


def deparse_expression(text: str) -> str:
    """Return `text` as R writes it back: "I(x > 1)" for "I(x>1)"."""
    return "".join(deparse_tokens(text))


def format_level(value: object) -> str:
    """Return the label that R's `factor` gives `value`."""
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    return deparse_number(float(value)) if isinstance(value, float | np.floating) else str(value)


def format_intervals(breaks: Sequence[float]) -> tuple[str, ...]:
    """Return the labels of R's `cut`, with 3 digits or as many as tell the breaks apart."""
    for digits in range(3, 18):
        bounds = [f"{bound + 0.0:.{digits}g}".replace("inf", "Inf") for bound in breaks]
        if len(set(bounds)) == len(bounds):
            break
    if bounds[0] == "-Inf" and bounds[-1] == "Inf":
        bounds[-1] = " Inf"
    return tuple(f"({low},{high}]" for low, high in pairwise(bounds))


def compute_collation_key(label: str) -> tuple[list[int], str, str]:
    """Return the key by which R sorts text in an English locale: letters, accents, then case."""
    decomposed_label = unicodedata.normalize("NFD", label)
    character_ranks = [
        PUNCTUATION_ORDER.index(char) if char in PUNCTUATION_ORDER else ord(char)
        for char in decomposed_label.casefold()
        if not unicodedata.combining(char)
    ]
    return character_ranks, decomposed_label.casefold(), decomposed_label.swapcase()
