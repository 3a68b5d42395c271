"""Publishing a figure as notebook outputs."""

from collections.abc import Mapping
from html import escape

from IPython.display import publish_display_data

# These classes keep MathJax from reading two dollar signs as a formula.
NO_MATH_CLASSES = "tex2jax_ignore mathjax_ignore"
VISUALLY_HIDDEN_STYLE = "width:1px;height:1px;margin:0;overflow:hidden;white-space:nowrap"


def display_figure(data: Mapping[str, object], metadata: Mapping[str, object], alt: str) -> None:
    """Publish an image, followed by its alt text for screen readers.

    JupyterLab ignores the `alt` in an image's metadata. HTML in the image's own output would take
    priority over the image in every viewer, so the text is a second output.
    """
    publish_display_data(dict(data), dict(metadata))
    html = f'<div class="{NO_MATH_CLASSES}" style="{VISUALLY_HIDDEN_STYLE}">{escape(alt)}</div>'
    publish_display_data({"text/html": html, "text/plain": alt})
