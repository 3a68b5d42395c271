"""The choice of predictors, with the reason for excluding each other column."""

import re
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np
import pandas as pd

from ..core.errors import InputError
from ..core.formatting import format_list
from ..core.messages import Message, MessageLike, Parameter
from ..core.validation import ColumnName, check_rows, create_error
from ..data import MAX_SERIAL_DATE, MIN_SERIAL_DATE, read_numbers
from ..design import (
    ColumnType,
    Factor,
    ModelTerms,
    Response,
    Term,
    get_column_type,
    is_present,
    parse_formula,
    parse_variable,
    quote_name,
    read_numeric_column,
)
from .column_names import is_date_name, parse_identifier_name
from .identifiers import (
    MIN_DISTINCT_VALUES,
    IdentifierKind,
    classify_identifier,
    is_nearly_unique,
    is_sequential_id,
)
from .leakage import detect_leaks
from .ordering import find_level_orders
from .specification import Specification

SAVED_INDEX_NAME = "Unnamed: 0"  # what pandas calls an index that was written to a file
MAX_TEXTS_SAMPLED = 1_000
# With more non-numeric texts than this, a column holds codes of which some are all digits.
MAX_NON_NUMERIC_TEXTS = 20


@dataclass(frozen=True)
class Exclusion:
    """Why a column is not a predictor. `kind` is a finding's kind, or "role" if the user chose."""

    kind: str
    reason: Message

    @classmethod
    def create(cls, kind: str, reason: MessageLike) -> Self:
        return cls(kind, Message(reason))


@dataclass(frozen=True)
class PredictorRequest:
    """The columns that the options ask for by name, by default, or not at all."""

    explicit_columns: frozenset[str]
    default_columns: frozenset[str]
    excluded_columns: frozenset[str]

    @classmethod
    def from_specification(cls, spec: Specification, columns: pd.Index) -> Self:
        columns_without_role = [name for name in columns if name not in spec.roles]
        explicit_columns, excluded_columns = set(spec.predictors or ()), set(spec.exclude)
        includes_remaining_columns = spec.predictors is None
        if spec.formula is not None:
            formula = parse_formula(spec.formula)
            removed_columns = formula.find_removed_columns(columns_without_role)
            explicit_columns, excluded_columns = (
                set(formula.named_columns) - removed_columns,
                excluded_columns | removed_columns,
            )
            includes_remaining_columns = formula.has_dot
        if spec.response in explicit_columns:
            message = f"The response {spec.response!r} can't also be a predictor."
            raise InputError(
                message, parameter="predictors", value=spec.response, hint="Remove it."
            )
        default_columns = (
            set(columns_without_role) - explicit_columns - excluded_columns
            if includes_remaining_columns
            else set()
        )
        return cls(
            frozenset(explicit_columns - excluded_columns),
            frozenset(default_columns),
            frozenset(excluded_columns),
        )


def choose_terms(
    data: pd.DataFrame,
    training_frame: pd.DataFrame,
    response: Response,
    spec: Specification,
    request: PredictorRequest,
) -> tuple[ModelTerms, dict[str, Exclusion]]:
    """Return the model's terms and each other column's exclusion, judged on `training_frame` alone.

    The rest of `data` is read only to name a cell that has turned a numeric column into text.
    """
    roles = spec.roles
    column_types: dict[str, ColumnType] = {}
    exclusions: dict[str, Exclusion] = {}
    # Text is factorized once here, where each check would otherwise hash it again.
    text_columns = [
        name
        for name in request.explicit_columns | request.default_columns
        if training_frame[name].dtype == "str"
    ]
    categorical_frame = training_frame.astype(dict.fromkeys(text_columns, "category"))
    for name, column in categorical_frame.items():
        if name in roles and (name not in request.explicit_columns or name == spec.groups):
            exclusions[name] = Exclusion.create(
                "role", f"given as the {roles[name].replace('_', ' ')}"
            )
        elif name in request.excluded_columns:
            exclusions[name] = Exclusion.create("role", "excluded")
        elif name in request.explicit_columns or name in request.default_columns:
            column_types[name], exclusion = _find_column_type_and_exclusion(
                column, data, spec, name in request.explicit_columns
            )
            if exclusion is not None:
                exclusions[name] = exclusion
    exclusions |= _find_leaks(categorical_frame, response, request, column_types, exclusions)

    usable_columns = [name for name in spec.predictors or column_types if name not in exclusions]
    products = _expand_products(spec, usable_columns, exclusions)
    factors = [name for name, kind in column_types.items() if kind is ColumnType.FACTOR]
    terms = ModelTerms.create(products, factors, find_level_orders(data, spec, factors))
    for name in spec.ordered.keys() - terms.level_orders.keys() - request.excluded_columns:
        reason = t": it is left out ({exclusions[name].reason})" if name in exclusions else ""
        problem = t"names {name!r}, which is not a predictor{reason}."
        raise create_error("ordered", problem, value=name)
    unrequested_exclusion = Exclusion.create("role", "not among the predictors")
    left_out = [name for name in training_frame if name in exclusions]
    left_out += training_frame.columns.difference(
        [*terms.input_columns, *left_out], sort=False
    ).tolist()
    return terms, {
        name: exclusions.get(name, unrequested_exclusion)
        for name in left_out
        if name != spec.response
    }


def _expand_products(
    spec: Specification, usable_columns: list[str], exclusions: dict[str, Exclusion]
) -> list[Term]:
    products: list[Term] = [(quote_name(name),) for name in usable_columns]
    if spec.formula is not None:
        dot_columns = [name for name in usable_columns if name not in spec.roles]
        products = [
            term
            for term in parse_formula(spec.formula).expand(dot_columns)
            if all(
                exclusions.keys().isdisjoint(parse_variable(text).input_columns) for text in term
            )
        ]
    if not products:
        reasons = format_list(
            f"{name} ({exclusion.reason})" for name, exclusion in exclusions.items()
        )
        message = f"No predictor is left. The columns left out are {reasons}."
        raise InputError(message, parameter="predictors")
    return products


def _find_leaks(
    training_frame: pd.DataFrame,
    response: Response,
    request: PredictorRequest,
    column_types: dict[str, ColumnType],
    exclusions: dict[str, Exclusion],
) -> dict[str, Exclusion]:
    candidates = [
        name for name in column_types if name in request.default_columns and name not in exclusions
    ]
    if not candidates:
        return {}
    columns = {
        name: training_frame[name].astype("category")
        if column_types[name] is ColumnType.FACTOR
        else training_frame[name]
        for name in candidates
    }
    # A leak that the user excluded still exposes the columns that were computed from it.
    columns |= {
        name: training_frame[name]
        for name in training_frame
        if name in request.excluded_columns and training_frame[name].dtype.kind in "iuf"
    }
    hint = "if it truly is known in time, name it as a predictor"
    return {
        name: Exclusion.create("near_copy", f"a leak, since {evidence}; {hint}")
        for name, evidence in detect_leaks(columns, response).items()
        if name in request.default_columns
    }


def _find_column_type_and_exclusion(
    column: pd.Series, data: pd.DataFrame, spec: Specification, is_explicit: bool
) -> tuple[ColumnType, Exclusion | None]:
    """Return how to read a requested column, and why it can't predict if it can't."""
    name, column_type = str(column.name), get_column_type(column)
    if name in spec.factors or spec.ordered.get(name):
        return ColumnType.FACTOR, _find_factor_exclusion(column, is_explicit)
    if column_type in (ColumnType.DATE, ColumnType.OTHER):
        return column_type, _exclude_unusable(name, column_type, is_explicit)
    if column_type is ColumnType.FACTOR:
        _check_not_numeric_text(column, data[name])
    identifier_kind = None if is_explicit else classify_identifier(column)
    if identifier_kind is IdentifierKind.REPEATED:
        return column_type, Exclusion.create("identifier", "an identifier that repeats")
    if column_type is ColumnType.FACTOR or identifier_kind is IdentifierKind.CATEGORY_CODE:
        return ColumnType.FACTOR, _find_factor_exclusion(column, is_explicit)
    if not is_explicit and column.hasnans and column.nunique() == 1:
        return ColumnType.FACTOR, None  # a flag that is either 1 or blank
    exclusion = _find_numeric_exclusion(column, is_explicit, len(data))
    if exclusion is None and identifier_kind is IdentifierKind.UNIQUE:
        reason = "an identifier, by its name and its whole numbers, all of them different"
        exclusion = Exclusion.create("identifier", reason)
    return column_type, exclusion


def _exclude_unusable(name: str, column_type: ColumnType, is_explicit: bool) -> Exclusion:
    content = "neither numbers nor categories"
    if column_type is ColumnType.DATE:
        content = "dates or times"
    hint = "make a number or a category from it, such as an age or a month"
    if is_explicit:
        message = f"The predictor {name!r} holds {content}: {hint}."
        raise InputError(message, parameter="predictors", value=name)
    return Exclusion.create("unusable", f"holds {content}; to use it, {hint}")


def _find_factor_exclusion(column: pd.Series, is_explicit: bool) -> Exclusion | None:
    factor = Factor.from_column(column)
    if len(factor.labels) == 1:
        return Exclusion.create("constant", "constant")
    if not is_explicit and is_nearly_unique(factor):
        return Exclusion.create("identifier", "an identifier, with nearly every value different")
    return None


def _find_numeric_exclusion(
    column: pd.Series, is_explicit: bool, table_row_count: int
) -> Exclusion | None:
    # log(0) in a leak is no error: the column is excluded. `read_features` checks the others.
    values = read_numeric_column(column, allow_infinite=True)
    known_values = values[~np.isnan(values)]
    if len(known_values) == 0:
        return Exclusion.create("constant", "empty")
    if (
        known_values.min() == known_values.max()
        and np.isfinite(known_values[0])
        and len(known_values) == len(values)
    ):
        return Exclusion.create("constant", "constant")
    if is_explicit:
        return None
    is_serial_range = (
        known_values.min() >= MIN_SERIAL_DATE and known_values.max() < MAX_SERIAL_DATE + 1
    )
    if is_serial_range and is_date_name(column.name):
        hint = "to use them as numbers, name it as a predictor"
        return Exclusion.create("unusable", f"holds dates as Excel's serial numbers; {hint}")
    if is_sequential_id(known_values, table_row_count) or str(column.name) == SAVED_INDEX_NAME:
        return Exclusion.create("identifier", "an identifier, being a running number")
    return None


def _check_not_numeric_text(training_column: pd.Series, full_column: pd.Series) -> None:
    """Raise if text is mostly numbers, often through one stray word, and would become levels."""
    name = str(full_column.name)
    if isinstance(full_column.dtype, pd.CategoricalDtype) or parse_identifier_name(name):
        return
    texts = [str(value).strip() for value in training_column.dropna().unique()[:MAX_TEXTS_SAMPLED]]
    is_number = read_numbers(texts).is_numeric
    has_leading_zeros = any(re.fullmatch(r"0\d+", text) for text in texts)
    if has_leading_zeros or is_number.sum() < MIN_DISTINCT_VALUES or is_number.mean() <= 0.9:
        return
    alternative = t"if these are categories, name the column in {Parameter('factors')}."
    values = full_column[is_present(full_column)].drop_duplicates().astype(str).str.strip()
    is_valid = read_numbers(values.tolist()).is_numeric
    if (~is_valid).sum() <= MAX_NON_NUMERIC_TEXTS:
        requirement = "hold only numbers, as it mostly does"
        hint = t"Correct that cell or, {alternative}"
        check_rows(is_valid, values, ColumnName(name), requirement, hint)
    for text in compress(texts, is_number):
        if not text.lstrip("-").isdigit():  # whole numbers may be codes
            raise InputError(
                f"The column {name!r} holds numbers as text, such as {text!r}.",
                parameter=name,
                value=text,
                hint=t"Convert it, as `read_table` would, or, {alternative}",
            )
