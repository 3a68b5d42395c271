"""The sections of a rendered page, for its table of contents and for the search index."""

from dataclasses import dataclass
from html.parser import HTMLParser

SECTION_HEADINGS = {"h1", "h2"}
# Their text is code, a mock's paper or the labels of controls, which a search should not find.
UNINDEXED_ELEMENTS = {"details", "figure", "noscript", "section", "select", "style"}
SEPARATED_ELEMENTS = {"p", "li", "td", "th", "pre", "h3", "br", "div", "dt", "dd"}


@dataclass
class Section:
    anchor: str
    heading: str = ""
    text: str = ""


def extract_sections(html: str) -> list[Section]:
    """Return the plain text under each first- or second-level heading of `html`."""
    parser = _SectionParser()
    parser.feed(html)
    for section in parser.sections:
        section.text = " ".join(section.text.split())
    return parser.sections


class _SectionParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.sections: list[Section] = []
        self._is_in_heading = False
        self._unindexed_depth = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in SECTION_HEADINGS and (anchor := dict(attrs).get("id")):
            self.sections.append(Section(anchor))
            self._is_in_heading = True
        elif tag in UNINDEXED_ELEMENTS:
            self._unindexed_depth += 1
        elif tag in SEPARATED_ELEMENTS:
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag in SECTION_HEADINGS:
            self._is_in_heading = False
        elif tag in UNINDEXED_ELEMENTS:
            self._unindexed_depth -= 1

    def handle_data(self, data: str) -> None:
        if self._is_in_heading:
            self.sections[-1].heading += data
        elif self.sections and not self._unindexed_depth:
            self.sections[-1].text += data
