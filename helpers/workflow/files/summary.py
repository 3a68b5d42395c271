"""Conversion of a study's results to summary.json."""

from contextlib import suppress

from ...core.errors import InputError
from ...core.serialization import Schema
from ..pricing import PricingEvaluation
from ..study import Study
from .assessment_status import AssessmentStatus
from .summary_schema import (
    SUMMARY_FORMAT,
    ChoiceSection,
    ComparisonSection,
    DataSection,
    PricingSection,
    ScoredTestSection,
    SettingsSection,
    SummaryV1,
    UnscoredTestSection,
)


def serialize_summary(
    study: Study, file_name: str, resamples: int, status: AssessmentStatus, caveat: str
) -> str:
    """Return the text of summary.json for a study of the file `file_name`."""
    spec, model, evaluation = (
        study.spec,
        study.final_model or study.model,
        find_pricing_evaluation(study),
    )
    test_section = UnscoredTestSection(status=status.value, split=study.split_fingerprint)
    if study.assessment is not None:
        test_section = _build_section(ScoredTestSection, study.assessment, **dict(test_section))
    settings = _build_section(
        SettingsSection, spec, family=spec.family.name, metric=spec.metric.name, resamples=resamples
    )
    summary = SummaryV1(
        file=file_name,
        settings=settings,
        data=_build_section(DataSection, study.audit, predictors=study.predictors),
        choice=_build_section(ChoiceSection, study.choice),
        model=model.fingerprint,
        coefficients=model.coef.to_dict(),
        comparison=_build_section(ComparisonSection, study.compare()),
        selection_frequency=study.stability(resamples).frequency.to_dict(),
        test=test_section,
        notes=[caveat] if caveat else [],
        pricing=_build_section(
            PricingSection,
            model.record,
            base_rate=study.get_rating_table().base_rate,
            gini=evaluation and evaluation.gini,
            plan_gini=evaluation and evaluation.plan_gini,
        ),
    )
    return SUMMARY_FORMAT.serialize(summary)


def find_pricing_evaluation(study: Study) -> PricingEvaluation | None:
    """Return the Gini and lift to report, if the link is log or there is a current plan."""
    if study.spec.family.link_name == "log" or study.spec.current_plan is not None:
        with suppress(InputError):  # a Gaussian response may be negative, and then has no shares
            return study.evaluate_pricing()
    return None


def _build_section[S: Schema](schema: type[S], source: object, **values: object) -> S:
    """Fill each key of `schema` from `values`, or else from the attribute of `source`."""
    keys = [key for key in schema.model_fields if key not in values and hasattr(source, key)]
    content = {key: getattr(source, key) for key in keys} | values
    # Non-strict validation converts tuples, arrays and NumPy scalars.
    return schema.model_validate(content, strict=False, from_attributes=True)
