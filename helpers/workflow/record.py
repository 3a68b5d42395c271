"""The deployment record: four questions that anyone who uses a model should be able to answer."""

from dataclasses import dataclass, replace

import pandas as pd

from ..core.display import Block, Printable
from ..core.formatting import format_list, format_number
from ..design import POOL_LABEL, DesignEncoder, ResponseDefinition

# These are also keys of the model file.
PURPOSE_QUESTION = "What does it predict?"
SELECTION_QUESTION = "How was it chosen?"
PERFORMANCE_QUESTION = "How good is it?"
LIMITS_QUESTION = "When should one stop trusting it?"

MAX_THIN_LEVELS_LISTED = 30
MIN_REPORTED_IMBALANCE = 5e-5


@dataclass(frozen=True, eq=False, repr=False)
class DeploymentRecord(Printable):
    """What a model predicts, how it was chosen, how good it is and when to stop trusting it.

    Attributes
    ----------
    sections : dict
        Each of those four questions, with the sentences that answer it.
    rows, test_rows : int
        The number of training rows and of test rows.
    folds, seed : int
        The study's resampling options.
    rule, metric, unit, prediction_time : str
        The study's options of those names.
    cv_score : float
        The chosen candidate's cross-validated score.
    test_score : float or None
        None until the model has been assessed independently.
    test_interval : tuple of float
        The bootstrap interval of `test_score`, or empty.
    is_final : bool
        Whether the model was refitted to the training and the test rows together. `test_score` is
        then that of the same procedure on the training rows.
    balance : float or None
        The predicted total over the actual total, with the weights, on the rows that the model was
        fitted to. It is None in a model file from before format version 3.
    rebasing_factor : float or None
        What a final log-link model's predictions were multiplied by to put it in balance.
    """

    sections: dict[str, tuple[str, ...]]
    rows: int
    test_rows: int
    folds: int
    seed: int
    rule: str
    metric: str
    cv_score: float
    unit: str
    prediction_time: str
    test_score: float | None = None
    test_interval: tuple[float, ...] = ()
    is_final: bool = False
    balance: float | None = None
    rebasing_factor: float | None = None

    @property
    def fitted_rows(self) -> int:
        """The number of rows that the model was fitted to."""
        return self.rows + self.test_rows if self.is_final else self.rows

    @property
    def balance_summary(self) -> str:
        """`balance` and `rebasing_factor`, in words."""
        if self.balance is None:
            return "The model's balance was not recorded."
        rows_phrase = (
            f"all {self.fitted_rows:,} rows"
            if self.is_final
            else f"the {self.rows:,} training rows"
        )
        relation = "equals"
        if abs(self.balance - 1) >= MIN_REPORTED_IMBALANCE:
            relation = f"is {abs(self.balance - 1):.2%} {'above' if self.balance > 1 else 'below'}"
        sentence = f"On {rows_phrase}, the predicted total {relation} the actual total"
        if (
            self.rebasing_factor is not None
            and abs(self.rebasing_factor - 1) >= MIN_REPORTED_IMBALANCE
        ):
            sentence += f", after rebasing by {self.rebasing_factor - 1:+.2%}"
        return f"{sentence}."

    @property
    def performance(self) -> str:
        """The answer to "How good is it?"."""
        return " ".join(self.sections[PERFORMANCE_QUESTION])

    def _render_blocks(self) -> list[Block]:
        return [f"{question}\n{' '.join(answer)}" for question, answer in self.sections.items()]


def describe_thin_levels(encoder: DesignEncoder) -> list[str]:
    """Return a sentence for each factor that names its levels without their own coefficient."""
    sentences = []
    for name, encoding in encoder.encoding_by_column.items():
        if encoding.thin_levels:
            treatment = (
                f"pooled as {POOL_LABEL}" if encoding.pooled_levels else "given the average effect"
            )
            levels = format_list(map(repr, encoding.thin_levels), MAX_THIN_LEVELS_LISTED)
            sentences.append(f"Thin levels of {name}, {treatment}: {levels}.")
    return sentences


def describe_cap(definition: ResponseDefinition, frame: pd.DataFrame) -> str:
    """Return how much of the response in `frame` lies above the definition's cap."""
    capped_response, uncapped_response = (
        definition.read(frame),
        replace(definition, cap=None).read(frame),
    )
    excess = uncapped_response.weights * (uncapped_response.y - capped_response.y)
    sentence = (
        f"{definition.column} is capped at {format_number(definition.cap or 0)}, which lowers "
        f"{(excess > 0).sum():,} of the {len(frame):,} rows that the model learned from."
    )
    total = uncapped_response.weights @ uncapped_response.y
    if not excess.any() or total <= excess.sum():
        return sentence
    return (
        f"{sentence} The excess is {excess.sum() / total:.1%} of their uncapped total. No "
        "prediction, score or balance includes it, so load for it separately."
    )
