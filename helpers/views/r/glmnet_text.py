"""The tables that R prints for glmnet and cv.glmnet, derived from R's output."""

from collections.abc import Sequence

import numpy as np

from ...core.typing import FloatArray
from ...stats import Metric
from ..score_curves import ScoreCurve
from .layout import format_matrix
from .names import format_column_name, get_measure_name
from .numbers import format_column, format_rounded_column
lazy from ...glm import Path


def format_path_table(path: Path) -> list[str]:
    """Return the lines that `print(fit)` shows below the call."""
    lambdas = np.array([float(f"{lam:.4g}") for lam in path.lambdas])
    return format_matrix(
        [str(index + 1) for index in range(len(lambdas))],
        [
            ("Df", [str(count) for count in path.nonzero]),
            ("%Dev", format_column(np.round(100 * path.deviance_explained, 2), 5)),
            ("Lambda", format_rounded_column(lambdas, 5)),
        ],
    )


def format_cv_table(curve: ScoreCurve, metric: Metric) -> list[str]:
    """Return the lines that `print(cv)` shows below the call."""
    indices = [curve.best_index, curve.one_se_index]
    columns = [
        ("Lambda", format_rounded_column(curve.lambdas[indices], 4)),
        ("Index", [str(index + 1) for index in indices]),
        ("Measure", format_rounded_column(curve.mean[indices], 4)),
        ("SE", format_rounded_column(curve.se[indices], 4)),
        ("Nonzero", [str(count) for count in curve.nonzero[indices]]),
    ]
    return [f"Measure: {get_measure_name(metric)} ", "", *format_matrix(["min", "1se"], columns)]


def format_coefficient_table(
    names: Sequence[str], coef_columns: Sequence[tuple[str, FloatArray]], digits: int = 7
) -> list[str]:
    """Return the lines of `coef`, with R's names. `coef_columns` holds (heading, coefficients)."""
    columns = [(heading, _format_sparse_column(values, digits)) for heading, values in coef_columns]
    return [
        f'{len(names)} x {len(coef_columns)} sparse Matrix of class "dgCMatrix"',
        *format_matrix([format_column_name(name) for name in names], columns),
    ]


def _format_sparse_column(values: FloatArray, digits: int) -> list[str]:
    """Format a column in which each zero is a dot, in the position of the units digit."""
    cells = format_column(values, digits)
    integer_width = len(cells[0].partition(".")[0].partition("e")[0])
    zero_cell = ".".rjust(integer_width).ljust(len(cells[0]))
    return [cell if value else zero_cell for cell, value in zip(cells, values, strict=True)]
