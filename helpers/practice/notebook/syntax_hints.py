"""Plain-English hints below an id or answer cell, for the Python errors that beginners make."""

import ast
import re
import sys
from typing import cast

lazy from IPython import get_ipython
lazy from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult

lazy from .outputs import publish_warning

ANSWER_CELL_PATTERN = re.compile(r"\b(q\d*|question)\.check\(")
# A line that assigns the id anything but one string between straight quotes.
UNQUOTED_ID_PATTERN = re.compile(
    r"""^learner *=(?! *("[^"\n]*"|'[^'\n]*') *(#.*)?$).*""", re.MULTILINE
)
UNQUOTED_ID_HINT = (
    '**Put your id between straight quotes,** as in `learner = "maria"`, and run this cell again.'
)
CARET_HINT = "In Python, a power is written `**`, as in `3**2`. The sign `^` means something else."
UNASSIGNED_ANSWER_HINT = (
    "This cell has no line that starts `answer =`, so what was checked may be your answer to "
    "another question. Put `answer =`, in small letters, before your answer, and run it again."
)
# Each pattern is matched against the whole undefined name.
NAME_ERROR_HINTS = {
    r"q\d+|question": "Run the question's own cell first. It is just above this one.",
    r"sqrt|log|ln|exp": (
        "Put `from math import sqrt, log, exp` at the top of this cell. `log` is the natural one."
    ),
    r"np": "Put `import numpy as np` at the top of this cell.",
    r"(?i)[a-h]{1,5}": 'Put letters between quotes, as in `"b"` or `"a, c"`.',
}
# Each pattern is searched for in the invalid line, and the first match applies.
SYNTAX_ERROR_HINTS = {
    r"[“”‘’]": 'Retype the curly quotes as straight ones, as in `"b"`.',
    r"\.\.\.": "Delete all three dots, and leave only your answer.",
    r"[−–×÷√²]": "Use the keyboard's own signs: `-`, `*`, `/`, and `**` for a power.",
    r"[%$€£]": (
        "Python reads no % or currency sign in a number. Leave it out, or put the whole answer "
        'between quotes, as in `"15%"`.'
    ),
    r"=.*=": 'To name the numbers, put the whole answer between quotes: `"AIC = 1.2, BIC = 3.4"`.',
    r"\d,\d": "Use a point for decimals and no comma in thousands, as in `1234.5`.",
}
DEFAULT_SYNTAX_ERROR_HINT = "Look for a missing quote, bracket or comma. Ctrl+Z undoes your typing."


def register_syntax_hint_hook() -> None:
    """Inspect each cell after it runs, since an error can occur before `check` is called."""
    # `import helpers` calls this, so it must not load IPython or the display code.
    shell = get_ipython() if "IPython" in sys.modules else None
    if shell and _publish_syntax_hint not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("post_run_cell", _publish_syntax_hint)


def _publish_syntax_hint(result: ExecutionResult | None) -> None:
    if result is None:
        return
    source = cast("ExecutionInfo", result.info).raw_cell or ""  # IPython types `info` as None.
    error = result.error_before_exec or result.error_in_exec
    if is_unquoted_id_error(source, error):
        publish_warning(UNQUOTED_ID_HINT)
    elif ANSWER_CELL_PATTERN.search(source) and (hint := find_syntax_hint(source, error)):
        publish_warning(f"**Your answer wasn't checked.** {hint}" if error else hint)


def is_unquoted_id_error(source: str, error: BaseException | None) -> bool:
    """Return whether `error` comes from a line such as ``learner = Maria`` in `source`."""
    match = UNQUOTED_ID_PATTERN.search(source)
    if match and isinstance(error, SyntaxError):
        return (error.text or "").startswith("learner")
    if match and isinstance(error, NameError):
        return error.name in re.findall(r"\w+", match[0].partition("#")[0])
    return False


def find_syntax_hint(source: str, error: BaseException | None) -> str | None:
    """Return the hint for a cell with this `source` that raised `error`, if one applies."""
    if isinstance(error, SyntaxError):
        line = (error.text or "").partition("#")[0]
        hints = (hint for pattern, hint in SYNTAX_ERROR_HINTS.items() if re.search(pattern, line))
        return next(hints, DEFAULT_SYNTAX_ERROR_HINT)
    if isinstance(error, NameError):
        for pattern, hint in NAME_ERROR_HINTS.items():
            if re.fullmatch(pattern, error.name or ""):
                return hint
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except SyntaxError, ValueError:  # IPython's magics are not valid Python.
        return None
    # All answer cells share the name `answer`, so one that doesn't assign it checks a stale value.
    if ".check(answer)" in source and not any(map(_is_answer_assignment, nodes)):
        return UNASSIGNED_ANSWER_HINT
    if any(isinstance(node, ast.BitXor) for node in nodes):
        return CARET_HINT
    return None


def _is_answer_assignment(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and node.id == "answer" and isinstance(node.ctx, ast.Store)
