"""Rendering of this package's templates, with the formatters that they call."""

from functools import lru_cache

from markupsafe import Markup

from ..practice import format_example_answers, render_markdown, sum_points
from ..views.html import render_template
from .spreadsheets import format_points


def render_classroom_template(name: str, **context: object) -> str:
    return render_template(
        f"classroom/templates/{name}",
        format_answer=format_answer,
        format_example_answers=format_example_answers,
        sum_points=sum_points,
        format_points=format_points,
        render_markdown=_render_markdown,
        **context,
    )


@lru_cache(maxsize=1024)  # many learners share a prompt or a solution
def _render_markdown(text: str) -> Markup:
    return Markup(render_markdown(text))


def format_answer(value: object) -> str:
    """Format a recorded answer in the form in which the learner typed it."""
    if isinstance(value, dict):
        return "a function" if "results" in value else "unreadable"
    if isinstance(value, list):
        return ", ".join(map(format_answer, value))
    return f"{value:.10g}" if isinstance(value, float) else str(value)
