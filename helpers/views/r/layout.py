"""Tables and calls as R's console lays them out."""

from collections.abc import Sequence
from html import escape

type Column = tuple[str, Sequence[str]]

# R keeps each line of a table strictly shorter than this.
CONSOLE_WIDTH = 80
# R's `deparse` starts a new line at the first argument after this many characters.
DEPARSE_WIDTH = 60


class Printout(str):
    """Text that a notebook displays as R's console would, without quotation marks."""

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return f"<pre>{escape(self)}</pre>"


def format_matrix(row_names: Sequence[str], columns: Sequence[Column]) -> list[str]:
    """Return the lines of a table of (heading, cells) columns, which are right-aligned.

    Columns that exceed the console's width continue below, with the row names repeated.
    """
    name_width = max(map(len, row_names))
    name_lines = [name.ljust(name_width) for name in ["", *row_names]]
    finished_lines, block = [], name_lines
    for heading, cells in columns:
        texts = [heading, *cells]
        width = max(map(len, texts))
        if block is not name_lines and len(block[0]) + 1 + width >= CONSOLE_WIDTH:
            finished_lines += block
            block = name_lines
        block = [f"{line} {text:>{width}}" for line, text in zip(block, texts, strict=True)]
    return finished_lines + block


def break_lines(tokens: Sequence[str]) -> list[str]:
    """Join `tokens` into lines as R's `deparse` does. A line may end at a comma or an operator."""
    lines = [""]
    for token in tokens:
        lines[-1] += token
        if token.endswith(" ") and token != " = " and len(lines[-1]) > DEPARSE_WIDTH:
            lines.append("    ")
    return lines


def deparse_call(call: str) -> list[str]:
    """Split a call into lines at its commas. No string in it may contain ", "."""
    *arguments, last_argument = call.split(", ")
    return break_lines([*(f"{argument}, " for argument in arguments), last_argument])
