"""The lessons and exams of the course, discovered from the notebooks that ship with it."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..core.validation import create_error, format_suggestion

PACKAGE_DIRECTORY = Path(__file__).parents[1]
WHEEL_CONTENT_DIRECTORY = PACKAGE_DIRECTORY / "course" / "content"
# The parent of notebooks/, exercises/ and solutions/: inside a wheel, or else the checkout's root.
CONTENT_DIRECTORY = (
    WHEEL_CONTENT_DIRECTORY if WHEEL_CONTENT_DIRECTORY.is_dir() else PACKAGE_DIRECTORY.parent
)
INTRODUCTION_KEY = "00"


@dataclass(frozen=True)
class Lesson:
    """A lesson or an exam. Its notebook at `path` is read only for `title` and `sections`."""

    path: Path

    @property
    def name(self) -> str:
        """The stem that all of its notebooks share, such as "01_rmse"."""
        return self.path.stem

    @property
    def file_name(self) -> str:
        return self.path.name

    @property
    def title(self) -> str:
        """The first-level heading, without a prefix such as "Lesson 1: "."""
        return self._get_headings("# ")[0].split(": ", 1)[-1]

    @property
    def sections(self) -> tuple[str, ...]:
        """The second-level headings, in order."""
        return self._get_headings("## ")

    def _get_headings(self, prefix: str) -> tuple[str, ...]:
        lines = (line for line in self._markdown_lines if line.startswith(prefix))
        return tuple(line.removeprefix(prefix).strip() for line in lines)

    @cached_property
    def _markdown_lines(self) -> list[str]:
        cells = json.loads(self.path.read_bytes())["cells"]
        sources = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
        return "\n".join(sources).splitlines()


def discover_lessons(content_directory: Path) -> dict[str, Lesson]:
    """Return each notebooks/NN_*.ipynb but the introduction, by its number NN."""
    paths = sorted(content_directory.glob("notebooks/[0-9][0-9]_*.ipynb"))
    return {path.name[:2]: Lesson(path) for path in paths if path.name[:2] != INTRODUCTION_KEY}


def discover_exams(content_directory: Path) -> dict[str, Lesson]:
    """Return each unnumbered notebook in solutions/, by its stem without "practice_"."""
    paths = sorted(content_directory.glob("solutions/[a-z]*.ipynb"))
    return {path.stem.removeprefix("practice_"): Lesson(path) for path in paths}


LESSONS = discover_lessons(CONTENT_DIRECTORY)
EXAMS = discover_exams(CONTENT_DIRECTORY)
LESSONS_AND_EXAMS = LESSONS | EXAMS
# A mock exam is answered in a widget, so it has a bank module but no solutions notebook.
MOCK_KEYS = tuple(
    sorted(path.stem for path in Path(__file__).with_name("bank").glob("mock_[0-9].py"))
)


def get_lesson_key(lesson: int | str) -> str:
    """Return the key for 1, "01", "01_rmse", "exam_1", "practice_exam_1.ipynb" or "mock_1"."""
    normalized_key = str(lesson).strip().lower().zfill(2)
    if normalized_key in MOCK_KEYS:
        return normalized_key
    for key, candidate in LESSONS_AND_EXAMS.items():
        if normalized_key in (key, candidate.name, candidate.file_name):
            return key
    hint = format_suggestion(lesson, (candidate.name for candidate in LESSONS_AND_EXAMS.values()))
    raise create_error("lesson", f"{lesson!r} has no exercises.", value=lesson, hint=hint)


@dataclass(frozen=True)
class Section:
    """One section of one lesson. It prints as "Lesson 01: From residuals to RMSE".

    Attributes
    ----------
    lesson : str
        The lesson's two-digit number.
    heading : str
        The text of a second-level heading in the lesson's notebook.
    """

    lesson: str
    heading: str

    @property
    def link(self) -> str:
        """The section's URL, relative to notebooks/, exercises/ or solutions/."""
        return f"../notebooks/{LESSONS[self.lesson].file_name}#{self.heading.replace(' ', '-')}"

    def __str__(self) -> str:
        return f"Lesson {self.lesson}: {self.heading}"
