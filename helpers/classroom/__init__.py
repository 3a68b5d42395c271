"""Assignments, grading, feedback pages and gradebook exports."""

lazy from .exercise_list import format_exercise_list
lazy from .gradescope import write_autograder
lazy from .grading import grade_submissions
lazy from .handouts import write_assignment

__all__ = [
    "format_exercise_list",
    "grade_submissions",
    "write_assignment",
    "write_autograder",
]
