"""The schemas of the model file. Their field names are stored keys, and must not change."""

from typing import Any

from ..core.serialization import FileFormat, Schema


class TargetV1(Schema):
    response: str
    family_name: str
    power: float | None
    labels: tuple[str, ...]
    weights: str | None
    exposure: str | None
    offset: str | None


class TargetV3(TargetV1):
    current_plan: str | None
    cap: float | None


class TermsV1(Schema):
    products: tuple[tuple[str, ...], ...]
    categories: tuple[str, ...]


class TermsV2(TermsV1):
    contrasts: tuple[tuple[bool, ...], ...]


class TermsV3(TermsV2):
    ordered: dict[str, tuple[str, ...]]


class LevelsV1(Schema):
    reference: str
    own: tuple[str, ...]
    pooled: tuple[str, ...]
    joined: tuple[str, ...]


class LevelsV2(LevelsV1):
    averaged: tuple[str, ...]
    shares: tuple[float, ...]


class CodingSchema[Terms: TermsV1, Levels: LevelsV1](Schema):
    terms: Terms
    medians: dict[str, float]
    levels: dict[str, Levels]
    states: dict[str, tuple[tuple[float, ...], ...]]
    kept: tuple[int, ...] | None


class ProfileSchema(Schema):
    edges: tuple[float, ...]
    shares: tuple[float, ...]
    missing: float


class RecordV1(Schema):
    sections: dict[str, tuple[str, ...]]
    rows: int
    test_rows: int
    folds: int
    seed: int
    rule: str
    metric: str
    cv_score: float
    unit: str
    prediction_time: str
    test_score: float | None
    test_interval: tuple[float, ...]


class RecordV3(RecordV1):
    is_final: bool = False
    balance: float | None = None
    rebasing_factor: float | None = None


class BandingSchema(Schema):
    bounds: tuple[float, ...]
    values: tuple[float, ...]
    is_whole: bool


class TotalsSchema(Schema):
    """One table's cells that have rows. `labels` has a list for each of `columns`."""

    columns: tuple[str, ...]
    labels: tuple[tuple[str, ...], ...]
    rows: tuple[float, ...]
    exposure: tuple[float, ...]
    actual: tuple[float, ...]
    fitted: tuple[float, ...]
    plan: tuple[float, ...]


class ExperienceSchema(Schema):
    bands: dict[str, BandingSchema]
    tables: tuple[TotalsSchema, ...]


class ModelSchema(Schema):
    """The keys that every version shares."""

    target: TargetV1
    formula: str | None
    alpha: float
    lam: float
    intercept: float
    coefs: dict[str, float]
    scales: dict[str, float]
    profiles: dict[str, ProfileSchema]
    record: RecordV1

    def upgrade(self) -> ModelV3:
        """Return the same model in the latest version."""
        raise NotImplementedError


class ModelV3(ModelSchema):
    target: TargetV3
    coding: CodingSchema[TermsV3, LevelsV2]
    missing_codes: dict[str, tuple[float, ...]]
    record: RecordV3
    row_filter: str | None
    experience: ExperienceSchema | None = None

    def upgrade(self) -> ModelV3:
        return self


class ModelV2(ModelSchema):
    coding: CodingSchema[TermsV2, LevelsV2]
    missing_codes: dict[str, tuple[float, ...]]

    def upgrade(self) -> ModelV3:
        content: dict[str, Any] = self.model_dump() | {"row_filter": None}
        content["target"] |= {"current_plan": None, "cap": None}
        content["coding"]["terms"]["ordered"] = {}
        return ModelV3.model_validate(content)


class ModelV1(ModelSchema):
    coding: CodingSchema[TermsV1, LevelsV1]

    def upgrade(self) -> ModelV3:
        content: dict[str, Any] = self.model_dump() | {"missing_codes": {}}
        # In version 1, a factor omitted its reference if the rest of its term was a term too.
        products = self.coding.terms.products
        terms = {frozenset(term) for term in [(), *products]}
        content["coding"]["terms"]["contrasts"] = tuple(
            tuple(frozenset(term) - {variable} in terms for variable in term) for term in products
        )
        for levels in content["coding"]["levels"].values():
            levels |= {"averaged": (), "shares": ()}
        return ModelV2.model_validate(content).upgrade()


MODEL_FORMAT = FileFormat[ModelSchema](
    "model",
    {1: ModelV1, 2: ModelV2, 3: ModelV3},
    hint="Give the file that `model.save` wrote, or the model.json of `shrinklab tune`.",
)
