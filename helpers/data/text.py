"""Normalization of text, so that spellings which differ only in form compare equal."""

import re
import unicodedata
from collections.abc import Iterable

from ..core.errors import InputError
from ..core.validation import format_suggestion
from .spreadsheets import unescape_spreadsheet_formula


def normalize_whitespace(text: str) -> str:
    """Strip `text`, replace each run of whitespace by one space, and compose accents (NFC)."""
    composed_text = text if text.isascii() else unicodedata.normalize("NFC", text)
    return " ".join(composed_text.split())


def normalize_for_matching(text: str) -> str:
    """Remove letter case, character width (NFKC) and trailing full stops from `text`."""
    normalized_text = text if text.isascii() else unicodedata.normalize("NFKC", text)
    return normalized_text.casefold().rstrip(".")


def normalize_column_name(name: str) -> str:
    """Return `name` without letter case, spaces and underscores."""
    text = unescape_spreadsheet_formula(normalize_whitespace(str(name)))
    return re.sub("[ _]", "", normalize_for_matching(text))


def find_column(name: str, columns: Iterable[str]) -> str:
    """Return `name` if it is in `columns`, or else the only column with its normalized name."""
    columns = list(columns)
    if name in columns:
        return name
    normalized_name = normalize_column_name(name)
    matches = [column for column in columns if normalize_column_name(column) == normalized_name]
    if len(matches) != 1:
        hint = format_suggestion(name, columns)
        raise InputError(f"There is no column {name!r}.", value=name, hint=hint)
    return matches[0]
