"""The encoding of one factor: which levels share a coefficient, and what a new level gets."""

from dataclasses import dataclass

import numpy as np

from ..core.typing import IntArray
from .columns import Factor

POOL_LABEL = "(other)"


@dataclass(frozen=True)
class CategoryEncoding:
    """Maps a factor's levels to categories: the reference, each standalone level and the pool.

    Attributes
    ----------
    reference : str
        The level of category 0.
    standalone_levels : tuple of str
        The other levels with a category of their own.
    pooled_levels : tuple of str
        Thin levels that share the category `POOL_LABEL`.
    averaged_levels : tuple of str
        Thin levels without a category. They get the weighted average of the categories' effects.
    category_shares : tuple of float
        The weights of that average, which a new level gets too. It is empty in a model of format
        version 1, where a new level gets the pool's effect, or else the reference's.
    merged_with_reference : tuple of str
        Levels that get the reference's effect. Only format version 1 has any.
    """

    reference: str
    standalone_levels: tuple[str, ...] = ()
    pooled_levels: tuple[str, ...] = ()
    averaged_levels: tuple[str, ...] = ()
    category_shares: tuple[float, ...] = ()
    merged_with_reference: tuple[str, ...] = ()

    @property
    def thin_levels(self) -> tuple[str, ...]:
        """The training levels without a category of their own."""
        return (*self.pooled_levels, *self.averaged_levels, *self.merged_with_reference)

    @property
    def known_levels(self) -> tuple[str, ...]:
        """Every level of the training rows."""
        return (self.reference, *self.standalone_levels, *self.thin_levels)

    @property
    def categories(self) -> tuple[str, ...]:
        """The categories' labels, beginning with the reference."""
        pool_labels = (POOL_LABEL,) if self.pooled_levels else ()
        return (self.reference, *self.standalone_levels, *pool_labels)

    def encode(self, factor: Factor) -> IntArray:
        """Return each row's category index. `len(categories)` stands for the average."""
        pool_index = len(self.standalone_levels) + 1 if self.pooled_levels else 0
        index_by_label = {
            label: index for index, label in enumerate((self.reference, *self.standalone_levels))
        }
        index_by_label |= dict.fromkeys(self.pooled_levels, pool_index)
        index_by_label |= dict.fromkeys(self.merged_with_reference, 0)
        default_index = len(self.categories) if self.category_shares else pool_index
        return np.array(
            [index_by_label.get(label, default_index) for label in factor.labels], np.intp
        )[factor.codes]

    def count_new_levels(self, factor: Factor) -> dict[str, int]:
        """Return the number of rows at each level of `factor` that training never saw."""
        known_levels = set(self.known_levels)
        return {
            label: count for label, count in factor.row_counts.items() if label not in known_levels
        }
