"""Readers for a stored notebook. nbval checks that its outputs are current."""

import nbformat

from helpers.course import CONTENT_DIRECTORY


def read_cells(name, cell_type, directory="notebooks"):
    notebook = nbformat.read(CONTENT_DIRECTORY / directory / f"{name}.ipynb", as_version=4)
    return [cell for cell in notebook.cells if cell.cell_type == cell_type]


def read_output_text(name, directory="notebooks"):
    """Return all stored outputs as one string, with whitespace normalized."""
    texts = [
        output.get("text") or output.data.get("text/plain", "")
        for cell in read_cells(name, "code", directory)
        for output in cell.outputs
    ]
    return " ".join(" ".join(texts).split())


def read_prose(name):
    return "\n\n".join(cell.source for cell in read_cells(name, "markdown"))
