"""Serving, opening and inspecting a built website."""

import base64
import gzip
import json
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from playwright.sync_api import expect

AXE_PATH = Path(__file__).parents[3] / "node_modules/axe-core/axe.min.js"
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True}
TIMEOUT_MILLISECONDS = 60_000
# The variants of each exercise, and the papers of the mock, in the `practice_website` fixture.
VARIANT_COUNT = 3


class QuietRequestHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serve_directory(directory):
    """Yield the loopback URL of `directory`. As on GitHub Pages, it is not the server's root."""
    handler = partial(QuietRequestHandler, directory=directory.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{directory.name}"
        finally:
            server.shutdown()


@contextmanager
def open_page(browser, **options):
    """Yield a page in a new profile. Fail if a script raises, or the browser reports an error."""
    errors = []

    def record_console_error(message):
        if message.type == "error":
            errors.append(message.text)

    with browser.new_context(**options) as context:
        context.set_default_timeout(TIMEOUT_MILLISECONDS)
        context.on("weberror", lambda event: errors.append(event.error))
        context.on("console", record_console_error)
        yield context.new_page()
    assert errors == []


def load_explorer(explorer):
    """Scroll to the locator `explorer`, and wait for its frames."""
    explorer.scroll_into_view_if_needed()
    expect(explorer).to_have_attribute("aria-busy", "false", timeout=TIMEOUT_MILLISECONDS)


def read_data_script(directory, name):
    payload = (directory / f"data/{name}.js").read_text(encoding="utf-8").split('"')[-2]
    return json.loads(gzip.decompress(base64.b64decode(payload)))


def find_accessibility_violations(page):
    """Return axe-core's serious and critical findings, as (rule, first element) pairs."""
    page.evaluate(AXE_PATH.read_text(encoding="utf-8"))
    # Preloading would request the style sheets, which the pages' security policy forbids.
    violations = page.evaluate(
        "axe.run({preload: false, resultTypes: ['violations']}).then(run => run.violations)"
    )
    return [
        (violation["id"], violation["nodes"][0]["html"])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]
