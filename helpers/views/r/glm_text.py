"""What R prints for `glm`, `summary`, `drop1` and `step`, derived from R's output."""

from functools import partial
from textwrap import wrap

import numpy as np
import pandas as pd

from ...core.typing import FloatArray
from ...core.validation import check_boolean, create_error
from ...design import deparse_tokens
from ...glm import Drop1, GLMFit, StepwiseSelection, describe_separation
from ...stats import GLMFamily
from .coefficient_tables import (
    format_named_vector,
    format_non_missing,
    format_p_values,
    format_test_table,
)
from .layout import CONSOLE_WIDTH, Column, Printout, break_lines
from .numbers import format_column, format_rounded_column, round_to_decimals

# The significant digits of a model's numbers, and of an analysis of deviance.
MODEL_DIGITS, TABLE_DIGITS = 4, 5


def format_summary(fit: GLMFit, *, call: str | None = None, note: bool = True) -> Printout:
    """Return what R's `summary` shows for a glm object, as of R 4.5.

    Parameters
    ----------
    fit : GLMFit
        The result of `fit_glm`, or the `fit` of a stepwise selection.
    call : str, optional
        The text after "Call:". The default is the equivalent R call, on a table named `data`.
    note : bool, default True
        If the outcomes are separated, R prints its last iteration as if it were an estimate. A
        note below R's text then names the coefficients that diverged. False omits that note.

    Returns
    -------
    str
        The text, which a notebook displays without quotation marks.
    """
    if not isinstance(fit, GLMFit):
        problem = f"must be the result of `fit_glm`, but found {type(fit).__name__}."
        hint = "For a stepwise selection, pass its `fit`."
        raise create_error("fit", problem, value=fit, hint=hint)
    heading = "Coefficients:"
    if fit.aliased:
        heading += f" ({len(fit.aliased)} not defined because of singularities)"
    deviances = format_column([fit.null_deviance, fit.deviance], MODEL_DIGITS + 1)
    df_width = len(str(fit.df_null))
    lines = [
        "",
        "Call:",
        call or _format_call(fit),
        "",
        heading,
        *_format_coefficients(fit),
        "",
        f"(Dispersion parameter for {fit.family.r_name} family taken to be "
        f"{format_column([fit.dispersion])[0]})",
        "",
        f"    Null deviance: {deviances[0]}  on {fit.df_null}  degrees of freedom",
        f"Residual deviance: {deviances[1]}  on {fit.df_residual:{df_width}}  degrees of freedom",
        *_format_omitted_rows(fit),
        f"AIC: {_format_number(fit.aic, MODEL_DIGITS + 1)}",
        "",
        f"Number of Fisher Scoring iterations: {fit.iteration_count}",
        "",
    ]
    if check_boolean(note, "note"):
        lines += _format_separation_note(fit)
    return Printout("\n".join(lines))


def format_fit(fit: GLMFit, call: str | None) -> list[str]:
    """Return the lines of `print(fit)`."""
    estimates = fit.last_iteration["estimate"]
    cells = format_non_missing(
        estimates.to_numpy(), partial(format_column, digits=MODEL_DIGITS), "NA"
    )
    null_deviance, deviance, aic = (
        _format_number(float(f"{value:.{MODEL_DIGITS}g}"))
        for value in (fit.null_deviance, fit.deviance, fit.aic)
    )
    lines = [
        "",
        f"Call:  {call or _format_call(fit)}",
        "",
        "Coefficients:",
        *format_named_vector(list(estimates.index), cells),
        "",
        f"Degrees of Freedom: {fit.df_null} Total (i.e. Null);  {fit.df_residual} Residual",
        *_format_omitted_rows(fit),
        f"Null Deviance:\t    {null_deviance} ",
        f"Residual Deviance: {deviance} \tAIC: {aic}",
    ]
    return [*lines, "", *_format_separation_note(fit)] if fit.diverged else lines


def format_drop1(drop1: Drop1) -> list[str]:
    """Return the lines of `drop1(fit)`."""
    table = drop1.table
    columns = _format_deviance_columns(table)
    p_values = np.full(len(table), np.nan)
    if drop1.test is not None:
        statistics, p_values = table["statistic"].to_numpy(), table["p_value"].to_numpy()
        if drop1.test == "F":
            headings = ("F value", "Pr(>F)")
            cells = format_non_missing(
                statistics, partial(_format_statistics, digits=TABLE_DIGITS), ""
            )
        else:
            headings = ("LRT" if drop1.dispersion == 1 else "scaled dev.", "Pr(>Chi)")
            cells = _format_table_column(statistics)
        p_cells = format_non_missing(
            p_values, partial(format_p_values, digits=TABLE_DIGITS - 1), ""
        )
        columns += zip(headings, (cells, p_cells), strict=True)
    heading = ["Single term deletions", "", "Model:", _deparse_formula(drop1.formula)]
    return [*heading, *format_test_table(list(table.index), columns, p_values)]


def format_trace(selection: StepwiseSelection) -> list[str]:
    """Return the lines that `step(fit)` prints as it runs."""
    lines: list[str] = []
    for state, formula, table in zip(
        selection.states, selection.formulas, selection.candidates, strict=True
    ):
        criterion = _format_number(round_to_decimals(state.criterion, 2))
        lines += ["", f"Step:  AIC={criterion}"] if lines else [f"Start:  AIC={criterion}"]
        lines += [_deparse_formula(formula), ""]
        if state.moves:
            no_p_values = np.zeros(0)
            lines += format_test_table(
                list(table.index), _format_deviance_columns(table), no_p_values
            )
    return lines


def _format_coefficients(fit: GLMFit) -> list[str]:
    table = fit.last_iteration
    is_aliased = fit.solution.is_aliased
    # Estimates and standard errors share their decimals, which the smallest of them sets.
    estimates_then_errors = table[["estimate", "std_error"]].to_numpy().T.reshape(-1)
    absolute_values = np.abs(
        estimates_then_errors[np.isfinite(estimates_then_errors) & (estimates_then_errors != 0)]
    )
    min_exponent = int(np.floor(np.log10(absolute_values.min()))) if len(absolute_values) else 0
    rounded_values = np.array(
        [
            round(float(value), max(1, MODEL_DIGITS - 1 - min_exponent))
            for value in estimates_then_errors
        ]
    )
    estimate_then_error_cells = format_non_missing(
        rounded_values, partial(format_column, digits=MODEL_DIGITS), "NaN"
    )
    statistics, p_values = table["statistic"].to_numpy(), table["p_value"].to_numpy()
    letter = "t" if fit.family.has_dispersion else "z"
    cells_by_heading = {
        "Estimate": estimate_then_error_cells[: len(table)],
        "Std. Error": estimate_then_error_cells[len(table) :],
        f"{letter} value": format_non_missing(
            statistics, partial(_format_statistics, digits=MODEL_DIGITS), "NaN"
        ),
        f"Pr(>|{letter}|)": format_non_missing(
            p_values, partial(format_p_values, digits=MODEL_DIGITS - 1), "NaN"
        ),
    }
    columns = [
        (heading, np.where(is_aliased, "NA", cells).tolist())
        for heading, cells in cells_by_heading.items()
    ]
    return format_test_table(list(table.index), columns, p_values)


def _format_statistics(values: FloatArray, digits: int) -> list[str]:
    return format_column([round(float(value), digits - 1) for value in values], digits)


def _format_deviance_columns(table: pd.DataFrame) -> list[Column]:
    name_by_heading = {"Df": "df", "Deviance": "deviance"}
    if table["aic"].notna().any():
        name_by_heading["AIC"] = "aic"
    return [
        (heading, _format_table_column(table[name].to_numpy()))
        for heading, name in name_by_heading.items()
    ]


def _format_table_column(values: FloatArray) -> list[str]:
    return format_non_missing(values, partial(format_rounded_column, digits=TABLE_DIGITS), "")


def _format_number(value: float, digits: int = 7) -> str:
    return "NA" if np.isnan(value) else format_column([value], digits)[0]


def _format_omitted_rows(fit: GLMFit) -> list[str]:
    if not fit.omitted_row_count:
        return []
    noun = "observation" if fit.omitted_row_count == 1 else "observations"
    return [f"  ({fit.omitted_row_count} {noun} deleted due to missingness)"]


def _format_separation_note(fit: GLMFit) -> list[str]:
    if not fit.diverged:
        return []
    note = f"Note (R does not print this): {describe_separation(fit)}"
    return wrap(f"{note} R shows only where its iteration stopped.", CONSOLE_WIDTH)


def _format_family(family: GLMFamily) -> str:
    if family.has_free_power:
        return f"tweedie(var.power = {family.power:g}, link.power = {family.link.power:g})"
    is_default_link = family.link.name == family.link_names[0]
    return family.r_name if is_default_link else f'{family.r_name}(link = "{family.link.name}")'


def _format_call(fit: GLMFit) -> str:
    arguments = {"formula": fit.formula, "family": _format_family(fit.family), "data": "data"}
    arguments |= {name: text or name for name, text in fit.inputs.argument_texts.items()}
    return _deparse_formula(
        f"glm({', '.join(f'{name} = {text}' for name, text in arguments.items())})"
    )


def _deparse_formula(text: str) -> str:
    return "\n".join(break_lines(deparse_tokens(text)))
