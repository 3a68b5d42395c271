"""The commands that install, publish and regenerate the course."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

lazy from .. import course


def start_course(
    directory: Annotated[
        Path | None,
        Argument(metavar="[DIR]", help="Your course directory.  [default: ~/shrinklab-course]"),
    ] = None,
    launch: Annotated[bool, Option(help="Open JupyterLab.")] = True,
    solutions: Annotated[bool, Option(help="Copy the worked solutions too.")] = True,
    update: Annotated[
        bool, Option("--update", help="Get newer versions, and keep your copies in DIR/earlier.")
    ] = False,
) -> None:
    """Copy the course to a directory of your own, and open it."""
    course.start_course(directory, launch=launch, solutions=solutions, update=update)


def build_website(
    output_directory: Annotated[
        Path, Option("--out", metavar="DIR", help="Where to write the website.")
    ] = Path("shrinklab-html"),
    solutions: Annotated[bool, Option(help="Include the worked solutions.")] = True,
    lessons: Annotated[
        list[str] | None,
        Option(
            "--lesson",
            metavar="NUMBER",
            help="For a quick preview, run only this lesson. Repeat it for more.  [default: all]",
        ),
    ] = None,
) -> None:
    """Build the study website, which needs only a browser."""
    print(course.build_website(output_directory, solutions=solutions, lessons=lessons))


def refresh_notebooks(
    notebooks: Annotated[
        list[Path] | None,
        Argument(metavar="[NOTEBOOK]...", help="[default: all of notebooks/ and solutions/]"),
    ] = None,
) -> None:
    """For authors: run notebooks again and regenerate exercises/."""
    course.refresh_notebooks(notebooks or [])
