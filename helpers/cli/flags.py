"""Rendering of the library's parameter names as command-line flags."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from typer.core import TyperOption

from ..core.messages import Parameter, ParameterFormatter

# Library parameters whose option has a different name.
OPTION_BY_PARAMETER = {"text": "factors"}


def create_flag_formatter(commands: Iterable[Any]) -> ParameterFormatter:
    """Return a function that spells a parameter as its flag in one of the Typer `commands`.

    A parameter without a flag keeps its Python spelling.
    """
    option_by_name: dict[str | None, TyperOption] = {}
    for command in commands:
        for option in command.params:
            if isinstance(option, TyperOption):
                flag_name = option.opts[0].removeprefix("--").replace("-", "_")
                option_by_name |= {option.name: option, flag_name: option}

    def format_flag(parameter: Parameter) -> str:
        name, value = OPTION_BY_PARAMETER.get(parameter.name, parameter.name), parameter.value
        if value is False and f"no_{name}" in option_by_name:
            return option_by_name[f"no_{name}"].opts[0]
        if name not in option_by_name:
            return str(parameter)
        flag, negative_flags = option_by_name[name].opts[0], option_by_name[name].secondary_opts
        if value is None:
            return " or ".join([flag, *negative_flags])
        if value is False:
            return negative_flags[0] if negative_flags else f"no {flag}"
        if value is True:
            return flag
        return " ".join(f"{flag} {_quote_argument(text)}" for text in _format_arguments(value))

    return format_flag


def _format_arguments(value: object) -> list[str]:
    """Return one argument for each time that the flag must be given to express `value`."""
    if not isinstance(value, Mapping):
        return [",".join(_format_items(value))]
    return [
        f"{key}={text}" for key, items in value.items() for text in _format_items(items) or [""]
    ]


def _format_items(value: object) -> list[str]:
    items = value if isinstance(value, list | tuple) else [value]
    return [
        str(item).removesuffix(".0") if isinstance(item, float) else str(item) for item in items
    ]


def _quote_argument(text: str) -> str:
    """Use double quotes, which cmd.exe, PowerShell and POSIX shells all accept."""
    return text if re.fullmatch(r"[\w.,=+/:-]+", text) else f'"{text}"'
