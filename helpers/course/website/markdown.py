"""Conversion of a notebook's Markdown to HTML."""

import re
from collections.abc import Callable, Collection
from functools import cache, partial
from pathlib import PurePosixPath
from typing import Any, cast
from urllib.parse import urlsplit

import mistune
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from .formulas import render_breakable_formula, render_formula

type Token = dict[str, Any]

CODE_FORMATTER = HtmlFormatter(nowrap=True)
# As in JupyterLab, any text between dollar signs is a formula.
FORMULA_PATTERN = r"(?P<dollars>\$\$?)(?P<latex>[^$]+)(?P=dollars)"


def render_markdown(source: str, *, published_directories: Collection[str] | None = None) -> str:
    """Convert a Markdown cell to HTML.

    Parameters
    ----------
    source : str
        The cell's text.
    published_directories : collection of str, optional
        The notebook directories that have pages on the website. A link to a notebook is then
        redirected to its page, or becomes plain text if it has none, and formulas can wrap.
        By default links are unchanged, and each formula is one element.

    Returns
    -------
    str
        An HTML fragment.
    """
    # Jupyter escapes a literal dollar sign with two backslashes, and mistune with one.
    parser = _create_parser(
        None if published_directories is None else frozenset(published_directories)
    )
    return str(parser(source.replace("\\\\$", "\\$")))


def parse_markdown(source: str) -> list[Token]:
    """Return mistune's block tokens."""
    return cast(list[Token], mistune.create_markdown(renderer=None, plugins=["table"])(source))


def extract_text(token: Token) -> str:
    if token["type"] in ("text", "codespan"):
        return token["raw"]
    return "".join(map(extract_text, token.get("children", [])))


def highlight_code(code: str, language: str = "python") -> str:
    return highlight(code, get_lexer_by_name(language), CODE_FORMATTER)


class _NotebookRenderer(mistune.HTMLRenderer):
    def __init__(self, published_directories: frozenset[str] | None) -> None:
        super().__init__(escape=False)
        self.published_directories = published_directories

    def render_token(self, token: Token, state: mistune.BlockState) -> str:
        if token["type"] == "heading":
            # JupyterLab's rule for ids, so that one link works in the notebook and on the page.
            token["attrs"]["id"] = mistune.escape(extract_text(token).replace(" ", "-"))
        if token["type"] == "paragraph" and token["children"][0]["type"] == "strong":
            # The style sheet sets off paragraphs with certain labels, such as "Predict first."
            label = mistune.escape(extract_text(token["children"][0]))
            return f'<p data-label="{label}">{self.render_tokens(token["children"], state)}</p>\n'
        html = super().render_token(token, state)
        return f'<div class="scroll">{html}</div>\n' if token["type"] == "table" else html

    def link(self, text: str, url: str, title: str | None = None) -> str:
        address = urlsplit(url)
        path = PurePosixPath(address.path)
        if self.published_directories is None or address.scheme or path.suffix != ".ipynb":
            return super().link(text, url, title)
        if path.parent.name and path.parent.name not in self.published_directories:
            return text
        return super().link(text, address._replace(path=str(path.with_suffix(".html"))).geturl())

    def block_code(self, code: str, info: str | None = None) -> str:
        if info and info.lower() in ("python", "r"):
            return f"<pre><code>{highlight_code(code, info)}</code></pre>\n"
        return super().block_code(code, info)


def _parse_formula(
    render: Callable[[str, bool], str],
    parser: mistune.InlineParser,
    match: re.Match[str],
    state: mistune.InlineState,
) -> int:
    mathml = render(match["latex"], match["dollars"] == "$$")
    state.append_token({"type": "inline_html", "raw": mathml})
    return match.end()


@cache
def _create_parser(published_directories: frozenset[str] | None) -> mistune.Markdown:
    parser = mistune.create_markdown(
        renderer=_NotebookRenderer(published_directories), plugins=["table"]
    )
    render = render_formula if published_directories is None else render_breakable_formula
    parse_formula = partial(_parse_formula, render)
    parser.inline.register("formula", FORMULA_PATTERN, parse_formula, before="link")
    return parser
