"""A scikit-learn estimator as a challenger, with weights, offsets and tuning on inner folds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.base import BaseEstimator, clone, is_classifier, is_regressor
from sklearn.model_selection import ParameterGrid
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from ..core.errors import InputError
from ..core.messages import Parameter
from ..core.typing import FloatArray
from ..core.validation import create_error, format_suggestion
from ..design import Response
from ..model_selection import Split, cross_validate
from ..stats import Family
from .challengers import FoldPrediction, score_means
from .training import TrainingData

MAX_SETTINGS = 1_000

type Setting = dict[str, object]
type ParamGrid = Mapping[str, Sequence[object]] | Sequence[Mapping[str, Sequence[object]]]


@dataclass(frozen=True, eq=False)
class EstimatorChallenger:
    """The unfitted, seeded estimator of each setting of a parameter grid."""

    settings: tuple[Setting, ...]
    estimators: tuple[BaseEstimator, ...]

    @classmethod
    def create(
        cls, estimator: object, param_grid: ParamGrid | None, training: TrainingData
    ) -> Self:
        """Return the challenger, or raise unless each setting can be fitted to `training`."""
        if not isinstance(estimator, BaseEstimator):
            raise create_error(
                "challengers",
                f"must hold scikit-learn estimators or `Stepwise`, but found {estimator!r}.",
                value=estimator,
                hint="Give an instance, such as DecisionTreeRegressor() with its parentheses.",
            )
        settings = _expand_grid({} if param_grid is None else param_grid)
        estimators = tuple(
            _clone_with_setting(estimator, setting, training.spec.seed) for setting in settings
        )
        for configured_estimator in estimators:
            _check_estimator(configured_estimator, training)
        return cls(settings, estimators)

    def predict_fold(self, fitting: TrainingData, held_out: TrainingData) -> FoldPrediction:
        """Tune on the folds of `fitting`, refit the best setting, and predict `held_out`."""
        best_index, unscorable_count = 0, 0
        if len(self.settings) > 1:
            losses = self._cross_validate_settings(fitting)
            unscorable_count = int(np.isnan(losses).sum())
            if unscorable_count == len(losses):
                failure = "Every setting of its grid made an impossible prediction in tuning."
                return FoldPrediction(np.full(len(held_out), np.nan), failure=failure)
            best_index = int(np.nanargmin(losses))
        encoder, design = fitting.screened_design
        family = fitting.spec.family
        fitted_estimator = _fit_estimator(
            self.estimators[best_index], design.to_dense_frame(), fitting.response, family
        )
        X = encoder.transform(held_out.features).to_dense_frame()
        means = _predict_means(fitted_estimator, X, held_out.response.offset, family)
        return FoldPrediction(means, self.settings[best_index], None, unscorable_count)

    def _cross_validate_settings(self, training: TrainingData) -> FloatArray:
        """Return each setting's score, signed so that lower is better, or NaN if it has none."""
        metric, splits = training.spec.metric, training.splits
        scores = np.array(cross_validate(partial(self._score_settings, training), splits)).T
        sizes = np.array([training.response.weights[split.held_out_rows].sum() for split in splits])
        if metric.is_poolable:
            pooled_scores = metric.pool_scores(scores, sizes)
        else:
            pooled_scores = np.average(scores, axis=1, weights=sizes)
        return -pooled_scores if metric.higher_is_better else pooled_scores

    def _score_settings(self, training: TrainingData, split: Split) -> list[float]:
        spec = training.spec
        fitting_response = training.response.take(split.fitting_rows)
        held_out_response = training.response.take(split.held_out_rows)
        if not held_out_response.weights.any():
            return [0.0] * len(self.estimators)  # this fold has weight 0 in the pooled score
        X = training.build_fold_design(split.fitting_rows)[1].to_dense_frame()
        X_fitting, X_held_out = X.iloc[split.fitting_rows], X.iloc[split.held_out_rows]
        scores = []
        for estimator in self.estimators:
            fitted_estimator = _fit_estimator(estimator, X_fitting, fitting_response, spec.family)
            means = _predict_means(
                fitted_estimator, X_held_out, held_out_response.offset, spec.family
            )
            scores.append(score_means(spec.metric, held_out_response, means))
        return scores


def _expand_grid(param_grid: ParamGrid) -> tuple[Setting, ...]:
    hint = "Give a list of values for each parameter, as in {'max_depth': [2, 4]}."
    try:
        grid = ParameterGrid(param_grid)
    except (TypeError, ValueError) as error:
        problem = f"has an invalid grid: {error}"
        raise create_error("param_grids", problem, value=param_grid, hint=hint) from None
    if not 1 <= len(grid) <= MAX_SETTINGS:
        problem = f"must have 1 to {MAX_SETTINGS:,} settings in a grid, but found {len(grid):,}."
        raise create_error("param_grids", problem, value=len(grid))
    return tuple(grid)


def _clone_with_setting(estimator: BaseEstimator, setting: Setting, seed: int) -> BaseEstimator:
    """Return a clone with `setting`, in which each `random_state` of None is `seed`."""
    configured_estimator = clone(estimator)
    # Sorting sets a pipeline's step before that step's own parameters.
    for name, value in sorted(setting.items()):
        if name not in configured_estimator.get_params():
            problem = f"names {name!r}, which is not a parameter of {type(estimator).__name__}."
            hint = format_suggestion(name, configured_estimator.get_params())
            raise create_error("param_grids", problem, value=name, hint=hint)
        configured_estimator.set_params(**{name: clone(value, safe=False)})
    seeds = {
        name: seed
        for name, value in configured_estimator.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    }
    return configured_estimator.set_params(**seeds)


def _check_estimator(estimator: BaseEstimator, training: TrainingData) -> None:
    family, response = training.spec.family, training.response
    class_name = type(_get_final_step(estimator)).__name__
    if family.link_name == "logit" and response.offset.any():
        raise InputError(
            t"A scikit-learn estimator can't be given an {Parameter('offset')} on the logit scale.",
            parameter="offset",
            value=training.spec.offset,
            hint="Use that column as a predictor instead, so that every model can read it.",
        )
    if is_classifier(estimator) and not family.is_probability:
        problem = f"{class_name} is a classifier, but the family is {family.name}."
        hint = "Use a regressor."
    elif is_classifier(estimator) and not hasattr(estimator, "predict_proba"):
        problem = f"{class_name} has no `predict_proba`, and the study scores probabilities."
        hint = "Wrap it in CalibratedClassifierCV."
    elif not (is_classifier(estimator) or is_regressor(estimator)):
        problem = f"{class_name} is neither a regressor nor a classifier."
        hint = "Put it in a pipeline that ends with one."
    elif _needs_weights(estimator, training) and not has_fit_parameter(
        _get_final_step(estimator), "sample_weight"
    ):
        problem = (
            f"{class_name}.fit has no `sample_weight`, which this study's weights, exposure, "
            "offset or proportions require."
        )
        hint = "Use an estimator that accepts it."
    else:
        return
    raise InputError(problem, parameter="challengers", value=estimator, hint=hint)


def _needs_weights(estimator: BaseEstimator, training: TrainingData) -> bool:
    y, weights = _remove_offset(training.response, training.spec.family)
    return bool((weights != 1).any()) or (is_classifier(estimator) and _has_proportions(y))


def _has_proportions(y: FloatArray) -> bool:
    return not np.isin(y, (0, 1)).all()


def _get_final_step(estimator: BaseEstimator) -> BaseEstimator:
    return _get_final_step(estimator[-1]) if isinstance(estimator, Pipeline) else estimator


def _list_weight_parameters(estimator: BaseEstimator) -> list[str]:
    """Return the `fit` keyword of each step that accepts weights, in nested pipelines too."""
    if not isinstance(estimator, Pipeline):
        return ["sample_weight"] if has_fit_parameter(estimator, "sample_weight") else []
    steps = [(name, step) for name, step in estimator.steps if isinstance(step, BaseEstimator)]
    return [
        f"{name}__{parameter}"
        for name, step in steps
        for parameter in _list_weight_parameters(step)
    ]


def _remove_offset(response: Response, family: Family) -> tuple[FloatArray, FloatArray]:
    """Return the target and weights whose deviance without an offset equals the response's."""
    if family.link_name != "log":
        return response.y - response.offset, response.weights
    multiplier = np.exp(response.offset)
    return response.y / multiplier, response.weights * multiplier ** (2 - family.power)


def _fit_estimator(
    estimator: BaseEstimator, X: pd.DataFrame, response: Response, family: Family
) -> BaseEstimator:
    y, weights = _remove_offset(response, family)
    if is_classifier(estimator) and _has_proportions(y):
        # A proportion is an event row and a non-event row that share its weight.
        X, weights = pd.concat([X, X]), np.r_[weights * y, weights * (1 - y)]
        y = np.repeat([1.0, 0.0], len(y))
    rows = np.flatnonzero(weights > 0)
    arguments = {}
    if (weights[rows] != 1).any():
        arguments = dict.fromkeys(_list_weight_parameters(estimator), weights[rows])
    with config_context(enable_metadata_routing=False):  # routing rejects "step__sample_weight"
        return clone(estimator).fit(X.iloc[rows], y[rows], **arguments)


def _predict_means(
    fitted_estimator: BaseEstimator, X: pd.DataFrame, offset: FloatArray, family: Family
) -> FloatArray:
    if is_classifier(fitted_estimator):
        # The sum is 0 if the fitting rows had no event.
        return fitted_estimator.predict_proba(X)[:, fitted_estimator.classes_ == 1].sum(
            axis=1, dtype=float
        )
    predictions = np.asarray(fitted_estimator.predict(X), dtype=float).reshape(len(X))
    return predictions * np.exp(offset) if family.link_name == "log" else predictions + offset
