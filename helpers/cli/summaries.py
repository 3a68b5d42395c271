"""The text that `tune` and `predict` print."""

from pathlib import Path

from ..core.formatting import format_count, format_list
from ..core.messages import Parameter, ParameterFormatter
lazy from ..workflow.files import (
    AssessmentStatus,
    PredictionRun,
    TuningRun,
    find_pricing_evaluation,
)

# Other kinds of finding are printed only if they are serious or explain an excluded column.
ALWAYS_PRINTED_KINDS = (
    "no_response",
    "zero_exposure",
    "copies",
    "whole_numbers",
    "row_filter",
    "cap",
)
NEVER_PRINTED_KINDS = ("tiny_exposure",)


def format_tuning_summary(
    run: TuningRun, output_directory: Path, format_parameter: ParameterFormatter
) -> str:
    study, model = run.study, run.model
    audit, comparison = study.audit, study.compare()
    lines = [
        f"Learned from {model.record.fitted_rows:,} rows, with {format_list(study.predictors)} as "
        "predictors.",
        model.record.balance_summary,
    ]
    if model.event is not None:
        lines.append(
            f"It predicts the probability that {model.response} is {model.event!r}. "
            f"For the other outcome, give {format_parameter(Parameter('event'))}."
        )
    for finding in audit.findings:
        is_printed_even_if_not_serious = (
            finding.column in audit.left_out or finding.kind in ALWAYS_PRINTED_KINDS
        )
        if (
            finding.serious or is_printed_even_if_not_serious
        ) and finding.kind not in NEVER_PRINTED_KINDS:
            severity = "Warning" if finding.serious else "Note"
            lines.append(f"{severity}: {finding.text.render(format_parameter)}")
    # No Greek letters, which redirected output on Windows can't encode.
    lines.append(
        f"Chose alpha = {model.alpha:g}, lambda = {model.lam:.4g}, keeping "
        f"{sum(coef != 0 for coef in model.coefs.values())} of {len(model.coefs)} terms."
    )
    lines.append(comparison.summary)
    lines.extend(comparison.format_failure_notes(format_parameter))
    lines.append(comparison.null_summary)
    if evaluation := find_pricing_evaluation(study):
        lines.append(evaluation.summary)
    if run.status is AssessmentStatus.SEALED:
        lines.append(
            "The test set is sealed. Once the choice is final, add --assess, or --final to refit "
            "to all rows as well."
        )
    else:
        lines.append(model.record.performance)
    file_names = sorted((path.name for path in run.written_paths), reverse=True)
    lines.append(f"Wrote {format_list(file_names)} to {output_directory}.")
    return "\n".join(lines)


def format_prediction_summary(run: PredictionRun, output_path: Path) -> str:
    row_count_text = format_count(run.row_count, "row")
    lines = [
        f"Wrote {row_count_text} to {output_path}, with the predictions in {run.column_name!r}."
    ]
    if run.model.event is not None:
        lines.append(f"Each is the probability of {run.model.event!r}.")
    return "\n".join([*lines, *run.notes])
