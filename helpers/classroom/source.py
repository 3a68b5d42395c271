"""Static inspection of a submission's code cells, without executing them."""

import ast
import re
import warnings
from contextlib import suppress

from ..practice import is_placeholder, normalize_learner_id

LEARNER_ASSIGNMENT_PATTERN = re.compile(r"^learner *= *(.{1,300})", re.MULTILINE)
EXERCISE_CALL_PATTERN = re.compile(r"""\bexercise\(\s*["']([\w-]+)["']""")
PLACEHOLDER_PATTERN = re.compile(r"(=|return) *\.\.\. *(#|$)", re.MULTILINE)
MAX_PARSED_CHARACTERS = 30_000
LITERAL_ERRORS = (ValueError, SyntaxError, TypeError, MemoryError, RecursionError)


def parse_learner_id(source: str) -> str | None:
    """Return the valid id in a `learner = "..."` line, in the letter case that was typed."""
    if match := LEARNER_ASSIGNMENT_PATTERN.search(source):
        with suppress(*LITERAL_ERRORS):
            value = ast.literal_eval(match[1])
            if normalize_learner_id(value):
                return str(value).strip()
    return None


def find_exercise_ids(source: str) -> list[str]:
    return EXERCISE_CALL_PATTERN.findall(source)


def parse_answer_literal(source: str) -> object:
    """Return the literal in `answer = 1.58; q1.check(answer)` or `q1.check(1.58)`, or None."""
    with suppress(*LITERAL_ERRORS), warnings.catch_warnings(action="ignore"):
        match ast.parse(source[:MAX_PARSED_CHARACTERS]).body:
            case [
                ast.Assign(targets=[ast.Name(id=assigned_name)], value=value),
                ast.Expr(value=ast.Call(args=[ast.Name(id=checked_name)])),
            ] if assigned_name == checked_name:
                return ast.literal_eval(value)
            case [ast.Expr(value=ast.Call(func=ast.Attribute(attr="check"), args=[value]))]:
                return ast.literal_eval(value)
    return None


def has_check_call(source: str) -> bool:
    return ".check(" in source


def has_answer(source: str) -> bool:
    """Return whether `source` is an answer cell whose `...` placeholder has been replaced."""
    if (value := parse_answer_literal(source)) is not None:
        return not is_placeholder(value)
    return has_check_call(source) and not PLACEHOLDER_PATTERN.search(source)
