"""R's `print`, which selects a printer by the type of a result."""

from ...core.validation import create_error
from .layout import Printout
lazy from ...glm import Drop1, GLMFit, Path, StepwiseSelection
lazy from ...model_selection import Grid
lazy from .glm_text import format_drop1, format_fit, format_trace
lazy from .glmnet import format_glmnet


def print(
    result: Path | Grid | GLMFit | Drop1 | StepwiseSelection,
    alpha: float | None = None,
    *,
    rows: int | None = None,
    call: str | None = None,
) -> Printout:
    """Return what R prints for a result, as of R 4.5 and glmnet 5.0.

    A path is shown as a glmnet object, a grid as a cv.glmnet object and a GLM as a glm object. A
    stepwise selection is shown as the trace of `step`, which says "AIC" whatever the charge.

    RMSE and log loss are not among glmnet's measures, so they keep their own names. The binomial
    MSE and MAE are half of R's.

    Parameters
    ----------
    result : Path, Grid, GLMFit, Drop1 or StepwiseSelection
        The result of `fit_path`, `cv_grid`, `Study.tune`, `fit_glm`, `GLMFit.compute_drop1` or
        `select_stepwise`.
    alpha : float, optional
        Which α to show. It is required if a grid has several.
    rows : int, optional
        For a path, the number of rows to keep.
    call : str, optional
        The text after "Call:". The default for a path or a grid is an outline, without weights,
        offset or `lambda`.

    Returns
    -------
    str
        The text, which a notebook displays without quotation marks.
    """
    if isinstance(result, GLMFit):
        _check_options_are_unset(alpha=alpha, rows=rows)
        lines = format_fit(result, call)
    elif isinstance(result, Drop1 | StepwiseSelection):
        _check_options_are_unset(alpha=alpha, rows=rows, call=call)
        lines = format_drop1(result) if isinstance(result, Drop1) else format_trace(result)
    else:
        lines = format_glmnet(result, alpha, rows, call)
    return Printout("\n".join(lines))


def _check_options_are_unset(**options: object) -> None:
    for name, value in options.items():
        if value is not None:
            problem = "is not an option for this result."
            raise create_error(name, problem, value=value, hint="Leave it out.")
