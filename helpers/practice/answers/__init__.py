"""Answer keys. Each class parses one type of answer and diagnoses it."""

from .base import AnswerKey, RubricLine, UnreadableAnswerError, Wrong
from .function import Function
from .number import Number
from .options import Choice, Select
from .written import WeakAnswer, Written

__all__ = [
    "AnswerKey",
    "Choice",
    "Function",
    "Number",
    "RubricLine",
    "Select",
    "UnreadableAnswerError",
    "WeakAnswer",
    "Written",
    "Wrong",
]
