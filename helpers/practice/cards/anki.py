"""The cards as a text file with the headers that Anki 2.1.54 and later read."""

import csv
import io
from pathlib import Path

from ...core.errors import InputError
from ...core.files import CHOOSE_OTHER_OUTPUT_HINT, OutputWriter
from ...core.typing import FilePath
from .deck import list_cards

# There is no GUID column, since Anki's manual advises matching notes by their first field.
ANKI_FILE_HEADER = "#separator:Tab\n#html:false\n#notetype:Basic\n#deck:Shrinklab\n#tags column:3\n"


def format_anki_file() -> str:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter="\t", lineterminator="\n").writerows(
        (card.question, f"{card.answer} ({card.section})", f"lesson-{card.section.lesson}")
        for card in list_cards()
    )
    return ANKI_FILE_HEADER + buffer.getvalue()


def export_cards(file: FilePath = "shrinklab-cards.txt") -> str:
    """Write the recall cards to a file for Anki's *File > Import*.

    Each card is tagged with its lesson, as in ``lesson-06``. Importing a later release's file
    updates the answers and keeps your review history.

    Parameters
    ----------
    file : str or path-like, default "shrinklab-cards.txt"
        The file to write. An existing file with other content is never replaced.

    Returns
    -------
    str
        What was written, and where.
    """
    path, content, writer = Path(file).expanduser(), format_anki_file().encode(), OutputWriter()
    if writer.read_for_update(path) not in (None, content):
        message = f"{path} exists with other content, which would be lost."
        raise InputError(message, parameter="file", value=path, hint=CHOOSE_OTHER_OUTPUT_HINT)
    writer.write({path: content})
    return f"Wrote {len(list_cards())} cards to {path.resolve()}."
