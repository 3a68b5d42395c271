"""Reading of a data frame that R's `save` or `saveRDS` wrote. No R code is run."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
lazy import polars as pl
lazy from rdata.conversion import SimpleConverter
lazy from rdata.parser import RObject, RObjectType, parse_data

from ..core.errors import InputError
from ..core.messages import Parameter
from ..core.validation import format_suggestion
from .compression import decompress_bytes, get_compression_format
from .layout import check_column_names
from .raw_table import MAX_TEXT_BYTES, UNNAMED_COLUMN, RawTable, check_size
from .typed_tables import check_shape, create_column_type_error, create_raw_table

R_SUFFIXES = frozenset({".rda", ".rdata", ".rds"})
MICROSECONDS_PER_SECOND = 1_000_000
INTEGER64_MISSING = np.iinfo(np.int64).min

type Attributes = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class RDataFrame:
    """A data frame's columns as rdata converts them, and its R attributes."""

    columns: Mapping[str, object]
    attributes: Attributes


def read_r_file(path: Path, frame_name: str | None, encoding: str | None) -> RawTable:
    """Return the cells of the named data frame, or else of the only one, as text."""
    frame = _select_frame(_read_object(path, encoding), frame_name)
    names = [str(name) for name in frame.attributes.get("names", ())]
    check_column_names(names)
    columns = [_convert_column(name, frame.columns[name]) for name in names]
    check_shape(len(columns[0]) if columns else 0, len(columns))
    row_names = frame.attributes["row.names"]
    if not np.ma.is_masked(row_names):  # R stores the automatic names 1 to n as NA and n.
        names, columns = [UNNAMED_COLUMN, *names], [_convert_vector(row_names), *columns]
    return create_raw_table(names, columns)


def _read_object(path: Path, encoding: str | None) -> object:
    check_size(path.stat().st_size, MAX_TEXT_BYTES, "bytes")
    content = path.read_bytes()
    # rdata would decompress without a limit.
    if format_name := get_compression_format(content):
        content = decompress_bytes(content, format_name)
    if get_compression_format(content):
        raise InputError("It is compressed twice.", hint="Decompress it once.")
    constructors: dict[str | bytes, Callable[..., object]] = {
        "data.frame": RDataFrame,
        "factor": _convert_factor,
        "Date": _convert_dates,
        "POSIXct": _convert_times,
        "integer64": _convert_integer64,
    }
    converter = SimpleConverter(constructors, default_encoding=encoding or "utf_8")
    try:
        # rdata warns of each class without a constructor, such as a tibble's.
        with warnings.catch_warnings(action="ignore"):
            root = parse_data(content).object
            if root.info.type is not RObjectType.LIST:
                return converter.convert(root)
            return {
                converter.convert(tag): converter.convert(item)
                for tag, item in _iterate_list_objects(root)
            }
    except Exception as error:  # rdata has no exception class: damage raises many built-in ones.
        message = f"It can't be opened as an R data file ({type(error).__name__}: {error})."
        hint = "In R, save the data frame alone with saveRDS()."
        raise InputError(message, hint=hint) from None


def _iterate_list_objects(workspace: RObject) -> Iterator[tuple[RObject, RObject]]:
    """Yield the name and value of each list. rdata fails to convert some other objects."""
    node = workspace
    while node.tag is not None:
        name, (item, node) = node.tag, node.value
        if item.info.type is RObjectType.VEC:
            yield name, item


def _select_frame(content: object, frame_name: str | None) -> RDataFrame:
    if isinstance(content, RDataFrame) and frame_name is None:
        return content
    if isinstance(content, RDataFrame):
        message = "It holds one data frame, which has no name."
        hint = t"Leave {Parameter('sheet')} out."
        raise InputError(message, parameter="sheet", value=frame_name, hint=hint)
    objects = content if isinstance(content, dict) else {}
    frames_by_name = {
        str(name): item for name, item in objects.items() if isinstance(item, RDataFrame)
    }
    if not frames_by_name:
        raise InputError("It holds no data frame.", hint="In R, convert it with as.data.frame().")
    if frame_name is None and len(frames_by_name) > 1:
        choices_text = ", ".join(map(repr, frames_by_name))
        hint = t"Choose one with {Parameter('sheet')}: {choices_text}."
        raise InputError("It has several data frames.", parameter="sheet", hint=hint)
    if frame_name is not None and frame_name not in frames_by_name:
        raise InputError(
            f"It has no data frame {frame_name!r}.",
            parameter="sheet",
            value=frame_name,
            hint=format_suggestion(frame_name, frames_by_name),
        )
    return frames_by_name[frame_name or next(iter(frames_by_name))]


def _convert_column(name: str, values: object) -> pl.Series:
    if isinstance(values, pl.Series):
        return values
    if not hasattr(values, "__array__"):
        raise create_column_type_error(name)
    array = np.asanyarray(values)
    # A matrix of one column, as scale() returns, is a vector.
    if array.size != len(array) or array.dtype.kind == "c":
        raise create_column_type_error(name)
    if array.dtype.kind in "SO" and any(isinstance(value, bytes) for value in array.flat):
        hint = t"Give {Parameter('encoding')}, such as 'cp1252'."
        raise InputError(f"Column {name!r} is not in UTF-8.", parameter="encoding", hint=hint)
    return _convert_vector(array.ravel())


def _convert_vector(values: np.ndarray) -> pl.Series:
    """Return an R vector with null for NA, which rdata masks or, among text, gives as None."""
    array = np.asanyarray(values)
    if array.dtype.kind in "OU":
        texts = [None if text is None else str(text) for text in array.tolist()]
        return pl.Series(texts, dtype=pl.String)
    missing_positions = np.flatnonzero(np.ma.getmaskarray(array))
    return pl.Series(np.array(np.ma.getdata(array))).scatter(missing_positions, None)


def _convert_factor(codes: np.ndarray, attributes: Attributes) -> object:
    levels = np.array([None, *attributes["levels"]], dtype=object)
    return levels[np.nan_to_num(np.ma.filled(np.asanyarray(codes), 0)).astype(int)]


def _convert_dates(days: np.ndarray, attributes: Attributes) -> pl.Series:
    return _convert_vector(days).floor().cast(pl.Int32, strict=False).cast(pl.Date)


def _convert_times(seconds: np.ndarray, attributes: Attributes) -> pl.Series:
    """Return the clock times that R displays in the vector's time zone, or else in UTC."""
    microseconds = _convert_vector(seconds).cast(pl.Float64) * MICROSECONDS_PER_SECOND
    times = microseconds.round().cast(pl.Int64, strict=False).cast(pl.Datetime("us", "UTC"))
    time_zone = str(attributes.get("tzone", [""])[0]) or "UTC"
    return times.dt.convert_time_zone(time_zone).dt.replace_time_zone(None)


def _convert_integer64(values: np.ndarray, attributes: Attributes) -> pl.Series:
    """Return the integers that the package bit64 stores in the bits of doubles."""
    return pl.Series(np.asarray(values).view(np.int64)).replace(INTEGER64_MISSING, None)
