"""The locations of the package and of the notebooks that it distributes."""

from pathlib import Path

from ..practice import CONTENT_DIRECTORY

PACKAGE_DIRECTORY = Path(__file__).parents[1]
NOTEBOOK_DIRECTORIES = ("notebooks", "exercises", "solutions")


def select_notebook_directories(*, solutions: bool) -> list[str]:
    return [name for name in NOTEBOOK_DIRECTORIES if solutions or name != "solutions"]


def list_notebooks(*directories: str) -> list[Path]:
    """Return the distributed notebooks in each of `directories`, sorted by file name."""
    return [
        path
        for directory in directories
        for path in sorted((CONTENT_DIRECTORY / directory).glob("*.ipynb"))
    ]
