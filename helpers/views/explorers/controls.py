"""Declarations of an explorer's controls. They hold no state and no widget."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from ...core.formatting import format_compact
from ...core.validation import check_choice, check_float
from ..score_curves import find_nearest_index

# Each explorer knows its own controls' types: numbers, strings or None.
type ControlValue = Any
type State = Mapping[str, ControlValue]
type ButtonAction = Callable[[State], State]


@dataclass(frozen=True)
class Slider:
    """A control that takes one of an ordered list of values.

    Parameters
    ----------
    label : str
        The text beside the control.
    values : iterable or callable
        The values from left to right, or a function that returns them from the other controls'
        values by name.
    initial_value : object, optional
        The initial value. The default is the first.
    format_value : callable, optional
        Returns the text to show for a value.
    """

    label: str
    values: Iterable[ControlValue] | Callable[[State], Iterable[ControlValue]]
    initial_value: ControlValue = None
    format_value: Callable[[ControlValue], str] = format_compact

    def get_values(self, state: State) -> list[ControlValue]:
        """Return the values that the control can take.

        Parameters
        ----------
        state : mapping
            The other controls' values, by name.

        Returns
        -------
        list
            Python numbers or strings, from left to right.
        """
        values = self.values(state) if callable(self.values) else self.values
        return [value.item() if isinstance(value, np.generic) else value for value in values]


@dataclass(frozen=True)
class Choice(Slider):
    """A control that is shown as a row of toggle buttons."""

    format_value: Callable[[ControlValue], str] = str


def find_nearest_value(values: list[ControlValue], target: object, parameter: str) -> ControlValue:
    """Return the member of `values` that is nearest to a number, or that a string names."""
    if target in values:
        return values[values.index(target)]
    if isinstance(values[0], Real):
        return values[find_nearest_index(np.array(values), check_float(target, parameter))]
    names = [str(value) for value in values]
    return values[names.index(check_choice(target, names, parameter))]
