"""The final model: the chosen candidate, refitted to all the rows and put in balance."""

from dataclasses import replace

import numpy as np

from ..model_selection import Candidate
from .assessment import Assessment
from .deployment import create_model, record_test_result
from .model import Model
from .preparation import PreparedData, TestData, prepare_all_rows
from .record import SELECTION_QUESTION
from .tuning import refit_candidate


def finalize_model(
    prepared: PreparedData,
    test: TestData,
    training_model: Model,
    choice: Candidate,
    assessment: Assessment,
) -> Model:
    """Learn the preprocessing and the coefficients again from the training and the test rows."""
    all_rows, frame = prepare_all_rows(prepared, test)
    encoder, path = refit_candidate(all_rows, choice)
    intercept, coefs = float(path.intercepts[0]), path.coefs[0]
    sentences = [
        f"It was then refitted at that α and λ to all {len(all_rows):,} rows, the test rows "
        f"included, where it keeps {np.count_nonzero(coefs):,} of {len(coefs):,} coefficients."
    ]
    rebasing_factor = None
    if all_rows.spec.family.link_name == "log":
        response = all_rows.response
        means = np.exp(intercept + all_rows.screened_design[1] @ coefs + response.offset)
        rebasing_factor = float(response.weights @ response.y / (response.weights @ means))
        intercept += float(np.log(rebasing_factor))
        sentences.append(
            f"It was rebased by a factor of {rebasing_factor:.4f}, so that its total equals the "
            "actual total of those rows."
        )
    record = training_model.record
    selection = (*record.sections[SELECTION_QUESTION], *sentences)
    record = replace(
        record,
        sections=record.sections | {SELECTION_QUESTION: selection},
        is_final=True,
        rebasing_factor=rebasing_factor,
    )
    model = create_model(
        all_rows, frame, prepared.definition, encoder, choice, intercept, coefs, path.scales, record
    )
    return record_test_result(model, assessment)
