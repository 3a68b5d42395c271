"""The reasons that an unpenalized GLM has no usable fit, as facts and their rendering."""

from dataclasses import dataclass
from typing import Literal, Self

from ..core.formatting import format_list

MAX_CONTRIBUTING_COLUMNS_NAMED = 4
MAX_COLUMNS_IN_ADVICE = 30

type FailureKind = Literal[
    "separation", "too many coefficients", "no convergence", "non-finite predictions"
]


class FailureCause:
    """Base class of the facts about one kind of failure."""

    kind: FailureKind

    def get_columns(self) -> tuple[str, ...]:
        return ()

    def format_message(self) -> str:
        raise NotImplementedError

    def format_advice(self) -> str:
        raise NotImplementedError


@dataclass(frozen=True)
class SeparatedOutcomes(FailureCause):
    """Some rows are predicted perfectly. The column groups are those of `solvers.Separation`."""

    kind = "separation"
    single_columns: tuple[str, ...]
    joint_columns: tuple[str, ...]
    contributing_columns: tuple[str, ...]
    separated_row_count: int
    row_count: int
    is_binomial: bool

    def get_columns(self) -> tuple[str, ...]:
        return self.single_columns + self.joint_columns

    def format_message(self) -> str:
        clauses = []
        if self.single_columns:
            suffix = ", each on its own" if len(self.single_columns) > 1 else ""
            clauses.append(f"by {format_list(self.single_columns)}{suffix}")
        if self.joint_columns:
            other_columns_text = format_list(self.contributing_columns)
            if len(self.contributing_columns) > MAX_CONTRIBUTING_COLUMNS_NAMED:
                other_columns_text = f"{len(self.contributing_columns)} other columns"
            suffix = f" combined with {other_columns_text}" if self.contributing_columns else ""
            clauses.append(f"by {format_list(self.joint_columns)}{suffix}")
        is_complete = self.separated_row_count == self.row_count
        quantifier = "all" if is_complete else f"at least {self.separated_row_count:,} of"
        outcome = "the outcome" if self.is_binomial else "an outcome of zero"
        return (
            f"Separation: {outcome} is predicted perfectly in {quantifier} {self.row_count:,} "
            f"rows, {', and '.join(clauses)}. The likelihood keeps rising as the coefficients "
            "grow, so they have no finite estimate."
        )

    def format_advice(self) -> str:
        return (
            f"Leave out {format_list(self.get_columns(), MAX_COLUMNS_IN_ADVICE)} from both models "
            "and compare again. Leaving out a level's dummy merges that level with the reference."
        )


@dataclass(frozen=True)
class ConstantOutcome(FailureCause):
    """Every outcome is the same `value`, at the boundary of the family's range."""

    kind = "separation"
    value: float

    def format_message(self) -> str:
        return f"Every outcome is {self.value:g}, so even the intercept has no finite estimate."

    def format_advice(self) -> str:
        return "Fit on more rows; in cross-validation, stratify the folds."


@dataclass(frozen=True)
class TooManyCoefficients(FailureCause):
    kind = "too many coefficients"
    coefficient_count: int
    row_count: int

    def format_message(self) -> str:
        return (
            f"There are {self.coefficient_count:,} coefficients but only {self.row_count:,} rows, "
            "so the data can't determine them."
        )

    def format_advice(self) -> str:
        return "Give both models fewer predictors, or report the penalized model with no baseline."


@dataclass(frozen=True)
class DesignTooLarge(FailureCause):
    """A sparse design whose unpenalized fit can't be verified without expanding it."""

    kind = "too many coefficients"
    coefficient_count: int
    row_count: int
    is_diverging: bool

    def format_message(self) -> str:
        size = f"{self.coefficient_count:,} coefficients and {self.row_count:,} rows"
        if self.is_diverging:
            return (
                "The fit did not converge, as happens when columns separate the outcomes in "
                f"combination. With {size}, the design is too large to find those columns."
            )
        return (
            f"With {size}, and so many columns outside its largest factor, the design is too "
            "large to test whether the data determine every coefficient."
        )

    def format_advice(self) -> str:
        return "Give both models fewer levels, or report the penalized model with no baseline."


@dataclass(frozen=True)
class NoConvergence(FailureCause):
    kind = "no convergence"
    reason: str

    def format_message(self) -> str:
        return f"The fit did not converge: {self.reason}."

    def format_advice(self) -> str:
        return (
            "Look for extreme values in the predictors, the weights and the offset (which is on "
            "the scale of the link). Correct, cap or transform them for both models alike."
        )


@dataclass(frozen=True)
class PredictionOverflow(FailureCause):
    kind = "non-finite predictions"
    columns: tuple[str, ...]
    overflow_row_count: int
    row_count: int

    def get_columns(self) -> tuple[str, ...]:
        return self.columns

    def format_message(self) -> str:
        return (
            f"The prediction overflows for {self.overflow_row_count:,} of {self.row_count:,} rows, "
            f"through extreme values of {format_list(self.columns)}."
        )

    def format_advice(self) -> str:
        return f"Correct, cap or transform {format_list(self.columns)}, for both models alike."


@dataclass(frozen=True)
class Failure:
    """Why a baseline has no usable fit, and what to change.

    Attributes
    ----------
    kind : {"separation", "too many coefficients", "no convergence", "non-finite predictions"}
        The category. A level with no claims in a Poisson or Tweedie model is a separation.
    columns : tuple of str
        The columns responsible. Leaving out all of them ends a separation on these rows.
    advice : str
        What to change.
    cause : FailureCause
        The facts from which `message` is rendered, such as the number of rows affected.
    """

    kind: FailureKind
    columns: tuple[str, ...]
    advice: str
    cause: FailureCause

    @classmethod
    def from_cause(cls, cause: FailureCause) -> Self:
        """Build the failure that `cause` describes.

        Parameters
        ----------
        cause : FailureCause
            The facts about the failure.

        Returns
        -------
        Failure
            With the kind, the columns and the advice of `cause`.
        """
        return cls(cause.kind, cause.get_columns(), cause.format_advice(), cause)

    @property
    def message(self) -> str:
        """What went wrong, in sentences."""
        return self.cause.format_message()

    def __str__(self) -> str:
        return f"{self.message} {self.advice}"
