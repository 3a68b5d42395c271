"""The list of the course's exams."""

import pandas as pd

from .paper import EXAM_KEYS, get_paper


def list_exams() -> pd.DataFrame:
    """List the practice exams and the timed mock exams.

    Returns
    -------
    pandas.DataFrame
        Indexed by name, with each exam's "title", "points", "written points" and "minutes". Only
        a mock has minutes. Start one with `h.start_exam`, and open a practice exam in `exercises`.
    """
    rows = {}
    for key in EXAM_KEYS:
        paper = get_paper(key)
        exercises = [part.exercise for _, _, part in paper.iterate_parts()]
        written_points = sum(exercise.points for exercise in exercises if exercise.is_written)
        rows[key] = paper.title, paper.total_points, written_points, paper.duration_minutes
    columns = ["title", "points", "written points", "minutes"]
    table = pd.DataFrame.from_dict(rows, orient="index", columns=columns)
    return table.astype({"minutes": "Int64"}).rename_axis("name")
