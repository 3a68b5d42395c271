"""Real example data sets. The manual describes each column and credits the sources."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
lazy from sklearn.datasets import load_breast_cancer, load_diabetes

from ..core.validation import check_integer
from .example import Example, create_dummies, create_random_state


@cache
def _load_rand_table() -> pd.DataFrame:
    return pd.read_csv(Path(__file__).with_name("rand.csv.gz"))


def rand() -> Example:
    """Load the RAND Health Insurance Experiment: 20,190 person-years of 5,912 people.

    People repeat, so folds need ``groups=frame["person"]``. `visits`, `admissions` and the four
    `..._spending` columns are known only when the year is over, and leak the response.

    Returns
    -------
    Example
        The response is `spending`, in constant dollars. `X` omits its leaks, and the two
        that have missing values.
    """
    frame = _load_rand_table().copy()
    predictors = ["coinsurance", "deductible", "age", "female", "family_size", "income"]
    predictors += ["mental_health", "chronic_diseases", "physical_limit"]
    X = frame[predictors].astype(float)
    X = X.assign(**create_dummies(frame["health"], ["good", "fair", "poor"]))
    X = X.assign(**create_dummies(frame["site"], [f"site {number}" for number in range(2, 7)]))
    about = "Real data: person-years of the RAND Health Insurance Experiment."
    return Example(about=about, frame=frame, X=X, y=frame["spending"], family="gaussian", unit="$")


def rand_sample(people: int = 300, seed: int = 1) -> Example:
    """Sample the RAND experiment's first year, with so many correlated terms that a GLM overfits.

    Parameters
    ----------
    people : int, optional
        The number of rows, from 10 to the number of people in the first year.
    seed : int, optional
        From 0 to 2**32 - 1. The same seed gives the same rows on every platform.

    Returns
    -------
    Example
        The response is `log_spending`, ln(1 + spending). `X` has 12 main effects and 29 products
        of them, each computed from its own row alone.
    """
    first_year = _load_rand_table().query("year == 1").dropna(subset="education")
    order = create_random_state(seed).permutation(len(first_year))
    rows = first_year.iloc[order[: check_integer(people, "people", 10, len(first_year))]]
    rows = rows.reset_index(drop=True)
    X = pd.DataFrame(
        {
            "age": rows["age"],
            "female": rows["female"],
            "child": rows["age"] < 18,
            "coinsurance": rows["coinsurance"],
            "deductible": rows["deductible"],
            "log_income": np.log1p(rows["income"]).round(4),
            "education": rows["education"],
            "family_size": rows["family_size"],
            "chronic_diseases": rows["chronic_diseases"],
            "mental_health": rows["mental_health"],
            "physical_limit": rows["physical_limit"],
            "excellent_health": rows["health"] == "excellent",
        },
        dtype=float,
    )
    interacting_columns = list(X.columns[3:])
    interaction_pairs = [("age", "age"), ("age", "female")]
    interaction_pairs += [
        (first, second) for first in ("age", "female", "child") for second in interacting_columns
    ]
    X = X.assign(
        **{
            _format_interaction_name(first, second): X[first] * X[second]
            for first, second in interaction_pairs
        }
    )
    y = np.log1p(rows["spending"]).round(4).rename("log_spending")
    about = "Real data: a sample of people in the RAND Health Insurance Experiment's first year."
    return Example(about=about, frame=X.join(y), X=X, y=y, family="gaussian", unit="log dollars")


def _format_interaction_name(first: str, second: str) -> str:
    return f"{first}^2" if first == second else f"{first}:{second}"


def diabetes() -> Example:
    """Load the 442 diabetes patients of Efron, Hastie, Johnstone and Tibshirani (2004).

    Returns
    -------
    Example
        The response is the disease's `progression` after a year. `X` has ten measurements, some
        of them strongly correlated.
    """
    X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    X.columns = [
        *("age", "sex", "bmi", "blood_pressure", "cholesterol", "ldl", "hdl"),
        *("cholesterol_to_hdl", "log_triglycerides", "glucose"),
    ]
    y = y.rename("progression")
    about = "Real data: the diabetes patients of Efron, Hastie, Johnstone and Tibshirani (2004)."
    return Example(about=about, frame=X.join(y), X=X, y=y, family="gaussian", unit="points")


def breast_cancer() -> Example:
    """Load the 569 Wisconsin breast cancer biopsies of Wolberg, Street and Mangasarian.

    Returns
    -------
    Example
        The response is `malignant`, 1 or 0. The 30 measurements in `X` separate the classes, so
        the unpenalized baseline has no finite fit.
    """
    X, is_benign = load_breast_cancer(return_X_y=True, as_frame=True)
    X.columns = X.columns.str.replace(" ", "_")
    y = (1 - is_benign).rename("malignant")
    about = "Real data: the Wisconsin breast cancer biopsies of Wolberg, Street and Mangasarian."
    return Example(about=about, frame=X.join(y), X=X, y=y, family="binomial", unit="1 or 0")
