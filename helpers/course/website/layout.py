"""The frame that every page shares: the header, the contents, previous and next, and the search."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from ...views.html import render_template
from .data_scripts import create_data_script
from .outline import Chapter
from .sections import Section, extract_sections

STATIC_DIRECTORY = Path(__file__).with_name("static")
DIRECTORY_LABELS = {"notebooks": "Lesson", "exercises": "Exercises", "solutions": "Solutions"}


@dataclass(frozen=True)
class Page:
    """The content of one page.

    Attributes
    ----------
    path : str
        Its path in the site, such as "notebooks/01_rmse.html".
    title : str
        The title of its browser tab, and of its search results.
    body : str
        HTML with one `h1`. Each heading that has an id starts a section.
    chapter : Chapter or None
        The lesson or exam to which it belongs.
    assets : tuple of str
        The further scripts and style sheets that it needs, by their names in static/.
    is_searchable : bool
        Whether its text is in the search index.
    """

    path: str
    title: str
    body: str
    chapter: Chapter | None = None
    assets: tuple[str, ...] = ()
    is_searchable: bool = True

    @cached_property
    def sections(self) -> list[Section]:
        return extract_sections(self.body)


def group_by_part(chapters: list[Chapter]) -> list[tuple[str, list[Chapter]]]:
    return [(part, list(group)) for part, group in groupby(chapters, lambda chapter: chapter.part)]


def render_site(
    pages: list[Page], chapters: list[Chapter], tool_pages: list[Page]
) -> dict[str, str]:
    """Return the pages, the static files and the search index, by their paths in the site.

    `tool_pages` are those of `pages` that the contents list under "Practice".
    """
    files = {
        f"static/{path.name}": path.read_text(encoding="utf-8")
        for path in sorted(STATIC_DIRECTORY.iterdir())
        if path.suffix in (".css", ".js", ".svg")
    }
    search_index = [
        {
            "page": page.title,
            "url": f"{page.path}#{quote(section.anchor)}",
            "heading": section.heading,
            "text": section.text,
        }
        for page in pages
        if page.is_searchable
        for section in page.sections
    ]
    files |= create_data_script("search", search_index)
    return files | {page.path: _render_page(page, chapters, tool_pages) for page in pages}


def _render_page(page: Page, chapters: list[Chapter], tool_pages: list[Page]) -> str:
    previous_chapter = next_chapter = None
    if page.chapter:
        index = chapters.index(page.chapter)
        if page.path != page.chapter.path:
            previous_chapter = page.chapter
        elif index > 0:
            previous_chapter = chapters[index - 1]
        if index + 1 < len(chapters):
            next_chapter = chapters[index + 1]
    return render_template(
        "course/website/templates/layout.html",
        page=page,
        body=Markup(page.body),
        root="../" * page.path.count("/"),
        parts=group_by_part(chapters),
        tool_pages=tool_pages,
        directory_labels=DIRECTORY_LABELS,
        previous_chapter=previous_chapter,
        next_chapter=next_chapter,
    )
