"""The `ordered` option: which predictors are coded as steps, and the order of their levels."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from ..core.errors import InputError
from ..core.formatting import format_list
from ..core.messages import Parameter
from ..core.validation import create_error
from ..data import MISSING_LABEL, format_label, match_labels, parse_numbers
from ..design import Factor
from .specification import Specification


def find_level_orders(
    data: pd.DataFrame, spec: Specification, factors: Collection[str]
) -> dict[str, tuple[str, ...]]:
    """Return each ordered column's levels from lowest to highest, or no levels for a number.

    The test rows are read only for the names of their levels.
    """
    return {
        name: _order_levels(data[name], declared_levels) if name in factors else ()
        for name, declared_levels in spec.ordered.items()
    }


def _order_levels(column: pd.Series, declared_levels: tuple[str, ...]) -> tuple[str, ...]:
    name = str(column.name)
    labels = [label for label in Factor.from_column(column).labels if label != MISSING_LABEL]
    if not declared_levels and getattr(column.dtype, "ordered", False):
        declared_levels = tuple(map(format_label, column.dtype.categories))
    if not declared_levels:
        numbers = parse_numbers(labels)
        if not np.isnan(numbers).any():
            return tuple(labels[index] for index in np.argsort(numbers, kind="stable"))
        if all(len(label) == 1 and label.isalpha() for label in labels):
            return tuple(sorted(labels, key=str.casefold))
        raise InputError(
            t"{Parameter('ordered')} names {name!r}, whose levels have no evident order: "
            t"{format_list(map(repr, labels))}.",
            parameter="ordered",
            value=name,
            hint=t"List them from lowest to highest, as in "
            t"{Parameter('ordered', {name: ['low', 'medium', 'high']})}.",
        )
    levels = tuple(match_labels(list(declared_levels), labels))
    listed_levels = set(levels)
    if len(listed_levels) < len(levels):
        problem = f"lists a level of {name!r} twice."
        raise create_error("ordered", problem, value=name, hint="List each once.")
    if unlisted_labels := [label for label in labels if label not in listed_levels]:
        problem = (
            f"doesn't list these levels of {name!r}: {format_list(map(repr, unlisted_labels))}."
        )
        raise create_error("ordered", problem, value=unlisted_labels[0], hint="List every level.")
    return tuple(level for level in levels if level != MISSING_LABEL)
