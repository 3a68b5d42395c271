from itertools import product

import pytest

from helpers.core.errors import InputError
from helpers.course.website.figures.state_grid import select_states
from helpers.views.explorers.parts import Choice, Explorer, Slider
from helpers.views.style import canvas


@pytest.fixture(scope="module")
def explorer():
    controls = {
        "x": Slider("x", range(100), 40),
        "y": Slider("y", range(30), 7),
        "kind": Choice("Kind", ["a", "b", "c"]),
    }
    buttons = {"Jump": lambda state: {"x": {"a": 11, "b": 23, "c": 37}[state["kind"]]}}
    return Explorer(
        "Test", canvas()[0], lambda **_: "", moving=[], controls=controls, buttons=buttons
    )


def test_select_states_keeps_small_grid_whole(explorer):
    assert select_states(explorer, [], 9000) == list(explorer.iterate_states())


def test_select_states_thins_to_full_grid_with_required_values(explorer):
    states = select_states(explorer, [{"x": 73, "y": 2}], 300)
    x, y, kinds = ({state[name] for state in states} for name in explorer.controls)
    assert x > {0, 99, 40, 73, 11, 23, 37} and y > {0, 29, 7, 2} and kinds == {"a", "b", "c"}
    assert {tuple(state.values()) for state in states} == set(product(x, y, kinds))
    assert len(x - {11, 23, 37}) * len(y) * len(kinds) <= 300


def test_select_states_rejects_cited_value_that_control_lacks(explorer):
    with pytest.raises(InputError) as error:
        select_states(explorer, [{"x": 2.5}], 300)
    assert error.value.value == 2.5
