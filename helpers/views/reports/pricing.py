"""The report's sections on the rating table and on judging the price."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...core.errors import InputError
from ...workflow import PriceChanges, PricingEvaluation, RatingTable, Study
from ...workflow.files import find_pricing_evaluation
from ..plots.pricing import rank_variables

MAX_VARIABLES = 30
MAX_LEVELS = 40
MAX_INTERACTIONS = 10
MAX_GRID_ROWS, MAX_GRID_COLUMNS = 25, 12
MAX_SEGMENTS_EACH_WAY = 6
MIN_SEGMENT_SHARE = 0.01


@dataclass(frozen=True)
class VariableSection:
    """The displayed `levels` of one variable, out of `level_count`."""

    name: str
    kind: str
    base: str | float
    levels: pd.DataFrame
    level_count: int
    is_flat: bool


@dataclass(frozen=True)
class InteractionSection:
    """The displayed part of one two-way table."""

    name: str
    grid: pd.DataFrame
    is_truncated: bool


@dataclass(frozen=True)
class PricingSections:
    """What the template shows. `variables` are in order of importance."""

    table: RatingTable
    variables: list[VariableSection]
    interactions: list[InteractionSection]
    evaluation: PricingEvaluation | None
    changes: PriceChanges | None
    segments: pd.DataFrame | None


def build_pricing_sections(study: Study) -> PricingSections:
    table, changes, segments = study.get_rating_table(), None, None
    if study.spec.current_plan is not None:
        with suppress(InputError):  # a Gaussian plan may be negative, and then has no percentages
            changes = study.compare_with_plan()
            segments = _find_largest_changes(table, changes)
    return PricingSections(
        table,
        [_build_variable(table, name) for name in rank_variables(table)[:MAX_VARIABLES]],
        [_build_interaction(table, name) for name in list(table.interactions)[:MAX_INTERACTIONS]],
        find_pricing_evaluation(study),
        changes,
        segments,
    )


def _build_variable(table: RatingTable, name: str) -> VariableSection:
    kind, base = table.variables.loc[name, ["kind", "base"]]
    all_levels = table.get_levels(name)
    levels = table.get_levels(name, MAX_LEVELS)
    notes = levels["kind"].replace({"level": "", "band": "", "missing": "", "new": ""})
    columns = [table.effect_name, "rows", "exposure", *levels.filter(like="_rate")]
    if kind == "curve":
        columns.insert(0, "value")
    displayed_levels = levels[columns].rename(columns={"value": "at mean"}).assign(note=notes)
    is_flat = all_levels[table.effect_name].nunique() == 1
    return VariableSection(name, kind, base, displayed_levels, len(all_levels), is_flat)


def _build_interaction(table: RatingTable, name: str) -> InteractionSection:
    """Keep the rows and the columns with most exposure."""
    cells = table.interactions[name]
    exposure = cells["exposure"][cells["exposure"] > 0]
    row_index_levels = list(range(cells.index.nlevels - 1))
    row_totals = exposure.groupby(level=row_index_levels if len(row_index_levels) > 1 else 0).sum()
    column_totals = exposure.groupby(level=-1).sum()
    rows, columns = cells.index.droplevel(-1), cells.index.get_level_values(-1)
    is_in_displayed_row = rows.isin(row_totals.nlargest(MAX_GRID_ROWS).index)
    is_in_displayed_column = columns.isin(column_totals.nlargest(MAX_GRID_COLUMNS).index)
    grid = cells[table.effect_name][is_in_displayed_row & is_in_displayed_column].unstack()
    grid = grid.reindex(
        index=rows[is_in_displayed_row].unique(), columns=columns[is_in_displayed_column].unique()
    )
    if grid.index.nlevels > 1:
        grid.index = pd.Index(list(map(", ".join, grid.index)), name=", ".join(grid.index.names))
    is_truncated = len(row_totals) > MAX_GRID_ROWS or len(column_totals) > MAX_GRID_COLUMNS
    return InteractionSection(name, grid, is_truncated)


def _find_largest_changes(table: RatingTable, changes: PriceChanges) -> pd.DataFrame:
    """Return the sizeable levels whose mean rate rises most and falls most, at the plan's total."""
    levels = table.levels
    shares = levels["exposure"] / changes.table["exposure"].sum()
    model_rates = levels["fitted_rate"] / (1 + changes.overall_change)
    segments = pd.DataFrame(
        {
            "share": shares,
            "plan_rate": levels["plan_rate"],
            "model_rate": model_rates,
            "change": model_rates / levels["plan_rate"] - 1,
        }
    ).set_axis(pd.Index(levels["variable"] + ": " + levels["level"], name="segment"))
    segments = segments[segments["share"] >= MIN_SEGMENT_SHARE]
    segments = segments.sort_values("change", ascending=False, kind="stable")
    ranks = np.arange(len(segments))
    return segments[np.minimum(ranks, ranks[::-1]) < MAX_SEGMENTS_EACH_WAY]
