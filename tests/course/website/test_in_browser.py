"""The website in Chromium. The tests share one build, which has every explorer on a coarse grid."""

import io
import os
import re
import shutil

import nbformat
import numpy as np
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect

import helpers as h
from helpers.course import build_website, list_notebooks
from tests.course.website.driver import (
    AXE_PATH,
    LAPTOP,
    PHONE,
    find_accessibility_violations,
    load_explorer,
    open_page,
    read_data_script,
    serve_directory,
)

FIRST_LESSON = "notebooks/01_rmse.html"
# Moves each control to both ends and presses each button, and reports what the page then shows.
OPERATE_CONTROLS = """async figure => {
  const image = figure.querySelector("img"), views = [];
  const record = async (control, position) => {
    await new Promise(resolve => setTimeout(resolve));
    await image.decode();
    const sentence = figure.querySelector(".sentence").textContent;
    const state = Number(figure.dataset.state);
    const overlay = image.nextSibling.innerHTML;
    views.push({control, position, sentence, state, image: image.src + overlay});
  };
  for (const [control, element] of figure.querySelectorAll(".control").entries()) {
    const inputs = element.querySelectorAll("input");
    for (const position of [0, -1]) {
      const input = [...inputs].at(position);
      if (input.type === "range") input.value = position ? input.max : 0;
      input.dispatchEvent(new Event("input", {bubbles: true}));
      await record(control, position);
    }
    figure.querySelector(".reset").click();
    await new Promise(resolve => setTimeout(resolve));
  }
  for (const [index, button] of figure.querySelectorAll(".buttons button").entries()) {
    figure.querySelector(".reset").click();
    button.click();
    await record(null, index);
  }
  return views;
}"""


@pytest.fixture(scope="module")
def website(browser, tmp_path_factory):
    directory = tmp_path_factory.mktemp("served") / "site"
    build_website(directory, max_state_count=1, redraw_pictures=False, variant_count=0)
    return directory


@pytest.fixture(scope="module")
def server_url(website):
    with serve_directory(website) as url:
        yield url


@pytest.fixture
def page(browser):
    with open_page(browser, **LAPTOP) as page:
        yield page


def list_explorer_cells():
    """Return each lesson's name with its cells that show an explorer."""
    return {
        path.stem: [
            cell
            for cell in nbformat.read(path, as_version=4).cells
            if cell.cell_type == "code" and re.search(r"h\.explore(rs\.\w+)?\(", cell.source)
        ]
        for path in list_notebooks("notebooks")
    }


def decode_state(data, index):
    pairs = zip(data["controls"], data["states"][index], strict=True)
    return {control["name"]: control["values"][position] for control, position in pairs}


def check_controls(views, data):
    opening_state = decode_state(data, data["openingState"])
    for view in views:
        assert view["sentence"] == data["sentences"][view["state"]]
        if view["control"] is None:
            assert view["state"] == data["buttonTargets"][view["position"]][data["openingState"]]
    for index, control in enumerate(data["controls"]):
        first, last = (view for view in views if view["control"] == index)
        assert first["image"] != last["image"], control["name"]
        states = [decode_state(data, view["state"]) for view in (first, last)]
        values = [state[control["name"]] for state in states]
        if control["isDependent"]:
            assert values[0] < values[1]
        else:
            assert values == [control["values"][0], control["values"][-1]]
        for other in data["controls"]:
            if other is not control and not other["isDependent"]:
                assert {state[other["name"]] for state in states} == {opening_state[other["name"]]}


@pytest.mark.parametrize("layout", ["wide", "narrow"])
def test_every_control_of_every_explorer_moves(browser, website, server_url, layout):
    """The wide layout is opened from the disk, and the narrow one from a server."""
    url, device = (website.as_uri(), LAPTOP) if layout == "wide" else (server_url, PHONE)
    with open_page(browser, **device) as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        for name, cells in list_explorer_cells().items():
            page.goto(f"{url}/notebooks/{name}.html")
            explorers = page.locator(".explorer").all()
            assert len(explorers) == len(cells), name
            for explorer in explorers:
                load_explorer(explorer)
                data = read_data_script(website, f"{explorer.get_attribute('data-name')}-{layout}")
                check_controls(explorer.evaluate(OPERATE_CONTROLS), data)
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
            clipped_formulas = page.locator(".formula").evaluate_all(
                "all => all.filter(f => f.scrollWidth > f.clientWidth).map(f => f.textContent)"
            )
            assert clipped_formulas == [], name
    assert all(request.startswith((url, "data:")) for request in requests)


def test_cited_states_are_exported_with_stored_opening_sentence(website):
    cited_count = 0
    for name, cells in list_explorer_cells().items():
        for number, cell in enumerate(cells, 1):
            data = read_data_script(website, f"{name}-{number}-wide")
            assert data["sentences"][data["openingState"]] == cell.outputs[-1].data["text/plain"]
            states = [decode_state(data, index) for index in range(len(data["states"]))]
            for cited_state in cell.metadata.get("website", {}).get("states", []):
                assert any(cited_state.items() <= state.items() for state in states), name
                cited_count += 1
    assert cited_count


def test_keyboard_reaches_cited_state_and_frame_matches_notebook(page, website):
    def measure_difference(first, second):
        # The legend is cropped, because its position depends on font hinting.
        images = (image.convert("L").crop((0, 0, 840, 250)).reduce(2) for image in (first, second))
        pixels = [np.asarray(image.filter(ImageFilter.BoxBlur(2)), float) for image in images]
        return np.abs(pixels[0] - pixels[1]).max()

    page.goto((website / FIRST_LESSON).as_uri())
    assert page.evaluate("document.querySelector('.explorer').dataset.state") is None
    explorer = page.locator(".explorer")
    load_explorer(explorer)
    cited_state = {"p1": 12, "p2": 8, "p3": 15, "p4": 16}
    explorer.get_by_role("button", name="Reset").focus()
    for slider, value in zip(
        explorer.get_by_role("slider").all(), cited_state.values(), strict=True
    ):
        page.keyboard.press("Tab")
        page.keyboard.press("Home")
        while float(slider.get_attribute("aria-valuetext")) < value:
            page.keyboard.press("ArrowRight")
    expect(explorer.get_by_role("status")).to_contain_text("RMSE is 3 ($000). The MAE is 1.5.")
    screenshot = Image.open(io.BytesIO(explorer.locator("img").screenshot()))
    reference = h.explorers.rmse()
    assert measure_difference(screenshot, reference.render_frame(cited_state).image) < 40
    assert measure_difference(screenshot, reference.frame.image) > 80


def test_touch_opens_contents_and_moves_controls(browser, website):
    with open_page(browser, **PHONE) as page:
        page.goto((website / "index.html").as_uri())
        page.get_by_role("button", name="Contents").tap()
        page.locator("#contents").get_by_role("link", name="Paired folds").tap()
        explorer = page.locator(".explorer")
        load_explorer(explorer)
        for control in (
            explorer.get_by_label("unpaired", exact=True),
            explorer.get_by_label("α ("),
        ):
            sentence = explorer.get_by_role("status").inner_text()
            # The middle of a slider with two stops can round to the stop that it is on.
            control.tap(position={"x": 6, "y": control.bounding_box()["height"] / 2})
            expect(explorer.get_by_role("status")).not_to_have_text(sentence)
        image = explorer.locator("img")
        assert image.bounding_box()["width"] > 0.9 * int(image.get_attribute("width"))


def test_explorer_names_missing_data_file(browser, website, tmp_path):
    shutil.copytree(website, tmp_path / "site", ignore=shutil.ignore_patterns("data"))
    with browser.new_context() as context:
        page = context.new_page()
        page.goto((tmp_path / "site" / FIRST_LESSON).as_uri())
        load_explorer(page.locator(".explorer"))
        expect(page.locator(".sentence")).to_contain_text("01_rmse-1-wide.js")


def test_search_finds_section_by_keyboard_and_keeps_query_as_text(page, website):
    page.goto((website / FIRST_LESSON).as_uri())
    page.keyboard.press("Control+k")
    search_box = page.get_by_role("searchbox")
    search_box.fill("<b>(no[such")
    expect(page.locator("#search [role=status]")).to_contain_text("No section")
    search_box.fill("bias variance")
    expect(page.locator("#search strong").first).to_have_text("Bias and variance")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("03_lambda_and_alpha.html#Bias-and-variance$"))


def test_theme_and_code_preferences_carry_to_next_lesson(page, server_url):
    page.goto(f"{server_url}/{FIRST_LESSON}")
    expect(page.locator("details pre").first).to_be_hidden()
    page.get_by_role("button", name="Show all code").click()
    page.get_by_role("button", name="Dark theme").click()
    page.locator("[rel=next]").click()
    expect(page.locator("h1")).to_contain_text("Lesson 2")
    expect(page.locator("details pre").first).to_be_visible()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")


def test_lesson_is_readable_without_scripts(browser, website):
    with open_page(browser, java_script_enabled=False, offline=True, **PHONE) as page:
        page.goto((website / FIRST_LESSON).as_uri())
        numerator, denominator = (
            part.bounding_box() for part in page.locator("mfrac").first.locator("> *").all()
        )
        assert numerator["y"] + numerator["height"] <= denominator["y"]
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        expect(page.locator(".controls")).to_be_hidden()
        expect(page.locator(".settings")).to_contain_text("Prediction 1: 11")
        page.get_by_role("button", name="Contents").tap()
        expect(page.locator("#contents")).to_be_visible()


def test_printed_worksheet_has_answer_boxes_and_no_navigation(page, website):
    page.goto((website / "exercises/01_rmse.html").as_uri())
    page.emulate_media(media="print", color_scheme="dark")
    expect(page.locator("nav:visible, header:visible, button:visible")).to_have_count(0)
    expect(page.locator(".answer-box").first).to_be_visible()
    expect(page.locator("html")).to_have_css("color-scheme", "light")


@pytest.mark.skipif(not (AXE_PATH.exists() or os.environ.get("CI")), reason="Run `npm install`.")
@pytest.mark.parametrize("device, color_scheme", [(LAPTOP, "light"), (PHONE, "dark")])
def test_no_kind_of_page_has_serious_accessibility_violation(
    browser, website, server_url, device, color_scheme
):
    url = website.as_uri() if device is LAPTOP else server_url
    paths = ["notebooks/07_paired_folds", "exercises/01_rmse", "solutions/01_rmse", "index"]
    with open_page(browser, color_scheme=color_scheme, **device) as page:
        for path in paths:
            page.goto(f"{url}/{path}.html")
            page.locator("details").evaluate_all("all => all.forEach(code => code.open = true)")
            assert find_accessibility_violations(page) == [], path
        page.get_by_role("button", name="Search").click()
        page.get_by_role("searchbox").fill("offset")
        expect(page.locator("#search mark").first).to_be_visible()
        assert find_accessibility_violations(page) == []
