"""Conversion of a stored notebook's cells and outputs to HTML."""

import base64
import re
from collections.abc import Collection, Mapping
from html import escape
from textwrap import dedent

from markupsafe import Markup
from nbformat import NotebookNode

from ...practice import QUESTION_PATTERN, get_exercise
from ...views.html import render_template
from ..jupyter import WIDGET_PLACEHOLDER
from .annotations import SHOW_CODE_TAG, SOLUTION_TAG, has_tag, list_website_cells
from .figures.lesson_figures import CellFigure, has_explorer
from .markdown import highlight_code, render_markdown

# A notebook file stores an output only as HTML, so its relative links are redirected there.
NOTEBOOK_HREF = re.compile(r'(<a href="[^":#]*)\.ipynb')
TABLE_ELEMENT = re.compile(r"<table.*?</table>", re.DOTALL)
PANDAS_STYLE_ELEMENT = re.compile(r"<style scoped>.*?</style>", re.DOTALL)
IMAGE_MIME_TYPES = ("image/png", "image/svg+xml")
PYTHON_KINDS = ("code", "analyse")


def render_notebook(
    notebook: NotebookNode,
    *,
    published_directories: Collection[str],
    figures: Mapping[str, CellFigure],
    fold_code: bool,
) -> str:
    """Render the cells of `notebook`. `figures`, by cell id, replace the stored images."""
    fragments = []
    for cell in list_website_cells(notebook, solutions="solutions" in published_directories):
        if cell.cell_type == "code":
            fragments.append(
                render_template(
                    "course/website/templates/cell.html",
                    code=Markup(highlight_code(cell.source)),
                    is_open=not fold_code or has_tag(cell, SHOW_CODE_TAG),
                    outputs=Markup(render_outputs(cell, figures.get(cell.id))),
                )
            )
        else:
            fragments.append(
                render_markdown(cell.source, published_directories=published_directories)
            )
    return "\n".join(fragments)


def render_worksheet(
    solution: NotebookNode,
    published_directories: Collection[str],
    instructions: str,
    questions: Mapping[str, str] | None,
) -> str:
    """Render the questions of `solution`, with the HTML of `instructions` after the title cell.

    `questions` has each exercise's HTML by its id. If it is None, the stored outputs are used.
    """
    fragments = []
    for cell in list_website_cells(solution, solutions="solutions" in published_directories):
        if has_tag(cell, SOLUTION_TAG):
            continue
        if cell.cell_type != "code":
            fragments.append(
                render_markdown(cell.source, published_directories=published_directories)
            )
        elif match := QUESTION_PATTERN.search(cell.source):
            exercise = get_exercise(match[2])
            question = render_outputs(cell) if questions is None else questions[exercise.id]
            fragments.append(
                render_template(
                    "course/website/templates/exercise.html",
                    exercise=exercise,
                    question=Markup(question),
                    is_interactive=questions is not None,
                    needs_python=exercise.kind in PYTHON_KINDS,
                )
            )
    fragments.insert(1, instructions)
    return "\n".join(fragments)


def redirect_notebook_link(url: str) -> str:
    return url.replace(".ipynb", ".html", 1)


def adapt_html(html: str) -> str:
    """Redirect the links to notebooks in `html`, and let each of its tables scroll sideways."""
    html = NOTEBOOK_HREF.sub(r"\1.html", html)
    return TABLE_ELEMENT.sub(r'<div class="scroll">\g<0></div>', html)


def render_outputs(cell: NotebookNode, figure: CellFigure | None = None) -> str:
    """Render the stored outputs of `cell`, with `figure` instead of its last image."""
    fragments: list[str] = []
    image_indices = [index for index, output in enumerate(cell.outputs) if _get_image_type(output)]
    for index, output in enumerate(cell.outputs):
        if figure and index == image_indices[-1]:
            template = "explorer.html" if figure.explorer else "figure.html"
            alt = _get_alt_text(output)
            fragments.append(
                render_template(f"course/website/templates/{template}", figure=figure, alt=alt)
            )
        elif index - 1 not in image_indices:
            fragments.append(f'<div class="output">{_render_output(output)}</div>')
        # The output after an image only repeats its alt text, or an explorer's sentence.
        elif has_explorer(cell) and not figure:
            fragments.append(
                f'<p>{escape(output.data["text/plain"])}</p><p class="muted">'
                "This build of the website has only the opening picture of this explorer.</p>"
            )
    return "".join(fragments)


def _render_output(output: NotebookNode) -> str:
    data = output.get("data", {"text/plain": output.get("text", "")})
    if data == WIDGET_PLACEHOLDER:
        return '<p class="muted">This interactive part runs only in JupyterLab.</p>'
    if "text/html" in data:
        return adapt_html(PANDAS_STYLE_ELEMENT.sub("", data["text/html"]))
    if image_type := _get_image_type(output):
        return _render_stored_image(output, image_type)
    if markdown := data.get("text/markdown") or data.get("text/latex"):
        return render_markdown(dedent(markdown))
    lines = (f"<span>{escape(line)}\n</span>" for line in data["text/plain"].splitlines())
    return f'<pre class="printed">{"".join(lines)}</pre>'


def _get_image_type(output: NotebookNode) -> str | None:
    return next((name for name in IMAGE_MIME_TYPES if name in output.get("data", {})), None)


def _get_alt_text(output: NotebookNode) -> str:
    return output.metadata.get(_get_image_type(output), {}).get("alt", "")


def _render_stored_image(output: NotebookNode, mime_type: str) -> str:
    content = output.data[mime_type]
    if mime_type == "image/svg+xml":  # a notebook stores SVG as text, and PNG as base64
        content = base64.b64encode(content.encode()).decode()
    source = escape(f"data:{mime_type};base64,{content.strip()}")
    image = f'<img alt="{escape(_get_alt_text(output))}" src="{source}">'
    return f'<figure class="stored scroll">{image}</figure>'
