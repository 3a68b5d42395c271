"""Learner ids and attempt numbers, which seed a variant."""

import unicodedata
from numbers import Integral

from ..core.validation import create_error

DEFAULT_LEARNER = "your-id"
# The id for which the website's variants are drawn.
WEBSITE_LEARNER = "website"
MAX_ATTEMPT = 1_000_000_000


def normalize_learner_id(learner: object) -> str:
    """Return the canonical form of an id, in which "A17 " and "a17" are equal."""
    text = str(learner) if isinstance(learner, str | Integral) else ""
    if not text.strip():
        problem = f'must be your id between quotes, as in "a17", not {learner!r}.'
        raise create_error("learner", problem, value=learner)
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
