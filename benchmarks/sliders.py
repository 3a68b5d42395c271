"""How quickly every control of every explorer responds, in the kernel and in real JupyterLab.

    python -m benchmarks.sliders [--kernel-only] [NAME ...]

Kernel: the wall time from a control's new value to the new PNG and sentence in their widgets.
Browser: the mouse sweeps a slider end to end in half a second, four times (buttons are
clicked in turn). Each value's latency is the time until an image of it, or of a later one, has
loaded. A further sweep is recorded, to count frames in which the image is blank.
"""

import argparse
import base64
import io
import time
from contextlib import contextmanager, nullcontext

import numpy as np
from PIL import Image

import helpers as h
lazy from tests.browser import open_jupyterlab

MOVE_COUNT = 100
EXPLORE_CALLS = {
    "explore study": "h.explore(h.Study(h.data.policies().frame, 'severity', progress=False))",
    "explore path, 500 columns": "h.explore(h.fit_path(*h.data.simulate(300, 500), alpha=0))",
    "explore grid, 300 columns": "h.explore(h.cv_grid(*h.data.simulate(600, 300), progress=False))",
}

# The image's tooltip is made to name the values shown, so that frames can be matched to moves.
CELL_TEMPLATE = """
import json, helpers as h
class StateTaggedExplorer(h.views.Explorer):
    @property
    def alt(self):
        controls = self.controls.items()
        return json.dumps({{name: item.format_value(self.state[name]) for name, item in controls}})
explorer = {code}
explorer.__class__, start = StateTaggedExplorer, explorer.state
explorer
"""
START_RECORDING = """
([control, name]) => {
    const box = control.closest('.widget-vbox'), image = box.querySelector('img');
    const readout = control.querySelector('.widget-readout');
    const log = window.log = {moves: [], frames: [], layouts: new Set()};
    const {signal} = window.recording = new AbortController();
    const recordMove = text => log.moves.push([performance.now(), text.trim()]);
    if (readout) {
        let last = readout.textContent;
        const observer = new MutationObserver(() => {
            if (readout.textContent !== last) recordMove(last = readout.textContent);
        });
        observer.observe(readout, {childList: true, characterData: true, subtree: true});
        signal.onabort = () => observer.disconnect();
    } else {
        control.addEventListener('click', event => recordMove(event.target.textContent), {signal});
    }
    image.addEventListener('load', () => {
        log.frames.push([performance.now(), JSON.parse(image.title)[name]]);
    }, {signal});
    const recordLayout = () => {
        const track = (control.querySelector('.noUi-base') ?? control).offsetWidth;
        log.layouts.add([image.offsetTop, image.offsetHeight, box.offsetHeight, track].join());
        if (!signal.aborted) requestAnimationFrame(recordLayout);
    };
    recordLayout();
}
"""
# Driven from inside the page, so that the drag keeps its pace however slow the page is.
DRAG_SLIDER = """
async ([from, to, y]) => {
    const startTime = performance.now();
    for (let fraction = 0; fraction < 1; ) {
        await new Promise(requestAnimationFrame);
        fraction = Math.min((performance.now() - startTime) / 500, 1);
        const clientX = from + fraction * (to - from);
        const eventOptions = {clientX, clientY: y, buttons: 1, bubbles: true};
        document.body.dispatchEvent(new MouseEvent('mousemove', eventOptions));
    }
}
"""
IS_LAST_MOVE_DISPLAYED = "!log.moves.length || log.frames.at(-1)?.[1] === log.moves.at(-1)[1]"
DRAIN_LOG = "() => [log.moves.splice(0), log.frames.splice(0)]"


def measure_kernel_times(explorer, name):
    """Return the milliseconds of each move, back and forth over the control's range."""
    control, start = explorer.widget.inputs[name], dict(explorer.state)
    positions = np.linspace(0, len(control.options) - 1, MOVE_COUNT // 2)
    indices = np.unique(positions.astype(int)).tolist()
    times = []
    for index in np.resize(indices + indices[-2:0:-1], MOVE_COUNT).tolist():
        if index != control.index:
            start_time = time.perf_counter()
            control.index = index
            times.append(1000 * (time.perf_counter() - start_time))
    explorer.set(**start)
    return times


def collect_latencies(page, order):
    """Return each move's latency since the last call. `order` lists the values as traversed."""
    page.wait_for_function(IS_LAST_MOVE_DISPLAYED, timeout=30_000)
    moves, frames = page.evaluate(DRAIN_LOG)
    return [
        min(
            frame_time
            for frame_time, frame_value in frames
            if frame_time > move_time and order.index(frame_value) >= order.index(value)
        )
        - move_time
        for move_time, value in moves
    ]


@contextmanager
def record_blank_frames(page, image):
    """Yield a list that records, for each painted frame, whether the image is blank."""
    box, blank_flags = image.bounding_box(), []
    session = page.context.new_cdp_session(page)

    def record_frame(frame):
        screenshot = Image.open(io.BytesIO(base64.b64decode(frame["data"]))).convert("L")
        x, y = box["x"], box["y"]
        blank_flags.append(
            screenshot.crop((x + 50, y + 20, x + 600, y + 200)).getextrema()[0] > 150
        )
        session.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})

    session.on("Page.screencastFrame", record_frame)
    session.send("Page.startScreencast", {"format": "jpeg", "quality": 40})
    yield blank_flags
    session.send("Page.stopScreencast")


def sweep_control(page, control, labels, is_rightward):
    """Drag a slider to one end, or click a few buttons. Return the latencies."""
    if not control.get_by_role("slider").count():
        latencies = []
        for _ in range(5):
            control.locator("button:not(.mod-active)").first.click()
            latencies += collect_latencies(page, labels)
        return latencies
    track = control.locator(".noUi-base").bounding_box()
    end = track["x"] + (track["width"] + 5 if is_rightward else -5)
    handle = control.get_by_role("slider").bounding_box()
    x, y = handle["x"] + handle["width"] / 2, handle["y"] + handle["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.evaluate(DRAG_SLIDER, [x, end, y])
    page.mouse.up()
    return collect_latencies(page, labels if is_rightward else labels[::-1])


def measure_browser_latency(page, control, name, labels):
    """Return the latencies of four sweeps, and counts of blank frames and layout shifts."""
    control.scroll_into_view_if_needed()
    control.evaluate(f"(control, name) => ({START_RECORDING})([control, name])", name)
    sweep_control(page, control, labels, False)
    latencies = [
        latency
        for repeat in range(4)
        for latency in sweep_control(page, control, labels, repeat % 2 == 0)
    ]
    with record_blank_frames(page, page.locator(".widget-image")) as blank_flags:
        sweep_control(page, control, labels, True)
    layouts = page.evaluate("() => (recording.abort(), log.layouts.size)")
    return latencies, f"{sum(blank_flags)} of {len(blank_flags)}", layouts - 1


def measure_explorer(title, code, lab):
    explorer = eval(code)
    assert explorer.widget
    if lab:
        lab.open([CELL_TEMPLATE.format(code=code), "_ = explorer.set(**start)"]).run_all()
        assert not (problems := lab.find_problems()), problems
    for control_index, name in enumerate(explorer.controls):
        times = measure_kernel_times(explorer, name)
        row = [title, name, f"{np.median(times):.0f}", f"{np.percentile(times, 95):.0f}"]
        if lab:
            control = lab.cells.locator(".widget-hslider, .widget-toggle-buttons").nth(
                control_index
            )
            labels = [label for label, _ in explorer.widget.inputs[name].options]
            latencies, blank_summary, layout_shifts = measure_browser_latency(
                lab.page, control, name, labels
            )
            # Back to the start, eventOptions the local copy is, and so has the same values.
            lab.run_cell("explorer.set")
            lab.wait_until_idle()
            row += [
                f"{np.median(latencies):.0f}",
                f"{np.percentile(latencies, 95):.0f}",
                blank_summary,
                layout_shifts,
            ]
        yield row


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only the explorers whose names contain these")
    parser.add_argument("--kernel-only", action="store_true")
    options = parser.parse_args()
    cases = {name: f"h.explorers.{name}()" for name in h.explorers.__all__} | EXPLORE_CALLS
    headings = ["Explorer", "Control", "Kernel median (ms)", "Kernel 95% (ms)"]
    if options.kernel_only:
        session = nullcontext()
    else:
        session = open_jupyterlab()
        headings += ["Latency median (ms)", "Latency 95% (ms)", "Blank frames", "Layout jumps"]
    print("|", " | ".join(headings), "|\n|" + "---|" * len(headings))
    with session as lab:
        for title, code in cases.items():
            if not options.names or any(name in title for name in options.names):
                for row in measure_explorer(title, code, lab):
                    print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    main()
