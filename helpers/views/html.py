"""The Jinja environment of every HTML page. Values are escaped unless they are `Markup`."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

PACKAGE_DIRECTORY = Path(__file__).parents[1]


@cache
def _create_environment() -> Environment:
    return Environment(
        loader=FileSystemLoader(PACKAGE_DIRECTORY),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


def render_template(template: str, /, **context: object) -> str:
    """Render `template`, a path within the package such as "views/templates/report.html"."""
    return _create_environment().get_template(template).render(context)
