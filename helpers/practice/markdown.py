"""Markdown for the lists, tables and code in prompts and worked solutions."""

from collections.abc import Iterable, Mapping
from inspect import cleandoc
from typing import Any

from ..core.formatting import format_decimal

type TableColumns = Mapping[str, Iterable[Any]]


def format_values(
    values: Iterable[float], decimals: int | None = None, separator: str = ", "
) -> str:
    """Format numbers on one line, as in "1, −2, 3".

    Parameters
    ----------
    values : iterable of float
        The numbers.
    decimals : int, optional
        The number of decimals. By default, each number is shown in full.
    separator : str, default ", "
        The text between two numbers, such as " + ".

    Returns
    -------
    str
        The line.
    """
    return separator.join(format_decimal(value, decimals) for value in values)


def format_table(columns: TableColumns, decimals: int | Mapping[str, int] | None = None) -> str:
    """Format a table with right-aligned columns.

    Parameters
    ----------
    columns : mapping of str to iterable
        Each heading and its strings or numbers. All columns have the same length.
    decimals : int or mapping of str to int, optional
        The number of decimals of every float, or of every number in each named column.
        By default, numbers are shown in full.

    Returns
    -------
    str
        The Markdown table.
    """

    def format_cell(heading: str, value: str | float) -> str:
        if isinstance(value, str):
            return value
        if isinstance(decimals, Mapping):
            return format_decimal(value, decimals.get(heading))
        return format_decimal(value, decimals if isinstance(value, float) else None)

    cells_by_column = [
        [heading, "--:", *(format_cell(heading, value) for value in values)]
        for heading, values in columns.items()
    ]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |"
        for row in zip(*cells_by_column, strict=True)
    )


def format_code(source: str, language: str = "python") -> str:
    """Format source code as a fenced block.

    Parameters
    ----------
    source : str
        The code. Its common indentation and outer blank lines are removed.
    language : str, default "python"
        The language for syntax highlighting.

    Returns
    -------
    str
        The Markdown block.
    """
    return f"```{language}\n{cleandoc(source)}\n```"


def format_output(text: str) -> str:
    """Format a program's output as a fenced block.

    Parameters
    ----------
    text : str
        The output, whose indentation is preserved.

    Returns
    -------
    str
        The Markdown block.
    """
    return f"```text\n{text.rstrip()}\n```"


def format_steps(*steps: str) -> str:
    """Format a numbered list.

    Parameters
    ----------
    *steps : str
        One line of Markdown for each item.

    Returns
    -------
    str
        The Markdown list.
    """
    return "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))


def format_bullets(items: Iterable[str]) -> str:
    """Format a bulleted list.

    Parameters
    ----------
    items : iterable of str
        One line of Markdown for each item.

    Returns
    -------
    str
        The Markdown list.
    """
    return "\n".join(f"- {item}" for item in items)
