"""The state and the drawing of an explorer, with no widget.

The axes, ticks and legend are drawn once and cached. Each frame restores that background and
draws only the animated artists, which matplotlib calls blitting.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Self

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from PIL.Image import Image

from ...core.errors import InputError
from ...core.validation import check_choice
from ..axes import add_legend
from ..picture import Picture, copy_pixels, get_agg_canvas
from ..style import styled
from .controls import ButtonAction, ControlValue, Slider, State, find_nearest_value

type SavedRegion = object  # matplotlib does not export the type that copy_from_bbox returns


@dataclass(frozen=True, eq=False)
class Frame:
    """The image and the sentence for one value of each control."""

    state: dict[str, ControlValue]
    image: Image
    sentence: str


class InteractiveFigure:
    """A figure that is redrawn for the values of its controls. `Explorer` has the parameters."""

    def __init__(
        self,
        title: str,
        figure: Figure,
        update: Callable[..., str],
        *,
        moving: Iterable[Artist],
        controls: Mapping[str, Slider],
        buttons: Mapping[str, ButtonAction] | None = None,
        scene: str | tuple[str, ...] | None = None,
    ) -> None:
        self.title, self.figure, self.scene = title, figure, scene
        self.scene_controls = (scene,) if isinstance(scene, str) else scene or ()
        self.controls, self.buttons = dict(controls), dict(buttons or {})
        self.listeners: list[Callable[[], None]] = []
        self.update = update
        self.animated_artists = sorted(moving, key=lambda artist: artist.get_zorder())
        # A control whose values depend on the others is resolved after them.
        self.resolution_order = sorted(controls, key=lambda name: callable(controls[name].values))
        state = self._resolve_state(
            {
                name: control.initial_value
                for name, control in controls.items()
                if control.initial_value is not None
            }
        )
        self._backgrounds = self._render_backgrounds(state)
        self.frame = self._draw_frame(state)

    @property
    def state(self) -> dict[str, ControlValue]:
        """The current value of each control, by name."""
        return dict(self.frame.state)

    @property
    def sentence(self) -> str:
        """What the figure shows now."""
        return self.frame.sentence

    @property
    def alt(self) -> str:
        """The alt text: the title and the sentence."""
        return f"{self.title}. {self.sentence}"

    def set(self, **values: object) -> Self:
        """Move controls, each to the nearest value that it can take.

        Parameters
        ----------
        **values
            New values, by the name of the control.

        Returns
        -------
        Explorer
            This explorer.
        """
        self.frame = self.render_frame(values)
        for listener in self.listeners:
            listener()
        return self

    def press(self, button: str) -> Self:
        """Press a button.

        Parameters
        ----------
        button : str
            Its label, such as "lambda.min".

        Returns
        -------
        Explorer
            This explorer.
        """
        if not self.buttons:
            raise InputError(
                "This explorer has no buttons.",
                parameter="button",
                value=button,
                hint="Move its controls with `set`.",
            )
        action = self.buttons[check_choice(button, self.buttons, "button")]
        return self.set(**action(self.state))

    def picture(self) -> Picture:
        """Return a static figure of the current state.

        Returns
        -------
        Picture
            It does not change when the controls move.
        """
        return Picture(self.figure, self.title, self.alt, image=self.frame.image)

    def render_frame(self, values: State) -> Frame:
        """Draw the figure for other values, without moving the controls.

        Parameters
        ----------
        values : mapping
            Values by the name of the control. An omitted control keeps its current value.

        Returns
        -------
        Frame
            Its `state` has the values used, `image` is an RGB Pillow image, and `sentence` says
            what it shows.
        """
        return self._draw_frame(self.find_state(values))

    def find_state(self, values: State) -> dict[str, ControlValue]:
        """Return the state that `set` would move to, without drawing or moving anything.

        Parameters
        ----------
        values : mapping
            Values by the name of the control. An omitted control keeps its current value.

        Returns
        -------
        dict
            The nearest value that each control can take, by name.
        """
        changes = {check_choice(name, self.controls, "control"): values[name] for name in values}
        return self._resolve_state(self.state | changes)

    def iterate_states(self) -> Iterator[dict[str, ControlValue]]:
        """Enumerate the combinations of values that the controls can take.

        Returns
        -------
        iterator of dict
            Each has a value for every control, by name.
        """
        return self._extend_state({}, self.resolution_order)

    def _extend_state(
        self, state: dict[str, ControlValue], names: list[str]
    ) -> Iterator[dict[str, ControlValue]]:
        if not names:
            yield state
            return
        for value in self.controls[names[0]].get_values(state):
            yield from self._extend_state(state | {names[0]: value}, names[1:])

    def _resolve_state(self, requested_state: State) -> dict[str, ControlValue]:
        state = dict(requested_state)
        for name in self.resolution_order:
            values = self.controls[name].get_values(state)
            state[name] = find_nearest_value(values, state.get(name, values[0]), name)
        return state

    @styled
    def _render_backgrounds(self, state: dict[str, ControlValue]) -> dict[object, SavedRegion]:
        """Return the pixels of the static artists, by the values of the `scene` controls."""
        if not self.figure.legends:
            add_legend(self.figure)
        for artist in self.animated_artists:
            artist.set(animated=True, in_layout=False)
        if not self.scene_controls:
            return {(): self._render_background()}
        backgrounds_by_scene: dict[object, SavedRegion] = {}
        value_lists = [self.controls[name].get_values(state) for name in self.scene_controls]
        for values in product(*value_lists):
            self.update(**state | dict(zip(self.scene_controls, values, strict=True)))
            backgrounds_by_scene[values] = self._render_background()
        return backgrounds_by_scene

    def _render_background(self) -> SavedRegion:
        canvas = get_agg_canvas(self.figure)
        canvas.draw()
        self.figure.set_layout_engine("none")  # every scene must have the same layout
        return canvas.copy_from_bbox(self.figure.bbox)

    def _draw_frame(self, state: dict[str, ControlValue]) -> Frame:
        sentence = self.update(**state)
        background = self._backgrounds[tuple(state[name] for name in self.scene_controls)]
        get_agg_canvas(self.figure).restore_region(background)
        for artist in self.animated_artists:
            self.figure.draw_artist(artist)
        return Frame(state, copy_pixels(self.figure), sentence)
