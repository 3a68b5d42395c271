"""The figures of the report."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd
from markupsafe import Markup

from ...core.parallel import TaskRunner
from ...workflow import Model, Study
from .. import plot
from .breakdowns import Breakdown
from .pricing import PricingSections

MAX_PREDICTOR_FIGURES = 3
MAX_RATING_FIGURES = 3


class FigureRequest(NamedTuple):
    """The arguments of `plot`, and the `slot_name` in the template where its figure goes."""

    slot_name: str
    result: object
    kind: str | None = None
    options: dict[str, Any] | None = None


def draw_figures(
    study: Study,
    resamples: int,
    breakdowns: Sequence[Breakdown],
    get_pricing: Callable[[], PricingSections],
) -> dict[str, Markup]:
    """Run the study's steps, and return the HTML of the figures in each template slot.

    The steps run in the calling thread as the requests are generated, while one other draws.
    """
    with TaskRunner(thread_count=1) as runner:
        requests = _generate_requests(study, resamples, breakdowns, get_pricing)
        rendered_figures = runner.map(_render_figure, requests)
    figures: dict[str, Markup] = {}
    for slot_name, figure in rendered_figures:
        figures[slot_name] = figures.get(slot_name, Markup()) + figure
    return figures


def _generate_requests(
    study: Study,
    resamples: int,
    breakdowns: Sequence[Breakdown],
    get_pricing: Callable[[], PricingSections],
) -> Iterator[FigureRequest]:
    model = study.final_model or study.model
    yield FigureRequest("cv", study, "cv")
    yield FigureRequest("path", study, "path")
    yield FigureRequest("model", model)
    if study.assessment is not None:
        yield FigureRequest("test", study.assessment)
    comparison = study.compare()
    if len(comparison.failures) < len(comparison.choices):
        yield FigureRequest("compare", study, "compare")
    yield FigureRequest("bands", study, "actual_expected")
    for breakdown in breakdowns:
        yield _create_breakdown_request(study, breakdown, f"breakdown {breakdown.title}")
    for name in _rank_predictors(model)[:MAX_PREDICTOR_FIGURES]:
        if all(breakdown.columns != (name,) for breakdown in breakdowns):
            yield _create_breakdown_request(study, Breakdown((name,), {}), "predictors")
    yield from _generate_pricing_requests(study, get_pricing())
    stability_kind = "spread" if model.alpha == 0 else "frequency"
    yield FigureRequest("stability", study.stability(resamples), stability_kind)


def _create_breakdown_request(study: Study, breakdown: Breakdown, slot_name: str) -> FigureRequest:
    options = {"by": breakdown.columns, "bins": breakdown.bins, "title": breakdown.title}
    return FigureRequest(slot_name, study, "actual_expected", options)


def _generate_pricing_requests(study: Study, pricing: PricingSections) -> Iterator[FigureRequest]:
    unit_option, table = {"unit": study.spec.unit}, pricing.table
    if pricing.evaluation is not None:
        yield FigureRequest("lorenz", pricing.evaluation, "lorenz")
        if pricing.evaluation.double_lift is not None:
            yield FigureRequest("double_lift", pricing.evaluation, "double_lift", unit_option)
    if pricing.changes is not None:
        yield FigureRequest("changes", pricing.changes)
    if study.spec.family.link_name != "log":
        return
    for variable in pricing.variables[:MAX_RATING_FIGURES]:
        if not variable.is_flat:
            slot_name, options = f"rating {variable.name}", {"by": variable.name}
            yield FigureRequest(slot_name, table, "levels", options | unit_option)
            if variable.kind == "curve" and pd.isna(table.variables.loc[variable.name, "slope"]):
                yield FigureRequest(slot_name, table, "curve", options)


def _render_figure(request: FigureRequest) -> tuple[str, Markup]:
    picture = plot(request.result, request.kind, **request.options or {})
    return request.slot_name, Markup(f"<figure>{picture.html}</figure>")


def _rank_predictors(model: Model) -> list[str]:
    """Return the predictors by decreasing sum of squared standardized main effects."""
    squared_effect_by_column = dict.fromkeys(model.encoder.terms.input_columns, 0.0)
    for column in model.encoder.columns:
        if len(set(column.input_columns)) == 1:
            standardized_coef = model.coefs[column.name] * model.scales[column.name]
            squared_effect_by_column[column.input_columns[0]] += standardized_coef**2
    return sorted(squared_effect_by_column, key=lambda name: -squared_effect_by_column[name])
