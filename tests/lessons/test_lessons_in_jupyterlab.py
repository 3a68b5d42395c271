"""Every lesson runs in real JupyterLab. One server and one page serve them all."""

import nbformat
import pytest
from playwright.sync_api import expect

from helpers.course import list_notebooks


@pytest.mark.parametrize("name", [path.name for path in list_notebooks("notebooks")])
def test_lesson_runs_and_renders(lab, name):
    # Stored outputs would be drawn only to be cleared by the run.
    notebook = nbformat.read(lab.course_directory / "notebooks" / name, as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    nbformat.write(notebook, lab.course_directory / "notebooks" / name)
    assert lab.open(f"notebooks/{name}").run_all().find_problems() == []


def test_saved_explorer_reopens_as_image(lab):
    lab.open(["import helpers as h\nh.explorers.rmse([20, 16], [18, 15])", "h.practice.drill()"])
    assert lab.run_all().find_problems() == []
    lab.save()
    expect(lab.get_cell("explorers").get_by_role("slider").first).to_be_visible()
    lab.open(lab.path.relative_to(lab.course_directory))
    expect(lab.get_cell("explorers").locator('img[src^="data:image/png"]')).to_be_visible()
    expect(lab.get_cell("explorers")).to_contain_text("Run this cell to move the controls")
    expect(lab.get_cell("drill")).to_contain_text("Run this cell")


def test_find_problems_reports_missing_widget_error_and_unexecuted_cell(lab):
    missing_widget = (
        "display({'application/vnd.jupyter.widget-view+json':"
        " {'model_id': 'lost', 'version_major': 2, 'version_minor': 0}}, raw=True)"
    )
    problems = lab.open([missing_widget, "1 / 0", "2"]).run_all().find_problems(timeout_seconds=1)
    assert problems == [
        "cell 0: a widget did not render",
        "cell 1: division by zero",
        "cell 2 did not run",
    ]


def test_page_makes_no_external_or_news_request(lab):
    lab.open(["1"]).run_all()
    announcements = "'@jupyterlab/apputils-extension:announcements'"
    assert not lab.page.evaluate(f"window.jupyterapp.hasPlugin({announcements})")
    http_urls = [url for url in lab.requests if url.startswith("http")]
    assert http_urls and all(url.startswith("http://127.0.0.1:") for url in http_urls)
    assert not [url for url in http_urls if "/api/news" in url or "/api/update" in url]
