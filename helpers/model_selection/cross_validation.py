"""The loop over cross-validation folds, and the summary of their losses."""

from collections.abc import Callable, Iterable

import numpy as np

from ..core.parallel import map_in_parallel
from ..core.typing import MatrixLike, VectorLike
from ..core.validation import check_same_rows, check_weights, convert_to_floats, create_error
from ..stats import Scores
from .splits import Split


def cross_validate[Result](
    task: Callable[[Split], Result],
    splits: Iterable[Split],
    *,
    label: str = "",
    cell_count: int = 0,
    workers: int | None = 1,
) -> list[Result]:
    """Call `task` on each split.

    Parameters
    ----------
    task : callable
        Fits a model to a split's `fitting_rows` and evaluates it on its `held_out_rows`.
    splits : iterable of Split
        The folds, for example from `make_splits`.
    label : str, optional
        The progress bar's label. If it is empty, no bar is shown.
    cell_count : int, default 0
        The size of the design matrix, which sets the number of workers if `workers` is None.
    workers : int or None, default 1
        The number of concurrent tasks. The results do not depend on it.

    Returns
    -------
    list
        One result for each split, in order.
    """
    return map_in_parallel(task, splits, label=label, cell_count=cell_count, workers=workers)


def cv_summary(losses: MatrixLike, sizes: VectorLike | None = None) -> tuple[Scores, Scores]:
    """Return the mean of the folds' losses and its standard error, as R's `cv.glmnet` does.

    With W a fold's share of `sizes`, mean = Σ W L and se² = Σ W (L - mean)² / (K - 1).

    Parameters
    ----------
    losses : array-like of shape (K,) or (n_candidates, K)
        The loss L in each of K folds, where K is at least 2.
    sizes : array-like of shape (K,), optional
        The folds' row counts or total weights. By default the folds count equally.

    Returns
    -------
    mean, se : float or numpy.ndarray of shape (n_candidates,)
        The weighted mean and its standard error.
    """
    values = convert_to_floats(losses, "losses")
    fold_count = values.shape[-1] if values.ndim else 1
    if fold_count < 2:
        raise create_error(
            "losses",
            f"needs at least two folds along its last axis, but its shape is {values.shape}.",
            hint="Give a list with a loss for each fold, or a table with a column each.",
        )
    if np.isnan(values).any():
        hint = "Every fold needs a score; none is skipped."
        raise create_error("losses", "has a missing value.", hint=hint)
    weights = check_weights(sizes, fold_count, "sizes")
    check_same_rows(losses=losses if values.ndim == 1 else range(fold_count), sizes=sizes)
    if not weights.all():
        values, weights = values[..., weights > 0], weights[weights > 0]
    weights = weights / weights.sum()
    mean = values @ weights
    with np.errstate(invalid="ignore", over="ignore"):
        se = np.sqrt(np.square(values - mean[..., None]) @ weights / (fold_count - 1))
    se = np.where(np.isfinite(mean), se, np.inf)
    return (float(mean), float(se)) if values.ndim == 1 else (mean, se)
