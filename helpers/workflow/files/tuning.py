"""`tune_file`: from a table file to a report, a model, a rating table and a summary."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from ...core.files import OutputWriter, lock_directory
from ...core.validation import check_integer
from ...data import ReadOptions
from ..deployment import record_test_result
from ..model import Model
from ..rating_table import serialize_rating_table
from ..stability import MAX_RESAMPLES
from ..study import Study
from .assessment_history import AssessmentEntry, load_history, serialize_history
from .assessment_status import AssessmentStatus, determine_status
from .data_fingerprint import TableChecksums
from .study_loading import StudyOptions, load_study
from .summary import serialize_summary
from .summary_schema import replace_non_finite

DEFAULT_RESAMPLES = 100
OUTPUT_NAMES = ("report.html", "model.json", "summary.json", "assessments.json")
RATING_TABLE_NAMES = ("rating_table.xlsx", "rating_table.csv")

# Takes the study, the number of resamples and the title, and does the slow work. The function
# that it returns renders the page, once the test set's status is known.
type ReportFactory = Callable[[Study, int, str], Callable[[Model, AssessmentStatus], str]]


@dataclass(frozen=True)
class TuningRun:
    """The result of `tune_file`. The record of `model` reflects `status`."""

    study: Study
    model: Model
    status: AssessmentStatus
    written_paths: tuple[Path, ...]


def tune_file(
    path: Path,
    output_directory: Path,
    read_options: ReadOptions,
    study_options: StudyOptions,
    prepare_report: ReportFactory,
    *,
    assess: bool = False,
    final: bool = False,
    resamples: int | None = None,
) -> TuningRun:
    """Run a study of the file at `path`, and write its results to `output_directory`.

    With `assess`, the test set is scored and the assessment is added to the directory's history.
    `final` does that too, and then saves the model of `Study.finalize_model`.
    `study_options` are as for `load_study`.
    """
    output_paths = [output_directory / name for name in OUTPUT_NAMES]
    report_path, model_path, summary_path, history_path = output_paths
    writer = OutputWriter([path])
    rating_paths = [output_directory / name for name in RATING_TABLE_NAMES]
    writer.check_outputs([*output_paths, *rating_paths])
    resamples = DEFAULT_RESAMPLES if resamples is None else resamples
    resamples = check_integer(resamples, "resamples", 2, MAX_RESAMPLES)
    load_history(history_path)  # Reject a damaged history before the long computation.

    study, table, frame = load_study(path, read_options, study_options)
    assess = assess or final
    if assess:
        study.assess()
    if final:
        study.finalize_model()
    title = f"A model of {study.spec.response}, from {path.name}"
    render_report = prepare_report(study, resamples, title)
    rating_files = {
        rating_path: serialize_rating_table(study.get_rating_table(), rating_path)
        for rating_path in rating_paths
    }
    checksums, model_fingerprint = TableChecksums(study, table, frame), study.model.fingerprint

    # Every output depends on the history, which a concurrent run may have extended meanwhile.
    with lock_directory(output_directory):
        history = load_history(history_path)
        same_data_entries = [
            entry for entry in history if checksums.matches_fingerprint(entry.data)
        ]
        status, caveat = determine_status(
            model_fingerprint, history, same_data_entries, is_assessed=assess
        )
        record_result = partial(
            record_test_result,
            assessment=study.assessment,
            caveat=caveat,
            is_independent=status is not AssessmentStatus.DESCRIPTIVE,
        )
        model = record_result(study.final_model or study.model)
        files: dict[Path, str | bytes] = {}
        if assess and all(entry.model != model_fingerprint for entry in same_data_entries):
            copy_path = _choose_model_copy_path(output_directory, history)
            entry = _create_entry(study, status, copy_path, checksums)
            # The history is replaced first, so that no score is ever on the disk without it.
            files[history_path] = serialize_history([*history, entry])
            files[copy_path] = record_result(study.model).to_json()
        files[model_path] = model.to_json()
        files |= rating_files
        files[report_path] = render_report(model, status)
        files[summary_path] = serialize_summary(study, path.name, resamples, status, caveat)
        writer.write(files)
    return TuningRun(study, model, status, tuple(files))


def _choose_model_copy_path(output_directory: Path, history: Sequence[AssessmentEntry]) -> Path:
    paths = (output_directory / f"assessed-{number}.json" for number in count(len(history) + 1))
    return next(path for path in paths if not path.exists())


def _create_entry(
    study: Study, status: AssessmentStatus, copy_path: Path, checksums: TableChecksums
) -> AssessmentEntry:
    return AssessmentEntry(
        model=study.model.fingerprint,
        metric=study.spec.metric.name,
        score=replace_non_finite(study.assess().score),
        descriptive=status is AssessmentStatus.DESCRIPTIVE,
        file=copy_path.name,
        data=checksums.create_fingerprint(),
    )
