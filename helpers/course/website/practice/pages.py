"""The pages on which a learner practices, and the scripts that each needs."""

import base64
import re
from collections.abc import Collection, Mapping
from itertools import groupby

from markupsafe import Markup
from nbformat import NotebookNode

from ....practice import (
    BROWSER_FILES,
    EXAMS,
    LESSONS,
    format_anki_file,
    get_lesson_key,
    list_cards,
)
from ....views.html import render_template
from ..cells import adapt_html, render_notebook, render_worksheet
from ..layout import Page
from ..outline import Chapter
from .catalog import format_lesson_label

LEADING_ARTICLE = re.compile(r"^(a|an|the) ")
STYLE_SHEET = "practice.css"
PROGRESS_SCRIPTS = (
    "progress_format.js",
    "storage.js",
    "progress_store.js",
    "catalog.js",
    "mastery.js",
    "exam_result.js",
)
PRACTICE_ASSETS = (STYLE_SHEET, *PROGRESS_SCRIPTS, "storage_warning.js")
QUESTION_ASSETS = (*PRACTICE_ASSETS, "grading.js", "variant_selection.js", "question.js")
MOCK_ASSETS = ("player.css", *PRACTICE_ASSETS, "grading.js", "player.js", "mock_page.js")
FRONT_PAGE_ASSETS = (STYLE_SHEET, *PROGRESS_SCRIPTS, "front_progress.js")


def read_shared_assets() -> dict[str, str]:
    """Return the scripts and styles that belong to helpers.practice, by their paths in the site."""
    return {f"static/{path.name}": path.read_text(encoding="utf-8") for path in BROWSER_FILES}


def create_exercise_page(
    chapter: Chapter,
    solution: NotebookNode,
    published_directories: Collection[str],
    first_variants: Mapping[str, str] | None,
) -> Page:
    """With no `first_variants`, the page is a worksheet of the questions stored in `solution`."""
    key, is_interactive = get_lesson_key(chapter.name), first_variants is not None
    instructions = _render_page_template(
        "exercise_instructions",
        is_interactive=is_interactive,
        solutions="solutions" in published_directories,
    )
    body = render_worksheet(solution, published_directories, instructions, first_variants)
    if is_interactive and key in EXAMS:
        body += _render_page_template("practice_exam_result", exam_key=key)
    assets = (*QUESTION_ASSETS, "exercise_page.js") if is_interactive else (STYLE_SHEET,)
    title = f"{chapter.full_title} (exercises)"
    return Page(chapter.pages["exercises"], title, body, chapter, assets)


def create_mock_page(
    chapter: Chapter,
    notebook: NotebookNode,
    published_directories: Collection[str],
    first_paper: str | None,
) -> Page:
    is_interactive = first_paper is not None and "solutions" in published_directories
    body = render_notebook(
        notebook, published_directories=published_directories, figures={}, fold_code=True
    )
    body += _render_page_template(
        "mock",
        exam_key=chapter.name,
        paper=Markup(first_paper or ""),
        is_interactive=is_interactive,
    )
    assets = MOCK_ASSETS if is_interactive else (STYLE_SHEET,)
    return Page(chapter.path, chapter.full_title, body, chapter, assets)


def create_tool_pages(exported_keys: Collection[str], *, solutions: bool) -> list[Page]:
    """Return the pages that belong to no chapter. The drill and progress need the solutions."""
    pages = [_create_cards_page(), _create_glossary_page()]
    if not solutions:
        return pages
    lesson_labels = {key: format_lesson_label(key) for key in LESSONS if key in exported_keys}
    drill = _render_page_template("drill", lesson_labels=lesson_labels)
    drill_assets = (*QUESTION_ASSETS, "drill_page.js") if lesson_labels else ()
    progress = _render_page_template("progress")
    progress_assets = (*PRACTICE_ASSETS, "progress_page.js")
    return [
        Page("practice/drill.html", "The drill", drill, assets=drill_assets),
        *pages,
        Page("practice/progress.html", "Your progress", progress, assets=progress_assets),
    ]


def _create_cards_page() -> Page:
    cards_by_lesson = {
        format_lesson_label(key): list(cards)
        for key, cards in groupby(list_cards(), lambda card: card.section.lesson)
    }
    # A browser ignores a link's `download` attribute for a file:// URL, but not for a data URL.
    anki_url = "data:text/plain;base64," + base64.b64encode(format_anki_file().encode()).decode()
    body = _render_page_template("cards", cards_by_lesson=cards_by_lesson, anki_url=anki_url)
    return Page("practice/cards.html", "Recall cards", body, assets=(STYLE_SHEET, "cards_page.js"))


def _create_glossary_page() -> Page:
    definitions = [card for card in list_cards() if card.kind == "define"]
    definitions.sort(key=lambda card: _get_sort_key(card.topic))
    cards_by_letter = {
        letter: list(cards)
        for letter, cards in groupby(definitions, lambda card: _get_sort_key(card.topic)[0])
    }
    body = _render_page_template("glossary", cards_by_letter=cards_by_letter)
    return Page("practice/glossary.html", "Glossary", body, assets=(STYLE_SHEET,))


def _get_sort_key(topic: str) -> str:
    return LEADING_ARTICLE.sub("", topic.casefold())


def _render_page_template(name: str, **context: object) -> str:
    return adapt_html(render_template(f"course/website/templates/{name}.html", **context))
