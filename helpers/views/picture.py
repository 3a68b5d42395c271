"""A finished figure with its alt text, for a notebook, a report or an exercise."""

import base64
import io
import warnings
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from pathlib import Path
from typing import cast

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font
from matplotlib.text import Text
from PIL import Image

from ..core.files import write_files_atomically
from ..core.typing import FilePath
from ..core.validation import check_choice
from .axes import add_legend
from .style import DPI, styled
lazy from .notebook.outputs import display_figure

PNG_MIME_TYPE, SVG_MIME_TYPE = "image/png", "image/svg+xml"


def get_agg_canvas(figure: Figure) -> FigureCanvasAgg:
    return cast(FigureCanvasAgg, figure.canvas)


def copy_pixels(figure: Figure) -> Image.Image:
    """Return a copy of the canvas's buffer, without drawing."""
    return Image.fromarray(np.asarray(get_agg_canvas(figure).buffer_rgba())).convert("RGB")


def _encode_palette_png(image: Image.Image) -> bytes:
    """Encode with 256 colours, which takes a third of the size of RGB."""
    buffer = io.BytesIO()
    image.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(buffer, "png")
    return buffer.getvalue()


def _has_missing_glyphs(figure: Figure) -> bool:
    characters = {character for text in figure.findobj(Text) for character in text.get_text()}
    font = get_font(findfont("DejaVu Sans"))
    return any(
        not (character.isspace() or font.get_char_index(ord(character))) for character in characters
    )


def _encode_svg(figure: Figure) -> bytes:
    """Encode with <text> elements, so that the browser chooses a font that has the glyphs."""
    # The filter is not restored, because catch_warnings is unsafe while other threads run.
    warnings.filterwarnings("ignore", "Glyph .* missing from font", module=__name__)
    buffer = io.BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "shrinklab"}):
        figure.savefig(buffer, format="svg", metadata={"Date": None})
    return buffer.getvalue()


@dataclass(frozen=True, repr=False, eq=False)
class Picture:
    """A figure with alt text. It displays itself when it is last in a notebook cell.

    The font, DejaVu Sans, has no Chinese, Japanese or Korean characters. A figure that contains
    them is displayed as an SVG, so that the browser draws them. A PNG or a PDF omits them.

    Parameters
    ----------
    figure : matplotlib.figure.Figure
        The figure.
    title : str
        Its title.
    alt : str
        What it shows, in words and numbers.
    image : PIL.Image.Image, optional
        Pixels to use instead of drawing `figure`. An explorer passes its current frame.
    """

    figure: Figure
    title: str
    alt: str
    image: Image.Image | None = field(default=None, kw_only=True)

    @cached_property
    @styled
    def png(self) -> bytes:
        """The content of a PNG file, at the size at which a notebook displays it."""
        if self.image is not None:
            return _encode_palette_png(self.image)
        self.figure.canvas.draw()
        return _encode_palette_png(copy_pixels(self.figure))

    @cached_property
    def html(self) -> str:
        """An `<img>` element with the alt text, which needs no other file."""
        mime_type, content = self._encode_for_display()
        source = f"data:{mime_type};base64,{base64.b64encode(content).decode()}"
        return f'<img alt="{escape(self.alt)}" style="max-width:100%;height:auto" src="{source}">'

    @styled
    def save(self, file: FilePath) -> None:
        """Write the figure to a file.

        Parameters
        ----------
        file : str or path
            Its suffix selects the format, such as .png (at twice the displayed resolution), .svg
            or .pdf. An explorer's picture is a bitmap, so it can't be saved as .svg.
        """
        path = Path(file)
        if not path.suffix:
            path = path.with_suffix(".png")
        buffer = io.BytesIO()
        if self.image is None:
            suffixes = [f".{name}" for name in self.figure.canvas.get_supported_filetypes()]
            suffix = check_choice(path.suffix, suffixes, "file")
            self.figure.savefig(buffer, format=suffix.removeprefix("."), dpi=2 * DPI)
        else:
            formats = Image.registered_extensions()
            self.image.save(buffer, formats[check_choice(path.suffix, formats, "file")])
        write_files_atomically({path: buffer.getvalue()})

    def to_mimebundle(self) -> tuple[dict[str, object], dict[str, object]]:
        """Return the figure as a notebook stores it.

        Returns
        -------
        data : dict
            The image and a text fallback, by MIME type.
        metadata : dict
            The image's alt text and its width in pixels, under its MIME type.
        """
        mime_type, content = self._encode_for_display()
        text = base64.b64encode(content) if mime_type == PNG_MIME_TYPE else content
        # With no height, a viewer that narrows the image keeps its aspect ratio.
        attributes = {"alt": self.alt, "width": self.figure.canvas.get_width_height()[0]}
        return {mime_type: text.decode(), "text/plain": repr(self)}, {mime_type: attributes}

    @styled
    def _encode_for_display(self) -> tuple[str, bytes]:
        if self.image is None and _has_missing_glyphs(self.figure):
            return SVG_MIME_TYPE, _encode_svg(self.figure)
        return PNG_MIME_TYPE, self.png

    def __repr__(self) -> str:
        return f"<Figure: {self.title}>"

    def _ipython_display_(self) -> None:
        display_figure(*self.to_mimebundle(), alt=self.alt)


def create_picture(
    figure: Figure, default_title: str, description: str, title: str | None, alt: str | None
) -> Picture:
    """Add the legend and the title. The user's `title` and `alt` replace the generated ones."""
    add_legend(figure)
    if title is None:
        title = default_title
    if title:
        figure.suptitle(title, x=0.01, ha="left", wrap=True)
        description = f"{title.rstrip('.')}. {description}"
    return Picture(figure, title or "untitled", description if alt is None else alt)
