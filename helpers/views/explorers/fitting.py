"""The data and the grids of the explorers that fit their own models."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...core.errors import InputError
from ...core.typing import IntArray, MatrixLike, VectorLike
lazy from ...data import rand_sample
lazy from ...model_selection import Grid, cv_grid

type Lambdas = ArrayLike | Mapping[float, ArrayLike]
type FoldDesign = Callable[[IntArray], MatrixLike]

DEFAULT_ALPHAS = (0, 0.25, 0.5, 0.75, 1)
LAMBDAS_PER_DECADE = 20


def resolve_data(
    X: MatrixLike | None, y: VectorLike | None, unit: str | None
) -> tuple[MatrixLike, VectorLike, str | None]:
    """Return the arguments, or the RAND sample if neither `X` nor `y` is given."""
    if X is None and y is None:
        sample = rand_sample()
        return sample.X, sample.y, unit or sample.unit
    if X is None or y is None:
        raise InputError(
            "Give both `X` and `y`, or neither for the example.",
            parameter="X" if X is None else "y",
            hint="For a path, grid or study that you already have, use `h.explore`.",
        )
    return X, y, unit


def fit_aligned_grid(
    X: MatrixLike,
    y: VectorLike,
    *,
    alphas: ArrayLike = DEFAULT_ALPHAS,
    lambdas: Lambdas | None = None,
    **cv_options: Any,
) -> Grid:
    """Call `cv_grid`, by default with the same round lambdas for every alpha.

    They range from almost no penalty to one at which even ridge's coefficients are near zero.
    """
    if lambdas is None:
        lasso_lambdas = cv_grid(X, y, [1], **cv_options).table["lam"]
        max_lambda, min_lambda = lasso_lambdas.max(), lasso_lambdas.min()
        max_exponent = np.ceil(np.log10(max_lambda) + 1.5)
        min_exponent = np.floor(np.log10(max(min_lambda, 1e-3 * max_lambda)) + 0.5)
        count = int(LAMBDAS_PER_DECADE * (max_exponent - min_exponent)) + 1
        lambdas = [float(f"{lam:.2g}") for lam in np.logspace(max_exponent, min_exponent, count)]
    return cv_grid(X, y, alphas, lambdas=lambdas, **cv_options)
