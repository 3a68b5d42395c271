"""Notes on the rows to predict whose inputs are missing, new or far outside the training range."""

from collections.abc import Iterator, Mapping

import numpy as np

from ..core.formatting import format_list, format_number
from ..design import DesignEncoder, FeatureTable
from .monitoring import InputProfile

MAX_NEW_LEVELS_LISTED = 5


def describe_unusual_inputs(
    features: FeatureTable, encoder: DesignEncoder, profiles: Mapping[str, InputProfile]
) -> Iterator[str]:
    """Yield a sentence for each input with new levels, missing numbers or extreme values."""
    for name, row_counts in encoder.count_new_levels(features).items():
        encoding = encoder.encoding_by_column[name]
        effect = "the factor's average effect"
        if not encoding.category_shares:
            effect = (
                "the pool's effect" if encoding.pooled_levels else "the reference level's effect"
            )
        yield (
            f"Note: {name!r} has a level that the model never saw in {sum(row_counts.values()):,} "
            f"of the rows: {format_list(map(repr, row_counts), MAX_NEW_LEVELS_LISTED)}. "
            f"They get {effect}."
        )
    for name in features.number_indices:
        values, profile = features.get_numbers(name), profiles[name]
        if missing_count := np.count_nonzero(np.isnan(values)):
            yield f"Note: {name!r} is missing in {missing_count:,} of the rows, and was filled in."
        if outside_count := profile.count_outside(values, margin=1):
            yield (
                f"Warning: {name!r} is far outside its training range, "
                f"{format_number(profile.edges[0])} to {format_number(profile.edges[-1])}, in "
                f"{outside_count:,} of the rows. Check its unit."
            )
