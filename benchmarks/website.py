"""The website's build time, size, first views and slider latency: `python -m benchmarks.website`.

Give the directory of an existing build to measure that instead of building one.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from helpers.course import WARM_UP_CODE, build_website
from tests.browser import launch_chromium
from tests.course.website.driver import LAPTOP, PHONE, load_explorer, open_page, serve_directory

MAX_BUILD_SECONDS, MAX_SITE_MB, MAX_FIRST_VIEW_KB, MAX_PAINT_MILLISECONDS = 300, 100, 500, 33
COUNT_LOADED_BYTES = """performance.getEntries()
  .reduce((total, entry) => total + (entry.decodedBodySize ?? 0), 0)"""
# Each move starts just after a frame, which is the worst time. It ends in the first task after
# the frame that paints the new image, so it includes the wait for that frame.
TIME_MOVES = """async figure => {
  const waitForPaint = () => new Promise(resolve => requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(null);
  }));
  const image = figure.querySelector("img"), durations = [];
  const inputs = [...figure.querySelectorAll(".control input")];
  for (let move = 0; move < 40; move++) {
    const input = inputs[move % inputs.length];
    if (input.type === "range") input.value = (Number(input.value) + 1) % (Number(input.max) + 1);
    await waitForPaint();
    const start = performance.now();
    input.dispatchEvent(new Event("input", {bubbles: true}));
    await new Promise(resolve => setTimeout(resolve));
    if (!image.complete) await new Promise(resolve => image.onload = resolve);
    await waitForPaint();
    durations.push(performance.now() - start);
  }
  return durations;
}"""


def measure_page(browser, url, device):
    """Return the uncompressed kB of the first view, and each explorer's median ms for a move."""
    with open_page(browser, **device) as page:
        page.goto(url, wait_until="networkidle")
        first_view_kb, latencies = page.evaluate(COUNT_LOADED_BYTES) / 1000, []
        for explorer in page.locator(".explorer").all():
            load_explorer(explorer)
            latencies.append(statistics.median(explorer.evaluate(TIME_MOVES)))
    return first_view_kb, latencies


def measure_site(directory):
    """Print the measurements, and return whether all are within their limits."""
    sizes = [path.stat().st_size for path in directory.rglob("*") if path.is_file()]
    print(f"Size: {sum(sizes) / 1e6:.1f} MB in {len(sizes)} files\n")
    is_within_limits = sum(sizes) / 1e6 < MAX_SITE_MB
    print("| Page | Screen | First view, kB | Slider move, ms |\n|---|---|--:|--:|")
    with launch_chromium() as browser, serve_directory(directory) as url:
        for path in [directory / "index.html", *sorted(directory.glob("*/*.html"))]:
            name = path.relative_to(directory).as_posix()
            if name.startswith("solutions/"):
                continue
            for screen, device in {"laptop": LAPTOP, "phone": PHONE}.items():
                size, latencies = measure_page(browser, f"{url}/{name}", device)
                text = ", ".join(f"{latency:.0f}" for latency in latencies)
                print(f"| {name} | {screen} | {size:.0f} | {text} |", flush=True)
                is_within_limits &= size < MAX_FIRST_VIEW_KB
                is_within_limits &= max(latencies, default=0) <= MAX_PAINT_MILLISECONDS
    return is_within_limits


def main(existing_directory=None):
    if existing_directory:
        return measure_site(Path(existing_directory).resolve())
    exec(WARM_UP_CODE)
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory, start = Path(temporary_directory, "site"), time.perf_counter()
        build_website(directory)
        seconds = time.perf_counter() - start
        print(f"Build: {seconds:.0f} s")
        return measure_site(directory) and seconds < MAX_BUILD_SECONDS


if __name__ == "__main__":
    if not main(*sys.argv[1:]):
        sys.exit("A measurement is over its limit.")
