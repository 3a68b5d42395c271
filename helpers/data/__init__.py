"""The table reader, the rule for level labels, and the course's example data."""

lazy from .datasets import breast_cancer, diabetes, rand, rand_sample
lazy from .dates import (
    MAX_SERIAL_DATE,
    MIN_SERIAL_DATE,
)
lazy from .example import Example, create_random_state
lazy from .labels import (
    MISSING_LABEL,
    check_date_labels,
    compute_label_key,
    format_label,
    match_labels,
)
lazy from .months import parse_year_months, reorder_month_first_numbers
lazy from .numbers import is_missing_marker, parse_numbers, read_numbers
lazy from .reader import ReadOptions, TableFile, read_table
lazy from .simulation import Portfolio, motor, policies, simulate
lazy from .spreadsheets import (
    escape_spreadsheet_formula,
    get_excel_encoding,
    unescape_spreadsheet_formula,
)
lazy from .text import find_column, normalize_column_name, normalize_whitespace
lazy from .workbooks import find_percent_cells

__all__ = [
    "MAX_SERIAL_DATE",
    "MIN_SERIAL_DATE",
    "MISSING_LABEL",
    "Example",
    "Portfolio",
    "ReadOptions",
    "TableFile",
    "breast_cancer",
    "check_date_labels",
    "compute_label_key",
    "create_random_state",
    "diabetes",
    "escape_spreadsheet_formula",
    "find_column",
    "find_percent_cells",
    "format_label",
    "get_excel_encoding",
    "is_missing_marker",
    "match_labels",
    "motor",
    "normalize_column_name",
    "normalize_whitespace",
    "parse_numbers",
    "parse_year_months",
    "policies",
    "rand",
    "rand_sample",
    "read_numbers",
    "read_table",
    "reorder_month_first_numbers",
    "simulate",
    "unescape_spreadsheet_formula",
]
