"""Assembly of the website from the notebooks."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ...core.validation import check_choice, check_integer
from ...practice import EXAM_KEYS, LESSONS, MOCK_KEYS, get_lesson_key
from ...views.html import render_template
from ..paths import NOTEBOOK_DIRECTORIES, list_notebooks, select_notebook_directories
from .cells import render_notebook
from .data_scripts import create_data_script
from .figures.lesson_figures import CellFigure, LessonFigures, export_lesson_figures
from .layout import Page, group_by_part, render_site
from .outline import Chapter, create_chapters
from .output import SiteDirectory
from .practice.catalog import create_catalog
from .practice.content import PracticeExport
from .practice.exercises import export_exercises
from .practice.mocks import export_mock_paper
from .practice.pages import (
    FRONT_PAGE_ASSETS,
    create_exercise_page,
    create_mock_page,
    create_tool_pages,
    read_shared_assets,
)
from .tasks import run_tasks

FRONT_PAGE = "index.html"
MAX_STATE_COUNT = 2200
VARIANT_COUNT = 20


def build_website(
    output_directory: Path,
    *,
    solutions: bool = True,
    lessons: Collection[str] | None = None,
    max_state_count: int = MAX_STATE_COUNT,
    redraw_pictures: bool = True,
    variant_count: int = VARIANT_COUNT,
) -> str:
    """Write the study website, which works from a disk or a static host with no network.

    Parameters
    ----------
    output_directory : Path
        Where to write it. An earlier build there is replaced. A file that Shrinklab did not
        write, or that has changed since, is never replaced or deleted.
    solutions : bool
        Whether to include the answers. Without them, exercises and exams are worksheets, and
        there is no drill and no progress.
    lessons : collection of str, optional
        The numbers of the lessons to run, such as "03", and the names of the exams to draw, such
        as "mock_1". The default is all. The others get pages with their stored pictures and
        questions, in which the explorers do not move and no answer is checked.
    max_state_count : int
        The approximate number of states to which an explorer's grid is thinned, at least 1.
    redraw_pictures : bool
        Whether to draw the figures other than explorers again, for wide and narrow screens.
        If false, the stored pictures are used, and each lesson runs only up to its last explorer.
    variant_count : int
        The number of variants of each exercise, and of papers of each mock exam. With 0, the
        exercises are worksheets and the mock exams are left out.

    Returns
    -------
    str
        The page count and the path of the front page, to show to the user.
    """
    check_integer(max_state_count, "max_state_count", minimum=1)
    check_integer(variant_count, "variant_count")
    lesson_paths, practice_keys = _select_lessons(lessons)
    if variant_count == 0:
        practice_keys = []
    notebooks, solution_notebooks = _read_notebooks("notebooks"), _read_notebooks("solutions")
    published_directories = select_notebook_directories(solutions=solutions)
    chapters = create_chapters(notebooks, solution_notebooks, published_directories)
    all_chapters = create_chapters(notebooks, solution_notebooks, NOTEBOOK_DIRECTORIES)
    site_directory = SiteDirectory(output_directory, _list_page_paths(all_chapters))
    tool_pages = create_tool_pages(practice_keys, solutions=solutions)
    site_directory.check_replaceable(
        _list_page_paths(chapters) + [page.path for page in tool_pages]
    )

    export_figures = partial(
        export_lesson_figures, max_state_count=max_state_count, redraw_pictures=redraw_pictures
    )
    tasks: list[Callable[[], LessonFigures | PracticeExport]] = [
        partial(export_figures, path) for path in lesson_paths
    ]
    tasks += _create_practice_tasks(practice_keys, variant_count, solutions)
    files: dict[str, str] = {}
    figures: dict[str, dict[str, CellFigure]] = {}
    first_variants: dict[str, str] = {}
    for result in run_tasks("Lessons and exercises", tasks):
        files |= result.files
        if isinstance(result, LessonFigures):
            figures[result.lesson_name] = result.figures
        else:
            first_variants |= result.first_variants
    if solutions:
        files |= read_shared_assets()
        files |= create_data_script("catalog", create_catalog(practice_keys, variant_count))

    pages = [_create_front_page(chapters, tool_pages, solutions), *tool_pages]
    for chapter in chapters:
        notebook = notebooks.get(chapter.name)
        if notebook and chapter.name in MOCK_KEYS:
            first_paper = first_variants.get(chapter.name)
            pages.append(create_mock_page(chapter, notebook, published_directories, first_paper))
        elif notebook:
            lesson_figures = figures.get(chapter.name, {})
            pages.append(
                _create_lesson_page(chapter, notebook, lesson_figures, published_directories)
            )
        if notebook := solution_notebooks.get(chapter.name):
            is_exported = solutions and get_lesson_key(chapter.name) in practice_keys
            questions = first_variants if is_exported else None
            pages.append(create_exercise_page(chapter, notebook, published_directories, questions))
            if solutions:
                pages.append(_create_solution_page(chapter, notebook, published_directories))
    site_directory.write(files | render_site(pages, chapters, tool_pages))
    return f"Wrote {len(pages)} pages. Open {output_directory / FRONT_PAGE}"


def _select_lessons(lessons: Collection[str] | None) -> tuple[list[Path], list[str]]:
    """Return the lesson notebooks to run, and the keys of the lessons and exams to draw."""
    paths = {path.name[:2]: path for path in list_notebooks("notebooks") if path.name[0].isdigit()}
    keys = [*paths, *EXAM_KEYS]
    if lessons is not None:
        keys = sorted({check_choice(lesson.zfill(2), keys, "lessons") for lesson in lessons})
    practice_keys = [key for key in keys if key in LESSONS or key in EXAM_KEYS]
    return [paths[key] for key in keys if key in paths], practice_keys


def _create_practice_tasks(
    keys: Collection[str], variant_count: int, solutions: bool
) -> list[Callable[[], PracticeExport]]:
    """Without `solutions`, only each mock's first paper is drawn: the rest is in the notebooks."""
    tasks: list[Callable[[], PracticeExport]] = []
    for key in keys:
        if key in MOCK_KEYS:
            tasks += [
                partial(export_mock_paper, key, attempt, solutions=solutions)
                for attempt in range(variant_count if solutions else 1)
            ]
        elif solutions:
            tasks.append(partial(export_exercises, key, variant_count))
    return tasks


def _read_notebooks(directory: str) -> dict[str, NotebookNode]:
    return {path.stem: nbformat.read(path, as_version=4) for path in list_notebooks(directory)}


def _list_page_paths(chapters: list[Chapter]) -> list[str]:
    return [FRONT_PAGE, *(path for chapter in chapters for path in chapter.pages.values())]


def _create_front_page(chapters: list[Chapter], tool_pages: list[Page], solutions: bool) -> Page:
    body = render_template(
        "course/website/templates/front_page.html",
        chapters=chapters,
        parts=group_by_part(chapters),
        tool_pages=tool_pages,
    )
    assets = FRONT_PAGE_ASSETS if solutions else ()
    return Page(FRONT_PAGE, "Penalized GLMs for Exam PA", body, assets=assets, is_searchable=False)


def _create_lesson_page(
    chapter: Chapter,
    notebook: NotebookNode,
    figures: Mapping[str, CellFigure],
    published_directories: Collection[str],
) -> Page:
    body = render_notebook(
        notebook, published_directories=published_directories, figures=figures, fold_code=True
    )
    return Page(chapter.pages["notebooks"], chapter.full_title, body, chapter, ("explorer.js",))


def _create_solution_page(
    chapter: Chapter, solution: NotebookNode, published_directories: Collection[str]
) -> Page:
    body = render_notebook(
        solution, published_directories=published_directories, figures={}, fold_code=False
    )
    title = f"{chapter.full_title} (solutions)"
    return Page(chapter.pages["solutions"], title, body, chapter, is_searchable=False)
