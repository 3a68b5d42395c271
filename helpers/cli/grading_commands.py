"""The commands for instructors: assigning and grading."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

lazy from .. import classroom


def list_exercises(
    lessons: Annotated[
        list[str] | None, Argument(metavar="[LESSON]...", help="Lesson numbers.  [default: all]")
    ] = None,
) -> None:
    """List the exercises that can be assigned."""
    print(classroom.format_exercise_list(lessons or []))


def create_assignment(
    name: Annotated[str, Argument(help="The assignment's name. It changes everyone's numbers.")],
    items: Annotated[
        list[str],
        Argument(
            metavar="ITEM...",
            help="Lesson numbers or exercise ids, with points after '=': 01 rmse-by-hand=3",
        ),
    ],
    output_directory: Annotated[
        Path, Option("--out", metavar="DIR", help="Where to write the two files.")
    ] = Path(),
    hints: Annotated[bool, Option(help="Let learners see hints.")] = True,
    solutions: Annotated[bool, Option(help="Let learners see worked solutions.")] = False,
    verdicts: Annotated[bool, Option(help="Tell learners at once if they are right.")] = False,
) -> None:
    """Make a notebook to hand out, and a file to grade it with."""
    print(
        classroom.write_assignment(
            name, items, output_directory, hints=hints, solutions=solutions, verdicts=verdicts
        )
    )


def grade_submissions(
    submissions: Annotated[Path, Argument(help="A directory, a zip or one notebook.")],
    output_directory: Annotated[
        Path, Option("--out", metavar="DIR", help="Where to write marks and feedback.")
    ],
    assignment: Annotated[
        Path | None,
        Option(metavar="FILE", help="From `assign`. Without it, the course's own exercises."),
    ] = None,
    roster: Annotated[
        Path | None, Option(metavar="FILE", help="The class list, as CSV or Excel.")
    ] = None,
    id_column: Annotated[
        str | None, Option(metavar="NAME", help="The roster's column of learner ids.")
    ] = None,
    marks: Annotated[
        Path | None,
        Option(metavar="FILE", help="Marks for written answers.  [default: DIR/marks.csv]"),
    ] = None,
    canvas: Annotated[bool, Option("--canvas", help="Write a Canvas gradebook file.")] = False,
    moodle: Annotated[bool, Option("--moodle", help="Write a Moodle gradebook file.")] = False,
    rerun: Annotated[
        bool,
        Option(
            "--rerun",
            help="First execute the notebooks that were saved without outputs. "
            "This runs learners' code with your rights, on your computer.",
        ),
    ] = False,
    time_limit: Annotated[
        float, Option(metavar="SECONDS", min=1, help="For each notebook under --rerun.")
    ] = 120,
    memory_limit: Annotated[
        int, Option(metavar="MB", min=100, help="For each notebook under --rerun.")
    ] = 2000,
) -> None:
    """Mark the answers recorded in saved notebooks."""
    print(
        classroom.grade_submissions(
            submissions,
            output_directory,
            assignment=assignment,
            roster=roster,
            id_column=id_column,
            marks=marks,
            canvas=canvas,
            moodle=moodle,
            rerun=rerun,
            time_limit=time_limit,
            memory_limit=memory_limit,
        )
    )


def create_autograder(
    assignment: Annotated[Path, Argument(help="The file that `assign` wrote for you.")],
    output_path: Annotated[Path, Option("--out", metavar="FILE", help="The zip to write.")] = Path(
        "autograder.zip"
    ),
) -> None:
    """Make a Gradescope autograder for an assignment."""
    print(classroom.write_autograder(assignment, output_path))
