"""The schema of summary.json, which holds a study's results for other programs."""

import math
from typing import Annotated

from pydantic import BeforeValidator

from ...core.serialization import FileFormat, Schema


def replace_non_finite(value: float | None) -> float | None:
    """Return None for NaN and infinity, which JSON lacks."""
    return value if value is not None and math.isfinite(value) else None


type OptionalNumber = Annotated[float | None, BeforeValidator(replace_non_finite)]


class SettingsSection(Schema):
    response: str
    family: str
    metric: str
    predictors: list[str] | None
    exclude: list[str]
    formula: str | None
    factors: list[str]
    weights: str | None
    exposure: str | None
    offset: str | None
    groups: str | bool | None
    time: str | None
    event: str | None
    power: float | None
    alphas: list[float]
    lambdas: list[float] | None
    folds: int
    rule: str
    prefer: str | None
    test_share: float
    screen: int | None
    min_level_rows: int | None
    min_level_events: int | None
    drop_duplicates: bool
    prediction_time: str
    unit: str
    seed: int
    reference: dict[str, str]
    missing_codes: dict[str, list[float | str]] = {}  # Release 0.1.0 did not write this key.
    resamples: int
    # Release 0.1.0 did not write these keys either.
    current_plan: str | None = None
    ordered: dict[str, list[str]] = {}
    penalty_factor: dict[str, float] = {}
    repeats: int = 1
    fold_ids: str | None = None
    row_filter: str | None = None
    cap: float | None = None


class FindingEntry(Schema):
    kind: str
    column: str
    message: str
    serious: bool


class DataSection(Schema):
    rows: int
    test_rows: int
    without_response: int
    duplicates: int
    left_out: dict[str, str]
    predictors: list[str]
    findings: list[FindingEntry]


class ChoiceSection(Schema):
    alpha: float
    lam: float
    mean: OptionalNumber
    se: OptionalNumber
    nonzero: int


class FailureEntry(Schema):
    fold: int
    message: str
    advice: str
    kind: str
    columns: list[str]


class ComparisonSection(Schema):
    summary: str
    baseline: list[OptionalNumber]
    candidate: list[OptionalNumber]
    differences: list[OptionalNumber]
    wins: int | None
    mean_difference: OptionalNumber
    baseline_pooled: OptionalNumber
    candidate_pooled: OptionalNumber
    pooled_difference: OptionalNumber
    null_pooled: OptionalNumber
    blocking: list[str]
    advice: str
    failures: list[FailureEntry]


class UnscoredTestSection(Schema):
    status: str
    split: str


class ScoredTestSection(UnscoredTestSection):
    score: OptionalNumber
    interval: list[OptionalNumber]
    rmse: OptionalNumber
    null_score: OptionalNumber


class PricingSection(Schema):
    is_final: bool
    balance: OptionalNumber
    rebasing_factor: OptionalNumber
    base_rate: OptionalNumber
    gini: OptionalNumber
    plan_gini: OptionalNumber


class SummaryV1(Schema):
    file: str
    settings: SettingsSection
    data: DataSection
    choice: ChoiceSection
    model: str
    coefficients: dict[str, OptionalNumber]
    comparison: ComparisonSection
    selection_frequency: dict[str, OptionalNumber]
    test: ScoredTestSection | UnscoredTestSection
    notes: list[str]
    pricing: PricingSection | None = None  # Release 0.1.0 did not write this key.


SUMMARY_FORMAT = FileFormat("summary", {1: SummaryV1}, hint="Run `shrinklab tune` again.")
