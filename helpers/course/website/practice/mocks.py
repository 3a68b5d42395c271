"""One paper of a mock exam, with its keys and marking guides."""

from ....practice import (
    WEBSITE_LEARNER,
    create_marking_guide_view,
    create_paper_view,
    create_parts,
    get_paper,
)
from ....views.html import render_template
from ..cells import adapt_html
from ..data_scripts import create_data_script
from .content import PracticeExport


def export_mock_paper(exam_key: str, attempt: int, *, solutions: bool) -> PracticeExport:
    """Export the `MockData` of static/mock_page.js. Attempt 0 is also rendered as a worksheet."""
    export = PracticeExport()
    parts = create_parts(exam_key, WEBSITE_LEARNER, attempt)
    paper = create_paper_view(get_paper(exam_key), parts, render_figure=export.add_figure)
    if attempt == 0:
        worksheet = render_template("course/website/templates/mock_paper.html", paper=paper)
        export.first_variants[exam_key] = adapt_html(worksheet)
    if solutions:
        marking = {
            part.label: {
                "key": part.variant.problem.answer.export(part.variant.problem.takeaway),
                "guide": create_marking_guide_view(part.variant),
            }
            for part in parts
        }
        data = {"paper": paper, "parts": marking}
        export.files |= create_data_script(f"mocks/{exam_key}-{attempt}", data)
    return export
