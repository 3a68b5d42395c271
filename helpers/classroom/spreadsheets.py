"""Serialization of scores and tables to CSV."""

import csv
import io
from collections.abc import Iterable

from ..data import escape_spreadsheet_formula


def format_points(points: float | None) -> str:
    """Format `points` as gradebook importers parse it, with no digit grouping. None is empty."""
    return "" if points is None else f"{round(points, 4):.10g}"


def serialize_csv(rows: Iterable[Iterable[str]], encoding: str = "utf-8") -> bytes:
    """Return `rows` as CSV, escaping each cell that a spreadsheet would evaluate as a formula."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(escape_spreadsheet_formula, row) for row in rows)
    return buffer.getvalue().encode(encoding, errors="replace")
