"""The plots of each result type.

To add a type, write one module in this package whose functions are decorated with `register_plot`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

lazy import pandas as pd

from ...core.messages import Parameter
from ...core.typing import VectorLike
from ...core.validation import check_float, check_integer, create_error
from ..picture import Picture

# Modules are imported until one registers the type. These go first, in this order, so that a small
# result never loads `workflow`.
PRIORITY_MODULES = (
    "diagnostics",
    "classification",
    "lift",
    "comparison",
    "stability",
    "rules",
    "paths",
    "grids",
    "models",
    "assessments",
    "pricing",
    "studies",
)


type PlotGroupings = str | pd.Series | Sequence[str | pd.Series]
type PlotBins = int | VectorLike | Mapping[str, int | VectorLike]


@dataclass(frozen=True)
class PlotOptions:
    """The keyword arguments of `plot`. None selects the figure's default."""

    alpha: float | None = None
    lam: float | str | None = None
    top: int | None = None
    unit: str | None = None
    names: Sequence[str] | None = None
    by: PlotGroupings | None = None
    bins: PlotBins | None = None
    title: str | None = None
    alt: str | None = None

    def check_numeric_lam(self) -> float | None:
        """Return `lam`, or raise unless it is None or a non-negative number."""
        return None if self.lam is None else check_float(self.lam, "lam", 0)

    def check_bin_count(self, default: int) -> int:
        """Return `bins` or `default`, or raise unless it is a positive whole number."""
        return default if self.bins is None else check_integer(self.bins, "bins", 1)


type PlotFunction[T] = Callable[[T, PlotOptions], Picture]


@dataclass(frozen=True)
class PlotKind:
    """A plot function and the names of the options that it uses."""

    draw: PlotFunction[Any]
    option_names: tuple[str, ...]

    def check_options(self, options: PlotOptions) -> None:
        """Raise if an option is set that `draw` would ignore."""
        for name, value in vars(options).items():
            if value is not None and name not in self.option_names:
                hint = f"Its options are {', '.join(map(str, map(Parameter, self.option_names)))}."
                raise create_error(name, "is not an option of this figure.", value=value, hint=hint)


_KINDS_BY_TYPE: dict[type, dict[str, PlotKind]] = {}


def register_plot[T](
    result_type: type[T], kind: str, *option_names: str
) -> Callable[[PlotFunction[T]], PlotFunction[T]]:
    """Register the decorated function as `plot(result, kind)`. A type's first kind is its default.

    `option_names` are the fields of `PlotOptions` that it uses, besides `title` and `alt`.
    """

    def register(draw: PlotFunction[T]) -> PlotFunction[T]:
        kinds = _KINDS_BY_TYPE.setdefault(result_type, {})
        kinds[kind] = PlotKind(draw, (*option_names, "title", "alt"))
        return draw

    return register


def find_plot_kinds(result: object) -> dict[str, PlotKind]:
    """Return the plots of the nearest registered base class of `result`, by kind."""
    all_modules = (module.name for module in iter_modules([str(Path(__file__).parent)]))
    for module_name in dict.fromkeys([*PRIORITY_MODULES, *all_modules]):
        import_module(f".{module_name}", __package__)
        for base in type(result).__mro__:
            if base in _KINDS_BY_TYPE:
                return _KINDS_BY_TYPE[base]
    raise create_error(
        "result",
        f"must be a result of this library, but found {type(result).__name__}.",
        value=result,
        hint="For other data, use h.views.curves, bars, histogram, distributions or scatter.",
    )
