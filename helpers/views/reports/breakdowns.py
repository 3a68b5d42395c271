"""The tables of actual against expected that a user asks the report for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...core.typing import VectorLike
from ...core.validation import create_error
from ...data import find_column

type ColumnSets = str | Sequence[str | Sequence[str]]
type BinsByName = Mapping[str, int | VectorLike]


@dataclass(frozen=True)
class Breakdown:
    """One or two columns, with the `bins` of those that have their own."""

    columns: tuple[str, ...]
    bins: BinsByName

    @property
    def title(self) -> str:
        return f"Actual against expected by {' and '.join(self.columns)}"


def create_breakdowns(by: ColumnSets, bins: BinsByName | None, names: list[str]) -> list[Breakdown]:
    """Return one for each item of `by`, and for each other column of `bins`.

    `names` are the table's columns. An item may also join two of them with a comma.
    """
    if not isinstance(bins, Mapping | None):
        problem = "must map columns to their bands, as in {'age': [25, 60]}."
        raise create_error("bins", problem, value=bins)
    column_sets = []
    for item in [by] if isinstance(by, str) else by:
        if isinstance(item, str):
            item = [item] if item in names else item.split(",")
        if not isinstance(item, list | tuple) or len(item) not in (1, 2):
            raise create_error("by", f"takes one or two columns at a time, but found {item!r}.")
        column_sets.append(tuple(find_column(str(name), names) for name in item))
    bins = {find_column(str(name), names): value for name, value in (bins or {}).items()}
    column_sets += [(name,) for name in bins if not any(name in item for item in column_sets)]
    return [
        Breakdown(columns, {name: bins[name] for name in columns if name in bins})
        for columns in dict.fromkeys(column_sets)
    ]
