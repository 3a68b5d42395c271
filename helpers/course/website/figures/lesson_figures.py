"""Execution of a lesson, to draw its figures and explorers again for the website."""

import ast
import io
from collections.abc import Iterator
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode

from ....core.errors import InputError
from ....views import Explorer, Picture
from ....views.style import styled
from ..annotations import read_website_metadata
from ..data_scripts import create_data_script
from .frames import ExplorerView, export_explorer
from .narrow_layout import apply_narrow_layout
from .svg import SvgImage, render_figure

EXPLORER_REPR_PREFIX = "<Explorer: "


@dataclass(frozen=True)
class ImageFile:
    """An image's path in the site, and its size in CSS pixels."""

    path: str
    width: int
    height: int


@dataclass(frozen=True)
class CellFigure:
    """The figure of one cell. An explorer's data scripts are named `name`-wide and -narrow."""

    name: str
    images: dict[str, ImageFile]
    explorer: ExplorerView | None


@dataclass
class LessonFigures:
    """A lesson's figures by cell id, and the content of their files by path in the site."""

    lesson_name: str
    figures: dict[str, CellFigure] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)


def export_lesson_figures(
    path: Path, *, max_state_count: int, redraw_pictures: bool
) -> LessonFigures:
    """Run the lesson at `path`, and export its explorers and, optionally, its other figures."""
    cells = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    needs_export = _has_figure if redraw_pictures else has_explorer
    while cells and not needs_export(cells[-1]):
        cells.pop()
    result = LessonFigures(path.stem)
    for cell, value in _execute_cells(cells, path):
        name, view = f"{path.stem}-{len(result.figures) + 1}", None
        if isinstance(value, Explorer):
            exported_explorer = export_explorer(
                value, read_website_metadata(cell).states, max_state_count
            )
            images, view = exported_explorer.images, exported_explorer.view
            for layout, data in exported_explorer.data.items():
                result.files |= create_data_script(f"{name}-{layout}", data)
        elif redraw_pictures and isinstance(value, Picture) and value.image is None:
            images = render_picture(value)
        else:
            continue
        image_files = {}
        for layout, image in images.items():
            image_files[layout] = ImageFile(
                f"figures/{name}-{layout}.svg", image.width, image.height
            )
            result.files[image_files[layout].path] = image.content
        result.figures[cell.id] = CellFigure(name, image_files, view)
    return result


def _has_figure(cell: NotebookNode) -> bool:
    return any("image/png" in output.get("data", {}) for output in cell.outputs)


def has_explorer(cell: NotebookNode) -> bool:
    texts = (output.get("data", {}).get("text/plain", "") for output in cell.outputs)
    return any(text.startswith(EXPLORER_REPR_PREFIX) for text in texts)


@styled
def render_picture(picture: Picture) -> dict[str, SvgImage]:
    wide_image = render_figure(picture.figure)
    apply_narrow_layout(picture.figure)
    return {"wide": wide_image, "narrow": render_figure(picture.figure)}


def _execute_cells(cells: list[NotebookNode], path: Path) -> Iterator[tuple[NotebookNode, object]]:
    """Yield each cell with the value of its last line. They run silently, in an empty directory."""
    namespace: dict[str, object] = {"__name__": "lesson"}
    with TemporaryDirectory(ignore_cleanup_errors=True) as temporary_directory:
        working_directory = Path(temporary_directory, "notebooks")
        working_directory.mkdir()
        for cell in cells:
            output = io.StringIO()
            try:
                with chdir(working_directory), redirect_stdout(output), redirect_stderr(output):
                    value = _execute_source(cell.source, namespace)
            except Exception as error:
                message = f"Cell {cell.id} of {path} raised {type(error).__name__}: {error}"
                raise InputError(message, value=path) from error
            yield cell, value


def _execute_source(source: str, namespace: dict[str, object]) -> object:
    match ast.parse(source).body:
        case [*statements, ast.Expr(value=expression)]:
            exec(compile(ast.Module(statements, []), "<cell>", "exec"), namespace)
            return eval(compile(ast.Expression(expression), "<cell>", "eval"), namespace)
        case _:
            exec(source, namespace)
            return None
