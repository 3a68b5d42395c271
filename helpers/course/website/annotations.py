"""The cell tags and the cell metadata with which a notebook describes its page."""

from nbformat import NotebookNode
from pydantic import ConfigDict, ValidationError

from ...core.errors import InputError
from ...core.serialization import Schema, describe_validation_error

JUPYTER_ONLY_TAG = "jupyter-only"
NEEDS_SOLUTIONS_TAG = "needs-solutions"
SHOW_CODE_TAG = "show-code"
SOLUTION_TAG = "solution"
COURSE_OUTLINE_TAG = "course-outline"


class Replacement(Schema):
    old: str
    new: str


class WebsiteMetadata(Schema):
    """The "website" entry of a cell's metadata.

    Attributes
    ----------
    source : str or None
        Text that the page shows instead of the cell's.
    replace : list of Replacement
        Passages that differ on the page. Each must occur exactly once in the cell.
    without_solutions : list of Replacement
        Further replacements, which only a build without the solutions makes.
    states : list of dict
        The states of the cell's explorer that the lesson cites, as changes to its opening state.
    """

    model_config = ConfigDict(extra="forbid")

    source: str | None = None
    replace: list[Replacement] = []
    without_solutions: list[Replacement] = []
    states: list[dict[str, int | float | str]] = []


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def read_website_metadata(cell: NotebookNode) -> WebsiteMetadata:
    try:
        return WebsiteMetadata.model_validate(cell.metadata.get("website", {}))
    except ValidationError as error:
        reason = describe_validation_error(error)
        message = f'The "website" metadata of cell {cell.id} is invalid: {reason}.'
        raise InputError(message, value=cell.id) from None


def list_website_cells(notebook: NotebookNode, *, solutions: bool = True) -> list[NotebookNode]:
    """Return copies of the cells that the page shows, with the page's text as their source."""
    return [
        NotebookNode(cell, source=_get_website_source(cell, solutions))
        for cell in notebook.cells
        if not has_tag(cell, JUPYTER_ONLY_TAG)
        and (solutions or not has_tag(cell, NEEDS_SOLUTIONS_TAG))
    ]


def _get_website_source(cell: NotebookNode, solutions: bool) -> str:
    metadata = read_website_metadata(cell)
    source = cell.source if metadata.source is None else metadata.source
    for replacement in metadata.replace + ([] if solutions else metadata.without_solutions):
        if (count := source.count(replacement.old)) != 1:
            raise InputError(
                f"Cell {cell.id} contains {replacement.old!r} {count} times, instead of once.",
                value=replacement.old,
                hint='Update "website" in the metadata of that cell.',
            )
        source = source.replace(replacement.old, replacement.new)
    return source
