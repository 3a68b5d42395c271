"""R's model frame and model matrix: a formula's complete rows, and their columns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np
import pandas as pd

from ..core.errors import InputError
from ..core.matrices import MAX_DENSE_CELLS, MAX_DENSE_COLUMNS, fits_dense_limits
from ..core.typing import BoolArray, FloatArray, IntArray
from ..core.validation import create_error
from .columns import check_columns_exist
from .matrix import CategoricalBlock, DenseBlock, TermMatrix
from .model_variables import ModelVariable, VariableValues, find_missing_rows
from .terms import Term, choose_contrasts


@dataclass(frozen=True, eq=False)
class ModelMatrix:
    """R's `model.matrix` without its intercept.

    Attributes
    ----------
    array : numpy.ndarray of shape (n, p)
        The columns.
    column_names : tuple of str
        R's names, such as "age:areaB".
    term_columns : dict
        The indices of each term's columns.
    """

    array: FloatArray
    column_names: tuple[str, ...]
    term_columns: dict[Term, IntArray]


@dataclass(frozen=True, eq=False)
class ModelFrame:
    """The variables of a model and their values, each by its text, for the rows of `index`."""

    variables: dict[str, ModelVariable]
    values: dict[str, VariableValues]
    index: pd.Index

    @classmethod
    def fit(cls, frame: pd.DataFrame, texts: Iterable[str], parameter: str = "formula") -> Self:
        """Learn and evaluate the variables on every row of `frame`."""
        variables = {text: ModelVariable.fit(text, frame, parameter) for text in texts}
        return cls.evaluate(frame, variables)

    @classmethod
    def evaluate(cls, frame: pd.DataFrame, variables: Mapping[str, ModelVariable]) -> Self:
        """Evaluate fitted `variables` on every row of `frame`."""
        for variable in variables.values():
            check_columns_exist(frame, variable.variable.input_columns, "The model needs")
        values = {text: variable.evaluate(frame) for text, variable in variables.items()}
        return cls(dict(variables), values, frame.index)

    def find_complete_rows(self) -> BoolArray:
        """Return a mask of the rows for which every variable has a value."""
        is_complete = np.ones(len(self.index), dtype=bool)
        for values in self.values.values():
            is_complete &= ~find_missing_rows(values)
        return is_complete

    def select_rows(self, is_selected: BoolArray) -> Self:
        """Return the frame of these rows, with the same levels."""
        if is_selected.all():
            return self
        values = {text: values[..., is_selected] for text, values in self.values.items()}
        return type(self)(self.variables, values, self.index[is_selected])

    def select_levels(self, references: Mapping[str, object]) -> Self:
        """Drop unused levels, and put each reference first. The rows must be complete."""
        variables, values = dict(self.variables), dict(self.values)
        for text, variable in self.variables.items():
            if variable.levels is not None:
                reference = references.get(text)
                codes = np.asarray(values[text], np.intp)
                variables[text], values[text] = variable.select_levels(codes, reference)
        return type(self)(variables, values, self.index)

    def merge(self, other: Self) -> Self:
        """Return the frame with the variables of `other`, which has the same rows."""
        return type(self)(other.variables | self.variables, other.values | self.values, self.index)

    def build_matrix(self, terms: Sequence[Term]) -> ModelMatrix:
        """Return the columns of `terms`. The rows must be complete."""
        contrasts = choose_contrasts(terms)
        # In R a term's first variable varies fastest, and in a TermMatrix its last.
        matrices = [
            TermMatrix(
                tuple(map(self._create_block, term[::-1], term_contrasts[::-1], strict=True))
            )
            for term, term_contrasts in zip(terms, contrasts, strict=True)
        ]
        widths = [matrix.width for matrix in matrices]
        _check_size(len(self.index), terms, widths)
        array = np.zeros((len(self.index), sum(widths)))
        names: list[str] = []
        term_columns = {}
        for term, term_contrasts, matrix in zip(terms, contrasts, matrices, strict=True):
            term_columns[term] = np.arange(len(names), len(names) + matrix.width)
            matrix.write(array, term_columns[term])
            name_lists = map(self._list_column_names, term[::-1], term_contrasts[::-1], strict=True)
            names += [":".join(parts[::-1]) for parts in product(*name_lists)]
        return ModelMatrix(array, tuple(names), term_columns)

    def _create_block(self, text: str, omits_reference: bool) -> DenseBlock | CategoricalBlock:
        levels = self.variables[text].levels
        if levels is None:
            return DenseBlock(np.asarray(self.values[text], float))
        if len(levels) < 2:
            problem = f"uses the factor {text}, which has only the level {levels[0]!r}."
            raise create_error("formula", problem, value=text, hint="Leave that term out.")
        codes = np.asarray(self.values[text], np.intp)
        return CategoricalBlock(codes, len(levels), (), omits_reference)

    def _list_column_names(self, text: str, omits_reference: bool) -> list[str]:
        variable = self.variables[text]
        if variable.levels is not None:
            return [text + label for label in variable.labels[omits_reference:]]
        width = variable.variable.width
        return [text] if width == 1 else [f"{text}{index + 1}" for index in range(width)]


def _check_size(row_count: int, terms: Sequence[Term], widths: Sequence[int]) -> None:
    width = sum(widths)
    if not fits_dense_limits((row_count, width)):
        widest_term_index = int(np.argmax(widths))
        raise InputError(
            f"The model matrix would have {row_count:,} rows and {width:,} columns, but the limit "
            f"is {MAX_DENSE_COLUMNS:,} columns and {MAX_DENSE_CELLS:,} cells. Its widest term, "
            f"{':'.join(terms[widest_term_index])}, has {widths[widest_term_index]:,}.",
            parameter="formula",
            value=width,
            hint="Leave out identifiers, combine levels or use fewer interactions.",
        )
