"""Build the wheel, install it outside the checkout, and run its main commands.

python .ci/check_wheel.py UV [PYTHON_VERSION]
"""

import csv
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
RUN_LESSON_CODE = """
import nbclient, nbformat
lesson = nbformat.read("course/notebooks/03_lambda_and_alpha.ipynb", 4)
nbclient.execute(lesson, cwd="course/notebooks")
"""


def check_installation(scripts_directory, directory):
    """Install the course, build the website, run a lesson and grade a notebook."""
    environment = os.environ | {"PATH": f"{scripts_directory}{os.pathsep}{os.environ['PATH']}"}

    def run_program(program, *arguments):
        command = [shutil.which(program, path=scripts_directory), *arguments]
        subprocess.run(command, cwd=directory, env=environment, check=True)

    run_program("shrinklab", "start", "course", "--no-launch")
    for subdirectory in ("notebooks", "exercises", "solutions"):
        expected, installed = (
            {path.name for path in (root / subdirectory).glob("*.ipynb")}
            for root in (CHECKOUT, directory / "course")
        )
        assert installed == expected, f"{subdirectory}: {installed ^ expected}"
    run_program("shrinklab", "html", "--out", "website", "--lesson", "16")
    run_program("python", "-c", RUN_LESSON_CODE)

    (directory / "class submissions").mkdir()
    shutil.copy(directory / "course/solutions/01_rmse.ipynb", directory / "class submissions")
    run_program("shrinklab", "grade", "class submissions", "--out", "marks")
    with (directory / "marks/grades.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert float(row["score"]) == float(row["max_score"]) > 0, row


def main(uv, python=sys.executable):
    with tempfile.TemporaryDirectory(prefix="Zoë's café ") as name:
        directory = Path(name)
        subprocess.run([uv, "build", "-q", "-o", directory, CHECKOUT], check=True)
        subprocess.run([uv, "venv", "-q", "-p", python, directory / "env"], check=True)
        wheel = next(directory.glob("*.whl"))
        subprocess.run([uv, "pip", "install", "-q", "-p", directory / "env", wheel], check=True)
        check_installation(directory / "env" / ("Scripts" if os.name == "nt" else "bin"), directory)
    print("The wheel works.")


if __name__ == "__main__":
    main(*sys.argv[1:])
