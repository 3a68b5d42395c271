"""Labels of factor levels: the one rule for formatting, ordering and matching them."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from datetime import datetime

import numpy as np

from ..core.errors import InputError
from .dates import get_date_layout, is_date, is_serial_date, strip_date_padding
from .months import match_year_months
from .numbers import DECIMAL_MARKS, is_missing_marker, parse_number, read_numbers
from .spreadsheets import unescape_spreadsheet_formula
from .text import normalize_for_matching, normalize_whitespace

MISSING_LABEL = "(missing)"
FIRST_OF_MONTH_PATTERN = re.compile(r"\d{4}-\d\d-01")


def format_label(value: object) -> str:
    """Return the label of a level. A number has one label, whether it is stored as 3 or 3.0."""
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value).strip() or MISSING_LABEL


def compute_label_key(label: str) -> tuple[int, float, str]:
    """Return a sort key that is equal for 020 and 20, and for TRUE, True and 1.

    The key is (0, value, "") for a number, (1, 0.0, lower-case text) for other text, and begins
    with 2 for the missing level. Stored checksums depend on it, so its results must not change.
    """
    value = parse_number(label)
    if math.isfinite(value):
        return 0, value, ""
    return 2 if label == MISSING_LABEL else 1, 0.0, label.casefold()


def match_labels(labels: Iterable[str], known_labels: Iterable[str]) -> list[str]:
    """Return each label as `known_labels` spells it, or unchanged if it matches none.

    An exact match wins. Otherwise a label matches if exactly one known label differs from it
    only in letter case, whitespace, number format (020, 1,000, 12%, TRUE), the padding of a date
    or the apostrophe that escapes a spreadsheet formula.

    A missing-value marker such as NA that is not a known label becomes `MISSING_LABEL`. If that
    is not known either, it matches the first known label that is a marker.
    """
    labels, known_labels = list(labels), list(dict.fromkeys(known_labels))
    unmatched_labels = set(labels).difference(known_labels)
    if not unmatched_labels:
        return labels
    known_by_label: dict[str, str] = {}
    for match_remaining in (
        _match_known_months,
        _convert_months_to_dates,
        _match_spellings,
        _match_formatted_numbers,
    ):
        if remaining_labels := unmatched_labels - known_by_label.keys():
            known_by_label |= match_remaining(remaining_labels, known_labels)
    missing_label = _find_known_missing_label(known_labels)
    for label in unmatched_labels - known_by_label.keys():
        if label == MISSING_LABEL or is_missing_marker(label):
            known_by_label[label] = missing_label
    return [known_by_label.get(label, label) for label in labels]


def check_date_labels(column_name: str, labels: Iterable[str], known_labels: Iterable[str]) -> None:
    """Raise if the known labels are dates and one of `labels` is a date in another format.

    Every such label would otherwise be treated as a new level.
    """
    known_dates = [label for label in known_labels if label != MISSING_LABEL]
    if not known_dates or not all(is_date(text) or is_serial_date(text) for text in known_dates):
        return
    known_layouts = set(map(get_date_layout, known_dates))
    has_text_dates = any(map(is_date, known_dates))
    for label in labels:
        is_numeric_date = is_serial_date(label) or match_year_months([label]) is not None
        is_date_label = is_date(label) or (has_text_dates and is_numeric_date)
        if is_date_label and get_date_layout(label) not in known_layouts:
            raise InputError(
                f"The model knows the dates in {column_name!r} written as {known_dates[0]!r}, "
                f"but found {label!r}.",
                parameter=column_name,
                value=label,
                hint="Write them as in the training rows.",
            )


def _find_known_missing_label(known_labels: Sequence[str]) -> str:
    if MISSING_LABEL in known_labels:
        return MISSING_LABEL
    return next(filter(is_missing_marker, known_labels), MISSING_LABEL)


def _match_by_key(
    keyed_labels: Iterable[tuple[str, Hashable]], keyed_known_labels: Iterable[tuple[str, Hashable]]
) -> dict[str, str]:
    """Map each label to the only known label with its key. A label's first such key wins."""
    known_by_key: dict[Hashable, set[str]] = defaultdict(set)
    for known_label, key in keyed_known_labels:
        known_by_key[key].add(known_label)
    matches: dict[str, str] = {}
    for label, key in keyed_labels:
        if len(candidates := known_by_key.get(key, ())) == 1:
            matches.setdefault(label, *candidates)
    return matches


def _match_spellings(labels: set[str], known_labels: Sequence[str]) -> dict[str, str]:
    def generate_keys(texts: Iterable[str]) -> Iterator[tuple[str, Hashable]]:
        for text in texts:
            yield text, ("strict", compute_label_key(strip_date_padding(text)))
            unescaped_text = unescape_spreadsheet_formula(normalize_whitespace(text))
            yield text, ("normalized", normalize_for_matching(strip_date_padding(unescaped_text)))

    return _match_by_key(generate_keys(labels), generate_keys(known_labels))


def _match_formatted_numbers(labels: set[str], known_labels: Sequence[str]) -> dict[str, str]:
    def generate_keys(texts: Sequence[str]) -> Iterator[tuple[str, Hashable]]:
        readings = read_numbers([normalize_whitespace(text) for text in texts])
        for mark in DECIMAL_MARKS:
            for text, value in zip(
                texts, readings.values_by_decimal_mark[mark].tolist(), strict=True
            ):
                if not math.isnan(value):
                    yield text, value

    keyed_labels = list(generate_keys(list(labels)))
    return _match_by_key(keyed_labels, generate_keys(known_labels)) if keyed_labels else {}


def _match_known_months(labels: set[str], known_labels: Sequence[str]) -> dict[str, str]:
    """Match against levels such as 01.2021, which `read_table` may have turned into dates."""
    known_month_labels = [
        label for label in known_labels if label != MISSING_LABEL and not is_missing_marker(label)
    ]
    year_months = match_year_months(known_month_labels)
    if year_months is None or not year_months.is_unambiguously_year_month():
        return {}
    known_by_date = dict(
        zip(map(format_label, year_months.to_dates()), known_month_labels, strict=True)
    )
    matches = {label: known_by_date[label] for label in labels & known_by_date.keys()}
    if not year_months.may_lack_trailing_zeros:
        for label in labels:  # A new month, 2021.10, must not match 2021.1 as a number.
            if parsed_months := match_year_months([label]):
                matches[label] = known_by_date.get(format_label(parsed_months.to_dates()[0]), label)
    return matches


def _convert_months_to_dates(labels: set[str], known_labels: Sequence[str]) -> dict[str, str]:
    """Spell 01.2021 as 2021-01-01, if that is what `read_table` made of the training levels."""
    known_dates = [label for label in known_labels if label != MISSING_LABEL]
    if not known_dates or not all(map(FIRST_OF_MONTH_PATTERN.fullmatch, known_dates)):
        return {}
    month_labels = [label for label in labels if match_year_months([label])]
    year_months = match_year_months(month_labels)
    if year_months is None or not year_months.has_decimal_mark or year_months.find_ambiguous_year():
        return {}
    return dict(zip(month_labels, map(format_label, year_months.to_dates()), strict=True))
