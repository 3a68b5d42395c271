"""What a column's name suggests: an identifier, a category code, a date or an exposure."""

import re
from dataclasses import dataclass
from enum import Enum, auto


def _create_word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Suffixes that always denote an identifier or a code.
IDENTIFIER_SUFFIXES = _create_word_set("id identifier key pid uid uuid guid")
# Suffixes that may also denote a count or an amount.
NUMBER_SUFFIXES = _create_word_set("no nr nbr num number ref reference")
CODE_SUFFIXES = _create_word_set("code cd name")
SUFFIXES = IDENTIFIER_SUFFIXES | NUMBER_SUFFIXES | CODE_SUFFIXES

# These identify a person or a policy even without a suffix.
ENTITY_NOUNS = _create_word_set(
    """account applicant borrower claimant client contract cust customer employee holder household
    individual member participant patient person pol policy policyholder student subject subscriber
    user"""
)
# Alone, these identify a person only if the values are text: a number may be an age or an amount.
TEXT_ENTITY_NOUNS = _create_word_set("driver insured vin")
# These identify something only with a suffix: `vehicle` alone is usually a rating factor.
RECORD_NOUNS = _create_word_set(
    """acct application car case cert certificate claim company employer entity family firm
    invoice loan obs order property quote rec record risk row serial transaction vehicle"""
)
CATEGORY_NOUNS = _create_word_set(
    """agency agent area band body branch brand broker category channel city class country county
    cover coverage district industry job make model naics occupation plan post postal product
    province rating region sector segment sic site state store tariff terr territory tier type zip
    zone"""
)
# These name a code even without a suffix.
CODE_NOUNS = _create_word_set("naics sic zip")
SEQUENCE_NOUNS = _create_word_set("date day month period quarter time visit week year")
# What a merge or an export appends to a name, as in policy_id_x.
TRAILING_QUALIFIERS = _create_word_set(
    "anon anonymized enc hash hashed left masked new old orig right x y"
)
NOUNS = ENTITY_NOUNS | TEXT_ENTITY_NOUNS | RECORD_NOUNS | CATEGORY_NOUNS

DATE_WORDS = _create_word_set("date dt dob birthdate")
DATE_EVENT_WORDS = _create_word_set("start end from inception effective expiry expiration renewal")
LOG_WORDS = _create_word_set("log ln logged offset")
EXPOSURE_UNITS = _create_word_set(
    "years yrs months weeks days hours hrs duration ecy pyears lives population caryears"
)
EXPOSURE_QUALIFIERS = _create_word_set(
    """at car cover coverage covered earned emp employee force house household in inforce insured
    life man member n num number observed of on person policy risk total vehicle worked written"""
)

EXPOSURE_FRAGMENT_PATTERN = re.compile(
    "year|yrs|month|week|day|hour|hrs|duration|term|earned|time|period|miles|mileage"
)
WEIGHT_WORDS = _create_word_set("weight weights wt decay factor relativity")


class NounKind(Enum):
    ENTITY = auto()
    RECORD = auto()
    CATEGORY = auto()
    SEQUENCE = auto()
    UNKNOWN = auto()
    ABSENT = auto()


@dataclass(frozen=True)
class IdentifierName:
    """A name such as PolicyID, as the kind of its noun and its suffix, which may be empty."""

    noun_kind: NounKind
    suffix: str
    requires_text: bool = False


def split_words(name: object) -> list[str]:
    """Return the lower-case words of PolicyID, policy_id or "Policy #"."""
    text = str(name).replace("#", " no")
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", text)]


def parse_identifier_name(name: object) -> IdentifierName | None:
    """Return the parts of `name`, or None if it does not suggest an identifier or a code."""
    words = split_words(name)
    while len(words) > 1 and words[-1] in TRAILING_QUALIFIERS:
        words.pop()
    # Letter case does not show the word boundary in POLICYNO or IDpol.
    compound_parts = _split_compound("".join(words))
    words = (
        compound_parts
        if len(compound_parts) > 1
        else [part for word in words for part in _split_compound(word)]
    )
    match words:
        case [noun] if noun in TEXT_ENTITY_NOUNS:
            return IdentifierName(NounKind.ENTITY, "", requires_text=True)
        case [noun] if noun in ENTITY_NOUNS:
            return IdentifierName(NounKind.ENTITY, "")
        case [noun] if noun in CODE_NOUNS:
            return IdentifierName(NounKind.CATEGORY, "code")
        case [suffix] if suffix in SUFFIXES:
            return IdentifierName(NounKind.ABSENT, suffix)
        case [*_, noun, suffix] if suffix in SUFFIXES:
            return IdentifierName(_classify_noun(noun), suffix)
        case ["id", *_, noun]:
            return IdentifierName(_classify_noun(noun), "id")
        case [prefix, noun] if (
            prefix in ("no", "nr") and noun in ENTITY_NOUNS
        ):  # num_ begins a count
            return IdentifierName(NounKind.ENTITY, prefix)
    return None


def _split_compound(word: str) -> list[str]:
    """Split only beside a known noun, so that "paid" and "casino" stay whole."""
    for suffix in SUFFIXES:
        if word.endswith(suffix) and word.removesuffix(suffix) in NOUNS:
            return [word.removesuffix(suffix), suffix]
    if word.startswith("id") and word.removeprefix("id") in NOUNS:
        return [word.removeprefix("id"), "id"]
    return [word]


def _classify_noun(noun: str) -> NounKind:
    for kind, nouns in (
        (NounKind.ENTITY, ENTITY_NOUNS | TEXT_ENTITY_NOUNS),
        (NounKind.RECORD, RECORD_NOUNS),
        (NounKind.CATEGORY, CATEGORY_NOUNS),
        (NounKind.SEQUENCE, SEQUENCE_NOUNS),
    ):
        if noun in nouns:
            return kind
    return NounKind.UNKNOWN


def is_date_name(name: object) -> bool:
    """Return whether `name` suggests a date. paid_to_date is an amount."""
    words = split_words(name)
    if words and DATE_EVENT_WORDS.issuperset(words):
        return True
    return not DATE_WORDS.isdisjoint(words) and "to date" not in " ".join(words)


def is_logarithm_name(name: object) -> bool:
    """Return whether `name` suggests a value that is already on the log scale."""
    return any(word in LOG_WORDS or word.startswith(("log", "ln")) for word in split_words(name))


def is_exposure_name(name: object) -> bool:
    """Return whether `name` suggests an exposure: earned_car_years, but not years_licensed."""
    words = set(split_words(name))
    if is_logarithm_name(name):
        return False
    if any("expos" in word or word == "expo" for word in words):
        return True
    return bool(words & EXPOSURE_UNITS) and words <= EXPOSURE_UNITS | EXPOSURE_QUALIFIERS


def may_be_exposure_name(name: object) -> bool:
    """Like `is_exposure_name` but broader, for a column that is already a weight or an offset."""
    words = split_words(name)
    if is_logarithm_name(name) or not WEIGHT_WORDS.isdisjoint(words):
        return False
    return is_exposure_name(name) or EXPOSURE_FRAGMENT_PATTERN.search(" ".join(words)) is not None
