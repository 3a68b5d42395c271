"""Paths and grids as R shows them: `print`, `coef` and `plot` for glmnet and cv.glmnet."""

import numpy as np
from numpy.typing import ArrayLike

from ...core.validation import check_choice, check_integer, check_vector, create_error
from ..score_curves import LAMBDA_RULES, extract_score_curves
from .glmnet_text import format_coefficient_table, format_cv_table, format_path_table
from .layout import Printout, deparse_call
from .names import format_family_argument, get_measure_argument
from .numbers import format_column
lazy from ...glm import Path
lazy from ...model_selection import Grid
lazy from ..picture import Picture
lazy from .glmnet_plots import plot_cv_glmnet, plot_glmnet


def format_glmnet(
    result: Path | Grid, alpha: float | None, rows: int | None, call: str | None
) -> list[str]:
    """Return the lines that R's `print` shows for a glmnet or cv.glmnet object."""
    path = _select_path(result, alpha)
    if isinstance(result, Path):
        lines = format_path_table(path)
        if rows is not None and check_integer(rows, "rows", 1) < len(path.lambdas):
            lines = [*lines[: rows + 1], f"... ({len(path.lambdas) - rows} more)"]
    else:
        lines = format_cv_table(extract_score_curves(result)[path.alpha], result.metric)
    return ["", f"Call:  {call or _format_call(result, path)} ", "", *lines]


def coef(
    result: Path | Grid,
    s: ArrayLike | str | None = None,
    alpha: float | None = None,
    *,
    digits: int = 7,
) -> Printout:
    """Return what R's `coef` shows. A dot is a coefficient of exactly zero.

    The rows have R's names: "driveryoung" for "driver[young]", and V1, V2, ... if `X` had none.

    Parameters
    ----------
    result : Path or Grid
        The result of `fit_path`, `cv_grid` or `Study.tune`.
    s : float, array-like or {"lambda.min", "lambda.1se"}, optional
        One or several values of λ. A path requires numbers. A grid's default is "lambda.1se".
    alpha : float, optional
        Which α to show. It is required if a grid has several.
    digits : int, default 7
        The minimum number of significant digits, from 1 to 15, as in R's `print`.

    Returns
    -------
    str
        The text, which a notebook displays without quotation marks.
    """
    path, digits = _select_path(result, alpha), check_integer(digits, "digits", 1, 15)
    if s is None or isinstance(s, str):
        if isinstance(result, Path):
            raise create_error(
                "s",
                f"can't be {s!r}, because a path has no cross-validation to choose λ by.",
                value=s,
                hint="Give a number, as in `s=0.1`, or pass a grid.",
            )
        curve = extract_score_curves(result)[path.alpha]
        rule = check_choice("lambda.1se" if s is None else s, LAMBDA_RULES, "s")
        headings, lambdas = [rule], curve.lambdas[[curve.rule_indices[rule]]]
    else:
        lambdas = check_vector(np.atleast_1d(s), "s")
        headings = [f"s={text}" for text in format_column(lambdas)]
    coef_columns = list(zip(headings, (path.coef(lam).to_numpy() for lam in lambdas), strict=True))
    names = ["(Intercept)", *_get_column_names(path)]
    return Printout("\n".join(format_coefficient_table(names, coef_columns, digits)))


def plot(
    result: Path | Grid,
    alpha: float | None = None,
    *,
    sign_lambda: int = -1,
    xvar: str = "lambda",
    label: bool = False,
    title: str | None = None,
    alt: str | None = None,
) -> Picture:
    """Draw what R's `plot` draws. A path's coefficients are on their own scale, as in R.

    The defaults match glmnet 4.1-10 and later. For the plots of 4.1-8, pass `sign_lambda=1` for a
    grid and `xvar="norm"` for a path.

    Parameters
    ----------
    result : Path or Grid
        The result of `fit_path`, `cv_grid` or `Study.tune`.
    alpha : float, optional
        Which α to show. It is required if a grid has several.
    sign_lambda : {-1, 1}, default -1
        With -1 the axis is −Log(λ), with the strongest penalty on the left. With 1 it is Log(λ).
    xvar : {"lambda", "norm", "dev"}, default "lambda"
        For a path, the horizontal axis: λ, the L1 norm or the fraction of deviance explained.
    label : bool, default False
        For a path, whether to end each line with the number of its column.
    title : str, optional
        The title above the figure.
    alt : str, optional
        Replaces the generated alt text.

    Returns
    -------
    Picture
        The figure, which displays itself in a notebook.
    """
    path = _select_path(result, alpha)
    if sign_lambda not in (-1, 1):
        problem = f"must be -1 or 1, but found {sign_lambda!r}."
        raise create_error("sign_lambda", problem, value=sign_lambda)
    xvar, sign = check_choice(xvar, ["lambda", "norm", "dev"], "xvar"), int(sign_lambda)
    if isinstance(result, Path):
        return plot_glmnet(path, xvar, sign, label, title, alt)
    if xvar != "lambda" or label:
        parameter, value = ("label", label) if label else ("xvar", xvar)
        raise create_error(
            parameter, "is for a path.", value=value, hint="Pass `grid.paths[alpha]`."
        )
    return plot_cv_glmnet(result, path.alpha, sign, title, alt)


def _select_path(result: Path | Grid, alpha: float | None) -> Path:
    if isinstance(result, Path):
        if alpha not in (None, result.alpha):
            problem = f"is {alpha}, but this path is for α = {result.alpha:g}."
            raise create_error("alpha", problem, value=alpha, hint="Leave it out.")
        return result
    if isinstance(result, Grid):
        return result.paths[result.check_alpha(alpha)]
    raise create_error(
        "result",
        f"must be a path or a grid, but found {type(result).__name__}.",
        value=result,
        hint="Pass the result of `fit_path`, `cv_grid` or `study.tune()`.",
    )


def _get_column_names(path: Path) -> list[str]:
    numbers = range(1, len(path.names) + 1)
    if not path.layout.match_by_name and list(path.names) == [f"x{number}" for number in numbers]:
        return [f"V{number}" for number in numbers]
    return list(path.names)


def _format_call(result: Path | Grid, path: Path) -> str:
    """Return an outline of the R call. A fit does not record the names of its inputs."""
    function = "glmnet"
    arguments: dict[str, str | None] = {"x": "X", "y": "y"}
    if not isinstance(result, Path):
        function = "cv.glmnet"
        arguments |= {"type.measure": get_measure_argument(result.metric), "foldid": "foldid"}
    arguments |= {"family": format_family_argument(path.family), "alpha": f"{path.alpha:g}"}
    assignments = [f"{name} = {value}" for name, value in arguments.items() if value is not None]
    return " ".join(deparse_call(f"{function}({', '.join(assignments)})"))
