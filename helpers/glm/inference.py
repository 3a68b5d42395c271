"""The result of `fit_glm`: an ordinary GLM with the statistics that R reports."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
lazy from scipy.special import ndtr, ndtri, stdtr

from ..core.display import Block, Printable
from ..core.formatting import format_count, format_list, format_number
from ..core.typing import BoolArray, FloatArray, VectorLike
from ..core.validation import check_boolean, check_choice, check_float, create_error
from ..design import ModelFormula, ModelFrame, ModelMatrix, check_table
from ..solvers import IRLSSolution
from ..stats import GLMFamily
from .drop1 import Drop1, compute_drop1_table
from .likelihood import (
    compute_criterion,
    compute_log_likelihood,
    compute_working_residuals,
    count_residual_df,
    estimate_dispersion,
)
from .model_inputs import ModelInputs, read_row_vector, sum_offsets

RESIDUAL_KINDS = ("deviance", "pearson", "working", "response")
# A leverage this near 1 is 1: the row determines a coefficient by itself.
LEVERAGE_TOLERANCE = 1e-10


@dataclass(frozen=True, eq=False, repr=False)
class GLMFit(Printable):
    """An ordinary GLM, as `fit_glm` returns it.

    `h.r.format_summary(fit)` shows R's summary, and `h.plot(fit)` R's diagnostic plots. Every
    Series of rows has the index of the fitted rows, which are those without a missing value.

    Attributes
    ----------
    null_deviance : float
        The deviance of the model that has only the intercept and the offset.
    separated_row_count : int
        The number of rows that are predicted perfectly in the limit. It is 0 unless `diverged`
        names a coefficient.
    """

    model_formula: ModelFormula
    inputs: ModelInputs
    matrix: ModelMatrix
    solution: IRLSSolution
    null_deviance: float
    is_diverged: BoolArray
    separated_row_count: int

    @property
    def formula(self) -> str:
        """The formula, as R writes it."""
        return self.model_formula.text

    @property
    def terms(self) -> tuple[str, ...]:
        """The labels of the terms, such as "age:area"."""
        return tuple(":".join(term) for term in self.model_formula.terms)

    @property
    def family(self) -> GLMFamily:
        """The family. Its `name`, `link.name` and `power` say which."""
        return self.inputs.data.family

    @property
    def event(self) -> str | None:
        """The level of a factor or logical response that counts as 1, or else None."""
        return self.inputs.event

    @property
    def coefficients(self) -> pd.DataFrame:
        """The columns `estimate`, `std_error`, `statistic` and `p_value`, by R's column name.

        The statistic is z for the binomial and Poisson families, and otherwise t. An `aliased`
        column has NaN throughout. A `diverged` one has the estimate inf or -inf, and NaN elsewhere.
        """
        table = self.last_iteration
        if self.is_diverged.any():
            table.loc[self.is_diverged] = np.nan
            table.loc[self.is_diverged, "estimate"] = np.copysign(
                np.inf, self.solution.coefs[self.is_diverged]
            )
        return table

    @property
    def last_iteration(self) -> pd.DataFrame:
        """The table that R prints. It differs from `coefficients` only in the `diverged` rows.

        There it holds the values at which the iteration stopped, which estimate nothing.
        """
        solution = self.solution
        standard_errors = np.sqrt(self.dispersion * (solution.covariance_root**2).sum(axis=1))
        with np.errstate(all="ignore"):
            statistics = solution.coefs / standard_errors
        if self.family.has_dispersion:
            p_values = 2 * stdtr(self.df_residual, -np.abs(statistics))
        else:
            p_values = 2 * ndtr(-np.abs(statistics))
        values = np.column_stack([solution.coefs, standard_errors, statistics, p_values])
        values[solution.is_aliased] = np.nan
        return pd.DataFrame(values, self._names, ["estimate", "std_error", "statistic", "p_value"])

    @property
    def covariance(self) -> pd.DataFrame:
        """The covariance of the estimates (R's `vcov`), with NaN if aliased or diverged."""
        root = self.solution.covariance_root.copy()
        root[self.solution.is_aliased | self.is_diverged] = np.nan
        return pd.DataFrame(self.dispersion * root @ root.T, self._names, self._names)

    @property
    def aliased(self) -> tuple[str, ...]:
        """The columns that are linear combinations of earlier ones. R prints NA for them."""
        return tuple(self._names[self.solution.is_aliased])

    @property
    def diverged(self) -> tuple[str, ...]:
        """The coefficients that have no finite estimate, because the outcomes are separated."""
        return tuple(self._names[self.is_diverged])

    @property
    def deviance(self) -> float:
        """The residual deviance: a weighted sum over the rows, not divided by the dispersion."""
        return self.solution.deviance

    @property
    def row_count(self) -> int:
        """The number of fitted rows that have a positive weight (R's `nobs`)."""
        return int(np.count_nonzero(self.inputs.data.weights))

    @property
    def omitted_row_count(self) -> int:
        """The number of rows that were omitted for a missing value."""
        return int(np.count_nonzero(~self.inputs.is_complete))

    @property
    def rank(self) -> int:
        """The number of coefficients that are not aliased, including the intercept."""
        return self.solution.rank

    @property
    def df_residual(self) -> int:
        """The residual degrees of freedom: `row_count` less `rank`."""
        return count_residual_df(self.solution, self.inputs.data)

    @property
    def df_null(self) -> int:
        """The degrees of freedom of `null_deviance`: `row_count` less 1."""
        return self.row_count - 1

    @cached_property
    def dispersion(self) -> float:
        """1 for the binomial and Poisson, and otherwise Pearson's statistic / `df_residual`."""
        return estimate_dispersion(self.solution, self.inputs.data)

    @cached_property
    def log_likelihood(self) -> float:
        """R's `logLik`. It is NaN for the quasi-Poisson and Tweedie families."""
        return compute_log_likelihood(self.solution, self.inputs.data)

    @cached_property
    def aic(self) -> float:
        """-2 `log_likelihood` + 2 for each parameter, counting an estimated dispersion."""
        return compute_criterion(self.solution, self.inputs.data)

    @property
    def bic(self) -> float:
        """-2 `log_likelihood` + log(n) for each parameter. As in R, n counts rows of weight 0."""
        penalty_per_coefficient = float(np.log(len(self.inputs.data.y)))
        return (
            penalty_per_coefficient * self.family.count_parameters(self.rank)
            - 2 * self.log_likelihood
        )

    @property
    def iteration_count(self) -> int:
        """R's "Number of Fisher Scoring iterations"."""
        return self.solution.iteration_count

    @property
    def model_matrix(self) -> pd.DataFrame:
        """R's `model.matrix`: the fitted rows' columns, beginning with "(Intercept)"."""
        array = np.insert(self.matrix.array, 0, 1.0, axis=1)
        return pd.DataFrame(array, self.inputs.frame.index, self._names)

    @property
    def response(self) -> pd.Series:
        """The left side of the formula, as numbers."""
        return self._label_rows(self.inputs.data.y, self.model_formula.response)

    @property
    def fitted_values(self) -> pd.Series:
        """The fitted means."""
        return self._label_rows(self.solution.mean, "fitted")

    @property
    def linear_predictor(self) -> pd.Series:
        """The fitted values on the scale of the link, including the offset."""
        return self._label_rows(self.solution.eta, "linear_predictor")

    @property
    def leverage(self) -> pd.Series:
        """R's `hatvalues`, from 0 to 1. They sum to `rank`, and a row of weight 0 has 0."""
        return self._label_rows(self._leverage, "leverage")

    @property
    def cooks_distance(self) -> pd.Series:
        """R's `cooks.distance`: each row's influence on the fit. It is NaN at leverage 1."""
        squared_residuals = self.compute_residuals("pearson", standardized=True).to_numpy() ** 2
        with np.errstate(all="ignore"):
            distances = squared_residuals * self._leverage / (1 - self._leverage) / self.rank
        return self._label_rows(distances, "cooks_distance")

    def predict(
        self,
        frame: pd.DataFrame | None = None,
        *,
        link: bool = False,
        offset: VectorLike | None = None,
    ) -> pd.Series:
        """Predict the mean of the formula's left side, as R does with `type = "response"`.

        Parameters
        ----------
        frame : pandas.DataFrame, optional
            Rows with the columns of the terms and of the offset. The default is the fitted rows.
        link : bool, default False
            Return the linear predictor, which is the default of R's `predict`.
        offset : array-like of shape (n,), optional
            Required for new rows if `fit_glm` was given its offset as numbers, and otherwise not
            allowed.

        Returns
        -------
        pandas.Series
            With the index of `frame`. A row with a missing value gets NaN. An aliased coefficient
            counts as 0, and a diverged one as its value in `last_iteration`.

        Raises
        ------
        InputError
            If a factor has a level that the fitted rows did not have.
        """
        link = check_boolean(link, "link")
        needs_offset = frame is not None and self.inputs.argument_texts.get("offset", "") is None
        if needs_offset != (offset is not None):
            problem = (
                "is needed for new rows if, and only if, the fit's offset was given as numbers."
            )
            raise create_error("offset", problem)
        if frame is None:
            return (self.linear_predictor if link else self.fitted_values).rename("prediction")
        table, terms = check_table(frame, "frame"), self.model_formula.terms
        variables = {text: self.inputs.frame.variables[text] for term in terms for text in term}
        new_frame = ModelFrame.evaluate(table, variables)
        is_complete = new_frame.find_complete_rows()
        X, coefs = new_frame.select_rows(is_complete).build_matrix(terms).array, self.solution.coefs
        eta = np.full(len(table), np.nan)
        eta[is_complete] = X @ coefs[1:] + coefs[0]
        eta += sum_offsets(self.inputs.offset_variables, table)
        if offset is not None:
            eta += read_row_vector(offset, table, "offset")
        with np.errstate(all="ignore"):
            values = eta if link else self.family.link.invert(eta)
        return pd.Series(values, table.index, name="prediction")

    def compute_residuals(self, kind: str = "deviance", *, standardized: bool = False) -> pd.Series:
        """Return the residuals of the fitted rows, as R's `residuals` and `rstandard` do.

        Parameters
        ----------
        kind : {"deviance", "pearson", "working", "response"}, default "deviance"
            The squares of the deviance residuals sum to `deviance`. A Pearson residual is
            (y - mean) × √(weight / variance function), and a response residual is y - mean.
        standardized : bool, default False
            Divide a deviance or Pearson residual by √(dispersion × (1 - leverage)).

        Returns
        -------
        pandas.Series
            One residual for each fitted row. A standardized one is NaN at leverage 1.
        """
        is_standardized = check_boolean(standardized, "standardized")
        kind = check_choice(kind, RESIDUAL_KINDS[:2] if is_standardized else RESIDUAL_KINDS, "kind")
        data, mean = self.inputs.data, self.solution.mean
        residuals = data.y - mean
        with np.errstate(all="ignore"):
            if kind == "deviance":
                deviances = data.weights * self.family.compute_unit_deviance(data.y, mean)
                residuals = np.sign(residuals) * np.sqrt(deviances if self.df_residual else 0.0)
            elif kind == "pearson":
                residuals *= np.sqrt(data.weights / self.family.compute_variance(mean))
            elif kind == "working":
                residuals = compute_working_residuals(self.solution, data)
            if is_standardized:
                residuals /= np.sqrt(self.dispersion * (1 - self._leverage))
                residuals[self._leverage == 1] = np.nan
        return self._label_rows(residuals, f"{kind}_residual")

    def compute_confidence_intervals(
        self, level: float = 0.95, *, exponentiate: bool = False
    ) -> pd.DataFrame:
        """Return Wald intervals, estimate ± z × standard error, as R's `confint.default` does.

        R's `confint` profiles the likelihood instead, so its limits differ somewhat.

        Parameters
        ----------
        level : float, default 0.95
            The confidence level, from 0 to 1.
        exponentiate : bool, default False
            Return odds ratios for the logit link, relativities for the log link, or hazard ratios
            for the cloglog link. The other links don't allow it.

        Returns
        -------
        pandas.DataFrame
            The columns `estimate`, `lower` and `upper`, by column name.
        """
        quantile = ndtri((1 + check_float(level, "level", 0, 1)) / 2)
        link = self.family.link
        if check_boolean(exponentiate, "exponentiate") and link.ratio_name is None:
            problem = f"gives no ratio under the {link.name} link."
            raise create_error("exponentiate", problem, hint="Use the log or the logit link.")
        coefficients = self.coefficients
        estimate, margin = coefficients["estimate"], quantile * coefficients["std_error"]
        table = pd.DataFrame(
            {"estimate": estimate, "lower": estimate - margin, "upper": estimate + margin}
        )
        with np.errstate(over="ignore"):
            return table.apply(np.exp) if exponentiate else table

    def compute_drop1(self, test: str | None = None, *, k: float = 2.0) -> Drop1:
        """Refit without each term in turn, as R's `drop1` does.

        A term is dropped whole, and not while an interaction contains it. For the gamma and inverse
        Gaussian families R holds the dispersion at this model's, so an `aic` in the table differs
        from the AIC of the refitted model.

        Parameters
        ----------
        test : {"Chisq", "LRT", "F"}, optional
            Add the likelihood ratio test, which has two names, or the F test. The F test suits a
            family whose dispersion is estimated.
        k : float, default 2.0
            The charge for each coefficient in the `aic` column.

        Returns
        -------
        Drop1
            Its `table` has a row for the model and one for each term.
        """
        return compute_drop1_table(
            self.model_formula, self.matrix, self.inputs.data, self.solution, test, k
        )

    @cached_property
    def _names(self) -> pd.Index:
        return pd.Index(["(Intercept)", *self.matrix.column_names])

    @cached_property
    def _leverage(self) -> FloatArray:
        root = self.solution.covariance_root
        whitened_design = self.matrix.array @ root[1:] + root[0]
        leverage = self.solution.working_weights * np.einsum(
            "ij,ij->i", whitened_design, whitened_design
        )
        return np.where(leverage > 1 - LEVERAGE_TOLERANCE, 1.0, leverage)

    def _label_rows(self, values: FloatArray, name: str) -> pd.Series:
        return pd.Series(values, self.inputs.frame.index, name=name, copy=True)

    def _render_blocks(self) -> list[Block]:
        family = self.family
        heading = [
            f"{family.label[0].upper()}{family.label[1:]} GLM with the {family.link.name} link: "
            f"{self.formula}",
            f"Rows: {self.row_count:,}.",
        ]
        if self.omitted_row_count:
            heading[1] += f" Omitted for a missing value: {self.omitted_row_count:,}."
        if self.event is not None:
            heading[1] += f" Event: {self.event}."
        notes = [
            f"Deviance {format_number(self.deviance)} on {self.df_residual:,} degrees of freedom "
            f"(null {format_number(self.null_deviance)} on {self.df_null:,}). "
            f"Dispersion {format_number(self.dispersion) or 'undefined'}. "
            f"AIC {format_number(self.aic) or 'undefined'}."
        ]
        if self.aliased:
            notes.append(f"Determined by the earlier columns: {format_list(self.aliased)}.")
        if self.diverged:
            notes.append(describe_separation(self))
        return ["\n".join(heading), self.coefficients, "\n".join(notes)]


def describe_separation(fit: GLMFit) -> str:
    """Return the sentence that names the diverged coefficients of `fit`."""
    return (
        f"No finite estimate exists for {format_list(fit.diverged)}: the outcomes are separated, "
        f"and the model predicts {format_count(fit.separated_row_count, 'row')} perfectly."
    )
