"""Conventions of spreadsheet programs in CSV files: formulas, error values and encoding."""

import re

# A leading = or @, or a sign that is followed by anything other than a number.
FORMULA_PATTERN = re.compile(r"\s*(?:[=@]|[+-](?![\d\s.,'’$€£¥%]*(?:[eE][+-]?\d+)?$))")
# Error values are translated, but keep their form: #DIV/0!, #WERT!, #¿NOMBRE?, #N/A, #Н/Д.
# The translations of #N/A that have another form are listed, as is LibreOffice's Err:502.
ERROR_VALUE_PATTERN = re.compile(
    r"#[¡¿]?[^\W\d_][\w/. ]{1,30}[!?]|#[^\W\d_]/[^\W\d_]|Err:\d{3}"
    r"|#(?:NV|YOK|HIÁNYZIK|NENÍ_K_DISPOZICI|NEDOSTUPNÝ|GETTING_DATA)"
)


def escape_spreadsheet_formula(cell: str) -> str:
    """Prefix `cell` with an apostrophe if a spreadsheet would evaluate it as a formula."""
    return f"'{cell}" if FORMULA_PATTERN.match(cell) else cell


def unescape_spreadsheet_formula(cell: str) -> str:
    """Remove the apostrophe that `escape_spreadsheet_formula` adds."""
    return cell[1:] if cell.startswith("'") and FORMULA_PATTERN.match(cell, 1) else cell


def is_error_value(cell: str) -> bool:
    """Return whether `cell` is a failed formula's value, such as #DIV/0!, in any locale."""
    has_error_prefix = cell.startswith("Err:") or (cell.startswith("#") and cell.isupper())
    return has_error_prefix and ERROR_VALUE_PATTERN.fullmatch(cell) is not None


def get_excel_encoding(text: str) -> str:
    """Return UTF-8, with the byte-order mark that Excel needs only if `text` is not ASCII."""
    return "utf-8" if text.isascii() else "utf-8-sig"
