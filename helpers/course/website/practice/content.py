"""The HTML of a problem's text and figure."""

import hashlib
from dataclasses import dataclass, field

from ....practice import render_markdown
from ....views import Picture
from ....views.html import render_template
from ....views.style import styled
from ..cells import adapt_html
from ..figures.svg import render_figure


@dataclass
class PracticeExport:
    """The result of one task.

    Attributes
    ----------
    files : dict of str to str
        Data scripts and figures, by their paths in the site.
    first_variants : dict of str to str
        The HTML that a page has before any script runs, by exercise id or by a mock's key.
    """

    files: dict[str, str] = field(default_factory=dict)
    first_variants: dict[str, str] = field(default_factory=dict)

    @styled
    def add_figure(self, picture: Picture) -> str:
        """Store `picture` under its digest, so that equal figures share a file, and return HTML."""
        image = render_figure(picture.figure)
        path = f"figures/{hashlib.sha256(image.content.encode()).hexdigest()[:16]}.svg"
        self.files[path] = image.content
        return render_template(
            "course/website/templates/problem_figure.html", path=path, image=image, alt=picture.alt
        )


def render_paragraphs(*paragraphs: str) -> str:
    return adapt_html(render_markdown("\n\n".join(paragraphs)))
