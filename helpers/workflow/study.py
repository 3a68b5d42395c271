"""`Study`, which runs each step of the workflow when it is first needed and caches the result."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
lazy from sklearn.base import BaseEstimator

from ..core.display import Block, Printable
from ..core.errors import InputError
from ..core.formatting import format_list
from ..core.typing import FloatArray, VectorLike
from ..core.validation import check_float, check_integer
from ..design import Response, check_table
from ..glm import Path, fit_path
from ..model_selection import Candidate, Grid
from .assessment import Assessment, DescriptiveScores, assess_model, score_candidates
from .audit import Audit, audit_data
from .calibration import Bins, BinsByColumn, Groupings, tabulate_actual_vs_expected
from .challenger_comparison import ChallengerComparison, compare_challengers, create_challengers
from .comparison import Comparison, compare_models
from .deployment import build_model, record_test_result
from .finalization import finalize_model
from .inspection import (
    Design,
    export_design,
    get_fitting_data,
    tabulate_preprocessing,
    tabulate_step_by_fold,
)
from .missing_codes import create_undeclared_codes_error
from .model import Model
from .preparation import prepare_data
from .pricing import PriceChanges, PricingEvaluation, evaluate_pricing
from .rating_table import RatingTable
from .record import DeploymentRecord
from .specification import Preference, Specification, create_specification
from .stability import MAX_RESAMPLES, StudyStability, measure_stability
from .stepwise_challenger import Stepwise
from .training import TrainingData, get_fit_arguments
from .tuning import TuningResult, tune_model
lazy from .estimator_challenger import ParamGrid

type ColumnNames = str | Iterable[str]


class Study(Printable):
    """A penalized GLM, from a table to a deployed model.

    A study splits the rows before it examines a predictor, learns all preprocessing inside each
    fold, and opens the test set only in `assess` and `finalize_model`. Every option is fixed here,
    and is kept in `spec`. Columns are given by name.

    Parameters
    ----------
    data : pandas.DataFrame
        One row for each thing to predict. Its index must not repeat a label.
    response : str, optional
        The column to predict, unless `formula` names it. Rows without a response are left out.
    family : {"gaussian", "binomial", "poisson", "gamma", "tweedie"}
        The response's distribution.
    predictors : list of str, optional
        The columns to use. By default, all but identifiers, constants, dates and plain leaks.
    exclude : list of str
        Columns to leave out, with every term that uses them.
    formula : str, optional
        An R-style formula such as "claims ~ area * log(age)", in place of `predictors`.
    factors : list of str
        Numeric columns that are codes for categories.
    weights : str, optional
        How much each row counts, in the fit and in the score.
    exposure : str, optional
        For the Poisson family, its log is the offset. For the Tweedie, the rate is fitted and
        weighted by it. Rows with zero exposure are left out.
    offset : str, optional
        A known effect, on the scale of the link.
    groups : str or False, optional
        Rows that share a value stay together in the split, the folds, the subsamples and the
        bootstrap. By default, a repeated identifier is used, and copied rows stay together.
        False treats all rows as independent.
    time : str, optional
        The latest rows are the test set, and each fold predicts later rows than it fitted. A group
        can then be on both sides, as a renewed policy is.
    event : object, optional
        Which of a binary response's two labels counts as 1. By default it is the second, as in R:
        1, True or "Yes". A binomial response may also be proportions, with trials as `weights`.
    power : float, optional
        The Tweedie's power, strictly between 1 and 2. By default it is 1.5.
    reference : dict, optional
        A reference level for each factor named. By default it is the level with the most weight
        and exposure. A level that is named here is never pooled.
    missing_codes : dict, optional
        The numbers that stand for "unknown" in each column named, as in {"age": [-999]}. An empty
        list declares that a column has none.
    metric : {"deviance", "mse", "rmse", "mae", "log_loss", "auc"}, optional
        By default, the family's deviance. The last two need a binary response.
    alphas : list of float
        The lasso shares to try, from 0 (ridge) to 1 (lasso).
    lambdas : list of float, optional
        The penalty strengths to try. By default, each alpha gets a path of its own.
    folds : int
        The number of folds, for tuning and for both levels of the comparison.
    rule : {"min", "one_se"}
        "one_se" applies one threshold to the whole grid, and needs `prefer`. On a weak signal it
        can keep no predictor at all.
    prefer : {"ridge", "sparse"} or callable, optional
        What "simpler" means under the one-standard-error rule, as in `one_se`.
    test_share : float
        The share of the rows that is set aside for testing.
    screen : int, optional
        Keep only this many design columns, chosen inside each fold.
    min_level_rows : int, optional
        Pool every level with fewer rows, where a row counts by its weight and exposure. By
        default, counts and binary outcomes are judged by `min_level_events` alone. Other
        responses need 10 rows or, under 200 fitting rows, a twentieth of them and at least 2.
    min_level_events : int
        Pool a level of which fewer events (or non-events) are expected at the overall rate.
    drop_duplicates : bool
        Drop each row that equals an earlier one in every column.
    prediction_time : str
        When predictions are made, for the deployment record.
    unit : str
        The response's unit, for the deployment record and the figures.
    seed : int
        Fixes the split, the folds and all resampling.
    workers : int, optional
        The number of threads. By default, as many as help. The results don't depend on it.
    progress : bool
        Show a progress bar for a step that takes more than two seconds.
    current_plan : str, optional
        Today's rates, per unit of exposure and in the response's unit. They enter beside the
        exposure, as an offset on the link's scale. So the coefficients adjust the plan, and a
        larger λ shrinks toward it, apart from one overall level. `predict` needs the column too.
    ordered : list of str, or dict, optional
        Numbers or ordered factors to code as steps between up to 40 bands, which are learned
        inside each fold. The lasso then merges neighbouring bands. A factor needs an ordered
        dtype, levels that are numbers or single letters, or its levels from lowest to highest, as
        in {"age": None, "size": ["small", "medium", "large"]}. A new level gets the base band.
    penalty_factor : dict, optional
        A multiplier of the penalty for each term named, as in {"year": 0, "age:area": 2}, with 1
        for the others. 0 leaves a control variable unpenalized and unscreened. A column's name
        covers every term that reads only that column.
    repeats : int
        How many times to draw the tuning folds, up to 100. The scores are averaged, and so are
        their standard errors. The outer folds of `compare` are drawn once.
    fold_ids : str, optional
        A column with each row's fold, in place of `folds` random ones. It has 2 to 100 values.
        The test set is still drawn at random.
    row_filter : str, optional
        Use only the rows where a condition such as "claims > 0 & area != 'F'" is true. It has a
        formula's syntax, and is never run as Python. It is applied before the split.
    cap : float, optional
        Lower each response above this to it, in fitting, scoring and balancing alike.
    """

    def __init__(
        self,
        data: pd.DataFrame,
        response: str | None = None,
        family: str = "gaussian",
        *,
        predictors: ColumnNames | None = None,
        exclude: ColumnNames = Specification.exclude,
        formula: str | None = None,
        factors: ColumnNames = Specification.factors,
        weights: str | None = None,
        exposure: str | None = None,
        offset: str | None = None,
        groups: str | Literal[False] | None = None,
        time: str | None = None,
        event: object = None,
        power: float | None = None,
        reference: Mapping[str, object] | None = None,
        missing_codes: Mapping[str, float | Sequence[float]] | None = None,
        metric: str | None = None,
        alphas: VectorLike = Specification.alphas,
        lambdas: VectorLike | None = None,
        folds: int = Specification.folds,
        rule: str = Specification.rule,
        prefer: Preference | None = None,
        test_share: float = Specification.test_share,
        screen: int | None = None,
        min_level_rows: int | None = None,
        min_level_events: int = Specification.min_level_events,
        drop_duplicates: bool = Specification.drop_duplicates,
        prediction_time: str = Specification.prediction_time,
        unit: str = Specification.unit,
        seed: int = Specification.seed,
        workers: int | None = None,
        progress: bool = True,
        current_plan: str | None = None,
        ordered: ColumnNames | Mapping[str, Sequence[object] | None] | None = None,
        penalty_factor: Mapping[str, float] | None = None,
        repeats: int = Specification.repeats,
        fold_ids: str | None = None,
        row_filter: str | None = None,
        cap: float | None = None,
    ) -> None:
        arguments = locals()
        options = {name: arguments[name] for name in Specification.__dataclass_fields__}
        data = check_table(data)
        spec = create_specification(data, options)
        self._workers = None if workers in (None, -1) else check_integer(workers, "workers", 1)
        self._progress = progress
        self._prepared, self._test = prepare_data(data, spec)
        self._stability_by_settings: dict[tuple[int, float, bool], StudyStability] = {}
        self._assessment: Assessment | None = None
        self._final_model: Model | None = None
        self._evaluation_by_bin_count: dict[int, PricingEvaluation] = {}
        self._rating_table_by_is_final: dict[bool, RatingTable] = {}

    @property
    def spec(self) -> Specification:
        """The study's options."""
        return self._prepared.training.spec

    @property
    def train_rows(self) -> pd.Index:
        """The index labels of the training rows."""
        return self._prepared.frame.index

    @property
    def test_rows(self) -> pd.Index:
        """The index labels of the test rows."""
        return self._test.frame.index

    @property
    def split_fingerprint(self) -> str:
        """A hash that is equal for two studies that set the same row positions aside."""
        return self._prepared.split.fingerprint

    @property
    def fold_ids(self) -> pd.Series:
        """Each training row's fold from 0, in `tune` and in the outer level of `compare`.

        With `time`, it is -1 for the earliest rows, which are never held out.
        """
        return pd.Series(self._prepared.training.fold_ids, self.train_rows, name="fold", copy=True)

    @property
    def predictors(self) -> tuple[str, ...]:
        """The columns that the model reads as predictors."""
        return self._prepared.training.terms.input_columns

    @cached_property
    def audit(self) -> Audit:
        """A description of the training rows, with what was left out and what looks wrong."""
        return audit_data(self._prepared)

    @property
    def choice(self) -> Candidate:
        """The alpha and lambda that the study's rule chooses."""
        return self._tuning.choice

    @property
    def model(self) -> Model:
        """The chosen candidate, fitted to all the training rows."""
        if self._assessment is None:
            return self._unassessed_model
        return record_test_result(self._unassessed_model, self._assessment)

    @property
    def final_model(self) -> Model | None:
        """The result of `finalize_model`, or None before it is called."""
        return self._final_model

    @property
    def record(self) -> DeploymentRecord:
        """The model's deployment record."""
        return self.model.record

    @property
    def assessment(self) -> Assessment | None:
        """The result of `assess`, or None while the test set is sealed."""
        return self._assessment

    def design(self) -> Design:
        """Return the design matrix, encoded from all the training rows.

        Returns
        -------
        Design
            With `X`, `y`, `weights`, `offset` and `exposure`.
        """
        return export_design(self._training)

    def learned(self, fold: int | None = None) -> pd.DataFrame:
        """Return what preprocessing learned.

        Parameters
        ----------
        fold : int, optional
            A fold from 0, whose fitting rows are used. By default, all the training rows are.

        Returns
        -------
        pandas.DataFrame
            The `column` and `step` of each learned `value`, which is also a `number` if it is one.
        """
        return tabulate_preprocessing(self._prepared.training, fold)

    def learned_by_fold(self, step: str = "median") -> pd.DataFrame:
        """Return one step of `learned`, side by side for all training rows and each fold.

        Parameters
        ----------
        step : str
            One of "median", "indicator", "reference", "own levels", "pooled", "averaged",
            "steps", "formula", "screening", "mean" and "sd".

        Returns
        -------
        pandas.DataFrame
            A row for each column that the step applies to.
        """
        return tabulate_step_by_fold(self._prepared.training, step)

    def fold_path(self, fold: int, alpha: float, lambdas: VectorLike | None = None) -> Path:
        """Fit one fold's own path, from its fitting rows alone.

        Parameters
        ----------
        fold : int
            The fold, from 0.
        alpha : float
            The lasso share, from 0 to 1.
        lambdas : list of float, optional
            The penalty strengths. By default they are chosen as in `fit_path`.

        Returns
        -------
        Path
            The coefficients at each lambda.
        """
        encoder, X, response = get_fitting_data(self._training, fold)
        factors = self._training.get_penalty_factors(encoder)
        arguments = get_fit_arguments(response, self.spec.family)
        return fit_path(X, alpha=alpha, lambdas=lambdas, penalty_factor=factors, **arguments)

    def tune(self) -> Grid:
        """Cross-validate every alpha and lambda on the training rows.

        Returns
        -------
        Grid
            The same kind of result as `cv_grid` returns.
        """
        return self._tuning.grid

    def compare(self) -> Comparison:
        """Compare the tuned procedure with the unpenalized GLM, tuning again inside each fold.

        Both models get the same design and the same held-out rows. If the baseline fails in any
        fold, the result says why and has no overall difference: nothing is trimmed to make it fit.

        Returns
        -------
        Comparison
            The paired scores, with each fold's choice and the out-of-fold predictions.
        """
        return self._comparison

    def compare_challengers(
        self,
        challengers: Mapping[str, BaseEstimator | Stepwise],
        param_grids: Mapping[str, ParamGrid] | None = None,
    ) -> ChallengerComparison:
        """Score other models on the outer folds of `compare`, beside the penalized GLM.

        Each challenger gets the GLM's design columns, with a dummy for each level but the
        reference, as a DataFrame that is learned again in each fold. The test set is not used.

        Weights are passed as `sample_weight`, to each step of a pipeline that accepts it. With an
        exposure, the rate is fitted and weighted by the exposure. Any other offset is removed from
        the response in the way that leaves the family's deviance unchanged, and is restored in
        the predictions. An estimator that can't take the weights is refused, and so is any
        estimator if the offset is on the logit scale.

        Impossible predictions are counted. A fold whose deviance they make infinite is a failure,
        which leaves that model without an overall score. Probabilities of 0 and 1 are instead
        clipped to 0.00001 and 0.99999, as the GLM's are.

        Parameters
        ----------
        challengers : dict
            By name, a scikit-learn regressor, classifier (scored by `predict_proba`) or pipeline.
            It is cloned, and each `random_state` that is None becomes the study's seed. A model
            may also be `workflow.Stepwise`, which takes weights and offsets as the GLM does.
        param_grids : dict, optional
            For each challenger named, up to 1,000 settings, as in {"Tree": {"max_depth": [2, 4]}}.
            Each outer fold takes the setting with the best score on the same inner folds as the
            GLM's, which respect `groups` and `time`. The first of equal settings wins. A search
            inside an estimator, such as GridSearchCV, would ignore `groups` and `time`.

        Returns
        -------
        ChallengerComparison
            Every model's scores, with each fold's choices and the out-of-fold predictions.
        """
        training = self._training
        challenger_by_name = create_challengers(challengers, param_grids, training)
        return compare_challengers(
            training, self.compare(), challenger_by_name, self._workers, self._progress
        )

    def stability(
        self, resamples: int = 100, share: float = 0.5, retune: bool = False
    ) -> StudyStability:
        """Refit on subsamples of the training rows, drawn without replacement.

        Parameters
        ----------
        resamples : int
            The number of subsamples, from 2 to 10,000.
        share : float
            The share of the rows in each, from 0.1 to 0.95. With half, a coefficient's spread is
            roughly its sampling error on all the rows.
        retune : bool
            Tune each subsample again, instead of using the chosen alpha and lambda.

        Returns
        -------
        StudyStability
            The selection frequencies, and the spread of the coefficients and the predictions.
        """
        resamples = check_integer(resamples, "resamples", 2, MAX_RESAMPLES)
        share = check_float(share, "share", 0.1, 0.95)
        key = resamples, share, bool(retune)
        if key not in self._stability_by_settings:
            self._stability_by_settings[key] = measure_stability(
                self._training,
                None if retune else self.choice,
                resamples=resamples,
                share=share,
                workers=self._workers,
                progress=self._progress,
            )
        return self._stability_by_settings[key]

    def actual_vs_expected(
        self, by: Groupings | None = None, bins: BinsByColumn = 10
    ) -> pd.DataFrame:
        """Compare the outcomes with the out-of-fold predictions of `compare`.

        Parameters
        ----------
        by : str, pandas.Series or list of two of those, optional
            The columns to group by. A Series, such as the result of `pandas.cut`, needs the
            table's index. By default, the rows are banded by their prediction.
        bins : int, list of float or dict
            For numbers, how many bands of about equal weight, or the bounds between your own
            bands, each of which includes its upper bound. A dict gives either for each column.

        Returns
        -------
        pandas.DataFrame
            Each `band`'s `rows`, `weight`, `actual` and `expected` means, and their `ratio`. The
            second of two columns is `band_2`. Beyond 30 levels, the lightest share one row.
        """
        frame, response, expected = self._out_of_fold
        return tabulate_actual_vs_expected(
            expected, response, frame, self._training.terms, by, bins
        )

    def evaluate_pricing(self, bins: int = 10) -> PricingEvaluation:
        """Measure how well the out-of-fold predictions of `compare` rank risks, by exposure.

        Parameters
        ----------
        bins : int
            The number of bands of about equal exposure, from 1 to 100.

        Returns
        -------
        PricingEvaluation
            The Gini index and the lift and, with `current_plan`, the plan's and the double lift.
        """
        if check_integer(bins, "bins", 1) not in self._evaluation_by_bin_count:
            frame, response, expected = self._out_of_fold
            plan_rates = self._prepared.definition.read_plan(frame)
            self._evaluation_by_bin_count[bins] = evaluate_pricing(
                response, expected, plan_rates, bins
            )
        return self._evaluation_by_bin_count[bins]

    def compare_with_plan(
        self, by: str | None = None, bins: Bins = 10, rebase: bool = True
    ) -> PriceChanges:
        """Apply `Model.compare_with_plan` to `final_model` or else `model`, on its fitted rows.

        Parameters
        ----------
        by : str, optional
            A column to group by. By default, the rows are banded by their change.
        bins : int or list of float
            For a number, how many bands of about equal exposure, or the bounds between them.
        rebase : bool
            Scale the model to the plan's total first, to show only the redistribution.

        Returns
        -------
        PriceChanges
            Who pays more and who pays less than under `current_plan`.
        """
        model = self._final_model or self.model
        return model.compare_with_plan(self._fitted_frame, by, bins, rebase)

    def get_rating_table(self) -> RatingTable:
        """Return the rating table of `final_model` or else `model`, as the report shows it.

        Returns
        -------
        RatingTable
            Its curves list the values of the rows that the model was fitted to.
        """
        model = self._final_model or self.model
        if (is_final := model.record.is_final) not in self._rating_table_by_is_final:
            predictors = self._fitted_frame[list(self.predictors)]
            self._rating_table_by_is_final[is_final] = model.get_rating_table(predictors)
        return self._rating_table_by_is_final[is_final]

    def finalize_model(self) -> Model:
        """Refit the chosen α and λ to all the rows, after `assess` has scored the procedure.

        The preprocessing is learned again, with the same reference levels. Under a log link the
        model is then rebased, so that its weighted total equals the actual total. This opens the
        test set if `assess` has not. `model` stays the fit to the training rows.

        Returns
        -------
        Model
            Its record keeps the procedure's test score. A later score on these rows is only
            descriptive.
        """
        if self._final_model is None:
            self._final_model = finalize_model(
                self._prepared, self._test, self._unassessed_model, self.choice, self.assess()
            )
        return self._final_model

    def assess(self) -> Assessment:
        """Open the test set and score the model. Calling it again returns the same result.

        Returns
        -------
        Assessment
            The test score, with its bootstrap interval.
        """
        if self._assessment is None:
            self._assessment = assess_model(self._unassessed_model, self._test, self._training)
        return self._assessment

    def describe_on_test(
        self, candidates: Iterable[tuple[float, float]] | None = None
    ) -> DescriptiveScores:
        """Score other candidates on the test set, after `assess` and for description only.

        Parameters
        ----------
        candidates : list of (alpha, lam), optional
            By default, each alpha with its best lambda.

        Returns
        -------
        DescriptiveScores
            Scores alone: no other candidate can become the study's model.
        """
        if self._assessment is None:
            hint = "Call `assess()` first, once the choice is final."
            raise InputError("The test set is sealed.", hint=hint)
        return score_candidates(self._unassessed_model, self._test, self.tune(), candidates)

    @property
    def _training(self) -> TrainingData:
        """The data to fit. The audit works without it, so that the user can see what is refused."""
        if self._prepared.suspected_codes:
            raise create_undeclared_codes_error(self._prepared.suspected_codes)
        return self._prepared.training

    @property
    def _fitted_frame(self) -> pd.DataFrame:
        if self._final_model is None:
            return self._prepared.frame
        return pd.concat([self._prepared.frame, self._test.frame])

    @cached_property
    def _out_of_fold(self) -> tuple[pd.DataFrame, Response, FloatArray]:
        """The rows that a fold holds out, with their response and their predictions."""
        rows = np.flatnonzero(self._training.fold_ids >= 0)
        expected = self.compare().predictions["candidate"].to_numpy()
        return self._prepared.frame.iloc[rows], self._training.response.take(rows), expected

    @cached_property
    def _tuning(self) -> TuningResult:
        return tune_model(self._training, self._workers, self._progress)

    @cached_property
    def _comparison(self) -> Comparison:
        return compare_models(self._training, self._workers, self._progress)

    @cached_property
    def _unassessed_model(self) -> Model:
        return build_model(self._prepared, self._tuning)

    def _render_blocks(self) -> list[Block]:
        spec, audit = self.spec, self.audit
        row_count_phrases = [
            f"{audit.rows:,} for training, in {spec.folds} folds",
            f"{audit.test_rows:,} for testing ({'opened' if self._assessment else 'sealed'})",
        ]
        if audit.without_response:
            row_count_phrases.append(f"{audit.without_response:,} without a response")
        if audit.zero_exposure:
            row_count_phrases.append(f"{audit.zero_exposure:,} with zero exposure")
        lines = [
            f"{spec.family.name.title()} study of {self._prepared.definition.label}, scored by "
            f"{spec.metric.label}.",
            f"Rows: {'; '.join(row_count_phrases)}.",
            f"Predictors: {format_list(self.predictors, 12)}.",
        ]
        if audit.left_out:
            reasons = (f"{name} ({reason})" for name, reason in audit.left_out.items())
            lines.append(f"Left out: {format_list(reasons)}.")
        lines += [
            finding.message
            for finding in audit.findings
            if finding.serious or finding.kind in ("groups", "copies", "row_filter", "cap")
        ]
        return ["\n".join(lines)]
