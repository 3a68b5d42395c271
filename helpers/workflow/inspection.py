"""Views of what a study's preprocessing learned, from all training rows or in one fold."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from ..core.matrices import NamedMatrix, compute_sparse_moments
from ..core.validation import check_choice, check_integer
from ..design import DesignEncoder, Response
from .training import TrainingData

LEVEL_STEPS = ("own levels", "pooled", "averaged")
NUMERIC_STEPS = ("median", "mean", "sd")
STEPS = ("reference", *LEVEL_STEPS, "indicator", "steps", "formula", "screening", *NUMERIC_STEPS)


@dataclass(frozen=True, eq=False)
class Design:
    """The training rows as the solver receives them.

    Attributes
    ----------
    X : pandas.DataFrame
        The design matrix, without an intercept and not standardized.
    y : pandas.Series
        The response. With a Tweedie exposure it is the rate.
    weights, offset : pandas.Series
        Both include the exposure, in the way that the family uses it.
    exposure : pandas.Series or None
        The exposure, if the study has one.
    """

    X: pd.DataFrame
    y: pd.Series
    weights: pd.Series
    offset: pd.Series
    exposure: pd.Series | None


def export_design(training: TrainingData) -> Design:
    """Return a copy of the screened design with its response."""
    response = training.response
    create_series = partial(pd.Series, index=training.features.index, copy=True)
    return Design(
        training.screened_design[1].to_frame().copy(),
        create_series(response.y, name=training.spec.response),
        create_series(response.weights),
        create_series(response.offset),
        None if training.spec.exposure is None else create_series(response.exposure),
    )


def get_fitting_data(
    training: TrainingData, fold: int | None
) -> tuple[DesignEncoder, NamedMatrix, Response]:
    """Return the encoder, design and response of one fold's fitting rows, or of all rows."""
    if fold is None:
        encoder, design = training.screened_design
        return encoder, design.to_named_matrix(), training.response
    rows = training.splits[check_integer(fold, "fold", 0, training.spec.folds - 1)].fitting_rows
    encoder, design = training.build_fold_design(rows)
    return (
        encoder,
        NamedMatrix(design.values[rows], design.column_names),
        training.response.take(rows),
    )


def tabulate_preprocessing(training: TrainingData, fold: int | None) -> pd.DataFrame:
    """Return a row for each learned value, including the solver's standardization."""
    encoder, X, response = get_fitting_data(training, fold)
    rows: list[tuple[str, str, str | float]] = []
    rows += [(name, "median", median) for name, median in encoder.median_by_column.items()]
    rows += [(name, "indicator", "added") for name in encoder.terms.columns_with_missing_indicator]
    for name, encoding in encoder.encoding_by_column.items():
        rows.append((name, "reference", encoding.reference))
        if name in encoder.steps:
            continue
        level_lists = (encoding.standalone_levels, encoding.pooled_levels, encoding.averaged_levels)
        for step, levels in zip(LEVEL_STEPS, level_lists, strict=True):
            if levels:
                rows.append((name, step, ", ".join(levels)))
    for name, steps in encoder.steps.items():
        rows.append((name, "steps", ", ".join(map(steps.format_value, steps.thresholds))))
    for text, states in encoder.state_by_variable.items():
        if text in encoder.terms.step_columns:
            continue
        rows.append(
            (text, "formula", ", ".join(f"{value:.6g}" for state in states for value in state))
        )
    if training.spec.screen is not None:
        rows += [(name, "screening", "kept") for name in X.names]
    if isinstance(X.values, np.ndarray):
        means = np.average(X.values, axis=0, weights=response.weights)
        variances = np.average((X.values - means) ** 2, axis=0, weights=response.weights)
    else:
        means, variances = compute_sparse_moments(
            X.values, response.weights / response.weights.sum()
        )
    standard_deviations = np.sqrt(np.maximum(variances, 0.0))
    for step, values in (("mean", means), ("sd", standard_deviations)):
        rows += [(name, step, value) for name, value in zip(X.names, values.tolist(), strict=True)]
    return pd.DataFrame(
        [
            (name, step, value, np.nan)
            if isinstance(value, str)
            else (name, step, f"{value:.6g}", value)
            for name, step, value in rows
        ],
        columns=["column", "step", "value", "number"],
    )


def tabulate_step_by_fold(training: TrainingData, step: str) -> pd.DataFrame:
    """Return one step of `tabulate_preprocessing`, with a column for all rows and for each fold."""
    # Release 0.1.0's lesson 8 asks for the levels that are now averaged by their former step.
    step = "averaged" if step == "joined reference" else check_choice(step, STEPS, "step")
    folds = {"all rows": None} | {f"fold {fold + 1}": fold for fold in range(training.spec.folds)}
    columns = {}
    for heading, fold in folds.items():
        table = tabulate_preprocessing(training, fold).set_index("column")
        columns[heading] = table["number" if step in NUMERIC_STEPS else "value"][
            table["step"] == step
        ]
    combined_table = pd.concat(columns, axis=1)
    return combined_table if step in NUMERIC_STEPS else combined_table.fillna("")
