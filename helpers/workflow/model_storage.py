"""Conversion between a model and the schema of its file."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pandas as pd

from ..core.errors import InputError
from ..design import (
    CategoryEncoding,
    DesignEncoder,
    ModelTerms,
    ResponseDefinition,
    parse_formula,
    parse_row_filter,
)
from ..stats import get_family, get_metric
from .experience import CellTotals, Experience
from .model_schema import (
    MODEL_FORMAT,
    BandingSchema,
    CodingSchema,
    ExperienceSchema,
    LevelsV2,
    ModelV3,
    ProfileSchema,
    RecordV3,
    TargetV3,
    TermsV3,
    TotalsSchema,
)
from .model_state import ModelState
from .monitoring import InputProfile, compute_profile
from .rating_axes import Banding, find_active_thresholds, find_curve_columns
from .record import DeploymentRecord


def serialize_model(model: ModelState) -> str:
    """Return the text of the model's file, in the latest version."""
    document = ModelV3(
        target=_convert_definition(model.definition),
        formula=model.formula,
        alpha=model.alpha,
        lam=model.lam,
        intercept=model.intercept,
        coefs=model.coefs,
        scales=model.scales,
        coding=_convert_encoder(model.encoder),
        missing_codes=model.missing_codes,
        profiles={
            name: ProfileSchema(edges=profile.edges, shares=profile.shares, missing=profile.missing)
            for name, profile in model.profiles.items()
        },
        record=RecordV3.model_validate(model.record, from_attributes=True),
        row_filter=model.row_filter,
        experience=None if model.experience is None else _convert_experience(model.experience),
    )
    return MODEL_FORMAT.serialize(document)


def compute_fingerprint(model: ModelState) -> str:
    """Hash the response's definition, the coding and the rounded coefficients.

    Assessment histories store fingerprints, so a model that version 1 could express must keep its
    own. A key that was added later is hashed only if it is used, and not at all if it follows from
    the training rows and the columns' names.
    """
    coding = _convert_encoder(model.encoder).model_dump()
    del coding["terms"]["contrasts"]
    if not coding["terms"]["ordered"]:
        del coding["terms"]["ordered"]
    target = _convert_definition(model.definition).model_dump()
    for key in ("current_plan", "cap"):
        if target[key] is None:
            del target[key]
    for levels in coding["levels"].values():
        del levels["shares"]
        if not levels["averaged"]:
            del levels["averaged"]
    if model.missing_codes:
        coding["missing_codes"] = model.missing_codes
    coefs = {"(Intercept)": model.intercept} | model.coefs
    rounded_coefs = {name: f"{value:z.6g}" for name, value in coefs.items()}
    content = [target, coding, rounded_coefs]
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def read_model_state(path: Path) -> ModelState:
    """Load a model file of any version, or raise InputError with what is wrong."""
    document = MODEL_FORMAT.load(path).upgrade()
    try:
        model = _restore_model(document)
        inconsistent_part = _find_inconsistent_part(model)
    except InputError as error:
        raise error.with_context(f"The model file {path} is damaged.") from None
    except ValueError, LookupError, OverflowError:
        inconsistent_part = "coding"
    if inconsistent_part is not None:
        reason = f"its {inconsistent_part} and the rest of the model don't agree"
        raise MODEL_FORMAT.create_corrupt_file_error(path, reason)
    return model


def _convert_definition(definition: ResponseDefinition) -> TargetV3:
    family = definition.family
    return TargetV3(
        response=definition.column,
        family_name=family.name,
        power=family.power if family.has_free_power else None,
        labels=definition.class_labels,
        weights=definition.weights_column,
        exposure=definition.exposure_column,
        offset=definition.offset_column,
        current_plan=definition.plan_column,
        cap=definition.cap,
    )


def _convert_encoder(encoder: DesignEncoder) -> CodingSchema[TermsV3, LevelsV2]:
    terms = encoder.terms
    return CodingSchema[TermsV3, LevelsV2](
        terms=TermsV3(
            products=terms.products,
            categories=terms.categorical_columns,
            contrasts=terms.contrasts,
            ordered=terms.level_orders,
        ),
        medians=encoder.median_by_column,
        levels={
            name: LevelsV2(
                reference=encoding.reference,
                own=encoding.standalone_levels,
                pooled=encoding.pooled_levels,
                joined=encoding.merged_with_reference,
                averaged=encoding.averaged_levels,
                shares=encoding.category_shares,
            )
            for name, encoding in encoder.encoding_by_column.items()
        },
        states=encoder.state_by_variable,
        kept=encoder.selected_columns,
    )


def _convert_experience(experience: Experience) -> ExperienceSchema:
    tables = []
    for key, cells in experience.totals.items():
        totals = dict(zip(CellTotals._fields, zip(*cells.values(), strict=True), strict=True))
        tables.append(TotalsSchema(columns=key, labels=tuple(zip(*cells, strict=True)), **totals))
    bands = {name: BandingSchema(**bands._asdict()) for name, bands in experience.bandings.items()}
    return ExperienceSchema(bands=bands, tables=tuple(tables))


def _restore_experience(document: ExperienceSchema) -> Experience:
    totals = {}
    for table in document.tables:
        columns = (getattr(table, name) for name in CellTotals._fields)
        cells = map(CellTotals, *columns, strict=True)
        totals[table.columns] = dict(zip(zip(*table.labels, strict=True), cells, strict=True))
    bandings = {name: Banding(**bands.model_dump()) for name, bands in document.bands.items()}
    return Experience(bandings, totals)


def _restore_model(document: ModelV3) -> ModelState:
    target, coding = document.target, document.coding
    definition = ResponseDefinition(
        column=target.response,
        family=get_family(target.family_name, target.power),
        class_labels=target.labels,
        weights_column=target.weights,
        exposure_column=target.exposure,
        offset_column=target.offset,
        plan_column=target.current_plan,
        cap=target.cap,
    )
    encodings = {
        name: CategoryEncoding(
            reference=levels.reference,
            standalone_levels=levels.own,
            pooled_levels=levels.pooled,
            averaged_levels=levels.averaged,
            category_shares=levels.shares,
            merged_with_reference=levels.joined,
        )
        for name, levels in coding.levels.items()
    }
    terms = ModelTerms(
        coding.terms.products, coding.terms.categories, coding.terms.contrasts, coding.terms.ordered
    )
    return ModelState(
        definition=definition,
        formula=document.formula,
        alpha=document.alpha,
        lam=document.lam,
        intercept=document.intercept,
        coefs=document.coefs,
        scales=document.scales,
        encoder=DesignEncoder(terms, coding.medians, encodings, coding.states, coding.kept),
        missing_codes=document.missing_codes,
        profiles={
            name: InputProfile(profile.edges, profile.shares, profile.missing)
            for name, profile in document.profiles.items()
        },
        record=DeploymentRecord(**document.record.model_dump()),
        row_filter=document.row_filter,
        experience=None
        if document.experience is None
        else _restore_experience(document.experience),
    )


def _find_inconsistent_part(model: ModelState) -> str | None:
    """Name the first part of `model` that contradicts the rest, and could mispredict."""
    encoder, terms, definition = model.encoder, model.encoder.terms, model.definition
    if model.formula is not None:
        parse_formula(model.formula)
    if model.row_filter is not None:
        parse_row_filter(model.row_filter)
    get_metric(model.record.metric, definition.family)
    terms.check_column_types()
    encoder.check_design(row_count=1)
    missing_row = encoder.read_features(pd.DataFrame(np.nan, [0], list(terms.input_columns)))
    is_valid_by_part = {
        "terms": all(terms.products),
        "coefficients": tuple(model.coefs) == tuple(model.scales) == encoder.column_names,
        "kept columns": all(np.diff([-1, *(encoder.selected_columns or ())]) > 0),
        "states": encoder.has_valid_states(),
        "medians": set(encoder.median_by_column) == set(terms.numeric_columns),
        "levels": set(encoder.encoding_by_column)
        == {*terms.factor_columns.values(), *terms.ordered_factors}
        and all(map(_is_valid_encoding, encoder.encoding_by_column.values())),
        "response's labels": len(set(definition.class_labels)) in (0, 2),
        "experience": model.experience is None or _has_valid_bands(model, model.experience),
        "record": model.record.rows > 0,
        "exposure": definition.exposure_column is None or bool(definition.family.exposure_mode),
        "profiles": set(model.profiles) == set(terms.input_columns)
        and all(
            len(profile.shares)
            == len(compute_profile(name, missing_row, encoder, profile.edges).shares)
            and bool(profile.edges) == (name in terms.numeric_columns)
            for name, profile in model.profiles.items()
        ),
    }
    return next((part for part, is_valid in is_valid_by_part.items() if not is_valid), None)


def _has_valid_bands(model: ModelState, experience: Experience) -> bool:
    terms = model.encoder.terms
    if set(experience.bandings) != set(terms.numeric_columns):
        return False
    thresholds = find_active_thresholds(model.encoder, model.coefs)
    step_columns = set(terms.numeric_columns) - find_curve_columns(terms)
    return all(
        len(banding.values) == len(banding.bounds) + 1
        and (name not in step_columns or banding.bounds == thresholds[name])
        for name, banding in experience.bandings.items()
    )


def _is_valid_encoding(encoding: CategoryEncoding) -> bool:
    shares = encoding.category_shares
    if len(set(encoding.known_levels)) != len(encoding.known_levels):
        return False
    if not shares:
        return not encoding.averaged_levels
    is_distribution = min(shares) >= 0 and abs(sum(shares) - 1) < 1e-9
    return is_distribution and len(shares) == len(encoding.categories)
