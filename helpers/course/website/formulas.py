"""Conversion of LaTeX to MathML, which needs no script, and its division into lines."""

import re
from html import unescape
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from math_core import LatexError, LatexToMathML

from ...core.errors import InputError

MATHML_CONVERTER = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)
HTML_ONLY_ENTITY = re.compile(r"&(?!lt;|gt;|amp;|quot;)\w+;")
# A line breaks at a wide space if it can, then before a relation, and last before an operation.
WIDE_SPACES = {"1em", "2em"}
OPERATOR_LEVELS = (set("=≈<>≤≥≠"), set("+−×"))


def render_formula(latex: str, display: bool = False) -> str:
    """Convert a LaTeX formula to MathML.

    Parameters
    ----------
    latex : str
        The formula, without dollar signs.
    display : bool
        Whether it is a block rather than inline.

    Returns
    -------
    str
        A `math` element.
    """
    try:
        return MATHML_CONVERTER.convert_with_local_state(latex.strip(), displaystyle=display)
    except LatexError as error:
        raise InputError(f"The formula ${latex}$ can't be typeset: {error}", value=latex) from None


def render_breakable_formula(latex: str, display: bool = False) -> str:
    """Return the formula as a run of `math` elements, because browsers never break inside one."""
    mathml = HTML_ONLY_ENTITY.sub(lambda match: unescape(match[0]), render_formula(latex, display))
    clauses: list[list[Element]] = [[]]
    for element in ElementTree.fromstring(mathml):
        if display and element.tag == "mspace" and element.get("width") in WIDE_SPACES:
            clauses.append([])
        else:
            clauses[-1].append(element)
    html = "".join(_render_group(clause, OPERATOR_LEVELS, display) for clause in clauses if clause)
    return f'<span class="{"formula scroll" if display else "inline-formula"}">{html}</span>'


def _render_group(elements: list[Element], levels: tuple[set[str], ...], display: bool) -> str:
    if not levels:
        math = Element("math", {"displaystyle": "true"} if display else {})
        math.extend(elements)
        return ElementTree.tostring(math, encoding="unicode", short_empty_elements=False)
    parts: list[list[Element]] = [[]]
    for element in elements:
        is_sign = element.get("lspace") == "0"
        if parts[-1] and element.tag == "mo" and element.text in levels[0] and not is_sign:
            element.set("form", "infix")  # the first operator of a formula is otherwise a prefix
            parts.append([])
        parts[-1].append(element)
    return f"<span>{''.join(_render_group(part, levels[1:], display) for part in parts)}</span>"
