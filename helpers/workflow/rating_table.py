"""The rating table: a model as a base rate and tables to look up."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..core.display import Block, Printable
from ..core.files import write_files_atomically
from ..core.formatting import format_list, format_significant
from ..core.typing import FilePath
from ..core.validation import check_choice, check_integer, create_error
from ..design import ResponseDefinition
lazy from .rating_export import RatingSheets, serialize_csv, serialize_workbook

BASE_RATE_DIGITS = 6


class LinkWording(NamedTuple):
    effect_name: str
    base_name: str
    rule: str
    plan_rule: str
    offset_rule: str
    slope_rule: str


LINK_WORDINGS = {
    "log": LinkWording(
        "relativity",
        "base rate",
        "Multiply it by one relativity for each variable and each interaction.",
        "Multiply by the current plan's rate, {}.",
        "Multiply by exp({}).",
        "its relativity at any value is exp(slope × (value − base))",
    ),
    "logit": LinkWording(
        "odds_ratio",
        "base odds",
        "Under the logit link the table holds odds ratios, not relativities of the probability. "
        "Multiply by one odds ratio for each variable and each interaction. The result is the "
        "odds, and the probability is odds / (1 + odds).",
        "Before converting, multiply by the current plan's odds, {0} / (1 − {0}).",
        "Before converting, multiply by exp({}).",
        "its odds ratio at any value is exp(slope × (value − base))",
    ),
    "identity": LinkWording(
        "increment",
        "base value",
        "Under the identity link the table holds amounts to add, not relativities. Add one "
        "increment for each variable and each interaction.",
        "Add the current plan, {}.",
        "Add {}.",
        "its increment at any value is slope × (value − base)",
    ),
}


@dataclass(frozen=True, eq=False, repr=False)
class RatingTable(Printable):
    """A model as a base rate and tables to look up. Get one from `Model.get_rating_table`.

    Under a log link, a row's prediction is `base_rate` times one relativity for each variable and
    each interaction, times its exposure, its current plan and the exponential of its offset. Under
    the logit link the same product is the odds, and the column `relativity` is named `odds_ratio`.
    Under the identity link it is named `increment`, and everything is added.

    Attributes
    ----------
    base_rate : float
        The rate, odds or value with every variable at its base. With a current plan, it is the
        adjustment to the plan there.
    variables : pandas.DataFrame
        For each variable, its `kind` and its `base`. A "factor" is rated by level, "bands" by
        band, and a "curve" by exact value. A curve that is straight on the link's scale also has
        a `slope`: its relativity at any value is exp(slope × (value - base)).
    levels : pandas.DataFrame
        A row for each `variable` and `level`, with its `relativity`, `rows`, `exposure` (times the
        weights), `observed_rate`, `fitted_rate` and, with a plan, `plan_rate`. Those rates are
        one-way means, which include the mix of the other variables. Its `kind` is "reference",
        "level", "band", "pooled", "averaged", "missing" or "new": the level "(unlisted)" rates
        any other. `rated_as` is its label in an interaction. A band runs from `lower` to `upper`,
        and includes the end that `closed` names, "left" or "right". Adjacent steps that the model
        merged form one band. A curve's bands only summarize it, each at its mean `value`.
    interactions : dict of str to pandas.DataFrame
        For each interaction, such as "age:area", the same figures indexed by the `rated_as` of
        each variable. The relativity is 1 wherever one of them is at its base.
    curves : dict of str to pandas.Series
        The exact relativities of each curve, and of each interaction with one, indexed by value.
        Use these in place of its bands.
    partial_tables : tuple of str
        The interactions that list only the combinations in the data, because they have over
        200,000 cells.
    notes : tuple of str
        Which rows the figures describe, and the model's balance.
    """

    base_rate: float
    variables: pd.DataFrame
    levels: pd.DataFrame
    interactions: dict[str, pd.DataFrame]
    curves: dict[str, pd.Series]
    partial_tables: tuple[str, ...]
    definition: ResponseDefinition
    notes: tuple[str, ...]

    @property
    def effect_name(self) -> str:
        """The name of the column of effects: "relativity", "odds_ratio" or "increment"."""
        return self._wording.effect_name

    @property
    def instructions(self) -> tuple[str, ...]:
        """How to compute a prediction from the table, in words."""
        definition, wording = self.definition, self._wording
        base_name = wording.base_name
        if definition.plan_column is not None:
            base_name = "base adjustment to the current plan"
        base_rate = format_significant(self.base_rate, BASE_RATE_DIGITS)
        sentences = [
            f"For {definition.label}, start from the {base_name}, {base_rate}.",
            wording.rule,
        ]
        if definition.plan_column is not None:
            sentences.append(wording.plan_rule.format(definition.plan_column))
        if definition.offset_column is not None:
            sentences.append(wording.offset_rule.format(definition.offset_column))
        if definition.exposure_column is not None:
            sentences.append(
                "The result is per unit of exposure. For a row's total, multiply by its "
                f"{definition.exposure_column}."
            )
        if self.curves:
            sentences.append(
                "A curve is exact at the values that it lists, and its bands only summarize it."
            )
        if self.variables["slope"].notna().any():
            sentences.append(f"Where a curve has a slope, {wording.slope_rule}.")
        if self.partial_tables:
            names = format_list(self.partial_tables)
            sentences.append(f"Only the combinations in the data are listed for {names}.")
        return tuple(sentences)

    def get_levels(self, variable: str, top: int | None = None) -> pd.DataFrame:
        """Return one variable's rows of `levels`.

        Parameters
        ----------
        variable : str
            One of `variables`.
        top : int, optional
            Keep only this many levels, those with the most exposure, in their usual order.

        Returns
        -------
        pandas.DataFrame
            Indexed by level, without the columns that don't apply to this variable.
        """
        if variable not in self.variables.index:
            variable = check_choice(variable, self.variables.index, "variable")
        rows = self.levels[self.levels["variable"] == variable]
        if top is not None:
            order = np.argsort(-rows["exposure"].fillna(0).to_numpy(), kind="stable")
            rows = rows.iloc[np.sort(order[: check_integer(top, "top", 1)])]
        return rows.drop(columns="variable").set_index("level").dropna(axis=1, how="all")

    def get_two_way_table(self, interaction: str, column: str | None = None) -> pd.DataFrame:
        """Return one of `interactions` as a grid.

        Parameters
        ----------
        interaction : str
            A key of `interactions`, such as "age:area".
        column : str, optional
            The figure to show, such as "exposure". By default it is the relativity.

        Returns
        -------
        pandas.DataFrame
            A column for each level of the last variable, and a row for each of the others'.
        """
        if not self.interactions:
            raise create_error("interaction", "can't be given: this model has no interaction.")
        if interaction not in self.interactions:
            interaction = check_choice(interaction, self.interactions, "interaction")
        cells = self.interactions[interaction]
        column = self.effect_name if column is None else check_choice(column, cells, "column")
        row_labels, column_labels = cells.index.droplevel(-1).unique(), cells.index.unique(-1)
        return cells[column].unstack().reindex(index=row_labels, columns=column_labels)

    def save(self, path: FilePath) -> None:
        """Write the table atomically, as a workbook or as one CSV file with every figure.

        Level names are text in both. Excel converts a level such as 020 when it opens any CSV
        file, so open the workbook there.

        Parameters
        ----------
        path : str or path-like
            The file to write, ending in .xlsx or .csv.
        """
        output_path = Path(path).expanduser()
        write_files_atomically({output_path: serialize_rating_table(self, output_path)})

    @property
    def _wording(self) -> LinkWording:
        return LINK_WORDINGS[self.definition.family.link_name]

    def _render_blocks(self) -> list[Block]:
        columns = ["level", "exposure", "observed_rate", "fitted_rate", self.effect_name]
        levels = self.levels[self.levels["rows"] != 0].set_index("variable")[columns]
        blocks: list[Block] = [" ".join(self.instructions), levels.dropna(axis=1, how="all")]
        if self.interactions:
            blocks.append(f"Interactions: {format_list(self.interactions)}.")
        return [*blocks, " ".join(self.notes)]


def serialize_rating_table(table: RatingTable, path: Path) -> bytes:
    """Return the content of the file `path`, in the format of its suffix."""
    serializers = {".xlsx": serialize_workbook, ".csv": serialize_csv}
    if path.suffix.lower() not in serializers:
        problem = f"must end in .xlsx or .csv, but found {path.name!r}."
        raise create_error("path", problem, value=path)
    sheets = RatingSheets(
        sentences=(*table.instructions, *table.notes),
        effect_name=table.effect_name,
        base_rate=table.base_rate,
        definition=table.definition,
        variables=table.variables,
        levels=table.levels,
        interactions=table.interactions,
        pivot_tables={
            name: table.get_two_way_table(name)
            for name in table.interactions
            if name not in table.partial_tables
        },
        curves=table.curves,
    )
    return serializers[path.suffix.lower()](sheets)
