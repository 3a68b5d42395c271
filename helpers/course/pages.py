"""Recognition of the HTML pages that extend templates/page.html."""

from pathlib import Path

GENERATOR_TAG = b'<meta name="generator" content="Shrinklab">'


def is_generated_page(path: Path) -> bool:
    """Return whether Shrinklab wrote the page at `path`, and so may replace or delete it."""
    return path.is_file() and GENERATOR_TAG in path.read_bytes()
