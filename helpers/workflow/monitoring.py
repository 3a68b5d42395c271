"""Comparison of new rows with the training rows, to detect drift."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..core.display import Block, Printable
from ..core.formatting import format_list, format_number
from ..core.typing import FloatArray
from ..data import MISSING_LABEL
from ..design import DesignEncoder, FeatureTable
from ..stats import Metric

# The conventional thresholds for the population stability index.
PSI_WATCH_THRESHOLD = 0.1
PSI_SHIFTED_THRESHOLD = 0.25


@dataclass(frozen=True)
class InputProfile:
    """One input's distribution: the `shares` of rows in each bin, and the `missing` share.

    A number's bins lie between its `edges` (its minimum, deciles and maximum), with one more for
    missing values. A factor has no edges: its bins are its categories, with one more for new
    levels and those that get the average effect.
    """

    edges: tuple[float, ...]
    shares: tuple[float, ...]
    missing: float

    def count_outside(self, values: FloatArray, margin: float = 0.0) -> int:
        """Count the `values` beyond the training range by more than `margin` times its width."""
        low, high = self.edges[0], self.edges[-1]
        distance = margin * (high - low)
        return int(((values < low - distance) | (values > high + distance)).sum())


def compute_profile(
    name: str,
    features: FeatureTable,
    encoder: DesignEncoder,
    edges: tuple[float, ...] | None = None,
) -> InputProfile:
    """Return the distribution of the input `name`, on `edges` or else on its own deciles."""
    if name in features.number_indices:
        values = features.get_numbers(name)
        is_missing = np.isnan(values)
        edges = _compute_edges(values[~is_missing]) if edges is None else edges
        inner_edges = np.array(edges[1:-1])
        bin_indices = np.where(
            is_missing, len(inner_edges) + 1, np.searchsorted(inner_edges, values)
        )
        counts = np.bincount(bin_indices, minlength=len(inner_edges) + 2)
    else:
        factor, edges = features.factors[name], ()
        is_missing = factor.is_level(MISSING_LABEL)
        counts = np.array([len(features)])
        if encoding := encoder.encoding_by_column.get(name):
            is_new = np.isin(factor.labels, list(encoding.count_new_levels(factor)))[factor.codes]
            bin_indices = np.where(is_new, len(encoding.categories), encoding.encode(factor))
            counts = np.bincount(bin_indices, minlength=len(encoding.categories) + 1)
    return InputProfile(edges, tuple((counts / len(features)).tolist()), float(is_missing.mean()))


def _compute_edges(values: FloatArray) -> tuple[float, ...]:
    sorted_values = np.sort(values)
    deciles = sorted_values[np.linspace(0, len(sorted_values) - 1, 11).astype(int)]
    inner_edges = list(deciles[1:-1])
    if deciles[-2] == sorted_values[-1]:
        # An edge just below the maximum separates the zeros of a flag that is mostly 1.
        inner_edges.append(
            sorted_values[max(np.searchsorted(sorted_values, sorted_values[-1]) - 1, 0)]
        )
    return tuple(map(float, [sorted_values[0], *np.unique(inner_edges), sorted_values[-1]]))


def _compute_psi(expected: FloatArray, actual: FloatArray, row_count: int) -> float:
    """Return the population stability index. A floor on each share keeps an empty bin finite."""
    floor = np.clip(0.5 / row_count, 1e-4, 1e-2)
    expected, actual = np.maximum(expected, floor), np.maximum(actual, floor)
    return float((actual - expected) @ np.log(actual / expected))


def _classify_shift(psi: float, bin_count: int, training_row_count: int, row_count: int) -> str:
    # Without a shift the index is about a chi-square times the sum of the reciprocal row counts.
    df = max(bin_count - 1, 1)
    sampling_noise_bound = (df + 4 * np.sqrt(2 * df)) * (1 / training_row_count + 1 / row_count)
    if psi < max(PSI_WATCH_THRESHOLD, sampling_noise_bound):
        return "stable"
    return "watch" if psi < PSI_SHIFTED_THRESHOLD else "shifted"


def tabulate_shift(
    profiles: Mapping[str, InputProfile],
    training_row_count: int,
    features: FeatureTable,
    encoder: DesignEncoder,
) -> pd.DataFrame:
    """Return the table that `Monitoring.shift` describes."""
    rows = {}
    for name, expected in profiles.items():
        actual = compute_profile(name, features, encoder, expected.edges)
        psi = _compute_psi(np.array(expected.shares), np.array(actual.shares), len(features))
        bin_count = int(np.count_nonzero(expected.shares))
        verdict = _classify_shift(psi, bin_count, training_row_count, len(features))
        outside_count = expected.count_outside(features.get_numbers(name)) if expected.edges else 0
        rows[name] = (psi, verdict, expected.missing, actual.missing, outside_count)
    columns = ["psi", "verdict", "missing_then", "missing_now", "outside_range"]
    return pd.DataFrame.from_dict(rows, "index", columns=columns).rename_axis("column")


@dataclass(frozen=True, eq=False, repr=False)
class Monitoring(Printable):
    """The shift in each input, the new levels, and the score on rows whose outcome is known.

    Attributes
    ----------
    rows : int
        The number of new rows.
    shift : pandas.DataFrame
        For each input: its population stability index `psi`, on the training deciles or the coded
        levels; the `verdict`; its missing shares; and the number of values `outside_range`. The
        verdict is "watch" from 0.1 and "shifted" from 0.25, but it stays "stable" while chance
        alone could give that index on so few rows.
    new_levels : dict
        For each factor that has any, the number of rows at each level that training never saw.
    metric : Metric
        The study's metric.
    expected_score : float
        The test score or, if the model was saved before assessment, the cross-validated score.
    expected_from : str
        Which of those two it is.
    scored_rows : int
        The number of rows with a response and a nonzero exposure.
    score, actual_over_expected : float or None
        The metric, and the ratio of the weighted totals, on those rows.
    """

    rows: int
    shift: pd.DataFrame
    new_levels: dict[str, dict[str, int]]
    metric: Metric
    expected_score: float
    expected_from: str
    scored_rows: int = 0
    score: float | None = None
    actual_over_expected: float | None = None

    @property
    def summary(self) -> str:
        """The shifted inputs, the new levels and the score, in words."""
        sentences = [f"{self.rows:,} new rows against the training rows."]
        for verdict, heading, threshold in (
            ("shifted", "Shifted", PSI_SHIFTED_THRESHOLD),
            ("watch", "To watch", PSI_WATCH_THRESHOLD),
        ):
            if len(names := self.shift.index[self.shift["verdict"] == verdict]):
                sentences.append(f"{heading} (index of {threshold} or more): {format_list(names)}.")
        if (self.shift["verdict"] == "stable").all():
            sentences.append(
                f"Every input's stability index is under {PSI_WATCH_THRESHOLD}, or within what "
                "chance gives with this many rows."
            )
        for name, row_counts in self.new_levels.items():
            levels = format_list(f"{level!r} ({count:,})" for level, count in row_counts.items())
            sentences.append(f"New levels of {name}, with their rows: {levels}.")
        if self.score is None:
            return " ".join([*sentences, "There are too few known outcomes for a score."])
        sentences.append(
            f"On the {self.scored_rows:,} rows with an outcome, the {self.metric.label} is "
            f"{format_number(self.score, trim=False)}, against "
            f"{format_number(self.expected_score, trim=False)} {self.expected_from}."
        )
        if self.actual_over_expected is not None:
            sentences.append(f"Actual over expected is {self.actual_over_expected:.3f}.")
        return " ".join(sentences)

    def _render_blocks(self) -> list[Block]:
        return [self.shift, self.summary]
