"""The scripts and the style sheet of this package that the website loads too."""

from pathlib import Path

BROWSER_FILES = tuple(
    Path(__file__).parent / name
    for name in ("answers/grading.js", "exams/player.js", "exams/player.css")
)
