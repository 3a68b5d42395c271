"""Recognition of dates in text, including Excel's serial numbers (45292 is 2024-01-01)."""

import re

DATE_PATTERN = re.compile(
    r"(?:(?P<iso>\d{4}[-/.]\d\d?[-/.]\d\d?)"
    r"|(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?:\d\d){1,2}"
    r"|\d\d?[- ]?[A-Za-z]{3,9}[- ]?(?:\d\d){1,2}"
    r"|[A-Za-z]{3,9}\.? \d\d?,? \d{4})"
    r"(?:[T ]\d\d?:\d\d.{0,20})?"
)
MONTH_NAME = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
MONTH_PATTERN = re.compile(rf"(?:19|20)\d\d-(?:0\d|1[0-2])|{MONTH_NAME}[- ](?:\d\d){{1,2}}")
SERIAL_DATE_PATTERN = re.compile(r"([1-9]\d{3,4})(?:[.,]\d+)?")
MIN_SERIAL_DATE = 3_654  # 1910-01-01
MAX_SERIAL_DATE = 73_050  # 2099-12-31


def is_date(text: str) -> bool:
    """Return whether `text` is a day or a month. A word in it must be the name of a month."""
    if MONTH_PATTERN.fullmatch(text):
        return True
    if not DATE_PATTERN.fullmatch(text):
        return False
    return not re.search("[A-Za-z]{3}", text) or bool(re.search(MONTH_NAME, text))


def is_serial_date(text: str) -> bool:
    """Return whether `text` is a number in the range of Excel's serial dates."""
    match = SERIAL_DATE_PATTERN.fullmatch(text)
    return match is not None and MIN_SERIAL_DATE <= int(match[1]) <= MAX_SERIAL_DATE


def strip_date_padding(text: str) -> str:
    """Return a date without leading zeros, as Excel saves it, and other text unchanged."""
    return re.sub(r"\b0(?=\d)", "", text) if DATE_PATTERN.fullmatch(text) else text


def get_date_layout(date: str) -> str:
    """Return a key that is equal for dates in the same format, such as "9-a-99"."""
    return re.sub(r"\d\d?", "9", re.sub(r"[^\W\d]+", "a", date))
