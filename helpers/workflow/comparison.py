"""Nested cross-validation of the tuned procedure against its unpenalized baseline."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields, replace
from functools import partial
from typing import cast

import numpy as np
import pandas as pd

from ..core.display import Block
from ..core.errors import InputError
from ..core.formatting import format_list, format_number
from ..core.matrices import count_stored_cells
from ..core.messages import Message, MessageLike, Parameter
from ..core.typing import FloatArray
from ..design import DesignEncoder
from ..glm import Failure, fit_baseline
from ..model_selection import Candidate, PairedFolds, Split, cross_validate, paired_folds
from ..stats import Metric
from .training import TrainingData, get_fit_arguments
from .tuning import tune_model


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(PairedFolds):
    """Paired folds from nested cross-validation. It has every attribute of `paired_folds`' result.

    Attributes
    ----------
    choices : pandas.DataFrame
        Each outer fold's `alpha`, `lam`, number of `nonzero` coefficients and held-out `rows`.
    predictions : pandas.DataFrame
        Each held-out row's `fold`, `actual` outcome, and `candidate` and `baseline` predictions.
    null_pooled : float
        The score of the model without predictors. For AUC it is the mean over the folds. With
        `time`, it is the better of two: fitted to all earlier rows, or to the latest 5% of them.
    new_levels : dict
        For each factor, the held-out rows whose level was absent from their fold's fitting rows.
    blocking : tuple of str
        If the baseline is separated, the columns to exclude so that it can be fitted.
    advice_text : Message
        `advice`, before its parameter names are rendered.
    has_current_plan : bool
        Whether the model without predictors is the current plan, with its overall level refitted.
    """

    _: KW_ONLY
    choices: pd.DataFrame
    predictions: pd.DataFrame
    null_pooled: float
    new_levels: dict[str, int]
    blocking: tuple[str, ...]
    advice_text: Message
    has_current_plan: bool = False

    @property
    def advice(self) -> str:
        """What to change if the baseline failed, and otherwise an empty string."""
        return str(self.advice_text)

    @property
    def null_summary(self) -> str:
        """The candidate against a model without predictors. Beating the baseline isn't skill."""
        metric, null_score = cast(Metric, self.metric), self.null_pooled
        score = self.candidate_mean if self.candidate_pooled is None else self.candidate_pooled
        gain = score - null_score if metric.higher_is_better else null_score - score
        is_tie = abs(gain) <= 1e-9 * null_score
        percentage = format_number(float(f"{100 * abs(gain) / (null_score or 1):.2g}"))
        change = f"{percentage}% {'lower' if score < null_score else 'higher'}"
        null_model = "the current plan, rebased," if self.has_current_plan else "an intercept alone"
        summary = (
            f"On the same held-out rows, the {metric.label} of {null_model} is "
            f"{format_number(null_score, trim=False)}. The tuned model's is "
            f"{format_number(score, trim=False)}: {'the same' if is_tie else change}."
        )
        if not is_tie and gain >= 0:
            return summary
        scope = " beyond the plan" if self.has_current_plan else ""
        return f"{summary} The predictors show no skill{scope}."

    def _collect_advice(self) -> list[Message]:
        return [self.advice_text]

    def _render_blocks(self) -> list[Block]:
        table = self.table.join(self.choices[["alpha", "lam", "nonzero"]])
        return [table, *super()._render_blocks()[1:], *describe_new_levels(self.new_levels)]


def describe_new_levels(row_counts: Mapping[str, int]) -> list[str]:
    """Return a sentence on the rows with a new level, or no sentence if there are none."""
    if not row_counts:
        return []
    counts = format_list(f"{count:,} in {name}" for name, count in row_counts.items())
    return [f"Rows with a level not seen in fitting, which gets the average effect: {counts}."]


@dataclass(frozen=True, eq=False)
class OuterFoldResult:
    """One outer fold's choice, and the models' linear predictors for its held-out rows."""

    choice: Candidate
    candidate_eta: FloatArray
    baseline_eta: FloatArray
    null_etas: list[FloatArray]
    failure: Failure | None
    new_levels: dict[str, int]


def compare_models(training: TrainingData, workers: int | None, progress: bool) -> Comparison:
    """Tune again without each fold, and score that choice and the baseline on the fold."""
    results = cross_validate(
        partial(_evaluate_outer_fold, training),
        training.splits,
        label="Comparing" if progress else "",
        cell_count=count_stored_cells(training.design.values),
        workers=workers,
    )
    metric = training.spec.metric
    held_out_responses = [training.response.take(split.held_out_rows) for split in training.splits]
    sizes = np.array([response.weights.sum() for response in held_out_responses])

    def score(fold: int, eta: FloatArray) -> float:
        return float(
            metric.score_linear_predictor(
                held_out_responses[fold].y, eta, held_out_responses[fold].weights
            )
        )

    blocking, advice = _find_blocking_columns_and_advice(
        [result.failure for result in results if result.failure], training
    )
    paired_comparison = paired_folds(
        [
            np.nan if result.failure else score(fold, result.baseline_eta)
            for fold, result in enumerate(results)
        ],
        [score(fold, result.candidate_eta) for fold, result in enumerate(results)],
        sizes,
        metric,
        failures=[
            result.failure and replace(result.failure, advice=str(advice)) for result in results
        ],
    )
    null_scores = np.array(
        [[score(fold, eta) for eta in result.null_etas] for fold, result in enumerate(results)]
    ).T
    null_pooled = (
        metric.pool_scores(null_scores, sizes) if metric.is_poolable else null_scores.mean(1)
    )
    choices = pd.DataFrame(
        [vars(result.choice) for result in results], paired_comparison.table.index
    )
    return Comparison(
        **{
            field.name: getattr(paired_comparison, field.name)
            for field in fields(paired_comparison)
        },
        choices=choices[["alpha", "lam", "nonzero"]].assign(
            rows=[len(response.y) for response in held_out_responses]
        ),
        predictions=_collect_predictions(training, results),
        null_pooled=float(null_pooled.max() if metric.higher_is_better else null_pooled.min()),
        new_levels=dict(sum((Counter(result.new_levels) for result in results), Counter())),
        blocking=blocking,
        advice_text=advice,
        has_current_plan=training.spec.current_plan is not None,
    )


def _evaluate_outer_fold(training: TrainingData, split: Split) -> OuterFoldResult:
    """Fit the candidate and the baseline to the same design, and predict the held-out rows."""
    fitting, held_out = training.take(split.fitting_rows), training.take(split.held_out_rows)
    try:
        tuning = tune_model(fitting)
    except InputError as error:
        fold = training.fold_ids[split.held_out_rows[0]]
        raise error.with_context(f"Tuning again without outer fold {fold + 1} failed.") from None
    encoder, design = fitting.screened_design
    family, offset = training.spec.family, held_out.response.offset
    arguments = get_fit_arguments(fitting.response, family)
    arguments["offset"] = fitting.response.offset  # the held-out rows may have one if these don't
    baseline = fit_baseline(design.values, names=design.column_names, **arguments)
    X = encoder.transform(held_out.features).values
    failure = baseline.failure_on(X, offset)
    return OuterFoldResult(
        tuning.choice,
        candidate_eta=tuning.intercept + X @ tuning.coefs + offset,
        baseline_eta=np.full(len(held_out), np.nan)
        if failure
        else baseline.predict(X, offset, link=True),
        null_etas=[intercept + offset for intercept in fitting.fit_null_intercepts()],
        failure=failure
        and replace(failure, columns=_get_last_input_columns(failure.columns, encoder)),
        new_levels=encoder.count_new_level_rows(held_out.features),
    )


def _get_last_input_columns(
    design_columns: Sequence[str], encoder: DesignEncoder
) -> tuple[str, ...]:
    # Excluding any one input of an interaction removes it, so only the last is named.
    last_inputs = {column.name: column.input_columns[-1] for column in encoder.columns}
    return tuple(dict.fromkeys(last_inputs[name] for name in design_columns))


def _find_blocking_columns_and_advice(
    failures: Sequence[Failure], training: TrainingData
) -> tuple[tuple[str, ...], Message]:
    """Return the columns to exclude, and advice that covers every failed fold."""
    blocking_columns = tuple(
        dict.fromkeys(name for failure in failures for name in failure.columns)
    )
    sentences: list[MessageLike] = []
    if blocking_columns:
        sentences.append(
            "To get a comparison, add "
            f"{format_list(map(repr, blocking_columns), len(blocking_columns))} to the excluded "
            "columns and run the study again, so that both models go without "
            f"{'it' if len(blocking_columns) == 1 else 'them'}."
        )
    sentences += dict.fromkeys(failure.advice for failure in failures if not failure.columns)
    if any(failure.kind == "too many coefficients" for failure in failures):
        sentences.append(
            t"{Parameter('screen')} keeps a set number of columns, chosen inside each fold."
        )
    if blocking_columns and max(map(len, training.terms.products)) > 1:
        sentences.append("Where an interaction is the cause, removing that term may be enough.")
    return blocking_columns, Message.join(sentences)


def _collect_predictions(
    training: TrainingData, results: Sequence[OuterFoldResult]
) -> pd.DataFrame:
    """Return the out-of-fold predictions in the order of the training rows."""
    rows = np.concatenate([split.held_out_rows for split in training.splits])
    response = training.response.take(rows)
    columns = {"fold": training.fold_ids[rows], "actual": response.observed}
    for name, etas in (
        ("candidate", [result.candidate_eta for result in results]),
        ("baseline", [result.baseline_eta for result in results]),
    ):
        columns[name] = (
            training.spec.family.apply_inverse_link(np.concatenate(etas)) * response.scale
        )
    return pd.DataFrame(columns, training.features.index[rows]).iloc[np.argsort(rows)]
