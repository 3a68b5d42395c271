"""The classes from which an explorer is built."""

from functools import cached_property

from .controls import Choice, Slider
from .interactive_figure import InteractiveFigure
lazy from .widget import ExplorerWidget

__all__ = ["Choice", "Explorer", "Slider"]


class Explorer(InteractiveFigure):
    """A figure with controls, and a sentence that says what it shows.

    A running notebook displays it as a widget. Tab reaches each control, the arrow keys move a
    slider, and Enter presses a button. A saved notebook shows a static image instead.

    Parameters
    ----------
    title : str
        A name for the figure, which begins its alt text.
    figure : matplotlib.figure.Figure
        A figure from `canvas`, with its static artists drawn and its axis limits set.
    update : callable
        Takes each control's value by keyword, changes the `moving` artists, and returns the
        sentence. Its effect must depend only on those values.
    moving : iterable of matplotlib.artist.Artist
        The artists that `update` changes. The others are drawn once and cached.
    controls : mapping of str to Slider
        The controls, by the name of their parameter in `update`.
    buttons : mapping of str to callable, optional
        For each button's label, a function from the controls' values to those to move to.
    scene : str or tuple of str, optional
        The name of each control for which `update` changes the axes. Each combination of their
        values gets its own cached background.
    """

    @cached_property
    def widget(self) -> ExplorerWidget:
        """The ipywidgets view, which is created when it is first used."""
        return ExplorerWidget(self)

    def __repr__(self) -> str:
        return f"<Explorer: {self.title}>"

    def _ipython_display_(self) -> None:
        self.widget.display()
