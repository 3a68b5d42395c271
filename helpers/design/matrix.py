"""A design matrix, stored term by term as numeric values and category codes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import product
from math import prod
from typing import Self

import numpy as np
import pandas as pd
lazy from scipy import sparse

from ..core.errors import InputError
from ..core.matrices import (
    MAX_DENSE_CELLS,
    MAX_DENSE_COLUMNS,
    MAX_NONZEROS,
    NamedMatrix,
    fits_dense_limits,
    is_sparse_storage_faster,
)
from ..core.messages import Parameter
from ..core.typing import BoolArray, FloatArray, IntArray, Matrix, SparseMatrix

# The rows, the columns and the values of some entries of a matrix.
type Entries = tuple[IntArray, IntArray, FloatArray]


@dataclass(frozen=True, eq=False)
class DenseBlock:
    """The columns of a numeric variable, of shape (width, row_count)."""

    values: FloatArray

    @property
    def width(self) -> int:
        return len(self.values)

    def expand_rows(self, rows: IntArray) -> FloatArray:
        """Return these rows as an array of shape (len(rows), width)."""
        return self.values[:, rows].T


@dataclass(frozen=True, eq=False)
class CategoricalBlock:
    """The dummy columns of a factor, as a category index for each row.

    The code `category_count` stands for the average of the categories, weighted by `shares`.
    With `omits_reference`, category 0 has no column.
    """

    codes: IntArray
    category_count: int
    shares: tuple[float, ...]
    omits_reference: bool

    @property
    def width(self) -> int:
        return self.category_count - self.omits_reference

    @property
    def is_averaged(self) -> BoolArray:
        return self.codes == self.category_count

    def expand_rows(self, rows: IntArray) -> FloatArray:
        """Return these rows as an array of shape (len(rows), width)."""
        dummies = (self.codes[rows, None] == np.arange(self.category_count)).astype(float)
        if self.shares:
            dummies[self.is_averaged[rows]] = self.shares
        return dummies[:, int(self.omits_reference) :]

    def expand_coefficients(self, coefs: FloatArray, axis: int) -> FloatArray:
        """Extend `axis` of `coefs` with the reference and the average, so that `codes` index it."""
        if self.omits_reference:
            coefs = np.insert(coefs, 0, 0.0, axis=axis)
        if not self.shares:
            return coefs
        average = np.average(coefs, axis, weights=self.shares, keepdims=True)
        return np.concatenate([coefs, average], axis=axis)


@dataclass(frozen=True, eq=False)
class TermMatrix:
    """One term's columns: every product of one column from each block, the last varying fastest."""

    blocks: tuple[DenseBlock | CategoricalBlock, ...]

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """The width of each block."""
        return tuple(block.width for block in self.blocks)

    @property
    def width(self) -> int:
        return prod(self.shape)

    def add_product(self, coefs: FloatArray, total: FloatArray) -> None:
        """Add the term's columns times `coefs` to `total`, without building the columns."""
        coef_array = coefs.reshape(self.shape)
        for axis, block in enumerate(self.blocks):
            if isinstance(block, CategoricalBlock):
                coef_array = block.expand_coefficients(coef_array, axis)
        for indices, values in self._iterate_entries():
            total += coef_array[indices] * values

    def count_entries(self, row_count: int) -> int:
        """Return an upper bound on the number of nonzero entries."""
        dense_width = prod(block.width for block in self.blocks if isinstance(block, DenseBlock))
        return row_count * dense_width + len(self._averaged_rows) * self.width

    def write(self, X: FloatArray, target_columns: IntArray) -> None:
        """Write the columns into the zeroed `X`. A target column of -1 omits that column."""
        if any(isinstance(block, CategoricalBlock) for block in self.blocks):
            for rows, columns, entry_values in self.list_entries(len(X), target_columns):
                X[rows, columns] = entry_values
            return
        targets = target_columns.reshape(self.shape)
        for indices, values in self._iterate_entries():
            if targets[indices] >= 0:
                X[:, targets[indices]] = values

    def list_entries(self, row_count: int, target_columns: IntArray) -> Iterator[Entries]:
        """Yield the entries that may be nonzero. A target column of -1 omits that column."""
        # A row has one nonzero dummy for each factor, unless it is the reference or an average.
        padding = [
            (int(block.omits_reference), 1) if isinstance(block, CategoricalBlock) else (0, 0)
            for block in self.blocks
        ]
        targets = np.pad(target_columns.reshape(self.shape), padding, constant_values=-1)
        for indices, values in self._iterate_entries():
            columns = np.broadcast_to(targets[indices], row_count)
            rows = np.flatnonzero(columns >= 0)
            yield rows, columns[rows], np.broadcast_to(values, row_count)[rows]
        if len(self._averaged_rows):
            expanded_rows = reduce(
                _multiply_rowwise, (block.expand_rows(self._averaged_rows) for block in self.blocks)
            )
            rows, columns = np.nonzero((expanded_rows != 0) & (target_columns >= 0))
            yield self._averaged_rows[rows], target_columns[columns], expanded_rows[rows, columns]

    @cached_property
    def _averaged_rows(self) -> IntArray:
        masks = [block.is_averaged for block in self.blocks if isinstance(block, CategoricalBlock)]
        return np.flatnonzero(np.any(masks, axis=0))

    def _iterate_entries(self) -> Iterator[tuple[tuple[int | IntArray, ...], FloatArray | float]]:
        """Yield each product of numeric columns, with its index along each block's axis."""
        column_options_by_block: list[list[tuple[int | IntArray, FloatArray | None]]] = [
            list(enumerate(block.values))
            if isinstance(block, DenseBlock)
            else [(block.codes, None)]
            for block in self.blocks
        ]
        for combination in product(*column_options_by_block):
            columns = [values for _, values in combination if values is not None]
            indices = tuple(index for index, _ in combination)
            yield indices, reduce(np.multiply, columns) if columns else 1.0


def _multiply_rowwise(left: FloatArray, right: FloatArray) -> FloatArray:
    """Return the row-wise Kronecker product."""
    return (left[:, :, None] * right[:, None, :]).reshape(len(left), -1)


@dataclass(frozen=True, eq=False)
class DesignMatrix:
    """A design matrix without its intercept.

    Attributes
    ----------
    terms : tuple of TermMatrix
        Every column that the terms produce.
    kept_columns : ndarray of int
        The ascending indices, among those, of the matrix's columns.
    column_names : tuple of str
        One for each of `kept_columns`.
    index : pandas.Index
        The rows' labels.
    """

    terms: tuple[TermMatrix, ...]
    kept_columns: IntArray
    column_names: tuple[str, ...]
    index: pd.Index

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.index), len(self.kept_columns)

    @cached_property
    def array(self) -> FloatArray:
        """The dense matrix. It is built once and shared, so callers must not modify it."""
        if not fits_dense_limits(self.shape):
            raise InputError(
                f"This step needs a dense design, but {self.shape[0]:,} rows and "
                f"{self.shape[1]:,} columns are past its limit of {MAX_DENSE_COLUMNS:,} columns "
                f"and {MAX_DENSE_CELLS:,} cells.",
                value=self.shape,
                hint=t"Raise {Parameter('min_level_rows')}, or use {Parameter('screen')}.",
            )
        X, target_columns = np.zeros(self.shape), self._list_target_columns()
        for term, term_slice in self._iterate_terms():
            term.write(X, target_columns[term_slice])
        return X

    @cached_property
    def values(self) -> Matrix:
        """The matrix for a fit: sparse if that is faster or `array` is too large. It is shared."""
        entry_count = sum(term.count_entries(len(self.index)) for term, _ in self._iterate_terms())
        if fits_dense_limits(self.shape) and not is_sparse_storage_faster(self.shape, entry_count):
            return self.array
        if entry_count > MAX_NONZEROS:
            raise InputError(
                f"The design would have {entry_count:,} nonzero entries, but the limit is "
                f"{MAX_NONZEROS:,}. A row with a new level has one for each level of its factor.",
                value=entry_count,
                hint=t"Raise {Parameter('min_level_rows')}, or take a sample of the rows.",
            )
        return self._build_sparse()

    def to_named_matrix(self) -> NamedMatrix:
        return NamedMatrix(self.values, self.column_names)

    def to_frame(self) -> pd.DataFrame:
        """Return `to_dense_frame` or, if that is too large, a table of sparse columns."""
        if fits_dense_limits(self.shape):
            return self.to_dense_frame()
        return self.to_named_matrix().to_frame(self.index)

    def to_dense_frame(self) -> pd.DataFrame:
        """Return a labelled view of `array`."""
        return NamedMatrix(self.array, self.column_names).to_frame(self.index)

    def select_columns(self, columns: IntArray) -> Self:
        """Return the matrix of these column positions, sliced from `values` if that is dense."""
        names = tuple(self.column_names[column] for column in columns)
        selection = replace(self, kept_columns=self.kept_columns[columns], column_names=names)
        if isinstance(self.values, np.ndarray):
            vars(selection)["array"] = self.values.take(
                columns, axis=1
            )  # fills the cached property
        return selection

    def __matmul__(self, coefs: FloatArray) -> FloatArray:
        all_coefs = np.zeros(sum(term.width for term in self.terms))
        all_coefs[self.kept_columns] = coefs
        total = np.zeros(len(self.index))
        for term, term_slice in self._iterate_terms():
            term.add_product(all_coefs[term_slice], total)
        return total

    def _build_sparse(self) -> SparseMatrix:
        target_columns = self._list_target_columns()
        parts = [
            (rows.astype(np.int32), columns.astype(np.int32), values)
            for term, term_slice in self._iterate_terms()
            for rows, columns, values in term.list_entries(
                len(self.index), target_columns[term_slice]
            )
        ]
        rows, columns, values = map(np.concatenate, zip(*parts, strict=True))
        parts.clear()
        X = sparse.csr_array((values, (rows, columns)), shape=self.shape)
        X.eliminate_zeros()
        return X

    def _list_target_columns(self) -> IntArray:
        """Return the position in the matrix of each column that the terms produce, or -1."""
        target_columns = np.full(sum(term.width for term in self.terms), -1)
        target_columns[self.kept_columns] = np.arange(len(self.kept_columns))
        return target_columns

    def _iterate_terms(self) -> Iterator[tuple[TermMatrix, slice]]:
        start = 0
        for term in self.terms:
            if term.width:
                yield term, slice(start, start + term.width)
            start += term.width
