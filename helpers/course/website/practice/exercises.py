"""The variants of a lesson's exercises, with their keys, hints and solutions."""

from collections.abc import Iterator
from itertools import islice

from markupsafe import Markup

from ....practice import (
    WEBSITE_LEARNER,
    Exercise,
    Variant,
    create_marking_guide_view,
    list_exercises,
)
from ....views.html import render_template
from ..cells import PYTHON_KINDS, adapt_html
from ..data_scripts import Json, create_data_script
from .content import PracticeExport, render_paragraphs

# An exercise with few possible problems repeats some, so more attempts are drawn than kept.
MAX_ATTEMPTS_PER_VARIANT = 5


def export_exercises(lesson_key: str, variant_count: int) -> PracticeExport:
    """Export up to `variant_count` distinct variants of each exercise that needs no Python."""
    export = PracticeExport()
    for exercise in list_exercises(lesson_key):
        variants = _generate_distinct_variants(exercise, variant_count * MAX_ATTEMPTS_PER_VARIANT)
        if exercise.kind in PYTHON_KINDS:
            export.first_variants[exercise.id] = _render_question(next(variants), export)
            continue
        views = [_create_variant_view(item, export) for item in islice(variants, variant_count)]
        export.first_variants[exercise.id] = str(views[0]["questionHtml"])
        export.files |= create_data_script(
            f"exercises/{exercise.id}",
            {"id": exercise.id, "version": exercise.version, "variants": views},
        )
    return export


def _generate_distinct_variants(exercise: Exercise, attempt_count: int) -> Iterator[Variant]:
    digests = set()
    for attempt in range(attempt_count):
        variant = Variant(exercise, WEBSITE_LEARNER, attempt)
        if variant.problem_digest not in digests:
            digests.add(variant.problem_digest)
            yield variant


def _create_variant_view(variant: Variant, export: PracticeExport) -> dict[str, Json]:
    """Return a `VariantData`, as static/catalog.js describes it."""
    problem, guide = variant.problem, create_marking_guide_view(variant)
    return {
        "attempt": variant.attempt,
        "digest": variant.problem_digest,
        "questionHtml": _render_question(variant, export),
        "key": problem.answer.export(problem.takeaway),
        "mistakes": list(variant.mistakes),
        "hintsHtml": [
            render_paragraphs(f"**Hint {number} of {len(problem.hints)}.** {hint}")
            for number, hint in enumerate(problem.hints, 1)
        ],
        "guide": guide | {"solutionHtml": adapt_html(guide["solutionHtml"])},
    }


def _render_question(variant: Variant, export: PracticeExport) -> str:
    options = {
        letter: Markup(render_paragraphs(f"**({letter})** {text}"))
        for letter, text in variant.options.items()
    }
    return render_template(
        "course/website/templates/question.html",
        prompt=Markup(render_paragraphs(*variant.problem.prompt)),
        figure=Markup("" if variant.figure is None else export.add_figure(variant.figure)),
        instruction=Markup(render_paragraphs(variant.problem.answer.instruction)),
        options=options,
        input_name=variant.exercise.id,
        has_several_answers=isinstance(variant.answer, tuple),
    )
