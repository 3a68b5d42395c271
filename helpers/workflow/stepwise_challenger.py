"""Stepwise selection as a challenger, repeated on each fold's own design."""

from dataclasses import dataclass

import numpy as np

from ..core.validation import check_choice
from ..glm import fit_baseline
from .challengers import FoldPrediction
from .training import TrainingData, get_fit_arguments
lazy from ..glm import select_stepwise_columns


@dataclass(frozen=True)
class Stepwise:
    """Stepwise selection among a study's terms, to pass to `Study.compare_challengers`.

    It adds or drops whole terms by the rules of `select_stepwise`, with the study's family, link,
    weights and offset. A fold fails if the selected model is separated or does not converge, as
    the unpenalized baseline's would, or if the first model has at least as many coefficients as
    rows. The Tweedie family has no AIC, and is refused.

    Parameters
    ----------
    direction : {"backward", "forward", "both"}, default "backward"
        "forward" starts from the intercept, and the others from all the terms.
    criterion : {"aic", "bic"}, default "aic"
        The criterion to minimize on the fitting rows.
    """

    direction: str = "backward"
    criterion: str = "aic"

    def __post_init__(self) -> None:
        check_choice(self.direction, ("backward", "forward", "both"), "direction")
        check_choice(self.criterion, ("aic", "bic"), "criterion")


@dataclass(frozen=True)
class StepwiseChallenger:
    """Selects terms on the fitting rows, and refits them without a penalty."""

    options: Stepwise

    def predict_fold(self, fitting: TrainingData, held_out: TrainingData) -> FoldPrediction:
        """Select and fit on `fitting`, and predict `held_out`."""
        encoder, design = fitting.screened_design
        family, offset = fitting.spec.family, held_out.response.offset
        row_count, coefficient_count = (
            np.count_nonzero(fitting.response.weights),
            design.shape[1] + 1,
        )
        if self.options.direction.lower() != "forward" and coefficient_count >= row_count:
            message = (
                f"It can't start from all the terms: they have {coefficient_count:,} coefficients, "
                f"and there are only {row_count:,} rows."
            )
            return FoldPrediction(np.full(len(held_out), np.nan), failure=message)
        term_columns: dict[tuple[str, ...], list[int]] = {}
        for index, column in enumerate(encoder.columns):
            term_columns.setdefault(column.term, []).append(index)
        arguments = get_fit_arguments(fitting.response, family)
        arguments["offset"] = fitting.response.offset  # the held-out rows may have one
        selection = select_stepwise_columns(
            design.array,
            term_columns,
            direction=self.options.direction,
            criterion=self.options.criterion,
            **arguments,
        )
        choices: dict[str, object] = {
            "terms": tuple(":".join(term) for term in selection.terms),
            "nonzero": int(np.count_nonzero(selection.coefs)),
        }
        if not selection.terms:
            eta = fitting.response.fit_intercept(family) + offset
            return FoldPrediction(family.apply_inverse_link(eta), choices)

        # The search does not test for separation, but the baseline's fit does.
        selected_design = design.select_columns(selection.columns)
        fit = fit_baseline(selected_design.array, names=selected_design.column_names, **arguments)
        X = encoder.transform(held_out.features).array[:, selection.columns]
        if failure := fit.failure_on(X, offset):
            return FoldPrediction(np.full(len(X), np.nan), choices, failure.message)
        return FoldPrediction(fit.predict(X, offset), choices)
