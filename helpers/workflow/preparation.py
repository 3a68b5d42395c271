"""From a table and a specification to training data and a sealed test set."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..core.errors import InputError
from ..core.messages import MessageLike, Parameter
from ..core.typing import IntArray
from ..core.validation import create_error, format_suggestion
from ..data import match_labels
from ..design import (
    Factor,
    FeatureTable,
    ModelTerms,
    Response,
    ResponseDefinition,
    find_class_labels,
    is_present,
    parse_row_filter,
    read_features,
)
from .exposure_checks import check_exposure_role
from .identifiers import infer_group_column
from .missing_codes import SuspectedCodes, find_suspected_codes, mask_missing_codes
from .penalty_factors import check_penalty_factors
from .predictors import Exclusion, PredictorRequest, choose_terms
from .specification import Specification
from .splitting import TrainTestSplit, check_splittable, read_fold_ids, split_rows
from .training import TrainingData


@dataclass(frozen=True, eq=False)
class TestData:
    """The test rows, unread, with their groups. Only assessment and the final fit get them."""

    frame: pd.DataFrame
    groups: IntArray | None


@dataclass(frozen=True, eq=False)
class PreparedData:
    """The training rows, with every decision that was made about rows and columns."""

    training: TrainingData
    frame: pd.DataFrame
    definition: ResponseDefinition
    split: TrainTestSplit
    exclusions: dict[str, Exclusion]
    suspected_codes: tuple[SuspectedCodes, ...]
    filtered_row_count: int


def prepare_data(data: pd.DataFrame, spec: Specification) -> tuple[PreparedData, TestData]:
    """Split `data`, and choose the predictors from the training rows."""
    data = mask_missing_codes(data, spec.missing_codes)
    table_row_count = len(data)
    data = _filter_rows(data, spec)
    check_splittable(data, spec)
    definition = _define_response(data, spec)
    request = PredictorRequest.from_specification(spec, data.columns)
    inferred_groups = _infer_groups(data, spec, request)
    request = replace(request, default_columns=request.default_columns - {inferred_groups})
    spec = replace(spec, event=definition.event, groups=inferred_groups or spec.groups)
    split = split_rows(
        data, spec, definition, request, has_inferred_groups=inferred_groups is not None
    )
    frame, test_frame = data.iloc[split.training_rows], data.iloc[split.test_rows]

    response = definition.read(frame)
    definition.read(test_frame)  # an invalid weight or offset is refused now, not at assessment
    if np.ptp(response.y[response.weights > 0]) == 0:
        raise InputError(
            f"The response {spec.response!r} is the same in every training row, so there is "
            "nothing to predict.",
            parameter="response",
            value=spec.response,
        )
    check_exposure_role(spec, response)
    # A cap would hide both a copy of the response and a code such as 9999999.
    uncapped_response = response if spec.cap is None else replace(definition, cap=None).read(frame)
    terms, exclusions = choose_terms(data, frame, uncapped_response, spec, request)
    if inferred_groups:
        exclusions[inferred_groups] = Exclusion.create("groups", "an identifier that repeats")
    features = read_features(frame, terms)
    for node in terms.level_comparisons:  # a misspelt level would give a column of zeros
        subject = f"The formula compares {node.column!r} with"
        _match_level(features.factors[node.column], node.level, subject, "formula")

    fixed_fold_ids = read_fold_ids(frame, spec)
    if fixed_fold_ids is not None:
        spec = replace(spec, folds=int(fixed_fold_ids.max()) + 1)

    training = TrainingData(
        spec,
        terms,
        features,
        response,
        groups=_take_rows(split.groups, split.training_rows),
        times=_take_rows(split.times, split.training_rows),
        references=_match_references(spec, terms, features),
        fixed_fold_ids=fixed_fold_ids,
    )
    # Computed now, so that a design past the limits or too few rows for the folds fail at once.
    _ = training.design, training.splits
    check_penalty_factors(spec, training.encoder)
    suspected_codes = _find_undeclared_codes(spec, features, uncapped_response)
    prepared = PreparedData(
        training, frame, definition, split, exclusions, suspected_codes, table_row_count - len(data)
    )
    return prepared, TestData(test_frame, _take_rows(split.groups, split.test_rows))


def prepare_all_rows(prepared: PreparedData, test: TestData) -> tuple[TrainingData, pd.DataFrame]:
    """Return the training and test rows together, with the training rows' terms and references.

    The result is for one fit, and is not to be resampled: it has no groups, times or folds.
    """
    training, frame = prepared.training, pd.concat([prepared.frame, test.frame])
    all_rows = TrainingData(
        training.spec,
        training.terms,
        training.encoder.read_features(frame),
        prepared.definition.read(frame),
        groups=None,
        times=None,
        references=training.encoder.references,
    )
    return all_rows, frame


def _filter_rows(data: pd.DataFrame, spec: Specification) -> pd.DataFrame:
    if spec.row_filter is None:
        return data
    row_filter = parse_row_filter(spec.row_filter)
    row_filter.check_table(data)
    is_selected = row_filter.select_rows(data)
    if not is_selected.any():
        problem = f"is {spec.row_filter!r}, which is true of no row."
        raise create_error("row_filter", problem, value=spec.row_filter)
    return data[is_selected]


def _take_rows(values: IntArray | None, rows: IntArray) -> IntArray | None:
    return None if values is None else values[rows]


def _define_response(data: pd.DataFrame, spec: Specification) -> ResponseDefinition:
    class_labels: tuple[str, ...] = ()
    if spec.family.is_probability:
        column = data[spec.response]
        class_labels = find_class_labels(column[is_present(column)], spec.event)
    return ResponseDefinition(
        spec.response,
        spec.family,
        class_labels,
        spec.weights,
        spec.exposure,
        spec.offset,
        spec.current_plan,
        spec.cap,
    )


def _infer_groups(data: pd.DataFrame, spec: Specification, request: PredictorRequest) -> str | None:
    if spec.groups is not None:
        return None
    declared_columns = {*spec.roles, *request.explicit_columns, *spec.factors, *spec.ordered}
    return infer_group_column(
        data, [name for name in data if name not in declared_columns], request.default_columns
    )


def _match_references(
    spec: Specification, terms: ModelTerms, features: FeatureTable
) -> dict[str, str]:
    references = {}
    for name, level in spec.reference.items():
        if name not in (*terms.factor_columns.values(), *terms.ordered_factors):
            raise create_error(
                "reference",
                f"names {name!r}, which is not a factor of this model.",
                value=name,
                hint=t"If its numbers are categories, name it in {Parameter('factors')} too.",
            )
        subject = t"{Parameter('reference')} for {name!r} is"
        references[name] = _match_level(features.factors[name], level, subject, "reference")
    return references


def _match_level(factor: Factor, level: str, subject: MessageLike, parameter: str) -> str:
    """Return `level` as the training rows spell it, or raise if none of them has it."""
    levels = list(factor.row_counts)
    [matched_level] = match_labels([level], levels)
    if matched_level not in levels:
        raise InputError(
            t"{subject} {level!r}, which no training row has.",
            parameter=parameter,
            value=level,
            hint=format_suggestion(level, levels),
        )
    return matched_level


def _find_undeclared_codes(
    spec: Specification, features: FeatureTable, response: Response
) -> tuple[SuspectedCodes, ...]:
    columns = {name: features.get_numbers(name) for name in features.number_indices}
    columns[spec.response] = response.observed
    undeclared_columns = (name for name in columns if name not in spec.missing_codes)
    return tuple(
        filter(None, (find_suspected_codes(name, columns[name]) for name in undeclared_columns))
    )
