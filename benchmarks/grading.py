"""Grading a class of distinct learners, against executing their notebooks one after another."""

import json
import random
import subprocess
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import nbformat
from nbclient import NotebookClient

from benchmarks.commands import SHRINKLAB
from helpers.classroom import write_assignment
from helpers.course import create_kernel_manager
from helpers.practice import list_exercises
from tests.classroom.factories import (
    create_answered_notebook,
    get_correct_answer,
    read_csv_rows,
    serialize_notebook,
)


def list_workloads():
    """Return items and class sizes. Lesson 01 is all by hand; 06 and 10 have fitted analyses."""
    sampled_ids = random.Random(1).sample([exercise.id for exercise in list_exercises()], 10)
    return {
        "Lesson 01": (["01"], [500, 5000]),
        "Lesson 06": (["06"], [500]),
        "Lesson 10": (["10"], [500]),
        "Ten from the whole bank": (sampled_ids, [500]),
    }


def write_submissions_zip(directory, learner_count):
    """Write a zip of notebooks, in which a third of the answers are known mistakes."""
    generator = random.Random(learner_count)

    def choose_answer(question):
        wrong_answers = list(question.mistakes.values())
        return (
            generator.choice(wrong_answers)
            if wrong_answers and generator.random() < 1 / 3
            else get_correct_answer(question)
        )

    with ZipFile(directory / f"{learner_count}.zip", "w", ZIP_DEFLATED) as archive:
        for number in range(learner_count):
            notebook = create_answered_notebook(
                directory / "hw.ipynb", f"s{learner_count}-{number}", default=choose_answer
            )
            archive.writestr(f"learner_{number}_1_hw.ipynb", serialize_notebook(notebook))
    return directory / f"{learner_count}.zip"


def time_grading(directory, learner_count):
    """Time the whole command, from start-up to the last feedback page."""
    output_directory = directory / f"graded-{learner_count}"
    arguments = [
        "grade",
        write_submissions_zip(directory, learner_count),
        "--assignment",
        directory / "hw.json",
        "--out",
        output_directory,
    ]
    start = time.perf_counter()
    subprocess.run([*SHRINKLAB, *arguments], check=True, capture_output=True)
    seconds = time.perf_counter() - start
    assert [row["status"] for row in read_csv_rows(output_directory / "grades.csv")] == [
        "ok"
    ] * learner_count
    assert len(list(output_directory.glob("feedback/*.html"))) == learner_count
    return seconds


def time_execution(directory, learner):
    """Time one notebook in a new kernel, without grading."""
    notebook = nbformat.reads(
        json.dumps(create_answered_notebook(directory / "hw.ipynb", learner)), as_version=4
    )
    start = time.perf_counter()
    client = NotebookClient(notebook, create_kernel_manager())
    client.execute(cwd=directory, stderr=subprocess.DEVNULL, cleanup_kc=True)
    return time.perf_counter() - start


def main():
    print("| Assignment | Learners | Grading (s) | Executing one (s) | Times faster |")
    print("|---|--:|--:|--:|--:|")
    for name, (items, learner_counts) in list_workloads().items():
        with TemporaryDirectory() as temporary_directory:
            directory = Path(temporary_directory)
            write_assignment("hw", items, directory)
            execution_seconds = median(
                time_execution(directory, f"e{number}") for number in range(5)
            )
            for learner_count in learner_counts:
                seconds = time_grading(directory, learner_count)
                ratio = execution_seconds * learner_count / seconds
                cells = f"{learner_count:,} | {seconds:.1f} | {execution_seconds:.2f} | {ratio:.0f}"
                print(f"| {name} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
