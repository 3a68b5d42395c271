"""Static checks of every stored notebook."""

import json
import re
from html import unescape
from urllib.parse import unquote, urlsplit

import nbformat
import pytest

from helpers.course import (
    CONTENT_DIRECTORY,
    IGNORE_OUTPUT_TAG,
    NOTEBOOK_DIRECTORIES,
    WIDGET_PLACEHOLDER,
    list_notebooks,
    render_markdown,
)
from helpers.practice import EXAMS, LESSONS, MOCK_KEYS, create_blank_notebook


def parametrize_notebooks(*directories):
    paths = list_notebooks(*directories)
    return pytest.mark.parametrize("path", paths, ids=[f"{p.parent.name}/{p.stem}" for p in paths])


def read_notebook(path):
    return nbformat.read(path, as_version=4)


def read_code_cells(path):
    return [cell for cell in read_notebook(path).cells if cell.cell_type == "code"]


def render_visible_html(path):
    """Return the HTML of the Markdown cells and of the stored outputs."""
    prose = [
        render_markdown(cell.source)
        for cell in read_notebook(path).cells
        if cell.cell_type == "markdown"
    ]
    data = [output.get("data", {}) for cell in read_code_cells(path) for output in cell.outputs]
    outputs = [
        bundle.get("text/html") or render_markdown(bundle.get("text/markdown", ""))
        for bundle in data
    ]
    return "\n".join(prose + outputs)


def test_course_has_every_lesson_exercise_and_solution():
    names = {
        directory: {path.name for path in list_notebooks(directory)}
        for directory in NOTEBOOK_DIRECTORIES
    }
    lessons = {lesson.file_name for lesson in LESSONS.values()} | {"00_start_here.ipynb"}
    exercises = lessons - {"00_start_here.ipynb"} | {exam.file_name for exam in EXAMS.values()}
    mocks = {f"{key}.ipynb" for key in MOCK_KEYS}
    assert names == {"notebooks": lessons | mocks, "exercises": exercises, "solutions": exercises}


@parametrize_notebooks("solutions")
def test_exercise_notebook_matches_solution(path):
    stored_notebook = read_notebook(CONTENT_DIRECTORY / "exercises" / path.name)
    assert stored_notebook == create_blank_notebook(read_notebook(path)), (
        f"Run: shrinklab refresh solutions/{path.name}"
    )


@parametrize_notebooks("notebooks", "solutions")
def test_every_cell_ran_in_order(path):
    counts = [cell.execution_count for cell in read_code_cells(path)]
    assert counts == list(range(1, len(counts) + 1)), "nbval skips a cell that has no count"


@parametrize_notebooks("notebooks", "solutions")
def test_only_widgets_are_exempt_from_comparison(path):
    for cell in read_code_cells(path):
        tags = cell.metadata.get("tags", [])
        exemptions = {tag for tag in tags if tag.startswith(("nbval", "raises"))}
        has_widget = any(output.get("data") == WIDGET_PLACEHOLDER for output in cell.outputs)
        assert exemptions == ({IGNORE_OUTPUT_TAG} if has_widget else set()), cell.source
        assert not re.search(r"#\s*(NBVAL|PYTEST_VALIDATE)_", cell.source), cell.source


@parametrize_notebooks(*NOTEBOOK_DIRECTORIES)
def test_notebook_is_small_and_has_no_machine_state(path):
    nbformat.validate(read_notebook(path))
    text = path.read_text(encoding="utf-8")
    assert len(text.encode()) <= 400_000
    assert "vnd.jupyter.widget" not in text
    assert set(read_notebook(path).metadata) <= {"kernelspec", "language_info", "shrinklab"}
    assert read_notebook(path).metadata.language_info == {"name": "python"}
    outputs = json.dumps([cell.outputs for cell in read_code_cells(path)])
    outputs = re.sub(r"base64,[\w+/=]+", "", outputs)
    assert not re.findall(r"site-packages|/tmp/|/home/|/Users/|ipykernel_| at 0x\w+", outputs)
    assert json.dumps(str(CONTENT_DIRECTORY)).strip('"') not in outputs


@parametrize_notebooks(*NOTEBOOK_DIRECTORIES)
def test_links_resolve_to_course_notebooks_and_headings(path):
    notebooks = list_notebooks(*NOTEBOOK_DIRECTORIES)
    for address in re.findall(r'<a [^>]*href="([^"]*)"', render_visible_html(path)):
        link = urlsplit(unescape(address))
        if link.scheme == "https":
            continue
        target = (path.parent / unquote(link.path)).resolve() if link.path else path
        assert target in notebooks, address
        if link.fragment:
            assert f'id="{unquote(link.fragment)}"' in render_visible_html(target), address


@parametrize_notebooks("notebooks", "solutions")
def test_dollar_signs_in_prose_are_escaped(path):
    """JupyterLab pairs dollar signs into a formula unless each has two backslashes."""
    for cell in read_notebook(path).cells:
        if cell.cell_type == "markdown":
            prose = re.sub(r"(?s)(`+).*?\1|\\\\\$", "", cell.source)
            assert "\\$" not in prose and prose.count("$") % 2 == 0, cell.source
            assert not re.search(r"</math>\d", render_markdown(cell.source)), cell.source


@parametrize_notebooks("notebooks", "solutions")
def test_figures_have_alt_text(path):
    assert all(
        re.search(r'alt="[^"]+"', image)
        for image in re.findall("<img[^>]*>", render_visible_html(path))
    )
    for cell in read_code_cells(path):
        for output in cell.outputs:
            if "image/png" in output.get("data", {}):
                assert output.metadata.get("image/png", {}).get("alt"), cell.source


@pytest.mark.parametrize("key", LESSONS)
def test_lesson_figures_are_png_outputs(key):
    path = LESSONS[key].path
    bundles = [output.get("data", {}) for cell in read_code_cells(path) for output in cell.outputs]
    assert any("image/png" in bundle for bundle in bundles)


@parametrize_notebooks("notebooks", "solutions")
def test_no_figure_is_embedded_in_html(path):
    bundles = [output.get("data", {}) for cell in read_code_cells(path) for output in cell.outputs]
    assert not any("<img" in bundle.get("text/html", "") for bundle in bundles)
