"""The course's Jupyter configuration: this environment's Python, on loopback, with no network."""

from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
lazy from jupyterlab.labapp import LabApp

START_NOTEBOOK = "notebooks/00_start_here.ipynb"
WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"
WIDGET_PLACEHOLDER = {"text/plain": "Run this cell to use its controls."}
KERNELSPEC = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
ANNOUNCEMENTS_EXTENSION = "@jupyterlab/apputils-extension:announcements"


class NativeKernelSpecManager(KernelSpecManager):
    """Ignores installed kernel specs, so that `python3` is always the running interpreter."""

    def _kernel_dirs_default(self) -> list[str]:
        return []

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        spec = super().get_kernel_spec(kernel_name)
        # Importing registers the syntax hints, which a syntax error in the first cell needs.
        spec.argv = [*spec.argv, "--IPKernelApp.exec_lines=__import__('helpers')"]
        return spec


def create_kernel_manager() -> AsyncKernelManager:
    """Return a manager whose kernel uses the interpreter that Shrinklab is installed in."""
    return AsyncKernelManager(kernel_name="python3", kernel_spec_manager=NativeKernelSpecManager())


def remove_widget_outputs(cell: dict[str, Any]) -> None:
    """Reduce each widget output of `cell` to its static figure, or to `WIDGET_PLACEHOLDER`."""
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        if data.pop(WIDGET_MIME_TYPE, None) and not data.keys() & {"text/html", "image/png"}:
            output["data"] = dict(WIDGET_PLACEHOLDER)


def remove_widgets_before_save(model: dict[str, Any], **_: object) -> None:
    """Pre-save hook. A widget saved without its state reopens as "Error displaying widget"."""
    if model["type"] == "notebook" and "widgets" not in model["content"]["metadata"]:
        for cell in model["content"]["cells"]:
            remove_widget_outputs(cell)


def disable_announcements(handler: object, page_config: dict[str, Any]) -> dict[str, Any]:
    """Page-config hook. JupyterLab asks whether to fetch news even if `news_url` is None."""
    disabled_extensions = [*page_config.get("disabledExtensions", []), ANNOUNCEMENTS_EXTENSION]
    return page_config | {"disabledExtensions": disabled_extensions}


def run_jupyterlab(directory: Path) -> None:
    """Serve `directory` on loopback, with token authentication, until the user quits."""
    LabApp.initialize_server(
        argv=[
            f"--ServerApp.root_dir={directory.resolve()}",
            "--ServerApp.ip=127.0.0.1",
            "--ServerApp.allow_root=True",  # root is the only account in many containers
            f"--ServerApp.kernel_spec_manager_class={__name__}.NativeKernelSpecManager",
            f"--ContentsManager.pre_save_hook={__name__}.remove_widgets_before_save",
            f"--LabApp.default_url=/lab/tree/{START_NOTEBOOK}",
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
        ],
        tornado_settings={"page_config_hook": disable_announcements},
    ).start()
