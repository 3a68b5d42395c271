"""Capturing the outputs that a notebook would receive."""

from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display
from IPython.utils.capture import capture_output
from traitlets.config import Config

WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"


def capture_outputs(value):
    """Display `value` in a temporary IPython shell, and return its rich outputs."""
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    try:
        with capture_output() as captured:
            display(value)
    finally:
        shell.restore_sys_module_state()
        InteractiveShell.clear_instance()
    return captured.outputs
