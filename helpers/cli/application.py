"""The command's entry point. The libraries are imported lazily, so that `--help` loads none."""

import atexit
import gc
import io
import sys

import typer

from ..core.errors import InputError
from . import course_commands, grading_commands, modeling_commands
from .flags import create_flag_formatter

# At the default threshold, a large command spends a second rescanning the libraries' objects.
GC_THRESHOLD = 100_000

app = typer.Typer(
    help="Shrinklab: a course on ridge, lasso and elastic-net GLMs, and the tools around it.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command("start")(course_commands.start_course)
app.command("tune")(modeling_commands.tune_model)
app.command("predict")(modeling_commands.predict_rows)
app.command("exercises")(grading_commands.list_exercises)
app.command("assign")(grading_commands.create_assignment)
app.command("grade")(grading_commands.grade_submissions)
app.command("gradescope")(grading_commands.create_autograder)
app.command("html")(course_commands.build_website)
app.command("refresh")(course_commands.refresh_notebooks)


def main() -> None:
    """Run a command. Invalid input and file errors give one message, not a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected output on Windows has an encoding without Greek letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    gc.set_threshold(GC_THRESHOLD)
    atexit.register(gc.freeze)
    try:
        app()
    except InputError as error:
        commands = typer.main.get_group(app).commands.values()
        sys.exit(f"Error: {error.render(create_flag_formatter(commands))}")
    except OSError as error:
        if error.filename:
            sys.exit(f"Error: can't use {error.filename}: {error.strerror}.")
        sys.exit(f"Error: {error}")
