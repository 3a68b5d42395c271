"""Reading of numbers from typed text. grading.js mirrors this module, function by function."""

import math
import re
from collections.abc import Iterator, Sequence

from ...core.formatting import format_count
from .base import UnreadableAnswerError

MAX_CHARACTERS = 300
MAX_QUOTED_CHARACTERS = 30
# A shorter label must be a whole name.
MIN_ABBREVIATION_LENGTH = 3
DECIMAL_POINT_HINT = "Use a point for decimals and no comma in thousands, as in 1234.5."

MAGNITUDE = r"(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]*)?|[0-9]+(?:\.[0-9]*)?|\.[0-9]+)"
NUMBER_PATTERN = re.compile(
    rf"([-+]?\$?|\$[-+])({MAGNITUDE}(?:[eE][-+]?[0-9]+)?)(?:/({MAGNITUDE}))?(%?)"
)
WHITESPACE_PATTERN = re.compile(r"[ \t\r\n\u00a0\u2009\u202f]+")
SEPARATOR_PATTERN = re.compile(r" ?(?:[,;] and |, |;| and ) ?| ,| ")
# Between two equals signs stand a value and the next label, which may hold spaces and commas.
VALUE_AND_LABEL_PATTERN = re.compile(r"([^ ;]+?)(?:,(?![0-9])| ?[,;] |;| )(?:and )?(.+)")


def normalize_whitespace(text: str) -> str:
    return WHITESPACE_PATTERN.sub(" ", text).strip(" ")


def _normalize_text(text: str) -> str:
    """Return `text` with ASCII minus signs, and with no space inside a number."""
    text = normalize_whitespace(text)
    if len(text) > MAX_CHARACTERS:
        raise UnreadableAnswerError(f"That is over {MAX_CHARACTERS} characters. Give only numbers.")
    text = re.sub(r"[−–]", "-", text)
    text = re.sub(r" (?=[/%])", "", text)
    return re.sub(r"([-+$/]) (?=[0-9.$])", r"\1", text)


def _quote_answer(text: str) -> str:
    return f"“{text[:MAX_QUOTED_CHARACTERS]}”"


def format_count_error(count: int, names: Sequence[str]) -> str:
    required_text = f"({', '.join(names)})" if names else "one number"
    return f"I expected {required_text}, but found {format_count(count, 'value')}."


def read_number(text: str, is_percentage: bool = False) -> float:
    """Read "-$1,802.5", "1e-3", "15/16" or "12%", which is 12 if `is_percentage` and else 0.12."""
    text = _normalize_text(text)
    match = NUMBER_PATTERN.fullmatch(text)
    if not match:
        if re.search(r"[0-9],[0-9]", text):
            message = f"I can't read {_quote_answer(text)} as a number. {DECIMAL_POINT_HINT}"
        else:
            message = f"I expected a plain number, with no unit, but found {_quote_answer(text)}."
        raise UnreadableAnswerError(message)
    prefix, numerator, denominator, percent_sign = match.groups()
    divisor = float((denominator or "1").replace(",", ""))
    if divisor == 0:
        raise UnreadableAnswerError(f"{_quote_answer(text)} divides by zero.")
    number = float(numerator.replace(",", "")) / divisor
    if percent_sign and not is_percentage:
        number /= 100
    if not math.isfinite(number):
        raise UnreadableAnswerError(f"{_quote_answer(text)} is too large.")
    return -number if "-" in prefix else number


def split_numbers(text: str, names: Sequence[str]) -> list[str]:
    """Return the text of each number, in the order of `names`, which is empty for one number."""
    text = re.sub(r"^[(\[] ?| ?[)\]]?\.?$", "", _normalize_text(text))
    if re.search(r"[=:]", text):
        return _split_labeled_numbers(text, names)
    chunks = [chunk for chunk in SEPARATOR_PATTERN.split(text.removesuffix(",")) if chunk]
    count = len(names) or 1
    if len(chunks) == count:
        return chunks
    pieces_by_chunk = [chunk.split(",") for chunk in chunks]
    candidate_readings = list(_group_pieces(pieces_by_chunk, count))
    if len(candidate_readings) > 1:
        raise UnreadableAnswerError(
            "I can't tell which commas separate the numbers and which mark thousands. "
            "Put a space after each comma between two numbers."
        )
    if candidate_readings:
        return candidate_readings[0]
    # A word among the numbers is a likelier cause than their count.
    for chunk_pieces in pieces_by_chunk:
        for piece in chunk_pieces:
            read_number(piece)
    found_count = sum(
        1 if NUMBER_PATTERN.fullmatch(chunk) else len(chunk.split(",")) for chunk in chunks
    )
    raise UnreadableAnswerError(format_count_error(found_count, names))


def _group_pieces(chunks: list[list[str]], count: int) -> Iterator[list[str]]:
    """Yield each way to join neighboring pieces of a chunk with commas into `count` numbers."""
    if not chunks or count == 0:
        if not chunks and count == 0:
            yield []
        return
    pieces, *later_chunks = chunks
    for end in range(1, len(pieces) + 1):
        number = ",".join(pieces[:end])
        if NUMBER_PATTERN.fullmatch(number):
            remaining_chunks = [pieces[end:], *later_chunks] if end < len(pieces) else later_chunks
            for numbers in _group_pieces(remaining_chunks, count - 1):
                yield [number, *numbers]


def _split_labeled_numbers(text: str, names: Sequence[str]) -> list[str]:
    label, *middle_segments, last_value = re.split(r" ?[=:] ?", text)
    error = UnreadableAnswerError(
        f"Name every number, as in {names[0]} = 1, or name none."
        if names
        else "I expected one number. Give the result without the working."
    )
    pairs = []
    for segment in middle_segments:
        match = VALUE_AND_LABEL_PATTERN.fullmatch(segment)
        if not match:
            raise error
        pairs.append((label, match[1]))
        label = match[2]
    pairs.append((label, last_value))
    if not all(re.search(r"[a-z]", _normalize_label(label)) for label, _ in pairs):
        raise error
    if not names:
        if len(pairs) > 1:
            raise error
        return [last_value if NUMBER_PATTERN.fullmatch(last_value) else text]
    if re.search(r"[ ;][-+$]*\.?[0-9]", last_value):
        raise error
    return order_by_name(pairs, names)


def _normalize_label(label: str) -> str:
    return re.sub(r"[^a-z0-9]", "", label.lower().replace("α", "alpha").replace("λ", "lambda"))


def _find_name(label: str, names: Sequence[str]) -> str:
    """Return the name that `label` spells, or else the only one that it starts or ends."""
    query = _normalize_label(label)
    matches = [name for name in names if _normalize_label(name) == query]
    if not matches and len(query) >= MIN_ABBREVIATION_LENGTH:
        matches = [
            name
            for name in names
            if _normalize_label(name).startswith(query) or _normalize_label(name).endswith(query)
        ]
    if len(matches) != 1:
        raise UnreadableAnswerError(
            f"I can't tell which number {_quote_answer(label)} names. The names are "
            f"({', '.join(names)})."
        )
    return matches[0]


def order_by_name[T](pairs: Sequence[tuple[str, T]], names: Sequence[str]) -> list[T]:
    """Return the values of (label, value) `pairs` in the order of `names`."""
    value_by_name: dict[str, T] = {}
    for label, value in pairs:
        name = _find_name(label, names)
        if name in value_by_name:
            raise UnreadableAnswerError(f"You gave {_quote_answer(name)} twice.")
        value_by_name[name] = value
    for name in names:
        if name not in value_by_name:
            raise UnreadableAnswerError(f"I found no number for {_quote_answer(name)}.")
    return [value_by_name[name] for name in names]
