"""Comparing two sets of one's own predictions, but only when the comparison is fair."""

from dataclasses import KW_ONLY, dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..core.display import Block, Printable
from ..core.errors import InputError
from ..core.formatting import format_number
from ..core.messages import Parameter
from ..core.typing import FloatArray, IntArray, VectorLike
from ..core.validation import check_boolean, check_same_rows, check_vector, create_error, is_pandas
from ..stats import Family, Metric, get_family, get_metric, get_metric_by_name
from .comparison import PairedFolds, paired_folds
from .labels import check_labels, encode_labels


class UnfairComparison(InputError):
    """Two scores cannot be compared.

    Attributes
    ----------
    reasons : dict of str to str
        A sentence for each thing that is wrong. The keys are "training", "rows", "folds", "metric",
        "weights", "offsets" and "scale".
    """

    reasons: dict[str, str]


@dataclass(frozen=True, eq=False, repr=False)
class Scored(Printable):
    """A model's predictions, with everything that their score depends on.

    Parameters
    ----------
    y : array-like of shape (n,)
        The actual values.
    pred : array-like of shape (n,)
        The predicted means, which already include any offset.
    held_out : bool
        Whether each row was predicted by a fit that never saw it.
    folds : array-like of shape (n,), optional
        A fold label for each row. Without it, the rows are one held-out set.
    metric : {"mse", "rmse", "mae", "log_loss", "auc", "deviance"}, default "rmse"
        The metric to score by.
    family : str, optional
        The distribution of the response, which the deviance requires.
    power : float, optional
        The Tweedie variance power, strictly between 1 and 2. The default is 1.5.
    weights : array-like of shape (n,), optional
        The score's non-negative row weights.
    offset : array-like of shape (n,), optional
        The offset that the model used.
    rows : array-like of shape (n,), optional
        A label for each row. The default is the pandas index, or else the position.
    scale : str, optional
        A name for the scale of `y`, such as "dollars" or "log dollars".
    """

    y: VectorLike
    pred: VectorLike
    _: KW_ONLY
    held_out: bool
    folds: VectorLike | None = None
    metric: str | Metric = "rmse"
    family: str | Family | None = None
    power: float | None = None
    weights: VectorLike | None = None
    offset: VectorLike | None = None
    rows: VectorLike | None = None
    scale: str | None = None

    def __post_init__(self) -> None:
        check_boolean(self.held_out, "held_out")
        # Validates the inputs, and caches a copy that later changes to them do not affect.
        _ = self._records

    @cached_property
    def _metric(self) -> Metric:
        if self.family is not None:
            return get_metric(self.metric, get_family(self.family, self.power))
        metric = get_metric_by_name(self.metric)
        if metric.is_deviance and not isinstance(self.metric, Metric):
            hint = t"Say which with {Parameter('family')}."
            raise InputError("Each family has its own deviance.", parameter="family", hint=hint)
        return metric

    @cached_property
    def _records(self) -> pd.DataFrame:
        """A row for each record, with the columns y, pred, weight, offset and fold."""
        y, pred, weights = self._metric.check_inputs(self.y, self.pred, self.weights)
        offset = 0.0 if self.offset is None else check_vector(self.offset, "offset")
        fold = 0 if self.folds is None else _encode_sorted_labels(self.folds)
        names = ("y", "pred", "weights", "offset", "folds", "rows")
        inputs = {name: getattr(self, name) for name in names}
        if self.rows is not None:
            check_labels(self.rows, "rows")
        check_same_rows(**inputs)
        index = next((values.index for values in inputs.values() if is_pandas(values)), None)
        if self.rows is not None:
            index = pd.Index(np.ravel(self.rows))
        columns = {"y": y, "pred": pred, "weight": weights, "offset": offset, "fold": fold}
        return pd.DataFrame(columns, index=index, copy=True)

    @property
    def score(self) -> float:
        """The metric over all the rows."""
        return self._score_records(self._records)

    def _score_records(self, records: pd.DataFrame) -> float:
        return self._metric.score_predictions(records["y"], records["pred"], records["weight"])

    def _render_blocks(self) -> list[Block]:
        fold_count = self._records["fold"].nunique()
        score, role = (
            format_number(self.score, trim=False),
            "held-out" if self.held_out else "training",
        )
        suffix = f" in {fold_count} folds" if fold_count > 1 else ""
        return [f"{self._metric.label} {score} on {len(self._records):,} {role} rows{suffix}"]


def _encode_sorted_labels(labels: VectorLike) -> IntArray:
    """Return codes from 0, in ascending order of the labels."""
    check_labels(labels, "folds")
    return pd.factorize(np.ravel(labels), sort=True)[0]


def compare_scored(baseline: Scored, candidate: Scored) -> PairedFolds:
    """Compare two models' predictions fold by fold, if the comparison is fair.

    `held_out` and `offset` are taken on trust, because predictions do not reveal them.

    Parameters
    ----------
    baseline : Scored
        The predictions of the baseline.
    candidate : Scored
        The predictions of the candidate, for the same rows in any order.

    Returns
    -------
    PairedFolds
        Both models' scores in each fold.

    Raises
    ------
    UnfairComparison
        An `InputError` with every reason in `reasons`: training rows were scored, or the rows,
        folds, metrics, weights, offsets or scales differ.
    """
    for name, argument in (("baseline", baseline), ("candidate", candidate)):
        if not isinstance(argument, Scored):
            problem = f"must be a `Scored`, but found {type(argument).__name__}."
            hint = "For two lists of fold scores, use `paired_folds`."
            raise create_error(name, problem, hint=hint)
    baseline_records, candidate_records = (
        baseline._records,
        _align_records(candidate._records, baseline._records.index),
    )
    reasons = _find_scoring_mismatches(baseline, candidate)
    if candidate_records is None:
        shared_count = len(baseline_records.index.intersection(candidate._records.index))
        reasons["rows"] = (
            f"The rows differ: the baseline has {len(baseline_records):,}, the candidate "
            f"{len(candidate._records):,}, and they share {shared_count:,} labels. "
            "Score the same rows."
        )
    else:
        reasons = _find_record_mismatches(baseline_records, candidate_records) | reasons
    if reasons or candidate_records is None:
        error = UnfairComparison("These scores can't be compared. " + " ".join(reasons.values()))
        error.reasons = reasons
        raise error
    fold_ids = baseline_records["fold"].to_numpy()
    return paired_folds(
        [baseline._score_records(fold) for _, fold in baseline_records.groupby(fold_ids)],
        [candidate._score_records(fold) for _, fold in candidate_records.groupby(fold_ids)],
        sizes=np.bincount(fold_ids, baseline_records["weight"]),
        metric=baseline._metric,
    )


def _align_records(records: pd.DataFrame, rows: pd.Index) -> pd.DataFrame | None:
    """Return `records` in the order of `rows`, or None if their row labels differ."""
    if records.index.equals(rows):
        return records
    if len(records) == len(rows) and rows.is_unique and rows.isin(records.index).all():
        return records.loc[rows]
    return None


def _find_scoring_mismatches(baseline: Scored, candidate: Scored) -> dict[str, str]:
    reasons = {}
    models = {"baseline's": baseline, "candidate's": candidate}
    if in_sample_names := [name for name, model in models.items() if not model.held_out]:
        reasons["training"] = (
            f"The {' and the '.join(in_sample_names)} predictions are for training rows, which "
            "flatters a model that has fitted their noise. Score both on the same held-out rows."
        )
    baseline_label, candidate_label = (
        _format_metric_label(model._metric) for model in models.values()
    )
    if baseline_label != candidate_label:
        reasons["metric"] = (
            f"The metrics differ: {baseline_label} for the baseline and {candidate_label} for the "
            "candidate. Use one."
        )
    if baseline.scale and candidate.scale and baseline.scale.lower() != candidate.scale.lower():
        reasons["scale"] = (
            f"The outcome's scale differs: {baseline.scale} for the baseline and "
            f"{candidate.scale} for the candidate. Bring both to one scale, then score them."
        )
    return reasons


def _format_metric_label(metric: Metric) -> str:
    if metric.is_deviance and metric.family.has_free_power:
        return f"{metric.label} of power {metric.family.power:g}"
    return metric.label


def _find_first_difference(expected: FloatArray, actual: FloatArray) -> int | None:
    is_different = ~np.isclose(expected, actual, rtol=1e-6, atol=1e-12 * np.abs(expected).max())
    return int(is_different.argmax()) if is_different.any() else None


def _find_record_mismatches(
    baseline_records: pd.DataFrame, candidate_records: pd.DataFrame
) -> dict[str, str]:
    reasons = {}
    for reason_key, column, plural_noun, hint in (
        ("scale", "y", "outcomes", "Score the same rows, with the outcome on one scale."),
        ("weights", "weight", "weights", "Weight both scores alike."),
        ("offsets", "offset", "offsets", "Give both models the same offset."),
    ):
        expected, actual = baseline_records[column].to_numpy(), candidate_records[column].to_numpy()
        if column == "weight":  # a score depends only on the weights' proportions
            index = _find_first_difference(expected / expected.sum(), actual / actual.sum())
        else:
            index = _find_first_difference(expected, actual)
        if index is not None:
            reasons[reason_key] = (
                f"The {plural_noun} differ: row {baseline_records.index[index]} has "
                f"{expected[index]:.7g} for the baseline and {actual[index]:.7g} for the "
                f"candidate. {hint}"
            )
    if (
        encode_labels(baseline_records["fold"], "folds")
        != encode_labels(candidate_records["fold"], "folds")
    ).any():
        reasons["folds"] = (
            "The folds differ, so part of any difference is the luck of the split. "
            "Give both models the same fold for each row."
        )
    return reasons
