"""Settings and fixtures that all tests share."""

import gc
import os

import pytest

lazy from tests.browser import CHROMIUM_PATH, launch_chromium, open_jupyterlab

# On a slow machine, progress bars would appear in outputs that nbval compares with stored ones.
os.environ["TQDM_DISABLE"] = "1"


def pytest_configure(config):
    config.addinivalue_line("markers", "browser: drives Chromium")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="module")
def browser():
    """Module-scoped, because Playwright's event loop conflicts with tests that run kernels."""
    if CHROMIUM_PATH is None:
        reason = "There is no `chromium` on PATH."
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)
    with launch_chromium() as chromium:
        yield chromium


@pytest.fixture(scope="module")
def lab(browser):
    with open_jupyterlab(browser=browser) as driver:
        yield driver


@pytest.fixture
def paused_garbage_collector():
    """Python discards an interrupt that arrives inside a weakref callback, as of an old thread."""
    gc.collect()
    gc.disable()
    yield
    gc.enable()
