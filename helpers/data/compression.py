"""Decompression that stops at the limit on a file's size."""

import io
import zlib
from collections.abc import Callable
from compression import bz2, gzip, lzma, zstd

from ..core.errors import InputError
from .raw_table import MAX_TEXT_BYTES, check_size

BLOCK_BYTES = 1 << 24
FORMAT_BY_SIGNATURE = {
    b"\x1f\x8b": "gzip",
    b"BZh": "bzip2",
    b"\xfd7zXZ\0": "xz",
    b"\x28\xb5\x2f\xfd": "zstd",
}
OPENER_BY_FORMAT: dict[str, Callable[..., io.BufferedIOBase]] = {
    "gzip": gzip.open,
    "bzip2": bz2.open,
    "xz": lzma.open,
    "zstd": zstd.open,
}


def get_compression_format(content: bytes) -> str | None:
    """Return the format whose signature starts `content`, or None."""
    formats = (name for prefix, name in FORMAT_BY_SIGNATURE.items() if content.startswith(prefix))
    return next(formats, None)


def decompress_bytes(content: bytes, format_name: str) -> bytes:
    """Return the decompressed `content`, or raise if it is damaged or exceeds the limit."""
    buffer = io.BytesIO()
    try:
        with OPENER_BY_FORMAT[format_name](io.BytesIO(content)) as file:
            while block := file.read(BLOCK_BYTES):
                buffer.write(block)
                check_size(buffer.tell(), MAX_TEXT_BYTES, "bytes when decompressed")
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
        message = f"It is not a complete {format_name} file ({error})."
        raise InputError(message, hint="Copy it again.") from None
    return buffer.getvalue()
