"""Export of an explorer as the data that static/explorer.js plays. Its types describe the keys."""

from collections.abc import Iterable
from dataclasses import dataclass

from ....views import Explorer
from ....views.explorers.controls import Choice, ControlValue, State
from ....views.style import styled
from ..data_scripts import Json
from .narrow_layout import apply_narrow_layout
from .state_grid import find_button_target, select_states
from .svg import SvgImage, format_start_tag, render_layer, stack_layers, use_svg_units

# Room for scenes whose tick labels are longer than the first one's, as a fraction of the width.
SCENE_MARGIN = 0.03


@dataclass(frozen=True)
class ControlView:
    """A control in the opening state: the labels of its values, and the index of the chosen one."""

    name: str
    label: str
    is_choice: bool
    value_labels: list[str]
    index: int


@dataclass(frozen=True)
class ExplorerView:
    """What a page shows of an explorer before its frames have loaded."""

    title: str
    sentence: str
    controls: list[ControlView]
    buttons: list[str]


@dataclass(frozen=True)
class ExportedExplorer:
    """An explorer's opening view, and its opening image and its data by layout."""

    view: ExplorerView
    images: dict[str, SvgImage]
    data: dict[str, Json]


@styled
def export_explorer(
    explorer: Explorer, cited_states: Iterable[State], max_state_count: int
) -> ExportedExplorer:
    """Draw the states that `select_states` chooses. This leaves the figure in its narrow layout."""
    states = select_states(explorer, cited_states, max_state_count)
    grid = _describe_grid(explorer, states)
    wide_image, wide_frames = _render_frames(explorer, states)
    # As in the notebook, the first scene sets the margins.
    explorer.update(**states[0])
    apply_narrow_layout(explorer.figure, side_margin=SCENE_MARGIN if explorer.scene else 0)
    narrow_image, narrow_frames = _render_frames(explorer, states)
    return ExportedExplorer(
        _describe_opening_view(explorer, states),
        {"wide": wide_image, "narrow": narrow_image},
        {"wide": grid | wide_frames, "narrow": grid | narrow_frames},
    )


def _list_values(explorer: Explorer, name: str, states: Iterable[State]) -> list[ControlValue]:
    """Return the values that control `name` has in `states`, from left to right."""
    values = list(dict.fromkeys(state[name] for state in states))
    return sorted(values) if callable(explorer.controls[name].values) else values


def _describe_grid(explorer: Explorer, states: list[State]) -> dict[str, Json]:
    value_lists = {name: _list_values(explorer, name, states) for name in explorer.controls}

    def encode_state(state: State) -> tuple[int, ...]:
        return tuple(values.index(state[name]) for name, values in value_lists.items())

    state_indices = {encode_state(state): index for index, state in enumerate(states)}
    return {
        "controls": [
            {
                "name": name,
                "isDependent": callable(control.values),
                "values": value_lists[name],
                "labels": [control.format_value(value) for value in value_lists[name]],
            }
            for name, control in explorer.controls.items()
        ],
        "states": list(state_indices),
        "openingState": state_indices[encode_state(explorer.state)],
        "buttonTargets": [
            [
                state_indices[encode_state(find_button_target(explorer, label, state))]
                for state in states
            ]
            for label in explorer.buttons
        ],
    }


def _describe_opening_view(explorer: Explorer, states: list[State]) -> ExplorerView:
    opening_state, controls = explorer.state, []
    for name, control in explorer.controls.items():
        exported_values = _list_values(explorer, name, states)
        values = [value for value in control.get_values(opening_state) if value in exported_values]
        labels = [control.format_value(value) for value in values]
        index = values.index(opening_state[name])
        controls.append(
            ControlView(name, control.label, isinstance(control, Choice), labels, index)
        )
    return ExplorerView(explorer.title, explorer.sentence, controls, list(explorer.buttons))


def _render_frames(explorer: Explorer, states: list[State]) -> tuple[SvgImage, dict[str, Json]]:
    """Return the opening image, and each state's sentence and layers. Equal layers are shared."""
    figure = explorer.figure
    layer_indices: dict[str, int] = {}
    background_by_scene: dict[tuple[ControlValue, ...], str] = {}
    frames, sentences = [], []
    with use_svg_units(figure):
        for state in states:
            sentences.append(explorer.update(**state))
            scene = tuple(state[name] for name in explorer.scene_controls)
            if scene not in background_by_scene:
                background_by_scene[scene] = render_layer(figure, figure)
            layers = [background_by_scene[scene]]
            layers += [render_layer(figure, artist) for artist in explorer.animated_artists]
            frames.append([layer_indices.setdefault(layer, len(layer_indices)) for layer in layers])
    distinct_layers = list(layer_indices)
    opening_frame = frames[states.index(explorer.state)]
    image = stack_layers(figure, (distinct_layers[index] for index in opening_frame))
    return image, {
        "startTag": format_start_tag(figure),
        "width": image.width,
        "height": image.height,
        "layers": distinct_layers,
        "frames": frames,
        "sentences": sentences,
    }
