"""The fitted preprocessing, which turns any rows into the same design columns."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from ..core.errors import InputError
from ..core.matrices import (
    MAX_DENSE_CELLS,
    MAX_DENSE_COLUMNS,
    MAX_NONZEROS,
    MAX_SPARSE_COLUMNS,
    fits_dense_limits,
    is_low_density,
)
from ..core.messages import Parameter
from ..core.typing import IntArray
from .categories import CategoryEncoding
from .evaluation import VariableEvaluator, VariableState
from .features import FeatureTable, read_features
from .matrix import CategoricalBlock, DenseBlock, DesignMatrix, TermMatrix
from .nodes import ColumnValue
from .steps import StepEncoding, read_ordered_values
from .terms import ModelTerms, Term
from .transforms import STATEFUL_TRANSFORMS


class DesignColumn(NamedTuple):
    """Where one column of a design comes from.

    Attributes
    ----------
    name : str
        Such as "area[B]:age".
    term : Term
        The variables that are multiplied.
    labels : tuple
        For each of those, a factor's category, a step's condition, a basis column's number
        from 1, or None.
    input_columns : tuple of str
        The table's columns that the term reads.
    """

    name: str
    term: Term
    labels: tuple[str | None, ...]
    input_columns: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class DesignEncoder:
    """Everything that preprocessing learned from one set of fitting rows.

    Attributes
    ----------
    terms : ModelTerms
        Including the missing-value indicators that were added.
    median_by_column : dict
        The value that is imputed in each numeric column.
    encoding_by_column : dict
        The encoding of each column that is coded as dummies. That of an ordered factor only lists
        its levels.
    state_by_variable : dict
        The fitted state of each variable that has one, by its text. It includes `steps`.
    selected_columns : tuple of int or None
        The indices of the design's columns among all that the terms produce, or None for all.
    """

    terms: ModelTerms
    median_by_column: dict[str, float]
    encoding_by_column: dict[str, CategoryEncoding]
    state_by_variable: dict[str, VariableState]
    selected_columns: tuple[int, ...] | None = None

    @property
    def references(self) -> dict[str, str]:
        """Each factor's reference level."""
        return {name: encoding.reference for name, encoding in self.encoding_by_column.items()}

    @cached_property
    def steps(self) -> dict[str, StepEncoding]:
        """The bands of each column that is coded as steps."""
        return {
            name: StepEncoding.from_state(
                self.state_by_variable[text], self.terms.level_orders[name]
            )
            for text, name in self.terms.step_columns.items()
        }

    @cached_property
    def columns(self) -> tuple[DesignColumn, ...]:
        """The design's columns, in order."""
        columns = []
        for term, label_lists in zip(self.terms.products, self._label_lists, strict=True):
            variables = [self.terms.variables[text] for text in term]
            inputs = tuple(name for variable in variables for name in variable.input_columns)
            for labels in product(*label_lists):
                name = ":".join(map(self._format_name, term, labels, strict=True))
                columns.append(DesignColumn(name, term, labels, inputs))
        return tuple(columns[index] for index in self._kept_columns)

    @cached_property
    def column_names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def select_columns(self, columns: IntArray) -> Self:
        """Return the encoder of only these column positions of the design."""
        return replace(self, selected_columns=tuple(self._kept_columns[columns].tolist()))

    def read_features(self, frame: pd.DataFrame) -> FeatureTable:
        """Read the input columns of `frame`, with each level spelled as in training."""
        known_labels = {
            name: encoding.known_levels for name, encoding in self.encoding_by_column.items()
        }
        return read_features(frame, self.terms, known_labels)

    def transform(self, features: FeatureTable) -> DesignMatrix:
        """Return the design matrix of `features`."""
        evaluator = VariableEvaluator(features, self.median_by_column)
        codes = {
            name: encoding.encode(features.factors[name])
            for name, encoding in self.encoding_by_column.items()
        }
        dense_blocks = {
            text: DenseBlock(evaluator.evaluate(variable, self.state_by_variable.get(text, ())))
            for text, variable in self.terms.variables.items()
            if text not in self.terms.factor_columns and text not in self.terms.step_columns
        }
        for text, name in self.terms.step_columns.items():
            values = read_ordered_values(features, name, self.steps[name].levels)
            dense_blocks[text] = DenseBlock(self.steps[name].encode(values))

        def create_block(text: str, omits_reference: bool) -> DenseBlock | CategoricalBlock:
            if text in dense_blocks:
                return dense_blocks[text]
            name = self.terms.factor_columns[text]
            encoding = self.encoding_by_column[name]
            category_count = len(encoding.categories)
            shares = encoding.category_shares
            return CategoricalBlock(codes[name], category_count, shares, omits_reference)

        term_matrices = tuple(
            TermMatrix(tuple(map(create_block, term, contrasts, strict=True)))
            for term, contrasts in zip(self.terms.products, self.terms.contrasts, strict=True)
        )
        return DesignMatrix(term_matrices, self._kept_columns, self.column_names, features.index)

    def count_new_levels(self, features: FeatureTable) -> dict[str, dict[str, int]]:
        """Return, for each factor that has any, the rows at each level that training never saw."""
        counts = {
            name: encoding.count_new_levels(features.factors[name])
            for name, encoding in self.encoding_by_column.items()
        }
        return {name: level_counts for name, level_counts in counts.items() if level_counts}

    def count_new_level_rows(self, features: FeatureTable) -> dict[str, int]:
        """Return `count_new_levels` summed over each factor's levels."""
        return {
            name: sum(counts.values()) for name, counts in self.count_new_levels(features).items()
        }

    def check_design(self, row_count: int) -> None:
        """Raise if a design of `row_count` rows is past the limits, or repeats a column name."""
        width = sum(self._term_widths)
        shape, entry_count = (row_count, width), row_count * self._count_entries_per_row()
        fits_sparse_limits = width <= MAX_SPARSE_COLUMNS and entry_count <= MAX_NONZEROS
        is_sparse = is_low_density(shape, entry_count)
        if not (fits_dense_limits(shape) or (is_sparse and fits_sparse_limits)):
            limit = f"{MAX_DENSE_COLUMNS:,} columns and {MAX_DENSE_CELLS:,} cells"
            if is_sparse:
                limit = f"{MAX_SPARSE_COLUMNS:,} columns and {MAX_NONZEROS:,} nonzero entries"
            widest_term_index = int(np.argmax(self._term_widths))
            raise InputError(
                f"The design would have {row_count:,} rows and {width:,} columns, but the limit is "
                f"{limit}. Its widest term, "
                f"{':'.join(self.terms.products[widest_term_index])}, has "
                f"{self._term_widths[widest_term_index]:,}.",
                value=width,
                hint=t"Use fewer predictors or interactions, raise {Parameter('min_level_rows')}, "
                t"or take a sample of the rows.",
            )
        for name, count in Counter(self.column_names).most_common(1):
            if count > 1:
                raise InputError(
                    f"Two columns of the design would be named {name!r}.",
                    value=name,
                    hint="Give that term only once, or rename the column or level.",
                )

    def has_valid_states(self) -> bool:
        """Return whether each stored state gives its call's number of finite columns."""
        for text, variable in self.terms.variables.items():
            if text in self.terms.step_columns:
                continue
            for call, state in zip(
                variable.stateful_calls, self.state_by_variable.get(text, ()), strict=True
            ):
                with np.errstate(all="ignore"):
                    row = STATEFUL_TRANSFORMS[call.transform_name].apply(
                        np.zeros(1), np.array(state)
                    )
                if row.size != call.width or not np.isfinite(row).all():
                    return False
        return all(steps.is_valid for steps in self.steps.values())

    @cached_property
    def _label_lists(self) -> list[list[tuple[str | None, ...]]]:
        """For each variable of each term, the label of each of its columns."""
        return [
            list(map(self._get_labels, term, contrasts, strict=True))
            for term, contrasts in zip(self.terms.products, self.terms.contrasts, strict=True)
        ]

    @cached_property
    def _term_widths(self) -> list[int]:
        return [prod(map(len, label_lists)) for label_lists in self._label_lists]

    @cached_property
    def _kept_columns(self) -> IntArray:
        if self.selected_columns is None:
            return np.arange(sum(self._term_widths))
        return np.array(self.selected_columns, np.intp)

    def _count_entries_per_row(self) -> int:
        """Return the most nonzero entries in a row that has a category of every factor."""
        factor_texts = self.terms.factor_columns
        return sum(
            prod(
                min(len(labels), 1) if text in factor_texts else len(labels)
                for text, labels in zip(term, label_lists, strict=True)
            )
            for term, label_lists in zip(self.terms.products, self._label_lists, strict=True)
        )

    def _get_labels(self, text: str, omits_reference: bool) -> tuple[str | None, ...]:
        if text in self.terms.factor_columns:
            return self.encoding_by_column[self.terms.factor_columns[text]].categories[
                omits_reference:
            ]
        if text in self.terms.step_columns:
            return self.steps[self.terms.step_columns[text]].labels
        width = self.terms.variables[text].width
        return (None,) if width == 1 else tuple(str(index + 1) for index in range(width))

    def _format_name(self, text: str, label: str | None) -> str:
        root = self.terms.variables[text].root
        stem = root.column if isinstance(root, ColumnValue) else text
        stem = self.terms.factor_columns.get(text, stem)
        return stem if label is None else f"{stem}[{label}]"
