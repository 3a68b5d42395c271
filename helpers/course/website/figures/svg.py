"""Drawing matplotlib artists as SVG layers, which stack to form an image."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache

import matplotlib
from matplotlib.artist import Artist
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure

POINTS_PER_INCH = 72
NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
# Numbers below 10 include scale factors and opacities, which need all their digits.
EXCESS_DIGITS = re.compile(r"(?<=\d\d\.\d)\d+")
SVG_END_TAG = "</svg>"


@dataclass(frozen=True)
class SvgImage:
    """An SVG document, with the size in CSS pixels at which it was designed."""

    content: str
    width: int
    height: int


@contextmanager
def use_svg_units(figure: Figure) -> Iterator[None]:
    """Compute the layout of `figure` once, and measure it in points as `render_layer` requires."""
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    dpi, figure.dpi = figure.dpi, POINTS_PER_INCH
    try:
        # A fixed salt gives equal drawings equal ids, so that they can share one layer.
        with matplotlib.rc_context({"svg.hashsalt": "shrinklab"}):
            yield
    finally:
        figure.dpi = dpi


def render_layer(figure: Figure, artist: Artist) -> str:
    """Return the SVG elements of `artist`. If it is `figure`, animated artists are omitted."""
    buffer = io.StringIO()
    renderer = RendererSVG(*figure.bbox.size, buffer, metadata=NO_METADATA)
    header_length = buffer.tell()
    artist.draw(renderer)
    renderer.finalize()
    return _minify_elements(buffer.getvalue()[header_length:].rstrip().removesuffix(SVG_END_TAG))


@lru_cache(maxsize=256)  # most layers are the same as in a recent frame
def _minify_elements(elements: str) -> str:
    return EXCESS_DIGITS.sub("", " ".join(elements.split()))


def format_start_tag(figure: Figure) -> str:
    """Return the tag that precedes the layers of `figure`."""
    width, height = figure.get_size_inches() * POINTS_PER_INCH
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'viewBox="0 0 {width:g} {height:g}" stroke-linejoin="round">'
    )


def stack_layers(figure: Figure, layers: Iterable[str]) -> SvgImage:
    width, height = figure.get_size_inches() * figure.dpi
    content = format_start_tag(figure) + "".join(layers) + SVG_END_TAG
    return SvgImage(content, round(width), round(height))


def render_figure(figure: Figure) -> SvgImage:
    with use_svg_units(figure):
        layer = render_layer(figure, figure)
    return stack_layers(figure, [layer])
