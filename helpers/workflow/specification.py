"""A study's options, validated. They are all fixed before any row is examined."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..core.errors import InputError
from ..core.messages import Parameter
from ..core.validation import (
    check_boolean,
    check_choice,
    check_float,
    check_integer,
    check_vector,
    create_error,
)
from ..data import format_label
from ..design import PoolingThresholds, check_columns_exist, parse_formula, parse_row_filter
from ..model_selection import PREFERENCES, Candidate
from ..stats import Family, Metric, get_family, get_metric
from .column_names import is_exposure_name

ROLE_OPTIONS = (
    "response",
    "weights",
    "exposure",
    "offset",
    "groups",
    "time",
    "current_plan",
    "fold_ids",
)
COLUMN_LIST_OPTIONS = ("predictors", "exclude", "factors")
COLUMN_MAPPING_OPTIONS = ("reference", "missing_codes", "ordered")
MAX_REPEATS = 100
RULE_SPELLINGS = {"min": "min", "minimum": "min", "one_se": "one_se", "1se": "one_se"}

type Preference = str | Callable[[Candidate], Any]


@dataclass(frozen=True)
class Specification:
    """A study's validated options, which `Study` describes.

    `family` and `metric` are objects, not names. `event`, `groups` and `folds` also show what the
    study inferred from the table. `ordered` maps each column to the levels that were listed for it.
    """

    response: str
    family: Family
    metric: Metric
    predictors: tuple[str, ...] | None = None
    exclude: tuple[str, ...] = ()
    formula: str | None = None
    factors: tuple[str, ...] = ()
    weights: str | None = None
    exposure: str | None = None
    offset: str | None = None
    groups: str | Literal[False] | None = None
    time: str | None = None
    event: str | None = None
    power: float | None = None
    reference: Mapping[str, str] = field(default_factory=dict)
    missing_codes: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    alphas: tuple[float, ...] = (0.0, 0.25, 0.5, 0.75, 1.0)
    lambdas: tuple[float, ...] | None = None
    folds: int = 5
    rule: str = "min"
    prefer: Preference | None = None
    test_share: float = 0.2
    screen: int | None = None
    min_level_rows: int | None = None
    min_level_events: int = 5
    drop_duplicates: bool = False
    prediction_time: str = ""
    unit: str = ""
    seed: int = 1
    current_plan: str | None = None
    ordered: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    penalty_factor: Mapping[str, float] = field(default_factory=dict)
    repeats: int = 1
    fold_ids: str | None = None
    row_filter: str | None = None
    cap: float | None = None

    @property
    def roles(self) -> dict[str, str]:
        """Each column that has a role other than predicting, with the first such role."""
        roles: dict[str, str] = {}
        for role in ROLE_OPTIONS:
            if isinstance(column := getattr(self, role), str):
                roles.setdefault(column, role)
        return roles

    @property
    def group_column(self) -> str | None:
        """The column whose rows stay together, if there is one."""
        return None if self.groups is False else self.groups

    @property
    def pooling_thresholds(self) -> PoolingThresholds:
        """What a level needs for a coefficient of its own."""
        return PoolingThresholds(self.min_level_rows, self.min_level_events)


def create_specification(data: pd.DataFrame, arguments: Mapping[str, Any]) -> Specification:
    """Validate `Study`'s `arguments` against each other and `data`. None selects the default."""
    options: dict[str, Any] = {
        name: VALIDATORS[name](value, name) if name in VALIDATORS else value
        for name, value in arguments.items()
        if value is not None
    }
    options["family"] = get_family(arguments["family"], options.get("power"))
    options["metric"] = get_metric(options.get("metric"), options["family"])
    if "formula" in options:
        options |= _get_formula_roles(options)
    if "response" not in options:
        raise InputError(
            t"Name the column to predict, with {Parameter('response')} or in the formula.",
            parameter="response",
        )
    spec = Specification(**options)
    _check_columns(spec, data)
    _check_compatibility(spec)
    _check_pricing_options(spec)
    return spec


def _check_column_name(value: object, parameter: str) -> str:
    if not isinstance(value, str | int | np.integer):
        raise create_error(
            parameter,
            f"takes columns by name, but found a {type(value).__name__}.",
            hint="Add the values to the table as a column, and give its name.",
        )
    return str(value)


def _check_groups(value: object, parameter: str) -> str | Literal[False]:
    return False if value is False else _check_column_name(value, parameter)


def _convert_to_list(value: object) -> list[object]:
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _check_column_names(value: object, parameter: str) -> tuple[str, ...]:
    return tuple(
        dict.fromkeys(_check_column_name(item, parameter) for item in _convert_to_list(value))
    )


def _check_references(value: object, parameter: str) -> dict[str, str]:
    if not isinstance(value, Mapping):
        problem = "must map columns to levels, as in {'area': 'C'}."
        raise create_error(parameter, problem, value=value)
    return {str(column): format_label(level) for column, level in value.items()}


def _check_missing_codes(value: object, parameter: str) -> dict[str, tuple[float, ...]]:
    if not isinstance(value, Mapping):
        problem = "must map columns to numbers, as in {'age': [-999]}."
        raise create_error(parameter, problem, value=value)
    return {
        str(column): tuple(check_float(code, parameter) for code in _convert_to_list(codes))
        for column, codes in value.items()
    }


def _check_ordered(value: object, parameter: str) -> dict[str, tuple[str, ...]]:
    if not isinstance(value, Mapping):
        return dict.fromkeys(_check_column_names(value, parameter), ())
    if any(isinstance(levels, str | set | frozenset) for levels in value.values()):
        problem = "must map columns to lists of levels, as in {'size': ['small', 'large']}."
        raise create_error(parameter, problem, value=value)
    return {
        str(column): () if levels is None else tuple(map(format_label, _convert_to_list(levels)))
        for column, levels in value.items()
    }


def _check_penalty_factors(value: object, parameter: str) -> dict[str, float]:
    if not isinstance(value, Mapping):
        problem = "must map terms to numbers, as in {'year': 0}."
        raise create_error(parameter, problem, value=value)
    return {str(term): check_float(factor, parameter, 0) for term, factor in value.items()}


def _check_grid(values: ArrayLike, parameter: str, maximum: float) -> tuple[float, ...]:
    array = check_vector(np.atleast_1d(values), parameter)
    return tuple(dict.fromkeys(check_float(value, parameter, 0, maximum) for value in array))


def _check_preference(value: Preference, parameter: str) -> Preference:
    return value if callable(value) else check_choice(value, PREFERENCES, parameter)


VALIDATORS: dict[str, Callable[[Any, str], object]] = {
    **dict.fromkeys(ROLE_OPTIONS, _check_column_name),
    **dict.fromkeys(COLUMN_LIST_OPTIONS, _check_column_names),
    "groups": _check_groups,
    "alphas": partial(_check_grid, maximum=1),
    "lambdas": partial(_check_grid, maximum=math.inf),
    "reference": _check_references,
    "missing_codes": _check_missing_codes,
    "event": lambda value, _: format_label(value),
    "folds": partial(check_integer, minimum=2),
    "rule": lambda value, name: RULE_SPELLINGS[check_choice(value, RULE_SPELLINGS, name)],
    "prefer": _check_preference,
    "screen": partial(check_integer, minimum=1),
    "min_level_rows": check_integer,
    "min_level_events": check_integer,
    "drop_duplicates": check_boolean,
    "prediction_time": lambda value, _: str(value),
    "unit": lambda value, _: str(value),
    "seed": check_integer,
    "ordered": _check_ordered,
    "penalty_factor": _check_penalty_factors,
    "repeats": partial(check_integer, minimum=1, maximum=MAX_REPEATS),
    "row_filter": lambda value, _: parse_row_filter(value).variable.text,
    "cap": check_float,
}


def _get_formula_roles(options: Mapping[str, Any]) -> dict[str, str]:
    """Return the response, exposure, offset and current plan that the formula names."""
    formula = parse_formula(options["formula"])
    is_plan = formula.log_offset is not None and _is_current_plan(formula.log_offset, options)
    if formula.log_offset and not is_plan and options["family"].exposure_mode != "offset":
        raise InputError(
            "offset(log(...)) in a formula is for the poisson family.",
            parameter="formula",
            hint=t"For the tweedie give {Parameter('exposure')}, and for today's rates "
            t"{Parameter('current_plan')}; otherwise compute the logarithm as a column, and give "
            t"it as {Parameter('offset')}.",
        )
    formula_columns = {
        "response": formula.response,
        "current_plan" if is_plan else "exposure": formula.log_offset,
        "offset": formula.offset,
    }
    roles = {role: column for role, column in formula_columns.items() if column is not None}
    for role, column in roles.items():
        if options.get(role, column) != column:
            problem = f"is {options[role]!r}, but the formula has {column!r}."
            raise create_error(role, problem, value=options[role], hint="Give only one.")
    return roles


def _is_current_plan(column: str, options: Mapping[str, Any]) -> bool:
    """Return whether `offset(log(column))` is the plan, because another column is the exposure."""
    if options["family"].link_name != "log":
        return False
    has_other_exposure = options.get("exposure", column) != column
    return options.get("current_plan") == column or (
        has_other_exposure and not is_exposure_name(column)
    )


def _check_columns(spec: Specification, data: pd.DataFrame) -> None:
    for column, role in spec.roles.items():
        check_columns_exist(data, [column], t"{Parameter(role)} is", role)
    for option in (*COLUMN_LIST_OPTIONS, *COLUMN_MAPPING_OPTIONS):
        check_columns_exist(data, getattr(spec, option) or (), t"{Parameter(option)} names", option)
    if spec.formula is not None:
        columns = parse_formula(spec.formula).named_columns
        check_columns_exist(data, columns, t"{Parameter('formula')} names", "formula")
    for role in ROLE_OPTIONS[1:]:
        if getattr(spec, role) == spec.response:
            message = f"{spec.response!r} can't be both the response and the {role}."
            raise InputError(message, parameter=role, value=spec.response)


def _check_compatibility(spec: Specification) -> None:
    if spec.predictors is not None and spec.formula is not None:
        message = t"Give either {Parameter('predictors')} or {Parameter('formula')}, not both."
        raise InputError(message, parameter="predictors")
    if spec.exposure is not None and spec.family.exposure_mode is None:
        raise create_error(
            "exposure",
            f"is for the poisson and tweedie families, not the {spec.family.name}.",
            hint=t"Use {Parameter('weights')} if some rows should count for more, or "
            t"{Parameter('offset')} for a known effect on the link scale.",
        )
    if spec.exposure is not None and spec.exposure in (spec.weights, spec.offset):
        raise InputError(
            f"{spec.exposure!r} is the exposure, so giving it as the weights or the offset too "
            "would count it twice.",
            parameter="exposure",
            value=spec.exposure,
            hint=t"Give only {Parameter('exposure')}.",
        )
    if spec.event is not None and not spec.family.is_probability:
        problem = f"is for the binomial family, not the {spec.family.name}."
        raise create_error("event", problem, value=spec.event, hint="Leave it out.")
    one_se_rule = Parameter("rule", "one_se")
    if spec.rule == "one_se" and spec.prefer is None:
        raise InputError(
            t"{one_se_rule} needs {Parameter('prefer')}, to say beforehand what simpler means: "
            t"'ridge' (the lowest α), 'sparse' (the fewest coefficients) or a key function.",
            parameter="prefer",
        )
    if spec.rule == "min" and spec.prefer is not None:
        problem = "has no effect under the minimum rule."
        raise create_error("prefer", problem, value=spec.prefer, hint=t"Add {one_se_rule}.")


def _check_pricing_options(spec: Specification) -> None:
    for role in ("exposure", "offset"):
        if spec.current_plan is not None and spec.current_plan == getattr(spec, role):
            problem = t"is {spec.current_plan!r}, as {Parameter(role)} is, so it would count twice."
            raise create_error("current_plan", problem, value=spec.current_plan, hint="Give one.")
    if spec.cap is not None and spec.family.is_probability:
        raise create_error(
            "cap", "is not for the binomial family.", value=spec.cap, hint="Leave it out."
        )
    if spec.cap is not None and spec.cap <= 0 and spec.family.link_name == "log":
        raise create_error("cap", f"must be positive, but found {spec.cap:g}.", value=spec.cap)
    if spec.fold_ids is not None and spec.time is not None:
        problem = t"can't be combined with {Parameter('time')}, which sets the folds too."
        raise create_error("fold_ids", problem, value=spec.fold_ids, hint="Give only one.")
    for option in ("time", "fold_ids"):
        if spec.repeats > 1 and getattr(spec, option) is not None:
            problem = t"needs random folds, but {Parameter(option)} fixes them."
            raise create_error("repeats", problem, value=spec.repeats, hint="Leave it out.")
