"""R's spellings of columns, families and metrics."""

import re

from ...stats import Family, Metric

# The "[level]" that ends one variable of a column name such as "driver[young]:vehicle[sports]".
LEVEL_PATTERN = re.compile(r"(?<=\S)\[(.*?)\](?=:|$)")

FAMILY_ARGUMENTS = {
    "binomial": '"binomial"',
    "poisson": '"poisson"',
    "gamma": 'Gamma(link = "log")',
    "tweedie": "tweedie(var.power = {power:g}, link.power = 0)",
}
MEASURE_NAMES = {"mse": "Mean-Squared Error", "mae": "Mean Absolute Error", "auc": "AUC"}
DEVIANCE_NAMES = {
    "gaussian": "Mean-squared Error",  # glmnet capitalizes this differently from the MSE
    "binomial": "Binomial Deviance",
    "poisson": "Poisson Deviance",
}


def format_column_name(name: str) -> str:
    """Return the name that `model.matrix` gives a column: "driveryoung" for "driver[young]"."""
    return LEVEL_PATTERN.sub(r"\1", name)


def format_family_argument(family: Family) -> str | None:
    """Return glmnet's `family` argument, or None if `family` is the default."""
    template = FAMILY_ARGUMENTS.get(family.name)
    return None if template is None else template.format(power=family.power)


def get_measure_name(metric: Metric) -> str:
    """Return glmnet's name for `metric`, or its own label if glmnet has no such measure."""
    deviance_name = DEVIANCE_NAMES.get(metric.family.name, "GLM Deviance")
    return (MEASURE_NAMES | {"deviance": deviance_name}).get(
        _get_requested_metric_name(metric), metric.label
    )


def get_measure_argument(metric: Metric) -> str | None:
    """Return glmnet's `type.measure`, or None if `metric` is the default or is not available."""
    if metric.family.is_quadratic:
        arguments = {"deviance": '"deviance"', "mae": '"mae"'}
    else:
        arguments = {"mse": '"mse"', "mae": '"mae"', "auc": '"auc"'}
    return arguments.get(_get_requested_metric_name(metric))


def _get_requested_metric_name(metric: Metric) -> str:
    return "deviance" if metric.is_requested_as_deviance else metric.name
