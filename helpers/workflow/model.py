"""The deployed model. It predicts from its preprocessing and coefficients, without the solver."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from ..core.display import Block, Printable
from ..core.errors import InputError
from ..core.files import write_files_atomically
from ..core.formatting import format_list, format_number
from ..core.typing import FilePath, IntArray
from ..core.validation import check_boolean, create_error
from ..design import (
    POOL_LABEL,
    FeatureTable,
    StepEncoding,
    check_columns_exist,
    check_table,
    is_present,
    parse_row_filter,
)
from ..stats import Family, get_metric
from .experience import Experience, compute_experience, create_empty_experience
from .input_notes import describe_unusual_inputs
from .missing_codes import mask_missing_codes
from .model_state import ModelState, compute_linear_predictor
from .monitoring import Monitoring, tabulate_shift
lazy from .calibration import Bins
lazy from .model_storage import compute_fingerprint, read_model_state, serialize_model
lazy from .pricing import PriceChanges, compare_with_plan
lazy from .rating_builder import build_rating_table
lazy from .rating_table import RatingTable

EXPONENTIATED_NAMES = {"log": "relativity", "logit": "odds_ratio"}
MAX_LEVELS_LISTED = 60


@dataclass(frozen=True, eq=False, repr=False)
class Model(ModelState, Printable):
    """A fitted GLM with its preprocessing. See `Study.model` and `load_model`.

    Attributes
    ----------
    alpha, lam : float
        The chosen lasso share and penalty strength.
    intercept : float
        The intercept on the scale of the link.
    coefs, scales : dict
        Each design column's coefficient on its own scale, and its standard deviation.
    formula : str or None
        The study's formula.
    missing_codes : dict
        For each column that has any, the numbers that stand for a missing value.
    record : DeploymentRecord
        What the model predicts, how it was chosen, how good it is and when to stop trusting it.
    row_filter : str or None
        The condition that the fitted rows met. `monitor` applies it, and `predict` does not.
    """

    @property
    def response(self) -> str:
        """The name of the column that is predicted."""
        return self.definition.column

    @property
    def family(self) -> Family:
        """The response's distribution and link."""
        return self.definition.family

    @property
    def event(self) -> str | None:
        """For a binary response, the label whose probability is predicted."""
        return self.definition.event

    @property
    def inputs(self) -> tuple[str, ...]:
        """The columns that `predict` needs."""
        adjustments = (self.definition.exposure_column, *self.definition.offset_columns)
        names = (*self.encoder.terms.input_columns, *adjustments)
        return tuple(dict.fromkeys(name for name in names if name is not None))

    @property
    def factors(self) -> tuple[str, ...]:
        """The inputs that are read as categories."""
        return self.encoder.terms.categorical_columns

    @property
    def references(self) -> dict[str, str]:
        """Each factor's reference level."""
        return self.encoder.references

    @property
    def coef(self) -> pd.Series:
        """The coefficients on the columns' own scale, with "(Intercept)" first."""
        return pd.Series({"(Intercept)": self.intercept} | self.coefs, name="coef")

    @property
    def coefficients(self) -> pd.DataFrame:
        """Each `coefficient`, its `standardized` size, and its `relativity` or `odds_ratio`."""
        coef = self.coef
        table = pd.DataFrame({"coefficient": coef})
        table["standardized"] = coef * np.array([np.nan, *self.scales.values()])
        if name := EXPONENTIATED_NAMES.get(self.family.link_name):
            with np.errstate(over="ignore"):
                table[name] = np.exp(coef)
        return table

    @property
    def preprocessing(self) -> pd.DataFrame:
        """Each input's `column`, `type` and `coding`, in words."""
        rows = []
        for name, median in self.encoder.median_by_column.items():
            text = f"A missing value becomes {format_number(median)}."
            if name in self.encoder.terms.columns_with_missing_indicator:
                text += " Being missing has a coefficient of its own."
            if name in self.encoder.steps:
                text = f"{_describe_steps(self.encoder.steps[name])} {text}"
            rows.append((name, "number", text))
        for name, encoding in self.encoder.encoding_by_column.items():
            if name in self.encoder.steps:
                text = (
                    f"Reference: {encoding.reference}. {_describe_steps(self.encoder.steps[name])}"
                )
                rows.append((name, "factor", text))
                continue
            level_lists = {
                "Reference": (encoding.reference,),
                "Own coefficients": encoding.standalone_levels,
                f"Pooled as {POOL_LABEL}": encoding.pooled_levels,
                "Too thin, and given the average effect": encoding.averaged_levels,
                "Too thin, and joined to the reference": encoding.merged_with_reference,
            }
            sentences = (
                f"{heading}: {format_list(levels, MAX_LEVELS_LISTED)}."
                for heading, levels in level_lists.items()
                if levels
            )
            rows.append((name, "factor", " ".join(sentences)))
        return pd.DataFrame(rows, columns=["column", "type", "coding"])

    @property
    def fingerprint(self) -> str:
        """A hash that changes when the coding or the coefficients do, rounding aside."""
        return compute_fingerprint(self)

    def predict(self, frame: pd.DataFrame, rate: bool = False, link: bool = False) -> pd.Series:
        """Predict each row's expected response or, for a binary one, the probability of `event`.

        Parameters
        ----------
        frame : pandas.DataFrame
            Has the columns in `inputs`. A level is recognised however a file typed it (020 and
            20, TRUE and True, north and North), provided that only one training level fits.
            Levels that are dates must be written as in training.
        rate : bool, default False
            Predict for one unit of exposure. The exposure column is then not needed. Otherwise a
            row with zero exposure is predicted as 0.
        link : bool, default False
            Return the linear predictor.

        Returns
        -------
        pandas.Series
            With the index of `frame`. Its `attrs["new_levels"]` counts each factor's rows with a
            level that training never saw. Its `attrs["notes"]` has a sentence for each input with
            new levels, missing numbers or numbers far outside the training range.
        """
        frame, definition = self._check_frame(frame), self.definition
        check_columns_exist(frame, definition.offset_columns, "The model needs")
        exposure = np.ones(len(frame))
        if definition.exposure_column is not None and not rate:
            subject = "Unless it is asked for a rate, the model needs the exposure"
            check_columns_exist(frame, [definition.exposure_column], subject)
            exposure = definition.read_exposure(frame)
        features = self.encoder.read_features(frame)
        with np.errstate(divide="ignore"):
            offset = definition.read_offset(frame) + np.log(exposure)
        eta = compute_linear_predictor(self, features, offset)
        values = eta if link else self.family.apply_inverse_link(eta)
        is_overflow = ~np.isfinite(values) & ~((exposure == 0) & (eta == -np.inf))
        if is_overflow.any():
            row = frame.index[is_overflow][0]
            raise InputError(
                f"The prediction overflows at row {row}, whose values lie far outside those of the "
                "training rows.",
                parameter="frame",
                row=row,
                hint="Check that row, and its units.",
            )
        predictions = pd.Series(values, frame.index, name="prediction", copy=False)
        predictions.attrs = {
            "new_levels": self.encoder.count_new_level_rows(features),
            "notes": tuple(describe_unusual_inputs(features, self.encoder, self.profiles)),
        }
        return predictions

    def new_levels(self, frame: pd.DataFrame) -> dict[str, int]:
        """Count the rows with a level that training never saw.

        Parameters
        ----------
        frame : pandas.DataFrame
            Has the model's predictors.

        Returns
        -------
        dict
            The number of such rows, for each factor that has any.
        """
        features = self.encoder.read_features(self._check_frame(frame))
        return self.encoder.count_new_level_rows(features)

    def monitor(self, frame: pd.DataFrame) -> Monitoring:
        """Compare new rows with the training rows, and score those that have a response.

        Parameters
        ----------
        frame : pandas.DataFrame
            Has the model's predictors and, optionally, its response. If it has the columns of
            `row_filter`, only the rows that meet it are used. Responses are capped as in training.

        Returns
        -------
        Monitoring
            The shift in each input, the new levels and the score.
        """
        frame, record = self._filter_rows(self._check_frame(frame)), self.record
        if frame.empty:
            raise create_error("frame", "has no rows, so there is nothing to monitor.")
        features = self.encoder.read_features(frame)
        result = Monitoring(
            rows=len(frame),
            shift=tabulate_shift(self.profiles, record.fitted_rows, features, self.encoder),
            new_levels=self.encoder.count_new_levels(features),
            metric=get_metric(record.metric, self.family),
            expected_score=record.cv_score if record.test_score is None else record.test_score,
            expected_from="in cross-validation" if record.test_score is None else "on the test set",
        )
        return self._add_score(result, frame, features) if self.response in frame else result

    def get_rating_table(self, frame: pd.DataFrame | None = None) -> RatingTable:
        """Return the model as a base rate and tables to look up, which reproduce `predict`.

        Parameters
        ----------
        frame : pandas.DataFrame, optional
            Has the model's predictors. Each curve without a slope then also lists every value in
            it, up to 100,000. If it has the response too, the exposures and rates are its own. By
            default they are those of the fitted rows, which a model file from before format
            version 3 lacks, and curves list round values: every whole number, up to 200 of them.

        Returns
        -------
        RatingTable
            With `base_rate`, `levels`, `curves` and `interactions`.
        """
        experience, features = self.experience, None
        source = f"Exposures and rates are those of the {self.record.fitted_rows:,} fitted rows."
        if frame is not None:
            frame = self._check_frame(frame)
            features = self.encoder.read_features(frame)
            frame = self._filter_rows(frame)
            if self.response in frame and len(rows := self._find_scorable_rows(frame)):
                experience = self._compute_experience(frame.iloc[rows])
                source = f"Exposures and rates are those of {len(rows):,} rows."
        if experience is None:
            experience = create_empty_experience(self.encoder, self.coefs, self.profiles)
            source = "The model's file holds no exposures or rates."
        return build_rating_table(self, experience, features, source)

    def compare_with_plan(
        self, frame: pd.DataFrame, by: str | None = None, bins: Bins = 10, rebase: bool = True
    ) -> PriceChanges:
        """Tabulate who pays more and who pays less than under the current plan.

        Parameters
        ----------
        frame : pandas.DataFrame
            The policies, with the columns in `inputs`. They count by exposure and, if `frame` has
            the column, by weight. No response is needed.
        by : str, optional
            A column to group by. By default, the rows are banded by their change.
        bins : int or list of float, default 10
            For a number, how many bands of about equal exposure, or the bounds between them.
        rebase : bool, default True
            Scale the model to the plan's total first, to show only the redistribution.

        Returns
        -------
        PriceChanges
            The `table` and the `overall_change`.
        """
        frame = self._check_frame(frame)
        check_columns_exist(frame, self.inputs, "The comparison needs")
        rates = self.predict(frame, rate=True).to_numpy()
        return compare_with_plan(self, frame, rates, by, bins, check_boolean(rebase, "rebase"))

    def to_json(self) -> str:
        """Return the text of the model file.

        Returns
        -------
        str
            JSON with no code, but with level names, each number's deciles and extremes, and the
            totals of each level and band of the rating table.
        """
        return serialize_model(self)

    def save(self, path: FilePath) -> None:
        """Write the model file atomically.

        Parameters
        ----------
        path : str or path-like
            The file to write, conventionally ending in .json.
        """
        write_files_atomically({Path(path).expanduser(): self.to_json()})

    def _check_frame(self, frame: pd.DataFrame) -> pd.DataFrame:
        frame = check_table(frame, "frame")
        check_columns_exist(frame, self.encoder.terms.input_columns, "The model needs")
        return mask_missing_codes(frame, self.missing_codes)

    def _filter_rows(self, frame: pd.DataFrame) -> pd.DataFrame:
        if self.row_filter is None:
            return frame
        row_filter = parse_row_filter(self.row_filter)
        has_columns = all(name in frame for name in row_filter.columns)
        return frame[row_filter.select_rows(frame)] if has_columns else frame

    def _compute_experience(self, frame: pd.DataFrame) -> Experience:
        features, response = self.encoder.read_features(frame), self.definition.read(frame)
        eta = compute_linear_predictor(self, features, response.offset)
        means, plan_rates = self.family.apply_inverse_link(eta), self.definition.read_plan(frame)
        return compute_experience(self.encoder, self.coefs, features, response, means, plan_rates)

    def _find_scorable_rows(self, frame: pd.DataFrame) -> IntArray:
        """Return the positions of the rows with a response and a nonzero exposure."""
        definition, rows = self.definition, np.flatnonzero(is_present(frame[self.response]))
        if len(rows):
            names = (
                definition.weights_column,
                definition.exposure_column,
                *definition.offset_columns,
            )
            check_columns_exist(frame, filter(None, names), "The score needs")
            rows = rows[definition.read_exposure(frame.iloc[rows]) > 0]
        return rows

    def _add_score(
        self, result: Monitoring, frame: pd.DataFrame, features: FeatureTable
    ) -> Monitoring:
        rows = self._find_scorable_rows(frame)
        if not len(rows):
            return result
        response = self.definition.read(frame.iloc[rows])
        eta = compute_linear_predictor(self, features.take(rows), response.offset)
        expected_total = response.weights @ self.family.apply_inverse_link(eta)
        ratio = (
            float(response.weights @ response.y / expected_total) if expected_total > 0 else None
        )
        score = None
        with suppress(InputError):  # outcomes of one class have no AUC
            score = float(result.metric.score_linear_predictor(response.y, eta, response.weights))
        return replace(result, scored_rows=len(rows), score=score, actual_over_expected=ratio)

    def _render_blocks(self) -> list[Block]:
        title = (
            f"{self.family.name.title()} GLM for {self.definition.label}, at α = {self.alpha:g}, "
            f"λ = {self.lam:.4g}."
        )
        if self.references:
            levels = format_list(f"{name} = {level}" for name, level in self.references.items())
            title += f" Reference levels: {levels}."
        # Coefficients differ too much in magnitude to share a number of decimals.
        return [title, self.coefficients.map("{:z.5g}".format, na_action="ignore").fillna("")]


def _describe_steps(steps: StepEncoding) -> str:
    if not steps.thresholds:
        return "Too thin for a step."
    return f"Steps at {format_list(map(steps.format_value, steps.thresholds), MAX_LEVELS_LISTED)}."


def load_model(path: FilePath) -> Model:
    """Load a model that `Model.save` or `shrinklab tune` wrote, in this or an earlier release.

    The file is data: its types, its formula and its consistency are checked, and none of it is run.

    Parameters
    ----------
    path : str or path-like
        The model file, of at most 100 MB.

    Returns
    -------
    Model
        It predicts exactly as the saved model did.
    """
    return Model(**vars(read_model_state(Path(path).expanduser())))
