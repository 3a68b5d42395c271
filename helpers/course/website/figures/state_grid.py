"""Selection of the states of an explorer that the website can show."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from ....core.errors import InputError
from ....views import Explorer
from ....views.explorers.controls import Choice, ControlValue, State

# Round strides keep round values.
STRIDES = (1, 2, 3, 4, 6, 8, 10, 20, 50, 100, 1000)

type ValueSets = Mapping[str, set[ControlValue]]


def select_states(explorer: Explorer, cited_states: Iterable[State], max_count: int) -> list[State]:
    """Return a grid of states, thinned to about `max_count`, in which every control can move.

    A thinned slider keeps both ends and every n-th value from its opening one. The grid also keeps
    `cited_states`, and each button's target from each of its states, even beyond `max_count`.
    """
    required_values: ValueSets = {name: set() for name in explorer.controls}
    _add_values(
        required_values,
        [explorer.state, *(_complete_cited_state(explorer, state) for state in cited_states)],
    )
    strides = _choose_strides(explorer, required_values, max_count)
    while True:
        states = list(_iterate_grid(explorer, strides, required_values))
        targets = [
            find_button_target(explorer, label, state)
            for state in states
            for label in explorer.buttons
        ]
        if not _add_values(required_values, targets):
            return states


def find_button_target(explorer: Explorer, label: str, state: State) -> State:
    return explorer.find_state({**state, **explorer.buttons[label](state)})


def _complete_cited_state(explorer: Explorer, cited_state: State) -> State:
    """Return the opening state with the values of `cited_state`, which must be exact."""
    state = explorer.find_state(cited_state)
    for name, value in cited_state.items():
        if state[name] != value:
            message = f"The explorer {explorer.title!r} has no state with {name}={value!r}."
            raise InputError(message, value=value, hint=f"The nearest value is {state[name]!r}.")
    return state


def _add_values(value_sets: ValueSets, states: list[State]) -> bool:
    """Add the values of `states` to `value_sets`, and return whether any was new."""
    previous_count = sum(map(len, value_sets.values()))
    for name, values in value_sets.items():
        values.update(state[name] for state in states)
    return sum(map(len, value_sets.values())) > previous_count


def _choose_strides(
    explorer: Explorer, required_values: ValueSets, max_count: int
) -> dict[str, int]:
    strides = dict.fromkeys(explorer.controls, 1)
    value_counts = {
        name: len(control.get_values(explorer.state))
        for name, control in explorer.controls.items()
        if not isinstance(control, Choice)
    }
    while any(islice(_iterate_grid(explorer, strides, required_values), max_count, None)):
        # Each slider keeps a number of values in proportion to the root of its full number.
        density_by_control = {
            name: math.sqrt(count) / strides[name]
            for name, count in value_counts.items()
            if strides[name] < min(count - 1, STRIDES[-1])
        }
        if not density_by_control:
            break
        densest_control = max(density_by_control, key=density_by_control.__getitem__)
        strides[densest_control] = STRIDES[STRIDES.index(strides[densest_control]) + 1]
    return strides


def _iterate_grid(
    explorer: Explorer, strides: Mapping[str, int], required_values: ValueSets
) -> Iterator[State]:
    opening_state = explorer.state
    opening_indices = {
        name: control.get_values(opening_state).index(opening_state[name])
        for name, control in explorer.controls.items()
    }

    def extend_state(state: State, names: list[str]) -> Iterator[State]:
        if not names:
            yield state
            return
        name, *other_names = names
        values = explorer.controls[name].get_values(state)
        for index, value in enumerate(values):
            is_on_stride = (index - opening_indices[name]) % strides[name] == 0
            if is_on_stride or index in (0, len(values) - 1) or value in required_values[name]:
                yield from extend_state({**state, name: value}, other_names)

    return extend_state({}, explorer.resolution_order)
