"""The arguments of `fit_glm`, validated and read into arrays."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from ..core.errors import InputError
from ..core.formatting import format_list
from ..core.messages import Parameter
from ..core.typing import BoolArray, FloatArray, VectorLike
from ..core.validation import (
    ColumnName,
    check_rows,
    check_same_rows,
    check_weights,
    convert_to_floats,
    create_error,
    format_suggestion,
)
from ..design import ModelFormula, ModelFrame, ModelVariable, deparse_expression, deparse_name
from ..solvers import GLMData
from ..stats import GLMFamily

type RowArgument = str | VectorLike | None


@dataclass(frozen=True, eq=False)
class ModelInputs:
    """What the fits of one table share, whichever terms they have.

    Attributes
    ----------
    table : pandas.DataFrame
        The user's table, with every row.
    is_complete : numpy.ndarray of bool
        Which of its rows are fitted.
    frame : ModelFrame
        The predictors of the fitted rows.
    data : GLMData
        Their response, weights and total offset.
    references : dict
        The requested reference levels, by variable or by column.
    offset_variables : tuple of ModelVariable
        The offsets that can be computed for new rows.
    argument_texts : dict
        The R expression of "weights" and "offset" if they were given, or None for an array.
    event : str or None
        The level of a factor response that counts as 1.
    """

    table: pd.DataFrame
    is_complete: BoolArray
    frame: ModelFrame
    data: GLMData
    references: Mapping[str, object]
    offset_variables: tuple[ModelVariable, ...]
    argument_texts: dict[str, str | None]
    event: str | None

    def add_variables(self, texts: Iterable[str], parameter: str) -> Self:
        """Return the inputs with more predictors, which must be known in every fitted row."""
        new_texts = [text for text in dict.fromkeys(texts) if text not in self.frame.variables]
        added_frame = ModelFrame.fit(self.table, new_texts, parameter).select_rows(self.is_complete)
        if not (is_complete_row := added_frame.find_complete_rows()).all():
            row = added_frame.index[np.argmin(is_complete_row)]
            raise create_error(
                parameter,
                f"has a variable that is missing at row {row}, which the model was fitted to.",
                row=row,
                hint="AICs are comparable only on the same rows, so remove such rows and refit.",
            )
        added_frame = added_frame.select_levels(_match_references(added_frame, self.references))
        return replace(self, frame=self.frame.merge(added_frame))


def read_model_inputs(
    table: pd.DataFrame,
    formula: ModelFormula,
    family: GLMFamily,
    weights: RowArgument,
    offset: RowArgument,
    references: Mapping[str, object] | None,
    max_iter: int,
) -> ModelInputs:
    """Evaluate every variable, omit the rows with a missing value, and validate the others."""
    frame = ModelFrame.fit(table, formula.variables)
    response_frame = ModelFrame.fit(table, [formula.response])
    offset_variables = [ModelVariable.fit(text, table) for text in formula.offsets]
    argument_texts: dict[str, str | None] = {}
    vectors = {"weights": np.ones(len(table)), "offset": np.zeros(len(table))}
    for parameter, argument in (("weights", weights), ("offset", offset)):
        if isinstance(argument, str):
            text = deparse_name(argument) if argument in table else deparse_expression(argument)
            argument_texts[parameter], variable = text, ModelVariable.fit(text, table, parameter)
            if parameter == "offset":
                offset_variables.append(variable)
            else:
                vectors[parameter] = evaluate_numbers(variable, table, parameter)
        elif argument is not None:
            argument_texts[parameter] = None
            vectors[parameter] = read_row_vector(argument, table, parameter)
    offsets = vectors["offset"] + sum_offsets(offset_variables, table)

    is_complete = frame.find_complete_rows() & response_frame.find_complete_rows()
    is_complete &= ~np.isnan(vectors["weights"] + offsets)
    if not is_complete.any():
        problem = "has no row without a missing value in the model's variables."
        raise create_error("frame", problem, hint="Leave out the columns that are mostly missing.")
    references = _check_references(references, frame.merge(response_frame), table)
    frame, response_frame = (
        table.select_rows(is_complete).select_levels(_match_references(table, references))
        for table in (frame, response_frame)
    )
    y, event = _read_response(response_frame, family)
    row_weights = check_weights(pd.Series(vectors["weights"][is_complete], frame.index), len(y))
    data = GLMData(y, row_weights, offsets[is_complete], family, max_iter)
    return ModelInputs(
        table, is_complete, frame, data, references, tuple(offset_variables), argument_texts, event
    )


def read_row_vector(values: VectorLike, table: pd.DataFrame, parameter: str) -> FloatArray:
    """Return one number or NaN for each row of `table`."""
    array = convert_to_floats(values, parameter)
    if array.ndim != 1:
        raise create_error(parameter, "must be a column's name, or one number for each row.")
    check_same_rows(**{parameter: values, "frame": table})
    check_rows(~np.isinf(array), values, parameter, "be finite", "Correct or remove that row.")
    return array.copy()


def sum_offsets(variables: Sequence[ModelVariable], table: pd.DataFrame) -> FloatArray:
    """Return each row's total offset."""
    return sum(
        (evaluate_numbers(variable, table, "offset") for variable in variables),
        np.zeros(len(table)),
    )


def evaluate_numbers(variable: ModelVariable, table: pd.DataFrame, parameter: str) -> FloatArray:
    """Return a variable that must be one number for each row. A logical counts as 0 or 1."""
    text = variable.variable.text
    if (variable.levels is not None and not variable.is_logical) or variable.variable.width > 1:
        raise create_error(
            parameter, f"must be one number for each row, but {text} is not.", value=text
        )
    return np.asarray(replace(variable, levels=None).evaluate(table)[0], float)


def _check_references(
    references: Mapping[str, object] | None, frame: ModelFrame, table: pd.DataFrame
) -> dict[str, object]:
    if references is None:
        return {}
    if not isinstance(references, Mapping):
        problem = f"must be a dictionary such as {{'area': 'B'}}, but found {references!r}."
        raise create_error("reference", problem, value=references)
    factors = [
        variable.variable for variable in frame.variables.values() if variable.levels is not None
    ]
    names = [
        name
        for factor_variable in factors
        for name in (factor_variable.text, *factor_variable.input_columns)
    ]
    for name in references:
        # A text column outside the formula may enter it later, through a stepwise scope.
        is_text_column = name in table and table[name].dtype.kind == "O"
        if name not in names and not is_text_column:
            problem = f"names {name!r}, which is not a factor of the model."
            hint = format_suggestion(name, names) if names else "Leave it out."
            raise create_error("reference", problem, value=name, hint=hint)
    return dict(references)


def _match_references(frame: ModelFrame, references: Mapping[str, object]) -> dict[str, object]:
    """Return the references by variable. A column's name stands for its factor(), cut() or self."""
    reference_by_variable = {}
    for text, variable in frame.variables.items():
        column = variable.variable.input_columns[0]
        if text in references:
            reference_by_variable[text] = references[text]
        elif column in references and (not variable.is_logical or text == deparse_name(column)):
            reference_by_variable[text] = references[column]
    return reference_by_variable


def _read_response(response_frame: ModelFrame, family: GLMFamily) -> tuple[FloatArray, str | None]:
    """Return the response as numbers, and the level that counts as 1 if it is a factor."""
    [(text, variable)], [values] = response_frame.variables.items(), response_frame.values.values()
    name, event = ColumnName(text), None
    if variable.variable.width > 1:
        raise create_error("formula", f"must have one column on its left side, but found {text}.")
    if variable.levels is not None:
        labels_text = format_list(map(repr, variable.labels))
        if not (family.is_probability or variable.is_logical):
            raise InputError(
                f"The response {text} holds the labels {labels_text}, not numbers.",
                parameter="family",
                value=family.name,
                hint=t"For a yes-or-no outcome, give {Parameter('family', 'binomial')}.",
            )
        if len(variable.levels) != 2:
            problem = f"must have two levels for the binomial family, but it has {labels_text}."
            raise create_error(name, problem, hint=f"Name the event, as in I({text} == 'yes').")
        event = variable.labels[1]
    y = pd.Series(values.reshape(-1).astype(float), response_frame.index)
    if family.is_probability and y.max() > 1:
        hint = "For counts, write 'events / trials ~ ...' and give the trials as the weights."
        check_rows(y.to_numpy() <= 1, y, name, "lie between 0 and 1", hint)
    response_values = family.check_response(y, name)
    if family.is_gaussian and family.link.power != 1:
        requirement = "be positive" if family.link.power == 0 else "not be zero"
        is_valid = response_values > 0 if family.link.power == 0 else response_values != 0
        hint = "R finds no starting values either. The Tweedie family allows zeros."
        check_rows(is_valid, y, name, f"{requirement} for the {family.link.name} link", hint)
    return response_values, event
