"""Assembly of the report. Its wording is in templates/report.html."""

import os
from collections.abc import Callable
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from ...core.files import write_files_atomically
from ...core.formatting import format_number
from ...core.messages import ParameterFormatter
from ...core.typing import FilePath
from ...core.validation import create_error
from ...data import format_label
from ...workflow import Model, Study
from ...workflow.files import (
    DEFAULT_RESAMPLES,
    AssessmentStatus,
)
from ..html import render_template
from .breakdowns import BinsByName, Breakdown, ColumnSets, create_breakdowns
from .figures import draw_figures
from .pricing import build_pricing_sections
from .tables import build_tables, format_columns

# A term counts as stable if it is selected in at least this fraction of the resamples.
STABLE_FREQUENCY = 0.8


def report(
    study: Study,
    path: FilePath = "report.html",
    *,
    title: str | None = None,
    resamples: int = DEFAULT_RESAMPLES,
    by: ColumnSets = (),
    bins: BinsByName | None = None,
) -> Path:
    """Write a study's report: one HTML page that has no scripts and needs no other file.

    The study is tuned and compared first if necessary. The test set is never opened: its score
    appears only if `study.assess()` was called before. After `study.finalize_model()`, the record,
    the rating table and the coefficients are the final model's. The page holds column names,
    level names, ranges and totals by level from the data.

    Parameters
    ----------
    study : Study
        The study to describe.
    path : str or path-like, optional
        The file to write or replace. It must end in .html or .htm.
    title : str, optional
        The page's heading. By default it names the response.
    resamples : int, optional
        The number of refits that measure stability, from 2 to 10,000.
    by : list of str or of pairs of str, optional
        Add actual against expected by each column or pair, as in ["area", ("age", "gender")].
    bins : dict, optional
        For each number named, how many bands to show it in, or the bounds between them.

    Returns
    -------
    pathlib.Path
        The file that was written.
    """
    if not isinstance(study, Study):
        raise create_error("study", f"must be a Study, but found {type(study).__name__}.")
    if not isinstance(path, str | os.PathLike) or Path(path).suffix.lower() not in (
        ".html",
        ".htm",
    ):
        raise create_error("path", f"must end in .html, but found {str(path)!r}.", value=path)
    output_path = Path(path).expanduser()
    render_page = prepare_report(
        study, resamples, title or f"A model of {study.spec.response}", by=by, bins=bins
    )
    status = AssessmentStatus.SEALED if study.assessment is None else AssessmentStatus.ASSESSED
    write_files_atomically({output_path: render_page(study.final_model or study.model, status)})
    return output_path


def prepare_report(
    study: Study,
    resamples: int,
    title: str,
    format_parameter: ParameterFormatter = str,
    *,
    by: ColumnSets = (),
    bins: BinsByName | None = None,
    has_rating_files: bool = False,
) -> Callable[[Model, AssessmentStatus], str]:
    """Compute the figures and tables, and return a quick function that renders the page.

    That function takes the study's model, whose record may carry a caveat, and the test set's
    status. `format_parameter` spells the options that findings and advice name.
    `has_rating_files` says that the rating table is saved beside the page.
    """
    breakdowns = create_breakdowns(by, bins, study.audit.columns.index.tolist())
    get_pricing = cache(partial(build_pricing_sections, study))
    figures = draw_figures(study, resamples, breakdowns, get_pricing)
    tables = build_tables(study, resamples)
    comparison, stability = study.compare(), study.stability(resamples)
    calibration_table = study.actual_vs_expected()
    is_kept = study.model.coef.iloc[1:] != 0
    is_stable = stability.frequency >= STABLE_FREQUENCY
    exclusions = _group_exclusions(study)
    excluded_names = {name for names in exclusions.values() for name in names}
    findings = study.audit.findings
    context = {
        "title": title,
        "study": study,
        "comparison": comparison,
        "stability": stability,
        "figures": figures,
        "tables": tables,
        "warnings": [
            finding.text.render(format_parameter) for finding in findings if finding.serious
        ],
        "findings": [
            finding.text.render(format_parameter)
            for finding in findings
            if finding.column not in excluded_names
        ],
        "exclusions": exclusions,
        "advice": comparison.advice_text.render(format_parameter),
        "failure_notes": comparison.format_failure_notes(format_parameter),
        "stable_frequency": STABLE_FREQUENCY,
        "stable_term_count": int((is_kept & is_stable).sum()),
        "pricing": get_pricing(),
        "has_rating_files": has_rating_files,
        "breakdowns": {
            breakdown.title: _tabulate_breakdown(study, breakdown) for breakdown in breakdowns
        },
        "format_label": format_label,
        "bands": calibration_table,
        "version": version("shrinklab"),
        "format_columns": format_columns,
        "format_number": format_number,
    }

    def render_page(model: Model, status: AssessmentStatus) -> str:
        return render_template(
            "views/reports/templates/report.html",
            model=model,
            status=status,
            test_set_text=model.record.performance,
            **context,
        )

    return render_page


def _tabulate_breakdown(study: Study, breakdown: Breakdown) -> pd.DataFrame:
    table = study.actual_vs_expected(breakdown.columns, breakdown.bins).set_index("band")
    return table.rename_axis(breakdown.columns[0]).rename(columns={"band_2": breakdown.columns[-1]})


def _group_exclusions(study: Study) -> dict[str, list[str]]:
    """Return the columns that were left out and have no other role, by reason."""
    role_columns = study.spec.roles
    names_by_reason: dict[str, list[str]] = {}
    for name, reason in study.audit.left_out.items():
        if name not in role_columns:
            names_by_reason.setdefault(reason, []).append(name)
    return dict(sorted(names_by_reason.items()))
