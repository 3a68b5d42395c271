"""From a tuning result to a model, with the sentences of its deployment record."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from ..core.formatting import format_count, format_list, format_number
from ..core.typing import FloatArray
from ..data import format_label
from ..design import DesignEncoder, Response, ResponseDefinition
from ..model_selection import Candidate
from ..stats import get_metric
from .assessment import Assessment
from .experience import compute_experience
from .model import Model
from .monitoring import compute_profile
from .near_copies import format_near_copy_warning
from .preparation import PreparedData
from .record import (
    LIMITS_QUESTION,
    PERFORMANCE_QUESTION,
    PURPOSE_QUESTION,
    SELECTION_QUESTION,
    DeploymentRecord,
    describe_cap,
    describe_thin_levels,
)
from .specification import Specification
from .training import TrainingData
from .tuning import TuningResult

BALANCE_RTOL = 1e-12
FINAL_SCORE_CAVEAT = (
    "That is the score of the procedure, fitted to the training rows alone and not rebased. The "
    "final model has seen the test rows, so any later score on them is only descriptive."
)
GENERAL_LIMITATIONS = (
    "Monitor each predictor's distribution, new levels, and the score and actual against expected "
    "as outcomes arrive.",
    "Validate again after a material change in the book, in how the data is recorded, or in the "
    "way of working.",
    "No penalty repairs bad measurements, missing variables, leakage or a biased record of "
    "outcomes, and no coefficient here shows a cause.",
)


def build_model(prepared: PreparedData, tuning: TuningResult) -> Model:
    """Return the chosen candidate as a model whose test set is still sealed."""
    training, spec, choice = prepared.training, prepared.training.spec, tuning.choice
    test_row_count = len(prepared.split.test_rows)
    sections = {
        SELECTION_QUESTION: _describe_selection(prepared, tuning),
        PERFORMANCE_QUESTION: (
            _describe_sealed_test(test_row_count),
            _describe_cv_score(spec.metric.label, choice.mean),
        ),
        LIMITS_QUESTION: (
            *(format_near_copy_warning(*item) for item in training.near_copies.items()),
            *GENERAL_LIMITATIONS,
        ),
    }
    record = DeploymentRecord(
        sections,
        rows=len(training),
        test_rows=test_row_count,
        folds=spec.folds,
        seed=spec.seed,
        rule=spec.rule,
        metric=spec.metric.name,
        cv_score=choice.mean,
        unit=spec.unit,
        prediction_time=spec.prediction_time,
    )
    return create_model(
        training,
        prepared.frame,
        prepared.definition,
        tuning.encoder,
        choice,
        float(tuning.intercept),
        tuning.coefs,
        tuning.grid.paths[choice.alpha].scales,
        record,
    )


def create_model(
    fitting_data: TrainingData,
    frame: pd.DataFrame,
    definition: ResponseDefinition,
    encoder: DesignEncoder,
    choice: Candidate,
    intercept: float,
    coefs: FloatArray,
    scales: FloatArray,
    record: DeploymentRecord,
) -> Model:
    """Return the model fitted to `fitting_data`, and add its purpose and balance to `record`."""
    spec, features, response = fitting_data.spec, fitting_data.features, fitting_data.response
    coefs_by_name = dict(zip(encoder.column_names, coefs.tolist(), strict=True))
    eta = intercept + fitting_data.screened_design[1] @ coefs + response.offset
    means = spec.family.apply_inverse_link(eta)
    purpose_sentences = [*_describe_response(spec), *_describe_inputs(spec, encoder)]
    if spec.cap is not None:
        purpose_sentences.append(describe_cap(definition, frame))
    sections = (
        {PURPOSE_QUESTION: ()} | record.sections | {PURPOSE_QUESTION: tuple(purpose_sentences)}
    )
    return Model(
        definition=definition,
        formula=spec.formula,
        alpha=choice.alpha,
        lam=choice.lam,
        intercept=intercept,
        coefs=coefs_by_name,
        scales=dict(zip(encoder.column_names, scales.tolist(), strict=True)),
        encoder=encoder,
        missing_codes={name: codes for name, codes in spec.missing_codes.items() if codes},
        profiles={
            name: compute_profile(name, features, encoder) for name in encoder.terms.input_columns
        },
        record=replace(record, sections=sections, balance=_compute_balance(response, means)),
        row_filter=spec.row_filter,
        experience=compute_experience(
            encoder, coefs_by_name, features, response, means, definition.read_plan(frame)
        ),
    )


def _compute_balance(response: Response, means: FloatArray) -> float | None:
    actual, predicted = response.weights @ response.y, response.weights @ means
    if abs(predicted - actual) <= BALANCE_RTOL * (response.weights @ np.abs(response.y)):
        return 1.0  # a Gaussian response may total zero
    return float(predicted / actual) if actual else None


def record_test_result(
    model: Model, assessment: Assessment | None, *, caveat: str = "", is_independent: bool = True
) -> Model:
    """Return `model` with the performance section of its record written for this test result.

    `caveat` says what is known of earlier uses of the test set. A score that is not independent
    is described, but not stored as the model's test score.
    """
    record = replace(model.record, test_score=None, test_interval=())
    if assessment is None:
        status = caveat or _describe_sealed_test(record.test_rows)
        metric = get_metric(record.metric, model.family)
        sentences: tuple[str, ...] = (status, _describe_cv_score(metric.label, record.cv_score))
    else:
        sentences = (caveat, assessment.summary) if caveat else (assessment.summary,)
        if is_independent and math.isfinite(assessment.score):
            interval = assessment.interval if all(map(math.isfinite, assessment.interval)) else ()
            record = replace(record, test_score=assessment.score, test_interval=interval)
    if record.is_final:
        sentences += (FINAL_SCORE_CAVEAT,)
    sections = record.sections | {PERFORMANCE_QUESTION: sentences}
    return replace(model, record=replace(record, sections=sections))


def _describe_sealed_test(test_row_count: int) -> str:
    return f"Not yet assessed: the {test_row_count:,} test rows are still sealed."


def _describe_cv_score(metric_label: str, score: float) -> str:
    return (
        f"The chosen candidate's cross-validated {metric_label} is "
        f"{format_number(score, trim=False)}. That score guided the choice, so it is no "
        "independent assessment."
    )


def _describe_response(spec: Specification) -> list[str]:
    family = spec.family
    quantity = f"The expected {spec.response}"
    if spec.event is not None:
        quantity = f"The probability that {spec.response} is {spec.event!r}"
    elif spec.unit:
        quantity += f", in {spec.unit}"
    power = f" of power {family.power:g}" if family.has_free_power else ""
    sentences = [f"{quantity}, from a {family.label} GLM{power} with the {family.link_name} link."]
    if spec.exposure is not None:
        method = "by fitting the rate, weighted by it"
        if family.exposure_mode == "offset":
            method = "as a log offset"
        sentences.append(f"The column {spec.exposure} is the exposure, and enters {method}.")
    if spec.weights is not None:
        sentences.append(f"Rows are weighted by {spec.weights}.")
    if spec.offset is not None:
        sentences.append(f"{spec.offset} is an offset on the link scale.")
    if spec.current_plan is not None:
        sentences.append(
            f"It adjusts the current plan, {spec.current_plan}. The penalty shrinks toward that."
        )
    if spec.row_filter is not None:
        sentences.append(f"It describes only the rows where “{spec.row_filter}”.")
    if spec.prediction_time:
        sentences.append(f"Moment of prediction: {spec.prediction_time.rstrip('.')}.")
    else:
        sentences.append(
            "The moment of prediction was not stated. Check that every input is known by then."
        )
    return sentences


def _describe_inputs(spec: Specification, encoder: DesignEncoder) -> list[str]:
    terms = encoder.terms
    sentences = [f"Inputs: {format_list(terms.input_columns, 30)}."]
    if spec.formula is not None:
        sentences.append(f"The formula is “{spec.formula}”.")
    for name, codes in spec.missing_codes.items():
        if codes:
            sentences.append(
                f"In {name}, missing is coded as {format_list(map(format_label, codes))}."
            )
    if terms.numeric_columns:
        sentences.append("A missing number takes the training median.")
    if terms.columns_with_missing_indicator:
        columns = format_list(terms.columns_with_missing_indicator, 30)
        sentences.append(f"Being missing also has a coefficient of its own for {columns}.")
    if terms.level_orders:
        sentences.append(
            f"Coded as steps between adjacent bands: {format_list(terms.level_orders, 30)}."
        )
    if terms.factor_columns:
        sentences.append(
            "Factors are coded as dummies against a reference level. A missing category is a "
            "level, and a new one gets the factor's weighted average effect."
        )
    return [*sentences, *describe_thin_levels(encoder)]


def _describe_selection(prepared: PreparedData, tuning: TuningResult) -> tuple[str, ...]:
    training, spec, split = prepared.training, prepared.training.spec, prepared.split
    test_selection_phrase = "drawn at random" if spec.time is None else f"the latest by {spec.time}"
    rows_description = (
        f"It learned from {len(training):,} rows. Another {len(split.test_rows):,}, "
        f"{test_selection_phrase}, were set aside first."
    )
    if split.counts.zero_exposure:
        rows_description += (
            f" It left out {format_count(split.counts.zero_exposure, 'row')} with zero exposure."
        )
    if prepared.filtered_row_count:
        rows_description += (
            f" The row filter left out {format_count(prepared.filtered_row_count, 'row')}."
        )
    if spec.penalty_factor:
        factors = (f"{factor:g} for {term}" for term, factor in spec.penalty_factor.items())
        rows_description += (
            f" The penalty factor is {format_list(factors, 30)}, against 1 for other terms."
        )
    screening_clause = "" if spec.screen is None else f", and screening to {spec.screen} columns,"
    rule = "the best mean score"
    if spec.prefer is not None:
        preference = spec.prefer if isinstance(spec.prefer, str) else "by the analyst's own key"
        rule = f"one standard error across the whole grid, preferring {preference}"
    return (
        rows_description,
        f"{spec.folds}-fold cross-validation ({', '.join(_describe_folds(prepared))}) scored "
        f"{len(tuning.grid.table):,} candidates by {spec.metric.label}, at α = "
        f"{format_list((f'{alpha:g}' for alpha in spec.alphas), 12)}. "
        f"Preprocessing{screening_clause} was learned inside each fold.",
        f"The rule, fixed beforehand, was {rule}. It chose {tuning.choice.label}, which keeps "
        f"{tuning.choice.nonzero} of {len(tuning.coefs):,} coefficients.",
    )


def _describe_folds(prepared: PreparedData) -> list[str]:
    training, spec = prepared.training, prepared.training.spec
    if spec.fold_ids is not None:
        return [f"the folds given in {spec.fold_ids}"]
    phrases = [f"seed {spec.seed}"]
    if spec.repeats > 1:
        phrases.append(f"repeated {spec.repeats} times")
    if training.has_time_ordered_folds:
        return [*phrases, f"each fold predicting later values of {spec.time} than it fitted"]
    if training.strata is not None:
        phrases.append(f"stratified by {spec.response}")
    if spec.group_column is not None:
        phrases.append(f"keeping each {spec.group_column} together")
    if prepared.split.counts.copy_count:
        phrases.append("keeping copied rows together")
    return phrases
