"""Explorers in real JupyterLab, with a mouse and a keyboard."""

import itertools
import re

import pytest
from playwright.sync_api import expect

import helpers as h
from helpers.views.explorers.parts import Choice
from tests.views.outputs import WIDGET_MIME_TYPE

CONTROL_SELECTOR = ".widget-hslider, .widget-toggle-buttons"
EXPLORER_CALLS = [
    # Each alpha has a different number of lambdas.
    "h.explore(h.cv_grid(*h.data.diabetes(), [0, 0.5, 1], 3, progress=False))",
    *(f"h.explorers.{name}()" for name in h.explorers.__all__),
]
SHOWS_STATE = """([cell, alt, expected]) => {
    const actual = [...cell.querySelectorAll(".widget-hslider")].map(slider => {
        const handle = slider.querySelector("[role=slider]");
        const readout = slider.querySelector(".widget-readout").textContent;
        return [readout, Number(handle.ariaValueNow), Number(handle.ariaValueMax)];
    });
    const title = cell.querySelector(".widget-image").title;
    return title === alt && JSON.stringify(actual) === JSON.stringify(expected);
}"""


def read_pixels(cell):
    """Return the pixels of the coefficient panel as a data URL."""
    return cell.locator(".widget-image").evaluate(
        """async image => {
            await image.decode();
            const canvas = document.createElement("canvas");
            [canvas.width, canvas.height] = [400, 340];
            canvas.getContext('2d').drawImage(image, 0, 0);
            return canvas.toDataURL();
        }"""
    )


def drag_to_end(page, control, right):
    control.get_by_role("slider").hover()
    track = control.locator(".noUi-base").bounding_box()
    page.mouse.down()
    page.mouse.move(track["x"] + (track["width"] + 9 if right else -9), track["y"], steps=8)
    page.mouse.up()


def test_lesson_03_sliders_update_image_and_sentence(lab):
    lab.open("notebooks/03_lambda_and_alpha.ipynb").run_all()
    cell = lab.get_cell("h.explorers.penalty(")
    sentence, sliders = cell.get_by_role("status"), cell.locator(".widget-hslider")
    expect(sentence).to_contain_text(re.compile("Lasso .* keeps [1-9]"))
    expect(cell.locator(".jp-OutputArea img")).to_have_count(1)
    images = [read_pixels(cell)]

    drag_to_end(lab.page, sliders.filter(has_text="λ"), right=True)
    expect(sentence).to_contain_text("keeps 0 of")
    images.append(read_pixels(cell))

    drag_to_end(lab.page, sliders.filter(has_text="α"), right=False)
    expect(sentence).to_contain_text(re.compile(r"Ridge .* keeps (\d+) of \1 "))
    cell.get_by_role("button", name="lambda.min").click()
    expect(sentence).to_contain_text("This λ is lambda.min")
    images.append(read_pixels(cell))
    assert len(set(images)) == 3


def test_explorer_works_by_keyboard_and_saves_static_image(lab):
    lab.open(
        ["import helpers as h\nh.explorers.one_se()", "h.views.bars({'a': 1}, alt='One bar.')"]
    )
    cell, keyboard = lab.run_all().get_cell("one_se"), lab.page.keyboard
    sentence = cell.get_by_role("status")
    expect(lab.get_cell("bars").locator(".jp-RenderedImage img")).to_have_js_property("width", 700)
    assert "One bar." in lab.get_cell("bars").locator(".jp-OutputArea").aria_snapshot()

    cell.get_by_role("slider").focus()
    keyboard.press("ArrowLeft")
    expect(sentence).to_contain_text("Allowing 0.95 SE")
    for key in ("Tab", "Tab", "Tab", "Enter"):  # past the readout and the first button
        keyboard.press(key)
    expect(sentence).to_contain_text("preferring the highest α")
    for key in ("Tab", "Space"):
        keyboard.press(key)
    expect(sentence).to_contain_text("Allowing 0 SE")
    expect(cell.get_by_role("img", name="threshold is 112")).to_be_visible()

    notebook = lab.save()
    assert "widgets" not in notebook.metadata
    image, caption = notebook.cells[0].outputs
    assert set(image.data) == {"image/png", "text/plain"}
    assert "threshold is 120" in image.metadata["image/png"]["alt"]
    assert WIDGET_MIME_TYPE not in caption.data and "threshold is 120" in caption.data["text/html"]


def move_to_end(cell, explorer, name, end):
    """Move a control to its first (0) or last (-1) value, in the browser and in `explorer`."""
    control = explorer.controls[name]
    value = control.get_values(explorer.state)[end]
    explorer.set(**{name: value})
    widget = cell.locator(CONTROL_SELECTOR).nth(list(explorer.controls).index(name))
    if isinstance(control, Choice):
        widget.get_by_role("button").nth(end).press("Enter")
    else:
        widget.get_by_role("slider").press("Home" if end == 0 else "End")
    cell.page.wait_for_function(
        SHOWS_STATE,
        arg=[cell.element_handle(), explorer.alt, get_slider_states(explorer)],
        timeout=20_000,
    )


def get_slider_states(explorer):
    """Return each slider's expected readout, index and maximum index."""
    states = []
    for name, control in explorer.controls.items():
        if not isinstance(control, Choice):
            values, value = control.get_values(explorer.state), explorer.state[name]
            states.append([control.format_value(value), values.index(value), len(values) - 1])
    return states


@pytest.fixture(scope="module")
def explorer_notebook(lab):
    lab.open(["import helpers as h", "pass  # explorer"]).run_all()
    return lab


@pytest.mark.parametrize("code", EXPLORER_CALLS)
def test_controls_reach_both_ends_after_other_control_moves(explorer_notebook, code):
    cell = explorer_notebook.run_cell("# explorer", f"{code}  # explorer")
    explorer = eval(code)
    expect(cell.get_by_role("status")).to_have_text(explorer.sentence)
    for moved_control, tested_control in itertools.permutations(explorer.controls, 2):
        for end in (0, -1):
            move_to_end(cell, explorer, moved_control, end)
            move_to_end(cell, explorer, tested_control, 0)
            move_to_end(cell, explorer, tested_control, -1)
