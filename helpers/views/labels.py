"""Text for the axes, legends and titles of figures."""

from ..core.formatting import format_significant
from ..stats import Metric

LINK_SCALE_NAMES = {"log": "log mean", "logit": "log odds"}
PENALTY_NAMES = {0.0: "Ridge", 1.0: "Lasso"}


def truncate_label(label: object, max_length: int = 32) -> str:
    """Shorten `label` in the middle, because its end names the level of a factor."""
    text = str(label)
    if len(text) <= max_length:
        return text
    half_length = max_length // 2
    return f"{text[: half_length - 1]}…{text[-half_length:]}"


def append_unit(label: str, unit: str | None) -> str:
    return f"{label} ({unit})" if unit else label


def format_penalty_name(alpha: float) -> str:
    return f"{PENALTY_NAMES.get(alpha, 'Elastic net')} (α = {alpha:g})"


def format_hyperparameters(alpha: float, lam: float) -> str:
    return f"α = {alpha:g}, λ = {format_significant(lam)}"


def format_score_label(
    metric: Metric | None, unit: str | None, prefix: str = "", *, two_lines: bool = False
) -> str:
    """Return the axis label of a score. `unit` is the response's; `two_lines` puts it below."""
    label = prefix + ("loss" if metric is None else metric.label)
    label = label[0].upper() + label[1:]
    score_unit = unit if metric is None else metric.format_unit(unit)
    if score_unit and two_lines:
        return f"{label}\n({score_unit})"
    return append_unit(label, score_unit)


def format_coefficient_label(link_name: str, unit: str | None = None) -> str:
    """Return the axis label of standardized coefficients."""
    return f"Coefficient ({LINK_SCALE_NAMES.get(link_name, unit or 'response')} per SD)"
