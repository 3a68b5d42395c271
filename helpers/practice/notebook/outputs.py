"""Publishing of cell outputs. Outside IPython, every function here does nothing."""

import sys
from collections.abc import Mapping

lazy from IPython import InteractiveShell, get_ipython

from ..grading import Verdict
from ..rendering import NEUTRAL_COLOR, WARNING_COLOR, render_card, render_markdown, render_verdict

type MimeBundle = Mapping[str, object]


class Note(str):
    """A hint or a solution: a Markdown string that a notebook displays as a card."""

    @property
    def html(self) -> str:
        """The card's HTML."""
        return render_card(render_markdown(self), NEUTRAL_COLOR)

    def _ipython_display_(self) -> None:
        _publish_unless_duplicate(self)


# What `publish_result` has published, under the execution count of the cell that did so.
_published_results: dict[int, list[Note | Verdict]] = {}


def get_shell() -> InteractiveShell | None:
    """Return the running IPython shell, without importing IPython if none can be running."""
    return get_ipython() if "IPython" in sys.modules else None


def get_cell_id() -> str | None:
    """Return the id of the running cell, if the front end sent one."""
    request = getattr(get_shell(), "parent_header", None) or {}
    return request.get("metadata", {}).get("cellId")


def find_variable_name(value: object) -> str | None:
    """Return the name of a variable in the notebook that refers to `value`."""
    shell = get_shell()
    variables = shell.user_ns if shell else {}
    # IPython stores recent cell values under names that start with an underscore.
    names = (name for name in variables if variables[name] is value and not name.startswith("_"))
    return next(names, None)


def publish_output(data: MimeBundle, metadata: Mapping[str, object] | None = None) -> None:
    """Add a `display_data` output to the running cell."""
    if shell := get_shell():
        shell.display_pub.publish(data=data, metadata=metadata)


def publish_warning(markdown: str) -> None:
    html = render_card(render_markdown(markdown), WARNING_COLOR)
    publish_output({"text/html": html, "text/plain": markdown})


def publish_result(
    result: Note | Verdict,
    extra_data: MimeBundle | None = None,
    metadata: Mapping[str, object] | None = None,
) -> None:
    """Display `result` now, and not a second time if it is also the value of the cell."""
    shell = get_shell()
    if shell is None:
        return
    publish_output({**_create_bundle(result), **(extra_data or {})}, metadata)
    if shell.execution_count not in _published_results:
        _published_results.clear()
    _published_results.setdefault(shell.execution_count, []).append(result)
    # A `Verdict` has no display method, so that grading stays independent of IPython.
    if formatters := shell.display_formatter:
        formatters.ipython_display_formatter.for_type(Verdict, _publish_unless_duplicate)


def _publish_unless_duplicate(result: Note | Verdict) -> None:
    shell = get_shell()
    published_results = _published_results.get(shell.execution_count, []) if shell else []
    for index, published_result in enumerate(published_results):
        if published_result is result:
            del published_results[index]
            return
    publish_output(_create_bundle(result))


def _create_bundle(result: Note | Verdict) -> MimeBundle:
    html = result.html if isinstance(result, Note) else render_verdict(result)
    return {"text/html": html, "text/plain": str(result)}
