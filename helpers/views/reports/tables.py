"""The tables of the report, and the formatting of their cells."""

from collections.abc import Collection
from dataclasses import dataclass
from numbers import Real

import numpy as np
import pandas as pd

from ...core.formatting import format_decimal, format_significant
from ...core.years import MAX_YEAR, MIN_YEAR
from ...workflow import Study

SCORE_DIGITS = 6
DEFAULT_DIGITS = 4
MAX_TERMS = 300
# Columns whose cells share a format, so that they can be compared down the column.
FIXED_FORMATS = {"share": ".1%", "change": "+z.1%", "lift": ".2f", "ratio": ".3f"}
# The relativity of one more dollar is this close to 1, and must not be displayed as 1.
NEAR_ONE_TOLERANCE, NEAR_ONE_DIGITS = 1e-3, 8
# In these columns of the audit, a value that may be a year gets no comma.
DATA_VALUE_COLUMNS = ("min", "median", "max")


@dataclass(frozen=True)
class FormattedColumn:
    heading: str
    cells: list[str]
    is_numeric: bool


def build_tables(study: Study, resamples: int) -> dict[str, pd.DataFrame]:
    coefficients = _build_coefficient_table(study, resamples)
    is_kept = coefficients["coefficient"] != 0
    return {
        "best_by_alpha": _build_tuning_table(study),
        "folds": _build_fold_table(study),
        "kept_terms": _keep_largest_terms(coefficients[is_kept]),
        "zero_terms": coefficients[~is_kept].head(MAX_TERMS),
    }


def format_columns(
    table: pd.DataFrame, score_columns: Collection[str], is_rating: bool = False
) -> list[FormattedColumn]:
    """Format the cells. Those of a score column share enough decimals to show small differences.

    In a rating table, the cells of each numeric column share their decimals.
    """
    columns = []
    for name, values in table.items():
        if name in score_columns:
            cells = _format_with_common_decimals(values, SCORE_DIGITS)
        elif name in FIXED_FORMATS and values.dtype.kind == "f":
            cells = [_format_fixed(value, FIXED_FORMATS[name]) for value in values]
        elif is_rating and values.dtype.kind == "f" and name not in ("rows", "at mean"):
            cells = _format_with_common_decimals(values, DEFAULT_DIGITS)
        else:
            cells = [
                _format_cell(value, may_be_year=name in DATA_VALUE_COLUMNS) for value in values
            ]
        columns.append(
            FormattedColumn(str(name).replace("_", " "), cells, values.dtype.kind in "iuf")
        )
    return columns


def _format_fixed(value: float, format_spec: str) -> str:
    return "" if pd.isna(value) else format(value, format_spec).replace("-", "−")


def _format_with_common_decimals(values: pd.Series, digits: int) -> list[str]:
    max_magnitude = np.abs(values[np.isfinite(values)].to_numpy()).max(initial=0) or 1
    decimals = max(0, digits - 1 - int(np.floor(np.log10(max_magnitude))))
    return ["" if pd.isna(value) else format_decimal(value, decimals) for value in values]


def _format_cell(value: object, *, may_be_year: bool) -> str:
    if pd.isna(value):
        return ""
    if not isinstance(value, Real):
        return str(value)
    number = float(value)
    if number.is_integer() and abs(number) < 1e15:
        is_year = may_be_year and MIN_YEAR <= number <= MAX_YEAR
        return str(int(number)) if is_year else format_decimal(number, 0)
    is_near_one = abs(number - 1) < NEAR_ONE_TOLERANCE
    return format_significant(number, NEAR_ONE_DIGITS if is_near_one else DEFAULT_DIGITS)


def _build_tuning_table(study: Study) -> pd.DataFrame:
    grid = study.tune()
    is_best = grid.table["lam"] == grid.table["alpha"].map(grid.lambda_min)
    headings = {
        "lam": "best λ",
        "mean": grid.metric.label,
        "se": "standard error",
        "nonzero": "coefficients kept",
    }
    table = grid.table[is_best].set_index("alpha")
    return table.rename(index="{:g}".format, columns=headings).rename_axis("α")


def _build_fold_table(study: Study) -> pd.DataFrame:
    comparison = study.compare()
    scores = comparison.table.drop(columns="size", errors="ignore")
    choices = comparison.choices[["rows", "alpha", "lam", "nonzero"]].set_axis(scores.index)
    headings = {"alpha": "α", "lam": "λ", "nonzero": "kept"}
    return choices.rename(columns=headings).join(scores).rename(index=str)


def _build_coefficient_table(study: Study, resamples: int) -> pd.DataFrame:
    model, stability = study.final_model or study.model, study.stability(resamples)
    table = model.coefficients
    if model.alpha > 0:
        table["selected, %"] = (100 * stability.frequency).round()
    table["SD over resamples"] = stability.spread
    return table.rename_axis("term")


def _keep_largest_terms(table: pd.DataFrame) -> pd.DataFrame:
    """Return the intercept and the largest standardized coefficients, in their usual order."""
    magnitudes = table["standardized"].abs().fillna(np.inf).to_numpy()
    return table.iloc[np.sort(np.argsort(-magnitudes, kind="stable")[:MAX_TERMS])]
