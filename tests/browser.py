"""A real JupyterLab on loopback, driven by Playwright through the Chromium on PATH.

Tests use the `lab` fixture. To take screenshots of a notebook:

    python -m tests.browser notebooks/01_rmse.ipynb --out screenshots [--dark] [--stored]
"""

import argparse
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import psutil
from playwright.sync_api import expect, sync_playwright

from helpers.course import WIDGET_MIME_TYPE, install_course

CHROMIUM_PATH = shutil.which("chromium") or shutil.which("chromium-browser")
TIMEOUT_SECONDS = 300
ACTIVE_PANEL = "window.jupyterapp.shell.currentWidget"
LAUNCH_CODE = """
import pathlib, sys
from helpers.course.jupyter import run_jupyterlab
run_jupyterlab(pathlib.Path(sys.argv[1]))
"""


@contextmanager
def launch_chromium():
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM_PATH, args=flags)
        try:
            yield browser
        finally:
            browser.close()


def create_jupyter_environment(jupyter_directory):
    """Return an environment in which Jupyter neither reads nor writes the user's own settings."""
    config = {
        "ServerApp": {"open_browser": False, "port": 0},
        "LabApp": {"expose_app_in_browser": True, "open_browser": False},
    }
    # Without windowing, off-screen cells are also in the DOM, where tests can locate them.
    settings = {"@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"}}
    (jupyter_directory / "labconfig").mkdir(parents=True)
    for name, content in [
        ("jupyter_server_config.json", config),
        ("labconfig/default_setting_overrides.json", settings),
    ]:
        (jupyter_directory / name).write_text(json.dumps(content), encoding="utf-8")
    variables = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    return os.environ | dict.fromkeys(variables, str(jupyter_directory))


def is_listening(port):
    with socket.socket() as connection:
        return connection.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def run_server(command, jupyter_directory, **variables):
    """Run a command that starts JupyterLab; yield its server info, with the URL and token."""
    environment = create_jupyter_environment(jupyter_directory) | variables
    log_path = jupyter_directory / "log"
    with log_path.open("wb") as log:
        server = psutil.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
    try:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while "is running at" not in (output := log_path.read_text(encoding="utf-8")):
            assert server.poll() is None and time.monotonic() < deadline, output
            time.sleep(0.1)
        server_info = json.loads(next(jupyter_directory.glob("jpserver-*.json")).read_bytes())
        # The server logs its address just before it starts to listen.
        while not is_listening(server_info["port"]):
            assert server.poll() is None and time.monotonic() < deadline, output
            time.sleep(0.05)
        yield server_info
    finally:
        processes = [server, *server.children(recursive=True)] if server.poll() is None else []
        server.terminate()
        for process in psutil.wait_procs(processes, timeout=10)[1]:
            process.kill()


@contextmanager
def open_jupyterlab(dark=False, browser=None):
    """Yield a `JupyterLabDriver` for a new copy of the course, in a 1366-pixel window."""
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as temporary_directory,
        nullcontext(browser) if browser else launch_chromium() as browser,
    ):
        course_directory = Path(temporary_directory, "course")
        install_course(course_directory)
        command = [sys.executable, "-c", LAUNCH_CODE, course_directory]
        with run_server(command, Path(temporary_directory, "jupyter")) as server:
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.set_default_timeout(TIMEOUT_SECONDS * 1000)
            expect.set_options(timeout=60_000)
            lab = JupyterLabDriver(page, course_directory)
            page.goto(f"{server['url']}lab?token={server['token']}")
            page.wait_for_function("window.jupyterapp !== undefined")
            page.evaluate("window.jupyterapp.restored.then(() => null)")
            if dark:
                lab.execute_command("apputils:change-theme", theme="JupyterLab Dark")
                page.wait_for_selector("body[data-jp-theme-light=false]", state="attached")
            yield lab


class JupyterLabDriver:
    """Controls one notebook at a time, through the Playwright `page`."""

    def __init__(self, page, course_directory):
        self.page, self.course_directory, self.path = page, course_directory, None
        self.requests = []
        page.on("request", lambda request: self.requests.append(request.url))
        self.cells = page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .jp-Notebook .jp-Cell")

    def execute_command(self, name, **arguments):
        script = "([name, args]) => window.jupyterapp.commands.execute(name, args).then(() => null)"
        self.page.evaluate(script, [name, arguments])

    def open(self, notebook):
        """Open a path within the course, an absolute path, or a list of cells' code."""
        self.close()
        if isinstance(notebook, list):
            cells = [nbformat.v4.new_code_cell(source) for source in notebook]
            metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            self.path = (
                self.course_directory / "notebooks" / f"scratch_{secrets.token_hex(3)}.ipynb"
            )
            self.path.parent.mkdir(exist_ok=True)
            nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), self.path)
        elif Path(notebook).is_absolute():
            self.path = Path(shutil.copy(notebook, self.course_directory))
        else:
            self.path = self.course_directory / notebook
        assert self.path.exists(), f"There is no {notebook}"
        self.execute_command(
            "docmanager:open", path=self.path.relative_to(self.course_directory).as_posix()
        )
        self.wait_until_idle()
        return self

    def reload(self):
        """Reload the page without saving, as after a closed tab. Then reopen the notebook."""
        self.page.once("dialog", lambda dialog: dialog.accept())
        self.page.reload()
        self.page.wait_for_function("window.jupyterapp !== undefined")
        self.page.evaluate("window.jupyterapp.restored.then(() => null)")
        path, self.path = self.path, None
        return self.open(path.relative_to(self.course_directory))

    def wait_until_idle(self):
        self.page.wait_for_function(
            f"{ACTIVE_PANEL}?.sessionContext?.session?.kernel?.status === 'idle'", polling=100
        )

    def run_all(self):
        self.execute_command("notebook:run-all-cells")
        self.wait_until_idle()
        return self

    def get_cell(self, text):
        """Return a locator for the first cell whose source contains `text`."""
        return self.cells.nth(self.find_cell_index(text))

    def find_cell_index(self, text):
        sources = self.page.evaluate(
            f"{ACTIVE_PANEL}.content.widgets.map(cell => cell.model.sharedModel.getSource())"
        )
        indexes = [index for index, source in enumerate(sources) if text in source]
        assert indexes, f"No cell contains {text!r}"
        return indexes[0]

    def run_cell(self, text, source=None):
        """Run the first cell that contains `text`, with `source` as its new code if given."""
        index = self.find_cell_index(text)
        self.page.evaluate(
            f"""([index, source]) => {{
                const notebook = {ACTIVE_PANEL}.content;
                notebook.deselectAll();
                notebook.activeCellIndex = index;
                if (source !== null) notebook.activeCell.model.sharedModel.setSource(source);
            }}""",
            [index, source],
        )
        self.execute_command("notebook:run-cell")
        return self.cells.nth(index)

    def save(self):
        """Save, and return the notebook as it is on the disk."""
        self.page.evaluate(f"{ACTIVE_PANEL}.context.save()")
        return nbformat.read(self.path, as_version=4)

    def find_problems(self, timeout_seconds=60):
        """List the errors, warnings, unexecuted cells and rendering failures after `run_all`."""
        problems = []
        for index, cell in enumerate(self.page.evaluate(f"{ACTIVE_PANEL}.model.toJSON().cells")):
            outputs = cell.get("outputs", [])
            if cell["cell_type"] == "code" and cell["source"] and not cell["execution_count"]:
                problems.append(f"cell {index} did not run")
            for output in outputs:
                if output["output_type"] == "error" or output.get("name") == "stderr":
                    problems.append(f"cell {index}: {output.get('evalue') or output.get('text')}")
            if widget_count := sum(
                WIDGET_MIME_TYPE in output.get("data", {}) for output in outputs
            ):
                rendered_widgets = self.cells.nth(index).locator(
                    ".jp-OutputArea-output > :is(.jupyter-widgets, :has(.exam-toolbar))"
                )
                try:
                    expect(rendered_widgets).to_have_count(
                        widget_count, timeout=timeout_seconds * 1000
                    )
                except AssertionError:
                    problems.append(f"cell {index}: a widget did not render")
        failures = self.cells.locator(".jupyter-widgets-error-widget, mjx-merror")
        problems += [f"did not render: {text}" for text in failures.all_text_contents()]
        load_results = self.cells.locator("img").evaluate_all(
            "images => Promise.all(images.map(i => i.decode().then(() => true, () => false)))"
        )
        return problems + ["an image did not load" for is_loaded in load_results if not is_loaded]

    def save_screenshots(self, output_directory, height=1500):
        """Save the whole notebook as numbered images, each `height` pixels tall."""
        Path(output_directory).mkdir(parents=True, exist_ok=True)
        self.page.set_viewport_size({"width": 1366, "height": height})
        self.page.wait_for_timeout(1000)
        scroller = self.page.locator(
            ".jp-NotebookPanel:not(.lm-mod-hidden) .jp-WindowedPanel-outer"
        )
        scroller.evaluate("node => { node.scrollTop = 0 }")
        last_cell_box = self.cells.last.bounding_box()
        step = scroller.evaluate("node => node.clientHeight") - 60
        paths = []
        for top in range(
            0,
            int(last_cell_box["y"] + last_cell_box["height"] - scroller.bounding_box()["y"]),
            step,
        ):
            scroller.evaluate("(node, top) => { node.scrollTop = top }", top)
            paths.append(Path(output_directory, f"{self.path.stem}_{len(paths) + 1:02}.png"))
            scroller.screenshot(path=paths[-1])
        self.page.set_viewport_size({"width": 1366, "height": 768})
        return paths

    def close(self):
        """Close the open notebook, unsaved, and stop its kernel."""
        if self.path is not None:
            self.page.evaluate(
                f"""async () => {{
                    const panel = {ACTIVE_PANEL};
                    await panel.sessionContext.shutdown();
                    panel.context.model.dirty = false;
                    panel.dispose();
                }}"""
            )
            self.path = None


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description="Run notebooks in JupyterLab and take screenshots."
    )
    parser.add_argument("notebooks", nargs="+")
    parser.add_argument("--out", required=True, help="directory for the screenshots")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--stored", action="store_true", help="show stored outputs; don't run")
    options = parser.parse_args()
    with open_jupyterlab(options.dark) as lab:
        for name in options.notebooks:
            lab.open(name)
            if not options.stored:
                print(name, lab.run_all().find_problems() or "ran cleanly")
            print(*lab.save_screenshots(options.out), sep="\n")
