"""File names derived from text that users typed."""

import os
import re
import sys

MAX_STEM_LENGTH = 50
WINDOWS_DEVICE_PATTERN = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


def sanitize_file_stem(text: str) -> str:
    """Return a stem that is valid on every platform and contains no path separator or dot."""
    encodable_text = os.fsdecode(text.encode(sys.getfilesystemencoding(), errors="replace"))
    stem = re.sub(r"[^\w-]+", "_", encodable_text).strip("_-")[:MAX_STEM_LENGTH] or "unnamed"
    return f"{stem}_" if WINDOWS_DEVICE_PATTERN.fullmatch(stem) else stem
