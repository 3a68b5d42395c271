"""HTML for prompts and verdicts. It doesn't depend on IPython, so static pages can use it."""

from collections.abc import Callable
from functools import cache
from html import escape

lazy import mistune

from .grading import HEADLINES, Verdict, VerdictStatus
from .variants import Variant

FINAL_WRONG_HEADLINE = "✗ Incorrect."
INFO_COLOR = "#2b8cce"
SUCCESS_COLOR = "#12a07a"
WARNING_COLOR = "#e0701a"
NEUTRAL_COLOR = "#8a8a8a"
STATUS_COLORS: dict[VerdictStatus, str] = {
    "correct": SUCCESS_COLOR,
    "wrong": WARNING_COLOR,
    "blank": NEUTRAL_COLOR,
    "unreadable": WARNING_COLOR,
    "written": INFO_COLOR,
    "recorded": INFO_COLOR,
}


@cache
def _get_markdown_parser() -> Callable[[str], object]:
    return mistune.create_markdown(escape=True, plugins=["table"])


def render_markdown(markdown: str) -> str:
    """Convert `markdown` to HTML, escaping any HTML that it contains."""
    return str(_get_markdown_parser()(markdown))


def render_card(html: str, border_color: str) -> str:
    """Wrap `html` in a block with a left border. Its text color follows a light or dark theme."""
    html = html.replace("<table>", '<table style="margin-left: 0; font-size: inherit">')
    html = html.replace("<pre>", '<pre style="margin-bottom: 1em">')
    # The classes keep MathJax from reading two dollar signs as a formula.
    return (
        f'<div class="mathjax_ignore tex2jax_ignore" style="border-left: 4px solid {border_color}; '
        f'padding: 4px 12px; margin: 4px 0; max-width: 56em">{html}</div>'
    )


def render_prompt(variant: Variant, *, include_figure: bool = True) -> str:
    """Return the card with the prompt and the figure of `variant`."""
    html = render_markdown(variant.prompt)
    if include_figure and variant.figure is not None:
        html += variant.figure.html
    return render_card(html, INFO_COLOR)


def render_verdict(verdict: Verdict, *, link_section: bool = True, is_final: bool = False) -> str:
    """Return the card for `verdict`. Without `link_section`, its section is plain text.

    With `is_final`, as after submitting an exam, a wrong answer's headline invites no retry.
    """
    headline = HEADLINES[verdict.status]
    if is_final and verdict.status == "wrong":
        headline = FINAL_WRONG_HEADLINE
    paragraph = f"<strong>{headline}</strong> {escape(verdict.feedback)}"
    if verdict.section:
        section_html = escape(str(verdict.section))
        if link_section:
            section_html = f'<a href="{escape(verdict.section.link)}">{section_html}</a>'
        paragraph += f" See {section_html}."
    html = f"<p>{paragraph}</p>"
    if verdict.marking_guide:
        html += render_markdown(verdict.marking_guide)
    return render_card(html, STATUS_COLORS[verdict.status])
