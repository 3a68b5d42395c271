"""Validation of the arguments that all fitting functions share."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..core.matrices import NamedMatrix
from ..core.messages import Parameter
from ..core.typing import DesignLike, FloatArray, VectorLike
from ..core.validation import (
    check_design_matrix,
    check_rows,
    check_same_rows,
    check_vector,
    check_weights,
    create_error,
    format_suggestion,
    is_pandas,
)
from ..solvers import MAX_COEFFICIENTS, FitData, choose_storage
from ..stats import Family
from .layout import ColumnLayout

MAX_ABS_OFFSET = 100


def check_fit_inputs(
    X: DesignLike,
    y: VectorLike,
    family: Family,
    weights: VectorLike | None,
    offset: VectorLike | None,
    penalty_factor: VectorLike | Mapping[str, float] | None = None,
    textbook: bool = False,
) -> tuple[FitData, ColumnLayout]:
    """Return the arguments as the solvers' arrays, and the layout that new rows must have."""
    matrix, names = check_design_matrix(X)
    matrix = choose_storage(matrix)
    if isinstance(matrix, np.ndarray) and min(matrix.shape) > MAX_COEFFICIENTS:
        raise create_error(
            "X",
            f"has {matrix.shape[0]:,} rows and {matrix.shape[1]:,} columns, but only one of the "
            f"two may pass {MAX_COEFFICIENTS:,} in a dense matrix.",
            value=matrix.shape,
            hint="Pass a SciPy sparse matrix, pool rare levels or leave columns out.",
        )
    response = family.check_response(y)
    row_weights = check_weights(weights, len(response))
    offsets = np.zeros(len(response)) if offset is None else check_vector(offset, "offset")
    check_same_rows(X=X if is_pandas(X) else matrix, y=y, weights=weights, offset=offset)
    if offset is not None and family.link_name != "identity":
        requirement = f"lie between -{MAX_ABS_OFFSET} and {MAX_ABS_OFFSET}"
        hint = "It is added to the linear predictor: for an exposure, pass its logarithm."
        check_rows(np.abs(offsets) <= MAX_ABS_OFFSET, offset, "offset", requirement, hint)
    penalty_factors = (
        None if penalty_factor is None else check_penalty_factors(penalty_factor, names)
    )
    data = FitData(matrix, response, row_weights, offsets, family, penalty_factors, bool(textbook))
    return data, ColumnLayout(
        names, isinstance(X, pd.DataFrame | NamedMatrix), has_offset=offset is not None
    )


def check_lambdas(lambdas: VectorLike) -> FloatArray:
    """Return the distinct values of `lambdas` in descending order. A single number is accepted."""
    if np.ndim(lambdas) == 0:
        lambdas = np.atleast_1d(lambdas)
    values = check_vector(lambdas, "lambdas")
    check_rows(values >= 0, lambdas, "lambdas", "not be negative")
    return np.unique(values)[::-1].copy()


def check_penalty_factors(
    penalty_factor: VectorLike | Mapping[str, float], names: tuple[str, ...]
) -> FloatArray:
    """Return a factor for each column, rescaled to average 1. A column not in a mapping gets 1."""
    if isinstance(penalty_factor, Mapping) or (
        isinstance(penalty_factor, pd.Series) and penalty_factor.index.dtype.kind == "O"
    ):
        penalty_factor_by_name = {str(name): factor for name, factor in penalty_factor.items()}
        known_names = set(names)
        for name in penalty_factor_by_name:
            if name not in known_names:
                hint = format_suggestion(name, names)
                raise create_error(
                    "penalty_factor", f"names no column {name!r}.", value=name, hint=hint
                )
        penalty_factor = [penalty_factor_by_name.get(name, 1.0) for name in names]
    penalty_factors = check_vector(penalty_factor, "penalty_factor")
    check_weights(penalty_factors, len(names), "penalty_factor")
    if len(penalty_factors) != len(names):
        problem = (
            t"has {len(penalty_factors)} values but {Parameter('X')} has {len(names)} columns."
        )
        raise create_error("penalty_factor", problem, hint="Give one for each column.")
    return penalty_factors * (len(names) / penalty_factors.sum())
