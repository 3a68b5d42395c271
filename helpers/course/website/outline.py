"""The order and the grouping of the website's chapters, which are read from the notebooks."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from nbformat import NotebookNode

from .annotations import COURSE_OUTLINE_TAG, has_tag
from .markdown import Token, extract_text, parse_markdown

EXAM_PART = "Exams"


@dataclass(frozen=True)
class Chapter:
    """A lesson or an exam.

    Attributes
    ----------
    name : str
        The stem of its notebooks and pages, such as "01_rmse".
    number : int or None
        A lesson's number. An exam has none.
    title : str
        Its heading, without a prefix such as "Lesson 1: ".
    part : str
        The heading under which it is listed. It is empty for the introduction.
    question : str
        The question that it answers, if the course outline has one.
    pages : dict of str to str
        The path of each of its pages by directory, with the main page first.
    """

    name: str
    number: int | None
    title: str
    part: str
    question: str
    pages: dict[str, str]

    @property
    def path(self) -> str:
        return next(iter(self.pages.values()))

    @property
    def full_title(self) -> str:
        return f"Lesson {self.number}: {self.title}" if self.number else self.title


def create_chapters(
    lessons: Mapping[str, NotebookNode],
    solutions: Mapping[str, NotebookNode],
    published_directories: Collection[str],
) -> list[Chapter]:
    """Return the lessons in order, and then the exams, given the notebooks by name.

    A lesson that the course outline omits joins the part of the lesson before it.
    """
    outline = dict(_read_course_outline(lessons))
    sources = {"notebooks": lessons, "exercises": solutions, "solutions": solutions}
    notebooks = {**solutions, **lessons}
    chapters, part = [], ""
    lesson_names = sorted(name for name in notebooks if name[0].isdigit())
    exam_names = [name for name in notebooks if name not in lesson_names]
    for name in lesson_names + exam_names:
        prefix = name.partition("_")[0]
        number = int(prefix) if prefix.isdigit() else None
        part, question = outline.get(name, (EXAM_PART if number is None else part, ""))
        title = notebooks[name].cells[0].source.partition("\n")[0].lstrip("# ")
        pages = {
            directory: f"{directory}/{name}.html"
            for directory in published_directories
            if name in sources[directory]
        }
        title = title.removeprefix(f"Lesson {number}: ")
        chapters.append(Chapter(name, number, title, part, question, pages))
    return chapters


def _read_course_outline(
    lessons: Mapping[str, NotebookNode],
) -> Iterator[tuple[str, tuple[str, str]]]:
    """Yield each lesson's name, part and question, from the table in the tagged cell.

    A row starts either with a link to a lesson or with the name of a part.
    """
    part = ""
    for notebook in lessons.values():
        for cell in notebook.cells:
            if not has_tag(cell, COURSE_OUTLINE_TAG):
                continue
            for row in _find_tokens(parse_markdown(cell.source), "table_row"):
                first_cell, question_cell, *_ = row["children"]
                if link := next(_find_tokens([first_cell], "link"), None):
                    yield (
                        PurePosixPath(link["attrs"]["url"]).stem,
                        (part, extract_text(question_cell)),
                    )
                else:
                    part = extract_text(first_cell)


def _find_tokens(tokens: list[Token], token_type: str) -> Iterator[Token]:
    for token in tokens:
        if token["type"] == token_type:
            yield token
        yield from _find_tokens(token.get("children", []), token_type)
