"""The expression tree of one variable in a formula, such as `log(age + 1)`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

CONNECTIVES = (np.logical_and, np.logical_or)
COMPARISONS = (np.less, np.less_equal, np.greater, np.greater_equal, np.equal, np.not_equal)
LOGICAL_FUNCTIONS = (*CONNECTIVES, *COMPARISONS, np.logical_not)


@dataclass(frozen=True)
class Constant:
    value: float


@dataclass(frozen=True)
class ColumnNode:
    """Base class of the nodes that read a column of the table."""

    column: str


class ColumnValue(ColumnNode):
    """The column itself."""


class IsMissing(ColumnNode):
    """`is.na(column)`."""


class AsFactor(ColumnNode):
    """`C(column)`."""


@dataclass(frozen=True)
class IsLevel(ColumnNode):
    """`column == 'level'`."""

    level: str


@dataclass(frozen=True)
class Cut(ColumnNode):
    """`cut(column, c(breaks))`. `finite_breaks` are the finite ones among `all_breaks`."""

    finite_breaks: tuple[float, ...]
    all_breaks: tuple[float, ...]


@dataclass(frozen=True)
class ElementwiseCall:
    function: np.ufunc
    operands: tuple[Node, ...]


@dataclass(frozen=True)
class StatefulCall:
    """A call of one of `STATEFUL_TRANSFORMS` that returns `width` columns."""

    transform_name: str
    width: int
    operand: Node


type Node = Constant | ColumnNode | ElementwiseCall | StatefulCall


def iterate_nodes(node: Node) -> Iterator[Node]:
    """Yield the tree under `node` in post-order, which is the order of evaluation."""
    if isinstance(node, ElementwiseCall):
        for operand in node.operands:
            yield from iterate_nodes(operand)
    elif isinstance(node, StatefulCall):
        yield from iterate_nodes(node.operand)
    yield node


@dataclass(frozen=True, eq=False)
class Variable:
    """One operand of a formula's `+` and `:`, with its source text."""

    text: str
    root: Node

    @cached_property
    def column_nodes(self) -> tuple[ColumnNode, ...]:
        return tuple(node for node in iterate_nodes(self.root) if isinstance(node, ColumnNode))

    @cached_property
    def stateful_calls(self) -> tuple[StatefulCall, ...]:
        return tuple(node for node in iterate_nodes(self.root) if isinstance(node, StatefulCall))

    @cached_property
    def input_columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(node.column for node in self.column_nodes))

    @property
    def width(self) -> int:
        """The number of design columns that a numeric variable produces."""
        return self.root.width if isinstance(self.root, StatefulCall) else 1
