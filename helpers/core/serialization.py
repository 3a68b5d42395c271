"""Versioned JSON files, each validated against an explicit schema."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ConfigDict, PositiveInt, ValidationError

from .errors import InputError
from .messages import MessageLike

MAX_FILE_BYTES = 100_000_000


class Schema(BaseModel):
    """Base class of stored records. Field names are stored keys, and no value is coerced."""

    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False, defer_build=True)


class _Header(Schema):
    format: str
    version: PositiveInt


@dataclass(frozen=True)
class FileFormat[S: Schema]:
    """A JSON file that begins with the keys "format" and "version".

    Attributes
    ----------
    name : str
        The file's "format" is "shrinklab-" and this name.
    schemas : mapping of int to type
        The schema of each version's other keys. A released version is never changed or removed.
    hint : str or Message
        What the user should do about a file that is damaged or of another format.
    """

    name: str
    schemas: Mapping[int, type[S]]
    hint: MessageLike

    def serialize(self, document: S) -> str:
        """Return the file's text, under the version whose schema is the type of `document`."""
        version_by_schema = {schema: version for version, schema in self.schemas.items()}
        header = {"format": f"shrinklab-{self.name}", "version": version_by_schema[type(document)]}
        content = header | document.model_dump(mode="json", by_alias=True)
        return json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False) + "\n"

    def load(self, path: Path) -> S:
        """Read and validate the file at `path`."""
        try:
            with path.open("rb") as file:
                content = file.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            message = f"The {self.name} file {path} can't be read: {error.strerror}."
            raise InputError(message, value=path) from None
        if len(content) > MAX_FILE_BYTES:
            message = f"The {self.name} file {path} is larger than {MAX_FILE_BYTES:,} bytes."
            raise InputError(message, value=path, hint=self.hint)
        return self.parse(content, path)

    def parse(self, content: bytes, source: Path | str) -> S:
        """Validate `content`. `source` names the file in error messages."""
        try:
            # Notepad and PowerShell can save UTF-16 or add a byte-order mark.
            text = content.decode(json.detect_encoding(content))
            header = _Header.model_validate_json(text)
        except UnicodeDecodeError, ValidationError:
            header = None
        if header is None or header.format != f"shrinklab-{self.name}":
            message = f"{source} is not a Shrinklab {self.name} file, or is damaged."
            raise InputError(message, value=source, hint=self.hint)
        if header.version not in self.schemas:
            message = f"{source} has format version {header.version}, from a newer Shrinklab."
            raise InputError(message, value=source, hint="Upgrade to open it.")
        try:
            return self.schemas[header.version].model_validate_json(text)
        except ValidationError as error:
            raise self.create_corrupt_file_error(source, describe_validation_error(error)) from None

    def create_corrupt_file_error(self, source: Path | str, reason: str) -> InputError:
        """Return the error for a file of this format whose content is invalid for `reason`."""
        message = f"The {self.name} file {source} is damaged: {reason}."
        return InputError(message, value=source, hint=self.hint)


def describe_validation_error(error: ValidationError) -> str:
    """Return the first failure in `error` as "key.path (reason)"."""
    failure = error.errors()[0]
    return f"{'.'.join(map(str, failure['loc'])) or 'its content'} ({failure['msg']})"
