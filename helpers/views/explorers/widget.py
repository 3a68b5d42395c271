"""The ipywidgets view of an explorer.

The browser sends a control's next value only after the kernel has handled the previous one, so a
fast drag skips values and builds no queue.
"""

import base64
import io
import zlib
from functools import partial
from html import escape

import ipywidgets as widgets
from IPython.display import publish_display_data
from traitlets import Bunch, Int, Unicode

from ..notebook.outputs import NO_MATH_CLASSES
from ..style import FULL_WIDTH
from .controls import Choice, ControlValue
from .interactive_figure import InteractiveFigure

# In pixels. ipywidgets adds a margin of 2 on each side.
CONTROL_WIDTH = FULL_WIDTH // 2 - 8
CONTAINER_LAYOUT = {"min_width": f"{CONTROL_WIDTH + 4}px", "min_height": "32px"}


class NoEchoSlider(widgets.SelectionSlider):
    """A slider whose updates are not echoed, because each echo would delay the image."""

    index = Int().tag(sync=True, echo_update=False)


class DescribedImage(widgets.Image):
    """An image whose tooltip is its alt text."""

    # The ipywidgets front end fails on a tooltip unless the model has a description.
    description = Unicode("").tag(sync=True)


class ExplorerWidget:
    """Widgets that show an explorer's current frame and send their changes to it."""

    def __init__(self, explorer: InteractiveFigure) -> None:
        self.explorer = explorer
        self._is_refreshing = False
        self._displayed_values: dict[str, list[ControlValue]] = {}
        self.inputs = {name: self._create_input(name) for name in explorer.controls}
        # Replacing one child of a box redraws all later children, which would interrupt a drag.
        self._containers = {
            name: widgets.Box([widget], layout=CONTAINER_LAYOUT)
            for name, widget in self.inputs.items()
        }
        self.buttons = {label: self._create_button(label) for label in explorer.buttons}
        # Fixed sizes keep the page from shifting while a control moves.
        width, height = explorer.frame.image.size
        self.image = DescribedImage(format="url", width=width, height=height)
        self.image.layout = widgets.Layout(object_fit="contain", object_position="left top")
        self.caption = widgets.HTML(layout={"max_width": f"{FULL_WIDTH}px", "min_height": "66px"})
        self.refresh()
        children = list(self._containers.values())
        if self.buttons:
            children.append(widgets.HBox(list(self.buttons.values())))
        layout = {"flex_flow": "row wrap", "max_width": f"{FULL_WIDTH + 10}px"}
        self.box = widgets.VBox([widgets.Box(children, layout=layout), self.image])
        explorer.listeners.append(self.refresh)

    def display(self) -> None:
        """Publish the figure and its caption. Each output holds a widget and a static fallback."""
        explorer = self.explorer
        data, metadata = explorer.picture().to_mimebundle()
        data["text/plain"] = repr(explorer)
        publish_display_data(self.box._repr_mimebundle_() | data, metadata)
        settings_text = ", ".join(
            f"{control.label}: {control.format_value(explorer.state[name])}"
            for name, control in explorer.controls.items()
        )
        html = (
            f'<p class="{NO_MATH_CLASSES}">{escape(explorer.sentence)}</p>'
            f"<p><em>Run this cell to move the controls ({escape(settings_text)}).</em></p>"
        )
        fallback = {"text/html": html, "text/plain": explorer.sentence}
        publish_display_data(self.caption._repr_mimebundle_() | fallback)

    def refresh(self) -> None:
        """Copy the explorer's frame and state to the widgets."""
        frame, buffer = self.explorer.frame, io.BytesIO()
        frame.image.save(buffer, "png", compress_level=1, compress_type=zlib.Z_RLE)
        # A data URL is painted at once. Raw bytes become a blob that the page must then fetch.
        url = b"data:image/png;base64," + base64.b64encode(buffer.getvalue())
        with self.image.hold_sync():
            self.image.value, self.image.tooltip = url, self.explorer.alt
        self.caption.value = (
            f'<div role="status" style="line-height:20px">{escape(frame.sentence)}</div>'
        )
        self._is_refreshing = True
        try:
            for name in self.inputs:
                self._refresh_input(name)
        finally:
            self._is_refreshing = False

    def _refresh_input(self, name: str) -> None:
        values = self.explorer.controls[name].get_values(self.explorer.state)
        widget = self.inputs[name]
        if values == self._displayed_values[name]:
            widget.index = values.index(self.explorer.state[name])
        elif len(values) == len(self._displayed_values[name]):
            self._displayed_values[name] = values
            with widget.hold_sync():
                widget.options = self._format_options(name)
                widget.index = values.index(self.explorer.state[name])
        else:
            # A slider in the browser keeps parts of its first range when its options change.
            self.inputs[name] = self._create_input(name)
            self._containers[name].children = [self.inputs[name]]
            for obsolete_widget in (widget, widget.layout, widget.style):
                obsolete_widget.close()

    def _create_input(self, name: str) -> widgets.ValueWidget:
        control, state = self.explorer.controls[name], self.explorer.state
        values = self._displayed_values[name] = control.get_values(state)
        label_length = max(len(other.label) for other in self.explorer.controls.values())
        style = {"description_width": f"{7 * label_length + 8}px"}
        if isinstance(control, Choice):
            widget_class, style = widgets.ToggleButtons, style | {"button_width": "auto"}
            layout = {"display": "flex", "min_width": f"{CONTROL_WIDTH}px"}
        else:
            widget_class, layout = NoEchoSlider, {"width": f"{CONTROL_WIDTH}px"}
        widget = widget_class(
            options=self._format_options(name),
            index=values.index(state[name]),
            description=control.label,
            layout=layout,
            style=style,
        )
        widget.observe(partial(self._handle_change, name), "value")
        return widget

    def _format_options(self, name: str) -> list[tuple[str, object]]:
        format_value = self.explorer.controls[name].format_value
        return [(format_value(value), value) for value in self._displayed_values[name]]

    def _create_button(self, label: str) -> widgets.Button:
        button = widgets.Button(
            description=label, tooltip=f"Jump to {label}", layout={"width": "auto"}
        )
        button.on_click(lambda _: self.explorer.press(label))
        return button

    def _handle_change(self, name: str, change: Bunch) -> None:
        if not self._is_refreshing:
            self.explorer.set(**{name: change.new})
