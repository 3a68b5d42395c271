"""Other modelling procedures against the penalized GLM, on a study's own outer folds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from ..core.display import Block, Printable
from ..core.errors import InputError
from ..core.formatting import format_count, format_list, format_number
from ..core.matrices import count_stored_cells
from ..core.validation import check_choice, create_error, format_suggestion
from ..model_selection import PairedFolds, Split, cross_validate, paired_folds
from ..stats import Metric
from .challengers import Challenger, FoldPrediction, count_impossible_predictions, score_means
from .comparison import Comparison
from .stepwise_challenger import Stepwise, StepwiseChallenger
from .training import TrainingData
lazy from .estimator_challenger import EstimatorChallenger, ParamGrid

PENALIZED_NAME, UNPENALIZED_NAME = "Penalized GLM", "Unpenalized GLM"
RESERVED_NAMES = (PENALIZED_NAME, UNPENALIZED_NAME, "fold", "actual")
IMPOSSIBLE_PREDICTION_FAILURE = "Its predictions have no finite score."


@dataclass(frozen=True, eq=False, repr=False)
class ChallengerComparison(Printable):
    """Several models' nested scores on the same folds. `Study.compare_challengers` returns one.

    The models are "Penalized GLM", "Unpenalized GLM" and the challengers. Folds count from 1,
    except in `predictions`, where they count from 0 as in `Study.fold_ids`.

    Attributes
    ----------
    metric : Metric
        The study's metric.
    fold_scores : pandas.DataFrame
        A row for each fold and a column for each model. It is NaN where the model failed.
    sizes : pandas.Series
        Each fold's total weight.
    null_score : float
        The score of the model without predictors, as in `Comparison.null_pooled`.
    choices : dict of str to pandas.DataFrame
        What the penalized GLM and each challenger chose in each fold.
    predictions : pandas.DataFrame
        Each held-out row's `fold`, `actual` outcome and prediction by each model.
    failures : dict of str to dict of int to str
        For each model that has no score in some fold, the reason in each such fold.
    impossible_counts : dict of str to int
        For each challenger that has any, the held-out rows whose prediction is outside the
        family's range or rules out the actual outcome, such as a mean of 0 for a row with a claim.
    unscorable_setting_counts : dict of str to int
        For each challenger that has any, the grid settings that could not be chosen because they
        had no finite score on the inner folds, summed over the outer folds.
    """

    metric: Metric
    fold_scores: pd.DataFrame
    sizes: pd.Series
    null_score: float
    choices: dict[str, pd.DataFrame]
    predictions: pd.DataFrame
    failures: dict[str, dict[int, str]]
    impossible_counts: dict[str, int]
    unscorable_setting_counts: dict[str, int]

    @property
    def scores(self) -> pd.Series:
        """Each model's score over all held-out rows (for AUC, the folds' mean), or NaN."""
        scores = self.fold_scores.to_numpy().T
        is_poolable = self.metric.is_poolable
        overall_scores = (
            self.metric.pool_scores(scores, self.sizes) if is_poolable else scores.mean(1)
        )
        return pd.Series(overall_scores, self.fold_scores.columns, name=self.metric.label)

    @property
    def table(self) -> pd.DataFrame:
        """Each model's `score`, that minus the penalized GLM's, and the folds in which it won."""
        scores = self.scores
        wins = {name: self.get_pair(name).wins for name in scores.dropna().index[1:]}
        columns = {
            "score": scores,
            "difference": (scores - scores[PENALIZED_NAME]).iloc[1:],
            "folds won": pd.Series(wins, dtype=float),
        }
        return pd.DataFrame(columns, scores.index).rename_axis("model")

    @property
    def summary(self) -> str:
        """How to read `table`, and the score that any useful model must beat."""
        direction = "higher" if self.metric.higher_is_better else "lower"
        return (
            f"Held-out {self.metric.label} on the same {len(self.sizes)} folds; {direction} is "
            "better. Differences and folds won are against the penalized GLM. An intercept alone "
            f"scores {format_number(self.null_score, trim=False)}. This is no test of significance."
        )

    def get_pair(self, name: str) -> PairedFolds:
        """Return one model's folds, paired with the penalized GLM's.

        Parameters
        ----------
        name : str
            A column of `fold_scores`. The model must have a score in every fold.

        Returns
        -------
        PairedFolds
            Its `baseline` is the penalized GLM and its `candidate` is the model named.
        """
        if name not in self.fold_scores:
            name = check_choice(name, self.fold_scores.columns, "name")
        if name in self.failures:
            raise InputError(self._describe_failures(name), parameter="name", value=name)
        scores = self.fold_scores
        return paired_folds(scores[PENALIZED_NAME], scores[name], self.sizes, self.metric)

    def _describe_failures(self, name: str) -> str:
        folds = list(self.failures[name])
        return (
            f"{name} failed in {'fold' if len(folds) == 1 else 'folds'} {format_list(folds)}, so "
            f"it has no overall score. In fold {folds[0]}: {self.failures[name][folds[0]]}"
        )

    def _describe_impossible_predictions(self, name: str) -> str:
        rows = format_count(self.impossible_counts[name], "held-out row")
        if not self.metric.family.is_probability:
            return (
                f"{name} made an impossible prediction for {rows}: a mean that is not finite, or "
                f"that the {self.metric.family.label} family rules out for the actual outcome."
            )
        note = f"{name} gave the actual outcome a probability of 0 (or an invalid one) in {rows}."
        if self.metric.is_likelihood_based and name not in self.failures:
            note += (
                " That loss is infinite, so the score depends on the clipping of every model's "
                "probabilities to between 0.00001 and 0.99999."
            )
        return note

    def _render_blocks(self) -> list[Block]:
        blocks: list[Block] = [self.table, self.summary]
        blocks += map(self._describe_failures, self.failures)
        blocks += map(self._describe_impossible_predictions, self.impossible_counts)
        blocks += [
            f"In tuning {name}, {format_count(count, 'setting')} over all outer folds had no "
            "finite score and could not be chosen."
            for name, count in self.unscorable_setting_counts.items()
        ]
        return blocks


def create_challengers(
    models: Mapping[str, object],
    param_grids: Mapping[str, ParamGrid] | None,
    training: TrainingData,
) -> dict[str, Challenger]:
    """Validate the arguments of `Study.compare_challengers` before anything is fitted."""
    param_grids = {} if param_grids is None else param_grids
    if not isinstance(models, Mapping) or not models:
        problem = "must be a dict with a name for each model."
        hint = "For example: {'Tree': DecisionTreeRegressor()}."
        raise create_error("challengers", problem, value=models, hint=hint)
    if not isinstance(param_grids, Mapping):
        problem = "must be a dict with a grid for each challenger named."
        raise create_error("param_grids", problem, value=param_grids)
    for name in param_grids:
        if name not in models:
            problem = f"names {name!r}, which is not a challenger."
            hint = format_suggestion(name, models)
            raise create_error("param_grids", problem, value=name, hint=hint)
    challengers: dict[str, Challenger] = {}
    for name, model in models.items():
        if not isinstance(name, str) or not name or name in RESERVED_NAMES:
            hint = f"Use any text other than {format_list(map(repr, RESERVED_NAMES))}."
            raise create_error(
                "challengers", f"can't use the name {name!r}.", value=name, hint=hint
            )
        try:
            challengers[name] = _create_challenger(model, param_grids.get(name), training)
        except InputError as error:
            raise error.with_context(f"Challenger {name!r}:") from None
    return challengers


def _create_challenger(
    model: object, param_grid: ParamGrid | None, training: TrainingData
) -> Challenger:
    if not isinstance(model, Stepwise):
        return EstimatorChallenger.create(model, param_grid, training)
    if param_grid is not None:
        hint = "Give each direction or criterion as a challenger of its own."
        raise create_error("param_grids", "can't tune `Stepwise`.", value=param_grid, hint=hint)
    if training.spec.family.has_free_power:
        message = "Stepwise selection needs an AIC, which the Tweedie family does not have."
        raise InputError(message, parameter="family", value=training.spec.family.name)
    return StepwiseChallenger(model)


def compare_challengers(
    training: TrainingData,
    comparison: Comparison,
    challengers: Mapping[str, Challenger],
    workers: int | None,
    progress: bool,
) -> ChallengerComparison:
    """Run each challenger without each fold, and set its scores beside those of `comparison`."""
    fold_results = cross_validate(
        partial(_predict_outer_fold, training, challengers),
        training.splits,
        label="Challengers" if progress else "",
        cell_count=count_stored_cells(training.design.values),
        workers=workers,
    )
    spec, fold_index = training.spec, comparison.choices.index
    held_out_responses = [training.response.take(split.held_out_rows) for split in training.splits]
    rows = np.concatenate([split.held_out_rows for split in training.splits])
    response = training.response.take(rows)

    scores = {PENALIZED_NAME: comparison.candidate, UNPENALIZED_NAME: comparison.baseline}
    choices = {PENALIZED_NAME: comparison.choices[["alpha", "lam", "nonzero"]]}
    predictions = comparison.predictions.rename(
        columns={"candidate": PENALIZED_NAME, "baseline": UNPENALIZED_NAME}
    )
    failures = {
        UNPENALIZED_NAME: {failure.fold: failure.message for failure in comparison.failures}
    }
    impossible_counts, unscorable_counts = {}, {}
    for name in challengers:
        results = [result[name] for result in fold_results]
        means = [result.means for result in results]
        pairs = zip(held_out_responses, means, strict=True)
        scores[name] = np.array([score_means(spec.metric, *pair) for pair in pairs])
        choices[name] = pd.DataFrame([result.choices for result in results], fold_index)
        predictions[name] = (np.concatenate(means) * response.scale)[np.argsort(rows)]
        failures[name] = _collect_failures(results, scores[name].tolist())
        impossible_counts[name] = sum(
            count_impossible_predictions(spec.family, fold_response, result.means)
            for fold_response, result in zip(held_out_responses, results, strict=True)
            if result.failure is None
        )
        unscorable_counts[name] = sum(result.unscorable_setting_count for result in results)
    return ChallengerComparison(
        metric=spec.metric,
        fold_scores=pd.DataFrame(scores, fold_index),
        sizes=pd.Series(comparison.sizes, fold_index, name="size", copy=True),
        null_score=comparison.null_pooled,
        choices=choices,
        predictions=predictions,
        failures=_drop_empty(failures),
        impossible_counts=_drop_empty(impossible_counts),
        unscorable_setting_counts=_drop_empty(unscorable_counts),
    )


def _predict_outer_fold(
    training: TrainingData, challengers: Mapping[str, Challenger], split: Split
) -> dict[str, FoldPrediction]:
    fitting, held_out = training.take(split.fitting_rows), training.take(split.held_out_rows)
    results = {}
    for name, challenger in challengers.items():
        try:
            results[name] = challenger.predict_fold(fitting, held_out)
        except ValueError as error:
            fold = training.fold_ids[split.held_out_rows[0]] + 1
            message = f"Challenger {name!r} could not be fitted without fold {fold}: {error}"
            raise InputError(message, parameter="challengers", value=name) from error
    return results


def _collect_failures(results: Sequence[FoldPrediction], scores: Sequence[float]) -> dict[int, str]:
    return {
        fold: result.failure or IMPOSSIBLE_PREDICTION_FAILURE
        for fold, (result, score) in enumerate(zip(results, scores, strict=True), start=1)
        if np.isnan(score)
    }


def _drop_empty[T](values: Mapping[str, T]) -> dict[str, T]:
    return {name: value for name, value in values.items() if value}
