"""A model's terms: the columns that they read, and how their factors are coded."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import Self

from ..core.errors import InputError
from .expressions import parse_variable, quote_name
from .nodes import AsFactor, ColumnNode, ColumnValue, Cut, IsLevel, IsMissing, Variable

type Term = tuple[str, ...]  # the texts of the variables that are multiplied


@dataclass(frozen=True, eq=False)
class ModelTerms:
    """The terms of a model, apart from its intercept.

    Attributes
    ----------
    products : tuple of Term
        The terms, in the order of their design columns.
    categorical_columns : tuple of str
        The input columns that hold categories, not numbers.
    contrasts : tuple of tuple of bool
        For each variable of each term, whether a factor there omits its reference level.
    level_orders : dict
        Each column that is coded as steps, with its levels in order, or no levels for a number.
    """

    products: tuple[Term, ...]
    categorical_columns: tuple[str, ...]
    contrasts: tuple[tuple[bool, ...], ...]
    level_orders: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @classmethod
    def create(
        cls,
        products: Sequence[Term],
        categorical_columns: Iterable[str],
        level_orders: Mapping[str, tuple[str, ...]] | None = None,
    ) -> Self:
        """Return validated terms with R's contrasts. Columns that no term reads are ignored."""
        categorical = set(categorical_columns)
        variables = (parse_variable(text) for term in products for text in term)
        inputs = dict.fromkeys(name for variable in variables for name in variable.input_columns)
        used_categorical_columns = tuple(name for name in inputs if name in categorical)
        order_by_column = {
            name: levels for name, levels in (level_orders or {}).items() if name in inputs
        }
        terms = cls(
            tuple(products), used_categorical_columns, choose_contrasts(products), order_by_column
        )
        terms.check_column_types()
        return terms

    def add_missing_indicators(self, columns: Sequence[str]) -> Self:
        """Return the terms with `is.na(column)` appended for each of `columns`."""
        if not columns:
            return self
        indicator_terms = tuple((f"is.na({quote_name(name)})",) for name in columns)
        contrasts = self.contrasts + ((True,),) * len(indicator_terms)
        return replace(self, products=self.products + indicator_terms, contrasts=contrasts)

    @cached_property
    def variables(self) -> dict[str, Variable]:
        """Each variable, by its text."""
        return {text: parse_variable(text) for term in self.products for text in term}

    @cached_property
    def input_columns(self) -> tuple[str, ...]:
        """Every column that the terms read."""
        variables = self.variables.values()
        return tuple(
            dict.fromkeys(name for variable in variables for name in variable.input_columns)
        )

    @cached_property
    def factor_columns(self) -> dict[str, str]:
        """The input column of each variable that is coded as dummies."""
        return {
            text: root.column
            for text, variable in self.variables.items()
            if isinstance(root := variable.root, AsFactor | Cut)
            or (
                isinstance(root, ColumnValue)
                and root.column in self.categorical_columns
                and root.column not in self.level_orders
            )
        }

    @cached_property
    def step_columns(self) -> dict[str, str]:
        """The input column of each variable that is coded as steps."""
        return {
            text: root.column
            for text, variable in self.variables.items()
            if isinstance(root := variable.root, ColumnValue) and root.column in self.level_orders
        }

    @property
    def ordered_factors(self) -> tuple[str, ...]:
        """The categorical columns that are coded as steps."""
        return tuple(name for name, levels in self.level_orders.items() if levels)

    @cached_property
    def numeric_variable_nodes(self) -> list[ColumnNode]:
        """The nodes by which the variables that are not factors read their columns."""
        numeric_variables = (
            variable for text, variable in self.variables.items() if text not in self.factor_columns
        )
        return [node for variable in numeric_variables for node in variable.column_nodes]

    @property
    def level_comparisons(self) -> list[IsLevel]:
        """The comparisons of a categorical column with a level."""
        return [node for node in self.numeric_variable_nodes if isinstance(node, IsLevel)]

    @cached_property
    def numeric_columns(self) -> tuple[str, ...]:
        """The columns that are read as numbers and imputed."""
        names = dict.fromkeys(node.column for node in self.numeric_variable_nodes)
        return tuple(name for name in names if name not in self.categorical_columns)

    @cached_property
    def columns_with_missing_indicator(self) -> tuple[str, ...]:
        """The columns whose missing-value indicator is a term by itself."""
        roots = (self.variables[term[0]].root for term in self.products if len(term) == 1)
        return tuple(root.column for root in roots if isinstance(root, IsMissing))

    @cached_property
    def factor_breaks(self) -> dict[str, tuple[float, ...]]:
        """The columns that are read as factors, each with its `cut` breaks or an empty tuple."""
        breaks_by_column: dict[str, tuple[float, ...]] = {
            node.column: ()
            for node in self.numeric_variable_nodes
            if node.column in self.categorical_columns
        }
        for text, column in self.factor_columns.items():
            root = self.variables[text].root
            breaks = root.finite_breaks if isinstance(root, Cut) else ()
            if breaks_by_column.setdefault(column, breaks) != breaks:
                raise _create_type_error(f"makes levels of {column!r} in two ways.", "Keep one.")
        return breaks_by_column

    def check_column_types(self) -> None:
        """Raise for arithmetic on a categorical column, or a numeric one compared with text."""
        binned_nodes = [ColumnValue(name) for name, breaks in self.factor_breaks.items() if breaks]
        nodes = [
            node
            for text, variable in self.variables.items()
            if text not in self.factor_columns and text not in self.step_columns
            for node in variable.column_nodes
        ]
        for name in self.level_orders:
            if name not in self.step_columns.values() or name in self.factor_columns.values():
                raise _create_type_error(
                    f"must use {name!r} by its plain name, and make no levels of it, because it "
                    "is ordered.",
                    "Remove the function around it.",
                )
        for node in [*nodes, *binned_nodes]:
            is_categorical = node.column in self.categorical_columns
            if isinstance(node, ColumnValue) and is_categorical:
                raise _create_type_error(
                    f"calculates with {node.column!r}, which holds categories.",
                    "Use it as a term by itself, or compare it with a level in quotes.",
                )
            if isinstance(node, IsLevel) and not is_categorical:
                raise _create_type_error(
                    f"compares {node.column!r} with text, but it holds numbers.",
                    "Remove the quotes.",
                )


def choose_contrasts(products: Sequence[Term]) -> tuple[tuple[bool, ...], ...]:
    """Return the contrast flags that reproduce the columns of R's `model.matrix`.

    A factor omits its reference level if the term without it is empty, or is contained in an
    earlier term. Otherwise it has a dummy for every level.
    """
    contrasts = []
    earlier_terms_by_variable: dict[str, list[frozenset[str]]] = {}
    for term in products:
        margins = list(combinations(term, len(term) - 1))[::-1]  # the term without each variable
        contrasts.append(
            tuple(
                not margin
                or any(
                    earlier_term.issuperset(margin)
                    for earlier_term in earlier_terms_by_variable.get(margin[0], ())
                )
                for margin in margins
            )
        )
        for text in term:
            earlier_terms_by_variable.setdefault(text, []).append(frozenset(term))
    return tuple(contrasts)


def _create_type_error(problem: str, hint: str) -> InputError:
    return InputError(f"The formula {problem}", parameter="formula", hint=hint)
